//! The file that a student hands in: a [`HandIn`] as JSON.

use protocol::{Diagnostic, Failure, HandIn, MAX_HAND_IN_BYTES, Place};
use serde::Deserialize;

#[derive(Deserialize)]
struct Stamp {
    #[serde(rename = "discern-hand-in")]
    version: u32,
}

pub fn read(bytes: &[u8]) -> Result<HandIn, Failure> {
    if bytes.len() > MAX_HAND_IN_BYTES {
        return Err(Failure::new(format!(
            "This is over the limit of {} MB for a handed-in file.",
            MAX_HAND_IN_BYTES / 1_000_000
        )));
    }
    let text = crate::source::decode(bytes)?;
    if !text.contains("\"discern-hand-in\"") {
        return Err(Failure::new("This is not a file that Hand in made."));
    }
    let damaged = |error: serde_json::Error| {
        let (line, column) = (error.line().max(1) as u32, error.column().max(1) as u32);
        Diagnostic::error("This file is damaged or cut short. Ask for it again.").at(Place {
            line,
            column,
            end: column,
        })
    };
    match serde_json::from_slice(text.as_bytes()).map_err(damaged)? {
        Stamp { version: 1 } => Ok(serde_json::from_slice(text.as_bytes()).map_err(damaged)?),
        _ => Err(Failure::new("This file was made by a newer version of Discern than this one.")),
    }
}

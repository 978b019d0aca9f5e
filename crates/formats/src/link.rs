//! The part of a link after `#`: `v1.` and a [`Link`], or `s1.` and a [`Sheet`]. Either is JSON,
//! zlib-compressed, in URL-safe base64. The checksum means that a link cut short in an email is
//! never half read.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use protocol::{Failure, Link, Sheet};
use serde::Serialize;
use serde::de::DeserializeOwned;

const MAX_INFLATED_BYTES: usize = 10_000_000;

pub fn write(link: &Link) -> String {
    pack('v', link)
}

/// Nothing, if the fragment is not of this kind.
pub fn read(fragment: &str) -> Option<Result<Link, Failure>> {
    unpack('v', fragment)
}

pub fn write_sheet(sheet: &Sheet) -> String {
    pack('s', sheet)
}

/// Takes a whole address too.
pub fn read_sheet(link: &str) -> Result<Sheet, Failure> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    unpack('s', fragment.trim()).unwrap_or_else(|| {
        Err(Failure::new("This is not the link of a problem sheet. Ask for the whole link."))
    })
}

fn pack(letter: char, value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("a link has only string keys");
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&json, 6);
    format!("{letter}1.{}", URL_SAFE_NO_PAD.encode(packed))
}

fn unpack<T: DeserializeOwned>(letter: char, fragment: &str) -> Option<Result<T, Failure>> {
    let (version, payload) = fragment.strip_prefix(letter)?.split_once('.')?;
    Some(match version.parse::<u32>().ok()? {
        1 => inflate(payload).and_then(|json| serde_json::from_slice(&json).map_err(|_| damaged())),
        _ => Err(Failure::new("This link was made by a newer version of Discern than this one.")),
    })
}

fn damaged() -> Failure {
    Failure::new("This link is damaged or cut short. Ask for the whole link.")
}

fn inflate(payload: &str) -> Result<Vec<u8>, Failure> {
    let packed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| damaged())?;
    decompress_to_vec_zlib_with_limit(&packed, MAX_INFLATED_BYTES).map_err(|error| {
        match error.status {
            TINFLStatus::HasMoreOutput => {
                Failure::new("This link holds more than the limit of 10 MB.")
            }
            _ => damaged(),
        }
    })
}

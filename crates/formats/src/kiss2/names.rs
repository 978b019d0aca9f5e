//! The names that KISS2 cannot hold, kept in comments such as `# input 01 = "coin"`. Other tools
//! read the bits. Discern restores the names, so a machine reads back as it was written.

use std::fmt::Write;

use model::{Machine, MachineBuilder, Table, TransitionSystem};
use rustc_hash::FxHashMap;

use super::Row;

/// Marks a table whose inputs and outputs are codes for names, and not patterns of its own.
pub(super) const HEADER: &str = "# The bits of this table are codes for these names:";

/// `kind` is `input`, `output` or `state`.
pub(super) fn write_comment(out: &mut String, kind: &str, code: &str, name: &str) {
    let _ = writeln!(out, "# {kind} {code} = {}", serde_json::Value::from(name));
}

#[derive(Default)]
pub(super) struct NameComments<'a> {
    has_header: bool,
    /// By kind and code.
    names: FxHashMap<(&'a str, &'a str), String>,
}

impl<'a> NameComments<'a> {
    /// Ignores a `line` that is not one of the comments that Discern writes.
    pub fn read_comment(&mut self, line: &'a str) {
        let line = line.trim_start_matches('\u{FEFF}').trim();
        self.has_header |= line == HEADER;
        if let Some((key, name)) = line.strip_prefix("# ").and_then(|rest| rest.split_once(" = "))
            && let Some(key) = key.split_once(' ')
            && let Ok(name) = serde_json::from_str(name)
        {
            self.names.insert(key, name);
        }
    }

    pub fn get_state_name<'n>(&'n self, code: &'a str) -> &'n str {
        self.names.get(&("state", code)).map_or(code, String::as_str)
    }

    /// The machine with its names restored. `None` if there are no names, or if the rows were
    /// edited so that the names no longer cover them. The table is then plain KISS2.
    pub fn build_machine(&self, rows: &[Row<'a>], states: &TransitionSystem) -> Option<Machine> {
        if !self.has_header {
            return None;
        }
        let mut builder = MachineBuilder::default();
        for row in rows {
            let Some(target) = row.target else { continue };
            let input = self.names.get(&("input", row.input))?;
            let output = self.names.get(&("output", row.output))?;
            builder.add(row.source?, input, output, target, ());
        }
        let mut cells = Table::MAX_CELLS;
        builder.finish(states.clone(), &mut cells).ok()
    }
}

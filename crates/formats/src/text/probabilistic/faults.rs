//! The migration of stored copies of the example `controller` from version 1, which had no `fault`
//! statement. Without it, their runs would end in the fault state and be accepted.

use model::{StateIndex, TransitionSystem};
use protocol::{Diagnostic, Severity};

use crate::source::lines;
use crate::text::File;
use crate::text::lexer::Name;

/// That text names its fault state only in this comment.
const VERSION_1_COMMENT: &str = "# rewards and the optimal sequence. s8 ends the test; s9 is a \
                                 coordination fault, which an";
const VERSION_1_FAULT: &str = "s9";

/// Returns the fault state if the MDP under `header` is such a copy.
pub(super) fn migrate_fault_state(
    system: &TransitionSystem,
    header: &Name,
    file: &mut File,
) -> Option<StateIndex> {
    if header.as_str() != "controller"
        || !lines(file.text).any(|line| line.text.trim() == VERSION_1_COMMENT)
    {
        return None;
    }
    let state = system.state_named(VERSION_1_FAULT)?;
    let message = format!(
        "There is no fault line, so {VERSION_1_FAULT} is taken as a fault state, as the comment says."
    );
    let note = Diagnostic { severity: Severity::Note, ..header.error(message) };
    let end = header.line.place(&header.line.text[header.line.text.len()..]);
    let line = format!("\n  fault {VERSION_1_FAULT}");
    file.diagnostics.push(note.mended("Add the fault line", end, line));
    Some(state)
}

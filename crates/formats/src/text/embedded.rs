//! Model text that was translated from a file of another format.

use super::File;
use crate::Document;
use crate::source::Line;

/// Each of `statements` has the number of the line of `host` that it translates.
pub(crate) fn read_statements<'a>(
    host: &'a str,
    statements: impl Iterator<Item = Line<'a>>,
) -> Document {
    let mut file = File::new(host, &|_| {});
    let mut draft = None;
    for line in statements {
        if file.diagnostics.is_full() {
            break;
        }
        file.read_line(line, &mut draft);
    }
    file.close(draft);
    file.finish()
}

//! Recognises the files of tools whose formats are not read, so that the error can say so.

use protocol::Diagnostic;

use crate::source::lines;

/// Each tool with the starts of two lines that its files have.
const SIGNATURES: [(&str, [&str; 2]); 6] = [
    ("PRISM", ["module ", "endmodule"]),
    ("UPPAAL", ["<nta", "<template"]),
    ("NuSMV", ["MODULE ", "VAR"]),
    ("JFLAP", ["<type>", "<automaton"]),
    ("JFLAP", ["<type>", "<state "]),
    ("TChecker", ["system:", "process:"]),
];
const MAX_SEARCHED_LINES: usize = 5000;

/// For a text that failed to read.
pub(crate) fn detect_unsupported_format(text: &str) -> Option<Diagnostic> {
    let find_line = |start: &str| {
        lines(text).take(MAX_SEARCHED_LINES).find(|line| line.text.trim_start().starts_with(start))
    };
    SIGNATURES.into_iter().find_map(|(tool, [first, second])| {
        let (line, _) = find_line(first).zip(find_line(second))?;
        let message = format!(
            "This is a file of {tool}, which cannot be read. The formats are model text, \
             Aldebaran (.aut), KISS2 and DOT."
        );
        Some(line.error(line.text.trim(), message))
    })
}

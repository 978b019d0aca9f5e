//! The table of marks as CSV.

use protocol::{Sheet, csv_line};

use super::MarkedFile;
use super::decisions::Decision;
use crate::fields::number;

const FILE_COLUMNS: [&str; 5] = ["Name", "Total", "Handed in", "File", "Note"];
const QUESTION_COLUMNS: [&str; 6] =
    ["points", "outcome", "first tries", "steps", "mistakes", "hints"];

/// `refused` has the name of each file that was not marked, with the reason.
pub(super) fn write_csv(
    sheet: &Sheet,
    marked: &[(MarkedFile, Decision)],
    refused: &[(String, String)],
) -> String {
    let mut header = FILE_COLUMNS.map(String::from).to_vec();
    for question_number in 1..=sheet.questions.len() {
        header.extend(QUESTION_COLUMNS.map(|column| format!("Q{question_number} {column}")));
    }
    let column_count = header.len();
    let mut rows = vec![header];
    rows.extend(marked.iter().map(|(file, decision)| build_row(sheet, file, decision)));
    for (file_name, reason) in refused {
        let mut row = vec![String::new(); 3];
        row.extend([file_name.clone(), reason.clone()]);
        row.resize(column_count, String::new());
        rows.push(row);
    }
    // Without the byte-order mark, Excel garbles names with accents.
    let mut csv = "\u{FEFF}".to_owned();
    csv.extend(rows.iter().map(|row| csv_line(row.iter().map(String::as_str))));
    csv
}

fn build_row(sheet: &Sheet, file: &MarkedFile, decision: &Decision) -> Vec<String> {
    let result = &file.result;
    let mut notes = Vec::from_iter(file.duplicate_note.clone());
    notes.extend(decision.list_notes(sheet, result));
    let total = number(decision.compute_total(sheet, result));
    let mut row =
        vec![result.name.clone(), total, result.time.clone(), file.name.clone(), notes.join(" ")];
    for (index, mark) in result.questions.iter().enumerate() {
        // A pending mark is an empty cell, which no gradebook takes for 0.
        row.push(decision.get_points(sheet, result, index).map(number).unwrap_or_default());
        row.push(mark.outcome.clone());
        let counts = [mark.first_tries, mark.steps, mark.mistakes, mark.hints];
        row.extend(counts.map(|count| count.to_string()));
    }
    row
}

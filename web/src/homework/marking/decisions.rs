//! What the lecturer has decided about a handed-in file. It is stored, so that it applies whenever
//! the same file is marked again.

use std::collections::BTreeMap;

use protocol::{MarkResult, Sheet};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::fields::number;
use crate::{host, storage};

pub const PREFIX: &str = "marks.";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    /// The student's name.
    pub name: String,
    /// Whether a file for another sheet counts.
    pub is_accepted: bool,
    /// The points that replace the engine's, by question id.
    pub overrides: BTreeMap<String, f64>,
}

pub fn build_key(sheet_id: u32, result: &MarkResult) -> String {
    format!("{PREFIX}{sheet_id}.{}.{}", result.time, result.name)
}

/// By their storage keys.
pub fn read_decisions(sheet_id: u32) -> BTreeMap<String, Decision> {
    let keys = storage::keys(&format!("{PREFIX}{sheet_id}.")).into_iter();
    keys.filter_map(|key| Some((key.clone(), storage::read(&key)?))).collect()
}

/// Takes the overrides of both, and asks the user where they differ.
pub fn merge_decisions(stored: &RawValue, imported: &RawValue) -> Box<RawValue> {
    let parse = |json: &RawValue| {
        serde_json::from_slice::<Decision>(json.get().as_bytes()).unwrap_or_default()
    };
    let mut merged = parse(stored);
    let imported = parse(imported);
    merged.is_accepted |= imported.is_accepted;
    for (question_id, points) in imported.overrides {
        let local = merged.overrides.entry(question_id).or_insert(points);
        let message = format!(
            "A mark of “{}” is overridden with {} in this browser, and with {} in the file.\n\nOK \
             takes the file's. Cancel keeps this browser's.",
            imported.name,
            number(*local),
            number(points)
        );
        if *local != points && host::confirm(&message) {
            *local = points;
        }
    }
    to_raw_value(&merged).expect("a decision has only string keys")
}

impl Decision {
    pub fn get_override(&self, sheet: &Sheet, index: usize) -> Option<f64> {
        self.overrides.get(&sheet.questions.get(index)?.id).copied()
    }

    /// `None` while the mark is pending.
    pub fn get_points(&self, sheet: &Sheet, result: &MarkResult, index: usize) -> Option<f64> {
        let mark = result.questions.get(index)?;
        self.get_override(sheet, index).or((!mark.is_pending).then_some(mark.points))
    }

    pub fn compute_total(&self, sheet: &Sheet, result: &MarkResult) -> f64 {
        (0..result.questions.len()).filter_map(|index| self.get_points(sheet, result, index)).sum()
    }

    pub fn count_pending(&self, sheet: &Sheet, result: &MarkResult) -> usize {
        let indices = 0..result.questions.len();
        indices.filter(|&index| self.get_points(sheet, result, index).is_none()).count()
    }

    pub fn describe_other_sheet(&self, result: &MarkResult) -> Option<String> {
        let title = result.other_sheet.as_ref()?;
        let state = if self.is_accepted { "accepted" } else { "not counted" };
        Some(format!("Handed in for another sheet, “{title}”: {state}."))
    }

    /// A sentence for each thing about the file that its points do not tell.
    pub fn list_notes(&self, sheet: &Sheet, result: &MarkResult) -> Vec<String> {
        let mut notes = Vec::from_iter(self.describe_other_sheet(result));
        let is_counted = result.other_sheet.is_none() || self.is_accepted;
        for (index, mark) in result.questions.iter().enumerate() {
            let name = format!("Q{}", index + 1);
            let detail = mark.note.as_deref().unwrap_or_default();
            if self.get_override(sheet, index).is_some() {
                let computed =
                    if mark.is_pending { "no mark".to_owned() } else { number(mark.points) };
                notes.push(format!("{name} is overridden; the engine gave {computed}."));
            } else if mark.is_doubtful && is_counted {
                let state = if mark.is_pending { " is pending" } else { "" };
                notes.push(
                    format!("{name}{state}: {}. {detail}", mark.outcome).trim_end().to_owned(),
                );
            }
        }
        notes
    }
}

//! Problem sheets: the lecturer's page (`setting`, `marking`), the student's (`student`), and `paper`.

mod marking;
mod paper;
mod setting;
mod student;

use leptos::prelude::*;
use protocol::{Posed, Sheet, counted, markup};

use crate::fields::number;
use crate::host;
use crate::shelf::Kept;
pub use marking::{DECISIONS, merge_decisions};
pub use setting::sheets;
pub use student::{Merge, RECORDS, StorageError, exclude_other_students, homework};

impl Kept for Sheet {
    const PREFIX: &str = "sheet.";

    fn title(&self) -> &str {
        &self.title
    }

    fn rename(&mut self, title: String) {
        self.title = title;
    }

    fn renew(&mut self) {
        self.id = host::random_below(u32::MAX);
    }

    fn address(key: &str) -> String {
        format!("sheets/#{key}")
    }

    fn summary(&self) -> AnyView {
        view! { <p class="source">{format!("{}, {}, feedback {}", counted(self.questions.len(), "question"), points(total(self)), if self.withholds { "withheld" } else { "at once" })}</p> }.into_any()
    }
}

fn total(sheet: &Sheet) -> f64 {
    sheet.questions.iter().map(|question| question.points).sum()
}

fn points(value: f64) -> String {
    format!("{} point{}", number(value), if value == 1.0 { "" } else { "s" })
}

/// What a modelling question asks, as markup.
fn demands(posed: &Posed) -> String {
    let items: String =
        posed.requirements.iter().map(|one| format!("<li>{}</li>", markup::rich(one))).collect();
    let given = posed.given.iter().map(|picture| format!("<div class=\"plates\"><figure><figcaption>The given model</figcaption>{}</figure></div>", markup::picture(picture)));
    let listing = posed.given_text.iter().map(|source| {
        let source = markup::text(source);
        format!("<p>The given model is too large to draw:</p><pre class=\"given\" tabindex=\"0\">{source}</pre>")
    });
    if items.is_empty() {
        items
    } else {
        let kind = markup::text(&posed.kind);
        format!(
            "<p>Your <code>{kind}</code> model must meet this:</p><ul>{items}</ul>{}",
            given.chain(listing).collect::<String>()
        )
    }
}

/// Accents typed in two ways, and stray spaces, make no other student.
fn tidied(name: &str) -> String {
    String::from(js_sys::JsString::from(name).normalize("NFC"))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// For a file's name.
fn slug(text: &str) -> String {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8)
        .collect::<Vec<_>>()
        .join("-")
}

//! Model text, the project's own format. `docs/model-text.md` defines it.
//!
//! Each line is cut into tokens (`lexer`) and read as one statement (`statement`); `draft` gathers
//! a model's statements and builds it. `habits` recognises other tools' notation in a line that
//! failed, and offers the mend.

mod comments;
mod composition;
mod draft;
pub mod editing;
mod embedded;
pub mod formula;
mod habits;
mod lexer;
mod lints;
mod listing;
mod number;
mod probabilistic;
mod statement;
mod timed;
mod write;

use model::{Flavour, Model, Progress, Report, Room, Table};
use protocol::{Diagnostic, Place};
use rustc_hash::FxHashMap;

use crate::Document;
use crate::source::{Diagnostics, Line, lines};
pub use comments::{strip_comments, strip_layout};
use composition::Nesting;
use draft::Draft;
pub(crate) use embedded::read_statements;
use lexer::Name;
pub(crate) use listing::Listing;
use number::Constants;
pub use number::{Constant, Quantity, number};
pub use probabilistic::{Origin, action_text, path_text, read_path, write_probabilistic};
pub(crate) use probabilistic::{list_probabilistic, misfit};
use statement::{Heading, Statement};
pub use statement::{groups, trace};
pub(crate) use timed::list_timed;
pub use timed::{Constraint, constraints, timed_trace, write_timed};
pub use write::{quoted, write, write_machine};

pub(crate) fn read(text: &str, report: Report) -> Document {
    let (mut file, mut draft) = (File::new(text, report), None);
    for line in lines(text) {
        if file.diagnostics.is_full() || file.room.transitions == 0 && file.has_errors() {
            break;
        }
        file.read_line(line, &mut draft);
        if line.number.is_multiple_of(1 << 16) {
            report(Progress::Reading { bytes: Line::offset(text, line.text), total: text.len() });
        }
    }
    file.close(draft);
    file.finish()
}

/// What is wrong with a statement in itself, were it added below this line of the model under `header`.
fn check_statement(
    text: &str,
    header: Line,
    below: u32,
    statement: &str,
) -> Result<(), Diagnostic> {
    if statement.contains(['\n', '\r']) {
        return Err(Diagnostic::error("A label takes one line."));
    }
    let (mut file, mut draft) = (File::new(text, &|_| {}), None);
    let is_let = |line: &Line| {
        matches!(statement::parse(*line, Heading::Lts), Ok(Some(Statement::Let { .. })))
    };
    for line in lines(text).take(below as usize).filter(is_let).chain([header]) {
        file.read_line(line, &mut draft);
    }
    file.diagnostics = Diagnostics::default();
    file.read_line(Line { number: below, text: statement }, &mut draft);
    let Some(Diagnostic { message, mend, .. }) = file.diagnostics.finish().into_iter().next()
    else {
        return Ok(());
    };
    let label =
        mend.and_then(|mend| Some(format!(" Try “{}”.", mend.text.split_once(':')?.1.trim())));
    Err(Diagnostic::error(message + &label.unwrap_or_default()))
}

/// What the models of one file share.
struct File<'a> {
    text: &'a str,
    models: Vec<Model>,
    declared: FxHashMap<String, Declared>,
    featured: usize,
    constants: Constants,
    origins: FxHashMap<String, Origin>,
    edge_places: FxHashMap<String, Vec<Place>>,
    /// Listed at the first error that knows only its line's number.
    lines: Vec<Line<'a>>,
    room: Room,
    /// What is left of the limit on states times inputs.
    machine_cells: usize,
    diagnostics: Diagnostics,
    report: Report<'a>,
}

#[derive(Clone, Copy)]
struct Declared {
    line: u32,
    /// Its place in `models`, unless it has errors.
    built: Option<(usize, Nesting)>,
}

impl<'a> File<'a> {
    fn new(text: &'a str, report: Report<'a>) -> Self {
        Self {
            text,
            models: Vec::new(),
            declared: FxHashMap::default(),
            featured: 0,
            constants: Constants::default(),
            origins: FxHashMap::default(),
            edge_places: FxHashMap::default(),
            lines: Vec::new(),
            room: Room::default(),
            machine_cells: Table::MAX_CELLS,
            diagnostics: Diagnostics::default(),
            report,
        }
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.errors() > 0
    }

    /// Reports an error about a whole statement.
    fn error_on(&mut self, number: u32, message: String) {
        if self.lines.is_empty() {
            self.lines = lines(self.text).collect();
        }
        let line = self.lines[number as usize - 1];
        self.diagnostics
            .push(line.error(habits::statement_text(line).unwrap_or(line.text), message));
    }

    fn read_line(&mut self, line: Line<'a>, draft: &mut Option<Draft<'a>>) {
        let mut parsed =
            statement::parse(line, draft.as_ref().map_or(Heading::Lts, |draft| draft.heading));
        if draft.is_none()
            && !matches!(parsed, Ok(None | Some(Statement::Header { .. } | Statement::Let { .. })))
        {
            parsed = statement::parse(line, self.likely_kind());
        }
        match parsed {
            Ok(None) => {}
            Ok(Some(Statement::Let { name, value })) => {
                self.constants
                    .define(&name, value)
                    .unwrap_or_else(|error| self.diagnostics.push(error));
            }
            Ok(Some(Statement::Header { heading, name })) => {
                self.close(draft.take());
                *draft = Some(self.open(heading, name));
            }
            Ok(Some(statement)) => {
                let draft = draft.get_or_insert_with(|| self.open_without_header(line));
                if let Err(error) = draft.add(statement, line, self) {
                    draft.broken = true;
                    self.diagnostics.push(error);
                }
            }
            Err(error) => {
                // A first line that fails is most likely the header itself.
                let draft = draft.get_or_insert_with(|| Draft::unnamed(self.likely_kind(), line));
                draft.broken = true;
                self.diagnostics.push(
                    habits::recognise(line, draft.heading)
                        .unwrap_or_else(|| draft.explained(error, line)),
                );
            }
        }
    }

    fn open(&mut self, heading: Heading, name: Name<'a>) -> Draft<'a> {
        if let Some(Declared { line, .. }) = self.declared.get(name.as_str()) {
            let message = format!("Line {line} already opens a model of this name. Rename one.");
            self.diagnostics.push(name.error(message));
        }
        self.constants.current_model = name.as_str().to_owned();
        Draft::new(heading, name)
    }

    fn open_without_header(&mut self, line: Line<'a>) -> Draft<'a> {
        let heading = self.likely_kind();
        let header = format!("{} my_model", heading.keyword());
        let start = Place { line: line.number, column: 1, end: 1 };
        let message = "A model starts with its kind and a name, such as “kripke lights”.";
        let error = line.error(line.text.trim(), message);
        self.diagnostics.push(error.mended(format!("Add “{header}”"), start, header + "\n"));
        Draft::unnamed(heading, line)
    }

    /// A guess for text without a header, so that its other mistakes can be reported too.
    fn likely_kind(&self) -> Heading {
        let follows_arrow =
            |text: &str| text.split_once(['>', '→']).is_some_and(|(_, rest)| rest.contains(':'));
        let has_action = |line: Line| follows_arrow(line.text) || habits::has_action_in_arrow(line);
        let labelled = self.text.contains(['{', '∅']);
        match lines(self.text).find(|&line| !labelled && has_action(line)) {
            Some(_) if self.text.contains("reset ") || self.text.contains(">=") => Heading::Timed,
            Some(_) if self.text.contains("reward") => Heading::Probabilistic(Flavour::Mdp),
            Some(line) if line.text.contains(": ?") || line.text.contains(": !") => {
                Heading::Probabilistic(Flavour::Piots)
            }
            Some(_) if self.text.contains('@') => Heading::Probabilistic(Flavour::Plts),
            Some(line) if line.text.contains('/') => Heading::Mealy,
            Some(_) => Heading::Lts,
            None => Heading::Kripke,
        }
    }

    fn close(&mut self, draft: Option<Draft<'a>>) {
        let Some(draft) = draft else { return };
        let (name, line) = (draft.name.as_str().to_owned(), draft.name.line.number);
        let built = draft.finish(self).map(|(model, nesting)| {
            let index = self.models.len();
            self.models.push(model);
            // A scheduler is shown only for want of anything else.
            let is_scheduler =
                |index: usize| self.models[index].flavour() == Some(Flavour::Scheduler);
            if nesting.depth > 0 || is_scheduler(self.featured) && !is_scheduler(index) {
                self.featured = index;
            }
            (index, nesting)
        });
        self.declared.entry(name).or_insert(Declared { line, built });
    }

    fn finish(mut self) -> Document {
        if self.models.is_empty() && !self.has_errors() {
            let start = Place { line: 1, column: 1, end: 1 };
            let example = "kripke my_model\n  init s0\n  s0 : {a}\n  s0 -> s1 -> s0\n";
            let error = Diagnostic::error("There is no model here yet.").at(start);
            self.diagnostics.push(error.mended("Start one", start, example));
        }
        let models = if self.has_errors() { Vec::new() } else { self.models };
        let diagnostics = self.diagnostics.finish();
        let (constants, origins) = (self.constants.plain, self.origins);
        Document {
            models,
            featured: self.featured,
            constants,
            origins,
            edge_places: self.edge_places,
            diagnostics,
            ..Document::default()
        }
    }
}

//! Text to model and back: one module a format. Reading returns a value and all its diagnostics.

mod actions;
pub mod aut;
mod brackets;
pub mod dot;
pub mod hand_in;
mod kiss2;
pub mod link;
mod output_size;
mod source;
pub mod text;
mod unsupported;
mod write;

use model::{Model, Probabilistic, Report, Table, Timed, Unbuildable};
use protocol::{Diagnostic, DotKind, DotReading, Failure, Format, Input, grouped};

use source::Diagnostics;
pub use source::normalize;
use write::written_actions;
pub use write::{SilentLabel, write, write_system};

/// The fields of an [`Input`] that say how its text is read.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ReadOptions<'a> {
    pub format: Format,
    pub silent: Option<&'a [String]>,
    pub read_as: Option<DotKind>,
    pub file_name: Option<&'a str>,
}

impl<'a> From<&'a Input> for ReadOptions<'a> {
    fn from(input: &'a Input) -> Self {
        Self {
            format: input.format,
            silent: input.silent.as_deref(),
            read_as: input.read_as,
            file_name: input.file_name.as_deref(),
        }
    }
}

impl From<Format> for ReadOptions<'_> {
    fn from(format: Format) -> Self {
        Self { format, ..Self::default() }
    }
}

/// What was read from one file.
#[derive(Default)]
pub struct Document {
    /// Empty if there is any error.
    pub models: Vec<Model>,
    /// The model that a page opens on: the last that is composed of others, or else the first.
    pub featured: usize,
    /// The first labels of an `.aut` or DOT file and all its silent ones, and whether each was read as silent.
    pub labels: Vec<(String, bool)>,
    /// What a model of this file is written back with.
    pub silent_label: SilentLabel,
    /// One for each graph of a DOT file.
    pub readings: Vec<DotReading>,
    /// The plain constants of model text.
    pub constants: Vec<text::Constant>,
    origins: rustc_hash::FxHashMap<String, text::Origin>,
    edge_places: rustc_hash::FxHashMap<String, Vec<protocol::Place>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Document {
    fn failed(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, ..Self::default() }
    }

    /// Machines from joined files may share a name; later ones get a number.
    fn of_machines(mut models: Vec<Model>, diagnostics: Diagnostics) -> Self {
        let mut counts = rustc_hash::FxHashMap::<String, usize>::default();
        for model in &mut models {
            let count =
                *counts.entry(model.name().to_owned()).and_modify(|count| *count += 1).or_insert(1);
            if let (Model::Machine(machine), 2..) = (model, count) {
                machine.name = format!("{} ({count})", machine.name);
            }
        }
        models.truncate(if diagnostics.errors() > 0 { 0 } else { usize::MAX });
        Self { models, diagnostics: diagnostics.finish(), ..Self::default() }
    }

    /// Fails unless `other` is a scheduler for `system`, or a system with the same ports.
    pub fn fit(&self, system: &Probabilistic, other: &Probabilistic) -> Result<(), Diagnostic> {
        let located = [system, other].map(|model| (model, &self.origins[&model.system.name]));
        text::misfit(located).map_or(Ok(()), Err)
    }

    /// Why a timed model cannot be determinised: these two edges overlap, and differ in their resets.
    pub fn clash(&self, model: &Timed, edges: [usize; 2]) -> Diagnostic {
        let places = edges.map(|edge| self.edge_places[&model.system.name][edge]);
        let [first, second] = [0, 1].map(|side| {
            let edge = &model.edges[edges[side]];
            let [source, target] = [edge.source, edge.target]
                .map(|location| source::shortened(&model.system.state_name(location)));
            let reset = edge.reset.map_or("no clock".to_owned(), |clock| {
                source::shortened(&model.clocks[clock.index()])
            });
            format!("{source} → {target} (line {}) resets {reset}", places[side].line)
        });
        let action = source::shortened(model.system.action_name(model.edges[edges[0]].action));
        Diagnostic::error(format!(
            "This model cannot be determinised. After one trace, two edges on {action} can both \
             be taken, but {first} and {second}. Let them reset the same clock."
        ))
        .at(places[0].max(places[1]))
    }

    /// How the DOT graph of this name was read, or else the first.
    pub fn find_reading(&self, name: Option<&str>) -> Option<&DotReading> {
        let named = self.readings.iter().find(|reading| Some(&*reading.model) == name);
        named.or(self.readings.first())
    }

    /// The model of this name, or else the first. Fails with the file's errors, if it has any.
    pub fn model(&self, name: Option<&str>) -> Result<&Model, Failure> {
        if self.models.is_empty() {
            let errors = self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
            return Err(Failure(errors.cloned().collect()));
        }
        let Some(name) = name else { return Ok(&self.models[0]) };
        let name = normalize(name);
        self.models.iter().find(|model| model.name() == name).ok_or_else(|| {
            let names = source::listed(self.models.iter().map(|model| model.name()));
            Failure::new(format!("There is no model named {name}. The text has {names}."))
        })
    }
}

pub fn read<'a>(bytes: &[u8], options: impl Into<ReadOptions<'a>>, report: Report) -> Document {
    let options = options.into();
    let text = match source::decode(bytes) {
        Ok(text) => text,
        Err(error) => return Document::failed(vec![error]),
    };
    let document = match options.format {
        Format::Model => text::read(text, report),
        Format::Aut => aut::read(text, &options, report),
        Format::Kiss2 => kiss2::read(text, options.file_name, report),
        Format::Dot => dot::read(text, &options, report),
    };
    if document.models.is_empty()
        && let Some(error) = unsupported::detect_unsupported_format(text)
    {
        return Document::failed(vec![error]);
    }
    document
}

/// Reports why a machine could not be built. A tag is where a transition stands; `whole` is where
/// the machine does.
fn machine_errors<Tag: Copy>(
    problem: Unbuildable<Tag>,
    whole: Tag,
    located: impl Fn(Tag, String) -> Diagnostic,
    out: &mut Diagnostics,
) {
    let Unbuildable::Conflicts(conflicts) = problem else {
        let limit = grouped(Table::MAX_CELLS);
        return out.push(located(
            whole,
            format!("This is over the limit: states times inputs may come to {limit} in one file."),
        ));
    };
    for (state, input, tags) in conflicts {
        let [first, second] =
            tags.map(|tag| located(tag, String::new()).place.map_or(0, |place| place.line));
        let lines = if first == second {
            format!("line {first}")
        } else {
            format!("lines {first} and {second}")
        };
        let (state, input) = (source::shortened(&state), source::shortened(&input));
        out.push(located(
            tags[1],
            format!(
                "{state} has two transitions on {input} ({lines}), so this is a nondeterministic \
                 Mealy machine. Only deterministic ones can be read."
            ),
        ));
    }
}

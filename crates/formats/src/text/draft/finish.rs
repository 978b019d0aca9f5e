//! Building a model once its statements are all read, and what must hold of the whole.

use model::{Model, TransitionSystem};
use protocol::{Diagnostic, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Draft;
use crate::kiss2::build_pattern_machine;
use crate::machine_errors;
use crate::source::{lines, listed, shortened};
use crate::text::composition::Nesting;
use crate::text::habits::statement_text;
use crate::text::lexer::Name;
use crate::text::probabilistic::Weights;
use crate::text::statement::Heading;
use crate::text::{File, lints, quoted};

impl Draft<'_> {
    /// Nothing, if the model has errors.
    pub fn finish(mut self, file: &mut File) -> Option<(Model, Nesting)> {
        if self.broken {
            return None;
        }
        let errors = file.diagnostics.errors();
        let (mut system, nesting) = match (self.composition.take(), self.mentions.first()) {
            (Some(_), Some(state)) => {
                let message =
                    "A composed model gets its states from its parts. Move this into one.";
                file.diagnostics.push(state.error(message));
                return None;
            }
            (Some(composition), None) => composition.build(self.kind, self.name.as_str(), file)?,
            (None, _) => (self.build(file)?, Nesting::PLAIN),
        };
        self.hide(&mut system, file);
        self.observe(&mut system, file);
        self.pin(&mut system, file);
        let located = |number: u32, message| {
            let line = lines(file.text).nth(number as usize - 1).unwrap_or(self.name.line);
            line.error(statement_text(line).unwrap_or(line.text), message)
        };
        let model = match self.heading {
            Heading::Mealy if self.has_bit_patterns => {
                let header = self.name.line.number;
                let cells = &mut file.machine_cells;
                let built = build_pattern_machine(&self.machine, system, cells, header, located);
                Model::Machine(built.map_err(|error| file.diagnostics.push(error)).ok()?)
            }
            Heading::Mealy => {
                let refuse = |problem| {
                    machine_errors(problem, self.name.line.number, located, &mut file.diagnostics)
                };
                Model::Machine(
                    self.machine.finish(system, &mut file.machine_cells).map_err(refuse).ok()?,
                )
            }
            Heading::Probabilistic(_) => {
                let (model, origin) = self.weights?.finish(system, &self.name, file)?;
                file.origins.insert(model.system.name.clone(), origin);
                Model::Probabilistic(model)
            }
            Heading::Timed => {
                let is_linted = self.is_linted();
                lints::look_alikes(&self.clockwork.clocks, &mut file.diagnostics);
                let (model, places) = self.clockwork.finish(system, is_linted, file);
                file.edge_places.insert(model.system.name.clone(), places);
                Model::Timed(model)
            }
            _ => Model::System(system),
        };
        (file.diagnostics.errors() == errors).then_some((model, nesting))
    }

    fn build(&mut self, file: &mut File) -> Option<TransitionSystem> {
        for (name, _) in self.pins.clone() {
            self.state(&name);
        }
        if self.mentions.is_empty() {
            let message = "This model has no states yet. Add a transition, such as s0 -> s1.";
            file.diagnostics.push(self.name.error(message));
            return None;
        }
        let assumed =
            self.builder.initial.is_empty().then(|| self.first_source.unwrap_or_default());
        self.builder.initial.extend(assumed);
        let system = std::mem::take(&mut self.builder).finish(self.kind, self.name.as_str());
        if let Some(state) = assumed {
            file.diagnostics.push(self.assumed_initial(&system.state_name(state)));
        }
        if !self.is_linted() {
            return Some(system);
        }
        let mut words: Vec<_> = std::mem::take(&mut self.words).into_values().collect();
        words.extend(self.weights.iter().flat_map(Weights::names));
        words.sort_by_key(|word| word.raw.as_ptr());
        lints::look_alikes(&self.mentions, &mut file.diagnostics);
        lints::look_alikes(&words, &mut file.diagnostics);
        lints::unreachable(&system, &self.mentions, &mut file.diagnostics);
        Some(system)
    }

    fn assumed_initial(&self, state: &str) -> Diagnostic {
        let name = quoted(state);
        let message =
            format!("There is no init line, so {} is taken as initial.", shortened(&name));
        let header = self.name.line;
        let end = header.place(&header.text[header.text.len()..]);
        let note = Diagnostic { severity: Severity::Note, ..self.name.error(message) };
        note.mended("Add the init line", end, format!("\n  init {name}"))
    }

    fn hide(&self, system: &mut TransitionSystem, file: &mut File) {
        if self.hidden.is_empty() {
            return;
        }
        let visible = self.hidden.iter().filter(|name| !name.is_tau());
        let hidden = known_words(visible, system.actions[1..].iter(), "action", file);
        system.hide(|action| hidden.contains(action));
    }

    fn observe(&self, system: &mut TransitionSystem, file: &mut File) {
        let Some(observed) = &self.observed else { return };
        let observed =
            known_words(observed.iter(), system.label_sets.iter().flatten(), "label", file);
        system.observe(|label| observed.contains(label));
    }

    fn pin(&self, system: &mut TransitionSystem, file: &mut File) {
        if self.pins.is_empty() {
            return;
        }
        let mut positions: FxHashMap<_, _> =
            self.pins.iter().map(|(name, position)| (name.as_str(), *position)).collect();
        for state in system.states() {
            let position = positions.remove(&*system.state_name(state));
            system.pins.extend(position.map(|position| (state, position)));
        }
        for (name, _) in self.pins.iter().filter(|(name, _)| positions.contains_key(name.as_str()))
        {
            let error = name.error("The product has no such state, so this line does nothing.");
            file.diagnostics.push(Diagnostic { severity: Severity::Warning, ..error });
        }
    }
}

/// The `wanted` words as a set. One that is not `known` is an error, since a misspelt one would
/// change what is observed without a sign.
fn known_words<'w, 'k>(
    wanted: impl Iterator<Item = &'w Name<'w>>,
    known: impl Iterator<Item = &'k String>,
    what: &str,
    file: &mut File,
) -> FxHashSet<&'w str> {
    let known: std::collections::BTreeSet<_> = known.map(String::as_str).collect();
    let check = |name: &'w Name| {
        if !known.contains(name.as_str()) && !file.diagnostics.is_full() {
            let others = match known.is_empty() {
                true => String::new(),
                false => format!(" It has {}.", listed(known.iter().copied())),
            };
            let word = shortened(name.as_str());
            file.diagnostics.push(name.error(format!("This model has no {what} {word}.{others}")));
        }
        name.as_str()
    };
    wanted.map(check).collect()
}

//! Each graph of a file as a model.

use model::{MAX_TRANSITIONS, Model, Report, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use super::automaton::Automaton;
use super::graph::Graph;
use super::kind::{Interpretation, choose_interpretation, describe_reading};
use super::label::{Label, unescape};
use super::parser::parse_graphs;
use super::reporter::Reporter;
use super::{KIND_ATTRIBUTE, STATEMENTS_ATTRIBUTE, mdp, mealy, system, translation};
use crate::source::{shortened, too_many_transitions};
use crate::{Document, ReadOptions, normalize};

/// What the graphs of one file share.
pub(super) struct Context<'a> {
    pub options: &'a ReadOptions<'a>,
    pub reporter: Reporter<'a>,
    pub document: Document,
    /// What is left of the limit on states times inputs.
    pub remaining_cells: usize,
    remaining_transitions: usize,
}

pub(crate) fn read(text: &str, options: &ReadOptions, report: Report) -> Document {
    let graphs = match parse_graphs(text, report) {
        Ok(graphs) => graphs,
        Err(error) => return Document::failed(vec![error]),
    };
    let mut context = Context {
        options,
        reporter: Reporter::new(text),
        document: Document::default(),
        remaining_cells: Table::MAX_CELLS,
        remaining_transitions: MAX_TRANSITIONS,
    };
    let names = name_models(&graphs, options.file_name);
    for (graph, name) in graphs.into_iter().zip(names) {
        if context.reporter.diagnostics.is_full() {
            break;
        }
        let model = build_model(graph, name, &mut context);
        context.document.models.extend(model);
    }
    context.finish()
}

/// Tools call every graph `g` or `G`, so a file that holds one graph gives it its name.
fn name_models(graphs: &[Graph], file_name: Option<&str>) -> Vec<String> {
    let mut counts = FxHashMap::<String, usize>::default();
    let mut taken = FxHashSet::default();
    let mut names = Vec::new();
    for graph in graphs {
        let own_name = graph.name.as_ref().map(|name| unescape(&name.text));
        let file_name = graph.file_name.or(file_name.filter(|_| graphs.len() == 1));
        let file_name = file_name.map(|name| normalize(name).into_owned());
        let is_declared = graph.attributes.contains_key(KIND_ATTRIBUTE);
        let stem = if is_declared { own_name.or(file_name) } else { file_name.or(own_name) };
        let stem = stem.unwrap_or_else(|| "machine".to_owned());
        let count = counts.entry(stem.clone()).or_insert(1);
        let mut name = stem.clone();
        while !taken.insert(name.clone()) {
            *count += 1;
            name = format!("{stem} ({count})");
        }
        names.push(name);
    }
    names
}

fn build_model(graph: Graph, name: String, context: &mut Context) -> Option<Model> {
    let statements = graph.attributes.get(STATEMENTS_ATTRIBUTE);
    let statements = statements.map(|id| Label::from(id).split_lines()).unwrap_or_default();
    let automaton = &Automaton::new(graph, name, &mut context.reporter)?;
    let interpretation = choose_interpretation(automaton, context.options.read_as);
    context.document.readings.push(describe_reading(automaton, interpretation));
    match interpretation {
        Interpretation::Mealy => mealy::build_from_edges(automaton, context).map(Model::Machine),
        Interpretation::Moore(location) => {
            mealy::build_from_states(automaton, location, context).map(Model::Machine)
        }
        Interpretation::Mdp => mdp::build_mdp(automaton, context),
        Interpretation::Kripke => system::build_kripke(automaton, context).map(Model::System),
        Interpretation::Lts => system::build_lts(automaton, context).map(Model::System),
        Interpretation::Declared(kind) => {
            translation::build_declared(automaton, kind, &statements, context)
        }
    }
}

impl Context<'_> {
    /// Checks the limit on transitions, and reports the first label that stands for several.
    /// `count_items` gives the number of transitions for the label at an index.
    pub fn reserve_transitions(
        &mut self,
        automaton: &Automaton,
        count_items: impl Fn(usize) -> usize,
    ) -> Option<()> {
        for transition in &automaton.transitions {
            let count = count_items(transition.label as usize);
            let Some(remaining) = self.remaining_transitions.checked_sub(count) else {
                return self.reporter.fail(transition.offset, too_many_transitions());
            };
            self.remaining_transitions = remaining;
        }
        if let Some(index) = (0..automaton.labels.len()).find(|&index| count_items(index) > 1) {
            let label = &automaton.labels[index];
            let message = format!(
                "A label that lists several items is read as several transitions: {} as {}.",
                label.quote(),
                count_items(index)
            );
            self.reporter.add_note(label.offset, message);
        }
        Some(())
    }

    pub fn report_unused_acceptance(&mut self, automaton: &Automaton) {
        if let Some(state) = automaton.states.iter().find(|state| state.is_accepting) {
            let id = shortened(&state.id);
            let message = format!(
                "This kind has no accepting states, so the double border of {id} is ignored."
            );
            self.reporter.add_note(state.offset, message);
        }
    }

    fn finish(mut self) -> Document {
        if self.reporter.diagnostics.errors() > 0 {
            self.document.models.clear();
        }
        let mut seen = FxHashSet::default();
        self.document.labels.retain(|(label, _)| seen.insert(label.clone()));
        Document { diagnostics: self.reporter.diagnostics.finish(), ..self.document }
    }
}

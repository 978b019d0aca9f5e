//! A machine as this topic's scenes show it and speak of it.

use std::rc::Rc;

use model::{
    InputIndex, MAX_TRANSITIONS, Machine, OutputIndex, Response, StateIndex, Table,
    TransitionSystem,
};
use protocol::{
    Button, Choice, Download, Failure, Figure, Format, Panel, PanelBody, Rich, Row, Scene, Shown,
};
use scene::{Room, rich, text};
use sequences::splitting::{NodeIndex, SplittingTree};
use sequences::{Budget, Decision, Invalid, OutOfBudget};

use super::abbreviations::Abbreviations;
use super::view::View;
use crate::by_hand::button;
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{Words, table_up_to};

/// Past these, a machine or its trees are of more use as tables.
pub(super) const MOST_STATES: usize = 24;
pub(super) const MOST_INPUTS: usize = 64;
/// A longer sequence is cut short in a sentence.
const MAX_SEQUENCE_LENGTH: usize = 40;

#[derive(Clone)]
pub(super) struct Subject<'a> {
    pub context: &'a Context<'a>,
    pub machine: &'a Machine,
    key: &'static str,
    view: Rc<View>,
    abbreviations: Rc<Abbreviations>,
    max_sequence_length: usize,
}

/// A splitting tree, with its nodes in the order in which they were split.
pub(super) struct Splitting {
    pub tree: SplittingTree,
    pub order: Vec<NodeIndex>,
}

pub(super) fn is_small(machine: &Machine) -> bool {
    machine.table.state_count() <= MOST_STATES && machine.table.input_count() <= MOST_INPUTS
}

pub(super) fn beside_trees(context: &Context) -> Room {
    context.room.beside(0.55)
}

/// Runs an activity on the run's own machine, and adds the sequences that its step cuts short.
pub(super) fn show_activity(context: &Context, show: impl FnOnce(Subject) -> Shown) -> Shown {
    let subject = Subject::new(context);
    let abbreviations = subject.abbreviations.clone();
    let mut shown = show(subject);
    abbreviations.add_table(&mut shown.scene);
    shown
}

impl<'a> Subject<'a> {
    fn new(context: &'a Context<'a>) -> Self {
        let machine = context.model.machine().expect("the topic accepts only machines");
        Self {
            context,
            machine,
            key: "machine",
            view: context.laid_out("machine view", || View::new(machine, beside_trees(context))),
            abbreviations: Rc::default(),
            max_sequence_length: MAX_SEQUENCE_LENGTH,
        }
    }

    /// `key` names a machine that was made from the run's own.
    pub fn derive(&self, key: &'static str, machine: &'a Machine, room: Room) -> Self {
        let view = self.context.laid_out(&format!("{key} view"), || View::new(machine, room));
        Self { machine, key, view, ..self.clone() }
    }

    /// The same subject, writing sequences of any length whole. That suits a table.
    pub fn to_unabridged(&self) -> Self {
        Self { max_sequence_length: usize::MAX, ..self.clone() }
    }

    pub fn table(&self) -> &'a Table {
        &self.machine.table
    }

    pub fn all_states(&self) -> Vec<StateIndex> {
        self.table().states().collect()
    }

    /// Whether there is an ADS. That is undecided only if outputs overlap.
    pub fn decide_ads(&self) -> Rc<Result<Decision, OutOfBudget>> {
        self.search("decision", |budget| {
            Decision::with_budget_for_overlaps(self.table(), budget, self.context.report)
        })
    }

    pub fn has_ads(&self) -> Result<bool, OutOfBudget> {
        match &*self.decide_ads() {
            Ok(decision) => Ok(decision.policy().is_some()),
            Err(OutOfBudget) => Err(OutOfBudget),
        }
    }

    /// Whether [`Self::splitting`] is shown. With overlapping outputs it would only be a bound.
    pub fn has_splitting_tree(&self) -> bool {
        is_small(self.machine) && !self.table().has_overlapping_outputs()
    }

    pub fn splitting(&self) -> Rc<Splitting> {
        self.context.memo(&format!("{} splitting", self.key), || {
            let mut order = Vec::new();
            Splitting {
                tree: SplittingTree::new(self.table(), &mut order, self.context.report),
                order,
            }
        })
    }

    pub fn search<T: 'static>(&self, name: &str, search: impl FnOnce(&mut Budget) -> T) -> Rc<T> {
        self.context.budgeted(&format!("{} {name}", self.key), search)
    }

    pub fn words(&self) -> Words<'_> {
        Words(&self.view.system)
    }

    pub fn system(&self) -> &TransitionSystem {
        &self.view.system
    }

    pub fn input(&self, input: InputIndex) -> Rich {
        text::name(&self.machine.inputs[input.index()])
    }

    pub fn output(&self, output: OutputIndex) -> Rich {
        text::name(&self.view.aliases.as_ref().unwrap_or(&self.machine.outputs)[output.index()])
    }

    /// The label of a branch, from the output patterns that select it.
    pub fn format_branch(&self, patterns: &[String]) -> Rich {
        let format_pattern = |pattern: &String| {
            let index = self.machine.outputs.iter().position(|output| output == pattern);
            index.map_or_else(|| text::name(pattern), |index| self.output(OutputIndex::new(index)))
        };
        text::joined(patterns.iter().map(format_pattern), "|")
    }

    pub fn inputs(&self, inputs: &[InputIndex]) -> Rich {
        let items = inputs.iter().map(|&input| self.input(input));
        let names = inputs.iter().map(|input| self.machine.inputs[input.index()].clone());
        self.abbreviations.abbreviate(items, self.max_sequence_length, names)
    }

    pub fn outputs(&self, responses: &[Response]) -> Rich {
        let items = responses.iter().map(|response| self.output(response.output));
        let names =
            responses.iter().map(|response| self.machine.outputs[response.output.index()].clone());
        self.abbreviations.abbreviate(items, self.max_sequence_length, names)
    }

    /// "a/0 b/1", as far as the inputs are defined.
    pub fn trace(&self, start: StateIndex, inputs: &[InputIndex]) -> Rich {
        self.format_trace(inputs, &self.table().run(start, inputs))
    }

    /// "a/0 b/1", as far as there are `responses`.
    pub fn format_trace(&self, inputs: &[InputIndex], responses: &[Response]) -> Rich {
        let steps =
            || inputs.iter().zip(responses).map(|(&input, response)| (input, response.output));
        let items =
            steps().map(|(input, output)| rich!("{}/{}", self.input(input), self.output(output)));
        let names = steps().map(|(input, output)| {
            format!(
                "{}/{}",
                self.machine.inputs[input.index()],
                self.machine.outputs[output.index()]
            )
        });
        self.abbreviations.abbreviate(items, self.max_sequence_length, names)
    }

    pub fn path(&self, start: StateIndex, inputs: &[InputIndex]) -> Vec<StateIndex> {
        std::iter::once(start)
            .chain(self.table().run(start, inputs).iter().map(|response| response.target))
            .collect()
    }

    /// To follow the input's name.
    pub fn objection(&self, invalid: Invalid) -> Rich {
        let words = self.words();
        match invalid {
            Invalid::Undefined(state) => rich!("is undefined in {}", words.state(state)),
            Invalid::Merges(pair, [first, second]) if first == second => rich!(
                "merges {}: both answer {} and go to {}",
                words.states(&pair),
                self.output(first.output),
                words.state(first.target)
            ),
            Invalid::Merges(pair, [first, second]) => rich!(
                "can merge {}: their outputs {} and {} can be equal, and both go to {}",
                words.states(&pair),
                self.output(first.output),
                self.output(second.output),
                words.state(first.target)
            ),
        }
    }

    /// The states for which `input` is `invalid`, and the transitions that merge them.
    pub fn objection_focus(&self, input: InputIndex, invalid: Invalid) -> Focus {
        match invalid {
            Invalid::Undefined(state) => Focus::against(&[state]),
            Invalid::Merges(pair, _) => {
                self.highlight_transitions(Focus::against(&pair), pair.map(|state| (state, input)))
            }
        }
    }

    /// The states, and their transitions on `input`.
    pub fn focus(&self, states: &[StateIndex], input: Option<InputIndex>) -> Focus {
        let transitions = states.iter().filter_map(|&state| Some((state, input?)));
        self.highlight_transitions(Focus::on(states), transitions)
    }

    /// Adds those of `transitions` that are defined to `focus`. Each is a source and an input.
    pub fn highlight_transitions(
        &self,
        focus: Focus,
        transitions: impl IntoIterator<Item = (StateIndex, InputIndex)>,
    ) -> Focus {
        transitions.into_iter().fold(focus, |focus, (source, input)| {
            self.view.highlight_transition(self.machine, focus, source, input)
        })
    }

    /// Adds the run from `start` on `inputs` to `focus`, as far as it is defined.
    pub fn highlight_run(&self, focus: Focus, start: StateIndex, inputs: &[InputIndex]) -> Focus {
        let sources = self.path(start, inputs);
        self.highlight_transitions(focus, sources.into_iter().zip(inputs.iter().copied()))
    }

    /// The rule that a claim about overlapping outputs rests on, as a further sentence.
    pub fn get_dont_care_note(&self) -> &'static str {
        if self.table().has_overlapping_outputs() {
            " A don't-care bit may be either value, so two outputs differ only where one has 0 and \
             the other 1."
        } else {
            ""
        }
    }

    pub fn is_drawn(&self) -> bool {
        self.view.drawing.is_some()
    }

    pub fn figure(&self, title: &str, focus: &Focus) -> Option<Figure> {
        let figure = self.view.drawing.as_ref()?.figure(focus, Vec::new());
        Some(Figure { title: title.into(), pickable: false, ..figure })
    }

    /// The machine beside `others`, with its table and the key to its outputs after `panels`.
    pub fn scene(&self, focus: &Focus, others: Vec<Figure>, mut panels: Vec<Panel>) -> Scene {
        let title = if others.is_empty() { "" } else { "The machine" };
        let figures: Vec<_> = self.figure(title, focus).into_iter().chain(others).collect();
        panels.extend(self.transitions_panel(focus).into_iter().chain(self.key_panel()));
        Scene { panels, ..self.context.scene("", Rich::default(), figures) }
    }

    pub fn transitions_panel(&self, focus: &Focus) -> Option<Panel> {
        let cell = |state, input| match self.table().get(state, input) {
            Some(Response { output, target }) => {
                rich!("{} / {}", self.words().state(target), self.output(output))
            }
            None => "–".into(),
        };
        let row = |state| Row {
            cells: std::iter::once(self.words().state(state))
                .chain(self.table().inputs().map(|input| cell(state, input)))
                .collect(),
            current: focus.lit.contains(&state) || focus.wrong.contains(&state),
            tone: None,
        };
        is_small(self.machine).then(|| {
            let head = std::iter::once("State".into())
                .chain(self.table().inputs().map(|input| self.input(input)))
                .collect();
            let body = PanelBody::Table { head, rows: self.table().states().map(row).collect() };
            Panel { id: "transitions".into(), title: "Next state / output".into(), body }
        })
    }

    fn key_panel(&self) -> Option<Panel> {
        let rows = self.view.aliases.as_ref()?.iter().zip(&self.machine.outputs);
        Some(table_up_to(
            usize::MAX,
            "outputs",
            "Outputs",
            &["Short", "In full"],
            rows.map(|(alias, name)| vec![text::name(alias), name.as_str().into()]),
        ))
    }

    /// One for each input, with the verb `input`.
    pub fn input_buttons(&self) -> Vec<Button> {
        self.table()
            .inputs()
            .map(|input| button(self.input(input), self.input_choice(input)))
            .collect()
    }

    pub fn input_choice(&self, input: InputIndex) -> Choice {
        Choice::new("input", [&self.machine.inputs[input.index()]])
    }

    pub fn chosen_input(&self, choice: &Choice) -> Option<InputIndex> {
        self.machine.input_named(choice.names.first().filter(|_| choice.verb == "input")?)
    }

    /// The place in the menu of states of the option's value.
    pub fn select_state(&self, name: &str, label: &str, default: StateIndex) -> StateIndex {
        let names = self.table().states().map(|state| self.machine.names.get(state).into_owned());
        StateIndex::new(self.context.select(
            name,
            label,
            names.map(|name| (name.clone(), name)).collect(),
            default.index(),
        ))
    }

    pub fn downloads(&self) -> Vec<Download> {
        let offer = |format: Format| Download {
            id: format.extension().to_owned(),
            label: format!("The machine (.{})", format.extension()),
            file_name: format!("{}.{}", self.machine.name, format.extension()),
        };
        let is_writable = self.machine.estimate_transition_count() <= MAX_TRANSITIONS;
        [Format::Model, Format::Dot, Format::Kiss2]
            .into_iter()
            .filter(|_| is_writable)
            .map(offer)
            .collect()
    }
}

/// For an activity that a machine is too large for.
pub(super) fn too_large(context: &Context, most_states: usize, max_inputs: usize) -> Shown {
    let caption = format!(
        "This activity is for machines of up to {most_states} states and {max_inputs} inputs. \
         ADS and PDS take any size."
    );
    context.watch(1, |_| Scene { caption: caption.into(), ..Scene::default() })
}

pub(super) fn download(context: &Context, id: &str) -> Result<String, Failure> {
    formats::write(
        context.model,
        Format::from_extension(id).ok_or_else(|| Failure::new("There is no such download."))?,
    )
}

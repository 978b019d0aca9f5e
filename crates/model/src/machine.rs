//! Deterministic Mealy machines that may be partial: the PSFSMs of Hierons and Türker.

mod patterns;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::system::{Actions, intern};
use crate::{Edge, Graph, InputIndex, Kind, OutputIndex, StateIndex, StateNames, TransitionSystem};
use patterns::{OutputPatterns, PatternRow};

/// What an input does in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Response {
    pub output: OutputIndex,
    pub target: StateIndex,
}

const UNDEFINED: Response =
    Response { output: OutputIndex(u32::MAX), target: StateIndex(u32::MAX) };

/// A response for each state and input.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    states: usize,
    inputs: usize,
    cells: Cells,
    patterns: OutputPatterns,
}

#[derive(Clone, Debug, PartialEq)]
enum Cells {
    /// State by state, so that one state's responses share a cache line.
    Plain(Vec<Response>),
    /// Input by input, in 2 bytes a cell: a circuit can have 138,240 inputs and few responses.
    Coded { codes: Vec<u16>, responses: IndexSet<Response, FxBuildHasher> },
    /// Input by input, once there are too many distinct responses for their codes.
    Columns(Vec<Response>),
}

impl Table {
    /// The most that states times inputs may come to.
    pub const MAX_CELLS: usize = 50_000_000;

    pub fn undefined(states: usize, inputs: usize) -> Self {
        let cells = Cells::Plain(vec![UNDEFINED; states * inputs]);
        Self { states, inputs, cells, patterns: OutputPatterns::default() }
    }

    /// A table without inputs, to be filled by [`Self::push_input`].
    pub fn by_inputs(states: usize) -> Self {
        Self {
            states,
            inputs: 0,
            cells: Cells::Coded { codes: Vec::new(), responses: IndexSet::default() },
            patterns: OutputPatterns::default(),
        }
    }

    pub fn push_input(&mut self, column: &[Option<Response>]) {
        for response in column.iter().map(|response| response.unwrap_or(UNDEFINED)) {
            if let Cells::Coded { codes, responses } = &mut self.cells {
                // Most states respond to an input as they did to the one before.
                let before = codes.len().checked_sub(self.states).map(|at| codes[at]);
                let same = before.filter(|&code| responses[usize::from(code)] == response);
                match same.or_else(|| responses.insert_full(response).0.try_into().ok()) {
                    Some(code) => codes.push(code),
                    None => {
                        self.cells = Cells::Columns(
                            codes.iter().map(|&code| responses[usize::from(code)]).collect(),
                        )
                    }
                }
            }
            if let Cells::Columns(cells) = &mut self.cells {
                cells.push(response);
            }
        }
        self.inputs += 1;
    }

    pub fn state_count(&self) -> usize {
        self.states
    }

    pub fn input_count(&self) -> usize {
        self.inputs
    }

    pub fn states(&self) -> impl DoubleEndedIterator<Item = StateIndex> + Clone + use<> {
        StateIndex::range(self.states)
    }

    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = InputIndex> + Clone + use<> {
        InputIndex::range(self.inputs)
    }

    #[inline]
    pub fn get(&self, state: StateIndex, input: InputIndex) -> Option<Response> {
        let response = match &self.cells {
            Cells::Plain(cells) => cells[state.index() * self.inputs + input.index()],
            Cells::Columns(cells) => cells[input.index() * self.states + state.index()],
            Cells::Coded { codes, responses } => {
                responses[usize::from(codes[input.index() * self.states + state.index()])]
            }
        };
        (response.target != UNDEFINED.target).then_some(response)
    }

    #[inline]
    pub fn set(&mut self, state: StateIndex, input: InputIndex, response: Option<Response>) {
        if !matches!(self.cells, Cells::Plain(_)) {
            let cells =
                self.states().flat_map(|state| self.inputs().map(move |input| (state, input)));
            self.cells = Cells::Plain(
                cells.map(|(state, input)| self.get(state, input).unwrap_or(UNDEFINED)).collect(),
            );
        }
        if let Cells::Plain(cells) = &mut self.cells {
            cells[state.index() * self.inputs + input.index()] = response.unwrap_or(UNDEFINED);
        }
    }

    /// The same table, stored state by state. A scan of one state's responses is then sequential.
    pub fn to_state_major(&self) -> Cow<'_, Self> {
        if matches!(self.cells, Cells::Plain(_)) {
            return Cow::Borrowed(self);
        }
        let mut table =
            Self { patterns: self.patterns.clone(), ..Self::undefined(self.states, self.inputs) };
        for input in self.inputs() {
            self.states().for_each(|state| table.set(state, input, self.get(state, input)));
        }
        Cow::Owned(table)
    }

    pub fn leaving(&self, state: StateIndex) -> impl Iterator<Item = (InputIndex, Response)> + '_ {
        self.inputs().filter_map(move |input| Some((input, self.get(state, input)?)))
    }

    pub fn transitions(&self) -> impl Iterator<Item = (StateIndex, InputIndex, Response)> + '_ {
        self.states().flat_map(|state| {
            self.leaving(state).map(move |(input, response)| (state, input, response))
        })
    }

    pub fn is_complete(&self) -> bool {
        match &self.cells {
            Cells::Plain(cells) | Cells::Columns(cells) => !cells.contains(&UNDEFINED),
            Cells::Coded { responses, .. } => !responses.contains(&UNDEFINED),
        }
    }

    /// The responses to `inputs` from `state`, as far as they are defined.
    pub fn run(&self, mut state: StateIndex, inputs: &[InputIndex]) -> Vec<Response> {
        let step = |&input: &InputIndex| {
            self.get(state, input).inspect(|response| state = response.target)
        };
        inputs.iter().map_while(step).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub name: String,
    pub names: Rc<StateNames>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub initial: StateIndex,
    pub table: Table,
    pub pins: BTreeMap<StateIndex, (f64, f64)>,
    /// `Some` if inputs and outputs are bit patterns, as in KISS2. Each of `inputs` is then a class
    /// of vectors that is named by one pattern in it, and only these rows define all the vectors.
    pub rows: Option<Rc<[PatternRow]>>,
}

impl Machine {
    pub fn input_named(&self, name: &str) -> Option<InputIndex> {
        let exact = self.inputs.iter().position(|input| input == name);
        exact.or_else(|| self.find_input_class(name)).map(InputIndex::new)
    }

    /// The transitions as a file lists them, each with its source and its input's name. For a
    /// machine of bit patterns these are its rows, with `*` expanded, and not its input classes.
    pub fn list_transitions(&self) -> Box<dyn Iterator<Item = (StateIndex, &str, Response)> + '_> {
        let Some(rows) = &self.rows else {
            let transitions = self.table.transitions();
            return Box::new(transitions.map(|(source, input, response)| {
                (source, self.inputs[input.index()].as_str(), response)
            }));
        };
        Box::new(rows.iter().flat_map(|row| row.expand(self.table.state_count())))
    }

    /// An upper bound on the length of [`Self::list_transitions`], found without listing them.
    pub fn estimate_transition_count(&self) -> usize {
        let state_count = self.table.state_count();
        let Some(rows) = &self.rows else { return state_count * self.table.input_count() };
        let counts = rows.iter().map(|row| if row.source.is_some() { 1 } else { state_count });
        counts.fold(0, usize::saturating_add)
    }

    /// The machine as a labelled system, or its states alone. It has an action `input/output` for
    /// each of [`Self::list_transitions`].
    pub fn as_system(&self, with_transitions: bool) -> TransitionSystem {
        if !with_transitions {
            return self.to_labelled_system(|_| Vec::new());
        }
        let to_edge = |input: &str, Response { output, target }| {
            (format!("{input}/{}", self.outputs[output.index()]), target)
        };
        if self.rows.is_none() {
            return self.to_labelled_system(|state| {
                let leaving = self.table.leaving(state);
                leaving
                    .map(|(input, response)| to_edge(&self.inputs[input.index()], response))
                    .collect()
            });
        }
        let mut edges = vec![Vec::new(); self.table.state_count()];
        for (source, input, response) in self.list_transitions() {
            edges[source.index()].push(to_edge(input, response));
        }
        self.to_labelled_system(|state| std::mem::take(&mut edges[state.index()]))
    }

    /// The machine's states, with the labels and targets that `get_edges` returns for each.
    pub fn to_labelled_system(
        &self,
        mut get_edges: impl FnMut(StateIndex) -> Vec<(String, StateIndex)>,
    ) -> TransitionSystem {
        let mut actions = Actions::default();
        let graph = Graph::from_rows(self.table.state_count(), |state, row| {
            for (label, target) in get_edges(state) {
                row.push(Edge { action: actions.intern(&label), target });
            }
        });
        TransitionSystem {
            kind: Kind::Lts,
            name: self.name.clone(),
            names: self.names.clone(),
            actions: actions.finish(),
            label_sets: vec![Vec::new()],
            labelling: Vec::new(),
            initial: vec![self.initial],
            graph,
            pins: self.pins.clone(),
        }
    }
}

const CHUNK: usize = 1 << 12;

/// Collects transitions by name, each with a `Tag` that says where it came from.
pub struct MachineBuilder<Tag> {
    inputs: IndexSet<String, FxBuildHasher>,
    outputs: IndexSet<String, FxBuildHasher>,
    /// In chunks, since one vector that doubles can need three times the memory of its content.
    rows: Vec<Vec<(StateIndex, InputIndex, Response, Tag)>>,
}

pub enum Unbuildable<Tag> {
    /// States times inputs is past the limit.
    TooLarge,
    /// Transitions from one state on one input that differ: the state's name, the input, both tags.
    Conflicts(Vec<(String, String, [Tag; 2])>),
}

impl<Tag> Default for MachineBuilder<Tag> {
    fn default() -> Self {
        Self { inputs: IndexSet::default(), outputs: IndexSet::default(), rows: Vec::new() }
    }
}

impl<Tag: Copy> MachineBuilder<Tag> {
    pub fn add(
        &mut self,
        source: StateIndex,
        input: &str,
        output: &str,
        target: StateIndex,
        tag: Tag,
    ) {
        let input = InputIndex::new(intern(&mut self.inputs, input));
        let output = OutputIndex::new(intern(&mut self.outputs, output));
        let row = (source, input, Response { output, target }, tag);
        match self.rows.last_mut().filter(|chunk| chunk.len() < CHUNK) {
            Some(chunk) => chunk.push(row),
            None => self.rows.push(vec![row]),
        }
    }

    pub fn added(&self) -> usize {
        self.rows.last().map_or(0, |last| (self.rows.len() - 1) * CHUNK + last.len())
    }

    /// Each added transition as its source, input, output and target, with its tag.
    pub fn transitions(&self) -> impl Iterator<Item = ((StateIndex, &str, &str, StateIndex), Tag)> {
        self.rows.iter().flatten().map(|&(source, input, Response { output, target }, tag)| {
            ((source, &*self.inputs[input.index()], &*self.outputs[output.index()], target), tag)
        })
    }

    /// `states` gives the machine its name, its states, its initial state and its pins.
    /// `cells` is what a file's machines may still use of states times inputs.
    pub fn finish(
        self,
        states: TransitionSystem,
        cells: &mut usize,
    ) -> Result<Machine, Unbuildable<Tag>> {
        const MAX_CONFLICTS: usize = 20;
        *cells = cells
            .checked_sub(states.state_count().saturating_mul(self.inputs.len()))
            .ok_or(Unbuildable::TooLarge)?;
        let mut table = Table::undefined(states.state_count(), self.inputs.len());
        let mut conflicts = Vec::new();
        for &(source, input, response, tag) in self.rows.iter().flatten() {
            match table.get(source, input) {
                None => table.set(source, input, Some(response)),
                Some(first) if first == response || conflicts.len() == MAX_CONFLICTS => {}
                Some(_) => {
                    let first = self
                        .rows
                        .iter()
                        .flatten()
                        .find(|row| (row.0, row.1) == (source, input))
                        .map_or(tag, |row| row.3);
                    conflicts.push((
                        states.state_name(source).into_owned(),
                        self.inputs[input.index()].clone(),
                        [first, tag],
                    ));
                }
            }
        }
        if !conflicts.is_empty() {
            return Err(Unbuildable::Conflicts(conflicts));
        }
        let TransitionSystem { name, names, initial, pins, .. } = states;
        let (inputs, outputs) =
            (self.inputs.into_iter().collect(), self.outputs.into_iter().collect());
        Ok(Machine { name, names, inputs, outputs, initial: initial[0], table, pins, rows: None })
    }
}

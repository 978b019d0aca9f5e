//! A model while its statements are being read.

mod finish;

use model::{
    ActionIndex, Flavour, Kind, LabelSetIndex, MAX_STATES, MachineBuilder, Room, StateIndex,
    SystemBuilder,
};
use protocol::{Diagnostic, Place, grouped};
use rustc_hash::FxHashMap;

use super::composition::Composition;
use super::habits::statement_text;
use super::lexer::Name;
use super::probabilistic::Weights;
use super::statement::{Action, Heading, Names, Statement};
use super::timed::Clockwork;
use super::{File, lints};
use crate::source::{Line, shortened, too_many_transitions};

pub(super) struct Draft<'a> {
    pub heading: Heading,
    /// That of the later kinds is `Lts`: its states and arrows are gathered as a system's are.
    kind: Kind,
    pub name: Name<'a>,
    /// Some line of it had an error, so checks of the whole would only mislead.
    pub broken: bool,
    builder: SystemBuilder,
    machine: MachineBuilder<u32>,
    /// Whether a `bits` statement makes the inputs and outputs of `machine` bit patterns.
    has_bit_patterns: bool,
    weights: Option<Weights<'a>>,
    clockwork: Clockwork<'a>,
    /// Where each state is first named, up to one more than are linted.
    mentions: Names<'a>,
    /// Where each action or label is first named.
    words: FxHashMap<String, Name<'a>>,
    labelled: FxHashMap<StateIndex, (LabelSetIndex, u32)>,
    first_source: Option<StateIndex>,
    pins: Vec<(Name<'a>, (f64, f64))>,
    composition: Option<Composition<'a>>,
    hidden: Names<'a>,
    observed: Option<Names<'a>>,
}

impl<'a> Draft<'a> {
    pub fn new(heading: Heading, name: Name<'a>) -> Self {
        let mut builder = SystemBuilder::default();
        Self {
            weights: match heading {
                Heading::Probabilistic(flavour) => Some(Weights::new(flavour, &mut builder)),
                _ => None,
            },
            heading,
            kind: if heading == Heading::Kripke { Kind::Kripke } else { Kind::Lts },
            machine: MachineBuilder::default(),
            has_bit_patterns: false,
            clockwork: Clockwork::default(),
            name,
            broken: false,
            builder,
            mentions: Vec::new(),
            words: FxHashMap::default(),
            labelled: FxHashMap::default(),
            first_source: None,
            pins: Vec::new(),
            composition: None,
            hidden: Vec::new(),
            observed: None,
        }
    }

    pub fn unnamed(heading: Heading, line: Line<'a>) -> Self {
        Self { broken: true, ..Self::new(heading, Name { text: "".into(), raw: line.text, line }) }
    }

    pub fn add(
        &mut self,
        statement: Statement<'a>,
        line: Line<'a>,
        file: &mut File,
    ) -> Result<(), Diagnostic> {
        let error = |message: &str| line.error(statement_text(line).unwrap_or(line.text), message);
        match statement {
            Statement::Labels { .. }
            | Statement::Observe(_)
            | Statement::Hide(_)
            | Statement::Compose { .. }
                if !matches!(self.heading, Heading::Kripke | Heading::Lts) =>
            {
                return Err(error(&format!(
                    "This statement is for kripke and lts models, not for {}.",
                    self.heading.keyword()
                )));
            }
            Statement::Labels { .. } | Statement::Observe(_) if self.kind == Kind::Lts => {
                let error = error("The states of an lts have no labels. Use a kripke model.");
                return Err(self.offering(Heading::Kripke, error));
            }
            Statement::Compose { .. } if self.composition.is_some() => {
                return Err(error("A model has one compose line. List all its parts there."));
            }
            Statement::Header { .. } | Statement::Let { .. } => {
                unreachable!("the file reads these")
            }
            Statement::Port { .. }
            | Statement::Discount(_)
            | Statement::Path(_)
            | Statement::Chances { .. } => self.add_probabilistic(statement, line, file)?,
            Statement::Timings { .. }
            | Statement::Conditions { .. }
            | Statement::Duration { .. }
            | Statement::Final(_) => self.add_timed(statement, line, file)?,
            Statement::Bits if self.heading != Heading::Mealy => return Err(self.is_foreign(line)),
            Statement::Bits => self.has_bit_patterns = true,
            Statement::Init(states) => self.add_initial(&states)?,
            Statement::States(states) => drop(self.states(&states)),
            Statement::Faults(names) => {
                let states = self.states(&names);
                self.weights.iter_mut().for_each(|weights| weights.faults.extend(&states));
            }
            Statement::At { state, position } => self.pins.push((state, position)),
            Statement::Labels { states, labels } => self.add_labels(&states, &labels)?,
            Statement::Transitions { hops, actions } => {
                self.add_transitions(&hops, &actions, line, &mut file.room)?;
            }
            Statement::Compose { parts, handshakes } => {
                self.composition = Some(Composition { parts, handshakes });
            }
            Statement::Hide(actions) => self.hidden.extend(actions),
            Statement::Observe(labels) => self.observed.get_or_insert_default().extend(labels),
        }
        if self.builder.state_count() > MAX_STATES {
            file.room.transitions = 0;
            let message = format!("This is over the limit of {} states.", grouped(MAX_STATES));
            return Err(line.error(line.text, message));
        }
        Ok(())
    }

    fn is_foreign(&self, line: Line) -> Diagnostic {
        line.error(
            statement_text(line).unwrap_or(line.text),
            format!("This statement is not for {} models.", self.heading.keyword()),
        )
    }

    fn add_probabilistic(
        &mut self,
        statement: Statement<'a>,
        line: Line<'a>,
        File { room, constants, .. }: &mut File,
    ) -> Result<(), Diagnostic> {
        let hops = match &statement {
            Statement::Chances { hops, chances } => self.hops(hops, chances.len(), line, room)?,
            _ => Vec::new(),
        };
        let (Some(weights), builder) = (&mut self.weights, &mut self.builder) else {
            return Err(self.is_foreign(line));
        };
        match statement {
            Statement::Port { name, actions } => weights.add_port(&name, &actions, builder),
            Statement::Discount(number) => weights.set_discount(number, constants),
            Statement::Path(route) => weights.set_path(route),
            Statement::Chances { chances, .. } => chances.iter().try_for_each(|chance| {
                weights.add_chance(pairs(&hops), chance, builder, constants)
            }),
            _ => Ok(()),
        }
    }

    fn add_timed(
        &mut self,
        statement: Statement<'a>,
        line: Line<'a>,
        File { room, constants, .. }: &mut File,
    ) -> Result<(), Diagnostic> {
        match statement {
            _ if self.heading != Heading::Timed => return Err(self.is_foreign(line)),
            Statement::Timings { hops, timings } => {
                let hops = self.hops(&hops, timings.len(), line, room)?;
                for timing in &timings {
                    let action = self.action(&timing.action);
                    pairs(&hops).for_each(|(source, target)| {
                        self.builder.graph.add(source, action, target)
                    });
                    self.clockwork.add_edges(pairs(&hops), action, timing, constants)?;
                }
            }
            Statement::Conditions { locations, guard } => {
                let locations = self.states(&locations);
                self.clockwork.add_conditions(&locations, &guard, constants)?;
            }
            Statement::Duration { actions, value } => {
                self.clockwork.add_durations(actions, value, constants)?
            }
            Statement::Final(locations) => {
                let locations = self.states(&locations);
                self.clockwork.finals.extend(locations);
            }
            _ => {}
        }
        Ok(())
    }

    /// An error in a line that would read in a model with probabilities, or with clocks.
    pub fn explained(&self, error: Diagnostic, line: Line) -> Diagnostic {
        let flavour = if line.text.contains("reward") { Flavour::Mdp } else { Flavour::Plts };
        let other = Heading::Probabilistic(flavour);
        let is_timed = || {
            matches!(
                super::statement::parse(line, Heading::Timed),
                Ok(Some(Statement::Timings { .. }))
            )
        };
        if self.heading == Heading::Lts && is_timed() {
            return self.offering(
                Heading::Timed,
                Diagnostic { message: "Only a timed model has guards and resets.".into(), ..error },
            );
        }
        if self.weights.is_some()
            || !line.text.contains('@')
            || super::statement::parse(line, other).is_err()
        {
            return error;
        }
        let message =
            format!("The transitions of {} models have no probabilities.", self.heading.keyword());
        self.offering(other, Diagnostic { message, ..error })
    }

    /// Adds the mend that changes the model's kind.
    fn offering(&self, other: Heading, error: Diagnostic) -> Diagnostic {
        let (header, other) = (self.name.line, other.keyword());
        match header
            .text
            .split_whitespace()
            .next()
            .filter(|word| Heading::from_keyword(word).is_some())
        {
            Some(word) => error.mended(format!("Make it a {other}"), header.place(word), other),
            None => error,
        }
    }

    fn is_linted(&self) -> bool {
        self.mentions.len() <= lints::MAX_STATES
    }

    fn state(&mut self, name: &Name<'a>) -> StateIndex {
        let state = self.builder.state(name.as_str());
        if state.index() == self.mentions.len() && self.is_linted() {
            self.mentions.push(name.clone());
        }
        state
    }

    fn states(&mut self, names: &[Name<'a>]) -> Vec<StateIndex> {
        names.iter().map(|name| self.state(name)).collect()
    }

    fn note_word(&mut self, word: &Name<'a>) {
        if !self.words.contains_key(word.as_str()) {
            self.words.insert(word.as_str().to_owned(), word.clone());
        }
    }

    fn add_initial(&mut self, states: &[Name<'a>]) -> Result<(), Diagnostic> {
        for name in states {
            let state = self.state(name);
            if self.kind == Kind::Lts && self.builder.initial.first().is_some_and(|&s| s != state) {
                return Err(name.error("This kind has one initial state. Only kripke has several."));
            }
            self.builder.initial.push(state);
        }
        Ok(())
    }

    fn add_labels(&mut self, states: &[Name<'a>], labels: &[Name<'a>]) -> Result<(), Diagnostic> {
        labels.iter().for_each(|label| self.note_word(label));
        let set = self.builder.label_set(labels.iter().map(Name::as_str));
        for name in states {
            let state = self.state(name);
            let (earlier, line) = *self.labelled.entry(state).or_insert((set, name.line.number));
            if earlier != set {
                let state = shortened(name.as_str());
                let message = format!("{state} has other labels on line {line}. List them once.");
                return Err(name.error(message));
            }
            self.builder.label(state, set);
        }
        Ok(())
    }

    fn add_transitions(
        &mut self,
        hops: &[Names<'a>],
        actions: &[Action<'a>],
        line: Line<'a>,
        room: &mut Room,
    ) -> Result<(), Diagnostic> {
        self.check_actions(actions, line)?;
        let hops = self.hops(hops, actions.len(), line, room)?;
        let plain = actions.iter().filter(|(_, output)| output.is_none());
        let mut indices: Vec<_> = plain.map(|(name, _)| self.action(name)).collect();
        indices.extend(indices.is_empty().then_some(ActionIndex::TAU));
        for (source, target) in pairs(&hops) {
            // A machine's arrows serve only to find unreachable states.
            if self.heading != Heading::Mealy || self.is_linted() {
                indices.iter().for_each(|&action| self.builder.graph.add(source, action, target));
            }
            for (input, output) in
                actions.iter().filter_map(|(input, output)| Some((input, output.as_ref()?)))
            {
                self.note_word(input);
                self.machine.add(source, input.as_str(), output.as_str(), target, line.number);
            }
        }
        Ok(())
    }

    /// The states of each hop, if there is room for their transitions on this many actions.
    fn hops(
        &mut self,
        hops: &[Names<'a>],
        actions: usize,
        line: Line<'a>,
        room: &mut Room,
    ) -> Result<Vec<Vec<StateIndex>>, Diagnostic> {
        let pairs: u64 = hops.windows(2).map(|hop| hop[0].len() as u64 * hop[1].len() as u64).sum();
        let count = pairs.saturating_mul(actions.max(1) as u64);
        if count > room.transitions as u64 {
            room.transitions = 0;
            return Err(line.error(line.text.trim(), too_many_transitions()));
        }
        room.transitions -= count as usize;
        let hops: Vec<_> = hops.iter().map(|names| self.states(names)).collect();
        self.first_source.get_or_insert(hops[0][0]);
        Ok(hops)
    }

    fn check_actions(&self, actions: &[Action], line: Line) -> Result<(), Diagnostic> {
        let is_mealy = self.heading == Heading::Mealy;
        let needed = "A transition of a mealy model needs an input and an output, as in “: a / 0”.";
        match actions.iter().find(|(_, output)| output.is_some() != is_mealy) {
            Some((input, _)) if is_mealy => Err(input.error(needed)),
            Some((action, _)) => {
                Err(self.offering(Heading::Mealy, action.error("Only a mealy model has outputs.")))
            }
            None if !actions.is_empty() || self.heading == Heading::Kripke => Ok(()),
            None if is_mealy => Err(line.error(line.text.trim(), needed)),
            None => Err(missing_action(line)),
        }
    }

    fn action(&mut self, name: &Name<'a>) -> ActionIndex {
        if name.is_tau() {
            return ActionIndex::TAU;
        }
        self.note_word(name);
        self.builder.visible_action(name.as_str())
    }
}

fn pairs(hops: &[Vec<StateIndex>]) -> impl Iterator<Item = (StateIndex, StateIndex)> {
    hops.windows(2).flat_map(|hop| {
        hop[0].iter().flat_map(|&source| hop[1].iter().map(move |&target| (source, target)))
    })
}

fn missing_action(line: Line) -> Diagnostic {
    let text = statement_text(line).unwrap_or(line.text);
    let place = line.place(text);
    let error = line.error(text, "A transition of an lts needs an action: add “: a”, or “: tau”.");
    error.mended("Make it silent", Place { column: place.end, ..place }, " : tau")
}

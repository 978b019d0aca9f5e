//! The ports, numbers and transitions of a probabilistic model while it is being read.

mod checks;
mod faults;
mod misfit;
mod path;
mod write;

use indexmap::IndexSet;
use model::{
    ActionIndex, Edge, Flavour, PortIndex, Probabilistic, Ratio, StateIndex, SystemBuilder,
    TransitionSystem, Weight,
};
use protocol::{Diagnostic, Place, Severity};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::File;
use super::lexer::Name;
use super::number::{Constants, Number, Quantity};
use super::statement::{Chance, Names, Route};
use crate::source::{Line, shortened};
pub(crate) use misfit::misfit;
pub use path::{path_text, read_path};
pub(crate) use write::list_probabilistic;
pub use write::{action_text, write_probabilistic};

/// Where a model and its actions are first named, for messages about models that do not fit together.
#[derive(Clone, Debug)]
pub struct Origin {
    pub header: Place,
    /// For each action.
    pub actions: Vec<Option<Place>>,
}

struct Action<'a> {
    name: Name<'a>,
    parts: Vec<ActionIndex>,
    port: Option<PortIndex>,
}

/// A transition, with the line that it is on.
#[derive(Clone, Copy)]
struct Row {
    source: StateIndex,
    edge: Edge,
    weight: Weight,
    line: u32,
}

impl Row {
    fn contradicted(&self, system: &TransitionSystem) -> String {
        let [source, target] =
            [self.source, self.edge.target].map(|state| shortened(&system.state_name(state)));
        format!(
            "Line {} already has {source} → {target} on this action, with other numbers. \
             Their probabilities add up to more than 1, so keep one.",
            self.line
        )
    }
}

pub(super) struct Weights<'a> {
    flavour: Flavour,
    /// By action. τ and δ are never listed.
    actions: FxHashMap<ActionIndex, Action<'a>>,
    ports: IndexSet<String, FxBuildHasher>,
    numbers: IndexSet<Ratio, FxBuildHasher>,
    /// Each number as typed is worked out once.
    known: FxHashMap<(&'a str, bool), u32>,
    rows: Vec<Row>,
    discount: Option<(Ratio, u32)>,
    path: Route<'a>,
    pub faults: Vec<StateIndex>,
    /// The line of the last action that was added, and whether that action is numeric.
    previous_action: Option<(u32, bool)>,
    number_like_actions: Names<'a>,
}

/// The places of 0 and 1 among a model's numbers.
const ZERO: u32 = 0;
const ONE: u32 = 1;

const MAX_WARNINGS: usize = 20;

impl<'a> Weights<'a> {
    pub fn new(flavour: Flavour, builder: &mut SystemBuilder) -> Self {
        builder.visible_action("delta");
        Self {
            flavour,
            actions: FxHashMap::default(),
            ports: IndexSet::default(),
            numbers: IndexSet::from_iter([Ratio::ZERO, Ratio::ONE]),
            known: FxHashMap::default(),
            rows: Vec::new(),
            discount: None,
            path: Route::default(),
            faults: Vec::new(),
            previous_action: None,
            number_like_actions: Vec::new(),
        }
    }

    pub fn add_port(
        &mut self,
        port: &Name,
        actions: &[Name<'a>],
        builder: &mut SystemBuilder,
    ) -> Result<(), Diagnostic> {
        if self.flavour == Flavour::Scheduler {
            return Err(
                port.error("A scheduler takes its ports from the system. Delete this line.")
            );
        }
        let port = PortIndex::new(self.ports.insert_full(port.as_str().to_owned()).0);
        for name in actions {
            if name.is_tau() || name.is_delta() {
                return Err(
                    name.error("δ is seen at every port and τ at none, so neither is listed.")
                );
            }
            let action = self.action(name, builder)?;
            let earlier =
                self.actions.get_mut(&action).and_then(|action| action.port.replace(port));
            if let Some(earlier) = earlier.filter(|&earlier| earlier != port) {
                let earlier = shortened(&self.ports[earlier.index()]);
                return Err(name.error(format!(
                    "This action is at port {earlier} already. Each is seen at one port."
                )));
            }
        }
        Ok(())
    }

    pub fn set_discount(
        &mut self,
        number: Number,
        constants: &mut Constants,
    ) -> Result<(), Diagnostic> {
        let value = constants.value(number, Quantity::Discount)?;
        match &self.discount {
            _ if self.flavour != Flavour::Mdp => Err(number.error("Only an mdp has a discount.")),
            Some((_, line)) => {
                Err(number.error(format!("Line {line} already gives the discount.")))
            }
            None if !is_probability(&value) => Err(number.error(format!(
                "A discount is from 0 to 1, and this is {}.",
                model::written(&value)
            ))),
            None => {
                self.discount = Some((value, number.line.number));
                Ok(())
            }
        }
    }

    pub fn set_path(&mut self, route: Route<'a>) -> Result<(), Diagnostic> {
        let start = &route.states[0];
        match self.path.states.first() {
            _ if self.flavour != Flavour::Npa => Err(start.error("Only an npa has a path.")),
            Some(first) => {
                Err(start.error(format!("Line {} already gives the path.", first.line.number)))
            }
            None if route.states.len() == 1 => {
                Err(start.error("A path needs at least two states."))
            }
            None => {
                self.path = route;
                Ok(())
            }
        }
    }

    pub fn add_chance(
        &mut self,
        pairs: impl Iterator<Item = (StateIndex, StateIndex)>,
        chance: &Chance<'a>,
        builder: &mut SystemBuilder,
        constants: &mut Constants,
    ) -> Result<(), Diagnostic> {
        if let Some(reward) = chance.reward.filter(|_| self.flavour != Flavour::Mdp) {
            return Err(reward.error("Only an mdp has rewards."));
        }
        self.check_bare_action(chance, constants);
        let action = self.label(&chance.actions, builder)?;
        let mut number = |number: Option<Number<'a>>, quantity, default| {
            number.map_or(Ok(default), |number| self.number(number, quantity, constants))
        };
        let weight = Weight {
            probability: number(chance.probability, Quantity::Probability, ONE)?,
            reward: number(chance.reward, Quantity::Reward, ZERO)?,
        };
        for (source, target) in pairs.filter(|_| weight.probability != ZERO) {
            builder.graph.add(source, action, target);
            let line = chance.actions[0].line.number;
            self.rows.push(Row { source, edge: Edge { action, target }, weight, line });
        }
        Ok(())
    }

    fn number(
        &mut self,
        number: Number<'a>,
        quantity: Quantity,
        constants: &mut Constants,
    ) -> Result<u32, Diagnostic> {
        let key = (number.raw, quantity == Quantity::Probability);
        if let Some(&index) = self.known.get(&key) {
            return Ok(index);
        }
        let value = constants.value(number, quantity)?;
        if key.1 && !is_probability(&value) {
            return Err(number.error(format!(
                "A probability is from 0 to 1, and this is {}.",
                model::written(&value)
            )));
        }
        let index = self.numbers.insert_full(value).0 as u32;
        self.known.insert(key, index);
        Ok(index)
    }

    fn label(
        &mut self,
        names: &[Name<'a>],
        builder: &mut SystemBuilder,
    ) -> Result<ActionIndex, Diagnostic> {
        let [first, second, ..] = names else { return self.action(&names[0], builder) };
        if self.flavour != Flavour::Npa {
            return Err(second.error(
                "A transition has one action. Give each its own, with a state between them.",
            ));
        }
        if let Some(input) = names.iter().find(|name| !name.text.starts_with('?')) {
            return Err(input.error(
                "Only outputs come together. In an npa they start with ?, and inputs with !.",
            ));
        }
        let parts =
            names.iter().map(|name| self.action(name, builder)).collect::<Result<_, _>>()?;
        let text =
            names.iter().map(|name| action_text(name.as_str())).collect::<Vec<_>>().join(" ");
        let action = builder.visible_action(&text);
        self.actions.entry(action).or_insert(Action { name: first.clone(), parts, port: None });
        Ok(action)
    }

    fn action(
        &mut self,
        name: &Name<'a>,
        builder: &mut SystemBuilder,
    ) -> Result<ActionIndex, Diagnostic> {
        let is_signed = name.text.starts_with(['?', '!']);
        let refusal = match self.flavour {
            Flavour::Piots if name.is_delta() => {
                "A state without outputs has its δ loop by itself. Delete this transition."
            }
            Flavour::Piots | Flavour::Npa if name.is_tau() => {
                "This kind has no silent steps, only inputs and outputs."
            }
            _ if name.is_tau() => return Ok(ActionIndex::TAU),
            Flavour::Plts | Flavour::Scheduler | Flavour::Mdp if name.is_delta() => {
                return Ok(Probabilistic::DELTA);
            }
            Flavour::Piots | Flavour::Scheduler if !is_signed => {
                "An input starts with ?, and an output with !."
            }
            Flavour::Npa if !is_signed => {
                "An input that a tester sends starts with !, and an output with ?."
            }
            _ => {
                let action = builder.visible_action(name.as_str());
                self.actions.entry(action).or_insert_with(|| Action {
                    name: name.clone(),
                    parts: vec![action],
                    port: None,
                });
                return Ok(action);
            }
        };
        let declared =
            self.actions.values().filter(|action| action.name.text.get(1..) == Some(name.as_str()));
        Err(match declared.map(|action| action.name.raw).min() {
            Some(raw) => name.error(refusal).mended(
                format!("Write “{}”", shortened(raw)),
                name.line.place(name.raw),
                raw,
            ),
            None => name.error(refusal),
        })
    }

    /// The single actions, each where it is first named.
    pub fn names(&self) -> Names<'a> {
        let singles = self.actions.values().filter(|action| action.parts.len() == 1);
        singles.map(|action| action.name.clone()).collect()
    }

    /// `system` has the states, and a graph of the transitions that were added.
    pub fn finish(
        mut self,
        system: TransitionSystem,
        header: &Name,
        file: &mut File,
    ) -> Option<(Probabilistic, Origin)> {
        for action in self.number_like_actions.iter().take(MAX_WARNINGS) {
            file.diagnostics.push(warn_of_number_like_action(action));
        }
        self.settle_rows(&system, file)?;
        let actions = || {
            ActionIndex::range(system.actions.len()).map(|index| (index, self.actions.get(&index)))
        };
        let place = |name: &Name| Line::place(&name.line, name.raw);
        let origin = Origin {
            header: place(header),
            actions: actions().map(|(_, action)| Some(place(&action?.name))).collect(),
        };
        if self.flavour == Flavour::Mdp && self.discount.is_none() {
            let note = Diagnostic {
                severity: Severity::Note,
                ..header.error("There is no discount line, so it is taken as 0.9.")
            };
            let end = header.line.place(&header.line.text[header.line.text.len()..]);
            file.diagnostics.push(note.mended(
                "Add the line, for a slider",
                end,
                "\n  discount 0.9",
            ));
        }
        if self.flavour == Flavour::Mdp && self.faults.is_empty() {
            self.faults.extend(faults::migrate_fault_state(&system, header, file));
        }
        self.faults.sort();
        self.faults.dedup();
        let mut model = Probabilistic {
            flavour: self.flavour,
            weights: self.rows.iter().map(|row| row.weight).collect(),
            numbers: self.numbers.iter().cloned().collect(),
            ports: self.ports.iter().cloned().collect(),
            port_of: actions().map(|(_, action)| action?.port).collect(),
            parts: actions()
                .map(|(index, action)| action.map_or(vec![index], |action| action.parts.clone()))
                .collect(),
            discount: self.discount.take().map_or(model::ratio(9, 10), |(discount, _)| discount),
            path: Vec::new(),
            faults: std::mem::take(&mut self.faults),
            system,
        };
        model.path = checks::run(&model, &self, header, file);
        Some((model, origin))
    }

    /// Puts the rows in the graph's order, one for each edge. Returns `None` if those of one edge
    /// contradict each other.
    fn settle_rows(&mut self, system: &TransitionSystem, file: &mut File) -> Option<()> {
        let errors = file.diagnostics.errors();
        let mut rows = std::mem::take(&mut self.rows);
        rows.sort_by_key(|row| (row.source, row.edge));
        for outcomes in rows.chunk_by_mut(|a, b| (a.source, a.edge) == (b.source, b.edge)) {
            if outcomes.len() == 1 || file.diagnostics.is_full() {
                continue;
            }
            match self.merge_outcomes(outcomes) {
                Ok(weight) => outcomes[0].weight = weight,
                Err(line) => file.error_on(line, outcomes[0].contradicted(system)),
            }
        }
        rows.dedup_by_key(|row| (row.source, row.edge));
        self.rows = rows;
        (file.diagnostics.errors() == errors).then_some(())
    }

    /// Merges the rows of one edge into their total probability and mean reward, which preserves
    /// every expected value. A repeated row counts once. Fails with the line on which the total
    /// exceeds 1.
    fn merge_outcomes(&mut self, outcomes: &[Row]) -> Result<Weight, u32> {
        let mut seen = FxHashSet::default();
        let mut total_probability = Ratio::ZERO;
        let mut expected_reward = Ratio::ZERO;
        for &Row { weight, line, .. } in outcomes {
            if !seen.insert((weight.probability, weight.reward)) {
                continue;
            }
            let probability = &self.numbers[weight.probability as usize];
            total_probability += probability;
            expected_reward += probability * &self.numbers[weight.reward as usize];
            if total_probability > Ratio::ONE {
                return Err(line);
            }
        }
        let reward = self.numbers.insert_full(expected_reward / &total_probability).0 as u32;
        Ok(Weight { probability: self.numbers.insert_full(total_probability).0 as u32, reward })
    }

    /// Warns of an action that is more likely a reward, as in `a, 10` or `a reward r1, r2`.
    fn check_bare_action(&mut self, chance: &Chance<'a>, constants: &Constants) {
        let action = &chance.actions[0];
        let previous =
            self.previous_action.replace((action.line.number, chance.has_numeric_action()));
        let Some((_, is_previous_numeric)) =
            previous.filter(|(line, _)| *line == action.line.number)
        else {
            return;
        };
        let is_bare = chance.probability.is_none() && chance.reward.is_none();
        let is_number =
            chance.has_numeric_action() && !is_previous_numeric || constants.has(action.raw);
        if self.flavour == Flavour::Mdp && is_bare && is_number {
            self.number_like_actions.push(action.clone());
        }
    }
}

fn warn_of_number_like_action(action: &Name) -> Diagnostic {
    let name = shortened(action.raw);
    let message = format!(
        "This is read as an action named {name}. A number follows “@” or “reward”, without a \
         comma. If {name} is an action, put it in double quotes."
    );
    Diagnostic { severity: Severity::Warning, ..action.error(message) }
}

fn is_probability(value: &Ratio) -> bool {
    (Ratio::ZERO..=Ratio::ONE).contains(value)
}

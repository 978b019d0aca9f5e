//! Whether a relation that a student gives is a bisimulation.

use bisim::Equivalence;
use model::{ActionIndex, Edge, Search, StateIndex, TransitionSystem};

use crate::Run;
use crate::fixpoints::{Along, Paths, States};

/// It holds each pair both ways, and each state with itself. It need not be transitive.
pub struct Relation {
    states: usize,
    related: Vec<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    Labels,
    /// The second state cannot match this step of the first.
    Transfer(Edge),
    /// The first can run forever among states related to the second, and not the other way round.
    Divergence(Run),
}

impl Relation {
    /// The states of a group are all related to each other.
    pub fn new(states: usize, groups: &[Vec<StateIndex>]) -> Self {
        let mut related: Vec<_> =
            (0..states * states).map(|cell| cell / states == cell % states).collect();
        for group in groups {
            group.iter().for_each(|one| {
                group.iter().for_each(|other| related[one.index() * states + other.index()] = true)
            });
        }
        Self { states, related }
    }

    pub fn has(&self, one: StateIndex, other: StateIndex) -> bool {
        self.related[one.index() * self.states + other.index()]
    }

    /// Each pair of different states, once.
    pub fn pairs(&self) -> impl Iterator<Item = [StateIndex; 2]> + '_ {
        StateIndex::range(self.states).flat_map(move |one| {
            StateIndex::range(self.states)
                .filter(move |&other| one < other && self.has(one, other))
                .map(move |other| [one, other])
        })
    }

    /// The path by which `other` matches a step of `one`. It stays related to `one` until its last step.
    pub fn answer(
        &self,
        system: &TransitionSystem,
        equivalence: Equivalence,
        [one, other]: [StateIndex; 2],
        step: Edge,
    ) -> Option<Vec<StateIndex>> {
        let is_silent =
            |step: Edge| equivalence != Equivalence::Strong && step.action == ActionIndex::TAU;
        if is_silent(step) && self.has(step.target, other) {
            return Some(vec![other]);
        }
        let drift =
            Search::new(system, other, |_, own| is_silent(own) && self.has(one, own.target));
        drift.path_through(system, |_, own| {
            own.action == step.action && self.has(step.target, own.target)
        })
    }

    fn spin(&self, system: &TransitionSystem, [one, other]: [StateIndex; 2]) -> Option<Run> {
        let (paths, along) = (Paths::new(system), Along::unobserved(system.kind));
        paths.lasso(one, &paths.forever(&paths.all(|state| self.has(state, other)), along), along)
    }

    /// The first of [`Self::pairs`] that breaks a clause, with its index.
    ///
    /// Each step is tested against all related states at once, so this takes O(m²), where calling
    /// [`Self::fault`] on every pair would take O(n m²).
    pub fn find_faulty_pair(
        &self,
        system: &TransitionSystem,
        equivalence: Equivalence,
    ) -> Option<(usize, [StateIndex; 2])> {
        let paths = Paths::new(system);
        let rows: Vec<States> = self.related.chunks(self.states).map(<[_]>::to_vec).collect();
        let find_matching = |state| find_matching_states(&paths, equivalence, &rows, state);
        let matching: Vec<_> = system.states().map(find_matching).collect();
        let find_divergent = |row| match equivalence {
            Equivalence::StutterDiv => paths.forever(row, Along::unobserved(system.kind)),
            _ => paths.all(|_| false),
        };
        let divergent: Vec<_> = rows.iter().map(find_divergent).collect();
        self.pairs().enumerate().find(|(_, pair)| {
            let [one, other] = pair.map(StateIndex::index);
            !matching[one][other]
                || !matching[other][one]
                || divergent[one][other] != divergent[other][one]
        })
    }

    /// What a pair breaks, in either order.
    pub fn fault(
        &self,
        system: &TransitionSystem,
        equivalence: Equivalence,
        [one, other]: [StateIndex; 2],
    ) -> Option<([StateIndex; 2], Clause)> {
        let clause = |pair @ [one, other]: [StateIndex; 2]| {
            if system.label_set(one) != system.label_set(other) {
                return Some(Clause::Labels);
            }
            let unmatched = system
                .steps(one)
                .find(|&step| self.answer(system, equivalence, pair, step).is_none())
                .map(Clause::Transfer);
            let spins = || {
                (equivalence == Equivalence::StutterDiv)
                    .then(|| self.spin(system, pair))?
                    .filter(|_| self.spin(system, [other, one]).is_none())
            };
            unmatched.or_else(|| spins().map(Clause::Divergence))
        };
        [[one, other], [other, one]].into_iter().find_map(|pair| Some((pair, clause(pair)?)))
    }
}

/// The states that have the labels of `state` and match all its steps, under the relation `rows`.
fn find_matching_states(
    paths: &Paths,
    equivalence: Equivalence,
    rows: &[States],
    state: StateIndex,
) -> States {
    let system = paths.system;
    let related = &rows[state.index()];
    let mut matching = paths.all(|other| system.label_set(other) == system.label_set(state));
    for step in system.steps(state) {
        let targets = &rows[step.target.index()];
        let mut sources = paths.find_step_sources(related, step.action, targets);
        if equivalence != Equivalence::Strong {
            sources = paths.until(related, sources, Along::unobserved(system.kind));
        }
        let may_stay = equivalence != Equivalence::Strong && step.action == ActionIndex::TAU;
        for (index, matches) in matching.iter_mut().enumerate() {
            *matches &= sources[index] || may_stay && targets[index];
        }
    }
    matching
}

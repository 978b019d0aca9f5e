//! A PIOTS, a PLTS or a product, with the δ loops of Definitions 1 and 6.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use model::{ActionIndex, Budget, Flavour, OutOfBudget, Probabilistic, Ratio, StateIndex};

use crate::cost::cost;
use crate::{Alphabet, DELTA, TAU};

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub action: ActionIndex,
    pub target: StateIndex,
    pub probability: Ratio,
}

impl Move {
    pub fn certain(action: ActionIndex, target: StateIndex) -> Self {
        Self { action, target, probability: Ratio::ONE }
    }
}

/// How likely each state is, after some trace. Sorted by state, and without zeros.
pub(crate) type Weights = Vec<(StateIndex, Ratio)>;

/// Sums the numbers that have the same key, and drops the zeros.
pub(crate) fn gathered<Key: Ord>(mut terms: Vec<(Key, Ratio)>) -> Vec<(Key, Ratio)> {
    terms.sort_by(|a, b| a.0.cmp(&b.0));
    terms.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1 += &later.1;
        }
        is_same
    });
    terms.retain(|term| !term.1.is_zero());
    terms
}

pub struct Process {
    pub alphabet: Rc<Alphabet>,
    pub initial: StateIndex,
    /// For each state, sorted by action.
    pub rows: Vec<Vec<Move>>,
    /// Whether an input that a state does not list is a loop there, as in a PIOTS.
    ignores_inputs: bool,
    /// The probability of such a loop.
    one: Ratio,
    silent_rank: OnceCell<Vec<u32>>,
}

impl Process {
    /// `alphabet` must hold the model's actions.
    pub fn new(model: &Probabilistic, alphabet: &Rc<Alphabet>) -> Self {
        let actions = alphabet.import(model);
        let row = |state| {
            let imported = model.leaving(state).map(|one| Move {
                action: actions[one.action.index()],
                target: one.target,
                probability: one.probability.clone(),
            });
            let mut row: Vec<_> = imported.collect();
            row.extend(
                row.iter()
                    .all(|one| alphabet.is_input(one.action))
                    .then(|| Move::certain(DELTA, state)),
            );
            row.sort_by_key(|one| one.action);
            row
        };
        let rows = model.system.states().map(row).collect();
        Self {
            ignores_inputs: model.flavour == Flavour::Piots,
            ..Self::from_rows(alphabet, model.initial(), rows)
        }
    }

    pub(crate) fn from_rows(
        alphabet: &Rc<Alphabet>,
        initial: StateIndex,
        rows: Vec<Vec<Move>>,
    ) -> Self {
        Self {
            alphabet: alphabet.clone(),
            initial,
            rows,
            ignores_inputs: false,
            one: Ratio::ONE,
            silent_rank: OnceCell::new(),
        }
    }

    pub fn moves(&self, state: StateIndex) -> &[Move] {
        &self.rows[state.index()]
    }

    /// The moves on outputs and δ.
    pub fn observations(&self, state: StateIndex) -> impl Iterator<Item = &Move> {
        self.moves(state).iter().filter(|one| !self.alphabet.is_input(one.action))
    }

    fn listed(&self, state: StateIndex, action: ActionIndex) -> &[Move] {
        let row = self.moves(state);
        &row[row.partition_point(|one| one.action < action)
            ..row.partition_point(|one| one.action <= action)]
    }

    pub fn ignores(&self, state: StateIndex, action: ActionIndex) -> bool {
        self.ignores_inputs
            && self.alphabet.is_input(action)
            && self.listed(state, action).is_empty()
    }

    pub fn after(
        &self,
        state: StateIndex,
        action: ActionIndex,
    ) -> impl Iterator<Item = (StateIndex, &Ratio)> {
        let listed = self.listed(state, action).iter().map(|one| (one.target, &one.probability));
        listed.chain(self.ignores(state, action).then_some((state, &self.one)))
    }

    /// Whether nothing but δ can ever happen here.
    pub fn is_finished(&self, state: StateIndex) -> bool {
        matches!(self.moves(state), [only] if (only.action, only.target) == (DELTA, state))
    }

    pub(crate) fn start(&self) -> Weights {
        vec![(self.initial, Ratio::ONE)]
    }

    /// The weights after any silent steps and then `action`. No τ follows it, so paths are minimal.
    pub(crate) fn step(
        &self,
        weights: &Weights,
        action: ActionIndex,
        budget: &mut Budget,
    ) -> Result<Weights, OutOfBudget> {
        let rank = self.silent_rank.get_or_init(|| {
            let mut rank = vec![0; self.rows.len()];
            (0..)
                .zip(self.in_order(|one| one.action == TAU))
                .for_each(|(place, state)| rank[state.index()] = place);
            rank
        });
        let key = |state: StateIndex| (rank[state.index()], state);
        let mut open: BTreeMap<_, _> =
            weights.iter().map(|(state, weight)| (key(*state), weight.clone())).collect();
        let mut next = Vec::new();
        budget.spend(8 + 12 * weights.len())?;
        while let Some(((_, state), weight)) = open.pop_first() {
            for (target, probability) in self.after(state, TAU) {
                budget.spend(2 * cost(&weight) + cost(probability))?;
                *open.entry(key(target)).or_default() += &weight * probability;
            }
            for (target, probability) in self.after(state, action) {
                budget.spend(cost(&weight) + cost(probability))?;
                next.push((target, &weight * probability));
            }
        }
        Ok(gathered(next))
    }

    /// The states, each after all that lead to it by a move that it `follows`. It goes deep before
    /// wide, so that a run is followed to its end. Such moves must form no cycle but loops.
    pub(crate) fn in_order(&self, follows: impl Fn(&Move) -> bool) -> Vec<StateIndex> {
        let targets = |state| {
            self.moves(state)
                .iter()
                .filter(|one| follows(one))
                .map(|one| one.target)
                .filter(move |&target| target != state)
        };
        let states = StateIndex::range(self.rows.len());
        let mut waiting = vec![0u32; self.rows.len()];
        states.clone().flat_map(targets).for_each(|target| waiting[target.index()] += 1);
        let mut ready: Vec<_> = states.filter(|state| waiting[state.index()] == 0).collect();
        let mut order = Vec::with_capacity(self.rows.len());
        while let Some(state) = ready.pop() {
            order.push(state);
            for target in targets(state).rev() {
                waiting[target.index()] -= 1;
                ready.extend((waiting[target.index()] == 0).then_some(target));
            }
        }
        order
    }
}

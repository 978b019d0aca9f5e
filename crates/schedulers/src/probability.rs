//! The probability of a trace or a class (Definitions 2, 4 and 16), and the paths behind it.

use indexmap::IndexMap;
use model::{ActionIndex, Budget, OutOfBudget, Ratio, StateIndex};
use rustc_hash::FxBuildHasher;

use crate::alphabet::Lanes;
use crate::cost::{MemoryMeter, cost, count_bytes};
use crate::process::{Weights, gathered};
use crate::{Alphabet, Class, Conduct, Process, Scheduler, TAU, Trace};

/// An entry of a layer in `of_class`, without its key and weights.
const ENTRY_BYTES: usize = 256;

fn total(weights: &Weights) -> Ratio {
    model::sum(weights.iter().map(|(_, weight)| weight))
}

fn after(
    process: &Process,
    trace: &[ActionIndex],
    budget: &mut Budget,
) -> Result<Weights, OutOfBudget> {
    let mut visible = trace.iter().filter(|&&action| action != TAU);
    visible.try_fold(process.start(), |weights, &action| process.step(&weights, action, budget))
}

pub fn states_after(
    process: &Process,
    trace: &[ActionIndex],
    budget: &mut Budget,
) -> Result<Vec<StateIndex>, OutOfBudget> {
    Ok(after(process, trace, budget)?.into_iter().map(|(state, _)| state).collect())
}

pub fn of_trace(
    process: &Process,
    trace: &[ActionIndex],
    budget: &mut Budget,
) -> Result<Ratio, OutOfBudget> {
    Ok(total(&after(process, trace, budget)?))
}

/// It goes through the ways to have done a part of each projection. Two ports with 30 events each
/// have 961 of those, and 10^17 interleavings.
pub fn of_class(
    process: &Process,
    class: &Class,
    budget: &mut Budget,
) -> Result<Ratio, OutOfBudget> {
    let lanes = Lanes::new(&process.alphabet, &class.0);
    let mut layer = IndexMap::<_, _, FxBuildHasher>::from_iter([(lanes.start(), process.start())]);
    let mut memory = MemoryMeter::default();
    for _ in &class.0 {
        memory.release_all();
        for (places, weights) in std::mem::take(&mut layer) {
            let weights = gathered(weights);
            for (action, places) in lanes.next(&places) {
                budget.spend(16 + places.len())?;
                let next = process.step(&weights, action, budget)?;
                if !next.is_empty() {
                    let terms = || next.iter().map(|(_, weight)| weight);
                    budget.spend(terms().map(cost).sum())?;
                    let weight_bytes: usize = terms().map(count_bytes).sum();
                    memory.allocate(ENTRY_BYTES + 4 * places.len() + weight_bytes, budget)?;
                    layer.entry(places).or_insert_with(Vec::new).extend(next);
                }
            }
        }
    }
    Ok(layer.first().map_or(Ratio::ZERO, |(_, weights)| total(weights)))
}

/// prob(G, σ): the chance that the coins allow a trace. Times prob(s, σ), it is prob(s ∥ G, σ).
pub fn in_scheduler(scheduler: &Scheduler, alphabet: &Alphabet, trace: &[ActionIndex]) -> Ratio {
    let (mut sum, mut open) = (Ratio::ZERO, vec![(Scheduler::ROOT, trace, Ratio::ONE)]);
    while let Some((node, rest, chance)) = open.pop() {
        let fitting = || {
            scheduler
                .moves(node)
                .iter()
                .filter(|one| one.action == TAU || Some(&one.action) == rest.first())
        };
        let is_leaf = fitting().next().is_none()
            && !matches!(scheduler.conduct(node, alphabet), Conduct::Send(_));
        if rest.is_empty() || (is_leaf && input_prefix(alphabet, rest).is_empty()) {
            sum += chance;
            continue;
        }
        open.extend(fitting().map(|one| {
            (one.target, &rest[usize::from(one.action != TAU)..], &chance * &one.probability)
        }));
    }
    sum
}

/// Definition 20: the longest prefix that ends in an input.
pub fn input_prefix<'t>(alphabet: &Alphabet, trace: &'t [ActionIndex]) -> &'t [ActionIndex] {
    &trace[..trace.iter().rposition(|&action| alphabet.is_input(action)).map_or(0, |last| last + 1)]
}

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Each state with the index of its move.
    pub steps: Vec<(StateIndex, usize)>,
    pub label: Trace,
    pub probability: Ratio,
}

/// The minimal paths of a PLTS whose label is `trace`, or with `whole_class` is equivalent to it.
/// It stops at `most`, or when the budget is spent; their sum shows whether any are missing.
pub fn minimal_paths(
    process: &Process,
    trace: &[ActionIndex],
    whole_class: bool,
    most: usize,
    budget: &mut Budget,
) -> Vec<Path> {
    let trace: Trace = trace.iter().copied().filter(|&action| action != TAU).collect();
    let lanes = Lanes::new(&process.alphabet, &trace);
    let start = Path { steps: Vec::new(), label: Vec::new(), probability: Ratio::ONE };
    let (mut paths, mut open) = (Vec::new(), vec![(process.initial, lanes.start(), start)]);
    while let Some((state, places, path)) = open.pop().filter(|_| paths.len() < most) {
        let Some(&wanted) = trace.get(path.label.len()) else {
            paths.push(path);
            continue;
        };
        for (index, one) in process.moves(state).iter().enumerate().rev() {
            let fits =
                if whole_class { lanes.allows(&places, one.action) } else { one.action == wanted };
            let is_followed = one.action == TAU || fits;
            let copy_cost = 24 + cost(&path.probability) + 4 * path.steps.len();
            if budget.spend(if is_followed { copy_cost } else { 1 }).is_err() {
                return paths;
            }
            if is_followed {
                let mut longer = path.clone();
                longer.steps.push((state, index));
                longer.label.extend((one.action != TAU).then_some(one.action));
                longer.probability *= &one.probability;
                open.push((one.target, lanes.advanced(&places, one.action), longer));
            }
        }
    }
    paths
}

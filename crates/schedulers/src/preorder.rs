//! r ⊑ s on two PLTSs (Definition 5), class by class in order of length.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use model::{Budget, OutOfBudget};
use rustc_hash::FxBuildHasher;

use crate::cost::{MemoryMeter, cost, count_bytes};
use crate::process::{Weights, gathered};
use crate::{Class, Contrast, DELTA, Process};

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Holds,
    /// The last class compared differs.
    Fails,
    /// s has longer traces than were compared.
    HoldsToDepth,
}

/// A class in a layer, without its events and weights.
const CLASS_BYTES: usize = 512;

/// Compares each class [σδ] of s with up to `depth` events in σ. Returns them with the verdict.
pub fn compare(
    both: [&Process; 2],
    depth: usize,
    budget: &mut Budget,
) -> Result<(Verdict, Vec<Contrast>), OutOfBudget> {
    let (alphabet, mut compared) = (&both[1].alphabet, Vec::new());
    let mut layer = IndexMap::<Class, [Weights; 2], FxBuildHasher>::from_iter([(
        Class::default(),
        both.map(Process::start),
    )]);
    let actions: BTreeSet<_> =
        both.iter().flat_map(|one| one.rows.iter().flatten()).map(|one| one.action).collect();
    let mut memory = MemoryMeter::default();
    // A class that only r has so far may yet join one that s has, so it is kept for a while.
    for _ in 0..=depth {
        // Only the largest layer counts, and the classes that were compared before it.
        memory.release_all();
        memory.allocate(compared.len() * CLASS_BYTES / 2, budget)?;
        for (class, weights) in std::mem::take(&mut layer) {
            let weights = weights.map(gathered);
            for &action in actions.range(DELTA..) {
                let next = [
                    both[0].step(&weights[0], action, budget)?,
                    both[1].step(&weights[1], action, budget)?,
                ];
                if next.iter().any(|weights| !weights.is_empty()) {
                    let terms = || next.iter().flatten().map(|(_, weight)| weight);
                    budget.spend(32 + 2 * class.0.len() + terms().map(cost).sum::<usize>())?;
                    let weight_bytes: usize = terms().map(count_bytes).sum();
                    memory.allocate(CLASS_BYTES + 8 * class.0.len() + weight_bytes, budget)?;
                    let pooled = layer
                        .entry(alphabet.class(&[&class.0[..], &[action]].concat()))
                        .or_default();
                    pooled.iter_mut().zip(next).for_each(|(pooled, next)| pooled.extend(next));
                }
            }
        }
        let is_quiescent = |class: &Class| class.0.last() == Some(&DELTA);
        for (class, weights) in
            layer.iter().filter(|(class, weights)| is_quiescent(class) && !weights[1].is_empty())
        {
            let probabilities =
                weights.each_ref().map(|weights| model::sum(weights.iter().map(|one| &one.1)));
            compared.push(Contrast { trace: class.0.clone(), probabilities });
            if compared.last().is_some_and(Contrast::differs) {
                return Ok((Verdict::Fails, compared));
            }
        }
        let is_over = |weights: &[Weights; 2]| {
            both.iter()
                .zip(weights)
                .all(|(one, weights)| weights.iter().all(|(state, _)| one.is_finished(*state)))
        };
        layer.retain(|class, weights| {
            !is_quiescent(class) || !(weights[1].is_empty() || is_over(weights))
        });
        if layer.values().all(|weights| weights[1].is_empty()) {
            return Ok((Verdict::Holds, compared));
        }
    }
    Ok((Verdict::HoldsToDepth, compared))
}

//! The choices that a scheduler has if it is to cause only some required outcomes.
//!
//! A situation is a class of traces so far, with the belief that it leaves. No run may enter one
//! unless, for some required outcome followed by one δ, it is a prefix at every port. A scheduler
//! stops only after that δ, since stopping earlier is the same as waiting for it.

use indexmap::IndexMap;
use model::{ActionIndex, Budget, OutOfBudget, Ratio};
use rustc_hash::FxBuildHasher;

use super::beliefs::{Beliefs, START};
use crate::alphabet::Lanes;
use crate::cost::{MemoryMeter, cost, count_bytes};
use crate::process::gathered;
use crate::{Class, DELTA};

/// A situation with its key, and one branch of a choice.
const SITUATION_BYTES: usize = 320;
const BRANCH_BYTES: usize = 112;

#[derive(Clone)]
pub(super) enum Choice {
    /// With this required outcome.
    Stop(usize),
    /// Sending has one branch and waiting one for each observation: its chance, and the situation
    /// that it leads to, unless that is a prefix of no required outcome.
    Go(Vec<(ActionIndex, Ratio, Option<usize>)>),
}

/// For each situation, its choices. The first is the start, and a choice leads to later ones.
pub(super) fn situations(
    beliefs: &mut Beliefs,
    required: &[&Class],
    budget: &mut Budget,
) -> Result<Vec<Vec<Choice>>, OutOfBudget> {
    let system = beliefs.system;
    let mut memory = MemoryMeter::default();
    let port_count = system.alphabet.ports.len();
    budget.spend(required.iter().map(|class| 20 * (1 + port_count) + 2 * class.0.len()).sum())?;
    let lanes: Vec<_> = required
        .iter()
        .map(|class| Lanes::new(&system.alphabet, &[&class.0[..], &[DELTA]].concat()))
        .collect();
    // The places in the first outcome that is still possible fix the class.
    let mut found = IndexMap::<_, Vec<usize>, FxBuildHasher>::from_iter([(
        (0, lanes[0].start(), START),
        (0..lanes.len()).collect(),
    )]);
    let mut situations = Vec::new();
    while let Some(((_, places, belief), possible)) = found.get_index_mut(situations.len()) {
        let (places, possible) = (places.clone(), std::mem::take(possible));
        let successors = beliefs.successors(*belief, budget)?;
        let branch_count = successors.sends.len() + successors.observations.len();
        budget.spend(64 + (possible.len() + 32) * branch_count)?;
        memory
            .allocate(SITUATION_BYTES + BRANCH_BYTES * branch_count + 8 * possible.len(), budget)?;
        let mut next = |action, belief| {
            let possible: Vec<_> = possible
                .iter()
                .copied()
                .filter(|&one| lanes[one].allows(&places, action))
                .collect();
            let entry =
                found.entry((*possible.first()?, lanes[0].advanced(&places, action), belief));
            let index = entry.index();
            entry.or_insert(possible);
            Some(index)
        };
        let mut choices: Vec<_> = possible
            .iter()
            .filter(|&&one| lanes[one].is_end(&places))
            .map(|&one| Choice::Stop(one))
            .collect();
        let waiting = successors
            .observations
            .iter()
            .map(|(action, chance, belief)| (*action, chance.clone(), next(*action, *belief)));
        choices.push(Choice::Go(waiting.collect()));
        for &(input, belief) in &successors.sends {
            choices.extend(
                next(input, belief).map(|next| Choice::Go(vec![(input, Ratio::ONE, Some(next))])),
            );
        }
        situations.push(choices);
    }
    Ok(situations)
}

/// Where a choice sends the probability that it is given, once all forced choices have followed.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Effect {
    pub outcomes: Vec<(usize, Ratio)>,
    /// The situations with a real choice, once for each trace to them, in the tree's order.
    pub decisions: Vec<(usize, Ratio)>,
}

impl Effect {
    /// Of being in a situation with these options. Nothing, if it has none.
    pub fn of_entering(situation: usize, options: &[(Choice, Effect)]) -> Option<Self> {
        match options {
            [] => None,
            [(_, forced)] => Some(forced.clone()),
            _ => Some(Self { outcomes: Vec::new(), decisions: vec![(situation, Ratio::ONE)] }),
        }
    }
}

/// Keeps the choices after which only required outcomes need happen, and of those with the same
/// effect only the first. Most situations are left with one, which makes the rest of the work small.
pub(super) fn options(
    situations: Vec<Vec<Choice>>,
    budget: &mut Budget,
) -> Result<Vec<Vec<(Choice, Effect)>>, OutOfBudget> {
    let mut options = vec![Vec::<(Choice, Effect)>::new(); situations.len()];
    let mut memory = MemoryMeter::default();
    for (situation, choices) in situations.into_iter().enumerate().rev() {
        for choice in choices {
            budget.spend(32 + options[situation].len())?;
            let Some(effect) = effect(&choice, &options) else { continue };
            let terms = || effect.outcomes.iter().chain(&effect.decisions).map(|term| &term.1);
            budget.spend(terms().map(cost).sum())?;
            memory.allocate(2 * terms().map(count_bytes).sum::<usize>(), budget)?;
            if options[situation].iter().all(|(_, other)| *other != effect) {
                options[situation].push((choice, effect));
            }
        }
    }
    Ok(options)
}

fn effect(choice: &Choice, options: &[Vec<(Choice, Effect)>]) -> Option<Effect> {
    let mut effect = Effect::default();
    match choice {
        Choice::Stop(outcome) => effect.outcomes.push((*outcome, Ratio::ONE)),
        Choice::Go(branches) => {
            for (_, chance, next) in branches {
                let Effect { outcomes, decisions } =
                    Effect::of_entering((*next)?, &options[(*next)?])?;
                let scaled = |(key, part): (usize, Ratio)| {
                    (key, if chance.is_one() { part } else { part * chance })
                };
                effect.outcomes.extend(outcomes.into_iter().map(scaled));
                effect.decisions.extend(decisions.into_iter().map(scaled));
            }
        }
    }
    Some(Effect { outcomes: gathered(effect.outcomes), ..effect })
}

//! Whether some scheduler gives a system's outcomes the required probabilities, and which.
//!
//! With coins that is a linear feasibility problem, with a variable for the probability of each
//! choice in each situation. Without, it is a search, as hard as subset sum at worst.

use model::{Budget, OutOfBudget, Ratio};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Power;
use super::beliefs::Beliefs;
use super::choices::{Choice, Effect, options, situations};
use crate::cost::{MemoryMeter, TERM_BYTES, cost};
use crate::{Class, Outcome, Process, Scheduler, TAU, simplex};

type Options = [Vec<(Choice, Effect)>];

/// How the situations with several options are decided.
enum Policy {
    /// An option for each such node of the tree, in the tree's order.
    Fixed(Vec<usize>),
    /// By situation, how much probability takes each option.
    Mixed(FxHashMap<usize, Vec<Ratio>>),
}

pub struct Matcher<'a>(Beliefs<'a>);

impl<'a> Matcher<'a> {
    pub fn new(system: &'a Process) -> Self {
        Self(Beliefs::new(system))
    }

    pub(super) fn can_match(
        &mut self,
        required: &[(&Class, &Ratio)],
        power: Power,
        budget: &mut Budget,
    ) -> Result<bool, OutOfBudget> {
        Ok(self.solve(required, power, budget)?.1.is_some())
    }

    /// A scheduler under which the system has these outcomes. It flips coins only if it must.
    pub fn scheduler(
        &mut self,
        required: &[Outcome],
        power: Power,
        budget: &mut Budget,
    ) -> Result<Option<Scheduler>, OutOfBudget> {
        let required: Vec<_> =
            required.iter().map(|outcome| (&outcome.class, &outcome.probability)).collect();
        let (options, policy) = match self.solve(&required, Power::Deterministic, budget)? {
            (_, None) if power == Power::Probabilistic => self.solve(&required, power, budget)?,
            found => found,
        };
        let scheduler = policy.map(|policy| unfolded(&options, policy, budget)).transpose()?;
        Ok(scheduler.map(|scheduler| scheduler.pruned(&[], &self.0.system.alphabet)))
    }

    /// The greatest probability that any scheduler gives an outcome.
    pub fn greatest(&mut self, outcome: &Class, budget: &mut Budget) -> Result<Ratio, OutOfBudget> {
        let situations = situations(&mut self.0, &[outcome], budget)?;
        let mut best = vec![Ratio::ZERO; situations.len()];
        for (situation, choices) in situations.iter().enumerate().rev() {
            let value = |choice: &Choice| match choice {
                Choice::Stop(_) => Ratio::ONE,
                Choice::Go(branches) => branches
                    .iter()
                    .filter_map(|(_, chance, next)| Some(chance * &best[(*next)?]))
                    .fold(Ratio::ZERO, |sum, part| sum + part),
            };
            best[situation] = choices.iter().map(value).max().unwrap_or_default();
            budget.spend(4 * choices.len() * cost(&best[situation]))?;
        }
        Ok(best.swap_remove(0))
    }

    fn solve(
        &mut self,
        required: &[(&Class, &Ratio)],
        power: Power,
        budget: &mut Budget,
    ) -> Result<(Box<Options>, Option<Policy>), OutOfBudget> {
        let (classes, due): (Vec<_>, Vec<_>) =
            required.iter().map(|&(class, chance)| (class, chance.clone())).unzip();
        budget.spend(64 + due.iter().map(cost).sum::<usize>())?;
        let options = options(situations(&mut self.0, &classes, budget)?, budget)?;
        let policy = match (Effect::of_entering(0, &options[0]), power) {
            (None, _) => None,
            (Some(start), Power::Deterministic) => {
                search(&options, start, due, budget)?.map(Policy::Fixed)
            }
            (Some(start), Power::Probabilistic) => {
                program(&options, start, due, budget)?.map(Policy::Mixed)
            }
        };
        Ok((options.into(), policy))
    }
}

/// What is left to do in the search.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Agenda {
    /// The last is next.
    decisions: Vec<(usize, Ratio)>,
    due: Vec<Ratio>,
}

impl Agenda {
    /// Nothing, if an outcome gets too much. As the total is 1, none can then get too little.
    fn after(mut self, effect: &Effect, amount: &Ratio) -> Option<Self> {
        for (outcome, part) in &effect.outcomes {
            self.due[*outcome] -= part * amount;
            (self.due[*outcome] >= Ratio::ZERO).then_some(())?;
        }
        self.decisions.extend(
            effect.decisions.iter().rev().map(|(situation, part)| (*situation, part * amount)),
        );
        Some(self)
    }
}

fn search(
    options: &Options,
    start: Effect,
    due: Vec<Ratio>,
    budget: &mut Budget,
) -> Result<Option<Vec<usize>>, OutOfBudget> {
    let first = Agenda { decisions: Vec::new(), due }.after(&start, &Ratio::ONE);
    let mut open: Vec<_> = first.map(|agenda| (agenda, Vec::new())).into_iter().collect();
    let mut seen = FxHashSet::default();
    let mut memory = MemoryMeter::default();
    while let Some((mut agenda, taken)) = open.pop() {
        let term_count = agenda.decisions.len() + agenda.due.len();
        budget.spend(16 + 3 * term_count)?;
        if !seen.insert(agenda.clone()) {
            continue;
        }
        // The stack holds a copy for each option that is still to be tried.
        let stack_bytes = open.len() * TERM_BYTES * term_count;
        memory.allocate(TERM_BYTES * (2 + term_count) + stack_bytes, budget)?;
        memory.release(stack_bytes);
        let Some((situation, amount)) = agenda.decisions.pop() else { return Ok(Some(taken)) };
        for (index, (_, effect)) in options[situation].iter().enumerate().rev() {
            budget.spend(
                cost(&amount) * (2 + 2 * effect.outcomes.len() + effect.decisions.len())
                    + term_count
                    + taken.len() / 8,
            )?;
            open.extend(
                agenda
                    .clone()
                    .after(effect, &amount)
                    .map(|next| (next, [&taken[..], &[index]].concat())),
            );
        }
    }
    Ok(None)
}

fn program(
    options: &Options,
    start: Effect,
    due: Vec<Ratio>,
    budget: &mut Budget,
) -> Result<Option<FxHashMap<usize, Vec<Ratio>>>, OutOfBudget> {
    let outcomes = due.len();
    let Some(Agenda { decisions, mut due }) =
        Agenda { decisions: Vec::new(), due }.after(&start, &Ratio::ONE)
    else {
        return Ok(None);
    };
    // After a row for each outcome comes one for each decision that can be met: what leaves it, less
    // what enters it, is what it has from the start.
    let mut met: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> =
        decisions.iter().map(|one| one.0).collect();
    let mut columns = Vec::new();
    while let Some(&situation) = met.get_index(due.len() - outcomes) {
        for (_, effect) in &options[situation] {
            let entering = effect
                .decisions
                .iter()
                .map(|(next, part)| (outcomes + met.insert_full(*next).0, -part));
            columns.push(
                entering
                    .chain(effect.outcomes.iter().cloned())
                    .chain([(due.len(), Ratio::ONE)])
                    .collect::<Vec<_>>(),
            );
        }
        budget.spend(16 * options[situation].len() + decisions.len() / 8)?;
        due.push(model::sum(decisions.iter().filter(|one| one.0 == situation).map(|one| &one.1)));
    }
    let cell_count = due.len().saturating_mul(columns.len());
    budget.spend(cell_count.saturating_mul(2))?;
    budget.spend(columns.iter().flatten().map(|(_, entry)| 2 * cost(entry)).sum())?;
    MemoryMeter::default().allocate(cell_count.saturating_mul(TERM_BYTES), budget)?;
    let mut rows: Vec<Vec<_>> = due
        .into_iter()
        .map(|due| std::iter::repeat_n(Ratio::ZERO, columns.len()).chain([due]).collect())
        .collect();
    for (column, entries) in columns.iter().enumerate() {
        entries.iter().for_each(|(row, entry)| rows[*row][column] += entry);
    }
    Ok(simplex::solve(rows, columns.len(), budget)?.map(|solution| {
        let mut solution = solution.into_iter();
        met.iter()
            .map(|&situation| {
                (situation, solution.by_ref().take(options[situation].len()).collect())
            })
            .collect()
    }))
}

fn unfolded(
    options: &Options,
    mut policy: Policy,
    budget: &mut Budget,
) -> Result<Scheduler, OutOfBudget> {
    if let Policy::Fixed(taken) = &mut policy {
        taken.reverse();
    }
    let (mut scheduler, mut open) = (Scheduler::idle(), vec![(0, Scheduler::ROOT)]);
    while let Some((situation, node)) = open.pop() {
        // Mostly the memory of a node, which is copied once more when the tree is pruned.
        budget.spend(512)?;
        let shares: Vec<_> = match &mut policy {
            _ if options[situation].len() == 1 => vec![(0, Ratio::ONE)],
            Policy::Fixed(taken) => {
                taken.pop().map(|index| (index, Ratio::ONE)).into_iter().collect()
            }
            Policy::Mixed(amounts) => {
                let (amounts, total) = (&amounts[&situation], model::sum(&amounts[&situation]));
                amounts
                    .iter()
                    .enumerate()
                    .filter(|(_, amount)| !amount.is_zero())
                    .map(|(index, amount)| (index, amount / &total))
                    .collect()
            }
        };
        for (index, share) in shares {
            let node = if share.is_one() { node } else { scheduler.grow(node, TAU, share) };
            if let Choice::Go(branches) = &options[situation][index].0 {
                let children: Vec<_> = branches
                    .iter()
                    .filter_map(|(action, _, next)| {
                        Some(((*next)?, scheduler.grow(node, *action, Ratio::ONE)))
                    })
                    .collect();
                open.extend(children.into_iter().rev());
            }
        }
    }
    Ok(scheduler)
}

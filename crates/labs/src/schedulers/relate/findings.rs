//! The verdicts on a pair of systems, with what is shown for each.

use std::rc::Rc;

use model::{Budget, OutOfBudget};
use schedulers::relation::Verdict;
use schedulers::weak::{self, Matcher, Power};
use schedulers::{Contrast, Outcome, Process, Scheduler, Trace, contrast, strong};

use crate::schedulers::subject::Subject;

/// The weak relations in the order of their steps, each with the side that is to be matched.
pub(super) const WEAK: [(Power, usize); 4] = [
    (Power::Deterministic, 0),
    (Power::Deterministic, 1),
    (Power::Probabilistic, 0),
    (Power::Probabilistic, 1),
];
const MOST_CANDIDATES: usize = 4;

/// Why the strong relation fails.
pub(super) struct Strong {
    pub trace: Option<Trace>,
    pub scheduler: Scheduler,
    pub classes: Vec<Contrast>,
}

pub(super) type StrongFinding = Rc<Result<Option<Strong>, OutOfBudget>>;

pub(super) fn under(
    [r, s]: [&Process; 2],
    schedulers: [&Scheduler; 2],
    budget: &mut Budget,
) -> Result<Vec<Contrast>, OutOfBudget> {
    Ok(contrast([&r.under(schedulers[0], budget)?, &s.under(schedulers[1], budget)?]))
}

impl Strong {
    pub fn cached(both: [&Subject; 2]) -> StrongFinding {
        both[0].context.budgeted(&format!("strong {}", both[1].model.system.name), |budget| {
            let both = both.map(|one| &*one.process);
            let Some(strong::Witness { trace, scheduler }) = strong::witness(both, budget)? else {
                return Ok(None);
            };
            Ok(Some(Self {
                classes: under(both, [&scheduler; 2], &mut budget.share(2))?,
                trace,
                scheduler,
            }))
        })
    }
}

pub(super) struct Match {
    pub schedulers: [Scheduler; 2],
    pub classes: Vec<Contrast>,
}

pub(super) enum Weak {
    Holds,
    ToDepth {
        tried: usize,
        example: Option<Match>,
    },
    /// `bounds` has what each class needs, and the most that any scheduler gets from the other system.
    Fails {
        scheduler: Scheduler,
        bounds: Vec<Contrast>,
    },
}

pub(super) struct Findings {
    pub strong: StrongFinding,
    /// As in `WEAK`.
    pub weak: [Result<Weak, OutOfBudget>; 4],
}

impl Findings {
    pub fn cached(both: [&Subject; 2], strong: StrongFinding, depth: usize) -> Rc<Self> {
        both[0].context.budgeted(&format!("weak {} {depth}", both[1].model.system.name), |budget| {
            // The text's own schedulers make the best examples, and may be deeper than the search.
            let own = both[0]
                .schedulers()
                .filter(|one| one.is_deterministic())
                .take(MOST_CANDIDATES)
                .map(Rc::unwrap_or_clone);
            let candidates: Vec<_> =
                own.chain(strong.iter().flatten().map(|found| found.scheduler.clone())).collect();
            let weak = WEAK.map(|(power, side)| match *strong {
                Ok(None) => Ok(Weak::Holds),
                _ => decide(
                    [&both[side].process, &both[1 - side].process],
                    power,
                    depth,
                    &candidates,
                    &mut budget.share(WEAK.len()),
                ),
            });
            Self { strong: strong.clone(), weak }
        })
    }

    pub fn has_run_out(&self) -> bool {
        self.strong.is_err() || self.weak.iter().any(Result::is_err)
    }
}

fn decide(
    [r, s]: [&Process; 2],
    power: Power,
    depth: usize,
    candidates: &[Scheduler],
    budget: &mut Budget,
) -> Result<Weak, OutOfBudget> {
    let mut example = None;
    for candidate in candidates {
        let share = &mut budget.share(10);
        match r
            .under(candidate, share)
            .and_then(|required| Matcher::new(s).scheduler(&required, power, share))
        {
            Ok(None) => return failure([r, s], candidate.clone(), &mut budget.share(1)),
            Ok(Some(found)) if example.is_none() => {
                example = under([r, s], [candidate, &found], share)
                    .ok()
                    .map(|classes| Match { schedulers: [candidate.clone(), found], classes });
            }
            _ => {}
        }
    }
    match weak::check([r, s], power, depth, budget)? {
        Verdict::Holds => Ok(Weak::Holds),
        Verdict::HoldsToDepth(tried) => Ok(Weak::ToDepth { tried, example }),
        Verdict::Fails(scheduler) => failure([r, s], scheduler, &mut budget.share(1)),
    }
}

fn failure(
    [r, s]: [&Process; 2],
    scheduler: Scheduler,
    budget: &mut Budget,
) -> Result<Weak, OutOfBudget> {
    let (mut matcher, mut bounds) = (Matcher::new(s), Vec::new());
    for Outcome { class, trace, probability } in r.under(&scheduler, budget)? {
        bounds.push(Contrast {
            trace,
            probabilities: [probability, matcher.greatest(&class, budget)?],
        });
    }
    Ok(Weak::Fails { scheduler, bounds })
}

//! Holding a student's system to a given one, or to a formula.

use std::rc::Rc;

use bisim::{Equivalence, classes, unmatched_initial_state};
use formats::text::formula::Vocabulary;
use logic::traces::Sight;
use model::{Budget, Model, StateIndex, TransitionSystem};
use protocol::Rich;
use scene::rich;

use super::compare::{describe_unmatched_state, distinct_names};
use super::equivalences::phrase;
use super::formulas::checked::Checked;
use super::listing::MAX_INLINE_LENGTH;
use super::{reasons, traces};
use crate::drawing::Drawing;
use crate::obstacle::Obstacle;
use crate::topic::Relation;
use crate::words::Words;

macro_rules! bisimulation {
    ($id:literal, $equivalence:expr) => {
        Relation {
            id: $id,
            phrase: |model| Some(phrase($equivalence, model.system()?.kind)),
            difference: |both, budget| difference(systems(both), $equivalence, budget),
        }
    };
}

pub(super) const RELATIONS: &[Relation] = &[
    bisimulation!("strong", Equivalence::Strong),
    bisimulation!("stutter", Equivalence::Stutter),
    bisimulation!("stutter-div", Equivalence::StutterDiv),
    Relation {
        id: "traces",
        phrase: |_| Some("trace equivalence"),
        difference: |both, budget| trace_difference(systems(both), false, budget),
    },
    Relation {
        id: "stutter-traces",
        phrase: |_| Some("trace equivalence, without unseen steps"),
        difference: |both, budget| trace_difference(systems(both), true, budget),
    },
];

fn systems(both: [&Model; 2]) -> [&TransitionSystem; 2] {
    both.map(|model| model.system().expect("the topic accepts only systems"))
}

/// A trace is the better reason where there is one, since it needs no picture of the given model.
fn difference(
    both: [&TransitionSystem; 2],
    equivalence: Equivalence,
    budget: &mut Budget,
) -> Result<Option<Rich>, Obstacle> {
    let (mut union, boundary) =
        (both[0].disjoint_union(both[1]), StateIndex::new(both[0].state_count()));
    let Some(state) =
        unmatched_initial_state(&union, boundary, &classes(&union, equivalence, &|_| {}))
    else {
        return Ok(None);
    };
    let stutters = equivalence != Equivalence::Strong;
    // The verdict is known, so the search for a better reason gets a tenth of the budget.
    if let Ok(Some(trace)) = find_separating_trace(both, stutters, &mut budget.share(10))
        && !(trace.is_infinite && equivalence == Equivalence::Stutter)
    {
        return Ok(Some(trace.description));
    }
    if !both.into_iter().all(Drawing::may_fit) {
        return Ok(Some(rich!("Their initial states are not equivalent.")));
    }
    let named = [(both[0], "yours"), (both[1], "given")]
        .map(|(part, name)| TransitionSystem { name: name.into(), ..part.clone() });
    union.names = Rc::new(distinct_names(named.each_ref()));
    let other =
        union.initial.iter().copied().find(|&other| (other < boundary) != (state < boundary));
    let (reason, _) = reasons::apart(&union, equivalence, [state, other.unwrap_or(state)]);
    Ok(Some(rich!("{}{}", describe_unmatched_state(&union, state), reason)))
}

struct SeparatingTrace {
    description: Rich,
    /// Whether it ends in stuttering forever, which plain stutter bisimulation does not preserve.
    is_infinite: bool,
}

fn find_separating_trace(
    both: [&TransitionSystem; 2],
    stutters: bool,
    budget: &mut Budget,
) -> Result<Option<SeparatingTrace>, Obstacle> {
    let union = both[0].disjoint_union(both[1]);
    let &[yours, given] = &union.initial[..] else {
        return Err(rich!("Traces are compared from one initial state in each model.").into());
    };
    let found = logic::traces::compare(&union, [yours, given], stutters, budget)?;
    if !found.differs {
        return Ok(None);
    }
    let trace = traces::collect_trace(&union, yours, &found, found.found.len() - 1);
    let [has, lacks] =
        [["Your model", "the given one"], ["The given model", "yours"]][found.richer_side()];
    let description = rich!(
        "{} has the trace {}, and {} does not.{}",
        has,
        traces::write_trace(Words(&union), &trace, MAX_INLINE_LENGTH),
        lacks,
        traces::build_terminal_note(&union, &union.initial)
    );
    Ok(Some(SeparatingTrace { description, is_infinite: trace.last() == Some(&Sight::Forever) }))
}

pub(crate) fn trace_difference(
    both: [&TransitionSystem; 2],
    stutters: bool,
    budget: &mut Budget,
) -> Result<Option<Rich>, Obstacle> {
    Ok(find_separating_trace(both, stutters, budget)?.map(|trace| trace.description))
}

/// Why a formula fails in an initial state. `None` if it holds in all.
pub(crate) fn find_violation(
    model: &Model,
    formula: &str,
    vocabulary: &Vocabulary,
    budget: &mut Budget,
) -> Result<Option<Rich>, Obstacle> {
    let system = model.system().ok_or_else(|| rich!("Formulas are for kripke and lts models."))?;
    let mut system = system.clone();
    let formula = vocabulary
        .parse_formula(formula, &mut system)
        .map_err(|error| Rich::from(error.message))?;
    let whole = formula.whole();
    let checked = Checked::new(formula, &system, budget)?;
    let failing = system.initial.iter().find(|&&state| !checked.holds(whole, state));
    Ok(failing.map(|&state| checked.explained(&system, whole, state, budget).0))
}

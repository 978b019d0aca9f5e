//! Warnings about clocks and durations that probably do not do what their author meant.

use model::{ClockIndex, Timed};

use crate::source::{Diagnostics, shortened};
use crate::text::lexer::Name;
use crate::text::lints::warning;

const MOST_OF_A_KIND: usize = 10;

/// `names` has each edge's action, and `declared` each action's duration.
pub(super) fn run(
    model: &Timed,
    names: &[Name],
    declared: &[Option<&(Name, u32)>],
    out: &mut Diagnostics,
) {
    let (clock, unset) =
        (|clock: ClockIndex| shortened(&model.clocks[clock.index()]), never_reset(model));
    let early = model.edges.iter().zip(names).filter_map(|(edge, name)| {
        let read = edge
            .guard
            .iter()
            .find(|bound| unset[edge.source.index()] >> bound.clock.0 & 1 == 1)?
            .clock;
        Some(warning(
            name,
            format!(
                "This guard reads {}, which may never have been reset. It then counts from the \
                 start of the run.",
                clock(read)
            ),
        ))
    });
    let at_odds = model.edges.iter().zip(names).filter_map(|(edge, name)| {
        let (reset, conditions, due) = (
            edge.reset?,
            &model.conditions[edge.target.index()],
            model.durations[edge.action.index()],
        );
        let stated =
            conditions.iter().find(|bound| bound.clock == reset).map_or(0, |bound| bound.constant);
        let message = || {
            format!(
                "{} lasts {due}, so {} should have the condition {} >= {due}.",
                shortened(name.as_str()),
                shortened(&model.system.state_name(edge.target)),
                clock(reset)
            )
        };
        (!conditions.is_empty() && stated != due).then(|| warning(name, message()))
    });
    early
        .take(MOST_OF_A_KIND)
        .chain(at_odds.take(MOST_OF_A_KIND))
        .for_each(|warning| out.push(warning));
    let (mut waited, mut is_awaited) = (vec![0; model.clocks.len()], vec![false; declared.len()]);
    for bound in
        model.edges.iter().flat_map(|edge| &edge.guard).filter(|bound| !bound.order.is_upper())
    {
        waited[bound.clock.index()] = bound.constant.max(waited[bound.clock.index()]);
    }
    for edge in &model.edges {
        is_awaited[edge.action.index()] |= edge
            .reset
            .is_some_and(|reset| waited[reset.index()] >= model.durations[edge.action.index()]);
    }
    for (name, _) in declared
        .iter()
        .zip(is_awaited)
        .filter_map(|(one, is_awaited)| one.filter(|(_, value)| *value > 0 && !is_awaited))
        .take(MOST_OF_A_KIND)
    {
        out.push(warning(
            name,
            format!(
                "No guard waits for {} to end, so other actions can start while it runs.",
                shortened(name.as_str())
            ),
        ));
    }
}

/// For each location, a bit for each clock that some path reaches it without resetting.
fn never_reset(model: &Timed) -> Vec<u32> {
    let (mut unset, mut open) = (vec![0; model.system.state_count()], vec![model.initial()]);
    unset[model.initial().index()] = u32::MAX;
    while let Some(location) = open.pop() {
        for edge in &model.edges[model.leaving(location)] {
            let passed = unset[location.index()] & !edge.reset.map_or(0, |clock| 1 << clock.0);
            if passed & !unset[edge.target.index()] != 0 {
                unset[edge.target.index()] |= passed;
                open.push(edge.target);
            }
        }
    }
    unset
}

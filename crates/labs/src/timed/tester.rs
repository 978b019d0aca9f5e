//! The canonical tester: it follows the specification's graph, and judges the refusals that it meets.

use protocol::{Rich, Scene, Shown};
use scene::{rich, text};
use timed::simulation::{Moment, Standing, Step};

use super::conformance::{Pair, decision, figures, in_words};
use super::simulate::default_trace;
use super::subject::{attempt, node};
use super::words;
use crate::chance::decimal;
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::code_panel;

const CODE: &[&str] = &[
    "«for each» delay and action of the test",
    "  wait, and see what the implementation refuses",
    "  «if» no set of $S$ covers that: «fail»",
    "  «if» $S$ does not offer the action: «inconclusive»",
    "  start it, and follow $S$’s graph",
    "«pass»",
];

struct Stage<'a> {
    /// Of the implementation and of the specification.
    moments: [Moment<'a>; 2],
    phase: &'static str,
    line: usize,
    caption: Rich,
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let both = [subject, subject.select_specification()];
        let graph = &both[1].determinised()?.graph;
        let default = || {
            words::typed(
                &decision(both)
                    .ok()
                    .and_then(|decision| decision.failure.clone())
                    .filter(|failure| failure.len() <= words::MAX_TYPED_STEPS)
                    .unwrap_or_else(|| default_trace(both[1].model)),
            )
        };
        let typed = context.line("trace", "Test", default);
        let trace = words::read(&typed, &both.map(|one| one.words()), words::MAX_TYPED_STEPS)?;
        let stages = run(both, &trace);
        Ok(context.watch(stages.len(), |step| {
            let Stage { moments: [own, due], phase, line, caption } = &stages[step];
            let here = graph.subsets.iter().position(|subset| {
                subset.members.iter().eq(due.members.iter().map(|member| &member.location))
            });
            let mut figures = figures(both, |side| {
                if side == 0 {
                    subject.at(own)
                } else {
                    both[1].graph_figure(graph, &Focus::on(here.map(node).as_slice()))
                }
            });
            figures.iter_mut().filter(|figure| figure.key.starts_with("Spec")).for_each(|figure| {
                figure.title = rich!("The tester, from {}", both[1].words().name())
            });
            Scene {
                panels: vec![code_panel("The canonical tester", CODE, *line)],
                ..context.scene(phase, caption.clone(), figures)
            }
        }))
    })
}

/// Of the implementation's choices, it follows all at once, and so finds the worst.
fn run<'a>(both: Pair<'a>, trace: &[Step]) -> Vec<Stage<'a>> {
    let mut moments = both.map(|one| Moment::start(one.model));
    let opening = rich!(
        "The tester is the refusals graph of {}. It plays {} against {}, and watches what is \
         refused.",
        both[1].words().name(),
        both[0].words().trace(trace),
        both[0].words().name()
    );
    let mut stages =
        vec![Stage { moments: moments.clone(), phase: "start", line: 0, caption: opening }];
    let last = Step { delay: model::Ratio::ZERO, action: None };
    for Step { delay, action } in trace.iter().chain([&last]) {
        moments = moments.map(|moment| moment.later(delay));
        let waited = if delay.is_zero() {
            Rich::default()
        } else {
            rich!("The tester waits {}. ", decimal(delay))
        };
        let (line, caption) = match advanced(both, &moments, action.as_deref()) {
            Ok((next, caption)) => {
                moments = next;
                (4, caption)
            }
            Err(verdict) => verdict,
        };
        stages.push(Stage {
            moments: moments.clone(),
            phase: if line == 4 { "action" } else { "verdict" },
            line,
            caption: rich!("{}{}", waited, caption),
        });
        if line != 4 {
            break;
        }
    }
    stages
}

/// The moments after an action, or else a verdict with its line of the code.
fn advanced<'a>(
    both: Pair,
    [own, due]: &[Moment<'a>; 2],
    action: Option<&str>,
) -> Result<([Moment<'a>; 2], Rich), (usize, Rich)> {
    if let Some(breach) = (0..own.members.len()).find_map(|member| own.uncovered(member, due)) {
        return Err((
            2,
            rich!(
                "«Fail.» No set of the specification covers what is refused now: {}",
                in_words(both, [own, due], &breach)
            ),
        ));
    }
    let unseen = own
        .breach(due)
        .map(|breach| {
            rich!(
                " Yet it does not conform: {} No single run can show that.",
                in_words(both, [own, due], &breach)
            )
        })
        .unwrap_or_default();
    let Some(action) = action else {
        return Err((
            5,
            rich!(
                "«Pass.» The test is over, and the specification allows every refusal that the \
                 tester observed.{}",
                unseen
            ),
        ));
    };
    let name = text::name(action);
    let next = due.after(action).ok_or_else(|| {
        (
            3,
            rich!(
                "«Inconclusive.» The specification does not offer {} now, so it says nothing of \
                 what follows.",
                &name
            ),
        )
    })?;
    let taken = own.after(action).ok_or_else(|| {
        (
            5,
            rich!(
                "«Pass.» The implementation does not start {}, which ends the run.{}",
                &name,
                unseen
            ),
        )
    })?;
    if taken.is_crowded() {
        let template =
            "«Inconclusive.» In the implementation, {} leads to too many clock values to follow.";
        return Err((3, rich!(template, name)));
    }
    let may_refuse = own.standings(action).iter().any(|standing| *standing != Standing::Offered);
    let aside = if may_refuse {
        " In another run it might have refused, as the specification might."
    } else {
        ""
    };
    Ok((
        [taken, next],
        rich!("What the implementation refuses is covered, and it starts {}.{}", name, aside),
    ))
}

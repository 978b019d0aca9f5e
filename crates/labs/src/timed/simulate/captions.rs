//! What the simulator says about a tick: what just happened, and how each action stands.

use model::{ActionIndex, Bound, Ratio, TimedEdge};
use protocol::Rich;
use scene::{rich, text};
use timed::simulation::{Configuration, Standing};

use super::ticks::{Start, Tick, Ticks};
use crate::chance::decimal;
use crate::timed::words::{self, Words};

const MAX_DESCRIBED_ACTIONS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Captions<'a> {
    pub words: Words<'a>,
    pub ticks: &'a Ticks<'a>,
}

impl Captions<'_> {
    pub fn build_caption(self, step: usize) -> Rich {
        let tick = &self.ticks.all[step];
        let mut caption = match step {
            0 => "Drag the slider to let time pass.".into(),
            _ => self.describe_event(tick),
        };
        if let Some(name) = self.ticks.refused.as_ref().filter(|_| step == self.ticks.end) {
            let template = match tick.moment.after(name) {
                None => " «The trace stops here», as {} cannot be started.",
                Some(_) => {
                    " «The trace stops here», as {} leads to too many clock values to follow."
                }
            };
            caption.append(rich!(template, text::name(name)));
        }
        let actions = tick.moment.collect_actions();
        if actions.is_empty() {
            caption.append(" Every action is forbidden.");
        } else {
            let clauses = actions.into_iter().map(|action| {
                rich!("{} is {}", self.words.action(action), self.describe_action(tick, action))
            });
            let clauses = self.words.abbreviator().join_items(clauses, MAX_DESCRIBED_ACTIONS, "; ");
            caption.append(rich!(" {}.", clauses));
        }
        caption
    }

    fn describe_event(self, tick: &Tick) -> Rich {
        let time = decimal(&tick.time);
        if let Some(start) = self.ticks.starts[..tick.started].last().filter(|_| tick.is_start) {
            let action = self.words.action(start.action);
            if start.end == start.time {
                return rich!("{} starts at time {}.", action, time);
            }
            return rich!(
                "{} starts at time {}, and runs until {}.",
                action,
                time,
                decimal(&start.end)
            );
        }
        let values = self.words.values(&tick.moment.members[0].values);
        if tick.has_one_valuation() {
            rich!("At time {}, {}.", time, values)
        } else {
            rich!("At time {}, the clock values depend on the run. In one run, {}.", time, values)
        }
    }

    /// How `action` stands over all the members.
    fn describe_action(self, tick: &Tick, action: ActionIndex) -> Rich {
        let standings = tick.moment.compute_standings(action);
        let mut distinct = standings.clone();
        distinct.sort();
        distinct.dedup();
        match &distinct[..] {
            [Standing::Forbidden] => rich!("forbidden, as {}", explain_forbidden(tick, action)),
            [standing] => {
                let describe = |member| self.describe_standing(tick, member, action, standing);
                let first = describe(&tick.moment.members[0]);
                let is_shared =
                    tick.moment.members[1..].iter().all(|other| describe(other) == first);
                if is_shared { first } else { describe_delay(tick, standing) }
            }
            [first @ Standing::Temporary { .. }, .., last @ Standing::Temporary { .. }] => rich!(
                "{} at the earliest, and {} at the latest",
                describe_delay(tick, first),
                describe_delay(tick, last)
            ),
            _ => {
                let mut kinds: Vec<_> = distinct.iter().map(words::standing).collect();
                kinds.dedup();
                kinds.join(" or ").into()
            }
        }
    }

    /// With the time until which `member` refuses `action`, and the running actions it waits for.
    pub fn describe_standing(
        self,
        tick: &Tick,
        member: &Configuration,
        action: ActionIndex,
        standing: &Standing,
    ) -> Rich {
        let mut description = describe_delay(tick, standing);
        let Standing::Temporary { delay, .. } = standing else { return description };
        let opening_edges: Vec<_> = tick
            .moment
            .edges(member, action)
            .filter(|edge| member.standing(edge) == *standing)
            .collect();
        // An action that ends before or after the guard opens is not the cause of the wait.
        let mut awaited: Vec<_> = self
            .ticks
            .running(tick)
            .filter(|start| start.end == &tick.time + delay)
            .filter(|start| opening_edges.iter().any(|edge| waits_for(edge, member, start, tick)))
            .map(|start| start.action)
            .collect();
        awaited.sort();
        awaited.dedup();
        if !awaited.is_empty() {
            let names = awaited.into_iter().map(|action| self.words.action(action));
            let names = self.words.abbreviator().list_items(names, 3);
            description.append(rich!(" (it waits for {})", names));
        }
        description
    }
}

/// Whether `edge` bounds the clock of the running action `start` from below by its duration.
fn waits_for(edge: &TimedEdge, member: &Configuration, start: &Start, tick: &Tick) -> bool {
    edge.guard.iter().any(|Bound { clock, order, constant }| {
        Some(*clock) == start.clock
            && !order.is_upper()
            && Ratio::from(*constant) == &start.end - &start.time
            && member.values[clock.index()] == &tick.time - &start.time
    })
}

fn describe_delay(tick: &Tick, standing: &Standing) -> Rich {
    match standing {
        Standing::Temporary { delay, is_strict } => rich!(
            "refused until {}time {}",
            if *is_strict { "just after " } else { "" },
            decimal(&(&tick.time + delay))
        ),
        _ => words::standing(standing).into(),
    }
}

/// A guard has closed only if it held at some time since its location was entered.
fn explain_forbidden(tick: &Tick, action: ActionIndex) -> &'static str {
    let mut has_held = Vec::new();
    for member in &tick.moment.members {
        let values = member.values.iter().map(|value| value - &tick.since).collect();
        let entry = Configuration { location: member.location, values };
        let edges = tick.moment.edges(member, action);
        has_held.extend(edges.map(|edge| entry.standing(edge) != Standing::Permanent));
    }
    match has_held[..] {
        [true] => "its guard has closed",
        [false] => "its guard cannot hold now or after any delay",
        _ if has_held.contains(&false) => "none of its guards can hold now or after any delay",
        _ => "its guards have closed",
    }
}

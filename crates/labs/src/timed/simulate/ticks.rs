//! A timed trace cut into moments, so that the player's slider drags time.

use std::collections::BTreeSet;

use model::{ActionIndex, ClockIndex, Ratio, Timed, ratio};
use timed::simulation::{Moment, Standing, Step, Trace};

/// A long delay is crossed in about so many ticks.
const MOST_TICKS: u32 = 16;
const LONGEST_DEFAULT: usize = 4;

pub(super) struct Tick<'a> {
    pub time: Ratio,
    pub moment: Moment<'a>,
    /// How many of the trace's actions have been started, and how long ago the last was.
    pub started: usize,
    pub since: Ratio,
    /// Whether that last one starts at this very tick.
    pub is_start: bool,
}

pub(super) struct Start {
    pub action: ActionIndex,
    pub time: Ratio,
    pub end: Ratio,
    pub clock: Option<ClockIndex>,
}

pub(super) struct Ticks<'a> {
    pub all: Vec<Tick<'a>>,
    pub starts: Vec<Start>,
    /// The tick at which the trace is over. Time goes on after it, until nothing more changes.
    pub end: usize,
    /// An action of the trace that was not offered, or that led to too many configurations. It is
    /// left out, with all after it.
    pub refused: Option<String>,
}

impl<'a> Ticks<'a> {
    pub fn new(model: &'a Timed, trace: &[Step]) -> Self {
        let first = Tick {
            time: Ratio::ZERO,
            moment: Moment::start(model),
            started: 0,
            since: Ratio::ZERO,
            is_start: false,
        };
        let mut ticks = Self { all: vec![first], starts: Vec::new(), end: 0, refused: None };
        for Step { delay, action } in trace {
            ticks.wait(delay);
            if action.as_ref().is_some_and(|action| ticks.start(action).is_none()) {
                ticks.refused = action.clone();
                break;
            }
        }
        ticks.end = ticks.all.len() - 1;
        let last = ticks.last();
        let running = ticks.starts.iter().map(|start| &start.end - &last.time);
        ticks.wait(
            &(last.moment.changes().into_iter().chain(running).fold(Ratio::ZERO, Ratio::max)
                + Ratio::ONE),
        );
        ticks
    }

    fn last(&self) -> &Tick<'a> {
        &self.all[self.all.len() - 1]
    }

    /// By halves, and through every moment at which a guard or a running action changes.
    fn wait(&mut self, delay: &Ratio) {
        let last = self.last();
        let (time, since, moment) = (last.time.clone(), last.since.clone(), last.moment.clone());
        let pace = if *delay <= Ratio::from(MOST_TICKS / 2) {
            ratio(1, 2)
        } else {
            Ratio::from((delay / Ratio::from(MOST_TICKS)).ceil())
        };
        let even = (1..=MOST_TICKS).map(|count| &pace * Ratio::from(count));
        let changes =
            moment.changes().into_iter().chain(self.starts.iter().map(|start| &start.end - &time));
        let is_within = |part: &Ratio| Ratio::ZERO < *part && part <= delay;
        let changes = changes.filter(is_within).take(4 * MOST_TICKS as usize);
        let delays =
            BTreeSet::from_iter(even.chain([delay.clone()]).filter(is_within).chain(changes));
        let started = self.starts.len();
        self.all.extend(delays.iter().map(|part| Tick {
            time: &time + part,
            moment: moment.clone().later(part),
            started,
            since: &since + part,
            is_start: false,
        }));
    }

    fn start(&mut self, name: &str) -> Option<()> {
        let Tick { time, moment, .. } = self.last();
        let (action, next, time) = (
            moment.model.action_named(name)?,
            moment.after(name).filter(|next| !next.is_crowded())?,
            time.clone(),
        );
        let clock = moment
            .members
            .iter()
            .find_map(|member| moment.edges(member, action).find(|edge| member.enables(edge)))?
            .reset;
        self.starts.push(Start {
            action,
            end: &time + Ratio::from(next.model.durations[action.index()]),
            time: time.clone(),
            clock,
        });
        self.all.push(Tick {
            time,
            moment: next,
            started: self.starts.len(),
            since: Ratio::ZERO,
            is_start: true,
        });
        Some(())
    }

    pub fn running(&self, tick: &Tick) -> impl Iterator<Item = &Start> {
        self.starts[..tick.started].iter().filter(|start| start.end > tick.time)
    }
}

impl Tick<'_> {
    /// False only where edges that can be taken together reset different clocks.
    pub fn has_one_valuation(&self) -> bool {
        let members = &self.moment.members;
        members.iter().all(|member| member.values == members[0].values)
    }

    /// The trace that leads here.
    pub fn trace(&self, whole: &[Step]) -> Trace {
        let wait =
            (!self.since.is_zero()).then(|| Step { delay: self.since.clone(), action: None });
        whole[..self.started].iter().cloned().chain(wait).collect()
    }
}

/// A few actions, each a unit after the last if it can be, and otherwise as early as it can.
pub(in crate::timed) fn default_trace(model: &Timed) -> Trace {
    let (mut moment, mut trace) = (Moment::start(model), Trace::new());
    while trace.len() < LONGEST_DEFAULT {
        let edges = &model.edges[model.leaving(moment.members[0].location)];
        let steps = edges.iter().take(20).filter_map(|edge| {
            let name = model.system.action_name(edge.action);
            let earliest = match moment.standings(name).into_iter().min()? {
                Standing::Temporary { delay, is_strict } => delay + ratio(is_strict.into(), 2),
                _ => Ratio::ZERO,
            };
            [earliest.clone().max(Ratio::ONE), earliest].into_iter().find_map(|delay| {
                Some((
                    moment.clone().later(&delay).after(name)?,
                    Step { delay, action: Some(name.to_owned()) },
                ))
            })
        });
        let uses =
            |step: &Step| trace.iter().filter(|earlier| earlier.action == step.action).count();
        let Some((next, step)) =
            steps.min_by_key(|(_, step)| uses(step)).filter(|(_, step)| uses(step) == 0)
        else {
            break;
        };
        moment = next;
        trace.push(step);
    }
    trace
}

//! Simulate: time is dragged along a trace, and any action that is offered can be started.

mod by_hand;
mod captions;
mod ticks;

use std::collections::BTreeSet;

use model::{ActionIndex, Ratio, Timed};
use protocol::{
    Arrangement, Figure, Jump, Panel, PanelBody, Rich, Row, Scene, Shown, Tone, counted,
};
use scene::{Stretch, Timeline, rich, text};
use timed::regions::Region;
use timed::simulation::{Standing, Step};

use super::plane::Plane;
use super::subject::{Subject, attempt};
use super::words::{self, Words};
use crate::by_hand::replay;
use crate::chance::decimal;
use crate::context::Context;
use crate::drawing::figure;
use crate::words::code_panel;
use captions::Captions;
pub(super) use ticks::default_trace;
use ticks::{Tick, Ticks};

const MOST_ACTIONS: usize = 10;
const MOST_MEMBERS: usize = 4;

const CODE: &[&str] = &[
    "all clocks start at 0",
    "«repeat», as you choose",
    "  let time pass: all clocks run alike",
    "  start an action whose guard holds, and reset its clock",
];

pub(super) fn end_of(model: &Timed, trace: &[Step]) -> u32 {
    Ticks::new(model, trace).end as u32
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let trace = words::read(
            &context.line("trace", "Trace", || words::typed(&default_trace(subject.model))),
            &[subject.words()],
            words::MAX_TYPED_STEPS,
        )?;
        let ticks = Ticks::new(subject.model, &trace);
        if !subject.model.edges.is_empty() && context.is_by_hand() {
            return Ok(replay(context, by_hand::Quiz::new(subject, &trace, &ticks)));
        }
        let plane = Plane::select(subject, maxima(subject.model), true);
        let watch = Watch { subject, trace: &trace, ticks: &ticks, plane };
        Ok(context.watch(ticks.all.len(), |step| watch.scene(step)))
    })
}

/// With the constants of the locations' conditions, which say when an action ends.
fn maxima(model: &Timed) -> Vec<u32> {
    let mut maxima = model.maxima();
    for bound in model.conditions.iter().flatten() {
        maxima[bound.clock.index()] = bound.constant.max(maxima[bound.clock.index()]);
    }
    maxima
}

struct Watch<'a> {
    subject: Subject<'a>,
    plane: Plane<'a>,
    trace: &'a [Step],
    ticks: &'a Ticks<'a>,
}

impl Watch<'_> {
    fn name(&self, action: ActionIndex) -> &str {
        self.subject.model.system.action_name(action)
    }

    /// If there are many, those that the trace starts or its locations have.
    fn actions(&self) -> Vec<ActionIndex> {
        let model = self.subject.model;
        let near = self
            .ticks
            .all
            .iter()
            .filter(|tick| tick.since.is_zero())
            .flat_map(|tick| &model.edges[model.leaving(tick.moment.members[0].location)])
            .map(|edge| edge.action);
        let mut actions = Vec::new();
        for action in self
            .ticks
            .starts
            .iter()
            .map(|start| start.action)
            .chain(near)
            .chain(model.actions().take(MOST_ACTIONS))
        {
            actions.extend(
                (actions.len() < MOST_ACTIONS && !actions.contains(&action)).then_some(action),
            );
        }
        actions.sort();
        actions
    }

    fn scene(&self, step: usize) -> Scene {
        let (subject, tick) = (self.subject, &self.ticks.all[step]);
        let plane = self.region(tick);
        let (phase, line) = if tick.is_start {
            ("action", 3)
        } else if step == 0 {
            ("start", 0)
        } else {
            ("wait", 2)
        };
        let figures: Vec<_> = [subject.at(&tick.moment), plane, Some(self.timeline(tick))]
            .into_iter()
            .flatten()
            .collect();
        Scene {
            arrangement: match figures.len() {
                3 => Arrangement::Shelf,
                _ => Arrangement::best(&figures, subject.context.room.aspect()),
            },
            figures,
            phase: if step == self.ticks.end && step > 0 { "end" } else { phase }.into(),
            caption: Captions { words: subject.words(), ticks: self.ticks }.build_caption(step),
            panels: vec![self.standings(tick), code_panel("A run", CODE, line)],
            jumps: self.jumps(tick),
            ..Scene::default()
        }
    }

    fn region(&self, tick: &Tick) -> Option<Figure> {
        let values = &tick.moment.members[0].values[..];
        let (plane, tone) = (&self.plane, Tone::nth(2));
        let region = Region::of(values, &plane.maxima).zone(&plane.maxima);
        let mut title = match plane.has_every_clock() {
            true => rich!("Region: {}", self.subject.words().set_of_values(&region)),
            false => "The region, in two of the clocks".into(),
        };
        if !tick.has_one_valuation() {
            title.append(" (in one run)");
        }
        plane.figure(title, [(&region, tone)], &[(values, tone)])
    }

    fn standings(&self, tick: &Tick) -> Panel {
        let (words, members) = (Words::new(self.subject.model), &tick.moment.members);
        let captions = Captions { words, ticks: self.ticks };
        let mut actions = BTreeSet::from_iter(self.actions());
        actions.extend(tick.moment.collect_actions().into_iter().take(MOST_ACTIONS));
        let action_count = self.subject.model.actions().count();
        let row = |action: ActionIndex| {
            let standings = tick.moment.compute_standings(action);
            let cells =
                members.iter().zip(&standings).take(MOST_MEMBERS).map(|(member, standing)| {
                    captions.describe_standing(tick, member, action, standing)
                });
            Row {
                cells: std::iter::once(words.action(action)).chain(cells).collect(),
                ..Row::default()
            }
        };
        let head = std::iter::once("Action".into())
            .chain(
                members
                    .iter()
                    .take(MOST_MEMBERS)
                    .map(|member| rich!("In {}", words.location(member.location))),
            )
            .collect();
        let mut rows: Vec<_> = actions.iter().copied().map(row).collect();
        if let Some(left_out) = text::left_out(actions.len()..action_count) {
            let mut cells = vec![left_out];
            cells.resize(1 + members.len().min(MOST_MEMBERS), Rich::default());
            rows.push(Row { cells, ..Row::default() });
        }
        Panel {
            id: "standings".into(),
            title: match members.len() {
                ..=MOST_MEMBERS => "Right now".into(),
                count => {
                    format!("Right now, in {MOST_MEMBERS} of {}", counted(count, "location")).into()
                }
            },
            body: PanelBody::Table { head, rows },
        }
    }

    /// Starting an action replaces the rest of the trace.
    fn jumps(&self, tick: &Tick) -> Vec<Jump> {
        let start = |action: ActionIndex| {
            let step =
                Step { delay: tick.since.clone(), action: Some(self.name(action).to_owned()) };
            self.subject.simulate(
                rich!("Start {} now", self.subject.words().action(action)),
                &[&self.trace[..tick.started], &[step]].concat(),
            )
        };
        let has_room = tick.started < words::MAX_TYPED_STEPS;
        let is_offered = |action: &ActionIndex| {
            has_room && tick.moment.compute_standings(*action).contains(&Standing::Offered)
        };
        let offered =
            tick.moment.collect_actions().into_iter().filter(is_offered).take(MOST_ACTIONS);
        offered.map(start).chain([self.subject.simulate("Start afresh".into(), &[])]).collect()
    }

    fn timeline(&self, now: &Tick) -> Figure {
        let (all, actions) = (&self.ticks.all, self.actions());
        let total = model::float(&all[all.len() - 1].time);
        let at = |time: &Ratio| (model::float(time) / total).min(1.0);
        let mut stretches = Vec::<Stretch>::new();
        for (row, &action) in actions.iter().enumerate() {
            // Each tick stands for its instant, and its middle for the time until the next.
            let parts =
                all.iter().zip(all.iter().skip(1).chain(all.last())).flat_map(|(tick, next)| {
                    [
                        (tick, Ratio::ZERO, &tick.time),
                        (tick, (&next.time - &tick.time) / Ratio::from(2), &next.time),
                    ]
                });
            for (tick, delay, end) in parts {
                let standings = tick.moment.clone().later(&delay).compute_standings(action);
                let (words, tone) = match standings
                    .iter()
                    .filter(|&standing| *standing == Standing::Offered)
                    .count()
                {
                    0 => continue,
                    count if count == standings.len() => (Some("offered"), Tone::nth(1)),
                    _ => (Some("perhaps offered"), Tone::nth(5)),
                };
                match stretches
                    .last_mut()
                    .filter(|last| (last.row, last.words, last.to) == (row, words, at(&tick.time)))
                {
                    Some(last) => last.to = at(end),
                    None => stretches.push(Stretch {
                        row,
                        from: at(&tick.time),
                        to: at(end),
                        tone,
                        words,
                    }),
                }
            }
        }
        let bars = self.ticks.starts.iter().filter_map(|start| {
            Some(Stretch {
                row: actions.iter().position(|&action| action == start.action)?,
                from: at(&start.time),
                to: at(&start.end),
                tone: Tone::nth(2),
                words: None,
            })
        });
        stretches.extend(bars);
        let pace = (total / 12.0).ceil();
        let ticks = (0..=(total / pace) as u32)
            .map(|count| (f64::from(count) * pace / total, (f64::from(count) * pace).to_string()))
            .collect();
        let rows = actions.iter().map(|&action| self.subject.words().action(action)).collect();
        let timeline = Timeline {
            width: if self.subject.context.room.is_portrait { 320.0 } else { 640.0 },
            rows,
            stretches,
            ticks,
            now: (at(&now.time), decimal(&now.time).plain()),
            description: "When each action is offered, and when it runs".into(),
        };
        let scope = match self.subject.model.actions().count() {
            ..=MOST_ACTIONS => String::new(),
            count => format!(" of {MOST_ACTIONS} of the {}", counted(count, "action")),
        };
        let title = format!("Time line{scope}: a blue bar is a running action");
        figure("timeline", title.into(), timeline.draw())
    }
}

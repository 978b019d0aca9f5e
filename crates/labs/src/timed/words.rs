//! Guards, clock values, subsets and timed traces, as a person would write them.

use model::{ActionIndex, Bound, ClockIndex, Ratio, StateIndex, Timed};
use protocol::Rich;
use scene::{rich, text};
use timed::simulation::{Standing, Step, Trace};
use timed::{Difference, Limit, Valuations, Zone};

use crate::abbreviations::Abbreviator;
use crate::chance::decimal;

const MOST_ZONES: usize = 6;
const MOST_MEMBERS: usize = 6;
const MAX_TRACE_ITEMS: usize = 16;
pub(super) const MAX_TYPED_STEPS: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Words<'a>(pub &'a Timed, pub Abbreviator<'a>);

impl<'a> Words<'a> {
    /// For tables and figures: what it cuts short is not recorded.
    pub fn new(model: &'a Timed) -> Self {
        Self(model, Abbreviator::default())
    }

    pub fn abbreviator(self) -> Abbreviator<'a> {
        self.1
    }

    pub fn name(self) -> Rich {
        text::name(&self.0.system.name)
    }

    pub fn location(self, location: StateIndex) -> Rich {
        text::name(&self.0.system.state_name(location))
    }

    pub fn action(self, action: ActionIndex) -> Rich {
        text::name(self.0.system.action_name(action))
    }

    pub fn clock(self, clock: ClockIndex) -> Rich {
        text::name(&self.0.clocks[clock.index()])
    }

    pub fn subset(self, members: &[StateIndex]) -> Rich {
        self.format_subset(members, MOST_MEMBERS)
    }

    pub fn format_subset(self, members: &[StateIndex], max_count: usize) -> Rich {
        let names = members.iter().map(|&member| self.location(member));
        rich!("{{}}", self.1.join_items(names, max_count, ", "))
    }

    pub fn guard(self, guard: &[Bound]) -> Rich {
        self.valuations(&Valuations::of_guard(self.0.clocks.len(), guard))
    }

    pub fn valuations(self, set: &Valuations) -> Rich {
        self.all_of(set, MOST_ZONES)
    }

    pub fn all_of(self, set: &Valuations, most: usize) -> Rich {
        let zone = |zone: &Zone| match self.ranges(zone, &zone.fewest_constraints()) {
            ranges if ranges.len() > 1 && set.0.len() > 1 => {
                rich!("({})", text::joined(ranges, " and "))
            }
            ranges if ranges.is_empty() => "always".into(),
            ranges => text::joined(ranges, " and "),
        };

        if set.is_empty() {
            "never".into()
        } else {
            self.1.join_items(set.0.iter().map(zone), most, " or ")
        }
    }

    pub fn zone(self, zone: &Zone, separator: &str) -> Rich {
        Some(text::joined(self.ranges(zone, &zone.fewest_constraints()), separator))
            .filter(|words| !words.is_empty())
            .unwrap_or("always".into())
    }

    /// A zone that is no guard.
    pub fn set_of_values(self, zone: &Zone) -> Rich {
        if zone.constraints().next().is_none() {
            "any clock values".into()
        } else {
            self.zone(zone, ", ")
        }
    }

    /// With both bounds of each clock, so that a triangle's square can be read off.
    pub fn region(self, zone: &Zone) -> Rich {
        let bounds = zone.constraints().filter(|one| one.row == 0 || one.column == 0);
        let all: Vec<_> = bounds.chain(zone.fewest_constraints()).collect();
        text::joined(self.ranges(zone, &all), ", ")
    }

    /// One for each clock, or difference of clocks, that the zone bounds. Equalities are all written.
    fn ranges(self, zone: &Zone, written: &[Difference]) -> Vec<Rich> {
        let size = zone.clocks() + 1;
        let is_fixed = |row: usize, column: usize| {
            zone.limit(row, column) != Limit::NONE
                && zone.limit(column, row) != Limit::NONE
                && zone.limit(row, column).constant() == -zone.limit(column, row).constant()
        };
        let needed = |row, column| {
            written
                .iter()
                .find(|one| (one.row, one.column) == (row, column))
                .map(|&Difference { limit, .. }| limit)
        };
        let pairs = (1..size)
            .map(|row| (row, 0))
            .chain((1..size).flat_map(|row| (row + 1..size).map(move |column| (row, column))));
        let range = |(row, column): (usize, usize)| {
            let (low, high) = (needed(column, row), needed(row, column));
            let is_exact = is_fixed(row, column)
                && (column == 0 || !is_fixed(row, 0) && low.or(high).is_some());
            let is_implied = column > 0 && is_fixed(row, 0) && is_fixed(column, 0);
            // A difference reads better the way round that makes it positive.
            let flips = column > 0
                && high.map_or(low.is_some_and(|low| low.constant() > 0), |high| {
                    high.constant() < 0 || high.constant() == 0 && low.is_some() && !is_exact
                });
            let ((row, column), low, high) =
                if flips { ((column, row), high, low) } else { ((row, column), low, high) };
            let clock = |index: usize| self.clock(ClockIndex::new(index - 1));
            let term = if column == 0 {
                clock(row)
            } else {
                rich!("{} − {}", clock(row), clock(column))
            };
            let (number, sign) = (
                |constant: i64| constant.to_string().replace('-', "−"),
                |limit: Limit, signs: [&'static str; 2]| signs[usize::from(limit.is_strict())],
            );
            Some(match (low, high) {
                _ if is_implied => return None,
                _ if is_exact && column > 0 && zone.limit(row, column).constant() == 0 => {
                    rich!("{} = {}", clock(row), clock(column))
                }
                _ if is_exact => rich!("{} = {}", term, number(zone.limit(row, column).constant())),
                (Some(low), Some(high)) => rich!(
                    "{} {} {} {} {}",
                    number(-low.constant()),
                    sign(low, ["≤", "<"]),
                    term,
                    sign(high, ["≤", "<"]),
                    number(high.constant())
                ),
                (Some(low), None) => {
                    rich!("{} {} {}", term, sign(low, ["≥", ">"]), number(-low.constant()))
                }
                (None, Some(high)) => {
                    rich!("{} {} {}", term, sign(high, ["≤", "<"]), number(high.constant()))
                }
                (None, None) => return None,
            })
        };
        pairs.filter_map(range).collect()
    }

    /// "a [x ≥ 2] y := 0".
    pub fn label(self, action: ActionIndex, guard: &Valuations, reset: Option<ClockIndex>) -> Rich {
        let is_true = guard.0.iter().any(|zone| zone.constraints().next().is_none());
        let (guard, reset) = (
            (!is_true).then(|| rich!(" [{}]", self.all_of(guard, 2))),
            reset.map(|clock| rich!(" {}:=0", self.clock(clock))),
        );
        rich!("{}{}{}", self.action(action), guard.unwrap_or_default(), reset.unwrap_or_default())
    }

    fn readings(self, values: &[Ratio]) -> impl ExactSizeIterator<Item = Rich> {
        let reading = move |(clock, value)| {
            rich!("{} = {}", self.clock(ClockIndex::new(clock)), decimal(value))
        };
        values.iter().enumerate().map(reading)
    }

    /// "x = 1.5 and y = 0".
    pub fn values(self, values: &[Ratio]) -> Rich {
        if values.is_empty() {
            "no clock runs".into()
        } else {
            text::listed(self.readings(values), Timed::MAX_CLOCKS)
        }
    }

    /// "x = 1.5, y = 0".
    pub fn point(self, values: &[Ratio]) -> Rich {
        text::joined(self.readings(values), ", ")
    }

    /// "coin, wait 1.5, tea". A long trace loses its beginning.
    pub fn trace(self, trace: &[Step]) -> Rich {
        let items = collect_trace_items(trace);
        if items.len() <= MAX_TRACE_ITEMS {
            return format_full_trace(trace);
        }
        let last_items = items[items.len() - MAX_TRACE_ITEMS..].iter().cloned();
        let short = rich!("“…, {}”", text::joined(last_items, ", "));
        self.1.record(short, || format_full_trace(trace))
    }
}

/// "refused for now".
pub(super) fn standing(standing: &Standing) -> &'static str {
    match standing {
        Standing::Offered => "offered",
        Standing::Temporary { .. } => "refused for now",
        Standing::Permanent => "refused for good",
        Standing::Forbidden => "forbidden",
    }
}

fn collect_trace_items(trace: &[Step]) -> Vec<Rich> {
    let mut items = Vec::new();
    for step in trace {
        if !step.delay.is_zero() {
            items.push(rich!("wait {}", decimal(&step.delay)));
        }
        items.extend(step.action.as_deref().map(text::name));
    }
    items
}

pub(super) fn format_full_trace(trace: &[Step]) -> Rich {
    match collect_trace_items(trace) {
        items if items.is_empty() => "the empty trace".into(),
        items => rich!("“{}”", text::joined(items, ", ")),
    }
}

/// In quotes, so that it cannot be read as a number or a keyword.
pub(super) fn quote_name(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}

pub(super) fn typed(trace: &[Step]) -> String {
    let name = |name: &String| {
        if name.starts_with(|c: char| c.is_ascii_digit()) {
            quote_name(name)
        } else {
            formats::text::quoted(name).into_owned()
        }
    };
    let items = trace.iter().flat_map(|step| {
        (!step.delay.is_zero())
            .then(|| model::written(&step.delay))
            .into_iter()
            .chain(step.action.as_ref().map(name))
    });
    items.collect::<Vec<_>>().join(" ")
}

/// The word `wait` may stand before a delay, as captions have it.
pub(super) fn read(typed: &str, models: &[Words], max_steps: usize) -> Result<Trace, Rich> {
    let is_known = |name: &str| models.iter().any(|words| words.0.action_named(name).is_some());
    let (mut trace, mut carried) = (Vec::new(), Ratio::ZERO);
    for (delay, action) in formats::text::timed_trace(typed)? {
        carried += delay;
        match action {
            Some(name) if !is_known(&name) && name == "wait" => {}
            Some(name) if !is_known(&name) => {
                let known: Vec<_> =
                    models[0].0.actions().map(|action| models[0].action(action)).collect();
                return Err(rich!(
                    "There is no action “{}”. A trace has delays and the actions {}.",
                    text::clipped(&name),
                    models[0].1.list_items(known.into_iter(), 10)
                ));
            }
            action => trace.push(Step { delay: std::mem::take(&mut carried), action }),
        }
    }
    if trace.len() > max_steps {
        Err(format!("This trace is over the limit of {max_steps} actions.").into())
    } else {
        Ok(trace)
    }
}

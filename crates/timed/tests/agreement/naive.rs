//! The definitions, on one representative of each region. It shares no code with zones or regions.

use std::collections::{BTreeSet, VecDeque};

use model::{Ratio, StateIndex, Timed, TimedEdge, ratio};

/// Values are in these fractions of a unit: enough for six distinct fractional parts and the gaps between.
pub const UNIT: u32 = 14;

pub type Values = Vec<u32>;

pub fn exactly(values: &[u32]) -> Vec<Ratio> {
    values.iter().map(|&value| ratio(value.into(), UNIT.into())).collect()
}

/// The same region, with fractional parts 2, 4, … and one value for all past `most`.
fn normal(values: &[u32], most: u32) -> Values {
    let fractions = BTreeSet::from_iter(
        values.iter().filter(|&&value| value <= most * UNIT).map(|value| value % UNIT).chain([0]),
    );
    values
        .iter()
        .map(|&value| {
            if value > most * UNIT {
                (most + 1) * UNIT
            } else {
                value / UNIT * UNIT + 2 * fractions.range(..value % UNIT).count() as u32
            }
        })
        .collect()
}

/// One representative of each region that time leads to, this one first.
pub fn future(values: &[u32], most: u32) -> Vec<Values> {
    let mut all: Vec<_> = (0..=(most + 1) * UNIT)
        .map(|delay| normal(&values.iter().map(|value| value + delay).collect::<Vec<_>>(), most))
        .collect();
    all.dedup();
    all
}

pub fn all_regions(clocks: usize, most: u32) -> BTreeSet<Values> {
    let each = (0..=most + 1)
        .flat_map(|whole| (0..=clocks as u32).map(move |rank| whole * UNIT + 2 * rank));
    let grid = (0..clocks).fold(vec![Vec::new()], |all, _| {
        all.iter()
            .flat_map(|some| each.clone().map(move |value| [&some[..], &[value]].concat()))
            .collect()
    });
    grid.iter().map(|values| normal(values, most)).collect()
}

pub fn enabled<'a>(
    model: &'a Timed,
    location: StateIndex,
    action: &'a str,
    values: &'a [u32],
) -> impl Iterator<Item = &'a TimedEdge> {
    let holds = |edge: &TimedEdge| {
        edge.guard
            .iter()
            .all(|bound| bound.order.holds(&values[bound.clock.index()], &(bound.constant * UNIT)))
    };
    model.edges.iter().filter(move |edge| {
        edge.source == location && model.system.action_name(edge.action) == action && holds(edge)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Offered,
    Temporary,
    Permanent,
    Forbidden,
}

pub fn statuses(
    model: &Timed,
    members: &[StateIndex],
    action: &str,
    values: &[u32],
    most: u32,
) -> Vec<Status> {
    let future = future(values, most);
    let when = |member: &StateIndex| {
        future.iter().position(|later| enabled(model, *member, action, later).next().is_some())
    };
    let status = |member| match when(member) {
        Some(0) => Status::Offered,
        Some(_) => Status::Temporary,
        None if members.iter().any(|other| when(other).is_some()) => Status::Permanent,
        None => Status::Forbidden,
    };
    members.iter().map(status).collect()
}

/// `a` and `b` have a status for each action. What is forbidden in `b` counts as refused for good.
pub fn is_covered(a: &[Status], b: &[Status]) -> bool {
    a.iter().zip(b).all(|(&a, &b)| a == Status::Forbidden || a <= b)
}

pub const ACTIONS: [&str; 2] = ["a", "b"];

pub fn sets(model: &Timed, members: &[StateIndex], values: &[u32], most: u32) -> Vec<Vec<Status>> {
    let columns = ACTIONS.map(|action| statuses(model, members, action, values, most));
    (0..members.len()).map(|member| columns.iter().map(|column| column[member]).collect()).collect()
}

pub fn reachable(model: &Timed, most: u32) -> Vec<StateIndex> {
    let start = (model.initial(), vec![0; model.clocks.len()]);
    let (mut seen, mut open) = (BTreeSet::from([start.clone()]), vec![start]);
    while let Some((location, values)) = open.pop() {
        for later in future(&values, most) {
            for edge in ACTIONS.iter().flat_map(|action| enabled(model, location, action, &later)) {
                let mut values = later.clone();
                edge.reset.into_iter().for_each(|clock| values[clock.index()] = 0);
                let next = (edge.target, normal(&values, most));
                open.extend(seen.insert(next.clone()).then_some(next));
            }
        }
    }
    BTreeSet::from_iter(seen.into_iter().map(|(location, _)| location)).into_iter().collect()
}

/// The fewest actions of a trace that breaks conformance, if any does.
pub fn breach(models: [&Timed; 2], most: u32) -> Option<usize> {
    search_product(models, most, |_, has_breach| has_breach)
}

/// Visits the subsets and region after each trace of both, with whether some delay from there
/// breaks conformance. Returns the length of the first trace at which `stops` is true.
pub fn search_product(
    models: [&Timed; 2],
    most: u32,
    mut stops: impl FnMut(&[Vec<StateIndex>; 2], bool) -> bool,
) -> Option<usize> {
    let split = models[0].clocks.len();
    let start =
        (models.map(|model| vec![model.initial()]), vec![0; split + models[1].clocks.len()]);
    let (mut seen, mut open) = (BTreeSet::from([start.clone()]), VecDeque::from([(start, 0)]));
    while let Some(((members, values), length)) = open.pop_front() {
        let mut has_breach = false;
        for later in future(&values, most) {
            let parts = [&later[..split], &later[split..]];
            let [own, due] = [0, 1]
                .map(|side| sets(models[side], &members[side], &normal(parts[side], most), most));
            let forbids_more = own[0]
                .iter()
                .zip(&due[0])
                .any(|(&own, &due)| own == Status::Forbidden && due != Status::Forbidden);
            has_breach |= forbids_more
                || own.iter().any(|set| !due.iter().any(|cover| is_covered(set, cover)));
            for action in ACTIONS {
                let mut values = later.clone();
                let targets = [0, 1].map(|side| {
                    let edges: Vec<_> = members[side]
                        .iter()
                        .flat_map(|&member| enabled(models[side], member, action, parts[side]))
                        .collect();
                    edges
                        .iter()
                        .filter_map(|edge| edge.reset)
                        .for_each(|clock| values[side * split + clock.index()] = 0);
                    Vec::from_iter(BTreeSet::from_iter(edges.iter().map(|edge| edge.target)))
                });
                let next = (targets, normal(&values, most));
                if next.0.iter().all(|targets| !targets.is_empty()) && seen.insert(next.clone()) {
                    open.push_back((next, length + 1));
                }
            }
        }
        if stops(&members, has_breach) {
            return Some(length);
        }
    }
    None
}

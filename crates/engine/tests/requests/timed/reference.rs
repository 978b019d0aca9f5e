//! Random timed models, and their semantics by trying delays on a grid. It shares no code with the
//! engine. All times are dyadic, so floats hold them exactly.

use std::collections::BTreeSet;

use model::random::Random;

pub const ACTIONS: [&str; 3] = ["a", "b", "c"];
pub const CLOCKS: [&str; 2] = ["x", "y"];
/// Finer than any time that a test or a caption uses.
const GRID: f64 = 1.0 / 16.0;
/// Past every constant.
const MAX_DELAY: f64 = 4.0;

pub type Values = [f64; 2];

#[derive(Clone)]
pub struct Edge {
    pub source: u32,
    pub target: u32,
    pub action: &'static str,
    guard: Vec<(usize, &'static str, u32)>,
    pub reset: Option<usize>,
}

impl Edge {
    fn generate(
        random: &mut Random,
        source: u32,
        action: &'static str,
        reset: Option<usize>,
    ) -> Self {
        let mut guard = Vec::new();
        for clock in 0..CLOCKS.len() {
            let lower = 1 + random.below(2);
            if random.percent(45) {
                guard.push((clock, *random.pick(&[">=", ">=", ">"]), lower));
            }
            if random.percent(35) {
                guard.push((clock, *random.pick(&["<=", "<"]), lower + 1));
            }
        }
        Self { source, target: random.below(4), action, guard, reset }
    }

    pub fn is_enabled(&self, values: Values) -> bool {
        self.guard.iter().all(|&(clock, order, constant)| match order {
            ">=" => values[clock] >= f64::from(constant),
            ">" => values[clock] > f64::from(constant),
            "<=" => values[clock] <= f64::from(constant),
            _ => values[clock] < f64::from(constant),
        })
    }

    /// The least delay on the grid after which it is enabled.
    pub fn find_delay(&self, values: Values) -> Option<f64> {
        let mut delays = (0..=(MAX_DELAY / GRID) as u32).map(|index| f64::from(index) * GRID);
        delays.find(|delay| self.is_enabled(values.map(|value| value + delay)))
    }
}

/// The edges on one action reset the same clock, so it can be determinised.
#[derive(Clone)]
pub struct Model {
    pub edges: Vec<Edge>,
    /// Of action `a`. The others take no time.
    pub duration: u32,
}

impl Model {
    pub fn generate(random: &mut Random) -> Self {
        let resets = [Some(0), Some(1), None];
        let mut edges =
            vec![Edge { source: 0, target: 1, action: "a", guard: vec![], reset: Some(0) }];
        for (source, action) in [(0, 0), (1, 1), (1, 1), (1, 2)] {
            edges.push(Edge::generate(random, source, ACTIONS[action], resets[action]));
        }
        for _ in 0..2 {
            let (source, action) = (1 + random.below(3), random.below(3) as usize);
            edges.push(Edge::generate(random, source, ACTIONS[action], resets[action]));
        }
        Self { edges, duration: 1 + random.below(3) }
    }

    /// The two edges on `b` from `l1` get closed guards on both clocks. Where those meet in a corner,
    /// their difference is simplified to a zone that bounds x − y.
    pub fn generate_overlapping(random: &mut Random) -> Self {
        let mut model = Self::generate(random);
        for (edge, target) in model.edges[2..4].iter_mut().zip([2, 3]) {
            edge.target = target;
            edge.guard.clear();
            for clock in 0..CLOCKS.len() {
                let lower = 1 + random.below(2);
                edge.guard.push((clock, ">=", lower));
                if random.percent(70) {
                    edge.guard.push((clock, "<=", lower + 1));
                }
            }
        }
        model
    }

    /// With a new guard and target for one edge.
    pub fn mutate(&self, random: &mut Random) -> Self {
        let mut mutant = self.clone();
        let edge = &mut mutant.edges[1 + random.below(self.edges.len() as u32 - 1) as usize];
        *edge = Edge::generate(random, edge.source, edge.action, edge.reset);
        mutant
    }

    pub fn write_source(&self, name: &str) -> String {
        let mut source = format!("timed {name}\ninit l0\nduration a = {}\n", self.duration);
        for Edge { source: from, target, action, guard, reset } in &self.edges {
            let bounds: Vec<_> = guard
                .iter()
                .map(|&(clock, order, constant)| format!("{} {order} {constant}", CLOCKS[clock]))
                .collect();
            let reset = reset.map(|clock| format!("reset {}", CLOCKS[clock])).unwrap_or_default();
            source +=
                &format!("l{from} -> l{target} : {action} [{}] {reset}\n", bounds.join(" and "));
        }
        source
    }
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Status {
    Offered,
    Temporary,
    Permanent,
    Forbidden,
}

#[derive(Clone)]
pub struct State<'a> {
    pub model: &'a Model,
    pub members: BTreeSet<u32>,
    pub values: Values,
}

impl<'a> State<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, members: BTreeSet::from([0]), values: [0.0; 2] }
    }

    /// From a caption's "l1, l2" and "x = 1 and y = 0.5".
    pub fn parse(model: &'a Model, members: &str, values: &str) -> Self {
        let parse_value = |clock: &str| {
            let mut readings =
                values.split(" and ").map(|reading| reading.split_once(" = ").unwrap());
            readings.find(|reading| reading.0 == clock).unwrap().1.parse().unwrap()
        };
        let members = members.split(", ").map(parse_location).collect();
        Self { model, members, values: CLOCKS.map(parse_value) }
    }

    pub fn wait(&mut self, delay: f64) {
        self.values = self.values.map(|value| value + delay);
    }

    pub fn collect_edges(&self, action: &str) -> Vec<&'a Edge> {
        let edges = self.model.edges.iter();
        edges.filter(|edge| edge.action == action && self.members.contains(&edge.source)).collect()
    }

    pub fn take_action(&self, action: &str) -> Option<Self> {
        let mut edges = self.collect_edges(action);
        edges.retain(|edge| edge.is_enabled(self.values));
        let mut values = self.values;
        if let Some(clock) = edges.first()?.reset {
            values[clock] = 0.0;
        }
        Some(Self { members: edges.iter().map(|edge| edge.target).collect(), values, ..*self })
    }

    /// The least delay on the grid after which `member` offers `action`.
    pub fn find_delay(&self, member: u32, action: &str) -> Option<f64> {
        let edges = self.collect_edges(action).into_iter().filter(|edge| edge.source == member);
        edges.filter_map(|edge| edge.find_delay(self.values)).min_by(f64::total_cmp)
    }

    pub fn compute_status(&self, member: u32, action: &str) -> Status {
        let is_possible = |&other: &u32| self.find_delay(other, action).is_some();
        match self.find_delay(member, action) {
            Some(0.0) => Status::Offered,
            Some(_) => Status::Temporary,
            None if self.members.iter().any(is_possible) => Status::Permanent,
            None => Status::Forbidden,
        }
    }

    /// Whether each of its refusal sets is covered by one of `specification`'s.
    pub fn is_covered_by(&self, specification: &Self) -> bool {
        let covers = |cover: u32, member: u32| {
            ACTIONS.iter().all(|action| {
                let status = self.compute_status(member, action);
                status == Status::Forbidden || status <= specification.compute_status(cover, action)
            })
        };
        let has_cover =
            |&member: &u32| specification.members.iter().any(|&cover| covers(cover, member));
        self.members.iter().all(has_cover)
    }

    pub fn is_forbidden(&self, action: &str) -> bool {
        self.members.iter().all(|&member| self.find_delay(member, action).is_none())
    }

    /// Up to three delays in halves, each with an action that is then offered.
    pub fn generate_trace(mut self, random: &mut Random) -> Vec<(f64, &'static str)> {
        let mut trace = Vec::new();
        for _ in 0..12 {
            let (delay, action) = (f64::from(random.below(5)) / 2.0, *random.pick(&ACTIONS));
            let mut later = self.clone();
            later.wait(delay);
            if let Some(next) = later.take_action(action).filter(|_| trace.len() < 3) {
                self = next;
                trace.push((delay, action));
            }
        }
        trace
    }
}

pub fn parse_location(name: &str) -> u32 {
    name[1..].parse().unwrap()
}

pub fn write_trace(trace: &[(f64, &str)]) -> String {
    trace.iter().map(|(delay, action)| format!("{delay} {action} ")).collect()
}

//! Seeded random models, with reference computations that share no code with the engine.

use std::fmt::Write;

use model::random::Random;
use protocol::{ControlKind, Link};

use crate::Client;

pub struct Outcome {
    pub target: usize,
    pub probability: f64,
    pub reward: f64,
}

/// State `i` is named `s{i}`, and its action `j` is `ACTIONS[j]`.
pub struct RandomMdp {
    /// By state and action.
    pub outcomes: Vec<Vec<Vec<Outcome>>>,
    pub faults: Vec<usize>,
    pub discount: f64,
}

pub const ACTIONS: [&str; 4] = ["!a", "?x", "!b", "?y"];

impl RandomMdp {
    pub fn generate(seed: u64, discount: f64) -> Self {
        let mut random = Random::new(seed);
        let state_count = 2 + random.below(4);
        let generate_action = |random: &mut Random| {
            let first = random.below(state_count);
            let distribution = *random.pick(&[&[1.0][..], &[0.75, 0.25], &[0.4, 0.6]]);
            let create_outcome = |(offset, &probability): (u32, &f64)| Outcome {
                target: ((first + offset) % state_count) as usize,
                probability,
                reward: *random.pick(&[-3.0, -1.0, 0.0, 0.0, 1.0, 2.5]),
            };
            (0..).zip(distribution).map(create_outcome).collect()
        };
        let mut outcomes = Vec::new();
        for state in 0..state_count {
            let action_count = random.below(5).max(u32::from(state == 0));
            outcomes.push((0..action_count).map(|_| generate_action(&mut random)).collect());
        }
        let faults = (1..state_count as usize).filter(|_| random.percent(30)).collect();
        Self { outcomes, faults, discount }
    }

    pub fn to_text(&self) -> String {
        let mut text = "mdp m\nport 1 : !a ?x\nport 2 : !b ?y\ninit s0\n".to_owned();
        writeln!(text, "discount {}", self.discount).unwrap();
        for state in 0..self.outcomes.len() {
            writeln!(text, "state s{state}").unwrap();
        }
        for (state, actions) in self.outcomes.iter().enumerate() {
            for (action, outcomes) in ACTIONS.iter().zip(actions) {
                for Outcome { target, probability, reward } in outcomes {
                    writeln!(
                        text,
                        "s{state} -> s{target} : {action} @ {probability} reward {reward}"
                    )
                    .unwrap();
                }
            }
        }
        for fault in &self.faults {
            writeln!(text, "fault s{fault}").unwrap();
        }
        text
    }

    pub fn compute_q_value(&self, outcomes: &[Outcome], values: &[f64]) -> f64 {
        let terms = outcomes.iter();
        terms.map(|one| one.probability * (one.reward + self.discount * values[one.target])).sum()
    }

    /// The values after `sweep_count` Bellman sweeps from 0.
    pub fn iterate_values(&self, sweep_count: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.outcomes.len()];
        for _ in 0..sweep_count {
            let find_best = |actions: &Vec<Vec<Outcome>>| {
                let q_values = actions.iter().map(|action| self.compute_q_value(action, &values));
                q_values.reduce(f64::max).unwrap_or(0.0)
            };
            values = self.outcomes.iter().map(find_best).collect();
        }
        values
    }

    /// For each state, the index of its first optimal action. The discount must be at most 0.9.
    pub fn find_optimal_policy(&self) -> Vec<Option<usize>> {
        let values = self.iterate_values(400);
        let find_action = |(actions, value): (&Vec<Vec<Outcome>>, &f64)| {
            actions.iter().position(|action| self.compute_q_value(action, &values) > value - 1e-10)
        };
        self.outcomes.iter().zip(&values).map(find_action).collect()
    }
}

/// A chain with a global test sequence, and some branches off it. Tester 1, 2 and 3 receive `?x`,
/// `?y` and `?z`.
pub fn generate_automaton(seed: u64) -> String {
    let mut random = Random::new(seed);
    let mut labels = Vec::new();
    for _ in 0..2 + random.below(3) {
        labels.push(*random.pick(&["!a", "!b", "!c"]));
        for _ in 0..random.below(3) {
            labels.push(*random.pick(&["?x", "?y", "?z", "?x ?z", "?y ?z"]));
        }
    }
    let mut text = "npa m\nport 1 : !a ?x ?w\nport 2 : !b ?y\nport 3 : !c ?z\ninit s0\n".to_owned();
    let mut path = "path s0".to_owned();
    for (index, label) in labels.iter().enumerate() {
        let next = index + 1;
        if label.starts_with('?') && random.percent(40) {
            writeln!(text, "s{index} -> s{next} : {label} @ 1/2, ?w @ 1/2").unwrap();
        } else {
            writeln!(text, "s{index} -> s{next} : {label}").unwrap();
        }
        write!(path, " {label} s{next}").unwrap();
    }
    text + &path
}

pub fn open_model(client: &mut Client, source: &str, activity: &str) -> Link {
    let mut link = client.open(&format!("activity=coordination/{activity}"));
    link.run.input.source = source.to_owned();
    link
}

/// Sets each of the menus `names` that the activity offers to a random one of its values.
pub fn randomise_options(
    client: &mut Client,
    link: &mut Link,
    names: &[&str],
    random: &mut Random,
) {
    for name in names {
        let controls = client.show(link, 0).controls;
        let control = controls.into_iter().find(|control| control.name == *name);
        if let Some(ControlKind::Select(choices)) = control.map(|control| control.kind) {
            link.run.options.insert((*name).to_owned(), random.pick(&choices).0.clone());
        }
    }
}

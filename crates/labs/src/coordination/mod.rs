//! Coordinating testers: local test sequences and their races, and the controller that an MDP gives.

mod controller;
mod decisions;
mod exercises;
mod facts;
mod global;
mod local;
mod pictures;
mod run;
mod subject;
mod values;

use model::Flavour;
use protocol::Standing::{Illustration, Reconstructed};

pub use decisions::refusal_text;
pub use subject::local_texts;

use crate::topic::{Activity, Example, Topic, activities, example};

pub(crate) const TOPIC: Topic = Topic {
    id: "coordination",
    title: "Coordinating testers",
    citations: &[
        "Mohammed Amine Tajioue and others. An Adaptive Approach to Optimize Probabilistic Distributed \
         Testing. Statistics, Optimization and Information Computing 10, 2022.",
    ],
    template: include_str!("template.model"),
    accepts: |model| matches!(model.flavour(), Some(Flavour::Npa | Flavour::Mdp)),
    suits: |activity, model| {
        ["coordination/values", "coordination/controller"].contains(&activity)
            == (model.flavour() == Some(Flavour::Mdp))
    },
    activities: activities! { "coordination":
        global, "Global sequence", "A path through an n-port automaton, and its probability.";
        local, "Local sequences", "Give each tester its part, with the messages that keep them in step.";
        run, "Run", "Take a message away or plant a fault, and see what can go wrong.";
        values, "Value iteration", "Work out what each state is worth, sweep by sweep.";
        controller, "Controller", "The optimal policy drives the testers.";
    },
    shared_options: &["path", "rules"],
    model_options: &[],
    get_declared_options: subject::get_declared_options,
    comparisons: &[],
    exercises: exercises::KINDS,
    examples: EXAMPLES,
    relations: &[],
    download: decisions::download,
    batch: None,
    fact: facts::answer,
};

const EXAMPLES: &[Example] = &[
    example!(
        "coordination",
        "three_ports",
        "Three ports",
        Some("Figure 2"),
        Reconstructed,
        "run",
        "The paper's automaton and its test. Pick a message, and see why it is there."
    ),
    example!(
        "coordination",
        "booking",
        "Booking a seat",
        None,
        Illustration,
        "local",
        "An observation message, and a branch that is no fault."
    ),
    example!(
        "coordination",
        "controller",
        "The controller",
        Some("Figure 4"),
        Reconstructed,
        "controller",
        "Lower the penalty, and the controller stops waiting for outputs."
    ),
    example!(
        "coordination",
        "wait_or_send",
        "Wait or send",
        None,
        Illustration,
        "values",
        "One decision, small enough to work out by hand."
    ),
    example!(
        "coordination",
        "late_reward",
        "A late reward",
        None,
        Illustration,
        "values",
        "Algorithm 2, as printed, stops here with a wrong value."
    ),
];

//! Probabilistic schedulers: what distributed testers see, and the implementation relations.

mod apply;
mod builder;
mod examples;
mod exercises;
mod facts;
mod modelling;
mod normal;
mod pictures;
mod ports;
mod probability;
mod product;
mod relate;
mod sample;
mod speech;
mod subject;

use model::Flavour;

pub use speech::scheduler_text;

use crate::topic::{Activity, Options, Topic, activities};

pub(crate) const TOPIC: Topic = Topic {
    id: "schedulers",
    title: "Probabilistic schedulers",
    citations: &[
        "Robert M. Hierons and Manuel Núñez. Implementation relations and probabilistic schedulers \
         in the distributed test architecture. The numbers of figures, definitions and theorems on \
         this site refer to it.",
    ],
    template: include_str!("template.model"),
    accepts: |model| {
        matches!(model.flavour(), Some(Flavour::Plts | Flavour::Piots | Flavour::Scheduler))
    },
    suits: |_, _| true,
    activities: activities! { "schedulers":
        ports, "Ports", "What each tester sees of a trace, and which orders nobody can tell apart.";
        apply, "Apply", "Run a scheduler against a system, and watch probability flow into classes.";
        probability, "Probability", "The paths that add up to a trace or a class.";
        normal, "Normal form", "Lift every coin to the root, and cut what is never reached.";
        relate, "Relate", "Decide the implementation relations between two systems.";
        sample, "Sample", "Run a black box many times, and test its frequencies.";
    },
    shared_options: &["scheduler", "generator", "given"],
    model_options: &["against", "box", "scheduler"],
    get_declared_options: |_| Options::new(),
    comparisons: &["schedulers/relate", "schedulers/sample"],
    exercises: exercises::KINDS,
    examples: examples::ALL,
    relations: modelling::RELATIONS,
    download: subject::download,
    batch: None,
    fact: facts::answer,
};

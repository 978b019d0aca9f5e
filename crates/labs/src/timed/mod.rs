//! Timed refusals: from a DATA* to its refusals graph, its regions, and conformance.

mod conformance;
mod determinise;
mod exercises;
mod facts;
mod modelling;
mod pictures;
mod plane;
mod refusals;
mod regions;
mod simulate;
mod subject;
mod tester;
mod words;

use protocol::Standing::{AsPrinted, Illustration, Reconstructed};

pub(crate) use pictures::drawing;
pub use refusals::refusals_graph;

use crate::topic::{Activity, Example, Options, Topic, activities, example};

pub(crate) const TOPIC: Topic = Topic {
    id: "timed",
    title: "Timed refusals",
    citations: &[
        "Ilham Kitouni and others. Timed Refusals Graph for Non-Deterministic Timed Systems. \
         The definitions on this site are our reading of it.",
    ],
    template: include_str!("template.model"),
    accepts: |model| model.timed().is_some(),
    suits: |_, _| true,
    activities: activities! { "timed":
        simulate, "Simulate", "Drag time forward, start actions, and see what is offered.";
        determinise, "Determinise", "Build the subsets, and split the guards that overlap.";
        refusals, "Refusals", "What each member of a subset refuses, for now and for good.";
        regions, "Regions", "The region automaton, and the smaller graph of zones.";
        conformance, "Conformance", "Does one model refuse no more than another?";
        tester, "Tester", "Run the canonical tester of a specification.";
    },
    shared_options: &["against", "plane"],
    model_options: &["against"],
    get_declared_options: |_| Options::new(),
    comparisons: &["timed/conformance", "timed/tester"],
    exercises: exercises::KINDS,
    examples: EXAMPLES,
    relations: modelling::RELATIONS,
    download: |_, _| Err(protocol::Failure::new("There is no such download.")),
    batch: None,
    fact: facts::answer,
};

const EXAMPLES: &[Example] = &[
    example!(
        "timed",
        "light_switch",
        "Light switch",
        Some("Figure 4"),
        AsPrinted,
        "simulate",
        "The button takes a unit of time, and the light goes off after six."
    ),
    example!(
        "timed",
        "concurrency",
        "Concurrency or choice",
        Some("Figure 1"),
        Reconstructed,
        "simulate",
        "Two actions at once, against one after the other in either order."
    ),
    example!(
        "timed",
        "permanent",
        "Refused for good",
        Some("Figure 2"),
        Reconstructed,
        "refusals",
        "After a, either b or d may never be offered."
    ),
    example!(
        "timed",
        "temporary",
        "Refused for now",
        Some("Figure 3"),
        Reconstructed,
        "simulate",
        "b has to wait until a has ended."
    ),
    example!(
        "timed",
        "coffee_machine",
        "Coffee machines",
        Some("Figure 5"),
        Illustration,
        "conformance",
        "One that may have run out of tea, and three to compare it with."
    ),
    example!(
        "timed",
        "atm",
        "Cash machine",
        Some("Figure 8"),
        Reconstructed,
        "refusals",
        "After the code, three things can happen, and the customer cannot tell which."
    ),
    example!(
        "timed",
        "overlap",
        "Overlapping guards",
        None,
        Illustration,
        "determinise",
        "Two guards on one action cut time into three cases."
    ),
];

//! Stutter bisimulation: Groote–Vaandrager, divergence, and the quotients.

mod blocks;
mod compare;
mod divergence;
mod equivalences;
mod examples;
mod exercises;
mod facts;
mod formulas;
mod game;
mod large;
mod listing;
pub(crate) mod modelling;
mod pairing;
mod quotient;
mod reasons;
mod refine;
mod relation;
mod traces;
mod why;

use crate::topic::{Activity, Options, Topic, activities};

pub(crate) const TOPIC: Topic = Topic {
    id: "stutter",
    title: "Stutter bisimulation",
    citations: &[
        "“Computing the stutter bisimulation quotient”: lecture slides 5.4-60 to 5.4-73, which \
         name no author. Slide numbers on this site refer to them.",
        "Christel Baier and Joost-Pieter Katoen. Principles of Model Checking. MIT Press, 2008. \
         Section 7.8 has the material of the slides.",
        "Jan Friso Groote and Frits Vaandrager. An efficient algorithm for branching \
         bisimulation and stuttering equivalence. ICALP 1990, LNCS 443, pages 626–638.",
    ],
    template: include_str!("template.model"),
    accepts: |model| model.system().is_some(),
    suits: |_, _| true,
    activities: activities! { "stutter":
        refine, "Refine", "Split blocks until no splitter pair is left.";
        divergence, "Divergence", "Make running forever visible, then refine.";
        quotient, "Quotient", "One state for each class, in three ways.";
        compare, "Compare", "Are two models equivalent?";
        formulas, "Formulas", "Check a CTL* formula, on the model and on its quotient.";
        why, "Ask why", "A formula that tells two states apart.";
        game, "Game", "Attack or defend a pair of states.";
        traces, "Traces", "Do two states have the same traces?";
        relation, "Relation", "Is your own relation a bisimulation?";
    },
    shared_options: &["with", "first", "second"],
    model_options: &["with"],
    get_declared_options: |_| Options::new(),
    comparisons: &[],
    exercises: exercises::KINDS,
    examples: examples::ALL,
    relations: modelling::RELATIONS,
    download: equivalences::download,
    batch: None,
    fact: |context, question| facts::answer(context.model, question),
};

//! Distinguishing sequences: ADS and PDS for partial machines, and what is built on them.

mod abbreviations;
mod ads;
mod alternatives;
mod benchmarks;
mod checking;
mod completion;
mod examples;
mod exercises;
mod experiment;
mod facts;
mod guess;
mod modelling;
mod pds;
mod realisation;
mod reduction;
mod subject;
mod view;

use crate::topic::{Activity, Options, Topic, activities};

pub(crate) const TOPIC: Topic = Topic {
    id: "sequences",
    title: "Distinguishing sequences",
    citations: &[
        "Robert M. Hierons and Uraz Cengiz Türker. Distinguishing Sequences for Partially \
         Specified FSMs. NASA Formal Methods 2014, LNCS 8430. Figure numbers on this site refer \
         to it.",
        "David Lee and Mihalis Yannakakis. Testing finite-state machines: state identification \
         and verification. IEEE Transactions on Computers 43(3), 1994, pages 306–320.",
    ],
    template: include_str!("template.model"),
    accepts: |model| model.machine().is_some(),
    suits: |_, _| true,
    activities: activities! { "sequences":
        ads, "ADS", "Build an adaptive distinguishing sequence, or see why there is none.";
        pds, "PDS", "Search for one sequence that tells all states apart.";
        guess, "Guess", "Send inputs until you can name the hidden state.";
        alternatives, "Alternatives", "Separating sequences, a characterising set and UIOs.";
        reduction, "Reduction", "From a partial machine to a complete one with the same answer.";
        completion, "Completion", "Why adding null loops misleads.";
        checking, "Checking", "Plant a fault, and see a checking sequence catch it.";
        experiment, "Experiment", "How many random partial machines have an ADS or a PDS?";
        benchmarks, "Benchmarks", "Every machine of the files that you open, in one table.";
    },
    shared_options: &[],
    model_options: &[],
    get_declared_options: |_| Options::new(),
    comparisons: &[],
    exercises: exercises::KINDS,
    examples: examples::ALL,
    relations: modelling::RELATIONS,
    download: |context, id| match id {
        "experiment" => Ok(experiment::csv(context)),
        "benchmarks" => Ok(benchmarks::csv(context)),
        _ => subject::download(context, id),
    },
    batch: Some(experiment::batch),
    fact: |context, question| facts::answer(context.model, question),
};

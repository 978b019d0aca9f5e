//! The guarantees of the local sequences over every interleaving, and the solvers against each other.

mod long_runs;
mod naive;
mod policies;
mod testers;

use model::Probabilistic;

fn read(text: &str) -> Probabilistic {
    let document = formats::read(text.as_bytes(), protocol::Format::Model, &|_| {});
    document
        .model(None)
        .unwrap_or_else(|failure| panic!("{failure}\n{text}"))
        .probabilistic()
        .unwrap()
        .clone()
}

fn example(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples/coordination");
    std::fs::read_to_string(format!("{folder}/{name}.model")).unwrap()
}

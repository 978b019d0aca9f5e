//! Graphviz files. `parser` makes graphs of the text, and `automaton` removes what is only drawn.
//! `kind` then tells from the labels whether `mealy`, `mdp` or `system` builds the model.

mod automaton;
mod graph;
mod kind;
mod label;
mod lexer;
mod mdp;
mod mealy;
mod names;
mod parser;
mod read;
mod reporter;
mod system;
mod translation;
mod write;

pub(crate) use read::read;
pub(crate) use write::{escape_item, write_listing, write_machine, write_system};

/// A node whose id starts so is no state: its edge points at the initial one.
const START: &str = "__start";

// What a drawing does not show is written in these attributes, which Graphviz passes through.
const KIND_ATTRIBUTE: &str = "discern_kind";
const STATEMENTS_ATTRIBUTE: &str = "discern_statements";
const BITS_ATTRIBUTE: &str = "discern_bits";
const PIN_ATTRIBUTE: &str = "discern_at";

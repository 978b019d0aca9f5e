//! What the quotients are for: formulas, and the reasons why two states are equivalent or not.
//!
//! For formulas and traces, a state without successors stutters forever.

mod checker;
mod fixpoints;
pub mod game;
pub mod relation;
mod tableau;
pub mod traces;
pub mod why;

pub use checker::{Checker, Evidence, Run};

//! Coordinating distributed testers, after Tajioue et al.
//!
//! Here `!` marks an input that a tester sends, and `?` an output that it receives.

pub mod execution;
mod implementation;
pub mod mdp;
mod plan;
mod sequence;

pub use implementation::{Fault, Implementation, Place};
pub use plan::{Entry, Kind, Message, Plan, Reason, Rules};
pub use sequence::{Event, Outputs, Sequence, Step, is_input};

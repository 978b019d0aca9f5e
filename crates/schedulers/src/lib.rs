//! Schedulers and implementation relations for distributed testing, after Hierons and Núñez.
//!
//! A finished run ends in δ forever. Its class under ∼, without the closing δs, is an *outcome*.
//! Two applications are equivalent exactly when they give every outcome the same probability.

mod alphabet;
mod application;
mod cost;
pub mod normal;
mod outcomes;
pub mod preorder;
pub mod probability;
mod process;
pub mod relation;
pub mod sample;
mod scheduler;
mod simplex;
pub mod strong;
pub mod weak;

pub use alphabet::{Alphabet, Class, DELTA, TAU, Trace};
pub use application::Application;
pub use outcomes::{Contrast, Flow, Outcome, contrast, outcomes};
pub use process::{Move, Process};
pub use scheduler::{Conduct, Node, Scheduler};

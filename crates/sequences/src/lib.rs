//! Distinguishing sequences for partially specified machines, after Hierons and Türker.
//!
//! No input is ever sent in a state where it is undefined. Two outputs differ only if
//! `Table::outputs_differ` says so, which makes every answer hold however don't-care bits fall.

mod ads;
pub mod checking;
mod cost;
pub mod equivalence;
mod existence;
pub mod experiment;
mod overlap;
pub mod pds;
pub mod reduction;
mod refinement;
pub mod separating;
mod shortest;
pub mod splitting;
mod validity;

pub use ads::{Ads, AdsNode, depth_of};
pub use existence::{Decision, Policy, find_splitting_sequence};
pub use model::{Budget, OutOfBudget};
pub use overlap::label_branches;
pub use shortest::Shortest;
pub use validity::{Invalid, Part, apply};

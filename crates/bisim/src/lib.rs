//! Strong, stutter and divergence-sensitive stutter bisimulation. On a labelled transition system
//! the last two are branching bisimulation, without and with explicit divergence.
//!
//! [`groote_vaandrager`] is the algorithm that students watch; [`classes`] is the one for large
//! inputs. Each tests the other.

mod classes;
mod cycles;
mod divergence;
pub mod groote_vaandrager;
mod partition;
mod predecessors;
mod quotient;
mod signatures;
mod slices;

pub use classes::{classes, classes_with_patience};
pub use cycles::StutterCycles;
pub use divergence::{Expansion, divergent_blocks};
pub use partition::{BlockIndex, Groups, Partition};
pub use quotient::{Quotient, unmatched_initial_state};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Equivalence {
    Strong,
    Stutter,
    StutterDiv,
}

impl Equivalence {
    pub const ALL: [Self; 3] = [Self::Strong, Self::Stutter, Self::StutterDiv];
}

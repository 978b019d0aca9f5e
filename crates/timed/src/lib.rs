//! Timed refusals, after Kitouni et al. `docs/papers.md` has our reading of the definitions.
//!
//! Clocks start at 0, and there are no invariants, so time can always pass.

pub mod conformance;
mod graph;
mod reachability;
mod refusals;
pub mod regions;
pub mod simulation;
mod valuations;
mod zone;
pub mod zones;

pub use graph::{Case, Graph, GraphEdge, Split, Stuck, Subset};
pub use reachability::{reachable, reachable_after};
pub use refusals::{Offer, RefusalSets};
pub use valuations::Valuations;
pub use zone::{Difference, Limit, Zone};

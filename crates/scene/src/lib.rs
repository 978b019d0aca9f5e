//! Layout and drawing. A [`Diagram`] is laid out once; each step then dresses that [`Layout`] in a
//! [`Styling`] to get a picture, so states keep their places. Nothing here knows any theory.

mod arrow_label;
mod bars;
pub mod beamer;
mod chart;
mod diagram;
mod export;
mod flow;
mod glyphs;
mod graph;
mod lanes;
mod latex;
mod layout;
pub mod palette;
mod plane;
mod plot;
mod regions;
mod room;
mod sequence;
mod shapes;
pub mod svg;
pub mod text;
pub mod tikz;
mod timeline;
mod tree;

pub use arrow_label::LabelPart;
pub use bars::{BarRow, draw_bars};
pub use chart::{Bar, Chart, draw_charts};
pub use diagram::{Arrow, Diagram, Node};
pub use flow::{Flow, FlowEdge, FlowNode, Sink};
pub use graph::{Block, NodeStyle, Styling};
pub use lanes::{Chip, Lanes};
pub use layout::Layout;
pub use plane::{Plane, Side};
pub use plot::{Plot, Series};
pub use room::Room;
pub use sequence::{Lifeline, Message, SequenceChart};
pub use timeline::{Stretch, Timeline};
pub use tree::{TreeNode, draw_tree};

//! One folder a topic: an algorithm's events become captioned scenes, and a student's choices are
//! checked and explained. The files beside those folders are what all topics share.

mod abbreviations;
mod address;
mod by_hand;
mod chance;
mod context;
mod coordination;
mod drawing;
mod homework;
mod obstacle;
mod schedulers;
mod sequences;
mod sketch;
mod sliders;
mod stutter;
mod timed;
mod topic;
mod words;
mod workbench;

pub use coordination::{local_texts, refusal_text};
pub use homework::{SheetService, assign_ids, judge};
pub use schedulers::scheduler_text;
pub use timed::refusals_graph;
pub use topic::{batch, catalogue};
pub use workbench::{Bytes, Workbench};

/// A new topic is added here.
const TOPICS: [&topic::Topic; 5] =
    [&stutter::TOPIC, &sequences::TOPIC, &schedulers::TOPIC, &coordination::TOPIC, &timed::TOPIC];

/// The algorithms' name for an equivalence of the protocol.
pub fn equivalence(named: protocol::Equivalence) -> bisim::Equivalence {
    match named {
        protocol::Equivalence::Strong => bisim::Equivalence::Strong,
        protocol::Equivalence::Stutter => bisim::Equivalence::Stutter,
        protocol::Equivalence::StutterDiv => bisim::Equivalence::StutterDiv,
    }
}

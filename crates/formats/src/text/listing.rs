//! A model with probabilities or clocks as statements, which model text and DOT each arrange.

use std::borrow::Cow;

use model::{StateIndex, TransitionSystem};

use super::statement::Heading;
use super::write::written;

pub(crate) struct Listing<'a> {
    pub(super) heading: Heading,
    /// Has the model's name, states and pins.
    pub system: &'a TransitionSystem,
    /// The statements before the transitions, each on an indented line.
    pub preamble: String,
    /// Each with its source, its target and its label.
    pub transitions: Box<dyn Iterator<Item = (StateIndex, StateIndex, String)> + 'a>,
    /// The statements after the transitions, each on an indented line.
    pub trailer: String,
}

impl Listing<'_> {
    pub fn get_keyword(&self) -> &'static str {
        self.heading.keyword()
    }

    pub fn into_text(self) -> String {
        let transitions = self
            .transitions
            .map(|(source, target, label)| (source, target, Some(Cow::Owned(label))));
        written(self.heading, &self.preamble, self.system, transitions) + &self.trailer
    }
}

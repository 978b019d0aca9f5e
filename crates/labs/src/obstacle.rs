//! What an activity shows when it cannot go ahead.

use model::OutOfBudget;
use protocol::{Diagnostic, Figure, Rich, Shown};

use crate::context::Context;

/// Why an activity has nothing to step through.
#[derive(Clone)]
pub(crate) enum Obstacle {
    Budget,
    Said(Rich),
    Located(Diagnostic),
}

impl From<OutOfBudget> for Obstacle {
    fn from(_: OutOfBudget) -> Self {
        Self::Budget
    }
}

impl From<Rich> for Obstacle {
    fn from(message: Rich) -> Self {
        Self::Said(message)
    }
}

impl Context<'_> {
    /// What an activity came to, or else the model's `figure` with what stands in the way.
    pub fn unless_blocked(
        &self,
        shown: Result<Shown, Obstacle>,
        figure: impl FnOnce() -> Option<Figure>,
    ) -> Shown {
        let has_run_out = self.declared.borrow().has_run_out;
        self.offer_budget(has_run_out || matches!(shown, Err(Obstacle::Budget)));
        shown.unwrap_or_else(|obstacle| {
            let caption = match obstacle {
                Obstacle::Budget => "The budget ran out before the answer was found. Raise it, or \
                                     try a smaller model."
                    .into(),
                Obstacle::Said(message) => message,
                Obstacle::Located(error) => {
                    self.declared.borrow_mut().error = Some(error);
                    "This activity cannot take the text as it is. Mend it, or choose another model."
                        .into()
                }
            };
            self.watch(1, |_| self.scene("obstacle", caption, figure()))
        })
    }
}

//! How algorithms tell their caller what they are doing.

/// Hears the typed events of a run. `()` hears nothing, and then no event is even built.
pub trait Observer<Event> {
    fn notify(&mut self, event: impl FnOnce() -> Event);
}

impl<Event> Observer<Event> for () {
    #[inline]
    fn notify(&mut self, _: impl FnOnce() -> Event) {}
}

impl<Event> Observer<Event> for Vec<Event> {
    fn notify(&mut self, event: impl FnOnce() -> Event) {
        self.push(event());
    }
}

/// How far a long job has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Reading {
        bytes: usize,
        total: usize,
    },
    Composing {
        states: usize,
    },
    Refining {
        blocks: usize,
    },
    Solving,
    /// The work is done, and only the answer is left to write.
    Answering,
    /// How much of its budget a search has used.
    Searching {
        percent: u8,
    },
}

/// Where long jobs send their progress, a few times for each million units of work.
pub type Report<'a> = &'a dyn Fn(Progress);

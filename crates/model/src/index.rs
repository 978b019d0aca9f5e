//! Typed `u32` indices, so that a state is never used where an action is meant.

/// Declares a `u32` newtype that indexes flat arrays.
#[macro_export]
macro_rules! typed_index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The limits on models keep every count within `u32`.
            #[inline]
            pub fn new(index: usize) -> Self {
                debug_assert!(u32::try_from(index).is_ok());
                Self(index as u32)
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// The first `count` indices.
            #[inline]
            pub fn range(count: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone + use<> {
                (0..count as u32).map(Self)
            }
        }
    };
}

typed_index!(
    /// A state of one system.
    StateIndex
);
typed_index!(
    /// An action of one system.
    ActionIndex
);
typed_index!(
    /// One of the distinct sets of labels in a system; 0 is the empty set.
    LabelSetIndex
);

typed_index!(
    /// An input of one machine.
    InputIndex
);
typed_index!(
    /// An output of one machine.
    OutputIndex
);

typed_index!(
    /// A place where one tester meets a system.
    PortIndex
);

impl ActionIndex {
    /// The silent action, which is the first of every system.
    pub const TAU: Self = Self(0);
}

typed_index!(
    /// A clock of a timed automaton.
    ClockIndex
);

//! The topic's examples. Their texts are in `public/examples/`.

use protocol::Standing::Illustration;

use crate::topic::{Example, example};

pub(super) const ALL: &[Example] = &[
    example!(
        "sequences",
        "m1",
        "A partial machine",
        Some("Figure 1"),
        Illustration,
        "ads",
        "Four states, one undefined input, and an ADS. Reduction draws Figures 2 and 3 from it."
    ),
    example!(
        "sequences",
        "adaptive_only",
        "Adaptive only",
        None,
        Illustration,
        "pds",
        "It has an ADS, but no single sequence tells all its states apart."
    ),
    example!(
        "sequences",
        "completion_misleads",
        "Completion misleads",
        None,
        Illustration,
        "completion",
        "Adding a null loop gives it an ADS that it has no right to."
    ),
    example!(
        "sequences",
        "window",
        "Sliding-window sender",
        None,
        Illustration,
        "ads",
        "A sender with a sequence bit and two credits. Its tree needs all three kinds of split."
    ),
    example!(
        "sequences",
        "card",
        "Smart card",
        None,
        Illustration,
        "ads",
        "A card that counts wrong PINs, and can be locked and unlocked."
    ),
    example!(
        "sequences",
        "handshake",
        "Connection handshake",
        None,
        Illustration,
        "ads",
        "Like most real protocols, it answers any surprise by closing. So it has no ADS."
    ),
];

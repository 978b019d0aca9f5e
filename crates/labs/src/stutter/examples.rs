//! The topic's examples. Their texts are in `public/examples/`.

use protocol::Standing::{Illustration, Reconstructed};

use crate::topic::{Example, example};

pub(super) const ALL: &[Example] = &[
    example!(
        "stutter",
        "three_rings",
        "Three rings",
        Some("slide 5.4-62"),
        Reconstructed,
        "refine",
        "Three rings show the same colours in the same order, but one of them can get stuck."
    ),
    example!(
        "stutter",
        "lasso",
        "Lasso",
        Some("before slide 5.4-65"),
        Reconstructed,
        "divergence",
        "A state that is divergent, yet lies on no stutter cycle."
    ),
    example!(
        "stutter",
        "stutter_step",
        "A stutter step",
        Some("slide 5.4-65"),
        Reconstructed,
        "divergence",
        "A step that changes no label can still lead to another class."
    ),
    example!(
        "stutter",
        "expansion",
        "The expansion",
        Some("slide 5.4-66"),
        Reconstructed,
        "divergence",
        "One stutter cycle turns two classes into four."
    ),
    example!(
        "stutter",
        "blue",
        "Blue",
        Some("slide 5.4-72"),
        Reconstructed,
        "quotient",
        "Two stutter cycles, and three different quotients."
    ),
    example!(
        "stutter",
        "crossing",
        "Three crossing lights",
        None,
        Illustration,
        "compare",
        "A light that counts while it waits, one that does not, and one that can jam."
    ),
    example!(
        "stutter",
        "vending",
        "Two vending machines",
        None,
        Illustration,
        "compare",
        "A silent step that takes a choice away is not invisible."
    ),
    example!(
        "stutter",
        "early_choice",
        "Choosing early or late",
        None,
        Illustration,
        "traces",
        "Two machines with the same traces, which a formula tells apart."
    ),
    example!(
        "stutter",
        "peterson",
        "Peterson's mutual exclusion",
        None,
        Illustration,
        "quotient",
        "Two processes and three shared variables, seen only through who is in the critical \
         section."
    ),
    example!(
        "stutter",
        "alternating_bit",
        "Alternating-bit protocol",
        None,
        Illustration,
        "compare",
        "From outside, the protocol is a one-place buffer, as long as divergence is ignored."
    ),
];

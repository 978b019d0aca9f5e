//! The topic's examples. Their texts are in `public/examples/`.

use protocol::Standing::{AsPrinted, Illustration, Reconstructed};

use crate::topic::{Example, example};

pub(super) const ALL: &[Example] = &[
    example!(
        "schedulers",
        "application",
        "A system and three schedulers",
        Some("Figures 7 to 9 and 11"),
        Illustration,
        "apply",
        "A scheduler with a coin, a generated one and a branching one. The products are computed."
    ),
    example!(
        "schedulers",
        "blind_tester",
        "A tester who cannot know",
        Some("Figure 1"),
        Reconstructed,
        "ports",
        "The tester at port 2 sees nothing that says when to send."
    ),
    example!(
        "schedulers",
        "two_testers",
        "Two orders, one observation",
        Some("Figure 2"),
        Reconstructed,
        "ports",
        "Two systems whose runs differ, though neither tester can tell."
    ),
    example!(
        "schedulers",
        "projections",
        "Projections",
        Some("Example 1"),
        AsPrinted,
        "ports",
        "One trace with quiescence in its middle, and its class."
    ),
    example!(
        "schedulers",
        "race",
        "A race",
        Some("Figure 3"),
        Reconstructed,
        "ports",
        "Without a scheduler, the traces of one class add up to 3/2."
    ),
    example!(
        "schedulers",
        "three_plts",
        "Three PLTSs",
        Some("Figure 6"),
        Illustration,
        "relate",
        "Two give every class the same probability, by different traces. The third does not."
    ),
    example!(
        "schedulers",
        "weak",
        "Weak, but not strong",
        Some("Figures 10 and 12"),
        Reconstructed,
        "relate",
        "One well-timed input tells the two apart, yet s can mimic whatever r does."
    ),
    example!(
        "schedulers",
        "mutual",
        "Only a coin can match",
        Some("Figure 13"),
        Reconstructed,
        "relate",
        "Each mimics the other, but only with a probabilistic scheduler."
    ),
    example!(
        "schedulers",
        "lifting",
        "Lifting coins",
        Some("Figure 14"),
        Illustration,
        "normal",
        "Equivalent schedulers that flip their coins late, early and all at once."
    ),
];

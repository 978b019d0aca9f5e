//! The colours of pictures. Exports use the light ones; the site's style sheet is given both.

use protocol::{Mark, Role, Shape, Tone};

/// As 0xRRGGBB.
pub type Colour = u32;

const WHITE: Colour = 0xffffff;
const INK: Colour = 0x1d2330;
const MUTED: Colour = 0x565d70;
const EDGE: Colour = 0x747b8f;
const ACCENT: Colour = 0x2452c7;
const WRONG: Colour = 0xb42318;

/// For each tone: its line and its tint in the light theme, then both in the dark one.
const TONES: [[Colour; 4]; Tone::COUNT] = [
    [0xa84a08, 0xfff1e0, 0xf5a960, 0x3a2a1a],
    [0x0b7450, 0xe4f6ed, 0x5fd3a2, 0x16342b],
    [0x1763a0, 0xe5f0fc, 0x7ab8f5, 0x182d45],
    [0x7d3bb0, 0xf3e9fc, 0xcba0f5, 0x312346],
    [0xb02a5b, 0xfde8ef, 0xf590b4, 0x412030],
    [0x756400, 0xfaf4cf, 0xdcc95a, 0x353117],
    [0x0a6f7c, 0xdcf5f7, 0x5fd0de, 0x13343b],
    [0x555e70, 0xebedf1, 0xb4bccd, 0x2c313d],
    [0x4c7010, 0xecf6d8, 0xa8d36a, 0x28341a],
    [0x4a48b8, 0xe9e9fd, 0xaaa8fa, 0x27284d],
];

/// A class for each tone, which sets `--tone` and `--tint`.
pub fn css() -> String {
    let rule = |(index, [line, tint, dark_line, dark_tint]): (usize, [Colour; 4])| {
        format!(
            ".tone-{index}{{--tone:light-dark(#{line:06x},#{dark_line:06x});--tint:light-dark(#\
             {tint:06x},#{dark_tint:06x})}}"
        )
    };
    TONES.into_iter().enumerate().map(rule).collect()
}

pub(crate) fn line(tone: Tone) -> Colour {
    TONES[tone.index()][0]
}

/// How an export paints a shape.
pub(crate) struct Paint {
    pub fill: Option<Colour>,
    /// With its width.
    pub stroke: Option<(Colour, f64)>,
    pub dashed: bool,
    /// A wide, pale stroke under the shape, and whether it is dashed.
    pub halo: Option<(Colour, bool)>,
    pub text: Colour,
    pub quiet_text: Colour,
}

pub(crate) const HALO_WIDTH: f64 = 11.0;
/// Arrowheads show through it.
pub(crate) const HALO_OPACITY: f64 = 0.3;

pub(crate) fn paint(shape: &Shape) -> Paint {
    let [line, tint, ..] = shape.tone.map_or([MUTED, WHITE, 0, 0], |tone| TONES[tone.index()]);
    let plain =
        Paint { fill: None, stroke: None, dashed: false, halo: None, text: INK, quiet_text: MUTED };
    match (shape.role, shape.mark) {
        (Role::Region, Mark::Faint) => Paint { fill: Some(paler(tint)), ..plain },
        (Role::Region, _) => Paint { fill: Some(tint), ..plain },
        (Role::Outline, _) => Paint { stroke: Some((MUTED, 1.4)), dashed: true, ..plain },
        (Role::Edge, Mark::Lit) => Paint { stroke: Some((ACCENT, 2.6)), text: ACCENT, ..plain },
        (Role::Edge, Mark::Wrong) => Paint { stroke: Some((WRONG, 2.6)), text: WRONG, ..plain },
        (Role::Edge, Mark::Faint) => {
            Paint { stroke: Some((paler(EDGE), 1.3)), text: MUTED, ..plain }
        }
        (Role::Edge, Mark::Plain) => {
            Paint { stroke: Some(shape.tone.map_or((EDGE, 1.3), |_| (line, 1.6))), ..plain }
        }
        (Role::State, mark) => {
            let halo = match mark {
                Mark::Lit => Some((ACCENT, false)),
                Mark::Wrong => Some((WRONG, true)),
                _ => None,
            };
            Paint { fill: Some(WHITE), stroke: Some((line, 2.0)), halo, ..plain }
        }
        (Role::Badge, _) => Paint { fill: Some(INK), quiet_text: WHITE, ..plain },
        (Role::Flow, _) => Paint { fill: Some(paler(paler(line))), ..plain },
        (Role::Bar, Mark::Faint) => Paint { fill: Some(paler(paler(line))), ..plain },
        (Role::Bar, _) => Paint { fill: Some(line), ..plain },
        (Role::Text, _) => Paint { text: line, ..plain },
    }
}

/// Halfway to white.
fn paler(colour: Colour) -> Colour {
    (colour >> 1 & 0x7f7f7f) + 0x808080
}

//! Sets labels as outlines of the site's typefaces, so that an SVG export needs no installed font.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::LazyLock;

use protocol::{Label, Span, Style};
use rustc_hash::FxHashMap;

use crate::palette::{Colour, line};

/// As `web/build/glyphs.js`, which generates `glyphs.txt`, has it.
const UNITS_PER_EM: f64 = 400.0;
/// These match `markup::label`, in ems.
const SCRIPT_SCALE: f64 = 0.7;
const SUBSCRIPT_SHIFT: f64 = 1.0 / 5.0;
const SUPERSCRIPT_SHIFT: f64 = -1.0 / 3.0;

/// By id: the face's letter and the code point in hexadecimal.
static GLYPHS: LazyLock<FxHashMap<&str, Glyph>> = LazyLock::new(|| {
    let entries =
        include_str!(concat!(env!("OUT_DIR"), "/glyphs.txt")).lines().filter_map(parse_glyph);
    entries.map(|glyph| (glyph.id, glyph)).collect()
});

#[derive(Clone, Copy)]
struct Glyph {
    id: &'static str,
    /// In font units.
    advance: u32,
    /// SVG path data. It is empty for a space.
    outline: &'static str,
}

#[derive(Clone, Copy)]
#[repr(u8)]
enum Face {
    Roman = b'r',
    Italic = b'i',
    Bold = b'b',
    Sans = b's',
}

/// The glyphs of a span, and where it starts in its label. Lengths are in ems of the label's size.
struct GlyphRun {
    glyphs: Vec<Glyph>,
    colour: Colour,
    x: f64,
    y: f64,
    scale: f64,
}

/// The glyphs that a file uses, so that it defines each once.
#[derive(Default)]
pub(crate) struct GlyphSet {
    outlines: BTreeMap<&'static str, &'static str>,
}

fn parse_glyph(entry: &'static str) -> Option<Glyph> {
    let (id, rest) = entry.split_once(' ')?;
    let (advance, outline) = rest.split_once(' ').unwrap_or((rest, ""));
    Some(Glyph { id, advance: advance.parse().ok()?, outline })
}

/// The roman face has the symbols that the others lack.
fn find_glyph(face: Face, character: char) -> Option<Glyph> {
    [face, Face::Roman].into_iter().find_map(|face| {
        let id = format!("{}{:x}", face as u8 as char, character as u32);
        GLYPHS.get(id.as_str()).copied()
    })
}

fn select_face(style: Style, is_quiet: bool) -> Face {
    match style {
        Style::Italic | Style::Barred | Style::DoubleBarred => Face::Italic,
        Style::Bold => Face::Bold,
        _ if is_quiet => Face::Sans,
        _ => Face::Roman,
    }
}

/// Returns the runs and their total width, or `None` if a character has no outline.
fn shape_label(label: &Label, colour: Colour) -> Option<(Vec<GlyphRun>, f64)> {
    let mut runs: Vec<GlyphRun> = Vec::new();
    let mut width = 0.0_f64;
    for Span(words, style, tone) in &label.text.0 {
        let face = select_face(*style, label.quiet);
        let glyphs = words.chars().map(|character| find_glyph(face, character));
        let glyphs: Vec<_> = glyphs.collect::<Option<_>>()?;
        let (y, scale) = match style {
            Style::Sub => (SUBSCRIPT_SHIFT, SCRIPT_SCALE),
            Style::Sup => (SUPERSCRIPT_SHIFT, SCRIPT_SCALE),
            _ => (0.0, 1.0),
        };
        // A subscript goes under the superscript before it.
        let superscript = runs.last().filter(|previous| previous.y < 0.0 && y > 0.0);
        let x = superscript.map_or(width, |superscript| superscript.x);
        let advance: f64 = glyphs.iter().map(|glyph| f64::from(glyph.advance)).sum();
        width = width.max(x + advance * scale / UNITS_PER_EM);
        runs.push(GlyphRun { glyphs, colour: tone.map_or(colour, line), x, y, scale });
    }
    Some((runs, width))
}

impl GlyphSet {
    /// Returns `None` if a character of `label` has no outline.
    pub fn write_label(&mut self, label: &Label, colour: Colour) -> Option<String> {
        let (runs, width) = shape_label(label, colour)?;
        let size = f64::from(label.size);
        let mut out = String::new();
        for run in runs {
            let _ = write!(
                out,
                "<g fill=\"#{:06x}\" transform=\"translate({:.1} {:.1}) scale({:.5})\">",
                run.colour,
                f64::from(label.at.0) + (run.x - width / 2.0) * size,
                f64::from(label.at.1) + run.y * size,
                run.scale * size / UNITS_PER_EM,
            );
            self.write_glyphs(&run.glyphs, &mut out);
            out.push_str("</g>");
        }
        Some(out)
    }

    fn write_glyphs(&mut self, glyphs: &[Glyph], out: &mut String) {
        let mut x = 0_u64;
        for &Glyph { id, advance, outline } in glyphs {
            if !outline.is_empty() {
                self.outlines.insert(id, outline);
                let _ = write!(out, "<use xlink:href=\"#glyph-{id}\" x=\"{x}\"/>");
            }
            x += u64::from(advance);
        }
    }

    /// An id means the same outline in every file, so several files can be inlined in one page.
    pub fn write_definitions(&self) -> String {
        let mut out = String::from("<defs>\n");
        for (id, outline) in &self.outlines {
            let _ = writeln!(out, "<path id=\"glyph-{id}\" d=\"{outline}\"/>");
        }
        out + "</defs>\n"
    }
}

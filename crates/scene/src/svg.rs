//! A scene's figures as an SVG file. Colours are attributes, which every drawing program reads.
//! Labels are glyph outlines, which need no font. Each also has invisible text, for search and
//! screen readers.

use std::fmt::Write;

use protocol::{Label, Scene, Shape, markup};

use crate::export::{FALLBACK_FONT_SCALE, arranged};
use crate::glyphs::GlyphSet;
use crate::palette::{Colour, HALO_OPACITY, HALO_WIDTH, line, paint};

pub fn write(scene: &Scene) -> String {
    let (pictures, (width, height)) = arranged(scene);
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" text-anchor=\"middle\" xml:space=\"preserve\" \
         font-family=\"'STIX Two Text', 'STIX Two Math', 'Times New Roman', 'Liberation Serif', serif\">\n\
         <title>{}</title>\n",
        markup::text(&scene.caption.plain())
    );
    let mut glyphs = GlyphSet::default();
    for ((x, y), picture) in pictures {
        let _ = writeln!(out, "<g transform=\"translate({x} {y})\">");
        let mut lines: Vec<_> =
            picture.shapes.iter().map(|shape| write_shape(shape, &mut glyphs)).collect();
        lines.dedup();
        let _ = writeln!(out, "{}\n</g>", lines.join("\n"));
    }
    out + &glyphs.write_definitions() + "</svg>\n"
}

fn write_shape(shape: &Shape, glyphs: &mut GlyphSet) -> String {
    let (paint, path) = (paint(shape), &shape.path);
    let mut out = String::new();
    if let Some((halo, is_dashed)) = paint.halo {
        let dashes = if is_dashed { " stroke-dasharray=\"7 3\"" } else { "" };
        let _ = write!(
            out,
            "<path d=\"{path}\" stroke=\"#{halo:06x}\" stroke-width=\"{HALO_WIDTH}\" opacity=\"{HALO_OPACITY}\" fill=\"none\"{dashes}/>"
        );
    }
    if !path.is_empty() {
        let fill = paint.fill.map_or("none".to_owned(), |fill| format!("#{fill:06x}"));
        let stroke = paint
            .stroke
            .map(|(colour, width)| format!(" stroke=\"#{colour:06x}\" stroke-width=\"{width}\""));
        let dashes = if paint.dashed { " stroke-dasharray=\"5 4\"" } else { "" };
        let _ = write!(
            out,
            "<path d=\"{path}\" fill=\"{fill}\"{}{dashes}/>",
            stroke.unwrap_or_default()
        );
    }
    if let Some((colour, _)) = paint.stroke.filter(|_| !shape.head.is_empty()) {
        let _ = write!(out, "<path d=\"{}\" fill=\"#{colour:06x}\"/>", shape.head);
    }
    for label in &shape.labels {
        let colour = if label.quiet { paint.quiet_text } else { paint.text };
        out.push_str(&write_label(label, colour, glyphs));
    }
    out
}

fn write_label(label: &Label, colour: Colour, glyphs: &mut GlyphSet) -> String {
    let font = if label.quiet { " font-family=\"Inter, Arial, sans-serif\"" } else { "" };
    if let Some(outlines) = glyphs.write_label(label, colour) {
        let attributes = format!(" fill=\"none\"{font}");
        return outlines + &markup::label(label, &attributes, |_| String::new());
    }
    // A script without outlines, such as Chinese or Arabic, is left to the viewer's fonts, and
    // made small enough for a wide one.
    let size = (f64::from(label.size) / FALLBACK_FONT_SCALE).ceil() as u8;
    let label = &Label { size, ..label.clone() };
    let attributes = format!(" fill=\"#{colour:06x}\"{font}");
    markup::label(label, &attributes, |tone| format!(" fill=\"#{:06x}\"", line(tone)))
}

//! A scene's figures as a LaTeX document that needs only TikZ, and that pdfLaTeX compiles
//! whatever the names hold. The `tikzpicture` inside can be pasted into another document.

use std::fmt::Write;

use kurbo::{BezPath, PathEl, Point};
use protocol::{Label, Scene, Shape};

use crate::export::arranged;
use crate::latex::{self, PACKAGES};
use crate::palette::{Colour, HALO_OPACITY, HALO_WIDTH, paint};

/// Points to a pixel, which sets a state's name at about 10 points.
const SCALE: f64 = 0.55;
/// TeX's lengths end at 16,383 points, so a larger picture is scaled down to this many pixels.
const MAX_EXTENT: f64 = 12_000.0;
/// In points. TeX rejects a size that rounds to 0.
const MIN_FONT_SIZE: f64 = 0.1;

pub fn write(scene: &Scene) -> String {
    format!(
        "\\documentclass[tikz, border=3pt]{{standalone}}\n{PACKAGES}\\begin{{document}}\n{}\\end{{document}}\n",
        picture(scene)
    )
}

pub(crate) fn picture(scene: &Scene) -> String {
    let (pictures, (width, height)) = arranged(scene);
    let scale = SCALE * (MAX_EXTENT / f64::from(width.max(height))).min(1.0);
    let mut lines = Vec::new();
    for ((x, y), picture) in pictures {
        let printer = Printer { shift: (x.into(), y.into()), scale };
        lines.extend(picture.shapes.iter().map(|shape| printer.shape(shape)));
    }
    lines.dedup();
    format!(
        "\\begin{{tikzpicture}}[x=1pt, y=-1pt, every node/.style={{anchor=base, inner sep=0pt}}]\n{}\\end{{tikzpicture}}\n",
        lines.concat()
    )
}

struct Printer {
    shift: (f64, f64),
    scale: f64,
}

fn colour(rgb: Colour) -> String {
    let [_, red, green, blue] = rgb.to_be_bytes();
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

impl Printer {
    fn shape(&self, shape: &Shape) -> String {
        let paint = paint(shape);
        let pen = |rgb, width: f64| {
            format!("draw={}, line width={:.2}pt", colour(rgb), width * self.scale)
        };
        let brush = |rgb| format!("fill={}", colour(rgb));
        let halo =
            paint.halo.map(|(rgb, _)| format!("{}, opacity={HALO_OPACITY}", pen(rgb, HALO_WIDTH)));
        let mut out = String::new();
        let mut stroke = |data: &str, options: Vec<Option<String>>| {
            let options: Vec<_> = options.into_iter().flatten().collect();
            if !data.is_empty() && !options.is_empty() {
                let _ = writeln!(out, "  \\path[{}]{};", options.join(", "), self.path(data));
            }
        };
        stroke(
            &shape.path,
            vec![halo, paint.halo.and_then(|(_, is_dashed)| is_dashed.then(|| "dashed".into()))],
        );
        let outline = paint.stroke.map(|(rgb, width)| pen(rgb, width));
        stroke(
            &shape.path,
            vec![paint.fill.map(brush), outline, paint.dashed.then(|| "dashed".into())],
        );
        stroke(&shape.head, vec![paint.stroke.map(|(rgb, _)| brush(rgb))]);
        for label in &shape.labels {
            out.push_str(
                &self.label(label, if label.quiet { paint.quiet_text } else { paint.text }),
            );
        }
        out
    }

    fn point(&self, point: Point) -> String {
        let Point { x, y } = point + self.shift;
        format!("({:.1},{:.1})", x * self.scale, y * self.scale)
    }

    fn path(&self, data: &str) -> String {
        let element = |element: &PathEl| match *element {
            PathEl::MoveTo(to) => format!(" {}", self.point(to)),
            PathEl::LineTo(to) | PathEl::QuadTo(_, to) => format!(" -- {}", self.point(to)),
            PathEl::CurveTo(near, far, to) => {
                format!(
                    " .. controls {} and {} .. {}",
                    self.point(near),
                    self.point(far),
                    self.point(to)
                )
            }
            PathEl::ClosePath => " -- cycle".to_owned(),
        };
        BezPath::from_svg(data).unwrap_or_default().elements().iter().map(element).collect()
    }

    fn label(&self, label: &Label, rgb: Colour) -> String {
        // Latin Modern runs wider than the site's typeface.
        let size = (f64::from(label.size) * self.scale * 0.92).max(MIN_FONT_SIZE);
        let family = if label.quiet { "\\sffamily" } else { "" };
        format!(
            "  \\node[text={}, font={family}\\fontsize{{{size:.1}}}{{{size:.1}}}\\selectfont] at {} {{{}}};\n",
            colour(rgb),
            self.point(Point::new(label.at.0.into(), label.at.1.into())),
            latex::rich(&label.text)
        )
    }
}

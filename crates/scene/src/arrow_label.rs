//! An arrow's label: one or more lines, of which some parts may be highlighted.

use kurbo::{Point, Rect, Size};
use protocol::{Label, Mark, Rich, Shape, Span};

use crate::diagram::ARROW_LABEL_SIZE;
use crate::layout::Route;
use crate::{shapes, text};

const FIRST_LINE_HEIGHT: f64 = 18.0;
const LINE_SPACING: f64 = 21.0;
/// From the middle of a line of text down to its underline, which clears subscripts.
const UNDERLINE_OFFSET: f64 = 10.5;
/// From a route to each of the two arrows that are drawn along it.
const PARALLEL_OFFSET: f64 = 4.0;

/// A piece of a merged arrow's label. A `\n` in `text` starts a new line.
#[derive(Clone, Debug)]
pub struct LabelPart {
    pub text: Rich,
    pub is_highlighted: bool,
}

pub(crate) fn join_parts(parts: &[LabelPart]) -> Rich {
    text::joined(parts.iter().map(|part| part.text.clone()), "")
}

fn split_lines(label: &Rich) -> Vec<Rich> {
    let mut lines = Vec::new();
    let mut line = Rich::default();
    for Span(words, style, tone) in &label.0 {
        for (index, piece) in words.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
            }
            if !piece.is_empty() {
                line.0.push(Span(piece.to_owned(), *style, *tone));
            }
        }
    }
    lines.push(line);
    lines
}

fn measure_width(line: &Rich) -> f64 {
    text::width(line, ARROW_LABEL_SIZE.into())
}

pub(crate) fn measure_label(label: &Rich) -> Size {
    let lines = split_lines(label);
    let width = lines.iter().map(measure_width).fold(0.0, f64::max);
    Size::new(width + 4.0, FIRST_LINE_HEIGHT + LINE_SPACING * (lines.len() - 1) as f64)
}

fn find_line_centre(area: Rect, line: usize, line_count: usize) -> Point {
    area.center() + (0.0, LINE_SPACING * (line as f64 - (line_count - 1) as f64 / 2.0))
}

pub(crate) fn draw_label(area: Rect, label: &Rich) -> Vec<Label> {
    let lines = split_lines(label);
    let draw_line = |(index, line)| {
        shapes::label(find_line_centre(area, index, lines.len()), ARROW_LABEL_SIZE, line)
    };
    lines.iter().enumerate().map(draw_line).collect()
}

/// Draws a plain arrow and a highlighted one side by side, each with its own `parts`. The
/// highlighted parts are also underlined, so that colour is not the only cue.
pub(crate) fn draw_split_arrow(key: String, route: &Route, parts: &[LabelPart]) -> [Shape; 2] {
    let mut highlighted = Shape {
        mark: Mark::Lit,
        ..shapes::arrow(format!("{key} highlighted"), &route.curve.offset_by(PARALLEL_OFFSET))
    };
    let mut plain = shapes::arrow(key, &route.curve.offset_by(-PARALLEL_OFFSET));
    let lines = group_by_line(parts);
    for (index, line) in lines.iter().enumerate() {
        let centre = find_line_centre(route.label.unwrap_or_default(), index, lines.len());
        let line_width: f64 = line.iter().map(|part| measure_width(&part.text)).sum();
        let mut left = centre.x - line_width / 2.0;
        for part in line.iter().filter(|part| !part.text.is_empty()) {
            let right = left + measure_width(&part.text);
            let middle = Point::new(left.midpoint(right), centre.y);
            let label = shapes::label(middle, ARROW_LABEL_SIZE, &part.text);
            if part.is_highlighted {
                let underline = [left, right].map(|x| Point::new(x, centre.y + UNDERLINE_OFFSET));
                highlighted.path += &shapes::polyline(underline);
                highlighted.labels.push(label);
            } else {
                plain.labels.push(label);
            }
            left = right;
        }
    }
    [plain, highlighted]
}

/// The parts lose their tones, so that each takes the colour of its arrow.
fn group_by_line(parts: &[LabelPart]) -> Vec<Vec<LabelPart>> {
    let mut lines = Vec::new();
    let mut line: Vec<LabelPart> = Vec::new();
    for part in parts {
        for (index, mut text) in split_lines(&part.text).into_iter().enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
            }
            text.0.iter_mut().for_each(|span| span.2 = None);
            // Widths are estimates, so text that is set in one piece is spaced better.
            match line.last_mut().filter(|last| last.is_highlighted == part.is_highlighted) {
                Some(last) => last.text.append(text),
                None => line.push(LabelPart { text, is_highlighted: part.is_highlighted }),
            }
        }
    }
    lines.push(line);
    lines
}

//! The markup that a live page and a prebuilt one share. All users' text is escaped here.

use std::fmt::Write;

use html_escape::{encode_double_quoted_attribute, encode_text};

use crate::{
    Arrangement, Label, Mark, PanelBody, Picture, Rich, Role, Row, Scene, Shape, Span, Style, Tone,
};

/// Escaped for an element, without the control characters that XML forbids.
pub fn text(raw: &str) -> String {
    encode_text(raw).replace(forbidden, "\u{FFFD}")
}

/// Escaped for an attribute in double quotes.
pub fn attribute(raw: &str) -> String {
    encode_double_quoted_attribute(raw).replace(forbidden, "\u{FFFD}")
}

fn forbidden(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{FFFE}' | '\u{FFFF}')
}

fn tone_class(tone: Option<Tone>) -> String {
    tone.map_or(String::new(), |tone| format!(" tone-{}", tone.index()))
}

pub fn rich(rich: &Rich) -> String {
    let span = |Span(words, style, tone): &Span| {
        let tag = match style {
            Style::Plain if tone.is_none() => return text(words),
            Style::Plain => "span",
            Style::Italic => "i",
            Style::Bold => "b",
            Style::Sub => "sub",
            Style::Sup => "sup",
            Style::Barred => return format!("<i class=\"barred\">{}</i>", text(words)),
            Style::DoubleBarred => return format!("<i class=\"barred twice\">{}</i>", text(words)),
        };
        let class = tone.map(|_| format!(" class=\"toned{}\"", tone_class(*tone)));
        format!("<{tag}{}>{}</{tag}>", class.unwrap_or_default(), text(words))
    };
    rich.0.iter().map(span).collect()
}

pub fn shape_class(shape: &Shape) -> String {
    let role = match shape.role {
        Role::Region => "region",
        Role::Outline => "outline",
        Role::Edge => "edge",
        Role::State => "state",
        Role::Badge => "badge",
        Role::Bar => "bar",
        Role::Flow => "flow",
        Role::Text => "words",
    };
    let mark = match shape.mark {
        Mark::Plain => "",
        Mark::Faint => " faint",
        Mark::Lit => " lit",
        Mark::Wrong => " wrong",
    };
    format!("{role}{mark}{}", tone_class(shape.tone))
}

/// An SVG `text` element, with `attributes` added as they are. `toned` gives those of a coloured span.
pub fn label(label: &Label, attributes: &str, toned: fn(Tone) -> String) -> String {
    let (size, (x, y)) = (i32::from(label.size), label.at);
    let mut out = format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\"{attributes}>");
    let mut baseline = 0;
    for Span(words, style, tone) in &label.text.0 {
        let small = format!(" font-size=\"{}\"", (size * 7 + 5) / 10);
        let (offset, font) = match style {
            Style::Plain => (0, ""),
            Style::Italic | Style::Barred | Style::DoubleBarred => (0, " font-style=\"italic\""),
            Style::Bold => (0, " font-weight=\"600\""),
            Style::Sub => (size / 5, small.as_str()),
            Style::Sup => (-size / 3, small.as_str()),
        };
        let shift = match std::mem::replace(&mut baseline, offset) {
            before if before == offset => String::new(),
            // A subscript goes under the superscript before it.
            before if before < 0 && offset > 0 => {
                format!(" dx=\"{}\" dy=\"{}\"", -size * 2 / 5, offset - before)
            }
            before => format!(" dy=\"{}\"", offset - before),
        };
        let _ = write!(
            out,
            "<tspan{font}{shift}{}>{}</tspan>",
            tone.map(toned).unwrap_or_default(),
            text(words)
        );
    }
    out + "</text>"
}

pub fn labels(shape: &Shape) -> String {
    let class = |quiet| if quiet { " class=\"quiet\"" } else { "" };
    shape
        .labels
        .iter()
        .map(|one| {
            label(one, class(one.quiet), |tone| {
                format!(" class=\"toned{}\"", tone_class(Some(tone)))
            })
        })
        .collect()
}

pub fn paths(shape: &Shape) -> String {
    let mut out = String::new();
    let halo = if shape.role == Role::State { shape.path.as_str() } else { "" };
    for (class, path) in [("halo", halo), ("body", &shape.path), ("head", &shape.head)] {
        if !path.is_empty() {
            let _ = write!(out, "<path class=\"{class}\" d=\"{path}\"/>");
        }
    }
    out
}

pub fn view_box(picture: &Picture) -> String {
    let [left, top, width, height] = picture.bounds;
    format!("{left} {top} {width} {height}")
}

/// Tells the style sheet a picture's natural size.
pub fn size_style(picture: &Picture) -> String {
    format!("--width:{};--height:{}", picture.bounds[2], picture.bounds[3])
}

/// The class and style of the grid that holds a scene's figures, each at about the same scale.
pub fn figures_grid(scene: &Scene) -> (&'static str, String) {
    let class = match scene.arrangement {
        Arrangement::Row => "figures",
        Arrangement::Column => "figures stacked",
        Arrangement::Split => "figures split",
        Arrangement::Shelf => "figures shelf",
    };
    // The extra is for a title and the padding.
    let tracks = |sizes: Vec<i32>| {
        sizes.iter().map(|size| format!(" minmax(0,{}fr)", size + 40)).collect::<String>()
    };
    let (columns, rows) =
        (scene.arrangement.columns(&scene.figures), scene.arrangement.rows(&scene.figures));
    (
        class,
        format!("grid-template-columns:{};grid-template-rows:{}", tracks(columns), tracks(rows)),
    )
}

/// A still picture, coloured by the site's style sheet.
pub fn picture(picture: &Picture) -> String {
    let mut out = format!(
        "<svg class=\"picture\" viewBox=\"{}\" style=\"{}\" role=\"img\" aria-label=\"{}\">",
        view_box(picture),
        size_style(picture),
        attribute(&picture.description)
    );
    for shape in &picture.shapes {
        let name = shape.name.as_ref().map(|name| format!(" data-name=\"{}\"", attribute(name)));
        let _ = write!(out, "<g class=\"{}\"{}>", shape_class(shape), name.unwrap_or_default());
        let _ = write!(out, "{}{}</g>", paths(shape), labels(shape));
    }
    out + "</svg>"
}

/// A scene's figures, one after another, for paper and previews.
pub fn plates(scene: &Scene) -> String {
    let plate = |figure: &crate::Figure| {
        format!(
            "<figure><figcaption>{}</figcaption>{}</figure>",
            rich(&figure.title),
            picture(&figure.picture)
        )
    };
    scene.figures.iter().map(plate).collect()
}

/// The inside of a panel: its title and its body.
pub fn panel(panel: &crate::Panel) -> String {
    let body = match &panel.body {
        PanelBody::Code { lines, current } => code(lines, *current),
        PanelBody::Table { head, rows } => table(head, rows),
        PanelBody::Picture(tree) => picture(tree),
        PanelBody::Sliders(sliders) => sliders.iter().map(still_slider).collect(),
    };
    format!("<p class=\"panel-title\">{}</p>{body}", rich(&panel.title))
}

fn still_slider(slider: &crate::Slider) -> String {
    format!(
        "<label class=\"slider\"><span>{}</span><input type=\"range\" max=\"{}\" value=\"{}\" disabled><span>{}</span></label>",
        rich(&slider.label),
        slider.stops.len() - 1,
        slider.position(),
        text(&slider.value)
    )
}

fn code(lines: &[(u8, Rich)], current: Option<u32>) -> String {
    let line = |(number, (depth, words)): (u32, &(u8, Rich))| {
        let here = if Some(number) == current { " aria-current=\"step\"" } else { "" };
        format!("<li style=\"--depth:{depth}\"{here}>{}</li>", rich(words))
    };
    format!("<ol class=\"code\">{}</ol>", (0..).zip(lines).map(line).collect::<String>())
}

fn table(head: &[Rich], rows: &[Row]) -> String {
    let mut out = String::from(if head.is_empty() { "<table class=\"list\">" } else { "<table>" });
    if !head.is_empty() {
        let cells = head.iter().map(|cell| format!("<th scope=\"col\">{}</th>", rich(cell)));
        let _ = write!(out, "<thead><tr>{}</tr></thead>", cells.collect::<String>());
    }
    for row in rows {
        let current = if row.current { " aria-current=\"true\"" } else { "" };
        let _ = write!(out, "<tr class=\"row{}\"{current}>", tone_class(row.tone));
        for (column, cell) in row.cells.iter().map(rich).enumerate() {
            let _ = match column {
                0 => write!(out, "<th scope=\"row\"><span>{cell}</span></th>"),
                _ => write!(out, "<td>{cell}</td>"),
            };
        }
        out.push_str("</tr>");
    }
    out + "</table>"
}

//! What the SVG and TikZ printers share: a scene's figures as one list of placed pictures.

use protocol::{Figure, Label, Picture, Role, Scene, Shape};

type Pixels = (i32, i32);

const GAP: i32 = 24;
const TITLE_HEIGHT: i32 = 30;
/// A viewer without the site's fonts may use one that is this much wider, such as DejaVu Serif.
pub(crate) const FALLBACK_FONT_SCALE: f64 = 1.25;

/// Each picture with the shift that puts it in place, and the size of the whole.
pub(crate) fn arranged(scene: &Scene) -> (Vec<(Pixels, Picture)>, Pixels) {
    let figures: Vec<_> =
        scene.figures.iter().cloned().map(with_title).map(enclose_labels).collect();
    let (columns, rows) = (scene.arrangement.columns(&figures), scene.arrangement.rows(&figures));
    let start =
        |tracks: &[i32], track: usize| tracks[..track].iter().map(|size| size + GAP).sum::<i32>();
    let (mut size, count) = ((0, 0), figures.len());
    let place = |(index, Figure { picture, .. }): (usize, Figure)| {
        let ([left, top, width, height], (column, row)) =
            (picture.bounds, scene.arrangement.cell(index, count));
        let (x, y) =
            (start(&columns, column) + (columns[column] - width).max(0) / 2, start(&rows, row));
        size = (size.0.max(x + width), size.1.max(y + height));
        ((x - left, y - top), picture)
    };
    (figures.into_iter().enumerate().map(place).collect(), size)
}

/// The page lets a label overflow its picture, but a file would cut it off.
fn enclose_labels(mut figure: Figure) -> Figure {
    let [mut left, mut top, width, height] = figure.picture.bounds;
    let mut right = left + width;
    let mut bottom = top + height;
    for label in figure.picture.shapes.iter().flat_map(|shape| &shape.labels) {
        let (x, baseline) = label.at;
        let size = i32::from(label.size);
        let half_width = (crate::text::width(&label.text, size.into()) * FALLBACK_FONT_SCALE / 2.0)
            .ceil() as i32;
        left = left.min(x - half_width);
        right = right.max(x + half_width);
        top = top.min(baseline - size * 4 / 5);
        bottom = bottom.max(baseline + size / 3);
    }
    figure.picture.bounds = [left, top, right - left, bottom - top];
    figure
}

fn with_title(mut figure: Figure) -> Figure {
    if !figure.title.is_empty() {
        let [left, top, width, height] = figure.picture.bounds;
        let wider = (crate::text::width(&figure.title, 17.0) as i32 - width).max(0);
        figure.picture.bounds =
            [left - wider / 2, top - TITLE_HEIGHT, width + wider, height + TITLE_HEIGHT];
        let title = Label {
            at: (left + width / 2, top - 10),
            size: 17,
            quiet: false,
            text: figure.title.clone(),
        };
        figure.picture.shapes.push(Shape {
            role: Role::Text,
            labels: vec![title],
            ..Shape::default()
        });
    }
    figure
}

//! Sequences side by side: a horizontal lane of chips for each party, with links between lanes.

use kurbo::{Point, Rect};
use protocol::{Mark, Picture, Rich, Role, Shape, Tone};

use crate::layout::Curve;
use crate::{shapes, text};

const LANE: f64 = 64.0;
const CHIP: f64 = 28.0;
const TEXT: u8 = 16;

#[derive(Default)]
pub struct Lanes {
    pub titles: Vec<(Rich, Tone)>,
    pub chips: Vec<Chip>,
    /// Arrows between two chips of one column, by their places.
    pub links: Vec<(usize, usize)>,
    pub description: String,
}

#[derive(Clone, Default)]
pub struct Chip {
    pub key: String,
    pub lane: usize,
    pub column: usize,
    pub label: Rich,
    /// Written small, under it.
    pub note: Rich,
    pub tone: Option<Tone>,
    pub mark: Mark,
    /// What is hidden keeps its room.
    pub hidden: bool,
    /// By which it can be picked.
    pub name: Option<String>,
}

impl Lanes {
    pub fn draw(&self) -> Picture {
        let width = |words: &Rich| (text::width(words, TEXT.into()) + 16.0).max(36.0);
        let mut widths =
            vec![0.0; self.chips.iter().map(|chip| chip.column + 1).max().unwrap_or(0)];
        self.chips.iter().for_each(|chip| {
            widths[chip.column] = f64::max(widths[chip.column], width(&chip.label) + 12.0)
        });
        let middle = |column: usize| widths[..column].iter().sum::<f64>() + widths[column] / 2.0;
        let areas: Vec<_> = self
            .chips
            .iter()
            .map(|chip| {
                Rect::from_center_size(
                    (middle(chip.column), chip.lane as f64 * LANE),
                    (width(&chip.label), CHIP),
                )
            })
            .collect();
        let (left, right) = (
            self.titles.iter().map(|(title, _)| width(title)).fold(0.0, f64::max),
            widths.iter().sum::<f64>(),
        );
        let lane = |(index, (title, tone)): (usize, &(Rich, Tone))| Shape {
            key: format!("lane {index}"),
            role: Role::Flow,
            tone: Some(*tone),
            path: shapes::rounded(
                Rect::from_center_size((right / 2.0, index as f64 * LANE), (right, 5.0)),
                2.0,
            ),
            labels: vec![shapes::label(Point::new(-left / 2.0, index as f64 * LANE), TEXT, title)],
            ..Shape::default()
        };
        let link = |&(from, to): &(usize, usize)| {
            let rim = |own: usize, other: usize| {
                areas[own].center()
                    + (0.0, (CHIP / 2.0 + 1.0).copysign(areas[other].y0 - areas[own].y0))
            };
            Shape {
                mark: self.chips[from].mark,
                ..shapes::arrow(
                    format!("link {}", self.chips[from].key),
                    &Curve::line(rim(from, to), rim(to, from)),
                )
            }
        };
        let chip = |(chip, area): (&Chip, &Rect)| Shape {
            key: format!("chip {}", chip.key),
            tone: chip.tone,
            mark: chip.mark,
            path: shapes::rounded(*area, CHIP / 2.0),
            labels: vec![
                shapes::label(area.center(), TEXT, &chip.label),
                shapes::quiet_label(area.center() + (0.0, CHIP - 3.0), &chip.note),
            ],
            name: chip.name.clone(),
            description: format!(
                "{}: {} {}",
                self.titles[chip.lane].0.plain(),
                chip.label.plain(),
                chip.note.plain()
            ),
            ..Shape::default()
        };
        let mut all: Vec<_> = self.titles.iter().enumerate().map(lane).collect();
        all.extend(self.links.iter().filter(|&&(from, _)| !self.chips[from].hidden).map(link));
        all.extend(self.chips.iter().zip(&areas).filter(|(chip, _)| !chip.hidden).map(chip));
        let area = Rect::new(-left, -CHIP, right + 4.0, (self.titles.len() as f64 - 0.4) * LANE);
        Picture { bounds: shapes::bounds(area), description: self.description.clone(), shapes: all }
    }
}

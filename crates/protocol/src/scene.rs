//! One step of a run: its pictures, its caption, its panels and what the student can do next.

use serde::{Deserialize, Serialize};

use std::collections::BTreeMap;

use crate::{Choice, Picture, Rich, Tone};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    /// From 0.
    pub step: u32,
    pub steps: u32,
    pub scene: Scene,
    pub controls: Vec<Control>,
    pub downloads: Vec<Download>,
    /// Such as why a replay stopped short.
    pub notice: Option<String>,
    /// How the student has done over all their choices.
    pub score: Option<Score>,
    /// Whether the task's questions stand alone.
    pub is_series: bool,
    /// Only on a problem sheet.
    pub tries: Option<crate::Tries>,
    /// Whether the activity can be done by hand on this model.
    pub has_task: bool,
    pub batches: Option<Batches>,
    pub sketch: Option<crate::Sketch>,
    /// How many moves up to this step have advanced the task. It tells a new prompt from an
    /// identical one that is asked again after a mistake or a hint.
    #[serde(default)]
    pub accepted_move_count: u32,
    /// The moves that the engine made for the student in this step.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub solution_moves: Vec<Choice>,
    /// How many answers were recorded without credit because the budget ran out while they were
    /// checked. Always 0 with immediate feedback, where the student answers again.
    #[serde(default)]
    pub undecided_count: u32,
    /// Why the task cannot be answered on paper.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub paper_obstacle: Option<String>,
    /// Only in a run that is printed.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub worksheet: Option<Box<Worksheet>>,
}

/// A whole task on paper, with its solution.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Worksheet {
    pub opening: Scene,
    /// One instruction for the whole task, or every prompt of a series.
    pub parts: Vec<Turn>,
    pub solution: Vec<Rich>,
    pub ending: Scene,
}

impl Shown {
    /// Whether a control or a slider sets this option.
    pub fn declares(&self, option: &str) -> bool {
        let sets = |slider: &Slider| matches!(&slider.target, SliderTarget::Option(name) if name == option);
        let slides = |panel: &Panel| matches!(&panel.body, PanelBody::Sliders(sliders) if sliders.iter().any(sets));
        self.controls.iter().any(|control| control.name == option)
            || self.scene.panels.iter().any(slides)
    }
}

/// Work for all cores. The page adds up the batches' counts, and sends the sum as the run's `tally`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batches {
    /// The same for as long as the batches are.
    pub key: String,
    pub count: u32,
}

/// Picking a named shape sets this option to its name, and goes to this step. Without an option,
/// the name is a number of steps to go beyond that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub option: String,
    pub step: u32,
    /// Whether the player then starts by itself.
    pub plays: bool,
}

/// A button that carries a result over to another activity on the same text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Jump {
    pub label: Rich,
    pub activity: String,
    pub model: String,
    pub options: BTreeMap<String, String>,
    pub step: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// What kind of step this is, such as `split`. Lessons point to steps by this.
    pub phase: String,
    pub figures: Vec<Figure>,
    pub arrangement: Arrangement,
    /// Shown in place of pictures, or under them.
    pub sheets: Vec<Panel>,
    pub caption: Rich,
    pub verdict: Option<Verdict>,
    pub turn: Option<Turn>,
    pub probe: Option<Probe>,
    pub jumps: Vec<Jump>,
    pub panels: Vec<Panel>,
}

impl Scene {
    /// The width in pixels of a column of text, but for its margins.
    pub const COLUMN: i32 = 740;

    /// A height in pixels that suits the figures in a column of this width.
    pub fn natural_height(&self, column: i32) -> i32 {
        let (width, height) = self.arrangement.size(&self.figures);
        let titles = self.arrangement.rows(&self.figures).len() as i32
            * i32::from(self.figures.iter().any(|figure| !figure.title.is_empty()));
        (height * column / width.max(column) + 28 * titles + 36).clamp(170, 540)
    }
}

/// How a scene's figures share its area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arrangement {
    #[default]
    Row,
    Column,
    /// The first beside a column of the others.
    Split,
    /// The last under a row of the others.
    Shelf,
}

impl Arrangement {
    /// The one in which the figures come out largest in an area of `aspect`, its width over its height.
    pub fn best(figures: &[Figure], aspect: f64) -> Self {
        let shrinkage = |arrangement: &Self| {
            let (width, height) = arrangement.size(figures);
            (f64::from(width) / aspect).max(height.into()) as i64
        };
        let choices = [Self::Row, Self::Column, Self::Split, Self::Shelf];
        choices
            .into_iter()
            .take(if figures.len() > 2 { 4 } else { figures.len() })
            .min_by_key(shrinkage)
            .unwrap_or_default()
    }

    /// The column and row of the figure at `index`. The first of a split spans all rows, and the
    /// last of a shelf all columns.
    pub fn cell(self, index: usize, count: usize) -> (usize, usize) {
        match self {
            Self::Shelf if index + 1 == count => (0, 1),
            Self::Row | Self::Shelf => (index, 0),
            Self::Column => (0, index),
            Self::Split => (index.min(1), index.saturating_sub(1)),
        }
    }

    pub fn columns(self, figures: &[Figure]) -> Vec<i32> {
        let own_column = figures.iter().enumerate().rev().skip(usize::from(self == Self::Shelf));
        tracks(
            own_column
                .map(|(index, one)| (self.cell(index, figures.len()).0, one.picture.bounds[2])),
        )
    }

    pub fn rows(self, figures: &[Figure]) -> Vec<i32> {
        let own_row = figures.iter().enumerate().skip(usize::from(self == Self::Split));
        tracks(
            own_row.map(|(index, one)| (self.cell(index, figures.len()).1, one.picture.bounds[3])),
        )
    }

    pub fn size(self, figures: &[Figure]) -> (i32, i32) {
        let first = figures.first().map_or(0, |figure| figure.picture.bounds[3]);
        let last = figures.last().map_or(0, |figure| figure.picture.bounds[2]);
        (last.max(self.columns(figures).iter().sum()), first.max(self.rows(figures).iter().sum()))
    }
}

/// Each track is as large as the largest thing in it.
fn tracks(sizes: impl Iterator<Item = (usize, i32)>) -> Vec<i32> {
    let mut tracks = Vec::new();
    for (track, size) in sizes {
        tracks.resize(tracks.len().max(track + 1), 0);
        tracks[track] = size.max(tracks[track]);
    }
    tracks
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The same for as long as the states keep their places.
    pub key: String,
    pub title: Rich,
    pub picture: Picture,
    /// Whether a turn or a probe picks its states here.
    pub pickable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Right,
    Wrong,
    /// A move that was carried out, and is neither right nor wrong.
    Noted,
    Hint,
    /// The engine made this move for the student.
    Solution,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub prompt: Rich,
    pub picking: Picking,
    pub buttons: Vec<Button>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Picking {
    Nothing,
    /// Picking a state makes the choice with this verb at once.
    One {
        verb: String,
    },
    /// The student selects any number of states, then confirms the choice with this verb.
    Many {
        verb: String,
    },
    /// The student types an answer, which becomes the choice's one name.
    Typed {
        verb: String,
        placeholder: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub label: Rich,
    pub choice: Choice,
    /// Help, as opposed to an answer.
    pub quiet: bool,
    /// A question that the student must answer with yes first.
    pub caution: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub finished: bool,
    pub mistakes: u32,
    pub hints: u32,
    /// Whether the student asked for the solution.
    pub revealed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    /// What an embed's author calls it, such as `code`.
    pub id: String,
    pub title: Rich,
    pub body: PanelBody,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PanelBody {
    /// Pseudo-code: each line with its depth, and the line that the step is at.
    Code {
        lines: Vec<(u8, Rich)>,
        current: Option<u32>,
    },
    /// Without a head, it is set as a plain list.
    Table {
        head: Vec<Rich>,
        rows: Vec<Row>,
    },
    Picture(Picture),
    Sliders(Vec<Slider>),
}

/// A change keeps the step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slider {
    pub label: Rich,
    /// In rising order, with `value` among them.
    pub stops: Vec<String>,
    pub value: String,
    pub target: SliderTarget,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SliderTarget {
    Option(String),
    /// A line of the model's text, from 1, but for this many characters at either end. Unlike a
    /// span, that stays true however often the slider moves before the engine answers.
    Text {
        line: u32,
        before: u32,
        after: u32,
    },
}

impl Slider {
    pub fn position(&self) -> usize {
        self.stops.iter().position(|stop| *stop == self.value).unwrap_or(0)
    }

    pub fn set(&self, value: &str, run: &mut crate::Run) {
        let (line, before, after) = match &self.target {
            SliderTarget::Option(name) => {
                return drop(run.options.insert(name.clone(), value.to_owned()));
            }
            SliderTarget::Text { line, before, after } => {
                (*line as usize, *before as usize, *after as usize)
            }
        };
        let text = run
            .input
            .source
            .trim_start_matches('\u{FEFF}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let mut lines: Vec<_> = text.split('\n').map(str::to_owned).collect();
        if let Some(line) = lines.get_mut(line - 1) {
            let end = line.chars().skip(line.chars().count().saturating_sub(after));
            *line = line.chars().take(before).chain(value.chars()).chain(end).collect();
        }
        run.input.source = lines.join("\n");
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The first cell names the row.
    pub cells: Vec<Rich>,
    pub tone: Option<Tone>,
    pub current: bool,
}

/// Sets the run's option called `name`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub name: String,
    pub label: String,
    pub value: String,
    pub kind: ControlKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ControlKind {
    /// Values with their labels. A change starts the run again.
    Select(Vec<(String, String)>),
    /// `on` or `off`. A change keeps the step.
    Toggle,
    /// Free text. A change keeps the step.
    Search,
    /// A longer text that has a default, such as a trace. A change starts the run again.
    Line,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Download {
    pub id: String,
    pub label: String,
    pub file_name: String,
}

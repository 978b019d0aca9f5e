//! Draw mode, for every kind: a model's picture straight from its statements, and what a gesture in
//! that picture does to the text.

use formats::Document;
use formats::text::editing::{Changes, Outline, OutlineState, Section, sections};
use protocol::{
    Edited, Failure, Field, Figure, Flag, Format, Gesture, Input, Rich, Scene, Shown, Sketch,
    SketchArrow, SketchState, Spot, Style, counted,
};
use scene::{Arrow, Diagram, Layout, Node, Room, text};

/// A state that is put down lands on a grid with this many lines to a unit.
const SNAP: f64 = 4.0;
/// One that was laid out automatically is pinned about where it is.
const FINE: f64 = 20.0;
const MOST_LABELS: usize = 4;

/// One model of a text, laid out.
pub(crate) struct Board<'a> {
    /// The names of all the text's models.
    pub models: Vec<String>,
    section: Section<'a>,
    outline: Outline,
    layout: Layout,
    /// The model that the input names, if the text lacks it and another is drawn instead.
    missing_model: Option<&'a str>,
}

pub(crate) enum Undrawn {
    /// The text has mistakes, which the reader reports.
    Unreadable,
    Said(String),
}

impl<'a> Board<'a> {
    /// `document` is what `input` reads as.
    pub fn new(input: &'a Input, document: &Document) -> Result<Self, Undrawn> {
        let too_large = || Undrawn::Said(crate::drawing::too_large());
        if input.format != Format::Model {
            return Err(Undrawn::Said("Only model text can be drawn on.".to_owned()));
        }
        let mut all =
            sections(&input.source).filter(|all| !all.is_empty()).ok_or(Undrawn::Unreadable)?;
        let models: Vec<_> = all.iter().map(|one| one.name().to_owned()).collect();
        let featured = || all.iter().position(|one| one.keyword() != "scheduler");
        let chosen = models.iter().position(|name| Some(name) == input.model.as_ref());
        let missing_model = input.model.as_deref().filter(|_| chosen.is_none());
        let section = all.swap_remove(chosen.or_else(featured).unwrap_or(0));
        let outline = match section.is_composed() {
            false => section.outline(),
            true => product_outline(
                document.model(Some(section.name())).map_err(|_| Undrawn::Unreadable)?,
            ),
        };
        let outline = outline.ok_or_else(too_large)?;
        let layout = Layout::new(diagram(&outline, section.keyword()), Room::CANVAS)
            .ok_or_else(too_large)?;
        Ok(Self { models, section, outline, layout, missing_model })
    }

    pub fn name(&self) -> &str {
        self.section.name()
    }

    pub fn is_empty(&self) -> bool {
        self.outline.states.is_empty()
    }

    pub fn figure(&self) -> Figure {
        let (states, arrows) = (self.outline.states.len(), self.outline.arrows.len());
        let description =
            format!("{}: {}, {}", self.name(), counted(states, "state"), counted(arrows, "arrow"));
        let picture = self.layout.draw(&scene::Styling { description, ..self.layout.plain() });
        crate::drawing::figure(self.name(), Rich::default(), picture)
    }

    pub fn shown(&self) -> Shown {
        let figure = self.figure();
        let scene = Scene {
            phase: "draw".into(),
            caption: figure.picture.description.as_str().into(),
            figures: vec![figure],
            ..Scene::default()
        };
        Shown { steps: 1, scene, sketch: Some(self.sketch()), ..Shown::default() }
    }

    fn sketch(&self) -> Sketch {
        let kind = self.section.keyword();
        let state = |(index, (name, state)): (usize, (&String, &OutlineState))| {
            let (x, y) = self.centre(index);
            let flags = [(Flag::Initial, state.is_initial), (Flag::Final, state.is_final)];
            let flags = flags[..1 + usize::from(kind == "timed")].to_vec();
            SketchState {
                name: name.clone(),
                centre: (x as i32, y as i32),
                label: state.label.clone(),
                flags,
            }
        };
        let name = |state: usize| self.layout.diagram().nodes[state].name.clone();
        let arrow = |(arrow, labels): (&Arrow, &Vec<String>)| SketchArrow {
            key: arrow.key(),
            from: name(arrow.from),
            to: name(arrow.to),
            label: labels.join("; "),
        };
        let (state_field, arrow_field) = fields(kind);
        Sketch {
            states: self.outline.states.iter().enumerate().map(state).collect(),
            arrows: self
                .layout
                .diagram()
                .arrows
                .iter()
                .zip(self.outline.arrows.values())
                .map(arrow)
                .collect(),
            state_field,
            arrow_field,
            needs_label: kind != "kripke",
            is_fixed: self.section.is_composed(),
        }
    }

    fn centre(&self, state: usize) -> (f64, f64) {
        self.layout.nodes[state].center().into()
    }

    pub fn perform(&self, gesture: &Gesture) -> Result<Edited, Failure> {
        if let Some(name) = self.missing_model {
            let name = text::clipped(name);
            return Err(Failure::new(format!("The text no longer has a model named “{name}”.")));
        }
        let mut changes = Changes::new(&self.section, &self.outline);
        match gesture {
            Gesture::Tidy => changes.unpin_all(),
            Gesture::Move { state, by } => {
                let index = self
                    .outline
                    .states
                    .get_index_of(state)
                    .ok_or_else(|| Failure::new("That state is gone."))?;
                let (x, y) = self.centre(index);
                self.pin_others(&mut changes, Some(state));
                changes.pin(state, on_grid((x + f64::from(by.0), y + f64::from(by.1)), SNAP));
            }
            _ if self.section.is_composed() => {
                return Err(Failure::new(
                    "A composed model gets its states from its parts. Draw on one of those.",
                ));
            }
            Gesture::Add(spot) => {
                let (name, (x, y)) =
                    (changes.add_state(), spot.unwrap_or_else(|| self.free_spot()));
                self.pin_others(&mut changes, None);
                changes.pin(&name, on_grid((x.into(), y.into()), SNAP));
            }
            Gesture::Edit(edit) => changes.edit(edit)?,
        }
        Ok(changes.finish())
    }

    /// Once one state is placed by hand, the automatic layout would move the others.
    fn pin_others(&self, changes: &mut Changes, moved: Option<&String>) {
        for (index, (name, state)) in self.outline.states.iter().enumerate() {
            if state.pin.is_none() && Some(name) != moved {
                changes.pin(name, on_grid(self.centre(index), FINE));
            }
        }
    }

    /// The first, in rows of four below and beside the first state, that keeps its distance.
    fn free_spot(&self) -> Spot {
        let gap = 1.5 * Layout::GRID_UNIT;
        let origin = self.layout.nodes.first().map_or((0.0, 0.0), |_| self.centre(0));
        let mut spots = (0..).map(|count| {
            (origin.0 + gap * f64::from(count % 4), origin.1 + gap * f64::from(count / 4))
        });
        let is_free = |&spot: &(f64, f64)| {
            self.layout.nodes.iter().all(|node| !node.inflate(70.0, 70.0).contains(spot))
        };
        spots.find(is_free).map_or((0, 0), |(x, y)| (x as i32, y as i32))
    }
}

fn on_grid((x, y): (f64, f64), lines: f64) -> (f64, f64) {
    [x, y].map(|pixels| (pixels / Layout::GRID_UNIT * lines).round() / lines).into()
}

fn product_outline(model: &model::Model) -> Option<Outline> {
    let system = model.system().filter(|system| crate::drawing::Drawing::may_fit(system))?;
    sections(&formats::text::write(system))?.first()?.outline()
}

fn fields(kind: &str) -> (Option<Field>, Field) {
    let field = |title: &str, example: &str| Field { title: title.into(), example: example.into() };
    match kind {
        "kripke" => (Some(field("Labels", "a, b")), field("Action", "none")),
        "lts" => (None, field("Actions", "a, tau")),
        "mealy" => (None, field("Input / output", "a / 0, b / 1")),
        "timed" => (Some(field("Conditions", "x >= 1")), field("Label", "a [x < 3] reset x")),
        "mdp" => (None, field("Label", "a @ 0.9 reward -1")),
        "scheduler" => (None, field("Label", "?a, or tau @ 1/2")),
        "npa" => (None, field("Label", "!a, or ?x @ 1/2")),
        _ => (None, field("Label", "?a, or !x @ 1/2")),
    }
}

fn diagram(outline: &Outline, kind: &str) -> Diagram {
    let node = |(name, state): (&String, &OutlineState)| {
        let notes = [
            state.label.as_str(),
            if state.is_final { "final" } else { "" },
            if state.is_fault { "fault" } else { "" },
        ];
        let note = notes.into_iter().filter(|note| !note.is_empty()).collect::<Vec<_>>().join(", ");
        let note = if note.is_empty() && kind == "kripke" {
            "∅".into()
        } else {
            with_signs(&text::clipped(&note))
        };
        Node {
            name: name.clone(),
            title: text::name(name),
            note: note.into(),
            initial: state.is_initial,
            pin: state.pin,
        }
    };
    let arrow = |(&(from, to), labels): (&(usize, usize), &Vec<String>)| {
        let (labels, separator) =
            (labels.iter().map(|label| typeset(label)), if kind == "timed" { "; " } else { ", " });
        Arrow { from, to, label: crate::drawing::on_arrow(labels, MOST_LABELS, separator) }
    };
    Diagram {
        nodes: outline.states.iter().map(node).collect(),
        arrows: outline.arrows.iter().map(arrow).collect(),
    }
}

fn with_signs(typed: &str) -> String {
    typed.replace("<=", "≤").replace(">=", "≥").replace(" / ", "/")
}

/// A label as typed, with its names set as they are everywhere else.
fn typeset(typed: &str) -> Rich {
    let (typed, mut out) = (with_signs(&text::clipped(typed)), Rich::default());
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '\'');
    for piece in typed.split_inclusive(|c| !is_in_name(c)) {
        let word = piece.trim_end_matches(|c| !is_in_name(c));
        out.append(match word {
            "tau" => Rich::styled("τ", Style::Italic),
            "delta" => Rich::styled("δ", Style::Italic),
            "and" | "or" | "reset" | "reward" => word.into(),
            _ => text::name(word),
        });
        out.push(&piece[word.len()..], Style::Plain);
    }
    out
}

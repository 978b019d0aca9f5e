//! A task on paper. Nothing responds to a move there, so everything is given and asked at once.

use protocol::{Feedback, MAX_MOVES, Mark, PanelBody, Rich, Scene, Turn, Worksheet};

use super::replay::Replay;
use super::{Task, buttons};
use crate::context::Context;
use crate::drawing::Focus;

/// A run with this option gives a `Worksheet` in place of a step. No link or sheet stores it.
pub(crate) const PRINT_OPTION: &str = "worksheet";
/// A longer solution loses its middle, unless each step answers a prompt of a series.
const MAX_SOLUTION_STEPS: usize = 40;

/// What replaces the parts of a task on paper. `None` keeps what the screen has.
#[derive(Default)]
pub(crate) struct PaperForm {
    pub introduction: Option<Rich>,
    /// For the whole task, or for the current question of a series.
    pub prompt: Option<Rich>,
    pub scene: Option<Scene>,
}

impl PaperForm {
    pub fn from_prompt(prompt: impl Into<Rich>) -> Self {
        Self { prompt: Some(prompt.into()), ..Self::default() }
    }
}

pub(crate) fn is_printed(context: &Context) -> bool {
    context.run.options.contains_key(PRINT_OPTION)
}

/// Why `task` cannot be answered on paper. `scene` is any of its scenes.
pub(super) fn find_obstacle(task: &dyn Task, scene: &Scene) -> Option<&'static str> {
    if !task.has_goal() {
        return Some("This task is for trying moves on the screen, and has no right answer.");
    }
    if scene.figures.is_empty() && !scene.panels.iter().any(|panel| has_rows(&panel.body)) {
        return Some("The model is too large to draw.");
    }
    task.find_paper_obstacle()
}

pub(super) fn build_worksheet(task: &mut dyn Task) -> Worksheet {
    let is_series = task.is_series();
    let mut worksheet = Worksheet { opening: build_opening(task), ..Worksheet::default() };
    let mut replay = Replay::new(task, Feedback::Counted);
    let mut focus = Focus::default();
    for _ in 0..MAX_MOVES {
        let Some(turn) = replay.task.turn() else { break };
        if is_series || worksheet.parts.is_empty() {
            replay.task.conceal();
            add_part(&mut worksheet, replay.task, turn);
        }
        let Some(reply) = replay.reveal_step() else { break };
        worksheet.solution.push(reply.caption);
        focus = reply.focus;
    }
    if !is_series {
        worksheet.ending = replay.task.review(&focus);
        shorten_solution(&mut worksheet.solution);
    }
    worksheet
}

/// The introduction and the tables. The figures come with the parts.
fn build_opening(task: &dyn Task) -> Scene {
    let form = task.build_paper_form();
    let mut scene = form.scene.unwrap_or_else(|| task.scene(&Focus::default()));
    scene.panels.retain(|panel| has_rows(&panel.body));
    for panel in &mut scene.panels {
        if let PanelBody::Table { rows, .. } = &mut panel.body {
            rows.iter_mut().for_each(|row| row.current = false);
        }
    }
    let caption = form.introduction.unwrap_or_else(|| task.opening().caption);
    Scene { caption, figures: Vec::new(), ..scene }
}

fn has_rows(body: &PanelBody) -> bool {
    matches!(body, PanelBody::Table { rows, .. } if !rows.is_empty())
}

/// Adds the prompt of `turn`, and those of its figures that no earlier part has.
fn add_part(worksheet: &mut Worksheet, task: &dyn Task, turn: Turn) {
    let form = task.build_paper_form();
    let scene = form.scene.unwrap_or_else(|| task.scene(&Focus::default()));
    for mut figure in scene.figures {
        if worksheet.opening.figures.iter().any(|printed| printed.key == figure.key) {
            continue;
        }
        // A highlight is about one prompt, and the figure is printed once for all.
        for shape in figure.picture.shapes.iter_mut().filter(|shape| shape.mark == Mark::Lit) {
            shape.mark = Mark::Plain;
        }
        worksheet.opening.figures.push(figure);
    }
    worksheet.parts.push(match form.prompt {
        None => turn,
        Some(prompt) if task.is_series() => Turn { prompt, ..turn },
        Some(prompt) => buttons(prompt, Vec::new()),
    });
}

fn shorten_solution(solution: &mut Vec<Rich>) {
    if solution.len() > MAX_SOLUTION_STEPS + 1 {
        solution.splice(MAX_SOLUTION_STEPS - 1..solution.len() - 1, ["…".into()]);
    }
}

//! A sheet on paper: all that each question needs, and its solution.

use formats::text::editing::sections;
use protocol::{
    Assignment, Failure, Feedback, Figure, Goal, Input, Mode, Panel, PanelBody, Posed, Printed,
    Rich, Run, Scene, Sheet, Worksheet,
};
use scene::rich;
use scene::text::run_unabridged;

use super::SheetService;
use super::goal::solution;
use crate::Workbench;
use crate::by_hand::PRINT_OPTION;

impl SheetService {
    pub fn print(
        &mut self,
        workbench: &mut Workbench,
        sheet: &Sheet,
        name: &str,
    ) -> Result<Vec<Printed>, Failure> {
        let mut printed = Vec::new();
        for (index, posed) in self.pose(workbench, sheet, name)?.into_iter().enumerate() {
            if let Some(problem) = &posed.problem {
                return Err(Failure::new(format!("Question {}: {problem}", index + 1)));
            }
            // Paper has no tooltips, so no label is cut short. That needs a cache of its own.
            let Worksheet { opening, parts, solution, ending } =
                run_unabridged(|| match &sheet.questions[index].task {
                    Assignment::Modelling(goal) => {
                        Ok(Workbench::default().print_goal(goal, &posed))
                    }
                    _ => Workbench::default().print_task(&posed.run),
                })?;
            printed.push(Printed { posed, opening, parts, solution, ending });
        }
        Ok(printed)
    }
}

impl Workbench {
    /// Why the question of `run` cannot be answered on paper, as a sentence. It costs one frame,
    /// without the solution. A `run` that cannot be shown gives `None`: `Posed::problem` has that.
    pub(super) fn find_paper_obstacle(&mut self, run: &Run) -> Option<String> {
        if run.mode == Mode::Draw {
            return None;
        }
        let run = Run { feedback: Feedback::Free, choices: Vec::new(), ..run.clone() };
        self.step_of(&run, 0).ok()?.paper_obstacle
    }

    fn print_task(&mut self, run: &Run) -> Result<Worksheet, Failure> {
        let mut run = run.clone();
        run.options.insert(PRINT_OPTION.to_owned(), String::new());
        let shown = self.step_of(&run, 0)?;
        if let Some(worksheet) = shown.worksheet {
            return Ok(*worksheet);
        }
        let reason = shown.paper_obstacle.unwrap_or_default();
        let caption = rich!("«This question cannot be answered on paper.» {}", reason);
        Ok(Worksheet { opening: Scene { caption, ..Scene::default() }, ..Worksheet::default() })
    }

    fn print_goal(&mut self, goal: &Goal, posed: &Posed) -> Worksheet {
        let mut ending = Scene::default();
        let mut verdict = "The sheet holds no solution to draw.";
        if let Some(source) = solution(goal) {
            verdict = "This model meets every requirement.";
            ending.figures.extend(self.draw_source(source, ""));
            if ending.figures.is_empty() {
                ending.sheets.push(list_source(source, "Its text"));
            }
        }
        let opening = self.print_starting_model(&posed.run.input.source);
        Worksheet { opening, parts: Vec::new(), solution: vec![verdict.into()], ending }
    }

    /// The kind of model that is asked for, and whatever `source` has beyond its heading.
    fn print_starting_model(&mut self, source: &str) -> Scene {
        let sections = sections(source);
        let keyword = sections.iter().flatten().next().map_or("", |section| section.keyword());
        let mut scene = Scene::default();
        let mut start = "";
        if source.lines().filter(|line| !line.trim().is_empty()).count() > 1 {
            start = ", beginning with the starting model";
            scene.figures.extend(self.draw_source(source, "The starting model"));
            // The picture lacks ports, constants and comments.
            scene.sheets.push(list_source(source, "The starting model’s text"));
        }
        scene.caption = rich!("Draw {}{}.", describe_kind(keyword), start);
        scene
    }

    /// Returns `None` if the model of `source` is empty or cannot be drawn.
    fn draw_source(&mut self, source: &str, title: &str) -> Option<Figure> {
        let input = Input { source: source.to_owned(), ..Input::default() };
        let board = self.board(&input).ok().filter(|board| !board.is_empty())?;
        Some(Figure { title: title.into(), ..board.figure() })
    }
}

/// `source` as a listing, without the lines that only position its states.
fn list_source(source: &str, title: &str) -> Panel {
    let is_position = |line: &str| line.starts_with("at ") && line.ends_with(')');
    let lines = source
        .lines()
        .filter(|line| !line.trim().is_empty() && !is_position(line.trim()))
        .map(|line| (u8::from(line.starts_with([' ', '\t'])), Rich::from(line.trim())));
    let body = PanelBody::Code { lines: lines.collect(), current: None };
    Panel { id: "source".into(), title: title.into(), body }
}

/// The kind of model that has `keyword` in its heading, with its article.
fn describe_kind(keyword: &str) -> &'static str {
    match keyword {
        "kripke" => "a Kripke structure",
        "lts" => "a labelled transition system",
        "mealy" => "a Mealy machine",
        "timed" => "a timed automaton",
        "plts" => "a probabilistic labelled transition system",
        "piots" => "a probabilistic input-output transition system",
        "npa" => "an np-probabilistic automaton",
        "scheduler" => "a scheduler",
        "mdp" => "a Markov decision process",
        _ => "a model",
    }
}

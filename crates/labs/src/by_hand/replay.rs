//! Replays a student's choices in any task, and adds hints, the solution and the count of tries.
//!
//! Step 0 is the opening and step n follows the nth choice. A wrong choice is a step too, one that
//! changes nothing. Asking for the solution adds a step for each move that is left.
//!
//! While feedback is withheld, a wrong answer gives the same scene as the solution's answer, apart
//! from the caption that repeats it.

use protocol::{
    Button, Choice, Feedback, MAX_MOVES, Panel, PanelBody, Picking, Rich, Scene, Score, Shown,
    Tries, Turn, Verdict,
};
use scene::{rich, text};

use super::worksheet::{build_worksheet, find_obstacle, is_printed};
use super::{Rejection, Reply, Task, button, buttons};
use crate::context::Context;
use crate::drawing::Focus;

const HINT: &str = "hint";
const SOLVE: &str = "solve";
/// Cancels the choice before it. It is offered for a last answer that has had no feedback.
const RETRACT: &str = "retract";

pub(crate) fn replay(context: &Context, mut task: impl Task) -> Shown {
    if is_printed(context) {
        return print_task(&mut task);
    }
    run(context.step, &context.run.choices, context.run.feedback, &mut task)
}

/// For an activity that has nothing to watch but the engine taking the student's part.
pub(crate) fn watch_solution(context: &Context, mut task: impl Task) -> Shown {
    let mut shown = run(context.step, &[Choice::plain(SOLVE)], Feedback::Free, &mut task);
    (shown.score, shown.scene.turn, shown.scene.verdict) = (None, None, None);
    shown
}

fn print_task(task: &mut dyn Task) -> Shown {
    let mut shown = run(0, &[], Feedback::Free, task);
    if shown.paper_obstacle.is_none() {
        shown.worksheet = Some(Box::new(build_worksheet(task)));
    }
    shown
}

fn run(requested_step: u32, choices: &[Choice], feedback: Feedback, task: &mut dyn Task) -> Shown {
    let choices = remove_retracted(choices);
    let mut remaining = &choices[..];
    let mut replay = Replay::new(task, feedback);
    let mut shown = Shown::default();
    loop {
        let is_last = replay.is_over(remaining.is_empty());
        // Only the step that is asked for is drawn, or the last if there are fewer.
        if shown.steps == requested_step || (is_last && shown.steps < requested_step) {
            replay.render_step(shown.steps, is_last, &mut shown);
        }
        shown.steps += 1;
        if is_last {
            break;
        }
        if replay.advance(&mut remaining).is_none() {
            if shown.steps <= requested_step {
                replay.render_step(shown.steps - 1, feedback.is_free(), &mut shown);
            }
            shown.notice = Some(format!(
                "Move {} no longer fits this model, so the replay stops before it.",
                shown.steps
            ));
            break;
        }
    }
    Shown {
        score: Some(Score { finished: !replay.is_open(), ..replay.score }),
        is_series: replay.task.is_series(),
        undecided_count: replay.undecided_count,
        paper_obstacle: find_obstacle(replay.task, &shown.scene).map(str::to_owned),
        tries: (!feedback.is_free()).then(|| replay.tries()),
        ..shown
    }
}

fn remove_retracted(choices: &[Choice]) -> Vec<&Choice> {
    let mut kept = Vec::new();
    for choice in choices {
        if choice.verb == RETRACT {
            kept.pop();
        } else {
            kept.push(choice);
        }
    }
    kept
}

pub(super) struct Replay<'t> {
    pub task: &'t mut dyn Task,
    feedback: Feedback,
    reply: Reply,
    score: Score,
    tries: Tries,
    undecided_count: u32,
    accepted_move_count: u32,
    /// The moves that the engine has made since the last step.
    solution_moves: Vec<Choice>,
    /// Whether the open step has had a hint, and whether it has had a hint or a mistake.
    is_hinted: bool,
    is_late: bool,
    /// A wrong move was released, and the right one that stood in for it comes next.
    is_owing: bool,
    /// Whether an answer has been recorded while feedback is withheld.
    has_recorded: bool,
    /// While feedback is withheld: the panels as they were at first, and the scene before the last
    /// move, which stands in for a final one that would give the answer away.
    first_panels: Vec<Panel>,
    last_asked: Scene,
}

impl<'t> Replay<'t> {
    pub fn new(task: &'t mut dyn Task, feedback: Feedback) -> Self {
        let reply = task.opening();
        let first_scene = if feedback == Feedback::Withheld {
            task.scene(&reply.focus)
        } else {
            Scene::default()
        };
        Self {
            task,
            feedback,
            reply,
            score: Score::default(),
            tries: Tries::default(),
            undecided_count: 0,
            accepted_move_count: 0,
            solution_moves: Vec::new(),
            is_hinted: false,
            is_late: false,
            is_owing: false,
            has_recorded: false,
            first_panels: first_scene.panels.clone(),
            last_asked: first_scene,
        }
    }

    fn is_open(&self) -> bool {
        self.task.turn().is_some()
    }

    fn is_withheld(&self) -> bool {
        self.feedback == Feedback::Withheld
    }

    /// Whether the moves were made without feedback, so that no answer had a second try.
    fn is_deferred(&self) -> bool {
        matches!(self.feedback, Feedback::Withheld | Feedback::Released)
    }

    fn is_over(&self, is_out_of_choices: bool) -> bool {
        match self.feedback {
            _ if self.score.revealed => !self.is_open(),
            Feedback::Released => is_out_of_choices && !self.is_open(),
            _ => is_out_of_choices,
        }
    }

    /// Goes to the next step, which may consume the first of `choices`. Returns `None` if that
    /// choice does not fit.
    fn advance(&mut self, choices: &mut &[&Choice]) -> Option<()> {
        self.solution_moves.clear();
        if std::mem::take(&mut self.is_owing) {
            self.reply = Reply { verdict: Some(Verdict::Solution), ..self.follow_through()? };
            return Some(());
        }
        self.reply = match choices.split_off_first().filter(|_| !self.score.revealed) {
            None => self.reveal()?,
            Some(_) if !self.is_open() => return None,
            Some(choice) if choice.verb == SOLVE => self.reveal()?,
            Some(choice) if choice.verb == HINT => self.hint(),
            Some(choice) if self.is_withheld() => self.play_withheld(choice, choices.is_empty())?,
            Some(choice) => {
                let mut reply = self.play(choice, choices.is_empty())?.0;
                reply.caption.append(&reply.assessment);
                reply
            }
        };
        Some(())
    }

    fn hint(&mut self) -> Reply {
        (self.score.hints, self.is_late) = (self.score.hints + 1, true);
        Reply {
            verdict: Some(Verdict::Hint),
            ..self.task.hint(std::mem::replace(&mut self.is_hinted, true))
        }
    }

    /// Plays and scores `choice`. Returns its reply, and whether it completes a step.
    fn play(&mut self, choice: &Choice, is_last_choice: bool) -> Option<(Reply, bool)> {
        let mut reply = self.task.play(choice)?;
        // Version 1 allowed another try after an inexact answer, and stored both.
        if self.is_deferred() && is_last_choice && reply.rejection == Some(Rejection::Inexact) {
            reply.verdict = Some(Verdict::Wrong);
        }
        let is_undecided = self.is_deferred() && reply.rejection == Some(Rejection::Undecided);
        let is_wrong = reply.verdict == Some(Verdict::Wrong);
        let is_passed_over = is_undecided || (is_wrong && self.is_deferred());
        let is_step = self.is_step(&reply) || is_passed_over;
        self.score.mistakes += u32::from(is_wrong);
        self.undecided_count += u32::from(is_undecided);
        self.tries.steps += u32::from(is_step);
        if is_step && !is_wrong && !is_undecided {
            if self.is_late {
                self.tries.late += 1;
            } else {
                self.tries.first += 1;
            }
        }
        if is_step || reply.verdict == Some(Verdict::Noted) {
            self.accepted_move_count += 1;
        }
        self.is_late = !is_step && (self.is_late || is_wrong);
        self.is_hinted &= is_wrong;
        self.is_owing = is_passed_over && self.is_open();
        Some((reply, is_step))
    }

    /// As `play`, but the reply to an answer only repeats it.
    fn play_withheld(&mut self, choice: &Choice, is_last_choice: bool) -> Option<Reply> {
        let answer = self.describe_choice(choice);
        if is_last_choice {
            self.last_asked = self.task.scene(&self.reply.focus);
        }
        let (reply, is_step) = self.play(choice, is_last_choice)?;
        if !is_step && !reply.is_in_vain {
            return Some(reply);
        }
        if std::mem::take(&mut self.is_owing) {
            self.follow_through()?;
            self.solution_moves.clear();
        }
        self.task.conceal();
        self.has_recorded = true;
        let next = if !self.is_open() {
            "That was the last."
        } else if self.task.is_series() {
            "Here is the next."
        } else {
            "The task goes on from a right answer, whichever you gave."
        };
        Some(Reply::neutral(rich!("Recorded: {}. {}", answer, next), Focus::default()))
    }

    /// The label of the button of `choice`, or else what was typed or selected.
    fn describe_choice(&self, choice: &Choice) -> Rich {
        let Some(turn) = self.task.turn() else { return Rich::default() };
        if let Some(button) = turn.buttons.into_iter().find(|button| button.choice == *choice) {
            return button.label;
        }
        match (&choice.names[..], turn.picking) {
            ([], _) => "none".into(),
            ([typed], Picking::Typed { .. }) => typed.as_str().into(),
            (names, _) => text::listed(names.iter().map(|name| text::name(name)), 12),
        }
    }

    fn is_step(&self, reply: &Reply) -> bool {
        reply.verdict == Some(Verdict::Right) || !self.is_open()
    }

    /// A move that is neither right nor wrong, such as picking a block, gets no step of its own.
    fn solve_one(&mut self) -> Option<Reply> {
        // A solution that is wrong or is not taken changes nothing, and would be played forever.
        for _ in 0..MAX_MOVES {
            let choice = self.task.solution()?;
            let mut reply = self.task.play(&choice)?;
            self.solution_moves.push(choice);
            match reply.verdict {
                None => {}
                Some(Verdict::Wrong) => return None,
                Some(_) => {
                    reply.caption.append(&reply.assessment);
                    return Some(reply);
                }
            }
        }
        None
    }

    /// Takes one step for the student.
    fn follow_through(&mut self) -> Option<Reply> {
        loop {
            let reply = self.solve_one()?;
            if self.is_step(&reply) {
                return Some(reply);
            }
        }
    }

    /// The next step of the solution.
    pub fn reveal_step(&mut self) -> Option<Reply> {
        // The caption of a series gives the reason, and may not name the answer.
        let mut caption = Rich::default();
        if self.task.is_series() && !self.feedback.is_free() {
            caption = rich!("«Answer:» {}. ", self.describe_choice(&self.task.solution()?));
        }
        let reply = self.solve_one()?;
        caption.append(&reply.caption);
        self.tries.left += u32::from(self.is_step(&reply));
        Some(Reply { verdict: Some(Verdict::Solution), caption, ..reply })
    }

    fn reveal(&mut self) -> Option<Reply> {
        let is_first = !std::mem::replace(&mut self.score.revealed, true);
        let mut reply = self.reveal_step()?;
        if is_first && self.is_open() {
            reply.caption.append(" Next shows the rest.");
        }
        Some(reply)
    }

    fn tries(mut self) -> Tries {
        let left = std::iter::from_fn(|| self.is_open().then(|| self.follow_through())?)
            .take(MAX_MOVES)
            .count();
        Tries { left: self.tries.left + left as u32, ..self.tries }
    }

    fn render_step(&self, step: u32, is_last: bool, shown: &mut Shown) {
        shown.step = step;
        shown.scene = self.build_scene(is_last);
        shown.accepted_move_count = self.accepted_move_count;
        shown.solution_moves.clone_from(&self.solution_moves);
    }

    fn build_scene(&self, is_last: bool) -> Scene {
        let turn = self.build_turn(is_last);
        let mut scene = if self.is_withheld() {
            self.build_withheld_scene()
        } else if turn.is_none() && self.reply.verdict != Some(Verdict::Hint) {
            self.task.review(&self.reply.focus)
        } else {
            self.task.scene(&self.reply.focus)
        };
        if !self.feedback.is_free() {
            scene.jumps.clear();
            scene.probe = None;
        }
        Scene {
            phase: if self.is_open() { "turn" } else { "done" }.to_owned(),
            caption: self.reply.caption.clone(),
            verdict: self.reply.verdict,
            turn,
            ..scene
        }
    }

    fn build_withheld_scene(&self) -> Scene {
        let mut scene = if self.is_open() {
            self.task.scene(&self.reply.focus)
        } else {
            self.last_asked.clone()
        };
        if self.has_recorded {
            // A table that has changed lists the answers so far.
            scene.panels.retain(|panel| match collect_cells(panel) {
                None => true,
                cells => self.first_panels.iter().any(|first| collect_cells(first) == cells),
            });
        }
        scene
    }

    fn build_turn(&self, is_last: bool) -> Option<Turn> {
        if self.is_withheld() && !self.is_open() {
            let mut turn = buttons("Feedback is withheld for now.".into(), Vec::new());
            if self.has_recorded && self.task.has_goal() && !self.task.has_variable_length() {
                turn.buttons.push(create_quiet_button("Change this answer", RETRACT));
            }
            return Some(turn);
        }
        let takes_moves = self.feedback.is_free() || is_last && self.feedback != Feedback::Released;
        let mut turn = self.task.turn().filter(|_| takes_moves && !self.score.revealed)?;
        if self.task.has_goal() && !self.is_deferred() {
            turn.buttons.extend([create_quiet_button("Hint", HINT), self.create_solve_button()]);
        }
        Some(turn)
    }

    fn create_solve_button(&self) -> Button {
        if self.feedback.is_free() {
            return create_quiet_button("Show solution", SOLVE);
        }
        let caution =
            "You will see the solution, and the steps that are left earn nothing. Give up?";
        Button { caution: Some(caution.to_owned()), ..create_quiet_button("Give up", SOLVE) }
    }
}

fn create_quiet_button(label: &str, verb: &str) -> Button {
    Button { quiet: true, ..button(label, Choice::plain(verb)) }
}

/// The contents of a table, without its highlights. `None` for any other panel.
fn collect_cells(panel: &Panel) -> Option<Vec<&[Rich]>> {
    let PanelBody::Table { rows, .. } = &panel.body else { return None };
    Some(rows.iter().map(|row| &row.cells[..]).collect())
}

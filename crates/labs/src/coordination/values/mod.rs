//! Value iteration, sweep by sweep.

mod choosing;
mod updating;

use coordination::mdp::Solution;
use coordination::mdp::sweeps::{Sweep, Update, sweeps};
use model::StateIndex;
use protocol::{Figure, Panel, PanelBody, Rich, Scene, Shown, Style, Tone, counted};
use scene::{Plot, Series, rich, text};

use super::decisions::{Decisions, EPSILON, format_value, offer};
use super::subject::{Subject, attempt};
use crate::by_hand::replay;
use crate::chance::{decimal, format_upper_bound, rounded};
use crate::context::Context;
use crate::drawing::Focus;
use crate::obstacle::Obstacle;
use crate::words::{at_row, code_panel, table};

const MOST_SWEEPS: usize = 400;
const MAX_LISTED_ACTIONS: usize = 12;
/// Of a model that has no values, so many show why.
const VAIN_SWEEPS: usize = 12;
/// With a larger reward, the values of `MOST_SWEEPS` sweeps could overflow.
const MAX_REWARD: f64 = 1e300;
const EPSILONS: [&str; 7] = ["0.000001", "0.00001", "0.0001", "0.001", "0.01", "0.1", "1"];

const BELLMAN: &[&str] = &[
    "$V$ := 0 everywhere",
    "«repeat»",
    "  $Q$($s$, $a$) := the mean of reward + $γ$ · $V$(next)",
    "  $V$($s$) := the largest $Q$($s$, $a$), for all $s$ at once",
    "«until» $γΔ$ / (1 − $γ$) ≤ $ε$, for the largest change $Δ$",
    "«return» in each state the action of largest $Q$",
];

const PAPER: &[&str] = &[
    "$V$ := 0 and $U$ := 0 everywhere",
    "«repeat», «for each» state $s$ in turn",
    "  $U$($s$) := $V$($s$)",
    "  $V$($s$) := the largest mean of reward + $γ$ · $U$(next)",
    "«until» $Δ$ ≤ $ε$, for the largest change $Δ$",
    "«return» in each state the action of largest $Q$",
];

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let decisions = Decisions::new(subject);
        if subject.figure(&Focus::default()).is_none() {
            return show_answer(&decisions, "This model is too large to draw.");
        }
        if !decisions.mdp.choices.is_empty() && context.is_by_hand() {
            return Ok(
                match context.choose(
                    "task",
                    "Task",
                    &[("policy", "Choose a policy"), ("update", "Do a Bellman update")],
                ) {
                    "policy" => replay(context, choosing::Choosing::new(&decisions)?),
                    _ => replay(context, updating::Updating::new(&decisions)),
                },
            );
        }
        if subject.model.numbers.iter().any(|number| model::float(number).abs() > MAX_REWARD) {
            return show_answer(
                &decisions,
                "This model’s rewards are too large for floating point.",
            );
        }
        let is_paper =
            context.choose("update", "Update", &[("bellman", "Bellman"), ("paper", "As printed")])
                == "paper";
        let epsilon =
            context.slider("epsilon", rich!("$ε$"), &EPSILONS, 3).parse().unwrap_or(EPSILON);
        let solution = decisions.solution(EPSILON);
        context.declared.borrow_mut().has_run_out = matches!(solution, Err(Obstacle::Budget));
        let watch =
            Watch { decisions: &decisions, is_paper, epsilon, solution: solution.as_deref() };
        let sweeps = context
            .memo(&format!("sweeps {is_paper} {epsilon} {}", solution.is_ok()), || watch.sweeps());
        Ok(Shown {
            downloads: solution.iter().map(|_| offer()).collect(),
            ..context.watch(sweeps.len() + 2, |step| watch.scene(&sweeps, step))
        })
    })
}

/// The optimum as a table, after the `reason` why there are no sweeps to watch.
fn show_answer(decisions: &Decisions, reason: &str) -> Result<Shown, Obstacle> {
    let Subject { context, model } = decisions.subject;
    let solution = decisions.solution(EPSILON)?;
    let summary = rich!(
        "{} The values of its {} are solved to within {}, and {}.",
        reason,
        counted(solution.values.len(), "state"),
        rounded(EPSILON, 6),
        decisions.format_equation(&solution, model.initial())
    );
    let sentences = [summary].into_iter().chain(decisions.describe_fault_probability(&solution));
    let scene = Scene {
        sheets: vec![decisions.answer(&solution)],
        ..context.scene("done", text::joined(sentences, " "), None::<Figure>)
    };
    Ok(Shown { downloads: vec![offer()], ..context.watch(1, |_| scene) })
}

struct Watch<'a> {
    decisions: &'a Decisions<'a>,
    is_paper: bool,
    epsilon: f64,
    solution: Result<&'a Solution, &'a Obstacle>,
}

impl Watch<'_> {
    fn discount(&self) -> f64 {
        model::float(&self.decisions.subject.model.discount)
    }

    /// The state that is furthest from the optimum, and how far.
    fn error(&self, sweep: &Sweep) -> Option<(StateIndex, f64)> {
        let errors = sweep
            .values
            .iter()
            .zip(&self.solution.ok()?.values)
            .map(|(value, optimum)| (value - optimum).abs());
        self.decisions.mdp.states().zip(errors).rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// How far the solution's own values may be from the optimum.
    fn get_solution_error(&self) -> f64 {
        if self.solution.is_ok_and(|solution| solution.exact.is_some()) { 0.0 } else { EPSILON }
    }

    /// Whether the values of `sweep` are certainly within ε of the optimum.
    fn is_within_epsilon(&self, sweep: &Sweep) -> bool {
        match self.error(sweep) {
            None => false,
            Some((_, error)) if error + self.get_solution_error() <= self.epsilon => true,
            Some((_, error)) if error - self.get_solution_error() > self.epsilon => false,
            Some(_) => {
                let has_bound = !self.is_paper && self.discount() < 1.0;
                has_bound && sweep.error_bound(self.discount()) <= self.epsilon
            }
        }
    }

    /// With discount 1 a small change proves nothing, so the sweeps are held against the certified values.
    fn stops(&self, sweep: &Sweep) -> bool {
        match self.is_paper {
            true => sweep.change <= self.epsilon,
            false if self.discount() < 1.0 => sweep.error_bound(self.discount()) <= self.epsilon,
            false => sweep.change == 0.0 || self.is_within_epsilon(sweep),
        }
    }

    fn sweeps(&self) -> Vec<Sweep> {
        let (mut all, update) =
            (Vec::new(), if self.is_paper { Update::Paper } else { Update::Bellman });
        for sweep in sweeps(&self.decisions.mdp, update).take(if self.solution.is_ok() {
            MOST_SWEEPS
        } else {
            VAIN_SWEEPS
        }) {
            all.push(sweep);
            if self.stops(&all[all.len() - 1]) {
                break;
            }
        }
        all
    }

    fn scene(&self, sweeps: &[Sweep], step: usize) -> Scene {
        let (decisions, last) = (self.decisions, &sweeps[sweeps.len() - 1]);
        let (phase, line, caption, figure, panel) = match step
            .checked_sub(1)
            .map(|index| sweeps.get(index))
        {
            None => {
                let caption = rich!(
                    "A state’s value is the most reward that can be expected from it, where \
                         each step’s delay costs a factor $γ$ = {}. The first guess is 0 \
                         everywhere.",
                    decimal(&decisions.subject.model.discount)
                );
                ("start", 0, caption, decisions.draw_policy(&Vec::new(), |_| "0".into(), &[]), None)
            }
            Some(Some(sweep)) => {
                let (state, caption) =
                    self.swept(sweep, step, step.checked_sub(2).map(|before| &sweeps[before]));
                (
                    "sweep",
                    3,
                    caption,
                    self.draw_sweep(sweep, &[state]),
                    Some(self.worths(sweep, state)),
                )
            }
            Some(None) => {
                let figure = match self.solution {
                    Ok(solution) if !self.is_paper => decisions.draw_solution(solution),
                    _ => self.draw_sweep(last, &[]),
                };
                (
                    "done",
                    5,
                    self.ending(last, sweeps.len()),
                    figure,
                    self.solution.ok().map(|solution| decisions.answer(solution)),
                )
            }
        };
        let code = code_panel("Value iteration", if self.is_paper { PAPER } else { BELLMAN }, line);
        Scene {
            panels: panel.into_iter().chain([self.plot(sweeps, step), code]).collect(),
            ..decisions.subject.context.scene(phase, caption, figure)
        }
    }

    fn draw_sweep(&self, sweep: &Sweep, lit: &[StateIndex]) -> Option<Figure> {
        self.decisions.draw_policy(
            &sweep.policy,
            |state| rounded(sweep.values[state.index()], 3),
            lit,
        )
    }

    /// About a state whose action changes, or else the one whose value changes most.
    fn swept(&self, sweep: &Sweep, number: usize, before: Option<&Sweep>) -> (StateIndex, Rich) {
        let (decisions, old) = (self.decisions, |state: StateIndex| {
            before.map_or(0.0, |before| before.values[state.index()])
        });
        let flips = |state: StateIndex| {
            before.is_some_and(|before| before.policy[state.index()] != sweep.policy[state.index()])
        };
        let change = |state: StateIndex| (sweep.values[state.index()] - old(state)).abs();
        let state = decisions
            .mdp
            .states()
            .rev()
            .max_by(|&a, &b| flips(a).cmp(&flips(b)).then(change(a).total_cmp(&change(b))))
            .unwrap_or_default();
        let (from, to) = (rounded(old(state), 6), rounded(sweep.values[state.index()], 6));
        let news = match sweep.policy[state.index()] {
            Some(choice) if flips(state) => rich!(
                "In {} the best action is now {}, worth {}.",
                decisions.subject.state(state),
                decisions.action(choice),
                to
            ),
            Some(choice) if sweep.change > 0.0 => rich!(
                "{} moves most, from {} to {}, by way of {}.",
                decisions.value_of(state),
                from,
                to,
                decisions.action(choice)
            ),
            _ => "No value changes, to the precision of floating point.".into(),
        };
        let has_bound = !self.is_paper && self.discount() < 1.0 && sweep.change > 0.0;
        let bound = has_bound.then(|| {
            rich!(
                " With $Δ$ = {}, no value is further than {} from the optimum.",
                rounded(sweep.change, 6),
                format_upper_bound(sweep.error_bound(self.discount()))
            )
        });
        (state, rich!("Sweep {}. {}{}", number.to_string(), news, bound.unwrap_or_default()))
    }

    fn ending(&self, last: &Sweep, count: usize) -> Rich {
        let solution = match self.solution {
            Ok(solution) => solution,
            Err(Obstacle::Said(refusal)) => return refusal.clone(),
            Err(_) => return "The budget ran out before these values could be certified.".into(),
        };
        let sweeps = counted(count, "sweep");
        if let Some(mistake) = self.describe_early_stop(last, solution) {
            return rich!("After {} {}", sweeps, mistake);
        }
        let start = self.decisions.subject.model.initial();
        let optimum = self.decisions.format_equation(solution, start);
        let mut sentences = vec![if self.is_within_epsilon(last) {
            rich!("After {} every value is within $ε$ of the optimum, where {}.", sweeps, optimum)
        } else {
            rich!(
                "After {} the values are still not provably within $ε$. Policy iteration gives the \
                 optimum, with {}.",
                sweeps,
                optimum
            )
        }];
        if self.is_paper && last.policy != solution.policy {
            sentences.push(rich!(
                "The blue arrows are the best actions of the last sweep, which differ from the \
                 optimal policy in the table."
            ));
        } else if !self.decisions.mdp.choices.is_empty() {
            sentences.push("The blue arrows are the optimal policy.".into());
            sentences.extend(self.decisions.describe_fault_probability(solution));
        }
        text::joined(sentences, " ")
    }

    /// Returns `None` unless the printed algorithm stops at `last` with an error above ε.
    fn describe_early_stop(&self, last: &Sweep, solution: &Solution) -> Option<Rich> {
        let (state, error) = self.error(last)?;
        if !self.is_paper || !self.stops(last) || error - self.get_solution_error() <= self.epsilon
        {
            return None;
        }
        // Only a later state is read before its old value has been copied.
        let mdp = &self.decisions.mdp;
        let reads_stale_value =
            mdp.model.system.graph.transitions().any(|(source, edge)| {
                edge.target > source && !mdp.choices_of(edge.target).is_empty()
            });
        Some(rich!(
            "it stops with {} = {}, and the answer is {}. It {}took a small change for a small error.",
            self.decisions.value_of(state),
            rounded(last.values[state.index()], 6),
            format_value(solution, state, 7),
            if reads_stale_value { "read values that were two sweeps old, and " } else { "" }
        ))
    }

    fn worths(&self, sweep: &Sweep, current: StateIndex) -> Panel {
        let row = |state: StateIndex| {
            let worth = |choice: u32| {
                let style = if sweep.policy[state.index()] == Some(choice) {
                    Style::Bold
                } else {
                    Style::Plain
                };
                rich!(
                    "{}\u{A0}{}",
                    self.decisions.action(choice),
                    Rich::styled(&rounded(sweep.worths[choice as usize], 4), style)
                )
            };
            let mut choices: Vec<_> = self.decisions.mdp.choices_of(state).collect();
            if choices.len() > MAX_LISTED_ACTIONS {
                choices.sort_by_key(|&choice| sweep.policy[state.index()] != Some(choice));
            }
            vec![
                self.decisions.subject.state(state),
                text::cut_short(choices.into_iter().map(worth), MAX_LISTED_ACTIONS, ",  "),
            ]
        };
        let states: Vec<_> = self
            .decisions
            .mdp
            .states()
            .filter(|&state| sweep.policy[state.index()].is_some())
            .collect();
        at_row(
            table(
                "values",
                "Q-values",
                &["State", "Each action, and its worth"],
                states.iter().copied().map(row),
            ),
            states.iter().position(|&state| state == current),
        )
    }

    /// On a logarithmic scale, where a steady factor is a straight line.
    fn plot(&self, sweeps: &[Sweep], shown: usize) -> Panel {
        let top =
            sweeps.iter().map(|sweep| sweep.change).fold(1.0, f64::max).min(1e300).log10().ceil();
        let bottom = self.epsilon.log10().round() - 2.0;
        let (height, across) = (
            |size: f64| (size.max(1e-300).log10() - bottom) / (top - bottom),
            |count: usize| count as f64 / sweeps.len() as f64,
        );
        let points = sweeps
            .iter()
            .take(shown)
            .enumerate()
            .map(|(index, sweep)| (across(index + 1), height(sweep.change)));
        let enough = if self.is_paper {
            self.epsilon
        } else {
            self.epsilon * (1.0 - self.discount()) / self.discount()
        };
        let powers = (bottom as i32..=top as i32).step_by(((top - bottom) as usize).div_ceil(5));
        let plot = Plot {
            series: vec![Series {
                name: if enough > 0.0 { "stop".into() } else { rich!("$Δ$") },
                tone: Tone::nth(2),
                points: points.collect(),
                goal: (enough > 0.0).then(|| height(enough).clamp(0.0, 1.0)),
            }],
            x_ticks: [0, sweeps.len()].map(|count| (across(count), count.to_string())).into(),
            y_ticks: powers
                .map(|power| {
                    (
                        (f64::from(power) - bottom) / (top - bottom),
                        format!("1e{power}").replace('-', "−"),
                    )
                })
                .collect(),
            x_title: "sweeps".into(),
            description: "The largest change in each sweep".into(),
        };
        Panel {
            id: "convergence".into(),
            title: rich!("The largest change, Δ"),
            body: PanelBody::Picture(plot.draw()),
        }
    }
}

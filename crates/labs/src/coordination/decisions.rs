//! An MDP as this topic's activities show it: its solution, its picture and its tables.

use std::rc::Rc;

use coordination::mdp::faults::{FaultProbability, compute_fault_probability};
use coordination::mdp::{Mdp, Policy, Refusal, Solution};
use model::{Edge, OutOfBudget, Probabilistic, StateIndex};
use protocol::{Download, Failure, Figure, Panel, Rich, csv_line};
use scene::{rich, text};

use super::subject::Subject;
use crate::chance::{self, fits_float, format_rounded, format_scientific, rounded};
use crate::context::Context;
use crate::drawing::Focus;
use crate::obstacle::Obstacle;
use crate::words::{MOST_ROWS, table};

pub(super) const EPSILON: f64 = 1e-6;

pub(super) struct Decisions<'a> {
    pub subject: Subject<'a>,
    pub mdp: Mdp<'a>,
}

pub fn refusal_text(model: &Probabilistic, refusal: Refusal) -> String {
    let (state, problem) = match refusal {
        Refusal::EarnsForever(state) => (state, "can stay on a cycle that earns forever"),
        Refusal::LosesForever(state) => (state, "cannot leave a cycle that loses forever"),
        Refusal::NeverEnds(state) => (state, "never comes to an end, and earns or loses forever"),
        Refusal::Swings(state) => {
            (state, "can stay on a cycle whose gains and losses cancel, and never settle")
        }
        Refusal::TooFine => {
            return "Floating point cannot certify values of this size to within ε, and the exact \
                    values are over the budget. Scale the rewards down, or choose a lower discount."
                .to_owned();
        }
        Refusal::OutOfBudget => {
            return "The budget ran out before the values could be certified. Raise it, or lower \
                    the discount."
                .to_owned();
        }
    };
    format!(
        "With discount 1 there is no value to give: a run from {} {problem}. Choose a discount \
         below 1.",
        text::clipped(&model.system.state_name(state))
    )
}

/// The optimal value of `state`, with at most `decimal_count` decimals, and none that `EPSILON`
/// leaves uncertain.
pub(super) fn format_value(solution: &Solution, state: StateIndex, decimal_count: usize) -> String {
    match &solution.exact {
        Some(exact) => format_rounded(&exact[state.index()], decimal_count),
        None => rounded(solution.values[state.index()], decimal_count.min(6)),
    }
}

impl<'a> Decisions<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        Self { subject, mdp: Mdp::new(subject.model) }
    }

    pub fn solution(&self, epsilon: f64) -> Result<Rc<Solution>, Obstacle> {
        let found = self.subject.context.budgeted(&format!("solution {epsilon}"), |budget| {
            self.mdp.solve(epsilon, budget).map(Rc::new)
        });
        Rc::unwrap_or_clone(found).map_err(|refusal| match refusal {
            Refusal::OutOfBudget => Obstacle::Budget,
            _ => Obstacle::Said(refusal_text(self.subject.model, refusal).into()),
        })
    }

    /// A sentence on the probability that the optimal policy reaches a fault state. Returns `None`
    /// if the model has none.
    pub fn describe_fault_probability(&self, solution: &Solution) -> Option<Rich> {
        let Subject { context, model } = self.subject;
        let faults = match model.faults[..] {
            [] => return None,
            [fault] => rich!("the fault state {}", self.subject.state(fault)),
            _ => "a fault state".into(),
        };
        let found = context.budgeted("fault probability", |budget| {
            compute_fault_probability(&self.mdp, &solution.policy, budget)
        });
        let probability = match &*found {
            Ok(FaultProbability::Exact(exact)) => chance::decimal(exact),
            Ok(FaultProbability::Approximate(estimate)) if *estimate < 1e-7 => {
                "below 0.000001".into()
            }
            Ok(FaultProbability::Approximate(estimate)) => rich!("≈ {}", rounded(*estimate, 6)),
            Err(OutOfBudget) => {
                context.declared.borrow_mut().has_run_out = true;
                return Some(rich!(
                    "The budget ran out before the probability of reaching {} was found.",
                    faults
                ));
            }
        };
        Some(rich!("The policy reaches {} with probability {}.", faults, probability))
    }

    pub fn action(&self, choice: u32) -> Rich {
        chance::action(self.subject.model, self.mdp.choices[choice as usize].action)
    }

    /// "V(s₀)".
    pub fn value_of(&self, state: StateIndex) -> Rich {
        rich!("$V$({})", self.subject.state(state))
    }

    /// "V(s₀) = 0.9", or with ≈ where `solution` is known only to within `EPSILON`.
    pub fn format_equation(&self, solution: &Solution, state: StateIndex) -> Rich {
        let sign = if solution.exact.is_some() { "=" } else { "≈" };
        rich!("{} {} {}", self.value_of(state), sign, format_value(solution, state, 7))
    }

    /// With the transitions of `policy` highlighted, and `format_reading` on each state.
    pub fn draw_policy(
        &self,
        policy: &Policy,
        format_reading: impl Fn(StateIndex) -> String,
        lit: &[StateIndex],
    ) -> Option<Figure> {
        self.subject.figure(&Focus::default())?;
        let transitions = policy.iter().flatten().flat_map(|&choice| {
            let source = self.mdp.choices[choice as usize].state;
            let transitions = self.mdp.transitions(choice);
            transitions.map(move |one| (source, Edge { action: one.action, target: one.target }))
        });
        let readings = self.mdp.states().map(|state| (state, format_reading(state))).collect();
        let focus = Focus::on(lit).with_transitions(&self.subject.model.system, transitions);
        self.titled(&Focus { readings, ..focus })
    }

    pub fn draw_solution(&self, solution: &Solution) -> Option<Figure> {
        self.draw_policy(&solution.policy, |state| format_value(solution, state, 3), &[])
    }

    pub fn titled(&self, focus: &Focus) -> Option<Figure> {
        let figure = self.subject.figure(focus)?;
        Some(Figure { title: chance::build_legend(self.subject.model), ..figure })
    }

    /// A large model's states can be searched by name.
    pub fn answer(&self, solution: &Solution) -> Panel {
        let system = &self.subject.model.system;
        let wanted = if system.state_count() > MOST_ROWS {
            self.subject.context.search("find", "Find a state")
        } else {
            ""
        };
        let row = |state: StateIndex| {
            let exact = solution.exact.as_ref().map(|exact| {
                chance::chance(&exact[state.index()]).plain().replace('-', "−").into()
            });
            let action =
                solution.policy[state.index()].map_or("ends".into(), |choice| self.action(choice));
            [self.subject.state(state), action, format_value(solution, state, 6).into()]
                .into_iter()
                .chain(exact)
                .collect()
        };
        let rows =
            system.states().filter(|&state| system.state_name(state).contains(wanted)).map(row);
        table(
            "values",
            "The optimum",
            &["State", "Action", "Value", "Exactly"][..3 + usize::from(solution.exact.is_some())],
            rows,
        )
    }
}

pub(super) fn offer() -> Download {
    Download {
        id: "policy".into(),
        label: "Policy and values (.csv)".into(),
        file_name: "policy.csv".into(),
    }
}

pub(super) fn download(context: &Context, _: &str) -> Result<String, Failure> {
    let model =
        context.model.probabilistic().ok_or_else(|| Failure::new("There is no such download."))?;
    let decisions = Decisions::new(Subject { context, model });
    let solution = decisions.solution(EPSILON).map_err(|obstacle| match obstacle {
        Obstacle::Budget => Failure::budget_exhausted(refusal_text(model, Refusal::OutOfBudget)),
        _ => Failure::new("This model has no certified values."),
    })?;
    let row = |state: StateIndex| {
        let action = solution.policy[state.index()].map_or("", |choice| {
            model.system.action_name(decisions.mdp.choices[choice as usize].action)
        });
        let value = match solution.exact.as_ref().map(|exact| &exact[state.index()]) {
            Some(exact) if !fits_float(exact) => format_scientific(exact, 14),
            _ => solution.values[state.index()].to_string(),
        };
        csv_line([&*model.system.state_name(state), action, &value])
    };
    Ok(std::iter::once(csv_line(["state", "action", "value"]))
        .chain(decisions.mdp.states().map(row))
        .collect())
}

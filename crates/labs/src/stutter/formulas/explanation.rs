//! Why a subformula has its value in a state: a path where one shows it, and otherwise a sentence.

use logic::{Evidence, Run};
use model::formula::{Binary, Modality, Part, Unary};
use model::{Budget, Kind, OutOfBudget, StateIndex, TransitionSystem};
use protocol::{Panel, Rich};
use scene::{rich, text};

use super::checked::Checked;
use crate::context::Context;
use crate::drawing::{Focus, list_steps};
use crate::stutter::listing::{MAX_INLINE_LENGTH, build_listing};
use crate::words::Words;

pub(in crate::stutter) type EvidenceResult = Result<Option<Evidence>, OutOfBudget>;

/// The path of an [`Evidence`]. The default has no states, and stands for no evidence.
#[derive(Default)]
pub(in crate::stutter) struct EvidencePath {
    pub states: Vec<StateIndex>,
    /// The index of the part that the path decides. Its operator determines the path's actions.
    part: usize,
}

/// For paths that only illustrate a caption. They are searched again for every frame.
pub(in crate::stutter) fn create_example_budget() -> Budget<'static> {
    Budget::normal().share(10)
}

impl Checked {
    /// A sentence on why a part has its value in a state, and the steps that show it.
    pub fn explained(
        &self,
        system: &TransitionSystem,
        part: usize,
        state: StateIndex,
        budget: &mut Budget,
    ) -> (Rich, EvidencePath) {
        let evidence = self.evidence(system, part, state, budget);
        self.describe_evidence(system, part, state, &evidence, MAX_INLINE_LENGTH)
    }

    /// As `explained`, for a known `evidence`. A path over `max_length` states is abbreviated.
    pub fn describe_evidence(
        &self,
        system: &TransitionSystem,
        part: usize,
        state: StateIndex,
        evidence: &EvidenceResult,
        max_length: usize,
    ) -> (Rich, EvidencePath) {
        let Evidence { part, run } = match evidence {
            Ok(Some(evidence)) => evidence,
            Ok(None) => {
                return (self.describe_without_path(system, part, state), EvidencePath::default());
            }
            Err(OutOfBudget) => {
                return (
                    "The budget ran out before a path was found.".into(),
                    EvidencePath::default(),
                );
            }
        };
        let words = Words(system);
        let (verb, claim) = match *self.formula.part(*part) {
            Part::Unary(Unary::All, path) => ("breaks", path),
            Part::Unary(Unary::Exists, path) => ("satisfies", path),
            Part::Modal(Modality { is_box: true, .. }, _) => ("breaks", *part),
            _ => ("shows", *part),
        };
        let subject = match (&run.states[..], run.returns) {
            ([only], None) if claim == *part => rich!("The empty path from {}", words.state(*only)),
            ([only], None) => rich!("Every path from {}", words.state(*only)),
            _ => rich!("The path {}", describe_run(words, run, max_length)),
        };
        let mut sentence = rich!("{} {} {}.", subject, verb, self.written(system, claim));
        let steps = walk(run);
        if let [.., last, _] = steps[..]
            && system.graph.edges(last).is_empty()
        {
            sentence.append(rich!(" {} is terminal, so the path stays there.", words.state(last)));
        }
        (sentence, EvidencePath { states: steps, part: *part })
    }

    /// Adds the transitions along `path` whose actions its part allows to `focus`.
    pub fn highlight_path(
        &self,
        system: &TransitionSystem,
        focus: Focus,
        path: &EvidencePath,
    ) -> Focus {
        let states = &path.states;
        if system.kind == Kind::Kripke {
            return focus.along(states);
        }
        match self.formula.part(path.part) {
            Part::Unary(Unary::Step(action), _) | Part::Binary(Binary::Through(action), ..) => {
                focus.along_weak_step(system, states, *action)
            }
            Part::Unary(Unary::Diverges, _) => focus.along_silent_path(system, states),
            Part::Modal(Modality { actions, .. }, _) => {
                let edges = list_steps(states).flat_map(|(source, target)| {
                    let allowed = system
                        .steps(source)
                        .filter(move |edge| edge.target == target && actions.contains(edge.action));
                    allowed.map(move |edge| (source, edge))
                });
                focus.with_edges(system, edges)
            }
            // A path quantifier allows every action.
            _ => focus.along(states),
        }
    }

    /// The reason for a part that has neither a witness nor a counterexample in `state`.
    fn describe_without_path(
        &self,
        system: &TransitionSystem,
        part: usize,
        state: StateIndex,
    ) -> Rich {
        let words = Words(system);
        let written = |inner| self.written(system, inner);
        let here = words.state(state);
        match *self.formula.part(part) {
            Part::Unary(Unary::All, path) => {
                rich!("Every path from {} satisfies {}.", here, written(path))
            }
            Part::Unary(Unary::Exists, path) => {
                rich!("No path from {} satisfies {}.", here, written(path))
            }
            Part::Unary(Unary::Step(action), goal) => rich!(
                "{} has no step on {} to a state with {}.",
                here,
                words.action(action),
                written(goal)
            ),
            Part::Unary(Unary::Diverges, through) => rich!(
                "From {}, silent steps cannot go on forever through states with {}.",
                here,
                written(through)
            ),
            Part::Binary(Binary::Through(action), through, goal) => rich!(
                "From {}, no silent steps through states with {}, and then {}, lead to one with \
                 {}.",
                here,
                written(through),
                words.action(action),
                written(goal)
            ),
            Part::Modal(ref modality, goal) => rich!(
                "No {} from {} that matches {} leads to a state where {} is {}.",
                if modality.is_repeated { "path" } else { "step" },
                here,
                self.write_operator(system, part),
                written(goal),
                (!modality.is_box).to_string()
            ),
            Part::Label(_) => rich!("{} is labelled {}.", here, words.labels(state)),
            Part::Constant(value) => format!("The constant is {value} in every state.").into(),
            ref other => {
                let value =
                    |inner| rich!("{} is {}", written(inner), self.holds(inner, state).to_string());
                rich!("In {}, {}.", here, text::joined(other.operands().map(value), " and "))
            }
        }
    }
}

pub(in crate::stutter) fn walk(run: &Run) -> Vec<StateIndex> {
    run.states.iter().copied().chain(run.returns.map(|at| run.states[at])).collect()
}

/// "s₀ → s₁ → s₂ → s₁ → …". A run of over `max_length` states is abbreviated.
pub(in crate::stutter) fn describe_run(words: Words, run: &Run, max_length: usize) -> Rich {
    let write_path = |states: &[StateIndex]| {
        if run.states.len() > max_length {
            words.abbreviate_path(states)
        } else {
            words.path(states)
        }
    };
    let Some(cycle_start) = run.returns else { return write_path(&run.states) };
    let entry = run.states[cycle_start];
    let lasso = rich!("{} → {} → …", write_path(&run.states), words.state(entry));
    if run.states.iter().filter(|&&state| state == entry).count() == 1 {
        return lasso;
    }
    // The last state alone does not tell at which of its occurrences the cycle starts.
    rich!("{}, whose cycle is {},", lasso, write_path(&walk(run)[cycle_start..]))
}

/// Every state of `run`, with its labels or with the actions that lead to the next.
pub(super) fn list_run(context: &Context, run: &Run) -> Panel {
    let (system, words) = (context.system, Words(context.system));
    let states = walk(run);
    let build_cells = |index: usize| {
        let state = states[index];
        let mut name = words.state(state);
        if let Some(cycle_start) = run.returns.filter(|_| index == run.states.len()) {
            name.append(format!(", and on from row {}", protocol::grouped(cycle_start + 1)));
        }
        if system.kind == Kind::Kripke {
            return vec![name, words.labels(state)];
        }
        let steps = system.steps(state).filter(|step| Some(&step.target) == states.get(index + 1));
        vec![name, text::joined(steps.map(|step| words.action(step.action)), ", ")]
    };
    let column = if system.kind == Kind::Kripke { "Labels" } else { "Actions to the next state" };
    build_listing(context, "The whole path", &["State", column], states.len(), build_cells)
}

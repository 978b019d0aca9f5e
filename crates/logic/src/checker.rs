//! CTL*, from the smallest subformula up. Under a quantifier, the subformulas about states are
//! sets already. What is left takes one linear search if it has the shape of CTL, and otherwise a
//! tableau, which may be exponential in the formula.

use std::borrow::Cow;

use model::formula::{Binary, Formula, Modality, Part, Unary};
use model::{ActionIndex, Budget, OutOfBudget, StateIndex, TransitionSystem};

use crate::fixpoints::{Along, Paths, States};
use crate::tableau::{Linear, Path, Product};

/// The cost of a search that records its path, in searches that only mark states.
const PATH_SEARCH_FACTOR: usize = 4;

/// A path, or a lasso whose last state leads back to the one at `returns`.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub states: Vec<StateIndex>,
    pub returns: Option<usize>,
}

/// A run that makes a part true, or if that part is universal, false.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub part: usize,
    pub run: Run,
}

/// The number of searches over the model that checking `part` takes at least.
fn count_searches(part: &Part) -> usize {
    match part {
        Part::Unary(Unary::All | Unary::Exists | Unary::Step(_) | Unary::Diverges, _)
        | Part::Modal(..) => 1,
        Part::Binary(Binary::Through(_), ..) => 2,
        _ => 0,
    }
}

pub struct Checker<'a> {
    paths: Paths<'a>,
    /// For each part that has been checked. Empty for a path formula.
    sets: Cow<'a, [States]>,
}

impl<'a> Checker<'a> {
    pub fn new(system: &'a TransitionSystem) -> Self {
        Self { paths: Paths::new(system), sets: Cow::default() }
    }

    /// Checks the parts that were added since the last call.
    pub fn check(&mut self, formula: &Formula, budget: &mut Budget) -> Result<(), OutOfBudget> {
        for place in formula.places().skip(self.sets.len()) {
            // A set keeps a byte a state, and so does an atom of a path formula.
            budget.spend(self.paths.system.state_count() + 100)?;
            budget
                .spend(count_searches(formula.part(place)) * self.paths.estimate_search_cost())?;
            let set = if formula.is_state(place) {
                self.states(formula, place, budget)?
            } else {
                Vec::new()
            };
            self.sets.to_mut().push(set);
        }
        Ok(())
    }

    pub fn holds(&self, part: usize, state: StateIndex) -> bool {
        self.sets[part][state.index()]
    }

    pub fn into_sets(self) -> Vec<Vec<bool>> {
        self.sets.into_owned()
    }

    /// Takes up the sets of an earlier check of the same formula.
    pub fn resumed(system: &'a TransitionSystem, sets: &'a [Vec<bool>]) -> Self {
        Self { sets: Cow::Borrowed(sets), ..Self::new(system) }
    }

    fn states(
        &self,
        formula: &Formula,
        place: usize,
        budget: &mut Budget,
    ) -> Result<States, OutOfBudget> {
        let (paths, system) = (&self.paths, self.paths.system);
        Ok(match *formula.part(place) {
            Part::Constant(value) => paths.all(|_| value),
            Part::Label(ref name) => {
                let sets: Vec<_> = system.label_sets.iter().map(|set| set.contains(name)).collect();
                paths.all(|state| sets[system.label_set(state).index()])
            }
            Part::Unary(quantifier @ (Unary::All | Unary::Exists), path) => {
                let mut found = self.some_path(
                    &Linear::new(formula, path, quantifier == Unary::Exists, &self.sets),
                    budget,
                )?;
                found.iter_mut().for_each(|holds| *holds ^= quantifier == Unary::All);
                found
            }
            Part::Unary(Unary::Step(action), goal) => {
                paths.all(|state| self.step(state, action, goal).is_some())
            }
            Part::Unary(Unary::Diverges, through) => {
                paths.forever(&self.sets[through], Along::Silent)
            }
            Part::Modal(ref modality, goal) => self.check_modality(modality, goal),
            Part::Unary(_, inner) => paths.all(|state| !self.holds(inner, state)),
            Part::Binary(Binary::Through(action), through, goal) => {
                paths.until(&self.sets[through], self.brinks(through, action, goal), Along::Silent)
            }
            Part::Binary(operator, one, other) => paths.all(|state| {
                match (operator, self.holds(one, state), self.holds(other, state)) {
                    (Binary::And, one, other) => one && other,
                    (Binary::Or, one, other) => one || other,
                    (Binary::Implies, one, other) => !one || other,
                    (_, one, other) => one == other,
                }
            }),
        })
    }

    /// The states that decide a modality: where `goal` holds, or for a box where it fails.
    fn find_targets(&self, modality: &Modality, goal: usize) -> States {
        self.paths.all(|state| self.holds(goal, state) != modality.is_box)
    }

    fn check_modality(&self, modality: &Modality, goal: usize) -> States {
        let paths = &self.paths;
        let along = Along::Actions(&modality.actions);
        let targets = self.find_targets(modality, goal);
        let sources = if modality.is_repeated {
            paths.until(&paths.all(|_| true), targets, along)
        } else {
            paths.all(|state| paths.successors(state, along).any(|next| targets[next.index()]))
        };
        sources.into_iter().map(|is_source| is_source != modality.is_box).collect()
    }

    fn find_modal_run(&self, modality: &Modality, goal: usize, start: StateIndex) -> Option<Run> {
        let paths = &self.paths;
        let along = Along::Actions(&modality.actions);
        let targets = self.find_targets(modality, goal);
        if modality.is_repeated {
            return paths.path(start, &paths.all(|_| true), &targets, along);
        }
        let next = paths.successors(start, along).find(|next| targets[next.index()])?;
        Some(Run { states: vec![start, next], returns: None })
    }

    fn step(&self, state: StateIndex, action: ActionIndex, goal: usize) -> Option<StateIndex> {
        self.paths
            .system
            .steps(state)
            .find(|edge| edge.action == action && self.holds(goal, edge.target))
            .map(|edge| edge.target)
    }

    /// Where φ⟨a⟩ψ needs no silent step first.
    fn brinks(&self, through: usize, action: ActionIndex, goal: usize) -> States {
        self.paths.all(|state| {
            self.holds(through, state)
                && (action == ActionIndex::TAU && self.holds(goal, state)
                    || self.step(state, action, goal).is_some())
        })
    }

    fn some_path(&self, linear: &Linear, budget: &mut Budget) -> Result<States, OutOfBudget> {
        let paths = &self.paths;
        budget.spend(linear.estimate_cost())?;
        Ok(match linear.simple() {
            Some(Path::Next(goal)) => paths
                .all(|state| paths.successors(state, Along::Any).any(|next| goal[next.index()])),
            Some(Path::Until(through, goal)) => paths.until(through, goal.clone(), Along::Any),
            Some(Path::Release(frees, kept)) => {
                budget.spend(paths.estimate_search_cost())?;
                let forever = paths.forever(kept, Along::Any);
                paths.until(
                    kept,
                    paths.all(|state| {
                        forever[state.index()] || kept[state.index()] && frees[state.index()]
                    }),
                    Along::Any,
                )
            }
            _ => Product::new(paths, linear, paths.system.states(), budget)?.starts_that_hold(),
        })
    }

    fn run(
        &self,
        linear: &Linear,
        start: StateIndex,
        budget: &mut Budget,
    ) -> Result<Option<Run>, OutOfBudget> {
        let paths = &self.paths;
        budget.spend(linear.estimate_cost())?;
        Ok(match linear.simple() {
            Some(Path::Next(goal)) => paths
                .successors(start, Along::Any)
                .find(|next| goal[next.index()])
                .map(|next| Run { states: vec![start, next], returns: None }),
            Some(Path::Until(through, goal)) => paths.path(start, through, goal, Along::Any),
            Some(Path::Release(frees, kept)) => {
                let freed = paths.path(
                    start,
                    kept,
                    &paths.all(|state| kept[state.index()] && frees[state.index()]),
                    Along::Any,
                );
                freed.or_else(|| paths.lasso(start, &paths.forever(kept, Along::Any), Along::Any))
            }
            _ => Product::new(paths, linear, std::iter::once(start), budget)?.lasso(budget)?,
        })
    }

    fn has_run(&self, formula: &Formula, part: usize, state: StateIndex) -> bool {
        let holds = self.holds(part, state);
        match formula.part(part) {
            Part::Unary(Unary::All, _) => !holds,
            Part::Modal(modality, _) => holds != modality.is_box,
            other => holds && count_searches(other) > 0,
        }
    }

    /// The witness of a true E or diamond, or the counterexample to a false A or box.
    pub fn run_for(
        &self,
        formula: &Formula,
        part: usize,
        state: StateIndex,
        budget: &mut Budget,
    ) -> Result<Option<Run>, OutOfBudget> {
        if !self.has_run(formula, part, state) {
            return Ok(None);
        }
        budget.spend(PATH_SEARCH_FACTOR * self.paths.estimate_search_cost())?;
        let path = |states| Run { states, returns: None };
        Ok(match (formula.part(part), self.holds(part, state)) {
            (&Part::Unary(Unary::Exists, inner), holds @ true)
            | (&Part::Unary(Unary::All, inner), holds @ false) => {
                self.run(&Linear::new(formula, inner, holds, &self.sets), state, budget)?
            }
            (&Part::Unary(Unary::Step(action), goal), true) => {
                self.step(state, action, goal).map(|next| path(vec![state, next]))
            }
            (Part::Modal(modality, goal), _) => self.find_modal_run(modality, *goal, state),
            (Part::Unary(Unary::Diverges, _), true) => {
                self.paths.lasso(state, &self.sets[part], Along::Silent)
            }
            (&Part::Binary(Binary::Through(action), through, goal), true) => self
                .paths
                .path(
                    state,
                    &self.sets[through],
                    &self.brinks(through, action, goal),
                    Along::Silent,
                )
                .map(|mut run| {
                    let last = run.states[run.states.len() - 1];
                    run.states.extend(
                        self.step(last, action, goal)
                            .filter(|_| action != ActionIndex::TAU || !self.holds(goal, last)),
                    );
                    run
                }),
            _ => None,
        })
    }

    /// Looks through the connectives, for a part that decides this one and has a run.
    pub fn evidence(
        &self,
        formula: &Formula,
        part: usize,
        state: StateIndex,
        budget: &mut Budget,
    ) -> Result<Option<Evidence>, OutOfBudget> {
        let mut open = vec![part];
        let mut is_visited = vec![false; part + 1];
        while let Some(part) = open.pop() {
            if std::mem::replace(&mut is_visited[part], true) {
                continue;
            }
            budget.spend(4)?;
            if let Some(run) = self.run_for(formula, part, state, budget)? {
                return Ok(Some(Evidence { part, run }));
            }
            let (holds, operands) = (self.holds(part, state), formula.part(part).operands().rev());
            match *formula.part(part) {
                Part::Unary(Unary::Not, _) | Part::Binary(Binary::Iff, ..) => open.extend(operands),
                Part::Binary(Binary::And | Binary::Or, ..) => {
                    open.extend(operands.filter(|&operand| self.holds(operand, state) == holds))
                }
                Part::Binary(Binary::Implies, one, other) => open.extend(
                    [(one, !holds), (other, holds)]
                        .into_iter()
                        .filter(|&(operand, due)| self.holds(operand, state) == due)
                        .map(|pair| pair.0),
                ),
                _ => {}
            }
        }
        Ok(None)
    }
}

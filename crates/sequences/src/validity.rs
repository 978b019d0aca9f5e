//! An input is valid for a set of states if it is defined in each of them, and takes no two to the
//! same state with outputs that do not differ. After such a merge, nothing could tell the two apart.

use model::{InputIndex, OutputIndex, Response, StateIndex, Table};

use crate::cost::{create_unlimited_budget, estimate_sort_cost};
use crate::overlap::{Grouping, estimate_comparison_cost, group_outputs};
use crate::{Budget, OutOfBudget};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    Undefined(StateIndex),
    /// Two states with their responses, which have one target and outputs that do not differ.
    Merges([StateIndex; 2], [Response; 2]),
}

/// The states that can give one observed output, by where they go. With overlapping outputs, a
/// state can be in several parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// In ascending order. There are several only if they overlap.
    pub outputs: Vec<OutputIndex>,
    /// In ascending order.
    pub targets: Vec<StateIndex>,
}

/// A state's response to an input, and that state.
pub(crate) type StateResponse = (Response, StateIndex);

/// Fills `responses` with each state's response and the state, sorted, if `input` is valid when
/// distinct outputs count as different.
#[inline]
pub(crate) fn respond(
    table: &Table,
    states: &[StateIndex],
    input: InputIndex,
    responses: &mut Vec<StateResponse>,
) -> Result<(), Invalid> {
    responses.clear();
    for &state in states {
        responses.push((table.get(state, input).ok_or(Invalid::Undefined(state))?, state));
    }
    responses.sort_unstable_by_key(|(response, _)| {
        u64::from(response.output.0) << 32 | u64::from(response.target.0)
    });
    let Some(pair) = responses.windows(2).find(|pair| pair[0].0 == pair[1].0) else {
        return Ok(());
    };
    // The first two of the states, whichever way the sort ordered equal responses.
    let mut merged =
        states.iter().copied().filter(|&state| table.get(state, input) == Some(pair[0].0));
    Err(Invalid::Merges(
        [merged.next().unwrap_or(pair[0].1), merged.next().unwrap_or(pair[1].1)],
        [pair[0].0; 2],
    ))
}

/// Applies inputs to sets of states, and charges that work to a budget.
pub(crate) struct Stepper<'a> {
    table: &'a Table,
    grouping: Grouping,
    responses: Vec<StateResponse>,
}

impl<'a> Stepper<'a> {
    pub fn new(table: &'a Table, grouping: Grouping) -> Self {
        Self { table, grouping, responses: Vec::new() }
    }

    /// If `input` is valid for `states`, calls `visit` with each part's responses, sorted by target.
    #[inline]
    pub fn visit_parts(
        &mut self,
        states: &[StateIndex],
        input: InputIndex,
        budget: &mut Budget,
        visit: impl FnMut(&[StateResponse]),
    ) -> Result<Result<(), Invalid>, OutOfBudget> {
        let validity = respond(self.table, states, input, &mut self.responses);
        budget.spend(match validity {
            Err(Invalid::Undefined(_)) => self.responses.len() / 2 + 2,
            _ => estimate_sort_cost(states.len()),
        })?;
        if validity.is_err() {
            return Ok(validity);
        }
        if self.table.has_overlapping_outputs() {
            return self.visit_overlapping_parts(budget, visit);
        }
        self.responses.chunk_by(|a, b| a.0.output == b.0.output).for_each(visit);
        Ok(Ok(()))
    }

    fn visit_overlapping_parts(
        &mut self,
        budget: &mut Budget,
        mut visit: impl FnMut(&[StateResponse]),
    ) -> Result<Result<(), Invalid>, OutOfBudget> {
        let outputs = collect_outputs(&self.responses);
        budget.spend(estimate_sort_cost(self.responses.len()) + 8)?;
        self.responses.sort_unstable_by_key(|&(response, state)| (response.target, state));
        if let Some(merge) = self.find_merge(budget)? {
            return Ok(Err(merge));
        }
        let mut members = Vec::new();
        for group in group_outputs(self.table, &outputs, self.grouping, budget)? {
            budget.spend(self.responses.len())?;
            let is_member =
                |(response, _): &&StateResponse| group.binary_search(&response.output).is_ok();
            members.clear();
            members.extend(self.responses.iter().filter(is_member));
            visit(&members);
        }
        Ok(Ok(()))
    }

    /// Two of `responses`, which are sorted by target, with one target and overlapping outputs.
    fn find_merge(&self, budget: &mut Budget) -> Result<Option<Invalid>, OutOfBudget> {
        for same_target in self.responses.chunk_by(|a, b| a.0.target == b.0.target) {
            for (index, &(second, state)) in same_target.iter().enumerate().skip(1) {
                budget.spend(estimate_comparison_cost(self.table, index))?;
                let is_overlapping = |(first, _): &&StateResponse| {
                    !self.table.outputs_differ(first.output, second.output)
                };
                if let Some(&(first, other)) = same_target[..index].iter().find(is_overlapping) {
                    return Ok(Some(Invalid::Merges([other, state], [first, second])));
                }
            }
        }
        Ok(None)
    }

    /// The targets of each part, or `None` if `input` is not valid for `states`.
    pub fn collect_targets(
        &mut self,
        states: &[StateIndex],
        input: InputIndex,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Vec<StateIndex>>>, OutOfBudget> {
        let mut parts = Vec::new();
        let validity = self.visit_parts(states, input, budget, |members| {
            parts.push(members.iter().map(|(response, _)| response.target).collect());
        })?;
        budget.spend(14 * parts.len())?;
        Ok(validity.is_ok().then_some(parts))
    }
}

/// The distinct outputs of `responses`, in ascending order.
pub(crate) fn collect_outputs(responses: &[StateResponse]) -> Vec<OutputIndex> {
    let mut outputs: Vec<_> = responses.iter().map(|(response, _)| response.output).collect();
    outputs.sort_unstable();
    outputs.dedup();
    outputs
}

/// What a valid input makes of a set of states.
pub fn apply(
    table: &Table,
    states: &[StateIndex],
    input: InputIndex,
) -> Result<Vec<Part>, Invalid> {
    let mut parts = Vec::new();
    let add_part = |members: &[StateResponse]| {
        let targets = members.iter().map(|(response, _)| response.target).collect();
        parts.push(Part { outputs: collect_outputs(members), targets });
    };
    Stepper::new(table, Grouping::Cliques)
        .visit_parts(states, input, &mut create_unlimited_budget(), add_part)
        .expect("the budget is unlimited")?;
    Ok(parts)
}

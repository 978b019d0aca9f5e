//! Where a run can stay forever, and how it can end. Only discount 1 needs to know.

use model::{Budget, Components, Edge, Graph, GraphBuilder, OutOfBudget, Search, StateIndex};

use super::{Mdp, Policy};

impl Mdp<'_> {
    /// Keeps only the choices of end components: those that can be taken again and again, for certain.
    pub(super) fn keep_recurring(
        &self,
        kept: &mut [bool],
        budget: &mut Budget,
    ) -> Result<(), OutOfBudget> {
        loop {
            budget.spend(2 * self.model.system.transition_count() + 3 * self.starts.len())?;
            let graph = Graph::from_rows(self.starts.len() - 1, |state, row| {
                let choices = self.choices_of(state).filter(|&choice| kept[choice as usize]);
                row.extend(choices.flat_map(|choice| self.edges(choice)).map(|(edge, _)| *edge));
            });
            let (components, mut is_stable) = (Components::new(&graph, |_, _| true), true);
            for (index, (choice, is_kept)) in (0..).zip(self.choices.iter().zip(&mut *kept)) {
                if *is_kept
                    && self
                        .edges(index)
                        .any(|(edge, _)| components.of(edge.target) != components.of(choice.state))
                {
                    (*is_kept, is_stable) = (false, false);
                }
            }
            if is_stable {
                return Ok(());
            }
        }
    }

    /// A policy that comes to an `end` for certain, from the `allowed` choices. Fails with a state
    /// that cannot.
    pub(super) fn proper(
        &self,
        is_end: impl Fn(StateIndex) -> bool,
        allowed: impl Iterator<Item = u32>,
    ) -> Result<Policy, StateIndex> {
        // An edge's action stands for its choice here.
        let mut backwards = GraphBuilder::default();
        for choice in allowed {
            self.edges(choice).for_each(|(edge, _)| {
                backwards.add(
                    edge.target,
                    model::ActionIndex(choice),
                    self.choices[choice as usize].state,
                )
            });
        }
        let backwards = backwards.finish(self.starts.len() - 1);
        let (mut policy, mut queue): (Policy, Vec<_>) = (
            vec![None; self.starts.len() - 1],
            self.states().filter(|&state| is_end(state)).collect(),
        );
        let mut next = 0;
        while let Some(&reached) = queue.get(next) {
            for &Edge { action, target } in backwards.edges(reached) {
                if !is_end(target) && policy[target.index()].is_none() {
                    policy[target.index()] = Some(action.0);
                    queue.push(target);
                }
            }
            next += 1;
        }
        self.states()
            .find(|&state| !is_end(state) && policy[state.index()].is_none())
            .map_or(Ok(policy), Err)
    }

    pub(super) fn reachable(&self, from: StateIndex) -> Vec<StateIndex> {
        Search::new(&self.model.system, from, |_, _| true).states()
    }
}

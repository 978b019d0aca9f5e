//! Large machines get an answer where that is cheap, and otherwise stop at the budget.

use model::random::{self, Random};
use model::{InputIndex, Machine, OutputIndex, Response, StateIndex};
use sequences::pds::{self, Strategy};
use sequences::separating::{Separators, find_inseparable_pair};
use sequences::{Budget, OutOfBudget, Shortest};

/// The first input steps round a ring and shows whether the state is marked. Any other is a loop.
fn build_ring(state_count: u32, input_count: u32, is_marked: impl Fn(u32) -> bool) -> Machine {
    let mut machine = random::machine(&mut Random::new(0), [state_count, input_count, 2], 0);
    for state in machine.table.states() {
        for input in machine.table.inputs() {
            let is_step = input.0 == 0;
            let output = OutputIndex((is_step && is_marked(state.0)).into());
            let target = StateIndex((state.0 + u32::from(is_step)) % state_count);
            machine.table.set(state, input, Some(Response { output, target }));
        }
    }
    machine
}

fn find_least_depth(machine: &Machine, budget: &mut Budget) -> Result<Option<usize>, OutOfBudget> {
    let decision = Shortest::decide(machine, budget)?;
    Ok(decision.policy().map(|policy| policy.compute_depth(&machine.table)))
}

#[test]
fn a_ring_with_one_input_is_answered_with_a_small_part_of_the_budget() {
    for (marked_count, period, expected) in
        [(1, 20_000, Some(19_999)), (10_000, 20_000, Some(10_000)), (1, 10_000, None)]
    {
        let ring = build_ring(20_000, 1, |state| state % period < marked_count);
        let budget = &mut Budget::normal().share(20);
        assert_eq!(find_least_depth(&ring, budget), Ok(expected));
        assert_eq!(
            pds::decide(&ring.table, Strategy::Shortest, budget),
            Ok(expected.map(|length| vec![InputIndex(0); length]))
        );
    }
}

#[test]
fn a_deep_tree_that_meets_the_lower_bound_needs_no_search() {
    let ring = build_ring(1200, 2, |state| state == 0);
    assert_eq!(find_least_depth(&ring, &mut Budget::normal()), Ok(Some(1199)));
}

#[test]
fn the_splitting_tree_is_charged_to_the_budget() {
    let ring = build_ring(20_000, 2, |state| state == 0);
    let create_budget = || Budget::new(1_000_000, &|_| {});
    assert_eq!(find_least_depth(&ring, &mut create_budget()), Err(OutOfBudget));
    assert_eq!(pds::decide(&ring.table, Strategy::Greedy, &mut create_budget()), Err(OutOfBudget));
}

#[test]
fn minimality_of_3000_states_is_decided() {
    for (input_count, undefined) in [(2, 0), (5, 0), (5, 10)] {
        let table = random::machine(&mut Random::new(1), [3000, input_count, 2], undefined).table;
        let separators = Separators::new(&table, &mut Budget::normal()).unwrap();
        assert_eq!(
            find_inseparable_pair(&table, &mut Budget::normal()),
            Ok(separators.inseparable())
        );
    }
}

#[test]
fn partition_refinement_agrees_with_the_table_of_pairs() {
    let mut minimal_count = 0;
    for seed in 0..2000 {
        let mut random = Random::new(seed);
        let sizes = [1 + random.below(20), 1 + random.below(2), 2];
        let table = random::machine(&mut random, sizes, 0).table;
        let budget = &mut Budget::normal();
        let expected = Separators::new(&table, budget).unwrap().inseparable();
        assert_eq!(find_inseparable_pair(&table, budget), Ok(expected), "seed {seed}");
        minimal_count += usize::from(expected.is_none());
    }
    assert!((200..1800).contains(&minimal_count), "{minimal_count}");
}

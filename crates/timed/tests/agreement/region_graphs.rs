//! Region automata against an enumeration of clock valuations, where guards overlap on several clocks.

use std::collections::BTreeSet;

use model::random::Random;
use model::{Budget, StateIndex, Timed};
use timed::Graph;
use timed::regions::{Automaton, Region};

use crate::naive::{self, ACTIONS, UNIT, Values};
use crate::{graph, read};

type State = (Vec<StateIndex>, Values);
type Transition = (State, String, State);

/// Several edges leave one location on one action, each with a guard on most of the clocks.
fn generate_overlapping_model(seed: u64) -> Timed {
    const SHAPES: [&str; 8] =
        ["# >= 1", "# >= 2", "# > 1", "# < 2", "# <= 2", "# < 3", "1 <= # <= 2", "0 < # < 2"];
    let mut random = Random::new(seed);
    let clocks = &["x", "y", "z"][..if seed.is_multiple_of(5) { 3 } else { 2 }];
    let mut source = "timed m\ninit l0\nl0 -> l1 : a reset y\n".to_owned();
    let reset = random.pick(&["", "reset x", "reset y"]);
    for _ in 0..2 + random.below(2) {
        let mut bounds = Vec::new();
        for clock in clocks {
            if random.percent(85) {
                bounds.push(random.pick(&SHAPES).replace('#', clock));
            }
        }
        source += &format!("l1 -> l{} : b [{}] {reset}\n", random.below(4), bounds.join(" and "));
    }
    read(&source).remove(0)
}

/// The representative of the region of `values`. Unlike in `naive`, each clock has its own maximum.
fn normalise(values: &[u32], maxima: &[u32]) -> Values {
    let pairs = || values.iter().zip(maxima).map(|(&value, &maximum)| (value, maximum * UNIT));
    let bounded = pairs().filter(|(value, maximum)| value <= maximum);
    let fractions: BTreeSet<_> = bounded.map(|(value, _)| value % UNIT).chain([0]).collect();
    let normalise_value = |(value, maximum): (u32, u32)| {
        let rank = fractions.range(..value % UNIT).count() as u32;
        if value > maximum { maximum + UNIT } else { value / UNIT * UNIT + 2 * rank }
    };
    pairs().map(normalise_value).collect()
}

/// Tries every delay on a grid against the model's own guards.
fn enumerate_transitions(model: &Timed) -> BTreeSet<Transition> {
    let maxima = model.maxima();
    let max_delay = (maxima.iter().max().unwrap() + 1) * UNIT;
    let start = (vec![model.initial()], vec![0; maxima.len()]);
    let mut seen = BTreeSet::from([start.clone()]);
    let mut stack = vec![start];
    let mut transitions = BTreeSet::new();
    while let Some(state) = stack.pop() {
        for (delay, action) in (0..=max_delay).flat_map(|delay| ACTIONS.map(|name| (delay, name))) {
            let later: Vec<_> = state.1.iter().map(|value| value + delay).collect();
            let mut values = later.clone();
            let mut members = BTreeSet::new();
            for edge in state.0.iter().flat_map(|&from| naive::enabled(model, from, action, &later))
            {
                members.insert(edge.target);
                edge.reset.into_iter().for_each(|clock| values[clock.index()] = 0);
            }
            if !members.is_empty() {
                let target = (Vec::from_iter(members), normalise(&values, &maxima));
                if seen.insert(target.clone()) {
                    stack.push(target.clone());
                }
                transitions.insert((state.clone(), action.to_owned(), target));
            }
        }
    }
    transitions
}

fn has_difference_constraint(graph: &Graph) -> bool {
    let zones =
        graph.subsets.iter().flat_map(|subset| &subset.edges).flat_map(|edge| &edge.guard.0);
    zones.flat_map(|zone| zone.constraints()).any(|bound| bound.row > 0 && bound.column > 0)
}

fn assert_matches_enumeration(model: &Timed, graph: &Graph, automaton: &Automaton) {
    let find_index = |(members, values): &State| {
        let subset = graph.subsets.iter().position(|subset| subset.members == *members)?;
        let state = (subset, Region::of(&naive::exactly(values), &model.maxima()));
        automaton.states.iter().position(|other| *other == state)
    };
    let transitions = enumerate_transitions(model);
    let mut expected: Vec<_> = transitions
        .iter()
        .map(|(from, action, to)| (find_index(from), model.action_named(action), find_index(to)))
        .collect();
    expected.sort();
    let actual = automaton.transitions.iter();
    let actual: Vec<_> =
        actual.map(|&(from, action, to)| (Some(from), Some(action), Some(to))).collect();
    assert_eq!(actual, expected, "{:?}", model.edges);
    let states: BTreeSet<_> = transitions.iter().flat_map(|(from, _, to)| [from, to]).collect();
    assert_eq!(automaton.states.len(), states.len());
}

#[test]
fn region_automata_match_an_enumeration_of_valuations() {
    let mut difference_count = 0;
    for model in (0..1500).map(generate_overlapping_model) {
        let graph = graph(&model).unwrap();
        let automaton = Automaton::new(&graph, &model.maxima(), &mut Budget::normal()).unwrap();
        assert_matches_enumeration(&model, &graph, &automaton);
        difference_count += usize::from(has_difference_constraint(&graph));
    }
    assert!(difference_count > 50, "only {difference_count} models have a difference in a guard");
}

#[test]
fn a_guard_with_a_missing_corner_excludes_that_region() {
    let model = &read(
        "timed m\ns0 -> s1 : a reset y\n\
         s1 -> s2 : b [x >= 2 and 1 <= y <= 2] reset y\n\
         s1 -> s3 : b [1 <= x <= 2 and y >= 2] reset y",
    )[0];
    let graph = graph(model).unwrap();
    let automaton = Automaton::new(&graph, &model.maxima(), &mut Budget::normal()).unwrap();
    assert!(has_difference_constraint(&graph));
    assert_eq!((automaton.states.len(), automaton.transitions.len()), (10, 14));
    assert_matches_enumeration(model, &graph, &automaton);
}

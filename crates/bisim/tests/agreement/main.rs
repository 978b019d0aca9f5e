//! Groote–Vaandrager, the fast quotient and the definitions agree on seeded random systems.

mod naive;

use bisim::groote_vaandrager::{Event, Refiner, Splitter};
use bisim::{
    BlockIndex, Equivalence, Expansion, Partition, Quotient, StutterCycles, classes,
    unmatched_initial_state,
};
use model::random::{self, Random};
use model::{ActionIndex, Kind, StateIndex, SystemBuilder, TransitionSystem};

fn fast(system: &TransitionSystem, equivalence: Equivalence) -> Partition {
    let found = classes(system, equivalence, &|_| {});
    for patience in [0, 1] {
        assert_eq!(
            bisim::classes_with_patience(system, equivalence, patience, &|_| {}),
            found,
            "patience {patience}"
        );
    }
    found
}

fn groote_vaandrager(system: &TransitionSystem, equivalence: Equivalence) -> Partition {
    let expansion = Expansion::new(system, &StutterCycles::new(system)).system;
    let refined = if equivalence == Equivalence::StutterDiv { &expansion } else { system };
    let refiner = Refiner::new(refined, equivalence != Equivalence::Strong);
    refiner.run(&mut ()).restricted(system.state_count())
}

fn relation(partition: &Partition) -> naive::Relation {
    let states = || StateIndex::range(partition.state_count());
    states().map(|s| states().map(|t| partition.together(s, t)).collect()).collect()
}

#[test]
fn all_three_agree_on_small_systems() {
    for seed in 0..6000 {
        let system = random::system(seed, 12);
        for equivalence in Equivalence::ALL {
            let found = fast(&system, equivalence);
            let expected = naive::equivalence(&system, equivalence);
            assert_eq!(relation(&found), expected, "seed {seed}, {equivalence:?}");
            assert_eq!(groote_vaandrager(&system, equivalence), found, "seed {seed}");
        }
    }
}

#[test]
fn both_algorithms_agree_on_larger_systems() {
    for seed in 0..1500 {
        let system = random::system(seed, 150);
        for equivalence in Equivalence::ALL {
            let expected = groote_vaandrager(&system, equivalence);
            assert_eq!(fast(&system, equivalence), expected, "seed {seed}, {equivalence:?}");
        }
    }
}

/// Few actions and mostly short silent steps downwards, so that blocks are deep and bottom states keep appearing.
#[test]
fn both_algorithms_agree_on_deep_systems() {
    for seed in 0..1500 {
        let (mut random, mut builder) = (Random::new(seed), SystemBuilder::default());
        let states: Vec<_> =
            (0..2 + random.below(90)).map(|state| builder.state(&state.to_string())).collect();
        let (actions, visible) =
            (["a", "b"].map(|name| builder.visible_action(name)), 5 + random.below(60));
        for (at, &state) in states.iter().enumerate().skip(1) {
            for _ in 0..random.below(3) {
                builder.graph.add(
                    state,
                    ActionIndex::TAU,
                    *random.pick(&states[at.saturating_sub(6)..at]),
                );
            }
            while random.percent(visible) {
                builder.graph.add(
                    state,
                    *random.pick(&actions[..1 + seed as usize % 2]),
                    *random.pick(&states),
                );
            }
        }
        builder.initial.push(states[0]);
        let system = builder.finish(Kind::Lts, "deep");
        assert_eq!(
            fast(&system, Equivalence::Stutter),
            groote_vaandrager(&system, Equivalence::Stutter),
            "seed {seed}"
        );
    }
}

#[test]
fn the_random_systems_have_the_awkward_features() {
    let count = |has: fn(&TransitionSystem) -> bool| {
        (0..1000).filter(|&seed| has(&random::system(seed, 12))).count()
    };
    assert!(count(|s| s.states().any(|state| s.graph.edges(state).is_empty())) > 200);
    assert!(count(|s| s.graph.transitions().any(|(source, edge)| source == edge.target)) > 200);
    assert!(count(|s| s.reachable().contains(&false)) > 200);
    assert!(count(|s| StutterCycles::new(s).cycles().iter().any(|cycle| cycle.len() > 1)) > 100);
}

#[test]
fn any_order_of_splits_ends_in_the_same_classes() {
    for seed in 0..1000 {
        let system = random::system(seed, 10);
        let refiner = Refiner::new(&system, true);
        let mut random = Random::new(seed);
        let mut partition = Partition::by_labels(&system);
        loop {
            let mut splits = Vec::new();
            for block in BlockIndex::range(partition.block_count()) {
                for (action, target) in refiner.exits(&partition, &partition.members(block)) {
                    let splitter = Splitter { block, action, target };
                    splits.push(refiner.try_split(&partition, splitter, &mut ()));
                }
            }
            splits.retain(|split| split.is_proper());
            // The search by bottom states misses no splitter and invents none.
            assert_eq!(refiner.find_splitter(&partition).is_none(), splits.is_empty());
            if splits.is_empty() {
                break;
            }
            partition.split_off(random.pick(&splits).leaving());
        }
        let expected = fast(&system, Equivalence::Stutter);
        assert_eq!(partition.restricted(system.state_count()), expected, "seed {seed}");
    }
}

#[test]
fn the_events_replay_to_the_result() {
    for seed in 0..500 {
        let system = random::system(seed, 20);
        let mut events = Vec::new();
        let result = Refiner::new(&system, true).run(&mut events);
        let mut partition = Partition::by_labels(&system);
        let mut reached = Vec::new();
        for event in events {
            match event {
                Event::Reached(layer) => reached.extend(layer),
                Event::Split(split) => {
                    reached.sort();
                    assert_eq!(std::mem::take(&mut reached), split.reaching);
                    partition.split_off(split.leaving());
                }
                _ => {}
            }
        }
        assert_eq!(partition, result);
    }
}

#[test]
fn a_quotient_is_minimal_and_equivalent_to_its_system() {
    for seed in 0..1500 {
        let system = random::system(seed, 10);
        for equivalence in Equivalence::ALL {
            let quotient = Quotient::new(&system, equivalence, &|_| {});
            let union = system.disjoint_union(&quotient.system);
            let related = naive::equivalence(&union, equivalence);
            let first = system.state_count();
            for state in system.states() {
                let partners: Vec<_> =
                    (first..union.state_count()).filter(|&t| related[state.index()][t]).collect();
                assert_eq!(partners, [first + quotient.classes.block_of(state).index()]);
            }
            let classes = fast(&union, equivalence);
            assert_eq!(unmatched_initial_state(&union, StateIndex::new(first), &classes), None);
        }
    }
}

#[test]
fn exactly_the_divergent_classes_keep_a_silent_loop() {
    for seed in 0..1500 {
        let system = random::system(seed, 10);
        for equivalence in [Equivalence::Stutter, Equivalence::StutterDiv] {
            let quotient = Quotient::new(&system, equivalence, &|_| {});
            let related = relation(&quotient.classes);
            for state in system.states() {
                let class = quotient.classes.block_of(state).index();
                let loops = naive::steps(&quotient.system, class).contains(&(0, class));
                let diverges = naive::diverges(&system, state.index(), &related[state.index()]);
                assert_eq!(loops, diverges && equivalence == Equivalence::StutterDiv);
            }
        }
    }
}

#[test]
fn div_is_fresh() {
    for kind in [Kind::Kripke, Kind::Lts] {
        let mut builder = SystemBuilder::default();
        let (state, set) = (builder.state("div"), builder.label_set(["div"]));
        let action = builder.visible_action("div");
        builder.label(state, set);
        builder.graph.add(state, action, state);
        let system = builder.finish(kind, "clash");
        let Expansion { system, div } = Expansion::new(&system, &StutterCycles::new(&system));
        assert_eq!(system.state_name(div), "div'");
        match kind {
            Kind::Kripke => assert_eq!(system.labels(div), ["div'"]),
            Kind::Lts => assert_eq!(system.actions[..], ["tau", "div", "div'"]),
        }
    }
}

#[test]
fn a_long_silent_chain_with_an_action_at_each_state_fits_in_stack_and_memory() {
    const LENGTH: usize = 200_000;
    let mut builder = SystemBuilder::default();
    for number in 0..LENGTH {
        let here = builder.state(&number.to_string());
        let next = builder.state(&(number + 1).to_string());
        let action = builder.visible_action(&format!("a{number}"));
        builder.graph.add(here, ActionIndex::TAU, next);
        builder.graph.add(here, action, here);
    }
    let system = builder.finish(Kind::Lts, "chain");
    assert_eq!(fast(&system, Equivalence::StutterDiv).block_count(), LENGTH + 1);
}

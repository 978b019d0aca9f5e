//! Each algorithm agrees with exhaustive search on seeded random partial machines.

mod budgets;
mod dont_cares;
mod naive;

use std::collections::BTreeMap;

use model::random::{self, Random};
use model::{InputIndex, Machine, OutputIndex, Response, StateIndex, Table};
use sequences::experiment::{self, CLASSES, Class, Loss, Sampler};
use sequences::pds::{self, Strategy, Uncertainty};
use sequences::separating::{Separators, unique_sequence};
use sequences::splitting::{SplitKind, SplittingTree};
use sequences::{Ads, Budget, OutOfBudget, Shortest, checking, depth_of, reduction};

/// Half of them have inputs that merge nothing and outputs that say little, as those make the
/// deep trees and the splits of kinds (b) and (c).
fn machine(seed: u64) -> Machine {
    let mut random = Random::new(seed);
    let sizes = [1 + random.below(6), 1 + random.below(3), 2 + random.below(2)];
    let undefined = *random.pick(&[0, 5, 15]);
    let mut machine = random::machine(&mut random, sizes, undefined);
    for input in machine.table.inputs().filter(|_| seed.is_multiple_of(2)) {
        let mut targets: Vec<_> = machine.table.states().collect();
        for state in machine.table.states() {
            let target = targets.swap_remove(random.below(targets.len() as u32) as usize);
            let response = Response { output: OutputIndex(random.percent(20).into()), target };
            machine.table.set(state, input, machine.table.get(state, input).and(Some(response)));
        }
    }
    machine
}

fn tree(table: &Table) -> SplittingTree {
    SplittingTree::new(table, &mut (), &|_| {})
}

fn ads(table: &Table) -> Option<Ads> {
    let tree = tree(table);
    tree.has_ads().then(|| Ads::grow(table, |states| tree.input_for(states)))?
}

/// From every state, only defined inputs are sent, and the leaf names that state.
fn assert_identifies(ads: &Ads, table: &Table) {
    for start in table.states() {
        let (mut node, mut state) = (0, start);
        while let Some(input) = ads.nodes[node].input {
            let response = table.get(state, input).unwrap();
            node = ads.nodes[node]
                .children
                .clone()
                .find(|&child| ads.nodes[child].outputs == [response.output])
                .unwrap();
            state = response.target;
        }
        assert_eq!(ads.nodes[node].start, start);
    }
}

#[test]
fn existence_and_least_depth_agree_with_exhaustive_search() {
    let mut kinds = [0; 3];
    for seed in 0..8000 {
        let machine = machine(seed);
        let table = machine.table.clone();
        let (tree, least) = (tree(&table), naive::least_ads_depth(&table));
        assert_eq!(tree.has_ads(), least.is_some(), "seed {seed}");
        let Some(least) = least else { continue };
        let (grown, count) = (ads(&table).unwrap(), table.state_count());
        assert_identifies(&grown, &table);
        assert_eq!(depth_of(&table, |states| tree.input_for(states)), grown.depth());
        assert!(grown.depth() <= count * (count - 1) / 2);
        let mut shortest = Shortest::new(&machine);
        let depth = shortest.depth(&table.states().collect::<Vec<_>>(), &mut Budget::normal());
        let best = Ads::grow(&table, |states| shortest.input_for(states)).unwrap();
        assert_identifies(&best, &table);
        assert_eq!((depth, best.depth()), (Ok(least as u32), least), "seed {seed}");
        for split in sequences::splitting::NodeIndex::range(tree.node_count())
            .filter_map(|node| tree.split(node))
        {
            kinds[match split.kind {
                SplitKind::Output => 0,
                SplitKind::Successors(_) => 1,
                SplitKind::Transfer(_) => 2,
            }] += 1;
        }
    }
    assert!(kinds.iter().all(|&count| count > 100), "{kinds:?}");
}

#[test]
fn preset_sequences_agree_with_exhaustive_search() {
    for seed in 0..5000 {
        let table = machine(seed).table;
        let search = |strategy| {
            pds::search(
                &table,
                Uncertainty::initial(&table),
                strategy,
                &mut Budget::normal(),
                &mut (),
            )
            .unwrap()
        };
        let (shortest, greedy) = (search(Strategy::Shortest), search(Strategy::Greedy));
        assert_eq!(
            shortest.as_ref().map(Vec::len),
            naive::shortest_pds_length(&table),
            "seed {seed}"
        );
        assert_eq!(shortest.is_some(), greedy.is_some());
        assert_eq!(
            pds::decide(&table, Strategy::Shortest, &mut Budget::normal()),
            Ok(shortest.clone())
        );
        assert!(shortest.iter().chain(&greedy).all(|inputs| naive::is_pds(&table, inputs)));
    }
}

#[test]
fn a_search_that_runs_out_says_so() {
    let machine =
        (0..).map(machine).find(|one| naive::least_ads_depth(&one.table) > Some(3)).unwrap();
    let budget = || Budget::new(5, &|_| {});
    assert_eq!(
        pds::find(&machine.table, true, Strategy::Shortest, &mut budget()),
        Err(OutOfBudget)
    );
    assert!(Shortest::decide(&machine, &mut budget()).is_err());
}

#[test]
fn two_copies_have_an_ads_exactly_when_the_machine_has() {
    for seed in 0..3000 {
        let mut machine = machine(seed);
        (machine.inputs[0], machine.outputs[0]) = ("d".into(), "y".into());
        let doubled = reduction::two_copies(&machine);
        assert!(doubled.table.is_complete());
        assert_eq!(
            (
                doubled.inputs.last().unwrap().as_str(),
                doubled.outputs[machine.outputs.len()].as_str()
            ),
            ("d'", "y'")
        );
        assert_eq!(tree(&doubled.table).has_ads(), tree(&machine.table).has_ads(), "seed {seed}");
    }
}

#[test]
fn separating_sequences_and_uios_are_shortest() {
    for table in (0..1500).map(|seed| machine(seed).table).filter(|table| table.state_count() < 5) {
        let (all, separators) =
            (naive::sequences(&table, 6), Separators::new(&table, &mut Budget::normal()).unwrap());
        let separates = |[one, other]: [StateIndex; 2], inputs: &[InputIndex]| {
            naive::outputs(&table, one, inputs)
                .zip(naive::outputs(&table, other, inputs))
                .is_some_and(|(a, b)| a != b)
        };
        let by_prefix = |pair, inputs: &Vec<InputIndex>| {
            (0..=inputs.len()).any(|end| separates(pair, &inputs[..end]))
        };
        let set = separators.characterising_set(&mut Budget::normal()).unwrap();
        for pair in separators.pairs() {
            let found = separators.sequence(pair);
            assert_eq!(
                found.as_ref().map(Vec::len),
                all.iter().find(|inputs| separates(pair, inputs)).map(Vec::len)
            );
            assert!(found.is_none_or(|inputs| separates(pair, &inputs)
                && set.iter().any(|inputs| by_prefix(pair, inputs))));
        }
        for state in table.states() {
            let rivals: Vec<_> = table.states().filter(|&other| other != state).collect();
            let is_unique = |inputs: &Vec<InputIndex>| {
                rivals.iter().all(|&rival| by_prefix([state, rival], inputs))
            };
            let found = unique_sequence(&table, state, &rivals, &mut Budget::normal()).unwrap();
            assert!(found.as_ref().is_none_or(is_unique));
            assert_eq!(
                found.map(|inputs| inputs.len()).filter(|&length| length <= 6),
                all.iter().find(|inputs| is_unique(inputs)).map(Vec::len)
            );
        }
    }
}

/// Every complete machine with this many states, two inputs and two outputs.
fn all_machines(states: u32) -> impl Iterator<Item = Table> {
    (0..(2 * states).pow(2 * states)).map(move |mut code| {
        let mut table = Table::undefined(states as usize, 2);
        for (state, input) in
            table.states().flat_map(|state| InputIndex::range(2).map(move |input| (state, input)))
        {
            table.set(
                state,
                input,
                Some(Response {
                    output: OutputIndex(code % 2),
                    target: StateIndex(code / 2 % states),
                }),
            );
            code /= 2 * states;
        }
        table
    })
}

#[test]
fn a_checking_sequence_passes_exactly_the_machines_that_conform() {
    let implementations: Vec<_> = (1..=3).flat_map(all_machines).collect();
    let drawn = (0..).map(|seed| {
        random::machine(&mut Random::new(seed), [[3, 3, 3, 2, 1][seed as usize % 5], 2, 2], 20)
            .table
    });
    let fit = drawn.filter(|table| ads(table).is_some() && checking::is_strongly_connected(table));
    for specification in fit.take(150) {
        let identifiers = ads(&specification).unwrap().list_identifiers(&specification).unwrap();
        let segments = checking::sequence(&specification, StateIndex(0), &identifiers).unwrap();
        let inputs: Vec<_> = segments.into_iter().flat_map(|segment| segment.inputs).collect();
        let expected = naive::outputs(&specification, StateIndex(0), &inputs).unwrap();
        // Each machine comes with every numbering of its states, so starting in 0 covers them all.
        for implementation in
            implementations.iter().filter(|one| one.state_count() <= specification.state_count())
        {
            let passes =
                naive::outputs(implementation, StateIndex(0), &inputs).unwrap() == expected;
            assert_eq!(passes, naive::conforms(implementation, StateIndex(0), &specification));
        }
    }
}

#[test]
fn a_checking_sequence_catches_every_single_fault_of_a_larger_machine() {
    for table in (0..3000).map(|seed| machine(seed).table) {
        let Some(ads) = ads(&table) else { continue };
        let segments =
            checking::sequence(&table, StateIndex(0), &ads.list_identifiers(&table).unwrap());
        assert_eq!(segments.is_ok(), checking::is_strongly_connected(&table));
        let inputs: Vec<_> =
            segments.unwrap_or_default().into_iter().flat_map(|segment| segment.inputs).collect();
        for (source, input, response) in table.transitions().filter(|_| !inputs.is_empty()) {
            for target in table.states().filter(|&target| target != response.target) {
                let mut faulty = table.clone();
                faulty.set(source, input, Some(Response { target, ..response }));
                assert_ne!(
                    naive::outputs(&faulty, StateIndex(0), &inputs),
                    naive::outputs(&table, StateIndex(0), &inputs)
                );
            }
        }
    }
}

#[test]
fn a_tree_thousands_of_levels_deep_needs_no_stack() {
    const COUNT: u32 = 3000;
    let mut ring = Table::undefined(COUNT as usize, 1);
    for state in ring.states() {
        ring.set(
            state,
            InputIndex(0),
            Some(Response {
                output: OutputIndex((state.0 == 0).into()),
                target: StateIndex((state.0 + 1) % COUNT),
            }),
        );
    }
    let small_stack = std::thread::Builder::new().stack_size(64 * 1024);
    let depth = small_stack.spawn(move || ads(&ring).unwrap().depth()).unwrap().join().unwrap();
    assert_eq!(depth, COUNT as usize - 1);
}

/// Pearson's χ² against the uniform distribution on all fit machines of a small class. It is within
/// four standard deviations of its mean, which a sampler that forgot the 1/k would be far from.
#[test]
fn both_samplers_are_uniform_on_the_fit_machines() {
    let key =
        |table: &Table| table.transitions().map(|(_, _, response)| response).collect::<Vec<_>>();
    let fit = all_machines(3).filter(|table| {
        checking::is_strongly_connected(table) && naive::least_ads_depth(table).is_some()
    });
    let empty: BTreeMap<_, _> = fit.map(|table| (key(&table), 0.0)).collect();
    for sampler in [Sampler::Rejection, Sampler::ValidFirst] {
        let (mut counts, mut random, cells) = (empty.clone(), Random::new(1), empty.len() as f64);
        for _ in 0..20 * empty.len() {
            *counts
                .get_mut(&key(&experiment::complete_machine(
                    Class { inputs: 2, states: 3 },
                    sampler,
                    &mut random,
                )))
                .unwrap() += 1.0;
        }
        let chi_squared: f64 =
            counts.values().map(|count: &f64| (count - 20.0).powi(2) / 20.0).sum();
        assert!(
            (chi_squared - cells).abs() < 4.0 * (2.0 * cells).sqrt(),
            "{sampler:?}: {chi_squared} on {cells}"
        );
    }
}

#[test]
fn losing_transitions_keeps_a_machine_strongly_connected() {
    let mut random = Random::new(2);
    for (class, loss) in CLASSES
        .into_iter()
        .flat_map(|class| [Loss::Paper, Loss::Share(10)].map(|loss| (class, loss)))
        .cycle()
        .take(400)
    {
        let mut table = experiment::complete_machine(class, Sampler::ValidFirst, &mut random);
        experiment::lose_transitions(&mut table, loss, &mut random);
        assert!(checking::is_strongly_connected(&table));
        let (cells, kept) = ((class.states * class.inputs) as usize, table.transitions().count());
        assert!(loss == Loss::Paper || cells - kept == (cells + 5) / 10);
    }
}

/// The expected shares come from a separate implementation, on 10,000 machines a class.
#[test]
fn the_experiment_gives_the_known_shares() {
    for (class, expected) in CLASSES.into_iter().zip([570.0f64, 40.0, 220.0, 6.0]) {
        let mut random = Random::new(3);
        let trials = (0..10_000)
            .map(|_| experiment::trial(class, Sampler::ValidFirst, Loss::Paper, &mut random));
        let found = trials.filter(|outcome| outcome.ads_depth.is_some()).count() as f64;
        assert!((found - expected).abs() < 4.0 * (2.0 * expected).sqrt(), "{class:?}: {found}");
    }
}

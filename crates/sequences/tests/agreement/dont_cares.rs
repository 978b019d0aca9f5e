//! With don't-care bits in the outputs, each algorithm agrees with a search over concrete vectors.

use std::collections::{BTreeMap, BTreeSet};

use model::random::{self, Random};
use model::{InputIndex, Machine, OutputIndex, Response, StateIndex, Table};
use sequences::equivalence::{Comparison, compare_machines};
use sequences::pds::{self, Strategy};
use sequences::separating::{Separators, find_inseparable_pair, unique_sequence};
use sequences::{Ads, Budget, Decision, OutOfBudget, Policy, Shortest, checking, reduction};

use crate::naive;

/// Half of them have inputs that permute the states, since those seldom lack an ADS for a merge.
fn generate_machine(seed: u64) -> Machine {
    let mut random = Random::new(seed);
    let sizes = [2 + random.below(4), 1 + random.below(2), 1 + random.below(3)];
    let undefined = *random.pick(&[0, 0, 10]);
    let mut machine = random::pattern_machine(&mut random, sizes, undefined, 30);
    for input in machine.table.inputs().filter(|_| seed.is_multiple_of(2)) {
        let mut targets: Vec<_> = machine.table.states().collect();
        for state in machine.table.states() {
            let target = targets.swap_remove(random.below(targets.len() as u32) as usize);
            let response =
                machine.table.get(state, input).map(|response| Response { target, ..response });
            machine.table.set(state, input, response);
        }
    }
    Machine { rows: None, ..machine }
}

fn expand_pattern(pattern: &str) -> BTreeSet<String> {
    if !pattern.contains('-') {
        return BTreeSet::from([pattern.to_owned()]);
    }
    ["0", "1"].iter().flat_map(|bit| expand_pattern(&pattern.replacen('-', bit, 1))).collect()
}

fn list_vectors(machine: &Machine, output: OutputIndex) -> BTreeSet<String> {
    expand_pattern(&machine.outputs[output.index()])
}

fn is_different(machine: &Machine, first: Response, second: Response) -> bool {
    list_vectors(machine, first.output).is_disjoint(&list_vectors(machine, second.output))
}

/// For each vector that can be observed, the targets. `None` if the input is not valid.
fn observe_input(
    machine: &Machine,
    states: &BTreeSet<StateIndex>,
    input: InputIndex,
) -> Option<Vec<BTreeSet<StateIndex>>> {
    let mut parts = BTreeMap::<_, BTreeSet<_>>::new();
    for &state in states {
        let response = machine.table.get(state, input)?;
        for vector in list_vectors(machine, response.output) {
            parts.entry(vector).or_default().insert(response.target).then_some(())?;
        }
    }
    Some(parts.into_values().collect())
}

/// The least depth of an ADS for each set of states that has one.
fn compute_least_depths(machine: &Machine) -> BTreeMap<BTreeSet<StateIndex>, usize> {
    let table = &machine.table;
    let to_set = |mask: u32| table.states().filter(|state| mask >> state.0 & 1 == 1).collect();
    let sets: Vec<BTreeSet<_>> = (1..1 << table.state_count()).map(to_set).collect();
    let mut depths: BTreeMap<_, _> =
        sets.iter().filter(|set| set.len() == 1).map(|set| (set.clone(), 0)).collect();
    for depth in 1.. {
        let is_solved = |set: &&BTreeSet<_>| {
            let mut observations =
                table.inputs().filter_map(|input| observe_input(machine, set, input));
            !depths.contains_key(*set)
                && observations.any(|parts| parts.iter().all(|part| depths.contains_key(part)))
        };
        let solved: Vec<_> = sets.iter().filter(is_solved).collect();
        if solved.is_empty() {
            break;
        }
        depths.extend(solved.into_iter().map(|set| (set.clone(), depth)));
    }
    depths
}

/// Whether the outputs of the two states differ before `inputs` is undefined in either.
fn is_separating(machine: &Machine, pair: [StateIndex; 2], inputs: &[InputIndex]) -> bool {
    let [first, second] = pair.map(|state| machine.table.run(state, inputs));
    first.into_iter().zip(second).any(|(a, b)| is_different(machine, a, b))
}

fn list_pairs(table: &Table) -> Vec<[StateIndex; 2]> {
    let pairs = table.states().flat_map(|first| table.states().map(move |second| [first, second]));
    pairs.filter(|pair| pair[0] < pair[1]).collect()
}

/// The length of a shortest sequence that separates all of `pairs`, by a search over each start
/// state's current state and the pairs that are left. A state must have each input defined while it
/// is in such a pair, or with `is_preset` throughout.
fn find_shortest_length(
    machine: &Machine,
    pairs: Vec<[StateIndex; 2]>,
    is_preset: bool,
) -> Option<usize> {
    let table = &machine.table;
    let mut level = vec![(table.states().map(Some).collect::<Vec<_>>(), pairs)];
    let mut seen = BTreeSet::new();
    for length in 0.. {
        if level.is_empty() {
            break;
        }
        let mut next = Vec::new();
        for (current, pairs) in level {
            if pairs.is_empty() {
                return Some(length);
            }
            let is_needed = |start: &StateIndex| is_preset || pairs.as_flattened().contains(start);
            for input in table.inputs() {
                let respond = |start: StateIndex| {
                    table.get(current[start.index()].filter(|_| is_needed(&start))?, input)
                };
                if table.states().filter(is_needed).any(|start| respond(start).is_none()) {
                    continue;
                }
                let mut left = pairs.clone();
                left.retain(|pair| {
                    !is_different(machine, respond(pair[0]).unwrap(), respond(pair[1]).unwrap())
                });
                let targets: Vec<_> =
                    table.states().map(|start| Some(respond(start)?.target)).collect();
                let is_merged =
                    left.iter().any(|pair| targets[pair[0].index()] == targets[pair[1].index()]);
                if !is_merged && seen.insert((targets.clone(), left.clone())) {
                    next.push((targets, left));
                }
            }
        }
        level = next;
    }
    None
}

/// However the bits fall, exactly one label matches, and the leaf names the start state.
fn assert_identifies(machine: &Machine, ads: &Ads) {
    let mut open: BTreeSet<_> = machine.table.states().map(|start| (0, start, start)).collect();
    while let Some((index, start, state)) = open.pop_first() {
        let node = &ads.nodes[index];
        let Some(input) = node.input else {
            assert_eq!(node.start, start);
            continue;
        };
        let response = machine.table.get(state, input).unwrap();
        let labels = ads.label_children(machine, index);
        for vector in list_vectors(machine, response.output) {
            let is_matching = |(_, label): &(usize, &Vec<String>)| {
                label.iter().any(|pattern| expand_pattern(pattern).contains(&vector))
            };
            let children: Vec<_> = node.children.clone().zip(&labels).filter(is_matching).collect();
            assert_eq!(children.len(), 1, "{vector} in {labels:?}");
            open.insert((children[0].0, start, response.target));
        }
    }
}

#[test]
fn ads_existence_and_least_depth_are_exact_between_the_bounds() {
    // Cases that neither bound decides, without and with an ADS.
    let mut between_counts = [0; 2];
    let mut deeper_count = 0;
    for seed in 0..3000 {
        let machine = generate_machine(seed);
        let table = &machine.table;
        let depths = compute_least_depths(&machine);
        let expected = depths.get(&table.states().collect()).copied();
        let distinct_depth = naive::least_ads_depth(table);
        match Decision::new(table, &mut Budget::normal()).unwrap() {
            Decision::Stuck(states) => {
                assert_eq!(expected, None, "seed {seed}");
                let states = BTreeSet::from_iter(states);
                assert!(!depths.contains_key(&states), "seed {seed}");
                for parts in
                    table.inputs().filter_map(|input| observe_input(&machine, &states, input))
                {
                    assert!(
                        parts
                            .iter()
                            .any(|part| part.len() == states.len() && !depths.contains_key(part)),
                        "seed {seed}"
                    );
                }
                between_counts[0] += usize::from(distinct_depth.is_some());
            }
            Decision::Exists(policy) => {
                let ads = policy.grow_ads(table).unwrap();
                assert_identifies(&machine, &ads);
                assert_eq!(policy.compute_depth(table), ads.depth(), "seed {seed}");
                between_counts[1] += usize::from(matches!(policy, Policy::Listed { .. }));
                let shortest = Shortest::decide(&machine, &mut Budget::normal()).unwrap();
                let policy = shortest.policy().unwrap();
                let ads = policy.grow_ads(table).unwrap();
                assert_identifies(&machine, &ads);
                assert_eq!(
                    [Some(ads.depth()), Some(policy.compute_depth(table))],
                    [expected; 2],
                    "seed {seed}"
                );
                deeper_count += usize::from(distinct_depth < expected);
            }
        }
        let doubled = Decision::new(&reduction::two_copies(&machine).table, &mut Budget::normal());
        assert_eq!(doubled.unwrap().policy().is_some(), expected.is_some(), "seed {seed}");
    }
    assert!(between_counts.iter().all(|&count| count > 100), "{between_counts:?}");
    assert!(deeper_count > 100, "{deeper_count}");
}

#[test]
fn a_pds_is_shortest_and_separates_however_the_bits_fall() {
    let mut longer_count = 0;
    for seed in 0..1000 {
        let machine = generate_machine(seed);
        let table = &machine.table;
        let expected = find_shortest_length(&machine, list_pairs(table), true);
        let [shortest, greedy] = [Strategy::Shortest, Strategy::Greedy]
            .map(|strategy| pds::decide(table, strategy, &mut Budget::normal()).unwrap());
        assert_eq!(shortest.as_ref().map(Vec::len), expected, "seed {seed}");
        assert_eq!(greedy.is_some(), expected.is_some(), "seed {seed}");
        for inputs in shortest.iter().chain(&greedy) {
            assert!(table.states().all(|state| table.run(state, inputs).len() == inputs.len()));
            assert!(
                list_pairs(table).into_iter().all(|pair| is_separating(&machine, pair, inputs))
            );
        }
        longer_count +=
            usize::from(expected.is_some() && naive::shortest_pds_length(table) < expected);
    }
    assert!(longer_count > 50, "{longer_count}");
}

#[test]
fn separating_sequences_minimality_and_uios_are_exact() {
    let mut inseparable_count = 0;
    for seed in 0..1000 {
        let machine = generate_machine(seed);
        let table = &machine.table;
        let budget = &mut Budget::normal();
        let separators = Separators::new(table, budget).unwrap();
        let set = separators.characterising_set(budget).unwrap();
        let mut first_inseparable = None;
        for pair in list_pairs(table) {
            let found = separators.sequence(pair);
            assert_eq!(
                found.as_ref().map(Vec::len),
                find_shortest_length(&machine, vec![pair], false),
                "seed {seed}"
            );
            let Some(inputs) = found else {
                first_inseparable.get_or_insert(pair);
                continue;
            };
            assert!(is_separating(&machine, pair, &inputs));
            assert!(set.iter().any(|inputs| is_separating(&machine, pair, inputs)));
        }
        assert_eq!(find_inseparable_pair(table, budget), Ok(first_inseparable), "seed {seed}");
        inseparable_count += usize::from(first_inseparable.is_some());
        for state in table.states() {
            let rivals: Vec<_> = table.states().filter(|&rival| rival != state).collect();
            let pairs: Vec<_> = rivals.iter().map(|&rival| [state, rival]).collect();
            let found = unique_sequence(table, state, &rivals, budget).unwrap();
            assert!(
                found
                    .iter()
                    .all(|inputs| pairs.iter().all(|&pair| is_separating(&machine, pair, inputs)))
            );
            assert_eq!(
                found.map(|inputs| inputs.len()),
                find_shortest_length(&machine, pairs, false),
                "seed {seed}"
            );
        }
    }
    assert!((100..900).contains(&inseparable_count), "{inseparable_count}");
}

#[test]
fn an_exact_search_that_runs_out_gives_no_answer() {
    let is_searched = |machine: &Machine| {
        matches!(
            Decision::new(&machine.table, &mut Budget::normal()),
            Ok(Decision::Exists(Policy::Listed { .. }))
        )
    };
    let machine = (0..).map(generate_machine).find(is_searched).unwrap();
    let decide = |limit| {
        let decision = Decision::with_budget_for_overlaps(
            &machine.table,
            &mut Budget::new(limit, &|_| {}),
            &|_| {},
        );
        decision.map(|decision| decision.policy().is_some())
    };
    let answers: Vec<_> = (0..2000).map(|limit| decide(limit * 10)).collect();
    assert!(answers.contains(&Err(OutOfBudget)) && answers.contains(&Ok(true)));
    assert!(!answers.contains(&Ok(false)));
}

/// Whether every defined sequence gets outputs from `implementation` that `machine` allows.
fn is_conforming(machine: &Machine, implementation: &Table, vectors: &[&str]) -> bool {
    let mut seen = BTreeSet::new();
    let mut open = vec![(StateIndex(0), StateIndex(0))];
    while let Some((specified, actual)) = open.pop() {
        for (input, expected) in machine.table.leaving(specified) {
            let response = implementation.get(actual, input).unwrap();
            if !list_vectors(machine, expected.output).contains(vectors[response.output.index()]) {
                return false;
            }
            if seen.insert((expected.target, response.target)) {
                open.push((expected.target, response.target));
            }
        }
    }
    true
}

#[test]
fn a_checking_sequence_passes_exactly_the_implementations_that_conform() {
    let implementations: Vec<_> = (1..=3).flat_map(crate::all_machines).collect();
    let machines =
        (0..).map(|seed| random::pattern_machine(&mut Random::new(seed), [3, 1, 1], 10, 25));
    let with_identifiers = machines.filter_map(|machine| {
        let table = &machine.table;
        let ads = Decision::new(table, &mut Budget::normal()).unwrap().policy()?.grow_ads(table)?;
        let preset = pds::decide(table, Strategy::Shortest, &mut Budget::normal()).unwrap();
        let identifiers = ads.list_identifiers(table).or_else(|| Some(vec![preset?; 3]))?;
        let segments = checking::sequence(table, StateIndex(0), &identifiers).ok()?;
        table.has_overlapping_outputs().then_some((machine, segments))
    });
    for (machine, segments) in with_identifiers.take(15) {
        let inputs: Vec<_> = segments.into_iter().flat_map(|segment| segment.inputs).collect();
        let expected: Vec<_> = machine
            .table
            .run(StateIndex(0), &inputs)
            .iter()
            .map(|response| list_vectors(&machine, response.output))
            .collect();
        for implementation in &implementations {
            let mut steps = implementation.run(StateIndex(0), &inputs).into_iter().zip(&expected);
            let passes = steps
                .all(|(response, allowed)| allowed.contains(["0", "1"][response.output.index()]));
            assert_eq!(passes, is_conforming(&machine, implementation, &["0", "1"]));
        }
    }
}

#[test]
fn machines_are_compared_on_every_vector() {
    let mut counts = [0; 3];
    for seed in 0..1500 {
        let mut random = Random::new(seed);
        let machines = [0, 1].map(|_| {
            let state_count = 1 + random.below(2);
            random::pattern_machine(&mut random, [state_count, 1, 1], 3, 60)
        });
        // By the worst outcome of any sequence: equal patterns, overlapping ones, or a difference.
        let get_rank = |inputs: &Vec<InputIndex>| {
            let [left, right] = machines.each_ref().map(|machine| {
                let responses = machine.table.run(StateIndex(0), inputs).into_iter();
                responses.map(|response| list_vectors(machine, response.output)).collect::<Vec<_>>()
            });
            let is_different =
                left.len() != right.len() || left.iter().zip(&right).any(|(a, b)| a.is_disjoint(b));
            if is_different { 2 } else { usize::from(left != right) }
        };
        let expected = naive::sequences(&machines[0].table, 4).iter().map(get_rank).max().unwrap();
        let (rank, witness) =
            match compare_machines(machines.each_ref(), &mut Budget::normal()).unwrap() {
                Comparison::Equivalent => (0, Vec::new()),
                Comparison::Overlapping(witness) => (1, witness.inputs),
                Comparison::Different(witness) => (2, witness.inputs),
                Comparison::Incomparable => panic!("seed {seed}"),
            };
        let witness = witness.iter().map(|name| machines[0].input_named(name).unwrap()).collect();
        assert_eq!([rank, get_rank(&witness)], [expected; 2], "seed {seed}");
        counts[rank] += 1;
    }
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}

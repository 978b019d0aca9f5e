//! Zones and regions against a naive checker, on seeded random automata and on the paper's figures.

mod budgets;
mod naive;
mod region_graphs;

use std::collections::BTreeSet;

use model::random::Random;
use model::{Budget, Ratio, Timed};
use naive::{ACTIONS, Status};
use timed::regions::{Automaton, Region};
use timed::simulation::{Moment, Standing, Step};
use timed::{Graph, Stuck, conformance, regions, zones};

const MOST: u32 = 2;

fn read(text: &str) -> Vec<Timed> {
    let document = formats::read(text.as_bytes(), protocol::Format::Model, &|_| {});
    document.model(None).unwrap_or_else(|failure| panic!("{failure}\n{text}"));
    document.models.iter().map(|model| model.timed().unwrap().clone()).collect()
}

fn edge(random: &mut Random, clocks: &[&str], resets: [&str; 2]) -> String {
    let bound = |random: &mut Random, clock: &&str| {
        let shapes = [
            "x < 1",
            "x <= 1",
            "x < 2",
            "x <= 2",
            "x > 0",
            "x >= 1",
            "x > 1",
            "x >= 2",
            "x > 2",
            "x = 0",
            "x = 1",
            "1 <= x < 2",
            "0 < x <= 2",
        ];
        random.percent(45).then(|| random.pick(&shapes).replace('x', clock))
    };
    let guard: Vec<_> = clocks.iter().filter_map(|clock| bound(random, clock)).collect();
    let action = random.below(2) as usize;
    let reset = if random.percent(8) { random.pick(clocks) } else { resets[action] };
    format!(
        "l{} -> l{} : {} [{}] {}\n",
        random.below(3),
        random.below(4),
        ACTIONS[action],
        guard.join(" and "),
        if reset.is_empty() { String::new() } else { format!("reset {reset}") }
    )
}

/// Two automata that differ in about one edge.
fn pair(seed: u64, most_clocks: u32) -> Vec<Timed> {
    let mut random = Random::new(seed);
    let clocks = &["x", "y", "z"][..1 + random.below(most_clocks) as usize];
    let resets = [(); 2].map(|_| if random.percent(20) { "" } else { *random.pick(clocks) });
    let mut edges: Vec<_> =
        (0..3 + random.below(5)).map(|_| edge(&mut random, clocks, resets)).collect();
    let first = edges.concat();
    edges[0] = if random.percent(30) { String::new() } else { edge(&mut random, clocks, resets) };
    let sides =
        if seed.is_multiple_of(2) { [first, edges.concat()] } else { [edges.concat(), first] };
    read(&format!("timed i\ninit l0\n{}timed s\ninit l0\n{}", sides[0], sides[1]))
}

fn graph(model: &Timed) -> Option<Graph> {
    Graph::new(model, &mut (), &mut Budget::normal()).ok()
}

fn determinised(count: u64) -> impl Iterator<Item = (u64, Timed, Graph)> {
    (0..count)
        .map(|seed| (seed, pair(seed, 3).swap_remove(0)))
        .filter_map(|(seed, model)| graph(&model).map(|graph| (seed, model, graph)))
}

/// Subset by subset and region by region, which by induction keeps the timed traces.
#[test]
fn determinisation_is_exact_and_deterministic() {
    for (seed, model, graph) in determinised(2000) {
        for values in naive::all_regions(model.clocks.len(), MOST) {
            let exact = naive::exactly(&values);
            for (subset, action) in
                graph.subsets.iter().flat_map(|subset| ACTIONS.map(|action| (subset, action)))
            {
                let due = BTreeSet::from_iter(
                    subset
                        .members
                        .iter()
                        .flat_map(|&member| naive::enabled(&model, member, action, &values))
                        .map(|edge| (edge.target, edge.reset)),
                );
                let taken: Vec<_> = subset
                    .edges
                    .iter()
                    .filter(|edge| {
                        model.system.action_name(edge.action) == action
                            && edge.guard.contains(&exact)
                    })
                    .collect();
                let found = BTreeSet::from_iter(taken.iter().flat_map(|edge| {
                    graph.subsets[edge.target].members.iter().map(|&member| (member, edge.reset))
                }));
                assert!(taken.len() <= 1 && found == due, "seed {seed}");
            }
        }
    }
}

#[test]
fn the_cases_of_a_split_are_complete_and_only_unsatisfiable_ones_are_dropped() {
    let mut dropped_count = 0;
    for (seed, model, _) in determinised(300) {
        let mut splits = Vec::new();
        Graph::new(&model, &mut splits, &mut Budget::normal()).unwrap();
        let regions = naive::all_regions(model.clocks.len(), MOST);
        for split in splits {
            let holds = |&edge: &usize, values: &[u32]| {
                model.edges[edge].guard.iter().all(|bound| {
                    bound.order.holds(&values[bound.clock.index()], &(bound.constant * naive::UNIT))
                })
            };
            let satisfiable: BTreeSet<Vec<_>> = regions
                .iter()
                .map(|values| split.edges.iter().map(|edge| holds(edge, values)).collect())
                .collect();
            let cases = split.collect_all_cases();
            assert!(cases.is_sorted_by(|a, b| a.enabled > b.enabled), "seed {seed}");
            let covered = cases.iter().map(|case| 1 << (split.edges.len() - case.enabled.len()));
            assert_eq!(covered.sum::<u64>(), 1 << split.edges.len(), "seed {seed}");
            for case in cases {
                let is_satisfiable = satisfiable.iter().any(|full| full.starts_with(&case.enabled));
                assert_eq!(case.guard.is_empty(), !is_satisfiable, "seed {seed}");
                dropped_count += usize::from(!is_satisfiable);
            }
        }
    }
    assert!(dropped_count > 100, "{dropped_count}");
}

#[test]
fn a_refusal_to_determinise_names_two_edges_that_clash() {
    let mut count = 0;
    for model in (0..2000).map(|seed| pair(seed, 3).swap_remove(0)) {
        if let Err(Stuck::Clash(edges)) = Graph::new(&model, &mut (), &mut Budget::normal()) {
            let [a, b] = edges.map(|edge| &model.edges[edge]);
            let enables = |edge: &model::TimedEdge, values: &[u32]| {
                naive::enabled(&model, edge.source, model.system.action_name(a.action), values)
                    .any(|one| one == edge)
            };
            assert!(
                a.reset != b.reset
                    && naive::all_regions(model.clocks.len(), MOST)
                        .iter()
                        .any(|values| enables(a, values) && enables(b, values))
            );
            count += 1;
        }
    }
    assert!(count > 20);
}

#[test]
fn refusal_sets_and_their_minimisation_mean_what_the_definitions_say() {
    for (seed, model, graph) in determinised(1200) {
        let all: Vec<_> = naive::all_regions(model.clocks.len(), MOST).into_iter().collect();
        for subset in &graph.subsets {
            let (sets, due): (_, Vec<_>) = (
                &subset.refusals,
                all.iter()
                    .map(|values| naive::sets(&model, &subset.members, values, MOST))
                    .collect(),
            );
            for (values, due) in all.iter().map(|values| naive::exactly(values)).zip(&due) {
                for (at, &action) in sets.actions.iter().enumerate() {
                    let column = usize::from(model.system.action_name(action) == "b");
                    for (set, due) in sets.sets.iter().zip(due) {
                        let found = [&set[at].own, &set[at].temporary, &set[at].permanent]
                            .map(|part| part.contains(&values));
                        assert_eq!(
                            found,
                            [Status::Offered, Status::Temporary, Status::Permanent]
                                .map(|status| due[column] == status),
                            "seed {seed}"
                        );
                        assert_eq!(
                            sets.allowed[at].contains(&values),
                            due[column] != Status::Forbidden
                        );
                    }
                }
            }
            let (dropped, covers) =
                (sets.dropped(&mut Budget::normal()).unwrap(), |cover: usize, set: usize| {
                    due.iter().all(|due| naive::is_covered(&due[set], &due[cover]))
                });
            let kept: Vec<_> = (0..subset.members.len())
                .filter(|set| dropped.iter().all(|(gone, _)| gone != set))
                .collect();
            assert!(
                dropped.iter().all(|&(set, cover)| covers(cover, set)) && !kept.is_empty(),
                "seed {seed}"
            );
            assert!(
                kept.iter()
                    .all(|&set| kept.iter().all(|&cover| set == cover || !covers(cover, set))),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn zones_and_regions_reach_the_same_locations() {
    for (seed, model, graph) in determinised(2500) {
        let (due, budget) = (naive::reachable(&model, MOST), &mut Budget::normal());
        let located = |subsets: Vec<usize>| {
            Vec::from_iter(BTreeSet::from_iter(
                subsets.into_iter().flat_map(|subset| graph.subsets[subset].members.clone()),
            ))
        };
        let (aggregate, automaton) = (
            zones::aggregate(&model, &graph, budget).unwrap(),
            Automaton::new(&graph, &model.maxima(), budget).unwrap(),
        );
        assert_eq!(
            located(aggregate.nodes.iter().map(|node| node.subsets[0]).collect()),
            due,
            "seed {seed}"
        );
        assert_eq!(
            located(automaton.states.iter().map(|state| state.0).collect()),
            due,
            "seed {seed}"
        );
        assert_eq!(
            timed::reachable_after(seed as usize % 4, &model, &graph, budget).unwrap(),
            due,
            "seed {seed}"
        );
        // Each zone stands for regions of the automaton, and together they stand for all.
        let meets = |node: &zones::Node, (subset, region): &(usize, Region)| {
            node.subsets[0] == *subset
                && node.zone.clone().within(region.zone(&model.maxima()).constraints()).is_some()
        };
        assert!(
            automaton
                .states
                .iter()
                .all(|state| aggregate.nodes.iter().any(|node| meets(node, state))),
            "seed {seed}"
        );
        assert!(
            aggregate.nodes.iter().all(|node| automaton
                .states
                .contains(&(node.subsets[0], Region::of(&node.zone.point(), &model.maxima())))),
            "seed {seed}"
        );
    }
}

#[test]
fn regions_are_counted_without_being_listed() {
    for clocks in 0..=3 {
        let all = naive::all_regions(clocks, MOST);
        assert_eq!(regions::count(&vec![MOST; clocks]), all.len().into());
        for values in all.iter().map(|values| naive::exactly(values)) {
            let zone = Region::of(&values, &vec![MOST; clocks]).zone(&vec![MOST; clocks]);
            assert!(
                zone.contains(&zone.point())
                    && all.iter().filter(|other| zone.contains(&naive::exactly(other))).count()
                        == 1
            );
            assert_eq!(
                timed::Zone::everything(clocks).within(zone.fewest_constraints()),
                Some(zone)
            );
        }
    }
}

fn conforms(models: [&Timed; 2]) -> Option<Option<Vec<Step>>> {
    let failure = conformance::decide(
        models,
        [&graph(models[0])?, &graph(models[1])?],
        &mut Budget::normal(),
    )
    .unwrap()
    .failure;
    if let Some(trace) = &failure {
        let [own, due] = models.map(|model| Moment::along(model, trace).unwrap());
        assert!(own.breach(&due).is_some());
    }
    Some(failure)
}

#[test]
fn each_verdict_is_right_and_each_failing_trace_replays() {
    let mut verdicts = [0; 2];
    for seed in 0..3000 {
        let models = pair(seed, if seed % 10 == 0 { 3 } else { 2 });
        let Some(failure) = conforms([&models[0], &models[1]]) else { continue };
        assert_eq!(
            failure.is_some(),
            naive::breach([&models[0], &models[1]], MOST).is_some(),
            "seed {seed}"
        );
        assert_eq!(conforms([&models[0], &models[0]]), Some(None));
        verdicts[usize::from(failure.is_some())] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}

/// Hulls hold unreachable pairs, and a dropped zone is never checked, so neither may be reported.
#[test]
fn each_passed_pair_is_reached_by_a_trace_after_which_no_delay_fails() {
    let mut pair_count = 0;
    for seed in 0..600 {
        let models = pair(seed, 2);
        let models = [&models[0], &models[1]];
        let [Some(own), Some(due)] = models.map(graph) else { continue };
        let decision = conformance::decide(models, [&own, &due], &mut Budget::normal()).unwrap();
        let mut unconfirmed: BTreeSet<_> = decision
            .passed
            .iter()
            .map(|&[a, b]| [own.subsets[a].members.clone(), due.subsets[b].members.clone()])
            .collect();
        pair_count += unconfirmed.len();
        naive::search_product(models, MOST, |members, has_breach| {
            if !has_breach {
                unconfirmed.remove(members);
            }
            unconfirmed.is_empty()
        });
        assert!(unconfirmed.is_empty(), "seed {seed}");
    }
    assert!(pair_count > 500, "{pair_count}");
}

fn example(name: &str) -> Vec<Timed> {
    read(
        &std::fs::read_to_string(format!(
            "{}/../../public/examples/timed/{name}.model",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap(),
    )
}

#[test]
fn the_figures_have_their_known_refusals() {
    let standings = |name: &str, first: &str, delay: u32, action: &str| {
        Moment::start(&example(name)[0])
            .after(first)
            .unwrap()
            .later(&delay.into())
            .standings(action)
    };
    let until = |delay: u32| Standing::Temporary { delay: Ratio::from(delay), is_strict: false };
    assert_eq!(
        [(0, "on"), (1, "on"), (0, "off"), (6, "on")].map(|(delay, action)| standings(
            "light_switch",
            "on",
            delay,
            action
        )
        .remove(0)),
        [until(1), Standing::Offered, until(6), Standing::Forbidden]
    );
    assert_eq!(
        ["b", "d"].map(|action| standings("permanent", "a", 0, action)),
        [[Standing::Offered, Standing::Permanent], [Standing::Permanent, Standing::Offered]]
    );
    assert_eq!(standings("temporary", "a", 0, "b"), [until(2)]);
}

#[test]
fn the_coffee_machines_have_their_known_verdicts() {
    let [whole, always_full, never_tea, ..] = &example("coffee_machine")[..] else { panic!() };
    assert_eq!(conforms([always_full, whole]), Some(None));
    for pair in [[whole, always_full], [never_tea, whole]] {
        assert_eq!(
            conforms(pair).unwrap().unwrap(),
            [Step { delay: Ratio::ZERO, action: Some("coin".into()) }]
        );
    }
}

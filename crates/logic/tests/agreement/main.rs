//! The checker, the reasons and the game against their definitions, on seeded random systems.

mod modalities;
mod naive;

use std::collections::BTreeSet;

use bisim::{Equivalence, Quotient, classes};
use formats::text::formula::{Piece, formula, pieces};
use logic::game::Game;
use logic::relation::Relation;
use logic::why::{Reason, why, with_terminal_loops};
use logic::{Checker, traces};
use model::formula::{Formula, Part, Unary};
use model::random::{self, Random};
use model::{Budget, Kind, StateIndex, TransitionSystem};

fn kripkes(count: usize, states: u32) -> impl Iterator<Item = (u64, TransitionSystem)> {
    (0..)
        .map(move |seed| (seed, random::system(seed, states)))
        .filter(|(_, system)| system.kind == Kind::Kripke && system.label_sets.len() > 1)
        .take(count)
}

#[derive(Clone, Copy, PartialEq)]
enum Logic {
    Ctl,
    Ltl,
    Star,
    StarWithoutNext,
}

fn text(random: &mut Random, system: &TransitionSystem, logic: Logic, depth: u32) -> String {
    if depth == 0 {
        return random.pick(&system.label_sets[1..])[0].clone();
    }
    let [one, other] = [(); 2].map(|_| {
        let less = 1 + random.below(depth);
        text(random, system, logic, depth - less)
    });
    let temporal = match random.percent(50) {
        true => format!(
            "({} {one})",
            random.pick(&["F", "G", "X"][..if logic == Logic::StarWithoutNext { 2 } else { 3 }])
        ),
        false => format!("({one} {} {other})", random.pick(&["U", "R", "W"])),
    };
    match random.below(8) {
        0 => format!("!{one}"),
        1 | 2 => format!("({one} {} {other})", random.pick(&["&", "|", "->", "<->"])),
        _ if logic == Logic::Ltl || logic != Logic::Ctl && random.percent(50) => temporal,
        _ => format!("{} {temporal}", random.pick(&["A", "E"])),
    }
}

fn checked<'a>(system: &'a TransitionSystem, formula: &Formula) -> Checker<'a> {
    let mut checker = Checker::new(system);
    checker.check(formula, &mut Budget::normal()).unwrap();
    checker
}

fn where_it_holds(system: &TransitionSystem, formula: &Formula) -> Vec<bool> {
    checked(system, formula).into_sets().pop().unwrap()
}

#[test]
fn ctl_agrees_with_its_fixpoints() {
    for (seed, system) in kripkes(3000, 9) {
        let formula =
            formula(&text(&mut Random::new(seed), &system, Logic::Ctl, 4), &system).unwrap();
        assert_eq!(
            where_it_holds(&system, &formula),
            naive::ctl(&system, &formula, formula.whole()),
            "seed {seed}"
        );
    }
}

/// A false A has a counterexample that replays, as the next test shows. So this need only look for one that was missed.
#[test]
fn ltl_holds_on_every_enumerated_lasso() {
    for (seed, system) in kripkes(2000, 4) {
        let formula =
            formula(&text(&mut Random::new(seed), &system, Logic::Ltl, 3), &system).unwrap();
        let (checker, &Part::Unary(Unary::All, path)) =
            (checked(&system, &formula), formula.part(formula.whole()))
        else {
            continue;
        };
        for state in system.states().filter(|&state| checker.holds(formula.whole(), state)) {
            let holds =
                |place, state: StateIndex| naive::ctl(&system, &formula, place)[state.index()];
            assert!(
                naive::lassos(&system, &[state], 4)
                    .iter()
                    .all(|run| naive::on_lasso(run, &formula, path, &holds)[0]),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn every_witness_and_counterexample_replays() {
    for (seed, system) in kripkes(3000, 6) {
        let formula = formula(
            &text(
                &mut Random::new(seed),
                &system,
                [Logic::Ltl, Logic::Star, Logic::Ctl][seed as usize % 3],
                4,
            ),
            &system,
        )
        .unwrap();
        let checker = checked(&system, &formula);
        for (place, state) in
            formula.places().flat_map(|place| system.states().map(move |state| (place, state)))
        {
            let &Part::Unary(quantifier @ (Unary::All | Unary::Exists), path) = formula.part(place)
            else {
                continue;
            };
            let (run, some) = (
                checker.run_for(&formula, place, state, &mut Budget::normal()).unwrap(),
                quantifier == Unary::Exists,
            );
            assert_eq!(run.is_some(), checker.holds(place, state) == some, "seed {seed}");
            let Some(run) = run else { continue };
            let walk: Vec<_> =
                run.states.iter().copied().chain(run.returns.map(|at| run.states[at])).collect();
            assert!(
                walk[0] == state
                    && walk
                        .windows(2)
                        .all(|step| naive::successors(&system, step[0]).contains(&step[1])),
                "seed {seed}"
            );
            // A finite path must do, however it goes on.
            let whole = if run.returns.is_some() {
                vec![run]
            } else {
                naive::lassos(&system, &run.states, 2)
            };
            assert!(
                whole
                    .iter()
                    .all(|run| naive::on_lasso(run, &formula, path, &|place, state| checker
                        .holds(place, state))[0]
                        == some),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_quotient_keeps_its_formulas() {
    for (seed, system) in kripkes(3000, 9) {
        for (equivalence, logic) in
            [(Equivalence::StutterDiv, Logic::StarWithoutNext), (Equivalence::Strong, Logic::Star)]
        {
            let (formula, quotient) = (
                formula(&text(&mut Random::new(seed), &system, logic, 4), &system).unwrap(),
                Quotient::new(&system, equivalence, &|_| {}),
            );
            let (own, kept) =
                (where_it_holds(&system, &formula), where_it_holds(&quotient.system, &formula));
            assert!(
                system
                    .states()
                    .all(|state| own[state.index()]
                        == kept[quotient.classes.block_of(state).index()]),
                "seed {seed}"
            );
        }
    }
}

fn pairs(system: &TransitionSystem) -> impl Iterator<Item = [StateIndex; 2]> + '_ {
    system.states().flat_map(|one| system.states().map(move |other| [one, other]))
}

fn cases(count: u64) -> impl Iterator<Item = (u64, TransitionSystem, Equivalence)> {
    (0..count).flat_map(|seed| {
        Equivalence::ALL.map(|equivalence| (seed, random::system(seed, 8), equivalence))
    })
}

#[test]
fn every_inequivalent_pair_gets_a_formula_of_its_fragment_that_reads_back() {
    for (seed, system, equivalence) in cases(1200) {
        let blocks = classes(&system, equivalence, &|_| {});
        for pair @ [one, other] in pairs(&system) {
            match why(&system, equivalence, pair, &mut Budget::normal()).unwrap() {
                Reason::Equivalent => assert!(blocks.together(one, other)),
                Reason::Deadlock => assert!(
                    !blocks.together(one, other)
                        && classes(&with_terminal_loops(&system), equivalence, &|_| {})
                            .together(one, other)
                ),
                Reason::Formula(found, _) => {
                    let written = |piece| {
                        if let Piece::Sign(text) | Piece::Label(text) = piece {
                            text
                        } else {
                            unreachable!()
                        }
                    };
                    let typed: String = pieces(&found, found.whole(), &system, |_| false)
                        .into_iter()
                        .map(written)
                        .collect();
                    let holds = where_it_holds(&system, &formula(&typed, &system).unwrap());
                    assert!(holds[one.index()] && !holds[other.index()], "seed {seed}: {typed}");
                    assert!(
                        pairs(&system)
                            .all(|[a, b]| !blocks.together(a, b)
                                || holds[a.index()] == holds[b.index()]),
                        "seed {seed}: {typed}"
                    );
                    assert!(equivalence == Equivalence::Strong || !found.counts_steps());
                    assert!(equivalence == Equivalence::StutterDiv || !typed.contains(['G', 'Δ']));
                }
            }
        }
    }
}

#[test]
fn the_defender_wins_exactly_the_equivalent_pairs_and_the_attacker_makes_progress() {
    for (seed, system, equivalence) in cases(2000) {
        let (blocks, game) = (
            classes(&system, equivalence, &|_| {}),
            Game::new(
                &system,
                equivalence,
                Game::solve(&system, equivalence, &mut Budget::normal()).unwrap(),
            ),
        );
        for position in pairs(&system) {
            assert_eq!(
                game.rounds(position).is_none(),
                blocks.together(position[0], position[1]),
                "seed {seed}"
            );
            if game.rounds(position) != Some(0) {
                let delays =
                    game.attacks(position).filter_map(|attack| game.holds_out(position, attack));
                assert_eq!(
                    game.rounds(position),
                    delays.min().map(|delay| delay + 1),
                    "seed {seed}"
                );
            }
            if let Some(rounds @ 1..) = game.rounds(position) {
                let attack = game.best_attack(position).unwrap();
                assert!(game.answers(position, attack).all(|answer| {
                    game.rounds(game.best_sequel(position, attack, answer)).unwrap() < rounds
                }));
            }
        }
    }
}

#[test]
fn the_classes_are_a_bisimulation_and_no_accepted_relation_goes_beyond_them() {
    for (seed, system, equivalence) in cases(2000) {
        let (blocks, mut random, states) = (
            classes(&system, equivalence, &|_| {}),
            Random::new(seed),
            Vec::from_iter(system.states()),
        );
        let is_accepted = |relation: &Relation| {
            let mut pairs = relation.pairs().enumerate();
            let faulty =
                pairs.find(|&(_, pair)| relation.fault(&system, equivalence, pair).is_some());
            assert_eq!(relation.find_faulty_pair(&system, equivalence), faulty, "seed {seed}");
            faulty.is_none()
        };
        assert!(
            is_accepted(&Relation::new(
                states.len(),
                &blocks.blocks().iter().map(<[_]>::to_vec).collect::<Vec<_>>()
            )),
            "seed {seed}"
        );
        for _ in 0..10 {
            let groups: Vec<_> = (0..1 + random.below(4))
                .map(|_| (0..2 + random.below(2)).map(|_| *random.pick(&states)).collect())
                .collect();
            let relation = Relation::new(states.len(), &groups);
            assert!(
                !is_accepted(&relation)
                    || relation.pairs().all(|[one, other]| blocks.together(one, other)),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_separating_trace_is_a_shortest_one() {
    fn words(system: &TransitionSystem, state: StateIndex, length: usize) -> BTreeSet<Vec<u32>> {
        let steps: Vec<_> = match system.kind {
            Kind::Kripke => naive::successors(system, state)
                .into_iter()
                .map(|next| (system.label_set(next).0, next))
                .collect(),
            Kind::Lts => system.steps(state).map(|edge| (edge.action.0, edge.target)).collect(),
        };
        let longer = steps.into_iter().filter(|_| length > 0).flat_map(|(sight, next)| {
            words(system, next, length - 1)
                .into_iter()
                .map(move |word| [vec![sight], word].concat())
        });
        longer.chain([Vec::new()]).collect()
    }
    for (seed, system) in (0..1500).map(|seed| (seed, random::system(seed, 5))) {
        let blocks = classes(&system, Equivalence::StutterDiv, &|_| {});
        for pair @ [one, other] in pairs(&system)
            .filter(|&[one, other]| one < other && system.label_set(one) == system.label_set(other))
        {
            let found = traces::compare(&system, pair, false, &mut Budget::normal()).unwrap();
            let length = found
                .differs
                .then(|| found.trace(found.found.len() - 1).len())
                .filter(|&length| length <= 4);
            assert_eq!(
                length,
                (0..=4)
                    .find(|&length| words(&system, one, length) != words(&system, other, length)),
                "seed {seed}"
            );
            let is_coarser =
                !traces::compare(&system, pair, true, &mut Budget::normal()).unwrap().differs;
            assert!(is_coarser || found.differs && !blocks.together(one, other), "seed {seed}");
        }
    }
}

#[test]
fn a_formula_whose_tableau_explodes_meets_its_budget() {
    let (_, system) = kripkes(1, 4).next().unwrap();
    let choices: Vec<_> =
        (1..40).map(|count| format!("({0} true | {0} X F true)", "X ".repeat(count))).collect();
    assert!(
        Checker::new(&system)
            .check(
                &formula(&format!("E ({})", choices.join(" & ")), &system).unwrap(),
                &mut Budget::new(1_000_000, &|_| {})
            )
            .is_err()
    );
}

/// `state_count` states in a row, with a step on `a` and a silent one from each to the next.
fn build_chain(state_count: usize) -> TransitionSystem {
    let mut builder = model::SystemBuilder::default();
    let action = builder.visible_action("a");
    let states: Vec<_> = (0..state_count).map(|index| builder.state(&index.to_string())).collect();
    for pair in states.windows(2) {
        builder.graph.add(pair[0], action, pair[1]);
        builder.graph.add(pair[0], model::ActionIndex::TAU, pair[1]);
    }
    builder.finish(Kind::Lts, "chain")
}

#[test]
fn the_game_on_a_long_chain_takes_a_small_budget() {
    let system = build_chain(100);
    for equivalence in Equivalence::ALL {
        let rounds = Game::solve(&system, equivalence, &mut Budget::new(10_000_000, &|_| {}));
        let game = Game::new(&system, equivalence, rounds.unwrap());
        assert_eq!(game.rounds([StateIndex(0), StateIndex(1)]), Some(99));
    }
}

#[test]
fn every_search_counts_its_work_on_the_model() {
    let (system, pair) = (build_chain(200), [StateIndex(0), StateIndex(1)]);
    let create_budget = || Budget::new(10_000, &|_| {});
    let ctl = formula(&format!("{}true", "AG EF ".repeat(20)), &system).unwrap();
    assert!(Checker::new(&system).check(&ctl, &mut create_budget()).is_err());
    assert!(Game::solve(&system, Equivalence::Strong, &mut create_budget()).is_err());
    assert!(why(&system, Equivalence::Stutter, pair, &mut create_budget()).is_err());
    assert!(traces::compare(&system, pair, true, &mut create_budget()).is_err());
}

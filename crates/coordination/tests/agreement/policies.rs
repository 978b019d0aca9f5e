use std::fmt::Write;

use coordination::mdp::sweeps::{Update, sweeps};
use coordination::mdp::{Mdp, Policy, Refusal, exact, fast};
use model::random::Random;
use model::{Budget, Probabilistic, Ratio, StateIndex, float};

use crate::{example, read};

pub fn random(seed: u64, most_states: u32, discount: &str) -> Probabilistic {
    let mut random = Random::new(seed);
    let (states, mut text) =
        (1 + random.below(most_states), format!("mdp m\ninit s0\ndiscount {discount}\n"));
    let rewards = *random.pick(&[
        &["-1", "0", "1", "5/2"][..],
        &["-1", "-3"],
        &["0", "0", "-1"],
        &["0", "0", "0", "1", "-1"],
    ]);
    for state in 0..states {
        for action in 0..random.below(4) {
            let first = random.below(states + 1);
            for (offset, share) in
                random.pick(&[&["1"][..], &["1/2", "1/2"], &["0.1", "0.9"]]).iter().enumerate()
            {
                writeln!(
                    text,
                    "s{state} -> s{} : a{action} @ {share} reward {}",
                    (first + offset as u32) % (states + 1),
                    random.pick(rewards)
                )
                .unwrap();
            }
        }
    }
    read(&text)
}

fn all_policies(mdp: &Mdp) -> Vec<Policy> {
    mdp.states().fold(vec![Vec::new()], |policies, state| {
        let choices: Vec<_> = if mdp.choices_of(state).is_empty() {
            vec![None]
        } else {
            mdp.choices_of(state).map(Some).collect()
        };
        policies
            .iter()
            .flat_map(|policy| choices.iter().map(move |&choice| [&policy[..], &[choice]].concat()))
            .collect()
    })
}

/// The expected reward of so many steps, from the definition.
fn earned(mdp: &Mdp, policy: &Policy, steps: usize) -> Vec<f64> {
    let rows: Vec<Vec<_>> = policy
        .iter()
        .map(|choice| {
            choice
                .iter()
                .flat_map(|&choice| mdp.transitions(choice))
                .map(|one| (one.target.index(), float(one.probability), float(one.reward)))
                .collect()
        })
        .collect();
    let discount = float(&mdp.model.discount);
    (0..steps).fold(vec![0.0; policy.len()], |values, _| {
        rows.iter()
            .map(|row| {
                row.iter()
                    .map(|&(target, odds, reward)| odds * (reward + discount * values[target]))
                    .sum()
            })
            .collect()
    })
}

#[test]
fn exact_values_are_the_best_of_all_policies_and_ties_go_to_the_first_action() {
    for seed in 0..600 {
        let model = random(seed, 4, ["0", "1/2", "0.9"][seed as usize % 3]);
        let mdp = Mdp::new(&model);
        let solution = exact::solve(&mdp, &mut Budget::normal()).unwrap();
        let (all, values): (Vec<_>, _) = (
            all_policies(&mdp).iter().map(|policy| earned(&mdp, policy, 300)).collect(),
            solution.exact.unwrap(),
        );
        for state in mdp.states() {
            let best = all.iter().map(|values| values[state.index()]).fold(f64::MIN, f64::max);
            assert!((best - solution.values[state.index()]).abs() < 1e-9, "seed {seed}");
            assert_eq!(
                solution.policy[state.index()],
                mdp.choices_of(state)
                    .find(|&choice| mdp.worth(choice, &values) == values[state.index()])
            );
        }
    }
}

#[test]
fn fast_and_watched_values_are_within_epsilon() {
    for seed in 0..1500 {
        let model = random(seed, 25, ["0", "1/2", "0.9", "0.95", "0.999"][seed as usize % 5]);
        let (mdp, epsilon) = (Mdp::new(&model), [1e-1, 1e-3, 1e-6][seed as usize % 3]);
        let optimum = exact::solve(&mdp, &mut Budget::normal()).unwrap().values;
        let is_close = |values: &[f64], bound: f64| {
            values.iter().zip(&optimum).all(|(a, b)| (a - b).abs() <= bound)
        };
        let found = fast::solve(&mdp, epsilon, &mut Budget::normal()).unwrap();
        assert!(is_close(&found.values, epsilon), "seed {seed}");
        let attained: Vec<_> = exact::evaluate(&mdp, &found.policy, &mut Budget::normal())
            .unwrap()
            .iter()
            .map(float)
            .collect();
        assert!(is_close(&attained, 3.0 * epsilon), "seed {seed}");
        assert!(sweeps(&mdp, Update::Bellman).take(30).all(|sweep| is_close(
            &sweep.values,
            sweep.error_bound(float(&model.discount)) + 1e-9
        )));
    }
}

#[test]
fn with_discount_1_an_answer_is_right_and_a_refusal_has_its_cause() {
    let mut kinds = [0; 5];
    for seed in 0..1200 {
        let model = random(seed, 3, "1");
        let mdp = Mdp::new(&model);
        let all: Vec<_> = all_policies(&mdp)
            .iter()
            .map(|policy| [8000, 8001].map(|steps| earned(&mdp, policy, steps)))
            .collect();
        let best = |state: StateIndex| {
            all.iter().flatten().map(|values| values[state.index()]).fold(f64::MIN, f64::max)
        };
        let found = fast::solve(&mdp, 1e-6, &mut Budget::normal().share(1000));
        match exact::solve(&mdp, &mut Budget::normal()) {
            Ok(solution) => {
                let own = earned(&mdp, &solution.policy, 8000);
                for (state, value) in mdp.states().zip(&solution.values) {
                    assert!(
                        (own[state.index()] - value).abs() < 0.5 && best(state) < value + 0.5,
                        "seed {seed}"
                    );
                    assert!(
                        found
                            .iter()
                            .all(|found| (found.values[state.index()] - value).abs() <= 1e-6),
                        "seed {seed}"
                    );
                }
                kinds[usize::from(found.is_ok())] += 1;
            }
            Err(refusal) => {
                assert!(found.is_err(), "seed {seed}");
                match refusal {
                    Refusal::EarnsForever(state) => assert!(best(state) > 10.0, "seed {seed}"),
                    Refusal::LosesForever(state) => assert!(best(state) < -10.0, "seed {seed}"),
                    other => assert!(matches!(other, Refusal::NeverEnds(_) | Refusal::Swings(_))),
                }
                kinds[2
                    + usize::from(matches!(refusal, Refusal::EarnsForever(_)))
                    + 2 * usize::from(matches!(refusal, Refusal::LosesForever(_)))] += 1;
            }
        }
    }
    assert!(kinds.iter().all(|&count| count > 0), "{kinds:?}");
}

#[test]
fn rewards_that_cancel_round_a_cycle_are_refused() {
    let model = read(
        "mdp m\ndiscount 1\ninit a\na -> b : go reward 1\nb -> a : go reward -1\na -> end : quit reward -5",
    );
    assert!(matches!(Mdp::new(&model).solve(1e-6, &mut Budget::normal()), Err(Refusal::Swings(_))));
}

#[test]
fn the_controller_has_its_known_value_and_sequence() {
    let model = read(&example("controller"));
    let mdp = Mdp::new(&model);
    let solution = mdp.solve(1e-6, &mut Budget::normal()).unwrap();
    assert!((solution.values[0] + 0.058_814_5).abs() < 1e-7);
    let actions: Vec<_> = mdp
        .follow(&solution.policy)
        .iter()
        .map(|edge| model.system.action_name(edge.action))
        .collect();
    assert_eq!(actions.join(" "), "!a1 ?y1 ?x1 !b1 ?x2 ?y2 !c1 ?z1");
}

#[test]
fn algorithm_2_as_printed_stops_with_a_wrong_value() {
    let model = read(&example("late_reward"));
    let mdp = Mdp::new(&model);
    assert_eq!(
        sweeps(&mdp, Update::Paper).find(|sweep| sweep.change <= 1e-6).unwrap().values[0],
        0.0
    );
    assert_eq!(
        mdp.solve(1e-6, &mut Budget::normal()).unwrap().exact.unwrap()[0],
        Ratio::from(9) / Ratio::from(10)
    );
}

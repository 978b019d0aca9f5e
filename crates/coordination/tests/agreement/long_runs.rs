//! Models on which value iteration converges slowly, against closed forms and the exact solver.

use std::fmt::Write;

use coordination::mdp::faults::{FaultProbability, TOLERANCE, compute_fault_probability};
use coordination::mdp::{Mdp, Refusal, exact, precise};
use model::random::Random;
use model::{Budget, Ratio, float, ratio};

use crate::policies::random;
use crate::read;

const EPSILON: f64 = 1e-6;

/// Each state of the ring may also step back at a loss. Only the step from `s0` earns.
fn write_ring(state_count: usize, discount: &str) -> String {
    let mut text = format!("mdp m\ninit s0\ndiscount {discount}\n");
    for state in 0..state_count {
        let next = (state + 1) % state_count;
        writeln!(text, "s{state} -> s{next} : go reward {}", if state == 0 { 110 } else { 10 })
            .unwrap();
        writeln!(text, "s{next} -> s{state} : back reward -1000").unwrap();
    }
    text
}

/// A symmetric random walk on the states 0 to `length`, which costs 1 a step and ends at either end.
fn write_walk(length: usize, initial: usize) -> String {
    let mut text = format!("mdp m\ndiscount 1\ninit s{initial}\nfault s{length}\n");
    for state in 1..length {
        writeln!(text, "s{state} -> s{}, s{} : go @ 1/2 reward -1", state - 1, state + 1).unwrap();
    }
    text
}

#[test]
fn a_ring_has_its_closed_form() {
    for (state_count, written, discount) in [
        (61, "0.9999", ratio(9999, 10_000)),
        (3000, "0.9999", ratio(9999, 10_000)),
        (500, "0.9999999", ratio(9_999_999, 10_000_000)),
    ] {
        let model = read(&write_ring(state_count, written));
        let solution = Mdp::new(&model).solve(EPSILON, &mut Budget::normal().share(10)).unwrap();
        let round_discount = discount.pow(state_count as _);
        let expected = Ratio::from(10) / (Ratio::ONE - &discount)
            + Ratio::from(100) / (Ratio::ONE - round_discount);
        assert!((solution.values[0] - float(&expected)).abs() <= EPSILON, "{state_count} states");
    }
}

#[test]
fn a_random_walk_has_its_expected_length_and_fault_probability() {
    let model = read(&write_walk(2000, 500));
    let mdp = Mdp::new(&model);
    let solution = mdp.solve(EPSILON, &mut Budget::normal().share(10)).unwrap();
    assert!(solution.exact.is_none() && (solution.values[0] + 500.0 * 1500.0).abs() <= EPSILON);
    assert_eq!(
        compute_fault_probability(&mdp, &solution.policy, &mut Budget::normal()),
        Ok(FaultProbability::Exact(ratio(1, 4)))
    );
}

#[test]
fn iterated_fault_probabilities_agree_with_exact_ones() {
    let mut random = Random::new(1);
    let mut text = "mdp m\ninit s0\nfault s40\n".to_owned();
    for state in 0..40 {
        let next = (state + 1 + random.below(20)) % 40;
        writeln!(text, "s{state} -> s{next}, s{} : go @ 0.4", (next + 7) % 40).unwrap();
        writeln!(text, "s{state} -> s{} : go @ 0.2", 40 + random.below(2)).unwrap();
    }
    let model = read(&text);
    let mdp = Mdp::new(&model);
    let policy = mdp.solve(EPSILON, &mut Budget::normal()).unwrap().policy;
    let compute =
        |limit| compute_fault_probability(&mdp, &policy, &mut Budget::new(limit, &|_| {}));
    match (compute(Budget::NORMAL), compute(30_000)) {
        (Ok(FaultProbability::Exact(exact)), Ok(FaultProbability::Approximate(estimate))) => {
            assert!((float(&exact) - estimate).abs() <= TOLERANCE);
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn precise_values_and_policies_agree_with_exact_ones() {
    let mut total_count = 0;
    for seed in 0..1200 {
        let model = random(seed, 25, ["0.9", "0.9999", "0.9999999", "1"][seed as usize % 4]);
        let mdp = Mdp::new(&model);
        let zeros = vec![0.0; model.system.state_count()];
        let found = precise::solve(&mdp, &zeros, EPSILON, &mut Budget::normal().share(300));
        let expected = exact::solve(&mdp, &mut Budget::normal());
        let Ok(found) = found else {
            assert!(model.discount.is_one(), "seed {seed}: {found:?}");
            continue;
        };
        let expected = expected.unwrap();
        let attained = exact::evaluate(&mdp, &found.policy, &mut Budget::normal()).unwrap();
        for (state, optimum) in expected.values.iter().enumerate() {
            assert!((found.values[state] - optimum).abs() <= EPSILON, "seed {seed}");
            assert!((float(&attained[state]) - optimum).abs() <= EPSILON, "seed {seed}");
        }
        total_count += usize::from(model.discount.is_one());
    }
    assert!(total_count > 50, "{total_count}");
}

#[test]
fn a_well_connected_model_with_a_constant_reward_has_its_closed_form() {
    let mut random = Random::new(2);
    let mut text = "mdp m\ninit s0\ndiscount 0.99999\n".to_owned();
    // Rewards of the form 7 + φ(s) − γ·φ(t) shift each value by the potential φ(s) = s.
    for state in 0..1500 {
        for (action, reward) in [("worse", 6), ("best", 7)] {
            let first = random.below(1500);
            for target in [0, 1 + random.below(700), 701 + random.below(700)]
                .map(|offset| (first + offset) % 1500)
            {
                writeln!(text, "s{state} -> s{target} : {action} @ 1/3 reward {reward} + {state} - 0.99999 * {target}").unwrap();
            }
        }
    }
    let model = read(&text);
    let mdp = Mdp::new(&model);
    let solution = mdp.solve(EPSILON, &mut Budget::normal().share(10)).unwrap();
    for state in mdp.states() {
        let potential: f64 = model.system.state_name(state)[1..].parse().unwrap();
        assert!((solution.values[state.index()] - 700_000.0 - potential).abs() <= EPSILON);
    }
}

#[test]
fn a_small_budget_runs_out() {
    let model = read(&write_ring(1000, "0.9999"));
    let result = Mdp::new(&model).solve(EPSILON, &mut Budget::new(20_000, &|_| {}));
    assert_eq!(result.unwrap_err(), Refusal::OutOfBudget);
}

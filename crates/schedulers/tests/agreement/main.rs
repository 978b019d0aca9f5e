//! Each algorithm against its definition, on seeded random systems.

mod figures;
mod models;
mod naive;

use std::collections::BTreeSet;

use model::random::Random;
use model::{Budget, ratio};
use models::File;
use schedulers::relation::Verdict;
use schedulers::sample::{self, Test};
use schedulers::weak::{self, Matcher, Power};
use schedulers::{Application, DELTA, Scheduler, TAU, normal, preorder, probability, strong};

const TWO: &[&str] = &["?i1", "?i2"];

fn budget() -> Budget<'static> {
    Budget::normal()
}

#[test]
fn outcomes_add_up_to_one_and_agree_with_listing_every_run() {
    for seed in 0..1500 {
        let file = models::pair(seed, TWO);
        let (system, scheduler) = (file.system("r"), models::scheduler(seed, &file.alphabet, 5));
        let outcomes = system.under(&scheduler, &mut budget()).unwrap();
        assert!(model::sum(outcomes.iter().map(|one| &one.probability)).is_one());
        assert_eq!(
            naive::as_distribution(&file.alphabet, &outcomes),
            naive::distribution(&system, &scheduler)
        );
        let runs = naive::runs(&system, &scheduler);
        assert!(outcomes.iter().all(|one| runs.iter().any(|run| run.0 == one.trace)));
        // Proposition 3.
        let product = Application::new(&system, &scheduler, &mut budget()).unwrap().product;
        assert!(
            product
                .rows
                .iter()
                .all(|row| model::sum(row.iter().map(|one| &one.probability)).is_one())
        );
    }
}

#[test]
fn a_class_has_the_probability_of_its_traces_and_of_its_minimal_paths() {
    for seed in 0..400 {
        let file = models::pair(seed, TWO);
        let (alphabet, system) = (&file.alphabet, file.system("r"));
        let scheduler = models::scheduler(seed, alphabet, 4);
        let product = Application::new(&system, &scheduler, &mut budget()).unwrap().product;
        let runs = naive::runs(&system, &scheduler);
        let padded = |trace: &[_], length| {
            trace.iter().copied().chain(std::iter::repeat(DELTA)).take(length).collect::<Vec<_>>()
        };
        let length = 1 + seed as usize % 5;
        let trace = padded(&Random::new(seed).pick(&runs).0, length);
        let (class, seen) = (alphabet.class(&trace), naive::projections(alphabet, &trace));
        let fitting =
            runs.iter().filter(|run| naive::projections(alphabet, &padded(&run.0, length)) == seen);
        let expected = model::sum(fitting.map(|run| &run.1));
        assert_eq!(probability::of_class(&product, &class, &mut budget()), Ok(expected.clone()));
        let paths = probability::minimal_paths(&product, &trace, true, usize::MAX, &mut budget());
        assert_eq!(model::sum(paths.iter().map(|path| &path.probability)), expected);

        let members: BTreeSet<_> = alphabet.members(&class).collect();
        let words = naive::words(alphabet, length).into_iter();
        assert_eq!(
            members,
            words.filter(|word| naive::projections(alphabet, word) == seen).collect()
        );
        assert_eq!(alphabet.size(&class), members.len().into());
        // Proposition 5, mended: the scheduler's factor is that of the trace, not of its prefix.
        for member in members {
            let prefix = probability::input_prefix(alphabet, &member);
            let plain = Application::new(&system, &Scheduler::generated(prefix), &mut budget())
                .unwrap()
                .product;
            let [whole, part] = [&product, &plain]
                .map(|one| probability::of_trace(one, &member, &mut budget()).unwrap());
            assert_eq!(whole, probability::in_scheduler(&scheduler, alphabet, &member) * part);
        }
    }
}

#[test]
fn a_class_with_astronomically_many_interleavings_takes_a_small_budget() {
    let file = File::read("plts p\nport 1 : a\nport 2 : b\nq -> q : a @ 1/2, b @ 1/2");
    let class = file.alphabet.class(&file.trace(&"a b ".repeat(30)));
    let found =
        probability::of_class(&file.system("p"), &class, &mut Budget::new(1_000_000, &|_| {}));
    assert_eq!(found, Ok(ratio(118_264_581_564_861_424, 1 << 60)));
}

#[test]
fn a_scheduler_and_its_normal_form_agree() {
    for seed in 0..1000 {
        let file = models::pair(seed, TWO);
        let (system, scheduler) = (file.system("r"), models::scheduler(seed, &file.alphabet, 4));
        let mut lifts = Vec::new();
        let normal = normal::normal_form(&scheduler, &file.alphabet, &mut lifts);
        assert!(normal.nodes[1..].iter().flat_map(|node| &node.moves).all(|one| one.action != TAU));
        let cut = scheduler.redundant(&system, &mut budget()).unwrap();
        let pruned = scheduler.pruned(&cut, &file.alphabet);
        assert_eq!(pruned.redundant(&system, &mut budget()), Ok(Vec::new()));
        for other in lifts.iter().map(|lift| &lift.after).chain([&normal, &pruned]) {
            assert_eq!(
                naive::distribution(&system, other),
                naive::distribution(&system, &scheduler)
            );
        }
    }
}

#[test]
fn the_strong_verdict_agrees_with_trying_all_schedulers() {
    let mut held = 0;
    for seed in 0..600 {
        let file = models::pair(seed, &TWO[..seed as usize % 3]);
        let [r, s] = ["r", "s"].map(|name| file.system(name));
        let tells = |one: &Scheduler| naive::distribution(&r, one) != naive::distribution(&s, one);
        let differs = |word: &Vec<_>| {
            naive::probability(&r, r.initial, word) != naive::probability(&s, s.initial, word)
        };
        match strong::witness([&r, &s], &mut budget()).unwrap() {
            Some(witness) => {
                assert!(tells(&witness.scheduler), "seed {seed}");
                let shorter = 0..witness.trace.map_or(0, |trace| trace.len());
                assert!(
                    !shorter
                        .flat_map(|length| naive::words(&file.alphabet, length))
                        .any(|word| differs(&word))
                );
            }
            None => {
                held += 1;
                assert!(!naive::schedulers(&file.alphabet, 3).iter().any(tells), "seed {seed}");
                assert!(
                    seed % 3 == 0
                        || !(0..20).any(|seed| tells(&models::scheduler(seed, &file.alphabet, 5)))
                );
            }
        }
    }
    assert!((100..500).contains(&held), "{held}");
}

/// The first prime is 2³¹ − 1, and fractions this large cannot be read back from it.
#[test]
fn the_strong_verdict_does_not_depend_on_a_lucky_prime() {
    let verdict = |early: &str, late: &str| {
        let head = "port 1 : ?i !a !b !c\ninit q";
        let file = File::read(&format!(
            "piots r\n{head}\nq -> x : !a @ {early}\nq -> y : !a @ 1 - ({early})\nx -> z : !b\ny -> z : !c\n\
             piots s\n{head}\nq -> x : !a\nx -> z : !b @ {late}, !c @ 1 - ({late})"
        ));
        strong::witness([&file.system("r"), &file.system("s")], &mut budget())
            .unwrap()
            .map(|witness| witness.trace.unwrap().len())
    };
    assert_eq!(verdict("1/10", "1/10 + 2147483647e-10"), Some(2));
    assert_eq!(verdict("1/2147483647", "2/2147483647"), Some(2));
    assert_eq!(verdict("123456789/987654323", "123456789/987654323"), None);
}

#[test]
fn weak_verdicts_replay_and_keep_the_implications() {
    let mut seen = BTreeSet::new();
    for seed in 0..240 {
        let file = models::pair(seed, &TWO[..1 + usize::from(seed % 8 == 0)]);
        let [r, s] = ["r", "s"].map(|name| file.system(name));
        let all = naive::schedulers(&file.alphabet, 3);
        let of_s: BTreeSet<_> = all.iter().map(|one| naive::distribution(&s, one)).collect();
        let holds = [Power::Deterministic, Power::Probabilistic].map(|power| {
            let matching = |one| {
                Matcher::new(&s)
                    .scheduler(&r.under(one, &mut budget()).unwrap(), power, &mut budget())
                    .unwrap()
            };
            match weak::check([&r, &s], power, 3, &mut budget()).unwrap() {
                Verdict::Holds => unreachable!("a search to a depth proves nothing"),
                Verdict::Fails(witness) => {
                    assert!(
                        witness.is_deterministic()
                            && !of_s.contains(&naive::distribution(&r, &witness)),
                        "seed {seed}"
                    );
                    return false;
                }
                Verdict::HoldsToDepth(tried) => {
                    assert_eq!(
                        tried,
                        all.iter()
                            .map(|one| naive::distribution(&r, one))
                            .collect::<BTreeSet<_>>()
                            .len()
                    );
                }
            }
            for one in all.iter().step_by(1 + all.len() / 25) {
                let other = matching(one).unwrap();
                assert!(other.is_deterministic() || power == Power::Probabilistic);
                assert_eq!(naive::distribution(&r, one), naive::distribution(&s, &other));
                // Proposition 10.
                let [one, other] = [(one, &r), (&other, &s)].map(|(one, system)| {
                    one.pruned(&one.redundant(system, &mut budget()).unwrap(), &file.alphabet)
                });
                assert_eq!(
                    one.input_projections(&file.alphabet),
                    other.input_projections(&file.alphabet)
                );
            }
            true
        });
        let is_strong = strong::witness([&r, &s], &mut budget()).unwrap().is_none();
        assert!(is_strong <= holds[0] && holds[0] <= holds[1], "seed {seed}");
        seen.insert((is_strong, holds));
    }
    assert_eq!(seen.len(), 4, "{seen:?}");
}

/// The other side of the test above: what some scheduler can do, the matcher never refuses.
#[test]
fn the_outcomes_of_any_scheduler_are_matched() {
    for seed in 0..1000 {
        let file = models::pair(seed, TWO);
        let (system, scheduler) = (file.system("s"), models::scheduler(seed, &file.alphabet, 4));
        let (outcomes, mut matcher) =
            (system.under(&scheduler, &mut budget()).unwrap(), Matcher::new(&system));
        let found =
            matcher.scheduler(&outcomes, Power::Probabilistic, &mut budget()).unwrap().unwrap();
        assert_eq!(naive::distribution(&system, &found), naive::distribution(&system, &scheduler));
        assert!(found.is_deterministic() || !scheduler.is_deterministic());
        assert!(
            matcher.greatest(&outcomes[0].class, &mut budget()).unwrap() >= outcomes[0].probability
        );
    }
}

#[test]
fn on_products_the_preorder_is_symmetric_and_is_equality_of_outcomes() {
    for seed in 0..600 {
        let file = models::pair(seed, TWO);
        let scheduler = models::scheduler(seed, &file.alphabet, 3);
        let systems = ["r", "s"].map(|name| file.system(name));
        let [r, s] = systems
            .each_ref()
            .map(|one| Application::new(one, &scheduler, &mut budget()).unwrap().product);
        let is_same = naive::distribution(&systems[0], &scheduler)
            == naive::distribution(&systems[1], &scheduler);
        let expected = if is_same { preorder::Verdict::Holds } else { preorder::Verdict::Fails };
        for both in [[&r, &s], [&s, &r]] {
            assert_eq!(
                preorder::compare(both, 30, &mut budget()).unwrap().0,
                expected,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn chi_squared_pools_rare_classes_and_rejects_a_correct_system_as_often_as_it_says() {
    let Test::Fit { statistic, freedom, p_value, pooled } =
        sample::test(&[(60, 0.5), (34, 0.44), (3, 0.03), (3, 0.03)])
    else {
        panic!()
    };
    assert_eq!((freedom, pooled), (2, 2));
    assert!(
        (statistic - (2.0 + 100.0 / 44.0)).abs() < 1e-9
            && (p_value - (-statistic / 2.0).exp()).abs() < 1e-9
    );
    assert_eq!(sample::test(&[(3, 0.5), (4, 0.5)]), Test::TooFewCells);
    assert_eq!(sample::test(&[(3, 1.0), (1, 0.0)]), Test::Impossible(1));

    let file = File::example("application");
    let (system, scheduler) = (file.system("system"), file.scheduler("coin"));
    let product = Application::new(&system, &scheduler, &mut budget()).unwrap().product;
    let outcomes = system.under(&scheduler, &mut budget()).unwrap();
    let is_rejected = |&seed: &u64| {
        let (mut random, mut cells) = (
            Random::new(seed),
            outcomes.iter().map(|one| (0, model::float(&one.probability))).collect::<Vec<_>>(),
        );
        for _ in 0..200 {
            let class = file.alphabet.outcome(&sample::run(&product, &mut random));
            cells[outcomes.iter().position(|one| one.class == class).unwrap()].0 += 1;
        }
        matches!(sample::test(&cells), Test::Fit { p_value, .. } if p_value < 0.05)
    };
    assert!((30..70).contains(&(0..1000).filter(is_rejected).count()));
}

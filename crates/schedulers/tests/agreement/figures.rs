//! What the paper states about its figures and examples.

use model::{Ratio, ratio};
use schedulers::relation::Verdict;
use schedulers::weak::{self, Matcher, Power};
use schedulers::{Application, Process, Scheduler, TAU, normal, preorder, probability, strong};

use crate::models::File;
use crate::{budget, naive};

fn class(file: &File, system: &str, scheduler: &Scheduler, trace: &str) -> Ratio {
    let product = Application::new(&file.system(system), scheduler, &mut budget()).unwrap().product;
    probability::of_class(&product, &file.alphabet.class(&file.trace(trace)), &mut budget())
        .unwrap()
}

fn holds(both: [&Process; 2], power: Power, depth: usize) -> bool {
    matches!(weak::check(both, power, depth, &mut budget()).unwrap(), Verdict::HoldsToDepth(_))
}

#[test]
fn figures_1_and_2() {
    let file = File::example("two_testers");
    let [expected, other] =
        ["?i1 !o2 ?i2 !o1 !o2", "?i1 !o1 !o2 ?i2 !o2"].map(|text| file.trace(text));
    for (system, trace) in [("specification", &expected), ("implementation", &other)] {
        assert_eq!(
            file.alphabet.projections(trace),
            [file.trace("?i1 !o1"), file.trace("!o2 ?i2 !o2")]
        );
        assert!(
            probability::of_trace(&file.system(system), trace, &mut budget()).unwrap().is_one()
        );
    }
    assert!(
        probability::of_trace(&file.system("specification"), &other, &mut budget())
            .unwrap()
            .is_zero()
    );
    let file = File::example("blind_tester");
    assert_eq!(file.alphabet.projections(&file.trace("?i1 !o1 ?i2"))[1], file.trace("?i2"));
}

#[test]
fn example_1() {
    let file = File::example("projections");
    let noticing = |text| {
        file.alphabet
            .noticing(&file.trace("a1 b2 c1 δ d1 δ"), &file.trace(text))
            .iter()
            .map(|port| port.0 + 1)
            .collect::<Vec<_>>()
    };
    for same in ["b2 a1 c1 δ d1 δ", "a1 c1 b2 δ d1 δ", "b2 τ a1 c1 δ d1 δ", "a1 τ c1 b2 δ τ d1 δ"]
    {
        assert!(noticing(same).is_empty());
    }
    assert_eq!(noticing("b2 c1 a1 δ d1 δ"), [1]);
    assert_eq!(noticing("a1 c1 δ b2 d1 δ"), [2]);
    // The paper says that both ports notice this one. Port 2 sees b2 δ δ either way.
    assert_eq!(noticing("a1 c1 b2 d1 δ δ"), [1]);
}

#[test]
fn figure_3() {
    let file = File::example("race");
    let system = file.system("race");
    let of = |text| probability::of_trace(&system, &file.trace(text), &mut budget()).unwrap();
    assert_eq!(
        [of("?i1 !o2 !o2"), of("!o2 ?i1 !o2"), of("!o2 !o2 ?i1")],
        [Ratio::ONE, ratio(1, 2), Ratio::ZERO]
    );
    assert_eq!(
        probability::of_class(
            &system,
            &file.alphabet.class(&file.trace("?i1 !o2 !o2")),
            &mut budget()
        ),
        Ok(ratio(3, 2))
    );
    assert_eq!(class(&file, "race", &file.scheduler("send_first"), "?i1 !o2 !o2 δ"), Ratio::ONE);
    assert_eq!(class(&file, "race", &file.scheduler("wait_first"), "?i1 !o2 !o2 δ"), ratio(1, 2));
}

#[test]
fn figure_6_and_the_remarks_on_definition_5() {
    let file = File::example("three_plts");
    assert_eq!(
        file.alphabet.projections(&file.trace("α λ β μ")),
        [file.trace("α β"), file.trace("λ μ")]
    );
    let compare =
        |r, s| preorder::compare([&file.system(r), &file.system(s)], 6, &mut budget()).unwrap().0;
    assert_eq!(
        [compare("r", "s"), compare("s", "r"), compare("t", "s")],
        [preorder::Verdict::Holds, preorder::Verdict::Holds, preorder::Verdict::Fails]
    );
    let file = File::read("plts r\nq -> z : a\nplts s\nq -> q : a");
    let compare =
        |r, s| preorder::compare([&file.system(r), &file.system(s)], 6, &mut budget()).unwrap().0;
    assert_eq!(
        [compare("r", "s"), compare("s", "r")],
        [preorder::Verdict::HoldsToDepth, preorder::Verdict::Fails]
    );
}

#[test]
fn figures_7_to_9_and_11_with_example_4() {
    let file = File::example("application");
    assert_eq!(file.scheduler("generated"), Scheduler::generated(&file.trace("?i1 !o2' ?i2'")));
    let (coin, system) = (file.scheduler("coin"), file.system("system"));
    for (trace, expected) in [
        ("?i1 !o1 ?i2' δ", ratio(1, 2)),
        ("?i1 ?i2' !o2' δ", ratio(1, 4)),
        ("?i1 !o2' δ", ratio(1, 4)),
    ] {
        assert_eq!(class(&file, "system", &coin, trace), expected);
    }
    assert_eq!(system.under(&coin, &mut budget()).unwrap().len(), 3);
    let product = Application::new(&system, &coin, &mut budget()).unwrap().product;
    let paths = probability::minimal_paths(
        &product,
        &file.trace("?i1 ?i2' !o1 δ"),
        true,
        99,
        &mut budget(),
    );
    let prefixes: std::collections::BTreeSet<_> = paths
        .iter()
        .map(|path| probability::input_prefix(&file.alphabet, &path.label).to_vec())
        .collect();
    assert_eq!(prefixes, [file.trace("?i1 ?i2'"), file.trace("?i1 !o1 ?i2'")].into());
    assert_eq!(
        probability::in_scheduler(&coin, &file.alphabet, &file.trace("?i2' ?i1")),
        Ratio::ZERO
    );
    assert_eq!(
        probability::in_scheduler(&coin, &file.alphabet, &file.trace("?i1 ?i2'")),
        ratio(1, 2)
    );
}

/// They claim that a trace is as likely in a scheduler as its longest prefix that ends in an input.
/// But the scheduler may send a further input, and so prevent the trace.
#[test]
fn propositions_4_and_5_fail_on_figure_11() {
    let file = File::example("application");
    let coin = file.scheduler("coin");
    let in_coin = |text| probability::in_scheduler(&coin, &file.alphabet, &file.trace(text));
    assert_eq!([in_coin("?i1"), in_coin("?i1 !o2' δ")], [Ratio::ONE, ratio(1, 2)]);
    let schedulers = [&coin, &Scheduler::generated(&file.trace("?i1"))];
    assert_eq!(
        schedulers.map(|one| class(&file, "system", one, "?i1 !o2' δ")),
        [ratio(1, 4), ratio(1, 2)]
    );
}

#[test]
fn figures_10_and_12_with_example_3() {
    let file = File::example("weak");
    let ([r, s], between) = (["r", "s"].map(|name| file.system(name)), file.scheduler("between"));
    assert_eq!(class(&file, "s", &between, "!o2 ?i1 !o2' δ"), Ratio::ONE);
    assert_eq!(class(&file, "r", &between, "!o2 ?i1 !o2' δ"), Ratio::ZERO);
    assert!(strong::witness([&r, &s], &mut budget()).unwrap().is_some());
    for power in [Power::Deterministic, Power::Probabilistic] {
        assert!(holds([&r, &s], power, 5) && !holds([&s, &r], power, 2));
    }
    let swapped = Scheduler::generated(&file.trace("?i1 !o2"));
    assert_eq!(naive::distribution(&r, &between), naive::distribution(&s, &swapped));
}

#[test]
fn figure_13_with_proposition_9_and_theorem_3() {
    let file = File::example("mutual");
    let ([r, s], one_order) =
        (["r", "s"].map(|name| file.system(name)), file.scheduler("one_order"));
    assert_eq!(
        ["r", "s"].map(|name| class(&file, name, &one_order, "!o1 !o2' ?i1 !o1 δ")),
        [ratio(1, 4), ratio(1, 2)]
    );
    assert!(holds([&r, &s], Power::Probabilistic, 3) && holds([&s, &r], Power::Probabilistic, 3));
    assert!(!holds([&r, &s], Power::Deterministic, 3));
    assert!(strong::witness([&r, &s], &mut budget()).unwrap().is_some());
    let required = r.under(&one_order, &mut budget()).unwrap();
    assert_eq!(
        Matcher::new(&s).scheduler(&required, Power::Deterministic, &mut budget()),
        Ok(None)
    );
    // The proof's average of the two orders is right for matching s by r, and not the other way.
    let mut average = Scheduler::idle();
    for order in [file.trace("!o1 !o2'"), file.trace("!o2' !o1")] {
        let node = order
            .into_iter()
            .fold(Scheduler::ROOT, |node, action| average.grow(node, action, Ratio::ONE));
        let [heads, _] = [(); 2].map(|_| average.grow(node, TAU, ratio(1, 2)));
        average.grow(heads, file.trace("?i1")[0], Ratio::ONE);
    }
    assert_eq!(naive::distribution(&r, &average), naive::distribution(&s, &one_order));
    assert_ne!(naive::distribution(&s, &average), naive::distribution(&r, &one_order));
}

#[test]
fn figure_14_with_example_5() {
    let file = File::example("lifting");
    let (system, flat) = (file.system("s"), file.scheduler("flat"));
    let sides = |scheduler: &Scheduler| {
        scheduler
            .moves(Scheduler::ROOT)
            .iter()
            .map(|side| side.probability.clone())
            .collect::<Vec<_>>()
    };
    for name in ["late", "nested"] {
        let scheduler = file.scheduler(name);
        assert_eq!(naive::distribution(&system, &scheduler), naive::distribution(&system, &flat));
        assert_eq!(sides(&normal::normal_form(&scheduler, &file.alphabet, &mut ())), sides(&flat));
    }
}

/// The proposition claims that all projections agree. A scheduler that first waits has the trace δ,
/// which port 1 sees; one that first sends at port 1 has no such projection.
#[test]
fn proposition_10_is_only_about_projections_that_end_in_an_input() {
    let file = File::example("weak");
    let (system, alphabet) = (file.system("r"), &file.alphabet);
    let both = ["!o2 ?i1", "?i1"].map(|trace| Scheduler::generated(&file.trace(trace)));
    assert!(both.iter().all(|one| one.redundant(&system, &mut budget()) == Ok(Vec::new())));
    assert_eq!(naive::distribution(&system, &both[0]), naive::distribution(&system, &both[1]));
    assert_eq!(both[0].input_projections(alphabet), both[1].input_projections(alphabet));
    assert_eq!(
        both.map(|one| one.conduct(Scheduler::ROOT, alphabet) == schedulers::Conduct::Wait),
        [true, false]
    );
}

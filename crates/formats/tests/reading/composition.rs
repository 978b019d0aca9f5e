use std::collections::BTreeSet;

use model::{Kind, Room, StateIndex, TooLarge, TransitionSystem, random};
use protocol::Format::Model;

use crate::{messages, model, transitions};

const PARTS: &str = "kripke P\ninit p\nq : {busy, noise}\np -> q : go\nq -> p : rest\n\
                     lts Q\ninit x\nx -> y : go\n";

#[test]
fn parts_shake_hands_and_otherwise_interleave() {
    let text = format!("{PARTS}kripke both\ncompose P, Q sync go\nhide rest\nobserve busy");
    let system = model(&text, Model);
    assert_eq!(transitions(&system), ["p,x go q,y", "q,y tau p,y"]);
    assert_eq!(system.labels(system.state_named("q,y").unwrap()), ["busy"]);
}

#[test]
fn a_parts_label_may_be_observed_even_if_it_is_never_reached() {
    let parts =
        "kripke P\ninit p\nq : {bad}\np -> q : go\nlts Q\ninit x\nx -> x : tau\ny -> y : go\n";
    assert_eq!(
        model(&format!("{parts}kripke w\ncompose P, Q sync go\nobserve bad"), Model).state_count(),
        1
    );
}

#[test]
fn mistakes_in_a_composition_are_located() {
    for (lines, expected) in [
        ("kripke w\ncompose P, R", "10:12 No model above is named R."),
        ("kripke w\ncompose P, Q sync rest", "10:19 Only P has rest; a handshake takes two."),
        ("kripke w\ncompose P, Q sync og", "10:19 No part has the action og."),
        ("kripke w\ncompose P, Q sync tau", "10:19 Parts cannot shake hands on the silent"),
        ("kripke w\ncompose P\nhide og", "11:6 This model has no action og. It has go and rest."),
        ("kripke w\ncompose P\nobserve bus", "11:9 This model has no label bus."),
        ("kripke w\ncompose P\na -> b", "11:1 A composed model gets its states from its parts."),
        ("lts w\ncompose P, Q", "10:9 An lts would lose this kripke model's labels."),
    ] {
        let found = messages(&format!("{PARTS}{lines}"), Model);
        assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
    }
}

#[test]
fn nesting_is_limited_to_200() {
    let nested = |depth: usize| {
        let models = (1..=depth).map(|n| format!("lts m{n}\ncompose m{}\n", n - 1));
        format!("lts m0\ninit a\n{}", models.collect::<String>())
    };
    assert_eq!(model(&nested(200), Model).state_name(StateIndex(0)), "a");
    assert!(messages(&nested(201), Model)[0].contains("limit of 200"));
    let doubling = (1..60).map(|n| format!("lts m{n}\ncompose m{0}, m{0}\n", n - 1));
    let text = format!("lts m0\ninit a\n{}", doubling.collect::<String>());
    assert!(messages(&text, Model)[0].contains("limit of 1,000 parts"));
}

#[test]
fn a_product_stops_at_its_budget() {
    let bit = model("lts bit\na -> b -> a : flip", Model);
    let product = |mut room| model::compose(Kind::Lts, "m", &[&bit; 40], &[], &mut room, &|_| {});
    assert_eq!(product(Room { transitions: 999, cells: 1 << 30 }), Err(TooLarge::Transitions));
    assert_eq!(product(Room { transitions: 1 << 30, cells: 999 }), Err(TooLarge::States));
}

/// The transitions of the reachable product, by the rules as a textbook gives them.
fn naive_product(p: &TransitionSystem, q: &TransitionSystem, handshakes: &[&str]) -> Vec<String> {
    let mut states = vec![(p.initial[0], q.initial[0])];
    let mut found = BTreeSet::new();
    let name = |(s, t)| format!("{},{}", p.state_name(s), q.state_name(t));
    let mut next = 0;
    while let Some(&(s, t)) = states.get(next) {
        let left = p.graph.edges(s).iter().map(|edge| (p.action_name(edge.action), edge.target));
        let right = q.graph.edges(t).iter().map(|edge| (q.action_name(edge.action), edge.target));
        let mut moves: Vec<_> = left.clone().map(|(a, s2)| (a, (s2, t))).collect();
        moves.extend(right.clone().map(|(a, t2)| (a, (s, t2))));
        moves.retain(|(a, _)| !handshakes.contains(a));
        for (a, s2) in left.filter(|(a, _)| handshakes.contains(a)) {
            moves.extend(right.clone().filter(|&(b, _)| a == b).map(|(_, t2)| (a, (s2, t2))));
        }
        for (action, target) in moves {
            found.insert(format!("{} {action} {}", name((s, t)), name(target)));
            states.extend((!states.contains(&target)).then_some(target));
        }
        next += 1;
    }
    found.into_iter().collect()
}

#[test]
fn products_agree_with_the_definition() {
    for seed in 0..2000 {
        let (p, q) = (random::system(seed, 6), random::system(seed + 9000, 6));
        let shared = |a: &&str| [&p, &q].iter().all(|part| part.actions.iter().any(|b| a == b));
        let handshakes: Vec<_> = ["a", "b"].into_iter().filter(shared).collect();
        let room = &mut Room::default();
        let product = model::compose(Kind::Kripke, "m", &[&p, &q], &handshakes, room, &|_| {});
        assert_eq!(transitions(&product.unwrap()), naive_product(&p, &q, &handshakes), "{seed}");
    }
}

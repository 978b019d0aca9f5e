//! Modalities over regular expressions, against the relation that each expression denotes.

use std::collections::BTreeSet;

use formats::text::formula::{Piece, formula, pieces};
use model::random::{self, Random};
use model::{Budget, Kind, StateIndex, TransitionSystem};

use crate::{checked, where_it_holds};

type Pairs = BTreeSet<(StateIndex, StateIndex)>;

fn compose(first: &Pairs, second: &Pairs) -> Pairs {
    let continue_pair = |&(source, middle): &(StateIndex, StateIndex)| {
        second.iter().filter(move |pair| pair.0 == middle).map(move |pair| (source, pair.1))
    };
    first.iter().flat_map(continue_pair).collect()
}

/// An action formula, with whether it matches each action.
fn generate_actions(
    random: &mut Random,
    system: &TransitionSystem,
    depth: u32,
) -> (String, Vec<bool>) {
    let actions = &system.actions;
    if depth == 0 {
        if random.percent(20) {
            return ("-".to_owned(), vec![true; actions.len()]);
        }
        let name = random.pick(actions);
        return (name.clone(), actions.iter().map(|action| action == name).collect());
    }
    let (left_text, left) = generate_actions(random, system, depth - 1);
    let (right_text, right) = generate_actions(random, system, depth - 1);
    let both = left.iter().zip(&right);
    match random.below(3) {
        0 => (format!("!{left_text}"), left.iter().map(|matches| !matches).collect()),
        1 => (format!("({left_text} || {right_text})"), both.map(|(a, b)| a | b).collect()),
        _ => (format!("({left_text} && {right_text})"), both.map(|(a, b)| a & b).collect()),
    }
}

/// A regular formula, with the ends of the paths that match it.
fn generate_regular(random: &mut Random, system: &TransitionSystem, depth: u32) -> (String, Pairs) {
    if depth > 0 {
        let (left_text, left) = generate_regular(random, system, depth - 1);
        let (right_text, right) = generate_regular(random, system, depth - 1);
        if random.percent(50) {
            return (format!("({left_text}.{right_text})"), compose(&left, &right));
        }
        return (format!("({left_text} + {right_text})"), &left | &right);
    }
    let action_depth = random.below(3);
    let (text, matches) = generate_actions(random, system, action_depth);
    let transitions = system.graph.transitions().filter(|(_, edge)| matches[edge.action.index()]);
    let steps: Pairs = transitions.map(|(source, edge)| (source, edge.target)).collect();
    let identity: Pairs = system.states().map(|state| (state, state)).collect();
    let closure = system.states().fold(identity, |pairs, _| &pairs | &compose(&pairs, &steps));
    match random.below(3) {
        0 => (text, steps),
        1 => (format!("{text}*"), closure),
        _ => (format!("({text}+)"), compose(&steps, &closure)),
    }
}

#[test]
fn modalities_agree_with_their_relations_and_read_back() {
    for seed in 0..3000 {
        let (system, mut random) = (random::system(seed, 6), Random::new(seed));
        if system.kind == Kind::Kripke {
            continue;
        }
        let (regular, pairs) = generate_regular(&mut random, &system, seed as u32 % 3);
        let is_box = random.percent(50);
        let text =
            if is_box { format!("[{regular}] <-> tt") } else { format!("<{regular}> [-] ff") };
        let is_terminal = |state| system.graph.edges(state).is_empty();
        let reaches_terminal =
            |state| pairs.iter().any(|pair| pair.0 == state && is_terminal(pair.1));
        let expected: Vec<_> =
            system.states().map(|state| reaches_terminal(state) != is_box).collect();
        let parsed = formula(&text, &system).unwrap();
        assert_eq!(where_it_holds(&system, &parsed), expected, "seed {seed}: {text}");

        let write_piece = |piece| match piece {
            Piece::Sign(text) | Piece::Label(text) => text,
            Piece::Named(_) => unreachable!("no part is named"),
        };
        let all_pieces = pieces(&parsed, parsed.whole(), &system, |_| false);
        let written: String = all_pieces.into_iter().map(write_piece).collect();
        let reparsed = formula(&written, &system).unwrap();
        assert_eq!(where_it_holds(&system, &reparsed), expected, "seed {seed}: {written}");

        let checker = checked(&system, &parsed);
        for state in system.states() {
            let evidence = checker.evidence(&parsed, parsed.whole(), state, &mut Budget::normal());
            let evidence = evidence.unwrap();
            assert_eq!(evidence.is_some(), reaches_terminal(state), "seed {seed}: {text}");
            let states = evidence.map_or(vec![state], |evidence| evidence.run.states);
            let is_step =
                |pair: &[StateIndex]| system.steps(pair[0]).any(|step| step.target == pair[1]);
            assert!(states[0] == state && states.windows(2).all(is_step), "seed {seed}: {text}");
        }
    }
}

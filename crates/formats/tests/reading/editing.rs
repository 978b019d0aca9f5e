//! Gestures, against the same change made to a plain graph.

use std::collections::{BTreeMap, BTreeSet};

use formats::text::editing::{Changes, Outline, applied, sections};
use model::random::Random;
use protocol::{Edit, Flag};

fn after(
    text: &str,
    change: impl FnOnce(&mut Changes) -> Result<(), protocol::Failure>,
) -> Result<String, String> {
    let section = sections(text).unwrap().remove(0);
    let outline = section.outline().unwrap();
    let mut changes = Changes::new(&section, &outline);
    change(&mut changes).map_err(|failure| failure.to_string())?;
    Ok(applied(text, &changes.finish().edits))
}

fn edited(text: &str, edit: Edit) -> Result<String, String> {
    after(text, |changes| changes.edit(&edit))
}

fn connect(from: &str, to: &str, label: &str) -> Edit {
    Edit::Connect { from: from.into(), to: to.into(), label: label.into() }
}

#[test]
fn an_edit_keeps_comments_order_and_other_models() {
    let text = "lts m # mine\n\tinit a\n\t# the loop\n\ta -> b -> c -> a : x  # round\n\tat c (1, 1) # here\nlts n\n  a -> b : x\n";
    let rest = "lts n\n  a -> b : x\n";
    let cases = [
        (
            Edit::Disconnect { from: "b".into(), to: "c".into() },
            "\ta -> b : x  # round\n\tc -> a : x\n\tat c (1, 1) # here\n",
        ),
        (Edit::Delete { state: "c".into() }, "\ta -> b : x  # round\n\t# here\n"),
        (
            Edit::Rename { state: "c".into(), name: "#1 \"c\"".into() },
            "\ta -> b -> \"#1 \\\"c\\\"\" -> a : x  # round\n\tat \"#1 \\\"c\\\"\" (1, 1) # here\n",
        ),
        (
            connect("b", "b", "y; tau"),
            "\ta -> b -> c -> a : x  # round\n\tb -> b : y\n\tb -> b : tau\n\tat c (1, 1) # here\n",
        ),
    ];
    for (edit, middle) in cases {
        assert_eq!(
            edited(text, edit).unwrap(),
            format!("lts m # mine\n\tinit a\n\t# the loop\n{middle}{rest}")
        );
    }
}

#[test]
fn a_label_is_checked_as_the_text_would_check_it() {
    for (text, label, message) in [
        ("mealy m\n a -> b : x / 0", "y", "needs an input and an output"),
        ("piots m\n a -> b : ?x", "y?", "Try “?y”"),
        ("timed m\n a -> b : x", "y, c >= 2", "Try “y [c >= 2]”"),
        ("plts m\n a -> b : x\nlet p = 1/2", "y @ p", "p"),
        ("lts m\n a -> b : x", "", "needs an action"),
        ("lts m\n a -> b : x", "\"y\nlts n\"", "one line"),
    ] {
        let refusal = edited(text, connect("a", "a", label)).unwrap_err();
        assert!(refusal.contains(message), "{refusal}");
    }
    // The sum is wrong for now, and may be while the model is being drawn.
    assert!(edited("let p = 1/2\npiots m\n a -> b : !x", connect("a", "a", "!y @ p")).is_ok());
}

#[test]
fn a_fault_line_follows_its_states_and_gains_no_new_one() {
    let text = "mdp m\n  init s\n  s -> t, u : a @ 1/2\n  fault t, u\n";
    let renamed = edited(text, Edit::Rename { state: "t".into(), name: "v".into() }).unwrap();
    assert!(renamed.ends_with("fault v, u\n"));
    let deleted = edited(text, Edit::Delete { state: "t".into() }).unwrap();
    assert!(deleted.ends_with("fault u\n"));
    assert!(!edited(&deleted, Edit::Delete { state: "u".into() }).unwrap().contains("fault"));
    let added = after(text, |changes| {
        changes.add_state();
        Ok(())
    });
    let outline = sections(&added.unwrap()).unwrap()[0].outline().unwrap();
    let faults = outline.states.iter().filter(|(_, state)| state.is_fault);
    assert_eq!(faults.map(|(name, _)| name).collect::<Vec<_>>(), ["t", "u"]);
    assert_eq!(outline.states.len(), 4);
}

#[test]
fn deleting_a_state_cuts_the_path_before_it() {
    let text = "npa m\n init a\n a -> b : !i\n b -> c : ?o\n path a b c\n";
    assert_eq!(
        edited(text, Edit::Delete { state: "c".into() }).unwrap(),
        "npa m\n init a\n a -> b : !i\n path a b\n"
    );
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Plain {
    /// With their labels.
    states: BTreeMap<String, String>,
    initial: BTreeSet<String>,
    arrows: BTreeSet<(String, String, String)>,
}

/// By the real reader, which knows nothing of outlines.
fn plain(text: &str) -> Plain {
    let document = formats::read(text.as_bytes(), protocol::Format::Model, &|_| {});
    let system =
        document.model(None).unwrap_or_else(|error| panic!("{error}\n{text}")).system().unwrap();
    let name = |state| system.state_name(state).into_owned();
    Plain {
        states: system
            .states()
            .map(|state| (name(state), system.labels(state).join(", ")))
            .collect(),
        initial: system.initial.iter().map(|&state| name(state)).collect(),
        arrows: system
            .graph
            .transitions()
            .map(|(from, edge)| {
                (name(from), name(edge.target), system.action_name(edge.action).to_owned())
            })
            .collect(),
    }
}

fn random_text(random: &mut Random, is_kripke: bool) -> String {
    let mut text = format!("{} m # 0\n", if is_kripke { "kripke" } else { "lts" });
    for line in 1..2 + random.below(4) {
        let hop = |random: &mut Random| {
            (0..=random.below(2))
                .map(|_| *random.pick(&["a", "b", "init", "\"c d\"", "at"]))
                .collect::<Vec<_>>()
                .join(",")
        };
        let hops: Vec<_> = (0..2 + random.below(3)).map(|_| hop(random)).collect();
        text +=
            &format!("  {} : {} # {line}\n", hops.join(" -> "), random.pick(&["x", "y", "x, y"]));
    }
    text + if is_kripke && random.percent(50) { "  a, b : {p}\n" } else { "" }
}

/// A gesture, and what it should do to `model`.
fn random_edit(random: &mut Random, model: &mut Plain, is_kripke: bool) -> Edit {
    let names: Vec<_> = model.states.keys().cloned().collect();
    let (state, to, label) = (
        random.pick(&names).clone(),
        random.pick(&names).clone(),
        random.pick(&["p", "q"]).to_string(),
    );
    let is_drawn = model.arrows.iter().any(|arrow| (&arrow.0, &arrow.1) == (&state, &to));
    let choice = random.below(7);
    if choice < 2 && is_drawn {
        model.arrows.retain(|arrow| (&arrow.0, &arrow.1) != (&state, &to));
        model.arrows.extend((choice == 0).then(|| (state.clone(), to.clone(), label.clone())));
        return if choice == 0 {
            Edit::Relabel { from: state, to, label }
        } else {
            Edit::Disconnect { from: state, to }
        };
    }
    match choice {
        2 if !model.initial.contains(&state) => {
            model.states.remove(&state);
            model.arrows.retain(|arrow| arrow.0 != state && arrow.1 != state);
            Edit::Delete { state }
        }
        3 => {
            let name = format!("n {}", random.below(1 << 30));
            let renamed = |old: String| if old == state { name.clone() } else { old };
            let Plain { states, initial, arrows } = std::mem::take(model);
            model.states = states.into_iter().map(|(old, labels)| (renamed(old), labels)).collect();
            model.initial = initial.into_iter().map(renamed).collect();
            model.arrows = arrows
                .into_iter()
                .map(|(from, to, label)| (renamed(from), renamed(to), label))
                .collect();
            Edit::Rename { state, name }
        }
        4 if is_kripke => {
            let label = if random.percent(25) { String::new() } else { label };
            model.states.insert(state.clone(), label.clone());
            Edit::Label { state, label }
        }
        5 => {
            let on = !model.initial.contains(&state) || model.initial.len() == 1;
            model.initial.retain(|other| is_kripke && *other != state);
            model.initial.extend(on.then(|| state.clone()));
            Edit::Flag { state, flag: Flag::Initial, on }
        }
        _ => {
            model.arrows.insert((state.clone(), to.clone(), label.clone()));
            connect(&state, &to, &label)
        }
    }
}

#[test]
fn gestures_do_what_they_would_to_a_graph_and_nothing_else() {
    for seed in 0..600 {
        let (mut random, is_kripke) = (Random::new(seed), seed % 2 == 0);
        let mut text = random_text(&mut random, is_kripke);
        let comments = |text: &str| {
            text.lines()
                .filter_map(|line| Some(line.split_once('#')?.1.to_owned()))
                .collect::<Vec<_>>()
        };
        let (mut model, written) = (plain(&text), comments(&text));
        for _ in 0..10 {
            let edit = random_edit(&mut random, &mut model, is_kripke);
            let new = edited(&text, edit.clone()).unwrap();
            assert_eq!(plain(&new), model, "{edit:?} on\n{text}gave\n{new}");
            assert_eq!(comments(&new), written);
            let outline: Outline = sections(&new).unwrap()[0].outline().unwrap();
            assert_eq!(
                outline.initial().map(str::to_owned).collect::<BTreeSet<_>>(),
                model.initial
            );
            text = new;
        }
    }
}

#[test]
fn tidying_keeps_a_state_that_only_its_pin_named() {
    let tidy = after("kripke m\n  init a\n  at a (0, 0)\n  at b (1, 0)\n", |changes| {
        changes.unpin_all();
        Ok(())
    });
    assert_eq!(tidy.unwrap(), "kripke m\n  init a\n  state b\n");
}

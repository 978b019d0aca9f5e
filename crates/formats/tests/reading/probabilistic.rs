use model::{Probabilistic, ratio};
use protocol::Format;

use crate::{messages, read};

const PORTS: &str = "piots s\nport 1 : ?i !o !p\ninit q\n";

fn first(text: &str) -> Probabilistic {
    let document = read(text, Format::Model);
    document
        .model(None)
        .unwrap_or_else(|failure| panic!("{failure}\n{text}"))
        .probabilistic()
        .unwrap()
        .clone()
}

fn list_faults(model: &Probabilistic) -> Vec<String> {
    model.faults.iter().map(|&state| model.system.state_name(state).into_owned()).collect()
}

#[test]
fn fault_states_belong_to_their_own_model() {
    let text = "mdp m\nFault u, fault\ns -> fault : a\nfault -> t : fault\nfault {u, \"v w\"}\n\
                mdp \"a -> b\"\ns -> t : a\nfault t";
    let document = read(text, Format::Model);
    let [model, other] = [0, 1].map(|index| document.models[index].probabilistic().unwrap());
    assert_eq!(list_faults(model), ["u", "fault", "v w"]);
    assert_eq!(model.system.state_name(model.initial()), "s");
    assert_eq!(list_faults(other), ["t"]);
    assert_eq!(first(&formats::text::write_probabilistic(model)).faults, model.faults);
    assert_eq!(messages("lts m\nfault s", Format::Model), ["2:1 Only an mdp has fault states."]);
    let mistyped = read("mdp m\ns -> t : a\nfaults: t", Format::Model);
    assert_eq!(mistyped.diagnostics[0].mend.as_ref().unwrap().text, "fault t");
}

#[test]
fn outcomes_on_one_edge_are_merged_and_a_repeated_one_counts_once() {
    for (text, expected) in [
        ("mdp m\ns -> t : a @ 0.5 reward 10\ns -> t : a @ 0.5 reward 0", "s a reward 5 t"),
        ("mdp m\ns -> t : a @ 1/4 reward 8, a @ 3/4, a @ 1/4 reward 8", "s a reward 2 t"),
        ("plts m\ns -> t : a @ 1/3, a @ 2/3", "s a t"),
    ] {
        let model = first(text);
        assert_eq!(list_transitions(&model), [expected]);
        let read_back = first(&formats::text::write_probabilistic(&model));
        assert_eq!(list_transitions(&read_back), [expected]);
    }
    let found = messages("mdp m\ninit s\ns -> t : a reward 1\ns -> t : a reward 2", Format::Model);
    assert!(found[0].starts_with("4:1 Line 3") && found[0].contains("more than 1"), "{found:?}");
}

#[test]
fn a_number_after_a_comma_is_never_read_silently() {
    for (heading, statement, expected) in [
        ("mdp", "s -> t : a reward 1, 2", "looks like a number"),
        ("mdp", "s -> t : a @ 0, 5 reward 1", "looks like a number"),
        ("mdp", "s -> t : a reward 1, 5 @ 1", "looks like a number"),
        ("plts", "s -> t : a @ 0, 5", "looks like a number"),
        ("mdp", "s -> t : a, 10", "read as an action named 10"),
        ("mdp", "let r = 2\ns -> t : a reward 1, r", "read as an action named r"),
        ("mdp", "s -> t : a @ 0,5", "A decimal has a point"),
        ("mdp", "s -> t : a reward 1,000", "thousands have no separator"),
        ("mdp", "discount 0,9", "A decimal has a point"),
        ("mdp", "let p = 1, q = 2", "not a list"),
        ("timed", "duration a = 1,5", "A decimal has a point"),
        ("timed", "s -> t : a [x < 1,5]", "A decimal has a point"),
        ("timed", "s -> t : a [x < 1, 5]", "Expected a comparison"),
        ("lts", "at s (1,5, 2)", "Expected “)”"),
    ] {
        let found = messages(&format!("{heading} m\ninit s\n{statement}"), Format::Model);
        assert!(found.iter().any(|message| message.contains(expected)), "{statement}: {found:?}");
    }
    for label in ["a reward 1, \"2\"", "a reward 1, 2 reward 3", "1, 2", "a reward 1, b"] {
        let text = format!("mdp m\ninit s\ndiscount 1\ns -> t : {label}");
        assert_eq!(messages(&text, Format::Model), [""; 0], "{label}");
    }
}

#[test]
fn numbers_are_exact_and_a_transition_of_probability_0_is_absent() {
    let model = first(
        "let p = 0.1\nlet r = (1 - p) / 3\nplts m\ninit q\nq -> a : x @ p, y @ r, z @ 2 * r, w @ 0",
    );
    let odds: Vec<_> = model.leaving(model.initial()).map(|one| one.probability.clone()).collect();
    assert_eq!(odds, [ratio(1, 10), ratio(3, 10), ratio(3, 5)]);
}

#[test]
fn each_mistake_is_located() {
    for (text, expected) in [
        (format!("{PORTS}q -> r : !o @ 1/2, !p @ 1/3"), "4:1 |add up to 5/6, not 1"),
        (format!("{PORTS}q -> r : ?i @ 1/2"), "4:1 |add up to 1/2, not 1"),
        (format!("{PORTS}q -> r : !o\nr -> q : !p"), "|outputs forever"),
        (format!("{PORTS}q -> r : !x"), "4:10 |port"),
        (format!("{PORTS}q -> r : !o @ 1/0"), "4:|"),
        (format!("{PORTS}q -> r : !o @ x"), "4:15 |x"),
        (format!("{PORTS}q -> r : !o @ 3/2"), "4:15 |"),
        ("scheduler g\ninit a\na -> b : !o\na -> b : !p".into(), "4:|tree"),
        ("scheduler g\ninit a\na -> b : ?i\na -> c : !o".into(), "4:|"),
        ("scheduler g\ninit a\na -> b : tau @ 1/2\na -> c : tau @ 1/3".into(), "|5/6"),
        ("npa a\nport 1 : !a ?x\ninit s\ns -> t : !a\nt -> u : ?x\npath s u".into(), "6:8 |"),
        ("mdp m\ninit s\ndiscount 1.5\ns -> t : a".into(), "3:10 |"),
        ("mdp m\ninit s\ns -> t : a @ 0.5\ns -> s : a @ 0.4".into(), "|not 1"),
    ] {
        let (found, (place, words)) =
            (messages(&text, Format::Model), expected.split_once('|').unwrap());
        assert!(
            found.iter().any(|one| one.starts_with(place) && one.contains(words)),
            "{text}\n{found:?}"
        );
        assert!(read(&text, Format::Model).models.is_empty(), "{text}");
    }
}

#[test]
fn differing_alphabets_are_located() {
    for (other, line) in [
        ("piots r\nport 1 : ?i !o\nport 2 : !p\ninit q", 6),
        ("scheduler g\ninit a\na -> b : ?j", 6),
    ] {
        let document = read(&format!("{PORTS}{other}"), Format::Model);
        let [system, other] = [0, 1].map(|index| document.models[index].probabilistic().unwrap());
        assert_eq!(document.fit(system, other).unwrap_err().place.unwrap().line, line);
    }
}

#[test]
fn every_example_reads_back_the_same() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples");
    let files = std::fs::read_dir(folder)
        .unwrap()
        .flat_map(|topic| std::fs::read_dir(topic.unwrap().path()).unwrap());
    let models = files.flat_map(|file| {
        read(&std::fs::read_to_string(file.unwrap().path()).unwrap(), Format::Model).models
    });
    let described = |model: &Probabilistic| {
        (
            list_transitions(model),
            model.ports.clone(),
            model.path.len(),
            model.discount.clone(),
            list_faults(model),
        )
    };
    let mut count = 0;
    for model in models.filter(|model| model.probabilistic().is_some()) {
        assert_eq!(
            described(&first(&formats::write(&model, Format::Model).unwrap())),
            described(model.probabilistic().unwrap())
        );
        count += 1;
    }
    assert!(count > 20);
}

#[test]
fn a_path_names_the_action_where_two_states_have_several_transitions() {
    let automaton = "npa m\nport 1 : !a !b ?x ?y\ninit s\ns -> t : !a @ 1/2, !b @ 1/2\n\
                     t -> s : ?x @ 1/2, ?x ?y @ 1/4\nt -> u : ?y @ 1/4\n";
    let written = "s !b t ?x ?y s !a t u";
    for typed in [written, "s -> !b -> t, ?y ?x, s !a t ?y u"] {
        let model = first(&format!("{automaton}path {typed}"));
        assert_eq!(formats::text::path_text(&model, &model.path), written);
        assert_eq!(first(&formats::text::write_probabilistic(&model)).path.len(), 4);
    }
    for (typed, expected) in [
        ("s t", "7:8 s has several transitions to t. Say which, as in “s !a t” or “s !b t”."),
        ("s !a t ?x u", "7:13 t has no such transition to u. Write “t ?y u”."),
        ("s !a", "Expected a state after “a”."),
    ] {
        let found = messages(&format!("{automaton}path {typed}"), Format::Model);
        assert!(found[0].contains(expected), "{found:?}");
    }
}

/// Each transition as "source action @ probability reward amount target", without the defaults.
fn list_transitions(model: &model::Probabilistic) -> Vec<String> {
    let system = &model.system;
    let mut listed = Vec::new();
    for source in system.states() {
        for transition in model.leaving(source) {
            let mut label = system.action_name(transition.action).to_owned();
            if !transition.probability.is_one() {
                label += &format!(" @ {}", transition.probability);
            }
            if !transition.reward.is_zero() {
                label += &format!(" reward {}", transition.reward);
            }
            let target = system.state_name(transition.target);
            listed.push(format!("{} {label} {target}", system.state_name(source)));
        }
    }
    listed.sort();
    listed
}

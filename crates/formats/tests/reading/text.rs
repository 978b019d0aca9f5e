use model::{StateIndex, random};
use protocol::Format::Model;

use crate::{messages, model, read, transitions};

/// The text after its first mend.
fn mended(text: &str) -> String {
    let diagnostics = read(text, Model).diagnostics;
    let mend = diagnostics.iter().find_map(|one| one.mend.clone()).expect(text);
    let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
    let line = &mut lines[mend.place.line as usize - 1];
    let before: String = line.chars().take(mend.place.column as usize - 1).collect();
    let after: String = line.chars().skip(mend.place.end as usize - 1).collect();
    *line = before + &mend.text + &after;
    lines.join("\n")
}

#[test]
fn lists_and_chains_give_every_transition_once() {
    let system = model("lts m\na, b -> c -> d : x, tau\na -> c : x", Model);
    let expected = ["a tau c", "a x c", "b tau c", "b x c", "c tau d", "c x d"];
    assert_eq!(transitions(&system), expected);
}

#[test]
fn typed_and_typeset_forms_read_like_the_plain_one() {
    let plain = model("kripke m\ninit s'\ns' : {}\ns'' : {\"a b\"}\ns' -> s'' : tau\n", Model);
    for text in [
        "\u{FEFF}KRIPKE m\r\n\r\n\tInit s';\r\ns':{ }\r\ns'' :{\"a b\"} # note\r\ns'->s'':TAU  ",
        "kripke m\rinit {s′}\rs′ : ∅\rs″ : {“a b”}\rs’ → s’’ : τ",
        "kripke\u{A0}m\ninit s'\ns'' : {\"a b\", \"a b\"}\ns' –> s''\u{200B}",
    ] {
        assert_eq!(model(text, Model), plain, "{text}");
    }
}

#[test]
fn a_keyword_can_be_a_name() {
    let system = model("lts lts\ninit init\ninit -> at : hide\nat, state -> init : sync", Model);
    assert_eq!(transitions(&system), ["at sync init", "init hide at", "state sync init"]);
}

#[test]
fn positions_are_decimals_or_fractions() {
    let system = model("kripke m\na -> b\nat b (-1.5, 3/4)", Model);
    assert_eq!(system.pins[&StateIndex(1)], (-1.5, 0.75));
    for bad in ["(1/0, 0)", "(nan, 0)", "(1e9, 0)", "(1 2, 0)", "(1)", "1, 2"] {
        assert!(read(&format!("kripke m\nat a {bad}"), Model).models.is_empty(), "{bad}");
    }
}

#[test]
fn the_first_source_is_initial_by_default_and_a_note_says_so() {
    let text = "kripke m\nb : {x}\na -> b";
    assert_eq!(model(text, Model).initial, [StateIndex(1)]);
    assert_eq!(messages(text, Model), ["1:8 There is no init line, so a is taken as initial."]);
    assert_eq!(mended(text), "kripke m\n  init a\nb : {x}\na -> b");
}

#[test]
fn every_mistake_is_reported_at_once_with_its_place() {
    let text = "kripke m\ninit é\né -> \né : {a}\né : {b}\né -> \"t\nlts m\ninit a, b\na : {x}";
    let expected = [
        "3:3 Expected a target state after “->”.",
        "5:1 é has other labels on line 4. List them once.",
        "6:6 This quote is not closed.",
        "7:5 Line 1 already opens a model of this name. Rename one.",
        "8:9 This kind has one initial state. Only kripke has several.",
        "9:1 The states of an lts have no labels. Use a kripke model.",
    ];
    assert_eq!(messages(text, Model), expected);
}

#[test]
fn other_habits_get_a_mend() {
    for (kind, typed, expected) in [
        ("lts", "s -a-> t # keep", "s -> t : a # keep"),
        ("lts", "s --[a]--> t", "s -> t : a"),
        ("lts", "s -> t", "s -> t : tau"),
        ("lts", "s -> t : coin?", "s -> t : \"coin?\""),
        ("lts", "s -> t : get(1, 2)", "s -> t : \"get(1, 2)\""),
        ("kripke", "s --> t", "s -> t"),
        ("kripke", "L(s) = {a}", "s : {a}"),
        ("kripke", "s : a, b", "s : {a, b}"),
        ("kripke", "s : {a b}", "s : {a, b}"),
        ("kripke", "init: s", "init s"),
        ("kripke", "init = {s}", "init {s}"),
        ("kripke", "start s", "init s"),
        ("kripke", "s -> t // why", "s -> t # why"),
        ("kripke", "s -> t; t -> s", "s -> t\n  t -> s"),
        ("kripke", "s", "state s"),
    ] {
        assert_eq!(mended(&format!("{kind} m\n{typed}")), format!("{kind} m\n{expected}"));
    }
    assert_eq!(mended("s -> t : a"), "lts my_model\ns -> t : a");
    assert_eq!(mended("s : {a}"), "kripke my_model\ns : {a}");
    assert_eq!(mended("kripke\ns -> t"), "kripke my_model\ns -> t");
    assert_eq!(mended("init s\ns: red\ns -> t"), "kripke my_model\ninit s\ns: red\ns -> t");
    assert_eq!(mended("lts m\ns : {a}"), "kripke m\ns : {a}");
    assert!(read(&mended(""), Model).diagnostics.is_empty());
}

#[test]
fn look_alikes_and_unreachable_states_are_warned_of() {
    let text = "kripke m\ninit s1\ns1 -> S_1, s₁, s1_12, s11_2\nlost -> s1";
    let expected = [
        "3:7 S_1 and s1 (line 2) look alike, but are different names.",
        "3:12 s₁ and s1 (line 2) look alike, but are different names.",
        "4:1 No path from an initial state leads to lost.",
    ];
    assert_eq!(messages(text, Model), expected);
    assert_eq!(model(text, Model).state_count(), 6);
}

#[test]
fn a_line_that_multiplies_past_the_limit_is_refused_before_it_is_built() {
    let states: Vec<_> = (0..4000).map(|number| format!("s{number}")).collect();
    let text = format!("kripke m\n{0} -> {0}", states.join(","));
    assert_eq!(messages(&text, Model), ["2:1 This is over the limit of 15,000,000 transitions."]);
}

#[test]
fn what_is_written_reads_back_the_same() {
    let awkward = r#"lts "a # b"
        "x \"y\" \\" -> "" : "τ", "Tau", "“q”", init
        state alone, "s′"
        at alone (0.5, -2)"#;
    let systems = (0..500).map(|seed| random::system(seed, 10)).chain([model(awkward, Model)]);
    for system in systems {
        let again = model(&formats::text::write(&system), Model);
        assert_eq!(transitions(&again), transitions(&system));
        assert_eq!((&again.name, &again.names), (&system.name, &system.names));
        assert_eq!((&again.initial, &again.pins), (&system.initial, &system.pins));
        assert!(system.states().all(|state| again.labels(state) == system.labels(state)));
    }
}

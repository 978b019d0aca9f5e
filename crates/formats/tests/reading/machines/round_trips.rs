//! A machine reads back the same from each format that it is written in.

use std::collections::BTreeMap;

use model::random::{self, Random};
use model::{Machine, Model};
use protocol::Format::{self, Dot, Kiss2};

use super::{machine, transitions};
use crate::messages;

fn write_machine(machine: &Machine, format: Format) -> String {
    formats::write(&Model::Machine(machine.clone()), format).unwrap()
}

/// The states, the input classes and each response are the same by name.
fn assert_same_machine(actual: &Machine, expected: &Machine, context: &str) {
    let list_states = |machine: &Machine| -> BTreeMap<_, _> {
        machine.table.states().map(|state| (machine.names.get(state).into_owned(), state)).collect()
    };
    let (actual_states, expected_states) = (list_states(actual), list_states(expected));
    assert!(actual_states.keys().eq(expected_states.keys()), "{context}");
    assert!(actual.inputs == expected.inputs, "{context}");
    assert_eq!(actual.rows.is_some(), expected.rows.is_some(), "{context}");
    assert_eq!(
        actual.table.has_overlapping_outputs(),
        expected.table.has_overlapping_outputs(),
        "{context}"
    );
    let states: BTreeMap<_, _> =
        expected_states.into_values().zip(actual_states.into_values()).collect();
    let states: Vec<_> = states.into_values().collect();
    assert_eq!(actual.initial, states[expected.initial.index()], "{context}");
    let outputs: Vec<_> = expected
        .outputs
        .iter()
        .map(|name| actual.outputs.iter().position(|other| other == name))
        .collect();
    for input in expected.table.inputs() {
        for state in expected.table.states() {
            let response = actual.table.get(states[state.index()], input);
            let expected = expected.table.get(state, input);
            assert_eq!(
                response.map(|response| (Some(response.output.index()), response.target)),
                expected.map(|response| (
                    outputs[response.output.index()],
                    states[response.target.index()]
                )),
                "{context}"
            );
        }
    }
    assert_eq!(transitions(actual), transitions(expected), "{context}");
}

fn assert_reads_back(original: &Machine, context: &str) {
    for format in [Kiss2, Format::Model, Dot] {
        let again = machine(&write_machine(original, format), format);
        assert_same_machine(&again, original, &format!("{context} as {format:?}"));
    }
}

#[test]
fn every_kiss2_file_of_the_corpus_reads_back_from_each_download() {
    let Some(corpus) = std::env::var_os("DISCERN_CORPUS") else {
        return eprintln!("skipped: DISCERN_CORPUS is not set");
    };
    let entries = std::fs::read_dir(std::path::Path::new(&corpus).join("kiss2")).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let original = machine(&std::fs::read_to_string(&path).unwrap(), Kiss2);
        assert_reads_back(&original, &path.display().to_string());
        if path.ends_with("bbara.kiss2") {
            let written = write_machine(&original, Kiss2);
            assert_eq!(expand_rows(&written).len(), 160);
        }
    }
}

/// For each state and input vector of KISS2 `text`, the next state and the output.
fn expand_rows(text: &str) -> BTreeMap<(String, String), (String, String)> {
    let rows: Vec<Vec<_>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let mut expanded = BTreeMap::new();
    for row in rows.iter().filter(|row| row.len() == 4 && row[2] != "*") {
        let width = row[0].len();
        for vector in (0..1 << width).map(|code| format!("{code:0width$b}")) {
            if row[0].chars().zip(vector.chars()).all(|(a, b)| a == b || a == '-') {
                expanded
                    .insert((row[1].to_owned(), vector), (row[2].to_owned(), row[3].to_owned()));
            }
        }
    }
    expanded
}

#[test]
fn random_tables_keep_all_their_vectors_and_outputs() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let draw_pattern = |random: &mut Random, width| -> String {
            (0..width).map(|_| *random.pick(&['0', '1', '-'])).collect()
        };
        let mut text = ".i 3\n.o 2\n000 s0 s0 0-\n".to_owned();
        for _ in 0..8 {
            let (input, output) = (draw_pattern(&mut random, 3), draw_pattern(&mut random, 2));
            let [source, target] = [0, 1].map(|_| *random.pick(&["s0", "s1", "s2", "s3", "*"]));
            let longer = format!("{text}{input} {source} {target} {output}\n");
            if messages(&longer, Kiss2).is_empty() {
                text = longer;
            }
        }
        let original = machine(&text, Kiss2);
        assert_reads_back(&original, &text);
        assert_eq!(expand_rows(&write_machine(&original, Kiss2)), expand_rows(&text));
        let through_text = machine(&write_machine(&original, Format::Model), Format::Model);
        assert_reads_back(&through_text, &text);
    }
}

#[test]
fn tables_without_input_or_output_bits_read_back() {
    for text in [".i 0\n.o 1\na b -\nb a 1", ".i 1\n.o 0\n0 a b\n- b a\n1 c *"] {
        assert_reads_back(&machine(text, Kiss2), text);
    }
}

#[test]
fn a_machine_with_names_reads_back_from_kiss2() {
    let texts = [
        // The inputs are vectors, but not all of them, and two behave alike.
        "mealy m\ns -> t : 00 / 1, 01 / 1, 10 / 0\nt -> s : 00 / 1, 01 / 1, 10 / 1",
        // A dash is an ordinary name here.
        "mealy m\ns -> t : \"-\" / -\nt -> s : \"-\" / 0",
        "mealy m\ns -> t : a / \"0-\"\nt -> s : a / \"1-\"",
        "mealy m\n\"*\" -> \"a #b\" : \"x = \\\"y\" / \"\", b / ε, c / ε\nstate \".i\"",
        "mealy m\nstate s, t",
    ];
    let typed = texts.map(|text| machine(text, Format::Model));
    let generated = (0..200)
        .map(|seed| random::machine(&mut Random::new(seed), [4, 1 + seed as u32 % 5, 3], 0));
    for original in typed.into_iter().chain(generated) {
        let text = write_machine(&original, Kiss2);
        let again = machine(&text, Kiss2);
        assert_eq!(transitions(&again), transitions(&original), "{text}");
        assert_eq!(again.names.get(again.initial), original.names.get(original.initial));
        assert_eq!(again.table.state_count(), original.table.state_count());
        assert_eq!(again.table.is_complete(), original.table.is_complete(), "{text}");
        assert!(!again.table.has_dont_care_bits());
        // Another tool ignores the comments, and must get no don't-care bits either.
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        let encoded = machine(&lines.collect::<Vec<_>>().join("\n"), Kiss2);
        assert!(!encoded.table.has_dont_care_bits());
    }
}

#[test]
fn names_that_no_longer_cover_the_rows_are_ignored() {
    let text = write_machine(&machine("mealy m\ns -> s : a / x, b / y", Format::Model), Kiss2);
    let edited = machine(&text.replace("1 s s 1", "1 s s -"), Kiss2);
    assert_eq!(transitions(&edited), ["s 0/0 s", "s 1/- s"]);
}

#[test]
fn only_a_bits_line_makes_a_dash_a_dont_care_bit() {
    let body = "init s\ns -> s : 0 / -\nt -> t : 0 / 1\ns -> t : 1 / 0";
    assert!(!machine(&format!("mealy m\n{body}"), Format::Model).table.has_overlapping_outputs());
    assert!(
        machine(&format!("mealy m\nbits\n{body}"), Format::Model).table.has_overlapping_outputs()
    );
    assert_eq!(
        transitions(&machine("mealy m\nbits -> bits : bits / bits", Format::Model)),
        ["bits bits/bits bits"]
    );
    for (text, expected) in [
        ("lts m\nbits\ns -> s : a", "2:1 This statement is not for lts models."),
        ("mealy m\nbits\ninit s\ns -> s : a / 0", "4:1 “a” is no bit pattern."),
        (
            "mealy m\nbits\ninit s\ns -> s : 0 / 0\ns -> s : 1 / 00",
            "5:1 “00” has width 2, but “0” in",
        ),
        (
            "mealy m\nbits\ninit s\ns -> s : \"-\" / 0\ns -> s : 1 / 1",
            "5:1 Lines 4 and 5 overlap in state s, and give different outputs.",
        ),
        ("mealy m\nbits\ninit s\ns -> s, t : 0 / 0", "4:1 Two transitions of line 4 overlap"),
    ] {
        let found = messages(text, Format::Model);
        assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
    }
}

#[test]
fn a_stored_move_may_name_an_input_class_by_a_narrower_pattern() {
    let machine = machine(".i 2\n.o 1\n0- a a 0\n1- a a 1\n-1 a * -", Kiss2);
    assert_eq!(machine.inputs, ["0-", "1-"]);
    assert_eq!(machine.input_named("10"), machine.input_named("1-"));
    assert_eq!(machine.input_named("1"), None);
}

//! Each format reads what people write, says where they went wrong, and writes what it read.

mod aut;
mod composition;
mod dot;
mod editing;
mod formula;
mod link;
mod machines;
mod probabilistic;
mod text;
mod timed;

use formats::Document;
use model::TransitionSystem;
use model::random::Random;
use protocol::Format;

fn read(text: &str, format: Format) -> Document {
    formats::read(text.as_bytes(), format, &|_| {})
}

/// The model that a page would open on.
fn model(text: &str, format: Format) -> TransitionSystem {
    let document = read(text, format);
    document.model(None).unwrap_or_else(|failure| panic!("{failure}\nin\n{text}"));
    document.models[document.featured].system().unwrap().clone()
}

/// Each transition as "source action target", sorted.
fn transitions(system: &TransitionSystem) -> Vec<String> {
    let written = system.graph.transitions().map(|(source, edge)| {
        let (source, target) = (system.state_name(source), system.state_name(edge.target));
        format!("{source} {} {target}", system.action_name(edge.action))
    });
    let mut written: Vec<_> = written.collect();
    written.sort();
    written
}

/// Each diagnostic as "line:column message".
fn messages(text: &str, format: Format) -> Vec<String> {
    let diagnostics = read(text, format).diagnostics.into_iter();
    let written = diagnostics.map(|diagnostic| match diagnostic.place {
        Some(place) => format!("{}:{} {}", place.line, place.column, diagnostic.message),
        None => diagnostic.message,
    });
    written.collect()
}

#[test]
fn bytes_that_are_not_utf8_are_located() {
    let document = formats::read(b"lts m\n  caf\xE9 -> b : a", Format::Model, &|_| {});
    let place = document.diagnostics[0].place.unwrap();
    assert_eq!((place.line, place.column), (2, 6));
    assert!(document.diagnostics[0].message.contains("UTF-8"));
}

#[test]
fn mangled_files_give_a_model_or_an_error_and_never_panic() {
    let samples = [
        (
            "let d = 2\ntimed t\nfinal a\nduration go = d\nb : {x >= d}\na -> b : go reset x\nb -> a : back [1 <= x < 6 && (y == 2)] reset y, stay\n",
            Format::Model,
        ),
        (
            "let p = 1/4\npiots s\nport 1 : ?i !o\nport 2 : !p\ninit q\nq -> r : !o @ p, !p @ 1 - p\nr -> q : ?i\nscheduler g\na -> b : tau @ 0.5\na -> c : tau @ (1 + 1) / 4\nb -> d : delta\n",
            Format::Model,
        ),
        (
            "npa a\nport 1 : !a ?x\nport 2 : ?y\ns -> t : !a\nt -> s : ?x ?y\npath s t s\nmdp m\ndiscount 0.9\ns -> t : go @ 1 reward -2\n",
            Format::Model,
        ),
        (
            "lts p\ninit a\na -> b, \"c d\" : x, tau\nat a (1, -1/2)\nkripke q\ns : {r, é}\ns -> s : x\n\
          kripke w\ncompose p, q sync x\nhide x\nobserve r\n",
            Format::Model,
        ),
        ("des (0, 3, 3)\n(0, \"a(1, 2)\", 1)\n(1, i, 2)\n(2, \"é\", 0)\n", Format::Aut),
        ("mealy m\na -> b : x / 0, y / -\nb -> a : x / é\n", Format::Model),
        (".i 2\n.o 2\n.p 3\n.r b\n0- a b 0-\n-1 a b 01\n1- * * --\n.e\n", Format::Kiss2),
        (
            "digraph é {\n/* c */ __start0 -> a; a -> b [label=\"x/é\"]\nsubgraph { b:n -> a [label=<x | y<br/>0>] }\n}",
            Format::Dot,
        ),
    ];
    let pieces = [
        "", "\n", "\r", "\"", "“", "\\", ",", ":", "->", "-", "{", ")", "(", "′", "9", "#", ";",
        "=", "_", "<", "/", "*", "}",
    ];
    for seed in 0..20_000 {
        let mut random = Random::new(seed);
        let (sample, format) = random.pick(&samples);
        let mut parts: Vec<String> = sample.chars().map(String::from).collect();
        for _ in 0..=random.below(4) {
            let at = random.below(parts.len() as u32) as usize;
            parts[at] = random.pick(&pieces).to_string();
        }
        let document = read(&parts.concat(), *format);
        let has_error = document.diagnostics.iter().any(|diagnostic| diagnostic.is_error());
        assert_eq!(document.models.is_empty(), has_error, "seed {seed}");
    }
}

#[test]
fn dot_keeps_names_as_text() {
    let system = model(
        r#"lts "a\"b"
        "x\\N&lt;" -> y : "\"];""#,
        Format::Model,
    );
    let dot = formats::write_system(&system, Format::Dot, Default::default()).unwrap();
    assert!(dot.starts_with(r#"digraph "a\"b" {"#));
    assert!(dot.contains(r#"s0 [label="x\\N&amp;lt;"];"#));
    assert!(dot.contains(r#"s0 -> s1 [label="\"];"];"#));
}

#[test]
fn a_name_is_the_same_in_nfc_and_in_nfd() {
    for (template, format) in [
        ("lts m\nNFC -> NFD : NFC, \"NFD\"", Format::Model),
        ("digraph { NFC -> NFD [label=NFC] NFD -> NFC [label=\"NFD\"] }", Format::Dot),
    ] {
        let text = template.replace("NFC", "caf\u{E9}").replace("NFD", "cafe\u{301}");
        assert_eq!(transitions(&model(&text, format)), ["café café café"]);
    }
    let text = "des (0,2,1)\n(0,cafe\u{301},0)\n(0,caf\u{E9},0)";
    assert_eq!(transitions(&model(text, Format::Aut)), ["0 café 0"]);
    // Columns count the characters of the text as typed.
    assert!(messages("lts m\ncafe\u{301} -> b : a =", Format::Model)[0].starts_with("2:16 "));
}

#[test]
fn a_file_of_an_unsupported_tool_is_refused_by_name() {
    for (tool, text) in [
        ("PRISM", "dtmc\nmodule die\n  s : [0..1] init 0;\nendmodule"),
        ("UPPAAL", "<?xml version=\"1.0\"?>\n<nta>\n<template>"),
        ("NuSMV", "MODULE main\nVAR\n  b : boolean;"),
        ("JFLAP", "<structure>\n  <type>fa</type>\n  <automaton>"),
        ("TChecker", "system:s\nprocess:P"),
    ] {
        let found = messages(text, Format::Model);
        assert!(found.len() == 1 && found[0].contains(tool) && found[0].contains("KISS2"));
    }
}

#[test]
fn a_model_whose_file_would_be_past_the_limit_is_refused_before_it_is_written() {
    let name = "n".repeat(50_000);
    let targets: Vec<_> = (0..9000).map(|index| index.to_string()).collect();
    let fan = format!("lts m\n{name} -> {} : {name}", targets.join(","));
    let machine = format!("mealy m\n{} -> {name} : a / {name}", targets.join(","));
    for text in [fan, machine] {
        let document = read(&text, Format::Model);
        for format in [Format::Model, Format::Aut, Format::Dot] {
            let error = formats::write(&document.models[0], format).map(|text| text.len());
            assert!(error.unwrap_err().to_string().contains("over the limit of 400 MB"));
        }
    }
}

#[test]
fn a_note_says_where_kiss2_vectors_share_an_input() {
    let rows = ".i 2\n.o 1\n00 a a 0\n01 a b 1\n";
    assert_eq!(messages(rows, Format::Kiss2), [""; 0]);
    let notes = messages(&format!("{rows}10 a b 1\n"), Format::Kiss2);
    assert!(notes[0].contains("none is named 10"), "{notes:?}");
}

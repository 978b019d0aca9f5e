//! DOT as other tools and students write it. Expected models are given as model text.

use formats::{Document, ReadOptions};
use model::Model;
use model::random::{self, Random};
use protocol::{DotKind, Format};

use crate::{messages, read};

fn read_dot(text: &str, options: ReadOptions) -> Document {
    formats::read(text.as_bytes(), ReadOptions { format: Format::Dot, ..options }, &|_| {})
}

/// The model's statements, in an order that does not depend on how states are numbered.
pub fn list_statements(model: &Model) -> Vec<String> {
    let text = formats::write(model, Format::Model).unwrap();
    let mut statements = Vec::new();
    for line in text.lines().map(str::trim) {
        match line.strip_prefix("state ") {
            Some(states) => {
                statements.extend(states.split(", ").map(|name| format!("state {name}")))
            }
            None => statements.push(line.to_owned()),
        }
    }
    statements.sort();
    statements
}

/// `body` is inside `digraph g { }`, and `expected` has `;` for a line break.
#[track_caller]
fn assert_reads_as(body: &str, read_as: Option<DotKind>, expected: &str) -> Vec<String> {
    let options = ReadOptions { read_as, ..ReadOptions::default() };
    let actual = read_dot(&format!("digraph g {{\n{body}\n}}"), options);
    let expected = read(&expected.replace(';', "\n"), Format::Model);
    let [actual_model, expected_model] = [&actual, &expected]
        .map(|document| document.model(None).unwrap_or_else(|error| panic!("{error}\n{body}")));
    assert_eq!(list_statements(actual_model), list_statements(expected_model), "{body}");
    actual.diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect()
}

#[track_caller]
fn assert_mentions(messages: &[String], expected: &str) {
    assert!(messages.iter().any(|message| message.contains(expected)), "{messages:?}");
}

#[test]
fn node_lists_and_subgraphs_are_ends_of_edges() {
    for (body, transitions) in [
        ("a, b -> c [label=x]", "a, b -> c : x"),
        ("a -> b, c [label=x]", "a -> b, c : x"),
        ("a -> {b c} [label=x]", "a -> b, c : x"),
        ("{a; b} -> subgraph s {c} -> d [label=x]", "a, b -> c -> d : x"),
        ("a -> {b -> c [label=y]} [label=x]", "a -> b, c : x; b -> c : y"),
        ("a; subgraph s {b} a -> subgraph s {c} [label=x]", "a -> b, c : x"),
        (
            "edge [label=x] a -> b {edge [label=y] b -> c} c -> a",
            "a -> b : x; b -> c : y; c -> a : x",
        ),
        ("a:p:n -> b:s [label=x], b -> a [label=y]", "a -> b : x; b -> a : y"),
        ("a -> b [xlabel=x] a -> c [label=y dir=back]", "a -> b : x; c -> a : y"),
        ("a -> b [label=x dir=both]", "a -> b : x; b -> a : x"),
        ("a -> b [label=x] b -> a [style=invis] {rank=same a b}", "a -> b : x"),
        (
            "a -> b [label=\"f(1/2)\"] b -> a [label=\"g(1,2)\"]",
            "a -> b : \"f(1/2)\"; b -> a : \"g(1,2)\"",
        ),
    ] {
        assert_reads_as(
            &format!("__start0 -> a; {body}"),
            None,
            &format!("lts g; init a; {transitions}"),
        );
    }
}

#[test]
fn a_strict_graph_keeps_every_label_and_warns() {
    let text = "strict digraph g { __start0 -> a; a -> b; a -> b [label=x]; a -> b [label=y] }";
    let document = read(text, Format::Dot);
    let system = document.models[0].system().unwrap();
    assert_eq!(crate::transitions(system), ["a x b", "a y b"]);
    assert_mentions(&messages(text, Format::Dot), "This graph is strict");
}

#[test]
fn each_kind_of_start_marker_marks_the_initial_state() {
    for marker in [
        "__start0 -> b",
        "m [shape=point] m -> b",
        "m [style=invis] m -> b [style=bold]",
        "fake [style=invisible] fake -> b",
        "\"\" [shape=none] \"\" -> b",
        "m [shape=plaintext label=start] m -> b",
        "{ node [shape=point] m } m -> b",
        "start -> b",
    ] {
        let body = format!("a -> b [label=x] b -> a [label=y] {marker}");
        let notes = assert_reads_as(&body, None, "lts g; init b; a -> b : x; b -> a : y");
        assert_eq!(notes, [""; 0], "{marker}");
    }
    let notes =
        assert_reads_as("a -> b [label=x] b [peripheries=2]", None, "lts g; init b; a -> b : x");
    assert_mentions(&notes, "b has two peripheries");
    let body = "node [shape=plaintext] a -> b [label=\"x/0\"]";
    let notes = assert_reads_as(body, None, "mealy g; a -> b : x / 0");
    assert_mentions(&notes, "No state is marked as initial, so a is taken");
}

#[test]
fn a_mealy_machine_stays_one_whatever_else_is_drawn() {
    let expected = "mealy g; a -> b : 1 / 3, 2 / 3";
    for body in [
        "a [shape=doublecircle] a -> b [label=<1 | 2<br/>3>]",
        r#"a -> b [label="1 / 3"] a -> b [label="2 / 3"]"#,
        r#"a -> b [label="1/3; 2/3" xlabel=t1]"#,
        r#"a -> b [label="1/3 | 2/3"]"#,
        r#"a -> b [label="1 / 3, 2 / 3,"]"#,
    ] {
        assert_reads_as(body, None, expected);
    }
}

#[test]
fn outputs_of_states_become_outputs_of_the_transitions_into_them() {
    let expected = "mealy g; init s0; s0 -> s1 : a / on, b / on; s1 -> s0 : a / off";
    for [first, second] in
        [["s0|off", "s1|on"], ["{ s0 | off }", "{ s1 | on }"], ["0 / off", "1 / on"]]
    {
        for inputs in ["a, b", "a\\nb"] {
            let body = format!(
                "s0 [label=\"{first}\"] s1 [label=\"{second}\"] __start0 -> s0
                 s0 -> s1 [label=\"{inputs}\"] s1 -> s0 [label=a]"
            );
            assert_mentions(&assert_reads_as(&body, None, expected), "several transitions");
        }
    }
    let body = "p, r [label=off] q [label=on] p -> q -> r [label=a]";
    assert_reads_as(body, None, "mealy g; p -> q : a / on; q -> r : a / off");
}

#[test]
fn an_automaton_with_accepting_states_is_a_machine_only_if_deterministic() {
    let dfa = "node [shape=doublecircle] q; node [shape=circle] __start0 -> p
               p -> q [label=0] p -> p [label=1] q -> p [label=\"0,1\"]";
    let expected = "mealy g; init p; p -> q : 0 / accept; p -> p : 1 / reject
                    q -> p : 0 / reject, 1 / reject";
    assert_reads_as(dfa, None, expected);
    let nfa = "q [shape=doublecircle] __start0 -> p; p -> p, q [label=accept] q -> p [label=ε]";
    let expected = "lts g; init p; p -> p, q : accept; q -> p : tau; q -> q : accept'";
    assert_mentions(&assert_reads_as(nfa, None, expected), "new action accept'");
    let two_starts = "__start0 -> p; __start1 -> q; p -> q [label=a]";
    let expected = "lts g; init start; start -> p, q : tau; p -> q : a";
    assert_mentions(&assert_reads_as(two_starts, None, expected), "a new state start");
}

#[test]
fn probabilities_make_an_mdp() {
    let expected = "mdp g; s -> t : go @ 1/4; s -> s : go @ 3/4; t -> t : stay";
    for body in [
        r#"s -> t [label="go:0.25"] s -> s [label="go:7.5E-1"] t -> t [label="stay:1.0"]"#,
        r#"s -> t [label="go : 1/4"] s -> s [label="go @ 3/4"] t -> t [label="stay"]"#,
        r#"s -> t [label="go/x:0.25"] s -> s [label="go/x:0.5\ngo/y:0.25"] t -> t [label="stay/x:1"]"#,
        r#"s -> c [label="0:go"] c [shape=point] c -> t [label=0.25] c -> s [label=0.75]
           t -> d [label="0:stay"] d [shape=point] d -> t [label=1]"#,
    ] {
        assert_reads_as(body, None, expected);
    }
    let chain = "mdp g; s -> t : step @ 1/3; s -> s : step @ 2/3";
    assert_reads_as(r#"s -> t [label="1/3"] s -> s [label="2/3"]"#, None, chain);
    let notes = assert_reads_as("s -> t [label=0.3333333] s -> s [label=0.6666666]", None, chain);
    assert_mentions(&notes, "add up to 0.9999999. Each sum within 1e-6 of 1 is normalised");
    let short = "digraph {\n__start0 -> s\ns -> t [label=0.33]\ns -> s [label=0.66] }";
    assert_mentions(
        &messages(short, Format::Dot),
        "3:1 The probabilities of s on step add up to 0.99, not 1",
    );
}

#[test]
fn numbers_that_are_not_distributions_are_no_mdp() {
    let binary = r#"s -> t [label="0/1"] s -> s [label="1/1"]"#;
    assert_reads_as(binary, None, "mealy g; s -> t : 0 / 1; s -> s : 1 / 1");
    assert_reads_as(r#"s -> t [label="1/2"]"#, None, "mealy g; s -> t : 1 / 2");
    assert_reads_as("s -> t [label=0] s -> s [label=1]", None, "lts g; s -> t : 0; s -> s : 1");
    assert_reads_as(r#"s -> t [label="port:80"]"#, None, "lts g; s -> t : \"port:80\"");
}

#[test]
fn sets_on_states_with_bare_edges_make_a_kripke_structure() {
    for [first, second] in [
        [r#"label="s\n{a, b}""#, r#"label="t\n{}""#],
        [r#"label="{a,b}""#, r#"label="∅""#],
        [r#"label="s: {'a', 'b'}""#, "color=red"],
        [r#"xlabel="{b, a}""#, r#"xlabel="{}""#],
        [r#"shape=record label="{s | \{a, b\}}""#, r#"label=<t<br/>{}>"#],
    ] {
        let body = format!("s [{first}] t [{second}] s -> t -> s");
        assert_reads_as(&body, None, "kripke g; s : {a, b}; s -> t -> s");
    }
}

#[test]
fn labels_name_states_where_they_are_distinct_and_are_otherwise_reported() {
    let body = "n1 [label=idle] n2 [label=busy] n1 -> n2 [label=go]";
    assert_reads_as(body, None, "lts g; idle -> busy : go");
    let notes =
        assert_reads_as("n1, n2 [label=same] n1 -> n2 [label=go]", None, "lts g; n1 -> n2 : go");
    assert_mentions(&notes, "such as “same” on n1, are left out");
    let notes = assert_reads_as(
        "n1 [label=idle] n1 -> n1 [label=\"a/b\"]",
        None,
        "mealy g; n1 -> n1 : a / b",
    );
    assert_mentions(&notes, "such as “idle” on n1, are left out");
}

#[test]
fn the_user_can_choose_another_kind() {
    let body = r#"s -> t [label="a/0"] s -> s [label="a/1"]"#;
    let errors = messages(&format!("digraph {{ {body} }}"), Format::Dot);
    assert_mentions(&errors, "this is a nondeterministic Mealy machine");
    assert_reads_as(body, Some(DotKind::Lts), r#"lts g; s -> t : "a/0"; s -> s : "a/1""#);
    let body = r#"s [label="a, b"] s -> t [label=go]"#;
    assert_reads_as(body, Some(DotKind::Kripke), "kripke g; s : {a, b}; s -> t : go");
    assert_reads_as("s -> t [label=go]", Some(DotKind::Mdp), "mdp g; s -> t : go");
    let options = ReadOptions { read_as: Some(DotKind::Mealy), ..ReadOptions::default() };
    let refused = read_dot("digraph { s -> t [label=go] }", options).model(None).unwrap_err();
    assert!(refused.to_string().starts_with("Line 1: “go” is not “input / output”"));
}

#[test]
fn one_label_without_an_output_is_named_as_the_reason_for_an_lts() {
    let document = read(r#"digraph { s -> t [label="a/0"] t -> s [label="b 1"] }"#, Format::Dot);
    assert_eq!(document.readings[0].kind, "lts");
    assert!(document.readings[0].explanation.ends_with("because “b 1” has no output."));
}

#[test]
fn a_model_is_named_after_its_file() {
    let collect_names = |text: &str, file_name| {
        let document = read_dot(text, ReadOptions { file_name, ..ReadOptions::default() });
        document.models.iter().map(|model| model.name().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(collect_names("digraph G { a }", Some("door")), ["door"]);
    assert_eq!(collect_names("digraph G { a } digraph H { a }", Some("door")), ["G", "H"]);
    let join = |name| Format::Dot.joint(name).unwrap() + "\u{FEFF}digraph G { a } // end";
    assert_eq!(collect_names(&(join("door") + &join("lift")), Some("2 files")), ["door", "lift"]);
    let clashing = "digraph g { a } digraph \"g (2)\" { a } digraph g { a }";
    assert_eq!(collect_names(clashing, None), ["g", "g (2)", "g (3)"]);
}

#[test]
fn a_short_file_that_expands_past_a_limit_is_refused() {
    let nodes: Vec<_> = (0..4000).map(|index| index.to_string()).collect();
    let nodes = nodes.join(" ");
    let dense = format!("digraph {{ {{{nodes}}} -> {{{nodes}}} }}");
    assert_mentions(&messages(&dense, Format::Dot), "over the limit of 15,000,000 transitions");
    let long = format!("digraph {{ node [label=\"{}\"] {nodes} }}", "x".repeat(200_000));
    assert_mentions(&messages(&long, Format::Dot), "over the limit of 400 MB");
    let label = format!("{}a / {}", "a,".repeat(30_000), "x".repeat(20_000));
    let repeated = format!("digraph {{ s -> s [label=\"{label}\"] }}");
    assert_mentions(&messages(&repeated, Format::Dot), "over the limit of 400 MB");
}

#[track_caller]
fn assert_round_trip(model: &Model) {
    let text = formats::write(model, Format::Dot).unwrap();
    let document =
        read_dot(&text, ReadOptions { file_name: Some("other"), ..ReadOptions::default() });
    let again = document.model(None).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(list_statements(again), list_statements(model), "{text}");
}

#[test]
fn random_systems_and_machines_read_back_the_same() {
    for seed in 0..300 {
        assert_round_trip(&Model::System(random::system(seed, 8)));
        assert_round_trip(&Model::Machine(random::machine(&mut Random::new(seed), [4, 2, 3], 20)));
    }
}

#[test]
fn every_kind_reads_back_the_same_whatever_its_names_hold() {
    let pieces = [
        "a", " ", ",", "/", "|", "(", ")", "{", "}", "\\\\", "\\\"", "'", "&amp;", ":", "0.5", "τ",
        "∅", "\\\\n", "\\\\N", "__start", "\t", "é", "#", "<", "@", "start",
    ];
    let templates = [
        "lts A; A -> B : A, tau; B -> A : B; at A (1, -0.5)",
        "kripke A; init A, B; A : {A, B}; A -> B : A; B -> B",
        "mealy A; A -> B : A / B, B / A; at B (2, 3)",
        "mdp A; discount 1/3; A -> B : A @ 1/4 reward -2; A -> A : A @ 3/4; fault B; at A (0, 1)",
        "plts A; A -> B : A @ 1/2, tau @ 1/2",
        "piots A; port A : ?A !B; A -> B : ?A; B -> A : !B",
        "scheduler A; A -> B : ?A; B -> c : delta",
        "npa A; port A : !A ?A; port B : ?B; A -> B : !A; B -> A : ?A ?B; path A B A",
        "timed A; duration A = 2; final B; B : {x >= 2}; A -> B : A reset x; B -> A : B [2 <= x < 5]",
    ];
    for seed in 0..3000 {
        let mut random = Random::new(seed);
        let [first, second] = [0, 1].map(|_| {
            let name: String = (0..random.below(4)).map(|_| *random.pick(&pieces)).collect();
            format!("\"{name}\"")
        });
        if first == second {
            continue;
        }
        let fill = |c: char| match c {
            'A' => first.clone(),
            'B' => second.clone(),
            ';' => "\n".to_owned(),
            _ => c.to_string(),
        };
        let text: String = random.pick(&templates).chars().map(fill).collect();
        let document = read(&text, Format::Model);
        assert_round_trip(document.model(None).unwrap_or_else(|error| panic!("{error}\n{text}")));
    }
}

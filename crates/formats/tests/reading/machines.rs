//! Mealy machines as model text, KISS2 and DOT.

mod round_trips;

use model::random::{self, Random};
use model::{Machine, Model};
use protocol::Format::{self, Dot, Kiss2};

use crate::{messages, read};

fn machine(text: &str, format: Format) -> Machine {
    let document = read(text, format);
    document
        .model(None)
        .unwrap_or_else(|failure| panic!("{failure}\nin\n{text}"))
        .machine()
        .unwrap()
        .clone()
}

fn transitions(machine: &Machine) -> Vec<String> {
    crate::transitions(&machine.as_system(true))
}

#[test]
fn model_text_has_inputs_and_outputs() {
    let machine =
        machine("mealy m\ns -> t : a / 0, tau/-\nt -> s : a / ε\ns -> t : a / 0", Format::Model);
    assert_eq!(transitions(&machine), ["s a/0 t", "s tau/- t", "t a/ε s"]);
    assert!(!machine.table.is_complete());
}

#[test]
fn bad_machines_get_a_located_message() {
    for (format, text, expected) in [
        (
            Format::Model,
            "mealy m\ninit s\ns -> s : a / 0\ns -> s : a / 1",
            "4:1 s has two transitions on a (lines 3 and 4)",
        ),
        (
            Format::Model,
            "mealy m\ninit s\ns -> s, t : a / 0",
            "3:1 s has two transitions on a (line 3)",
        ),
        (
            Format::Model,
            "mealy m\ns -> s : a",
            "2:10 A transition of a mealy model needs an input and an output",
        ),
        (Format::Model, "lts m\ns -> s : a / 0", "2:10 Only a mealy model has outputs."),
        (
            Format::Model,
            "mealy m\ninit s\nlts n\ncompose m",
            "4:9 Only kripke and lts models can be composed.",
        ),
        (
            Kiss2,
            ".i 1\n.o 1\n- a a 0\n1 a b 0",
            "4:1 Lines 3 and 4 overlap in state a, and give different next states.",
        ),
        (
            Kiss2,
            ".i 1\n.o 1\n- * a 0\n1 a a 1",
            "4:1 Lines 3 and 4 overlap in state a, and give different outputs.",
        ),
        (
            Kiss2,
            ".i 1\n.o 1\n.p 2\n0 a a 0",
            "3:4 This counts 2 rows, but the table has 1. Was it cut short?",
        ),
        (Kiss2, ".i 2\n.o 1\n00 a a 0\n01 a", "4:1 A row has input bits"),
        (Kiss2, ".i 2\n.o 1\n0 a a 0", "3:1 Expected 2 of 0, 1 and -, as .i says."),
        (Kiss2, ".i 1\n.o 1\n.r b\n0 a a 0", "3:4 No row has this state."),
        (
            Format::Model,
            &(0..8000).fold("mealy m\ninit 0\n".to_owned(), |text, n| {
                text + &format!("{n} -> 0 : i{n} / 0\n")
            }),
            "1:1 This is over the limit",
        ),
        (Kiss2, "", "1:1 This table has no rows."),
        (
            Dot,
            "digraph {\n a -> b [label=\"x/0\"",
            "2:21 The file ends where an attribute or “]” should be.",
        ),
        (Dot, "digraph {\n a -> b [label=\"x/", "2:16 This \" is never closed."),
        (Dot, "graph { a -- b }", "1:1 Expected “digraph”"),
        (
            Dot,
            "digraph { __start0 -> a\na -> a [label=\"x/0\"]\na -> b [label=\"x/0\"] }",
            "3:1 a has two transitions on x (lines 2 and 3), so this is a nondeterministic Mealy",
        ),
        (
            Dot,
            &format!("digraph {}", "{".repeat(202)),
            "1:210 Subgraphs are nested over the limit of 200",
        ),
    ] {
        let found = messages(text, format);
        assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
    }
}

#[test]
fn dot_is_read_in_each_tools_manner() {
    let expected = ["0 a(1,2)/x 1", "0 b/x 1", "1 b/y|z+w 0"];
    for edges in [
        r#"0 -> 1 [label="a(1,2)/x"]; 0->1[color=red, label="b / x"] 1 -> 0 [label="b/ y|z+w"]"#,
        r#"0 -> 1 [label="a(1,2), b / x"] /* c */ 1:n -> "0" [label="b/" + "y|z+w"] // d"#,
        r#"0 -> 1 [label="a(1,2)/x\nb/x"] subgraph s { edge [label="b/y|z+w"] 1 -> 0 }"#,
        r#"0 -> 1 [label="a(1,2)/x, b/x"] 1 -> 0 [label=<<table><tr><td>b</td><td>/</td><td>y|z&#43;w</td></tr></table>>]"#,
        "0 -> 1 [label=<a(1,2) | b<br />x>] 1 -> 0 [label=<b<BR/>y|z+w>]",
    ] {
        let machine = machine(
            &format!(
                "strict digraph g {{\r\nlabel=\"\" node [shape=circle]\r\n{edges}\r\n__start0 -> 1 [label=<a<br/>b>] }}"
            ),
            Dot,
        );
        assert_eq!(transitions(&machine), expected, "{edges}");
        assert_eq!(machine.names.get(machine.initial), "1");
    }
}

#[test]
fn kiss2_groups_inputs_and_keeps_outputs_that_overlap() {
    let text = "\n.i 30 \n.o 2\n".to_owned()
        + &["0 a a 00", "0 b a 0-", "0 c a 01", "1 * a 1-", "1 c a -1", "1 b * --"]
            .map(|row| format!("{}{row}\n", "-".repeat(29)))
            .concat();
    let machine = machine(&text, Kiss2);
    let describe = |(state, input, response): (_, model::InputIndex, model::Response)| {
        let input = machine.inputs[input.index()].trim_start_matches('-');
        format!("{} {input}/{}", machine.names.get(state), machine.outputs[response.output.index()])
    };
    let responses: Vec<_> = machine.table.transitions().map(describe).collect();
    assert_eq!(responses, ["a 0/00", "a 1/1-", "b 0/0-", "b 1/1-", "c 0/01", "c 1/11"]);
    assert!(machine.table.has_overlapping_outputs());
}

/// Every input vector, worked out from the rows one by one, behaves as some class does, and back.
#[test]
fn kiss2_classes_are_the_distinct_behaviours() {
    for seed in 0..500 {
        let mut random = Random::new(seed);
        let cube = |random: &mut Random| {
            (0..4).map(|_| *random.pick(&['0', '1', '-'])).collect::<String>()
        };
        let mut rows: Vec<(String, u32, u32)> = Vec::new();
        for _ in 0..12 {
            let row = (cube(&mut random), random.below(3), random.below(3));
            let overlaps = |other: &str| {
                other.chars().zip(row.0.chars()).all(|(a, b)| a == b || a == '-' || b == '-')
            };
            if rows.iter().all(|other| other.1 != row.1 || other.2 == row.2 || !overlaps(&other.0))
            {
                rows.push(row);
            }
        }
        let text: String =
            rows.iter().map(|(cube, from, to)| format!("{cube} s{from} s{to} 0\n")).collect();
        let machine = machine(&format!(".i 4\n.o 1\n{text}"), Kiss2);
        let sorted = |mut steps: Vec<String>| {
            steps.sort();
            steps.dedup();
            steps
        };
        let by_rows = |vector: u32| {
            let matches = |cube: &str| {
                cube.chars().zip(format!("{vector:04b}").chars()).all(|(a, b)| a == b || a == '-')
            };
            sorted(
                rows.iter()
                    .filter(|row| matches(&row.0))
                    .map(|(_, from, to)| format!("s{from} s{to}"))
                    .collect(),
            )
            .join(",")
        };
        let by_class = |input| {
            let steps = machine.table.transitions().filter(|step| step.1 == input);
            sorted(
                steps
                    .map(|(from, _, to)| {
                        format!("{} {}", machine.names.get(from), machine.names.get(to.target))
                    })
                    .collect(),
            )
            .join(",")
        };
        let mut classes: Vec<_> = machine.table.inputs().map(by_class).collect();
        classes.sort();
        assert_eq!(classes, sorted((0..16).map(by_rows).collect()), "seed {seed}");
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    let awkward = r#"mealy "a\"b"
        "__start0" -> "x\\n &lt;" : "a/b, c | d" / " <y> / z", "(" / "", b / -
        state "node""#;
    let random = (0..300)
        .map(|seed| random::machine(&mut Random::new(seed), [4, 1 + seed as u32 % 3, 3], 20));
    for original in random.chain([machine(awkward, Format::Model)]) {
        let written = |machine: &Machine, format| {
            formats::write(&Model::Machine(machine.clone()), format).unwrap()
        };
        for format in [Format::Model, Dot] {
            let again = machine(&written(&original, format), format);
            assert_eq!(transitions(&again), transitions(&original));
            assert_eq!(
                (&again.name, &again.names, again.initial),
                (&original.name, &original.names, original.initial)
            );
        }
        assert_eq!(
            transitions(&machine(&written(&original, Kiss2), Kiss2)),
            transitions(&original)
        );
    }
}

#[test]
fn joined_files_are_several_machines() {
    let names = |text: &str, format| {
        read(text, format).models.iter().map(|model| model.name().to_owned()).collect::<Vec<_>>()
    };
    let table = "\u{FEFF}.i 1\n.o 1\n0 a a 0\n.e";
    assert_eq!(names(&format!(".model one\n{table}\n.model two\n{table}"), Kiss2), ["one", "two"]);
    assert_eq!(names("digraph g { a } digraph g { b }", Dot), ["g", "g (2)"]);
}

#[test]
fn a_kiss2_table_may_have_more_responses_than_two_bytes_can_number() {
    let rows: String = (0..40_000)
        .map(|state| format!("0 s{state} s{} 0\n1 s{state} s{state} 1\n", (state + 1) % 40_000))
        .collect();
    let document = read(&format!(".i 1\n.o 1\n{rows}"), Format::Kiss2);
    let table = &document.model(None).unwrap().machine().unwrap().table;
    assert_eq!(table.transitions().count(), 80_000);
    assert!(
        table
            .transitions()
            .all(|(state, input, response)| response.target.0 == (state.0 + 1 - input.0) % 40_000)
    );
}

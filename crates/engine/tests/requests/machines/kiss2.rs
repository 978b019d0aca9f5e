//! KISS2 tables whose outputs have don't-care bits.

use model::random::{self, Random};
use protocol::{Finding, Format, Goal, Link, Request, Requirement};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

use super::captions::get_table;
use super::reference::{Reference, extract_between};
use crate::Client;

/// Merging the outputs of input 0 would leave no valid input.
const SIX_ROWS: &str = ".i 1\n.o 1\n0 A A 0\n0 B B -\n0 C C 1\n1 A A 0\n1 B B 1\n1 C A 0";

fn run_task(source: &str, mut request: Value) -> Value {
    request["source"] = source.into();
    request["format"] = "kiss2".into();
    Client::default().ask(&request).unwrap()
}

fn open_table(client: &mut Client, source: &str, settings: &str) -> Link {
    let mut link = client.open(&format!("activity=sequences/{settings}"));
    link.run.input.source = source.into();
    link.run.input.format = Format::Kiss2;
    link
}

fn read_corpus_file(name: &str) -> Option<String> {
    let Some(corpus) = std::env::var_os("DISCERN_CORPUS") else {
        eprintln!("skipped: DISCERN_CORPUS is not set");
        return None;
    };
    Some(std::fs::read_to_string(std::path::Path::new(&corpus).join(name)).unwrap())
}

#[wasm_bindgen_test(unsupported = test)]
fn an_ads_between_the_bounds_is_found() {
    let split = |zero, one| json!({ "input": "1", "next": { "0": { "state": zero }, "1": { "state": one } } });
    let tree = json!({ "input": "0", "next": { "0": split("A", "B"), "1": split("C", "B") } });
    let expected = json!({ "exists": true, "depth": 2, "mergedOutputs": true, "tree": tree });
    for shortest in [false, true] {
        assert_eq!(run_task(SIX_ROWS, json!({ "task": "ads", "shortest": shortest })), expected);
    }
    assert_eq!(run_task(SIX_ROWS, json!({ "task": "pds" }))["inputs"], json!(["0", "1"]));
    assert_eq!(run_task(SIX_ROWS, json!({ "task": "ads", "budget": 0 }))["exists"], Value::Null);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_machine_with_few_states_and_many_input_classes_is_drawn() {
    let machine = random::pattern_machine(&mut Random::new(0), [4, 10, 8], 0, 0);
    let source = formats::write(&model::Model::Machine(machine), Format::Kiss2).unwrap();
    let mut client = Client::default();
    let link = open_table(&mut client, &source, "ads");
    assert_eq!(client.show(&link, 0).scene.figures.len(), 1);
}

#[test]
fn s820_is_drawn() {
    let Some(source) = read_corpus_file("kiss2/s820.kiss2") else { return };
    let mut client = Client::default();
    for activity in ["ads", "pds", "alternatives"] {
        let link = open_table(&mut client, &source, activity);
        assert_eq!(client.show(&link, 0).scene.figures.len(), 1, "{activity}");
    }
}

#[test]
fn one_input_separates_the_first_two_states_of_train4() {
    let Some(source) = read_corpus_file("kiss2/train4.kiss2") else { return };
    let mut client = Client::default();
    let link = open_table(&mut client, &source, "alternatives&one=st0&other=st1");
    let caption = client.show(&link, 0).scene.caption.plain();
    assert!(caption.contains("is 00: st0 answers 0, and st1 answers 1."), "{caption}");
}

#[test]
fn the_reasons_why_a_benchmark_has_no_ads_are_true() {
    for name in ["train4", "keyb", "ex7", "cse", "planet"] {
        let Some(source) = read_corpus_file(&format!("kiss2/{name}.kiss2")) else { return };
        let reference = Reference::read(&source, Format::Kiss2);
        let table = &reference.machine.table;
        let mut client = Client::default();
        let link = open_table(&mut client, &source, "ads");
        let scene = client.show(&link, u32::MAX).scene;
        let caption = scene.caption.plain();
        assert!(caption.starts_with("There is no ADS"), "{name}: {caption}");
        // A caption names only the first states of a large set.
        let decision = sequences::Decision::new(table, &mut model::Budget::normal());
        let Ok(sequences::Decision::Stuck(states)) = decision else { panic!("{name}") };
        assert_eq!(reference.find_splitting_length(&states), None, "{name}");
        assert!(
            caption.contains(&format!("splits {{{}", reference.machine.names.get(states[0]))),
            "{caption}"
        );
        for (input, row) in table.inputs().zip(get_table(&scene, "inputs").1) {
            reference.assert_effect(&states, input, &row[1]);
        }
        assert_eq!(
            caption.contains("is minimal all the same"),
            reference.is_minimal(),
            "{name}: {caption}"
        );
        if !reference.is_minimal() {
            let pair =
                reference.parse_states(extract_between(&caption, "not even minimal", "apart"));
            assert_eq!(
                (pair.len(), reference.find_splitting_length(&pair)),
                (2, None),
                "{name}: {caption}"
            );
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_modelling_answer_is_compared_on_every_vector() {
    let given = "mealy g\nbits\ns -> s : \"0-\" / \"0-\", \"1-\" / 11";
    // The transitions, whether they are equivalent to the given ones, whether they are not, and why.
    for (body, is_equivalent, is_inequivalent, reason) in [
        ("bits\na -> b -> a : 00 / \"0-\", 01 / \"0-\", \"1-\" / 11", Some(true), Some(false), ""),
        (
            "bits\na -> a : \"0-\" / \"0-\", 10 / 11",
            Some(false),
            Some(true),
            "11, your model has no transition",
        ),
        (
            "bits\na -> a : \"0-\" / \"1-\", \"1-\" / 11",
            Some(false),
            Some(true),
            "answers 1- and the given one answers 0-",
        ),
        ("a -> a : 00 / 00, 01 / 00, 10 / 11, 11 / 11", None, None, "depends on a don't-care bit"),
        ("a -> a : x / y", Some(false), Some(false), "must have bit patterns"),
    ] {
        let requirements = [true, false]
            .map(|holds| Requirement::Equivalent { relation: "outputs".into(), holds });
        let goal =
            Goal { given: given.into(), requirements: requirements.into(), ..Goal::default() };
        let request = Request::Judge { goal, source: format!("mealy m\n{body}") };
        let findings: Vec<Finding> = Client::default().ask(&request).unwrap();
        assert_eq!(
            [findings[0].is_met, findings[1].is_met],
            [is_equivalent, is_inequivalent],
            "{body}"
        );
        assert!(findings[0].reason.plain().contains(reason), "{}", findings[0].reason.plain());
    }
}

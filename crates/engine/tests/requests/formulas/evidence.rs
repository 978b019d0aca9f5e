//! Paths, traces and formulas that are evidence can be read whole.

use protocol::{Choice, PanelBody, Scene};
use wasm_bindgen_test::wasm_bindgen_test;

use super::show_source;
use crate::Client;

fn write_chain(stem: &str, state_count: usize, arrow: &str) -> String {
    (0..state_count).map(|index| format!("{stem}{index}")).collect::<Vec<_>>().join(arrow)
}

/// A chain whose last state alone is labelled `bad`.
fn write_model(state_count: usize) -> String {
    format!("kripke m\n{}\ns{} : {{bad}}", write_chain("s", state_count, " -> "), state_count - 1)
}

fn read_column(scene: &Scene, column: usize) -> Vec<String> {
    let PanelBody::Table { rows, .. } = &scene.sheets[0].body else { panic!("no table") };
    rows.iter().map(|row| row.cells[column].plain()).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn a_counterexample_is_whole_in_the_caption_or_in_a_table() {
    let settings = "formulas&formula=AG !bad";
    let caption = show_source(&write_model(20), settings, "verdict").caption.plain();
    assert!(caption.contains(&write_chain("s", 20, " → ")), "{caption}");

    let scene = show_source(&write_model(21), settings, "verdict");
    assert_eq!(read_column(&scene, 1).join(" "), write_chain("s", 21, " "));
    assert_eq!(read_column(&scene, 2)[19..], ["∅", "{bad}"]);

    let pages = [1, 251, 501].map(|row| {
        read_column(&show_source(&write_model(600), &format!("{settings}&row={row}"), "verdict"), 1)
    });
    assert_eq!(pages.concat().join(" "), write_chain("s", 600, " "));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_lasso_shows_where_its_cycle_starts() {
    let source = format!("lts m\n{} -> s7 : a", write_chain("s", 30, " -> "));
    let scene = show_source(&source, "formulas&formula=AF [a] ff", "verdict");
    assert_eq!(read_column(&scene, 1)[29..], ["s29", "s7, and on from row 8"]);
    assert_eq!(read_column(&scene, 2)[29], "a");

    let source = "kripke m\ns -> p, q\np, q -> s\np : {p}\nq : {q}";
    let caption = show_source(source, "formulas&formula=E (G F p and G F q)", "verdict").caption;
    assert!(caption.plain().contains("whose cycle is s → "), "{}", caption.plain());
}

#[wasm_bindgen_test(unsupported = test)]
fn a_long_separating_trace_is_listed() {
    let source = format!("lts m\n{} : a", write_chain("s", 32, " -> "));
    let scene = show_source(&source, "traces&first=s0&second=s1", "verdict");
    assert_eq!(read_column(&scene, 1), ["a"; 31]);
}

#[wasm_bindgen_test(unsupported = test)]
fn feedback_has_whole_paths_and_formulas() {
    let mut client = Client::default();
    let mut link = client.open("activity=stutter/formulas");
    link.run.input.source = write_model(30);
    let operand = ["bad"; 20].join(" ∨ ");
    link.run.options.insert("formula".into(), format!("EF ({operand})"));
    let caption = client.play(&mut link, Choice::plain("mark")).scene.caption.plain();
    assert!(
        caption.contains(&write_chain("s", 30, " → ")) && caption.contains(&operand),
        "{caption}"
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn every_named_subformula_has_a_row() {
    let settings = format!("formulas&formula={}bad", "EX ".repeat(90) + &"!".repeat(15));
    let scene = show_source(&write_model(2), &settings, "start");
    let PanelBody::Table { rows, .. } = &scene.panels[0].body else { panic!("no table") };
    assert_eq!((rows.len(), rows[0].cells[1].plain()), (106, "bad".to_owned()));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_game_is_won_on_a_chain_of_a_hundred_states() {
    let mut client = Client::default();
    let mut link = client.open("activity=stutter/game&first=s0&second=s1&equivalence=strong");
    link.run.input.source = write_model(100);
    let caption = client.show(&link, u32::MAX).scene.caption.plain();
    assert!(caption.ends_with("The attacker wins."), "{caption}");
    link.run.options.insert("equivalence".into(), "stutter-div".into());
    let caption = client.show(&link, u32::MAX).scene.caption.plain();
    assert!(caption.ends_with("The defender wins."), "{caption}");
}

//! The limits of the lab alone, from both sides. `tests/api/limits.test.js` has the others.

use protocol::{Frame, PanelBody};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;

const SYSTEM: &str = "piots m\nport 1 : ?i\nq -> q : ?i\n";

fn frame(text: &str, settings: &str) -> Frame {
    let mut client = Client::default();
    let mut link = client.open(settings);
    link.run.input.source = text.into();
    client.frame(&link)
}

fn numbered(stem: &str, count: usize, separator: &str) -> String {
    (0..count).map(|number| format!("{stem}{number}")).collect::<Vec<_>>().join(separator)
}

#[track_caller]
fn assert_limit(limit: usize, named: &str, frame: impl Fn(usize) -> Frame) {
    let [within, past] = [limit, limit + 1].map(|size| frame(size).shown.unwrap().scene);
    assert!(within.phase != "obstacle" && !within.caption.plain().contains(named));
    assert!(past.caption.plain().contains(named), "{}", past.caption.plain());
}

#[wasm_bindgen_test(unsupported = test)]
fn typed_traces() {
    assert_limit(2000, "2,000 events", |count| {
        frame(SYSTEM, &format!("activity=schedulers/ports&trace={}", "?i ".repeat(count)))
    });
    assert_limit(200, "200 actions", |count| {
        frame(
            "timed m\nl -> l : a",
            &format!("activity=timed/simulate&trace={}", "a ".repeat(count)),
        )
    });
}

#[wasm_bindgen_test(unsupported = test)]
fn the_normal_form_and_the_game() {
    assert_limit(1000, "1,000 nodes", |count| {
        let text = format!("{SYSTEM}scheduler g\n{} : ?i", numbered("g", count, " -> "));
        frame(&text, "activity=schedulers/normal&scheduler=g")
    });
    assert_limit(100, "100 states", |count| {
        frame(&format!("lts m\n{} : a", numbered("s", count, " -> ")), "activity=stutter/game")
    });
}

#[wasm_bindgen_test(unsupported = test)]
fn sliders_and_errors() {
    let sliders = |count| {
        let (names, sum) = (numbered("let r", count, " = 1\n"), numbered("r", count, " + "));
        let text = format!("{names} = 1\nmdp m\ndiscount 1/2 * 1\na -> b : x reward {sum}");
        let panels = frame(&text, "activity=coordination/values").shown.unwrap().scene.panels;
        let all = panels.into_iter().flat_map(|panel| match panel.body {
            PanelBody::Sliders(sliders) => sliders,
            _ => Vec::new(),
        });
        all.filter(|slider| slider.label.plain().starts_with('r')).count()
    };
    assert_eq!([23, 24, 25].map(sliders), [23, 24, 24]);
    let errors = |count| {
        let all = frame(&format!("lts m\n{}", "a ->\n".repeat(count)), "activity=stutter/refine")
            .diagnostics;
        all.iter().filter(|one| one.message.starts_with("Expected")).count()
    };
    assert_eq!([99, 100, 101].map(errors), [99, 100, 100]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_table_that_is_cut_short_says_so() {
    let last_row = |count| {
        let text = format!("timed m\n{} : a", numbered("l", count, " -> "));
        let mut sheets = frame(&text, "activity=timed/refusals").shown.unwrap().scene.sheets;
        let PanelBody::Table { rows, .. } = sheets.remove(0).body else { panic!() };
        rows[rows.len() - 1].cells[0].plain()
    };
    assert_eq!([100, 107].map(last_row), ["l99", "… 7 more"]);
}

mod captions;
mod limits;
mod reference;
pub mod runs;
mod simulate;
mod tasks;

use protocol::{Choice, ConformsResult, RefusalsResult, Verdict};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{Client, at, text};

fn refusals(source: &str) -> RefusalsResult {
    Client::default().ask(&json!({"task": "refusals", "source": source})).unwrap()
}

#[wasm_bindgen_test(unsupported = test)]
fn guards_read_as_a_person_would_write_them() {
    let graph = refusals(&text("overlap"));
    let guards: Vec<_> = graph.locations[1].edges.iter().map(|edge| edge.guard.as_str()).collect();
    assert_eq!(guards, ["2 ≤ x < 3", "x < 2", "x ≥ 3"]);
    let holds: Vec<_> = refusals(&text("light_switch")).locations[1].refusals[0]
        .iter()
        .map(|one| format!("{}({}) while {}", one.action, one.guard, one.holds))
        .collect();
    assert_eq!(holds, ["on(1 ≤ x < 6) while x < 1", "off(x ≥ 6) while x < 6"]);
    let fast = graph.locations.iter().find(|location| location.members == ["fast"]).unwrap();
    assert_eq!(fast.refusals[0][0].holds, "y < 1 and x − y < 3");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_location_that_time_rules_out_is_not_reachable() {
    let source = "timed m\ninit a\na -> b : go [x > 2] reset y\nb -> c : go [x < 2]\nb -> d : stop";
    assert_eq!(refusals(source).reachable.unwrap(), ["a", "b", "d"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_failure_has_exact_delays_and_a_clash_names_both_edges() {
    let ask = |source: &str| {
        Client::default().ask::<ConformsResult>(&json!({"task": "conforms", "source": source, "implementation": "i", "specification": "s"}))
    };
    let result = ask("timed i\ninit a\na -> b : go [0 < x < 1]\ntimed s\ninit a\na -> b : go [0 < x < 1]\nb -> c : on").unwrap();
    assert_eq!(json!(result), json!({"holds": false, "trace": [{"delay": "1/2", "action": "go"}]}));
    let clash = ask("timed i\ninit a\na -> b : go reset x\na -> c : go reset y\ntimed s\ninit a")
        .unwrap_err()
        .to_string();
    assert!(
        clash.starts_with("Line 4: This model cannot be determinised")
            && clash.contains("(line 3) resets x"),
        "{clash}"
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_typed_guard_is_judged_by_its_meaning() {
    let mut client = Client::default();
    let link = client.open("example=overlap&mode=do");
    for (guard, verdict, words) in [
        ("x >= 2 && 3 > x", Some(Verdict::Right), "2 ≤ x < 3"),
        ("x = 2 or 2 < x < 3", Some(Verdict::Right), "2 ≤ x < 3"),
        ("2 <= x <= 3", Some(Verdict::Wrong), "takes in x = 3"),
        ("2 < x < 3", Some(Verdict::Wrong), "leaves out x = 2"),
        ("t < 3", None, "no clock “t”"),
    ] {
        let scene = client.play(&mut link.clone(), Choice::new("guard", [guard])).scene;
        assert!(
            scene.verdict == verdict && scene.caption.plain().contains(words),
            "{}",
            scene.caption.plain()
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_simulator_says_until_when_and_for_what() {
    for (trace, words) in [
        ("a", "b is refused until time 2 (it waits for a)"),
        ("a, wait 3/2 b", "The trace stops here"),
        ("a 1,5", "neither an action nor a delay"),
        ("c", "no action “c”"),
    ] {
        let caption = at(&format!(
            "example=temporary&trace={trace}&step={}",
            if trace.starts_with("a 1") || trace == "c" { "1" } else { "end" }
        ))
        .scene
        .caption
        .plain();
        assert!(caption.contains(words), "{caption}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_refusal_is_not_blamed_on_an_action_that_ends_sooner() {
    let told = |trace| at(&format!("example=light_switch&trace={trace}&step=end")).scene.caption;
    assert!(told("on").plain().contains("off is refused until time 6."), "{}", told("on").plain());
    assert!(told("on 6").plain().contains("on is forbidden"), "{}", told("on 6").plain());
}

#[wasm_bindgen_test(unsupported = test)]
fn a_region_automaton_that_is_too_large_is_refused_and_the_zones_still_come() {
    let mut client = Client::default();
    let mut link = client.open("example=atm&activity=timed/regions");
    let small = client.show(&link, u32::MAX).scene.caption.plain();
    link.run.input.source = ["1", "2", "3"].iter().fold(link.run.input.source, |text, digit| {
        text.replace(&format!("= {digit}"), &format!("= {digit}00000000"))
    });
    let large = client.show(&link, u32::MAX).scene.caption.plain();
    assert!(large.contains("too many") && large[..34] == small[..34], "{small}\n{large}");
}

/// The reason is worked out apart from the answer, so each checks the other.
#[wasm_bindgen_test(unsupported = test)]
fn two_points_are_in_one_region_exactly_where_the_reason_says_so() {
    let (mut client, mut reasons) = (Client::default(), std::collections::BTreeSet::new());
    let drawn =
        (0..30).map(|seed| format!("exercise=timed/regions&level={}&seed={seed}", 1 + seed % 3));
    for settings in drawn.chain(["example=coffee_machine&activity=timed/regions&mode=do".into()]) {
        let mut link = client.open(&settings);
        while client
            .show(&link, u32::MAX)
            .scene
            .turn
            .is_some_and(|turn| turn.prompt.plain().starts_with("Are"))
        {
            let scene = client.play(&mut link, Choice::new("answer", ["1"])).scene;
            let reason = scene.caption.plain();
            let is_apart = reason.contains("can tell them apart.") && reason.starts_with("A guard")
                || reason.contains("another order");
            assert_eq!(scene.verdict == Some(Verdict::Wrong), is_apart, "{settings}: {reason}");
            is_apart.then(|| client.play(&mut link, Choice::new("answer", ["2"])));
            reasons.insert(reason[..7].to_owned());
        }
    }
    assert_eq!(reasons.len(), 5, "{reasons:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_zone_is_carried_along_an_edge_by_waiting_first() {
    let mut client = Client::default();
    let mut link = client.open("activity=timed/regions&mode=do");
    link.run.input.source =
        "timed m\ninit a\na -> b : go [x <= 2] reset y\nb -> c : stop [y <= 1]".into();
    link.run.choices.push(Choice::plain("solve"));
    let last = client.show(&link, u32::MAX).scene.caption.plain();
    assert_eq!(last, "Waiting gives x = y, and the edge leaves x ≤ 2, y = 0.");
}

#[wasm_bindgen_test(unsupported = test)]
fn any_two_of_three_clocks_make_a_plane() {
    let planes = |settings: &str| {
        let figures = at(&format!("example=coffee_machine&{settings}")).scene.figures;
        figures
            .into_iter()
            .filter(|one| one.key == "plane")
            .map(|one| one.picture)
            .collect::<Vec<_>>()
    };
    assert_eq!(planes("activity=timed/simulate"), []);
    assert_eq!(planes("activity=timed/simulate&plane=x z").len(), 1);
    assert_ne!(planes("activity=timed/regions"), planes("activity=timed/regions&plane=y z"));
}

use protocol::{Link, Request, Theme};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;

#[wasm_bindgen_test(unsupported = test)]
fn a_frames_link_restores_everything() {
    let mut client = Client::default();
    let link = client.open(
        "example=three_rings&mode=do&moves=block s1;hint&step=2&classes=on&panels=code&theme=dark",
    );
    let fragment = client.frame(&link).fragment.unwrap();
    assert_eq!(Client::default().open(&fragment), link);
    assert_eq!((link.step, link.run.choices.len(), link.presentation.theme), (1, 2, Theme::Dark));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_link_of_version_1_opens() {
    let link = Client::default().open(include_str!("../../../../tests/version-1/run.link").trim());
    let stored: Link =
        serde_json::from_str(include_str!("../../../../tests/version-1/run.json")).unwrap();
    assert_eq!(link, stored);
    let shown = Client::default().show(&link, link.step);
    assert_eq!((shown.step, shown.notice), (3, None));
    assert!(shown.scene.caption.plain().contains("forms the new block"));
}

/// A student's variant is drawn again when it is marked, so a seed must always give the same exercise.
#[wasm_bindgen_test(unsupported = test)]
fn each_seed_gives_the_exercise_that_it_gave_in_version_1() {
    let (mut client, snapshot) =
        (Client::default(), include_str!("../../../../tests/version-1/exercises.txt"));
    for (fragment, expected) in snapshot.split("== ").filter_map(|entry| entry.split_once('\n')) {
        let run = client.open(fragment).run;
        assert_eq!(
            format!("{} {}\n{}\n", run.activity, serde_json::json!(run.options), run.input.source),
            expected
        );
    }
    assert!(
        client
            .catalogue()
            .exercises()
            .all(|kind| snapshot.contains(&format!("exercise={}&", kind.id)))
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_file_handed_in_with_version_1_gets_its_marks() {
    let (sheet, source) = (
        include_str!("../../../../tests/version-1/sheet.link").into(),
        include_str!("../../../../tests/version-1/hand-in.json").into(),
    );
    let marks: protocol::MarkResult = Client::default()
        .ask(&Request::Mark(protocol::MarkTask { sheet, source, ..Default::default() }))
        .unwrap();
    assert_eq!(
        marks.questions.iter().map(|mark| mark.points).collect::<Vec<_>>(),
        [2.67, 4.0, 1.33, 0.67]
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn an_activity_alone_opens_on_an_example_that_suits_it() {
    let mut client = Client::default();
    for activity in client.catalogue().topics.iter().flat_map(|topic| &topic.activities) {
        let link = client.open(&format!("activity={}", activity.id));
        let frame = client.frame(&link);
        assert_eq!(
            (&frame.activity, frame.shown.unwrap().scene.phase == "obstacle"),
            (&activity.id, false)
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn steps_are_found_by_number_or_phase() {
    let link = Client::default().open("example=three_rings&steps=search-last&step=split.2");
    assert_eq!((link.presentation.range, link.step), (Some((2, 15)), 8));
}

#[wasm_bindgen_test(unsupported = test)]
fn bad_settings_are_named() {
    for (fragment, expected) in [
        ("example=rings", "no example “rings”. Choose from three_rings"),
        ("example=lasso&theme=pink", "theme must be auto or light or dark"),
        ("example=lasso&step=0", "no step “0”"),
        ("example=lasso&step=split.9", "no step “split.9”"),
        ("exercise=stutter/refine&level=4", "level must be"),
        ("eJyrVkpUslIyVKoFAA", "cut short"),
    ] {
        let failure = Client::default()
            .ask::<Link>(&Request::Open { fragment: fragment.into() })
            .unwrap_err();
        assert!(failure.to_string().contains(expected), "{failure}");
    }
}

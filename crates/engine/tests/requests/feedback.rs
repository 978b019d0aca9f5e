//! What a student is told: each case is one in which a plausible reply would mislead.

use protocol::{Choice, Feedback, Mark, Role, Verdict};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{Client, at};

#[track_caller]
fn assert_told(settings: &str, verdict: Option<Verdict>, words: &str) {
    let scene = at(&format!("mode=do&{settings}")).scene;
    let caption = scene.caption.plain();
    assert!(scene.verdict == verdict && caption.contains(words), "{:?} {caption}", scene.verdict);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_answer_that_only_comes_close_is_not_called_right() {
    let wrong = Some(Verdict::Wrong);
    assert_told(
        "example=three_rings&moves=block s1; target u1; mark s3'",
        wrong,
        "that cannot reach",
    );
    assert_told(
        "example=adaptive_only&activity=sequences/pds&moves=input a; input a",
        Some(Verdict::Noted),
        "only grown longer",
    );
    let text = "kripke m%0Aa, b : {p}%0Ac : {q}%0Aa -> a%0Ab -> c";
    let why = format!("activity=stutter/why&equivalence=stutter&first=a&second=b&text={text}");
    for formula in ["AF(q)", "E(F(G(p)))", "A(G(F(q)))", "E(!F(!p))", "E(F(q)->G(false))"] {
        assert_told(&format!("{why}&moves=formula {formula}"), wrong, "can see divergence");
    }
    assert_told(&format!("{why}&moves=formula A(!F(q))"), Some(Verdict::Right), "holds in a");
    assert_told(&format!("{why}&moves=formula EF(q)"), Some(Verdict::Right), "holds in b");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_reason_names_what_it_rests_on() {
    let (right, wrong) = (Some(Verdict::Right), Some(Verdict::Wrong));
    assert_told(
        "example=vending&activity=stutter/formulas&formula=<coin> true&moves=mark s0 s1",
        wrong,
        "s1 has no step on coin",
    );
    assert_told(
        "example=completion_misleads&activity=sequences/ads&moves=none",
        right,
        "b is undefined",
    );
    assert_told("example=crossing&activity=stutter/game", None, "equivalent under ");
    assert_told(
        "example=application&activity=schedulers/probability&moves=answer p",
        None,
        "“p” is no number. Type",
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_block_that_a_reason_names_is_drawn() {
    let scene = at("example=crossing&activity=stutter/compare&mode=do&moves=no; no").scene;
    assert!(scene.verdict == Some(Verdict::Wrong) && scene.caption.plain().contains("B2"));
    assert!(scene.figures[0].picture.shapes.iter().any(|shape| shape.role == Role::Region));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_solution_shows_the_picture_of_the_question_that_it_answers() {
    let mut client = Client::default();
    for settings in [
        "example=coffee_machine&activity=timed/simulate",
        "example=atm",
        "exercise=sequences/valid",
    ] {
        let mut link = client.open(&format!("{settings}&mode=do"));
        let mut lit = |link: &protocol::Link, step| {
            let shapes = client.show(link, step).scene.figures.remove(0).picture.shapes.into_iter();
            let is_lit =
                |shape: &protocol::Shape| shape.role == Role::State && shape.mark == Mark::Lit;
            shapes.filter(is_lit).map(|shape| shape.key).collect::<Vec<_>>()
        };
        let asked = lit(&link, 0);
        link.run.choices.push(Choice::plain("solve"));
        assert!(!asked.is_empty() && lit(&link, 1) == asked, "{settings}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_second_hint_says_more_than_the_first() {
    let (mut client, mut repeats) = (Client::default(), std::collections::BTreeSet::new());
    for topic in client.catalogue().topics {
        let examples = topic.examples.iter().flat_map(|example| {
            let at = |activity: &protocol::Entry| {
                format!("example={}&activity={}", example.id, activity.id)
            };
            topic.activities.iter().map(at).collect::<Vec<_>>()
        });
        for settings in
            examples.chain(topic.exercises.iter().map(|kind| format!("exercise={}", kind.id)))
        {
            let mut link = client.open(&format!("{settings}&mode=do"));
            let buttons = client.show(&link, 0).scene.turn.map_or(Vec::new(), |turn| turn.buttons);
            if buttons.iter().any(|button| button.choice.verb == "hint") {
                let [first, second] =
                    [(); 2].map(|()| client.play(&mut link, Choice::plain("hint")).scene.caption);
                repeats.extend(
                    (first == second).then(|| format!("{}: {}", link.run.activity, first.plain())),
                );
            }
        }
    }
    assert_eq!(repeats, Default::default());
}

#[wasm_bindgen_test(unsupported = test)]
fn a_clock_past_its_constant_does_not_end_a_region() {
    let mut client = Client::default();
    let link = client.open("example=temporary&activity=timed/regions&mode=do&moves=solve");
    let steps = client.show(&link, 0).steps;
    let captions: Vec<_> =
        (1..steps).map(|step| client.show(&link, step).scene.caption.plain()).collect();
    assert!(
        captions
            .iter()
            .any(|one| one.starts_with("The region lasts until x is whole. A clock that is past")),
        "{captions:?}"
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_move_in_vain_is_only_recorded_while_feedback_is_withheld() {
    let mut client = Client::default();
    let mut link =
        client.open("example=adaptive_only&activity=sequences/pds&mode=do&moves=input a; input a");
    link.run.feedback = Feedback::Withheld;
    let scene = client.show(&link, 2).scene;
    assert!(scene.verdict.is_none() && scene.caption.plain().starts_with("Recorded: a."));
}

#[wasm_bindgen_test(unsupported = test)]
fn no_question_about_a_zone_starts_where_another_ends() {
    let (mut client, mut asked) = (Client::default(), 0);
    for seed in 0..20 {
        let mut link = client.open(&format!("exercise=timed/regions&level=2&seed={seed}"));
        link.run.feedback = Feedback::Withheld;
        let mut prompts = Vec::new();
        while let Some(turn) = Some(client.show(&link, u32::MAX).scene)
            .filter(|one| one.phase == "turn")
            .and_then(|one| one.turn)
        {
            prompts.push(turn.prompt.plain());
            link.run.choices.push(turn.buttons[0].choice.clone());
        }
        // The exercise's one path starts with go, into s0.
        let has = |words: &str| prompts.iter().any(|prompt| prompt.contains(words));
        assert!(!(has("take go") && has("{s0} is entered")), "{prompts:?}");
        asked += usize::from(has("is entered"));
    }
    assert_eq!(asked, 20);
}

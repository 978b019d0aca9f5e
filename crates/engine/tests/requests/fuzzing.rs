//! Damaged input of every kind gets an answer or an error, never a panic. `FUZZ=first..last` runs
//! other seeds; `docs/development.md` describes a long run.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use model::random::Random;
use protocol::{Catalogue, Choice, Edit, Failure, Format, Frame, Gesture, Link, Mode, Request};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;
use crate::damage::{damage, damaged};

const FORMULAS: [&str; 4] = [
    "A G (red -> E F blue)",
    "A (G F a -> F b) & !E[a U b]",
    "<coin> true | (true <tau> DIV true)",
    "[] <> a <-> X X a R b",
];
const ANSWERS: [&str; 7] = [
    "?i1 !o1 delta",
    "coin 1.5 tea",
    "1 <= x < 6 or y > 2",
    "s0 t0; s1 t1",
    "-3/4",
    "s0 !a1 s1 ?x1 s4",
    "E (a U b)",
];

fn seeds(count: u64) -> Range<u64> {
    let asked = std::env::var("FUZZ").ok().and_then(|range| {
        let (first, last) = range.split_once("..")?;
        Some(first.parse().ok()?..last.parse().ok()?)
    });
    asked.unwrap_or(0..count)
}

/// Runs every seed, and then lists those that panicked.
fn fuzz(count: u64, case: impl Fn(&mut Client, &Catalogue, &mut Random)) {
    let catalogue = Client::default().catalogue();
    let panics = |&seed: &u64| {
        println!("seed {seed}");
        catch_unwind(AssertUnwindSafe(|| {
            case(&mut Client::default(), &catalogue, &mut Random::new(seed))
        }))
        .is_err()
    };
    assert_eq!(seeds(count).filter(panics).collect::<Vec<_>>(), [0; 0]);
}

impl Client {
    fn try_frame(&mut self, link: &Link) -> Option<Frame> {
        self.ask(&Request::Show { link: link.clone(), portrait: link.step % 2 == 1 }).ok()
    }

    /// An error must lie inside its text.
    fn check_places(source: &str, Failure(errors): &Failure) {
        let lines = source.replace("\r\n", "\n").split(['\n', '\r']).count() as u32;
        assert!(
            errors
                .iter()
                .filter_map(|error| error.place)
                .all(|place| (1..=lines).contains(&place.line) && place.column <= place.end),
            "{errors:?}"
        );
    }

    fn wander(&mut self, mut link: Link, random: &mut Random) {
        for _ in 0..4 {
            let Some(shown) = self.try_frame(&link).and_then(|frame| frame.shown) else { return };
            link.step = random.below(shown.steps + 1);
            if let Some(turn) = &shown.scene.turn {
                let answer = damaged(random.pick::<&str>(&ANSWERS), random);
                link.run.choices.push(match &turn.picking {
                    protocol::Picking::Typed { verb, .. } => Choice::new(verb, [answer]),
                    _ if random.percent(25) => Choice::plain("solve"),
                    _ => crate::by_hand::any_choice(&shown, random),
                });
                link.step = link.run.choices.len() as u32;
            } else if !shown.controls.is_empty() && random.percent(50) {
                let control = random.pick(&shown.controls);
                let value = match &control.kind {
                    protocol::ControlKind::Select(choices) => random.pick(choices).0.clone(),
                    _ => damaged(&control.value, random),
                };
                link.run
                    .options
                    .extend((control.name != "budget").then(|| (control.name.clone(), value)));
            }
        }
    }
}

fn any_example(catalogue: &Catalogue, random: &mut Random) -> Link {
    let topic = random.pick(&catalogue.topics);
    let mut run = random.pick(&topic.examples).run.clone();
    (run.activity, run.mode) =
        (random.pick(&topic.activities).id.clone(), *random.pick(&[Mode::Watch, Mode::Do]));
    run.input.source = run
        .input
        .source
        .lines()
        .filter(|line| !line.starts_with('#') && !line.starts_with("  at"))
        .flat_map(|line| [line, "\n"])
        .collect();
    Link { run, ..Link::default() }
}

#[wasm_bindgen_test(unsupported = test)]
fn model_text() {
    fuzz(400, |client, catalogue, random| {
        let mut link = any_example(catalogue, random);
        link.run.input.source = damaged(&link.run.input.source, random);
        Client::check_places(&link.run.input.source, &Failure(client.frame(&link).diagnostics));
        client.wander(link, random);
    });
}

#[wasm_bindgen_test(unsupported = test)]
fn gestures() {
    fuzz(100, |client, catalogue, random| {
        let mut link = any_example(catalogue, random);
        (link.run.input.source, link.run.mode) =
            (damaged(&link.run.input.source, random), Mode::Draw);
        while let Some(sketch) = client
            .frame(&link)
            .shown
            .and_then(|shown| shown.sketch)
            .filter(|sketch| !sketch.arrows.is_empty() && random.percent(80))
        {
            let protocol::SketchArrow { from, to, label, .. } = random.pick(&sketch.arrows).clone();
            let (label, state, by) =
                (damaged(&label, random), to.clone(), (*random.pick(&[0, -90, i32::MAX]), 40));
            let edits = [
                Edit::Relabel { from: from.clone(), to: to.clone(), label: label.clone() },
                Edit::Disconnect { from, to },
                Edit::Rename { state: state.clone(), name: label.clone() },
                Edit::Label { state: state.clone(), label },
                Edit::Delete { state: state.clone() },
            ];
            let all: Vec<_> = edits
                .map(Gesture::Edit)
                .into_iter()
                .chain([Gesture::Add(Some(by)), Gesture::Move { state, by }, Gesture::Tidy])
                .collect();
            let gesture = random.pick(&all).clone();
            if let Ok(protocol::Edited { edits, .. }) = client
                .ask(&Request::Gesture { input: link.run.input.clone(), gesture: gesture.clone() })
            {
                link.run.input.source =
                    formats::text::editing::applied(&link.run.input.source, &edits);
                assert!(
                    formats::text::editing::sections(&link.run.input.source).is_some(),
                    "{gesture:?} broke\n{}",
                    link.run.input.source
                );
            }
        }
    });
}

#[wasm_bindgen_test(unsupported = test)]
fn other_formats_and_what_is_read_is_written_back() {
    let samples = [
        (Format::Aut, "des (0, 4, 3)\n(0,\"send(1, 2)\",1)\n(1, i, 2)\n(2,tau,0)\n(2,\"\",2)\n"),
        (
            Format::Kiss2,
            ".i 2\n.o 2\n.p 4\n.s 2\n.r a\n0- a b 0-\n1- a a 10\n-0 b a 00\n11 * a 1-\n01 b * --\n.e\n",
        ),
        (
            Format::Dot,
            "digraph g {\n__start0 [shape=none];\ns0 [label=\"one\"];\ns0 -> s1 [label=\"a/0\"];\ns1 -> s0 [label=<a | b<br/>1>];\nsubgraph x { s1 -> s1 [label=\"c / 0\"] }\n__start0 -> s0;\n}\n",
        ),
    ];
    fuzz(3000, |client, catalogue, random| {
        let example = any_example(catalogue, random).run.input.source;
        let (format, sample) =
            if random.percent(25) { (Format::Model, &*example) } else { *random.pick(&samples) };
        let source = damaged(sample, random);
        let mut convert = |source: &str, to| {
            client.ask::<protocol::FigureResult>(
                &json!({ "task": "convert", "source": source, "format": format, "to": to }),
            )
        };
        match convert(&source, format) {
            Ok(written) if format != Format::Model || !source.contains("scheduler") => drop(
                convert(&written.text, Format::Dot)
                    .unwrap_or_else(|error| panic!("{error}\n{source}\n{}", written.text)),
            ),
            Ok(_) => {}
            Err(failure) => Client::check_places(&source, &failure),
        }
    });
}

#[wasm_bindgen_test(unsupported = test)]
fn formulas() {
    fuzz(1500, |client, _, random| {
        let source = *random.pick(&[
            "kripke m\ns : {a, red}\nt : {b, blue}\ns -> t -> u -> s -> s",
            "lts m\ns -> t : coin, a\nt -> t : tau",
        ]);
        let request = json!({ "task": "check", "source": source, "formula": damaged(random.pick::<&str>(&FORMULAS), random), "budget": 0.01 });
        drop(
            client.ask::<Value>(&request).inspect_err(|failure| Client::check_places("", failure)),
        );
    });
}

#[wasm_bindgen_test(unsupported = test)]
fn links_and_settings() {
    fuzz(200, |client, catalogue, random| {
        let mut link = any_example(catalogue, random);
        let settings = "example=three_ports&mode=do&steps=1-last&step=2&panels=code&without=S1-2.1&path=s0 s1 s4&moves=hint;solve&level=2&seed=7";
        for fragment in [formats::link::write(&link), settings.to_owned()] {
            drop(
                client
                    .ask::<Link>(&Request::Open { fragment: damaged(&fragment, random) })
                    .map(|link| client.try_frame(&link)),
            );
        }
        // The moves of a real run, and then some that no page would send.
        while let Some(shown) = client
            .frame(&link)
            .shown
            .filter(|shown| shown.scene.turn.is_some() && link.run.choices.len() < 5)
        {
            link.run.choices.push(crate::by_hand::any_choice(&shown, random));
            link.step += 1;
        }
        link.run.tally =
            (0..random.below(3) * 40).map(|_| *random.pick(&[0, 7, u32::MAX])).collect();
        let mut value = json!(link);
        (0..3).for_each(|_| damage(&mut value["run"]["choices"], random));
        value["run"]["choices"] = json!(
            serde_json::from_value::<Vec<Choice>>(value["run"]["choices"].take())
                .unwrap_or_default()
        );
        damage(&mut value, random);
        drop(serde_json::from_value(value).map(|link| client.try_frame(&link)));
    });
}

#[wasm_bindgen_test(unsupported = test)]
fn sheets_and_handed_in_files() {
    fuzz(100, |client, _, random| {
        let (sheet, file) = (
            formats::link::read_sheet(include_str!("../../../../tests/version-1/sheet.link"))
                .unwrap(),
            include_str!("../../../../tests/version-1/hand-in.json"),
        );
        let mut both = json!([sheet, serde_json::from_str::<Value>(file).unwrap()]);
        (0..3).for_each(|_| damage(&mut both[usize::from(random.percent(70))], random));
        let source = if random.percent(20) { damaged(file, random) } else { both[1].to_string() };
        let sheet = serde_json::from_value(both[0].take()).unwrap_or(sheet);
        let marks = client.ask::<Value>(&json!({ "task": "mark", "sheet": formats::link::write_sheet(&sheet), "source": source }));
        drop((marks, client.ask::<Value>(&Request::Print { sheet, name: "A".into() })));
    });
}

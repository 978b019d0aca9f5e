//! What the captions claim is true of seeded random machines.

use model::StateIndex;
use model::random::Random;
use protocol::{Choice, Link, Mode, PanelBody, Scene, Verdict};
use wasm_bindgen_test::wasm_bindgen_test;

use super::reference::{Reference, extract_between, open_random_machine};
use crate::Client;

const SEEDS: std::ops::Range<u64> = 0..120;

fn list_scenes(client: &mut Client, link: &Link) -> Vec<Scene> {
    (0..client.show(link, 0).steps).map(|step| client.show(link, step).scene).collect()
}

fn get_last_caption(client: &mut Client, link: &Link) -> String {
    client.show(link, u32::MAX).scene.caption.plain()
}

/// The title and the cells of the table that has this `id`.
pub fn get_table(scene: &Scene, id: &str) -> (String, Vec<Vec<String>>) {
    let panel = scene.panels.iter().chain(&scene.sheets).find(|panel| panel.id == id).unwrap();
    let PanelBody::Table { rows, .. } = &panel.body else { panic!("{id} is no table") };
    let cells = rows.iter().map(|row| row.cells.iter().map(|cell| cell.plain()).collect());
    (panel.title.plain(), cells.collect())
}

fn assert_ads_step(reference: &Reference, scene: &Scene) {
    let caption = scene.caption.plain();
    if ["start", "split", "objection", "stuck"].contains(&scene.phase.as_str()) {
        let (title, rows) = get_table(scene, "inputs");
        let states = reference.parse_states(&title);
        for (input, row) in reference.machine.table.inputs().zip(rows).filter(|_| states.len() > 1)
        {
            reference.assert_effect(&states, input, &row[1]);
        }
        let length = reference.find_splitting_length(&states);
        match scene.phase.as_str() {
            "split" => {
                assert_eq!(caption.starts_with("No valid input"), length.unwrap() > 1, "{caption}")
            }
            "objection" | "stuck" => assert_eq!(length, None, "{caption}"),
            _ => {}
        }
    }
    if caption.contains("That set is stuck too") {
        let states = reference.parse_states(extract_between(&caption, "leads to {", "}"));
        assert_eq!(reference.find_splitting_length(&states), None, "{caption}");
    }
    if scene.phase == "stuck" {
        assert_eq!(
            caption.contains("is minimal all the same"),
            reference.is_minimal(),
            "{caption}"
        );
    }
    if caption.contains("not even minimal") {
        let pair = reference.parse_states(extract_between(&caption, "not even minimal", "apart"));
        assert_eq!((pair.len(), reference.find_splitting_length(&pair)), (2, None), "{caption}");
        assert_eq!(caption.contains("at all"), reference.machine.table.is_complete());
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_reasons_of_the_ads_activity_are_true() {
    let mut client = Client::default();
    let mut counts = [[0; 2]; 2];
    for seed in SEEDS {
        let (link, reference) = open_random_machine(&mut client, seed, "ads");
        let scenes = list_scenes(&mut client, &link);
        scenes.iter().for_each(|scene| assert_ads_step(&reference, scene));
        let has_ads = reference.has_ads();
        assert_eq!(
            scenes.iter().any(|scene| scene.caption.plain().contains("this is an ADS")),
            has_ads,
            "seed {seed}"
        );
        assert_eq!(
            scenes.iter().any(|scene| scene.caption.plain().contains("no ADS")),
            !has_ads,
            "seed {seed}"
        );
        counts[usize::from(reference.machine.table.has_overlapping_outputs())]
            [usize::from(has_ads)] += 1;
    }
    assert!(counts.as_flattened().iter().all(|&count| count >= 5), "{counts:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_other_activities_reach_true_conclusions() {
    let mut client = Client::default();
    for seed in SEEDS {
        let (mut link, reference) = open_random_machine(&mut client, seed, "pds");
        let has_ads = reference.has_ads();
        let caption = get_last_caption(&mut client, &link);
        let expected = match reference.find_pds_length() {
            Some(0) => "the empty sequence is a PDS".to_owned(),
            Some(length) => format!("is a shortest PDS, of {length} input"),
            None if has_ads => "no PDS. Only an adaptive test".to_owned(),
            None => "no PDS. A PDS would be an ADS".to_owned(),
        };
        assert!(caption.contains(&expected), "seed {seed}: {caption}");

        link.run.activity = "sequences/benchmarks".into();
        let row = get_table(&client.show(&link, 0).scene, "benchmarks").1.remove(0);
        assert_eq!((row[4] != "none", row[5].parse().ok()), (has_ads, reference.find_pds_length()));

        link.run.activity = "sequences/reduction".into();
        let caption = get_last_caption(&mut client, &link);
        assert!(
            caption.contains(if has_ads { "is an ADS for M" } else { "M has none either" }),
            "{caption}"
        );

        link.run.activity = "sequences/completion".into();
        let caption = client.show(&link, 0).scene.caption.plain();
        let expected = match (reference.machine.table.is_complete(), has_ads) {
            (true, _) => "complete already",
            (_, true) => "it has an ADS",
            (_, false) => "it has no ADS",
        };
        assert!(caption.contains(expected), "{caption}");
        let caption = get_last_caption(&mut client, &link);
        assert!(!caption.contains(if has_ads { "has no ADS" } else { "We may" }), "{caption}");

        link.run.activity = "sequences/alternatives".into();
        if reference.list_states().len() > 1 {
            let caption = client.show(&link, 0).scene.caption.plain();
            let length = caption
                .contains("A shortest")
                .then(|| extract_between(&caption, "them is ", ":").split(' ').count());
            assert_eq!(
                length,
                reference.find_splitting_length(&[StateIndex(0), StateIndex(1)]),
                "{caption}"
            );
            let caption = client.show(&link, 1).scene.caption.plain();
            assert_eq!(
                caption.contains("The machine is minimal"),
                reference.is_minimal(),
                "{caption}"
            );
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_checking_sequence_fails_an_implementation_exactly_if_it_has_a_fault() {
    let mut client = Client::default();
    let mut overlap_count = 0;
    for seed in 0..300 {
        let (mut link, reference) = open_random_machine(&mut client, seed, "checking");
        let caption = get_last_caption(&mut client, &link);
        assert_eq!(caption.contains("this machine has none"), !reference.has_ads(), "{caption}");
        if client.show(&link, 0).steps == 1 || reference.list_states().len() == 1 {
            continue;
        }
        assert!(
            caption.contains("fails") && !caption.contains("nothing"),
            "seed {seed}: {caption}"
        );
        link.run.options.insert("fault".into(), "none".into());
        assert!(get_last_caption(&mut client, &link).contains("passes"), "seed {seed}");
        overlap_count += usize::from(reference.machine.table.has_overlapping_outputs());
    }
    assert!(overlap_count >= 5, "{overlap_count}");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_verdicts_by_hand_are_true() {
    let mut client = Client::default();
    for seed in SEEDS {
        let (mut link, reference) = open_random_machine(&mut client, seed, "ads&mode=do");
        let states = reference.list_states();
        if states.len() == 1 {
            continue;
        }
        let mut is_accepted = |link: &Link, choice| {
            client.play(&mut link.clone(), choice).scene.verdict != Some(Verdict::Wrong)
        };
        assert_eq!(is_accepted(&link, Choice::plain("none")), !reference.has_ads(), "seed {seed}");
        for (input, name) in reference.machine.table.inputs().zip(&reference.machine.inputs) {
            assert_eq!(
                is_accepted(&link, Choice::new("input", [name])),
                reference.is_valid(&states, input)
            );
        }
        link.run.activity = "sequences/pds".into();
        assert_eq!(
            is_accepted(&link, Choice::plain("none")),
            reference.find_pds_length().is_none(),
            "seed {seed}"
        );

        link.run.activity = "sequences/ads".into();
        link.run.options.insert("task".into(), "judge".into());
        let Some(turn) = client.show(&link, 0).scene.turn else { continue };
        let prompt = turn.prompt.plain();
        let input =
            reference.machine.input_named(extract_between(&prompt, "Is ", " valid")).unwrap();
        let verdict = client.play(&mut link, Choice::plain("valid")).scene.verdict;
        assert_eq!(
            verdict == Some(Verdict::Right),
            reference.is_valid(&reference.parse_states(&prompt), input)
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn guess_reports_a_merge_only_for_the_input_that_caused_it() {
    let mut client = Client::default();
    let mut link = client.open("activity=sequences/guess");
    link.run.input.source =
        "mealy m\ns0 -> s0 : a / 0, b / 0\ns1 -> s0 : a / 0\ns1 -> s1 : b / 1".into();
    let captions = ["a", "b"]
        .map(|input| client.play(&mut link, Choice::new("input", [input])).scene.caption.plain());
    assert_eq!(captions.map(|caption| caption.contains("merged")), [true, false]);
}

#[wasm_bindgen_test(unsupported = test)]
fn guess_follows_the_states_that_fit_the_observations() {
    let mut client = Client::default();
    let mut merge_count = 0;
    for seed in SEEDS {
        let (mut link, reference) = open_random_machine(&mut client, seed, "guess");
        link.run.mode = Mode::Do;
        let table = &reference.machine.table;
        let mut random = Random::new(seed);
        // Each start state that fits, with its current state.
        let mut runs: Vec<_> = table.states().map(|state| (state, state)).collect();
        for _ in 0..4 {
            let input = *random.pick(&table.inputs().collect::<Vec<_>>());
            let choice = Choice::new("input", [&reference.machine.inputs[input.index()]]);
            let scene = client.play(&mut link, choice).scene;
            let is_defined = runs.iter().all(|run| table.get(run.1, input).is_some());
            assert_eq!(scene.verdict != Some(Verdict::Wrong), is_defined, "seed {seed}");
            if !is_defined {
                continue;
            }
            let caption = scene.caption.plain();
            let observed = extract_between(&caption, "“", "”");
            assert!(!observed.contains('-'), "{caption}");
            let respond = |run: &(StateIndex, StateIndex)| table.get(run.1, input).unwrap();
            runs.retain(|run| {
                !Reference::is_different(reference.get_output(respond(run)), observed)
            });
            let is_merge = runs
                .iter()
                .any(|a| runs.iter().any(|b| a.1 != b.1 && respond(a).target == respond(b).target));
            assert_eq!(caption.contains("merged"), is_merge, "seed {seed}: {caption}");
            merge_count += usize::from(is_merge);
            runs = runs.iter().map(|run| (run.0, respond(run).target)).collect();
        }
        for state in table.states() {
            let choice = Choice::new("name", [reference.machine.names.get(state)]);
            let scene = client.play(&mut link.clone(), choice).scene;
            let fits = runs.iter().any(|run| run.0 == state);
            assert_eq!(scene.caption.plain().contains("you would have seen"), !fits, "seed {seed}");
            assert_eq!(
                scene.verdict == Some(Verdict::Right),
                fits && runs.len() == 1,
                "seed {seed}"
            );
        }
        let verdict = client.play(&mut link, Choice::plain("impossible")).scene.verdict;
        assert!(
            verdict == Some(Verdict::Wrong) || !reference.has_ads() && runs.len() > 1,
            "seed {seed}"
        );
    }
    assert!(merge_count > 20, "{merge_count}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_sequence_that_a_caption_cuts_short_is_in_the_scene_whole() {
    let rows = (0..50)
        .map(|state| format!("s{state} -> s{} : a / {}\n", (state + 1) % 50, u8::from(state == 0)));
    let source = format!("mealy ring\n{}", rows.collect::<String>());
    let mut client = Client::default();
    for settings in ["pds", "alternatives&one=s1&other=s2"] {
        let mut link = client.open(&format!("activity=sequences/{settings}"));
        link.run.input.source = source.clone();
        let scene = client.show(&link, 0).scene;
        assert!(scene.caption.plain().contains("… 9 more"), "{}", scene.caption.plain());
        assert_eq!(get_table(&scene, "in-full").1[0], [["a"; 49].join(" ")]);
    }
}

//! Exported labels do not depend on the fonts that are installed.

use protocol::{FigureFormat, FigureResult, FigureTask, Request, Run};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;

/// Returns `None` if the step has no figure.
fn export_svg(client: &mut Client, run: &Run, step: u32) -> Option<String> {
    let task =
        FigureTask { run: run.clone(), output: FigureFormat::Svg, step: Some(step), last: None };
    Some(client.ask::<FigureResult>(&Request::Figure(task)).ok()?.text)
}

/// The `text` elements that a viewer draws in a font of its own.
fn list_visible_text(svg: &str) -> Vec<&str> {
    let elements = svg.split("<text ").skip(1).map(|rest| rest.split_once("</text>").unwrap().0);
    elements.filter(|element| !element.contains("fill=\"none\"")).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn every_label_of_the_examples_is_exported_as_outlines() {
    let mut client = Client::default();
    let mut figure_count = 0;
    for topic in client.catalogue().topics {
        for example in &topic.examples {
            for activity in &topic.activities {
                let mut link = client.open(&format!("example={}", example.id));
                link.run.activity = activity.id.clone();
                for step in [1, client.show(&link, 0).steps] {
                    let Some(svg) = export_svg(&mut client, &link.run, step) else { continue };
                    assert_eq!(list_visible_text(&svg), [""; 0], "{}, {}", example.id, activity.id);
                    figure_count += 1;
                }
            }
        }
    }
    assert!(figure_count > 200, "{figure_count}");
}

#[wasm_bindgen_test(unsupported = test)]
fn only_a_script_without_outlines_is_left_to_the_viewer() {
    let mut client = Client::default();
    let mut run = Run::default();
    run.input.source = "lts m\n\"состояние\" -> \"状態\" : \"ενέργεια x¹\"".into();
    let svg = export_svg(&mut client, &run, 1).unwrap();
    let visible_text = list_visible_text(&svg);
    assert!(visible_text.len() == 1 && visible_text[0].contains("状態"), "{visible_text:?}");
    for reference in svg.split("href=\"#").skip(1) {
        let id = reference.split_once('"').unwrap().0;
        assert!(svg.contains(&format!("<path id=\"{id}\" d=\"m")), "{id}");
    }
}

//! What a frame tells the page, so that it can keep options valid across edits and activities.

use protocol::{Failure, FigureResult};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;

#[wasm_bindgen_test(unsupported = test)]
fn every_menu_of_models_is_listed_in_the_outline() {
    let mut client = Client::default();
    let mut menu_count = 0;
    for topic in client.catalogue().topics {
        let example = match topic.id.as_str() {
            "stutter" => "text=kripke a%0As -> t%0Akripke b%0Au -> v",
            "schedulers" => "example=weak",
            "timed" => "example=coffee_machine",
            _ => continue,
        };
        for activity in &topic.activities {
            let link = client.open(&format!("{example}&activity={}", activity.id));
            let frame = client.frame(&link);
            let outline = frame.outline.unwrap();
            for control in frame.shown.unwrap().controls {
                if outline.model_names.contains(&control.value) {
                    assert!(outline.model_options.contains(&control.name), "{}", control.name);
                    menu_count += 1;
                }
            }
        }
    }
    assert!(menu_count >= 8, "only {menu_count} menus name a model");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_jump_does_not_pin_the_path_of_the_text() {
    let mut client = Client::default();
    let mut link = client.open("example=booking&activity=coordination/global");
    let declared = client.frame(&link).outline.unwrap().declared_options;
    assert_eq!(declared["path"], "idle asked held paid idle asked held");
    assert_eq!(client.show(&link, u32::MAX).scene.jumps[0].options.get("path"), None);
    link.run.options.insert("path".into(), "idle asked held".into());
    assert_eq!(client.show(&link, u32::MAX).scene.jumps[0].options["path"], "idle asked held");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_frame_names_the_models_for_its_unsuited_activities() {
    let mut client = Client::default();
    let mut link = client.open("example=booking&model=booking");
    assert_eq!(client.frame(&link).alternatives, []);
    link.run.input.source += &client.open("example=wait_or_send").run.input.source;
    let expected = ["coordination/values", "coordination/controller"]
        .map(|activity| (activity.to_owned(), "wait_or_send".to_owned()));
    assert_eq!(client.frame(&link).alternatives, expected);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_figure_of_a_missing_model_is_an_error() {
    let request =
        json!({"task": "figure", "source": "kripke a\ns -> t", "model": "b", "as": "svg"});
    let result: Result<FigureResult, Failure> = Client::default().ask(&request);
    assert!(result.unwrap_err().to_string().contains("no model named b"));
}

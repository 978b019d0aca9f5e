//! Sliders and gestures edit the model that is shown, and no other.

use protocol::{Edit, Edited, Gesture, Link, PanelBody, Request, Slider, SliderTarget};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::Client;

const TWO_MDPS: &str = "let shared = 1\nlet own = 2\n\
                        mdp a\ndiscount 0.5\ns -> s : x reward shared\n\
                        mdp b\ndiscount 0.6\ns -> s : x reward shared + own\n";

fn list_text_sliders(client: &mut Client, link: &Link) -> Vec<Slider> {
    let mut sliders = Vec::new();
    for panel in client.show(link, 0).scene.panels {
        if let PanelBody::Sliders(declared) = panel.body {
            sliders.extend(declared);
        }
    }
    sliders.retain(|slider| matches!(slider.target, SliderTarget::Text { .. }));
    sliders
}

fn list_labels(sliders: &[Slider]) -> Vec<String> {
    sliders.iter().map(|slider| slider.label.plain()).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn a_slider_belongs_to_the_model_that_is_shown() {
    let mut client = Client::default();
    for (model, expected_labels, old_discount) in
        [("a", &["shared", "discount"][..], "0.5"), ("b", &["shared", "own", "discount"], "0.6")]
    {
        let mut link = client.open("activity=coordination/values");
        link.run.input.source = TWO_MDPS.into();
        link.run.input.model = Some(model.into());
        let sliders = list_text_sliders(&mut client, &link);
        assert_eq!(list_labels(&sliders), expected_labels);
        sliders.last().unwrap().set("0.85", &mut link.run);
        assert_eq!(link.run.input.source, TWO_MDPS.replace(old_discount, "0.85"));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_selected_specification_has_sliders_too() {
    let mut client = Client::default();
    let mut link = client.open("activity=timed/conformance");
    let models = ["p", "q", "r"]
        .map(|name| format!("let {name} = 2\ntimed m_{name}\ns -> t : a [x <= {name}]\n"));
    link.run.input.source = models.concat();
    for name in ["q", "r"] {
        link.run.options.insert("against".into(), format!("m_{name}"));
        assert_eq!(list_labels(&list_text_sliders(&mut client, &link)), ["p", name]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_gesture_on_a_model_that_is_gone_edits_no_other() {
    let mut client = Client::default();
    let mut input = client.open("text=kripke a%0As -> t").run.input;
    input.model = Some("b".into());
    let gesture = Gesture::Edit(Edit::Delete { state: "s".into() });
    let failure = client.ask::<Edited>(&Request::Gesture { input, gesture }).unwrap_err();
    assert_eq!(failure.to_string(), "The text no longer has a model named “b”.");
}

//! A slider for each plain constant of model text. Moving it edits the text.

use formats::text::{Constant, Quantity};
use model::{Ratio, ratio};
use protocol::{Control, ControlKind, Panel, PanelBody, Slider, SliderTarget};

use crate::context::Context;

/// Of a reward, in thousandths.
const SIZES: [i64; 22] = [
    0, 1, 2, 5, 10, 20, 30, 50, 100, 200, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 30_000,
    50_000, 100_000, 300_000, 1_000_000,
];

/// The constants of the model that is shown, and of those that a menu in `controls` has selected,
/// such as a specification or a scheduler.
pub(crate) fn select_constants(context: &Context, controls: &[Control]) -> Vec<Constant> {
    let menus = controls.iter().filter(|control| matches!(control.kind, ControlKind::Select(_)));
    let mut model_names: Vec<_> = menus.map(|menu| menu.value.as_str()).collect();
    model_names.push(context.model.name());
    let mut constants = context.document.constants.clone();
    constants
        .retain(|constant| constant.models.iter().any(|name| model_names.contains(&name.as_str())));
    constants
}

/// `declared` are the activity's own.
pub(crate) fn panel(constants: &[Constant], declared: Vec<Slider>) -> Option<Panel> {
    let sliders: Vec<_> = constants.iter().filter_map(slider).chain(declared).collect();
    (!sliders.is_empty()).then(|| Panel {
        id: "numbers".into(),
        title: "Numbers".into(),
        body: PanelBody::Sliders(sliders),
    })
}

fn slider(constant: &Constant) -> Option<Slider> {
    let Constant { name, value, text, place, after, quantity, .. } = constant;
    let mut stops = stops((*quantity)?, value);
    stops.push(value.clone());
    stops.sort();
    stops.dedup();
    // The text keeps the author's way of writing numbers.
    let written = |stop: &Ratio| match text.contains('/') {
        _ if stop == value => text.clone(),
        true => stop.to_string(),
        false => model::written(stop),
    };
    Some(Slider {
        label: scene::text::name(name),
        stops: stops.iter().map(written).collect(),
        value: text.clone(),
        target: SliderTarget::Text { line: place.line, before: place.column - 1, after: *after },
    })
}

fn stops(quantity: Quantity, value: &Ratio) -> Vec<Ratio> {
    let twentieths = (0..=20).map(|count| ratio(count, 20));
    let sign = if *value < Ratio::ZERO { -1 } else { 1 };
    match quantity {
        Quantity::Probability => twentieths.chain([ratio(1, 3), ratio(2, 3)]).collect(),
        Quantity::Discount => twentieths.skip(1).chain([ratio(99, 100)]).collect(),
        Quantity::Time => (0..=12).chain([15, 20, 30, 60]).map(|time| ratio(time, 1)).collect(),
        Quantity::Reward => SIZES.iter().map(|size| ratio(sign * size, 1000)).collect(),
    }
}

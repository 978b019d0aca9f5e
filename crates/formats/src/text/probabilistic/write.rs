//! A probabilistic model as model text that reads back the same.

use std::borrow::Cow;
use std::fmt::Write;

use model::{ActionIndex, Flavour, PortIndex, Probabilistic, Transition};

use crate::text::statement::Heading;
use crate::text::{Listing, quoted};

/// An action's name as it is typed, with its sign outside any quotes.
pub fn action_text(name: &str) -> Cow<'_, str> {
    match name.split_at_checked(1) {
        Some((sign @ ("?" | "!"), rest)) => [sign, &quoted(rest)].concat().into(),
        _ if name == "δ" || (name != "delta" && name.eq_ignore_ascii_case("delta")) => {
            format!("\"{name}\"").into()
        }
        _ => quoted(name),
    }
}

pub(super) fn spaced(model: &Probabilistic, actions: &[ActionIndex]) -> String {
    let texts = actions.iter().map(|&action| action_text(model.system.action_name(action)));
    texts.collect::<Vec<_>>().join(" ")
}

pub fn write_probabilistic(model: &Probabilistic) -> String {
    list_probabilistic(model).into_text()
}

pub(crate) fn list_probabilistic(model: &Probabilistic) -> Listing<'_> {
    let system = &model.system;
    let label = move |Transition { action, probability, reward, .. }: Transition| {
        let mut label = spaced(model, &model.parts[action.index()]);
        for (word, number, is_default) in
            [("@", probability, probability.is_one()), ("reward", reward, reward.is_zero())]
        {
            if !is_default {
                let _ = write!(label, " {word} {number}");
            }
        }
        label
    };
    let mut preamble = String::new();
    for (port, name) in PortIndex::range(model.ports.len()).zip(&model.ports) {
        let here = ActionIndex::range(system.actions.len())
            .filter(|action| model.port_of[action.index()] == Some(port));
        let _ = writeln!(
            preamble,
            "  port {} : {}",
            quoted(name),
            spaced(model, &here.collect::<Vec<_>>())
        );
    }
    if model.flavour == Flavour::Mdp {
        let _ = writeln!(preamble, "  discount {}", model::written(&model.discount));
    }
    let transitions = system.states().flat_map(move |state| {
        model.leaving(state).map(move |one| (state, one.target, label(one)))
    });
    let mut trailer = String::new();
    if !model.faults.is_empty() {
        let names =
            model.faults.iter().map(|&state| quoted(&system.state_name(state)).into_owned());
        let _ = writeln!(trailer, "  fault {}", names.collect::<Vec<_>>().join(", "));
    }
    if !model.path.is_empty() {
        let _ = writeln!(trailer, "  path {}", super::path_text(model, &model.path));
    }
    let heading = Heading::Probabilistic(model.flavour);
    Listing { heading, system, preamble, transitions: Box::new(transitions), trailer }
}

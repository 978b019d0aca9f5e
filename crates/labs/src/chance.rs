//! How every topic with probabilities writes its numbers and actions, and draws its models.

mod numbers;

use std::collections::BTreeMap;

use model::{ActionIndex, Flavour, PortIndex, Probabilistic, Ratio, Transition};
use protocol::{Rich, Style, Tone};
use scene::{Room, rich, text};

use crate::drawing::{Drawing, LabelFormat, build_nodes, describe_size};
pub(crate) use numbers::{
    chance, decimal, fits_float, format_product, format_rounded, format_scientific,
    format_upper_bound, rounded,
};

/// A task by hand needs the numbers of every action, so a label takes up to four lines.
const LABEL_FORMAT: LabelFormat = LabelFormat { line_length: 3, max_visible: 12, separator: ", " };

pub(crate) fn port_tone(port: PortIndex) -> Tone {
    const FAR_APART: [usize; Tone::COUNT] = [2, 0, 1, 3, 4, 5, 6, 8, 9, 7];
    Tone::nth(FAR_APART[port.index() % Tone::COUNT])
}

/// An action's name, whose `?` or `!` stays upright.
pub(crate) fn signed(name: &str, port: Option<PortIndex>) -> Rich {
    let (sign, rest) = name.split_at(usize::from(name.starts_with(['?', '!'])));
    let words = rich!("{}{}", sign, text::name(rest));
    port.into_iter().map(port_tone).fold(words, Rich::toned)
}

pub(crate) fn action(model: &Probabilistic, action: ActionIndex) -> Rich {
    let part =
        |part: &ActionIndex| signed(model.system.action_name(*part), model.port_of[part.index()]);
    match action {
        ActionIndex::TAU => Rich::styled("τ", Style::Italic),
        Probabilistic::DELTA => Rich::styled("δ", Style::Italic),
        _ => text::joined(model.parts[action.index()].iter().map(part), " "),
    }
}

/// The reward that an MDP's picture leaves unwritten: one that most transitions have, or else 0.
pub(crate) fn usual_reward(model: &Probabilistic) -> Ratio {
    let mut counts = BTreeMap::<_, usize>::new();
    model.weights.iter().for_each(|weight| *counts.entry(weight.reward as usize).or_default() += 1);
    let usual =
        counts.into_iter().find(|&(_, count)| count >= 6 && 2 * count > model.weights.len());
    usual.map_or(Ratio::ZERO, |(reward, _)| model.numbers[reward].clone())
}

/// The title of an MDP's picture, which gives the numbers that its arrows leave out.
pub(crate) fn build_legend(model: &Probabilistic) -> Rich {
    rich!(
        "Discount {}; rewards in brackets, else {}",
        decimal(&model.discount),
        decimal(&usual_reward(model))
    )
}

/// Arrows are labelled as they are typed.
pub(crate) fn drawing(model: &Probabilistic, room: Room) -> Option<Drawing> {
    let system = &model.system;
    if !Drawing::may_fit(system) {
        return None;
    }
    let (usual, number) =
        (usual_reward(model), if model.flavour == Flavour::Mdp { decimal } else { chance });
    let label = |one: Transition| {
        let odds = (!one.probability.is_one()).then(|| rich!(" @ {}", number(one.probability)));
        let reward = (*one.reward != usual).then(|| rich!(" ({})", decimal(one.reward)));
        rich!(
            "{}{}{}",
            action(model, one.action),
            odds.unwrap_or_default(),
            reward.unwrap_or_default()
        )
    };
    let transitions =
        system.states().flat_map(|state| model.leaving(state).map(move |one| (state, one)));
    let transitions = transitions.map(|(state, one)| {
        ((state, one.target), system.action_name(one.action).to_owned(), label(one))
    });
    let mut nodes = build_nodes(system, |state| text::name(&system.state_name(state)));
    for state in &model.faults {
        nodes[state.index()].note = "fault".into();
    }
    let description = describe_size(system, system.transition_count());
    Drawing::from_transitions(&system.name, description, nodes, transitions, |_| LABEL_FORMAT, room)
}

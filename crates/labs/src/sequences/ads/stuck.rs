//! What each input does to a block, and so why a machine has no ADS.

use std::rc::Rc;

use model::{InputIndex, StateIndex};
use protocol::{Panel, PanelBody, Rich, Scene, Shown, counted, grouped};
use scene::{rich, text};
use sequences::separating::find_inseparable_pair;
use sequences::{Decision, Invalid, OutOfBudget, Part, apply};

use super::trees::sorted;
use super::{Line, code};
use crate::drawing::Focus;
use crate::sequences::alternatives::{self, get_telling_verb};
use crate::sequences::subject::{MOST_INPUTS, Subject};
use crate::words::table;

/// To follow the input's name.
pub(super) fn effect(subject: &Subject, states: &[StateIndex], input: InputIndex) -> Rich {
    match apply(subject.table(), states, input).as_deref() {
        Err(&invalid) => subject.objection(invalid),
        Ok([part]) if part.targets == sorted(states) => {
            rich!("is valid, but {} and keeps the set as it is", describe_outputs(subject, part))
        }
        Ok([part]) => rich!(
            "is valid, but {} and leads to {}",
            describe_outputs(subject, part),
            subject.words().set(&part.targets)
        ),
        Ok(parts) if parts.iter().all(|part| part.outputs.len() == 1) => {
            rich!("is valid, and gives {}", counted(parts.len(), "different output"))
        }
        Ok(_) => rich!("is valid, and some of its outputs differ"),
    }
}

fn describe_outputs(subject: &Subject, part: &Part) -> Rich {
    let outputs = text::listed(part.outputs.iter().map(|&output| subject.output(output)), 4);
    match part.outputs.len() {
        1 => rich!("answers {} throughout", outputs),
        _ => rich!("gives outputs that can all be equal ({})", outputs),
    }
}

pub(super) fn inputs_panel(
    subject: &Subject,
    states: &[StateIndex],
    chosen: Option<InputIndex>,
) -> Panel {
    let count = subject.table().input_count();
    let rows = subject
        .table()
        .inputs()
        .take(MOST_INPUTS)
        .map(|input| vec![subject.input(input), effect(subject, states, input)]);
    let more = if count > MOST_INPUTS {
        format!(" · the first {MOST_INPUTS} of {}", grouped(count))
    } else {
        String::new()
    };
    let mut panel = table(
        "inputs",
        rich!("Inputs for {}{}", subject.words().set(states), more),
        &["Input", "What it does"],
        rows,
    );
    if let PanelBody::Table { rows, .. } = &mut panel.body {
        rows.iter_mut()
            .zip(subject.table().inputs())
            .for_each(|(row, input)| row.current = Some(input) == chosen);
    }
    panel
}

/// A set of states that no sequence of valid inputs splits. The machine must have no ADS.
pub(super) fn block(subject: &Subject) -> Vec<StateIndex> {
    if subject.has_splitting_tree() {
        let tree = &subject.splitting().tree;
        return sorted(tree.states(tree.stuck[0]));
    }
    match &*subject.decide_ads() {
        Ok(Decision::Stuck(states)) => states.clone(),
        _ => unreachable!("the machine has no ADS"),
    }
}

/// Why one input does not help the stuck block.
pub(super) fn objection(subject: &Subject, input: InputIndex) -> (Rich, Focus) {
    let states = block(subject);
    let (consequence, focus) = match apply(subject.table(), &states, input) {
        Err(invalid @ Invalid::Undefined(_)) => (
            "The machine may be in that state, so it must not be sent.",
            subject.objection_focus(input, invalid),
        ),
        Err(invalid) => (
            "After that, nothing could tell those two apart.",
            subject.objection_focus(input, invalid),
        ),
        Ok(parts) if parts[0].targets == states => {
            ("So it gains nothing.", subject.focus(&states, Some(input)))
        }
        Ok(_) => (
            "That set is stuck too, so no valid inputs after it separate them.",
            subject.focus(&states, Some(input)),
        ),
    };
    (rich!("{} {}. {}", subject.input(input), effect(subject, &states, input), consequence), focus)
}

pub(super) fn verdict(subject: &Subject) -> Rich {
    let states = block(subject);
    let mut inputs: [Vec<_>; 3] = Default::default();
    for input in subject.table().inputs() {
        let reason = match apply(subject.table(), &states, input) {
            Err(Invalid::Undefined(_)) => 0,
            Err(Invalid::Merges(..)) => 1,
            Ok(_) => 2,
        };
        inputs[reason].push(input);
    }
    let undefined = ["is undefined in one of them", "are each undefined in one of them"];
    let reasons = if subject.table().has_overlapping_outputs() {
        [
            undefined,
            ["can merge two of them", "can each merge two of them"],
            ["is never certain to separate them", "are never certain to separate them"],
        ]
    } else {
        [
            undefined,
            ["merges two of them", "each merge two of them"],
            ["never separates them", "never separate them"],
        ]
    };
    let told = |(inputs, verb): (&Vec<InputIndex>, [&str; 2])| {
        let names = text::listed(inputs.iter().map(|&input| subject.input(input)), 3);
        rich!("{} {}", names, verb[usize::from(inputs.len() > 1)])
    };
    let reasons = inputs.iter().zip(reasons).filter(|(inputs, _)| !inputs.is_empty()).map(told);
    let reasons = Some(text::joined(reasons, "; ")).filter(|reasons| !reasons.is_empty());
    let reasons = reasons.unwrap_or("there are no inputs".into());
    rich!(
        "There is «no ADS». No sequence of valid inputs splits {}: {}.{}",
        subject.words().set(&states),
        reasons,
        subject.get_dont_care_note()
    )
}

pub(super) fn find_inseparable(
    subject: &Subject,
) -> Rc<Result<Option<[StateIndex; 2]>, OutOfBudget>> {
    subject.search("inseparable", |budget| find_inseparable_pair(subject.table(), budget))
}

pub(super) fn minimality(subject: &Subject) -> Rich {
    let has_alternatives = subject.table().state_count() <= alternatives::MOST_STATES;
    match *find_inseparable(subject) {
        Ok(None) => rich!(
            "The machine is minimal all the same: any two states can be told apart, just not all \
             in one run.{}",
            if has_alternatives { " Alternatives shows how." } else { "" }
        ),
        Ok(Some(pair)) => rich!(
            "The machine is not even minimal: no sequence {} {} {} apart.",
            if subject.table().is_complete() { "at all" } else { "that is defined in both" },
            get_telling_verb(subject),
            subject.words().states(&pair)
        ),
        Err(_) => rich!("The budget ran out, so it is undecided whether the machine is minimal."),
    }
}

/// For a machine too large to step through.
pub(super) fn summary(subject: &Subject) -> Shown {
    let states = block(subject);
    subject.context.watch(1, |_| Scene {
        phase: "stuck".into(),
        caption: rich!("{} {}", verdict(subject), minimality(subject)),
        sheets: vec![inputs_panel(subject, &states, None)],
        ..subject.scene(&Focus::against(&states), Vec::new(), vec![code(subject, Line::Stuck)])
    })
}

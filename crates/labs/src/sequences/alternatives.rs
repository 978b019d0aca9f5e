//! What a tester uses where there is no ADS.

use std::rc::Rc;

use model::{InputIndex, StateIndex};
use protocol::{Panel, Rich, Scene, Shown, counted};
use scene::rich;
use sequences::OutOfBudget;
use sequences::separating::{Separators, unique_sequence};

use super::subject::{Subject, show_activity};
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{code_panel, table_up_to};

/// The menus list every state.
pub(super) const MOST_STATES: usize = 300;

type Sequence = Vec<InputIndex>;

pub(super) fn show(context: &Context) -> Shown {
    show_activity(context, show_alternatives)
}

fn show_alternatives(subject: Subject) -> Shown {
    let context = subject.context;
    let count = subject.table().state_count();
    if !(2..=MOST_STATES).contains(&count) {
        let caption = format!("This activity is for machines of 2 to {MOST_STATES} states.").into();
        return context.watch(1, |_| Scene { caption, ..Scene::default() });
    }
    let pair = [
        subject.select_state("one", "Separate", StateIndex(0)),
        subject.select_state("other", "from", StateIndex(1)),
    ];
    context.watch(3, |step| {
        let found = match step {
            0 => separating(&subject, pair),
            1 => characterising(&subject),
            _ => uios(&subject),
        };
        let lacks_uios = step == 2 && find_uios(&subject).iter().any(Result::is_err);
        context.offer_budget(found.is_err() || lacks_uios);
        let ran_out = || {
            (
                rich!("The search ran out of budget, so this is undecided. Give it more."),
                Focus::default(),
                None,
            )
        };
        let (caption, focus, sheet) = found.unwrap_or_else(|_| ran_out());
        let lines = [
            "a sequence that separates two states",
            "a set of those, for all pairs",
            "a sequence that singles out one state",
        ];
        let scene =
            subject.scene(&focus, Vec::new(), vec![code_panel("Without an ADS", &lines, step)]);
        Scene {
            phase: ["separate", "characterise", "uio"][step].into(),
            caption,
            sheets: sheet.into_iter().collect(),
            ..scene
        }
    })
}

type Found = Result<(Rich, Focus, Option<Panel>), OutOfBudget>;

fn separating(subject: &Subject, pair: [StateIndex; 2]) -> Found {
    let words = subject.words();
    let found = subject.search(&format!("separate {pair:?}"), |budget| {
        Separators::new(subject.table(), budget).map(|all| all.sequence(pair))
    });
    let Some(inputs) = (*found).clone()? else {
        let caption = match pair[0] == pair[1] {
            true => rich!("Choose two different states, to see what tells them apart."),
            false => rich!(
                "No sequence that is defined in both {} {} apart, so the machine is not minimal.{}",
                get_telling_verb(subject),
                words.states(&pair),
                subject.get_dont_care_note()
            ),
        };
        return Ok((caption, Focus::against(&pair), None));
    };
    let [one, other] = pair.map(|state| {
        rich!(
            "{} answers {}",
            words.state(state),
            subject.outputs(&subject.table().run(state, &inputs))
        )
    });
    let caption = rich!(
        "A shortest sequence that separates them is {}: {}, and {}.{}",
        subject.inputs(&inputs),
        one,
        other,
        subject.get_dont_care_note()
    );
    Ok((
        caption,
        pair.iter()
            .fold(Focus::on(&pair), |focus, &state| subject.highlight_run(focus, state, &inputs)),
        None,
    ))
}

fn characterising(subject: &Subject) -> Found {
    let found = subject.search("characterise", |budget| {
        let separators = Separators::new(subject.table(), budget)?;
        Ok::<_, OutOfBudget>((separators.characterising_set(budget)?, separators.inseparable()))
    });
    let (set, inseparable) = (*found).clone()?;
    if set.is_empty() {
        let caption = rich!(
            "No sequence separates any two states, so the $characterising set$ is empty.{}",
            subject.get_dont_care_note()
        );
        return Ok((caption, Focus::default(), None));
    }
    let reach = match inseparable {
        None => rich!("The machine is minimal, and the set separates every pair of states."),
        Some(pair) => {
            rich!(
                "It separates every pair of states that can be separated, but {} cannot be.",
                subject.words().states(&pair)
            )
        }
    };
    let caption = rich!(
        "This $characterising set$ has {}. {} Each sequence needs a run of its own from the same state{}.",
        counted(set.len(), "sequence"),
        reach,
        if subject.table().is_complete() {
            ""
        } else {
            ", and is sent only as far as it is defined"
        }
    );
    let subject = subject.to_unabridged();
    let rows = set
        .iter()
        .enumerate()
        .map(|(index, inputs)| vec![(index + 1).to_string().into(), subject.inputs(inputs)]);
    Ok((
        caption,
        Focus::default(),
        Some(table_up_to(usize::MAX, "set", "Characterising set", &["Number", "Inputs"], rows)),
    ))
}

/// To follow "no sequence", and come before "… apart".
pub(super) fn get_telling_verb(subject: &Subject) -> &'static str {
    if subject.table().has_overlapping_outputs() { "is certain to tell" } else { "tells" }
}

/// For each state.
fn find_uios(subject: &Subject) -> Rc<Vec<Result<Option<Sequence>, OutOfBudget>>> {
    let states = subject.all_states();
    subject.search("uios", |budget| {
        let rivals =
            |state| states.iter().copied().filter(|&other| other != state).collect::<Vec<_>>();
        let uio = |&state: &StateIndex| {
            unique_sequence(subject.table(), state, &rivals(state), &mut budget.share(states.len()))
        };
        states.iter().map(uio).collect()
    })
}

fn uios(subject: &Subject) -> Found {
    let subject = &subject.to_unabridged();
    let states = subject.all_states();
    let found = find_uios(subject);
    let row = |(&state, found): (&StateIndex, &Result<Option<Sequence>, _>)| {
        let trace = match found {
            Ok(Some(inputs)) => subject.trace(state, inputs),
            Ok(None) => "none".into(),
            Err(_) => "undecided: the search ran out of budget".into(),
        };
        vec![subject.words().state(state), trace]
    };
    let owners: Vec<_> = states
        .iter()
        .copied()
        .filter(|state| matches!(found[state.index()], Ok(Some(_))))
        .collect();
    let remainder = match found.iter().any(Result::is_err) {
        _ if owners.len() == states.len() => "",
        true => " For some others the search ran out of budget.",
        false => " The others have none.",
    };
    let caption = rich!(
        "A $unique input/output$ sequence, or UIO, is one that only one state answers in that \
         way, so it confirms a state that we expect. We found one for {} of the {}.{}{}",
        owners.len().to_string(),
        counted(states.len(), "state"),
        remainder,
        subject.get_dont_care_note()
    );
    Ok((
        caption,
        Focus::on(&owners),
        Some(table_up_to(
            MOST_STATES,
            "uios",
            "Shortest UIO sequences",
            &["State", "Inputs / outputs"],
            states.iter().zip(found.iter()).map(row),
        )),
    ))
}

//! Completion misleads: an ADS of the machine with null loops may send what the original forbids.

use model::{InputIndex, Machine, StateIndex};
use protocol::{Figure, Rich, Scene, Shown, counted};
use scene::rich;
use sequences::reduction::with_null_loops;
use sequences::{Ads, OutOfBudget};

use super::ads::{Growth, ads_figure, is_drawn, lee_yannakakis};
use super::subject::{
    MOST_INPUTS, MOST_STATES, Subject, beside_trees, is_small, show_activity, too_large,
};
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::code_panel;

const CODE: &[&str] = &[
    "take a partial machine",
    "add a null loop for each gap",
    "build an ADS of that",
    "run it on the original",
];

pub(super) fn show(context: &Context) -> Shown {
    show_activity(context, show_completion)
}

fn show_completion(original: Subject) -> Shown {
    let context = original.context;
    if !is_small(original.machine) {
        return too_large(context, MOST_STATES, MOST_INPUTS);
    }
    let machine = context.memo::<Machine>("completed", || with_null_loops(original.machine));
    let completed = original.derive("completed", &machine, beside_trees(context));
    let gaps: Vec<_> = original
        .table()
        .states()
        .filter(|&state| original.table().leaving(state).count() < original.table().input_count())
        .collect();
    let ads = lee_yannakakis(&completed);
    context.offer_budget(original.has_ads().is_err() || completed.has_ads().is_err());
    let steps = if gaps.is_empty() { 1 } else { 3 + usize::from(ads.is_some()) };
    context.watch(steps, |step| {
        let loops = || completed.highlight_transitions(Focus::default(), list_undefined(&original));
        let (caption, focus, tree) = match (step, &*ads) {
            (0, _) => (opening(&original, &gaps), Focus::on(&gaps), None),
            (1, _) => (remedy(&original, &completed), loops(), None),
            (_, None) => (describe_missing_tree(&completed).into(), Focus::default(), None),
            (_, Some(ads)) => tried(&original, &completed, ads, step == 3),
        };
        let code = vec![code_panel("The completeness assumption", CODE, step)];
        let subject = if step == 0 { &original } else { &completed };
        let phase = ["start", "complete", "ads", "offence"][step].into();
        Scene { phase, caption, ..subject.scene(&focus, Vec::from_iter(tree), code) }
    })
}

fn opening(original: &Subject, gaps: &[StateIndex]) -> Rich {
    if gaps.is_empty() {
        return "This machine is complete already, so there is nothing to assume.".into();
    }
    let existence = match original.has_ads() {
        Ok(true) => "As it stands, it has an ADS.",
        Ok(false) => "As it stands, it has no ADS.",
        Err(OutOfBudget) => "The budget ran out, so it is undecided whether it has an ADS.",
    };
    rich!("This machine forbids {}. {}", forbidden(original), existence)
}

fn describe_missing_tree(completed: &Subject) -> &'static str {
    match completed.has_ads() {
        Ok(false) => "Even the completed machine has no ADS, so here completion misleads nobody.",
        Ok(true) => "The completed machine has an ADS, but the tree is too large to list.",
        Err(OutOfBudget) => {
            "The budget ran out, so it is undecided whether the completed machine has an ADS."
        }
    }
}

fn remedy(original: &Subject, completed: &Subject) -> Rich {
    let [before, after] = [original, completed].map(|one| one.table().transitions().count());
    rich!(
        "The usual remedy is to pretend that such an input is ignored. We add {} with a null \
         output.",
        counted(after - before, "self-loop")
    )
}

/// The completed machine's ADS, and if it `is_run` on the original, where it goes wrong.
fn tried(
    original: &Subject,
    completed: &Subject,
    ads: &Ads,
    is_run: bool,
) -> (Rich, Focus, Option<Figure>) {
    let offences = if is_run { offences(original, completed, ads) } else { Vec::new() };
    let growth =
        Growth { wrong: offences.iter().map(|one| one.node).collect(), ..Growth::default() };
    let tree = is_drawn(completed, ads).then(|| ads_figure(completed, ads, &growth));
    let asked = rich!(
        "The completed machine has {} ADS, of depth {}. But may we use it?",
        if tree.is_some() { "this" } else { "an" },
        ads.depth().to_string()
    );
    let (caption, focus) =
        if is_run { verdict(original, completed, &offences) } else { (asked, Focus::default()) };
    (caption, focus, tree)
}

/// Each state with each input that is undefined in it.
fn list_undefined(original: &Subject) -> Vec<(StateIndex, InputIndex)> {
    let table = original.table();
    let cells = table.states().flat_map(|state| table.inputs().map(move |input| (state, input)));
    cells.filter(|&(state, input)| table.get(state, input).is_none()).collect()
}

fn forbidden(original: &Subject) -> Rich {
    scene::text::listed(
        list_undefined(original).into_iter().map(|(state, input)| {
            rich!("{} in {}", original.input(input), original.words().state(state))
        }),
        4,
    )
}

/// From `start`, the last of `inputs` is sent at `node`, in a state where it is undefined.
struct Offence {
    start: StateIndex,
    inputs: Vec<InputIndex>,
    node: usize,
}

/// The first offence on each run of `ads`, by start state.
fn offences(original: &Subject, completed: &Subject, ads: &Ads) -> Vec<Offence> {
    let mut offences = Vec::new();
    for (node, runs) in ads.knowledge(completed.table()).into_iter().enumerate() {
        let Some(input) = ads.nodes[node].input else { continue };
        for (start, _) in
            runs.into_iter().filter(|run| original.table().get(run.1, input).is_none())
        {
            let path = std::iter::successors(Some(node), |&node| ads.nodes[node].parent);
            let mut inputs: Vec<_> = path.filter_map(|node| ads.nodes[node].input).collect();
            inputs.reverse();
            if original.table().run(start, &inputs).len() + 1 == inputs.len() {
                offences.push(Offence { start, inputs, node });
            }
        }
    }
    offences.sort_by_key(|offence| offence.start);
    offences
}

fn verdict(original: &Subject, completed: &Subject, offences: &[Offence]) -> (Rich, Focus) {
    let Some(Offence { start, inputs, .. }) = offences.first() else {
        return (
            rich!(
                "We may: the tree happens to use none of the added loops, so it is an ADS of the \
                 original too."
            ),
            Focus::default(),
        );
    };
    let (path, words) = (original.path(*start, inputs), original.words());
    let last = path[path.len() - 1];
    let caption = rich!(
        "No. Started in {}, the test {} {}, and so sends {} in {}. The original forbids that, \
         and promises no null output there.",
        words.state(*start),
        if original.table().has_overlapping_outputs() { "can send" } else { "sends" },
        original.inputs(inputs),
        original.input(inputs[inputs.len() - 1]),
        words.state(last)
    );
    (caption, completed.highlight_run(Focus::against(&[last]), *start, inputs))
}

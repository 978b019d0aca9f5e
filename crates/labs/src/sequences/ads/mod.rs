//! ADS: the splitting tree, the tree grown from it, and each leaf's run; or why there is none.

mod by_hand;
mod judge;
mod stuck;
mod trees;
mod watch;

use std::rc::Rc;

use model::StateIndex;
use protocol::{Panel, Rich, Scene, Shown, counted, grouped};
use scene::rich;
use sequences::{Ads, Decision, OutOfBudget, Shortest};

use super::subject::{Subject, is_small, show_activity};
use crate::by_hand::replay;
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{code_panel, table};
pub(super) use trees::{Growth, ads_figure};

const MOST_DRAWN_NODES: usize = 120;
const MOST_ROWS: usize = 50;
/// Only overlapping outputs make the least deep tree of a small machine larger than this.
const MAX_NODES_BY_HAND: usize = 600;

pub(super) const UNDECIDED: &str = "The search ran out of budget, so it is undecided whether \
                                    there is an ADS.";

pub(super) fn show(context: &Context) -> Shown {
    show_activity(context, |subject| {
        if is_small(subject.machine) && context.is_by_hand() {
            return show_task(subject);
        }
        let shown = match subject.has_ads() {
            Ok(true) => show_tree(&subject),
            Ok(false) if is_small(subject.machine) => watch::show(&subject, None),
            Ok(false) => stuck::summary(&subject),
            Err(OutOfBudget) => {
                let caption = rich!("{}{}", UNDECIDED, subject.get_dont_care_note());
                show_message(&subject, "undecided", caption)
            }
        };
        let is_undecided = match subject.has_ads() {
            Ok(true) => is_least_requested(context) && least_deep(&subject).is_err(),
            Ok(false) => shown.scene.phase == "stuck" && stuck::find_inseparable(&subject).is_err(),
            Err(OutOfBudget) => true,
        };
        context.offer_budget(is_undecided);
        Shown { downloads: subject.downloads(), ..shown }
    })
}

fn show_task(subject: Subject) -> Shown {
    let context = subject.context;
    let tasks = [("build", "Build the tree"), ("judge", "Judge inputs")];
    if context.choose("task", "Task", &tasks) == "judge" {
        return replay(context, judge::Judge::new(subject));
    }
    if subject.table().has_overlapping_outputs() && subject.has_ads() == Ok(true) {
        let least = least_deep(&subject);
        let ads = least.as_ref().as_ref().ok().and_then(|least| least.ads.as_ref());
        if ads.is_none_or(|ads| ads.nodes.len() > MAX_NODES_BY_HAND) {
            let caption = "This machine has an ADS, but the search found none that is small enough \
                           to build by hand.";
            return show_message(&subject, "done", caption.into());
        }
    }
    replay(context, by_hand::ByHand::new(subject))
}

fn show_message(subject: &Subject, phase: &str, caption: Rich) -> Shown {
    let scene = subject.scene(&Focus::default(), Vec::new(), vec![code(subject, Line::Choose)]);
    subject.context.watch(1, |_| Scene { phase: phase.into(), caption, ..scene })
}

fn is_least_requested(context: &Context) -> bool {
    context.run.options.get("method").is_some_and(|method| method == "least-depth")
}

/// The machine must have an ADS.
fn show_tree(subject: &Subject) -> Shown {
    let has_overlaps = subject.table().has_overlapping_outputs();
    let first = if has_overlaps { "First found" } else { "Lee–Yannakakis" };
    subject.context.choose(
        "method",
        "Tree",
        &[("lee-yannakakis", first), ("least-depth", "Least depth")],
    );
    if !is_least_requested(subject.context) {
        return show_ads(subject, lee_yannakakis(subject).as_ref().as_ref(), None);
    }
    if let Ok(least) = &*least_deep(subject) {
        return show_ads(subject, least.ads.as_ref(), Some(least.depth));
    }
    let fallback = if has_overlaps { "the first tree found" } else { "Lee and Yannakakis's tree" };
    Shown {
        notice: Some(format!(
            "The search for the least depth ran out of budget. This is {fallback}."
        )),
        ..show_ads(subject, lee_yannakakis(subject).as_ref().as_ref(), None)
    }
}

/// `ads` is `None` if it is too large to keep. `least_depth` is its depth, if none is shallower.
fn show_ads(subject: &Subject, ads: Option<&Ads>, least_depth: Option<usize>) -> Shown {
    match ads {
        Some(ads) if is_drawn(subject, ads) => {
            watch::show(subject, Some((ads, least_depth.is_some())))
        }
        Some(ads) => summary(subject, ads, least_depth.is_some()),
        None => {
            let size = counted(subject.table().state_count(), "state");
            let depth = least_depth.map(|depth| format!(" The least depth is {}.", grouped(depth)));
            let caption = rich!(
                "This machine of {} has an ADS, but the tree is too large to list.{}",
                size,
                depth.unwrap_or_default()
            );
            show_message(subject, "done", caption)
        }
    }
}

pub(super) fn is_drawn(subject: &Subject, ads: &Ads) -> bool {
    is_small(subject.machine) && ads.nodes.len() <= MOST_DRAWN_NODES
}

/// Lee and Yannakakis's ADS, or with overlapping outputs the first that is found. Nothing, if there
/// is none, if that is undecided, or if it is too large to keep.
pub(super) fn lee_yannakakis(subject: &Subject) -> Rc<Option<Ads>> {
    subject.search("ads", |_| {
        subject.decide_ads().as_ref().as_ref().ok()?.policy()?.grow_ads(subject.table())
    })
}

struct LeastAds {
    depth: usize,
    /// `None` if it is too large to keep.
    ads: Option<Ads>,
}

/// The machine must have an ADS.
fn least_deep(subject: &Subject) -> Rc<Result<LeastAds, OutOfBudget>> {
    subject.search("least depth", |budget| {
        let Decision::Exists(policy) = Shortest::decide(subject.machine, budget)? else {
            unreachable!("the machine has an ADS")
        };
        let ads = policy.grow_ads(subject.table());
        let depth = ads.as_ref().map_or_else(|| policy.compute_depth(subject.table()), Ads::depth);
        Ok(LeastAds { depth, ads })
    })
}

/// The lines of Lee and Yannakakis's algorithm.
#[derive(Clone, Copy)]
enum Line {
    Start,
    Choose,
    ByOutput,
    BySuccessors,
    ByTransfer,
    Stuck,
    Grow,
}

fn code(subject: &Subject, line: Line) -> Panel {
    if subject.table().has_overlapping_outputs() {
        return build_search_code(line);
    }
    let lines = [
        "start with one block of all states",
        "«for» each largest block, split it",
        "  (a) by the outputs of a valid input",
        "  (b) or by the blocks that it leads to",
        "  (c) or as a block that it moves onto",
        "«if» none can be split, there is no ADS",
        "grow the ADS from these splits",
    ];
    code_panel("Lee–Yannakakis", &lines, line as usize)
}

/// With overlapping outputs, a set's parts overlap too, and form no splitting tree.
fn build_search_code(line: Line) -> Panel {
    let lines = [
        "start with the set of all states",
        "«for» each set, find valid inputs to split it",
        "  branch on the output that is observed",
        "«if» a set has none, there is no ADS",
    ];
    let current = match line {
        Line::Start => 0,
        Line::Grow => 2,
        Line::Stuck => 3,
        _ => 1,
    };
    code_panel("Searching for an ADS", &lines, current)
}

/// An ADS too large to draw, as a searchable table of what identifies each state.
fn summary(subject: &Subject, ads: &Ads, is_least: bool) -> Shown {
    let size = counted(subject.table().state_count(), "state");
    let wanted = subject.context.search("find", "Find a state");
    let exact = subject.system().state_named(wanted);
    let partial = subject
        .table()
        .states()
        .filter(|&state| Some(state) != exact && subject.machine.names.get(state).contains(wanted));
    let row = |state: StateIndex| {
        let formatter = if Some(state) == exact { &subject.to_unabridged() } else { subject };
        let inputs = ads.inputs(subject.table(), state);
        vec![subject.words().state(state), formatter.trace(state, &inputs)]
    };
    let rows: Vec<_> = exact.into_iter().chain(partial).take(MOST_ROWS).map(row).collect();
    let title = format!("What identifies each state · {} of {size}", rows.len());
    let least = if is_least { " No ADS is shallower." } else { "" };
    let runs = if subject.table().has_overlapping_outputs() {
        " Where don't-care bits allow a state several runs, the table has one of them."
    } else {
        ""
    };
    let scene = Scene {
        phase: "done".into(),
        caption: rich!(
            "This machine of {} has an ADS of depth {}, too large to draw.{}{}",
            size,
            grouped(ads.depth()),
            least,
            runs
        ),
        sheets: vec![table("traces", title, &["State", "Inputs / outputs"], rows)],
        ..subject.scene(&Focus::default(), Vec::new(), vec![code(subject, Line::Grow)])
    };
    subject.context.watch(1, |_| scene)
}

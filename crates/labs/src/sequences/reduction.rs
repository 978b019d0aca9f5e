//! The reduction of section 4 (Figures 1 to 3): two copies, their ADS, and the part that is M's.

use model::{InputIndex, Machine, StateIndex, Table};
use protocol::{Figure, Rich, Scene, Shown, counted};
use scene::rich;
use sequences::reduction::two_copies;
use sequences::{Ads, OutOfBudget};

use super::ads::{Growth, UNDECIDED, ads_figure, is_drawn, lee_yannakakis};
use super::subject::{MOST_INPUTS, MOST_STATES, Subject, show_activity, too_large};
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::code_panel;

const CODE: &[&str] = &[
    "take two copies of $M$",
    "send what is undefined to one state",
    "add $d$, which tells the copies apart",
    "build an ADS; cut off each $d$",
];

pub(super) fn show(context: &Context) -> Shown {
    show_activity(context, show_reduction)
}

fn show_reduction(original: Subject) -> Shown {
    let context = original.context;
    let table = original.table();
    if 2 * table.state_count() > MOST_STATES || table.input_count() >= MOST_INPUTS {
        return too_large(context, MOST_STATES / 2, MOST_INPUTS - 1);
    }
    let machine = context.memo::<Machine>("doubled", || two_copies(original.machine));
    let doubled = original.derive("doubled", &machine, context.room);
    let (d, ads) = (doubled.input(InputIndex::new(table.input_count())), lee_yannakakis(&doubled));
    context.offer_budget(doubled.has_ads().is_err());
    context.watch(if ads.is_some() { 4 } else { 3 }, |step| {
        let code = vec![code_panel("The reduction", CODE, [0, 2, 3, 3][step])];
        let plain = |subject: &Subject, focus| subject.scene(&focus, Vec::new(), code.clone());
        let (phase, caption, scene) = match (step, &*ads) {
            (0, _) => ("start", opening(table), plain(&original, Focus::default())),
            (1, _) => {
                let sink = StateIndex::new(table.state_count());
                (
                    "copies",
                    twins(doubled.words().state(sink), &d),
                    plain(&doubled, Focus::on(&[sink])),
                )
            }
            (_, None) => {
                ("stuck", describe_missing_tree(&doubled), plain(&doubled, Focus::default()))
            }
            (_, Some(ads)) => {
                let figure = tree(&doubled, ads, step == 3);
                let (phase, caption) = about_tree(ads, &d, step == 3, figure.is_some());
                let scene = plain(&doubled, Focus::default());
                let figures = figure.map_or(scene.figures, |figure| vec![figure]);
                (phase, caption, Scene { figures, ..scene })
            }
        };
        Scene { phase: phase.into(), caption, ..scene }
    })
}

fn describe_missing_tree(doubled: &Subject) -> Rich {
    match doubled.has_ads() {
        Ok(false) => rich!(
            "The complete machine has no ADS. An ADS of $M$, with the new input at each leaf, \
             would be one. So $M$ has none either."
        ),
        Ok(true) => {
            rich!("The complete machine has an ADS, so $M$ has one. It is too large to list.")
        }
        Err(OutOfBudget) => UNDECIDED.into(),
    }
}

fn opening(table: &Table) -> Rich {
    let missing = table.state_count() * table.input_count() - table.transitions().count();
    if missing == 0 {
        return rich!(
            "This machine $M$ is complete already, so it needs no reduction. The construction \
             still gives a machine that has an ADS exactly when $M$ has."
        );
    }
    rich!(
        "This machine $M$ leaves {} undefined. We turn it into a complete one that has an ADS \
         exactly when $M$ has.",
        counted(missing, "transition")
    )
}

fn twins(sink: Rich, d: &Rich) -> Rich {
    rich!(
        "Each state gets a twin. A missing transition leads to {} with one new output, so it \
         merges the twins. So does the new input {}, but its output tells the copy.",
        sink,
        d
    )
}

fn about_tree(ads: &Ads, d: &Rich, is_cut: bool, is_drawn: bool) -> (&'static str, Rich) {
    let whole = rich!(
        "Only {} parts two twins, and it is valid only once one pair of twins is left. So every branch \
         of {} ends with it.",
        d,
        if is_drawn { "this ADS" } else { "its ADS, which is too large to draw," }
    );
    let cut = rich!(
        "Cut off each {}. {} never sends an undefined input, and is an ADS for $M$, of depth {}.",
        d,
        if is_drawn { "The highlighted part" } else { "The rest" },
        (ads.depth() - 1).to_string()
    );
    if is_cut { ("extract", cut) } else { ("ads", whole) }
}

fn tree(doubled: &Subject, ads: &Ads, is_cut: bool) -> Option<Figure> {
    let lit = (0..ads.nodes.len()).filter(|&node| is_cut && ads.nodes[node].input.is_some());
    let growth = Growth { lit: lit.collect(), ..Growth::default() };
    let figure = is_drawn(doubled, ads).then(|| ads_figure(doubled, ads, &growth))?;
    Some(Figure { title: "ADS of the complete machine".into(), ..figure })
}

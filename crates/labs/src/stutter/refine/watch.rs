//! One step of a watched refinement, from the events of the real run.

use bisim::groote_vaandrager::{Event, Found, Splitter};
use model::{ActionIndex, StateIndex};
use protocol::{Rich, plural};
use scene::{rich, text};

use super::{Board, Line, Refinement};
use crate::drawing::Focus;
use crate::stutter::blocks::name;
use crate::stutter::divergence::cycle_focus;

pub(in crate::stutter) struct Moment {
    pub phase: &'static str,
    pub board: Board,
    pub caption: Rich,
    pub focus: Focus,
}

pub(in crate::stutter) fn moment(refinement: &Refinement, events: &[Event], step: usize) -> Moment {
    let mut board = Board::new(refinement);
    // What the current round has found before this step.
    let (mut splitter, mut reached) = (None, Vec::new());
    for event in &events[..step] {
        match event {
            Event::Found(found) => (splitter, reached) = (Some(found.splitter), Vec::new()),
            Event::Reached(layer) => reached.extend(layer),
            Event::Split(split) => drop(board.apply(split)),
            _ => {}
        }
    }
    let (phase, line, (caption, focus)) = match &events[step] {
        Event::Started => {
            ("start", Line::Start, (refinement.start_caption(&board.partition), Focus::default()))
        }
        Event::Collapsed(cycles) => ("collapse", Line::Collapse, collapsed(refinement, cycles)),
        Event::Found(found) => ("search", Line::Search, searched(refinement, &mut board, found)),
        Event::Reached(layer) => {
            let splitter = splitter.expect("Pre* grows only once a splitter is found");
            let (mut caption, mut focus) = grown(refinement, &mut board, splitter, &reached, layer);
            if let Some(Event::Split(split)) = events.get(step + 1) {
                caption
                    .append(rich!(" That leaves out {}.", refinement.words().states(&split.rest)));
                focus.outlines = vec![split.leaving().to_vec()];
            }
            ("grow", Line::Grow, (caption, focus))
        }
        Event::Split(split) => {
            let new = board.apply(split);
            board.involved = vec![split.splitter.block, new];
            ("split", Line::Split, (refinement.split_caption(split, new), Focus::default()))
        }
        Event::Stable => {
            ("stable", Line::Done, (refinement.stable_caption(&board), Focus::default()))
        }
    };
    board.line = line;
    Moment { phase, board, caption, focus }
}

fn collapsed(refinement: &Refinement, cycles: &[Vec<StateIndex>]) -> (Rich, Focus) {
    let words = refinement.words();
    let sets = text::listed(cycles.iter().map(|cycle| words.set(cycle)), 3);
    let opening = match cycles.len() {
        0 => rich!("There is no {} cycle to collapse. So", words.unseen()),
        1 => rich!("The {} cycle {} counts as one state from now on. Then", words.unseen(), sets),
        _ => rich!(
            "The {} cycles {} each count as one state from now on. Then",
            words.unseen(),
            sets
        ),
    };
    let caption = rich!(
        "{} {} steps inside a block always end in a $bottom state$, one that has no such step \
         left.",
        opening,
        words.unseen()
    );
    (caption, cycle_focus(refinement.system, cycles))
}

fn searched(refinement: &Refinement, board: &mut Board, found: &Found) -> (Rich, Focus) {
    let (words, splitter) = (refinement.words(), found.splitter);
    board.involved = vec![splitter.block, splitter.target];
    let steps =
        refinement.entering(&board.partition, splitter, &board.partition.members(splitter.block));
    let lacking = found.lacking.len();
    let (subject, bottom) = match refinement.stuttering {
        true => (plural(lacking, "the bottom state ", "the bottom states "), &found.bottom[..]),
        false => ("", &[][..]),
    };
    let caption = rich!(
        "In {}, {} has {}, but {}{} {} none. So {} is a {}.",
        name(splitter.block),
        words.state(steps[0].0),
        refinement.step(splitter),
        subject,
        words.states(&found.lacking),
        plural(lacking, "has", "have"),
        refinement.pair(splitter),
        refinement.pair_noun(),
    );
    let focus = Focus::against(&found.lacking).tagged(bottom, "bottom");
    (caption, focus.with_steps_on(refinement.system, splitter.action, steps))
}

fn grown(
    refinement: &Refinement,
    board: &mut Board,
    splitter: Splitter,
    earlier: &[StateIndex],
    layer: &[StateIndex],
) -> (Rich, Focus) {
    let (words, partition) = (refinement.words(), &board.partition);
    let caption = match earlier.is_empty() {
        true => rich!(
            "$R$ {} the states of {} that have {}: {}.",
            if refinement.stuttering { "starts with" } else { "is" },
            name(splitter.block),
            refinement.step(splitter),
            words.states(layer),
        ),
        false => rich!(
            "{} {} a {} step into $R$, so {} too.",
            words.states(layer),
            plural(layer.len(), "has", "each have"),
            words.unseen(),
            plural(layer.len(), "it joins", "they join"),
        ),
    };
    let reached = [earlier, layer].concat();
    let drifts = |source, step: model::Edge| {
        earlier.contains(&step.target) && refinement.refiner.is_inert(partition, source, step)
    };
    let system = refinement.system;
    let focus = Focus::on(&reached)
        .with_steps_on(system, splitter.action, refinement.entering(partition, splitter, &reached))
        .with_steps_on(system, ActionIndex::TAU, system.steps_where(&reached, drifts));
    board.involved = vec![splitter.block, splitter.target];
    (caption, focus)
}

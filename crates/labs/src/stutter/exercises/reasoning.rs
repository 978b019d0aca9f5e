//! The exercises on formulas, games and relations.

use bisim::{Equivalence, classes};
use logic::game::Game;
use logic::relation::Relation;
use logic::why::{Reason, why};
use model::random::Random;
use model::{Budget, Kind, StateIndex, TransitionSystem};

use super::{drawn, system};
use crate::stutter::equivalences::id;
use crate::stutter::formulas::checked::{Checked, read};
use crate::topic::Drawn;

/// With both labels, and no state that is without a successor.
fn model(random: &mut Random, level: u8) -> Option<TransitionSystem> {
    let states = 4 + u32::from(level) + random.below(2);
    Some(system(random, Kind::Kripke, states, 2)).filter(|system| {
        system.label_sets.len() == 3
            && system.states().all(|state| !system.graph.edges(state).is_empty())
    })
}

/// Each subformula holds in some states and fails in others, and no two hold in the same ones.
pub(super) fn holds(random: &mut Random, level: u8) -> Option<Drawn> {
    let formulas: [&[&str]; 3] = [
        &["EF b", "AF a", "EG !a", "E (a U b)", "AG !b"],
        &["EG EF a", "AF AG !b", "EF (a & EX b)", "A (!b U EG a)"],
        &["AG (a -> AF b)", "E (G F a & F b)", "E (!a U (b & AF a))", "A (F G !a | F b)"],
    ];
    let (system, typed) = (model(random, level)?, *random.pick(formulas[usize::from(level) - 1]));
    let checked = Checked::new(read(typed, &system).ok()?, &system, &mut Budget::normal()).ok()?;
    let sets = std::collections::BTreeSet::from_iter(
        checked.parts.iter().map(|&part| checked.states(part)),
    );
    let is_telling = sets.len() == checked.parts.len()
        && sets.iter().all(|states| (1..system.state_count()).contains(&states.len()));
    is_telling.then(|| Drawn { options: vec![("formula", typed.into())], ..drawn(&system) })
}

/// Two states with the same labels. From level 2, divergence counts.
fn pair(
    random: &mut Random,
    level: u8,
) -> Option<(TransitionSystem, [StateIndex; 2], Equivalence, Drawn)> {
    let (system, equivalence) = (
        model(random, level)?,
        if level == 1 { Equivalence::Stutter } else { Equivalence::StutterDiv },
    );
    let pair = [(); 2].map(|_| StateIndex(random.below(system.state_count() as u32)));
    let [first, second] = pair.map(|state| system.state_name(state).into_owned());
    let drawn = Drawn {
        options: vec![
            ("first", first),
            ("second", second),
            ("equivalence", id(equivalence).into()),
        ],
        ..drawn(&system)
    };
    (pair[0] < pair[1] && system.label_set(pair[0]) == system.label_set(pair[1])).then_some((
        system,
        pair,
        equivalence,
        drawn,
    ))
}

pub(super) fn separate(random: &mut Random, level: u8) -> Option<Drawn> {
    let (system, pair, equivalence, drawn) = pair(random, level)?;
    let Reason::Formula(formula, events) =
        why(&system, equivalence, pair, &mut Budget::normal()).ok()?
    else {
        return None;
    };
    let needs_divergence =
        classes(&system, Equivalence::Stutter, &|_| {}).together(pair[0], pair[1]);
    (events.iter().flatten().count() == 1 + usize::from(level == 3)
        && formula.size(formula.whole()) >= 4
        && needs_divergence == (level == 2))
        .then_some(drawn)
}

/// The attacker needs several rounds, or loses though the states are not strongly bisimilar.
pub(super) fn game(random: &mut Random, level: u8) -> Option<Drawn> {
    let (system, pair, equivalence, drawn) = pair(random, level)?;
    let rounds = Game::new(
        &system,
        equivalence,
        Game::solve(&system, equivalence, &mut Budget::normal()).ok()?,
    )
    .rounds(pair);
    let is_subtle = || {
        random.percent(8)
            && !classes(&system, Equivalence::Strong, &|_| {}).together(pair[0], pair[1])
    };
    rounds.map_or_else(is_subtle, |rounds| rounds == 2 + u32::from(level == 3)).then_some(drawn)
}

/// The pair alone is not enough.
pub(super) fn relation(random: &mut Random, level: u8) -> Option<Drawn> {
    let (system, pair, equivalence, drawn) = pair(random, level)?;
    let needs_more = Relation::new(system.state_count(), &[pair.into()])
        .fault(&system, equivalence, pair)
        .is_some();
    (needs_more && classes(&system, equivalence, &|_| {}).together(pair[0], pair[1]))
        .then_some(drawn)
}

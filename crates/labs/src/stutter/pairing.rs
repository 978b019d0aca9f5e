//! Two states to ask about: of one model, or of two that are taken as one system.

use std::rc::Rc;

use model::{Model, StateIndex, StateNames, TransitionSystem, fresh_name};
use protocol::{Figure, Rich, Scene, Shown};

use scene::Room;

use crate::context::Context;
use crate::drawing::{Drawing, Focus};
use crate::obstacle::Obstacle;
use crate::words::Words;

pub(super) struct Arena {
    pub system: TransitionSystem,
    drawing: Drawing,
    /// The other model's name, if there is one.
    pub rival: Option<String>,
    /// The pair that is asked about unless the student chooses.
    pair: [StateIndex; 2],
}

/// Shows an activity that needs a picture, or says what stands in the way.
pub(super) fn attempt(
    context: &Context,
    show: impl FnOnce(&Arena) -> Result<Shown, Obstacle>,
) -> Shown {
    let arena = select_arena(context);
    let too_large = || {
        Rich::from(
            "This activity is for models that are small enough to draw. Quotient and Formulas \
             take any size.",
        )
        .into()
    };
    context.unless_blocked(arena.as_ref().as_ref().ok_or_else(too_large).and_then(show), || {
        Some(arena.as_ref().as_ref()?.figure(&Focus::default()))
    })
}

fn select_arena(context: &Context) -> Rc<Option<Arena>> {
    let rival = select_rival(context, "With", None);
    context.laid_out(&format!("arena {:?}", rival.map(|rival| &rival.name)), || {
        Arena::new(context.system, rival, context.room.beside(0.85))
    })
}

/// Declares the menu of other models, unless there is none and nothing to take `instead`. The default
/// is the model that follows in the text, since those before it may be its parts.
pub(super) fn select_rival<'a>(
    context: &Context<'a>,
    label: &str,
    instead: Option<&str>,
) -> Option<&'a TransitionSystem> {
    let (own, systems) =
        (context.system, || context.document.models.iter().filter_map(Model::system));
    let is_rival = |other: &&TransitionSystem| other.kind == own.kind && other.name != own.name;
    let rivals: Vec<_> = systems().filter(is_rival).collect();
    let later = systems().skip_while(|model| model.name != own.name).filter(is_rival).count();
    let last = instead.or(rivals.first().map(|_| "no other model"))?;
    let choices = rivals
        .iter()
        .map(|rival| (rival.name.clone(), rival.name.clone()))
        .chain([(String::new(), last.to_owned())]);
    rivals.get(context.select("with", label, choices.collect(), rivals.len() - later)).copied()
}

impl Arena {
    fn new(own: &TransitionSystem, rival: Option<&TransitionSystem>, room: Room) -> Option<Self> {
        (Drawing::may_fit(own) && rival.is_none_or(Drawing::may_fit)).then_some(())?;
        let (system, pair) = match rival {
            Some(rival) => (
                side_by_side(own, rival, room),
                [own.initial[0], StateIndex::new(own.state_count() + rival.initial[0].index())],
            ),
            None => (own.clone(), telling_pair(own)),
        };
        Some(Self {
            drawing: Drawing::of(&system, room)?,
            system,
            rival: rival.map(|rival| rival.name.clone()),
            pair,
        })
    }

    pub fn words(&self) -> Words<'_> {
        Words(&self.system)
    }

    pub fn figure(&self, focus: &Focus) -> Figure {
        Figure { pickable: false, ..self.drawing.figure(focus, Vec::new()) }
    }

    /// Declares the two menus of states.
    pub fn select_pair(&self, context: &Context) -> [StateIndex; 2] {
        let names = || {
            self.system
                .states()
                .map(|state| self.system.state_name(state).into_owned())
                .map(|name| (name.clone(), name))
                .collect()
        };
        [("first", "State", 0), ("second", "and", 1)].map(|(name, label, side)| {
            StateIndex::new(context.select_quietly(name, label, names(), self.pair[side].index()))
        })
    }

    pub fn scene(&self, context: &Context, phase: &str, caption: Rich, focus: &Focus) -> Scene {
        context.scene(phase, caption, [self.figure(focus)])
    }
}

fn side_by_side(own: &TransitionSystem, rival: &TransitionSystem, room: Room) -> TransitionSystem {
    let mut names: Vec<_> = own.states().map(|state| own.state_name(state).into_owned()).collect();
    for state in rival.states() {
        names.push(fresh_name(&rival.state_name(state), |name| {
            names.iter().any(|taken| taken == name)
        }));
    }
    let mut union =
        TransitionSystem { names: Rc::new(StateNames::Listed(names)), ..own.disjoint_union(rival) };
    if [own, rival].iter().all(|part| part.pins.len() == part.state_count()) {
        // On a phone the rival stands below.
        let (down, across) = if room.is_portrait { (1.0, 0.0) } else { (0.0, 1.0) };
        let along = |pin: &(f64, f64)| across * pin.0 + down * pin.1;
        let shift = own.pins.values().map(along).fold(f64::MIN, f64::max) + 1.6
            - rival.pins.values().map(along).fold(f64::MAX, f64::min);
        let moved = rival.pins.iter().map(|(state, &(x, y))| {
            (
                StateIndex::new(own.state_count() + state.index()),
                (x + across * shift, y + down * shift),
            )
        });
        union.pins = own.pins.clone().into_iter().chain(moved).collect();
    }
    union
}

/// States that look alike and are not, under as weak an equivalence as has such a pair.
fn telling_pair(system: &TransitionSystem) -> [StateIndex; 2] {
    let pairs = || {
        system.states().flat_map(|one| {
            system.states().filter(move |&other| one < other).map(move |other| [one, other])
        })
    };
    let parted = |equivalence| {
        let classes = bisim::classes(system, equivalence, &|_| {});
        pairs().find(|&[one, other]| {
            system.label_set(one) == system.label_set(other) && !classes.together(one, other)
        })
    };
    [bisim::Equivalence::Stutter, bisim::Equivalence::StutterDiv, bisim::Equivalence::Strong]
        .into_iter()
        .find_map(parted)
        .or(pairs().next())
        .unwrap_or_default()
}

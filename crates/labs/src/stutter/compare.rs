//! Compare: two models are equivalent when their initial states are, taken as one system.

use std::rc::Rc;

use bisim::{Equivalence, Partition, classes, unmatched_initial_state};
use model::{StateIndex, StateNames, TransitionSystem};
use protocol::{
    Arrangement, Choice, Figure, Panel, PanelBody, Picking, Rich, Row, Scene, Shown, Turn,
};
use scene::{Room, rich, text};

use super::blocks::{Blocks, name};
use super::equivalences::{self, phrase, title};
use super::pairing::select_rival;
use super::reasons;
use crate::by_hand::{Reply, Task, button, replay};
use crate::context::Context;
use crate::drawing::{Drawing, Focus};
use crate::words::{Words, code_panel};

pub(super) fn show(context: &Context) -> Shown {
    let rival = select_rival(context, "Compare with", Some("its stutter quotient"));
    let key = format!("comparison {:?}", rival.map(|rival| &rival.name));
    let comparison = context.laid_out(&key, || match rival {
        Some(rival) => Comparison::new(context, rival),
        None => Comparison::new(context, &own_quotient(context)),
    });
    if comparison.drawings.is_some() && context.is_by_hand() {
        return replay(context, ByHand { comparison: &comparison, answered: 0, explained: None });
    }
    context.watch(4, |step| {
        let Some(step) = step.checked_sub(1) else {
            return Scene {
                phase: "start".into(),
                caption: comparison.question(),
                ..comparison.scene(0, None, &Focus::default())
            };
        };
        let (caption, focus) = comparison.explain(step);
        let phase = equivalences::id(Equivalence::ALL[step]).replace('-', "_");
        Scene { phase, caption, ..comparison.scene(step + 1, Some(step), &focus) }
    })
}

/// With its states written as classes, where it is small enough to draw.
fn own_quotient(context: &Context) -> TransitionSystem {
    let mut system = equivalences::quotient(context, Equivalence::Stutter).system.clone();
    if Drawing::may_fit(&system) {
        system.names = Rc::new(StateNames::Listed(
            system.states().map(|state| format!("[{}]", system.state_name(state))).collect(),
        ));
    }
    TransitionSystem { name: "its stutter quotient".into(), ..system }
}

struct Comparison {
    names: [String; 2],
    union: TransitionSystem,
    /// The first state of the second model.
    boundary: StateIndex,
    /// One for each equivalence.
    classes: [Partition; 3],
    drawings: Option<[Drawing; 2]>,
    room: Room,
}

impl Comparison {
    fn new(context: &Context, other: &TransitionSystem) -> Self {
        let parts = [context.system, other];
        let mut union = context.system.disjoint_union(other);
        let draw = |part| Drawing::of(part, context.room.beside(0.6));
        let drawings = draw(parts[0]).zip(draw(parts[1])).map(Into::into);
        if drawings.is_some() {
            union.names = Rc::new(distinct_names(parts));
        }
        Self {
            names: parts.map(|part| text::clipped(&part.name)),
            classes: Equivalence::ALL.map(|one| classes(&union, one, context.report)),
            boundary: StateIndex::new(context.system.state_count()),
            union,
            drawings,
            room: context.room,
        }
    }

    fn question(&self) -> Rich {
        let [one, other] = self.names.each_ref().map(|name| text::name(name));
        rich!(
            "Could an observer tell {} from {}? It depends on what the observer sees.",
            one,
            other
        )
    }

    fn unmatched(&self, which: usize) -> Option<StateIndex> {
        unmatched_initial_state(&self.union, self.boundary, &self.classes[which])
    }

    /// The initial state that the verdict turns on, and one of the other model, as like it as any.
    fn pair(&self, which: usize) -> [StateIndex; 2] {
        let (union, classes) = (&self.union, &self.classes[which]);
        let state = self.unmatched(which).unwrap_or(union.initial[0]);
        let others = union
            .initial
            .iter()
            .copied()
            .filter(|&other| (other < self.boundary) != (state < self.boundary));
        let likeness = |&other: &StateIndex| {
            (
                classes.together(state, other),
                self.classes[1].together(state, other),
                union.label_set(state) == union.label_set(other),
            )
        };
        [state, others.rev().max_by_key(likeness).unwrap_or(state)]
    }

    fn explain(&self, which: usize) -> (Rich, Focus) {
        let (equivalence, holds) = (Equivalence::ALL[which], self.unmatched(which).is_none());
        let (reason, focus) = if self.drawings.is_some() {
            self.explain_verdict(which)
        } else {
            (rich!("At least one of them is too large to draw."), Focus::default())
        };
        let caption = rich!(
            "Under {}, {} and {} are {}. {}",
            phrase(equivalence, self.union.kind),
            text::name(&self.names[0]),
            text::name(&self.names[1]),
            rich!(if holds { "«equivalent»" } else { "«not equivalent»" }),
            reason
        );
        (caption, focus)
    }

    fn explain_verdict(&self, which: usize) -> (Rich, Focus) {
        let (union, equivalence, pair) = (&self.union, Equivalence::ALL[which], self.pair(which));
        if let Some(state) = self.unmatched(which) {
            let (reason, focus) = reasons::apart(union, equivalence, pair);
            return (rich!("{}{}", describe_unmatched_state(union, state), reason), focus);
        }
        let (reason, focus) =
            reasons::together(union, equivalence, &self.classes[which], pair, name);
        if union.initial.len() == 2 {
            return (reason, focus);
        }
        let lead = "Each initial state has an equivalent one in the other model, as in this pair.";
        (rich!("{} {}", lead, reason), focus)
    }

    /// With the first `known` verdicts, and the classes of the equivalence that is `tinted`.
    fn scene(&self, known: usize, tinted: Option<usize>, focus: &Focus) -> Scene {
        let spans = [
            (0, self.boundary.index()),
            (self.boundary.index(), self.union.state_count() - self.boundary.index()),
        ];
        let parts = self.drawings.iter().flatten().zip(spans).zip(&self.names);
        let figure = |((drawing, (first, count)), title): ((&Drawing, _), &String)| {
            let mut regions =
                tinted.map_or(Vec::new(), |which| Blocks::of(&self.classes[which]).regions(&[]));
            for region in &mut regions {
                region.members.retain(|state| (first..first + count).contains(state));
                region.members.iter_mut().for_each(|state| *state -= first);
            }
            Figure {
                title: title.as_str().into(),
                ..drawing.figure(&focus.within(first, count), regions)
            }
        };
        let figures: Vec<_> = parts.map(figure).collect();
        let lines = [
            "take both models as one system",
            "compute its classes",
            "match up the initial states",
        ];
        let mut scene = Scene {
            arrangement: Arrangement::best(&figures, self.room.aspect()),
            figures,
            ..Scene::default()
        };
        scene.panels.push(code_panel("Comparing models", &lines, 2));
        let verdicts = if self.drawings.is_some() { &mut scene.panels } else { &mut scene.sheets };
        verdicts.push(self.verdicts(known, tinted));
        scene
    }

    fn verdicts(&self, known: usize, current: Option<usize>) -> Panel {
        let row = |which: usize| {
            let verdict = if self.unmatched(which).is_none() { "yes" } else { "no" };
            let cells = [
                title(Equivalence::ALL[which], self.union.kind),
                if which < known { verdict } else { "?" },
            ];
            Row {
                cells: cells.map(Into::into).to_vec(),
                tone: None,
                current: Some(which) == current,
            }
        };
        let head = vec!["Bisimulation".into(), "Equivalent".into()];
        Panel {
            id: "verdicts".into(),
            title: "Verdicts".into(),
            body: PanelBody::Table { head, rows: (0..3).map(row).collect() },
        }
    }
}

/// With several initial states, one inequivalent pair of them is no reason on its own.
pub(super) fn describe_unmatched_state(union: &TransitionSystem, state: StateIndex) -> Rich {
    if union.initial.len() == 2 {
        return Rich::default();
    }
    rich!(
        "No initial state of the other model is equivalent to {}. Here is one comparison. ",
        Words(union).state(state)
    )
}

/// Where the two models share a name, captions write `model.state`.
pub(super) fn distinct_names(parts: [&TransitionSystem; 2]) -> StateNames {
    let names = |(part, other): (&TransitionSystem, &TransitionSystem)| {
        let name = |state| match part.state_name(state) {
            name if other.state_named(&name).is_some() => format!("{}.{name}", part.name),
            name => name.into_owned(),
        };
        part.states().map(name).collect::<Vec<_>>()
    };
    StateNames::Listed([(parts[0], parts[1]), (parts[1], parts[0])].map(names).concat())
}

struct ByHand<'a> {
    comparison: &'a Comparison,
    answered: usize,
    /// The equivalence that the last answer was about.
    explained: Option<usize>,
}

impl Task for ByHand<'_> {
    fn is_series(&self) -> bool {
        true
    }

    fn conceal(&mut self) {
        self.explained = None;
    }

    fn opening(&self) -> Reply {
        Reply::neutral(self.comparison.question(), Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let right = self.solution().filter(|_| ["yes", "no"].contains(&choice.verb.as_str()))?;
        let (caption, focus) = self.comparison.explain(self.answered);
        self.explained = Some(self.answered);
        self.answered += usize::from(*choice == right);
        Some(if *choice == right {
            Reply::right(caption, focus)
        } else {
            Reply::wrong(caption, focus)
        })
    }

    fn hint(&self, again: bool) -> Reply {
        let (pair, words) = (self.comparison.pair(self.answered), Words(&self.comparison.union));
        if again {
            let (_, focus) = self.comparison.explain(self.answered);
            let caption = if !focus.has_highlighted_steps() {
                rich!(
                    "Compare the labels of {}, and the steps that they have.",
                    words.states(&pair)
                )
            } else {
                rich!("Can each model match the highlighted steps of the other?")
            };
            return Reply::neutral(caption, focus);
        }
        let rule = match Equivalence::ALL[self.answered] {
            Equivalence::Strong => "Each single step must be matched by a single step.",
            Equivalence::Stutter => {
                "An unseen step needs no match, unless it leads to an inequivalent state."
            }
            Equivalence::StutterDiv => {
                "Where one can run forever unseen, the other must be able to as well."
            }
        };
        Reply::neutral(rich!("Start from {}. {}", words.states(&pair), rule), Focus::on(&pair))
    }

    fn solution(&self) -> Option<Choice> {
        let verb = || if self.comparison.unmatched(self.answered).is_none() { "yes" } else { "no" };
        (self.answered < 3).then(|| Choice::plain(verb()))
    }

    fn turn(&self) -> Option<Turn> {
        let equivalence = phrase(*Equivalence::ALL.get(self.answered)?, self.comparison.union.kind);
        Some(Turn {
            prompt: rich!("Are they equivalent under {}?", equivalence),
            picking: Picking::Nothing,
            buttons: vec![
                button("Equivalent", Choice::plain("yes")),
                button("Not equivalent", Choice::plain("no")),
            ],
        })
    }

    fn scene(&self, focus: &Focus) -> Scene {
        self.comparison.scene(self.answered, self.explained, focus)
    }
}

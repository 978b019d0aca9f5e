//! Quotient: the three side by side, then how each is made from its classes.

mod by_hand;

use std::rc::Rc;

use bisim::{BlockIndex, Equivalence, Quotient};
use model::{ActionIndex, Edge, StateIndex};
use protocol::{Figure, Panel, Rich, Scene, Shown, counted, plural};
use scene::{Room, rich, text};

use super::blocks::{Blocks, name, plain_name, tone};
use super::equivalences::{self, phrase, title};
use super::large;
use crate::by_hand::replay;
use crate::context::Context;
use crate::drawing::{Drawing, Focus};
use crate::words::{Words, code_panel};

pub(super) fn show(context: &Context) -> Shown {
    let drawing = Drawing::cached(context);
    let Some(drawing) = &*drawing else { return large::show(context, Equivalence::Stutter) };
    if context.is_by_hand() {
        let equivalence = equivalences::select(context, &Equivalence::ALL, Equivalence::Stutter);
        let tasks = [("quotient", "The whole quotient"), ("classes", "Its classes only")];
        let connects = context.choose("task", "Build", &tasks) == "quotient";
        return replay(
            context,
            by_hand::ByHand::new(Lab::new(context, drawing, equivalence), connects),
        );
    }
    let shown = context.watch(7, |step| match step.checked_sub(1) {
        None => side_by_side(context),
        Some(step) => Lab::new(context, drawing, Equivalence::ALL[step / 2]).watch(step % 2 == 1),
    });
    Shown { downloads: equivalences::downloads(context), ..shown }
}

/// A quotient with each state named and coloured as its class is. Nothing, if it is too large.
pub(super) fn figure(
    context: &Context,
    equivalence: Equivalence,
    room: Room,
    focus: &Focus,
) -> Option<Figure> {
    let quotient = equivalences::quotient(context, equivalence);
    let class = |state: StateIndex| BlockIndex(state.0);
    let key = format!("quotient {} {room:?}", equivalences::id(equivalence));
    let drawing =
        context.memo(&key, || Drawing::titled(&quotient.system, room, |s| plain_name(class(s))));
    let drawing = drawing.as_ref().as_ref()?;
    let tones = quotient.system.states().map(|state| (state, tone(class(state)))).collect();
    let figure = drawing.figure(&Focus { tones, ..focus.clone() }, Vec::new());
    let size = counted(quotient.system.state_count(), "state");
    Some(Figure {
        key,
        title: rich!("{} · {}", title(equivalence, context.system.kind), size),
        ..figure
    })
}

fn code(equivalence: Equivalence, current: usize) -> Panel {
    let mut lines = vec!["one state for each class", "$B$ → $C$ if a state of $B$ steps into $C$"];
    lines
        .extend((equivalence != Equivalence::Strong).then_some("drop unseen steps inside a class"));
    lines.extend(
        (equivalence == Equivalence::StutterDiv).then_some("give each divergent class a loop"),
    );
    code_panel("The quotient", &lines, current.min(lines.len() - 1))
}

fn side_by_side(context: &Context) -> Scene {
    let (system, room) = (context.system, context.room.beside(0.36));
    let figures = Equivalence::ALL.map(|one| figure(context, one, room, &Focus::default()));
    let [strong, stutter, divergence] =
        Equivalence::ALL.map(|one| equivalences::quotient(context, one).system.state_count());
    let caption = rich!(
        "{} Of {}, an observer who counts every step needs {}. One who misses {} steps needs {}, \
         {} running forever is noticed.",
        if stutter < strong {
            "An observer who sees less gets a smaller quotient."
        } else {
            "Here the three equivalences have the same classes."
        },
        counted(system.state_count(), "state"),
        strong.to_string(),
        Words(system).unseen(),
        stutter.to_string(),
        if divergence == stutter {
            "whether or not".to_owned()
        } else {
            format!("or {divergence} if")
        },
    );
    let panels = vec![code(Equivalence::StutterDiv, 0), equivalences::sizes_panel(context, None)];
    Scene { panels, ..context.scene("all", caption, figures) }
}

/// One equivalence: the model beside its quotient.
struct Lab<'a> {
    context: &'a Context<'a>,
    drawing: &'a Drawing,
    equivalence: Equivalence,
    quotient: Rc<Quotient>,
}

impl<'a> Lab<'a> {
    fn new(context: &'a Context<'a>, drawing: &'a Drawing, equivalence: Equivalence) -> Self {
        Self {
            context,
            drawing,
            equivalence,
            quotient: equivalences::quotient(context, equivalence),
        }
    }

    fn phrase(&self) -> &'static str {
        phrase(self.equivalence, self.context.system.kind)
    }

    /// The model with its classes, and the quotient.
    fn both(&self, in_model: &Focus, in_quotient: &Focus, line: usize) -> Scene {
        let (context, blocks) = (self.context, Blocks::of(&self.quotient.classes));
        let model = self.drawing.figure(in_model, blocks.regions(&[]));
        let [.., width, height] = model.picture.bounds.map(f64::from);
        // A wide model leaves a strip below it, and any other a column beside it.
        let is_wide = width / height > 1.5 * context.room.aspect();
        let room = if is_wide { context.room.above(0.4) } else { context.room.beside(0.4) };
        let mut figures = vec![Figure { title: "The model".into(), pickable: false, ..model }];
        figures.extend(figure(context, self.equivalence, room, in_quotient));
        let panels = vec![code(self.equivalence, line), blocks.panel(context.system, "class", &[])];
        Scene { panels, ..context.scene("", Rich::default(), figures) }
    }

    fn watch(&self, with_transitions: bool) -> Scene {
        let (phase, caption, mut scene) = if with_transitions {
            let loops = self.looping().into_iter().map(|class| (class, class));
            let scene = self.both(
                &Focus::default().with_edges(self.context.system, self.list_lifted_edges()),
                &Focus::default().with_steps_on(&self.quotient.system, ActionIndex::TAU, loops),
                3,
            );
            (
                equivalences::id(self.equivalence).replace('-', "_"),
                self.transitions_caption(),
                scene,
            )
        } else {
            let bare = Focus { muted: self.quotient.system.states().collect(), ..Focus::default() };
            ("classes".to_owned(), self.classes_caption(), self.both(&Focus::default(), &bare, 0))
        };
        scene.panels.push(equivalences::sizes_panel(self.context, Some(self.equivalence)));
        Scene { phase, caption, ..scene }
    }

    /// Whether the quotient drops this step of the model.
    fn is_dropped(&self, source: StateIndex, step: Edge) -> bool {
        self.equivalence != Equivalence::Strong
            && step.action == ActionIndex::TAU
            && self.quotient.classes.together(source, step.target)
    }

    fn list_lifted_edges(&self) -> Vec<(StateIndex, Edge)> {
        let system = self.context.system;
        let edges =
            system.states().flat_map(|source| system.steps(source).map(move |edge| (source, edge)));
        edges.filter(|&(source, edge)| !self.is_dropped(source, edge)).collect()
    }

    /// The classes with a silent self-loop.
    fn looping(&self) -> Vec<StateIndex> {
        let system = &self.quotient.system;
        let loops = |&class: &StateIndex| {
            system.steps(class).any(|step| step == Edge { action: ActionIndex::TAU, target: class })
        };
        system.states().filter(loops).collect()
    }

    fn classes_caption(&self) -> Rich {
        let Blocks(blocks) = Blocks::of(&self.quotient.classes);
        let largest = blocks.iter().rev().max_by_key(|(_, members)| members.len());
        let example = match largest {
            Some((block, members)) if members.len() > 1 => {
                rich!("{} stands for {}.", name(*block), Words(self.context.system).states(members))
            }
            _ => rich!("No two states are equivalent, so each class has one state."),
        };
        let classes = counted(blocks.len(), "class");
        rich!(
            "Under {}, the model has {}, and each becomes one state. {}",
            self.phrase(),
            classes,
            example
        )
    }

    fn transitions_caption(&self) -> Rich {
        let (unseen, looping) = (Words(self.context.system).unseen(), self.looping());
        let names = text::listed(looping.iter().map(|class| name(BlockIndex(class.0))), 5);
        let detail = match (self.equivalence, looping.len()) {
            (Equivalence::Strong, _) => {
                rich!("Every step counts here, even one that stays in its class.")
            }
            (Equivalence::Stutter, _) => rich!(
                "The {} steps inside a class are dropped, so no class has such a loop.",
                unseen
            ),
            (_, 0) => rich!("No class is divergent, so none gets a {} loop.", unseen),
            (_, count) => rich!(
                "{} {} divergent, and so {} a {} loop.",
                names,
                plural(count, "is", "are"),
                plural(count, "keeps", "each keep"),
                unseen
            ),
        };
        // The loop of a divergent class comes from no highlighted step.
        let loop_count =
            if self.equivalence == Equivalence::StutterDiv { looping.len() } else { 0 };
        match self.quotient.system.transition_count() - loop_count {
            0 => rich!("No step of the model becomes a step between classes. {}", detail),
            count => rich!(
                "The highlighted steps become steps between classes, each drawn once: {} in all. \
                 {}",
                counted(count, "transition"),
                detail
            ),
        }
    }
}

//! Being the scheduler: a tree that the student grows, one leaf at a time.

use model::{ActionIndex, Budget, OutOfBudget, Ratio, StateIndex, ratio};
use protocol::{Choice, Figure, Mark, Rich, Scene, Turn, counted};
use scene::{rich, text};
use schedulers::{DELTA, Scheduler, TAU, probability};

use super::pictures::Tree;
use super::product::Product;
use super::subject::Subject;
use crate::by_hand::{Reply, Task, button, pick_one};
use crate::chance::chance;
use crate::drawing::Focus;

const MOST_NODES: usize = 40;
const MOST_INPUT_BUTTONS: usize = 24;

/// Each move of the student's is replayed for every step, so it must be quick.
pub(super) fn small_budget() -> Budget<'static> {
    Budget::normal().share(50)
}

/// The reply to a move that exhausts `small_budget`.
pub(super) fn reject_large_product() -> Reply {
    let caption = "That product is too large to follow by hand. Write the scheduler in the text.";
    Reply::wrong(caption.into(), Focus::default())
}

#[derive(Clone)]
pub(super) struct Builder<'a> {
    /// A wait gets a branch for whatever any of them can do.
    pub systems: Vec<&'a Subject<'a>>,
    pub scheduler: Scheduler,
    /// The leaves that are still to be decided. The last is the current one.
    pub open: Vec<StateIndex>,
}

impl<'a> Builder<'a> {
    pub fn new(systems: Vec<&'a Subject<'a>>) -> Self {
        Self { systems, scheduler: Scheduler::idle(), open: vec![Scheduler::ROOT] }
    }

    fn name(&self, node: StateIndex) -> Rich {
        text::name(&self.scheduler.nodes[node.index()].name)
    }

    pub fn send(&self, input: ActionIndex) -> Choice {
        Choice::new("send", [self.systems[0].alphabet().name(input)])
    }

    /// Carries a choice out, and says what it did. Nothing, if it makes no sense here.
    pub fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let (node, speech) = (*self.open.last()?, self.systems[0].speech());
        let (here, detail) = (self.name(node), choice.names.first());
        let (moves, caption) = match choice.verb.as_str() {
            "node" => return self.go_to(detail?),
            "stop" => {
                (Vec::new(), rich!("{} stays a leaf, and watches whatever is still to come.", here))
            }
            "send" => {
                let input = speech.0.named(detail?).filter(|&input| speech.0.is_input(input))?;
                (vec![(input, Ratio::ONE)], rich!("{} sends {}.", here, speech.action(input)))
            }
            "flip" => {
                let heads = formats::text::number(detail?)
                    .ok()
                    .filter(|heads| Ratio::ZERO < *heads && *heads < Ratio::ONE)?;
                let tails = Ratio::ONE - &heads;
                let caption = rich!(
                    "{} flips a coin, with {} and {} for its sides.",
                    here,
                    chance(&heads),
                    chance(&tails)
                );
                (vec![(TAU, heads), (TAU, tails)], caption)
            }
            "wait" => {
                let Ok(seen) = self.observations(node) else { return Some(reject_large_product()) };
                let listed = text::joined(seen.iter().map(|&action| speech.action(action)), " or ");
                (
                    seen.into_iter().map(|action| (action, Ratio::ONE)).collect(),
                    rich!("{} waits, and sees {}.", here, listed),
                )
            }
            _ => return None,
        };
        if !moves.is_empty() && self.scheduler.nodes.len() + moves.len() > MOST_NODES {
            return Some(Reply::wrong(
                format!(
                    "A tree made by hand has room for {MOST_NODES} nodes. Write a larger one in \
                     the text."
                )
                .into(),
                Focus::default(),
            ));
        }
        self.open.pop();
        let children: Vec<_> = moves
            .into_iter()
            .map(|(action, chance)| self.scheduler.grow(node, action, chance))
            .collect();
        self.open.extend(children.into_iter().rev());
        Some(Reply::noted(caption, Focus::default()))
    }

    fn go_to(&mut self, name: &str) -> Option<Reply> {
        let node = self
            .scheduler
            .indices()
            .find(|node| self.scheduler.nodes[node.index()].name == name)?;
        if !self.scheduler.moves(node).is_empty() {
            return Some(Reply::neutral(
                rich!(
                    "{} is decided already. Pick a leaf, or go back to change it.",
                    self.name(node)
                ),
                Focus::default(),
            ));
        }
        self.open.retain(|&other| other != node);
        self.open.push(node);
        Some(Reply::neutral(rich!("You are at {}.", self.name(node)), Focus::default()))
    }

    fn observations(&self, node: StateIndex) -> Result<Vec<ActionIndex>, OutOfBudget> {
        let (trace, budget, mut seen) =
            (self.scheduler.trace(node), &mut small_budget(), Vec::new());
        for system in &self.systems {
            let states = probability::states_after(&system.process, &trace, budget)?;
            seen.extend(
                states
                    .into_iter()
                    .flat_map(|state| system.process.observations(state))
                    .map(|one| one.action),
            );
        }
        seen.sort_by_key(|&action| (action == DELTA, action));
        seen.dedup();
        Ok(seen)
    }

    pub fn turn(&self, has_coins: bool) -> Option<Turn> {
        let (node, speech) = (*self.open.last()?, self.systems[0].speech());
        let prompt = match &self.scheduler.trace(node)[..] {
            [] => rich!("What does {} do? Nothing has happened yet.", self.name(node)),
            trace => rich!("What does {} do, after {}?", self.name(node), speech.trace(trace)),
        };
        let mut turn = pick_one(prompt, "node");
        turn.buttons.extend(
            speech
                .0
                .inputs()
                .take(MOST_INPUT_BUTTONS)
                .map(|input| button(rich!("Send {}", speech.action(input)), self.send(input))),
        );
        turn.buttons.push(button("Wait", Choice::plain("wait")));
        let coins = [("Flip a fair coin", ratio(1, 2)), ("Flip with 1/4", ratio(1, 4))]
            .into_iter()
            .filter(|_| has_coins);
        turn.buttons.extend(
            coins.map(|(label, heads)| button(label, Choice::new("flip", [heads.to_string()]))),
        );
        turn.buttons.push(button("Stop", Choice::plain("stop")));
        turn.buttons.extend(
            (self.scheduler.nodes.len() > 1).then(|| button("Start again", Choice::plain("again"))),
        );
        Some(turn)
    }

    /// Each system with the states that it may be in, and then the tree.
    pub fn figures(&self) -> Vec<Figure> {
        let current = self.open.last().copied();
        let system = |system: &&Subject| {
            let states = current.and_then(|node| {
                probability::states_after(
                    &system.process,
                    &self.scheduler.trace(node),
                    &mut small_budget(),
                )
                .ok()
            });
            system.figure(&Focus::on(&states.unwrap_or_default()))
        };
        let tree = Tree::new(&self.scheduler, self.systems[0].speech())
            .marked(current, Mark::Lit)
            .figure("scheduler", rich!("Your $G$"));
        self.systems
            .iter()
            .filter_map(system)
            .chain(tree.map(|tree| Figure { pickable: true, ..tree }))
            .collect()
    }
}

/// The student's tree, applied to the system as it grows.
pub(super) struct FreePlay<'a> {
    builder: Builder<'a>,
    product: Product,
}

impl<'a> FreePlay<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Result<Self, OutOfBudget> {
        Ok(Self {
            builder: Builder::new(vec![subject]),
            product: Product::new(&subject.process, &Scheduler::idle(), &mut small_budget())?,
        })
    }
}

impl Task for FreePlay<'_> {
    fn opening(&self) -> Reply {
        let caption = "You are the scheduler. At each leaf, send an input, wait for an output or \
                       flip a coin, and watch the product change.";
        Reply::neutral(caption.into(), Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        if choice.verb == "again" {
            *self = Self::new(self.builder.systems[0]).ok()?;
            return Some(self.opening());
        }
        let mut builder = self.builder.clone();
        let mut reply = builder.play(choice)?;
        let Ok(product) =
            Product::new(&builder.systems[0].process, &builder.scheduler, &mut small_budget())
        else {
            return Some(reject_large_product());
        };
        let state = if builder.open.is_empty() {
            "Your scheduler is complete, and gives"
        } else {
            "So far the runs fall into"
        };
        reply.caption.append(format!(" {state} {}.", counted(product.outcomes.len(), "class")));
        *self = Self { builder, product };
        Some(reply)
    }

    fn hint(&self, _: bool) -> Reply {
        self.opening()
    }

    fn solution(&self) -> Option<Choice> {
        self.builder.open.last().map(|_| Choice::plain("stop"))
    }

    fn turn(&self) -> Option<Turn> {
        self.builder.turn(true)
    }

    fn has_goal(&self) -> bool {
        false
    }

    fn scene(&self, _: &Focus) -> Scene {
        let (subject, whole) = (self.builder.systems[0], self.product.whole());
        let figures = self.builder.figures().into_iter().chain([self.product.figure(
            subject,
            &rich!("$G$"),
            &whole,
        )]);
        Scene {
            panels: vec![self.product.classes(subject, whole.flowed, None)],
            ..subject.context.scene("", Rich::default(), figures)
        }
    }
}

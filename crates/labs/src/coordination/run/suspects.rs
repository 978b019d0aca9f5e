//! The implementations that a student can put under test.

use coordination::execution::{Ending, Situation};
use coordination::{Fault, Implementation, Place, Plan, Sequence, is_input};
use model::{ActionIndex, Budget, Edge, OutOfBudget, Probabilistic, StateIndex};
use protocol::Rich;
use scene::rich;

use crate::chance;
use crate::coordination::subject::{Chosen, Subject};

/// In one menu.
pub(super) const MOST_CHOICES: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(super) enum Wanted {
    /// One on which the test goes wrong, if there is any among the correct and the shifted.
    Worst,
    Correct,
    Faulty(Place, Fault),
    /// It takes this edge at this hop of the path.
    Detour(usize, Edge),
}

pub(super) struct Suspect {
    pub implementation: Implementation,
    pub words: Rich,
    /// What a sound test would say.
    pub due: Ending,
    /// It is correct, and the ports see another branch than the path.
    pub is_off_path: bool,
    /// The first step in which a port gets other outputs than the path has.
    pub departure: Option<usize>,
}

/// An item of the menu: its value, its label and what it stands for.
type Item = (String, String, Wanted);

/// Declares the menu.
pub(super) fn select(subject: Subject, Chosen { path, plan, .. }: &Chosen) -> Wanted {
    let mut all = vec![
        ("worst".to_owned(), "The worst case".to_owned(), Wanted::Worst),
        ("correct".into(), "Correct".into(), Wanted::Correct),
    ];
    let places: Vec<_> = plan.sequence.places().take(MOST_CHOICES / 4).collect();
    all.extend(
        (1..=places.len()).flat_map(|end| faults(subject.model, &plan.sequence, &places[..end])),
    );
    let hops = subject.states_along(path).into_iter().zip(path).enumerate().take(MOST_CHOICES);
    all.extend(hops.flat_map(|(hop, (state, &edge))| detours(subject.model, hop, state, edge)));
    let choices = all.iter().map(|(value, label, _)| (value.clone(), label.clone())).collect();
    all[subject.context.select_quietly("implementation", "Implementation", choices, 0)].2
}

/// At the last of `places`. A value is like `?x1 forward`, with a count if the output came before.
fn faults(model: &Probabilistic, sequence: &Sequence, places: &[Place]) -> Vec<Item> {
    let place = places[places.len() - 1];
    let event = sequence.event(place);
    let name = match places.iter().filter(|&&other| sequence.event(other) == event).count() {
        1 => model.system.action_name(event.action).to_owned(),
        count => format!("{} ({count})", model.system.action_name(event.action)),
    };
    let rivals = ActionIndex::range(model.port_of.len()).filter(|&other| {
        other != event.action
            && model.port_of[other.index()] == Some(event.port)
            && !is_input(model, other)
    });
    let own = [
        (place.step + 1 < sequence.steps.len()).then_some(Fault::Forward),
        (place.step > 0).then_some(Fault::Back),
        Some(Fault::Missing),
    ];
    let item = |fault| {
        let (value, label) = fault_name(model, fault);
        (format!("{name} {value}"), format!("{name} {label}"), Wanted::Faulty(place, fault))
    };
    own.into_iter().flatten().chain(rivals.take(2).map(Fault::Wrong)).map(item).collect()
}

/// The other outputs of a state in which the path takes the output `due`.
fn detours(model: &Probabilistic, hop: usize, state: StateIndex, due: Edge) -> Vec<Item> {
    let is_output = |edge: Edge| !is_input(model, edge.action);
    let others = model.system.graph.edges(state).iter();
    let item = |&edge: &Edge| {
        let [from, to] = [state, edge.target].map(|state| model.system.state_name(state));
        let by = model.between(state, edge.target).nth(1);
        let by =
            by.map_or(String::new(), |_| format!(" by {}", model.system.action_name(edge.action)));
        let label = format!("Branches from {from} to {to}{by}, at hop {}", hop + 1);
        (format!("branch {} {to}{by}", hop + 1), label, Wanted::Detour(hop, edge))
    };
    others
        .filter(|&&edge| is_output(due) && edge != due && is_output(edge))
        .take(4)
        .map(item)
        .collect()
}

fn fault_name(model: &Probabilistic, fault: Fault) -> (String, String) {
    let (value, label) = match fault {
        Fault::Missing => ("missing", "is missing"),
        Fault::Forward => ("forward", "comes a step late"),
        Fault::Back => ("back", "comes a step early"),
        Fault::Wrong(other) => {
            return (
                format!("as {}", model.system.action_name(other)),
                format!("becomes {}", model.system.action_name(other)),
            );
        }
    };
    (value.into(), label.into())
}

pub(super) fn fault_in_words(
    subject: Subject,
    sequence: &Sequence,
    place: Place,
    fault: Fault,
) -> Rich {
    let (output, input) = (subject.event(sequence.event(place)), |step: usize| {
        subject.event(sequence.steps[step].input)
    });
    match fault {
        Fault::Missing => {
            rich!("This implementation omits {} from its answer to {}.", output, input(place.step))
        }
        Fault::Wrong(other) => rich!(
            "This implementation answers {} with {} in place of {}.",
            input(place.step),
            chance::action(subject.model, other),
            output
        ),
        Fault::Forward => rich!(
            "This implementation gives {} a step late: for {}, and not for {}.",
            output,
            input(place.step + 1),
            input(place.step)
        ),
        Fault::Back => rich!(
            "This implementation gives {} a step early: for {}, and not for {}.",
            output,
            input(place.step - 1),
            input(place.step)
        ),
    }
}

impl Suspect {
    pub fn new(
        subject: Subject,
        path: &[Edge],
        plan: &Plan,
        wanted: Wanted,
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        let sequence = &plan.sequence;
        let (implementation, words, due) = match wanted {
            Wanted::Worst => {
                let shift = plan.flaw(budget)?.and_then(|flaw| flaw.shift);
                return Self::new(
                    subject,
                    path,
                    plan,
                    shift.map_or(Wanted::Correct, |(place, fault)| Wanted::Faulty(place, fault)),
                    budget,
                );
            }
            Wanted::Correct => (
                Implementation::correct(sequence),
                "The implementation under test, or IUT, is correct.".into(),
                Ending::Accept,
            ),
            Wanted::Faulty(place, fault) => (
                Implementation::faulty(sequence, place, fault),
                fault_in_words(subject, sequence, place, fault),
                Ending::Fail,
            ),
            Wanted::Detour(hop, edge) => {
                let [taken, due] = [edge, path[hop]].map(|one| {
                    let action = chance::action(subject.model, one.action);
                    if edge.action == path[hop].action {
                        rich!("{} to {}", action, subject.state(one.target))
                    } else {
                        action
                    }
                });
                (
                    Implementation::detour(subject.model, path, hop, edge),
                    rich!(
                        "This implementation is correct, and draws {} where the path has {}.",
                        taken,
                        due
                    ),
                    Ending::Accept,
                )
            }
        };
        let departure = implementation.departure(sequence);
        let departs = departure.is_some();
        let is_off_path = departs
            && (due == Ending::Accept
                || implementation.takes_another_branch(subject.model, sequence, budget)?);
        // Swapping two equal outputs, say, is no fault at all.
        Ok(Self {
            implementation,
            words,
            due: if departs { due } else { Ending::Accept },
            is_off_path,
            departure,
        })
    }

    /// Whether the run that led to `now` has come to the step of `departure`.
    pub fn has_departed(&self, now: &Situation) -> bool {
        self.departure.is_some_and(|step| step < now.inputs as usize)
    }

    /// Whether the run that led to `now` has taken another branch of the automaton.
    pub fn has_left_path(&self, now: &Situation) -> bool {
        self.is_off_path && self.has_departed(now)
    }
}

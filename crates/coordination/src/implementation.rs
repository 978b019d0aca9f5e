//! What an implementation under test does with the inputs of one sequence: right, faulty, or off the path.

use model::{ActionIndex, Budget, Edge, OutOfBudget, Probabilistic, StateIndex};
use rustc_hash::FxHashSet;

use crate::sequence::events;
use crate::{Event, Sequence, is_input};

/// Of an output in a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub step: usize,
    pub transition: usize,
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Missing,
    /// Another output of the same port comes instead.
    Wrong(ActionIndex),
    /// It answers the next input.
    Forward,
    /// It answers the input before.
    Back,
}

/// The outputs that follow one input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    /// Queued at the instant of the input.
    pub at_once: Vec<Event>,
    /// Queued one batch after another, at any speed.
    pub batches: Vec<Vec<Event>>,
}

impl Response {
    /// What the ports get, each in its own order.
    fn seen(&self) -> Vec<Event> {
        let mut seen: Vec<_> =
            self.at_once.iter().chain(self.batches.iter().flatten()).copied().collect();
        seen.sort_by_key(|event| event.port);
        seen
    }
}

/// One response for each step.
#[derive(Clone, Debug, PartialEq)]
pub struct Implementation(pub Vec<Response>);

impl Sequence {
    pub fn places(&self) -> impl Iterator<Item = Place> + '_ {
        self.steps.iter().enumerate().flat_map(|(step, one)| {
            one.outputs.iter().enumerate().flat_map(move |(transition, outputs)| {
                (0..outputs.events.len()).map(move |index| Place { step, transition, index })
            })
        })
    }

    pub fn event(&self, Place { step, transition, index }: Place) -> Event {
        self.steps[step].outputs[transition].events[index]
    }

    /// Every way to move one output to a neighbouring input.
    pub fn shifts(&self) -> impl Iterator<Item = (Place, Fault)> + '_ {
        self.places().flat_map(|place| {
            let (forward, back) = (
                (place.step + 1 < self.steps.len()).then_some(Fault::Forward),
                (place.step > 0).then_some(Fault::Back),
            );
            forward.into_iter().chain(back).map(move |fault| (place, fault))
        })
    }
}

impl Implementation {
    pub fn correct(sequence: &Sequence) -> Self {
        let batches = sequence
            .steps
            .iter()
            .map(|step| step.outputs.iter().map(|outputs| outputs.events.clone()).collect());
        Self(batches.map(|batches| Response { at_once: Vec::new(), batches }).collect())
    }

    pub fn faulty(
        sequence: &Sequence,
        Place { step, transition, index }: Place,
        fault: Fault,
    ) -> Self {
        let Self(mut responses) = Self::correct(sequence);
        let batch = &mut responses[step].batches[transition];
        let event = batch.remove(index);
        match fault {
            Fault::Missing => {}
            Fault::Wrong(action) => batch.insert(index, Event { action, ..event }),
            Fault::Forward => responses[step + 1].batches.insert(0, vec![event]),
            // Were it free to lag, no tester could tell it from a correct one.
            Fault::Back => {
                let Response { at_once, batches } = &mut responses[step - 1];
                batches.last_mut().unwrap_or(at_once).push(event);
            }
        }
        responses[step].batches.retain(|batch| !batch.is_empty());
        Self(responses)
    }

    /// A correct one that takes the output edge `instead` at a hop of the path. From there it takes
    /// the path's outputs where it can, and otherwise the likeliest.
    pub fn detour(model: &Probabilistic, path: &[Edge], hop: usize, instead: Edge) -> Self {
        let (mut responses, mut state) = (Vec::<Response>::new(), Some(model.initial()));
        let starts = (0..path.len()).filter(|&at| is_input(model, path[at].action));
        for start in starts {
            let (mut response, mut visited) = (Response::default(), Vec::new());
            let inputs = state
                .into_iter()
                .flat_map(|state| model.leaving(state))
                .filter(|one| one.action == path[start].action);
            state = inputs.max_by_key(|one| one.target == path[start].target).map(|one| one.target);
            let end = (start + 1..path.len())
                .find(|&at| is_input(model, path[at].action))
                .unwrap_or(path.len());
            while let Some(here) = state {
                let at = start + 1 + visited.len();
                let is_on_path =
                    path.get(at - 1).is_some_and(|edge| edge.target == here) && at <= end;
                let likeliest = || {
                    let outputs = model
                        .leaving(here)
                        .filter(|one| !is_input(model, one.action) && !visited.contains(&here));
                    outputs
                        .max_by_key(|one| one.probability)
                        .map(|one| Edge { action: one.action, target: one.target })
                };
                let edge = if at == hop && is_on_path {
                    Some(instead)
                } else if is_on_path {
                    path[..end].get(at).copied()
                } else {
                    likeliest()
                };
                let Some(edge) = edge else { break };
                response.batches.push(events(model, edge.action));
                visited.push(here);
                state = Some(edge.target);
            }
            responses.push(response);
        }
        Self(responses)
    }

    /// The first step in which a port gets anything else than the sequence says.
    pub fn departure(&self, sequence: &Sequence) -> Option<usize> {
        self.0
            .iter()
            .zip(&Self::correct(sequence).0)
            .position(|(given, due)| given.seen() != due.seen())
    }

    /// Whether the automaton allows what the ports get, up to and including its departure.
    pub fn takes_another_branch(
        &self,
        model: &Probabilistic,
        sequence: &Sequence,
        budget: &mut Budget,
    ) -> Result<bool, OutOfBudget> {
        let Some(departure) = self.departure(sequence) else { return Ok(false) };
        let mut states = vec![model.initial()];
        for (step, response) in sequence.steps.iter().zip(&self.0).take(departure + 1) {
            let inputs = states
                .iter()
                .flat_map(|&state| model.leaving(state))
                .filter(|one| one.action == step.input.action);
            states =
                at_rest(model, inputs.map(|one| (one.target, response.seen())).collect(), budget)?;
        }
        Ok(!states.is_empty())
    }
}

/// The states that may wait for an input, once the outputs that are still owed have been given.
fn at_rest(
    model: &Probabilistic,
    mut open: Vec<(StateIndex, Vec<Event>)>,
    budget: &mut Budget,
) -> Result<Vec<StateIndex>, OutOfBudget> {
    let (mut seen, mut resting) = (FxHashSet::default(), Vec::new());
    while let Some((state, owed)) = open.pop() {
        if !seen.insert((state, owed.iter().map(|event| event.action).collect::<Vec<_>>())) {
            continue;
        }
        let mut leaving = model.leaving(state).peekable();
        // The first term is for the entry in `seen`, in bytes.
        budget.spend(60 + 4 * owed.len() + (owed.len() + 16) * leaving.clone().count())?;
        if owed.is_empty()
            && (leaving.peek().is_none() || leaving.clone().any(|one| is_input(model, one.action)))
        {
            resting.push(state);
        }
        let paid = |mut owed: Vec<Event>, event: Event| {
            let first = owed.iter().position(|due| due.port == event.port)?;
            (owed.remove(first) == event).then_some(owed)
        };
        let outputs = leaving.filter(|one| !is_input(model, one.action));
        open.extend(outputs.filter_map(|one| {
            Some((one.target, events(model, one.action).into_iter().try_fold(owed.clone(), paid)?))
        }));
    }
    Ok(resting)
}

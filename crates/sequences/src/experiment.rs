//! The experiment of section 5: how many random partial machines have an ADS or a PDS?
//!
//! A machine is drawn uniformly from the complete, strongly connected ones that have an ADS (and so
//! are minimal). Then it loses transitions, except those whose loss would disconnect it.

use model::random::Random;
use model::{InputIndex, OutputIndex, Response, StateIndex, Table};

use crate::pds::{self, Strategy};
use crate::splitting::SplittingTree;
use crate::{Budget, OutOfBudget, depth_of};

/// A class of machines has as many outputs as inputs. Sets of states, and of responses, fit a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Class {
    pub inputs: u32,
    pub states: u32,
}

pub const CLASSES: [Class; 4] = [
    Class { inputs: 2, states: 9 },
    Class { inputs: 2, states: 17 },
    Class { inputs: 3, states: 9 },
    Class { inputs: 3, states: 17 },
];

/// Both draw from the same distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampler {
    /// Draws every transition at random until the machine is fit.
    Rejection,
    /// A machine with an ADS has an input that merges no two states, and few random ones do. So one
    /// input is drawn to be such. A machine with k of them can arise in k ways, and is therefore
    /// kept with chance 1/k.
    ValidFirst,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    /// K attempts, each on a random state and input, with K uniform from n to np. The paper deletes
    /// K transitions, which mostly cannot be done without disconnecting the machine.
    Paper,
    /// This percentage of the transitions, or as many as can go.
    Share(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// Of the tree that Lee–Yannakakis gives.
    pub ads_depth: Option<usize>,
    pub pds_length: Result<Option<usize>, OutOfBudget>,
}

pub fn trial(class: Class, sampler: Sampler, loss: Loss, random: &mut Random) -> Outcome {
    let mut table = complete_machine(class, sampler, random);
    lose_transitions(&mut table, loss, random);
    let tree = SplittingTree::new(&table, &mut (), &|_| {});
    let pds = pds::find(&table, tree.has_ads(), Strategy::Shortest, &mut Budget::normal());
    Outcome {
        ads_depth: tree.has_ads().then(|| depth_of(&table, |states| tree.input_for(states))),
        pds_length: pds.map(|inputs| inputs.map(|inputs| inputs.len())),
    }
}

pub fn complete_machine(class: Class, sampler: Sampler, random: &mut Random) -> Table {
    let mut table = Table::undefined(class.states as usize, class.inputs as usize);
    loop {
        let forced =
            (sampler == Sampler::ValidFirst).then(|| InputIndex(random.below(class.inputs)));
        let valid = table
            .inputs()
            .filter(|&input| draw_input(&mut table, input, forced == Some(input), random))
            .count() as u32;
        let is_kept = valid > 0 && (forced.is_none() || random.below(valid) == 0);
        if is_kept
            && is_strongly_connected(&table)
            && SplittingTree::new(&table, &mut (), &|_| {}).has_ads()
        {
            return table;
        }
    }
}

/// Draws one input's responses, all different if `distinct`. Returns whether they are.
fn draw_input(table: &mut Table, input: InputIndex, distinct: bool, random: &mut Random) -> bool {
    let (states, outputs) = (table.state_count() as u32, table.input_count() as u32);
    let mut used = 0u64;
    for state in table.states() {
        let mut draws = std::iter::repeat_with(|| random.below(states * outputs));
        let code = draws.find(|code| !distinct || used >> code & 1 == 0).unwrap_or(0);
        used |= 1 << code;
        table.set(
            state,
            input,
            Some(Response {
                output: OutputIndex(code / states),
                target: StateIndex(code % states),
            }),
        );
    }
    used.count_ones() == states
}

/// For each state, its neighbours as bits.
type Neighbours = [u32; 32];

fn successors(table: &Table, state: StateIndex) -> u32 {
    table.leaving(state).fold(0, |bits, (_, response)| bits | 1 << response.target.0)
}

fn reached(neighbours: &Neighbours, from: StateIndex) -> u32 {
    let (mut seen, mut done) = (1u32 << from.0, 0);
    while seen != done {
        let state = (seen & !done).trailing_zeros();
        done |= 1 << state;
        seen |= neighbours[state as usize];
    }
    seen
}

fn is_strongly_connected(table: &Table) -> bool {
    let (mut forwards, mut backwards) = ([0; 32], [0; 32]);
    for (source, _, Response { target, .. }) in table.transitions() {
        forwards[source.index()] |= 1 << target.0;
        backwards[target.index()] |= 1 << source.0;
    }
    [forwards, backwards]
        .iter()
        .all(|way| reached(way, StateIndex(0)).count_ones() as usize == table.state_count())
}

pub fn lose_transitions(table: &mut Table, loss: Loss, random: &mut Random) {
    let (states, inputs) = (table.state_count() as u32, table.input_count() as u32);
    let mut forwards = [0; 32];
    table.states().for_each(|state| forwards[state.index()] = successors(table, state));
    // The machine stays strongly connected exactly if the source still reaches the target.
    let mut try_delete = |cell: u32| {
        let (state, input) = (StateIndex(cell / inputs), InputIndex(cell % inputs));
        let Some(response) = table.get(state, input) else { return false };
        table.set(state, input, None);
        forwards[state.index()] = successors(table, state);
        let is_spared = reached(&forwards, state) >> response.target.0 & 1 == 0;
        if is_spared {
            table.set(state, input, Some(response));
            forwards[state.index()] |= 1 << response.target.0;
        }
        !is_spared
    };
    let cells = states * inputs;
    match loss {
        Loss::Paper => (0..states + random.below(cells - states + 1))
            .for_each(|_| _ = try_delete(random.below(cells))),
        Loss::Share(percent) => {
            let mut untried: Vec<_> = (0..cells).collect();
            let order =
                (1..=cells).rev().map(|left| untried.swap_remove(random.below(left) as usize));
            order
                .filter(|&cell| try_delete(cell))
                .take(((cells * percent + 50) / 100) as usize)
                .for_each(drop);
        }
    }
}

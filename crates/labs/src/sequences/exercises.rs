//! Exercises: random partial machines, kept only if they hold the lesson of their level.

use model::Machine;
use model::random::{self, Random};
use sequences::pds::{self, Strategy};
use sequences::{Budget, Invalid, Shortest, apply, checking};

use crate::topic::{Drawn, ExerciseKind};

pub(super) const KINDS: &[ExerciseKind] = &[
    ExerciseKind {
        heading: [
            "sequences/valid",
            "Is this input valid?",
            "Spot the inputs that are undefined, or that merge two states.",
        ],
        activity: "sequences/ads",
        draw: valid,
    },
    ExerciseKind {
        heading: [
            "sequences/ads",
            "Build an ADS",
            "Choose each node's input, and compare your depth with the least.",
        ],
        activity: "sequences/ads",
        draw: ads,
    },
    ExerciseKind {
        heading: [
            "sequences/pds",
            "Find a PDS",
            "One sequence that every state answers differently.",
        ],
        activity: "sequences/pds",
        draw: preset,
    },
    ExerciseKind {
        heading: [
            "sequences/guess",
            "Name the hidden state",
            "Send inputs to a black box until you are sure.",
        ],
        activity: "sequences/guess",
        draw: guess,
    },
];

/// Strongly connected and partial, with an input that is a trap from the start.
fn machine(random: &mut Random, level: u8) -> Option<Machine> {
    let machine =
        random::machine(random, [[4, 2, 2], [5, 2, 2], [6, 3, 2]][usize::from(level) - 1], 12);
    let (table, states): (_, Vec<_>) = (&machine.table, machine.table.states().collect());
    let has_trap = table.inputs().any(|input| apply(table, &states, input).is_err());
    let uses_all = table
        .inputs()
        .all(|input| states.iter().filter(|&&state| table.get(state, input).is_some()).count() > 2);
    (has_trap && uses_all && !table.is_complete() && checking::is_strongly_connected(table))
        .then_some(Machine { name: "exercise".into(), ..machine })
}

fn drawn(machine: Machine) -> Drawn {
    Drawn { text: formats::text::write_machine(&machine), options: Vec::new() }
}

/// The least depth of an ADS that needs more than one input.
fn depth(machine: &Machine) -> Option<usize> {
    let ads = Shortest::decide(machine, &mut Budget::normal())
        .ok()?
        .policy()?
        .grow_ads(&machine.table)?;
    ads.nodes
        .iter()
        .any(|node| node.input.is_some() && node.input != ads.nodes[0].input)
        .then(|| ads.depth())
}

fn valid(random: &mut Random, level: u8) -> Option<Drawn> {
    let machine = machine(random, level)?;
    let (table, states): (_, Vec<_>) = (&machine.table, machine.table.states().collect());
    let merges = table
        .inputs()
        .any(|input| matches!(apply(table, &states, input), Err(Invalid::Merges(..))));
    merges.then(|| Drawn { options: vec![("task", "judge".into())], ..drawn(machine) })
}

fn ads(random: &mut Random, level: u8) -> Option<Drawn> {
    machine(random, level)
        .filter(|machine| depth(machine) == Some(usize::from(level) + 1))
        .map(drawn)
}

fn preset(random: &mut Random, level: u8) -> Option<Drawn> {
    let machine = machine(random, level).filter(|machine| depth(machine).is_some())?;
    let inputs =
        pds::find(&machine.table, true, Strategy::Shortest, &mut Budget::normal()).ok()??;
    (inputs.len() == usize::from(level) + 2 && inputs.iter().any(|&input| input != inputs[0]))
        .then(|| drawn(machine))
}

fn guess(random: &mut Random, level: u8) -> Option<Drawn> {
    machine(random, level)
        .filter(|machine| depth(machine).is_some_and(|depth| depth > usize::from(level)))
        .map(drawn)
}

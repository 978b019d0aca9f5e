//! Refuses, before any of it is written, a file that would be too large to read back.
//!
//! A model can be far smaller than its text: a product does not store the names of its states, and
//! every transition repeats two of them.

use model::{MAX_TRANSITIONS, Machine, StateIndex, StateNames, TransitionSystem};
use protocol::{Failure, Format, MAX_FILE_BYTES};

use crate::source::too_many_transitions;
use crate::{dot, text};

/// What a format writes besides names, in bytes.
struct Overhead {
    per_state: u64,
    per_transition: u64,
}

/// A running estimate, which fails as soon as it passes the limit.
struct Estimate {
    format: Format,
    bytes: u64,
}

impl Estimate {
    fn add(&mut self, bytes: u64) -> Result<(), Failure> {
        self.bytes += bytes;
        if self.bytes <= MAX_FILE_BYTES as u64 {
            return Ok(());
        }
        Err(Failure::new(format!(
            "Written as .{}, this model is over the limit of {} MB for a file.",
            self.format.extension(),
            MAX_FILE_BYTES / 1_000_000
        )))
    }

    fn measure_name(&self, name: &str) -> u64 {
        match self.format {
            Format::Model => text::quoted(name).len() as u64,
            Format::Dot => dot::escape_item(name).len() as u64,
            Format::Aut | Format::Kiss2 => name.len() as u64,
        }
    }

    fn measure_names(&self, names: &[String]) -> Vec<u64> {
        names.iter().map(|name| self.measure_name(name)).collect()
    }

    fn measure_state(&self, names: &StateNames, state: StateIndex) -> u64 {
        match names {
            _ if self.format == Format::Aut => count_digits(state),
            StateNames::Numbered => count_digits(state),
            _ => self.measure_name(&names.get(state)),
        }
    }

    fn get_overhead(&self) -> Overhead {
        match self.format {
            Format::Model => Overhead { per_state: 3, per_transition: 10 },
            Format::Dot => Overhead { per_state: 16, per_transition: 21 },
            Format::Aut | Format::Kiss2 => Overhead { per_state: 0, per_transition: 7 },
        }
    }
}

fn count_digits(state: StateIndex) -> u64 {
    u64::from(state.0.max(1).ilog10()) + 1
}

pub(crate) fn check_system_size(system: &TransitionSystem, format: Format) -> Result<(), Failure> {
    let mut estimate = Estimate { format, bytes: 0 };
    let Overhead { per_state, per_transition } = estimate.get_overhead();
    estimate.add(per_transition * system.transition_count() as u64)?;
    let action_bytes = estimate.measure_names(&system.actions);
    let mut degrees = vec![0u32; system.state_count()];
    for (source, edge) in system.graph.transitions() {
        degrees[source.index()] += 1;
        degrees[edge.target.index()] += 1;
        estimate.add(action_bytes[edge.action.index()])?;
    }
    let measure_set = |set: &Vec<String>| estimate.measure_names(set).iter().sum();
    let set_bytes: Vec<u64> = system.label_sets.iter().map(measure_set).collect();
    for (state, degree) in system.states().zip(degrees) {
        let name = estimate.measure_state(&system.names, state);
        let (number, degree) = (count_digits(state), u64::from(degree));
        let bytes = match format {
            Format::Model => name * (1 + degree),
            Format::Dot => name + number * (1 + degree),
            Format::Aut | Format::Kiss2 => number * degree,
        };
        estimate.add(per_state + bytes + set_bytes[system.label_set(state).index()])?;
    }
    Ok(())
}

pub(crate) fn check_machine_size(machine: &Machine, format: Format) -> Result<(), Failure> {
    if machine.list_transitions().nth(MAX_TRANSITIONS).is_some() {
        return Err(Failure::new(too_many_transitions()));
    }
    let mut estimate = Estimate { format, bytes: 0 };
    let Overhead { per_transition, .. } = estimate.get_overhead();
    let states = machine.table.states();
    let state_bytes: Vec<_> =
        states.map(|state| estimate.measure_state(&machine.names, state)).collect();
    let output_bytes = estimate.measure_names(&machine.outputs);
    for (source, input, response) in machine.list_transitions() {
        let states = state_bytes[source.index()] + state_bytes[response.target.index()];
        let label = estimate.measure_name(input) + output_bytes[response.output.index()];
        estimate.add(per_transition + states + label)?;
    }
    Ok(())
}

//! Two ways to make a partial machine complete. One keeps the question of an ADS, and one does not.

use model::{
    InputIndex, Machine, OutputIndex, Response, StateIndex, StateNames, Table, fresh_name,
};

fn add_fresh(names: &mut Vec<String>, wanted: &str) -> usize {
    names.push(fresh_name(wanted, |name| names.iter().any(|taken| taken == name)));
    names.len() - 1
}

/// The complete machine of section 4. It has an ADS exactly when `machine` has one.
///
/// The second copy's states follow the first's, with primed names. The new input d is the last.
/// An undefined input, and d, lead to the second copy's first state.
pub fn two_copies(machine: &Machine) -> Machine {
    let (original, count) = (&machine.table, machine.table.state_count());
    let mut names: Vec<_> =
        original.states().map(|state| machine.names.get(state).into_owned()).collect();
    original.states().for_each(|state| _ = add_fresh(&mut names, &machine.names.get(state)));
    let (mut inputs, mut outputs) = (machine.inputs.clone(), machine.outputs.clone());
    let d = InputIndex::new(add_fresh(&mut inputs, "d"));
    let [y, y1, y2] = ["y", "y1", "y2"].map(|name| OutputIndex::new(add_fresh(&mut outputs, name)));
    let (mut table, sink) = (Table::undefined(2 * count, inputs.len()), StateIndex::new(count));
    for (offset, which) in [(0, y1), (count, y2)] {
        let copy = |state: StateIndex| StateIndex::new(offset + state.index());
        for state in original.states() {
            for input in original.inputs() {
                let copied = original
                    .get(state, input)
                    .map(|response| Response { target: copy(response.target), ..response });
                table.set(
                    copy(state),
                    input,
                    copied.or(Some(Response { output: y, target: sink })),
                );
            }
            table.set(copy(state), d, Some(Response { output: which, target: sink }));
        }
    }
    if original.has_dont_care_bits() {
        table.set_output_patterns(&outputs);
    }
    // The second copy is drawn as the first is, to the right of it.
    let across = || machine.pins.values().map(|pin| pin.0);
    let shift = across().fold(f64::MIN, f64::max) - across().fold(f64::MAX, f64::min) + 3.0;
    let twins = machine
        .pins
        .iter()
        .map(|(state, &(x, y))| (StateIndex::new(count + state.index()), (x + shift, y)));
    let pins = machine.pins.clone().into_iter().chain(twins).collect();
    let name = format!("{}_doubled", machine.name);
    Machine {
        name,
        names: StateNames::Listed(names).into(),
        inputs,
        outputs,
        table,
        pins,
        rows: None,
        ..machine.clone()
    }
}

/// The usual completeness assumption: each missing transition is a self-loop with a null output.
pub fn with_null_loops(machine: &Machine) -> Machine {
    let mut completed =
        Machine { name: format!("{}_completed", machine.name), rows: None, ..machine.clone() };
    let output = OutputIndex::new(add_fresh(&mut completed.outputs, "ε"));
    for target in machine.table.states() {
        for input in
            machine.table.inputs().filter(|&input| machine.table.get(target, input).is_none())
        {
            completed.table.set(target, input, Some(Response { output, target }));
        }
    }
    completed
}

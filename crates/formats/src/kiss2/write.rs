//! A machine as KISS2. A machine of bit patterns is written as its own rows. The names of any other
//! are encoded in binary, and comments keep them.

use std::fmt::Write;

use model::{Machine, StateIndex};

use super::names::{HEADER, write_comment};
use super::{EMPTY_PATTERN, Row};

pub(crate) fn write(machine: &Machine) -> String {
    let mut out = String::new();
    let Some(rows) = &machine.rows else {
        let _ = writeln!(out, "{HEADER}");
        write_encoded(&mut out, machine);
        return out;
    };
    let output_width = machine.outputs.first().map_or(1, |name| to_bits(name).len());
    let unspecified = "-".repeat(output_width);
    let mut table = Vec::new();
    for row in rows.iter() {
        let output =
            row.response.map(|response| to_bits(&machine.outputs[response.output.index()]));
        table.push(Row {
            input: to_bits(&row.input),
            source: row.source,
            target: row.response.map(|response| response.target),
            output: output.unwrap_or(&unspecified),
        });
    }
    write_table(&mut out, machine, &table);
    out
}

fn to_bits(name: &str) -> &str {
    if name == EMPTY_PATTERN { "" } else { name }
}

fn write_encoded(out: &mut String, machine: &Machine) {
    let inputs = encode_names(&machine.inputs, true);
    let outputs = encode_names(&machine.outputs, false);
    // Codes that no input got repeat the last, so that a complete machine is complete in any tool.
    let last_input = machine.table.inputs().last();
    let coded_inputs: Vec<_> =
        inputs.iter().zip(machine.table.inputs().chain(last_input.into_iter().cycle())).collect();
    for (code, input) in &coded_inputs {
        write_comment(out, "input", code, &machine.inputs[input.index()]);
    }
    for (code, name) in outputs.iter().zip(&machine.outputs) {
        write_comment(out, "output", code, name);
    }
    let mut rows = Vec::new();
    for state in machine.table.states() {
        for &(code, input) in &coded_inputs {
            let Some(response) = machine.table.get(state, input) else { continue };
            let output = &outputs[response.output.index()];
            rows.push(Row {
                input: code,
                source: Some(state),
                target: Some(response.target),
                output,
            });
        }
    }
    write_table(out, machine, &rows);
}

/// A code for each of `names`: the names themselves if all are bit vectors of one width, and
/// otherwise their indices in binary. With `has_spare_codes`, the unused indices follow.
fn encode_names(names: &[String], has_spare_codes: bool) -> Vec<String> {
    // An ordinary `-` is no don't-care bit, so a name that has one is encoded.
    let is_vector = |name: &String| {
        !name.is_empty() && name.len() == names[0].len() && name.chars().all(|c| "01".contains(c))
    };
    if names.iter().all(is_vector) {
        return names.to_vec();
    }
    let width = (names.len().max(2) - 1).ilog2() as usize + 1;
    let code_count = if has_spare_codes { 1 << width } else { names.len() };
    (0..code_count).map(|index| format!("{index:0width$b}")).collect()
}

/// The states' names, or `s0`, `s1`, … with comments if KISS2 cannot hold one of them.
fn encode_states(out: &mut String, machine: &Machine) -> Vec<String> {
    let mut names: Vec<_> =
        machine.table.states().map(|state| machine.names.get(state).into_owned()).collect();
    // Without input bits, a state starts its line, where a dot would start a directive.
    let is_unwritable = |name: &String| {
        name.is_empty()
            || name == "*"
            || name.starts_with('.')
            || name.contains(|c: char| c == '#' || c.is_whitespace())
    };
    if names.iter().any(is_unwritable) {
        for (index, name) in names.iter_mut().enumerate() {
            let code = format!("s{index}");
            write_comment(out, "state", &code, name);
            *name = code;
        }
    }
    names
}

fn write_table(out: &mut String, machine: &Machine, rows: &[Row]) {
    let names = encode_states(out, machine);
    let get_name = |state: Option<StateIndex>| state.map_or("*", |state| &names[state.index()]);
    let (input_width, output_width) =
        rows.first().map_or((1, 1), |row| (row.input.len(), row.output.len()));
    let mut is_listed = vec![false; names.len()];
    for state in rows.iter().flat_map(|row| [row.source, row.target]).flatten() {
        is_listed[state.index()] = true;
    }
    // A row with no next state keeps a state that is in no other row.
    let unspecified = "-".repeat(input_width.max(output_width));
    let isolated = machine.table.states().filter(|state| !is_listed[state.index()]);
    let placeholders: Vec<_> = isolated
        .map(|state| Row {
            input: &unspecified[..input_width],
            source: Some(state),
            target: None,
            output: &unspecified[..output_width],
        })
        .collect();
    let _ = writeln!(
        out,
        ".i {input_width}\n.o {output_width}\n.p {}\n.s {}\n.r {}",
        rows.len() + placeholders.len(),
        names.len(),
        names[machine.initial.index()]
    );
    for Row { input, source, target, output } in rows.iter().chain(&placeholders) {
        let _ = writeln!(out, "{input} {} {} {output}", get_name(*source), get_name(*target));
    }
    out.push_str(".e\n");
}

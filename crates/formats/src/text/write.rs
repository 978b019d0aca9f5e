//! A system as model text that reads back the same, with its states in the same order.

use std::borrow::Cow;
use std::fmt::Write;

use model::{ActionIndex, Kind, Machine, StateIndex, TransitionSystem};

use super::lexer::is_name_char;
use super::statement::Heading;
use crate::written_actions;

const STATES_A_LINE: usize = 12;

/// A name as model text has it: bare if that reads back the same, and otherwise in quotes.
pub fn quoted(name: &str) -> Cow<'_, str> {
    let reads_as_tau = name == "τ" || (name != "tau" && name.eq_ignore_ascii_case("tau"));
    if !name.is_empty() && name.chars().all(is_name_char) && !reads_as_tau {
        return name.into();
    }
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")).into()
}

pub fn write(system: &TransitionSystem) -> String {
    let heading = if system.kind == Kind::Kripke { Heading::Kripke } else { Heading::Lts };
    let actions = written_actions(system, |name| name == "tau");
    let label = |action: ActionIndex| {
        (system.kind == Kind::Lts || action != ActionIndex::TAU)
            .then(|| quoted(&actions[action.index()]))
    };
    written(
        heading,
        "",
        system,
        system.graph.transitions().map(|(source, edge)| (source, edge.target, label(edge.action))),
    )
}

pub fn write_machine(machine: &Machine) -> String {
    let output = |name| if name == "-" { "-".into() } else { quoted(name) };
    let transitions = machine.list_transitions().map(|(source, input, response)| {
        let output = output(&machine.outputs[response.output.index()]);
        (source, response.target, Some(format!("{} / {output}", quoted(input)).into()))
    });
    let preamble = if machine.rows.is_some() { "  bits\n" } else { "" };
    written(Heading::Mealy, preamble, &machine.as_system(false), transitions)
}

pub(super) fn written<'a>(
    heading: Heading,
    preamble: &str,
    system: &TransitionSystem,
    transitions: impl Iterator<Item = (StateIndex, StateIndex, Option<Cow<'a, str>>)>,
) -> String {
    let name = |state: &StateIndex| quoted(&system.state_name(*state)).into_owned();
    let list = |states: &[StateIndex]| states.iter().map(name).collect::<Vec<_>>().join(", ");
    let mut out = format!("{} {}\n{preamble}", heading.keyword(), quoted(&system.name));
    let states: Vec<_> = system.states().collect();
    let alike = states.chunk_by(|&a, &b| system.label_set(a) == system.label_set(b));
    for line in alike.flat_map(|states| states.chunks(STATES_A_LINE)) {
        let labels: Vec<_> = system.labels(line[0]).iter().map(|label| quoted(label)).collect();
        let _ = match system.kind {
            Kind::Kripke => writeln!(out, "  {} : {{{}}}", list(line), labels.join(", ")),
            Kind::Lts => writeln!(out, "  state {}", list(line)),
        };
    }
    let _ = writeln!(out, "  init {}", list(&system.initial));
    for (source, target, label) in transitions {
        let _ = write!(out, "  {} -> {}", name(&source), name(&target));
        if let Some(label) = label {
            let _ = write!(out, " : {label}");
        }
        out.push('\n');
    }
    for (state, (x, y)) in &system.pins {
        let _ = writeln!(out, "  at {} ({x}, {y})", name(state));
    }
    out
}

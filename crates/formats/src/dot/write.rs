//! Any model as DOT that Graphviz accepts and that reads back the same, whatever the names hold.

use std::collections::BTreeMap;
use std::fmt::Write;

use model::{ActionIndex, Kind, Machine, StateIndex, TransitionSystem};

use super::label::EMPTY_NAME;
use super::system::SILENT_LABEL;
use super::{BITS_ATTRIBUTE, KIND_ATTRIBUTE, PIN_ATTRIBUTE, START, STATEMENTS_ATTRIBUTE};
use crate::brackets::has_balanced_brackets;
use crate::text::Listing;

fn write_header(name: &str, kind: &str) -> String {
    let name = quote(&escape(name, ""));
    format!("digraph {name} {{\n  {KIND_ATTRIBUTE}={kind};\n  rankdir=LR;\n")
}

fn write_start_marker(out: &mut String, number: usize, node: &str) {
    let _ = writeln!(out, "  {START}{number} [label=\"\", shape=none, width=0, height=0];");
    let _ = writeln!(out, "  {START}{number} -> {node};");
}

fn format_pin(pins: &BTreeMap<StateIndex, (f64, f64)>, state: StateIndex) -> String {
    let pin = pins.get(&state);
    pin.map(|(x, y)| format!(" [{PIN_ATTRIBUTE}=\"{x},{y}\"]")).unwrap_or_default()
}

/// Nodes go by number, since a label also shows the state's atomic propositions.
fn write_states(out: &mut String, system: &TransitionSystem) {
    let is_kripke = system.kind == Kind::Kripke;
    for state in system.states() {
        let name = system.state_name(state);
        let mut label = escape_line(&name, if is_kripke { "{}:|∅Ø" } else { "" });
        if is_kripke {
            let propositions: Vec<_> =
                system.labels(state).iter().map(|name| escape_item(name)).collect();
            let _ = write!(label, "\\n{{{}}}", propositions.join(", "));
        }
        let pin = format_pin(&system.pins, state);
        let _ = writeln!(out, "  s{} [label={}]{pin};", state.0, quote(&label));
    }
    for (number, state) in system.initial.iter().enumerate() {
        write_start_marker(out, number, &format!("s{}", state.0));
    }
}

pub(crate) fn write_system(system: &TransitionSystem) -> String {
    let is_kripke = system.kind == Kind::Kripke;
    let mut out = write_header(&system.name, if is_kripke { "kripke" } else { "lts" });
    write_states(&mut out, system);
    let format_label = |action| match (action, system.action_name(action)) {
        (ActionIndex::TAU, _) if is_kripke => String::new(),
        (ActionIndex::TAU, _) => format!(" [label=\"{SILENT_LABEL}\"]"),
        (_, SILENT_LABEL) => format!(" [label=\"{}\"]", escape(SILENT_LABEL, SILENT_LABEL)),
        (_, name) => format!(" [label={}]", quote(&escape_line(name, ""))),
    };
    let labels: Vec<_> = ActionIndex::range(system.actions.len()).map(format_label).collect();
    for (source, edge) in system.graph.transitions() {
        let label = &labels[edge.action.index()];
        let _ = writeln!(out, "  s{} -> s{}{label};", source.0, edge.target.0);
    }
    out + "}\n"
}

/// Edge labels are those of model text, and its other statements go into a graph attribute.
pub(crate) fn write_listing(listing: Listing) -> String {
    let mut out = write_header(&listing.system.name, listing.get_keyword());
    let lines = listing.preamble.lines().chain(listing.trailer.lines());
    let statements: Vec<_> = lines.map(|line| escape(line.trim(), "")).collect();
    if !statements.is_empty() {
        let _ = writeln!(out, "  {STATEMENTS_ATTRIBUTE}={};", quote(&statements.join("\\n")));
    }
    write_states(&mut out, listing.system);
    for (source, target, label) in listing.transitions {
        let label = quote(&escape(&label, ""));
        let _ = writeln!(out, "  s{} -> s{} [label={label}];", source.0, target.0);
    }
    out + "}\n"
}

pub(crate) fn write_machine(machine: &Machine) -> String {
    let format_node = |state| {
        let name = machine.names.get(state);
        quote(&escape_line(&name, if name.starts_with(START) { "_" } else { "" }))
    };
    let nodes: Vec<_> = machine.table.states().map(format_node).collect();
    let mut out = write_header(&machine.name, "mealy");
    if machine.rows.is_some() {
        let _ = writeln!(out, "  {BITS_ATTRIBUTE}=true;");
    }
    for (state, node) in machine.table.states().zip(&nodes) {
        let _ = writeln!(out, "  {node}{};", format_pin(&machine.pins, state));
    }
    write_start_marker(&mut out, 0, &nodes[machine.initial.index()]);
    let outputs: Vec<_> = machine.outputs.iter().map(|name| escape_item(name)).collect();
    for (source, input, response) in machine.list_transitions() {
        let label = format!("{} / {}", escape_item(input), outputs[response.output.index()]);
        let [source, target] = [source, response.target].map(|state| &nodes[state.index()]);
        let _ = writeln!(out, "  {source} -> {target} [label={}];", quote(&label));
    }
    out + "}\n"
}

/// For a name that shares a label with others: what the reader would take for a separator.
pub(crate) fn escape_item(name: &str) -> String {
    if name.is_empty() {
        return EMPTY_NAME.to_owned();
    }
    let mut special = String::from("/,|∅Ø");
    if !has_balanced_brackets(name) {
        special += "()[]{}";
    }
    if name.starts_with(['\'', '"']) {
        special += "'\"";
    }
    escape_line(name, &special)
}

/// As [`escape`], and keeps the white space that the reader would trim.
fn escape_line(text: &str, special: &str) -> String {
    if text.trim() == text {
        return escape(text, special);
    }
    let special = special.chars().chain(text.chars().filter(|c| c.is_whitespace()));
    let distinct: std::collections::BTreeSet<_> = special.collect();
    escape(text, &String::from_iter(distinct))
}

/// Graphviz reads backslash escapes and HTML entities inside quotes. `special` become entities too.
fn escape(text: &str, special: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if c == '\t' || special.contains(c) => _ = write!(out, "&#{};", u32::from(c)),
            '"' | '\\' => out.extend(['\\', c]),
            '&' => out.push_str("&amp;"),
            // Graphviz would copy it into its SVG, where XML forbids it.
            _ if c.is_control() => out.push('\u{FFFD}'),
            _ => out.push(c),
        }
    }
    out
}

/// Graphviz refuses a quoted string of over 16 kB unless it comes in pieces.
fn quote(escaped: &str) -> String {
    let (mut out, mut piece, mut is_escape) = (String::from('"'), 0, false);
    for c in escaped.chars() {
        out.push(c);
        (piece, is_escape) = (piece + 1, c == '\\' && !is_escape);
        if piece >= 2000 && !is_escape {
            out.push_str("\" + \"");
            piece = 0;
        }
    }
    out + "\""
}

//! KISS2 rows in other formats. Model text and DOT list a row as a transition `input / output`, and
//! have a marker that says that these names are bit patterns.

use model::{Machine, MachineBuilder, TransitionSystem};
use protocol::Diagnostic;

use super::{EMPTY_PATTERN, Row, classes};
use crate::source::shortened;

/// Replaces `MachineBuilder::finish` where the marker is present: each transition of `builder` is
/// read as a KISS2 row. `cells` is what the file's machines may still use of states times inputs.
/// `locate` reports an error at a transition's tag, or at `whole` for the machine.
pub(crate) fn build_pattern_machine<Tag: Copy>(
    builder: &MachineBuilder<Tag>,
    states: TransitionSystem,
    cells: &mut usize,
    whole: Tag,
    locate: impl Fn(Tag, String) -> Diagnostic,
) -> Result<Machine, Diagnostic> {
    let mut rows: Vec<Row> = Vec::new();
    let mut tags = Vec::new();
    for ((source, input, output, target), tag) in builder.transitions() {
        let locate_error = |message| locate(tag, message);
        let first = rows.first();
        let input = parse_pattern(input, first.map(|row| row.input)).map_err(locate_error)?;
        let output = parse_pattern(output, first.map(|row| row.output)).map_err(locate_error)?;
        rows.push(Row { input, source: Some(source), target: Some(target), output });
        tags.push(tag);
    }
    let get_line =
        |index: usize| locate(tags[index], String::new()).place.map_or(0, |place| place.line);
    let machine = classes::build_machine(&rows, states, *cells, &|_| {}).map_err(|error| {
        locate(error.row().map_or(whole, |index| tags[index]), error.format_message(get_line))
    })?;
    *cells -= machine.table.state_count() * machine.table.input_count();
    Ok(machine)
}

/// The bits of `name`. Returns an error unless they are as many as in `first`, the pattern in the
/// same position of the first transition.
fn parse_pattern<'a>(name: &'a str, first: Option<&str>) -> Result<&'a str, String> {
    let bits = if name == EMPTY_PATTERN { "" } else { name };
    if !Machine::is_pattern(bits) {
        return Err(format!("“{}” is no bit pattern. Use only 0, 1 and -.", shortened(name)));
    }
    match first {
        Some(first) if first.len() != bits.len() => Err(format!(
            "“{}” has width {}, but “{}” in the first transition has width {}.",
            shortened(name),
            bits.len(),
            shortened(first),
            first.len()
        )),
        _ => Ok(bits),
    }
}

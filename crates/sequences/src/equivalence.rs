//! Compares two machines on every sequence of input vectors, where their names are bit patterns.
//!
//! Their input classes need not agree, so for each reachable pair of states the space of vectors is
//! halved until every row of the two states covers a region or misses it.

use indexmap::IndexMap;
use model::{Machine, StateIndex};
use rustc_hash::FxBuildHasher;

use crate::cost::estimate_entry_cost;
use crate::{Budget, OutOfBudget};

#[derive(Clone, Debug, PartialEq)]
pub enum Comparison {
    /// They define the same sequences, and give the same output patterns.
    Equivalent,
    /// At the last input, one is undefined or the outputs differ.
    Different(Witness),
    /// No outputs differ, but at the last input one has a don't-care bit where the other has none.
    Overlapping(Witness),
    /// Their inputs are not all patterns of one width, or their outputs are not.
    Incomparable,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    pub inputs: Vec<String>,
    /// Each machine's output for the last of `inputs`, or `None` if that is undefined.
    pub outputs: [Option<String>; 2],
}

#[derive(Clone, Copy)]
struct Row<'a> {
    /// The index of its machine.
    side: usize,
    input: &'a str,
    output: &'a str,
    target: StateIndex,
}

/// For each pair of states, the index of the pair that it was reached from and the input.
type Pairs = IndexMap<[StateIndex; 2], (usize, String), FxBuildHasher>;

pub fn compare_machines(
    machines: [&Machine; 2],
    budget: &mut Budget,
) -> Result<Comparison, OutOfBudget> {
    let rows = [0, 1].map(|side| collect_rows(machines[side], side));
    let Some(width) = find_input_width(machines, &rows) else {
        return Ok(Comparison::Incomparable);
    };
    let mut pairs =
        Pairs::from_iter([(machines.map(|machine| machine.initial), (0, String::new()))]);
    let mut comparison = Comparison::Equivalent;
    let mut index = 0;
    while let Some((&[left, right], _)) = pairs.get_index(index) {
        let leaving = [&rows[0][left.index()][..], &rows[1][right.index()]].concat();
        for (input, matching) in divide_vectors(leaving, width, budget)? {
            let [left, right] = [0, 1].map(|side| join_rows(&matching, side));
            let outputs = [&left, &right].map(|response| Some(response.as_ref()?.0.clone()));
            let (Some(left), Some(right)) = (left, right) else {
                return Ok(Comparison::Different(build_witness(&pairs, index, input, outputs)));
            };
            if Machine::intersect_patterns(&left.0, &right.0).is_none() {
                return Ok(Comparison::Different(build_witness(&pairs, index, input, outputs)));
            }
            if left.0 != right.0 && comparison == Comparison::Equivalent {
                comparison =
                    Comparison::Overlapping(build_witness(&pairs, index, input.clone(), outputs));
            }
            pairs.entry([left.1, right.1]).or_insert((index, input));
        }
        index += 1;
    }
    Ok(comparison)
}

/// The rows of each state.
fn collect_rows(machine: &Machine, side: usize) -> Vec<Vec<Row<'_>>> {
    let mut rows = vec![Vec::new(); machine.table.state_count()];
    for (source, input, response) in machine.list_transitions() {
        let output = &machine.outputs[response.output.index()];
        rows[source.index()].push(Row { side, input, output, target: response.target });
    }
    rows
}

/// The number of input bits, or `None` if the machines are incomparable.
fn find_input_width(machines: [&Machine; 2], rows: &[Vec<Vec<Row>>; 2]) -> Option<usize> {
    let mut widths = None;
    for row in rows.iter().flatten().flatten() {
        // Without patterns a `-` is an ordinary name. The pattern of zero bits is named `ε`.
        let get_width = |name: &str| match name {
            "ε" => Some(0),
            _ if name.contains('-') && machines[row.side].rows.is_none() => None,
            _ => Machine::is_pattern(name).then_some(name.len()),
        };
        let row_widths = (get_width(row.input)?, get_width(row.output)?);
        if *widths.get_or_insert(row_widths) != row_widths {
            return None;
        }
    }
    Some(widths.map_or(0, |(input_width, _)| input_width))
}

/// Disjoint patterns for the vectors that match any of `rows`, each with the rows that it matches.
fn divide_vectors<'a>(
    rows: Vec<Row<'a>>,
    width: usize,
    budget: &mut Budget,
) -> Result<Vec<(String, Vec<Row<'a>>)>, OutOfBudget> {
    let mut regions = Vec::new();
    let mut open = vec![("-".repeat(width), rows)];
    while let Some((region, rows)) = open.pop() {
        budget.spend(estimate_entry_cost(width))?;
        budget.spend(rows.len().saturating_mul(size_of::<[u64; 6]>() + width / 4))?;
        let find_open_bit = |row: &Row| {
            region.bytes().zip(row.input.bytes()).position(|(a, b)| a == b'-' && b != b'-')
        };
        let Some(index) = rows.iter().find_map(find_open_bit) else {
            regions.push((region, rows));
            continue;
        };
        for (bit, opposite) in [("1", b'0'), ("0", b'1')] {
            let mut half = region.clone();
            half.replace_range(index..=index, bit);
            let matching = rows.iter().filter(|row| row.input.as_bytes()[index] != opposite);
            open.push((half, matching.copied().collect()));
        }
    }
    regions.retain(|(_, rows)| !rows.is_empty());
    Ok(regions)
}

/// The output and target that the `rows` of one `side` specify together.
fn join_rows(rows: &[Row], side: usize) -> Option<(String, StateIndex)> {
    let mut rows = rows.iter().filter(|row| row.side == side);
    let first = rows.next()?;
    let output = rows.try_fold(first.output.to_owned(), |output, row| {
        Machine::intersect_patterns(&output, row.output)
    })?;
    Some((output, first.target))
}

/// The inputs that reach the pair at `index`, followed by `last`.
fn build_witness(
    pairs: &Pairs,
    mut index: usize,
    last: String,
    outputs: [Option<String>; 2],
) -> Witness {
    let mut inputs = vec![last];
    while index > 0 {
        inputs.push(pairs[index].1.clone());
        index = pairs[index].0;
    }
    inputs.reverse();
    Witness { inputs, outputs }
}

//! Groups the input vectors that behave alike in every state, without listing all 2^i of them.
//!
//! Reading a vector bit by bit narrows the set of input patterns that match it. Vectors that leave
//! the same patterns so far can be followed together, so each level has only the distinct sets, as
//! bit sets.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use indexmap::{IndexMap, IndexSet};
use model::{
    InputIndex, Machine, OutputIndex, Progress, Report, Response, StateIndex, Table,
    TransitionSystem,
};
use protocol::grouped;
use rustc_hash::FxBuildHasher;

use super::{EMPTY_PATTERN, Row};
use crate::source::shortened;

/// In bytes, for the sets of one level and their cubes.
const MAX_LEVEL_BYTES: usize = 200_000_000;
/// In bytes, over all levels.
const MAX_WORK: usize = 10 * MAX_LEVEL_BYTES;

/// Distinct sets of patterns, each with one cube of the vectors that match exactly those.
struct Level {
    words: usize,
    bits: usize,
    sets: Vec<u64>,
    cubes: Vec<u8>,
    index: HashTable<u32>,
}

impl Level {
    fn new(words: usize, bits: usize) -> Self {
        Self { words, bits, sets: Vec::new(), cubes: Vec::new(), index: HashTable::new() }
    }

    fn iter(&self) -> impl Iterator<Item = (&[u64], &[u8])> {
        self.sets
            .chunks(self.words)
            .enumerate()
            .map(|(at, set)| (set, &self.cubes[at * self.bits..][..self.bits]))
    }

    fn add(&mut self, set: &[u64], cube: &[u8], last: Option<u8>) {
        let (sets, words, hash) = (&self.sets, self.words, FxBuildHasher.hash_one(set));
        let known = |&at: &u32| &sets[at as usize * words..][..words];
        if self.index.find(hash, |at| known(at) == set).is_none() {
            self.index.insert_unique(hash, (sets.len() / words) as u32, |at| {
                FxBuildHasher.hash_one(known(at))
            });
            self.sets.extend(set);
            self.cubes.extend(cube.iter().copied().chain(last));
        }
    }

    fn bytes(&self) -> usize {
        8 * self.sets.len() + self.cubes.len()
    }
}

fn build_set(patterns: &[&str], is_member: impl Fn(&str) -> bool) -> Vec<u64> {
    let mut set = vec![0; patterns.len().div_ceil(64).max(1)];
    for (index, pattern) in patterns.iter().enumerate() {
        set[index / 64] |= u64::from(is_member(pattern)) << (index % 64);
    }
    set
}

fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(at, &word)| {
        let rest = std::iter::successors((word != 0).then_some(word), |word| {
            Some(word & (word - 1)).filter(|&word| word != 0)
        });
        rest.map(move |word| 64 * at + word.trailing_zeros() as usize)
    })
}

/// Nothing, if there are too many.
fn matching_sets(patterns: &[&str], width: usize) -> Option<Level> {
    let all = build_set(patterns, |_| true);
    let (mut level, mut work) = (Level::new(all.len(), 0), 0);
    level.add(&all, &[], None);
    let mut halves = [all.clone(), all];
    for bit in 0..width {
        let allowing =
            b"10".map(|other| build_set(patterns, |pattern| pattern.as_bytes()[bit] != other));
        let mut next = Level::new(level.words, bit + 1);
        for (set, cube) in level.iter() {
            for (half, allowed) in halves.iter_mut().zip(&allowing) {
                half.iter_mut()
                    .zip(set.iter().zip(allowed))
                    .for_each(|(word, (one, other))| *word = one & other);
            }
            next.add(&halves[0], cube, Some(if halves[0] == halves[1] { b'-' } else { b'0' }));
            next.add(&halves[1], cube, Some(b'1'));
            if next.bytes() > MAX_LEVEL_BYTES {
                return None;
            }
        }
        work += next.bytes();
        level = (work <= MAX_WORK).then_some(next)?;
    }
    Some(level)
}

pub(super) enum GroupingError {
    TooManyCells,
    TooManyOverlaps,
    /// Two rows match one vector in `state`, and disagree. `rows` has their indices, ascending.
    Conflict {
        state: String,
        rows: [usize; 2],
        is_target_equal: bool,
    },
}

impl GroupingError {
    /// The index of the row to report the error on, or `None` for the whole table.
    pub fn row(&self) -> Option<usize> {
        if let Self::Conflict { rows, .. } = self { Some(rows[1]) } else { None }
    }

    /// `get_line` returns the line number of the row at an index.
    pub fn format_message(&self, get_line: impl Fn(usize) -> u32) -> String {
        match self {
            Self::TooManyCells => format!(
                "This table is over the limit: its states times its classes of input may come to \
                 {}.",
                grouped(Table::MAX_CELLS)
            ),
            Self::TooManyOverlaps => "This table is over the limit: its rows overlap in too many \
                                      ways. The sets of rows that one input can match may take \
                                      200 MB."
                .to_owned(),
            Self::Conflict { state, rows, is_target_equal } => {
                let subject = match rows.map(get_line) {
                    [first, second] if first == second => {
                        format!("Two transitions of line {first}")
                    }
                    [first, second] => format!("Lines {first} and {second}"),
                };
                let difference = if *is_target_equal { "outputs" } else { "next states" };
                let state = shortened(state);
                format!("{subject} overlap in state {state}, and give different {difference}.")
            }
        }
    }
}

/// The machine that `rows` define over `states`, with one input for each class of vectors.
/// `max_cells` limits its states times its classes.
pub(super) fn build_machine(
    rows: &[Row],
    states: TransitionSystem,
    max_cells: usize,
    report: Report,
) -> Result<Machine, GroupingError> {
    let mut columns = ColumnBuilder::new(rows, &states);
    let patterns: Vec<_> = columns.rows_by_pattern.keys().copied().collect();
    let width = rows.first().map_or(1, |row| row.input.len());
    let level = matching_sets(&patterns, width).ok_or(GroupingError::TooManyOverlaps)?;
    let mut table = Table::by_inputs(states.state_count());
    let mut inputs = Vec::new();
    let mut distinct: HashTable<(u64, InputIndex)> = HashTable::new();
    for (done, (set, cube)) in level.iter().enumerate() {
        let column = columns.build_column(set)?;
        let hash = FxBuildHasher.hash_one(column);
        let is_same = |&(other, input): &(u64, InputIndex)| {
            other == hash
                && table.states().all(|state| table.get(state, input) == column[state.index()])
        };
        if distinct.find(hash, is_same).is_none() {
            distinct.insert_unique(hash, (hash, InputIndex::new(inputs.len())), |&(hash, _)| hash);
            inputs.push(String::from_utf8_lossy(if width == 0 { b"-" } else { cube }).into_owned());
            if inputs.len() * column.len() > max_cells {
                return Err(GroupingError::TooManyCells);
            }
            table.push_input(column);
        }
        if done % (1 << 14) == 1 << 13 {
            report(Progress::Reading { bytes: done, total: level.index.len() });
        }
    }
    let ColumnBuilder { outputs, responses, .. } = columns;
    let outputs = outputs.into_iter().collect();
    let TransitionSystem { name, names, initial, pins, .. } = states;
    let initial = initial[0];
    let machine = Machine { name, names, inputs, outputs, initial, table, pins, rows: None };
    let rows = rows.iter().zip(responses);
    Ok(machine
        .with_pattern_rows(rows.map(|(row, response)| (row.source, to_name(row.input), response))))
}

fn to_name(pattern: &str) -> &str {
    if pattern.is_empty() { EMPTY_PATTERN } else { pattern }
}

/// Computes every state's response to the vectors that match a set of input patterns.
struct ColumnBuilder<'a> {
    rows: &'a [Row<'a>],
    states: &'a TransitionSystem,
    /// The response of each row by itself.
    responses: Vec<Option<Response>>,
    /// Rows without a next state are left out. They define nothing, so the classes and their names
    /// are the same in the formats that cannot list them.
    rows_by_pattern: IndexMap<&'a str, Vec<usize>, FxBuildHasher>,
    outputs: IndexSet<String, FxBuildHasher>,
    column: Vec<Option<Response>>,
}

impl<'a> ColumnBuilder<'a> {
    fn new(rows: &'a [Row<'a>], states: &'a TransitionSystem) -> Self {
        let mut outputs = IndexSet::default();
        let mut rows_by_pattern = IndexMap::<_, Vec<_>, _>::default();
        let mut responses = vec![None; rows.len()];
        for (index, row) in rows.iter().enumerate() {
            let Some(target) = row.target else { continue };
            let output = OutputIndex::new(outputs.insert_full(to_name(row.output).to_owned()).0);
            responses[index] = Some(Response { output, target });
            rows_by_pattern.entry(row.input).or_default().push(index);
        }
        let column = vec![None; states.state_count()];
        Self { rows, states, responses, rows_by_pattern, outputs, column }
    }

    fn build_column(&mut self, set: &[u64]) -> Result<&[Option<Response>], GroupingError> {
        self.column.fill(None);
        for &index in members(set).flat_map(|pattern| &self.rows_by_pattern[pattern]) {
            let Some(response) = self.responses[index] else { continue };
            let sources = match self.rows[index].source {
                Some(state) => state.index()..state.index() + 1,
                None => 0..self.column.len(),
            };
            for state in sources {
                self.column[state] = match self.column[state] {
                    Some(earlier) if earlier != response => {
                        let joint = join_responses(&mut self.outputs, earlier, response);
                        Some(joint.ok_or_else(|| self.find_conflict(set, state, index))?)
                    }
                    _ => Some(response),
                };
            }
        }
        Ok(&self.column)
    }

    /// The conflict in `state` between the row at `index` and another that matches `set`.
    fn find_conflict(&self, set: &[u64], state: usize, index: usize) -> GroupingError {
        let state = StateIndex::new(state);
        let row = &self.rows[index];
        let is_conflicting = |&other: &usize| {
            let other = &self.rows[other];
            other.source.is_none_or(|source| source == state)
                && (other.target != row.target
                    || Machine::intersect_patterns(other.output, row.output).is_none())
        };
        let matching = members(set).flat_map(|pattern| &self.rows_by_pattern[pattern]);
        let other = matching.copied().find(is_conflicting).unwrap_or(index);
        GroupingError::Conflict {
            state: self.states.state_name(state).into_owned(),
            rows: [other.min(index), other.max(index)],
            is_target_equal: self.rows[other].target == row.target,
        }
    }
}

/// The response that two overlapping rows specify together, or `None` if they disagree.
fn join_responses(
    outputs: &mut IndexSet<String, FxBuildHasher>,
    first: Response,
    second: Response,
) -> Option<Response> {
    if first.target != second.target {
        return None;
    }
    let joint = Machine::intersect_patterns(
        &outputs[first.output.index()],
        &outputs[second.output.index()],
    )?;
    Some(Response { output: OutputIndex::new(outputs.insert_full(joint).0), ..first })
}

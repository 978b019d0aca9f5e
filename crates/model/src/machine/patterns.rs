//! Inputs and outputs that are bit patterns, as in KISS2. A `-` is a don't-care bit, which may be
//! either value each time. So two outputs differ only if some bit is 0 in one and 1 in the other,
//! and "does not differ" is not transitive: `0-` overlaps both `00` and `01`.

use super::{Machine, Response, Table};
use crate::{OutputIndex, StateIndex};

/// One row of a KISS2 table.
#[derive(Clone, Debug, PartialEq)]
pub struct PatternRow {
    /// `None` for every state.
    pub source: Option<StateIndex>,
    pub input: Box<str>,
    /// `None` for a row that defines no transition.
    pub response: Option<Response>,
}

impl PatternRow {
    /// The row's transitions in a machine of `state_count` states.
    pub(super) fn expand(
        &self,
        state_count: usize,
    ) -> impl Iterator<Item = (StateIndex, &str, Response)> {
        let sources = self.source.map_or(0..state_count, |state| state.index()..state.index() + 1);
        sources.filter_map(|source| Some((StateIndex::new(source), &*self.input, self.response?)))
    }
}

/// The bits that are 0 and the bits that are 1, among 64 bits of a pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Masks {
    zeros: u64,
    ones: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct OutputPatterns {
    /// By output index, with `None` for a name that is no pattern. Empty if no pattern has a `-`.
    masks: Vec<Option<Vec<Masks>>>,
    has_overlaps: bool,
}

fn parse_masks(pattern: &str) -> Vec<Masks> {
    let mut words = vec![Masks::default(); pattern.len().div_ceil(64)];
    for (index, bit) in pattern.bytes().enumerate() {
        words[index / 64].zeros |= u64::from(bit == b'0') << (index % 64);
        words[index / 64].ones |= u64::from(bit == b'1') << (index % 64);
    }
    words
}

impl Table {
    /// Reads the outputs' `names` as bit patterns of one width. Call it once the table is filled.
    /// A name that is no pattern, or an output past the end of `names`, differs from all others.
    pub fn set_output_patterns(&mut self, names: &[String]) {
        self.patterns = OutputPatterns::default();
        if names.iter().any(|name| name.contains('-')) {
            let parse = |name: &String| Machine::is_pattern(name).then(|| parse_masks(name));
            self.patterns.masks = names.iter().map(parse).collect();
            self.patterns.has_overlaps = self.find_overlap();
        }
    }

    /// Whether no observed output can be both `first` and `second`.
    #[inline]
    pub fn outputs_differ(&self, first: OutputIndex, second: OutputIndex) -> bool {
        let masks = &self.patterns.masks;
        match (masks.get(first.index()), masks.get(second.index())) {
            (Some(Some(first)), Some(Some(second))) => {
                first.iter().zip(second).any(|(a, b)| a.zeros & b.ones | a.ones & b.zeros != 0)
            }
            _ => first != second,
        }
    }

    /// The number of 64-bit words that [`Self::outputs_differ`] reads for each output.
    pub fn pattern_word_count(&self) -> usize {
        self.patterns.masks.iter().flatten().next().map_or(1, Vec::len)
    }

    pub fn has_dont_care_bits(&self) -> bool {
        !self.patterns.masks.is_empty()
    }

    /// If false, the outputs for one input differ exactly when their indices do.
    #[inline]
    pub fn has_overlapping_outputs(&self) -> bool {
        self.patterns.has_overlaps
    }

    /// Whether some input has two distinct outputs that do not differ. Past `MAX_COMPARISONS` it
    /// returns true, which costs the algorithms speed and never correctness.
    fn find_overlap(&self) -> bool {
        const MAX_COMPARISONS: usize = 200_000_000;
        let word_count = self.pattern_word_count();
        let mut comparison_count = 0;
        let mut last_input = vec![None; self.patterns.masks.len()];
        let mut outputs = Vec::new();
        for input in self.inputs() {
            outputs.clear();
            for Response { output, .. } in self.states().filter_map(|state| self.get(state, input))
            {
                if last_input[output.index()].replace(input) == Some(input) {
                    continue;
                }
                comparison_count += outputs.len() * word_count;
                if comparison_count > MAX_COMPARISONS
                    || outputs.iter().any(|&other| !self.outputs_differ(output, other))
                {
                    return true;
                }
                outputs.push(output);
            }
        }
        false
    }
}

impl Machine {
    /// Marks the inputs and outputs as bit patterns. `rows` has the source, input pattern and
    /// response of each [`PatternRow`], and must define the same transitions as the table.
    pub fn with_pattern_rows<'a>(
        mut self,
        rows: impl IntoIterator<Item = (Option<StateIndex>, &'a str, Option<Response>)>,
    ) -> Self {
        let to_row = |(source, input, response): (_, &str, _)| PatternRow {
            source,
            input: input.into(),
            response,
        };
        self.rows = Some(rows.into_iter().map(to_row).collect());
        self.table.set_output_patterns(&self.outputs);
        self
    }

    /// Whether `name` consists of `0`, `1` and `-`.
    pub fn is_pattern(name: &str) -> bool {
        name.bytes().all(|bit| matches!(bit, b'0' | b'1' | b'-'))
    }

    /// The pattern of the vectors that match both `first` and `second`, or `None` if none does.
    pub fn intersect_patterns(first: &str, second: &str) -> Option<String> {
        let intersect_bits = |bits| match bits {
            ('-', bit) | (bit, '-') => Some(bit),
            (first, second) => (first == second).then_some(first),
        };
        first.chars().zip(second.chars()).map(intersect_bits).collect()
    }

    /// The index of the input class whose name has the same least vector as `pattern`. A stored
    /// move can name a class by a narrower pattern than its present name.
    pub(super) fn find_input_class(&self, pattern: &str) -> Option<usize> {
        self.rows.as_ref()?;
        let is_narrowed = |name: &String| {
            let mut bits = name.chars().zip(pattern.chars());
            name.len() == pattern.len() && bits.all(|(a, b)| a == b || (a, b) == ('-', '0'))
        };
        self.inputs.iter().position(is_narrowed)
    }
}

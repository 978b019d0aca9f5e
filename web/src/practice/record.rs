//! The stored record of one exercise, and how two records of it merge.

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Choice, Exercise, Score};
use serde::{Deserialize, Serialize};

/// The visit that holds the counts of a version-1 record, which has only a score.
const VERSION_1_VISIT: u32 = 0;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub exercise: Exercise,
    /// Its counts are the sums over `visits`. It is final once it is `finished`.
    pub score: Score,
    /// When `score` was last updated, as ISO 8601 in UTC.
    pub time: String,
    /// The counts of each page load, by a random id. They only grow, so a merge takes their maxima
    /// and counts nothing twice.
    #[serde(default)]
    visits: BTreeMap<u32, Counts>,
    /// A hash of each sequence of moves that this student made. Any other came with a link.
    #[serde(default)]
    sequences: BTreeSet<u32>,
    /// The hash of the sequence that finished the exercise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    finish: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub mistakes: u32,
    pub hints: u32,
}

/// What the engine made of the last move of a sequence.
pub struct MoveOutcome {
    /// Of that move alone.
    pub counts: Counts,
    pub score: Score,
}

/// FNV-1a. The hashes are stored, so this must not change.
fn hash_moves(moves: &[Choice]) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    for choice in moves {
        for word in [&choice.verb].into_iter().chain(&choice.names) {
            // UTF-8 never has the byte 0xFF.
            for byte in word.bytes().chain([0xff]) {
                hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            }
        }
    }
    hash
}

impl Record {
    pub fn new(exercise: Exercise, time: String) -> Self {
        Self {
            exercise,
            score: Score::default(),
            time,
            visits: BTreeMap::new(),
            sequences: BTreeSet::new(),
            finish: None,
        }
    }

    pub fn has_sequence(&self, moves: &[Choice]) -> bool {
        self.sequences.contains(&hash_moves(moves))
    }

    pub fn add_sequence(&mut self, moves: &[Choice]) {
        self.sequences.insert(hash_moves(moves));
    }

    /// Whether `score` is about `moves`, and not about a first attempt that they repeat.
    pub fn is_score_of(&self, moves: &[Choice]) -> bool {
        if self.score.finished {
            return self.finish == Some(hash_moves(moves));
        }
        moves.is_empty() || self.has_sequence(moves)
    }

    /// Counts the last of `moves`, unless the exercise is finished: the first finish stands.
    pub fn add_outcome(
        &mut self,
        visit: u32,
        moves: &[Choice],
        outcome: MoveOutcome,
        time: String,
    ) {
        if self.score.finished {
            return;
        }
        let mut visits = self.collect_visits();
        let counts = visits.entry(visit).or_default();
        counts.mistakes = counts.mistakes.saturating_add(outcome.counts.mistakes);
        counts.hints = counts.hints.saturating_add(outcome.counts.hints);
        self.score.finished = outcome.score.finished;
        self.score.revealed |= outcome.score.revealed;
        self.set_visits(visits);
        self.time = time;
        if self.score.finished {
            self.finish = Some(hash_moves(moves));
        }
    }

    /// Idempotent. The earlier finish stands, and nothing after it is counted.
    pub fn merge(self, other: Self) -> Self {
        let (earlier, later) = if other.time < self.time { (other, self) } else { (self, other) };
        if earlier.score.finished {
            let mut merged = earlier;
            merged.sequences.extend(later.sequences);
            return merged;
        }
        let mut visits = later.collect_visits();
        for (visit, earlier_counts) in earlier.collect_visits() {
            let counts = visits.entry(visit).or_default();
            counts.mistakes = counts.mistakes.max(earlier_counts.mistakes);
            counts.hints = counts.hints.max(earlier_counts.hints);
        }
        let mut merged = later;
        merged.set_visits(visits);
        merged.score.revealed |= earlier.score.revealed;
        merged.sequences.extend(earlier.sequences);
        merged
    }

    fn collect_visits(&self) -> BTreeMap<u32, Counts> {
        let mut visits = self.visits.clone();
        if visits.is_empty() {
            let Score { mistakes, hints, .. } = self.score;
            visits.insert(VERSION_1_VISIT, Counts { mistakes, hints });
        }
        visits
    }

    fn set_visits(&mut self, visits: BTreeMap<u32, Counts>) {
        let all_counts = || visits.values();
        self.score.mistakes =
            all_counts().map(|counts| counts.mistakes).fold(0, u32::saturating_add);
        self.score.hints = all_counts().map(|counts| counts.hints).fold(0, u32::saturating_add);
        self.visits = visits;
    }
}

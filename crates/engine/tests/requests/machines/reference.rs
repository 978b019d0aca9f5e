//! Facts about a small machine, from the definitions. Outputs are compared by their names.

use std::collections::BTreeSet;

use model::random::{self, Random};
use model::{InputIndex, Machine, Response, StateIndex};
use protocol::{Format, Link};

use crate::Client;

pub struct Reference {
    pub machine: Machine,
}

/// A partial machine in an activity. An odd `seed` gives one with don't-care bits.
pub fn open_random_machine(client: &mut Client, seed: u64, settings: &str) -> (Link, Reference) {
    let mut random = Random::new(seed);
    let state_count = 1 + random.below(4);
    let width = 1 + random.below(2);
    let machine = match seed % 2 {
        0 => random::machine(&mut random, [state_count + 1, 1 + width, 2], 8),
        _ => random::pattern_machine(&mut random, [state_count, width, 2], 5, 25),
    };
    let mut link = client.open(&format!("activity=sequences/{settings}"));
    link.run.input.source = formats::text::write_machine(&machine);
    let reference = Reference::read(&link.run.input.source, Format::Model);
    (link, reference)
}

impl Reference {
    pub fn read(source: &str, format: Format) -> Self {
        let document = formats::read(source.as_bytes(), format, &|_| {});
        Self { machine: document.model(None).unwrap().machine().unwrap().clone() }
    }

    pub fn list_states(&self) -> Vec<StateIndex> {
        self.machine.table.states().collect()
    }

    /// The states that `text` names, in its order.
    pub fn parse_states(&self, text: &str) -> Vec<StateIndex> {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let find_state =
            |word| self.machine.table.states().find(|&state| self.machine.names.get(state) == word);
        words.filter_map(find_state).collect()
    }

    pub fn get_output(&self, response: Response) -> &str {
        &self.machine.outputs[response.output.index()]
    }

    pub fn is_different(first: &str, second: &str) -> bool {
        first.chars().zip(second.chars()).any(|(a, b)| a != b && a != '-' && b != '-')
    }

    /// The pairs of targets of `pairs` whose outputs do not differ. `None` if `input` is undefined
    /// in one of their states or merges a pair.
    fn step_pairs(
        &self,
        pairs: &BTreeSet<[StateIndex; 2]>,
        input: InputIndex,
    ) -> Option<BTreeSet<[StateIndex; 2]>> {
        let mut next = BTreeSet::new();
        for pair in pairs {
            let first = self.machine.table.get(pair[0], input)?;
            let second = self.machine.table.get(pair[1], input)?;
            if !Self::is_different(self.get_output(first), self.get_output(second)) {
                (first.target != second.target).then_some(())?;
                next.insert([first.target.min(second.target), first.target.max(second.target)]);
            }
        }
        Some(next)
    }

    fn list_pairs(states: &[StateIndex]) -> BTreeSet<[StateIndex; 2]> {
        let pairs =
            states.iter().flat_map(|&first| states.iter().map(move |&second| [first, second]));
        pairs.filter(|pair| pair[0] < pair[1]).collect()
    }

    pub fn is_valid(&self, states: &[StateIndex], input: InputIndex) -> bool {
        self.step_pairs(&Self::list_pairs(states), input).is_some()
    }

    /// The length of a shortest sequence of valid inputs that tells two of `states` apart.
    pub fn find_splitting_length(&self, states: &[StateIndex]) -> Option<usize> {
        let pairs = Self::list_pairs(states);
        let pair_count = pairs.len();
        let mut seen = BTreeSet::new();
        let mut level = vec![pairs];
        for length in 0.. {
            if level.is_empty() || level.iter().any(|pairs| pairs.len() < pair_count) {
                return (!level.is_empty()).then_some(length);
            }
            let inputs = self.machine.table.inputs();
            let next = level
                .iter()
                .flat_map(|pairs| inputs.clone().filter_map(|input| self.step_pairs(pairs, input)));
            level = next.filter(|pairs| seen.insert(pairs.clone())).collect();
        }
        None
    }

    /// There is an ADS exactly if every set of two or more states can be split.
    pub fn has_ads(&self) -> bool {
        let states = self.list_states();
        (0..1u32 << states.len()).filter(|mask| mask.count_ones() > 1).all(|mask| {
            let subset: Vec<_> =
                states.iter().copied().filter(|state| mask >> state.0 & 1 == 1).collect();
            self.find_splitting_length(&subset).is_some()
        })
    }

    pub fn is_minimal(&self) -> bool {
        Self::list_pairs(&self.list_states())
            .iter()
            .all(|pair| self.find_splitting_length(pair).is_some())
    }

    pub fn find_pds_length(&self) -> Option<usize> {
        let states = self.list_states();
        let mut seen = BTreeSet::new();
        let mut level = vec![(Self::list_pairs(&states), BTreeSet::from_iter(states))];
        for length in 0.. {
            if level.is_empty() || level.iter().any(|(pairs, _)| pairs.is_empty()) {
                return (!level.is_empty()).then_some(length);
            }
            let step = |(pairs, states): &(_, BTreeSet<_>), input| {
                let targets =
                    states.iter().map(|&state| Some(self.machine.table.get(state, input)?.target));
                Some((self.step_pairs(pairs, input)?, targets.collect::<Option<BTreeSet<_>>>()?))
            };
            let inputs = self.machine.table.inputs();
            let next =
                level.iter().flat_map(|node| inputs.clone().filter_map(|input| step(node, input)));
            level = next.filter(|node| seen.insert(node.clone())).collect();
        }
        None
    }

    /// Checks what `sentence` says that `input` does to `states`, in the words of an objection.
    pub fn assert_effect(&self, states: &[StateIndex], input: InputIndex, sentence: &str) {
        let table = &self.machine.table;
        let named = self.parse_states(sentence);
        if sentence.contains("is undefined in") {
            assert!(
                states.contains(&named[0]) && table.get(named[0], input).is_none(),
                "{sentence}"
            );
        } else if sentence.contains("merge") {
            let [first, second] = [0, 1].map(|index| table.get(named[index], input).unwrap());
            assert!(named[..2].iter().all(|state| states.contains(state)), "{sentence}");
            assert_eq!([first.target, second.target], [named[2]; 2], "{sentence}");
            assert!(
                !Self::is_different(self.get_output(first), self.get_output(second)),
                "{sentence}"
            );
            assert_eq!(sentence.contains("both answer"), first == second, "{sentence}");
        } else {
            assert!(sentence.contains("is valid") && self.is_valid(states, input), "{sentence}");
            let pairs = Self::list_pairs(states);
            let is_splitting = self.step_pairs(&pairs, input).unwrap().len() < pairs.len();
            assert_eq!(sentence.contains("is valid, and"), is_splitting, "{sentence}");
        }
    }
}

/// The part of `text` after the first `start` and before the next `end`.
pub fn extract_between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no {start:?} in {text:?}"));
    rest.split(end).next().unwrap()
}

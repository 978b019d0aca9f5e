//! The states and arrows that a model's statements mention, with their labels as typed.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Section, label_of, unbraced};
use crate::text::lexer::Name;
use crate::text::statement::Statement;

/// Far more than can be drawn. One line can name millions of pairs.
const MAX_PAIRS: usize = 20_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    /// In the order of their first mention.
    pub states: IndexMap<String, OutlineState, FxBuildHasher>,
    /// By the places of their states, with the label of each line that has the arrow.
    pub arrows: IndexMap<(usize, usize), Vec<String>, FxBuildHasher>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OutlineState {
    pub label: String,
    /// By an `init` line, or for want of one.
    pub is_initial: bool,
    pub is_final: bool,
    pub is_fault: bool,
    pub pin: Option<(f64, f64)>,
}

impl Section<'_> {
    /// Nothing, if it is too large.
    pub fn outline(&self) -> Option<Outline> {
        let (mut outline, mut pairs) = (Outline::default(), 0usize);
        for (line, statement) in &self.statements {
            let states = |outline: &mut Outline, names: &[Name]| {
                names.iter().map(|name| outline.place_of(name)).collect::<Vec<_>>()
            };
            let label = label_of(*line);
            for state in states(&mut outline, statement.listed()) {
                outline.states[state].note(statement, label);
            }
            let hops: Vec<_> =
                statement.hops().iter().map(|hop| states(&mut outline, hop)).collect();
            for link in hops.windows(2) {
                pairs = pairs.saturating_add(link[0].len().saturating_mul(link[1].len()));
                (pairs <= MAX_PAIRS).then_some(())?;
                for pair in
                    link[0].iter().flat_map(|&from| link[1].iter().map(move |&to| (from, to)))
                {
                    outline.add_arrow(pair, label);
                }
            }
        }
        if !outline.states.values().any(|state| state.is_initial) {
            let first_source = outline.arrows.first().map_or(0, |(pair, _)| pair.0);
            outline
                .states
                .get_index_mut(first_source)
                .into_iter()
                .for_each(|(_, state)| state.is_initial = true);
        }
        Some(outline)
    }
}

impl Outline {
    fn place_of(&mut self, name: &Name) -> usize {
        let known = self.states.get_index_of(name.as_str());
        known.unwrap_or_else(|| {
            self.states.insert_full(name.as_str().to_owned(), OutlineState::default()).0
        })
    }

    fn add_arrow(&mut self, pair: (usize, usize), label: &str) {
        let labels = self.arrows.entry(pair).or_default();
        if !label.is_empty() && labels.iter().all(|known| known != label) {
            labels.push(label.to_owned());
        }
    }

    pub fn initial(&self) -> impl Iterator<Item = &str> {
        self.states.iter().filter(|(_, state)| state.is_initial).map(|(name, _)| name.as_str())
    }

    /// Carries on the numbering of the last state that has one: `q3` after `q2`.
    pub fn fresh_name(&self) -> String {
        let numbered = self.states.keys().rev().find_map(|name| {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            Some((stem, name[stem.len()..].parse::<u32>().ok()?))
        });
        let (stem, first) = numbered.unwrap_or(("s", 0));
        let names = (u64::from(first)..).map(|number| format!("{stem}{number}"));
        names.into_iter().find(|name| !self.states.contains_key(name)).unwrap_or_default()
    }
}

impl OutlineState {
    fn note(&mut self, statement: &Statement, label: &str) {
        match statement {
            Statement::Init(_) => self.is_initial = true,
            Statement::Final(_) => self.is_final = true,
            Statement::Faults(_) => self.is_fault = true,
            Statement::At { position, .. } => self.pin = Some(*position),
            Statement::Conditions { .. }
                if !self.label.is_empty() && !unbraced(label).is_empty() =>
            {
                self.label = format!("{}, {}", self.label, unbraced(label));
            }
            _ if statement.is_labelling() && self.label.is_empty() => {
                self.label = unbraced(label).to_owned()
            }
            _ => {}
        }
    }
}

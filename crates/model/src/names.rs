//! State names, stored so that large systems pay nothing for names that nobody reads.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::StateIndex;

#[derive(Clone, Debug, PartialEq)]
pub enum StateNames {
    /// Each state is named by its number.
    Numbered,
    Listed(Vec<String>),
    /// A state of a product is named by its parts' states; `tuples` holds one row for each.
    Product {
        parts: Vec<Rc<StateNames>>,
        tuples: Vec<StateIndex>,
    },
    /// Each state takes the name of one state of another system.
    Borrowed {
        from: Rc<StateNames>,
        states: Vec<StateIndex>,
    },
}

impl StateNames {
    pub fn get(&self, state: StateIndex) -> Cow<'_, str> {
        match self {
            Self::Numbered => state.0.to_string().into(),
            Self::Listed(names) => names[state.index()].as_str().into(),
            Self::Borrowed { from, states } => from.get(states[state.index()]),
            Self::Product { parts, tuples } => {
                let tuple = &tuples[state.index() * parts.len()..];
                let names = parts.iter().zip(tuple).map(|(part, &state)| part.in_tuple(state));
                names.collect::<Vec<_>>().join(",").into()
            }
        }
    }

    /// Quotes a name with a comma of its own, so that two tuples never share a name.
    fn in_tuple(&self, state: StateIndex) -> Cow<'_, str> {
        let name = self.get(state);
        let ambiguous = matches!(self, Self::Listed(_)) && name.contains([',', '"']);
        if ambiguous { format!("\"{}\"", name.replace('"', "\"\"")).into() } else { name }
    }
}

/// `wanted`, with as many primes as it takes to be unused.
pub fn fresh_name(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    while taken(&name) {
        name.push('\'');
    }
    name
}

/// Numbers names as they are met. A short name is its own key, so looking it up among millions
/// costs one cache miss and not three.
#[derive(Default)]
pub(crate) struct Interner {
    names: Vec<String>,
    short: FxHashMap<[u8; 8], StateIndex>,
    long: FxHashMap<Box<str>, StateIndex>,
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, name: &str) -> StateIndex {
        let next = StateIndex::new(self.names.len());
        let state = if name.len() <= 8 {
            // No UTF-8 text has this byte.
            let mut key = [0xff; 8];
            key[..name.len()].copy_from_slice(name.as_bytes());
            *self.short.entry(key).or_insert(next)
        } else {
            self.long
                .get(name)
                .copied()
                .unwrap_or_else(|| *self.long.entry(name.into()).or_insert(next))
        };
        self.names.extend((state == next).then(|| name.to_owned()));
        state
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn finish(self) -> StateNames {
        StateNames::Listed(self.names)
    }
}

/// A 32-bit hash as hashbrown wants it: it reads both ends of a hash, and on wasm only its low half.
#[inline]
pub fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

//! Actions with their ports, and what the ports see of a trace (Definition 3).

use std::rc::Rc;

use model::{ActionIndex, Flavour, Natural, PortIndex, Probabilistic};
use rustc_hash::FxHashMap;

pub const TAU: ActionIndex = ActionIndex::TAU;
pub const DELTA: ActionIndex = Probabilistic::DELTA;

pub type Trace = Vec<ActionIndex>;

/// A class under ∼, as its one trace in which the events between two δs are in the order of ports.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class(pub Trace);

#[derive(Debug)]
pub struct Alphabet {
    /// Starts with τ and δ.
    pub names: Vec<String>,
    pub ports: Vec<String>,
    port_of: Vec<PortIndex>,
    is_input: Vec<bool>,
}

impl Alphabet {
    /// A model without ports has one, which sees everything.
    pub fn of(model: &Probabilistic) -> Rc<Self> {
        let names = model.system.actions.to_vec();
        let has_inputs = model.flavour != Flavour::Plts;
        Rc::new(Self {
            is_input: names.iter().map(|name| has_inputs && name.starts_with('?')).collect(),
            port_of: model.port_of.iter().map(|port| port.unwrap_or_default()).collect(),
            ports: if model.ports.is_empty() { vec!["1".into()] } else { model.ports.clone() },
            names,
        })
    }

    /// The index here of each action of a model, which must have no others.
    pub(crate) fn import(&self, model: &Probabilistic) -> Vec<ActionIndex> {
        let known: FxHashMap<_, _> =
            self.names.iter().zip(ActionIndex::range(self.names.len())).collect();
        model.system.actions.iter().map(|name| known[name]).collect()
    }

    pub fn named(&self, name: &str) -> Option<ActionIndex> {
        self.names.iter().position(|known| known == name).map(ActionIndex::new)
    }

    pub fn name(&self, action: ActionIndex) -> &str {
        &self.names[action.index()]
    }

    /// All but τ.
    pub fn visible(&self) -> impl Iterator<Item = ActionIndex> + Clone + use<> {
        ActionIndex::range(self.names.len()).skip(1)
    }

    pub fn inputs(&self) -> impl Iterator<Item = ActionIndex> + '_ {
        self.visible().filter(|&action| self.is_input(action))
    }

    pub fn is_input(&self, action: ActionIndex) -> bool {
        self.is_input[action.index()]
    }

    /// Nothing for τ and δ.
    pub fn port(&self, action: ActionIndex) -> Option<PortIndex> {
        (action > DELTA).then(|| self.port_of[action.index()])
    }

    /// The ports that see an action.
    pub fn seen_at(&self, action: ActionIndex) -> std::ops::Range<usize> {
        match self.port(action) {
            Some(port) => port.index()..port.index() + 1,
            None if action == DELTA => 0..self.ports.len(),
            None => 0..0,
        }
    }

    /// One for each port.
    pub fn projections(&self, trace: &[ActionIndex]) -> Vec<Trace> {
        let mut projections = vec![Vec::new(); self.ports.len()];
        for &action in trace {
            projections[self.seen_at(action)].iter_mut().for_each(|seen| seen.push(action));
        }
        projections
    }

    /// The ports that tell two traces apart.
    pub fn noticing(&self, one: &[ActionIndex], other: &[ActionIndex]) -> Vec<PortIndex> {
        let pairs = self.projections(one).into_iter().zip(self.projections(other));
        pairs
            .enumerate()
            .filter(|(_, (one, other))| one != other)
            .map(|(port, _)| PortIndex::new(port))
            .collect()
    }

    pub fn class(&self, trace: &[ActionIndex]) -> Class {
        let mut trace: Trace = trace.iter().copied().filter(|&action| action != TAU).collect();
        for stretch in trace.split_mut(|&action| action == DELTA) {
            stretch.sort_by_key(|&action| self.port(action));
        }
        Class(trace)
    }

    /// The class of a finished run, without its closing δs.
    pub fn outcome(&self, trace: &[ActionIndex]) -> Class {
        let end = trace.iter().rposition(|&action| action > DELTA).map_or(0, |last| last + 1);
        self.class(&trace[..end])
    }

    /// How many traces without τ a class has: for each stretch between δs, a multinomial.
    pub fn size(&self, class: &Class) -> Natural {
        let mut size = Natural::ONE;
        for stretch in class.0.split(|&action| action == DELTA) {
            let places = stretch
                .chunk_by(|&a, &b| self.port(a) == self.port(b))
                .flat_map(|seen| 1..=seen.len());
            for (placed, at_port) in (1usize..).zip(places) {
                size = size * placed / at_port;
            }
        }
        size
    }

    /// The traces of a class, lazily.
    pub fn members(&self, class: &Class) -> impl Iterator<Item = Trace> + '_ {
        let (lanes, length) = (Lanes::new(self, &class.0), class.0.len());
        let mut open = vec![(Vec::new(), lanes.start())];
        std::iter::from_fn(move || {
            loop {
                let (trace, places) = open.pop()?;
                if trace.len() == length {
                    return Some(trace);
                }
                let longer = lanes.next(&places).into_iter().rev();
                open.extend(
                    longer.map(|(action, places)| ([&trace[..], &[action]].concat(), places)),
                );
            }
        })
    }
}

/// How far each port has come in its projection.
pub(crate) type Places = Vec<u32>;

/// A class's projections, to be interleaved.
pub(crate) struct Lanes<'a> {
    alphabet: &'a Alphabet,
    projections: Vec<Trace>,
}

impl<'a> Lanes<'a> {
    pub fn new(alphabet: &'a Alphabet, trace: &[ActionIndex]) -> Self {
        Self { alphabet, projections: alphabet.projections(trace) }
    }

    pub fn start(&self) -> Places {
        vec![0; self.projections.len()]
    }

    pub fn is_end(&self, places: &[u32]) -> bool {
        self.projections.iter().zip(places).all(|(seen, &place)| seen.len() == place as usize)
    }

    pub fn allows(&self, places: &[u32], action: ActionIndex) -> bool {
        self.alphabet
            .seen_at(action)
            .all(|port| self.projections[port].get(places[port] as usize) == Some(&action))
    }

    pub fn advanced(&self, places: &[u32], action: ActionIndex) -> Places {
        let mut places = places.to_vec();
        places[self.alphabet.seen_at(action)].iter_mut().for_each(|place| *place += 1);
        places
    }

    /// The events that can come next, each with the places after it.
    pub fn next(&self, places: &[u32]) -> Vec<(ActionIndex, Places)> {
        let heads = self
            .projections
            .iter()
            .zip(places)
            .filter_map(|(seen, &place)| seen.get(place as usize));
        let mut heads: Vec<_> =
            heads.copied().filter(|&action| self.allows(places, action)).collect();
        heads.dedup();
        heads.into_iter().map(|action| (action, self.advanced(places, action))).collect()
    }
}

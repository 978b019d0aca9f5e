//! A `compose` line: checks its parts and handshakes, and builds the product.

use model::{Kind, Room, TooLarge, TransitionSystem};
use protocol::{Diagnostic, grouped};
use rustc_hash::FxHashMap;

use super::File;
use super::lexer::Name;
use super::statement::Names;
use crate::source::{shortened, too_many_transitions};

const MAX_DEPTH: usize = 200;
/// A state's name lists every part, and each level of nesting can double their number.
const MAX_PARTS: usize = 1000;

#[derive(Clone, Copy)]
pub(super) struct Nesting {
    pub depth: usize,
    /// The plain models inside, at any depth.
    parts: usize,
}

impl Nesting {
    pub const PLAIN: Self = Self { depth: 0, parts: 1 };

    fn around(parts: &[Self]) -> Result<Self, String> {
        let depth = parts.iter().map(|part| part.depth).max().unwrap_or(0) + 1;
        let parts = parts.iter().fold(0usize, |sum, part| sum.saturating_add(part.parts));
        if depth > MAX_DEPTH {
            Err(format!("Compositions are nested over the limit of {MAX_DEPTH} deep."))
        } else if parts > MAX_PARTS {
            Err(format!("This is over the limit of {} parts in all.", grouped(MAX_PARTS)))
        } else {
            Ok(Self { depth, parts })
        }
    }
}

pub(super) struct Composition<'a> {
    pub parts: Names<'a>,
    pub handshakes: Names<'a>,
}

impl Composition<'_> {
    pub fn build(
        &self,
        kind: Kind,
        name: &str,
        file: &mut File,
    ) -> Option<(TransitionSystem, Nesting)> {
        let found: Vec<_> = self.parts.iter().map(|part| find_part(part, kind, file)).collect();
        let (indices, nestings): (Vec<_>, Vec<_>) = found.into_iter().collect::<Option<_>>()?;
        let parts: Vec<_> =
            indices.iter().filter_map(|&index: &usize| file.models[index].system()).collect();
        let mut refuse = |message| file.diagnostics.push(self.parts[0].error(message));
        let nesting = Nesting::around(&nestings).map_err(&mut refuse).ok()?;
        let lonely = self.lonely_handshakes(&parts);
        if !lonely.is_empty() {
            lonely.into_iter().for_each(|error| file.diagnostics.push(error));
            return None;
        }
        let handshakes: Vec<_> = self.handshakes.iter().map(Name::as_str).collect();
        let product = model::compose(kind, name, &parts, &handshakes, &mut file.room, file.report);
        if let Err(limit) = &product {
            file.room.transitions = 0;
            refuse(too_large(limit));
        }
        Some((product.ok()?, nesting))
    }

    fn lonely_handshakes(&self, parts: &[&TransitionSystem]) -> Vec<Diagnostic> {
        let mut owners: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for part in parts {
            part.actions[1..].iter().for_each(|a| owners.entry(a).or_default().push(&part.name));
        }
        self.handshakes.iter().filter_map(|action| lonely_handshake(action, &owners)).collect()
    }
}

/// A part's place among the file's models. A part with errors has none, and needs no new error.
fn find_part(name: &Name, whole: Kind, file: &mut File) -> Option<(usize, Nesting)> {
    let problem = match file.declared.get(name.as_str()) {
        None => format!("No model above is named {}.", shortened(name.as_str())),
        Some(part) if file.models[part.built?.0].system().is_none() => {
            "Only kripke and lts models can be composed.".to_owned()
        }
        Some(part)
            if whole == Kind::Lts && file.models[part.built?.0].system()?.kind != Kind::Lts =>
        {
            "An lts would lose this kripke model's labels. Make the whole a kripke.".to_owned()
        }
        Some(part) => return part.built,
    };
    file.diagnostics.push(name.error(problem));
    None
}

fn lonely_handshake(action: &Name, owners: &FxHashMap<&str, Vec<&str>>) -> Option<Diagnostic> {
    let name = shortened(action.as_str());
    Some(action.error(match owners.get(action.as_str()).map(Vec::as_slice) {
        _ if action.is_tau() => "Parts cannot shake hands on the silent action.".to_owned(),
        None => format!("No part has the action {name}."),
        Some([only]) => format!("Only {} has {name}; a handshake takes two.", shortened(only)),
        Some(_) => return None,
    }))
}

fn too_large(limit: &TooLarge) -> String {
    match limit {
        TooLarge::Transitions => too_many_transitions(),
        TooLarge::States => format!(
            "The product is over the limit: its states times its parts may come to {}.",
            grouped(Room::MAX_CELLS)
        ),
    }
}

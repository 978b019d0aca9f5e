//! Formulas that were written for other models than the one that they are checked on.

use std::collections::BTreeSet;
use std::rc::Rc;

use model::TransitionSystem;
use model::formula::Formula;
use protocol::Diagnostic;

use super::actions::normalize_action;

/// The labels and visible actions that the author of a formula could refer to.
pub struct Vocabulary<'a> {
    pub labels: &'a [String],
    pub actions: &'a [String],
}

impl Vocabulary<'_> {
    /// Parses `text` with these names alone, so that a name of `system` cannot change its meaning.
    /// The names that `system` lacks are added to it, as labels of no state and actions of no edge.
    pub fn parse_formula(
        &self,
        text: &str,
        system: &mut TransitionSystem,
    ) -> Result<Formula, Diagnostic> {
        let present: BTreeSet<_> = system.actions[1..].iter().map(normalize).collect();
        let missing = self.actions.iter().filter(|name| !present.contains(&normalize(name)));
        Rc::make_mut(&mut system.actions).extend(missing.cloned());

        let known: BTreeSet<_> = self.actions.iter().map(normalize).collect();
        let mut scope = system.clone();
        scope.label_sets = vec![Vec::new(), self.labels.to_vec()];
        for name in &mut Rc::make_mut(&mut scope.actions)[1..] {
            if !known.contains(&normalize(&name)) {
                name.clear();
            }
        }
        super::formula(text, &scope)
    }
}

/// Only the parts of a multi-action are unordered; any other name must match exactly.
fn normalize(name: impl AsRef<str>) -> Vec<String> {
    let name = name.as_ref();
    if name.contains('|') { normalize_action(name) } else { vec![name.to_owned()] }
}

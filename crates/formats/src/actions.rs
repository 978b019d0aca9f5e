//! The labels of an `.aut` or DOT file as actions: which are silent, and which are the same.

use std::borrow::Cow;

use model::ActionIndex;
use protocol::{Diagnostic, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::brackets::split_outside_brackets;
use crate::normalize;
use crate::source::shortened;

/// Of a file's labels, the page lists the silent ones and this many others.
const MAX_LISTED_LABELS: usize = 300;

pub(crate) struct ActionTable {
    /// Starts with the silent action.
    pub actions: Vec<String>,
    pub label_to_action: Vec<ActionIndex>,
    /// Each with whether it is silent.
    pub listed_labels: Vec<(String, bool)>,
    pub warnings: Vec<Diagnostic>,
}

impl ActionTable {
    /// `labels` are distinct, and each comes with whether it is silent unless `silent` is given.
    /// With `has_multi_actions`, `x|y` is `y|x`.
    pub fn new<'l>(
        labels: impl ExactSizeIterator<Item = (&'l str, bool)> + Clone,
        silent: Option<&[String]>,
        has_multi_actions: bool,
    ) -> Self {
        let syntax = Syntax { has_multi_actions };
        let names = labels.clone().map(|(label, _)| label);
        let hiding = silent.map(|silent| Hiding::new(silent, names.clone(), syntax));
        // A file can have millions of labels, which need no map if none can equal another.
        let can_merge = names.clone().any(|label| !label.is_ascii() || label.contains('|'));
        let mut key_to_action = FxHashMap::default();
        let mut table = Self {
            actions: Vec::with_capacity(labels.len() + 1),
            label_to_action: Vec::with_capacity(labels.len()),
            listed_labels: Vec::new(),
            warnings: hiding.as_ref().map(Hiding::build_warnings).unwrap_or_default(),
        };
        table.add_action("tau");
        for (label, is_silent_by_default) in labels {
            let visible = match &hiding {
                Some(hiding) => hiding.apply(label),
                None => (!is_silent_by_default).then(|| normalize(label)),
            };
            if visible.is_none() || table.label_to_action.len() < MAX_LISTED_LABELS {
                table.listed_labels.push((label.to_owned(), visible.is_none()));
            }
            let action = match visible {
                None => ActionIndex::TAU,
                Some(name) if can_merge => *key_to_action
                    .entry(syntax.build_key(&name).into_owned())
                    .or_insert_with(|| table.add_action(&name)),
                Some(name) => table.add_action(&name),
            };
            table.label_to_action.push(action);
        }
        table
    }

    fn add_action(&mut self, name: &str) -> ActionIndex {
        self.actions.push(name.to_owned());
        ActionIndex::new(self.actions.len() - 1)
    }
}

#[derive(Clone, Copy)]
struct Syntax {
    has_multi_actions: bool,
}

impl Syntax {
    fn split_parts(self, label: &str) -> Vec<&str> {
        let parts = split_outside_brackets(label, "|");
        let parts: Vec<_> = parts.into_iter().map(str::trim).collect();
        // `a || b` is an expression, not a multi-action.
        let is_multi_action = self.has_multi_actions && parts.len() > 1 && !parts.contains(&"");
        if is_multi_action { parts } else { vec![label] }
    }

    /// Equal for labels that differ only in the order of a multi-action or in their Unicode form.
    fn build_key(self, label: &str) -> Cow<'_, str> {
        let label = normalize(label);
        if !label.contains('|') {
            return label;
        }
        let mut parts = self.split_parts(&label);
        parts.sort_unstable();
        parts.join("|").into()
    }
}

/// `send` for mCRL2's `send(1)` and for CADP's `send !1`.
fn get_action_name(part: &str) -> &str {
    let name = part.split_once('(').map_or(part, |(name, _)| name);
    name.split_once(" !").map_or(name, |(name, _)| name).trim_end()
}

/// The names that the user made silent.
struct Hiding {
    syntax: Syntax,
    /// The keys of those that are labels. Each hides that label alone.
    labels: FxHashSet<String>,
    /// The others. Each hides that action with any arguments, and within multi-actions.
    actions: FxHashSet<String>,
    unmatched: Vec<String>,
}

impl Hiding {
    fn new<'l>(
        silent: &[String],
        all_labels: impl Iterator<Item = &'l str> + Clone,
        syntax: Syntax,
    ) -> Self {
        let mut actions: FxHashSet<_> =
            silent.iter().map(|name| syntax.build_key(name).into_owned()).collect();
        let keys = all_labels.map(|label| syntax.build_key(label));
        let labels = keys.clone().filter_map(|key| actions.take(&*key)).collect();
        let mut unmatched = actions.clone();
        for key in keys {
            if unmatched.is_empty() {
                break;
            }
            for part in syntax.split_parts(&key) {
                unmatched.remove(part);
                unmatched.remove(get_action_name(part));
            }
        }
        let is_unmatched = |name: &&String| unmatched.contains(&*syntax.build_key(name));
        let unmatched = silent.iter().filter(is_unmatched).cloned().collect();
        Self { syntax, labels, actions, unmatched }
    }

    /// What stays visible of `label`, or `None` if it is silent.
    fn apply<'l>(&self, label: &'l str) -> Option<Cow<'l, str>> {
        if self.labels.contains(&*self.syntax.build_key(label)) {
            return None;
        }
        let label = normalize(label);
        if self.actions.is_empty() {
            return Some(label);
        }
        let mut parts = self.syntax.split_parts(&label);
        let part_count = parts.len();
        parts.retain(|&part| {
            !self.actions.contains(part) && !self.actions.contains(get_action_name(part))
        });
        match parts.len() {
            0 => None,
            count if count == part_count => Some(label),
            _ => Some(parts.join("|").into()),
        }
    }

    fn build_warnings(&self) -> Vec<Diagnostic> {
        let warn = |name: &String| {
            let name = shortened(name);
            let message =
                format!("“{name}” is no label or action of this file, so it hides nothing.");
            Diagnostic::new(Severity::Warning, message)
        };
        self.unmatched.iter().take(20).map(warn).collect()
    }
}

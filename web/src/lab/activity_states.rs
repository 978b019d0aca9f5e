//! The options and moves of each activity on each model of one text.

use protocol::{Choice, Run};
use serde::{Deserialize, Serialize};

use crate::corrections::{Options, TextChange};

/// The `activity` of the state that holds a model's shared options.
pub const SHARED: &str = "";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ActivityState {
    /// Empty for the default model until the engine has reported its name.
    pub model: String,
    pub activity: String,
    pub options: Options,
    pub choices: Vec<Choice>,
}

impl ActivityState {
    pub fn from_run(run: &Run, default_model: &str) -> Self {
        Self {
            model: run.input.model.as_deref().unwrap_or(default_model).to_owned(),
            activity: run.activity.clone(),
            options: run.options.clone(),
            choices: run.choices.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.options.is_empty() && self.choices.is_empty()
    }

    /// Returns the options in `shared_names`, as the model's `SHARED` state.
    pub fn to_shared(&self, shared_names: &[String]) -> Self {
        let mut options = self.options.clone();
        options.retain(|name, _| shared_names.contains(name));
        Self {
            model: self.model.clone(),
            activity: SHARED.to_owned(),
            options,
            choices: Vec::new(),
        }
    }

    /// Takes the options of `shared`, unless there are moves, which need the options they had.
    pub fn with_shared(mut self, shared: Option<&Self>, shared_names: &[String]) -> Self {
        if let Some(shared) = shared.filter(|_| self.choices.is_empty()) {
            self.options.retain(|name, _| !shared_names.contains(name));
            self.options.extend(shared.to_shared(shared_names).options);
        }
        self
    }

    /// Applies the options that differ between `before` and `after`, and adds those that are missing.
    fn merge_options(&mut self, before: &Options, after: &Options) {
        self.options.retain(|name, _| after.contains_key(name) || !before.contains_key(name));
        for (name, value) in after {
            if before.get(name) != Some(value) || !self.options.contains_key(name) {
                self.options.insert(name.clone(), value.clone());
            }
        }
    }
}

/// At most one state for each model and activity. The most recently set comes last.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActivityStates(Vec<ActivityState>);

impl ActivityStates {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &ActivityState> {
        self.0.iter()
    }

    pub fn get(&self, model: &str, activity: &str) -> Option<&ActivityState> {
        self.0.iter().find(|state| state.model == model && state.activity == activity)
    }

    pub fn set(&mut self, state: ActivityState) {
        self.0.retain(|other| other.model != state.model || other.activity != state.activity);
        self.0.push(state);
    }

    pub fn set_if_absent(&mut self, state: ActivityState) {
        if !state.is_empty() && self.get(&state.model, &state.activity).is_none() {
            self.0.push(state);
        }
    }

    /// Whether `after` has moves that were made under other options than the stored ones. One state
    /// cannot hold both. The options in `shared_names` are stored separately.
    pub fn conflicts_with(
        &self,
        before: &ActivityState,
        after: &ActivityState,
        shared_names: &[String],
    ) -> bool {
        let Some(stored) = self.get(&after.model, &after.activity) else { return false };
        let is_lost = |(name, value): (&String, &String)| {
            let shown_value = after.options.get(name);
            let is_replaced = before.options.get(name) != shown_value;
            shown_value != Some(value) && !is_replaced && !shared_names.contains(name)
        };
        !after.choices.is_empty() && stored.options.iter().any(is_lost)
    }

    /// Stores the user's change from `before` to `after`. An option that it leaves alone keeps its
    /// stored value, which may come from another tab.
    pub fn apply_change(&mut self, before: &ActivityState, after: &ActivityState) {
        let mut merged = after.clone();
        if let Some(stored) = self.get(&after.model, &after.activity)
            && after.choices.is_empty()
        {
            merged.options.clone_from(&stored.options);
            merged.merge_options(&before.options, &after.options);
        }
        self.set(merged);
    }

    /// Repeats the corrections from `before` to `after` wherever the model has the same stale value.
    pub fn apply_correction(&mut self, before: &Options, after: &ActivityState) {
        for state in self.0.iter_mut().filter(|state| state.model == after.model) {
            if state.activity != after.activity && state.activity != SHARED {
                continue;
            }
            for (name, old_value) in before {
                if state.options.get(name) == Some(old_value) {
                    match after.options.get(name) {
                        Some(value) => state.options.insert(name.clone(), value.clone()),
                        None => state.options.remove(name),
                    };
                }
            }
        }
    }

    /// `shown_model` is the model's name after `change`.
    pub fn apply_text_change(&mut self, change: &TextChange, shown_model: &str) {
        let is_renamed = |state: &ActivityState| {
            change.renamed_model.as_ref().is_some_and(|rename| rename.old == state.model)
        };
        // Setting these last replaces the states of a deleted model that had the new name.
        let renamed: Vec<_> = self.0.extract_if(.., |state| is_renamed(state)).collect();
        for mut state in renamed {
            change.rename_model(&mut state.model);
            self.set(state);
        }
        for state in &mut self.0 {
            change.rename_in_options(&mut state.options);
            if state.model == shown_model {
                state.options.retain(|name, _| !change.redeclared_options.contains(name));
            }
        }
    }

    /// Gives `target` each state of `source` that it lacks. An unnamed `source` is removed.
    pub fn copy_model(&mut self, source: &str, target: &str) {
        let states: Vec<_> = self.iter().filter(|state| state.model == source).cloned().collect();
        for state in states {
            self.set_if_absent(ActivityState { model: target.to_owned(), ..state });
        }
        self.0.retain(|state| !state.model.is_empty());
    }
}

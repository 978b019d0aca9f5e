//! Changes of activity and model within one text, which restore what the user entered there.

use leptos::prelude::*;
use protocol::{Feedback, Jump, Link, Mode};

use super::activity_states::ActivityState;
use super::work::Work;
use crate::corrections::TextChange;
use crate::session::Navigation;

impl Work {
    pub(super) fn navigate(self, navigation: Navigation) {
        match navigation {
            Navigation::SelectModel(name) => {
                let mut link = self.leave_activity();
                link.run.input.model = Some(name);
                link.origin = None;
                self.enter_activity(link);
            }
            Navigation::SetMode(mode) => self.set_mode(mode),
            Navigation::Jump(jump) => self.follow_jump(jump),
            Navigation::Correct(link, change) => self.apply_correction(*link, &change),
        }
    }

    pub fn select_activity(self, activity: &str) {
        if self.session.link.with_untracked(|link| link.run.activity == activity) {
            return;
        }
        let mut link = self.leave_activity();
        link.run.activity = activity.to_owned();
        let is_comparison =
            |topic: &protocol::Topic| topic.comparisons.iter().any(|id| id == activity);
        if self.catalogue.read_untracked().topic_of(activity).is_some_and(is_comparison) {
            link.run.input.model = link.origin.take().or(link.run.input.model);
        }
        if self.session.frame.read_untracked().unsuited.contains(&link.run.activity) {
            let Some(model) = self.find_suitable_model(activity) else {
                return self.open_suitable_text(activity);
            };
            link.run.input.model = Some(model);
        }
        self.enter_activity(link);
    }

    /// A task that a link or a jump shows without moves resumes with those saved for its options.
    fn set_mode(self, mode: Mode) {
        let mut link = self.leave_activity();
        let mut state = self.autosave.read_value().get_state(&link);
        let states = self.autosave.read_value().record.to_states();
        if let Some(stored) = states.get(&state.model, &state.activity)
            && mode == Mode::Do
            && state.choices.is_empty()
            && stored.options == state.options
        {
            state = stored.clone();
        }
        link.run.mode = mode;
        set_state(&mut link, state);
        self.session.is_milestone.set_value(true);
        self.show(link);
    }

    /// Returns a model of the text that suits `activity`, preferring the one last shown.
    fn find_suitable_model(self, activity: &str) -> Option<String> {
        let frame = self.session.frame.read_untracked();
        let alternatives = frame.alternatives.iter().filter(|(id, _)| id == activity);
        let models: Vec<_> = alternatives.map(|(_, model)| model).collect();
        let autosave = self.autosave.read_value();
        let stored = autosave.record.to_states();
        let mut recent = stored.iter().chain(autosave.visited.iter()).map(|state| &state.model);
        recent.rfind(|model| models.contains(model)).or(models.first().copied()).cloned()
    }

    /// For a text with no model that suits `activity`: returns to the text that such a tab led
    /// away from, or else opens an example.
    fn open_suitable_text(self, activity: &str) {
        let departure = (self.session.link.get_untracked(), self.get_history_key());
        let is_large = untrack(|| self.session.is_large());
        if let Some((link, key)) = self.departure.get_value() {
            self.open_link(link, key.as_deref());
        } else {
            let catalogue = self.catalogue.read_untracked();
            let Some(topic) = catalogue.topic_of(activity) else { return };
            let own = topic.examples.iter().find(|example| example.run.activity == activity);
            self.open_example(own.unwrap_or(&topic.examples[0]));
        }
        let mut link = self.session.link.get_untracked();
        // The user declined to leave unsaved changes.
        if link.run.input.source == departure.0.run.input.source {
            return;
        }
        if !is_large {
            self.departure.set_value(Some(departure));
        }
        self.leave_activity();
        link.run.activity = activity.to_owned();
        self.enter_activity(link);
    }

    /// The jump's options are shown, but replace none of the target's saved options or moves.
    fn follow_jump(self, jump: Jump) {
        let mut link = self.leave_activity();
        let source = self.autosave.read_value().get_state(&link);
        let is_same_activity = source.model == jump.model && source.activity == jump.activity;
        if source.model != jump.model {
            link.origin = link.origin.or(Some(source.model)).filter(|model| *model != jump.model);
        }
        let shared_names = self.get_shared_names();
        let before = self.autosave.read_value().get_shared(&jump.model).unwrap_or_default();
        link.run.options = if is_same_activity { source.options } else { before.options.clone() };
        link.run.options.extend(jump.options);
        link.run.choices.clear();
        link.run.input.model = Some(jump.model);
        link.run.activity = jump.activity;
        link.run.mode = Mode::Watch;
        link.run.feedback = Feedback::Free;
        link.step = jump.step;
        self.session.is_milestone.set_value(true);
        // Such a jump extends the activity's own trace, like typing it.
        if is_same_activity {
            return self.session.link.set(link);
        }
        self.autosave.update_value(|autosave| {
            let after = autosave.get_state(&link);
            autosave.merge_shared(&before, &after, &shared_names);
        });
        self.show(link);
    }

    fn apply_correction(self, mut link: Link, change: &TextChange) {
        let previous = self.leave_activity();
        let mut autosave = self.autosave.write_value();
        let mut before = autosave.get_state(&previous);
        change.rename_model(&mut before.model);
        autosave.apply_text_change(change, &before.model);
        let after = autosave.get_state(&link);
        if (&before.model, &before.activity) == (&after.model, &after.activity) {
            autosave.record.states_mut().apply_correction(&before.options, &after);
            autosave.visited.apply_correction(&before.options, &after);
        } else {
            let shared_names = self.list_shared_names(&after.activity);
            set_state(
                &mut link,
                autosave.restore_state(&after.model, &after.activity, &shared_names),
            );
        }
        drop(autosave);
        self.show(link);
    }

    /// Saves the current activity, and returns its link.
    fn leave_activity(self) -> Link {
        self.save();
        let link = self.session.link.get_untracked();
        self.autosave.update_value(|autosave| {
            autosave.reload_record();
            autosave.visited.set(autosave.get_state(&link));
        });
        link
    }

    /// Shows the model and activity of `link` with the options and moves that they last had.
    fn enter_activity(self, mut link: Link) {
        let shared_names = self.list_shared_names(&link.run.activity);
        let state = self.autosave.with_value(|autosave| {
            let target = autosave.get_state(&link);
            autosave.restore_state(&target.model, &target.activity, &shared_names)
        });
        set_state(&mut link, state);
        self.session.is_milestone.set_value(true);
        self.show(link);
    }

    /// Shows `link`, whose differences from the current one are not the user's changes.
    fn show(self, link: Link) {
        self.autosave.write_value().baseline = link.clone();
        self.session.set_link(link);
        self.write_record(false);
        self.mark_address_outdated();
    }
}

fn set_state(link: &mut Link, state: ActivityState) {
    link.step = if link.run.mode == Mode::Do { state.choices.len() as u32 } else { 0 };
    link.run.options = state.options;
    link.run.choices = state.choices;
}

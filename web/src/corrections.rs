//! Keeps a link valid while its text is edited. An option follows the renaming of the model or
//! state that it names, and is removed if that no longer exists.

use std::collections::BTreeMap;

use protocol::{Control, ControlKind, Frame, Link, Mode, Outline, Run, Shown};

pub type Options = BTreeMap<String, String>;

/// What the next frame is compared with.
pub struct Snapshot {
    outline: Outline,
    model: String,
    activity: String,
    options: Options,
    controls: Vec<Control>,
}

impl Snapshot {
    fn new(link: &Link, frame: &Frame, outline: &Outline, controls: Vec<Control>) -> Self {
        Self {
            outline: outline.clone(),
            model: frame.model.clone(),
            activity: link.run.activity.clone(),
            options: link.run.options.clone(),
            controls,
        }
    }
}

pub struct Rename {
    pub old: String,
    pub new: String,
}

/// The effect of an edit on the options of every activity.
#[derive(Default)]
pub struct TextChange {
    pub renamed_model: Option<Rename>,
    /// The names of the options whose value is a model's name.
    model_options: Vec<String>,
    /// The options of the shown model that the edit gave a new value in the text.
    pub redeclared_options: Vec<String>,
}

impl TextChange {
    fn new(before: &Snapshot, outline: &Outline, model: &str) -> Self {
        let renamed_model = find_rename(&before.outline.model_names, &outline.model_names);
        let is_renamed = |rename: &Rename| rename.old == before.model && rename.new == model;
        let is_same_model = before.model == model || renamed_model.as_ref().is_some_and(is_renamed);
        let mut redeclared_options = Vec::new();
        for (name, value) in &outline.declared_options {
            if is_same_model && before.outline.declared_options.get(name) != Some(value) {
                redeclared_options.push(name.clone());
            }
        }
        Self { renamed_model, model_options: outline.model_options.clone(), redeclared_options }
    }

    pub fn is_empty(&self) -> bool {
        self.renamed_model.is_none() && self.redeclared_options.is_empty()
    }

    pub fn rename_model(&self, name: &mut String) {
        if let Some(rename) = self.renamed_model.as_ref().filter(|rename| rename.old == *name) {
            name.clone_from(&rename.new);
        }
    }

    pub fn rename_in_options(&self, options: &mut Options) {
        for (name, value) in options {
            if self.model_options.contains(name) {
                self.rename_model(value);
            }
        }
    }
}

/// Returns a rename if exactly one name was removed and exactly one was added.
fn find_rename(before: &[String], after: &[String]) -> Option<Rename> {
    if before == after || before.len() != after.len() {
        return None;
    }
    let find_only_missing = |names: &[String], others: &[String]| {
        let mut missing = names.iter().filter(|name| !others.contains(name));
        missing.next().filter(|_| missing.next().is_none()).cloned()
    };
    Some(Rename { old: find_only_missing(before, after)?, new: find_only_missing(after, before)? })
}

/// Returns `link` as it must be to fit `frame`, its response, and updates `snapshot` to `frame`.
pub fn correct_link(
    link: &Link,
    frame: &Frame,
    snapshot: &mut Option<Snapshot>,
) -> (Link, TextChange) {
    let mut corrected = link.clone();
    let mut change = TextChange::default();
    // The options of a sheet's question are the lecturer's.
    if let (Some(outline), Some(shown)) = (&frame.outline, &frame.shown)
        && link.run.feedback.is_free()
    {
        if let Some(before) = snapshot {
            change = TextChange::new(before, outline, &frame.model);
            apply_text_change(&mut corrected, &change);
        }
        let is_missing = |name: &mut String| !outline.model_names.contains(name);
        corrected.origin.take_if(is_missing);
        // Without a notice, the engine has found the name in another Unicode normal form.
        if shown.notice.is_some() || link.run.mode == Mode::Draw {
            corrected.run.input.model.take_if(is_missing);
        }
        // After a correction, `frame` may be for a fallback model, whose menus are irrelevant.
        if corrected.run != link.run {
            *snapshot = Some(Snapshot::new(link, frame, outline, Vec::new()));
            return (corrected, change);
        }
        correct_menu_options(&mut corrected.run, shown, snapshot.as_ref());
        *snapshot = Some(Snapshot::new(link, frame, outline, shown.controls.clone()));
    }
    if corrected.run.activity != frame.activity {
        corrected.run.activity = frame.activity.clone();
        corrected.run.options.clear();
        corrected.run.choices.clear();
        corrected.step = 0;
    }
    (corrected, change)
}

fn apply_text_change(link: &mut Link, change: &TextChange) {
    for name in [&mut link.run.input.model, &mut link.origin].into_iter().flatten() {
        change.rename_model(name);
    }
    change.rename_in_options(&mut link.run.options);
    link.run.options.retain(|name, _| !change.redeclared_options.contains(name));
}

fn list_menu_values(control: &Control) -> Option<Vec<String>> {
    let ControlKind::Select(choices) = &control.kind else { return None };
    Some(choices.iter().map(|(value, _)| value.clone()).collect())
}

/// Corrects each option whose value is not in its menu.
fn correct_menu_options(run: &mut Run, shown: &Shown, before: Option<&Snapshot>) {
    // With equal options, only the text can have changed a menu.
    let before =
        before.filter(|before| before.activity == run.activity && before.options == run.options);
    for control in &shown.controls {
        let Some(value) = run.options.get(&control.name) else { continue };
        let Some(values) = list_menu_values(control).filter(|values| !values.contains(value))
        else {
            continue;
        };
        let rename = before.and_then(|before| {
            let old_control = before.controls.iter().find(|old| old.name == control.name)?;
            find_rename(&list_menu_values(old_control)?, &values)
        });
        if let Some(rename) = rename.filter(|rename| rename.old == *value) {
            run.options.insert(control.name.clone(), rename.new);
        } else if shown.notice.is_some() {
            // Without a notice, the menu depends on another, and the value may become valid again.
            run.options.remove(&control.name);
        }
    }
}

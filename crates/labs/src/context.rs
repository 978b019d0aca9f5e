//! What an activity is given, and the controls that it declares as it reads its options.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use formats::Document;
use model::{Budget, Model, Report, TransitionSystem};
use protocol::{
    Arrangement, Control, ControlKind, Diagnostic, Figure, Jump, Mode, Rich, Run, Scene, Shown,
    Slider, SliderTarget,
};
use rustc_hash::FxHashMap;
use scene::Room;

use crate::drawing::{Drawing, Focus};

/// Each formula or trace that is typed adds some, so a long sitting starts afresh now and then.
const MOST_RESULTS: usize = 300;

/// Results worked out for one file, kept so that a step costs only its own scene.
#[derive(Default)]
pub(crate) struct Memo(RefCell<FxHashMap<(String, String), Rc<dyn Any>>>);

pub(crate) struct Context<'a> {
    pub run: &'a Run,
    pub step: u32,
    /// For all of a scene's figures.
    pub room: Room,
    pub model: &'a Model,
    /// The model itself, or a machine's states alone.
    pub system: &'a TransitionSystem,
    /// The whole file.
    pub document: &'a Document,
    pub report: Report<'a>,
    pub memo: &'a Memo,
    pub declared: RefCell<Declared>,
}

#[derive(Default)]
pub(crate) struct Declared {
    pub controls: Vec<Control>,
    pub sliders: Vec<Slider>,
    pub notice: Option<String>,
    pub has_task: bool,
    /// Whether a part of the answer is missing for want of budget.
    pub has_run_out: bool,
    /// What is wrong with the text for this activity alone.
    pub error: Option<Diagnostic>,
}

impl Context<'_> {
    /// `key` must name everything but the file and the model that `make` depends on.
    pub fn memo<T: 'static>(&self, key: &str, make: impl FnOnce() -> T) -> Rc<T> {
        let key = (self.system.name.clone(), key.to_owned());
        let known = self.memo.0.borrow().get(&key).cloned();
        known.and_then(|known| known.downcast().ok()).unwrap_or_else(|| {
            let made = Rc::new(make());
            let mut results = self.memo.0.borrow_mut();
            if results.len() >= MOST_RESULTS {
                results.clear();
            }
            results.insert(key, made.clone());
            made
        })
    }

    /// As `memo`, for what depends on the room as well.
    pub fn laid_out<T: 'static>(&self, key: &str, make: impl FnOnce() -> T) -> Rc<T> {
        self.memo(&format!("{key} {}", self.room.is_portrait), make)
    }

    /// A figure that nothing is picked in, of a drawing that is laid out once.
    pub fn figure(
        &self,
        key: &str,
        title: impl Into<Rich>,
        focus: &Focus,
        draw: impl FnOnce() -> Option<Drawing>,
    ) -> Option<Figure> {
        let figure = self.laid_out(key, draw).as_ref().as_ref()?.figure(focus, Vec::new());
        Some(Figure { title: title.into(), pickable: false, ..figure })
    }

    /// Declares that there is something to do by hand, and says whether the student wants to.
    pub fn is_by_hand(&self) -> bool {
        self.declared.borrow_mut().has_task = true;
        self.run.mode == Mode::Do
    }

    fn declare(&self, name: &str, label: &str, value: &str, kind: ControlKind) {
        let (name, label, value) = (name.to_owned(), label.to_owned(), value.to_owned());
        self.declared.borrow_mut().controls.push(Control { name, label, value, kind });
    }

    /// The place in `choices` (values with labels) of the option's value.
    pub fn select(
        &self,
        name: &str,
        label: &str,
        choices: Vec<(String, String)>,
        default: usize,
    ) -> usize {
        if let Some(wanted) = self
            .run
            .options
            .get(name)
            .filter(|wanted| choices.iter().all(|(value, _)| value != *wanted))
        {
            let (wanted, instead) = (scene::text::clipped(wanted), &choices[default].1);
            self.declared.borrow_mut().notice =
                Some(format!("“{wanted}” is no choice for {name} here, so “{instead}” is used."));
        }
        self.select_quietly(name, label, choices, default)
    }

    /// The same, for a menu whose choices depend on another's, so that a stale value is no mistake.
    pub fn select_quietly(
        &self,
        name: &str,
        label: &str,
        choices: Vec<(String, String)>,
        default: usize,
    ) -> usize {
        let chosen = choices
            .iter()
            .position(|(value, _)| Some(value) == self.run.options.get(name))
            .unwrap_or(default);
        self.declare(name, label, &choices[chosen].0.clone(), ControlKind::Select(choices));
        chosen
    }

    /// A menu of models, by their names.
    pub fn select_model<'m>(
        &self,
        name: &str,
        label: &str,
        models: impl IntoIterator<Item = &'m TransitionSystem>,
        default: usize,
    ) -> usize {
        let choices = models.into_iter().map(|model| (model.name.clone(), model.name.clone()));
        self.select(name, label, choices.collect(), default)
    }

    /// The value of an option with fixed choices, of which the first is the default.
    pub fn choose(
        &self,
        name: &str,
        label: &str,
        choices: &[(&'static str, &str)],
    ) -> &'static str {
        let owned = choices.iter().map(|&(value, label)| (value.to_owned(), label.to_owned()));
        choices[self.select(name, label, owned.collect(), 0)].0
    }

    pub fn toggle(&self, name: &str, label: &str) -> bool {
        let on = self.run.options.get(name).is_some_and(|value| value == "on");
        self.declare(name, label, if on { "on" } else { "off" }, ControlKind::Toggle);
        on
    }

    pub fn search(&self, name: &str, label: &str) -> &str {
        let value = self.run.options.get(name).map_or("", String::as_str);
        self.declare(name, label, value, ControlKind::Search);
        value.trim()
    }

    /// A text that the student may replace.
    pub fn line(&self, name: &str, label: &str, default: impl FnOnce() -> String) -> String {
        let value = self.run.options.get(name).cloned().unwrap_or_else(default);
        self.declare(name, label, &value, ControlKind::Line);
        value
    }

    /// As `memo`, for a search. It is run once for each size of budget.
    pub fn budgeted<T: 'static>(&self, key: &str, search: impl FnOnce(&mut Budget) -> T) -> Rc<T> {
        let factor = self.run.options.get("budget").and_then(|factor| factor.parse().ok());
        let factor = factor.unwrap_or(1u64).clamp(1, 10);
        let mut budget = Budget::new(factor * Budget::NORMAL, self.report);
        self.memo(&format!("{key} {factor}"), || search(&mut budget))
    }

    /// Offers a larger budget, if one has run out or has been raised.
    pub fn offer_budget(&self, ran_out: bool) {
        if ran_out || self.run.options.contains_key("budget") {
            self.choose(
                "budget",
                "Budget",
                &[("1", "Normal"), ("3", "3 times"), ("10", "10 times")],
            );
        }
    }

    /// With those of its figures that could be drawn, arranged to come out largest.
    pub fn scene(
        &self,
        phase: &str,
        caption: Rich,
        figures: impl IntoIterator<Item = impl Into<Option<Figure>>>,
    ) -> Scene {
        let figures: Vec<_> = figures.into_iter().filter_map(Into::into).collect();
        Scene {
            phase: phase.into(),
            caption,
            arrangement: Arrangement::best(&figures, self.room.aspect()),
            figures,
            ..Scene::default()
        }
    }

    /// The option's value, or else the stop at `default`.
    pub fn slider(
        &self,
        name: &str,
        label: Rich,
        stops: &[&'static str],
        default: usize,
    ) -> &'static str {
        let value = *stops
            .iter()
            .find(|&stop| self.run.options.get(name).is_some_and(|value| value == stop))
            .unwrap_or(&stops[default]);
        let (stops, target) = (
            stops.iter().map(|&stop| stop.to_owned()).collect(),
            SliderTarget::Option(name.to_owned()),
        );
        self.declared.borrow_mut().sliders.push(Slider {
            label,
            stops,
            value: value.to_owned(),
            target,
        });
        value
    }

    /// Carries some options over to another activity on this model.
    pub fn jump(
        &self,
        label: impl Into<Rich>,
        activity: &str,
        options: impl IntoIterator<Item = (&'static str, String)>,
    ) -> Jump {
        let options = options.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Jump {
            label: label.into(),
            activity: activity.into(),
            model: self.system.name.clone(),
            options,
            step: 0,
        }
    }

    /// A run of `steps` steps, of which only the one asked for is made.
    pub fn watch(&self, steps: usize, scene: impl FnOnce(usize) -> Scene) -> Shown {
        let step = (self.step as usize).min(steps - 1);
        Shown { step: step as u32, steps: steps as u32, scene: scene(step), ..Shown::default() }
    }
}

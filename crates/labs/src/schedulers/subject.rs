//! A system as this topic's activities take it: with its rivals, its schedulers and typed traces.

use std::rc::Rc;

use model::{ActionIndex, Budget, Flavour, Model, Probabilistic, StateIndex};
use protocol::{Download, Failure, Figure, Format, Jump, Rich, Shown};
use scene::{rich, text};
use schedulers::{Alphabet, Application, DELTA, Process, Scheduler, TAU, Trace};

use super::pictures::Tree;
use super::speech::{Speech, scheduler_text};
use crate::abbreviations::Abbreviations;
use crate::context::Context;
use crate::drawing::Focus;
use crate::obstacle::Obstacle;

/// In the menu of schedulers, beside the names of the text's own.
pub(super) const GENERATED: &str = "(trace)";
const WITNESS: &str = "(witness)";
const LONGEST_DEFAULT_TRACE: usize = 10;

#[derive(Clone)]
pub(super) struct Subject<'a> {
    pub context: &'a Context<'a>,
    pub model: &'a Probabilistic,
    pub process: Rc<Process>,
    abbreviations: Rc<Abbreviations>,
}

/// A scheduler that the student chose.
pub(super) struct Chosen {
    /// Tells it from every other on this text.
    pub key: String,
    pub name: Rich,
    pub scheduler: Rc<Scheduler>,
}

/// Shows an activity, or the system with what stands in the way.
pub(super) fn attempt(
    context: &Context,
    show: impl FnOnce(&Subject) -> Result<Shown, Obstacle>,
) -> Shown {
    let subject = Subject::new(context);
    let lone = "A scheduler is applied to a system. Add a piots to the text, or choose one.";
    let shown = if subject.model.flavour == Flavour::Scheduler {
        Err(Rich::from(lone).into())
    } else {
        show(&subject)
    };
    let mut shown = context.unless_blocked(shown, || subject.figure(&Focus::default()));
    subject.abbreviations.append_sheet(&mut shown.scene);
    shown
}

impl<'a> Subject<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        let model = context.model.probabilistic().expect("the topic accepts no other");
        Self {
            context,
            model,
            process: context.memo("process", || Process::new(model, &Alphabet::of(model))),
            abbreviations: Rc::default(),
        }
    }

    pub fn alphabet(&self) -> &Alphabet {
        &self.process.alphabet
    }

    pub fn speech(&self) -> Speech<'_> {
        Speech(self.alphabet(), self.abbreviations.as_abbreviator())
    }

    /// For tables and figures, whose short forms get no entry in the sheet of full texts.
    pub fn to_brief_speech(&self) -> Speech<'_> {
        Speech::new(self.alphabet())
    }

    pub fn name(&self) -> Rich {
        text::name(&self.model.system.name)
    }

    pub fn state(&self, state: StateIndex) -> Rich {
        text::name(&self.model.system.state_name(state))
    }

    pub fn is_plts(&self) -> bool {
        self.model.flavour == Flavour::Plts
    }

    pub fn of_kind(&self, flavour: Flavour) -> Vec<&'a Probabilistic> {
        let all = self.context.document.models.iter().filter_map(Model::probabilistic);
        all.filter(|model| model.flavour == flavour).collect()
    }

    fn fit(&self, other: &Probabilistic) -> Result<(), Obstacle> {
        self.context.document.fit(self.model, other).map_err(Obstacle::Located)
    }

    /// Another system of the text, over the same alphabet.
    pub fn beside(&self, model: &'a Probabilistic) -> Result<Self, Obstacle> {
        self.fit(model)?;
        let key = format!("process of {}", model.system.name);
        Ok(Self {
            context: self.context,
            model,
            process: self.context.memo(&key, || Process::new(model, &self.process.alphabet)),
            abbreviations: self.abbreviations.clone(),
        })
    }

    /// Declares a menu of the systems of this kind. The default is another one, if any fits.
    pub fn select_rival(&self, name: &str, label: &str) -> Result<Self, Obstacle> {
        let all = self.of_kind(self.model.flavour);
        let own = all.iter().position(|one| std::ptr::eq(*one, self.model)).unwrap_or(0);
        let others = || (0..all.len()).filter(|&index| index != own);
        let default = others().find(|&index| self.fit(all[index]).is_ok()).or(others().next());
        let systems = all.iter().map(|model| &model.system);
        self.beside(all[self.context.select_model(name, label, systems, default.unwrap_or(own))])
    }

    pub fn scheduler(&self, model: &Probabilistic) -> Result<Rc<Scheduler>, Obstacle> {
        self.fit(model)?;
        Ok(self.context.memo(&format!("scheduler {}", model.system.name), || {
            Scheduler::new(model, self.alphabet())
        }))
    }

    /// Those of the text's schedulers that suit this system.
    pub fn schedulers(&self) -> impl Iterator<Item = Rc<Scheduler>> {
        self.of_kind(Flavour::Scheduler).into_iter().filter_map(|model| self.scheduler(model).ok())
    }

    /// Declares the menu of schedulers. The default is the first with a coin, or else the first.
    pub fn select_scheduler(&self) -> Result<Chosen, Obstacle> {
        if self.is_plts() {
            let message = "{} is a plts, which decides everything for itself. A scheduler needs a \
                           piots, with inputs to send.";
            return Err(rich!(message, self.name()).into());
        }
        let (all, given) =
            (self.of_kind(Flavour::Scheduler), self.context.run.options.get("given"));
        let mut choices = named(&all);
        choices.push((GENERATED.into(), "From a trace".into()));
        choices.extend(given.map(|_| (WITNESS.into(), "Witness".into())));
        let rank = |&index: &usize| {
            self.scheduler(all[index]).map_or(2, |one| u8::from(one.is_deterministic()))
        };
        let index = self.context.select(
            "scheduler",
            "Scheduler",
            choices,
            (0..all.len()).min_by_key(rank).unwrap_or(0),
        );
        Ok(match (all.get(index), given.filter(|_| index > all.len())) {
            (Some(model), _) => Chosen {
                key: model.system.name.clone(),
                name: text::name(&model.system.name),
                scheduler: self.scheduler(model)?,
            },
            (_, Some(given)) => Chosen {
                key: given.clone(),
                name: rich!("$G$"),
                scheduler: self.given(given)?.into(),
            },
            _ => {
                let typed = self
                    .context
                    .line("generator", "SG of", || self.speech().typed(&self.typical_trace()));
                let trace = self.speech().read(&typed)?;
                Chosen {
                    key: format!("{GENERATED} {typed}"),
                    name: rich!("SG($σ$)"),
                    scheduler: Scheduler::generated(&trace).into(),
                }
            }
        })
    }

    /// A scheduler that another activity handed over as text.
    fn given(&self, text: &str) -> Result<Scheduler, Rich> {
        let document = formats::read(text.as_bytes(), Format::Model, &|_| {});
        let fits = |model: &&Probabilistic| {
            model.flavour == Flavour::Scheduler
                && model.system.actions.iter().all(|name| self.alphabet().named(name).is_some())
        };
        let model = document.models.first().and_then(Model::probabilistic).filter(fits);
        Ok(Scheduler::new(
            model.ok_or("The witness no longer fits this system. Choose another scheduler.")?,
            self.alphabet(),
        ))
    }

    /// Opens a scheduler in Apply, at its last step, with the class of `trace` marked.
    pub fn jump(&self, label: Rich, scheduler: &Scheduler, trace: Option<&[ActionIndex]>) -> Jump {
        let options = [
            ("scheduler", WITNESS.to_owned()),
            ("given", scheduler_text("witness", scheduler, self.alphabet())),
        ];
        let options =
            options.into_iter().chain(trace.map(|trace| ("mark", self.speech().typed(trace))));
        Jump {
            model: self.model.system.name.clone(),
            step: u32::MAX,
            ..self.context.jump(label, "schedulers/apply", options)
        }
    }

    /// A run to start from: a likely one under the text's first scheduler, or of the system alone.
    pub fn typical_trace(&self) -> Trace {
        let budget = &mut Budget::normal().share(20);
        let scheduled = self
            .schedulers()
            .next()
            .filter(|_| !self.is_plts())
            .and_then(|one| Application::new(&self.process, &one, budget).ok());
        let process = scheduled.as_ref().map_or(&*self.process, |one| &one.product);
        let (mut visited, mut trace) = (vec![process.initial], Vec::new());
        while let Some(&state) =
            visited.last().filter(|_| trace.len() < LONGEST_DEFAULT_TRACE && visited.len() < 100)
        {
            let onward = process
                .moves(state)
                .iter()
                .rev()
                .filter(|one| one.action != DELTA || one.target != state);
            let Some(one) =
                onward.max_by_key(|one| (!visited.contains(&one.target), &one.probability))
            else {
                break;
            };
            trace.extend((one.action != TAU).then_some(one.action));
            if visited.contains(&one.target) {
                break;
            }
            visited.push(one.target);
        }
        trace
    }

    /// Adds `moves` of the process to `focus`. Each is a source, an action and a target.
    pub fn highlight_moves(
        &self,
        focus: Focus,
        moves: impl IntoIterator<Item = (StateIndex, ActionIndex, StateIndex)>,
    ) -> Focus {
        // The alphabet may be another model's, so its indices are not those of `self.model`.
        focus.with_keyed_transitions(moves.into_iter().map(|(source, action, target)| {
            ((source, target), self.alphabet().name(action).to_owned())
        }))
    }

    pub fn figure(&self, focus: &Focus) -> Option<Figure> {
        if self.model.flavour == Flavour::Scheduler {
            return Tree::new(&Scheduler::new(self.model, self.alphabet()), self.speech())
                .figure("scheduler", self.name());
        }
        let (context, key) = (self.context, format!("system {}", self.model.system.name));
        let draw = || crate::chance::drawing(self.model, context.room.beside(0.38));
        Some(Figure { key: key.clone(), ..context.figure(&key, self.name(), focus, draw)? })
    }
}

fn named(models: &[&Probabilistic]) -> Vec<(String, String)> {
    models.iter().map(|model| (model.system.name.clone(), model.system.name.clone())).collect()
}

pub(super) fn offer(id: &str, label: &str) -> Download {
    Download { id: id.into(), label: format!("{label} (.model)"), file_name: format!("{id}.model") }
}

pub(super) fn download(context: &Context, id: &str) -> Result<String, Failure> {
    let subject = Subject::new(context);
    let scheduler = match id {
        "scheduler" => {
            subject.select_scheduler().ok().map(|chosen| Rc::unwrap_or_clone(chosen.scheduler))
        }
        "normal_form" => super::normal::result(&subject),
        _ => None,
    };
    let scheduler = scheduler.ok_or_else(|| Failure::new("There is no such download."))?;
    Ok(scheduler_text(&format!("saved_{id}"), &scheduler, subject.alphabet()))
}

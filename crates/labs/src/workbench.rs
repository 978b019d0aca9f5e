//! Turns runs into frames. It holds only a cache of the files that it last read.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use formats::{Document, ReadOptions};
use model::{Flavour, Model, Report, TransitionSystem};
use protocol::{
    Diagnostic, Edited, Failure, Figure, FigureFormat, FigureTask, Format, Frame, Gesture, Input,
    Link, MAX_KEPT_BYTES, Mode, Outline, Run, Scene, Shown,
};
use scene::Room;

use crate::context::{Context, Memo};
use crate::drawing::{Drawing, Focus};
use crate::sketch::{Board, Undrawn};
use crate::{chance, sliders, timed, topic};

/// Enough for the widgets near the window, on a page that has many.
const CACHED_FILES: usize = 12;
const MAX_SLIDES: u32 = 200;

/// A file that comes beside a request, in place of its `source`.
pub struct Bytes {
    /// Equal tokens mean equal bytes.
    pub token: String,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Workbench {
    /// The most recently used comes last.
    cache: Vec<Rc<Opened>>,
    file: Option<Bytes>,
}

struct Opened {
    /// Its `model` is irrelevant: the document has all the models.
    input: Input,
    document: Document,
    memo: Memo,
    /// Exports have their own cache, since their labels are not cut short.
    export_memo: Memo,
    /// For each machine, its states as a system.
    states: Vec<Option<TransitionSystem>>,
}

impl Workbench {
    pub fn holds(&self, token: &str) -> bool {
        self.file.as_ref().is_some_and(|file| file.token == token)
    }

    /// From now on, every run is read from this file.
    pub fn attach(&mut self, file: Bytes) {
        self.cache.clear();
        self.file = Some(file);
    }

    fn read(&mut self, input: &Input, report: Report) -> Rc<Opened> {
        let same = |opened: &Rc<Opened>| {
            opened.input.source == input.source && ReadOptions::from(&opened.input) == input.into()
        };
        if let Some(at) = self.cache.iter().position(same) {
            self.cache[at..].rotate_left(1);
            return self.cache[self.cache.len() - 1].clone();
        }
        // A large model is dropped before the next is built, so that two never share the memory.
        self.cache.retain(|one| one.is_small());
        self.cache.drain(..self.cache.len().saturating_sub(CACHED_FILES - 1));
        let bytes = self.file.as_ref().map_or(input.source.as_bytes(), |file| &file.bytes);
        let document = formats::read(bytes, input, report);
        let states =
            document.models.iter().map(|model| Some(model.machine()?.as_system(false))).collect();
        let opened = Rc::new(Opened {
            input: input.clone(),
            document,
            memo: Memo::default(),
            export_memo: Memo::default(),
            states,
        });
        self.cache.push(opened.clone());
        opened
    }

    pub fn inspect_document(
        &mut self,
        input: &Input,
        report: Report,
        inspect: impl FnOnce(&Document),
    ) {
        inspect(&self.read(input, report).document);
    }

    /// A lesson's question about the model of a run. Nothing, if no topic understands it.
    pub fn fact(&mut self, run: &Run, question: &[&str]) -> Result<Option<String>, Failure> {
        let opened = self.read(&run.input, &|_| {});
        let model = opened.featured(run.input.model.as_deref())?;
        Ok(topic::fact(&opened.context(run, model, 0, Room::LANDSCAPE, &|_| {}), question))
    }

    pub fn show(&mut self, link: &Link, portrait: bool, report: Report) -> Result<Frame, Failure> {
        let (run, step) = (&*normalize_names(&link.run), &link.step);
        topic::activity(&run.activity)?;
        let opened = self.read(&run.input, report);
        let mut frame = opened.blank_frame();
        frame.reading = opened.document.find_reading(run.input.model.as_deref()).cloned();
        // The text is being typed, so a model that has just lost its name is no reason to stop.
        let named = opened.featured(run.input.model.as_deref());
        let notice = named.as_ref().err().map(Failure::to_string);
        let model = named.or_else(|_| opened.featured(None));
        if let Ok(model) = model {
            opened.describe_model(&run.activity, model, &mut frame);
        }
        if run.mode == Mode::Draw && self.file.is_none() {
            opened.draw(run, &mut frame);
        } else if let Ok(model) = model {
            let room = if portrait { Room::PORTRAIT } else { Room::LANDSCAPE };
            let (_, activity) = topic::suited(&run.activity, model)?;
            (frame.model, frame.activity) =
                (model.name().to_owned(), activity.heading[0].to_owned());
            let (shown, error) =
                perform(activity, &opened.context(run, model, *step, room, report));
            frame.diagnostics.extend(error);
            frame.shown = Some(Shown { notice: notice.or(shown.notice), ..shown });
        }
        if self.file.is_none() && run.input.source.len() <= MAX_KEPT_BYTES {
            let step = frame.shown.as_ref().map_or(*step, |shown| shown.step);
            let run = Run { tally: Vec::new(), ..run.clone() };
            frame.fragment = Some(formats::link::write(&Link { step, run, ..link.clone() }));
        }
        Ok(frame)
    }

    pub fn gesture(&mut self, input: &Input, gesture: &Gesture) -> Result<Edited, Failure> {
        self.board(input)?.perform(gesture)
    }

    pub(crate) fn board<'a>(&mut self, input: &'a Input) -> Result<Board<'a>, Failure> {
        Board::new(input, &self.read(input, &|_| {}).document).map_err(|undrawn| match undrawn {
            Undrawn::Unreadable => Failure::new("Mend the text first."),
            Undrawn::Said(message) => Failure::new(message),
        })
    }

    pub fn download(&mut self, run: &Run, id: &str, report: Report) -> Result<String, Failure> {
        let opened = self.read(&run.input, report);
        let model = opened.featured(run.input.model.as_deref())?;
        (topic::suited(&run.activity, model)?.0.download)(
            &opened.context(run, model, 0, Room::LANDSCAPE, report),
            id,
        )
    }

    pub fn figure(&mut self, task: &FigureTask, report: Report) -> Result<String, Failure> {
        let opened = self.read(&task.run.input, report);
        let model = opened.document.model(task.run.input.model.as_deref())?;
        // Step 0 wraps to one that no run has.
        let first = task.step.unwrap_or(1).wrapping_sub(1);
        let run = normalize_names(&task.run);
        let at = |step| opened.render_for_export(&run, model, step, report);
        let print = match task.output {
            FigureFormat::Dot => return formats::write(model, Format::Dot),
            FigureFormat::Beamer => return slides(task, model.name(), first, at),
            FigureFormat::Svg => scene::svg::write,
            FigureFormat::Tikz => scene::tikz::write,
        };
        let scene = at(first)?.scene;
        if scene.figures.is_empty() {
            return Err(Failure::new(crate::drawing::too_large()));
        }
        Ok(print(&scene))
    }
}

/// Options and choices refer to states and actions by name, and a model's names are in NFC.
fn normalize_names(run: &Run) -> Cow<'_, Run> {
    let mut names = run.options.values().chain(run.choices.iter().flat_map(|choice| &choice.names));
    if names.all(|name| name.is_ascii()) {
        return Cow::Borrowed(run);
    }
    let mut run = run.clone();
    let choice_names = run.choices.iter_mut().flat_map(|choice| &mut choice.names);
    for name in run.options.values_mut().chain(choice_names) {
        *name = formats::normalize(name).into_owned();
    }
    Cow::Owned(run)
}

fn slides(
    task: &FigureTask,
    model: &str,
    first: u32,
    at: impl Fn(u32) -> Result<Shown, Failure>,
) -> Result<String, Failure> {
    let end = at(first)?.steps.min(task.last.unwrap_or(u32::MAX)).max(first + 1);
    if end - first > MAX_SLIDES {
        return Err(Failure::new(format!(
            "These are {} steps, and the limit is {MAX_SLIDES} frames. Choose a range of steps.",
            end - first
        )));
    }
    let scenes =
        (first..end).map(|step| Ok(at(step)?.scene)).collect::<Result<Vec<_>, Failure>>()?;
    let title = topic::activity(&task.run.activity)
        .map_or(model.to_owned(), |(_, activity)| format!("{}: {model}", activity.heading[1]));
    Ok(scene::beamer::write(&title, &scenes))
}

fn perform(activity: &topic::Activity, context: &Context) -> (Shown, Option<Diagnostic>) {
    let mut shown = (activity.show)(context);
    let declared = context.declared.take();
    (shown.controls, shown.has_task) = (declared.controls, declared.has_task);
    shown.notice = shown.notice.or(declared.notice);
    let constants = sliders::select_constants(context, &shown.controls);
    // Many sliders would push the step's own panels out of sight.
    let at = if constants.len() > 4 { shown.scene.panels.len() } else { 0 };
    // On a sheet, the numbers are the lecturer's.
    let sliders =
        sliders::panel(&constants, declared.sliders).filter(|_| context.run.feedback.is_free());
    shown.scene.panels.splice(at..at, sliders);
    (shown, declared.error)
}

/// Whether `run` asks for the model itself, and not for a step of an activity.
fn is_model_figure(run: &Run) -> bool {
    run.activity.is_empty() || run.mode == Mode::Draw
}

/// Returns `None` if `model` is too large to draw.
fn draw_model(model: &Model) -> Option<Figure> {
    let drawing = match model {
        Model::System(system) => Drawing::of(system, Room::CANVAS),
        Model::Machine(machine) => Drawing::from_machine(machine, Room::CANVAS),
        Model::Timed(model) => timed::drawing(model, Room::CANVAS),
        Model::Probabilistic(model) => chance::drawing(model, Room::CANVAS),
    };
    let mut figure = drawing?.figure(&Focus::default(), Vec::new());
    if let Some(mdp) = model.probabilistic().filter(|model| model.flavour == Flavour::Mdp) {
        figure.title = chance::build_legend(mdp);
    }
    Some(figure)
}

/// A script gets the very step that it asked for, or an error; a page would show the nearest.
fn exact_step(context: &Context) -> Result<Shown, Failure> {
    if is_model_figure(context.run) {
        let figure = draw_model(context.model);
        let caption = context.system.name.as_str().into();
        let scene = Scene { figures: figure.into_iter().collect(), caption, ..Scene::default() };
        return Ok(Shown { steps: 1, scene, ..Shown::default() });
    }
    let (topic, activity) = topic::activity(&context.run.activity)?;
    if !topic.offers(activity, context.model) {
        return Err(Failure::new(format!(
            "{} is not for this kind of model.",
            context.run.activity
        )));
    }
    let (shown, error) = perform(activity, context);
    error.map_or(Ok(()), Err)?;
    match shown {
        Shown { notice: Some(notice), .. } => Err(Failure::new(notice)),
        Shown { step, .. } if step == context.step => Ok(shown),
        Shown { steps, .. } => Err(Failure::new(format!("This run has steps 1 to {steps}."))),
    }
}

impl Opened {
    fn is_small(&self) -> bool {
        self.input.source.len() <= MAX_KEPT_BYTES
            && self.document.models.iter().map(Model::size).sum::<usize>() < 100_000
    }

    /// The step as the page shows it, but with every label of its figures in full.
    fn render_for_export(
        &self,
        run: &Run,
        model: &Model,
        step: u32,
        report: Report,
    ) -> Result<Shown, Failure> {
        let create_context = || self.context(run, model, step, Room::LANDSCAPE, report);
        let render_unabridged = || {
            let context = Context { memo: &self.export_memo, ..create_context() };
            scene::text::run_unabridged(|| exact_step(&context))
        };
        if is_model_figure(run) {
            return render_unabridged();
        }
        let mut shown = exact_step(&create_context())?;
        if !shown.scene.figures.is_empty() {
            let Scene { figures, arrangement, .. } = render_unabridged()?.scene;
            shown.scene.figures = figures;
            shown.scene.arrangement = arrangement;
        }
        Ok(shown)
    }

    fn featured(&self, name: Option<&str>) -> Result<&Model, Failure> {
        // A scheduler can be chosen for drawing, but no activity starts from one.
        let is_scheduler = self
            .document
            .model(name)
            .is_ok_and(|model| model.flavour() == Some(Flavour::Scheduler));
        let featured = self
            .document
            .models
            .get(self.document.featured)
            .filter(|_| name.is_none() || is_scheduler);
        featured.map_or_else(|| self.document.model(name), Ok)
    }

    /// Sets `frame.outline`, `frame.unsuited` and `frame.alternatives` for `model`.
    fn describe_model(&self, activity_id: &str, model: &Model, frame: &mut Frame) {
        let Ok((topic, _)) = topic::suited(activity_id, model) else { return };
        let models = &self.document.models;
        frame.outline = Some(Outline {
            model_names: models.iter().map(|model| model.name().to_owned()).collect(),
            model_options: topic.model_options.iter().map(|&name| name.to_owned()).collect(),
            declared_options: (topic.get_declared_options)(model),
        });
        for activity in topic.activities.iter().filter(|activity| !topic.offers(activity, model)) {
            let id = activity.heading[0];
            frame.unsuited.push(id.to_owned());
            for other in models.iter().filter(|other| topic.offers(activity, other)) {
                frame.alternatives.push((id.to_owned(), other.name().to_owned()));
            }
        }
    }

    fn draw(&self, run: &Run, frame: &mut Frame) {
        let model = self.featured(run.input.model.as_deref()).ok();
        let suited = model.and_then(|model| topic::suited(&run.activity, model).ok());
        frame.activity =
            suited.map_or(&*run.activity, |(_, activity)| activity.heading[0]).to_owned();
        match Board::new(&run.input, &self.document) {
            Ok(board) => {
                // An empty canvas is where drawing starts, and no mistake.
                frame.diagnostics.retain(|_| !board.is_empty() || board.models.len() > 1);
                (frame.shown, frame.model, frame.models) =
                    (Some(board.shown()), board.name().to_owned(), board.models)
            }
            Err(Undrawn::Said(message)) => {
                frame.model = model.map_or("", Model::name).to_owned();
                frame.shown = Some(Shown {
                    steps: 1,
                    scene: Scene { caption: message.into(), ..Scene::default() },
                    ..Shown::default()
                });
            }
            Err(Undrawn::Unreadable) => {}
        }
    }

    fn blank_frame(&self) -> Frame {
        // An activity offers the schedulers in a menu of their own.
        let models =
            self.document.models.iter().filter(|model| model.flavour() != Some(Flavour::Scheduler));
        Frame {
            diagnostics: self.document.diagnostics.clone(),
            models: models.map(|model| model.name().to_owned()).collect(),
            labels: self.document.labels.clone(),
            ..Frame::default()
        }
    }

    fn context<'a>(
        &'a self,
        run: &'a Run,
        model: &'a Model,
        step: u32,
        room: Room,
        report: Report<'a>,
    ) -> Context<'a> {
        let (document, memo) = (&self.document, &self.memo);
        let states =
            document.models.iter().zip(&self.states).find(|(other, _)| std::ptr::eq(*other, model));
        let system = model
            .skeleton()
            .or(states.and_then(|(_, states)| states.as_ref()))
            .expect("a model is a system or has its states as one");
        Context {
            run,
            step,
            room,
            model,
            system,
            document,
            report,
            memo,
            declared: RefCell::default(),
        }
    }
}

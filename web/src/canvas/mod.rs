//! Draw mode. Each gesture is a request, and the edits that answer it go through the text editor.

mod gestures;
mod inspector;
mod surface;

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Edited, FigureResult, Format, Gesture, Input, Request, Sketch, Spot};

use crate::fields::button;
use crate::host::{self, Editor};
use crate::session::Session;
use crate::stage::status;
use crate::viewport::Viewport;

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Select,
    State,
    Arrow,
}

const TOOLS: [(Tool, &str, &str); 3] =
    [(Tool::Select, "Select", "v"), (Tool::State, "State", "s"), (Tool::Arrow, "Arrow", "a")];

#[derive(Clone, Default, PartialEq)]
enum Selected {
    #[default]
    Nothing,
    State(String),
    Arrow(String, String),
    /// The state that a new arrow starts from, and then the arrow while it waits for its label.
    Source(String),
    NewArrow(String, String),
}

#[derive(Clone, PartialEq)]
struct Drag {
    state: String,
    start: Spot,
    now: Spot,
    is_arrow: bool,
    /// Until then it may be a click.
    has_begun: bool,
    /// The state stays where it was let go until its new picture is there.
    is_over: bool,
}

#[derive(Clone, Copy)]
struct Canvas {
    session: Session,
    sketch: Memo<Sketch>,
    viewport: Viewport,
    area: NodeRef<leptos::html::Div>,
    /// The inspector's first field.
    field: NodeRef<leptos::html::Input>,
    tool: RwSignal<Tool>,
    selected: RwSignal<Selected>,
    drag: RwSignal<Option<Drag>>,
    /// Why the last gesture was refused.
    refusal: RwSignal<Option<String>>,
    refit: Trigger,
    /// Increases whenever the session loads another text.
    document_version: StoredValue<u32>,
}

pub fn canvas(session: Session) -> AnyView {
    let (area, refit) = (NodeRef::new(), Trigger::new());
    let canvas = Canvas {
        session,
        sketch: session.part(|shown| shown.sketch.clone().unwrap_or_default()),
        viewport: Viewport::new(surface::window(session, area, refit)),
        area,
        field: NodeRef::new(),
        tool: RwSignal::new(Tool::Select),
        selected: RwSignal::default(),
        drag: RwSignal::default(),
        refusal: RwSignal::default(),
        refit,
        document_version: StoredValue::new(0),
    };
    Effect::new(move || {
        if session.shown.with(Option::is_none) {
            canvas.document_version.update_value(|version| *version += 1);
        }
    });
    Effect::new(move || canvas.follow(&canvas.sketch.get()));
    let obstacle =
        session.part(|shown| shown.sketch.is_none().then(|| shown.scene.caption.plain()));
    let is_idle = move || session.stale.get() || session.editor.with(Option::is_none);
    view! {
        <div class="stage canvas" class:stale=session.stale on:keydown=move |event| canvas.key(&event)>
            {status(session, false)}
            {move || obstacle.get().map(|message| canvas.obstacle(message))}
            <div hidden=move || obstacle.with(Option::is_some)>
                {canvas.tools()}
                <div inert=is_idle>{canvas.surface()} {canvas.inspector()}</div>
                {canvas.remark()}
            </div>
        </div>
    }
    .into_any()
}

impl Canvas {
    /// What is gone from the text is no longer selected.
    fn follow(self, sketch: &Sketch) {
        let has = |name: &String| sketch.states.iter().any(|state| state.name == *name);
        let is_there = match self.selected.get_untracked() {
            Selected::State(name) | Selected::Source(name) => has(&name),
            Selected::Arrow(from, to) => {
                sketch.arrows.iter().any(|arrow| (&arrow.from, &arrow.to) == (&from, &to))
            }
            Selected::NewArrow(from, to) => has(&from) && has(&to),
            Selected::Nothing => true,
        };
        if !is_there {
            self.selected.set(Selected::Nothing);
        }
        self.drag.maybe_update(|drag| drag.take_if(|drag| drag.is_over).is_some());
        self.refusal.set(None);
    }

    /// `then` hears of the state that was added or renamed.
    fn perform(self, gesture: Gesture, then: impl FnOnce(Option<String>) + 'static) {
        let input = move || self.session.link.with_untracked(|link| link.run.input.clone());
        // The gesture is for the model in the picture, even if another has been selected since.
        let model = self.session.frame.with_untracked(|frame| frame.model.clone());
        let document_version = self.document_version.try_get_value();
        spawn_local(async move {
            // An answer about a text that has changed meanwhile is of no use.
            let (before, answer) = loop {
                let asked = input();
                let answer = host::ask::<Edited>(&Request::Gesture {
                    input: Input { model: Some(model.clone()), ..asked.clone() },
                    gesture: gesture.clone(),
                })
                .await;
                if self.document_version.try_get_value() != document_version {
                    self.drag.try_set(None);
                    return;
                }
                if asked == input() {
                    break (asked, answer);
                }
            };
            // The canvas has been left if its signals are gone.
            if self.refusal.try_set(answer.as_ref().err().map(ToString::to_string)).is_none() {
                if let Ok(Edited { edits, state }) = answer {
                    self.with_editor(|editor| editor.edit(&host::json(&edits)));
                    then(state);
                }
                self.drag.maybe_update(|drag| {
                    drag.take_if(|drag| drag.is_over && before == input()).is_some()
                });
            }
        });
    }

    fn with_editor(self, act: impl Fn(&Editor)) {
        self.session.editor.get_untracked().iter().for_each(act);
    }

    fn set_tool(self, tool: Tool) {
        self.tool.set(tool);
        self.select(Selected::Nothing);
    }

    fn select(self, selected: Selected) {
        self.refusal.set(None);
        self.selected.set(selected);
    }

    fn tools(self) -> AnyView {
        let tool = move |(tool, label, key): (Tool, &'static str, &'static str)| {
            let is_off = move || tool != Tool::Select && self.sketch.with(|sketch| sketch.is_fixed);
            let pressed = move || (self.tool.get() == tool).to_string();
            view! { <button aria-pressed=pressed aria-keyshortcuts=key title=format!("Key: {}", key.to_uppercase()) disabled=is_off on:click=move |_| self.set_tool(tool)>{label}</button> }
        };
        view! {
            <div class="tools">
                <div class="switch" role="group" aria-label="Tool">{TOOLS.map(tool)}</div>
                {button("Undo", "quiet", move || self.with_editor(Editor::undo))}
                {button("Redo", "quiet", move || self.with_editor(Editor::redo))}
                {button("Tidy up", "quiet", move || self.perform(Gesture::Tidy, |_| {}))}
            </div>
        }
        .into_any()
    }

    /// Why a gesture was refused, or else what the model still lacks.
    fn remark(self) -> AnyView {
        let error = move || {
            self.session.frame.with(|frame| {
                frame.diagnostics.iter().find(|one| one.is_error()).map(|one| one.message.clone())
            })
        };
        let words = move || self.refusal.get().or_else(error);
        view! { <p class="remark" role="status" class:refused=move || self.refusal.with(Option::is_some)>{words}</p> }.into_any()
    }

    fn obstacle(self, message: String) -> AnyView {
        let session = self.session;
        let convert = move || {
            let input = session.link.get_untracked().run.input;
            let request =
                Request::Convert(protocol::ConvertTask { input: input.clone(), to: Format::Model });
            spawn_local(async move {
                let answer = session.start(&request).value::<FigureResult>().await;
                // The result would overwrite what has been typed or opened meanwhile.
                if session.link.try_with_untracked(|link| link.run.input == input) != Some(true) {
                    return;
                }
                match answer {
                    Ok(FigureResult { text }) => {
                        session.is_new_text.set_value(true);
                        session.restart(|run| {
                            run.input = Input { source: text, ..Default::default() }
                        });
                    }
                    Err(failure) => session.fail(&failure),
                }
            });
        };
        let is_foreign = session.link.with_untracked(|link| link.run.input.format != Format::Model);
        view! { <p class="caption">{message} " " {is_foreign.then(|| button("Convert it to model text", "", convert))}</p> }.into_any()
    }
}

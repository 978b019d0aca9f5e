//! A `widget` block: its settings, and the first picture, which is there before any wasm is.

use std::collections::BTreeMap;

use labs::Workbench;
use protocol::{Choice, Diagnostic, Failure, Link, Mode, Panel, PanelBody, Scene, Shown, markup};

use crate::Result;

/// In pixels.
const WIDEST_COLUMN: i32 = 960;
const MARGINS: i32 = 80;
const TALLEST_PANEL: usize = 228;

pub struct Widget {
    pub id: String,
    pub link: Link,
}

impl Widget {
    /// `name: value` lines, and after a line `---` perhaps the model's text.
    pub fn read(block: &str, workbench: &mut Workbench) -> Result<Self> {
        let (lines, text) =
            block.split_once("\n---\n").map_or((block, None), |(lines, text)| (lines, Some(text)));
        let mut settings = BTreeMap::new();
        for line in lines.lines().filter(|line| !line.trim().is_empty()) {
            let (name, value) =
                line.split_once(':').ok_or(format!("expected “name: value”, not “{line}”"))?;
            settings.insert(name.trim().to_owned(), value.trim().to_owned());
        }
        settings.extend(text.map(|text| ("text".to_owned(), text.to_owned())));
        let id = settings.remove("id").ok_or("a widget needs an id")?;
        Ok(Self { id, link: workbench.link_from(settings)? })
    }

    /// Fails where a page would make do: a step, an option or a move that does not fit.
    pub fn shown(&self, step: u32, workbench: &mut Workbench) -> Result<Shown> {
        let frame = workbench.show(&Link { step, ..self.link.clone() }, false, &|_| {})?;
        let shown = frame.shown.ok_or(Failure(frame.diagnostics.clone()))?;
        let is_declared = |name: &&String| shown.declares(name);
        if let Some(name) = self.link.run.options.keys().find(|name| !is_declared(name)) {
            return Err(format!("{} has no setting “{name}”", self.id).into());
        }
        if frame.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Failure(frame.diagnostics).into());
        }
        match &shown.notice {
            Some(notice) => Err(notice.as_str().into()),
            None if shown.step != step => {
                Err(format!("{} has no step {}", self.id, step + 1).into())
            }
            None => Ok(shown),
        }
    }

    /// The steps that the reader can go to.
    pub fn range(&self, workbench: &mut Workbench) -> Result<(u32, u32)> {
        let last = self.shown(self.link.step, workbench)?.steps - 1;
        Ok(self.link.presentation.range.unwrap_or((0, last)))
    }

    /// The same markup as the live widget has, so that nothing moves when it wakes.
    pub fn html(&self, root: &str, workbench: &mut Workbench) -> Result<String> {
        let (first, last) = self.range(workbench)?;
        let planned = self.planned(workbench)?;
        let scene = self.shown(self.link.step, workbench)?.scene;
        let figure = |figure: &protocol::Figure| {
            format!(
                "<figure style=\"{}\"><figcaption>{}</figcaption><div class=\"viewport\">{}</div></figure>",
                markup::size_style(&figure.picture),
                markup::rich(&figure.title),
                markup::picture(&figure.picture)
            )
        };
        let panel = |class: &str, panel: &Panel| {
            format!(
                "<div class=\"{class}\" data-panel=\"{}\" tabindex=\"0\">{}</div>",
                panel.id,
                markup::panel(panel)
            )
        };
        let turn = scene.turn.as_ref().map(|turn| {
            let labels = turn.buttons.iter().map(|button| markup::rich(&button.label));
            format!(
                "<div class=\"turn\"><p>{}</p><div class=\"buttons\">{}</div></div>",
                markup::rich(&turn.prompt),
                asleep(labels)
            )
        });
        let jumps = (!scene.jumps.is_empty()).then(|| {
            let labels = scene.jumps.iter().map(|jump| markup::rich(&jump.label));
            format!("<div class=\"buttons jumps\">{}</div>", asleep(labels))
        });
        let (class, grid) = markup::figures_grid(&scene);
        let fragment = formats::link::write(&self.link);
        Ok(format!(
            "<div class=\"widget\" id=\"{id}\" data-mount=\"widget\" data-link=\"{fragment}\" style=\"{planned}\">\
             <div class=\"still\"><div class=\"stage\"><div class=\"{class}\" style=\"{grid}\">{figures}</div>\
             <div class=\"foot\"><p class=\"caption\">{caption}</p>{jumps}{turn}{player}</div>\
             {sheets}</div><div class=\"side\">{panels}</div>\
             <p class=\"message stopped\">Stepping needs JavaScript and WebAssembly, which could not be loaded.</p>\
             <div class=\"widget-foot\"><a href=\"{root}lab/#{fragment}\">Open in the lab</a></div></div></div>\n",
            id = markup::attribute(&self.id),
            figures = scene.figures.iter().map(figure).collect::<String>(),
            caption = markup::rich(&scene.caption),
            sheets = scene.sheets.iter().map(|sheet| panel("sheet", sheet)).collect::<String>(),
            turn = turn.unwrap_or_default(),
            jumps = jumps.unwrap_or_default(),
            player = self.player(first, last),
            panels = self.chosen(&scene).map(|one| panel("panel", one)).collect::<String>(),
        ))
    }

    /// The style that makes room for every step, those of a task's solution too.
    fn planned(&self, workbench: &mut Workbench) -> Result<String> {
        let mut link = self.link.clone();
        link.run.choices.extend((link.run.mode == Mode::Do).then(|| Choice::plain("solve")));
        let solved = Self { id: self.id.clone(), link };
        let (first, last) = solved.range(workbench)?;
        let scenes = (first..=last).map(|step| Ok(solved.shown(step, workbench)?.scene));
        let scenes = scenes.collect::<Result<Vec<_>>>()?;
        let is_shown = |id: &&String| {
            scenes.iter().flat_map(|scene| &scene.panels).any(|panel| panel.id == **id)
        };
        if let Some(id) = self.link.presentation.panels.iter().find(|id| !is_shown(id)) {
            return Err(format!("No step of widget {} has a panel “{id}”.", self.id).into());
        }
        let widths = scenes.iter().map(|scene| scene.arrangement.size(&scene.figures).0 * 9 / 10);
        let column = widths.fold(Scene::COLUMN, i32::max).min(WIDEST_COLUMN);
        let height = scenes.iter().map(|scene| scene.natural_height(column)).fold(0, i32::max);
        let panels = scenes.iter().flat_map(|scene| self.chosen(scene)).map(panel_height);
        Ok(format!(
            "--planned:{height}px;--planned-width:{}px;--planned-panels:{}px",
            column + MARGINS,
            panels.fold(0, usize::max).min(TALLEST_PANEL)
        ))
    }

    fn chosen<'s>(&self, scene: &'s Scene) -> impl Iterator<Item = &'s Panel> {
        scene.panels.iter().filter(|panel| self.link.presentation.panels.contains(&panel.id))
    }

    fn player(&self, first: u32, last: u32) -> String {
        let labels: &[&str] = match self.link.run.mode {
            Mode::Draw => return String::new(),
            Mode::Watch if first == last => return String::new(),
            Mode::Watch => &["Back", "Next", "Play"],
            Mode::Do => &["Back", "Next"],
        };
        format!(
            "<div class=\"player\">{}<input type=\"range\" aria-label=\"Step\" value=\"0\" disabled>\
             <span class=\"counter\">Step {} of {}</span></div>",
            asleep(labels.iter().map(|&label| label.to_owned())),
            self.link.step.saturating_sub(first) + 1,
            last - first + 1
        )
    }
}

fn panel_height(panel: &Panel) -> usize {
    match &panel.body {
        PanelBody::Table { rows, .. } => 84 + 31 * rows.len(),
        PanelBody::Sliders(_) => 0,
        _ => TALLEST_PANEL,
    }
}

fn asleep(labels: impl Iterator<Item = String>) -> String {
    labels.map(|label| format!("<button disabled>{label}</button>")).collect()
}

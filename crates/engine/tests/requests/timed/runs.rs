//! Runs an activity on a model text, and reads its scenes.

use protocol::{Choice, Link, Mode, PanelBody, Scene, Shown, Verdict};

use crate::Client;

pub struct ActivityRun {
    client: Client,
    link: Link,
}

impl ActivityRun {
    /// In `source`, `;` stands for a line break. `settings` are those of a link.
    pub fn new(source: &str, settings: &str) -> Self {
        let mut client = Client::default();
        let mut link = client.open(settings);
        link.run.input.source = source.replace(';', "\n");
        Self { client, link }
    }

    /// Switches to another activity on the same text, and keeps the engine's caches.
    pub fn switch_to(&mut self, settings: &str) -> &mut Self {
        let source = std::mem::take(&mut self.link.run.input.source);
        self.link = self.client.open(settings);
        self.link.run.input.source = source;
        self
    }

    pub fn render_step(&mut self, step: u32) -> Shown {
        self.client.show(&self.link, step)
    }

    pub fn render_last_scene(&mut self) -> Scene {
        self.render_step(u32::MAX).scene
    }

    pub fn render_scenes(&mut self) -> Vec<Scene> {
        (0..self.render_step(0).steps).map(|step| self.render_step(step).scene).collect()
    }

    pub fn play_move(&mut self, choice: Choice) -> Scene {
        self.client.play(&mut self.link, choice).scene
    }

    /// Plays a move, and takes it back.
    pub fn try_move(&mut self, choice: Choice) -> Scene {
        self.client.play(&mut self.link.clone(), choice).scene
    }

    /// Renders both hints and every step of the solution. Returns false if there is no open task.
    pub fn solve_task(&mut self) -> bool {
        self.link.run.mode = Mode::Do;
        if self.render_step(0).scene.turn.is_none() {
            return false;
        }
        let moves = ["hint", "hint", "solve"].map(Choice::plain);
        self.link.run.choices.extend(moves);
        let scenes = self.render_scenes();
        assert!(scenes.iter().all(|scene| !scene.caption.is_empty()), "{:?}", self.link);
        let last = self.render_step(u32::MAX);
        assert!(last.score.unwrap().finished && last.notice.is_none(), "{:?}", self.link);
        assert_eq!(last.scene.verdict, Some(Verdict::Solution));
        true
    }
}

/// The text between the first `start` and the next `end`.
pub fn find_between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// The cells of the sheet or panel `id`, or no rows if the scene has none.
pub fn read_table(scene: &Scene, id: &str) -> Vec<Vec<String>> {
    let panel = scene.sheets.iter().chain(&scene.panels).find(|panel| panel.id == id);
    let Some(PanelBody::Table { rows, .. }) = panel.map(|panel| &panel.body) else {
        return Vec::new();
    };
    rows.iter().map(|row| row.cells.iter().map(|cell| cell.plain()).collect()).collect()
}

/// The full texts of what the caption or the prompt cuts short.
pub fn read_full_texts(scene: &Scene) -> Vec<String> {
    read_table(scene, "in-full").into_iter().map(|mut row| row.remove(1)).collect()
}

#[track_caller]
pub fn assert_caption_contains(scene: &Scene, expected: &str) {
    let caption = scene.caption.plain();
    assert!(caption.contains(expected), "expected “{expected}” in “{caption}”");
}

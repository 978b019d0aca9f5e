//! Opens the part of an address after `#`: a packed link, or settings that people write, such as
//! `example=three_rings&step=3`. Embeds and lessons use the same settings; `docs/teaching.md`
//! lists them.

use std::collections::BTreeMap;

use protocol::{Choice, DotKind, Exercise, Failure, Format, Link, Mode, Presentation, Run, Theme};

use crate::{TOPICS, Workbench, topic};

/// No run that can be drawn has more steps of interest.
const MAX_SEARCHED_STEPS: u32 = 2000;

impl Workbench {
    pub fn open(&mut self, fragment: &str) -> Result<Link, Failure> {
        formats::link::read(fragment).unwrap_or_else(|| {
            self.link_from(form_urlencoded::parse(fragment.as_bytes()).into_owned().collect())
        })
    }

    /// Settings that mean nothing here are the activity's options.
    pub fn link_from(&mut self, settings: BTreeMap<String, String>) -> Result<Link, Failure> {
        let mut settings = Settings(settings);
        let exercise = settings.exercise()?;
        let run = settings.run(exercise.as_ref())?;
        let mut link =
            Link { presentation: settings.presentation()?, exercise, run, ..Link::default() };
        let (step, range) = (settings.0.remove("step"), settings.0.remove("steps"));
        link.run.options.extend(settings.0);
        link.step = link.run.choices.len() as u32;
        if let Some(range) = range {
            let (first, last) = range.split_once(['-', '–']).unwrap_or((&range, &range));
            let (first, last) = (self.find_step(&link, first)?, self.find_step(&link, last)?);
            link.presentation.range = Some((first, last.max(first)));
            link.step = first;
        }
        if let Some(step) = step {
            link.step = self.find_step(&link, &step)?;
        }
        Ok(link)
    }

    /// A step by its number from 1, by `last`, or by its phase: `split`, or `split.2` for the second.
    pub fn find_step(&mut self, link: &Link, wanted: &str) -> Result<u32, Failure> {
        let wanted = wanted.trim();
        let missing = || Failure::new(format!("This run has no step “{wanted}”."));
        if let Ok(number) = wanted.parse::<u32>() {
            return number.checked_sub(1).ok_or_else(missing);
        }
        let mut shown = |step| {
            let frame = self.show(&Link { step, ..link.clone() }, false, &|_| {})?;
            frame.shown.ok_or(Failure(frame.diagnostics))
        };
        let steps = shown(0)?.steps;
        if wanted == "last" {
            return Ok(steps - 1);
        }
        let (phase, count) = wanted.split_once('.').unwrap_or((wanted, "1"));
        let skipped = count.parse::<usize>().ok().and_then(|count| count.checked_sub(1));
        let is_phase = |step: &u32| shown(*step).is_ok_and(|shown| shown.scene.phase == phase);
        let mut found = (0..steps.min(MAX_SEARCHED_STEPS)).filter(is_phase);
        skipped.and_then(|skipped| found.nth(skipped)).ok_or_else(missing)
    }
}

struct Settings(BTreeMap<String, String>);

impl Settings {
    fn take<T>(
        &mut self,
        name: &str,
        expected: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Failure> {
        let invalid =
            |value: &str| Failure::new(format!("{name} must be {expected}, not “{value}”."));
        let value = self.0.remove(name);
        value.map(|value| read(value.trim()).ok_or_else(|| invalid(&value))).transpose()
    }

    fn one_of<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>, Failure> {
        let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
        let read = |value: &str| {
            Some(choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(value))?.1)
        };
        self.take(name, &words.join(" or "), read)
    }

    fn exercise(&mut self) -> Result<Option<Exercise>, Failure> {
        let Some(kind) = self.0.remove("exercise") else { return Ok(None) };
        let level = self.one_of("level", &[("1", 1), ("2", 2), ("3", 3)])?.unwrap_or(1);
        let seed = self
            .take("seed", "a whole number of up to nine digits", |seed| seed.parse().ok())?
            .unwrap_or(1);
        Ok(Some(Exercise { kind, level, seed }))
    }

    fn run(&mut self, exercise: Option<&Exercise>) -> Result<Run, Failure> {
        let mut run = match (exercise, self.0.remove("example"), self.0.remove("text")) {
            (Some(exercise), ..) => topic::generate(exercise)?,
            (_, Some(example), _) => topic::find_example(&example)?.run(),
            (_, _, text) => {
                let activity = self.0.get("activity").map(|id| topic::activity(id)).transpose()?;
                let topic = activity.map_or(TOPICS[0], |(topic, _)| topic);
                let own = topic.examples.iter().find(|one| {
                    Some(one.activity) == activity.map(|(_, activity)| activity.heading[0])
                });
                let mut run = own.unwrap_or(&topic.examples[0]).run();
                // A stray setting alone is more likely a link that lost its start.
                if text.is_none() && !self.0.is_empty() && !self.0.contains_key("activity") {
                    return Err(Failure::new("This link names no model. It may be cut short."));
                }
                run.input.source = text.unwrap_or(run.input.source);
                run
            }
        };
        run.activity = self.0.remove("activity").unwrap_or(run.activity);
        topic::activity(&run.activity)?;
        run.input.model = self.0.remove("model");
        run.input.format = self
            .take("format", "model, aut, kiss2 or dot", Format::from_extension)?
            .unwrap_or_default();
        run.input.read_as =
            self.take("read-as", "mealy, mdp, kripke or lts", DotKind::from_keyword)?;
        run.input.file_name = self.0.remove("file-name");
        run.mode = self
            .one_of("mode", &[("watch", Mode::Watch), ("do", Mode::Do), ("draw", Mode::Draw)])?
            .unwrap_or(run.mode);
        let choice = |text: &str| {
            let mut words = text.split_whitespace();
            Some(Choice::new(words.next()?, words))
        };
        run.choices =
            self.0.remove("moves").unwrap_or_default().split(';').filter_map(choice).collect();
        Ok(run)
    }

    fn presentation(&mut self) -> Result<Presentation, Failure> {
        let panels = self.0.remove("panels").unwrap_or_default();
        let panels = panels.split([',', ' ']).filter(|id| !id.is_empty()).map(str::to_owned);
        let themes = [("auto", Theme::Auto), ("light", Theme::Light), ("dark", Theme::Dark)];
        let flags = [("true", true), ("false", false)];
        Ok(Presentation {
            panels: panels.collect(),
            range: None,
            theme: self.one_of("theme", &themes)?.unwrap_or_default(),
            editable: self.one_of("editable", &flags)?.unwrap_or(false),
        })
    }
}

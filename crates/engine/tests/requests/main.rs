//! The engine through its requests. These tests run natively and in wasm, with the same expected
//! values, which is what shows that a link or a seed means the same everywhere.

mod by_hand;
mod coordination;
mod damage;
mod exports;
mod feedback;
mod formulas;
mod fuzzing;
mod highlights;
mod homework;
mod known_values;
mod limits;
mod links;
mod machines;
mod paper;
mod schedulers;
mod stale_options;
mod tasks;
mod text_edits;
mod timed;
mod topics;
mod watching;

use engine::Engine;
use protocol::{Catalogue, Choice, Failure, Frame, Link, Mode, Request, Shown};
use serde::de::DeserializeOwned;

#[derive(Default)]
struct Client(Engine);

impl Client {
    fn ask<T: DeserializeOwned>(&mut self, request: &impl serde::Serialize) -> Result<T, Failure> {
        let answer = self.0.run(&serde_json::to_string(request).unwrap(), None, &|_| {})?;
        Ok(serde_json::from_str(&answer).unwrap())
    }

    fn catalogue(&mut self) -> Catalogue {
        self.ask(&Request::Catalogue).unwrap()
    }

    fn open(&mut self, fragment: &str) -> Link {
        self.ask(&Request::Open { fragment: fragment.into() }).unwrap()
    }

    fn frame(&mut self, link: &Link) -> Frame {
        self.ask(&Request::Show { link: link.clone(), portrait: false }).unwrap()
    }

    fn show(&mut self, link: &Link, step: u32) -> Shown {
        let frame = self.frame(&Link { step, ..link.clone() });
        frame.shown.unwrap_or_else(|| panic!("{:?}", frame.diagnostics))
    }

    /// Makes a choice, and shows the step that follows it.
    fn play(&mut self, link: &mut Link, choice: Choice) -> Shown {
        link.run.mode = Mode::Do;
        link.run.choices.push(choice);
        self.show(link, link.run.choices.len() as u32)
    }

    /// A random system, in an activity.
    fn random(&mut self, seed: u64, activity: &str) -> Link {
        let mut link = self.open(&format!("activity=stutter/{activity}"));
        let system = model::random::system(seed, 7);
        let rival = (seed + 1..)
            .map(|seed| model::random::system(seed, 4))
            .find(|other| other.kind == system.kind);
        let rival = model::TransitionSystem { name: "rival".into(), ..rival.unwrap() };
        link.run.input.source = formats::text::write(&system) + &formats::text::write(&rival);
        link
    }
}

fn text(example: &str) -> String {
    Client::default().open(&format!("example={example}")).run.input.source
}

fn at(settings: &str) -> Shown {
    let mut client = Client::default();
    let link = client.open(settings);
    client.show(&link, link.step)
}

const ACTIVITIES: [&str; 4] = ["refine", "divergence", "quotient", "compare"];

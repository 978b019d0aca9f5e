//! For each example, the requests that the lab makes to open and step it, with the engine's answers.
//! `web/scripts/starter.ts` answers from these until the engine has loaded.

use std::fs;
use std::path::Path;

use engine::Engine;
use protocol::{Example, Frame, Link, Request};

use crate::Result;

/// About as many as can be read before the engine arrives.
const MOST_STEPS: u32 = 20;

pub fn write(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let (mut engine, catalogue) = (Engine::default(), labs::catalogue());
    // A lab with nothing in its address opens on the first.
    let named = catalogue.examples().map(|example| (example.id.as_str(), example));
    for (name, example) in named.chain(catalogue.examples().next().map(|first| ("", first))) {
        for (shape, portrait) in [("landscape", false), ("portrait", true)] {
            fs::write(
                folder.join(format!("{shape}-{name}.json")),
                starter(&mut engine, example, portrait)?,
            )?;
        }
    }
    Ok(())
}

fn starter(engine: &mut Engine, example: &Example, portrait: bool) -> Result<String> {
    let mut pairs = Vec::new();
    let mut ask = |request: Request| -> Result<String> {
        let request = serde_json::to_string(&request)?;
        let answer = engine.run(&request, None, &|_| {})?;
        pairs.push(format!("[{},{answer}]", serde_json::to_string(&request)?));
        Ok(answer)
    };
    ask(Request::Catalogue)?;
    ask(Request::Open { fragment: format!("example={}", example.id) })?;
    for step in 0..MOST_STEPS {
        let link = Link { run: example.run.clone(), step, ..Link::default() };
        let frame: Frame = serde_json::from_str(&ask(Request::Show { link, portrait })?)?;
        if frame.shown.is_none_or(|shown| shown.steps == step + 1) {
            break;
        }
    }
    Ok(format!("[{}]", pairs.join(",")))
}

//! The build step: `site palette` prints the tones as CSS, `site starters FOLDER` writes the examples'
//! first frames, and `site pages TEMPLATE ASSETS DIST` writes every page.
//! It runs from the project's root, and fails if a lesson says something false.

mod examples;
mod markdown;
mod page;
mod pages;
mod question;
mod starters;
mod widget;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["palette"] => {
            print!("{}", scene::palette::css());
            Ok(())
        }
        ["starters", folder] => starters::write(Path::new(folder)),
        ["pages", template, assets, dist] => write_pages(template, assets, Path::new(dist)),
        _ => {
            Err("usage: site palette | site starters FOLDER | site pages TEMPLATE ASSETS DIST"
                .into())
        }
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn write_pages(template: &str, assets: &str, dist: &Path) -> Result<()> {
    let template = fs::read_to_string(template)?;
    for page in pages::all(Path::new("."))? {
        let folder = dist.join(&page.path);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("index.html"), page.html(&template, assets))?;
    }
    Ok(())
}

//! Which pages there are. Lessons are found in `public/lessons/<topic>/<number>-<name>.md`.

use std::fs;
use std::path::Path;

use protocol::{Topic, markup};

use crate::markdown::{Article, Renderer};
use crate::page::{EMBED, Page, link, root};
use crate::{Result, examples};

const GLOSSARY: &str = "learn/glossary/";

struct Lesson {
    path: String,
    article: Article,
}

pub fn all(project: &Path) -> Result<Vec<Page>> {
    let mut renderer = Renderer::new()?;
    let read = |renderer: &mut Renderer, file: &Path, path: &str| -> Result<Article> {
        let article = fs::read_to_string(file)
            .map_err(Into::into)
            .and_then(|text| renderer.render(&text, &root(path)));
        article.map_err(|error| format!("{}: {error}", file.display()).into())
    };
    let glossary = project.join("public/lessons/glossary.md");
    renderer.learn_terms(&fs::read_to_string(&glossary)?);
    let mut pages = vec![
        app("lab/", "Lab", "lab"),
        app("practise/", "Practise", "practice"),
        app("models/", "My models", "models"),
        app("sheets/", "Problem sheets", "sheets"),
        app("homework/", "Homework", "homework"),
        embed(),
    ];
    let mut index = String::from(
        "<h1>Learn</h1><p>Each walkthrough starts from a puzzle, and ends with you running the algorithm.</p>",
    );
    let catalogue = labs::catalogue();
    for topic in &catalogue.topics {
        let mut lessons = Vec::new();
        for (file, name) in lesson_files(&project.join("public/lessons").join(&topic.id))? {
            let path = format!("learn/{}/{name}/", topic.id);
            lessons.push(Lesson { article: read(&mut renderer, &file, &path)?, path });
        }
        index.push_str(&overview(topic, &lessons));
        pages.extend((0..lessons.len()).map(|at| lesson_page(topic, &lessons, at)));
    }
    index.push_str("<p>The <a href=\"glossary/\">glossary</a> has every term in one place.</p>");
    pages.push(Page {
        path: "learn/".into(),
        title: "Learn".into(),
        class: "prose wide",
        content: index,
    });
    pages.push(examples::page(&catalogue)?);
    for (file, path, class) in [
        (project.join("public/pages/home.md"), "", "prose wide"),
        (project.join("docs/teaching.md"), "teachers/", "prose narrow"),
        (project.join("docs/model-text.md"), "model-text/", "prose narrow"),
        (glossary, GLOSSARY, "prose narrow"),
    ] {
        let Article { title, html, .. } = read(&mut renderer, &file, path)?;
        pages.push(Page { path: path.into(), title, class, content: html });
    }
    Ok(pages)
}

/// In the order of their numbers, each with its name.
fn lesson_files(folder: &Path) -> Result<Vec<(std::path::PathBuf, String)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        let parts =
            file.file_name().and_then(|name| name.to_str()?.strip_suffix(".md")?.split_once('-'));
        if let Some((number, name)) = parts {
            files.push((number.parse::<u32>()?, name.to_owned(), file.clone()));
        }
    }
    files.sort();
    Ok(files.into_iter().map(|(_, name, file)| (file, name)).collect())
}

fn overview(topic: &Topic, lessons: &[Lesson]) -> String {
    let card = |(number, Lesson { path, article }): (u32, &Lesson)| {
        let heading = link(&format!("../{path}"), &format!("{number} {}", article.title), None);
        format!(
            "<li class=\"card\"><h3>{heading}</h3><p>{}</p></li>",
            markup::text(&article.summary)
        )
    };
    let cards: String = (1..).zip(lessons).map(card).collect();
    format!("<h2>{}</h2><ul class=\"cards\">{cards}</ul>", markup::text(&topic.title))
}

fn lesson_page(topic: &Topic, lessons: &[Lesson], at: usize) -> Page {
    let Lesson { path, article } = &lessons[at];
    let root = root(path);
    let item = |(index, lesson): (usize, &Lesson)| {
        let label = format!("{} {}", index + 1, lesson.article.title);
        format!(
            "<li>{}</li>",
            link(&format!("{root}{}", lesson.path), &label, (index == at).then_some("page"))
        )
    };
    let button = |class: &str, path: &str, label: String| {
        format!("<a class=\"{class}\" href=\"{root}{path}\">{}</a>", markup::text(&label))
    };
    let previous = at.checked_sub(1).map(|at| &lessons[at]);
    let previous =
        previous.map(|one| button("button", &one.path, format!("Previous: {}", one.article.title)));
    let next = match lessons.get(at + 1) {
        Some(one) => button("button primary", &one.path, format!("Next: {}", one.article.title)),
        None => button("button primary", "practise/", "Next: practise".to_owned()),
    };
    let content = format!(
        "<nav class=\"contents\" aria-label=\"Lessons\"><p>{}</p><ol>{}<li>{}</li></ol></nav>\
         <article class=\"prose\">{}<nav class=\"onward\" aria-label=\"Onward\">{}{next}</nav></article>",
        markup::text(&topic.title),
        lessons.iter().enumerate().map(item).collect::<String>(),
        link(&format!("{root}{GLOSSARY}"), "Glossary", None),
        article.html,
        previous.unwrap_or_default(),
    );
    Page { path: path.clone(), title: article.title.clone(), class: "reading", content }
}

/// What stands in for a live view, until it starts or if it cannot.
fn still(message: &str) -> String {
    format!(
        "<div class=\"still\"><p class=\"loading\">Loading…</p><p class=\"message stopped\"><span>{message}</span></p></div>"
    )
}

fn app(path: &str, title: &str, kind: &str) -> Page {
    let still = still("This page needs JavaScript and WebAssembly, and they could not be loaded.");
    let content = format!("<div class=\"app\" data-mount=\"{kind}\">{still}</div>");
    Page { path: path.into(), title: title.into(), class: "", content }
}

fn embed() -> Page {
    let still = still(
        "This interactive figure cannot run inside this page. \
         <a href=\"../lab/\" target=\"_blank\" rel=\"noopener\">Open it in Discern</a>.",
    );
    let content = format!("<div class=\"widget\" data-mount=\"widget\">{still}</div>");
    Page { path: EMBED.into(), title: "Widget".into(), class: "embed", content }
}

//! The Examples page: every example by source and figure, with its standing and the citations.

use std::fmt::Write;

use labs::Workbench;
use protocol::{Catalogue, Example, Link, Standing, markup};

use crate::Result;
use crate::page::{Page, link};

pub fn page(catalogue: &Catalogue) -> Result<Page> {
    let mut content = String::from(
        "<h1>Examples</h1><p>We worked from the sources' text, without their pictures, so each \
         example says how closely it follows its source.</p><ul>",
    );
    for standing in Standing::ALL {
        write!(
            content,
            "<li><span class=\"standing\">{}</span> {}</li>",
            standing.title(),
            standing.meaning()
        )?;
    }
    content.push_str("</ul>");
    for topic in &catalogue.topics {
        let cards: String = topic.examples.iter().map(card).collect::<Result<_>>()?;
        let citations =
            topic.citations.iter().map(|citation| format!("<li>{}</li>", markup::text(citation)));
        write!(
            content,
            "<h2>{}</h2><ul class=\"cards\">{cards}</ul><h3>Sources</h3><ul>{}</ul>",
            markup::text(&topic.title),
            citations.collect::<String>()
        )?;
    }
    Ok(Page { path: "examples/".into(), title: "Examples".into(), class: "prose wide", content })
}

fn card(example: &Example) -> Result<String> {
    let mut workbench = Workbench::default();
    let first_step = Link { run: example.run.clone(), ..Link::default() };
    let shown =
        workbench.show(&first_step, false, &|_| {})?.shown.ok_or("an example has errors")?;
    let picture = shown.scene.figures.first().map(|figure| markup::picture(&figure.picture));
    Ok(format!(
        "<li class=\"card\">{}<h3>{}</h3><p>{}</p><p class=\"source\">{} <span class=\"standing\">{}</span></p></li>",
        picture.unwrap_or_default(),
        link(&format!("../lab/#example={}", example.id), &example.title, None),
        markup::text(&example.summary),
        markup::text(example.figure.as_deref().unwrap_or("our own")),
        example.standing.title(),
    ))
}

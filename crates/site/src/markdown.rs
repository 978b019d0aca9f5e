//! Markdown to HTML, with mathematics, widgets, questions, and facts that the engine works out.
//! `docs/lessons.md` describes the notation.

use std::collections::BTreeMap;

use labs::Workbench;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use protocol::{Input, Run, markup};
use pulldown_cmark::{
    CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd, TextMergeStream,
};

use crate::Result;
use crate::question::Question;
use crate::widget::Widget;

pub struct Article {
    pub title: String,
    /// From a comment `<!-- summary: … -->`.
    pub summary: String,
    pub html: String,
}

pub struct Renderer {
    math: LatexToMathML,
    workbench: Workbench,
    terms: Vec<String>,
    /// Of the page being rendered.
    widgets: BTreeMap<String, Widget>,
    root: String,
}

fn events(text: &str) -> Vec<Event<'_>> {
    TextMergeStream::new(Parser::new_ext(
        text,
        Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_SMART_PUNCTUATION,
    ))
    .collect()
}

/// The words that an element starts with, which is all of a heading, a link or a code block.
fn text_after<'a>(events: &'a [Event], at: usize) -> &'a str {
    if let Some(Event::Text(text)) = events.get(at + 1) { text } else { "" }
}

fn fence<'a>(event: &'a Event) -> Option<&'a str> {
    if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) = event {
        Some(kind)
    } else {
        None
    }
}

fn headings<'a>(events: &'a [Event], wanted: HeadingLevel) -> impl Iterator<Item = &'a str> {
    let is_wanted = move |at: &usize| matches!(events[*at], Event::Start(Tag::Heading { level, .. }) if level == wanted);
    (0..events.len()).filter(is_wanted).map(|at| text_after(events, at))
}

fn slug(words: &str) -> String {
    let words = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

impl Renderer {
    pub fn new() -> Result<Self> {
        let math = LatexToMathML::new(MathCoreConfig::default(), Vec::new())
            .map_err(|error| format!("{error:?}"))?;
        let (widgets, root) = Default::default();
        Ok(Self { math, workbench: Workbench::default(), terms: Vec::new(), widgets, root })
    }

    /// The glossary's terms are its second-level headings.
    pub fn learn_terms(&mut self, glossary: &str) {
        self.terms = headings(&events(glossary), HeadingLevel::H2).map(slug).collect();
    }

    pub fn render(&mut self, text: &str, root: &str) -> Result<Article> {
        let events = events(text);
        (self.root, self.widgets) = (root.to_owned(), BTreeMap::new());
        // Prose may point to a widget that comes after it.
        for at in (0..events.len()).filter(|&at| fence(&events[at]) == Some("widget")) {
            let widget = Widget::read(text_after(&events, at), &mut self.workbench)?;
            if let Some(twin) = self.widgets.insert(widget.id.clone(), widget) {
                return Err(format!("two widgets have the id {}", twin.id).into());
            }
        }
        let summary = text.split_once("<!-- summary:").and_then(|(_, rest)| rest.split_once("-->"));
        Ok(Article {
            title: headings(&events, HeadingLevel::H1)
                .next()
                .ok_or("a page needs a # title")?
                .to_owned(),
            summary: summary.map_or("", |(summary, _)| summary.trim()).to_owned(),
            html: self.html(text)?,
        })
    }

    fn html(&mut self, text: &str) -> Result<String> {
        let events = events(text);
        let mut converted = Vec::new();
        let mut at = 0;
        while at < events.len() {
            let block = fence(&events[at])
                .map(|kind| self.block(kind, text_after(&events, at)))
                .transpose()?
                .flatten();
            if let Some(html) = block {
                converted.push(Event::Html(html.into()));
                at += events[at..]
                    .iter()
                    .take_while(|event| **event != Event::End(TagEnd::CodeBlock))
                    .count();
            } else {
                let html = |text: &'static str| Event::Html(text.into());
                converted.extend(
                    matches!(events[at], Event::Start(Tag::Table(_)))
                        .then(|| html("<div class=\"scrolls\" tabindex=\"0\">")),
                );
                converted.push(self.convert(&events[at], text_after(&events, at))?);
                converted.extend((events[at] == Event::End(TagEnd::Table)).then(|| html("</div>")));
            }
            at += 1;
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, converted.into_iter());
        Ok(html)
    }

    fn convert<'a>(&mut self, event: &Event<'a>, words: &str) -> Result<Event<'a>> {
        let html = match event {
            Event::InlineMath(tex) => self.mathematics(tex, MathDisplay::Inline)?,
            Event::DisplayMath(tex) => self.mathematics(tex, MathDisplay::Block)?,
            Event::Code(code) if code.starts_with('=') => markup::text(&self.fact(&code[1..])?),
            Event::Start(Tag::Link { dest_url, .. }) => {
                format!("<a {}>", self.link_attributes(dest_url, words)?)
            }
            Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }) => {
                let id = slug(words);
                if self.widgets.contains_key(&id) {
                    return Err(format!("a heading and a widget both have the id {id}").into());
                }
                format!("<h2 id=\"{id}\">")
            }
            // What may scroll sideways must take the keyboard's focus.
            Event::Start(Tag::CodeBlock(_)) => "<pre tabindex=\"0\"><code>".to_owned(),
            _ => return Ok(event.clone()),
        };
        Ok(Event::InlineHtml(html.into()))
    }

    fn mathematics(&self, tex: &str, display: MathDisplay) -> Result<String> {
        let converted = self.math.convert_with_local_state(tex, display);
        let mathml = converted.map_err(|error| format!("in ${tex}$: {error}"))?.mathml;
        // A displayed formula may scroll on a phone, and the keyboard must be able to do that too.
        Ok(mathml.replacen(r#"<math display="block""#, r#"<math tabindex="0" display="block""#, 1))
    }

    /// Nothing, for a block of ordinary code.
    fn block(&mut self, kind: &str, text: &str) -> Result<Option<String>> {
        Ok(Some(match kind {
            "widget" => {
                Widget::read(text, &mut self.workbench)?.html(&self.root, &mut self.workbench)?
            }
            "check" => {
                text.lines().try_for_each(|claim| self.check(claim)).map(|()| String::new())?
            }
            "question" => {
                let question = Question::read(text)?;
                question.checks.iter().try_for_each(|claim| self.check(claim))?;
                question.html(|markdown| self.html(markdown))?
            }
            _ => return Ok(None),
        }))
    }

    /// `SUBJECT QUESTION`, where the subject is a widget or an example, with `/MODEL` if need be.
    /// `SUBJECT says STEP WORDS` asks whether that step's caption holds those words.
    fn fact(&mut self, request: &str) -> Result<String> {
        let words: Vec<_> = request.split_whitespace().collect();
        let (subject, question) = words.split_first().ok_or("a fact needs a subject")?;
        let (id, model) =
            subject.split_once('/').map_or((*subject, None), |(id, model)| (id, Some(model)));
        let link = match self.widgets.get(id) {
            Some(widget) => widget.link.clone(),
            None => self.workbench.open(&format!("example={id}"))?,
        };
        if let ["says", step, words @ ..] = question {
            let step = self.workbench.find_step(&link, step)?;
            let shown = Widget { id: id.to_owned(), link }.shown(step, &mut self.workbench)?;
            return Ok(shown.scene.caption.plain().contains(&words.join(" ")).to_string());
        }
        let model = model.map(str::to_owned).or(link.run.input.model.clone());
        let run = Run { input: Input { model, ..link.run.input }, ..link.run };
        Ok(self
            .workbench
            .fact(&run, question)?
            .ok_or(format!("“{request}” is no fact that the engine knows"))?)
    }

    fn check(&mut self, claim: &str) -> Result<()> {
        let (request, expected) =
            claim.rsplit_once(" = ").ok_or(format!("“{claim}” needs “ = ” and a value"))?;
        match self.fact(request)? {
            found if found == expected.trim() => Ok(()),
            found => Err(format!("“{claim}” is false: the engine says {found}").into()),
        }
    }

    fn link_attributes(&mut self, target: &str, words: &str) -> Result<String> {
        let href = |path: &str| format!("href=\"{}\"", markup::attribute(path));
        Ok(match target.split_once(':') {
            Some(("term", term)) => {
                let term = slug(if term.is_empty() { words } else { term });
                let known = self
                    .terms
                    .iter()
                    .find(|known| **known == term || term.strip_suffix('s') == Some(known));
                let term = known.ok_or(format!("the glossary has no term “{term}”"))?;
                format!("class=\"term\" {}", href(&format!("{}learn/glossary/#{term}", self.root)))
            }
            Some((kind @ ("show" | "step"), pointer)) => {
                let (id, what) =
                    pointer.split_once('/').ok_or(format!("“{target}” needs WIDGET/…"))?;
                // Not every screen reader finds a name in mathematics alone. Unlike an aria-label,
                // a title is only the fallback for the link's own text.
                let label = (words.is_empty() && kind == "show").then(|| {
                    format!(" title=\"{}\"", markup::attribute(&what.replace('+', " and ")))
                });
                let (pointer, widget) = (self.pointer(kind, id, what)?, markup::attribute(id));
                format!(
                    "{} data-widget=\"{widget}\" {pointer}{}",
                    href(&format!("#{id}")),
                    label.unwrap_or_default()
                )
            }
            _ => match target.strip_prefix('/') {
                Some(path) => {
                    let run = path.strip_prefix("lab/#").or(path.strip_prefix("practise/#"));
                    run.map(|fragment| self.workbench.open(fragment)).transpose()?;
                    href(&format!("{}{path}", self.root))
                }
                None => href(target),
            },
        })
    }

    fn pointer(&mut self, kind: &str, id: &str, what: &str) -> Result<String> {
        let widget = self.widgets.get(id).ok_or(format!("no widget has the id {id}"))?;
        if kind == "step" {
            let (step, (first, last)) =
                (self.workbench.find_step(&widget.link, what)?, widget.range(&mut self.workbench)?);
            let outside = format!("{id} does not show the step {what}");
            return if (first..=last).contains(&step) {
                Ok(format!("data-step=\"{step}\""))
            } else {
                Err(outside.into())
            };
        }
        let figures = widget.shown(widget.link.step, &mut self.workbench)?.scene.figures;
        let shapes = || figures.iter().flat_map(|figure| &figure.picture.shapes);
        let names: Vec<_> = what.split('+').collect();
        match names.iter().find(|name| shapes().all(|shape| shape.name.as_deref() != Some(name))) {
            Some(name) => Err(format!("{id} shows no state {name}").into()),
            None => Ok(format!(
                "data-states=\"{}\"",
                markup::attribute(&serde_json::to_string(&names)?)
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDGET: &str = "# T\n```widget\nid: w\nexample: three_rings\nsteps: 1-split\n```\n";

    fn render(text: &str) -> Result<String> {
        let mut renderer = Renderer::new()?;
        renderer.learn_terms("## Stutter step");
        Ok(renderer.render(&format!("{WIDGET}{text}"), "../")?.html)
    }

    #[test]
    fn the_examples_of_the_manual_render() {
        let examples = include_str!("../../../docs/lessons.md")
            .split("````")
            .filter_map(|part| part.strip_prefix("markdown"));
        let html = render(&examples.collect::<String>()).unwrap();
        assert!(html.contains("id=\"light\"") && html.contains("data-right"));
    }

    #[test]
    fn facts_terms_and_pointers_are_resolved() {
        let html = render(
            "`=w classes stutter` [stutter steps](term:) [a](show:w/s3') [b](step:w/search) $s'$",
        )
        .unwrap();
        for part in [
            "<p>7 ",
            "href=\"../learn/glossary/#stutter-step\"",
            "data-states=\"[&quot;s3'&quot;]\"",
            "data-step=\"2\"",
            "<math>",
            "<svg",
        ] {
            assert!(html.contains(part), "{part}");
        }
    }

    #[test]
    fn what_is_false_or_missing_stops_the_build() {
        for (text, expected) in [
            ("```check\nw classes stutter = 6\n```", "the engine says 7"),
            ("```question\nQ\n- [x] A\ncheck: lasso divergent s = false\n---\nE\n```", "says true"),
            ("```question\nQ\n- [ ] A\n---\nE\n```", "exactly one option"),
            ("`=w colours`", "no fact"),
            ("[x](show:w/s9)", "no state s9"),
            ("[x](step:w/stable)", "does not show"),
            ("[x](term:)", "no term"),
            ("## W", "both have the id w"),
            ("[x](/lab/#example=gone)", "no example"),
            ("$\\nonsense$", "nonsense"),
            ("```widget\nid: v\nexample: lasso\nstpe: 2\n```", "no setting “stpe”"),
            ("```widget\nid: v\nexample: lasso\nstep: 99\n```", "no step 99"),
        ] {
            let error = render(text).expect_err(text).to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}

//! The frame round a page. Every URL is relative, so the site works under any sub-path.

use protocol::markup;

const SECTIONS: [(&str, &str); 6] = [
    ("learn/", "Learn"),
    ("lab/", "Labs"),
    ("practise/", "Practise"),
    ("examples/", "Examples"),
    ("models/", "My models"),
    ("teachers/", "For teachers"),
];

pub const EMBED: &str = "embed/";

pub struct Page {
    /// From the site's root: empty, or ending in `/`.
    pub path: String,
    pub title: String,
    /// The class of the `main` element, and what is inside it.
    pub class: &'static str,
    pub content: String,
}

/// The way from a page back to the site's root.
pub fn root(path: &str) -> String {
    if path.is_empty() { "./".to_owned() } else { "../".repeat(path.matches('/').count()) }
}

pub fn link(href: &str, label: &str, current: Option<&str>) -> String {
    let current = current.map_or(String::new(), |kind| format!(" aria-current=\"{kind}\""));
    format!("<a href=\"{}\"{current}>{}</a>", markup::attribute(href), markup::text(label))
}

impl Page {
    pub fn html(&self, template: &str, assets: &str) -> String {
        let Self { path, title, class, content } = self;
        let masthead = if path == EMBED { String::new() } else { self.masthead() };
        let body = format!(
            "{masthead}<main id=\"content\" class=\"{class}\" tabindex=\"-1\">{content}</main>"
        );
        let title = if path.is_empty() {
            format!("Discern: {title}")
        } else {
            format!("{title} · Discern")
        };
        template
            .replace("{{assets}}", &(root(path) + assets))
            .replace("{{root}}", &root(path))
            .replace("{{title}}", &markup::text(&title))
            .replace("{{body}}", &body)
    }

    fn masthead(&self) -> String {
        let root = root(&self.path);
        let section = |(path, label): (&str, &str)| {
            link(&format!("{root}{path}"), label, self.path.starts_with(path).then_some("true"))
        };
        format!(
            "<header class=\"masthead\"><a class=\"skip\" href=\"#content\">Skip to the content</a>\
             <a class=\"brand\" href=\"{root}\">Discern</a><nav aria-label=\"Site\">{}</nav></header>",
            SECTIONS.map(section).concat()
        )
    }
}

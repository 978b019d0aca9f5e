//! A `question` block: a prompt, options of which one is ticked, and after `---` the explanation.

use crate::Result;

pub struct Question<'a> {
    prompt: String,
    /// Each with whether it is the right one.
    options: Vec<(&'a str, bool)>,
    explanation: &'a str,
    /// The claims that the right answer rests on.
    pub checks: Vec<&'a str>,
}

impl<'a> Question<'a> {
    pub fn read(block: &'a str) -> Result<Self> {
        let (head, explanation) =
            block.split_once("\n---\n").ok_or("a question needs “---” and an explanation")?;
        let mut question =
            Self { prompt: String::new(), options: Vec::new(), explanation, checks: Vec::new() };
        for line in head.lines() {
            if let Some(option) = line.strip_prefix("- [ ] ").or(line.strip_prefix("- [x] ")) {
                question.options.push((option, line.starts_with("- [x]")));
            } else if let Some(claim) = line.strip_prefix("check: ") {
                question.checks.push(claim);
            } else {
                question.prompt.extend([line, "\n"]);
            }
        }
        match question.options.iter().filter(|(_, is_right)| *is_right).count() {
            1 => Ok(question),
            _ => Err("a question needs exactly one option marked [x]".into()),
        }
    }

    pub fn html(&self, mut render: impl FnMut(&str) -> Result<String>) -> Result<String> {
        let mut options = String::new();
        for (option, is_right) in &self.options {
            let paragraph = render(option)?;
            let label = paragraph.trim().trim_start_matches("<p>").trim_end_matches("</p>");
            let right = if *is_right { " data-right" } else { "" };
            options.push_str(&format!("<button aria-pressed=\"false\"{right}>{label}</button>"));
        }
        Ok(format!(
            "<div class=\"question\">{}<div class=\"buttons options\">{options}</div>\
             <div aria-live=\"polite\"><div class=\"explanation\"><b class=\"verdict\"></b>{}</div></div></div>\n",
            render(&self.prompt)?,
            render(self.explanation)?
        ))
    }
}

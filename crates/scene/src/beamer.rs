//! A run as a Beamer document: a frame for each step, with its picture, caption and line of pseudo-code.

use protocol::{Panel, PanelBody, Rich, Scene};

use crate::latex::{PACKAGES, rich};

/// Of a table that stands in for a picture.
const MOST_ROWS: usize = 14;

pub fn write(title: &str, scenes: &[Scene]) -> String {
    let title = rich(&title.into());
    let frame = |(number, scene): (usize, &Scene)| {
        format!(
            "\\begin{{frame}}[t]{{{title}\\hfill{{\\small {number}/{}}}}}\n{}\\par\\smallskip\n{}\\end{{frame}}\n\n",
            scenes.len(),
            body(scene),
            fitted("\\linewidth", "0.2", &paragraph("\\linewidth", &rich(&scene.caption))),
        )
    };
    format!(
        "\\documentclass[aspectratio=169]{{beamer}}\n{PACKAGES}\\usepackage{{tikz}}\n\\usepackage{{adjustbox}}\n\
         \\setbeamertemplate{{navigation symbols}}{{}}\n\\begin{{document}}\n\n{}\\end{{document}}\n",
        (1..).zip(scenes).map(frame).collect::<String>()
    )
}

/// Its height is the same in every frame, so the caption keeps its place.
fn body(scene: &Scene) -> String {
    let main = match scene.figures.is_empty() {
        true => scene.sheets.iter().find_map(table).unwrap_or_default(),
        false => crate::tikz::picture(scene),
    };
    let column = |width: &str, content: &str| {
        format!(
            "\\begin{{minipage}}[c][0.64\\textheight]{{{width}\\linewidth}}\\centering\n{}\\end{{minipage}}",
            fitted("\\linewidth", "0.64", content)
        )
    };
    // Several figures need the whole width.
    match scene.panels.iter().find_map(code).filter(|_| scene.figures.len() < 2) {
        Some(code) => format!("{}\\hfill\n{}", column("0.68", &main), column("0.3", &code)),
        None => column("1", &main),
    }
}

fn fitted(width: &str, height: &str, content: &str) -> String {
    format!(
        "\\adjustbox{{max width={width}, max totalheight={height}\\textheight}}{{%\n{}}}\n",
        content.trim_end()
    )
}

fn paragraph(width: &str, text: &str) -> String {
    format!("\\parbox{{{width}}}{{\\raggedright\\small\\rmfamily {text}}}")
}

fn code(panel: &Panel) -> Option<String> {
    let PanelBody::Code { lines, current } = &panel.body else { return None };
    let line = |(number, (depth, words)): (u32, &(u8, Rich))| {
        let colour = if Some(number) == *current { "structure.fg" } else { "black!55" };
        let mark = if Some(number) == *current { "\\llap{$\\triangleright$\\,}" } else { "" };
        format!(
            "\\leftskip={}em\\hangindent=1em\\leavevmode\\textcolor{{{colour}}}{{{mark}{}}}\\par\n",
            u32::from(*depth) + 1,
            rich(words)
        )
    };
    Some(paragraph("1.25\\linewidth", &(0..).zip(lines).map(line).collect::<String>()))
}

fn table(panel: &Panel) -> Option<String> {
    let PanelBody::Table { head, rows } = &panel.body else { return None };
    let rows = || {
        [head]
            .into_iter()
            .chain(rows.iter().map(|row| &row.cells))
            .filter(|cells| !cells.is_empty())
    };
    let line =
        |cells: &Vec<Rich>| cells.iter().map(rich).collect::<Vec<_>>().join(" & ") + " \\\\\n";
    let lines: String = rows()
        .take(MOST_ROWS)
        .map(line)
        .chain(rows().nth(MOST_ROWS).map(|_| "\\dots\n".to_owned()))
        .collect();
    Some(format!(
        "\\begin{{tabular}}{{{}}}\n{lines}\\end{{tabular}}",
        "l".repeat(rows().map(Vec::len).max()?)
    ))
}

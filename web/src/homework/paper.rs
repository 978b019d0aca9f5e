//! A sheet as it is printed, for one student or for nobody in particular.

use protocol::markup::{self, rich, text};
use protocol::{Failure, Panel, Printed, Question, Request, Scene, Sheet};

use super::{demands, points, total};
use crate::host;

/// As markup.
pub async fn paper(sheet: &Sheet, name: &str, has_solutions: bool) -> Result<String, Failure> {
    let printed: Vec<Printed> =
        host::ask(&Request::Print { sheet: sheet.clone(), name: name.to_owned() }).await?;
    let questions = (1..)
        .zip(&sheet.questions)
        .zip(&printed)
        .map(|((number, question), printed)| section(number, question, printed, has_solutions));
    Ok(format!(
        "<article class=\"paper\"><h2>{}{}</h2><p class=\"source\"><span>Name: {}</span><span>{}</span></p><p class=\"wording\">{}</p>{}</article>",
        text(&sheet.title),
        if has_solutions { ": solutions" } else { "" },
        text(name),
        points(total(sheet)),
        text(&sheet.introduction),
        questions.collect::<String>()
    ))
}

fn section(number: u32, question: &Question, printed: &Printed, has_solution: bool) -> String {
    let options = |turn: &protocol::Turn| {
        turn.buttons
            .iter()
            .map(|button| format!(" <span>☐ {}</span>", rich(&button.label)))
            .collect::<String>()
    };
    let parts: String = printed
        .parts
        .iter()
        .map(|turn| format!("<li>{}{}</li>", rich(&turn.prompt), options(turn)))
        .collect();
    let steps: String =
        printed.solution.iter().map(|step| format!("<li>{}</li>", rich(step))).collect();
    let solution = format!(
        "<div class=\"solution\"><h4>Solution</h4><ol>{steps}</ol><div class=\"plates\">{}</div></div>",
        markup::plates(&printed.ending) + &render_panels(&printed.ending.sheets)
    );
    format!(
        "<section><div class=\"asked\"><h3>{number}. {} <small>{}</small></h3><p class=\"wording\">{}</p><p>{}</p>{}{}<ol class=\"parts\">{parts}</ol></div>{}</section>",
        text(&printed.posed.title),
        points(question.points),
        text(&question.wording),
        text(&printed.posed.settings),
        opening(&printed.opening),
        demands(&printed.posed),
        match (printed.solution.is_empty(), has_solution) {
            // The question cannot be answered on paper, as its caption says.
            (true, _) => "",
            (false, true) => &solution,
            (false, false) => "<div class=\"room\"></div>",
        }
    )
}

/// A task as it starts: its pictures and tables, what is said of them, and the first thing that is asked.
pub fn opening(scene: &Scene) -> String {
    let tables = render_panels(&scene.sheets) + &render_panels(&scene.panels);
    let prompt = scene.turn.iter().map(|turn| rich(&turn.prompt)).collect::<String>();
    format!(
        "<div class=\"plates\">{}{tables}</div><p>{} {prompt}</p>",
        markup::plates(scene),
        rich(&scene.caption)
    )
}

fn render_panels(panels: &[Panel]) -> String {
    let render = |panel| format!("<div class=\"panel\">{}</div>", markup::panel(panel));
    panels.iter().map(render).collect()
}

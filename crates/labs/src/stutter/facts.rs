//! What a lesson may ask of a model at build time. `docs/lessons.md` lists the questions.

use bisim::groote_vaandrager::Event;
use bisim::{Equivalence, Quotient, StutterCycles, divergent_blocks};
use model::Model;

use super::equivalences::from_id;
use super::refine::Refinement;

pub(super) fn answer(model: &Model, question: &[&str]) -> Option<String> {
    let system = model.system()?;
    let quotient = |id: &str| Some(Quotient::new(system, from_id(id)?, &|_| {}));
    let state = |name: &str| system.state_named(name);
    Some(match *question {
        ["states"] => system.state_count().to_string(),
        ["transitions"] => system.transition_count().to_string(),
        ["splits"] => {
            let events = Refinement::new(system, true).events();
            events.iter().filter(|event| matches!(event, Event::Split(_))).count().to_string()
        }
        ["classes", id] => quotient(id)?.system.state_count().to_string(),
        ["transitions", id] => quotient(id)?.system.transition_count().to_string(),
        ["equivalent", id, one, other] => {
            quotient(id)?.classes.together(state(one)?, state(other)?).to_string()
        }
        ["stutter-step", from, to] => {
            let (from, to) = (state(from)?, state(to)?);
            system
                .steps(from)
                .any(|step| step.target == to && system.is_stutter_step(from, step))
                .to_string()
        }
        ["holds", name, ref words @ ..] => {
            let formula = formats::text::formula::formula(&words.join(" "), system).ok()?;
            let mut checker = logic::Checker::new(system);
            checker.check(&formula, &mut model::Budget::normal()).ok()?;
            checker.holds(formula.whole(), state(name)?).to_string()
        }
        ["on-cycle", name] => StutterCycles::new(system).on_cycle(state(name)?).to_string(),
        ["divergent", name] => {
            let classes = bisim::classes(system, Equivalence::StutterDiv, &|_| {});
            divergent_blocks(&classes, &StutterCycles::new(system))
                [classes.block_of(state(name)?).index()]
            .to_string()
        }
        _ => return None,
    })
}

//! What a lesson may ask of a timed model. `docs/lessons.md` lists the questions.

use model::Budget;
use timed::regions::{self, Automaton};
use timed::simulation::Moment;
use timed::zones;

use super::conformance::decision;
use super::subject::Subject;
use super::words;
use crate::context::Context;

pub(super) fn answer(context: &Context, question: &[&str]) -> Option<String> {
    let model = context.model.timed()?;
    let subject = Subject { context, model, abbreviator: Default::default() };
    let budget = &mut Budget::normal();
    Some(match *question {
        ["regions"] => regions::count(&model.maxima()).to_string(),
        ["region-nodes"] => {
            Automaton::new(&subject.determinised().ok()?.graph, &model.maxima(), budget)
                .ok()?
                .states
                .len()
                .to_string()
        }
        ["zone-nodes"] => zones::aggregate(model, &subject.determinised().ok()?.graph, budget)
            .ok()?
            .nodes
            .len()
            .to_string(),
        ["conforms", other] => decision([
            subject,
            Subject { model: context.document.model(Some(other)).ok()?.timed()?, ..subject },
        ])
        .ok()?
        .failure
        .is_none()
        .to_string(),
        ["standing", action, "after", ref trace @ ..] => {
            let trace = words::read(&trace.join(" "), &[subject.words()], words::MAX_TYPED_STEPS);
            let moment = Moment::along(model, &trace.ok()?).ok()?;
            moment.standings(action).iter().map(words::standing).collect::<Vec<_>>().join(", ")
        }
        _ => return None,
    })
}

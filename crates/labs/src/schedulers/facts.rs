//! What a lesson may ask of a probabilistic system. `docs/lessons.md` lists the questions.

use model::{Budget, Flavour};
use schedulers::relation::{self, Verdict};
use schedulers::weak::Power;
use schedulers::{Application, probability};

use super::subject::Subject;
use crate::context::Context;

pub(super) fn answer(context: &Context, question: &[&str]) -> Option<String> {
    let subject = (super::TOPIC.accepts)(context.model).then(|| Subject::new(context))?;
    let (alphabet, budget) = (subject.alphabet(), &mut Budget::normal());
    let trace = |words: &[&str]| subject.speech().read(&words.join(" ")).ok();
    let named = |flavour, name: &str| {
        subject.of_kind(flavour).into_iter().find(|model| model.system.name == name)
    };
    Some(match *question {
        ["trace", ref events @ ..] => {
            probability::of_trace(&subject.process, &trace(events)?, budget).ok()?.to_string()
        }
        ["class", ref events @ ..] => {
            probability::of_class(&subject.process, &alphabet.class(&trace(events)?), budget)
                .ok()?
                .to_string()
        }
        ["size", ref events @ ..] => alphabet.size(&alphabet.class(&trace(events)?)).to_string(),
        ["under", scheduler, ref events @ ..] => {
            let scheduler = subject.scheduler(named(Flavour::Scheduler, scheduler)?).ok()?;
            let product = Application::new(&subject.process, &scheduler, budget).ok()?.product;
            probability::of_class(&product, &alphabet.class(&trace(events)?), budget)
                .ok()?
                .to_string()
        }
        ["alike", ref events @ ..] => {
            let (one, other) = events.split_at(events.iter().position(|&word| word == "and")?);
            alphabet.noticing(&trace(one)?, &trace(&other[1..])?).is_empty().to_string()
        }
        ["relation", kind, other] => {
            let other = subject.beside(named(Flavour::Piots, other)?).ok()?;
            let both = [&*subject.process, &*other.process];
            let verdict = match kind {
                "strong" => relation::strong(both, budget),
                "weak-deterministic" => relation::weak(both, Power::Deterministic, 3, budget),
                "weak-probabilistic" => relation::weak(both, Power::Probabilistic, 3, budget),
                _ => return None,
            };
            match verdict.ok()? {
                Verdict::Holds => "holds",
                Verdict::Fails(_) => "fails",
                Verdict::HoldsToDepth(_) => "holds-to-depth",
            }
            .to_owned()
        }
        _ => return None,
    })
}

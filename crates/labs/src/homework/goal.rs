//! Modelling questions: a student's own model is checked against each requirement.

use std::collections::BTreeSet;

use formats::text::editing::sections;
use formats::text::formula::Vocabulary;
use formats::text::{strip_layout, write_probabilistic};
use model::{Budget, Model, Report};
use protocol::{Failure, Finding, Format, Goal, GoalSummary, Requirement, Rich, counted};
use scene::{rich, text};

use super::identity::compute_goal_key;
use super::{RETRY_FACTOR, check_source_size};
use crate::TOPICS;
use crate::obstacle::Obstacle;
use crate::stutter::modelling::find_violation;
use crate::topic::{self, Relation};

/// The model that a page would open on, with its kind.
pub(super) struct Featured {
    pub model: Model,
    kind: &'static str,
}

impl Featured {
    pub fn read(text: &str) -> Result<Self, Failure> {
        check_source_size(text)?;
        let mut document = formats::read(text.as_bytes(), Format::Model, &|_| {});
        document
            .model(None)
            .map_err(|Failure(errors)| Failure(errors.into_iter().take(1).collect()))?;
        let model = document.models.swap_remove(document.featured);
        let kind = sections(text)
            .into_iter()
            .flatten()
            .find(|section| section.name() == model.name())
            .map_or("", |section| section.keyword());
        Ok(Self { model, kind })
    }

    /// Fails unless the model is of the kind `expected`.
    pub fn into_kind(self, expected: &str) -> Result<Model, Failure> {
        if self.kind != expected {
            return Err(Failure::new(format!(
                "The question asks for a model of the kind {expected}, and {} is of the kind {}.",
                text::clipped(self.model.name()),
                self.kind
            )));
        }
        Ok(self.model)
    }
}

/// The result of checking one requirement.
pub(super) enum Verdict {
    Met,
    Violated(Rich),
    OutOfBudget,
    /// No larger budget would decide it. The model may still be right.
    Undecidable(Rich),
}

impl Verdict {
    fn is_violated(&self) -> bool {
        matches!(self, Self::Violated(_))
    }
}

/// A modelling question whose texts have been read.
pub(super) struct Specification<'a> {
    pub goal: &'a Goal,
    pub summary: GoalSummary,
    /// `None` in a copy for students that omits it.
    pub given: Option<Model>,
}

impl<'a> Specification<'a> {
    pub fn read(goal: &'a Goal) -> Result<Self, Failure> {
        if let Some(summary) = &goal.summary {
            let given =
                Featured::read(&goal.given).and_then(|given| given.into_kind(&summary.kind));
            return Ok(Self { goal, summary: (**summary).clone(), given: given.ok() });
        }
        let given = Featured::read(&goal.given)
            .map_err(|failure| Failure::new(format!("The given model has a mistake. {failure}")))?;
        Ok(Self { goal, summary: summarize(goal, &given)?, given: Some(given.model) })
    }

    pub fn check_kind(&self, own: Featured) -> Result<Model, Failure> {
        own.into_kind(&self.summary.kind)
    }

    pub fn describe_requirements(&self) -> Result<Vec<Rich>, Failure> {
        self.goal.requirements.iter().map(|requirement| self.describe(requirement)).collect()
    }

    fn describe(&self, requirement: &Requirement) -> Result<Rich, Failure> {
        Ok(match requirement {
            Requirement::Equivalent { relation, holds } => {
                let GoalSummary { relations, kind, .. } = &self.summary;
                let Some((_, phrase)) = relations.iter().find(|(id, _)| id == relation) else {
                    let message = format!("Choose an equivalence that is for {kind} models.");
                    return Err(Failure::new(message));
                };
                let verb = rich!(if *holds { "is equivalent" } else { "is «not» equivalent" });
                let model = if self.goal.shows_given { "the given" } else { "a hidden" };
                rich!("It {} to {} model under {}.", verb, model, phrase.as_str())
            }
            Requirement::Formula(formula) => rich!("It satisfies {}.", formula.trim()),
            Requirement::MostStates(limit) => {
                rich!("It has at most {}.", counted(*limit as usize, "state"))
            }
        })
    }

    pub fn check(&self, own: &Model, requirement: &Requirement, budget: &mut Budget) -> Verdict {
        let violation = match requirement {
            Requirement::Equivalent { relation, holds } => {
                self.compare(own, relation, *holds, budget)
            }
            Requirement::Formula(formula) => {
                let GoalSummary { labels, actions, .. } = &self.summary;
                find_violation(own, formula, &Vocabulary { labels, actions }, budget)
            }
            Requirement::MostStates(limit) => {
                let count = count_states(own);
                Ok((count > *limit as usize).then(|| rich!("Yours has {}.", count.to_string())))
            }
        };
        match violation {
            Ok(None) => Verdict::Met,
            Ok(Some(reason)) => Verdict::Violated(reason),
            Err(Obstacle::Located(error)) => Verdict::Violated(error.message.into()),
            Err(Obstacle::Said(reason)) => Verdict::Undecidable(reason),
            Err(Obstacle::Budget) => Verdict::OutOfBudget,
        }
    }

    /// Why `own` does not stand in the expected relation to the given model, if it does not.
    fn compare(
        &self,
        own: &Model,
        relation_id: &str,
        expects_equivalent: bool,
        budget: &mut Budget,
    ) -> Result<Option<Rich>, Obstacle> {
        let given = self.given.as_ref().ok_or_else(|| {
            rich!("Only the lecturer's copy of the sheet has the model to compare with.")
        })?;
        let (relation, _) = list_relations(given)
            .find(|(relation, _)| relation.id == relation_id)
            .ok_or_else(|| rich!("This equivalence is for another kind of model."))?;
        let difference = (relation.difference)([own, given], budget)?;
        if expects_equivalent {
            return Ok(difference);
        }
        Ok(difference.is_none().then(|| "Nothing tells the two apart.".into()))
    }

    /// Whether `own` certainly fails a requirement.
    pub fn has_violation(&self, own: &Model) -> bool {
        let mut requirements = self.goal.requirements.iter();
        requirements
            .any(|requirement| self.check(own, requirement, &mut Budget::normal()).is_violated())
    }

    /// Checks each requirement under a budget of `limit`. Unless one is violated, which settles the
    /// mark, those that exhaust it are retried.
    pub fn check_all(&self, own: &Model, limit: u64, report: Report) -> Vec<Finding> {
        let check =
            |requirement, limit| self.check(own, requirement, &mut Budget::new(limit, report));
        let requirements = &self.goal.requirements;
        let verdicts: Vec<_> =
            requirements.iter().map(|requirement| check(requirement, limit)).collect();
        let mut is_settled = verdicts.iter().any(Verdict::is_violated);
        let mut findings = Vec::new();
        for (requirement, mut verdict) in requirements.iter().zip(verdicts) {
            if matches!(verdict, Verdict::OutOfBudget) && !is_settled {
                verdict = check(requirement, limit.saturating_mul(RETRY_FACTOR));
                is_settled = verdict.is_violated();
            }
            let (is_met, reason) = match verdict {
                Verdict::Met => (Some(true), Rich::default()),
                Verdict::Violated(reason) => (Some(false), reason),
                Verdict::Undecidable(reason) => (None, reason),
                Verdict::OutOfBudget => {
                    (None, "The budget ran out before this was decided.".into())
                }
            };
            let requirement = self.describe(requirement).unwrap_or_default();
            findings.push(Finding { requirement, is_met, reason });
        }
        findings
    }
}

fn summarize(goal: &Goal, given: &Featured) -> Result<GoalSummary, Failure> {
    let others: Vec<_> = [&goal.start, &goal.solution]
        .into_iter()
        .filter_map(|text| Featured::read(text).ok()?.into_kind(given.kind).ok())
        .collect();
    let mut labels = BTreeSet::new();
    let mut actions = BTreeSet::new();
    for system in others.iter().chain([&given.model]).filter_map(Model::system) {
        labels.extend(system.label_sets.iter().flatten().cloned());
        actions.extend(system.actions[1..].iter().cloned());
    }
    let (_, activity) = topic::suited(TOPICS[0].activities[0].heading[0], &given.model)?;
    let relations = list_relations(&given.model);
    let start = write_starting_text(goal, given.kind, Some(&given.model));
    Ok(GoalSummary {
        key: compute_goal_key(&[&strip_layout(&goal.given), &strip_layout(&start)], goal),
        kind: given.kind.to_owned(),
        activity: activity.heading[0].to_owned(),
        relations: relations
            .map(|(relation, phrase)| (relation.id.to_owned(), phrase.to_owned()))
            .collect(),
        labels: labels.into_iter().collect(),
        actions: actions.into_iter().collect(),
    })
}

/// The lecturer's starting text, or else a model without states, with the port lines of `given`.
pub(super) fn write_starting_text(goal: &Goal, kind: &str, given: Option<&Model>) -> String {
    if !goal.start.trim().is_empty() {
        return goal.start.clone();
    }
    let text = given.and_then(Model::probabilistic).map(write_probabilistic).unwrap_or_default();
    let ports =
        text.lines().filter(|line| line.starts_with("  port ") && !line.starts_with("  port ->"));
    format!("{kind} answer\n{}", ports.flat_map(|line| [line, "\n"]).collect::<String>())
}

/// The equivalences that apply to `model`, each with its name in a sentence.
fn list_relations(model: &Model) -> impl Iterator<Item = (&'static Relation, &'static str)> {
    let topics = TOPICS.into_iter().filter(|topic| (topic.accepts)(model));
    let relations = topics.flat_map(|topic| topic.relations);
    relations.filter_map(|relation| Some((relation, (relation.phrase)(model)?)))
}

fn count_states(model: &Model) -> usize {
    match model {
        Model::Machine(machine) => machine.table.state_count(),
        _ => model.skeleton().map_or(0, |system| system.state_count()),
    }
}

/// Fails where `source` is no model of the given one's kind.
pub fn judge(goal: &Goal, source: &str, report: Report) -> Result<Vec<Finding>, Failure> {
    let specification = Specification::read(goal)?;
    let own = specification.check_kind(Featured::read(source)?)?;
    Ok(specification.check_all(&own, Budget::NORMAL, report))
}

/// Whether `source` meets every requirement under the normal budget.
pub(super) fn is_solved(goal: &Goal, source: &str) -> bool {
    let Ok(specification) = Specification::read(goal) else { return false };
    let Ok(own) = Featured::read(source).and_then(|own| specification.check_kind(own)) else {
        return false;
    };
    let check = |requirement| specification.check(&own, requirement, &mut Budget::normal());
    goal.requirements.iter().all(|requirement| matches!(check(requirement), Verdict::Met))
}

/// The lecturer's, or else the given model, if it meets the requirements. A copy for students has
/// none.
pub(super) fn solution(goal: &Goal) -> Option<&str> {
    let text = if goal.solution.trim().is_empty() { &goal.given } else { &goal.solution };
    (goal.summary.is_none() && is_solved(goal, text)).then_some(text)
}

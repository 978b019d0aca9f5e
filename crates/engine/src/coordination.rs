//! The JS package's tasks on n-port automata and MDPs.

use coordination::mdp::faults::{FaultProbability, compute_fault_probability};
use coordination::mdp::{Mdp, Policy, Refusal, Solution};
use coordination::{Plan, Rules, Sequence};
use model::{Budget, Flavour, Probabilistic, Progress, Report};
use protocol::{Failure, LocalSequencesResult, LocalSequencesTask, PolicyResult, PolicyTask};

use crate::source::Source;
use crate::tasks::{budget, document, find};

pub fn local_sequences(
    task: LocalSequencesTask,
    source: &mut Source,
    report: Report,
) -> Result<LocalSequencesResult, Failure> {
    let name = task.input.model.clone();
    let document = document(task.input, source, report);
    let model = find(&document, name.as_deref(), Flavour::Npa)?;
    let sequence = Sequence::along(model, &model.path).ok_or_else(|| {
        Failure::new("This task needs a test sequence. Add a line such as “path s0 s1 s2”.")
    })?;
    let rules = if task.rules == protocol::Rules::Safe { Rules::Safe } else { Rules::Paper };
    Ok(LocalSequencesResult {
        testers: model
            .ports
            .iter()
            .cloned()
            .zip(labs::local_texts(model, &Plan::new(sequence, rules)))
            .collect(),
    })
}

pub fn policy(
    task: PolicyTask,
    source: &mut Source,
    report: Report,
) -> Result<PolicyResult, Failure> {
    let (name, epsilon) = (task.input.model.clone(), task.epsilon.unwrap_or(1e-6));
    if epsilon <= 0.0 {
        return Err(Failure::new("epsilon must be above 0."));
    }
    let document = document(task.input, source, report);
    let model = find(&document, name.as_deref(), Flavour::Mdp)?;
    report(Progress::Solving);
    let mdp = Mdp::new(model);
    let Solution { values, policy, exact } = mdp
        .solve(epsilon, &mut budget(task.budget, report))
        .map_err(|refusal| convert_refusal(model, refusal))?;
    if let Some(state) = mdp.states().find(|state| !values[state.index()].is_finite()) {
        return Err(Failure::new(format!(
            "The value of {} is beyond the range of floating point. Scale the rewards down.",
            model.system.state_name(state)
        )));
    }
    let fault_probability = (!model.faults.is_empty())
        .then(|| find_fault_probability(&mdp, &policy, &mut budget(task.budget, report)));
    report(Progress::Answering);
    let names = || mdp.states().map(|state| model.system.state_name(state).into_owned());
    let action =
        |choice: u32| model.system.action_name(mdp.choices[choice as usize].action).to_owned();
    Ok(PolicyResult {
        values: names().zip(values).collect(),
        policy: names()
            .zip(policy)
            .filter_map(|(name, choice)| Some((name, action(choice?))))
            .collect(),
        exact: exact.map(|exact| names().zip(exact.iter().map(ToString::to_string)).collect()),
        fault_probability,
    })
}

fn convert_refusal(model: &Probabilistic, refusal: Refusal) -> Failure {
    let message = labs::refusal_text(model, refusal);
    match refusal {
        Refusal::OutOfBudget => Failure::budget_exhausted(message),
        _ => Failure::new(message),
    }
}

/// Returns `None` if the budget runs out.
fn find_fault_probability(mdp: &Mdp, policy: &Policy, budget: &mut Budget) -> Option<f64> {
    Some(match compute_fault_probability(mdp, policy, budget).ok()? {
        FaultProbability::Exact(probability) => model::float(&probability),
        FaultProbability::Approximate(probability) => probability,
    })
}

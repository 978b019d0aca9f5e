//! What a lesson may ask of an automaton or an MDP. `docs/lessons.md` lists the questions.

use coordination::execution::Ending;
use coordination::mdp::Mdp;
use coordination::{Plan, Rules, Sequence};
use model::Budget;

use super::decisions::{EPSILON, format_value};
use crate::context::Context;

pub(super) fn answer(context: &Context, question: &[&str]) -> Option<String> {
    let (model, budget) = (
        context.model.probabilistic().filter(|_| (super::TOPIC.accepts)(context.model))?,
        &mut Budget::normal(),
    );
    let plan = |rules: &str| {
        Some(Plan::new(
            Sequence::along(model, &model.path)?,
            if rules == "paper" { Rules::Paper } else { Rules::Safe },
        ))
    };
    Some(match *question {
        ["messages", rules] => plan(rules)?.messages.concat().len().to_string(),
        ["shifts"] => plan("safe")?.sequence.shifts().count().to_string(),
        ["missed", rules] => {
            let plan = plan(rules)?;
            let mut missed_count = 0;
            for shift in plan.sequence.shifts() {
                let test = plan.test(Some(shift));
                let exploration = test.explore(&test.start(), budget).ok()?;
                missed_count += usize::from(exploration.run(Ending::Accept).is_some());
            }
            missed_count.to_string()
        }
        ["value", state] => {
            let solution = Mdp::new(model).solve(EPSILON, budget).ok()?;
            format_value(&solution, model.system.state_named(state)?, 4)
        }
        _ => return None,
    })
}

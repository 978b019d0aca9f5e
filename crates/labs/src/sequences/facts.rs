//! What a lesson may ask of a machine at build time. `docs/lessons.md` lists the questions.

use model::Model;
use sequences::pds::{self, Strategy};
use sequences::separating::find_inseparable_pair;
use sequences::{Budget, Decision, Shortest, apply, checking};

pub(super) fn answer(model: &Model, question: &[&str]) -> Option<String> {
    let (machine, budget) = (model.machine()?, &mut Budget::normal());
    let (table, names) = (&machine.table, machine.as_system(false));
    let or_none =
        |length: Option<usize>| length.map_or("none".to_owned(), |length| length.to_string());
    Some(match *question {
        ["states"] => table.state_count().to_string(),
        ["transitions"] => table.transitions().count().to_string(),
        ["ads"] => {
            let decision = Shortest::decide(machine, budget).ok()?;
            or_none(decision.policy().map(|policy| policy.compute_depth(table)))
        }
        ["pds"] => {
            or_none(pds::decide(table, Strategy::Shortest, budget).ok()?.map(|inputs| inputs.len()))
        }
        ["minimal"] => find_inseparable_pair(table, budget).ok()?.is_none().to_string(),
        ["checking"] => {
            let ads = Decision::new(table, budget).ok()?.policy()?.grow_ads(table)?;
            checking::sequence(table, machine.initial, &ads.list_identifiers(table)?)
                .ok()?
                .iter()
                .map(|segment| segment.inputs.len())
                .sum::<usize>()
                .to_string()
        }
        ["valid", input, ref states @ ..] => {
            let states: Vec<_> =
                states.iter().map(|name| names.state_named(name)).collect::<Option<_>>()?;
            apply(table, &states, machine.input_named(input)?).is_ok().to_string()
        }
        _ => return None,
    })
}

//! The JS package's tasks on Mealy machines.

use std::fmt::Write;

use model::{Machine, Model, Report};
use protocol::{AdsTask, Failure, PdsResult, PdsTask};
use sequences::pds::{self, Strategy};
use sequences::{Ads, Decision, Shortest};

use crate::json;
use crate::source::Source;
use crate::tasks::{MAX_LISTED_STATES, budget, read};

fn machine(model: &Model) -> Result<&Machine, Failure> {
    model.machine().ok_or_else(|| {
        Failure::new(format!("This task is for mealy models, and {} is none.", model.name()))
    })
}

pub fn pds(task: PdsTask, source: &mut Source, report: Report) -> Result<PdsResult, Failure> {
    let model = read(task.input, source, report)?;
    let machine = machine(&model)?;
    let strategy = if task.greedy { Strategy::Greedy } else { Strategy::Shortest };
    let found = pds::decide(&machine.table, strategy, &mut budget(task.budget, report)).ok();
    Ok(PdsResult {
        exists: found.as_ref().map(Option::is_some),
        inputs: found.flatten().map(|inputs| {
            inputs.iter().map(|input| machine.inputs[input.index()].clone()).collect()
        }),
        merged_outputs: machine.table.has_overlapping_outputs(),
    })
}

/// Answers in JSON.
pub fn ads(task: AdsTask, source: &mut Source, report: Report) -> Result<String, Failure> {
    let model = read(task.input, source, report)?;
    let machine = machine(&model)?;
    let table = &machine.table;
    let budget = &mut budget(task.budget, report);
    let decision = if task.shortest {
        Shortest::decide(machine, budget)
    } else {
        Decision::with_budget_for_overlaps(table, budget, report)
    };
    let exists = decision.as_ref().ok().map(|decision| decision.policy().is_some());
    let policy = decision.as_ref().ok().and_then(Decision::policy);
    let is_listed = table.state_count() <= MAX_LISTED_STATES;
    let ads = policy.filter(|_| is_listed).and_then(|policy| policy.grow_ads(table));
    let depth = ads.as_ref().map(Ads::depth).or_else(|| Some(policy?.compute_depth(table)));
    let mut out = format!(
        r#"{{"exists":{},"depth":{},"mergedOutputs":{}"#,
        json(exists),
        json(depth),
        table.has_overlapping_outputs()
    );
    if let Some(ads) = ads {
        out.push_str(r#","tree":"#);
        write_tree(&mut out, machine, &ads);
    }
    Ok(out + "}")
}

/// With a stack of its own, where a serialiser would recurse once for each level.
fn write_tree(out: &mut String, machine: &Machine, ads: &Ads) {
    // Each node with the text before it. `None` closes an inner node.
    let mut open = vec![Some((0, String::new()))];
    while let Some(next) = open.pop() {
        let Some((index, key)) = next else {
            out.push_str("}}");
            continue;
        };
        let node = &ads.nodes[index];
        let Some(input) = node.input else {
            let _ = write!(out, r#"{key}{{"state":{}}}"#, json(machine.names.get(node.start)));
            continue;
        };
        let _ = write!(out, r#"{key}{{"input":{},"next":{{"#, json(&machine.inputs[input.index()]));
        open.push(None);
        for (child, patterns) in node.children.clone().zip(ads.label_children(machine, index)).rev()
        {
            let comma = if child == node.children.start { "" } else { "," };
            open.push(Some((child, format!("{comma}{}:", json(patterns.join("|"))))));
        }
    }
}

//! Outputs with don't-care bits, which can overlap: one observed vector can match several.
//!
//! Patterns that overlap pairwise have a vector in common. So the largest sets of outputs that one
//! observation leaves possible are the maximal cliques of the overlap graph. They are enumerated by
//! Bron–Kerbosch with a pivot, in time O(3^(k/3)) for k outputs at worst.

use model::{Machine, OutputIndex, Response, Table};

use crate::cost::estimate_sort_cost;
use crate::{Budget, OutOfBudget};

/// How an ADS branches on overlapping outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grouping {
    /// On the maximal cliques, which loses nothing. An output can be in several branches.
    Cliques,
    /// On the connected components, which is coarser. Each output is in one branch.
    Components,
}

/// The cost of `count` calls of `Table::outputs_differ`.
pub(crate) fn estimate_comparison_cost(table: &Table, count: usize) -> usize {
    count.saturating_mul(3 + table.pattern_word_count()) / 6 + 1
}

/// Groups the distinct `outputs`. Each group is in ascending order, and so are the groups.
pub(crate) fn group_outputs(
    table: &Table,
    outputs: &[OutputIndex],
    grouping: Grouping,
    budget: &mut Budget,
) -> Result<Vec<Vec<OutputIndex>>, OutOfBudget> {
    let mut groups = Vec::new();
    for component in find_components(table, outputs, budget)? {
        if grouping == Grouping::Components || component.len() <= 2 {
            groups.push(component);
        } else {
            let mut search = CliqueSearch { table, clique: Vec::new(), cliques: &mut groups };
            search.extend_clique(component, Vec::new(), budget)?;
        }
    }
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups.sort_unstable();
    Ok(groups)
}

fn find_components(
    table: &Table,
    outputs: &[OutputIndex],
    budget: &mut Budget,
) -> Result<Vec<Vec<OutputIndex>>, OutOfBudget> {
    let mut remaining = outputs.to_vec();
    let mut components = Vec::new();
    while let Some(first) = remaining.pop() {
        let mut component = vec![first];
        let mut index = 0;
        while let Some(&output) = component.get(index) {
            budget.spend(estimate_comparison_cost(table, remaining.len()) + 6)?;
            component
                .extend(remaining.extract_if(.., |other| !table.outputs_differ(output, *other)));
            index += 1;
        }
        components.push(component);
    }
    Ok(components)
}

struct CliqueSearch<'a> {
    table: &'a Table,
    clique: Vec<OutputIndex>,
    cliques: &'a mut Vec<Vec<OutputIndex>>,
}

impl CliqueSearch<'_> {
    /// Adds the maximal cliques that extend `self.clique` by `candidates` and by none of `excluded`.
    /// A level costs the square of its candidates, so the budget bounds the depth of the recursion.
    fn extend_clique(
        &mut self,
        mut candidates: Vec<OutputIndex>,
        mut excluded: Vec<OutputIndex>,
        budget: &mut Budget,
    ) -> Result<(), OutOfBudget> {
        let table = self.table;
        let count = candidates.len() + excluded.len();
        budget.spend(estimate_comparison_cost(table, count.saturating_mul(count)))?;
        budget.spend(16)?;
        let is_adjacent = |a: OutputIndex, b: OutputIndex| a != b && !table.outputs_differ(a, b);
        let count_adjacent = |&output: &OutputIndex| {
            candidates.iter().filter(|&&other| is_adjacent(output, other)).count()
        };
        let Some(pivot) = candidates.iter().chain(&excluded).copied().max_by_key(count_adjacent)
        else {
            self.cliques.push(self.clique.clone());
            return budget.spend(32 + 4 * self.clique.len());
        };
        while let Some(index) = candidates.iter().position(|&output| !is_adjacent(pivot, output)) {
            let output = candidates.swap_remove(index);
            let keep_adjacent = |outputs: &[OutputIndex]| {
                outputs.iter().copied().filter(|&other| is_adjacent(output, other)).collect()
            };
            budget.spend(estimate_comparison_cost(table, 2 * count))?;
            self.clique.push(output);
            self.extend_clique(keep_adjacent(&candidates), keep_adjacent(&excluded), budget)?;
            self.clique.pop();
            excluded.push(output);
        }
        Ok(())
    }
}

/// `table` with one output for each connected component of an input's outputs. Outputs that are
/// distinct in the result differ in `table`, so an ADS of the result is an ADS of `table`.
pub(crate) fn merge_outputs(table: &Table, budget: &mut Budget) -> Result<Table, OutOfBudget> {
    let mut merged = Table::by_inputs(table.state_count());
    let mut representatives = Vec::new();
    for input in table.inputs() {
        budget.spend(estimate_sort_cost(table.state_count()) + 2 * table.state_count())?;
        let mut column: Vec<Option<Response>> =
            table.states().map(|state| table.get(state, input)).collect();
        let mut outputs: Vec<_> = column.iter().flatten().map(|response| response.output).collect();
        outputs.sort_unstable();
        outputs.dedup();
        let output_count = outputs.last().map_or(0, |last| last.index() + 1);
        representatives.resize(representatives.len().max(output_count), OutputIndex(0));
        for component in find_components(table, &outputs, budget)? {
            component.iter().for_each(|output| representatives[output.index()] = component[0]);
        }
        for response in column.iter_mut().flatten() {
            response.output = representatives[response.output.index()];
        }
        merged.push_input(&column);
    }
    Ok(merged)
}

/// The patterns to label each of a node's `branches` with, given as the outputs that each holds.
/// Every vector that one of those outputs allows matches the label of exactly one branch, and that
/// branch holds every output that the vector matches.
pub fn label_branches(machine: &Machine, branches: &[&[OutputIndex]]) -> Vec<Vec<String>> {
    let mut outputs = branches.concat();
    outputs.sort_unstable();
    let repeated = outputs.chunk_by(|a, b| a == b).filter(|same| same.len() > 1);
    let shared: Vec<_> = repeated.map(|same| same[0]).collect();
    outputs.dedup();
    let list_exclusive = |branch: &&[OutputIndex]| -> Vec<String> {
        let exclusive = branch.iter().filter(|output| shared.binary_search(output).is_err());
        exclusive.map(|output| machine.outputs[output.index()].clone()).collect()
    };
    let mut labels: Vec<_> = branches.iter().map(list_exclusive).collect();
    if !shared.is_empty() {
        outputs.retain(|output| Machine::is_pattern(&machine.outputs[output.index()]));
        label_shared_outputs(machine, branches, &shared, outputs, &mut labels);
    }
    for label in labels.iter_mut().filter(|label| label.len() > 1) {
        // A don't-care bit sorts between its two values.
        label.sort_by_cached_key(|pattern| pattern.replace('1', "2").replace('-', "1"));
    }
    labels
}

/// Divides the vectors of the `shared` outputs among the branches. The space of vectors is halved
/// until the `outputs` that meet a region are all in one branch.
fn label_shared_outputs(
    machine: &Machine,
    branches: &[&[OutputIndex]],
    shared: &[OutputIndex],
    outputs: Vec<OutputIndex>,
    labels: &mut [Vec<String>],
) {
    let get_pattern = |output: &OutputIndex| machine.outputs[output.index()].as_str();
    let mut regions = vec![("-".repeat(get_pattern(&shared[0]).len()), outputs)];
    while let Some((region, outputs)) = regions.pop() {
        let is_shared = |output: &&OutputIndex| shared.binary_search(output).is_ok();
        if !outputs.iter().any(|output| is_shared(&output)) {
            continue;
        }
        let holds_all =
            |branch: &&[OutputIndex]| outputs.iter().all(|output| branch.contains(output));
        if let Some(branch) = branches.iter().position(holds_all) {
            let patterns = outputs.iter().filter(is_shared).map(get_pattern);
            for piece in
                patterns.filter_map(|pattern| Machine::intersect_patterns(pattern, &region))
            {
                add_pattern(&mut labels[branch], piece);
            }
            continue;
        }
        let count_bits = |index: usize, bit: u8| {
            outputs.iter().filter(|output| get_pattern(output).as_bytes()[index] == bit).count()
        };
        let index = (0..region.len())
            .max_by_key(|&index| count_bits(index, b'0') * count_bits(index, b'1'))
            .expect("outputs that share no branch differ in some bit");
        for (bit, opposite) in [("1", b'0'), ("0", b'1')] {
            let mut half = region.clone();
            half.replace_range(index..=index, bit);
            let meets_half =
                |output: &OutputIndex| get_pattern(output).as_bytes()[index] != opposite;
            regions.push((half, outputs.iter().copied().filter(meets_half).collect()));
        }
    }
}

/// Adds `pattern` to `label`, unless one of its patterns already matches all those vectors.
fn add_pattern(label: &mut Vec<String>, pattern: String) {
    let is_covering =
        |wider: &String| wider.bytes().zip(pattern.bytes()).all(|(a, b)| a == b || a == b'-');
    if !label.iter().any(is_covering) {
        label.push(pattern);
    }
}

//! Small models need a small part of a budget, and every search stops when its budget is spent.

use model::{Budget, Timed};
use timed::regions::Automaton;
use timed::{Graph, Stuck, conformance, zones};

use crate::{graph, read};

fn generate_model(count: usize, write_lines: impl Fn(usize) -> String) -> Timed {
    let lines: Vec<_> = (0..count).map(write_lines).collect();
    read(&format!("timed m\n{}", lines.join("\n"))).remove(0)
}

/// Builds and minimises the refusals graph, and counts the reachable locations.
fn count_reachable(model: &Timed, limit: u64) -> Result<usize, Stuck> {
    let budget = &mut Budget::new(limit, &|_| {});
    let graph = Graph::new(model, &mut (), budget)?;
    for subset in &graph.subsets {
        subset.refusals.dropped(budget)?;
    }
    Ok(timed::reachable(model, &graph, budget)?.len())
}

#[test]
fn overlapping_guards_need_a_small_part_of_a_budget() {
    let nested = generate_model(300, |i| format!("s -> t{i} : a [x >= {i}]"));
    assert_eq!(count_reachable(&nested, 10_000_000), Ok(301));
    let with_refusals = generate_model(100, |i| {
        format!("s -> t{i} : a [x >= {i}]\nt{i} -> u : b [{i} <= x <= {}]", i + 2)
    });
    assert_eq!(count_reachable(&with_refusals, 30_000_000), Ok(102));
    for guard in ["x# >= 1", "1 <= x# <= 2", "x# = 1"] {
        for (target, location_count) in [("t#", 6), ("t", 2)] {
            let line = format!("s -> {target} : a [{guard}]");
            let model = generate_model(5, |i| line.replace('#', &i.to_string()));
            assert_eq!(count_reachable(&model, 10_000_000), Ok(location_count), "{line}");
        }
    }
}

#[test]
fn each_search_stops_on_a_counter_with_a_large_constant() {
    let source = "timed m\ns -> s : a [x = 1] reset x\ns -> t : b [y = 1000000 and x = 0]";
    let model = &read(source)[0];
    let graph = &graph(model).unwrap();
    let create_budget = || Budget::new(1_000_000, &|_| {});
    assert!(Automaton::new(graph, &model.maxima(), &mut create_budget()).is_err());
    assert!(zones::aggregate(model, graph, &mut create_budget()).is_err());
    assert!(timed::reachable(model, graph, &mut create_budget()).is_err());
    assert!(conformance::decide([model; 2], [graph; 2], &mut create_budget()).is_err());
}

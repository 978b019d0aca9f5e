//! Table 2, worked out again for every machine of the files that the user opened.

use std::rc::Rc;

use model::{Machine, Model, Progress};
use protocol::{Download, Scene, Shown, counted, grouped};
use scene::rich;
use sequences::pds::{self, Strategy};
use sequences::{Budget, Decision, Shortest};

use crate::context::Context;
use crate::words::table;
use protocol::csv_line;

const HEAD: [&str; 7] = [
    "Machine",
    "States",
    "Inputs",
    "Complete",
    "Least ADS depth",
    "Shortest PDS",
    "The paper's ADS, PDS",
];
const PAPER: [(&str, &str); 4] =
    [("ex1", "3, 4"), ("ex4", "3, 7"), ("ex6", "4, 6"), ("opus", "3, 7")];
const UNDECIDED: &str = "undecided";

fn rows(context: &Context) -> Rc<Vec<[String; 7]>> {
    let machines: Vec<_> = context.document.models.iter().filter_map(Model::machine).collect();
    context.budgeted("benchmarks", |budget| {
        let measure = |(done, machine): (usize, &&Machine)| {
            (context.report)(Progress::Searching { percent: (100 * done / machines.len()) as u8 });
            row(machine, budget)
        };
        machines.iter().enumerate().map(measure).collect()
    })
}

/// The cells for the least depth of an ADS and the length of a shortest PDS.
fn measure_lengths(machine: &Machine, budget: &Budget) -> [String; 2] {
    let table = &machine.table;
    match Decision::with_budget_for_overlaps(table, &mut budget.share(1), &|_| {}) {
        Ok(Decision::Exists(_)) => {}
        Ok(Decision::Stuck(_)) => return ["none".to_owned(), "none".to_owned()],
        Err(_) => return [UNDECIDED.to_owned(), UNDECIDED.to_owned()],
    }
    let depth = match Shortest::decide(machine, &mut budget.share(1)) {
        Ok(Decision::Exists(policy)) => policy.compute_depth(table).to_string(),
        _ => format!("has one; depth {UNDECIDED}"),
    };
    let length = match pds::decide(table, Strategy::Shortest, &mut budget.share(1)) {
        Ok(Some(inputs)) => inputs.len().to_string(),
        Ok(None) => "none".to_owned(),
        Err(_) => UNDECIDED.to_owned(),
    };
    [depth, length]
}

fn row(machine: &Machine, budget: &Budget) -> [String; 7] {
    let table = &machine.table;
    let [depth, length] = measure_lengths(machine, budget);
    [
        machine.name.clone(),
        grouped(table.state_count()),
        match machine.rows.as_ref().and_then(|rows| rows.first()) {
            Some(row) => {
                let width = row.input.matches(['0', '1', '-']).count();
                format!("2^{width}, in {}", counted(table.input_count(), "class"))
            }
            None => grouped(table.input_count()),
        },
        if table.is_complete() { "yes" } else { "no" }.to_owned(),
        depth,
        length,
        PAPER.iter().find(|(name, _)| *name == machine.name).map_or("", |paper| paper.1).to_owned(),
    ]
}

pub(super) fn show(context: &Context) -> Shown {
    let rows = rows(context);
    context
        .offer_budget(rows.iter().flat_map(|row| &row[4..6]).any(|cell| cell.ends_with(UNDECIDED)));
    let with_ads = rows.iter().filter(|row| !["none", UNDECIDED].contains(&&*row[4])).count();
    let undecided = match rows.iter().filter(|row| row[4] == UNDECIDED).count() {
        0 => String::new(),
        count => format!(" For {count} more, the budget ran out before that was decided."),
    };
    let notes = [
        (rows.len() == 1, " Open several KISS2 or DOT files at once to get a row for each."),
        (
            rows.iter().any(|row| !row[6].is_empty()),
            " The paper's counts of states and inputs agree with the public files, but its \
             lengths do not, for no reason that we know.",
        ),
    ];
    let notes: String =
        notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
    let cells = rows.iter().map(|row| row.iter().map(|cell| cell.as_str().into()).collect());
    let scene = Scene {
        phase: "table".into(),
        caption: rich!(
            "An ADS exists for {} of {}.{}{}",
            with_ads.to_string(),
            counted(rows.len(), "machine"),
            undecided,
            notes
        ),
        sheets: vec![table("benchmarks", "Table 2, worked out again", &HEAD, cells)],
        ..Scene::default()
    };
    let download = Download {
        id: "benchmarks".into(),
        label: "The table (.csv)".into(),
        file_name: "benchmarks.csv".into(),
    };
    Shown { downloads: vec![download], ..context.watch(1, |_| scene) }
}

pub(super) fn csv(context: &Context) -> String {
    let rows = rows(context);
    std::iter::once(csv_line(HEAD))
        .chain(rows.iter().map(|row| csv_line(row.iter().map(String::as_str))))
        .collect()
}

//! The experiment of section 5, in batches that the page runs on all cores.
//!
//! A batch is seeded by its number and returns counts, which are only ever added up. So the result
//! does not depend on how many workers there are, or on which finishes first.

use std::collections::BTreeMap;

use model::random::Random;
use protocol::{Batches, Download, Figure, Rich, Scene, Shown, Tone, counted, grouped};
use scene::{Bar, Chart, draw_charts, rich};
use sequences::experiment::{CLASSES, Class, Loss, Sampler, trial};

use crate::context::Context;
use crate::words::code_panel;
use crate::words::table;

const SIZES: [(&str, &str); 3] =
    [("10000", "10,000"), ("100000", "100,000"), ("2000000", "2,000,000")];
const VIEWS: [(&str, &str); 2] = [("lengths", "Shares and lengths"), ("sweep", "Undefined share")];
/// Far enough apart that each deletes more than the last, even of 18 transitions.
const SHARES: [u32; 7] = [0, 6, 12, 18, 24, 30, 36];
/// The paper's Table 1: percentages with an ADS and with a PDS, for each class.
const PAPER: [[&str; 2]; 4] =
    [["6.02%", "0.81%"], ["2.01%", "1.33%"], ["20.75%", "1.17%"], ["5.65%", "1.67%"]];

/// A cell's counts: its machines, those whose PDS search ran out, then ADS depths and PDS lengths.
/// The last count of each histogram takes all that are longer.
const LENGTHS: usize = 64;
const CELL: usize = 2 + 2 * LENGTHS;
const DRAWN_LENGTHS: usize = 18;

struct Plan {
    seed: u64,
    /// The machines of each cell, in this many batches.
    machines: usize,
    rounds: usize,
    is_sweep: bool,
    sampler: Sampler,
}

impl Plan {
    fn new(options: &BTreeMap<String, String>) -> Self {
        let option = |name: &str| options.get(name).map_or("", |value| value.trim());
        let size = SIZES.iter().position(|(size, _)| *size == option("size")).unwrap_or(0);
        let is_sweep = option("view") == "sweep";
        Self {
            // Any text will do for a seed.
            seed: option("seed")
                .bytes()
                .fold(0, |seed: u64, byte| seed.wrapping_mul(131).wrapping_add(byte.into())),
            machines: [10_000, 100_000, 2_000_000][size] / if is_sweep { 10 } else { 1 },
            rounds: [5, 20, 200][size],
            is_sweep,
            sampler: if option("sampler") == "rejection" {
                Sampler::Rejection
            } else {
                Sampler::ValidFirst
            },
        }
    }

    fn cells(&self) -> Vec<(Class, Loss)> {
        let losses =
            if self.is_sweep { SHARES.map(Loss::Share).to_vec() } else { vec![Loss::Paper] };
        CLASSES
            .into_iter()
            .flat_map(|class| losses.clone().into_iter().map(move |loss| (class, loss)))
            .collect()
    }

    /// Each cell's counts so far.
    fn counts<'a>(&self, tally: &'a [u32]) -> Vec<Counts<'a>> {
        (0..self.cells().len())
            .map(|cell| Counts(tally.get(cell * CELL..(cell + 1) * CELL).unwrap_or(&[0; CELL])))
            .collect()
    }
}

pub(super) fn batch(options: &BTreeMap<String, String>, index: u32) -> Vec<u32> {
    let plan = Plan::new(options);
    let cells = plan.cells();
    let (cell, mut tally) = (index as usize % cells.len(), vec![0; cells.len() * CELL]);
    let (counts, (class, loss)) = (&mut tally[cell * CELL..], cells[cell]);
    let mut random = Random::new(plan.seed.wrapping_mul(1 << 20).wrapping_add(index.into()));
    for _ in 0..plan.machines / plan.rounds {
        let outcome = trial(class, plan.sampler, loss, &mut random);
        counts[0] += 1;
        counts[1] += u32::from(outcome.pds_length.is_err());
        for (kind, length) in
            [outcome.ads_depth, outcome.pds_length.unwrap_or(None)].into_iter().enumerate()
        {
            length.inspect(|&length| counts[2 + kind * LENGTHS + length.min(LENGTHS - 1)] += 1);
        }
    }
    tally
}

#[derive(Clone, Copy)]
struct Counts<'a>(&'a [u32]);

const KINDS: [&str; 2] = ["ADS", "PDS"];

impl Counts<'_> {
    fn histogram(&self, kind: usize) -> &[u32] {
        &self.0[2 + kind * LENGTHS..][..LENGTHS]
    }

    fn share(self, kind: usize) -> f64 {
        self.histogram(kind).iter().map(|&count| f64::from(count)).sum::<f64>()
            / f64::from(self.0[0].max(1))
    }

    /// With Wilson's 95% interval, which stays sound for shares near zero.
    fn estimate(self, kind: usize) -> Rich {
        let (share, count, z) = (self.share(kind), f64::from(self.0[0].max(1)), 1.96);
        let spread = z * (share * (1.0 - share) / count + z * z / (4.0 * count * count)).sqrt();
        let [low, high] = [-spread, spread]
            .map(|spread| 100.0 * (share + z * z / (2.0 * count) + spread) / (1.0 + z * z / count));
        if self.0[0] == 0 {
            "…".into()
        } else {
            format!("{:.2}% ({:.2}–{high:.2})", 100.0 * share, low.max(0.0)).into()
        }
    }
}

fn class_name(class: Class) -> String {
    format!("{} inputs, {} states", class.inputs, class.states)
}

pub(super) fn show(context: &Context) -> Shown {
    context.choose("view", "Show", &VIEWS);
    context.choose("size", "Class size", &SIZES);
    context.search("seed", "Seed");
    let plan = Plan::new(&context.run.options);
    let counts = plan.counts(&context.run.tally);
    let done = grouped(counts.iter().map(|counts| counts.0[0] as usize).sum());
    let (caption, charts, sheet) =
        if plan.is_sweep { sweep(&counts, &done) } else { lengths(&counts, &done) };
    let unknown: usize = counts.iter().map(|counts| counts.0[1] as usize).sum();
    let rows: Vec<_> =
        charts.chunks(if context.room.is_portrait { 2 } else { CLASSES.len() }).collect();
    let picture = draw_charts(
        &rows,
        "Bar charts of the experiment. The table and the CSV file have their numbers.".to_owned(),
    );
    let lines = [
        "draw a complete, strongly connected",
        "  machine that has an ADS",
        "delete transitions at random,",
        "  unless that would disconnect it",
        "look for an ADS and a shortest PDS",
    ];
    let scene = Scene {
        phase: "experiment".into(),
        figures: vec![Figure {
            key: format!("charts {}", plan.is_sweep),
            picture,
            ..Figure::default()
        }],
        caption: if unknown == 0 {
            caption
        } else {
            rich!("{} For {} the PDS search ran out.", caption, grouped(unknown))
        },
        sheets: vec![sheet],
        panels: vec![code_panel("One trial", &lines, 4)],
        ..Scene::default()
    };
    let key = format!("{} {} {} {:?}", plan.seed, plan.machines, plan.is_sweep, plan.sampler);
    Shown {
        batches: Some(Batches { key, count: (plan.rounds * counts.len()) as u32 }),
        downloads: vec![Download {
            id: "experiment".into(),
            label: "The counts (.csv)".into(),
            file_name: "experiment.csv".into(),
        }],
        ..context.watch(1, |_| scene)
    }
}

type View = (Rich, Vec<Chart>, protocol::Panel);

/// One for each kind of sequence and each class.
fn charts(
    note: impl Fn(usize, usize) -> String,
    bars: impl Fn(usize, usize) -> Vec<Bar>,
) -> Vec<Chart> {
    let chart = |kind: usize, class: usize| Chart {
        title: rich!("{} · {}", KINDS[kind], class_name(CLASSES[class])),
        note: note(kind, class),
        tone: Tone::nth(2 - 2 * kind),
        bars: bars(kind, class),
    };
    (0..2 * CLASSES.len()).map(|at| chart(at / CLASSES.len(), at % CLASSES.len())).collect()
}

fn lengths(counts: &[Counts], done: &str) -> View {
    let bars = |kind, class: usize| {
        let histogram = counts[class].histogram(kind);
        let bar = |length: usize| {
            let (label, count) = match length {
                DRAWN_LENGTHS => (format!("{length}+"), histogram[length..].iter().sum()),
                _ => (length.to_string(), histogram[length]),
            };
            Bar { label, value: count.into(), reading: grouped(count as usize) }
        };
        (2..=DRAWN_LENGTHS).map(bar).collect()
    };
    let row = |((class, counts), paper): ((Class, &Counts), [&str; 2])| {
        vec![
            class_name(class).into(),
            counts.estimate(0),
            paper[0].into(),
            counts.estimate(1),
            paper[1].into(),
        ]
    };
    let head = [
        "Class",
        "With an ADS (95% interval)",
        "The paper",
        "With a PDS (95% interval)",
        "The paper",
    ];
    let caption = rich!(
        "ADS depths and PDS lengths among {} machines. Our shares differ from the paper's, whose \
         deletions mostly cannot keep a machine connected. We skip those that would not, which \
         may not explain all of the gap.",
        done
    );
    (
        caption,
        charts(
            |kind, class| {
                counted(counts[class].histogram(kind).iter().sum::<u32>() as usize, "machine")
            },
            bars,
        ),
        table(
            "shares",
            "Table 1, run again",
            &head,
            CLASSES.into_iter().zip(counts).zip(PAPER).map(row),
        ),
    )
}

fn sweep(counts: &[Counts], done: &str) -> View {
    let of_class = |class: usize| &counts[class * SHARES.len()..][..SHARES.len()];
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let bars = |kind, class| {
        let bar = |(undefined, counts): (u32, &Counts)| Bar {
            label: format!("{undefined}%"),
            value: counts.share(kind),
            reading: percent(counts.share(kind)),
        };
        SHARES.into_iter().zip(of_class(class)).map(bar).collect()
    };
    let row = |at: usize| {
        let cells = (0..CLASSES.len()).map(|class| of_class(class)[at]).map(|counts| {
            format!("{} / {}", percent(counts.share(0)), percent(counts.share(1))).into()
        });
        std::iter::once(format!("{}%", SHARES[at]).into()).chain(cells).collect()
    };
    let names = CLASSES.map(class_name);
    let head: Vec<_> =
        std::iter::once("Undefined").chain(names.iter().map(String::as_str)).collect();
    let caption = rich!(
        "The share of machines that keep an ADS or have a PDS, as more of their transitions are \
         left undefined. Each bar gets a tenth of a class's machines: {} so far in all.",
        done
    );
    (
        caption,
        charts(|_, _| String::new(), bars),
        table("shares", "With an ADS / with a PDS", &head, (0..SHARES.len()).map(row)),
    )
}

pub(super) fn csv(context: &Context) -> String {
    let plan = Plan::new(&context.run.options);
    let mut out =
        String::from("inputs,states,undefined percent,machines,sequence,length,count\r\n");
    for ((Class { inputs, states }, loss), counts) in
        plan.cells().into_iter().zip(plan.counts(&context.run.tally))
    {
        let undefined =
            if let Loss::Share(percent) = loss { percent.to_string() } else { String::new() };
        for (kind, name) in KINDS.into_iter().enumerate() {
            let found = counts.histogram(kind).iter().enumerate().filter(|(_, count)| **count > 0);
            out.extend(found.map(|(length, count)| {
                format!("{inputs},{states},{undefined},{},{name},{length},{count}\r\n", counts.0[0])
            }));
        }
    }
    out
}

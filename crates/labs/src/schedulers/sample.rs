//! Sample: a black box is run many times, and its frequencies are tested against a specification.

use std::rc::Rc;

use model::Ratio;
use model::random::Random;
use protocol::{Figure, Mark, Rich, Scene, Shown, Tone, counted, grouped};
use rustc_hash::FxHashMap;
use scene::{BarRow, Plot, Series, draw_bars, rich};
use schedulers::sample::{self, Test};
use schedulers::{Contrast, Trace, contrast};

use super::pictures::{Chart, MOST_BARS, SERIES, bar, some_classes};
use super::product::Product;
use super::speech::closed;
use super::subject::{Subject, attempt};
use crate::context::Context;
use crate::drawing::figure;
use crate::words::code_panel;

/// A step for each.
const RUNS: [usize; 13] = [1, 2, 3, 5, 10, 30, 100, 200, 500, 1000, 2000, 5000, 10_000];
/// Long runs are fewer.
const MOST_EVENTS: usize = 1_000_000;
const SIGNIFICANCE: f64 = 0.01;

const CODE: &[&str] = &[
    "«repeat» $n$ times",
    "  run the box under $G$, and count the class",
    "  «if» the specification never has it: «fail»",
    "pool the classes that are due fewer than 5 times",
    "$χ$^[2] := the sum of (seen − due)^[2] / due",
    "«fail» if a correct box gets there under 1% of the time",
];

struct Samples {
    /// With their probabilities in the specification and in the box.
    classes: Vec<Contrast>,
    /// The class of each run. They stop at the first that is impossible.
    runs: Vec<usize>,
    /// The first few in full.
    traces: Vec<Trace>,
}

impl Samples {
    fn new([specification, black_box]: [&Product; 2], seed: u32) -> Self {
        let (product, mut random) = (&black_box.application.product, Random::new(seed.into()));
        let mut samples = Self {
            classes: contrast([&specification.outcomes, &black_box.outcomes]),
            runs: Vec::new(),
            traces: Vec::new(),
        };
        let places: FxHashMap<_, _> = samples
            .classes
            .iter()
            .enumerate()
            .map(|(at, one)| (product.alphabet.outcome(&one.trace), at))
            .collect();
        let mut events = 0;
        while samples.runs.len() < RUNS[RUNS.len() - 1] && events < MOST_EVENTS {
            let trace = sample::run(product, &mut random);
            let class = places[&product.alphabet.outcome(&trace)];
            events += trace.len();
            samples.traces.extend((samples.runs.len() < 3).then_some(trace));
            samples.runs.push(class);
            if samples.classes[class].probabilities[0].is_zero() {
                break;
            }
        }
        samples
    }

    fn due(&self, class: usize) -> &Ratio {
        &self.classes[class].probabilities[0]
    }

    fn counts(&self, runs: usize) -> Vec<u32> {
        let mut counts = vec![0; self.classes.len()];
        self.runs[..runs].iter().for_each(|&class| counts[class] += 1);
        counts
    }
}

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |subject| {
        let chosen = subject.select_scheduler()?;
        let black_box = subject.select_rival("box", "Black box")?;
        let seed = context.line("seed", "Seed", || "1".into()).trim().parse::<u32>();
        let seed =
            seed.map_err(|_| Rich::from("The seed is a whole number of up to nine digits."))?;
        let both = [Product::cached(subject, &chosen)?, Product::cached(&black_box, &chosen)?];
        let key = format!("samples {} {} {seed}", black_box.model.system.name, chosen.key);
        let samples = context.memo(&key, || Samples::new(both.each_ref().map(Rc::as_ref), seed));
        let mut stops: Vec<_> =
            RUNS.into_iter().filter(|&runs| runs < samples.runs.len()).collect();
        stops.push(samples.runs.len());
        Ok(context.watch(stops.len(), |step| Watch::new(subject, &samples, stops[step]).scene()))
    })
}

struct Watch<'a> {
    subject: &'a Subject<'a>,
    samples: &'a Samples,
    runs: usize,
    counts: Vec<u32>,
    /// The classes on show: those that are impossible and seen, and the likeliest.
    shown: Vec<usize>,
}

impl<'a> Watch<'a> {
    fn new(subject: &'a Subject<'a>, samples: &'a Samples, runs: usize) -> Self {
        let counts = samples.counts(runs);
        let mut shown: Vec<_> = (0..counts.len())
            .filter(|&class| counts[class] > 0 || !samples.due(class).is_zero())
            .collect();
        shown.sort_by_key(|&class| {
            (!samples.due(class).is_zero(), std::cmp::Reverse(samples.due(class)))
        });
        Self { subject, samples, runs, counts, shown }
    }

    fn class(&self, class: usize) -> Rich {
        self.subject.speech().outcome(&self.samples.classes[class].trace)
    }

    fn scene(&self) -> Scene {
        let (phase, line, caption) = self.verdict();
        let trace = self.samples.traces.get(self.runs - 1).map(|trace| closed(trace));
        let chart = trace.and_then(|trace| {
            Chart::of(self.subject.speech(), &trace)
                .figure("chart", format!("Run {}", self.runs).into())
        });
        let figures = [chart.unwrap_or_else(|| self.plot()), self.bars()];
        Scene {
            panels: vec![code_panel("Testing frequencies", CODE, line)],
            ..self.subject.context.scene(phase, caption, figures)
        }
    }

    fn verdict(&self) -> (&'static str, usize, Rich) {
        // A class that is too rare for a float is still possible.
        let odds = |due: &Ratio| {
            if due.is_zero() { 0.0 } else { model::float(due).max(f64::MIN_POSITIVE) }
        };
        let cells: Vec<_> = self
            .counts
            .iter()
            .enumerate()
            .map(|(class, &count)| (count, odds(self.samples.due(class))))
            .collect();
        let (name, runs, is_last) =
            (self.subject.name(), counted(self.runs, "run"), self.runs == self.samples.runs.len());
        match sample::test(&cells) {
            Test::Impossible(class) => (
                "verdict",
                2,
                rich!(
                    "Run {} gives {}, which {} never has under this scheduler. One sighting is \
                     proof: the box fails.",
                    self.runs.to_string(),
                    self.class(class),
                    name
                ),
            ),
            Test::TooFewCells if is_last => (
                "verdict",
                3,
                rich!(
                    "All {} gave what {} allows. With one class, or one pool, there are no \
                     frequencies to compare, and the box passes.",
                    runs,
                    name
                ),
            ),
            Test::TooFewCells if self.runs <= 3 => (
                "run",
                1,
                rich!(
                    "Run {} gives {}. That is allowed, and one run says nothing about its \
                     probability.",
                    self.runs.to_string(),
                    self.class(self.samples.runs[self.runs - 1])
                ),
            ),
            Test::TooFewCells => (
                "run",
                3,
                rich!(
                    "After {}, the $χ$^[2] test has nothing to say. Pooling the classes that are \
                     due fewer than 5 times leaves one cell, and it needs two.",
                    runs
                ),
            ),
            Test::Fit { statistic, freedom, p_value, pooled } => {
                let often = if p_value < 0.001 {
                    "under 0.1%".to_owned()
                } else {
                    format!("{:.1}%", 100.0 * p_value)
                };
                let pool = if pooled > 1 {
                    format!(", with the {pooled} rarest classes pooled")
                } else {
                    String::new()
                };
                let ending = match p_value < SIGNIFICANCE {
                    _ if !is_last => {
                        "Only the last run’s figure counts, as looking often makes a false alarm \
                         likelier."
                    }
                    true => "That is too rare to believe, so the box fails.",
                    false => "So the box passes, which is no proof that it is correct.",
                };
                let caption = rich!(
                    "After {}, $χ$^[2] = {} on {} of freedom{}. A box that behaves as {} strays \
                     so far {} of the time. {}",
                    runs,
                    format!("{statistic:.2}"),
                    counted(freedom, "degree"),
                    pool,
                    name,
                    often,
                    ending
                );
                if is_last { ("verdict", 5, caption) } else { ("test", 4, caption) }
            }
        }
    }

    fn letter(place: usize) -> Rich {
        Rich::from(char::from(b'A' + place as u8).to_string()).toned(Self::tone(place))
    }

    fn tone(place: usize) -> Tone {
        Tone::nth([3, 1, 4, 5, 6, 8][place])
    }

    fn bars(&self) -> Figure {
        let row = |(place, &class): (usize, &usize)| {
            let share = f64::from(self.counts[class]) / self.runs as f64;
            let name = self.subject.to_brief_speech().outcome(&self.samples.classes[class].trace);
            BarRow {
                title: rich!("{}: {}", Self::letter(place), name),
                bars: vec![bar(self.samples.due(class)), (share, format!("{share:.3}").into())],
                mark: if self.samples.due(class).is_zero() { Mark::Wrong } else { Mark::Plain },
            }
        };
        let rows: Vec<_> = self.shown.iter().take(MOST_BARS).enumerate().map(row).collect();
        let series = [("due".into(), Tone::nth(7)), ("seen".into(), Tone::nth(SERIES[0]))];
        figure(
            "bars",
            some_classes(self.shown.len()),
            draw_bars(&series, &rows, "How often each class is due, and was seen".into()),
        )
    }

    /// On a logarithmic scale of runs.
    fn plot(&self) -> Figure {
        let most = (RUNS[RUNS.len() - 1] as f64).log10();
        let sampled = |runs: usize| {
            runs == self.runs || runs.is_multiple_of(1 << runs.ilog2().saturating_sub(4))
        };
        let series = |(place, &class): (usize, &usize)| {
            let seen = self.samples.runs[..self.runs].iter().scan(0, |seen, &one| {
                *seen += u32::from(one == class);
                Some(*seen)
            });
            let points = (1..)
                .zip(seen)
                .filter(|&(runs, _)| sampled(runs))
                .map(|(runs, seen)| ((runs as f64).log10() / most, f64::from(seen) / runs as f64));
            Series {
                name: Self::letter(place),
                tone: Self::tone(place),
                points: points.collect(),
                goal: Some(model::float(self.samples.due(class))),
            }
        };
        let plot = Plot {
            series: self.shown.iter().take(MOST_BARS).enumerate().map(series).collect(),
            x_ticks: (0..=most as u32)
                .map(|power| (f64::from(power) / most, grouped(10usize.pow(power))))
                .collect(),
            y_ticks: [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| (share, share.to_string())).into(),
            x_title: "runs".into(),
            description: "The share of each class, as the runs add up".into(),
        };
        figure("plot", "Shares so far (dashed: specified)".into(), plot.draw())
    }
}

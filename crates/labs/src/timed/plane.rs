//! The clock plane: one or two of a model's clocks, with zones and points on it.

use model::{ClockIndex, Ratio};
use protocol::{Figure, Rich, Tone};
use scene::Side;
use timed::{Difference, Zone};

use super::subject::Subject;
use crate::drawing::figure;

pub(super) struct Plane<'a> {
    subject: Subject<'a>,
    /// The clock across and the one up, as far as there are any.
    pub axes: Vec<ClockIndex>,
    /// For each clock of the model, its largest constant.
    pub maxima: Vec<u32>,
}

impl<'a> Plane<'a> {
    /// Of the first two clocks.
    pub fn new(subject: Subject<'a>, maxima: Vec<u32>) -> Self {
        Self { subject, axes: by_name(subject).into_iter().take(2).collect(), maxima }
    }

    /// With more than two clocks, declares the menu of pairs. One that `is_optional` starts hidden.
    pub fn select(subject: Subject<'a>, maxima: Vec<u32>, is_optional: bool) -> Self {
        let (clocks, name) =
            (by_name(subject), |clock: &ClockIndex| &subject.model.clocks[clock.index()]);
        if clocks.len() <= 2 {
            return Self::new(subject, maxima);
        }
        let pairs = clocks
            .iter()
            .enumerate()
            .flat_map(|(at, &up)| clocks[..at].iter().map(move |&across| vec![across, up]));
        let mut all: Vec<_> = is_optional.then(Vec::new).into_iter().chain(pairs).collect();
        let item = |axes: &Vec<ClockIndex>| match &axes[..] {
            [across, up] => (
                format!("{} {}", name(across), name(up)),
                format!("{} and {}", name(across), name(up)),
            ),
            _ => ("none".into(), "Hidden".into()),
        };
        let chosen = subject.context.select_quietly(
            "plane",
            "Clock plane",
            all.iter().map(item).collect(),
            0,
        );
        Self { subject, axes: all.swap_remove(chosen), maxima }
    }

    pub fn has_every_clock(&self) -> bool {
        self.axes.len() == self.maxima.len()
    }

    /// Zones and points are over all clocks, and are projected. Nothing, if there is no axis.
    pub fn figure<'z>(
        &self,
        title: Rich,
        areas: impl IntoIterator<Item = (&'z Zone, Tone)>,
        points: &[(&[Ratio], Tone)],
    ) -> Option<Figure> {
        self.axes.first()?;
        let axis =
            |&clock: &ClockIndex| (self.subject.words().clock(clock), self.maxima[clock.index()]);
        let sides = |zone: &Zone| zone.constraints().filter_map(|one| self.side(one)).collect();
        let place = |values: &[Ratio]| {
            [0, 1].map(|at| {
                self.axes.get(at).map_or(0.0, |clock| model::float(&values[clock.index()]))
            })
        };
        let plane = scene::Plane {
            clocks: self.axes.iter().map(axis).collect(),
            areas: areas.into_iter().map(|(zone, tone)| (sides(zone), tone)).collect(),
            points: points.iter().map(|&(values, tone)| (place(values), tone)).collect(),
            description: format!("The clock plane. {}", title.plain()),
        };
        Some(figure("plane", title, plane.draw()))
    }

    /// A zone's bounds are all as tight as can be, so leaving out those of other clocks projects it.
    fn side(&self, one: Difference) -> Option<Side> {
        let direction = |index: usize| match index.checked_sub(1) {
            None => Some([0.0; 2]),
            Some(clock) => {
                let at = self.axes.iter().position(|axis| axis.index() == clock)?;
                Some([[1.0, 0.0], [0.0, 1.0]][at])
            }
        };
        let (plus, minus) = (direction(one.row)?, direction(one.column)?);
        Some(Side {
            normal: [plus[0] - minus[0], plus[1] - minus[1]],
            limit: one.limit.constant() as f64,
            is_strict: one.limit.is_strict(),
        })
    }
}

/// So that x runs across and y up.
fn by_name(subject: Subject) -> Vec<ClockIndex> {
    let mut clocks: Vec<_> = ClockIndex::range(subject.model.clocks.len()).collect();
    clocks.sort_by_key(|clock| &subject.model.clocks[clock.index()]);
    clocks
}

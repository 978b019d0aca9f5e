//! Questions about points of the clock plane: do two share a region, and which region comes next?

use model::random::Random;
use model::{ClockIndex, Ratio, ratio};
use protocol::{Rich, Tone, plural};
use scene::{rich, text};
use timed::regions::Region;

use super::by_hand::{Answer, Illustration, Question, distinct};
use crate::timed::plane::Plane;
use crate::timed::subject::Subject;
use crate::timed::words::Words;

const TENTHS: [i64; 7] = [0, 0, 2, 3, 5, 7, 8];
/// A model may have no point of some kind, such as one with two fractional parts to order.
const TRIES: usize = 400;
const PAIRS: usize = 4;
const WAITS: usize = 2;

/// How two points stand to each other.
#[derive(Clone, Copy)]
enum Standing {
    Alike,
    /// Alike, since this clock is past its largest constant in both.
    Past(ClockIndex),
    /// A guard that compares this clock with this constant tells them apart.
    Guarded(ClockIndex, u32),
    /// The first of these clocks is ahead in one point's fractional parts, and not in the other's.
    Ordered([ClockIndex; 2]),
}

struct Asker<'a> {
    words: Words<'a>,
    plane: &'a Plane<'a>,
    random: Random,
}

pub(super) fn questions(subject: Subject, plane: &Plane) -> Vec<Question> {
    let bounds = subject.model.edges.iter().flat_map(|edge| &edge.guard);
    let seed =
        bounds.fold(0u64, |seed, bound| seed.wrapping_mul(31).wrapping_add(bound.constant.into()));
    let mut asker = Asker { words: subject.words(), plane, random: Random::new(seed) };
    let mut questions = asker.pairs();
    questions.extend(asker.waits());
    questions
}

impl Asker<'_> {
    fn most(&self, clock: ClockIndex) -> u32 {
        self.plane.maxima[clock.index()]
    }

    fn region(&self, values: &[Ratio]) -> Region {
        Region::of(values, &self.plane.maxima)
    }

    fn fraction(&mut self) -> Ratio {
        ratio(*self.random.pick(&TENTHS), 10)
    }

    /// Clocks that the plane does not show are past their constants, where they make no difference.
    fn point(&mut self) -> Vec<Ratio> {
        let mut values: Vec<_> =
            self.plane.maxima.iter().map(|&most| Ratio::from(most + 1)).collect();
        for &clock in &self.plane.axes {
            values[clock.index()] =
                Ratio::from(self.random.below(self.most(clock) + 1)) + self.fraction();
        }
        values
    }

    fn neighbour(&mut self, values: &[Ratio]) -> Vec<Ratio> {
        let mut moved = values.to_vec();
        for &clock in &self.plane.axes {
            let value = &values[clock.index()];
            let is_past = *value > Ratio::from(self.most(clock));
            moved[clock.index()] =
                value - value.fract() + Ratio::from(u8::from(is_past)) + self.fraction();
        }
        moved
    }

    fn standing(&self, [one, other]: &[Vec<Ratio>; 2]) -> Standing {
        let mut axes = self.plane.axes.iter().copied();
        let guarded = axes.clone().find_map(|clock| {
            let [a, b] = [one, other].map(|values| &values[clock.index()]);
            let constant =
                u32::try_from(a.min(b).ceil()).ok().filter(|&one| one <= self.most(clock))?;
            (a != b && Ratio::from(constant) <= *a.max(b))
                .then_some(Standing::Guarded(clock, constant))
        });
        guarded.unwrap_or_else(|| match self.plane.axes[..] {
            [across, up] if self.region(one) != self.region(other) => {
                Standing::Ordered([across, up])
            }
            _ => axes
                .find(|&clock| one[clock.index()] > Ratio::from(self.most(clock)))
                .map_or(Standing::Alike, Standing::Past),
        })
    }

    /// One of each standing that this model has.
    fn pairs(&mut self) -> Vec<Question> {
        let (mut seen, mut questions) = (Vec::new(), Vec::new());
        for _ in 0..TRIES {
            let one = self.point();
            let points = [self.neighbour(&one), one];
            let standing = self.standing(&points);
            let kind = std::mem::discriminant(&standing);
            if points[0] != points[1] && !seen.contains(&kind) {
                seen.push(kind);
                let place = self.random.below(seen.len() as u32) as usize;
                questions.insert(place, self.pair(points, standing));
            }
            if questions.len() == PAIRS {
                break;
            }
        }
        questions
    }

    fn reason(&self, standing: Standing) -> Rich {
        let clock = |clock| self.words.clock(clock);
        match standing {
            Standing::Alike if self.plane.axes.len() == 1 => {
                "Both lie between the same two whole numbers, so no guard can tell them apart."
                    .into()
            }
            Standing::Alike => "The whole parts agree, the same clocks are whole, and the \
                                fractional parts come in the same order."
                .into(),
            Standing::Past(past) => rich!(
                "In both, {} is past its largest constant, {}, where its value no longer matters.",
                clock(past),
                self.most(past).to_string()
            ),
            Standing::Guarded(read, constant) => rich!(
                "A guard that compares {} with {} can tell them apart.",
                clock(read),
                constant.to_string()
            ),
            Standing::Ordered([across, up]) => rich!(
                "The fractional parts of {} and {} come in another order, and that decides which \
                 clock is whole first.",
                clock(across),
                clock(up)
            ),
        }
    }

    fn pair(&self, points: [Vec<Ratio>; 2], standing: Standing) -> Question {
        let regions = points.each_ref().map(|values| self.region(values));
        let answer = |(label, says_one): (&str, bool)| Answer {
            label: label.into(),
            is_right: says_one == (regions[0] == regions[1]),
            reply: self.reason(standing),
        };
        let [first, second] = points.each_ref().map(|values| self.words.point(values));
        let zones = regions.each_ref().map(|region| region.zone(&self.plane.maxima));
        Question {
            prompt: rich!("Are ({}) and ({}) in one region?", first, second),
            answers: [("One region", true), ("Two regions", false)].map(answer).into(),
            hints: [
                self.for_clocks([
                    "Is the clock whole, or between which whole numbers does it lie? Past its \
                     largest constant, all values are alike.",
                    "Compare the whole parts, which clocks are whole, and the order of the \
                     fractional parts. Leave out a clock that is past its largest constant.",
                ]),
                rich!("The region of the first is {}.", self.words.region(&zones[0])),
            ],
            edge: None,
            illustration: Illustration {
                title: "The last two points, in their regions",
                areas: zones
                    .into_iter()
                    .zip([0, usize::from(regions[0] != regions[1]) * 2].map(Tone::nth))
                    .collect(),
                points: points.into_iter().zip([0, 2].map(Tone::nth)).collect(),
            },
        }
    }

    /// From different regions.
    fn waits(&mut self) -> Vec<Question> {
        let (mut seen, mut questions) = (Vec::new(), Vec::new());
        for _ in 0..TRIES {
            let values = self.point();
            let region = self.region(&values);
            if !seen.contains(&region) {
                questions.extend(self.wait(values));
                seen.push(region);
            }
            if questions.len() == WAITS {
                break;
            }
        }
        questions
    }

    fn for_clocks(&self, [one, two]: [&str; 2]) -> Rich {
        if self.plane.axes.len() == 1 { one } else { two }.into()
    }

    /// What ends a point's region. Nothing, if every clock is past its largest constant.
    fn first_change(&self, values: &[Ratio]) -> Option<Rich> {
        let value = |clock: &ClockIndex| &values[clock.index()];
        let counting = || {
            self.plane.axes.iter().filter(|clock| *value(clock) <= Ratio::from(self.most(**clock)))
        };
        let is_whole = counting().any(|clock| value(clock).fract().is_zero());
        let fraction = if is_whole {
            Ratio::ZERO
        } else {
            counting().map(|clock| value(clock).fract()).max()?
        };
        let first: Vec<_> = counting().filter(|clock| value(clock).fract() == fraction).collect();
        let names = text::listed(first.iter().map(|&&clock| self.words.clock(clock)), 2);
        let mut change = match (is_whole, first.len()) {
            (true, 1) => rich!("{} is whole, and stops being so at once.", names),
            (true, _) => rich!("{} are whole, and stop being so at once.", names),
            (false, count) => {
                rich!("The region lasts until {} {} whole.", names, plural(count, "is", "are"))
            }
        };
        change.append(match counting().count() {
            count if count < values.len() => {
                " A clock that is past its largest constant does not count."
            }
            count if !is_whole && first.len() < count => {
                " It has the larger fractional part, so it gets there first."
            }
            _ => "",
        });
        Some(change)
    }

    fn wait(&self, values: Vec<Ratio>) -> Option<Question> {
        let (maxima, own) = (&self.plane.maxima, self.region(&values));
        let next = own.next(maxima)?;
        let answer = |region: &Region, reply: Rich| Answer {
            label: self.words.region(&region.zone(maxima)),
            is_right: *region == next,
            reply,
        };
        let why = self.first_change(&values)?;
        let later = next.next(maxima).map(|later| {
            answer(&later, "Time does get there, but another region lies on the way.".into())
        });
        let alone = self.plane.axes.iter().filter(|_| self.plane.axes.len() > 1).map(|&clock| {
            let mut moved = values.clone();
            moved[clock.index()] = Ratio::from(values[clock.index()].floor()) + Ratio::ONE;
            (self.region(&moved), "All clocks run alike, so the point moves along the diagonal.")
        });
        let alone = alone
            .filter(|(region, _)| *region != own)
            .map(|(region, reply)| answer(&region, reply.into()));
        let answers =
            distinct([answer(&next, why.clone())].into_iter().chain(later).chain(alone).take(3));
        (answers.len() > 1).then(|| Question {
            prompt: rich!(
                "Time passes from ({}). Which region comes next?",
                self.words.point(&values)
            ),
            answers,
            hints: [
                self.for_clocks([
                    "Move the point to the right, until it first leaves its region.",
                    "Move the point along the diagonal, until it first leaves its region.",
                ]),
                why,
            ],
            edge: None,
            illustration: Illustration {
                title: "The last point, and the region after its own",
                areas: vec![(own.zone(maxima), Tone::nth(0)), (next.zone(maxima), Tone::nth(2))],
                points: vec![(values, Tone::nth(0))],
            },
        })
    }
}

//! A short formula that is true in one state and false in another, read off the refinement.
//!
//! The split that parted them has a pair (B, C): one state can reach C inside B, and the other
//! cannot. That is an until, whose sides start as `true`. While the checker finds a run by which
//! the other state satisfies it too, that run leaves B or misses C, and an earlier split gives a
//! conjunct that rules it out.

use bisim::groote_vaandrager::{Event, Refiner, Split};
use bisim::{Equivalence, Expansion, Partition, StutterCycles};
use model::formula::{Binary, Formula, Part, Unary};
use model::{
    ActionIndex, Budget, Edge, Graph, Kind, OutOfBudget, Search, StateIndex, TransitionSystem,
};
use rustc_hash::FxHashMap;

use crate::Checker;

/// After so many parts, each split gets one formula for its whole block, which bounds the work.
const MOST_TAILORED: usize = 3000;

pub enum Reason {
    Equivalent,
    /// They are equivalent once terminal states have self-loops, so no formula separates them.
    Deadlock,
    /// With, for each part, the event of the refinement whose split made it.
    Formula(Formula, Vec<Option<usize>>),
}

/// The system as formulas see it.
pub fn with_terminal_loops(system: &TransitionSystem) -> TransitionSystem {
    let graph = Graph::from_rows(system.state_count(), |state, row| {
        row.extend(system.graph.edges(state));
        row.extend(
            system
                .graph
                .edges(state)
                .is_empty()
                .then_some(Edge { action: ActionIndex::TAU, target: state }),
        );
    });
    TransitionSystem { graph, ..system.clone() }
}

pub fn why(
    system: &TransitionSystem,
    equivalence: Equivalence,
    [one, other]: [StateIndex; 2],
    budget: &mut Budget,
) -> Result<Reason, OutOfBudget> {
    let is_alike = |system| bisim::classes(system, equivalence, &|_| {}).together(one, other);
    let looped = (system.kind == Kind::Kripke && equivalence != Equivalence::Stutter)
        .then(|| with_terminal_loops(system));
    let seen = looped.as_ref().unwrap_or(system);
    if is_alike(system) {
        return Ok(Reason::Equivalent);
    } else if is_alike(seen) {
        return Ok(Reason::Deadlock);
    }
    let expansion = (equivalence == Equivalence::StutterDiv)
        .then(|| Expansion::new(seen, &StutterCycles::new(seen)));
    // The refinement has fewer splits than states. Each takes a search, and keeps a partition.
    let split_cost = 8 * seen.state_count() + seen.transition_count();
    budget.spend(split_cost.saturating_mul(seen.state_count()))?;
    let mut reader = Reader::new(
        system,
        expansion.as_ref().map_or(seen, |expansion| &expansion.system),
        equivalence != Equivalence::Strong,
    );
    let whole = reader.separate(&[one], other, budget)?;
    assert!(
        reader.checker.holds(whole, one) && !reader.checker.holds(whole, other),
        "the checker confirms each formula"
    );
    let (formula, places) = reader.formula.extracted(whole);
    // The events are those that a student can watch only if no loop was added.
    let is_watched = seen.transition_count() == system.transition_count();
    Ok(Reason::Formula(
        formula,
        places
            .iter()
            .map(|place| reader.made_by.get(place).copied().filter(|_| is_watched))
            .collect(),
    ))
}

struct Reader<'a> {
    refined: &'a TransitionSystem,
    /// The states before any `div`.
    states: usize,
    stuttering: bool,
    refiner: Refiner<'a>,
    /// Each with its event's number, and the partition before it.
    splits: std::rc::Rc<[(usize, Partition, Split)]>,
    formula: Formula,
    checker: Checker<'a>,
    made_by: FxHashMap<usize, usize>,
}

/// What some states do to reach C: the states on the way, and where they arrive.
#[derive(Default)]
struct Ways {
    inner: Vec<StateIndex>,
    ends: Vec<StateIndex>,
    diverges: bool,
}

impl<'a> Reader<'a> {
    fn new(system: &'a TransitionSystem, refined: &'a TransitionSystem, stuttering: bool) -> Self {
        let (refiner, mut events, mut partition) =
            (Refiner::new(refined, stuttering), Vec::new(), Partition::by_labels(refined));
        refiner.run(&mut events);
        let splits = events.into_iter().enumerate().filter_map(|(number, event)| {
            let (Event::Split(split), before) = (event, partition.clone()) else { return None };
            partition.split_off(split.leaving());
            Some((number, before, split))
        });
        Self {
            refined,
            states: system.state_count(),
            stuttering,
            refiner,
            splits: splits.collect(),
            formula: Formula::default(),
            checker: Checker::new(system),
            made_by: FxHashMap::default(),
        }
    }

    fn add(&mut self, part: Part, budget: &mut Budget) -> Result<usize, OutOfBudget> {
        let place = match part {
            Part::Unary(Unary::Not, inner)
                if let Part::Unary(Unary::Not, plain) = *self.formula.part(inner) =>
            {
                plain
            }
            _ => self.formula.add(part),
        };
        self.checker.check(&self.formula, budget).map(|()| place)
    }

    /// True in all of `yes`, and false in `no`. The refinement parted `no` from those all at once.
    fn separate(
        &mut self,
        yes: &[StateIndex],
        no: StateIndex,
        budget: &mut Budget,
    ) -> Result<usize, OutOfBudget> {
        budget.spend(self.formula.places().len() + yes.len())?;
        let [own, other] = [yes[0], no].map(|state| self.refined.labels(state));
        let label = own
            .iter()
            .find(|label| !other.contains(label))
            .or(other.iter().find(|label| !own.contains(label)));
        let tells = |&part: &usize| {
            self.formula.is_state(part)
                && yes
                    .iter()
                    .all(|&state| self.checker.holds(part, state) != self.checker.holds(part, no))
        };
        let part = match (
            label,
            self.formula.places().filter(tells).min_by_key(|&part| self.formula.size(part)),
        ) {
            (Some(label), _) => self.add(Part::Label(label.clone()), budget)?,
            (_, Some(known)) => known,
            _ => self.of_split(yes, no, budget)?,
        };
        if self.checker.holds(part, no) {
            self.add(Part::Unary(Unary::Not, part), budget)
        } else {
            Ok(part)
        }
    }

    fn of_split(
        &mut self,
        yes: &[StateIndex],
        no: StateIndex,
        budget: &mut Budget,
    ) -> Result<usize, OutOfBudget> {
        let splits = self.splits.clone();
        let (event, partition, split) = splits
            .iter()
            .find(|(_, _, split)| {
                split.leaving().contains(&yes[0]) != split.leaving().contains(&no)
            })
            .expect("a split parted them");
        let real = |states: &[StateIndex]| {
            states.iter().copied().filter(|state| state.index() < self.states).collect::<Vec<_>>()
        };
        let (able, unable) = match split.reaching.contains(&no) {
            _ if self.formula.places().len() > MOST_TAILORED => {
                (real(&split.reaching), real(&split.rest))
            }
            true => (vec![no], yes.to_vec()),
            false => (yes.to_vec(), vec![no]),
        };
        // Finding the split scans the earlier ones, and each able state takes a search in its block.
        let block_size = split.reaching.len() + split.rest.len();
        let degree = self.refined.transition_count() / self.states + 1;
        budget.spend(self.states + able.len().saturating_mul(block_size * (4 + degree)))?;
        let (ways, mut sides) = (self.ways(partition, split, &able), [Vec::new(), Vec::new()]);
        loop {
            let whole = self.until(&sides, split, ways.diverges, budget)?;
            let Some(&state) = unable.iter().find(|&&state| self.checker.holds(whole, state))
            else {
                break;
            };
            let run = self
                .checker
                .run_for(&self.formula, whole, state, budget)?
                .expect("it holds there")
                .states;
            let inner = &run[..if ways.diverges { run.len() } else { run.len() - 1 }];
            match inner.iter().find(|&&state| partition.block_of(state) != split.splitter.block) {
                Some(&outside) => sides[0].push(self.separate(&ways.inner, outside, budget)?),
                None => sides[1].push(self.separate(&ways.ends, run[run.len() - 1], budget)?),
            }
        }
        // A later conjunct may have made an earlier one needless.
        for (side, index) in (0..2)
            .flat_map(|side| (0..sides[side].len()).rev().map(move |index| (side, index)))
            .collect::<Vec<_>>()
        {
            let mut fewer = sides.clone();
            fewer[side].remove(index);
            let whole = self.until(&fewer, split, ways.diverges, budget)?;
            sides = if unable.iter().any(|&state| self.checker.holds(whole, state)) {
                sides
            } else {
                fewer
            };
        }
        let whole = self.until(&sides, split, ways.diverges, budget)?;
        self.made_by.entry(whole).or_insert(*event);
        Ok(whole)
    }

    fn ways(&self, partition: &Partition, split: &Split, able: &[StateIndex]) -> Ways {
        let mut ways = Ways::default();
        for &start in able {
            let drift = |from| {
                Search::new(self.refined, from, |source, step| {
                    self.refiner.is_inert(partition, source, step)
                })
            };
            let path = drift(start).path_through(self.refined, |source, step| {
                self.refiner.enters(partition, split.splitter, source, step)
            });
            let (&end, inner) = path.as_deref().and_then(<[_]>::split_last).expect("it is in Pre*");
            ways.diverges = end.index() >= self.states;
            ways.inner.extend(inner);
            ways.ends.push(end);
            // A step to `div` stands for going round a cycle.
            let last = inner[inner.len() - 1];
            ways.inner.extend(
                ways.diverges
                    .then(|| {
                        drift(last).path_through(self.refined, |source, step| {
                            step.target == last && self.refiner.is_inert(partition, source, step)
                        })
                    })
                    .flatten()
                    .unwrap_or_default(),
            );
        }
        ways
    }

    fn until(
        &mut self,
        sides: &[Vec<usize>; 2],
        split: &Split,
        diverges: bool,
        budget: &mut Budget,
    ) -> Result<usize, OutOfBudget> {
        budget.spend(4 * (sides[0].len() + sides[1].len() + 2))?;
        let mut joined = |conjuncts: &[usize]| {
            conjuncts
                .iter()
                .copied()
                .reduce(|one, other| self.formula.add(Part::Binary(Binary::And, one, other)))
                .unwrap_or_else(|| self.formula.add(Part::Constant(true)))
        };
        let (through, goal, action) = (joined(&sides[0]), joined(&sides[1]), split.splitter.action);
        let part = match (self.refined.kind, self.stuttering) {
            (Kind::Lts, _) if diverges => Part::Unary(Unary::Diverges, through),
            (Kind::Lts, true) => Part::Binary(Binary::Through(action), through, goal),
            (Kind::Lts, false) => Part::Unary(Unary::Step(action), goal),
            (Kind::Kripke, _) if diverges => Part::Unary(Unary::Globally, through),
            (Kind::Kripke, true) if sides[0].is_empty() => Part::Unary(Unary::Finally, goal),
            (Kind::Kripke, true) => Part::Binary(Binary::Until, through, goal),
            (Kind::Kripke, false) => Part::Unary(Unary::Next, goal),
        };
        let part = if self.refined.kind == Kind::Kripke {
            Part::Unary(Unary::Exists, self.formula.add(part))
        } else {
            part
        };
        self.add(part, budget)
    }
}

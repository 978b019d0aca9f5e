//! Testers and an implementation, run in every interleaving.
//!
//! The implementation puts outputs into the ports' queues at any speed. A message is a handshake.
//! A tester, even a finished one, fails as soon as the head of its queue is not its next move, or
//! when it waits and nothing can move.

use indexmap::IndexMap;
use model::{Budget, Natural, OutOfBudget, PortIndex};
use rustc_hash::FxBuildHasher;

use crate::{Entry, Event, Fault, Implementation, Place, Plan};

/// The memory of a stored situation, without its vector `done`.
const SITUATION_BYTES: usize = 130;
/// `Plan::flaw` runs many small explorations on one budget, and each frees its memory. So an
/// exploration is charged for memory only beyond this many situations.
const MAX_UNCHARGED_SITUATIONS: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// The testers of the entry at this place carry it out.
    Do(usize),
    /// The implementation queues its next batch.
    Queue,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Situation {
    /// For each tester, how much of its local sequence is done.
    pub done: Vec<u32>,
    /// How many inputs have arrived, and how many batches of the last one are queued.
    pub inputs: u32,
    pub batches: u32,
    pub is_out_of_order: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Accept,
    Fail,
    /// An input arrived before its turn.
    OutOfOrder,
}

pub struct Test {
    pub entries: Vec<Entry>,
    pub locals: Vec<Vec<usize>>,
    pub implementation: Implementation,
    /// For each port, what it will get, with the `inputs` and `batches` at which that is queued.
    outputs: Vec<Vec<(Event, (u32, u32))>>,
    /// For each tester and each amount done, how many outputs it has taken.
    taken: Vec<Vec<usize>>,
}

/// By ending: how many interleavings have it, and a shortest one.
#[derive(Default)]
pub struct Exploration([Option<(Natural, Vec<Move>)>; 3]);

impl Exploration {
    pub fn run(&self, ending: Ending) -> Option<&[Move]> {
        Some(&self.0[ending as usize].as_ref()?.1)
    }

    pub fn count(&self, ending: Ending) -> Natural {
        self.0[ending as usize].as_ref().map_or(Natural::ZERO, |found| found.0.clone())
    }

    /// A run with another ending than the one that is due.
    pub fn other_than(&self, due: Ending) -> Option<&[Move]> {
        [Ending::Accept, Ending::OutOfOrder, Ending::Fail]
            .into_iter()
            .filter(|&ending| ending != due)
            .find_map(|ending| self.run(ending))
    }
}

impl Test {
    pub fn new(plan: &Plan, implementation: Implementation) -> Self {
        let entries = plan.entries();
        let (locals, mut outputs) = (plan.locals(&entries), vec![Vec::new(); plan.sequence.ports]);
        for (inputs, response) in (1..).zip(&implementation.0) {
            for (batches, batch) in
                (0..).zip(std::iter::once(&response.at_once).chain(&response.batches))
            {
                batch.iter().for_each(|&event| {
                    outputs[event.port.index()].push((event, (inputs, batches)))
                });
            }
        }
        let counts = |local: &Vec<usize>| {
            let mut counts = vec![0];
            local.iter().for_each(|&place| {
                counts.push(
                    counts[counts.len() - 1]
                        + usize::from(matches!(entries[place], Entry::Output { .. })),
                )
            });
            counts
        };
        Self {
            taken: locals.iter().map(counts).collect(),
            entries,
            locals,
            implementation,
            outputs,
        }
    }

    pub fn ports(&self) -> impl Iterator<Item = PortIndex> + use<> {
        PortIndex::range(self.locals.len())
    }

    pub fn start(&self) -> Situation {
        Situation {
            done: vec![0; self.locals.len()],
            inputs: 0,
            batches: 0,
            is_out_of_order: false,
        }
    }

    /// The place of a tester's next entry.
    pub fn next(&self, now: &Situation, port: PortIndex) -> Option<usize> {
        self.locals[port.index()].get(now.done[port.index()] as usize).copied()
    }

    /// Of a port's queue.
    pub fn head(&self, now: &Situation, port: PortIndex) -> Option<Event> {
        let &(event, queued) = self.outputs[port.index()]
            .get(self.taken[port.index()][now.done[port.index()] as usize])?;
        (queued <= (now.inputs, now.batches)).then_some(event)
    }

    /// What the implementation has yet to queue before the next input.
    pub fn pending(&self, now: &Situation) -> &[Vec<Event>] {
        (now.inputs as usize)
            .checked_sub(1)
            .map_or(&[], |step| &self.implementation.0[step].batches[now.batches as usize..])
    }

    /// Whether the head of its queue is not its next move.
    pub fn is_surprised(&self, now: &Situation, port: PortIndex) -> bool {
        let next = self.next(now, port).map(|place| self.entries[place]);
        self.head(now, port)
            .is_some_and(|head| !matches!(next, Some(Entry::Output { event, .. }) if event == head))
    }

    /// None, if the run is over. Those that need no waiting come first.
    pub fn moves(&self, now: &Situation) -> Vec<Move> {
        if now.is_out_of_order || self.ports().any(|port| self.is_surprised(now, port)) {
            return Vec::new();
        }
        let is_ready = |&(port, place): &(PortIndex, usize)| match self.entries[place] {
            Entry::Input { .. } => true,
            Entry::Output { .. } => self.head(now, port).is_some(),
            Entry::Message { message, .. } => {
                message.from == port && self.next(now, message.to) == Some(place)
            }
        };
        let ready =
            self.ports().filter_map(|port| Some((port, self.next(now, port)?))).filter(is_ready);
        let mut moves: Vec<_> = ready
            .map(|(_, place)| Move::Do(place))
            .chain(self.pending(now).first().map(|_| Move::Queue))
            .collect();
        moves.sort_by_key(|one| match *one {
            Move::Do(place) => {
                (2 * u8::from(!matches!(self.entries[place], Entry::Output { .. })), place)
            }
            Move::Queue => (1, 0),
        });
        moves
    }

    pub fn after(&self, now: &Situation, one: Move) -> Situation {
        let mut next = now.clone();
        let Move::Do(place) = one else { return Situation { batches: now.batches + 1, ..next } };
        self.entries[place].ports().for_each(|port| next.done[port.index()] += 1);
        match self.entries[place] {
            Entry::Input { step, .. }
                if step != now.inputs as usize || !self.pending(now).is_empty() =>
            {
                next.is_out_of_order = true
            }
            Entry::Input { .. } => (next.inputs, next.batches) = (now.inputs + 1, 0),
            _ => {}
        }
        next
    }

    /// The testers that fail, in a situation without moves.
    pub fn failing(&self, end: &Situation) -> Vec<PortIndex> {
        let surprised: Vec<_> = self.ports().filter(|&port| self.is_surprised(end, port)).collect();
        let is_stuck = surprised.is_empty() && !end.is_out_of_order;
        if is_stuck {
            self.ports().filter(|&port| self.next(end, port).is_some()).collect()
        } else {
            surprised
        }
    }

    /// The failing tester that causes the end of the run. In a deadlock that is the one whose next
    /// entry is earliest: its output never comes, and the others may only be blocked behind it.
    pub fn find_first_failing(&self, end: &Situation) -> Option<PortIndex> {
        self.failing(end).into_iter().min_by_key(|&port| self.next(end, port))
    }

    pub fn ending(&self, end: &Situation) -> Ending {
        match self.failing(end).is_empty() {
            _ if end.is_out_of_order => Ending::OutOfOrder,
            true => Ending::Accept,
            false => Ending::Fail,
        }
    }

    /// Breadth first. All runs to one situation are equally long, so each is complete when its turn comes.
    pub fn explore(
        &self,
        from: &Situation,
        budget: &mut Budget,
    ) -> Result<Exploration, OutOfBudget> {
        let mut found =
            IndexMap::<_, _, FxBuildHasher>::from_iter([(from.clone(), (Natural::ONE, None))]);
        let (mut exploration, mut index) = (Exploration::default(), 0);
        while let Some((now, (count, _))) = found.get_index_mut(index) {
            let (now, count) = (now.clone(), std::mem::take(count));
            let moves = self.moves(&now);
            budget.spend((moves.len() + 1) * (16 + now.done.len()) + 2 * now.done.len())?;
            if moves.is_empty() {
                let trail =
                    std::iter::successors(found[index].1, |&(parent, _): &(usize, Move)| {
                        found[parent].1
                    });
                let run = || {
                    (
                        Natural::ZERO,
                        trail.map(|(_, one)| one).collect::<Vec<_>>().into_iter().rev().collect(),
                    )
                };
                exploration.0[self.ending(&now) as usize].get_or_insert_with(run).0 += &count;
            }
            let charged_count = found.len().max(MAX_UNCHARGED_SITUATIONS);
            for one in moves {
                found
                    .entry(self.after(&now, one))
                    .or_insert((Natural::ZERO, Some((index, one))))
                    .0 += &count;
            }
            let new_count = found.len().saturating_sub(charged_count);
            budget.spend(new_count * (SITUATION_BYTES + 4 * now.done.len()))?;
            index += 1;
        }
        Ok(exploration)
    }
}

/// A run that breaks one of the two guarantees.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    /// The shift that is not caught. Without one, a correct implementation is not accepted.
    pub shift: Option<(Place, Fault)>,
    pub run: Vec<Move>,
}

impl Plan {
    pub fn test(&self, fault: Option<(Place, Fault)>) -> Test {
        let faulty =
            fault.map(|(place, fault)| Implementation::faulty(&self.sequence, place, fault));
        Test::new(self, faulty.unwrap_or_else(|| Implementation::correct(&self.sequence)))
    }

    /// Nothing, if in every interleaving a correct implementation is accepted and a shifted output fails.
    pub fn flaw(&self, budget: &mut Budget) -> Result<Option<Flaw>, OutOfBudget> {
        for shift in std::iter::once(None).chain(self.sequence.shifts().map(Some)) {
            let (test, due) =
                (self.test(shift), if shift.is_some() { Ending::Fail } else { Ending::Accept });
            budget.spend(12 * (test.entries.len() + test.locals.len()))?;
            if let Some(run) = test.explore(&test.start(), budget)?.other_than(due) {
                return Ok(Some(Flaw { shift, run: run.to_vec() }));
            }
        }
        Ok(None)
    }
}

//! What a timed model has beyond its locations and arrows: guards, resets, durations and conditions.

mod trace;
mod warnings;
mod write;

use model::{
    ActionIndex, Bound, ClockIndex, Order, StateIndex, Timed, TimedEdge, TransitionSystem,
};
use protocol::{Diagnostic, Place};

use super::File;
use super::lexer::{Name, TokenKind, tokens};
use super::number::{Constants, Number, Quantity};
use super::statement::{self, Comparison, Guard, Timing};
use crate::source::shortened;
pub use trace::timed_trace;
pub(crate) use write::list_timed;
pub use write::write_timed;

#[derive(Default)]
pub(super) struct Clockwork<'a> {
    /// Where each is first named.
    pub clocks: Vec<Name<'a>>,
    /// With the action's name in its line.
    edges: Vec<(TimedEdge, Name<'a>)>,
    durations: Vec<(Name<'a>, u32)>,
    conditions: Vec<(StateIndex, Bound)>,
    pub finals: Vec<StateIndex>,
}

/// In an answer, a clock or a difference of two is compared with a whole number.
pub struct Constraint {
    pub clock: String,
    pub minus: Option<String>,
    pub order: Order,
    pub constant: i64,
}

/// The names in a side that is a clock, or a difference of clocks.
fn clocks_of<'a>(side: Number<'a>, constants: &Constants) -> Option<(Name<'a>, Option<Name<'a>>)> {
    let clock = |token: &super::lexer::Token<'a>| {
        let text = match &token.kind {
            TokenKind::Word(word)
                if !word.starts_with(|c: char| c.is_ascii_digit()) && !constants.has(word) =>
            {
                word.clone()
            }
            TokenKind::Quoted(text) => text.clone().into(),
            _ => return None,
        };
        Some(Name { text, raw: token.raw, line: side.line })
    };
    match &tokens(side.raw)[..] {
        [one] => Some((clock(one)?, None)),
        [one, minus, other] if matches!(minus.raw, "-" | "−") => {
            Some((clock(one)?, Some(clock(other)?)))
        }
        _ => None,
    }
}

type Sides<'a> = ((Name<'a>, Option<Name<'a>>), Order, Number<'a>);

/// With the clocks on the left.
fn sides<'a>(
    Comparison { left, order, right }: Comparison<'a>,
    constants: &Constants,
) -> Result<Sides<'a>, Diagnostic> {
    match (clocks_of(left, constants), clocks_of(right, constants)) {
        (Some(clocks), None) => Ok((clocks, order, right)),
        (None, Some(clocks)) => Ok((clocks, order.mirrored(), left)),
        (Some(_), Some(_)) => Err(right.error(
            "A clock is compared with a number, not with another clock. A named number needs a \
             let line before it.",
        )),
        (None, None) => {
            Err(left.error("One side of a comparison must be a clock alone, as in x < 6."))
        }
    }
}

fn natural(number: Number, constants: &mut Constants) -> Result<u32, Diagnostic> {
    let value = constants.value(number, Quantity::Time)?;
    let whole = u32::try_from(value.numerator())
        .ok()
        .filter(|&whole| value.is_int() && whole <= Timed::MAX_CONSTANT);
    whole.ok_or_else(|| {
        number.error(format!(
            "A time is a whole number from 0 to 1,000,000,000, and this is {}. Choose a unit that \
             makes it so.",
            shortened(&model::written(&value))
        ))
    })
}

/// A set of clock values that a student typed: a disjunction of conjunctions.
pub fn constraints(text: &str) -> Result<Vec<Vec<Constraint>>, String> {
    let constraint = |comparison| {
        let ((clock, minus), order, number) =
            sides(comparison, &Constants::default()).map_err(|error| error.message)?;
        let value = super::number(number.raw)?;
        let constant = i32::try_from(value.numerator())
            .ok()
            .filter(|_| value.is_int())
            .ok_or("A clock is compared with a whole number.")?;
        Ok(Constraint {
            clock: clock.text.into(),
            minus: minus.map(|name| name.text.into()),
            order,
            constant: constant.into(),
        })
    };
    let cases = statement::guard(text).map_err(|error| error.message)?.cases;
    cases.into_iter().map(|case| case.into_iter().map(constraint).collect()).collect()
}

impl<'a> Clockwork<'a> {
    fn clock(&mut self, name: &Name<'a>) -> Result<ClockIndex, Diagnostic> {
        let index = self
            .clocks
            .iter()
            .position(|known| known.text == name.text)
            .unwrap_or(self.clocks.len());
        if index == Timed::MAX_CLOCKS {
            return Err(name.error(format!("This is over the limit of {index} clocks.")));
        }
        self.clocks.extend((index == self.clocks.len()).then(|| name.clone()));
        Ok(ClockIndex::new(index))
    }

    fn bounds(
        &mut self,
        guard: &Guard<'a>,
        constants: &mut Constants,
    ) -> Result<Vec<Bound>, Diagnostic> {
        let error = |message: &str| guard.line.error(guard.raw, message);
        let unsatisfiable =
            || error("No clock values satisfy this guard, so its edge could never be taken.");
        let [case] = &guard.cases[..] else {
            return Err(if guard.cases.is_empty() {
                unsatisfiable()
            } else {
                error(
                    "A guard joins its bounds by “and” alone. For “or”, write one edge for each \
                     case.",
                )
            });
        };
        let mut bounds = Vec::new();
        for &comparison in case {
            let ((clock, None), order, number) = sides(comparison, constants)? else {
                return Err(error("A guard bounds single clocks, and no difference of two."));
            };
            bounds.push(Bound {
                clock: self.clock(&clock)?,
                order,
                constant: natural(number, constants)?,
            });
        }
        // In halves, an open end lies between two whole numbers. Only the tightest on each side is kept.
        let halves = |bound: &Bound| {
            2 * i64::from(bound.constant)
                + i64::from(bound.order.is_strict()) * if bound.order.is_upper() { -1 } else { 1 }
        };
        bounds.sort_by_key(|bound| {
            (
                bound.clock,
                bound.order.is_upper(),
                if bound.order.is_upper() { halves(bound) } else { -halves(bound) },
            )
        });
        bounds.dedup_by_key(|bound| (bound.clock, bound.order.is_upper()));
        let crosses =
            |pair: &[Bound]| pair[0].clock == pair[1].clock && halves(&pair[0]) > halves(&pair[1]);
        if bounds.windows(2).any(crosses) || bounds.iter().any(|bound| halves(bound) < 0) {
            Err(unsatisfiable())
        } else {
            Ok(bounds)
        }
    }

    pub fn add_edges(
        &mut self,
        pairs: impl Iterator<Item = (StateIndex, StateIndex)>,
        action: ActionIndex,
        timing: &Timing<'a>,
        constants: &mut Constants,
    ) -> Result<(), Diagnostic> {
        if timing.action.is_tau() {
            return Err(timing
                .action
                .error("A timed model has no silent action. Give this one a name."));
        }
        let guard = timing
            .guard
            .as_ref()
            .map(|guard| self.bounds(guard, constants))
            .transpose()?
            .unwrap_or_default();
        let reset = timing.reset.as_ref().map(|name| self.clock(name)).transpose()?;
        self.edges.extend(pairs.map(|(source, target)| {
            (
                TimedEdge { source, action, target, guard: guard.clone(), reset },
                timing.action.clone(),
            )
        }));
        Ok(())
    }

    pub fn add_conditions(
        &mut self,
        locations: &[StateIndex],
        guard: &Guard<'a>,
        constants: &mut Constants,
    ) -> Result<(), Diagnostic> {
        let bounds = self.bounds(guard, constants)?;
        if bounds.iter().any(|bound| bound.order != Order::AtLeast) {
            let message = "A location’s conditions say when its running actions have ended, as in \
                           x >= 2. A DATA* has no invariants: put an upper bound into the guards.";
            return Err(guard.line.error(guard.raw, message));
        }
        self.conditions.extend(
            locations
                .iter()
                .flat_map(|&location| bounds.iter().map(move |&bound| (location, bound))),
        );
        Ok(())
    }

    pub fn add_durations(
        &mut self,
        actions: Vec<Name<'a>>,
        value: Number,
        constants: &mut Constants,
    ) -> Result<(), Diagnostic> {
        let value = natural(value, constants)?;
        self.durations.extend(actions.into_iter().map(|action| (action, value)));
        Ok(())
    }

    /// Also gives where each edge stands.
    pub fn finish(
        mut self,
        system: TransitionSystem,
        is_linted: bool,
        file: &mut File,
    ) -> (Timed, Vec<Place>) {
        self.edges.sort_by(|a, b| a.0.cmp(&b.0));
        self.edges.dedup_by(|a, b| a.0 == b.0);
        let (edges, names): (Vec<_>, Vec<_>) = self.edges.into_iter().unzip();
        let (mut conditions, mut is_final) =
            (vec![Vec::new(); system.state_count()], vec![false; system.state_count()]);
        self.conditions.sort();
        self.conditions.dedup();
        self.conditions
            .iter()
            .for_each(|&(location, bound)| conditions[location.index()].push(bound));
        self.finals.iter().for_each(|location| is_final[location.index()] = true);
        let declared = declared_durations(&system, &self.durations, file);
        let durations = declared.iter().map(|one| one.map_or(0, |(_, value)| *value)).collect();
        let model = Timed {
            clocks: self.clocks.iter().map(|name| name.as_str().to_owned()).collect(),
            system,
            edges,
            durations,
            conditions,
            is_final,
        };
        if is_linted {
            warnings::run(&model, &names, &declared, &mut file.diagnostics);
        }
        (model, names.iter().map(|name| name.line.place(name.raw)).collect())
    }
}

/// For each action, its line.
fn declared_durations<'d, 'a>(
    system: &TransitionSystem,
    durations: &'d [(Name<'a>, u32)],
    file: &mut File,
) -> Vec<Option<&'d (Name<'a>, u32)>> {
    let actions: rustc_hash::FxHashMap<_, _> =
        system.actions.iter().map(String::as_str).zip(0..).skip(1).collect();
    let mut declared = vec![None; system.actions.len()];
    for one @ (name, value) in durations {
        match actions.get(name.as_str()).map(|&action: &usize| *declared[action].get_or_insert(one))
        {
            None => file
                .diagnostics
                .push(name.error(format!("No edge has the action {}.", shortened(name.as_str())))),
            Some((first, other)) if other != value => {
                file.diagnostics.push(name.error(format!(
                    "Line {} gives this action another duration.",
                    first.line.number
                )))
            }
            Some(_) => {}
        }
    }
    declared
}

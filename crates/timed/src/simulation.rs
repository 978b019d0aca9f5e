//! A DATA* on one timed trace, with exact times. It needs no determinisation, and no zones.

use std::collections::BTreeSet;

use model::{ActionIndex, Order, Ratio, StateIndex, Timed, TimedEdge};

/// More than this, which only a model that cannot be determinised has, and the run is not followed.
const MOST_VALUATIONS: usize = 2000;

/// A delay and then an action. Only the last may lack its action.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub delay: Ratio,
    pub action: Option<String>,
}

pub type Trace = Vec<Step>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Configuration {
    pub location: StateIndex,
    pub values: Vec<Ratio>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Offered,
    /// It will be offered after this delay, or if the bound is strict, just after it.
    Temporary {
        delay: Ratio,
        is_strict: bool,
    },
    Permanent,
    Forbidden,
}

/// Everywhere that the system may be after a trace.
#[derive(Clone)]
pub struct Moment<'a> {
    pub model: &'a Timed,
    /// Sorted, and not empty.
    pub members: Vec<Configuration>,
}

impl Configuration {
    pub fn enables(&self, edge: &TimedEdge) -> bool {
        edge.source == self.location
            && edge.guard.iter().all(|bound| {
                bound.order.holds(&self.values[bound.clock.index()], &bound.constant.into())
            })
    }

    pub fn after(&self, edge: &TimedEdge) -> Self {
        let mut values = self.values.clone();
        edge.reset.into_iter().for_each(|clock| values[clock.index()] = Ratio::ZERO);
        Self { location: edge.target, values }
    }

    /// By one edge alone.
    pub fn standing(&self, edge: &TimedEdge) -> Standing {
        let left =
            |bound: &model::Bound| Ratio::from(bound.constant) - &self.values[bound.clock.index()];
        let lower = edge
            .guard
            .iter()
            .filter(|bound| !bound.order.is_upper())
            .map(|bound| (left(bound), bound.order.is_strict()));
        let (delay, is_strict) = lower.fold((Ratio::ZERO, false), Ord::max);
        let is_in_time = |bound: &model::Bound| {
            (if is_strict { Order::Below } else { bound.order }).holds(&delay, &left(bound))
        };
        match edge.guard.iter().filter(|bound| bound.order.is_upper()).all(is_in_time) {
            false => Standing::Permanent,
            true if delay.is_zero() && !is_strict => Standing::Offered,
            true => Standing::Temporary { delay, is_strict },
        }
    }
}

impl<'a> Moment<'a> {
    pub fn start(model: &'a Timed) -> Self {
        Self {
            model,
            members: vec![Configuration {
                location: model.initial(),
                values: vec![Ratio::ZERO; model.clocks.len()],
            }],
        }
    }

    pub fn later(mut self, delay: &Ratio) -> Self {
        self.members
            .iter_mut()
            .flat_map(|member| &mut member.values)
            .for_each(|value| *value += delay);
        self
    }

    pub fn edges(
        &self,
        member: &Configuration,
        action: ActionIndex,
    ) -> impl Iterator<Item = &'a TimedEdge> + use<'a> {
        let edges = &self.model.edges[self.model.leaving(member.location)];
        edges[edges.partition_point(|edge| edge.action < action)..]
            .iter()
            .take_while(move |edge| edge.action == action)
    }

    /// Nothing, if no member offers the action.
    pub fn after(&self, action: &str) -> Option<Self> {
        let action = self.model.action_named(action)?;
        let taken = self.members.iter().flat_map(|member| {
            self.edges(member, action)
                .filter(|edge| member.enables(edge))
                .map(|edge| member.after(edge))
        });
        let members: Vec<_> = BTreeSet::from_iter(taken).into_iter().collect();
        (!members.is_empty()).then_some(Self { model: self.model, members })
    }

    /// Whether it has grown past what can be followed.
    pub fn is_crowded(&self) -> bool {
        self.members.len() > MOST_VALUATIONS.max(self.model.system.state_count())
    }

    /// Fails with the place of the first action that is not offered.
    pub fn along(model: &'a Timed, trace: &[Step]) -> Result<Self, usize> {
        trace.iter().enumerate().try_fold(
            Self::start(model),
            |moment, (place, Step { delay, action })| {
                let moment = moment.later(delay);
                action
                    .as_ref()
                    .map_or(Some(moment.clone()), |action| moment.after(action))
                    .filter(|moment| !moment.is_crowded())
                    .ok_or(place)
            },
        )
    }

    /// For each member.
    pub fn standings(&self, action: &str) -> Vec<Standing> {
        match self.model.action_named(action) {
            Some(action) => self.compute_standings(action),
            None => vec![Standing::Forbidden; self.members.len()],
        }
    }

    /// As `standings`, for an action of the model.
    pub fn compute_standings(&self, action: ActionIndex) -> Vec<Standing> {
        let own = |member| {
            self.edges(member, action)
                .map(|edge| member.standing(edge))
                .min()
                .unwrap_or(Standing::Permanent)
        };
        let standings: Vec<_> = self.members.iter().map(own).collect();
        if standings.iter().all(|standing| *standing == Standing::Permanent) {
            vec![Standing::Forbidden; standings.len()]
        } else {
            standings
        }
    }

    /// The delays at which some guard opens or closes, in order.
    pub fn changes(&self) -> Vec<Ratio> {
        let bounds = self.members.iter().flat_map(|member| {
            self.model.edges[self.model.leaving(member.location)]
                .iter()
                .flat_map(move |edge| edge.guard.iter().map(move |bound| (member, bound)))
        });
        let delays = bounds.map(|(member, bound)| {
            Ratio::from(bound.constant) - &member.values[bound.clock.index()]
        });
        BTreeSet::from_iter(delays.filter(|delay| *delay >= Ratio::ZERO)).into_iter().collect()
    }
}

/// How an implementation fails its specification at one moment.
#[derive(Clone, Debug, PartialEq)]
pub enum Breach {
    /// It forbids this action, and the specification does not.
    Forbidden(String),
    /// For each member of the specification, an action that this member refuses more than that one.
    Uncovered { member: usize, actions: Vec<String> },
}

impl Moment<'_> {
    /// The actions on which some member has an edge, in order.
    pub fn collect_actions(&self) -> BTreeSet<ActionIndex> {
        self.members
            .iter()
            .flat_map(|member| &self.model.edges[self.model.leaving(member.location)])
            .map(|edge| edge.action)
            .collect()
    }

    fn action_names(&self) -> impl Iterator<Item = &str> {
        self.collect_actions().into_iter().map(|action| self.model.system.action_name(action))
    }

    /// Whether no set of the specification covers that of this member.
    pub fn uncovered(&self, member: usize, specification: &Moment) -> Option<Breach> {
        let table: Vec<_> = self
            .action_names()
            .map(|name| {
                (name, self.standings(name).swap_remove(member), specification.standings(name))
            })
            .collect();
        let exceeds = |own: &Standing, due: &Standing| {
            matches!(
                (own, due),
                (Standing::Permanent, Standing::Offered | Standing::Temporary { .. })
                    | (Standing::Temporary { .. }, Standing::Offered)
            )
        };
        let objection = |cover: usize| {
            table
                .iter()
                .find(|(_, own, due)| exceeds(own, &due[cover]))
                .map(|(name, ..)| (*name).to_owned())
        };
        Some(Breach::Uncovered {
            member,
            actions: (0..specification.members.len()).map(objection).collect::<Option<_>>()?,
        })
    }

    pub fn breach(&self, specification: &Moment) -> Option<Breach> {
        let forbidden = specification.action_names().find(|name| {
            self.standings(name)[0] == Standing::Forbidden
                && specification.standings(name)[0] != Standing::Forbidden
        });
        forbidden.map(|name| Breach::Forbidden(name.to_owned())).or_else(|| {
            (0..self.members.len()).find_map(|member| self.uncovered(member, specification))
        })
    }
}

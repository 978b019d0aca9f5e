//! Why one probabilistic model cannot be applied to another, or compared with it.

use model::{Flavour, Probabilistic};
use protocol::Diagnostic;
use rustc_hash::FxHashMap;

use super::Origin;
use crate::source::shortened;

type Placed<'a> = (&'a Probabilistic, &'a Origin);

pub(crate) fn misfit([system, other]: [Placed; 2]) -> Option<Diagnostic> {
    let is_scheduler = other.0.flavour == Flavour::Scheduler;
    lacking(other, system.0, is_scheduler)
        .or_else(|| lacking(system, other.0, false).filter(|_| !is_scheduler))
}

/// About the first action of `model` that `rival` does not have, or has at another port.
fn lacking(
    (model, origin): Placed,
    rival: &Probabilistic,
    is_scheduler: bool,
) -> Option<Diagnostic> {
    let known: FxHashMap<_, _> = rival.system.actions.iter().zip(0..).collect();
    let port = |model: &Probabilistic, action: usize| {
        model.port_of[action].map(|port| model.ports[port.index()].clone())
    };
    let fits = |&(index, action): &(usize, &String)| {
        known.get(action).is_some_and(|&at| is_scheduler || port(model, index) == port(rival, at))
    };
    let (index, action) = model.system.actions.iter().enumerate().find(|one| !fits(one))?;
    let [name, other, shown] =
        [&model.system.name, &rival.system.name, action].map(|name| shortened(name));
    let message = match known.get(action) {
        None if is_scheduler => {
            format!("{name} uses {shown}, which is not in the alphabet of {other}.")
        }
        None => format!(
            "{name} has {shown}, but {other} does not. To compare them, list the same actions on \
             their port lines."
        ),
        Some(&at) => {
            let [here, there] = [port(model, index), port(rival, at)].map(|port| {
                port.map_or("no port".into(), |port| format!("port {}", shortened(&port)))
            });
            format!(
                "{shown} is at {here} in {name}, but at {there} in {other}. To compare them, give \
                 them the same ports."
            )
        }
    };
    Some(Diagnostic::error(message).at(origin.actions[index].unwrap_or(origin.header)))
}

//! The model of timing, with real queues and one interleaving at a time.

use std::collections::VecDeque;

use coordination::execution::Ending;
use coordination::{Entry, Event, Implementation, Plan};

#[derive(Clone)]
struct World {
    testers: Vec<VecDeque<Entry>>,
    queues: Vec<VecDeque<Event>>,
    owed: VecDeque<Vec<Event>>,
    inputs: usize,
}

/// How many interleavings have each ending.
pub fn endings(plan: &Plan, implementation: &Implementation) -> [u64; 3] {
    let local = |port| {
        plan.entries()
            .into_iter()
            .filter(|entry| entry.ports().any(|own| own.index() == port))
            .collect()
    };
    let ports = plan.sequence.ports;
    let world = World {
        testers: (0..ports).map(local).collect(),
        queues: vec![VecDeque::new(); ports],
        owed: VecDeque::new(),
        inputs: 0,
    };
    let mut counts = [0; 3];
    visit(&world, implementation, &mut counts);
    counts
}

fn visit(world: &World, implementation: &Implementation, counts: &mut [u64; 3]) {
    let expects = |port: usize, head: &Event| matches!(world.testers[port].front(), Some(Entry::Output { event, .. }) if event == head);
    if (0..world.queues.len())
        .any(|port| world.queues[port].front().is_some_and(|head| !expects(port, head)))
    {
        counts[Ending::Fail as usize] += 1;
        return;
    }
    let (mut successors, mut disorders) = (Vec::new(), 0);
    let mut next = world.clone();
    if let Some(batch) = next.owed.pop_front() {
        batch.into_iter().for_each(|event| next.queues[event.port.index()].push_back(event));
        successors.push(next);
    }
    for port in 0..world.testers.len() {
        let mut next = world.clone();
        match next.testers[port].pop_front() {
            Some(Entry::Input { step, .. }) if step != world.inputs || !world.owed.is_empty() => {
                disorders += 1
            }
            Some(Entry::Input { step, .. }) => {
                implementation.0[step]
                    .at_once
                    .iter()
                    .for_each(|&event| next.queues[event.port.index()].push_back(event));
                successors.push(World {
                    owed: implementation.0[step].batches.clone().into(),
                    inputs: step + 1,
                    ..next
                });
            }
            Some(Entry::Output { .. }) if next.queues[port].pop_front().is_some() => {
                successors.push(next)
            }
            Some(entry @ Entry::Message { message, .. })
                if message.from.index() == port
                    && next.testers[message.to.index()].pop_front() == Some(entry) =>
            {
                successors.push(next)
            }
            _ => {}
        }
    }
    counts[Ending::OutOfOrder as usize] += disorders;
    if successors.is_empty() && disorders == 0 {
        counts[if world.testers.iter().all(VecDeque::is_empty) {
            Ending::Accept
        } else {
            Ending::Fail
        } as usize] += 1;
    }
    successors.iter().for_each(|next| visit(next, implementation, counts));
}

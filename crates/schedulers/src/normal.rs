//! Proposition 7: every scheduler is equivalent to one coin over deterministic schedulers.
//!
//! As in its proof, the coins rise from the leaves, past one node at a time.

use std::rc::Rc;

use model::{ActionIndex, Observer, Ratio, StateIndex};

use crate::{Alphabet, Conduct, Scheduler, TAU};

/// The coins below a node have become one, right at it.
#[derive(Clone, Debug)]
pub struct Lift {
    /// In the original scheduler.
    pub node: StateIndex,
    /// What the node did, which decides the case of the proof.
    pub conduct: Conduct,
    /// The whole scheduler afterwards. A node has the name of the one that it is a copy of.
    pub after: Scheduler,
    /// Where the coin now is.
    pub coin: StateIndex,
}

/// A deterministic scheduler. Its subtrees are shared with others.
struct Plain {
    original: StateIndex,
    children: Vec<(ActionIndex, Rc<Plain>)>,
}

type Sum = Vec<(Ratio, Rc<Plain>)>;

pub fn normal_form(
    scheduler: &Scheduler,
    alphabet: &Alphabet,
    observer: &mut impl Observer<Lift>,
) -> Scheduler {
    let mut sums = vec![Sum::new(); scheduler.nodes.len()];
    for node in scheduler.indices().rev() {
        let (moves, conduct) = (scheduler.moves(node), scheduler.conduct(node, alphabet));
        let below = |target: StateIndex| &sums[target.index()];
        let has_coin_below = moves.iter().any(|one| below(one.target).len() > 1);
        sums[node.index()] = match conduct {
            Conduct::Flip => {
                let sides = moves.iter().map(|side| {
                    below(side.target)
                        .iter()
                        .map(|(chance, plain)| (chance * &side.probability, plain.clone()))
                });
                sides.flatten().collect()
            }
            _ => combined(
                node,
                moves.iter().map(|one| (one.action, below(one.target).clone())).collect(),
            ),
        };
        if has_coin_below || (conduct == Conduct::Flip && moves.len() == 1) {
            observer.notify(|| {
                let (after, coin) = assembled(scheduler, &sums, node);
                Lift { node, conduct, after, coin }
            });
        }
    }
    assembled(scheduler, &sums, Scheduler::ROOT).0
}

/// Cases 1 and 3: take the first summand of each branch, with the least of their probabilities.
fn combined(original: StateIndex, mut branches: Vec<(ActionIndex, Sum)>) -> Sum {
    branches.iter_mut().for_each(|(_, sum)| sum.reverse());
    let (mut combined, mut left) = (Vec::new(), Ratio::ONE);
    while !left.is_zero() {
        let heads = || branches.iter().filter_map(|(action, sum)| Some((*action, sum.last()?)));
        let least = heads().map(|(_, head)| &head.0).min().unwrap_or(&left).clone();
        let children = heads().map(|(action, head)| (action, head.1.clone())).collect();
        for (_, sum) in &mut branches {
            sum.pop_if(|head| {
                head.0 -= &least;
                head.0.is_zero()
            });
        }
        left -= &least;
        combined.push((least, Rc::new(Plain { original, children })));
    }
    combined
}

/// The scheduler with each node that has a sum replaced by it, and where that of `latest` is.
fn assembled(scheduler: &Scheduler, sums: &[Sum], latest: StateIndex) -> (Scheduler, StateIndex) {
    let (mut out, mut coin) = (Scheduler::idle(), Scheduler::ROOT);
    let name = |original: StateIndex| scheduler.nodes[original.index()].name.clone();
    let (mut open, mut plains) = (vec![(Scheduler::ROOT, Scheduler::ROOT)], Vec::new());
    while let Some((old, new)) = open.pop() {
        coin = if old == latest { new } else { coin };
        let is_lifted = !sums[old.index()].is_empty()
            && scheduler.moves(old).iter().all(|one| one.action != TAU);
        out.nodes[new.index()].name = if is_lifted { "coin".into() } else { name(old) };
        match &sums[old.index()][..] {
            [] => open.extend(
                scheduler
                    .moves(old)
                    .iter()
                    .map(|one| (one.target, out.grow(new, one.action, one.probability.clone()))),
            ),
            [(_, plain)] => plains.push((plain, new)),
            sum => plains.extend(
                sum.iter().map(|(chance, plain)| (plain, out.grow(new, TAU, chance.clone()))),
            ),
        }
    }
    while let Some((plain, new)) = plains.pop() {
        out.nodes[new.index()].name = name(plain.original);
        plains.extend(
            plain
                .children
                .iter()
                .map(|(action, child)| (child, out.grow(new, *action, Ratio::ONE))),
        );
    }
    (out, coin)
}

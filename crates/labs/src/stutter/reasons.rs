//! Why two states are equivalent, or are not.

use bisim::groote_vaandrager::{Event, Split, Splitter};
use bisim::{BlockIndex, Equivalence, Expansion, Partition, StutterCycles, divergent_blocks};
use model::{ActionIndex, Edge, Kind, Search, StateIndex, TransitionSystem};
use protocol::Rich;
use scene::{rich, text};

use super::divergence::cycle_through;
use super::refine::Refinement;
use crate::drawing::Focus;
use crate::words::Words;

/// Later rounds are given by the pairs that they lead to.
const MAX_DESCRIBED_ROUNDS: usize = 2;

/// Why two states are not equivalent: a move of one, an answer of the other, and the plain
/// difference that this leads to in the end. Each answer ends in a pair that an earlier split parted.
pub(super) fn apart(
    system: &TransitionSystem,
    equivalence: Equivalence,
    pair: [StateIndex; 2],
) -> (Rich, Focus) {
    let words = Words(system);
    if system.label_set(pair[0]) != system.label_set(pair[1]) {
        let [one, other] =
            pair.map(|state| rich!("{} is labelled {}", words.state(state), words.labels(state)));
        return (rich!("{}, but {}.", one, other), Focus::against(&pair));
    }
    let expansion = (equivalence == Equivalence::StutterDiv)
        .then(|| Expansion::new(system, &StutterCycles::new(system)));
    let refined = expansion.as_ref().map_or(system, |expansion| &expansion.system);
    let history =
        History::new(system, Refinement::new(refined, equivalence != Equivalence::Strong));
    let next = |round: &Round| {
        Some(history.round([*round.attack.last()?, *round.answer.as_ref()?.last()?]))
    };
    let rounds: Vec<_> = std::iter::successors(Some(history.round(pair)), next).collect();
    let last = &rounds[rounds.len() - 1];
    let (difference, path, last_action) = history.difference(last);
    let mut focus = Focus { wrong: vec![last.defender], ..Focus::on(&last.attack[..1]) }
        .along_weak_step(refined, &path, last_action);
    let answered: Vec<_> =
        rounds.iter().filter_map(|round| Some((round, round.answer.as_ref()?))).collect();
    let (described, remaining) = answered.split_at(answered.len().min(MAX_DESCRIBED_ROUNDS));
    let mut caption = Rich::default();
    for (round, answer) in described {
        focus = focus.along_weak_step(refined, &round.attack, round.action).along_weak_step(
            refined,
            answer,
            round.action,
        );
        caption.append(describe_round(words, round, answer));
    }
    if !remaining.is_empty() {
        let write_ends = |(round, answer): &(&Round, &Vec<StateIndex>)| {
            let ends = [&round.attack, answer].map(|path| path[path.len() - 1]);
            rich!("({})", words.row(&ends, 2, ", "))
        };
        let pairs = text::listed(remaining.iter().map(write_ends), remaining.len());
        caption.append(rich!("In the same way, that leads to {}. ", pairs));
    }
    caption.append(if caption.is_empty() { "" } else { "Then " });
    caption.append(difference);
    (caption, focus)
}

fn describe_round(words: Words, round: &Round, answer: &[StateIndex]) -> Rich {
    let action = match words.0.kind {
        Kind::Kripke => Rich::default(),
        Kind::Lts => rich!(" on {}", words.action(round.action)),
    };
    let reply = match answer {
        [_] => "it stays where it is".into(),
        _ => rich!("it answers with {}", words.path(answer)),
    };
    rich!(
        "If one side moves {}{}, {} cannot match that. Suppose that {}. ",
        words.path(&round.attack),
        action,
        words.state(round.defender),
        reply
    )
}

/// A state without successors that a path from one of `starts` reaches.
pub(super) fn find_terminal_state(
    system: &TransitionSystem,
    starts: &[StateIndex],
) -> Option<StateIndex> {
    let mut reached =
        starts.iter().flat_map(|&start| Search::new(system, start, |_, _| true).states());
    reached.find(|&state| system.graph.edges(state).is_empty())
}

/// A refinement's splits, each with the partition before it.
struct History<'a> {
    /// Without `div`, which the refinement's system may have.
    original: &'a TransitionSystem,
    refinement: Refinement<'a>,
    splits: Vec<(Partition, Split)>,
}

/// One move that tells two states apart.
struct Round {
    /// From the state that can reach C, into C.
    attack: Vec<StateIndex>,
    action: ActionIndex,
    defender: StateIndex,
    /// A path of the defender that looks the same, and ends as near to C as any.
    answer: Option<Vec<StateIndex>>,
    /// The states that the defender reaches by inert steps, at the time of the split.
    inert_reach: Vec<StateIndex>,
}

impl<'a> History<'a> {
    fn new(original: &'a TransitionSystem, refinement: Refinement<'a>) -> Self {
        let mut partition = Partition::by_labels(refinement.system);
        let mut splits = Vec::new();
        for event in refinement.events() {
            if let Event::Split(split) = event {
                let before = partition.clone();
                partition.split_off(split.leaving());
                splits.push((before, split));
            }
        }
        Self { original, refinement, splits }
    }

    /// The number of the split that parts two states with the same labels.
    fn parting(&self, [one, other]: [StateIndex; 2]) -> usize {
        let parts = |(_, split): &(_, Split)| {
            split.leaving().contains(&one) != split.leaving().contains(&other)
        };
        self.splits.iter().position(parts).expect("the refinement parts all inequivalent states")
    }

    fn round(&self, pair: [StateIndex; 2]) -> Round {
        let (refinement, system) = (&self.refinement, self.refinement.system);
        let (partition, split) = &self.splits[self.parting(pair)];
        let [attacker, defender] =
            if split.reaching.contains(&pair[0]) { pair } else { [pair[1], pair[0]] };
        let (attack, action) =
            (refinement.witness(partition, split.splitter, attacker), split.splitter.action);
        let end = attack[attack.len() - 1];
        let looks_alike = |step: Edge| {
            step.action == action && system.label_set(step.target) == system.label_set(end)
        };
        let drift = refinement.drift(partition, defender);
        let steps = system.steps_where(&drift.states(), |_, step| looks_alike(step));
        let mut ends: Vec<_> = steps.into_iter().map(|(_, target)| target).collect();
        let may_wait = refinement.stuttering
            && looks_alike(Edge { action: ActionIndex::TAU, target: defender });
        ends.extend(may_wait.then_some(defender));
        let answer = ends.into_iter().max_by_key(|&other| self.parting([end, other])).map(|best| {
            let stepped =
                drift.path_through(system, |_, step| looks_alike(step) && step.target == best);
            stepped.filter(|_| !(may_wait && best == defender)).unwrap_or(vec![defender])
        });
        Round { attack, action, defender, answer, inert_reach: drift.states() }
    }

    /// What the attacker of a round without an answer can plainly do, the path that shows it, and
    /// the action of that path's last step.
    fn difference(
        &self,
        Round { attack, action, defender, inert_reach, .. }: &Round,
    ) -> (Rich, Vec<StateIndex>, ActionIndex) {
        let (system, words) = (self.refinement.system, self.refinement.words());
        let (mut path, end) = (attack.clone(), attack[attack.len() - 1]);
        let stuttering = self.refinement.stuttering;
        // A last step to `div` stands for going round the cycle that it leaves from.
        let is_divergent = end.index() == self.original.state_count();
        let feat = if is_divergent {
            path.truncate(attack.len() - 2);
            path.extend(cycle_through(self.original, attack[attack.len() - 2]));
            rich!("take {} steps forever", words.unseen())
        } else {
            match (system.kind, stuttering) {
                (Kind::Lts, false) => rich!("take a step on {}", words.action(*action)),
                (Kind::Lts, true) => {
                    rich!("do {} as its next visible action", words.action(*action))
                }
                (Kind::Kripke, false) => rich!("step to a state labelled {}", words.labels(end)),
                (Kind::Kripke, true) => rich!("change its labels next to {}", words.labels(end)),
            }
        };
        let unseen = Search::new(system, *defender, |source, step| {
            stuttering && system.is_stutter_step(source, step)
        });
        let detour = unseen.path_through(system, |_, step| {
            step.action == *action && system.label_set(step.target) == system.label_set(end)
        });
        // The split shows that every such path of the defender leaves its block.
        let outside = detour.into_iter().flatten().find(|state| !inert_reach.contains(state));
        let limit = outside.map_or(Rich::default(), |state| {
            rich!(
                ", except through a state that is not equivalent to it, such as {}",
                words.state(state)
            )
        });
        let caption = rich!(
            "{} can {}, by {}, and {} cannot{}.",
            words.state(attack[0]),
            feat,
            words.path(&path),
            words.state(*defender),
            limit
        );
        (caption, path, if is_divergent { ActionIndex::TAU } else { *action })
    }
}

/// What two equivalent states can both do.
pub(super) fn together(
    system: &TransitionSystem,
    equivalence: Equivalence,
    classes: &Partition,
    pair: [StateIndex; 2],
    class_name: impl Fn(BlockIndex) -> Rich,
) -> (Rich, Focus) {
    let refinement = Refinement::new(system, equivalence != Equivalence::Strong);
    let (words, block) = (refinement.words(), classes.block_of(pair[0]));
    let exits = refinement.refiner.exits(classes, &classes.members(block));
    let steps =
        exits.iter().map(|&(action, target)| refinement.step_into(action, class_name(target)));
    let both = words.states(&pair);
    let mut caption = match (exits.len(), refinement.stuttering) {
        (0, false) => rich!("{} are both terminal.", both),
        (0, true) => {
            rich!("{} have no steps other than {} steps inside their class.", both, words.unseen())
        }
        (_, false) => {
            rich!("{} both have {}, and no other kind of step.", both, text::listed(steps, 3))
        }
        (_, true) => rich!(
            "After zero or more {} steps inside their class, {} can both take {}, and no other \
             kind of step.",
            words.unseen(),
            both,
            text::listed(steps, 3),
        ),
    };
    if equivalence == Equivalence::StutterDiv {
        let is_divergent = divergent_blocks(classes, &StutterCycles::new(system))[block.index()];
        caption.append(if is_divergent {
            " Both are divergent."
        } else {
            " Neither is divergent."
        });
    }
    let paths = exits.iter().flat_map(|&(action, target)| {
        let splitter = Splitter { block, action, target };
        pair.map(|state| (refinement.witness(classes, splitter, state), action))
    });
    let focus = paths.fold(Focus::on(&pair), |focus, (path, action)| {
        focus.along_weak_step(system, &path, action)
    });
    (caption, focus)
}

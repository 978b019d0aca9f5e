//! Questions about the TRRG: which zone does an edge lead to? Each wrong answer leaves out one operation.

use protocol::Tone;
use scene::rich;
use timed::zones::Node;
use timed::{Graph, GraphEdge, Zone};

use super::by_hand::{Answer, Illustration, Question, distinct};
use crate::timed::subject::Subject;

const MOST_QUESTIONS: usize = 3;
const MOST_TRIED: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Wait,
    Guard,
    Reset,
}

const SLIPS: [(Operation, &str); 3] = [
    (Operation::Wait, "That is the zone if the action starts at once. Time may pass first."),
    (Operation::Guard, "That keeps values at which the guard does not hold."),
    (Operation::Reset, "That is the zone just before the reset."),
];

/// Those with the most ways to go wrong, in the order of the search. None starts from the zone that
/// another asks for, which would give that one away.
pub(super) fn questions(subject: Subject, graph: &Graph, nodes: &[Node]) -> Vec<Question> {
    let asked = nodes.iter().take(MOST_TRIED).enumerate().filter_map(|(index, node)| {
        Some((index, node.entry(nodes, graph)?.0, question(subject, graph, nodes, node)?))
    });
    let (mut all, mut chosen): (Vec<_>, Vec<(usize, usize, Question)>) =
        (asked.collect(), Vec::new());
    all.sort_by_key(|(.., question)| std::cmp::Reverse(question.answers.len()));
    for (index, parent, question) in all {
        let is_apart = chosen.iter().all(|other| other.0 != parent && other.1 != index);
        chosen.extend(
            (is_apart && chosen.len() < MOST_QUESTIONS).then_some((index, parent, question)),
        );
    }
    chosen.sort_by_key(|&(index, ..)| index);
    chosen.into_iter().map(|(.., question)| question).collect()
}

fn entered(
    from: &Zone,
    edge: &GraphEdge,
    guard: &Zone,
    skipped: Option<Operation>,
) -> Option<Zone> {
    let does = |operation| skipped != Some(operation);
    let zone = if does(Operation::Wait) { from.clone().later() } else { from.clone() };
    let mut zone = zone.within(guard.constraints().filter(|_| does(Operation::Guard)))?;
    if let Some(clock) = edge.reset.filter(|_| does(Operation::Reset)) {
        zone.reset(clock.index() + 1);
    }
    Some(zone)
}

fn question(subject: Subject, graph: &Graph, nodes: &[Node], node: &Node) -> Option<Question> {
    let (parent, edge, guard) = node.entry(nodes, graph)?;
    let subset = nodes[parent].subsets[0];
    let edge_index = graph.subsets[subset].edges.element_offset(edge)?;
    let (words, from) = (subject.words(), &nodes[parent].zone);
    let maxima: Vec<_> = subject.model.maxima().into_iter().map(Some).collect();
    let said = |zone: &Zone| words.set_of_values(zone);
    let (waited, passed) =
        (from.clone().later(), entered(from, edge, guard, Some(Operation::Reset))?);
    let widening = match entered(from, edge, guard, None)? == node.zone {
        true => "",
        false => " Bounds past a clock’s largest constant are dropped.",
    };
    let reply = rich!(
        "Waiting gives {}, and the edge leaves {}.{}",
        said(&waited),
        said(&node.zone),
        widening
    );
    let right = Answer { label: said(&node.zone), is_right: true, reply };
    let wrong = SLIPS.into_iter().filter_map(|(skipped, reply)| {
        let mut zone = entered(from, edge, guard, Some(skipped))?;
        zone.widen(&maxima);
        Some(Answer { label: said(&zone), is_right: false, reply: reply.into() })
    });
    let answers = Some(distinct([right].into_iter().chain(wrong))).filter(|all| all.len() > 1)?;
    let members = &graph.subsets[nodes[parent].subsets[0]].members;
    Some(Question {
        prompt: rich!(
            "{} is entered with {}. Wait, and take {}. What is the new zone?",
            // Questions are cached, so an abbreviation would be recorded for one frame only.
            words.format_subset(members, usize::MAX),
            said(from),
            words.label(edge.action, &timed::Valuations(vec![guard.clone()]), edge.reset)
        ),
        answers,
        hints: [
            "Let any time pass, keep what satisfies the guard, and then reset. The edge is one of \
             the determinised automaton, whose guards may have been cut."
                .into(),
            rich!(
                "After the wait and the guard, and before any reset, the zone is {}.",
                said(&passed)
            ),
        ],
        edge: Some((subset, edge_index)),
        illustration: Illustration {
            title: "The last wait, and the zone after its edge",
            areas: vec![(waited, Tone::nth(0)), (node.zone.clone(), Tone::nth(2))],
            points: Vec::new(),
        },
    })
}

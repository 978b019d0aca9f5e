//! The steps of a watched ADS: the splits, then either the growth and a leaf's run, or the dead end.

use model::{InputIndex, StateIndex};
use protocol::{Figure, Mark, Probe, Rich, Scene, Shown, counted, plural};
use scene::{rich, text};
use sequences::Ads;
use sequences::splitting::{NodeIndex, SplitKind, SplittingTree};

use super::trees::{Growth, ads_figure, sorted, splitting_figure};
use super::{Line, code, lee_yannakakis, stuck};
use crate::drawing::Focus;
use crate::sequences::subject::{Splitting, Subject};

/// The table has them all.
const MOST_OBJECTIONS: usize = 12;

#[derive(Clone, Copy)]
enum Step {
    Start,
    /// By its place in the order of splits.
    Split(usize),
    Objection(InputIndex),
    Stuck,
    /// By its place among the inner nodes.
    Grow(usize),
    Done,
    /// After this many inputs.
    Replay(usize),
}

struct Watch<'a> {
    subject: &'a Subject<'a>,
    /// `None` for a tree that is not grown from it: one of least depth, or with overlapping outputs.
    splitting: Option<&'a Splitting>,
    is_least: bool,
}

/// `found` is the ADS and whether it is one of least depth; nothing if there is none.
pub(super) fn show(subject: &Subject, found: Option<(&Ads, bool)>) -> Shown {
    let is_least = found.is_some_and(|(_, is_least)| is_least);
    let splitting = (subject.has_splitting_tree() && !is_least).then(|| subject.splitting());
    let watch = Watch { subject, splitting: splitting.as_deref(), is_least };
    let mut steps = vec![Step::Start];
    steps.extend((0..watch.count_splits()).map(Step::Split));
    let Some((ads, _)) = found else {
        steps.extend(
            subject
                .table()
                .inputs()
                .take(MOST_OBJECTIONS)
                .map(Step::Objection)
                .chain([Step::Stuck]),
        );
        return subject.context.watch(steps.len(), |step| watch.splitting_step(steps[step], None));
    };
    let deepest = ads
        .nodes
        .iter()
        .rev()
        .max_by_key(|node| node.depth)
        .map_or(StateIndex(0), |node| node.start);
    let leaf = subject.select_state("leaf", "Replay from", deepest);
    steps.extend((0..inner_nodes(ads).len()).map(Step::Grow).chain([Step::Done]));
    let probe = Probe { plays: false, option: "leaf".into(), step: steps.len() as u32 };
    steps.extend((0..ads.replay(subject.table(), leaf).len()).map(Step::Replay));
    subject.context.watch(steps.len(), |step| match steps[step] {
        Step::Grow(at) => watch.grown(ads, at),
        Step::Done => Scene { probe: Some(probe), ..watch.done(ads) },
        Step::Replay(sent) => Scene { probe: Some(probe), ..watch.replayed(ads, leaf, sent) },
        step => watch.splitting_step(step, Some(ads)),
    })
}

/// Level by level, which is how the sets of states flow.
fn inner_nodes(ads: &Ads) -> Vec<usize> {
    let mut nodes: Vec<_> =
        (0..ads.nodes.len()).filter(|&node| ads.nodes[node].input.is_some()).collect();
    nodes.sort_by_key(|&node| ads.nodes[node].depth);
    nodes
}

/// What a step before the ADS grows shows.
struct SplittingStep {
    phase: &'static str,
    line: Line,
    split_count: usize,
    marks: Vec<(NodeIndex, Mark)>,
    /// The states whose inputs are listed, and the one that the step is about.
    states: Vec<StateIndex>,
    input: Option<InputIndex>,
    caption: Rich,
    focus: Focus,
}

impl Watch<'_> {
    fn count_splits(&self) -> usize {
        self.splitting.map_or(0, |splitting| splitting.order.len())
    }

    fn describe_start(&self) -> SplittingStep {
        SplittingStep {
            phase: "start",
            line: Line::Start,
            split_count: 0,
            marks: Vec::new(),
            states: self.subject.all_states(),
            input: None,
            caption: self.start_caption(),
            focus: Focus::default(),
        }
    }

    fn describe_split(&self, Splitting { tree, order }: &Splitting, index: usize) -> SplittingStep {
        let node = order[index];
        let split = tree.split(node).expect("it is in the order of splits");
        let states = sorted(tree.states(node));
        SplittingStep {
            phase: "split",
            line: match split.kind {
                SplitKind::Output => Line::ByOutput,
                SplitKind::Successors(_) => Line::BySuccessors,
                SplitKind::Transfer(_) => Line::ByTransfer,
            },
            split_count: index + 1,
            marks: [node].into_iter().chain(split.next()).map(|node| (node, Mark::Lit)).collect(),
            input: Some(split.input),
            caption: self.split_caption(tree, node, split.input, split.kind),
            focus: self.subject.focus(&states, Some(split.input)),
            states,
        }
    }

    /// The objection to `input`, or without one the verdict.
    fn describe_stuck(&self, input: Option<InputIndex>) -> SplittingStep {
        let subject = self.subject;
        let states = stuck::block(subject);
        let (phase, line) =
            if input.is_some() { ("objection", Line::Choose) } else { ("stuck", Line::Stuck) };
        let (caption, focus) = match input {
            Some(input) => stuck::objection(subject, input),
            None => (
                rich!("{} {}", stuck::verdict(subject), stuck::minimality(subject)),
                Focus::against(&states),
            ),
        };
        let blocks = self.splitting.iter().flat_map(|splitting| &splitting.tree.stuck);
        let marks = blocks.map(|&node| (node, Mark::Wrong)).collect();
        SplittingStep {
            phase,
            line,
            split_count: self.count_splits(),
            marks,
            states,
            input,
            caption,
            focus,
        }
    }

    fn splitting_step(&self, step: Step, ads: Option<&Ads>) -> Scene {
        let subject = self.subject;
        let step = match (step, self.splitting) {
            (Step::Split(index), Some(splitting)) => self.describe_split(splitting, index),
            (Step::Objection(input), _) => self.describe_stuck(Some(input)),
            (Step::Stuck, _) => self.describe_stuck(None),
            _ => self.describe_start(),
        };
        // The ADS keeps its place from the start, so that nothing moves when it begins to grow.
        let mut figures = self.trees(step.split_count, &step.marks);
        figures.extend(ads.map(|ads| {
            ads_figure(subject, ads, &Growth { pending: inner_nodes(ads), ..Growth::default() })
        }));
        let panels =
            vec![code(subject, step.line), stuck::inputs_panel(subject, &step.states, step.input)];
        Scene {
            phase: step.phase.into(),
            caption: step.caption,
            ..subject.scene(&step.focus, figures, panels)
        }
    }

    fn trees(&self, splits: usize, marks: &[(NodeIndex, Mark)]) -> Vec<Figure> {
        Vec::from_iter(
            self.splitting
                .map(|splitting| splitting_figure(self.subject, splitting, splits, marks)),
        )
    }

    fn start_caption(&self) -> Rich {
        match self.subject.table().state_count() {
            1 => rich!("There is only one state, so there is nothing to find out."),
            count => rich!(
                "The machine is in one of {}, and we must find out which. An input is $valid$ for \
                 a set of states if it is defined in each, and takes no two to the same state \
                 with the same output.{}",
                counted(count, "state"),
                self.subject.get_dont_care_note()
            ),
        }
    }

    fn split_caption(
        &self,
        tree: &SplittingTree,
        node: NodeIndex,
        input: InputIndex,
        kind: SplitKind,
    ) -> Rich {
        let subject = self.subject;
        let set = |node| subject.words().set(&sorted(tree.states(node)));
        let children: Vec<_> =
            tree.split(node).into_iter().flat_map(|split| split.children()).collect();
        let (block, letter, parts) = (
            set(node),
            subject.input(input),
            text::listed(children.iter().map(|&child| set(child)), 4),
        );
        let sequence = subject.inputs(&tree.sequence(node));
        match kind {
            SplitKind::Output => {
                let answer = |&child: &NodeIndex| {
                    rich!(
                        "{} from {}",
                        subject.outputs(&subject.table().run(tree.states(child)[0], &[input])),
                        set(child)
                    )
                };
                rich!(
                    "{} is valid for {}, and its outputs differ: {}. So it splits the block.",
                    letter,
                    block,
                    text::listed(children.iter().map(answer), 4)
                )
            }
            SplitKind::Successors(next) => rich!(
                "No valid input gets different outputs from {}. But {} takes its states to \
                 different parts of {}, and {} tells those parts apart. So {} splits it into {}.",
                block,
                letter,
                set(next),
                subject.inputs(&tree.sequence(next)),
                sequence,
                parts
            ),
            SplitKind::Transfer(next) => rich!(
                "No valid input gets different outputs from {}. But {} moves it onto {}, a block of \
                 its own size that has already been split. So {} splits it into {}.",
                block,
                letter,
                set(next),
                sequence,
                parts
            ),
        }
    }

    fn scene(
        &self,
        ads: &Ads,
        growth: &Growth,
        marks: &[(NodeIndex, Mark)],
        focus: &Focus,
    ) -> Scene {
        let mut figures = self.trees(self.count_splits(), marks);
        figures.push(Figure { pickable: true, ..ads_figure(self.subject, ads, growth) });
        self.subject.scene(focus, figures, vec![code(self.subject, Line::Grow)])
    }

    fn grown(&self, ads: &Ads, at: usize) -> Scene {
        let (subject, words, mut pending) = (self.subject, self.subject.words(), inner_nodes(ads));
        let (index, knowledge) =
            (pending.drain(..=at).next_back().unwrap_or(0), ads.knowledge(subject.table()));
        let (node, currents) = (
            &ads.nodes[index],
            sorted(&knowledge[index].iter().map(|pair| pair.1).collect::<Vec<_>>()),
        );
        let tree = self.splitting.map(|splitting| &splitting.tree);
        let lowest = tree.map(|tree| tree.lowest_holding(currents.iter().copied()));
        let input = node.input.map(|input| subject.input(input)).unwrap_or_default();
        let reason = match tree.zip(lowest) {
            None => rich!("The search chose {}.", input),
            Some((tree, lowest)) => rich!(
                "The smallest block that holds them is split by {}, so we send {}.",
                subject.inputs(&tree.sequence(lowest)),
                input
            ),
        };
        let labels = ads.label_children(subject.machine, index);
        let outcome = |child: usize| {
            let starts: Vec<_> = knowledge[child].iter().map(|pair| pair.0).collect();
            let output = subject.format_branch(&labels[child - node.children.start]);
            rich!(
                "{} {} {}",
                output,
                plural(starts.len(), "means it started in", "leaves"),
                if starts.len() == 1 { words.state(starts[0]) } else { words.set(&starts) }
            )
        };
        let result = match node.children.len() {
            1 if labels[0].len() == 1 => rich!("All answer alike, but they move on."),
            1 => rich!("No output is certain to tell any apart, but they move on."),
            _ => {
                rich!("Output {}.", text::cut_short(node.children.clone().map(outcome), 4, "; "))
            }
        };
        let caption = match index {
            0 => rich!("The machine may be in any state. {} {}", reason, result),
            _ => rich!(
                "It started in one of {}, so it is now in one of {}. {} {}",
                words.set(&knowledge[index].iter().map(|pair| pair.0).collect::<Vec<_>>()),
                words.set(&currents),
                reason,
                result
            ),
        };
        let growth = Growth { pending, lit: vec![index], ..Growth::default() };
        Scene {
            phase: "grow".into(),
            caption,
            ..self.scene(
                ads,
                &growth,
                lowest.map(|node| (node, Mark::Lit)).as_slice(),
                &subject.focus(&currents, node.input),
            )
        }
    }

    fn done(&self, ads: &Ads) -> Scene {
        let least = match self.is_least {
            true => {
                let other = lee_yannakakis(self.subject).as_ref().as_ref().map_or(0, Ads::depth);
                let compared = if self.subject.has_splitting_tree() && other > ads.depth() {
                    format!("; Lee and Yannakakis's has depth {other}")
                } else {
                    String::new()
                };
                rich!(" None is shallower{}.", compared)
            }
            false => rich!(""),
        };
        let caption = rich!(
            "Every leaf names one start state, so this is an ADS, of depth {}.{} Pick a leaf to \
             replay its run.",
            ads.depth().to_string(),
            least
        );
        Scene {
            phase: "done".into(),
            caption,
            ..self.scene(ads, &Growth::default(), &[], &Focus::default())
        }
    }

    /// `run` has the nodes that `inputs` pass from `start`, each with the state there.
    fn describe_overlapping_run(
        &self,
        ads: &Ads,
        start: StateIndex,
        run: &[(usize, StateIndex)],
        inputs: &[InputIndex],
    ) -> Rich {
        let (node, state) = run[run.len() - 1];
        let words = self.subject.words();
        let answer = rich!(
            "From {}, the machine gives {}, so it can take the highlighted branch.",
            words.state(start),
            self.subject.trace(start, inputs)
        );
        if ads.nodes[node].input.is_some() {
            return rich!("{} It is now in {}.", answer, words.state(state));
        }
        rich!("{} No other start state can. It has ended in {}.", answer, words.state(state))
    }

    fn replayed(&self, ads: &Ads, leaf: StateIndex, sent: usize) -> Scene {
        let (subject, words) = (self.subject, self.subject.words());
        let (run, inputs) = (ads.replay(subject.table(), leaf), ads.inputs(subject.table(), leaf));
        let state = run[sent].1;
        let caption = match sent {
            0 => rich!(
                "Suppose that the machine is in {}. The tester does not know that, and starts at \
                 the root.",
                words.state(leaf)
            ),
            _ if subject.table().has_overlapping_outputs() => {
                self.describe_overlapping_run(ads, leaf, &run[..=sent], &inputs[..sent])
            }
            _ if sent < inputs.len() => rich!(
                "The tester has seen {}, and the machine is in {}.",
                subject.trace(leaf, &inputs[..sent]),
                words.state(state)
            ),
            _ => rich!(
                "Only a machine that started in {} gives {}. It has ended in {}.",
                words.state(leaf),
                subject.trace(leaf, &inputs),
                words.state(state)
            ),
        };
        let growth = Growth {
            lit: run[..=sent].iter().map(|&(node, _)| node).collect(),
            ..Growth::default()
        };
        let focus = Focus::on(&[state]).tagged(&[leaf], "start");
        let focus = subject.highlight_run(focus, leaf, &inputs[..sent]);
        Scene { phase: "replay".into(), caption, ..self.scene(ads, &growth, &[], &focus) }
    }
}

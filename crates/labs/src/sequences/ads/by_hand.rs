//! An ADS by hand: choose each node's input. A valid input never spoils the tree, only deepens it.

use model::{InputIndex, StateIndex};
use protocol::{Choice, Picking, Scene, Turn};
use scene::{rich, text};
use sequences::{Ads, Part, Shortest, apply, find_splitting_sequence, label_branches};

use super::trees::{Growth, ads_figure, sorted};
use super::{UNDECIDED, least_deep, stuck};
use crate::by_hand::{PaperForm, Reply, Task, button};
use crate::drawing::Focus;
use crate::sequences::subject::Subject;
use crate::words::code_panel;

pub(super) struct ByHand<'a> {
    subject: Subject<'a>,
    /// For the nodes in preorder.
    chosen: Vec<InputIndex>,
    ads: Ads,
    /// The node that is asked about, with its current states.
    open: Option<(usize, Vec<StateIndex>)>,
}

impl<'a> ByHand<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        let mut task =
            Self { subject, chosen: Vec::new(), ads: Ads { nodes: Vec::new() }, open: None };
        task.regrow();
        task
    }

    fn regrow(&mut self) {
        let (mut chosen, mut asked) = (self.chosen.iter(), None);
        let policy = |states: &[StateIndex]| {
            let input = chosen.next().copied();
            asked = asked.take().or(input.is_none().then(|| sorted(states)));
            input
        };
        self.ads = Ads::grow(self.subject.table(), policy).expect("a tree made by hand is small");
        let knowledge = self.ads.knowledge(self.subject.table());
        let mut preorder = vec![0];
        let mut nodes = std::iter::from_fn(|| {
            preorder
                .pop()
                .inspect(|&node| preorder.extend(self.ads.nodes[node].children.clone().rev()))
        });
        self.open = nodes
            .find(|&node| self.ads.nodes[node].input.is_none() && knowledge[node].len() > 1)
            .zip(asked);
    }

    /// The first input of a shallowest tree for `states`, unless the search runs out of budget.
    fn find_shallowest_input(&self, states: &[StateIndex]) -> Option<InputIndex> {
        least_deep(&self.subject).as_ref().as_ref().ok()?;
        *self.subject.search(&format!("shallowest {states:?}"), |budget| {
            let mut shortest = Shortest::new(self.subject.machine);
            shortest.depth(states, budget).ok()?;
            shortest.input_for(states)
        })
    }

    /// Valid inputs that split `states`, unless the search runs out of budget.
    fn find_split(&self, states: &[StateIndex]) -> Option<Vec<InputIndex>> {
        let subject = &self.subject;
        if subject.has_splitting_tree() {
            let tree = &subject.splitting().tree;
            return Some(tree.sequence(tree.lowest_holding(states.iter().copied())));
        }
        let found = subject.search(&format!("split {states:?}"), |budget| {
            find_splitting_sequence(subject.table(), states, budget)
        });
        (*found).clone().ok()?
    }

    fn best_input(&self, states: &[StateIndex]) -> Option<InputIndex> {
        self.find_shallowest_input(states).or_else(|| Some(self.find_split(states)?[0]))
    }

    fn suggest_input(&self, states: &[StateIndex]) -> protocol::Rich {
        if let Some(input) = self.find_shallowest_input(states) {
            return rich!(
                "A shallowest tree for this set starts with {}.",
                self.subject.input(input)
            );
        }
        match self.find_split(states) {
            Some(inputs) => {
                rich!("A tree for this set can start with {}.", self.subject.input(inputs[0]))
            }
            None => rich!("There is a tree for this set, but the search for it ran out of budget."),
        }
    }

    fn send(&mut self, states: &[StateIndex], input: InputIndex) -> Reply {
        let subject = self.subject.clone();
        let parts = match apply(subject.table(), states, input) {
            Ok(parts) => parts,
            Err(invalid) => {
                return Reply::wrong(
                    rich!(
                        "{} is not valid here. It {}.",
                        subject.input(input),
                        subject.objection(invalid)
                    ),
                    subject.objection_focus(input, invalid),
                );
            }
        };
        self.chosen.push(input);
        self.regrow();
        let branches: Vec<_> = parts.iter().map(|part| part.outputs.as_slice()).collect();
        let labels = label_branches(subject.machine, &branches);
        let part = |(part, patterns): (&Part, &Vec<String>)| {
            rich!(
                "after output {} the machine is in {}",
                subject.format_branch(patterns),
                subject.words().set(&part.targets)
            )
        };
        let mut caption = rich!(
            "{} is valid: {}.",
            subject.input(input),
            text::cut_short(parts.iter().zip(&labels).map(part), 4, "; ")
        );
        if matches!(&parts[..], [only] if only.targets == states) {
            caption.append(" That is the same set again, so the tree has only grown deeper.");
            return Reply::in_vain(caption);
        }
        if self.open.is_none() {
            caption.append(self.comparison());
        }
        Reply::right(caption, Focus::default())
    }

    fn comparison(&self) -> protocol::Rich {
        let depth = self.ads.depth();
        match least_deep(&self.subject).as_ref().as_ref().map(|least| least.depth) {
            Ok(least) if least == depth => {
                rich!(" That completes an ADS of depth {}, the least possible.", depth.to_string())
            }
            Ok(least) => rich!(
                " That completes an ADS of depth {}. The least possible is {}.",
                depth.to_string(),
                least.to_string()
            ),
            Err(_) => rich!(" That completes an ADS of depth {}.", depth.to_string()),
        }
    }

    fn give_up(&mut self, states: &[StateIndex]) -> Reply {
        let subject = &self.subject;
        let reply = match subject.has_ads() {
            Ok(true) => return self.refute_giving_up(states),
            Ok(false) => {
                Reply::right(stuck::verdict(subject), Focus::against(&stuck::block(subject)))
            }
            Err(_) => Reply::right(UNDECIDED.into(), Focus::default()),
        };
        self.open = None;
        reply
    }

    fn refute_giving_up(&self, states: &[StateIndex]) -> Reply {
        let caption = match self.find_split(states) {
            Some(inputs) => rich!(
                "There is one. For a start, {} is valid for {} and splits it.",
                self.subject.inputs(&inputs),
                self.subject.words().set(states)
            ),
            None => rich!("This machine does have an ADS."),
        };
        Reply::wrong(caption, Focus::default())
    }
}

impl Task for ByHand<'_> {
    fn opening(&self) -> Reply {
        let caption = match self.open {
            Some(_) => rich!(
                "Choose an input for each node, until every leaf names one start state. Try to \
                 keep the tree shallow.{}",
                self.subject.get_dont_care_note()
            ),
            None => rich!("There is only one state, so the ADS is a single leaf."),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let (_, states) = self.open.clone()?;
        Some(if choice.verb == "none" {
            self.give_up(&states)
        } else {
            self.send(&states, self.subject.chosen_input(choice)?)
        })
    }

    fn hint(&self, again: bool) -> Reply {
        let (subject, Some((_, states))) = (&self.subject, &self.open) else {
            return Reply::default();
        };
        let valid: Vec<_> = subject
            .table()
            .inputs()
            .filter(|&input| apply(subject.table(), states, input).is_ok())
            .collect();
        let caption = match (again, subject.has_ads()) {
            (false, _) if valid.is_empty() => rich!("No input is valid here."),
            (false, _) => rich!(
                "Valid here: {}.",
                text::listed(valid.iter().map(|&input| subject.input(input)), 6)
            ),
            (_, Ok(true)) => self.suggest_input(states),
            (_, Ok(false)) => {
                rich!(
                    "Could any sequence of valid inputs split {}?",
                    subject.words().set(&stuck::block(subject))
                )
            }
            (_, Err(_)) => UNDECIDED.into(),
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        let (_, states) = self.open.as_ref()?;
        Some(if self.subject.has_ads() == Ok(true) {
            self.subject.input_choice(self.best_input(states)?)
        } else {
            Choice::plain("none")
        })
    }

    fn turn(&self) -> Option<Turn> {
        let prompt = rich!(
            "The machine is in one of {}. Which input do you send?",
            self.subject.words().set(&self.open.as_ref()?.1)
        );
        let mut buttons = self.subject.input_buttons();
        buttons.push(button("There is no ADS", Choice::plain("none")));
        Some(Turn { prompt, picking: Picking::Nothing, buttons })
    }

    fn scene(&self, focus: &Focus) -> Scene {
        let (lit, states) =
            self.open.clone().map(|(node, states)| (vec![node], states)).unwrap_or_default();
        let figure = ads_figure(&self.subject, &self.ads, &Growth { lit, ..Growth::default() });
        let lines = [
            "«while» a leaf has two states or more",
            "  send an input that is valid there",
            "  branch on the output",
        ];
        self.subject.scene(
            &Focus { lit: states, ..focus.clone() },
            vec![figure],
            vec![code_panel("Growing an ADS", &lines, 1)],
        )
    }

    fn build_paper_form(&self) -> PaperForm {
        let prompt = "Draw the tree, with an input at each node and an output on each branch, or say \
                      why there is no ADS.";
        let scene = self.subject.scene(&Focus::default(), Vec::new(), Vec::new());
        PaperForm { scene: Some(scene), ..PaperForm::from_prompt(prompt) }
    }

    fn has_variable_length(&self) -> bool {
        true
    }
}

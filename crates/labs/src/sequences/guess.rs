//! Guess the state: the engine hides one, and the student sends inputs until they can name it.

use std::rc::Rc;

use model::random::Random;
use model::{InputIndex, Response, StateIndex};
use protocol::{Button, Choice, Figure, Rich, Scene, Shown, Turn, counted};
use scene::rich;
use sequences::OutOfBudget;
use sequences::separating::find_excluding_sequence;

use super::realisation::Realisation;
use super::subject::{MOST_INPUTS, MOST_STATES, Subject, is_small, show_activity, too_large};
use crate::by_hand::{
    PaperForm, Reply, Task, button, is_printed, named_states, naming, pick_one, replay,
    watch_solution,
};
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::table_up_to;

pub(super) fn show(context: &Context) -> Shown {
    show_activity(context, show_game)
}

fn show_game(subject: Subject) -> Shown {
    let context = subject.context;
    if !is_small(subject.machine) {
        return too_large(context, MOST_STATES, MOST_INPUTS);
    }
    let round = context.select(
        "round",
        "Round",
        (1..=9).map(|round| (round.to_string(), round.to_string())).collect(),
        0,
    );
    // The machine is part of the seed, so that a round does not always hide the same state.
    let seed = subject.table().transitions().fold(round as u64, |seed, (.., response)| {
        seed.wrapping_mul(31) ^ u64::from(response.target.0)
    });

    let hidden = StateIndex(Random::new(seed).below(subject.table().state_count() as u32));
    let realisation = Realisation::cached(&subject);
    let subject = realisation.extend_subject(&subject);
    let mut game =
        Game { subject, realisation: &realisation, hidden, sent: Vec::new(), is_over: false };
    // Paper names its start state, which must say nothing about the one on the screen.
    if is_printed(context) {
        game.hide_hardest_state();
    }
    if context.is_by_hand() { replay(context, game) } else { watch_solution(context, game) }
}

const SPOILT: &str = "This run can no longer tell. Other inputs would have, so start again.";
const UNDECIDED: &str = "The search for a run that singles this state out ran out of budget.";

struct Game<'a> {
    subject: Subject<'a>,
    realisation: &'a Realisation,
    hidden: StateIndex,
    sent: Vec<InputIndex>,
    is_over: bool,
}

impl Game<'_> {
    /// What the hidden machine answers to `inputs`.
    fn observe_run(&self, inputs: &[InputIndex]) -> Vec<Response> {
        self.realisation.observe_run(self.subject.table(), self.hidden, inputs)
    }

    /// The index of the first of `observed` that `responses` cannot have given.
    fn find_mismatch(&self, responses: &[Response], observed: &[Response]) -> Option<usize> {
        (0..observed.len()).find(|&index| {
            responses.get(index).is_none_or(|response| {
                self.subject.table().outputs_differ(response.output, observed[index].output)
            })
        })
    }

    /// The start states that can have answered `inputs` as the hidden one does, each with its current state.
    fn candidates(&self, inputs: &[InputIndex]) -> Vec<(StateIndex, StateIndex)> {
        let table = self.subject.table();
        let observed = self.observe_run(inputs);
        let to_candidate = |state| {
            let responses = table.run(state, inputs);
            let current = responses.last().map_or(state, |last| last.target);
            self.find_mismatch(&responses, &observed).is_none().then_some((state, current))
        };
        table.states().filter_map(to_candidate).collect()
    }

    /// A shortest way on from `inputs` whose outputs rule out every state but the hidden one.
    fn find_plan(&self, inputs: &[InputIndex]) -> Rc<Result<Option<Vec<InputIndex>>, OutOfBudget>> {
        self.subject.search(&format!("guess {:?} {inputs:?}", self.hidden), |budget| {
            let (own, rivals): (Vec<_>, Vec<_>) =
                self.candidates(inputs).into_iter().partition(|&(start, _)| start == self.hidden);
            let rivals: Vec<_> = rivals.into_iter().map(|(_, current)| current).collect();
            let observe = |output| self.realisation.observe_output(output);
            // A step can need this both from the start and from here.
            find_excluding_sequence(
                self.subject.table(),
                own[0].1,
                &rivals,
                observe,
                &mut budget.share(2),
            )
        })
    }

    /// Hides the state that takes the most inputs to single out.
    fn hide_hardest_state(&mut self) {
        let mut hardest = (0, StateIndex(0));
        for index in 0..self.subject.table().state_count() {
            self.hidden = StateIndex::new(index);
            if let Ok(Some(plan)) = &*self.find_plan(&[]) {
                hardest = hardest.max((plan.len(), self.hidden));
            }
        }
        self.hidden = hardest.1;
    }

    /// The next input of a way to certainty after `inputs`: the ADS's if it applies, or else that
    /// of a sequence which singles out the hidden state. `None` if there is no way, or no need.
    fn next_input(&self, inputs: &[InputIndex]) -> Result<Option<InputIndex>, OutOfBudget> {
        let mut currents: Vec<_> =
            self.candidates(inputs).into_iter().map(|(_, current)| current).collect();
        currents.sort();
        if self.subject.has_splitting_tree() && currents.windows(2).all(|pair| pair[0] != pair[1]) {
            let tree = &self.subject.splitting().tree;
            if tree.has_ads() {
                return Ok(tree.input_for(&currents));
            }
        }
        if let Ok(plan) = &*self.find_plan(inputs) {
            return Ok(plan.iter().flatten().next().copied());
        }
        match &*self.find_plan(&[]) {
            Ok(Some(plan)) if plan.starts_with(inputs) => Ok(plan.get(inputs.len()).copied()),
            Ok(None) => Ok(None),
            _ => Err(OutOfBudget),
        }
    }

    /// Whether some way on from `inputs` singles out the hidden state.
    fn can_finish(&self, inputs: &[InputIndex]) -> Result<bool, OutOfBudget> {
        Ok(self.candidates(inputs).len() == 1 || self.next_input(inputs)?.is_some())
    }

    fn is_spoilt(&self) -> bool {
        self.can_finish(&self.sent) == Ok(false) && self.can_finish(&[]) == Ok(true)
    }

    /// Whether the last input took two candidates from distinct states to one. `before` has the
    /// candidates before that input.
    fn has_new_merge(&self, before: &[(StateIndex, StateIndex)]) -> bool {
        let mut steps: Vec<_> = self
            .candidates(&self.sent)
            .into_iter()
            .filter_map(|(start, target)| {
                let &(_, source) = before.iter().find(|candidate| candidate.0 == start)?;
                Some((target, source))
            })
            .collect();
        steps.sort();
        steps.dedup();
        steps.windows(2).any(|pair| pair[0].0 == pair[1].0)
    }

    /// To follow "no run".
    fn describe_impossibility(&self) -> &'static str {
        if self.subject.table().has_overlapping_outputs() {
            "tells it from all the others, with the values that its don't-care bits have here"
        } else {
            "tells it from all the others"
        }
    }

    fn give_up(&mut self) -> Reply {
        if self.is_spoilt() {
            return Reply::wrong(SPOILT.into(), Focus::default());
        }
        let from_start = self.can_finish(&[]);
        if from_start == Ok(true) || self.can_finish(&self.sent) == Ok(true) {
            return Reply::wrong(
                "The right inputs would single this state out.".into(),
                Focus::default(),
            );
        }
        self.is_over = true;
        let state = self.subject.words().state(self.hidden);
        let caption = match from_start {
            Ok(_) => rich!("It was {}, and no run {}.", state, self.describe_impossibility()),
            Err(OutOfBudget) => rich!("It was {}. {}", state, UNDECIDED),
        };
        Reply::right(caption, Focus::on(&[self.hidden]))
    }

    fn reveal_next_move(&self) -> Rich {
        match self.next_input(&self.sent) {
            Ok(Some(input)) => rich!("Try {}.", self.subject.input(input)),
            _ if self.candidates(&self.sent).len() == 1 => {
                "One start fits all that you have seen.".into()
            }
            _ if self.can_finish(&[]) == Ok(false) => {
                rich!("The state cannot be known: no run {}.", self.describe_impossibility())
            }
            Ok(None) => "No way on from here singles this state out.".into(),
            Err(OutOfBudget) => UNDECIDED.into(),
        }
    }

    fn send(&mut self, input: InputIndex) -> Reply {
        let (subject, before) = (&self.subject, self.candidates(&self.sent));
        if let Some(&(_, state)) =
            before.iter().find(|&&(_, state)| subject.table().get(state, input).is_none())
        {
            let caption = rich!(
                "For all you know the machine is in {}, where {} must not be sent.",
                subject.words().state(state),
                subject.input(input)
            );
            return Reply::wrong(caption, Focus::against(&[state]));
        }
        self.sent.push(input);
        let answers = self.observe_run(&self.sent);
        let caption = rich!(
            "You send {}, and the machine answers “{}”.",
            subject.input(input),
            subject.outputs(&answers[answers.len() - 1..])
        );
        let mut reply = Reply::noted(caption, Focus::default());
        if self.has_new_merge(&before) {
            reply.assessment =
                " That merged some of the possible runs, which can now never be told apart.".into();
        }
        reply
    }

    fn name(&mut self, state: StateIndex) -> Reply {
        let (subject, words, candidates) =
            (&self.subject, self.subject.words(), self.candidates(&self.sent));
        let focus = |state| subject.highlight_run(Focus::against(&[state]), state, &self.sent);
        let observed = self.observe_run(&self.sent);
        if let Some(index) = self.find_mismatch(&subject.table().run(state, &self.sent), &observed)
        {
            // The run from `state` may be undefined after the output that rules it out.
            let inputs = &self.sent[..=index];
            let caption = rich!(
                "From {} you would have seen {}, not {}.",
                words.state(state),
                subject.trace(state, inputs),
                subject.format_trace(inputs, &observed)
            );
            return Reply::wrong(caption, focus(state));
        }
        if let Some(&(rival, _)) = candidates.iter().find(|&&(start, _)| start != state) {
            return Reply::wrong(
                rich!(
                    "It may be, but you cannot know yet: {} fits what you have seen just as well.",
                    words.state(rival)
                ),
                focus(rival),
            );
        }
        self.is_over = true;
        let caption = match self.sent.len() {
            0 => rich!("{} is the only state, so that took no input.", words.state(state)),
            count => rich!(
                "Only {} gives {}. That took {}.",
                words.state(state),
                subject.format_trace(&self.sent, &observed),
                counted(count, "input")
            ),
        };
        Reply::right(caption, subject.highlight_run(Focus::on(&[state]), state, &self.sent))
    }
}

impl Task for Game<'_> {
    fn opening(&self) -> Reply {
        let caption = rich!(
            "The machine has been started in a hidden state. You can send inputs, and see its \
             outputs.{}",
            if self.subject.table().has_dont_care_bits() {
                " A don't-care bit can come out as either 0 or 1."
            } else {
                ""
            }
        );
        Reply::neutral(caption, Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        self.turn()?;
        Some(match choice.verb.as_str() {
            "name" => self.name(*named_states(self.subject.system(), choice)?.first()?),
            "again" => {
                self.sent.clear();
                Reply::neutral(
                    "The machine is back in the same hidden state. Only the new run will count."
                        .into(),
                    Focus::default(),
                )
            }
            "impossible" => self.give_up(),
            _ => self.send(self.subject.chosen_input(choice)?),
        })
    }

    fn hint(&self, again: bool) -> Reply {
        let (starts, currents): (Vec<_>, Vec<_>) = self.candidates(&self.sent).into_iter().unzip();
        let caption = if self.is_spoilt() {
            SPOILT.into()
        } else if again {
            self.reveal_next_move()
        } else {
            let starts = self.subject.words().set(&starts);
            rich!("It can have started in {}. It is now in a highlighted state.", starts)
        };
        Reply::neutral(caption, Focus::on(&currents))
    }

    fn solution(&self) -> Option<Choice> {
        self.turn()?;
        if self.candidates(&self.sent).len() == 1 {
            return Some(naming(self.subject.system(), "name", &[self.hidden]));
        }
        Some(match self.next_input(&self.sent) {
            Ok(Some(input)) => self.subject.input_choice(input),
            _ if self.can_finish(&[]) == Ok(true) => Choice::plain("again"),
            _ => Choice::plain("impossible"),
        })
    }

    fn turn(&self) -> Option<Turn> {
        let mut buttons = self.subject.input_buttons();
        let is_drawn = self.subject.is_drawn();
        let prompt = if is_drawn {
            "Send an input, or pick in the diagram the state that it started in."
        } else {
            "Send an input, or name the state that it started in."
        };
        // Without a picture to pick in, each state gets a button.
        let names = self.subject.table().states().filter(|_| !is_drawn);
        buttons.extend(names.map(|state| {
            button(
                rich!("It was {}", self.subject.words().state(state)),
                naming(self.subject.system(), "name", &[state]),
            )
        }));
        buttons.extend(
            [("Start again", "again"), ("It cannot be known", "impossible")]
                .map(|(label, verb)| Button { quiet: true, ..button(label, Choice::plain(verb)) }),
        );
        (!self.is_over).then(|| Turn { buttons, ..pick_one(prompt.into(), "name") })
    }

    fn scene(&self, focus: &Focus) -> Scene {
        let answers = self.observe_run(&self.sent);
        let rows = self.sent.iter().zip(answers).map(|(&input, answer)| {
            vec![self.subject.input(input), self.subject.output(answer.output)]
        });
        let focus = Focus { hides_initial: true, ..focus.clone() };
        let mut scene = self.subject.scene(
            &focus,
            Vec::new(),
            vec![table_up_to(usize::MAX, "log", "What you have seen", &["Input", "Output"], rows)],
        );
        scene.figures =
            scene.figures.into_iter().map(|figure| Figure { pickable: true, ..figure }).collect();
        scene
    }

    fn build_paper_form(&self) -> PaperForm {
        let introduction = rich!(
            "The machine has been started in {}. A tester does not know that, and can only send \
             inputs and see the outputs. It must not send an input that is undefined in a state \
             that the machine may be in.",
            self.subject.words().state(self.hidden)
        );
        let prompt = "Give inputs, with their outputs, that rule out every other start state, or say \
                      why there are none.";
        PaperForm { introduction: Some(introduction), ..PaperForm::from_prompt(prompt) }
    }

    fn find_paper_obstacle(&self) -> Option<&'static str> {
        let reason = "The hidden machine chooses the values of its don't-care bits, which are \
                      seen only by sending inputs on the screen.";
        self.subject.table().has_dont_care_bits().then_some(reason)
    }

    fn has_variable_length(&self) -> bool {
        true
    }
}

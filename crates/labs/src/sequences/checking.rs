//! A checking sequence, segment by segment, run against a machine with a fault of the student's.

use model::{InputIndex, Response, StateIndex, Table};
use protocol::{Rich, Scene, Shown, counted};
use scene::rich;
use sequences::OutOfBudget;
use sequences::checking::{self, Purpose, Segment, Unreachable};
use sequences::pds::Strategy;

use super::ads::{UNDECIDED, lee_yannakakis};
use super::pds;
use super::realisation::Realisation;
use super::subject::{MOST_INPUTS, MOST_STATES, Subject, is_small, show_activity, too_large};
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::{at_row, code_panel, table};

/// How many segments the panel shows round the current one.
const WINDOW: usize = 7;

struct CheckingSequence {
    segments: Vec<Segment>,
    /// Whether it identifies the states with a PDS, and not with the branches of the ADS.
    uses_pds: bool,
}

enum ConstructionError {
    NoAds,
    AdsUndecided,
    /// The ADS's inputs depend on don't-care bits, and there is no PDS.
    NoIdentifiers,
    IdentifiersUndecided,
    Unreachable(Unreachable),
}

pub(super) fn show(context: &Context) -> Shown {
    show_activity(context, show_checking)
}

fn show_checking(original: Subject) -> Shown {
    let context = original.context;
    if !is_small(original.machine) {
        return too_large(context, MOST_STATES, MOST_INPUTS);
    }
    let built = original.search("checking", |_| build_sequence(&original));
    context.offer_budget(matches!(
        *built,
        Err(ConstructionError::AdsUndecided | ConstructionError::IdentifiersUndecided)
    ));
    let sequence = match &*built {
        Ok(sequence) => sequence,
        Err(error) => return context.watch(1, |_| impossible(&original, error)),
    };
    let realisation = Realisation::cached(&original);
    let subject = realisation.extend_subject(&original);
    let fault = choose_fault(&subject, &realisation);
    let mut faulty = subject.table().clone();
    fault.inspect(|&(state, input, response)| faulty.set(state, input, Some(response)));
    let run = Run::new(&subject, sequence, &realisation, &faulty, fault);
    let shown = run.caught.map_or(sequence.segments.len(), |(segment, _)| segment + 1);
    context.watch(shown + 2, |step| match step.checked_sub(1) {
        None => run.scene("start", 0, None, run.opening(), &run.fault_focus()),
        Some(segment) if segment < shown => run.segment(segment),
        Some(_) => run.scene("verdict", 4, shown.checked_sub(1), run.verdict(), &run.fault_focus()),
    })
}

fn build_sequence(subject: &Subject) -> Result<CheckingSequence, ConstructionError> {
    let table = subject.table();
    if !subject.has_ads().map_err(|OutOfBudget| ConstructionError::AdsUndecided)? {
        return Err(ConstructionError::NoAds);
    }
    let branches =
        lee_yannakakis(subject).as_ref().as_ref().and_then(|ads| ads.list_identifiers(table));
    let uses_pds = branches.is_none();
    let identifiers = match branches {
        Some(branches) => branches,
        None => match &*pds::find(subject, Strategy::Shortest) {
            Ok(Some(inputs)) => vec![inputs.clone(); table.state_count()],
            Ok(None) => return Err(ConstructionError::NoIdentifiers),
            Err(OutOfBudget) => return Err(ConstructionError::IdentifiersUndecided),
        },
    };
    let segments = checking::sequence(table, subject.machine.initial, &identifiers)
        .map_err(ConstructionError::Unreachable)?;
    Ok(CheckingSequence { segments, uses_pds })
}

fn impossible(subject: &Subject, error: &ConstructionError) -> Scene {
    const NEEDS_IDENTIFIERS: &str = "This construction needs one fixed sequence to recognise each \
        state by. The branch that a state takes in the ADS that we found depends on don't-care bits";
    let mut focus = Focus::default();
    let caption = match error {
        ConstructionError::NoAds => {
            rich!(
                "This construction needs an ADS to recognise states by, and this machine has none."
            )
        }
        ConstructionError::AdsUndecided => rich!("This construction needs an ADS. {}", UNDECIDED),
        ConstructionError::NoIdentifiers => rich!("{}, and there is no PDS.", NEEDS_IDENTIFIERS),
        ConstructionError::IdentifiersUndecided => {
            rich!("{}, and the search for a PDS ran out of budget.", NEEDS_IDENTIFIERS)
        }
        &ConstructionError::Unreachable(Unreachable(pair)) => {
            focus = Focus::against(&pair);
            rich!(
                "Without a reset, the machine must be strongly connected. But no path leads from \
                 {} to {}.",
                subject.words().state(pair[0]),
                subject.words().state(pair[1])
            )
        }
    };
    Scene { phase: "start".into(), caption, ..subject.scene(&focus, Vec::new(), Vec::new()) }
}

type Fault = (StateIndex, InputIndex, Response);

/// Declares the menus: a transition, and what it does instead. By default the last goes astray.
fn choose_fault(subject: &Subject, realisation: &Realisation) -> Option<Fault> {
    let (machine, context) = (subject.machine, subject.context);
    let transitions: Vec<_> = subject.table().transitions().collect();
    let name = |state| machine.names.get(state);
    let mut places = vec![("none".to_owned(), "None".to_owned())];
    places.extend(
        transitions
            .iter()
            .map(|&(state, input, _)| {
                format!("{} on {}", name(state), machine.inputs[input.index()])
            })
            .map(|place| (place.clone(), place)),
    );
    let (state, input, response) = transitions
        [context.select("fault", "Fault in", places, transitions.len()).checked_sub(1)?];
    let targets = subject
        .table()
        .states()
        .map(|target| (format!("goes to {}", name(target)), Response { target, ..response }));
    // An output that overlaps the specified one need not be wrong.
    let wrong_outputs = realisation
        .specified_outputs()
        .filter(|&output| subject.table().outputs_differ(output, response.output));
    let outputs = wrong_outputs.map(|output| {
        (format!("answers {}", machine.outputs[output.index()]), Response { output, ..response })
    });
    let changes: Vec<_> =
        targets.chain(outputs).filter(|(_, change)| *change != response).collect();
    let labels = changes.iter().map(|(label, _)| (label.clone(), label.clone())).collect();
    // The change that was chosen for another transition may be no fault in this one.
    (!changes.is_empty())
        .then(|| (state, input, changes[context.select_quietly("change", "which", labels, 0)].1))
}

struct Run<'a> {
    subject: &'a Subject<'a>,
    segments: &'a [Segment],
    uses_pds: bool,
    /// With the output that the implementation gives.
    fault: Option<Fault>,
    /// For each segment that is run, the implementation's state before it and its responses.
    actual: Vec<(StateIndex, Vec<Response>)>,
    /// The segment with the first wrong output, and that output's place in it.
    caught: Option<(usize, usize)>,
}

impl<'a> Run<'a> {
    fn new(
        subject: &'a Subject<'a>,
        &CheckingSequence { ref segments, uses_pds }: &'a CheckingSequence,
        realisation: &Realisation,
        faulty: &Table,
        fault: Option<Fault>,
    ) -> Self {
        let fault = fault.map(|(state, input, response)| {
            (
                state,
                input,
                Response { output: realisation.observe_output(response.output), ..response },
            )
        });
        let mut run = Self { subject, segments, uses_pds, fault, actual: Vec::new(), caught: None };
        let mut state = subject.machine.initial;
        for (index, segment) in segments.iter().enumerate() {
            let (expected, actual) = (
                subject.table().run(segment.from, &segment.inputs),
                realisation.observe_run(faulty, state, &segment.inputs),
            );
            let differs = |&at: &usize| {
                actual.get(at).is_none_or(|response| {
                    subject.table().outputs_differ(response.output, expected[at].output)
                })
            };
            run.caught = (0..expected.len()).find(differs).map(|at| (index, at));
            run.actual.push((state, actual.clone()));
            state = actual.last().map_or(state, |response| response.target);
            if run.caught.is_some() {
                break;
            }
        }
        run
    }

    fn length(&self, segments: usize) -> usize {
        self.segments[..segments].iter().map(|segment| segment.inputs.len()).sum()
    }

    fn fault_focus(&self) -> Focus {
        let Some((state, input, _)) = self.fault else { return Focus::default() };
        self.subject.highlight_transitions(Focus::against(&[state]), [(state, input)])
    }

    fn opening(&self) -> Rich {
        let (subject, words) = (self.subject, self.subject.words());
        let fault = self.fault.map_or(
            rich!("The implementation has no fault; plant one with the menu above."),
            |(state, input, Response { output, target })| {
                rich!(
                    "In our implementation, {} in {} answers {} and goes to {}.",
                    subject.input(input),
                    words.state(state),
                    subject.output(output),
                    words.state(target)
                )
            },
        );
        rich!(
            "From {}, this sequence of {} fails every wrong implementation with no more states. {}{}",
            words.state(subject.machine.initial),
            counted(self.length(self.segments.len()), "input"),
            fault,
            if subject.table().has_dont_care_bits() {
                " It gives each don't-care bit a fixed value."
            } else {
                ""
            }
        )
    }

    fn verdict(&self) -> Rich {
        let total = counted(self.length(self.segments.len()), "input");
        let Some((segment, at)) = self.caught else {
            return rich!(
                "The sequence of {} got no wrong output, so the implementation «passes».",
                total
            );
        };
        let (subject, Segment { from, inputs, .. }) = (self.subject, &self.segments[segment]);
        let (actual_from, actual) = &self.actual[segment];
        let outcome = if at < actual.len() {
            rich!("it gave {}", subject.outputs(&actual[..=at]))
        } else {
            rich!("it {}", self.describe_undefined(*actual_from, actual, inputs[at]))
        };
        rich!(
            "The implementation «fails», at number {} of the {}. Where {} would have answered {} \
             with {}, {}.",
            (self.length(segment) + at + 1).to_string(),
            total,
            subject.words().state(*from),
            subject.inputs(&inputs[..=at]),
            subject.outputs(&subject.table().run(*from, &inputs[..=at])),
            outcome,
        )
    }

    /// To follow "the implementation", whose `responses` from `start` end before `input`.
    fn describe_undefined(
        &self,
        start: StateIndex,
        responses: &[Response],
        input: InputIndex,
    ) -> Rich {
        let state = responses.last().map_or(start, |response| response.target);
        rich!(
            "was in {}, where {} is undefined",
            self.subject.words().state(state),
            self.subject.input(input)
        )
    }

    fn segment(&self, index: usize) -> Scene {
        let (subject, words, Segment { purpose, from, inputs }) =
            (self.subject, self.subject.words(), &self.segments[index]);
        let (path, (actual_from, actual)) = (subject.path(*from, inputs), &self.actual[index]);
        let is_tour =
            self.segments[..=index].iter().all(|segment| segment.purpose != Purpose::Test);
        let (phase, line, aim) = match purpose {
            Purpose::Identify => (
                "identify",
                if is_tour { 0 } else { 3 },
                rich!(
                    "Confirm {} with {}",
                    words.state(*from),
                    if self.uses_pds { "the PDS" } else { "its branch of the ADS" }
                ),
            ),
            Purpose::Transfer => (
                "transfer",
                usize::from(!is_tour),
                rich!("Move on to {}", words.state(path[path.len() - 1])),
            ),
            Purpose::Test => {
                ("test", 2, rich!("Try {} in {}", subject.inputs(inputs), words.state(*from)))
            }
        };
        let mut focus = subject.highlight_run(Focus::on(&[*from]), *from, inputs);
        let outcome = match self.caught.filter(|&(segment, _)| segment == index) {
            Some((_, at)) if at < actual.len() => {
                rich!("But the implementation answers {}.", subject.outputs(&actual[..=at]))
            }
            Some((_, at)) => rich!(
                "But the implementation {}.",
                self.describe_undefined(*actual_from, actual, inputs[at])
            ),
            None if actual_from != from => rich!(
                "The implementation answers so, though it really starts this part in {}.",
                words.state(*actual_from)
            ),
            None => rich!("The implementation answers so."),
        };
        focus.tags.extend((actual_from != from).then_some((*actual_from, "really here")));
        self.scene(
            phase,
            line,
            Some(index),
            rich!("{}: we expect {}. {}", aim, subject.trace(*from, inputs), outcome),
            &focus,
        )
    }

    fn scene(
        &self,
        phase: &str,
        line: usize,
        current: Option<usize>,
        caption: Rich,
        focus: &Focus,
    ) -> Scene {
        let lines = [
            "tour the states, confirming each",
            "«for» each transition, go to it safely",
            "  take it",
            "  confirm the state that it leads to",
            "«pass» if no output was wrong",
        ];
        let first = current.unwrap_or(0).saturating_sub(WINDOW / 2);
        let row = |Segment { purpose, from, inputs }: &Segment| {
            let verb = match purpose {
                Purpose::Identify => "confirm",
                Purpose::Transfer => "move from",
                Purpose::Test => "try in",
            };
            vec![
                rich!("{} {}", verb, self.subject.words().state(*from)),
                self.subject.to_unabridged().trace(*from, inputs),
            ]
        };
        let list = table(
            "sequence",
            "The sequence",
            &["Purpose", "Inputs / outputs"],
            self.segments.iter().skip(first).take(WINDOW).map(row),
        );
        let list = at_row(list, current.map(|current| current - first));
        Scene {
            phase: phase.into(),
            caption,
            ..self.subject.scene(
                focus,
                Vec::new(),
                vec![code_panel("Checking sequence", &lines, line), list],
            )
        }
    }
}

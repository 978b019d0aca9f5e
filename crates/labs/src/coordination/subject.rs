//! An n-port automaton with the path that is to be tested, and the words for its plan.

use std::cmp::Reverse;

use coordination::{Entry, Event, Kind, Message, Plan, Rules, Sequence, is_input};
use model::{Edge, Model, PortIndex, Probabilistic, StateIndex, Transition};
use protocol::{Figure, Jump, Mode, Panel, Rich, Shown};
use scene::{rich, text};

use crate::chance::{self, port_tone};
use crate::context::Context;
use crate::drawing::Focus;
use crate::obstacle::Obstacle;
use crate::topic::Options;
use crate::words::table;

const LONGEST_DEFAULT_PATH: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub context: &'a Context<'a>,
    pub model: &'a Probabilistic,
}

/// The path and the rules that the student chose.
pub(super) struct Chosen {
    pub path: Vec<Edge>,
    pub rules: Rules,
    pub plan: Plan,
    /// As options, for a cache key.
    pub options: [(&'static str, String); 2],
}

pub(super) fn attempt(
    context: &Context,
    show: impl FnOnce(Subject) -> Result<Shown, Obstacle>,
) -> Shown {
    let subject = Subject {
        context,
        model: context.model.probabilistic().expect("the topic accepts no other"),
    };
    context.unless_blocked(show(subject), || subject.figure(&Focus::default()))
}

/// Returns the `path` line of `model`, if it has one, as the value of the option `path`.
pub(super) fn get_declared_options(model: &Model) -> Options {
    let mut options = Options::new();
    if let Some(model) = model.probabilistic().filter(|model| !model.path.is_empty()) {
        options.insert("path".to_owned(), formats::text::path_text(model, &model.path));
    }
    options
}

impl Subject<'_> {
    pub fn figure(self, focus: &Focus) -> Option<Figure> {
        let draw = || chance::drawing(self.model, self.context.room);
        self.context.figure("drawing", text::name(&self.model.system.name), focus, draw)
    }

    pub fn state(self, state: StateIndex) -> Rich {
        text::name(&self.model.system.state_name(state))
    }

    pub fn event(self, event: Event) -> Rich {
        chance::action(self.model, event.action)
    }

    /// A long path loses its end.
    pub fn actions(self, path: &[Edge]) -> Rich {
        text::cut_short(path.iter().map(|edge| chance::action(self.model, edge.action)), 16, " ")
    }

    /// "tester 1", or with `word` "Tester 1".
    pub fn tester(self, word: &str, port: PortIndex) -> Rich {
        rich!("{} {}", word, text::clipped(&self.model.ports[port.index()])).toned(port_tone(port))
    }

    pub fn states_along(self, path: &[Edge]) -> Vec<StateIndex> {
        std::iter::once(self.model.initial()).chain(path.iter().map(|edge| edge.target)).collect()
    }

    /// Highlights the transitions of `path`, and the state in which it ends.
    pub fn highlight_path(self, path: &[Edge]) -> Focus {
        let states = self.states_along(path);
        let transitions = states.iter().copied().zip(path.iter().copied());
        Focus::on(&states[path.len()..]).with_transitions(&self.model.system, transitions)
    }

    pub fn typed(self, path: &[Edge]) -> String {
        formats::text::path_text(self.model, path)
    }

    /// The text's own, or else the likeliest edges until a state repeats.
    fn default_path(self) -> Vec<Edge> {
        let mut path = self.model.path.clone();
        while self.model.path.is_empty() && path.len() < LONGEST_DEFAULT_PATH {
            let states = self.states_along(&path);
            let Some((here, _)) =
                states.split_last().filter(|(here, before)| !before.contains(here))
            else {
                break;
            };
            let may_follow =
                |one: &Transition| !path.is_empty() || is_input(self.model, one.action);
            let hops = self.model.leaving(*here).filter(may_follow);
            let Some(likeliest) = hops.min_by_key(|one| Reverse(one.probability)) else { break };
            path.push(Edge { action: likeliest.action, target: likeliest.target });
        }
        path
    }

    /// Builds a jump to `activity` on `path`. The default path is not pinned by an option, so it
    /// keeps following the text.
    pub fn build_jump(self, label: &str, activity: &str, path: &[Edge]) -> Jump {
        let text = self.typed(path);
        let mut jump = self.context.jump(label, activity, []);
        let run = self.context.run;
        let is_overridden = run.mode == Mode::Do || run.options.contains_key("path");
        if is_overridden || text != self.typed(&self.default_path()) {
            jump.options.insert("path".to_owned(), text);
        }
        if let Some(rules) = run.options.get("rules") {
            jump.options.insert("rules".to_owned(), rules.clone());
        }
        jump
    }

    /// Declares the field for the path.
    pub fn select_path(self) -> Result<Vec<Edge>, Rich> {
        let typed = self.context.line("path", "Path", || self.typed(&self.default_path()));
        let path = formats::text::read_path(self.model, &typed)?;
        Some(path).filter(|path| !path.is_empty()).ok_or(
            "A test is a path that begins with an input. Name its states in the field Path.".into(),
        )
    }

    pub fn select_plan(self) -> Result<Chosen, Rich> {
        let path = self.select_path()?;
        let name =
            self.context.choose("rules", "Rules", &[("safe", "Safe"), ("paper", "The paper’s")]);
        let rules = if name == "safe" { Rules::Safe } else { Rules::Paper };
        let sequence =
            Sequence::along(self.model, &path).ok_or("Each action of a test needs a port.")?;
        Ok(Chosen {
            options: [("path", self.typed(&path)), ("rules", name.to_owned())],
            plan: Plan::new(sequence, rules),
            path,
            rules,
        })
    }

    /// "S from tester 1 to tester 2".
    pub fn message(self, message: Message) -> Rich {
        rich!(
            "{} from {} to {}",
            letter(message.kind),
            self.tester("tester", message.from),
            self.tester("tester", message.to)
        )
    }

    pub fn locals_panel(self, plan: &Plan) -> Panel {
        let row = |(port, items): (PortIndex, Vec<String>)| {
            vec![
                self.tester("", port),
                text::cut_short(items.into_iter().map(Rich::from), 200, " "),
            ]
        };
        table(
            "locals",
            "Local sequences",
            &["Tester", "Sequence"],
            PortIndex::range(plan.sequence.ports).zip(local_texts(self.model, plan)).map(row),
        )
    }
}

pub(super) fn letter(kind: Kind) -> &'static str {
    if kind == Kind::Synchronisation { "S" } else { "O" }
}

/// For each port, its local sequence as the paper writes it: `!a1`, `?S2`, `!O{1,2}`.
pub fn local_texts(model: &Probabilistic, plan: &Plan) -> Vec<Vec<String>> {
    let entries = plan.entries();
    let local = |(port, places): (PortIndex, Vec<usize>)| {
        let sends_o = |place: usize| match entries[place] {
            Entry::Message { step, message, .. }
                if message.kind == Kind::Observation && message.from == port =>
            {
                Some((step, model.ports[message.to.index()].as_str()))
            }
            _ => None,
        };
        let item = |group: &[usize]| match entries[group[0]] {
            _ if group.len() > 1 => format!(
                "!O{{{}}}",
                group
                    .iter()
                    .filter_map(|&place| Some(sends_o(place)?.1))
                    .collect::<Vec<_>>()
                    .join(",")
            ),
            Entry::Input { event, .. } | Entry::Output { event, .. } => {
                model.system.action_name(event.action).to_owned()
            }
            Entry::Message { message: Message { kind, from, to, .. }, .. } if from == port => {
                format!("!{}{}", letter(kind), model.ports[to.index()])
            }
            Entry::Message { message, .. } => {
                format!("?{}{}", letter(message.kind), model.ports[message.from.index()])
            }
        };
        places
            .chunk_by(|&a, &b| sends_o(a).zip(sends_o(b)).is_some_and(|(a, b)| a.0 == b.0))
            .map(item)
            .collect()
    };
    PortIndex::range(plan.sequence.ports).zip(plan.locals(&entries)).map(local).collect()
}

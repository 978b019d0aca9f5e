//! Actions, traces and probabilities as captions write them, and as students type them.

use std::fmt::Write;

use formats::text::action_text;
use model::{ActionIndex, PortIndex, Ratio};
use protocol::{Rich, Style, Tone};
use scene::{rich, text};
use schedulers::{Alphabet, DELTA, Scheduler, TAU, Trace};

use crate::abbreviations::Abbreviator;
use crate::chance::{chance, port_tone, signed};

/// A longer trace loses its middle, except in an export.
const MOST_EVENTS: usize = 16;
const MAX_TYPED_EVENTS: usize = 2000;

#[derive(Clone, Copy)]
pub(super) struct Speech<'a>(pub &'a Alphabet, pub Abbreviator<'a>);

impl<'a> Speech<'a> {
    /// For tables and figures: what it cuts short is not recorded.
    pub fn new(alphabet: &'a Alphabet) -> Self {
        Self(alphabet, Abbreviator::default())
    }

    pub fn abbreviator(self) -> Abbreviator<'a> {
        self.1
    }

    pub fn tone(self, action: ActionIndex) -> Option<Tone> {
        self.0.port(action).map(port_tone)
    }

    pub fn action(self, action: ActionIndex) -> Rich {
        match self.0.port(action) {
            port @ Some(_) => signed(self.0.name(action), port),
            None => Rich::styled(if action == DELTA { "δ" } else { "τ" }, Style::Italic),
        }
    }

    /// With its probability, unless that is 1.
    pub fn weighted(self, action: ActionIndex, probability: &Ratio) -> Rich {
        match probability.is_one() {
            true => self.action(action),
            false => rich!("{} @ {}", self.action(action), chance(probability)),
        }
    }

    pub fn trace(self, trace: &[ActionIndex]) -> Rich {
        if trace.len() <= MOST_EVENTS || text::is_unabridged() {
            return self.format_full_trace(trace);
        }
        let start = self.format_full_trace(&trace[..MOST_EVENTS - 6]);
        let end = self.format_full_trace(&trace[trace.len() - 5..]);
        // As typed, it takes one span however long it is, and can be pasted into a field.
        self.1.record(rich!("{} … {}", start, end), || self.typed(trace).into())
    }

    pub fn format_full_trace(self, trace: &[ActionIndex]) -> Rich {
        if trace.is_empty() {
            return rich!("$ε$");
        }
        text::joined(trace.iter().map(|&action| self.action(action)), " ")
    }

    pub fn class(self, trace: &[ActionIndex]) -> Rich {
        rich!("[{}]", self.trace(trace))
    }

    /// The class of a finished run, with one closing δ.
    pub fn outcome(self, trace: &[ActionIndex]) -> Rich {
        self.class(&closed(trace))
    }

    pub fn ports(self) -> impl Iterator<Item = PortIndex> + use<> {
        PortIndex::range(self.0.ports.len())
    }

    pub fn port_name(self, port: PortIndex) -> Rich {
        Rich::from(text::clipped(&self.0.ports[port.index()])).toned(port_tone(port))
    }

    /// "port 1", or with `word` "Port 1".
    pub fn port(self, word: &str, port: PortIndex) -> Rich {
        rich!("{} {}", word, self.port_name(port)).toned(port_tone(port))
    }

    pub fn typed(self, trace: &[ActionIndex]) -> String {
        let event = |&action: &ActionIndex| {
            if action == DELTA { "δ".into() } else { action_text(self.0.name(action)) }
        };
        trace.iter().map(event).collect::<Vec<_>>().join(" ")
    }

    /// A trace that a student typed, less its τs. The sign of an action may be left out.
    pub fn read(self, typed: &str) -> Result<Trace, Rich> {
        let names = formats::text::trace(typed)
            .map_err(|message| rich!("This trace cannot be read. {}", message))?;
        if names.len() > MAX_TYPED_EVENTS {
            return Err("This trace is over the limit of 2,000 events.".into());
        }
        let trace: Result<Trace, Rich> = names.iter().map(|name| self.named(name)).collect();
        Ok(trace?.into_iter().filter(|&action| action != TAU).collect())
    }

    fn named(self, name: &str) -> Result<ActionIndex, Rich> {
        let signed = ["?", "!"].map(|sign| self.0.named(&[sign, name].concat()));
        match (self.0.named(name), signed) {
            (Some(action), _) | (_, [Some(action), None] | [None, Some(action)]) => Ok(action),
            (_, [Some(input), Some(output)]) => Err(rich!(
                "“{}” could be {} or {}. Add its sign.",
                name,
                self.action(input),
                self.action(output)
            )),
            _ => {
                let known: Vec<_> =
                    self.0.visible().map(|action| self.typed(&[action]).into()).collect();
                Err(rich!(
                    "This system has no action “{}”. It has {}, with spaces between them.",
                    text::clipped(name),
                    self.1.list_items(known.into_iter(), 12)
                ))
            }
        }
    }
}

pub(super) fn closed(trace: &[ActionIndex]) -> Trace {
    [trace, &[DELTA]].concat()
}

/// A scheduler as model text.
pub fn scheduler_text(name: &str, scheduler: &Scheduler, alphabet: &Alphabet) -> String {
    let mut out = format!("scheduler {name}\n  init g0\n");
    for node in scheduler.indices() {
        for one in scheduler.moves(node) {
            let chance =
                if one.action == TAU { format!(" @ {}", one.probability) } else { String::new() };
            let _ = writeln!(
                out,
                "  g{} -> g{} : {}{chance}",
                node.0,
                one.target.0,
                action_text(alphabet.name(one.action))
            );
        }
    }
    out
}

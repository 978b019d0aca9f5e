//! A system's states, actions and paths as captions write them, and pseudo-code.

use model::{ActionIndex, Kind, LabelSetIndex, StateIndex, TransitionSystem};
use protocol::{Panel, PanelBody, Rich, Row, Style};
use scene::{rich, text};

/// More names than this make a sentence hard to read.
const MOST_NAMES: usize = 6;
pub(crate) const MOST_ROWS: usize = 100;

#[derive(Clone, Copy)]
pub(crate) struct Words<'a>(pub &'a TransitionSystem);

impl Words<'_> {
    /// The name of a product's state has commas of its own, so in a sentence it needs brackets.
    pub fn state(self, state: StateIndex) -> Rich {
        let name = self.0.state_name(state);
        if name.contains(',') && !name.starts_with('[') {
            rich!("({})", text::name(&name))
        } else {
            text::name(&name)
        }
    }

    /// "s₁, s₂ and s₃".
    pub fn states(self, states: &[StateIndex]) -> Rich {
        text::listed(states.iter().map(|&state| self.state(state)), MOST_NAMES)
    }

    /// At most `most` names with `separator` between them, and how many more there are.
    pub fn row(self, states: &[StateIndex], most: usize, separator: &str) -> Rich {
        text::cut_short(states.iter().map(|&state| self.state(state)), most, separator)
    }

    pub fn set(self, states: &[StateIndex]) -> Rich {
        rich!("{{}}", self.row(states, MOST_NAMES, ", "))
    }

    /// Every state of `path`, since a path is evidence.
    pub fn path(self, path: &[StateIndex]) -> Rich {
        text::joined(path.iter().map(|&state| self.state(state)), " → ")
    }

    /// The ends of a long `path`. Use it only where the whole path can be read elsewhere.
    pub fn abbreviate_path(self, path: &[StateIndex]) -> Rich {
        if path.len() <= MOST_NAMES {
            return self.path(path);
        }
        rich!("{} → … → {}", self.path(&path[..3]), self.path(&path[path.len() - 2..]))
    }

    pub fn action(self, action: ActionIndex) -> Rich {
        match action {
            ActionIndex::TAU => Rich::styled("τ", Style::Italic),
            _ => text::name(self.0.action_name(action)),
        }
    }

    /// "{a, b}", or "∅".
    pub fn labels(self, state: StateIndex) -> Rich {
        self.write_label_set(self.0.label_set(state))
    }

    /// No label is left out, since it may be the one in which two sets differ.
    pub fn write_label_set(self, set: LabelSetIndex) -> Rich {
        let labels = &self.0.label_sets[set.index()];
        if labels.is_empty() {
            return "∅".into();
        }
        let names: Vec<_> = labels.iter().map(|label| text::clipped(label)).collect();
        format!("{{{}}}", names.join(", ")).into()
    }

    /// What this kind of system calls a step that nobody sees.
    pub fn unseen(self) -> &'static str {
        match self.0.kind {
            Kind::Kripke => "stutter",
            Kind::Lts => "silent",
        }
    }
}

/// Each line of `lines` is a template, indented by two spaces a level. `current` may be none of them.
pub(crate) fn code_panel(title: &str, lines: &[&str], current: usize) -> Panel {
    let line = |line: &&str| {
        (((line.len() - line.trim_start().len()) / 2) as u8, rich!(line.trim_start()))
    };
    let body = PanelBody::Code {
        lines: lines.iter().map(line).collect(),
        current: (current < lines.len()).then_some(current as u32),
    };
    Panel { id: "code".into(), title: title.into(), body }
}

/// A long one ends in a row that says so.
pub(crate) fn table(
    id: &str,
    title: impl Into<Rich>,
    head: &[&str],
    rows: impl IntoIterator<Item = Vec<Rich>>,
) -> Panel {
    table_up_to(MOST_ROWS, id, title, head, rows)
}

pub(crate) fn table_up_to(
    most: usize,
    id: &str,
    title: impl Into<Rich>,
    head: &[&str],
    rows: impl IntoIterator<Item = Vec<Rich>>,
) -> Panel {
    let mut all = rows.into_iter();
    let mut rows: Vec<_> = all.by_ref().take(most).collect();
    let padded =
        |more| std::iter::once(more).chain(head[1..].iter().map(|_| Rich::default())).collect();
    rows.extend(text::left_out(all).map(padded));
    let rows = rows.into_iter().map(|cells| Row { cells, ..Row::default() }).collect();
    Panel {
        id: id.into(),
        title: title.into(),
        body: PanelBody::Table { head: head.iter().map(|&cell| cell.into()).collect(), rows },
    }
}

/// Marks the row at `index` of a table as the one that the step is about.
pub(crate) fn at_row(mut panel: Panel, index: Option<usize>) -> Panel {
    if let (PanelBody::Table { rows, .. }, Some(index)) = (&mut panel.body, index) {
        rows.iter_mut().skip(index).take(1).for_each(|row| row.current = true);
    }
    panel
}

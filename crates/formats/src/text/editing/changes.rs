//! A gesture as edits of the text. Lines that it is not about stay as they are, and so do all comments.

use protocol::{Edit, Edited, Failure, Flag};

use super::chains::{listed, others, without_arrow, without_state};
use super::pad::{Pad, applied};
use super::{Outline, Section, label_of, sections, unbraced};
use crate::source::{Line, shortened};
use crate::text::lexer::{Name, TokenKind, tokens};
use crate::text::statement::{Heading, MAX_COORDINATE, Statement};
use crate::text::{check_statement, quoted};

pub struct Changes<'s, 'a> {
    section: &'s Section<'a>,
    before: &'s Outline,
    pad: Pad,
    /// The state that was deleted or renamed.
    gone: Option<String>,
    new: Option<String>,
}

type Sort = fn(&Statement) -> bool;

const INIT: Sort = |one| matches!(one, Statement::Init(_));
const STATES: Sort = |one| matches!(one, Statement::States(_));
const FINAL: Sort = |one| matches!(one, Statement::Final(_));
const LABELS: Sort = |one| one.is_labelling();
const ARROWS: Sort = |one| !one.hops().is_empty();
const PINS: Sort = |one| matches!(one, Statement::At { .. });
const UNPINNED: Sort = |one| !PINS(one);

impl<'s, 'a> Changes<'s, 'a> {
    pub fn new(section: &'s Section<'a>, before: &'s Outline) -> Self {
        Self { section, before, pad: Pad::default(), gone: None, new: None }
    }

    pub fn edit(&mut self, edit: &Edit) -> Result<(), Failure> {
        match edit {
            Edit::Connect { from, to, label } => {
                let arrows = self.arrows(from, to, label)?;
                arrows.into_iter().for_each(|arrow| self.add(&[ARROWS, UNPINNED], arrow));
            }
            Edit::Relabel { from, to, label } => {
                self.replace_arrow(from, to, self.arrows(from, to, label)?)
            }
            Edit::Disconnect { from, to } => self.replace_arrow(from, to, Vec::new()),
            Edit::Rename { state, name } => self.rename(self.known(state)?, name)?,
            Edit::Label { state, label } => self.label(self.known(state)?, label)?,
            Edit::Flag { state, flag: Flag::Initial, on } => {
                self.set_initial(self.known(state)?, *on)?
            }
            Edit::Flag { state, on: true, .. } => self.enlist(FINAL, "final", self.known(state)?),
            Edit::Flag { state, on: false, .. } => self.unlist(FINAL, state),
            Edit::Delete { state } => self.delete(state),
        }
        Ok(())
    }

    /// Returns its name.
    pub fn add_state(&mut self) -> String {
        let name = self.before.fresh_name();
        match self.before.states.is_empty() {
            true => self.enlist(INIT, "init", &name),
            false => self.enlist(STATES, "state", &name),
        }
        self.new.insert(name).clone()
    }

    pub fn pin(&mut self, state: &str, (x, y): (f64, f64)) {
        // Adding 0 turns -0 into 0.
        let [x, y] = [x, y].map(|value| value.clamp(-MAX_COORDINATE, MAX_COORDINATE) + 0.0);
        match self.lines_naming(PINS, state).last() {
            Some((line, old)) => {
                self.pad.replace(*line, vec![format!("at {} ({x}, {y})", old.listed()[0].raw)])
            }
            None => self.add(&[|_| true], format!("at {} ({x}, {y})", quoted(state))),
        }
    }

    pub fn unpin_all(&mut self) {
        self.lines(PINS).for_each(|(line, _)| self.pad.replace(*line, Vec::new()));
    }

    /// A state exists once it is mentioned, and the initial one may be assumed. Where the gesture
    /// would change either by the way, a line is added that says it outright.
    pub fn finish(mut self) -> Edited {
        let stays = |name: &&str| Some(*name) != self.gone.as_deref();
        let kept: Vec<_> = self.before.states.keys().map(String::as_str).filter(stays).collect();
        let assumed =
            self.before.initial().find(stays).filter(|_| self.lines(INIT).next().is_none());
        if let Some((after, has_init)) = self.outcome() {
            let displaced =
                assumed.filter(|&state| !has_init && after.initial().next() != Some(state));
            displaced.inspect(|state| self.add(&[], format!("init {}", quoted(state))));
            let is_lost =
                |name: &&str| !after.states.contains_key(*name) && Some(*name) != displaced;
            let lost: Vec<_> = kept.into_iter().filter(is_lost).map(quoted).collect();
            if !lost.is_empty() {
                self.add(&[STATES, INIT], format!("state {}", lost.join(", ")));
            }
        }
        Edited { edits: self.pad.edits(), state: self.new }
    }

    /// The model after the edits so far, and whether it has an `init` line. Nothing for a product.
    fn outcome(&self) -> Option<(Outline, bool)> {
        let text = applied(self.section.text, &self.pad.edits());
        let section = sections(&text)?
            .into_iter()
            .find(|one| one.name() == self.section.name() && !one.is_composed())?;
        Some((section.outline()?, section.statements.iter().any(|(_, one)| INIT(one))))
    }

    fn known<'n>(&self, state: &'n str) -> Result<&'n str, Failure> {
        let unknown = || Failure::new(format!("There is no state {} any more.", shortened(state)));
        self.before.states.contains_key(state).then_some(state).ok_or_else(unknown)
    }

    fn lines(
        &self,
        sort: Sort,
    ) -> impl Iterator<Item = &'s (Line<'a>, Statement<'a>)> + use<'s, 'a> {
        self.section.statements.iter().filter(move |(_, statement)| sort(statement))
    }

    fn lines_naming(&self, sort: Sort, state: &str) -> Vec<&'s (Line<'a>, Statement<'a>)> {
        self.lines(sort)
            .filter(|(_, one)| one.mentions().any(|name| name.as_str() == state))
            .collect()
    }

    /// The last line of the first of these sorts that the model has, or else its header.
    fn anchor(&self, sorts: &[Sort]) -> Line<'a> {
        sorts
            .iter()
            .find_map(|&sort| self.lines(sort).last())
            .map_or(self.section.name.line, |(line, _)| *line)
    }

    fn add(&mut self, after: &[Sort], statement: String) {
        let indent = |(line, _): &(Line<'a>, _)| {
            &line.text[..line.text.len() - line.text.trim_start().len()]
        };
        let indent = self.section.statements.first().map_or("  ", indent);
        self.pad.add_below(self.anchor(after), format!("{indent}{statement}"));
    }

    /// Adds a state to the last line of a sort, or to a new one.
    fn enlist(&mut self, sort: Sort, keyword: &str, state: &str) {
        match self.lines(sort).filter_map(|(_, one)| one.listed().last()).last() {
            Some(last) => self.append(last, state),
            None => self.add(
                if keyword == "init" { &[] } else { &[INIT] },
                format!("{keyword} {}", quoted(state)),
            ),
        }
    }

    fn append(&mut self, last: &Name, state: &str) {
        self.pad.splice(last.line, [(last.raw, format!("{}, {}", last.raw, quoted(state)))]);
    }

    fn unlist(&mut self, sort: Sort, state: &str) {
        for (line, statement) in self.lines_naming(sort, state) {
            let all = statement.listed();
            let end = |name: &Name| Line::offset(line.text, name.raw) + name.raw.len();
            let (start, rest) = (Line::offset(line.text, all[0].raw), others(all, state));
            let kept = match (statement, all.iter().position(|name| name.as_str() == state)) {
                // A path ends before the state, and keeps its actions.
                (Statement::Path(_), Some(at)) => {
                    (at > 1).then(|| line.text[start..end(&all[at - 1])].to_owned())
                }
                _ => (!rest.is_empty()).then(|| listed(&rest)),
            };
            match kept {
                Some(kept) => {
                    self.pad.splice(*line, [(&line.text[start..end(&all[all.len() - 1])], kept)])
                }
                None => self.pad.replace(*line, Vec::new()),
            }
        }
    }

    fn set_initial(&mut self, state: &str, on: bool) -> Result<(), Failure> {
        let mut rest: Vec<_> =
            self.before.initial().filter(|&other| other != state).map(quoted).collect();
        let (takes_several, is_written) =
            (self.section.heading == Heading::Kripke, self.lines(INIT).next().is_some());
        match on {
            false if rest.is_empty() => {
                return Err(Failure::new(
                    "A model needs an initial state. Make another one initial.",
                ));
            }
            false => self.unlist(INIT, state),
            true if takes_several && is_written => self.enlist(INIT, "init", state),
            true => {
                rest.retain(|_| takes_several);
                rest.push(quoted(state));
                let mut new = vec![format!("init {}", rest.join(", "))];
                self.lines(INIT)
                    .for_each(|(line, _)| self.pad.replace(*line, std::mem::take(&mut new)));
                new.into_iter().for_each(|statement| self.add(&[], statement));
            }
        }
        Ok(())
    }

    /// One statement for each part of the label between semicolons.
    fn arrows(&self, from: &str, to: &str, label: &str) -> Result<Vec<String>, Failure> {
        let arrow = format!("{} -> {}", quoted(self.known(from)?), quoted(self.known(to)?));
        let mut parts = between_semicolons(label);
        parts.extend(parts.is_empty().then_some(""));
        parts
            .into_iter()
            .map(|part| self.checked(labelled(&arrow, part), &[ARROWS, UNPINNED]))
            .collect()
    }

    fn checked(&self, statement: String, after: &[Sort]) -> Result<String, Failure> {
        let Section { text, name, .. } = self.section;
        check_statement(text, name.line, self.anchor(after).number, &statement)?;
        Ok(statement)
    }

    /// The new statements stand where the arrow last did.
    fn replace_arrow(&mut self, from: &str, to: &str, mut new: Vec<String>) {
        let without = |(line, one): &'s (Line<'a>, Statement)| {
            Some((*line, without_arrow(one.hops(), from, to)?))
        };
        for (line, chains) in self.section.statements.iter().rev().filter_map(without) {
            let rest = chains.iter().map(|chain| labelled(chain, label_of(line)));
            self.pad.replace(line, rest.chain(std::mem::take(&mut new)).collect());
        }
    }

    fn rename(&mut self, state: &str, typed: &str) -> Result<(), Failure> {
        let name = name_from(typed)?;
        if name != state && self.before.states.contains_key(&name) {
            return Err(Failure::new(format!("There is a state {} already.", shortened(&name))));
        }
        for (line, statement) in self.lines_naming(|_| true, state) {
            let olds = statement.mentions().filter(|old| old.as_str() == state);
            self.pad.splice(*line, olds.map(|old| (old.raw, quoted(&name).into_owned())));
        }
        (self.gone, self.new) = (Some(state.to_owned()), Some(name));
        Ok(())
    }

    /// A state joins the line of others with the same label, if there is one.
    fn label(&mut self, state: &str, typed: &str) -> Result<(), Failure> {
        let (label, after) = (unbraced(typed), [LABELS, INIT]);
        let statement = self.checked(format!("{} : {{{label}}}", quoted(state)), &after)?;
        let own = self.lines_naming(LABELS, state);
        let is_alike = |(line, _): &&(Line, _)| {
            unbraced(label_of(*line)) == label
                && own.iter().all(|(other, _)| other.number != line.number)
        };
        let alike = self.lines(LABELS).find(is_alike).and_then(|(_, one)| one.listed().last());
        self.unlist(LABELS, state);
        match (alike, own.iter().find(|(_, one)| one.listed().len() == 1)) {
            _ if label.is_empty() => {}
            (Some(last), _) => self.append(last, state),
            (None, Some((line, _))) => self.pad.replace(*line, vec![statement]),
            (None, None) => self.add(&after, statement),
        }
        Ok(())
    }

    fn delete(&mut self, state: &str) {
        self.unlist(|one| !ARROWS(one), state);
        for (line, statement) in self.lines_naming(ARROWS, state) {
            let chains = without_state(statement.hops(), state);
            self.pad.replace(
                *line,
                chains.iter().map(|chain| labelled(chain, label_of(*line))).collect(),
            );
        }
        self.gone = Some(state.to_owned());
    }
}

fn labelled(arrow: &str, label: &str) -> String {
    if label.is_empty() { arrow.to_owned() } else { format!("{arrow} : {label}") }
}

fn between_semicolons(label: &str) -> Vec<&str> {
    let (all, line) = (tokens(label), Line { number: 1, text: label });
    let parts = all.split(|token| token.kind == TokenKind::Sign(';'));
    parts
        .filter_map(|part| Some(crate::text::statement::span(line, part.first()?, part.last()?)))
        .collect()
}

/// One name as the text would have it, or else all that was typed.
fn name_from(typed: &str) -> Result<String, Failure> {
    let typed = typed.trim();
    if typed.is_empty() || typed.contains(char::is_control) {
        return Err(Failure::new("A state needs a name, on one line."));
    }
    Ok(match tokens(typed).first().filter(|token| token.raw == typed).map(|token| &token.kind) {
        Some(TokenKind::Word(word)) => word.to_string(),
        Some(TokenKind::Quoted(name)) => name.clone(),
        _ => typed.to_owned(),
    })
}

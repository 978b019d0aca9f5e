//! Game: the student attacks or defends a pair of states, and the engine plays perfectly.

mod moves;

use bisim::Equivalence;
use logic::game::{Answer, Attack, Game, Position};
use protocol::{Choice, Rich, Scene, Shown, Turn, Verdict, counted};
use scene::rich;

use super::equivalences;
use super::pairing::{Arena, attempt};
use crate::by_hand::{PaperForm, Reply, Task, button, buttons, replay, watch_solution};
use crate::context::Context;
use crate::drawing::Focus;
use crate::words::code_panel;
use moves::Moves;

const MOST_STATES: usize = 100;

pub(super) fn show(context: &Context) -> Shown {
    attempt(context, |arena| {
        let (start, equivalence) = (
            arena.select_pair(context),
            equivalences::select(context, &Equivalence::ALL, Equivalence::StutterDiv),
        );
        if arena.system.state_count() > MOST_STATES {
            return Err(Rich::from(format!(
                "The game is for up to {MOST_STATES} states. Try it on a quotient."
            ))
            .into());
        }
        let rounds = context
            .budgeted(&format!("game {:?} {equivalence:?}", arena.rival), |budget| {
                Game::solve(&arena.system, equivalence, budget)
            });
        let game = Game::new(&arena.system, equivalence, rounds.as_ref().clone()?);
        let play = Play {
            context,
            arena,
            moves: Moves { game: &game, arena, equivalence },
            start,
            attacks: None,
            visited: vec![start],
            stage: Stage::Attack,
            has_won: false,
        };
        Ok(if context.is_by_hand() { replay(context, play) } else { watch_solution(context, play) })
    })
}

#[derive(Clone, Copy)]
enum Stage {
    Attack,
    Answer(Attack),
    Sequel(Attack, Answer),
}

struct Play<'a> {
    context: &'a Context<'a>,
    arena: &'a Arena,
    moves: Moves<'a>,
    start: Position,
    /// Whether the student is the attacker. Nothing, until a side is chosen.
    attacks: Option<bool>,
    /// The last is the current position.
    visited: Vec<Position>,
    stage: Stage,
    has_won: bool,
}

impl Play<'_> {
    fn position(&self) -> Position {
        self.visited[self.visited.len() - 1]
    }

    /// The moves of whoever's turn it is, each with the stage or the position that it leads to. The best comes first.
    fn options(&self) -> Vec<(Choice, Rich, Result<Stage, Position>)> {
        let (game, moves, position) = (self.moves.game, &self.moves, self.position());
        let mut all: Vec<_> = match self.stage {
            Stage::Attack => game
                .best_attack(position)
                .into_iter()
                .chain(game.attacks(position))
                .map(|attack| (moves.attack(position, attack), Ok(Stage::Answer(attack))))
                .collect(),
            Stage::Answer(attack) => {
                let search = moves.search_stutter_steps(position, attack);
                game.best_answer(position, attack)
                    .into_iter()
                    .chain(game.answers(position, attack))
                    .map(|answer| {
                        (moves.answer(&search, attack, answer), Ok(Stage::Sequel(attack, answer)))
                    })
                    .collect()
            }
            Stage::Sequel(attack, answer) => {
                std::iter::once(game.best_sequel(position, attack, answer))
                    .chain(game.sequels(position, attack, answer))
                    .map(|next| (moves.sequel(next), Err(next)))
                    .collect()
            }
        };
        let best = all.first().map(|((choice, _), _)| choice.clone());
        all.extract_if(1.min(all.len()).., |((choice, _), _)| Some(&*choice) == best.as_ref())
            .for_each(drop);
        all.into_iter().map(|((choice, words), next)| (choice, words, next)).collect()
    }

    /// Whether the attacker has won, and why, if the game is over.
    fn ending(&self) -> Option<(bool, Rich)> {
        let (words, position @ [one, other]) = (self.arena.words(), self.position());
        Some(match self.stage {
            Stage::Attack
                if self.arena.system.label_set(one) != self.arena.system.label_set(other) =>
            {
                (
                    true,
                    rich!(
                        "{} is labelled {}, and {} is labelled {}.",
                        words.state(one),
                        words.labels(one),
                        words.state(other),
                        words.labels(other)
                    ),
                )
            }
            Stage::Attack if one == other => (false, "A state can copy itself forever.".into()),
            Stage::Attack
                if self.visited.iter().filter(|&&earlier| earlier == position).count() > 1 =>
            {
                (
                    false,
                    "This pair has come up before, so the attacker has made no progress.".into(),
                )
            }
            Stage::Attack if self.moves.game.attacks(position).next().is_none() => {
                (false, "The attacker has no move.".into())
            }
            Stage::Answer(attack) if self.moves.game.answers(position, attack).next().is_none() => {
                (true, rich!("{} has no answer.", words.state(position[1 - attack.side])))
            }
            _ => return None,
        })
    }

    fn make(
        &mut self,
        (_, mut words, next): (Choice, Rich, Result<Stage, Position>),
        reply: &mut Reply,
    ) {
        let (who, position) = (
            if matches!(self.stage, Stage::Answer(_)) { "Defender" } else { "Attacker" },
            self.position(),
        );
        match next {
            Ok(Stage::Answer(attack)) => {
                let edge = attack.step.map(|step| (position[attack.side], step));
                reply.focus = std::mem::take(&mut reply.focus).with_edges(&self.arena.system, edge);
            }
            Ok(Stage::Sequel(attack, answer)) => {
                let search = self.moves.search_stutter_steps(position, attack);
                let path = self.moves.path(&search, answer);
                words = self.moves.describe_answer(attack, &path, self.arena.words().path(&path));
                let focus = std::mem::take(&mut reply.focus);
                reply.focus = match answer.end.and(attack.step) {
                    Some(step) => focus.along_weak_step(&self.arena.system, &path, step.action),
                    None => focus.along_silent_path(&self.arena.system, &path),
                };
            }
            _ => self.visited.extend(next.err()),
        }
        reply.caption.append(if matches!(self.stage, Stage::Sequel(..)) {
            rich!("Play goes on from {}. ", words)
        } else {
            rich!("{}: {}. ", who, words)
        });
        self.stage = next.unwrap_or(Stage::Attack);
    }

    /// The engine moves, and makes a choice that is forced, until it is the student's turn or the game is over.
    fn go_on(&mut self, mut reply: Reply) -> Reply {
        loop {
            if let Some((attacker_won, why)) = self.ending() {
                self.has_won = Some(attacker_won) == self.attacks;
                reply.caption.append(rich!(
                    "{} The {} wins.",
                    why,
                    Rich::styled(
                        if attacker_won { "attacker" } else { "defender" },
                        protocol::Style::Bold
                    )
                ));
                if !self.has_won {
                    (self.attacks, self.visited, self.stage) =
                        (None, vec![self.start], Stage::Attack);
                }
                return Reply {
                    verdict: Some(if self.has_won { Verdict::Right } else { Verdict::Wrong }),
                    ..reply
                };
            }
            let mut options = self.options();
            let is_forced = matches!(self.stage, Stage::Sequel(..)) && options.len() == 1;
            if !is_forced && self.attacks != Some(matches!(self.stage, Stage::Answer(_))) {
                return reply;
            }
            self.make(options.swap_remove(0), &mut reply);
        }
    }

    /// Why `is_winning` is false.
    fn describe_setback(&self) -> &'static str {
        let (game, position) = (self.moves.game, self.position());
        let rounds = match self.stage {
            Stage::Sequel(attack, answer) => game.after(position, attack, answer),
            _ => game.rounds(position),
        };
        match (self.attacks, rounds) {
            (Some(true), Some(_)) => "One of your moves brought the win no closer. Start again.",
            (Some(true), None) => "From here the defender can always answer. Start again.",
            _ => "From here the attacker can force a win. Start again.",
        }
    }

    /// Whether best play from here wins for the student. An attacker must not have lost ground, lest a pair repeat.
    fn is_winning(&self) -> bool {
        let (game, position) = (self.moves.game, self.position());
        let rounds = match self.stage {
            Stage::Sequel(attack, answer) => game
                .after(position, attack, answer)
                .filter(|&rounds| Some(rounds) < game.rounds(position)),
            _ => game.rounds(position),
        };
        let gains = self.visited.windows(2).all(|pair| game.rounds(pair[1]) < game.rounds(pair[0]));
        if self.attacks == Some(true) { rounds.is_some() && gains } else { rounds.is_none() }
    }
}

impl Task for Play<'_> {
    fn opening(&self) -> Reply {
        Reply::neutral(
            rich!(
                "The attacker says that {} differ, and the defender that they are equivalent \
                 under {}. One of them can force a win.",
                self.arena.words().states(&self.start),
                equivalences::phrase(self.moves.equivalence, self.arena.system.kind)
            ),
            Focus::default(),
        )
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let mut reply = Reply::noted(Rich::default(), Focus::default());
        match (choice.verb.as_str(), self.attacks) {
            ("again", _) => {
                (self.attacks, self.visited, self.stage) = (None, vec![self.start], Stage::Attack);
                return Some(Reply::noted(
                    "That game is given up, and a new one starts.".into(),
                    Focus::default(),
                ));
            }
            (side @ ("attack" | "defend"), None) => {
                self.attacks = Some(side == "attack");
                reply.caption = if side == "attack" {
                    "Playing as the attacker, who moves first. "
                } else {
                    "Playing as the defender. "
                }
                .into();
            }
            (_, None) => return None,
            _ => self
                .make(self.options().into_iter().find(|option| option.0 == *choice)?, &mut reply),
        }
        Some(self.go_on(reply))
    }

    fn hint(&self, again: bool) -> Reply {
        let caption = match (self.attacks, self.moves.game.rounds(self.start)) {
            (None, Some(0)) if again => "The labels differ, so the attacker wins at once.".into(),
            (None, Some(rounds)) if again => {
                format!("The attacker can win in {}.", counted(rounds as usize, "round")).into()
            }
            (None, None) if again => "The defender can always answer.".into(),
            (None, _) => {
                "Is there anything that one state can come to do, and the other cannot?".into()
            }
            _ if !self.is_winning() => self.describe_setback().into(),
            _ if again => rich!("Try {}.", self.options().swap_remove(0).1),
            (Some(true), _) if matches!(self.stage, Stage::Sequel(..)) => {
                "Go on from a pair that is not equivalent.".into()
            }
            (Some(true), _) => "Look for a move that the other state cannot match.".into(),
            (Some(false), _) => {
                "Keep the two states equivalent, both before your last step and after it.".into()
            }
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        (!self.has_won).then(|| match self.attacks {
            None => Choice::plain(if self.moves.game.rounds(self.start).is_some() {
                "attack"
            } else {
                "defend"
            }),
            _ if self.is_winning() => self.options().swap_remove(0).0,
            _ => Choice::plain("again"),
        })
    }

    fn turn(&self) -> Option<Turn> {
        let sides = || {
            buttons(
                "Which side do you take?".into(),
                vec![
                    button("Attack", Choice::plain("attack")),
                    button("Defend", Choice::plain("defend")),
                ],
            )
        };
        let moves = || {
            // By name, so that the order gives nothing away.
            let mut options = self.options();
            options.sort_by(|a, b| a.0.names.cmp(&b.0.names));
            // Transitions of a Kripke structure that differ only in their action are one move.
            options.dedup_by(|a, b| a.0 == b.0);
            let prompt = match self.stage {
                Stage::Attack => rich!("Attack {}:", self.arena.words().states(&self.position())),
                Stage::Answer(_) => "Answer with:".into(),
                Stage::Sequel(..) => "Go on from:".into(),
            };
            buttons(
                prompt,
                options
                    .into_iter()
                    .map(|(choice, words, _)| button(words, choice))
                    .chain([button("Start again", Choice::plain("again"))])
                    .collect(),
            )
        };
        (!self.has_won).then(|| if self.attacks.is_none() { sides() } else { moves() })
    }

    fn scene(&self, focus: &Focus) -> Scene {
        let line = match self.stage {
            Stage::Attack => 1,
            Stage::Answer(_) => 2,
            Stage::Sequel(..) => 3,
        };
        let scene = self.arena.scene(
            self.context,
            "",
            Rich::default(),
            &Focus { lit: self.position().into(), ..focus.clone() },
        );
        Scene { panels: vec![code_panel("The rules", &self.moves.rules(), line)], ..scene }
    }

    fn build_paper_form(&self) -> PaperForm {
        let mut scene = self.scene(&Focus::default());
        scene.sheets = vec![code_panel("The rules", &self.moves.rules(), usize::MAX)];
        let prompt = "Which side can force a win? Describe its winning strategy, and write down one \
                      game that follows it.";
        PaperForm { scene: Some(scene), ..PaperForm::from_prompt(prompt) }
    }

    fn has_variable_length(&self) -> bool {
        true
    }
}

//! ⊑ and ≡ on two PLTSs (Definition 5), which need no scheduler.

use protocol::{Scene, Shown, counted};
use scene::rich;
use schedulers::Contrast;
use schedulers::preorder::{self, Verdict};

use super::{select_depth, systems};
use crate::chance::chance;
use crate::obstacle::Obstacle;
use crate::schedulers::pictures::contrasted;
use crate::schedulers::subject::Subject;
use crate::words::code_panel;

const CODE: &[&str] = &[
    "$r$ ⊑ $s$ «if» for each trace $σδ$ of $s$",
    "  [$σδ$] is as likely in $r$ as in $s$",
    "$r$ ≡ $s$ «if» $r$ ⊑ $s$ and $s$ ⊑ $r$",
];

pub(super) fn show(both: [&Subject; 2]) -> Result<Shown, Obstacle> {
    let (context, speech) = (both[0].context, both[0].speech());
    let depth = select_depth(context, 1..=20, 8);
    let sides = [both, [both[1], both[0]]];
    let found =
        context.budgeted(&format!("preorder {} {depth}", both[1].model.system.name), |budget| {
            sides
                .iter()
                .map(|side| preorder::compare(side.map(|one| &*one.process), depth, budget))
                .collect::<Result<Vec<_>, _>>()
        });
    let found = found.as_ref().as_ref().map_err(|_| Obstacle::Budget)?;
    let words = |verdict: &Verdict| match verdict {
        Verdict::Holds => rich!("«holds»"),
        Verdict::Fails => rich!("«fails»"),
        Verdict::HoldsToDepth => rich!("«holds to depth» {}", depth.to_string()),
    };
    Ok(context.watch(3, |step| {
        let [r, s] = sides[step % 2].map(Subject::name);
        let (phase, line, caption, bars) = match found.get(step) {
            Some((verdict, classes)) => {
                let reason = match classes.last().filter(|class| class.differs()) {
                    Some(Contrast { trace, probabilities: [first, second] }) => rich!(
                        "{} has {} in {} and {} in {}.",
                        speech.class(trace),
                        chance(first),
                        &r,
                        chance(second),
                        &s
                    ),
                    None => rich!(
                        "{} and {} agree on the {} of {} with a closing $δ$ that the search \
                         compared. {}",
                        &r,
                        &s,
                        counted(classes.len(), "class"),
                        &s,
                        match verdict {
                            Verdict::Holds => rich!("Any other only repeats that $δ$."),
                            _ => rich!("Longer traces were not compared."),
                        }
                    ),
                };
                let bars = contrasted(
                    [r.clone(), s.clone()],
                    classes,
                    |trace| both[0].to_brief_speech().class(trace),
                    Contrast::differs,
                );
                (
                    "below",
                    1,
                    rich!("{} ⊑ {} {}: {}", r, s, words(verdict), reason),
                    (!classes.is_empty()).then_some(bars),
                )
            }
            None => {
                let worst = [Verdict::Fails, Verdict::HoldsToDepth]
                    .into_iter()
                    .find(|worst| found.iter().any(|(verdict, _)| verdict == worst));
                (
                    "verdicts",
                    2,
                    rich!(
                        "{} ≡ {} asks for both directions, so it {}.",
                        r,
                        s,
                        words(&worst.unwrap_or(Verdict::Holds))
                    ),
                    None,
                )
            }
        };
        Scene {
            panels: vec![code_panel("Comparing two PLTSs", CODE, line)],
            ..both[0].context.scene(phase, caption, systems(both).into_iter().chain(bars))
        }
    }))
}

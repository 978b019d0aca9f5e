//! Determinising by hand: where edges meet, the student gives each new edge's targets or its guard.

use model::{Budget, ClockIndex, OutOfBudget, Timed};
use protocol::{Choice, Rich, Scene, Turn, counted};
use scene::{rich, text};
use timed::{Difference, Graph, GraphEdge, Split, Valuations, Zone};

use super::figures;
use crate::by_hand::{
    PaperForm, Reply, Slip, Task, first_slip, named_states, naming, pick_many, typed,
};
use crate::drawing::Focus;
use crate::timed::subject::Subject;
use crate::timed::words::quote_name;

const MOST_TYPED_CASES: usize = 50;
const INTRODUCTION: &str =
    "An action leads from a subset to the targets of all its members’ edges that are enabled.";

pub(super) struct Determinising<'a> {
    subject: Subject<'a>,
    graph: &'a Graph,
    splits: &'a [Split],
    /// Edges with the place of their split. The last is the current one.
    open: Vec<(usize, &'a GraphEdge)>,
}

impl<'a> Determinising<'a> {
    pub fn new(subject: Subject<'a>, graph: &'a Graph, splits: &'a [Split]) -> Self {
        let is_plain = splits.iter().all(|split| split.edges.len() == 1);
        let asked =
            splits.iter().enumerate().filter(|(_, split)| is_plain || split.edges.len() > 1);
        let edges = asked.flat_map(|(place, split)| {
            graph.subsets[split.subset]
                .edges
                .iter()
                .filter(|edge| edge.action == split.action)
                .map(move |edge| (place, edge))
        });
        Self { subject, graph, splits, open: edges.rev().collect() }
    }

    /// Where an action has one new edge, only its targets are of interest. They are also asked for
    /// if the guard is too long to type.
    fn asks_guard(&self, split: &Split, edge: &GraphEdge) -> bool {
        let alike = self.graph.subsets[split.subset]
            .edges
            .iter()
            .filter(|other| other.action == split.action);
        edge.guard.0.len() <= MOST_TYPED_CASES
            && alike.clone().count() > 1
            && alike.filter(|other| other.target == edge.target).count() == 1
    }

    fn read(&self, typed: &str) -> Result<Valuations, Rich> {
        let clocks = &self.subject.model.clocks;
        let clock = |name: &String| {
            clocks
                .iter()
                .position(|known| known == name)
                .map(ClockIndex::new)
                .ok_or_else(|| rich!("There is no clock “{}”.", text::clipped(name)))
        };
        let (cases, mut zones) = (formats::text::constraints(typed)?, Vec::new());
        if cases.len() > MOST_TYPED_CASES {
            return Err(format!("A guard may have {MOST_TYPED_CASES} cases at most.").into());
        }
        for case in &cases {
            let constraints = case.iter().map(|one| {
                Ok(Difference::new(
                    clock(&one.clock)?,
                    one.minus.as_ref().map(clock).transpose()?,
                    one.order,
                    one.constant,
                ))
            });
            zones.extend(
                Zone::everything(clocks.len())
                    .within(constraints.collect::<Result<Vec<_>, Rich>>()?),
            );
        }
        Ok(Valuations(zones))
    }

    /// What happens at some clock values of a zone.
    fn at(&self, split: &Split, zone: &Zone) -> Rich {
        let (words, values) = (self.subject.words(), zone.point());
        let target = split
            .cases
            .iter()
            .find(|case| case.guard.contains(&values))
            .and_then(|case| case.target);
        let outcome = target.map_or("is not possible".into(), |target| {
            rich!("leads to {}", words.subset(&self.graph.subsets[target].members))
        });
        rich!("{}, where {} {}", words.values(&values), words.action(split.action), outcome)
    }

    /// Names a valuation on which `answer` and the guard of `edge` differ.
    fn find_guard_error(
        &self,
        split: &Split,
        edge: &GraphEdge,
        answer: &Valuations,
    ) -> Result<Option<Rich>, OutOfBudget> {
        // Every move is replayed for each step, so it gets a fraction of a budget.
        let budget = &mut Budget::normal().share(10);
        if let Some(zone) = answer.find_outside(&edge.guard, budget)? {
            return Ok(Some(rich!("Your guard takes in {}.", self.at(split, &zone))));
        }
        let missing = edge.guard.find_outside(answer, budget)?;
        Ok(missing.map(|zone| rich!("Your guard leaves out {}.", self.at(split, &zone))))
    }

    fn mistake(&self, split: &Split, edge: &GraphEdge, choice: &Choice) -> Option<Option<Reply>> {
        let words = self.subject.words();
        if self.asks_guard(split, edge) {
            let answer = match self.read(choice.names.first().filter(|_| choice.verb == "guard")?) {
                Ok(answer) => answer,
                Err(message) => {
                    return Some(Some(Reply::neutral(
                        rich!(
                            "{} Type a guard such as 1 <= x < 3, with “and” and “or” as needed.",
                            message
                        ),
                        Focus::default(),
                    )));
                }
            };
            return Some(match self.find_guard_error(split, edge, &answer) {
                Ok(error) => error.map(|caption| Reply::wrong(caption, Focus::default())),
                Err(OutOfBudget) => Some(Reply::neutral(
                    "This guard is too complex to check. Write it with fewer cases.".into(),
                    Focus::default(),
                )),
            });
        }
        let selected = named_states(&self.subject.model.system, choice)
            .filter(|_| choice.verb == "targets")?;
        Some(first_slip(&selected, &self.graph.subsets[edge.target].members).map(
            |slip| match slip {
                Slip::Extra(location) => Reply::wrong(
                    rich!(
                        "No enabled edge on {} leads from this subset to {}.",
                        words.action(split.action),
                        words.location(location)
                    ),
                    Focus::default(),
                ),
                Slip::Missing(location) => Reply::wrong(
                    rich!(
                        "You left out {}, to which an enabled edge on {} leads.",
                        words.location(location),
                        words.action(split.action)
                    ),
                    Focus::default(),
                ),
            },
        ))
    }
}

/// `guard` as a student would type it.
fn write_guard(model: &Timed, guard: &Valuations) -> String {
    let write_zone = |zone: &Zone| {
        let constraints = zone.constraints().map(|constraint| write_constraint(model, constraint));
        constraints.collect::<Vec<_>>().join(" and ")
    };
    guard.0.iter().map(write_zone).collect::<Vec<_>>().join(" or ")
}

fn write_constraint(model: &Timed, Difference { row, column, limit }: Difference) -> String {
    let clock = |index: usize| quote_name(&model.clocks[index - 1]);
    let equals = if limit.is_strict() { "" } else { "=" };
    let constant = limit.constant();
    match (row, column) {
        (_, 0) => format!("{} <{equals} {constant}", clock(row)),
        (0, _) => format!("{} >{equals} {}", clock(column), -constant),
        _ => format!("{} - {} <{equals} {constant}", clock(row), clock(column)),
    }
}

impl Task for Determinising<'_> {
    fn opening(&self) -> Reply {
        let mut caption = Rich::from(INTRODUCTION);
        let is_single = |split: &Split| split.edges.len() == 1;
        if self.splits.iter().any(is_single) && !self.splits.iter().all(is_single) {
            caption.append(" Single edges are copied for you.");
        }
        Reply::neutral(caption, Focus::default())
    }

    fn play(&mut self, choice: &Choice) -> Option<Reply> {
        let (&(place, edge), words) = (self.open.last()?, self.subject.words());
        Some(self.mistake(&self.splits[place], edge, choice)?.unwrap_or_else(|| {
            self.open.pop();
            Reply::right(
                rich!(
                    "The new edge is {}, to {}.",
                    words.label(edge.action, &edge.guard, edge.reset),
                    words.subset(&self.graph.subsets[edge.target].members)
                ),
                Focus::default(),
            )
        }))
    }

    fn hint(&self, again: bool) -> Reply {
        let Some(&(place, edge)) = self.open.last() else { return Reply::default() };
        let caption = match (self.asks_guard(&self.splits[place], edge), again) {
            (true, false) => "Look at the blue edges. Each member of the target subset needs an \
                              enabled edge into it, and no edge to another location may be enabled."
                .into(),
            (true, true) => rich!("Think of {}.", self.at(&self.splits[place], &edge.guard.0[0])),
            (false, false) => {
                "Follow each blue edge that the guard in the question lets through.".into()
            }
            (false, true) => {
                rich!(
                    "It leads to {}.",
                    counted(self.graph.subsets[edge.target].members.len(), "location")
                )
            }
        };
        Reply::neutral(caption, Focus::default())
    }

    fn solution(&self) -> Option<Choice> {
        let &(place, edge) = self.open.last()?;
        Some(match self.asks_guard(&self.splits[place], edge) {
            true => Choice::new("guard", [write_guard(self.subject.model, &edge.guard)]),
            false => naming(
                &self.subject.model.system,
                "targets",
                &self.graph.subsets[edge.target].members,
            ),
        })
    }

    fn turn(&self) -> Option<Turn> {
        let (&(place, edge), words) = (self.open.last()?, self.subject.words());
        let [source, target] = [self.splits[place].subset, edge.target]
            .map(|subset| words.subset(&self.graph.subsets[subset].members));
        Some(match self.asks_guard(&self.splits[place], edge) {
            true => typed(
                rich!(
                    "When does {} lead from {} to exactly {}?",
                    words.action(edge.action),
                    source,
                    target
                ),
                "guard",
                "such as 1 <= x < 3",
            ),
            false => pick_many(
                rich!(
                    "Select where {} leads from {}.",
                    words.label(edge.action, &edge.guard, None),
                    source
                ),
                "targets",
            ),
        })
    }

    fn scene(&self, _: &Focus) -> Scene {
        let place = self.open.last().map_or(self.splits.len(), |&(place, _)| place);
        let current = self.splits.get(place);
        let edges = current.iter().flat_map(|split| {
            self.graph.subsets[split.subset].edges.iter().filter(|edge| edge.action == split.action)
        });
        let is_open = |target: usize| {
            self.open.iter().any(|&(at, edge)| at == place && edge.target == target)
        };
        let found: Vec<_> =
            edges.map(|edge| edge.target).filter(|&target| !is_open(target)).collect();
        let mut figures = figures(self.subject, self.graph, &self.splits[..place], current, &found);
        figures[0].pickable = true;
        self.subject.context.scene("", Rich::default(), figures)
    }

    fn build_paper_form(&self) -> PaperForm {
        let figure = self.subject.figure(&Focus::default());
        let prompt = "Draw the determinised automaton: its subsets, and each edge with its action, \
                      guard and reset.";
        PaperForm {
            introduction: Some(INTRODUCTION.into()),
            prompt: Some(prompt.into()),
            scene: Some(self.subject.context.scene("", Rich::default(), figure)),
        }
    }
}

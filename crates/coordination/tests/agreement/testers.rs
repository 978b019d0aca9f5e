use coordination::execution::{Ending, Test};
use coordination::{Event, Fault, Implementation, Outputs, Plan, Rules, Sequence, Step};
use model::random::Random;
use model::{ActionIndex, Budget, Edge, PortIndex, Ratio, ratio};

use crate::{example, naive, read};

const ENDINGS: [Ending; 3] = [Ending::Accept, Ending::Fail, Ending::OutOfOrder];

/// With empty steps, and outputs that repeat within a step and across steps.
fn sequence(seed: u64, most_steps: u32) -> Sequence {
    let mut random = Random::new(seed);
    let (ports, names) = (1 + random.below(4), 1 + random.below(2));
    let event = |random: &mut Random| {
        let port = random.below(ports);
        Event { port: PortIndex(port), action: ActionIndex(10 * port + random.below(names)) }
    };
    let outputs = |random: &mut Random| Outputs {
        events: (0..1 + random.below(2)).map(|_| event(random)).collect(),
        probability: random.pick(&[Ratio::ONE, ratio(1, 2)]).clone(),
    };
    let step = |random: &mut Random| Step {
        input: event(random),
        probability: Ratio::ONE,
        outputs: (0..random.below(3)).map(|_| outputs(random)).collect(),
    };
    Sequence {
        ports: ports as usize,
        steps: (0..1 + random.below(most_steps)).map(|_| step(&mut random)).collect(),
    }
}

fn endings(test: &Test) -> Vec<Ending> {
    let found = test.explore(&test.start(), &mut Budget::normal()).unwrap();
    ENDINGS.into_iter().filter(|&ending| found.run(ending).is_some()).collect()
}

#[test]
fn safe_accepts_what_is_correct_fails_every_shift_and_needs_each_message() {
    for seed in 0..3000 {
        let plan = Plan::new(sequence(seed, 5), Rules::Safe);
        assert_eq!(plan.flaw(&mut Budget::normal()), Ok(None), "seed {seed}");
        for (step, messages) in plan.messages.iter().enumerate() {
            for index in 0..messages.len() {
                assert!(
                    plan.without(step, index).flaw(&mut Budget::normal()).unwrap().is_some(),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn safe_fails_a_missing_or_wrong_output() {
    for seed in 0..500 {
        let plan = Plan::new(sequence(seed, 4), Rules::Safe);
        for place in plan.sequence.places() {
            for fault in [Fault::Missing, Fault::Wrong(ActionIndex(99))] {
                assert_eq!(
                    endings(&plan.test(Some((place, fault)))),
                    [Ending::Fail],
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn exploration_counts_what_the_naive_simulator_does_and_its_runs_replay() {
    for seed in 0..1500 {
        let mut plan =
            Plan::new(sequence(seed, 2), if seed % 2 == 0 { Rules::Safe } else { Rules::Paper });
        plan.messages[0].truncate(seed as usize % 5);
        let shifts: Vec<_> = plan.sequence.shifts().map(Some).chain([None, None]).collect();
        let test = plan.test(*Random::new(seed).pick(&shifts));
        let found = test.explore(&test.start(), &mut Budget::normal()).unwrap();
        assert_eq!(
            ENDINGS.map(|ending| found.count(ending)),
            naive::endings(&plan, &test.implementation).map(Into::into),
            "seed {seed}"
        );
        for (ending, run) in
            ENDINGS.into_iter().filter_map(|ending| Some((ending, found.run(ending)?)))
        {
            let end = run.iter().fold(test.start(), |now, one| {
                assert!(test.moves(&now).contains(one));
                test.after(&now, *one)
            });
            assert!(test.moves(&end).is_empty() && test.ending(&end) == ending);
        }
    }
}

#[test]
fn the_papers_rules_miss_two_of_seven_shifts_and_can_run_out_of_order() {
    let model = read(&example("three_ports"));
    let plan = Plan::new(Sequence::along(&model, &model.path).unwrap(), Rules::Paper);
    assert_eq!(
        (endings(&plan.test(None)), plan.sequence.shifts().count()),
        (vec![Ending::Accept], 7)
    );
    let missed = plan
        .sequence
        .shifts()
        .filter(|&shift| endings(&plan.test(Some(shift))).contains(&Ending::Accept));
    let missed: Vec<_> = missed
        .map(|(place, fault)| (model.system.action_name(plan.sequence.event(place).action), fault))
        .collect();
    assert_eq!(missed, [("?x1", Fault::Forward), ("?x2", Fault::Back)]);
    let model = read(&example("three_ports").replace("path s0 s1 s3", "path s0 s1 s2"));
    let plan = Plan::new(Sequence::along(&model, &model.path).unwrap(), Rules::Paper);
    assert!(endings(&plan.test(None)).contains(&Ending::OutOfOrder));
}

#[test]
fn another_branch_is_told_from_a_fault() {
    let model = read(
        "npa m\nport 1 : !a ?ok ?busy ?odd\nport 2 : ?log\ninit s\ns -> t : !a\nt -> s : ?ok ?log @ 1/2\nt -> u : ?busy @ 1/2\npath s t s t s",
    );
    let sequence = Sequence::along(&model, &model.path).unwrap();
    let is_branch = |one: &Implementation| {
        one.takes_another_branch(&model, &sequence, &mut Budget::normal()).unwrap()
    };
    let busy = model
        .leaving(model.path[0].target)
        .find(|one| model.system.action_name(one.action) == "?busy")
        .unwrap();
    let detour = Implementation::detour(
        &model,
        &model.path,
        3,
        Edge { action: busy.action, target: busy.target },
    );
    assert!(
        detour.departure(&sequence) == Some(1)
            && is_branch(&detour)
            && !is_branch(&Implementation::correct(&sequence))
    );
    for place in sequence.places() {
        assert!(
            [Fault::Missing, Fault::Wrong(busy.action)]
                .iter()
                .all(|&fault| !is_branch(&Implementation::faulty(&sequence, place, fault)))
        );
    }
}

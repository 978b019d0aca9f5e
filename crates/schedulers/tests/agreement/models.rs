//! The paper's figures, and seeded random systems and schedulers.

use std::fmt::Write;
use std::rc::Rc;

use model::random::Random;
use model::{Probabilistic, Ratio, ratio};
use schedulers::{Alphabet, Process, Scheduler, TAU, Trace};

pub struct File {
    models: Vec<Probabilistic>,
    pub alphabet: Rc<Alphabet>,
}

impl File {
    pub fn read(text: &str) -> Self {
        let document = formats::read(text.as_bytes(), protocol::Format::Model, &|_| {});
        document.model(None).unwrap_or_else(|failure| panic!("{failure}\n{text}"));
        let models: Vec<_> =
            document.models.iter().map(|model| model.probabilistic().unwrap().clone()).collect();
        Self { alphabet: Alphabet::of(&models[0]), models }
    }

    pub fn example(name: &str) -> Self {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples/schedulers");
        Self::read(&std::fs::read_to_string(format!("{folder}/{name}.model")).unwrap())
    }

    fn model(&self, name: &str) -> &Probabilistic {
        self.models.iter().find(|model| model.system.name == name).unwrap()
    }

    pub fn system(&self, name: &str) -> Process {
        Process::new(self.model(name), &self.alphabet)
    }

    pub fn scheduler(&self, name: &str) -> Scheduler {
        Scheduler::new(self.model(name), &self.alphabet)
    }

    pub fn trace(&self, text: &str) -> Trace {
        formats::text::trace(text)
            .unwrap()
            .iter()
            .map(|name| self.alphabet.named(name).unwrap())
            .collect()
    }
}

/// Systems r and s that differ in about one state, so that every verdict turns up.
pub fn pair(seed: u64, inputs: &[&str]) -> File {
    File::read(&generate_pair_source(seed, inputs))
}

/// The model text of `pair`.
pub fn generate_pair_source(seed: u64, inputs: &[&str]) -> String {
    let mut random = Random::new(seed);
    let states = 2 + random.below(3);
    let row = |random: &mut Random, state: u32| {
        let mut text = String::new();
        let mut spread = |random: &mut Random, mut two: [(u32, &str); 2]| {
            two.sort();
            let share =
                if two[0] == two[1] { "1" } else { *random.pick(&["1", "1", "1/2", "1/2", "1/3"]) };
            for ((target, action), share) in
                two.into_iter().zip([share.to_owned(), format!("1 - {share}")])
            {
                writeln!(text, "q{state} -> q{target} : {action} @ {share}").unwrap();
            }
        };
        if state + 1 < states && random.percent(75) {
            let two = [(); 2].map(|_| {
                (state + 1 + random.below(states - state - 1), *random.pick(&["!o1", "!o2"]))
            });
            spread(random, two);
        }
        for &input in inputs {
            if random.percent(35) {
                let two = [(); 2].map(|_| (random.below(states), input));
                spread(random, two);
            }
        }
        text
    };
    let mut rows: Vec<_> = (0..states).map(|state| row(&mut random, state)).collect();
    let second = inputs.get(1).unwrap_or(&"");
    let head =
        format!("port 1 : {} !o1\nport 2 : {second} !o2\ninit q0\n", inputs.first().unwrap_or(&""));
    let (r, changed) = (rows.concat(), random.below(states));
    if seed.is_multiple_of(7) {
        // As in Figure 13, they differ only in which port tends to answer first.
        let head = head.replace("init q0", "init both\na -> q0 : !o2\nb -> q0 : !o1");
        let race = |first: &str| {
            format!("{head}both -> a : !o1 @ {first}\nboth -> b : !o2 @ 1 - {first}\n{r}")
        };
        return format!("piots r\n{}piots s\n{}", race("1/3"), race("1/2"));
    }
    rows[changed as usize] = row(&mut random, changed);
    format!("piots r\n{head}{r}piots s\n{head}{}", rows.concat())
}

pub fn scheduler(seed: u64, alphabet: &Alphabet, depth: usize) -> Scheduler {
    let (mut random, mut scheduler) = (Random::new(seed), Scheduler::idle());
    let (inputs, observable): (Vec<_>, Vec<_>) =
        alphabet.visible().partition(|&action| alphabet.is_input(action));
    let mut open = vec![(Scheduler::ROOT, depth)];
    while let Some((node, depth)) = open.pop() {
        let moves = match random.below(7) {
            _ if depth == 0 => Vec::new(),
            0 | 1 => vec![(*random.pick(&inputs), Ratio::ONE)],
            2 | 3 => observable
                .iter()
                .filter(|_| random.percent(75))
                .map(|&action| (action, Ratio::ONE))
                .collect(),
            _ => random
                .pick(&[&[12][..], &[6, 6], &[4, 8], &[3, 9], &[2, 3, 7]])
                .iter()
                .map(|&share| (TAU, ratio(share, 12)))
                .collect(),
        };
        open.extend(
            moves
                .into_iter()
                .map(|(action, chance)| (scheduler.grow(node, action, chance), depth - 1)),
        );
    }
    scheduler
}

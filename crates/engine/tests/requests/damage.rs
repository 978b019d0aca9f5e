//! Seeded damage to texts and to JSON.

use model::random::Random;
use serde_json::{Value, json};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\r", " ", "\t", "\0", "\u{FEFF}", "\u{200B}", "é", "語", "😀", "′", "“", "\"", "\\",
    "#", "//", "/*", "->", "→", ":", ",", ";", "/", "|", "{", "}", "(", ")", "[", "]", "<", ">",
    "<=", "=", "@", "?", "!", "&", "-", "+", "*", ".", "∅", "τ", "tau", "delta", "0", "1", "2",
    "-1", "1/0", "0.5", "1e9", "1e999", "NaN", "65536", "4294967295", "18446744073709551616",
    "init ", "state ", "at ", "let p = ", "compose ", " sync ", "hide ", "observe ", "port 3 : ",
    "path ", "discount ", "discount 1", " reward ", " reset ", "duration ", "final ", " and ",
    " or ", "false", "kripke k\n", "lts ", "mealy ", "plts ", "scheduler ", "mdp ", "timed ",
    ".i ", ".o ", ".r ", ".e", "label=", "subgraph ", "<br/>", "&#", "__start0", "A ", "E ",
    "X ", "G ", "F ", " U ", " W ", "DIV ", "<a>", "%", "%FF",
];

/// Mostly whole words and lines, so that much of it still reads.
pub fn damaged(text: &str, random: &mut Random) -> String {
    let mut text = text.to_owned();
    for _ in 0..=random.below(3) {
        let mut parts: Vec<_> = match random.below(8) {
            0 => text.split_inclusive(|_| true).collect(),
            1..4 => text.split_inclusive('\n').collect(),
            _ => text
                .split_inclusive(|c: char| !c.is_alphanumeric())
                .flat_map(|part| {
                    <[_; 2]>::from(
                        part.split_at(part.trim_end_matches(|c: char| !c.is_alphanumeric()).len()),
                    )
                })
                .collect(),
        };
        parts.retain(|part| !part.is_empty());
        parts.push("");
        let (at, other) = (random.below(parts.len() as u32) as usize, *random.pick(&parts));
        let repeated = random.pick(PIECES).repeat(*random.pick(&[2, 201, 3000]));
        match random.below(16) {
            0 => parts.truncate(at),
            1 => parts.insert(at, &repeated),
            2..6 => parts[at] = "",
            6..9 => parts[at] = other,
            9..11 => parts.insert(at, other),
            11..14 => parts[at] = random.pick::<&str>(PIECES),
            _ => parts.insert(at, random.pick::<&str>(PIECES)),
        }
        text = parts.concat();
    }
    text
}

/// Changes one value somewhere inside.
pub fn damage(value: &mut Value, random: &mut Random) {
    let pick = |count: usize, random: &mut Random| random.below(count as u32) as usize;
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let at = pick(fields.len(), random);
            fields.values_mut().skip(at).take(1).for_each(|field| damage(field, random));
        }
        Value::Array(items) if !items.is_empty() => {
            match (pick(items.len(), random), random.below(6)) {
                (at, 0) => drop(items.remove(at)),
                (at, 1) => items.push(items[at].clone()),
                (at, _) => damage(&mut items[at], random),
            }
        }
        Value::String(text) => *text = damaged(text, random),
        Value::Bool(flag) => *flag ^= true,
        _ => {
            *value = random
                .pick(&[
                    json!(0),
                    json!(3),
                    json!(255),
                    json!(u32::MAX),
                    json!(-1),
                    json!(1e300),
                    json!([9, 2]),
                ])
                .clone()
        }
    }
}

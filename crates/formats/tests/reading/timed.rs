use model::Timed;
use protocol::Format;

use crate::{messages, read};

fn first(text: &str) -> Timed {
    read(text, Format::Model)
        .model(None)
        .unwrap_or_else(|failure| panic!("{failure}\n{text}"))
        .timed()
        .unwrap()
        .clone()
}

fn with(label: &str) -> String {
    format!("timed m\ninit a\na -> b : go reset x\nb -> a : {label}")
}

#[test]
fn a_guard_reads_the_same_however_it_is_typed() {
    let plain = first(&with("back [1 <= x < 6] reset x"));
    for guard in [
        "x >= 1 and x < 6",
        "x≥1 && 6>x",
        "(x >= 1) ∧ (x < 6)",
        "6 > x >= 1",
        "x >= 0, x >= 1, x < 2 * 3, x <= 6",
        "1 ≤ x AND x < 6.0",
    ] {
        assert_eq!(first(&with(&format!("back RESET x [{guard}];"))), plain, "{guard}");
    }
    assert_eq!(first(&with("back [x == 2]")), first(&with("back [2 <= x <= 2]")));
    assert_eq!(first(&format!("let d = 6\n{}", with("back [1 <= x < d] reset x"))), plain);
}

#[test]
fn each_mistake_is_located() {
    for (label, expected) in [
        ("back [x > 3 and x < 2]", "4:16 No clock values"),
        ("back [1 < x <= 1]", "4:16 No clock values"),
        ("back [x < 0]", "4:16 No clock values"),
        ("back [x < 1.5]", "4:20 A time is a whole number"),
        ("back [x < y]", "4:20 A clock is compared with a number"),
        ("back [x - y < 1]", "4:16 A guard bounds single clocks"),
        ("back [x < 1 or x > 2]", "4:16 A guard joins"),
        ("back [x != 1]", "4:18 A guard compares"),
        ("back [x]", "4:16 Expected a comparison"),
        ("back [x < 1", "4:20 Expected “and” or “]”"),
        ("back reset x, y", "4:24 An edge resets at most one"),
        ("tau", "4:10 A timed model has no silent"),
        ("back\nb : {x <= 2}", "5:6 A location’s conditions"),
        ("back\nduration gone = 1", "5:10 No edge has"),
        ("back [y > 1]", "4:10 This guard reads y"),
        ("back [x > 0]\nduration go = 2", "5:10 No guard waits"),
        ("back [x >= 3]\nduration go = 3\nb : {x >= 2}", "3:10 go lasts 3"),
    ] {
        let found = messages(&with(label), Format::Model);
        assert!(found.len() == 1 && found[0].starts_with(expected), "{label}: {found:?}");
    }
}

#[test]
fn other_notations_are_mended() {
    for (label, mended) in [
        ("back [x > 1] x := 0", "back [x > 1] reset x"),
        ("back, x:=0", "back reset x"),
        ("back {x = 0}", "back reset x"),
        ("back, x >= 2 reset x", "back [x >= 2] reset x"),
    ] {
        let mend = read(&with(label), Format::Model).diagnostics.swap_remove(0).mend.unwrap();
        assert_eq!(mend.text, format!("b -> a : {mended}"));
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    let model = first(include_str!("../../../../public/examples/timed/atm.model"));
    let written = formats::text::write_timed(&model);
    assert_eq!(
        formats::text::write_timed(&first(&written))
            .lines()
            .collect::<std::collections::BTreeSet<_>>(),
        written.lines().collect()
    );
    assert!(
        written.contains("wrong -> idle : eject [y >= 2]")
            && written.contains("duration money = 3")
            && written.contains("final idle")
    );
}

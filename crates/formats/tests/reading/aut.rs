use model::{ActionIndex, Kind, random};
use protocol::Format::{Aut, Model};

use crate::{messages, model, read, transitions};

/// A space at the end of each line keeps it from the quick path.
#[test]
fn the_quick_path_reads_as_the_full_reader_does() {
    let pieces = ["a", "\"", ",", " ", "1", ")", "(", "é", "long label ", "tau", "\t"];
    for seed in 0..3000 {
        let mut random = model::random::Random::new(seed);
        let mut line = || {
            let label: String = (0..random.below(4)).map(|_| *random.pick(&pieces)).collect();
            let (quote, gap, end) = (
                *random.pick(&["\"", "\"", ""]),
                *random.pick(&["", " "]),
                *random.pick(&["\n", "\r\n"]),
            );
            let [from, to] = [0, 1].map(|_| {
                *random.pick(&[
                    "0",
                    "7",
                    "00000012",
                    "1234",
                    "09999",
                    "7",
                    "1",
                    "3",
                    "10000",
                    "123456789",
                ])
            });
            format!("({from},{gap}{quote}{label}{quote},{gap}{to}){end}")
        };
        let text = format!("des (0,2,10000)\n{}{}", line(), line());
        let (quick, full) =
            (read(&text, Aut), read(&text.replace(")\n", ") \n").replace(")\r", ") \r"), Aut));
        assert!(quick.models == full.models && quick.diagnostics == full.diagnostics, "{text}");
    }
}

#[test]
fn labels_may_be_bare_or_hold_anything() {
    let system = model("des (0,3,4)\n(0,a,1)\n(1,\"f(x, (y)), \"z\"\",2)\n(2, g(1,2) ,0)", Aut);
    assert_eq!(transitions(&system), ["0 a 1", "1 f(x, (y)), \"z\" 2", "2 g(1,2) 0"]);
    assert_eq!(system.state_count(), 4);
}

#[test]
fn spacing_and_line_ends_change_nothing() {
    let plain = model("des (0,2,2)\n(0,\"a\",1)\n(1,\"tau\",0)\n", Aut);
    for text in [
        "\u{FEFF}\r\ndes(0, 2, 2)  \r\n\r\n\t( 0 ,\ta , 1 ) \r\n(1,\"tau\",0)",
        "DES (0,2,2)\r(0,“a”,1)\u{A0}\r(1,tau,0)\r\r",
    ] {
        assert_eq!(model(text, Aut), plain, "{text}");
    }
}

#[test]
fn i_is_silent_only_without_tau_unless_the_user_chooses() {
    let both = "des (0,2,2)\n(0,i,1)\n(1,tau,0)";
    assert_eq!(transitions(&model("des (0,1,2)\n(0,\"i\",1)", Aut)), ["0 tau 1"]);
    assert_eq!(read(both, Aut).labels, [("i".into(), false), ("tau".into(), true)]);
    let chosen = read_with_silent(both, &["i"]);
    assert_eq!(chosen.labels, [("i".into(), true), ("tau".into(), false)]);
    for format in [Aut, Model] {
        let written = formats::write(&chosen.models[0], format).unwrap();
        assert_eq!(transitions(&model(&written, format)), ["0 tau 1", "1 tau' 0"]);
    }
}

#[test]
fn writing_never_turns_a_visible_i_silent() {
    let written =
        |text| formats::write_system(&model(text, Model), Aut, Default::default()).unwrap();
    assert_eq!(written("lts m\na -> b : i"), "des (0,1,2)\n(0,\"i'\",1)\n");
    assert_eq!(written("lts m\na -> b : i, tau"), "des (0,2,2)\n(0,\"tau\",1)\n(0,\"i\",1)\n");
}

#[test]
fn a_bad_file_is_told_how_it_is_bad() {
    for (text, expected) in [
        ("", "1:1 An .aut file starts with des"),
        ("des (0,2,2)\n(0,a,1)", "1:8 The header counts 2 transitions, but the file has 1."),
        (
            "des (0,1,2)\n(0,a,1)\n(1,a,0)",
            "1:8 The header counts 1 transitions, but the file has 2",
        ),
        ("des (0,1,2)\n(0,a,2)", "2:6 There is no state 2: the header counts 2"),
        ("des (2,0,2)", "1:6 There is no state 2"),
        ("des (0,0,0)", "1:6 There is no state 0"),
        ("des (0,1,2)\n(0,\"a,1)", "2:4 This quote is not closed."),
        ("des (0,1,2)\n(0,\"a\"", "2:1 A transition is written"),
        ("des (0,1,2)\n(s,a,1)", "2:2 Expected a whole number, not “s”."),
        ("des (0,15000001,2)", "1:8 This is over the limit of 15,000,000 transitions."),
        ("des (0,0,99999999999999999999)", "1:10 This is over the limit of 20,000,000 states."),
        ("des (0 1/2 1,0,2)", "1:6 This is mCRL2's probabilistic .aut dialect"),
        ("des (0,1,3)\n(0,\"a\",1 1/2 2)", "2:8 This is mCRL2's probabilistic .aut dialect"),
    ] {
        let found = messages(text, Aut);
        assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    for system in (0..500).map(|seed| random::system(seed, 10)) {
        let Ok(text) = formats::write_system(&system, Aut, Default::default()) else {
            assert_eq!(system.kind, Kind::Kripke);
            continue;
        };
        let again = model(&text, Aut);
        let expected: Vec<_> =
            transitions(&system).iter().map(|one| one.replace('s', "")).collect();
        assert_eq!(transitions(&again), expected);
        assert_eq!((again.state_count(), &again.initial), (system.state_count(), &system.initial));
        assert_eq!(again.action_name(ActionIndex::TAU), "tau");
    }
}

fn read_with_silent(text: &str, silent: &[&str]) -> formats::Document {
    let silent: Vec<_> = silent.iter().map(|&name| name.to_owned()).collect();
    let options = formats::ReadOptions { silent: Some(&silent), ..Aut.into() };
    formats::read(text.as_bytes(), options, &|_| {})
}

#[test]
fn the_order_of_a_multi_action_means_nothing() {
    let text =
        "des (0,4,2)\n(0,\"x|y(1|2)\",1)\n(1,\"y(1|2) | x\",0)\n(0,\"x|x\",0)\n(1,\"y(2|1)|x\",1)";
    let expected = ["0 x|x 0", "0 x|y(1|2) 1", "1 x|y(1|2) 0", "1 y(2|1)|x 1"];
    assert_eq!(transitions(&model(text, Aut)), expected);
}

#[test]
fn a_silent_name_that_is_no_label_hides_the_labels_of_that_action() {
    let text = "des (0,6,6)\n(0,\"send(1)\",1)\n(1,\"send !2\",2)\n(2,\"sender\",3)
                (3,\"get|send(3)\",4)\n(4,\"get\",5)\n(5,\"send(1)|send(2)\",0)";
    let document = read_with_silent(text, &["send", "sned"]);
    let system = document.models[0].system().unwrap();
    let expected = ["0 tau 1", "1 tau 2", "2 sender 3", "3 get 4", "4 get 5", "5 tau 0"];
    assert_eq!(transitions(system), expected);
    assert_eq!(*system.actions, ["tau", "sender", "get"]);
    let [warning] = &document.diagnostics[..] else { panic!("{:?}", document.diagnostics) };
    assert!(warning.message.starts_with("“sned” is no label or action"));
    let document = read_with_silent(text, &["send(1)", "send(3)|get"]);
    let silent: Vec<_> =
        document.labels.iter().filter(|label| label.1).map(|label| &label.0).collect();
    assert_eq!(silent, ["send(1)", "get|send(3)"]);
}

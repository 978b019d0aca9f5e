use formats::link::{read, write};
use protocol::{Choice, Link, Mode};

fn sample() -> Link {
    let mut link = Link { step: 3, ..Link::default() };
    link.run.input.source = "lts \"<é>&#\"\n  a -> b : x".into();
    link.run.mode = Mode::Do;
    link.run.choices.push(Choice::new("mark", ["a", "b"]));
    link.run.options.insert("equivalence".into(), "strong".into());
    link
}

#[test]
fn a_link_reads_back_and_needs_no_escaping() {
    let fragment = write(&sample());
    assert!(fragment.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)));
    assert_eq!(read(&fragment), Some(Ok(sample())));
}

#[test]
fn a_link_cut_anywhere_says_so() {
    let fragment = write(&sample());
    for end in 3..fragment.len() {
        assert!(read(&fragment[..end]).unwrap().unwrap_err().to_string().contains("cut short"));
    }
}

#[test]
fn a_link_from_the_future_or_past_the_limit_is_refused() {
    assert!(read("v2.abc").unwrap().unwrap_err().to_string().contains("newer version"));
    let mut link = sample();
    link.run.input.source = " ".repeat(10_000_001);
    assert!(read(&write(&link)).unwrap().unwrap_err().to_string().contains("10 MB"));
}

use formats::text::formula::{Piece, formula, pieces};
use protocol::Format;

const KRIPKE: &str = "kripke m\ninit s\ns : {a, b, c, AG, \"x y\"}";
const LTS: &str = "lts m\ns -> t : a, b, c, tau, \"send(1, x)\", \"p|q\"";

fn shown(text: &str) -> String {
    write_back(KRIPKE, text)
}

/// Asserts that each text is written back as expected, and that the result reads back unchanged.
#[track_caller]
fn assert_written_back(source: &str, cases: &[(&str, &str)]) {
    for &(text, expected) in cases {
        assert_eq!(write_back(source, text), expected, "{text}");
        assert_eq!(write_back(source, expected), expected);
    }
}

/// The formula as it is written back, or the column and message of its error.
fn write_back(source: &str, text: &str) -> String {
    let system = crate::model(source, Format::Model);
    let written = |piece| {
        if let Piece::Sign(text) | Piece::Label(text) = piece { text } else { unreachable!() }
    };
    match formula(text, &system) {
        Ok(read) => {
            pieces(&read, read.whole(), &system, |_| false).into_iter().map(written).collect()
        }
        Err(error) => format!("{} {}", error.place.unwrap().column, error.message),
    }
}

#[test]
fn each_notation_is_read_and_shown_back() {
    for (text, expected) in [
        ("AG (a -> EF b)", "AG (a → EF b)"),
        ("∀□(a → ∃◇ b)", "AG (a → EF b)"),
        ("[]<>a => <> b", "A (G F a → F b)"),
        ("E[a U b] && !c || false", "(E (a U b) ∧ ¬c) ∨ false"),
        ("a U b W c & a", "A ((a U (b W c)) ∧ a)"),
        ("a -> b -> c <-> ○a", "A ((a → (b → c)) ↔ X a)"),
        ("\"AG\" & \"x y\" & a & b & c", "\"AG\" ∧ \"x y\" ∧ a ∧ b ∧ c"),
    ] {
        assert_eq!(shown(text), expected);
        assert_eq!(shown(expected), expected);
    }
}

#[test]
fn nusmv_and_spin_notations_are_read() {
    assert_written_back(
        KRIPKE,
        &[
            ("not a and tt or ff", "(¬a ∧ true) ∨ false"),
            ("NOT a AND b OR ⊥", "(¬a ∧ b) ∨ false"),
            ("CTLSPEC AG (a xor b & c);", "AG ¬(a ↔ (b ∧ c))"),
            ("a | b xnor c | a", "((a ∨ b) ↔ c) ∨ a"),
            ("LTLSPEC a V b", "A (a R b)"),
            ("ltl p { always (a implies eventually b) }", "AG (a → F b)"),
            ("ltl { next a until b weakuntil c }", "A (X a U (b W c))"),
            ("[true*] <true*> a", "AG EF a"),
        ],
    );
    assert_written_back("kripke m\ns -> s\ns : {a}", &[("<-> a <-> [-] a", "EX a ↔ AX a")]);
}

#[test]
fn cwb_and_mcrl2_modalities_are_read() {
    assert_written_back(
        LTS,
        &[
            ("[a] ff", "[a] false"),
            ("[a]<b>T & [b]F", "[a] ⟨b⟩ true ∧ [b] false"),
            ("<-> tt and [-] <-> tt", "⟨-⟩ true ∧ [-] ⟨-⟩ true"),
            ("<-> tt <-> <-> ff", "⟨-⟩ true ↔ ⟨-⟩ false"),
            ("[a] <-> tt", "[a] ⟨-⟩ true"),
            ("<b, a> tt or [-a, b] ff", "⟨a, b⟩ true ∨ [¬(a, b)] false"),
            ("[true*]<true>true", "[-*] ⟨-⟩ true"),
            ("[true] false", "[-] false"),
            ("[true]<a>true & [true]<->true", "[-] ⟨a⟩ true ∧ [-] ⟨-⟩ true"),
            ("<\"q|p\"> true", "⟨\"p|q\"⟩ true"),
            ("[true*.a.(!b)*.c]false", "[-*] [a] [(¬b)*] [c] false"),
            ("<a + b || tau> true", "⟨τ, a, b⟩ true"),
            ("<!a && !b> true => <false> true", "⟨¬(a, b)⟩ true → ⟨¬-⟩ true"),
            ("[a.b + c+] ff", "[a] [b] false ∧ [c] [c*] false"),
            ("<send(1,x)> <q|p> true", "⟨\"send(1, x)\"⟩ ⟨\"p|q\"⟩ true"),
            ("<<a>> [[]] tt", "⟨τ*⟩ ⟨a⟩ ⟨τ*⟩ [τ*] true"),
            ("[[-]] <<tau>> tt", "[τ*] [¬τ] [τ*] ⟨τ*⟩ true"),
            ("E[[a] ff U [] [b] tt]", "E ([a] false U G [b] true)"),
        ],
    );
}

#[test]
fn a_name_or_a_bracket_keeps_its_meaning_in_the_core_grammar() {
    let kripke = "kripke m\ninit s\ns : {tt, and, not, V, mu, SPEC}";
    assert_written_back(
        kripke,
        &[
            ("tt & and | not", "(tt ∧ and) ∨ not"),
            ("not <-> [tt] <-> V", "not ↔ (tt ↔ V)"),
            ("SPEC U mu", "A (SPEC U mu)"),
            ("not not and and or ff", "(¬not ∧ and) ∨ false"),
            ("[[tt]] U [not]", "A (tt U not)"),
        ],
    );
    assert_written_back(
        "lts m\ns -> t : tt, not, true, A, \"-\"",
        &[
            ("<tt> tt and <not> <true> true", "⟨tt⟩ true ∧ ⟨not⟩ ⟨true⟩ true"),
            ("[false] <tt> true", "false ⟨tt⟩ true"),
            ("[false] <-> [true]", "false ↔ true"),
            ("[true] [A] [tt] ff", "[\"true\"] [\"A\"] [tt] false"),
            ("< - > <-> true", "⟨\"-\"⟩ ⟨(-)⟩ true"),
        ],
    );
}

#[test]
fn unsupported_notations_are_named() {
    for (source, text, expected) in [
        (LTS, "nu Z. [a] Z", "1 Fixpoint operators"),
        (LTS, "[(a.b)*] ff", "7 Only a set of actions"),
        (LTS, "[d] ff", "2 This model has no action d"),
        (LTS, "<a b> tt", "4 Expected the end of the modality"),
        (LTS, "tt <a, b> tt", "4 Expected an operator"),
        (LTS, "[a] F <b> tt", "1 This operator needs formulas about states"),
        (LTS, &format!("{}tt", "<a.b + b.a>".repeat(20)), "111 This choice expands"),
        (LTS, &format!("<{}a> tt", "(".repeat(300)), "203 This modality is nested"),
        (KRIPKE, "G (a -> O b)", "9 Past-time operators"),
        (KRIPKE, "[a] b", "2 The actions of a kripke model"),
        (KRIPKE, "[-] ff", "1 This kripke model has a terminal state"),
    ] {
        let message = write_back(source, text);
        assert!(message.starts_with(expected), "{text}: {message}");
    }
}

#[test]
fn each_mistake_is_located() {
    for (text, expected) in [
        ("E a U b", "1 A quantifier needs a path formula"),
        ("AG d", "4 This model has no label d"),
        ("AGa", "1 This model has no label AGa"),
        ("a b", "3 Expected an operator"),
        ("(a & ]", "6 Expected a formula"),
        ("F (a", "4 Expected an operator or “)”"),
        ("a ? b", "3 “?” is no operator"),
        ("<go> a", "2 The actions of a kripke model"),
        ("", "1 There is no formula"),
        (&"(".repeat(300), "202 This formula is nested"),
    ] {
        assert!(shown(text).starts_with(expected), "{text}: {}", shown(text));
    }
}

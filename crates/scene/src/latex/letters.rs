//! Greek, Cyrillic and accented letters, from fonts that every TeX installation has.
//!
//! The T2A and LGR encodings would need language packages, and a line in the preamble of each
//! document that a picture is pasted into. So Greek is set in math mode, and Cyrillic in the AMS's
//! `wncy` fonts.

use std::fmt::Write;

use icu_normalizer::DecomposingNormalizerBorrowed;

#[derive(Clone, Copy)]
pub(super) enum Face {
    Roman,
    Italic,
    Bold,
}

const GREEK: &str = "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa \
                     λlambda μmu νnu ξxi οmathnormal{o} πpi ρrho ςvarsigma σsigma τtau υupsilon \
                     φvarphi χchi ψpsi ωomega ϑvartheta ϕphi ϵepsilon ΓGamma ΔDelta ΘTheta \
                     ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega";
/// These capitals have the shapes of Latin ones.
const GREEK_AS_LATIN: &str = "ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX";
/// By combining mark. The two `mathaccent`s are the Greek breathings.
const ACCENTS: &str = "\u{300}grave \u{301}acute \u{302}hat \u{303}tilde \u{304}bar \u{306}breve \
                       \u{307}dot \u{308}ddot \u{30A}mathring \u{30C}check \u{342}tilde \
                       \u{313}mathaccent\"7027 \u{314}mathaccent\"7060";
const ACCENTS_BELOW: &str = "\u{323}d \u{326}textcommabelow \u{327}c \u{328}k \u{331}b";
/// The letters of a `wncy` font, in the order of its slots. A dot stands for any other glyph.
const CYRILLIC_SLOTS: &str = "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя\
                              ...Ѣ.......ѣ....................\
                              .АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ...ЬЪ\
                              .абцдефгхијклмнопчрстувщшыз...ьъ";
const DOTLESS_I_SLOT: usize = 61;

/// `table` has entries separated by spaces, each a character and then its command.
pub(super) fn find_command(table: &'static str, character: char) -> Option<&'static str> {
    table.split(' ').find_map(|entry| entry.strip_prefix(character))
}

fn find_cyrillic_slot(letter: char) -> Option<usize> {
    if letter.is_ascii() {
        return None;
    }
    CYRILLIC_SLOTS.chars().position(|candidate| candidate == letter)
}

/// Splits `text` after its leading letters that a `wncy` font has.
pub(super) fn split_cyrillic(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter| find_cyrillic_slot(letter).is_none()).unwrap_or(text.len()))
}

pub(super) fn write_cyrillic(word: &str, face: Face) -> String {
    write_slots(word.chars().filter_map(find_cyrillic_slot), face)
}

fn write_slots(slots: impl IntoIterator<Item = usize>, face: Face) -> String {
    let font = match face {
        Face::Roman => "wncyr10",
        Face::Italic => "wncyi10",
        Face::Bold => "wncyb10",
    };
    let mut out = format!("{{\\font\\wncy={font} at\\csname f@size\\endcsname pt\\wncy");
    for slot in slots {
        // The kern stops the font's transliteration ligatures, such as т and с to ц.
        let _ = write!(out, "\\char{slot}\\kern0pt");
    }
    out + "}"
}

/// Returns `None` if `letter` has a base or a mark that none of the fonts has.
pub(super) fn write_letter(letter: char, face: Face) -> Option<String> {
    let normalizer = DecomposingNormalizerBorrowed::new_nfd();
    let mut buffer = [0; 4];
    let decomposed = normalizer.normalize(letter.encode_utf8(&mut buffer));
    let mut characters = decomposed.chars();
    let base = characters.next()?;
    let has_accent_above = characters.clone().any(|mark| find_command(ACCENTS, mark).is_some());
    let mut math = write_base(base, has_accent_above, face)?;
    // Math mode knows the slant of its own letters, but not that of text in a box.
    let is_slanted = matches!(face, Face::Italic) && find_command(GREEK, base).is_none();
    for mark in characters {
        math = add_mark(&math, mark, is_slanted)?;
    }
    Some(format!("${math}$"))
}

/// In math mode.
fn write_base(base: char, has_accent_above: bool, face: Face) -> Option<String> {
    if let Some(command) = find_command(GREEK, base) {
        return Some(format!("\\{command}"));
    }
    let text = match base {
        'i' if has_accent_above => "\\i".to_owned(),
        'і' if has_accent_above => write_slots([DOTLESS_I_SLOT], face),
        'ґ' => format!(
            "{}\\llap{{\\rule[.4em]{{.04em}}{{.16em}}\\kern.03em}}",
            write_cyrillic("г", face)
        ),
        'Ґ' => format!(
            "{}\\llap{{\\rule[.66em]{{.04em}}{{.18em}}\\kern.04em}}",
            write_cyrillic("Г", face)
        ),
        _ if base.is_ascii_alphabetic() => base.to_string(),
        _ if let Some(latin) = find_command(GREEK_AS_LATIN, base) => latin.to_owned(),
        _ => write_slots([find_cyrillic_slot(base)?], face),
    };
    Some(format!("\\mbox{{{text}}}"))
}

fn add_mark(math: &str, mark: char, is_slanted: bool) -> Option<String> {
    const IOTA_SUBSCRIPT: char = '\u{345}';
    if mark == IOTA_SUBSCRIPT {
        return Some(format!("{{{math}}}_{{\\!\\iota}}"));
    }
    if let Some(command) = find_command(ACCENTS_BELOW, mark) {
        return Some(format!("\\mbox{{\\{command}{{${math}$}}}}"));
    }
    let accent = format!("\\{}", find_command(ACCENTS, mark)?);
    let accent = if is_slanted { format!("\\skew4{{{accent}}}") } else { accent };
    Some(format!("{accent}{{{math}}}"))
}

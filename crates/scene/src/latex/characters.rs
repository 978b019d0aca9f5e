//! Single characters for pdfLaTeX.

use super::letters::{Face, find_command, write_letter};

const SIGNS: &str = "∅emptyset ≈approx ∼sim →to ∩cap ∪cup ∖setminus ≤leq ≥geq ¬neg ∧wedge ∨vee \
                     ·cdot ≡equiv ⊑sqsubseteq ∥parallel −mathord{-} ×times ∞infty ↓downarrow ∈in \
                     ∉notin ⊆subseteq ⊂subset ⊇supseteq ≠neq ↑uparrow ←leftarrow ↔leftrightarrow \
                     ⇒Rightarrow ⊨models ∀forall ∃exists ⟨langle ⟩rangle ⊥bot ⊤top ∘circ ∑sum \
                     ⊎uplus ⊕oplus ↦mapsto ✓surd ✗times ℓell ⋯cdots";

/// A character that pdfLaTeX has no glyph for is written as its code point.
pub(super) fn escape_character(c: char, face: Face) -> String {
    match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        // Alone in a group, these form no ligature and open no argument.
        '-' | '<' | '>' | '`' | '\'' | ',' | '[' | ']' | '*' => format!("{{{c}}}{{}}"),
        '′' => "$'$".to_owned(),
        '“' => "``{}".to_owned(),
        '”' => "''{}".to_owned(),
        '’' | '‘' => "'{}".to_owned(),
        '–' => "--{}".to_owned(),
        '—' => "---{}".to_owned(),
        '¡'..='«' | '®'..='¶' | '¸'..='¿' | '€' | '№' => c.to_string(),
        '⋢' => "$\\not\\sqsubseteq$".to_owned(),
        '≢' => "$\\not\\equiv$".to_owned(),
        '≁' => "$\\not\\sim$".to_owned(),
        '\u{A0}' => "~".to_owned(),
        '…' => "\\dots{}".to_owned(),
        ' '..='~' | 'À'..='ÿ' | 'Ā'..='ĥ' | 'ı' | 'Ł'..='ň' | 'Ŋ'..='ť' | 'Ũ'..='ž' => {
            c.to_string()
        }
        _ => match find_command(SIGNS, c) {
            Some(command) => format!("$\\{command}$"),
            None => write_letter(c, face).unwrap_or_else(|| format!("[U+{:04X}]", c as u32)),
        },
    }
}

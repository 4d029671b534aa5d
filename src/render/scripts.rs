//! Subscripts and exponents that Unicode cannot write, as in P_θ and n^−0.667.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Base,
    Lowered,
    Raised,
}

/// Splits `text` into runs of one level. `_` lowers one Greek letter and `^` raises a number;
/// anywhere else, as in `bound_mi`, they stay as they are.
pub(super) fn runs(text: &str) -> Vec<(Level, &str)> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for (at, sign) in text.match_indices(['_', '^']) {
        let after = &text[at + 1..];
        let (level, script) = match sign {
            "_" => (Level::Lowered, lone_greek_letter(after)),
            _ => (Level::Raised, leading_number(after)),
        };
        if !script.is_empty() {
            runs.extend([(Level::Base, &text[start..at]), (level, script)]);
            start = at + 1 + script.len();
        }
    }
    runs.push((Level::Base, &text[start..]));
    runs
}

fn lone_greek_letter(text: &str) -> &str {
    let word = prefix(text, |c| c.is_alphabetic() || c == '\u{302}');
    let mut letters = word.trim_end_matches('\u{302}').chars();
    if matches!((letters.next(), letters.next()), (Some('α'..='ω'), None)) {
        word
    } else {
        ""
    }
}

fn leading_number(text: &str) -> &str {
    prefix(text, |c| c.is_ascii_digit() || "−.".contains(c)).trim_end_matches(['.', '−'])
}

fn prefix(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}

//! Text with mathematical symbols as LaTeX. Nothing in the text can become a command.

use super::scripts::{Level, runs};
use crate::contract::printable;

/// Each raised or lowered character, above the one that it stands for.
const SUPERSCRIPTS: [&str; 2] = ["⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵃᵈʰᵀᵅ", "0123456789+−()niadhTα"];
const SUBSCRIPTS: [&str; 2] = ["₀₁₂₃₄₅₆₇₈₉₊₋ₐₙᵢⱼₖₜᵦ", "0123456789+−anijktβ"];

/// Each symbol, then its spelling in math mode.
const MATHS: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota
    κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi
    χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega
    −{-} ×{\times} ÷{\div} ±{\pm} ·{\cdot} ∘{\circ} ≤{\le} ≥{\ge} ≠{\ne} ≈{\approx} ∝{\propto}
    ∈{\in} <{<} >{>} →{\to} ←{\gets} ↑{\uparrow} ↓{\downarrow} ‖\Vert ∣\vert |\vert √\surd ∫\smallint
    ∂\partial ∞\infty ′{}' °{}^\circ ⌈\lceil ⌉\rceil ½\frac12 ¼\frac14 ¾\frac34 ⅛\frac18
    ●\bullet ◆\diamond ✓\surd";

/// The same for text mode.
const TEXTS: &str = r##"\\textbackslash{} {\{ }\} $\$ &\& #\# %\% _\_ ^\textasciicircum{}
    ~\textasciitilde{} `\textasciigrave{} –\textendash{} —\textemdash{} …\dots{}
    ‘\textquoteleft{} ’\textquoteright{} “\textquotedblleft{} ”\textquotedblright{} €\texteuro{}
    £\pounds{}"##;

/// The longest bracket that is set under a root sign.
const LONGEST_GROUP: usize = 40;

enum Piece {
    Text(String),
    Math(String),
}

/// `text` for pdflatex or lualatex, with no package. A character that it lacks becomes its
/// code point, such as [U+4E2D].
pub fn from_text(text: &str) -> String {
    let run = |(level, text)| match level {
        Level::Base => on_one_level(text),
        Level::Lowered => format!(r"\textsubscript{{{}}}", on_one_level(text)),
        Level::Raised => format!(r"\textsuperscript{{{}}}", on_one_level(text)),
    };
    runs(text).into_iter().map(run).collect()
}

fn on_one_level(text: &str) -> String {
    let characters: Vec<char> = printable(text).chars().collect();
    let (mut rest, mut latex, mut in_math) = (&characters[..], String::new(), false);
    while !rest.is_empty() {
        let before = characters[..characters.len() - rest.len()].last();
        let is_in_word =
            |c: Option<&char>| c.is_some_and(|&c| c.is_alphabetic() || "'’_\\".contains(c));
        let (piece, length) = match rest[0] {
            // The sample size and the dimension.
            letter @ ('n' | 'd') if !is_in_word(before) && !is_in_word(rest.get(1)) => {
                (Piece::Math(letter.into()), 1)
            }
            _ => first_piece(rest),
        };
        if in_math != matches!(piece, Piece::Math(_)) {
            in_math = !in_math;
            latex.push('$');
        }
        match piece {
            Piece::Text(text) => latex += &text,
            Piece::Math(math) => latex += &format!("{math} "),
        }
        rest = &rest[length..];
    }
    (latex + if in_math { "$" } else { "" }).replace("--", "-{}-")
}

/// The LaTeX for the start of `rest`, and how many characters it covers.
fn first_piece(rest: &[char]) -> (Piece, usize) {
    for (table, sign) in [(SUPERSCRIPTS, '^'), (SUBSCRIPTS, '_')] {
        let plain = |&c: &char| table[1].chars().nth(table[0].chars().position(|s| s == c)?);
        let run: Vec<String> = rest.iter().map_while(plain).map(in_math).collect();
        if !run.is_empty() {
            return (
                Piece::Math(format!("{{}}{sign}{{{}}}", run.join(" "))),
                run.len(),
            );
        }
    }
    if let ['√', '(', inside @ ..] = rest
        && let Some(length) = bracket_length(inside)
    {
        let inside = from_text(&inside[..length].iter().collect::<String>());
        return (
            Piece::Math(format!(r"\sqrt{{\mbox{{{inside}}}}}")),
            length + 3,
        );
    }
    match *rest {
        ['√', letter @ 'a'..='z', ..] => (Piece::Math(format!(r"\sqrt{{{letter}}}")), 2),
        [base, '\u{302}', ..] => (Piece::Math(format!(r"\hat{{{}}}", in_math(base))), 2),
        [base, '\u{304}', ..] => (Piece::Math(format!(r"\bar{{{}}}", in_math(base))), 2),
        _ => match spelling(MATHS, rest[0]) {
            Some(math) => (Piece::Math(math.into()), 1),
            None => (Piece::Text(in_text(rest[0])), 1),
        },
    }
}

/// The number of characters before the bracket that is open at the start of `inside` closes.
fn bracket_length(inside: &[char]) -> Option<usize> {
    let mut depth = 1;
    inside.iter().take(LONGEST_GROUP).position(|&c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })
}

fn spelling(table: &'static str, c: char) -> Option<&'static str> {
    table
        .split_whitespace()
        .find_map(|entry| entry.strip_prefix(c))
}

fn in_math(c: char) -> String {
    match spelling(MATHS, c) {
        Some(math) => math.into(),
        None if c.is_ascii_alphanumeric() => c.into(),
        None => format!(r"\mbox{{{}}}", in_text(c)),
    }
}

fn in_text(c: char) -> String {
    let is_t1_letter = ('À'..='ž').contains(&c) && !"ĦħĸĿŀŉŦŧ".contains(c);
    match spelling(TEXTS, c) {
        Some(text) => text.into(),
        // pdflatex's default encoding lacks these. A Unicode engine has them, and would lose them in T1.
        None if "\"ÐðÞþĄąĐđĘęĮįŊŋŲų".contains(c) => {
            format!(r"{{\ifdefined\Umathchar\else\fontencoding{{T1}}\selectfont\fi {c}}}")
        }
        None if c.is_ascii() || is_t1_letter => c.into(),
        None => format!("[U+{:04X}]", u32::from(c)),
    }
}

//! The screen's symbols, spelled out for terminals that lack them.

/// Every character outside ASCII is replaced; one with no spelling becomes '?'.
pub fn spell(text: &str) -> String {
    let mut spelled = String::with_capacity(text.len());
    for (before, c) in std::iter::once(' ').chain(text.chars()).zip(text.chars()) {
        match c {
            _ if c.is_ascii() => spelled.push(c),
            '₀'..='₉' => spelled.push(char::from(b'0' + (c as u32 - '₀' as u32) as u8)),
            _ if lowered(c).is_some() => {
                spelled.extend(lowered(before).is_none().then_some('^'));
                spelled.extend(lowered(c));
            }
            _ => spelled.push_str(spelling(c)),
        }
    }
    spelled
}

/// The plain form of a character of an exponent.
fn lowered(c: char) -> Option<char> {
    let mut pairs = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ʰ".chars().zip("0123456789-h".chars());
    pairs.find(|pair| pair.0 == c).map(|pair| pair.1)
}

#[rustfmt::skip]
fn spelling(c: char) -> &'static str {
    match c {
        'α' => "alpha", 'β' => "beta", 'δ' => "delta", 'ε' => "eps", 'θ' => "theta", 'Θ' => "Theta",
        'λ' => "lambda", 'π' => "pi", 'ρ' => "rho", 'σ' => "sigma", 'Σ' => "Sigma", 'ψ' => "psi", 'é' => "e",
        '\u{302}' => "^", '\u{304}' => "_bar", 'ₐ' => "_a", 'ₙ' => "_n", 'ⱼ' => "_j", 'ᵢ' => "_i",
        'ᵃ' => "^a", 'ᵅ' => "^alpha", 'ᵈ' => "^d", '′' | '’' => "'",
        '½' => "1/2", '¼' => "1/4", '⅛' => "1/8", '√' => "sqrt", '∫' => "int ", '∝' => "~", '≈' => "~",
        '≤' => "<=", '≥' => ">=", '±' => "+-", '×' => "x", '÷' => "/", '∞' => "inf", '‖' => "||",
        '−' | '–' | '─' | '╌' | '┄' => "-", '·' => "*", '…' => "...", '┈' | '┊' | '▱' => ".",
        '←' | '‹' | '◂' => "<", '→' | '›' | '▸' => ">", '↑' | '▴' => "^", '↓' | '▾' => "v",
        '│' | '∣' => "|", '┤' | '┬' | '└' | '╭' | '╮' | '╰' | '╯' => "+", '━' => "=",
        '●' => "o", '◆' => "@", '░' => ":", '▒' => "=", '▓' => "%", '█' | '▰' | '▌' => "#",
        '┴' => "'", '┻' => "!", '▏' | '▎' | '▍' => "|", '▋' | '▊' | '▉' => "#",
        '†' => "*", 'φ' => "phi", '✓' => "+", '✗' => "!",
        _ => "?",
    }
}

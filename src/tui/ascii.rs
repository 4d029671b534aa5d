//! The screen's symbols, spelled out for terminals that lack them.

/// Every character outside ASCII is replaced; one with no spelling becomes '?'.
pub fn spell(text: &str) -> String {
    let mut spelled = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if c.is_ascii() => spelled.push(c),
            '₀'..='₉' => spelled.push(char::from(b'0' + (c as u32 - '₀' as u32) as u8)),
            _ => spelled.push_str(spelling(c)),
        }
    }
    spelled
}

#[rustfmt::skip]
fn spelling(c: char) -> &'static str {
    match c {
        'α' => "alpha", 'β' => "beta", 'δ' => "delta", 'ε' => "eps", 'θ' => "theta", 'Θ' => "Theta",
        'λ' => "lambda", 'π' => "pi", 'ρ' => "rho", 'σ' => "sigma", 'ψ' => "psi", 'é' => "e",
        '\u{302}' => "^", '\u{304}' => "_bar", 'ₐ' => "_a", 'ₙ' => "_n", 'ⱼ' => "_j", 'ᵢ' => "_i",
        '²' => "^2", 'ᵅ' => "^alpha", 'ᵈ' => "^d", '⁻' => "^-", 'ʰ' => "h", '′' | '’' => "'",
        '½' => "1/2", '¼' => "1/4", '⅛' => "1/8", '√' => "sqrt", '∫' => "int ", '∝' => "~", '≈' => "~",
        '≤' => "<=", '≥' => ">=", '±' => "+-", '×' => "x", '÷' => "/", '∞' => "inf", '‖' => "||",
        '−' | '–' | '─' | '╌' | '┄' => "-", '·' => "*", '…' => "...", '┈' | '┊' | '▱' => ".",
        '←' | '‹' | '◂' => "<", '→' | '›' | '▸' => ">", '↑' | '▴' => "^", '↓' | '▾' => "v",
        '│' | '∣' => "|", '┤' | '┬' | '└' | '╭' | '╮' | '╰' | '╯' => "+", '━' => "=",
        '●' => "o", '◆' => "@", '░' => ":", '▒' => "=", '▓' => "%", '█' | '▰' | '▌' => "#",
        '✓' => "+", '✗' => "!",
        _ => "?",
    }
}

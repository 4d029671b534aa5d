//! Words as a shell quotes and splits them.

use crate::contract::printable;
use std::ffi::OsStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shell {
    /// sh, bash, zsh and fish.
    Posix,
    /// cmd.exe. PowerShell reads the same, unless a word holds `$`, a backtick, a quote or two `%`.
    Windows,
}

impl Shell {
    pub const NATIVE: Self = if cfg!(windows) {
        Self::Windows
    } else {
        Self::Posix
    };

    /// With `only_ascii`, a POSIX shell gets every other character as its bytes.
    pub fn quote(self, word: &OsStr, only_ascii: bool) -> String {
        match self {
            Self::Posix => for_posix(word, only_ascii),
            Self::Windows => for_cmd(&printable(&word.to_string_lossy())),
        }
    }

    /// The words of a flag's or a variable's value, unless a quote is never closed.
    /// On Windows a backslash belongs to a path, and escapes nothing.
    pub fn split(self, text: &str) -> Option<Vec<String>> {
        if self == Self::Posix {
            return shlex::split(text);
        }
        // No argument or variable holds a NUL.
        let words = shlex::split(&text.replace('\\', "\0"))?;
        Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
    }

    /// The text that [`Self::split`] reads as these words.
    pub fn join<'a>(self, words: impl Iterator<Item = &'a OsStr>) -> String {
        let quote = |word: &OsStr| match (self, word.to_string_lossy()) {
            (Self::Posix, _) => for_posix(word, false),
            (_, text) if is_plain_on_windows(&text) => text.into(),
            (_, text) => format!("'{}'", text.replace('\'', r#"'"'"'"#)),
        };
        Vec::from_iter(words.map(quote)).join(" ")
    }
}

/// shlex would quote every NAME=VALUE, which a shell leaves alone after the command's name.
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_=.,/:".contains(&byte)
}

fn is_plain_on_windows(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| is_plain(byte) || byte == b'\\')
}

fn for_posix(word: &OsStr, only_ascii: bool) -> String {
    let can_be_shown = |text: &&str| printable(text) == *text && (text.is_ascii() || !only_ascii);
    match word.to_str().filter(can_be_shown) {
        Some(text) if !text.is_empty() && text.bytes().all(is_plain) => text.into(),
        Some(text) => shlex::try_quote(text).unwrap_or_default().into(),
        None => {
            // Every shell has printf, but $(…) drops final newlines, for which there is only $'…'.
            let bytes = word.as_encoded_bytes();
            let newlines = bytes
                .iter()
                .rev()
                .take_while(|&&byte| byte == b'\n')
                .count();
            let spell = |&byte: &u8| match is_plain(byte) {
                true => char::from(byte).into(),
                false => format!(r"\0{byte:03o}"),
            };
            let spelled: String = bytes[..bytes.len() - newlines].iter().map(spell).collect();
            format!(r#""$(printf %b '{spelled}')""#) + &r"$'\n'".repeat(newlines)
        }
    }
}

fn for_cmd(text: &str) -> String {
    if is_plain_on_windows(text) {
        return text.into();
    }
    // Backslashes are doubled only before a quote. A doubled quote keeps cmd.exe inside the quotes.
    let doubled = |part: &str| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]);
    let quoted = |part: &str| {
        let pieces = Vec::from_iter(part.split('"').map(doubled));
        format!("\"{}\"", pieces.join("\"\""))
    };
    if text.matches('%').count() < 2 {
        return quoted(text);
    }
    // cmd.exe expands %NAME% even inside quotes.
    Vec::from_iter(text.split('%').map(quoted)).join("^%")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cmd_gets_double_quotes() {
        for (word, expected) in [
            (r"--model=C:\models\a.model", r"--model=C:\models\a.model"),
            (r"--data=My Data\it's.csv", r#""--data=My Data\it's.csv""#),
            ("kl <= d/n & x^2", r#""kl <= d/n & x^2""#),
            (r"a b\", r#""a b\\""#),
            (r#"5\" "tall""#, r#""5\\"" ""tall""""#),
            ("95%", r#""95%""#),
            ("a%PATH%b", r#""a"^%"PATH"^%"b""#),
            ("", r#""""#),
        ] {
            assert_eq!(Shell::Windows.quote(word.as_ref(), false), expected);
        }
    }

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let split = |text| Shell::Windows.split(text).unwrap();
        assert_eq!(split(r"C:\bin\vim.exe -n"), [r"C:\bin\vim.exe", "-n"]);
        assert_eq!(
            split(r#""\\host\O'Neil\VS Code\code" --wait"#),
            [r"\\host\O'Neil\VS Code\code", "--wait"]
        );
    }

    #[test]
    fn joined_words_split_again() {
        let words = [r"a\b", r"it's a\", "\"$x\" #", "", "größe"];
        for shell in [Shell::Posix, Shell::Windows] {
            let text = shell.join(words.iter().map(OsStr::new));
            assert_eq!(shell.split(&text).unwrap(), words);
        }
    }
}

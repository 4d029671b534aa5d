//! The error for anything that the user can put right.

/// Bad input. Its message is one line that names the cause, and is safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
    excerpt: Vec<String>,
}

impl InputError {
    /// An error with this message. Control characters in it are replaced.
    pub fn new(message: impl AsRef<str>) -> Self {
        Self {
            message: printable(message.as_ref()),
            excerpt: Vec::new(),
        }
    }

    /// The same error with a line of a file, and a caret under the place.
    pub(crate) fn with_excerpt(self, lines: [String; 2]) -> Self {
        Self {
            excerpt: lines.map(|line| printable(&line)).into(),
            ..self
        }
    }

    /// The lines to show under the message, unwrapped. Only a mistake in a model file has any.
    pub fn excerpt(&self) -> &[String] {
        &self.excerpt
    }

    /// The error for a name that is not among `choices`, with the nearest one.
    pub(crate) fn unknown<'a>(
        kind: &str,
        name: &str,
        choices: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let choices: Vec<&str> = choices.into_iter().collect();
        let name: String = name.chars().take(60).collect();
        let likeness = |choice: &&str| {
            let likeness = strsim::jaro_winkler(&name.to_lowercase(), &choice.to_lowercase());
            (likeness * 1e6) as u32
        };
        let nearest = choices.iter().copied().rev().max_by_key(likeness);
        let advice = match (nearest, choices.len()) {
            (None, _) => "there are none".into(),
            (Some(nearest), ..=24) => {
                format!(
                    "did you mean '{nearest}'? The choices are {}",
                    choices.join(", ")
                )
            }
            (Some(nearest), _) => format!("did you mean '{nearest}'?"),
        };
        Self::new(format!("unknown {kind} '{name}': {advice}"))
    }

    /// The same error, after the place where it arose.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        Self {
            message: printable(&format!("{place}: {self}")),
            ..self
        }
    }
}

/// The one of `choices` that is called `name`, whatever the letter case.
pub(crate) fn choose<T: Copy>(
    kind: &str,
    name: &str,
    choices: &[T],
    name_of: impl Fn(T) -> &'static str,
) -> Result<T, InputError> {
    let named = |choice: &T| name_of(*choice).eq_ignore_ascii_case(name.trim());
    let found = choices.iter().copied().find(named);
    found.ok_or_else(|| InputError::unknown(kind, name, choices.iter().map(|&c| name_of(c))))
}

/// Users' text with nothing in it that a terminal would act on.
pub(crate) fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    };
    text.chars().map(replace).collect()
}

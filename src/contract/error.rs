//! The error for anything that the user can put right.

/// Bad input. Its message is one line that names the cause, and is safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
    excerpt: Vec<String>,
    /// The name that a model file uses and never declares, if that is the mistake.
    undeclared: Option<String>,
}

impl InputError {
    /// An error with this message. Control characters in it are replaced.
    pub fn new(message: impl AsRef<str>) -> Self {
        Self {
            message: printable(message.as_ref()),
            excerpt: Vec::new(),
            undeclared: None,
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

    /// The error for a name that is not among `choices`, with the one that it may be a slip for.
    pub(crate) fn unknown<'a>(
        kind: &str,
        name: &str,
        choices: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let choices: Vec<&str> = choices.into_iter().collect();
        let name: String = name.chars().take(60).collect();
        let listed = choices.join(", ");
        let advice = match (misspelt(&name, choices.iter().copied()), choices.len()) {
            (_, 0) => "there are none".into(),
            (Some(near), ..=24) => format!("did you mean '{near}'? The choices are {listed}"),
            (Some(near), _) => format!("did you mean '{near}'?"),
            (None, ..=24) => format!("the choices are {listed}"),
            (None, count) => format!(
                "the choices are {} and {} more",
                choices[..20].join(", "),
                count - 20
            ),
        };
        Self::new(format!("unknown {kind} '{name}': {advice}"))
    }

    pub(crate) fn with_undeclared(self, undeclared: Option<String>) -> Self {
        Self { undeclared, ..self }
    }

    /// If the name that is not declared `is_column` of a table, says so in place of any guess.
    pub(crate) fn knowing_columns(mut self, is_column: impl FnOnce(&str) -> bool) -> Self {
        if let Some(name) = self.undeclared.take().filter(|name| is_column(name))
            && let Some((start, _)) = self.message.split_once(&format!("'{name}': "))
        {
            self.message = format!(
                "{start}'{name}': it is a column of the table, so declare it with `input {name}`"
            );
        }
        self
    }

    /// The same error, with more words after it.
    pub(crate) fn noting(self, more: impl std::fmt::Display) -> Self {
        Self {
            message: printable(&format!("{self}, {more}")),
            ..self
        }
    }

    /// The same error, after the place where it arose.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        Self {
            message: printable(&format!("{place}: {self}")),
            ..self
        }
    }
}

/// The first of the nearest `choices`, if `name` is within a slip of it: one letter wrong, missing,
/// extra or swapped, or two in a long name. Any digits in it must agree, since they carry meaning.
pub(crate) fn misspelt<'a>(
    name: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace('-', "_");
    let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit));
    let slips = |choice: &&str| strsim::osa_distance(&plain(name), &plain(choice));
    let is_near = |choice: &&str| {
        let allowed = match name.chars().count().max(choice.chars().count()) {
            ..=1 => 0,
            2..=8 => 1,
            _ => 2,
        };
        let [own, other] = [name, choice].map(digits);
        slips(choice) <= allowed && (own == other || own.is_empty())
    };
    choices.into_iter().filter(is_near).min_by_key(slips)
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

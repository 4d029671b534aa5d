//! The user's own editor, on the file of the running model.

use super::terminal;
use crate::contract::InputError;
use crate::scene::Shell;
use std::io;
use std::path::Path;
use std::process::Command;

const FALLBACK: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Waits for it to end. The outer error is the terminal's, and the inner one the editor's.
pub fn edit(path: &Path) -> io::Result<Result<(), InputError>> {
    let given = |name| {
        std::env::var(name)
            .ok()
            .filter(|value| !value.trim().is_empty())
    };
    let editor = ["VISUAL", "EDITOR"].into_iter().find_map(given);
    let editor = editor.unwrap_or(FALLBACK.into());
    // A path may hold spaces, and a command may have flags, as `code --wait` has.
    let words = Shell::NATIVE
        .split(&editor)
        .filter(|words| !words.is_empty() && !Path::new(&editor).is_file());
    let words = words.unwrap_or(vec![editor.clone()]);
    let program = Path::new(&words[0]);
    // By itself Windows looks only for an .exe, and `code` is code.cmd.
    #[cfg(windows)]
    let program = which::which(program).unwrap_or(program.into());
    let mut command = Command::new(program);
    // With ./ before it, no name is taken for a flag.
    command.args(&words[1..]).arg(Path::new(".").join(path));
    let cause = match terminal::lend(|| command.status())? {
        Ok(status) if status.success() => return Ok(Ok(())),
        Ok(status) => format!("the editor '{editor}' failed ({status})"),
        Err(error) => format!("cannot run the editor '{editor}': {error}; set EDITOR to yours"),
    };
    Ok(Err(InputError::new(cause)))
}

//! The terminal: taking it over, giving it back, and its signals.

use super::message::Message;
use crate::contract::InputError;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{EndSynchronizedUpdate, EnterAlternateScreen, enable_raw_mode};
use crossterm::{cursor, execute};
use ratatui::layout::Size;
use std::io::{self, IsTerminal, stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);
static IS_LENT: AtomicBool = AtomicBool::new(false);
/// Whether the next SIGTSTP is the one that [`suspend`] sent.
#[cfg(unix)]
static IS_OWN_STOP: AtomicBool = AtomicBool::new(false);

/// Refuses a terminal on which the explorer cannot draw.
pub fn check() -> Result<(), InputError> {
    let lack = if !io::stdin().is_terminal() || !stdout().is_terminal() {
        ""
    } else if std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        " that can move its cursor, and TERM=dumb says that this one cannot"
    } else {
        return Ok(());
    };
    Err(InputError::new(format!(
        "the explorer needs a terminal{lack}; `mib-tui run` prints the numbers, and `mib-tui plot` draws them"
    )))
}

/// A serial line, or a container's new terminal, reports 0×0.
pub fn size() -> Size {
    let (width, height) = crossterm::terminal::size().unwrap_or_default();
    let or = |side: u16, usual: u16| if side == 0 { usual } else { side };
    Size::new(or(width, 80), or(height, 24))
}

pub fn take_over() -> io::Result<()> {
    IS_TAKEN.store(true, Ordering::SeqCst);
    enable_raw_mode()?;
    // An old Windows console has no bracketed paste.
    let _ = execute!(stdout(), EnableBracketedPaste);
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)
}

/// Does nothing the second time. Errors are ignored, since the terminal may be gone.
pub fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(
            stdout(),
            // A panic on another thread can come in the middle of a frame.
            EndSynchronizedUpdate,
            DisableMouseCapture,
            cursor::Show,
            DisableBracketedPaste
        );
        #[cfg(unix)]
        super::reader::await_replies();
        let _ = ratatui::try_restore();
    }
}

/// Lets the terminal select text, or takes the mouse back.
pub fn capture_mouse(is_captured: bool) -> io::Result<()> {
    if is_captured {
        execute!(stdout(), EnableMouseCapture)
    } else {
        execute!(stdout(), DisableMouseCapture)
    }
}

/// Makes a panic on any thread restore the terminal, print its report and end the process.
pub fn leave_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        // The lock keeps another thread from drawing over the report.
        let _screen = stdout().lock();
        give_back();
        report(info);
        std::process::exit(101);
    }));
}

/// 128 plus the number of SIGHUP.
pub const HANG_UP: u8 = 129;

#[cfg(unix)]
pub fn listen_to_signals(messages: Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH])?;
    std::thread::spawn(move || {
        for signal in &mut signals {
            let _ = messages.send(match signal {
                // Keys that the editor does not catch signal us too.
                SIGINT | SIGQUIT if IS_LENT.load(Ordering::SeqCst) => continue,
                SIGTSTP if IS_LENT.load(Ordering::SeqCst) => {
                    let _ = signal_hook::low_level::emulate_default_handler(SIGTSTP);
                    continue;
                }
                SIGTSTP if IS_OWN_STOP.swap(false, Ordering::SeqCst) => continue,
                SIGTSTP => Message::Suspend,
                SIGWINCH => Message::Input(crossterm::event::Event::Resize(0, 0)),
                _ => Message::Leave(128 + signal as u8),
            });
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn listen_to_signals(_messages: Sender<Message>) -> io::Result<()> {
    Ok(())
}

/// Gives the terminal to another program, for as long as `run` takes.
pub fn lend<T>(run: impl FnOnce() -> T) -> io::Result<T> {
    IS_LENT.store(true, Ordering::SeqCst);
    give_back();
    let outcome = run();
    let taken = take_over();
    IS_LENT.store(false, Ordering::SeqCst);
    taken.map(|()| outcome)
}

/// Stops the process until the shell continues it. For Ctrl-Z the `whole_job` is stopped, as the
/// terminal would do: the shell may be waiting for a wrapper such as `cargo run`.
#[cfg(unix)]
pub fn suspend(whole_job: bool) -> io::Result<()> {
    give_back();
    if whole_job {
        IS_OWN_STOP.store(true, Ordering::SeqCst);
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
    }
    signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
    take_over()
}

#[cfg(not(unix))]
pub fn suspend(_whole_job: bool) -> io::Result<()> {
    Ok(())
}

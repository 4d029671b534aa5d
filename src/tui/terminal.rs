//! The terminal: taking it over, giving it back, and the threads that listen to it.

use super::job::Report;
use crate::model::InputError;
use crate::scene::Scene;
use crossterm::event::{
    DisableMouseCapture, EnableMouseCapture, Event, KeyEventKind, MouseEventKind,
};
use crossterm::terminal::{EnterAlternateScreen, enable_raw_mode};
use crossterm::{cursor, execute};
use std::io::{self, stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

/// Everything that wakes the main thread.
pub enum Message {
    Input(Event),
    Report(u64, Box<Report>),
    /// The outcome of writing a file.
    Written(Result<String, String>),
    Opened(Box<Result<Scene, InputError>>),
    Suspend,
    /// With this exit code.
    Leave(u8),
}

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub fn take_over() -> io::Result<()> {
    IS_TAKEN.store(true, Ordering::SeqCst);
    enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)
}

/// Does nothing the second time. Errors are ignored, since the terminal may be gone.
pub fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(stdout(), DisableMouseCapture, cursor::Show);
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

/// The thread is never joined: after a hang-up, crossterm's read can spin for ever.
pub fn listen_to_input(messages: Sender<Message>) {
    std::thread::spawn(move || {
        while let Ok(event) = crossterm::event::read() {
            let is_noise = match &event {
                Event::Key(key) => key.kind == KeyEventKind::Release,
                Event::Mouse(mouse) => mouse.kind == MouseEventKind::Moved,
                _ => false,
            };
            if !is_noise && messages.send(Message::Input(event)).is_err() {
                return;
            }
        }
        let _ = messages.send(Message::Leave(HANG_UP));
    });
}

/// 128 plus the number of SIGHUP.
pub const HANG_UP: u8 = 129;

#[cfg(unix)]
pub fn listen_to_signals(messages: Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    std::thread::spawn(move || {
        for signal in &mut signals {
            let _ = messages.send(if signal == SIGTSTP {
                Message::Suspend
            } else {
                Message::Leave(128 + signal as u8)
            });
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn listen_to_signals(_messages: Sender<Message>) -> io::Result<()> {
    Ok(())
}

/// Stops the process until the shell continues it.
pub fn suspend() -> io::Result<()> {
    give_back();
    #[cfg(unix)]
    signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
    take_over()
}

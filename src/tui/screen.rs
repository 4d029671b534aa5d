//! Frames on their way to the terminal.

use super::dialog::Dialog;
use super::state::State;
use super::{terminal, view};
use crossterm::cursor::MoveTo;
use crossterm::style::Print;
use crossterm::terminal::{BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate};
use crossterm::{execute, queue};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::{Position, Rect};
use ratatui::{Terminal, TerminalOptions, Viewport};
use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;

pub struct Screen {
    /// Dropping it prints to standard error if the terminal is dead, which can panic.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    /// What the terminal shows, unless it is to be drawn anew.
    shown: Option<Shown>,
}

struct Shown {
    area: Rect,
    has_mouse: bool,
    command: Option<(u16, String)>,
}

impl Screen {
    pub fn new() -> io::Result<Self> {
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        // The size is ours to give, since a terminal may not know its own.
        let viewport = Viewport::Fixed(Rect::ZERO);
        let terminal = Terminal::with_options(backend, TerminalOptions { viewport })?;
        Ok(Self {
            terminal: ManuallyDrop::new(terminal),
            shown: None,
        })
    }

    /// Another program has used the terminal, or it has changed its size.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn draw(&mut self, state: &mut State) -> io::Result<()> {
        let area = Rect::from((Position::ORIGIN, state.size));
        let before = self.shown.take().filter(|shown| shown.area == area);
        let has_mouse = !matches!(state.dialog, Some(Dialog::Command));
        if before
            .as_ref()
            .is_none_or(|shown| shown.has_mouse != has_mouse)
        {
            terminal::capture_mouse(has_mouse)?;
        }
        // A terminal that knows these marks never shows half a frame.
        queue!(self.terminal.backend_mut(), BeginSynchronizedUpdate)?;
        if before.is_none() {
            self.terminal.resize(area)?;
        }
        self.terminal
            .draw(|frame| state.drawn = view::draw(state, frame.buffer_mut()))?;
        let (out, command) = (self.terminal.backend_mut(), state.drawn.command.take());
        // Written again in one piece, the terminal wraps it, and so copies it as one line.
        if let Some((row, text)) = &command
            && before.is_none_or(|shown| shown.command != command)
        {
            queue!(
                out,
                MoveTo(0, *row),
                Clear(ClearType::FromCursorDown),
                Print(text)
            )?;
        }
        self.shown = Some(Shown {
            area,
            has_mouse,
            command,
        });
        execute!(out, EndSynchronizedUpdate)
    }
}

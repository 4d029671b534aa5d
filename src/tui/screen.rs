//! Frames on their way to the terminal.

use super::dialog::Dialog;
use super::graphics::{Graphics, Painting};
use super::hold::Hold;
use super::state::State;
use super::{terminal, view};
use crossterm::cursor::{Hide, MoveTo};
use crossterm::style::Print;
use crossterm::terminal::{BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate};
use crossterm::{execute, queue};
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::{Terminal, TerminalOptions, Viewport};
use std::io::{self, BufWriter, Stdout, Write};
use std::mem::ManuallyDrop;
use std::time::Instant;

pub struct Screen {
    /// Dropping it prints to standard error if the terminal is dead, which can panic.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    pub graphics: Graphics,
    pub hold: Hold,
    /// What the terminal shows, unless it is to be drawn anew.
    shown: Option<LastFrame>,
}

struct LastFrame {
    area: Rect,
    has_mouse: bool,
    command: Option<(u16, String)>,
    /// How many of the frame's hits are those of its text.
    text_hits: usize,
}

impl Screen {
    pub fn new(graphics: Graphics) -> io::Result<Self> {
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        // The size is ours to give, since a terminal may not know its own.
        let viewport = Viewport::Fixed(Rect::ZERO);
        let terminal = Terminal::with_options(backend, TerminalOptions { viewport })?;
        Ok(Self {
            terminal: ManuallyDrop::new(terminal),
            graphics,
            hold: Hold::default(),
            shown: None,
        })
    }

    /// Removes the images, and makes the next frame a whole one.
    pub fn forget(&mut self) -> io::Result<()> {
        self.shown = None;
        let out = self.terminal.backend_mut();
        self.graphics.want(Vec::new(), Default::default(), out)?;
        out.flush()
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
            queue!(
                self.terminal.backend_mut(),
                Hide,
                Print(self.graphics.questions())
            )?;
            self.terminal.resize(area)?;
        }
        state.has_pixels = self.graphics.protocol().is_some();
        let buffer = self.terminal.current_buffer_mut();
        compose(state, buffer);
        self.hold.apply(state, buffer, Instant::now());
        let pictures = std::mem::take(&mut state.drawn.pictures);
        self.graphics
            .want(pictures, state.theme, self.terminal.backend_mut())?;
        self.terminal.flush()?;
        self.terminal.swap_buffers();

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
        self.shown = Some(LastFrame {
            area,
            has_mouse,
            command,
            text_hits: state.drawn.hits.len(),
        });
        state.drawn.hits.extend(self.graphics.hits());
        execute!(out, EndSynchronizedUpdate)
    }

    pub fn show(&mut self, painting: Painting, state: &mut State) -> io::Result<()> {
        let out = self.terminal.backend_mut();
        queue!(out, BeginSynchronizedUpdate)?;
        self.graphics.show(painting, out)?;
        if let Some(shown) = &self.shown {
            state.drawn.hits.truncate(shown.text_hits);
            state.drawn.hits.extend(self.graphics.hits());
        }
        execute!(out, EndSynchronizedUpdate)
    }
}

/// Draws the state. Text cannot lie over an image, so under a dialog the charts are text too.
fn compose(state: &mut State, buffer: &mut Buffer) {
    let mut drawn = view::draw(state, buffer);
    let mut cells = drawn
        .pictures
        .iter()
        .flat_map(|picture| picture.area.positions());
    if cells.any(|cell| buffer[cell] != Cell::EMPTY) {
        state.has_pixels = false;
        buffer.reset();
        drawn = view::draw(state, buffer);
    }
    state.drawn = drawn;
}

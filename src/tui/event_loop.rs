//! The main thread: it blocks on one channel, updates the state and draws.

use super::dialog::Dialog;
use super::effect::Effect;
use super::files::{self, Writing};
use super::state::State;
use super::terminal::{self, HANG_UP, Message};
use super::theme::Theme;
use super::view;
use super::worker::Workers;
use crate::model::InputError;
use crate::models::Catalogue;
use crate::scene::{Scene, Stop};
use color_eyre::Result;
use crossterm::event::Event;
use crossterm::terminal::{BeginSynchronizedUpdate, EndSynchronizedUpdate};
use crossterm::{execute, queue};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// After a key, results get this long to arrive, so that a quick model never shows an empty chart.
const GRACE: Duration = Duration::from_millis(4);
/// Results that stream in are drawn at most this often.
const REFRESH: Duration = Duration::from_millis(33);
/// How often to check that the terminal is still there.
const WATCH: Duration = Duration::from_secs(1);
/// How long leaving waits for a file that is being written.
const LAST_WRITES: Duration = Duration::from_secs(3);

/// How the explorer ended.
pub struct Exit {
    pub code: u8,
    /// Files that were asked for and not written.
    pub abandoned: Vec<PathBuf>,
}

/// Runs the explorer on `scene`, or on the `tour` if it has stops.
pub fn explore(models: &Catalogue, scene: Scene, tour: Vec<Stop>, theme: Theme) -> Result<Exit> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        let advice = "the explorer needs a terminal; `mib-tui run` prints the numbers, and `mib-tui plot` draws them";
        return Err(InputError::new(advice).into());
    }
    let (sender, messages) = channel();
    terminal::listen_to_signals(sender.clone())?;
    terminal::leave_on_panic();
    let mut state = State::new(models, scene, theme, crossterm::terminal::size()?.into());
    if !tour.is_empty() {
        state.start_tour(tour);
    }
    state.follow();
    // Dropping ratatui's terminal prints to standard error if the terminal is dead, which can panic.
    let screen = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(
        BufWriter::with_capacity(1 << 16, io::stdout()),
    ))?);
    let workers = Workers::new(sender.clone());
    let mut explorer = Explorer {
        state,
        screen,
        workers,
        sender,
        messages,
        writing: Vec::new(),
        has_mouse: true,
    };
    let outcome = terminal::take_over()
        .map_err(Into::into)
        .and_then(|()| explorer.run());
    terminal::give_back();
    let code = if io::stdin().is_terminal() {
        outcome?
    } else {
        HANG_UP
    };
    let (deadline, mut writing) = (Instant::now() + LAST_WRITES, explorer.writing);
    while writing.iter().any(|file| !file.thread.is_finished()) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    writing.retain(|file| !file.thread.is_finished());
    Ok(Exit {
        code,
        abandoned: writing.into_iter().map(|file| file.path).collect(),
    })
}

struct Explorer {
    state: State,
    screen: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    workers: Workers,
    sender: Sender<Message>,
    messages: Receiver<Message>,
    writing: Vec<Writing>,
    has_mouse: bool,
}

impl Explorer {
    fn run(&mut self) -> Result<u8> {
        terminal::listen_to_input(self.sender.clone());
        // When the next frame is due, and whether it answers the user.
        let mut due = Some((Instant::now() + GRACE, true));
        let mut last_frame = Instant::now();
        loop {
            self.workers.set_paused(self.state.is_paused);
            for (lane, job) in self.state.results.take_orders() {
                self.workers.assign(lane, job)?;
            }
            let now = Instant::now();
            let is_ready = |(time, is_answer)| {
                time <= now || (is_answer && !self.state.results.is_incomplete())
            };
            if due.is_some_and(is_ready) {
                self.draw()?;
                (due, last_frame) = (None, now);
            }
            let deadline = self.state.deadline();
            let wake = deadline
                .into_iter()
                .chain(due.map(|due| due.0))
                .min()
                .unwrap_or(now + WATCH);
            match self
                .messages
                .recv_timeout(wake.saturating_duration_since(Instant::now()))
            {
                Ok(message) => {
                    let is_answer = !matches!(message, Message::Report(..));
                    let time = if is_answer {
                        Instant::now() + GRACE
                    } else {
                        last_frame + REFRESH
                    };
                    due = Some(due.map_or((time, is_answer), |due| {
                        (due.0.min(time), due.1 || is_answer)
                    }));
                    if let Some(code) = self.dispatch(message)? {
                        return Ok(code);
                    }
                }
                Err(_) if !io::stdin().is_terminal() => return Ok(HANG_UP),
                Err(_) => {}
            }
            if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                self.state.tick(Instant::now());
                due = due.or(Some((Instant::now() + REFRESH, true)));
            }
        }
    }

    /// Some(exit code) to leave.
    fn dispatch(&mut self, message: Message) -> Result<Option<u8>> {
        let state = &mut self.state;
        let effect = match message {
            Message::Input(event) => state.handle(event, Instant::now()),
            Message::Suspend => Some(Effect::Suspend),
            Message::Leave(code) => return Ok(Some(code)),
            Message::Report(id, report) => {
                state.receive(id, *report);
                None
            }
            Message::Written(outcome) => {
                match outcome {
                    Ok(text) => state.inform(text),
                    Err(text) => state.complain(text),
                }
                None
            }
            Message::Opened(outcome) => {
                match *outcome {
                    Ok(scene) => state.open(scene),
                    Err(error) => state.complain(error),
                }
                state.follow();
                None
            }
        };
        match effect {
            Some(Effect::Quit) => return Ok(Some(0)),
            Some(Effect::Suspend) => {
                terminal::suspend()?;
                let (width, height) = crossterm::terminal::size()?;
                state.handle(Event::Resize(width, height), Instant::now());
                // Resizing clears the screen, so that the next frame is drawn whole.
                self.screen
                    .resize(ratatui::layout::Rect::new(0, 0, width, height))?;
                self.has_mouse = true;
            }
            Some(Effect::Write {
                file,
                path,
                may_replace,
            }) => {
                self.writing.extend(files::write(
                    state,
                    file,
                    path,
                    may_replace,
                    self.sender.clone(),
                ));
            }
            Some(Effect::Open(path)) => files::open(state, path, self.sender.clone()),
            None => {}
        }
        Ok(None)
    }

    fn draw(&mut self) -> Result<()> {
        let wants_mouse = !matches!(self.state.dialog, Some(Dialog::Command));
        if std::mem::replace(&mut self.has_mouse, wants_mouse) != wants_mouse {
            terminal::capture_mouse(wants_mouse)?;
        }
        let state = &mut self.state;
        // A terminal that knows these marks never shows half a frame.
        queue!(self.screen.backend_mut(), BeginSynchronizedUpdate)?;
        self.screen
            .draw(|frame| state.drawn = view::draw(state, frame.buffer_mut()))?;
        Ok(execute!(self.screen.backend_mut(), EndSynchronizedUpdate)?)
    }
}

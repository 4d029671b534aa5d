//! The main thread: it blocks on one channel, updates the state and draws.

use super::dialog::Dialog;
use super::effect::Effect;
use super::graphics::{Graphics, GraphicsChoice};
use super::message::Message;
use super::picker::Picker;
use super::screen::Screen;
use super::state::State;
use super::terminal::{self, HANG_UP};
use super::theme::Theme;
use super::watch::Watch;
use super::worker::Workers;
use super::{editor, files};
use crate::models::Catalogue;
use crate::scene::{Scene, Stop};
use color_eyre::Result;
use crossterm::event::Event;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// After a key, results get this long to arrive, so that a quick model never shows an empty chart.
const GRACE: Duration = Duration::from_millis(4);
/// Results that stream in are drawn at most this often.
const REFRESH: Duration = Duration::from_millis(33);
/// How often to check that the terminal is still there.
const WATCH: Duration = Duration::from_secs(1);
/// How long leaving waits for cancelled writes to clear their drafts away.
const LAST_WRITES: Duration = Duration::from_millis(300);

/// How the explorer ended.
pub struct Exit {
    pub code: u8,
    /// Files that were asked for and not written.
    pub abandoned: Vec<PathBuf>,
}

/// Runs the explorer on `scene`, or on the `tour` if it has stops.
pub fn explore(
    models: &Catalogue,
    scene: Scene,
    tour: Vec<Stop>,
    theme: Theme,
    graphics: GraphicsChoice,
) -> Result<Exit> {
    terminal::check()?;
    let (sender, messages) = channel();
    terminal::listen_to_signals(sender.clone())?;
    terminal::leave_on_panic();
    let mut state = State::new(models, scene, theme, terminal::size());
    if !tour.is_empty() {
        state.start_tour(tour);
    }
    state.follow();
    let paintings = sender.clone();
    let graphics = Graphics::new(graphics, theme, move |painting| {
        _ = paintings.send(Message::Painted(painting))
    });
    let mut explorer = Explorer {
        state,
        screen: Screen::new(graphics)?,
        workers: Workers::new(sender.clone()),
        watch: None,
        sender,
        messages,
    };
    let outcome = terminal::take_over()
        .map_err(Into::into)
        .and_then(|()| explorer.run());
    let _ = explorer.screen.forget();
    terminal::give_back();
    let code = if io::stdin().is_terminal() {
        outcome?
    } else {
        HANG_UP
    };
    Ok(Exit {
        code,
        abandoned: explorer.abandon_writes(),
    })
}

struct Explorer {
    state: State,
    screen: Screen,
    workers: Workers,
    watch: Option<Watch>,
    sender: Sender<Message>,
    messages: Receiver<Message>,
}

impl Explorer {
    fn run(&mut self) -> Result<u8> {
        super::input::listen(self.sender.clone());
        // When the next frame is due, and whether it answers the user.
        let mut due = Some((Instant::now() + GRACE, true));
        let mut last_frame = Instant::now();
        loop {
            self.watch_model_file();
            self.workers.set_paused(self.state.is_paused);
            for (lane, job) in self.state.results.take_orders() {
                self.workers.assign(lane, job)?;
            }
            let now = Instant::now();
            let is_ready = |(time, is_answer)| {
                time <= now || (is_answer && !self.state.results.is_incomplete())
            };
            let is_released = self.screen.hold.until.is_some()
                && !self.state.results.is_taking_shape(&self.state.scene);
            if is_released || due.is_some_and(is_ready) {
                self.screen.draw(&mut self.state)?;
                due = self.screen.hold.until.map(|time| (time, false));
                last_frame = now;
            }
            let deadline = self.state.deadline();
            let wake = deadline
                .into_iter()
                .chain(due.map(|due| due.0))
                .chain(self.watch.as_ref().map(|watch| watch.next_look))
                .min()
                .unwrap_or(now + WATCH);
            match self
                .messages
                .recv_timeout(wake.saturating_duration_since(Instant::now()))
            {
                Ok(Message::EndOfInput(ticket)) => _ = ticket.send(()),
                Ok(Message::Painted(painting)) => self.screen.show(painting, &mut self.state)?,
                Ok(message) => {
                    let is_answer = !matches!(message, Message::Report(..) | Message::Writing(..));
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
                // A write shows for how long it has run.
                Err(_) if !self.state.writes.pending.is_empty() => due = due.or(Some((now, false))),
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
            Message::Input(Event::Resize(..)) => {
                return self.redraw().map(|()| None);
            }
            Message::Input(event) => state.handle(event, Instant::now()),
            Message::Suspend => return self.suspend(false).map(|()| None),
            Message::Reply(reply) => {
                self.screen.graphics.hear(&reply, &mut state.theme);
                None
            }
            // Neither needs a frame, so the loop has dealt with them.
            Message::EndOfInput(_) | Message::Painted(_) => None,
            Message::Leave(code) => return Ok(Some(code)),
            Message::Report(id, report) => {
                state.receive(id, *report);
                None
            }
            Message::Writing(id, progress) => {
                state.writes.advance(id, progress);
                None
            }
            Message::Written(id, outcome) => state.finish_write(id, outcome),
            Message::Reloaded(of, read) => {
                if of == state.scene.scenario.model {
                    state.reload(read);
                }
                None
            }
            Message::Columns(path, names) => {
                state.dialog = Some(Dialog::Open(Picker::of_columns(path, names)));
                None
            }
            Message::Opened(outcome) => {
                match *outcome {
                    Ok(scene) => state.open(scene),
                    Err(mistake) if !mistake.excerpt().is_empty() => state.mistake = Some(mistake),
                    Err(error) => state.complain(error),
                }
                state.follow();
                None
            }
        };
        match effect {
            Some(Effect::Quit) if state.confirm_leaving() => return Ok(Some(0)),
            Some(Effect::SwitchGraphics) => {
                state.inform(self.screen.graphics.switch());
                self.redraw()?;
            }
            Some(Effect::Suspend) => self.suspend(true)?,
            Some(Effect::Write {
                file,
                path,
                may_replace,
            }) => {
                if let Some(path) =
                    files::write(state, file, path, may_replace, self.sender.clone())
                {
                    self.edit(&path)?;
                }
            }
            Some(Effect::Edit(path)) => self.edit(&path)?,
            Some(Effect::Open { path, response }) => {
                files::open(state, path, response, self.sender.clone())
            }
            Some(Effect::Quit) | None => {}
        }
        if let Some(Dialog::Open(picker)) = &mut self.state.dialog {
            picker.refresh(files::offers);
        }
        Ok(None)
    }

    /// Reloads the model if its file has been saved.
    fn watch_model_file(&mut self) {
        let (state, now) = (&mut self.state, Instant::now());
        let model = &state.scene.scenario.model;
        if !self.watch.as_ref().is_some_and(|watch| watch.is_of(model)) {
            // A mistake was in the file that is left.
            let left = std::mem::replace(&mut self.watch, Watch::of(model, now));
            state
                .mistake
                .take_if(|_| left.is_some() || self.watch.is_some());
        }
        if let Some(watch) = &mut self.watch
            && watch.look(now)
        {
            files::reload(
                state.scene.scenario.clone(),
                watch.path.clone(),
                self.sender.clone(),
            );
        }
    }

    fn edit(&mut self, path: &Path) -> Result<()> {
        self.screen.forget()?;
        if let Err(error) = editor::edit(path)? {
            self.state.complain(error);
        }
        self.redraw()
    }

    fn suspend(&mut self, whole_job: bool) -> Result<()> {
        self.screen.forget()?;
        terminal::suspend(whole_job)?;
        self.redraw()
    }

    /// Makes the next frame a whole one, at the size that the terminal has now.
    fn redraw(&mut self) -> Result<()> {
        let size = terminal::size();
        self.state
            .handle(Event::Resize(size.width, size.height), Instant::now());
        Ok(self.screen.forget()?)
    }

    /// Cancels what is being written, and returns the paths that were left unwritten.
    fn abandon_writes(&mut self) -> Vec<PathBuf> {
        let (writes, deadline) = (&mut self.state.writes, Instant::now() + LAST_WRITES);
        while writes.cancel_latest() {}
        let mut abandoned = Vec::new();
        while !writes.pending.is_empty()
            && let Some(left) = deadline.checked_duration_since(Instant::now())
        {
            if let Ok(Message::Written(id, outcome)) = self.messages.recv_timeout(left) {
                abandoned.extend(writes.finish(id).filter(|_| outcome.is_err()));
            }
        }
        abandoned.extend(writes.pending.drain(..).map(|write| write.path));
        abandoned
    }
}

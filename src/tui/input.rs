//! The one thread that reads the terminal. It is never joined, since a read cannot be called off.

use super::message::Message;
use super::terminal::HANG_UP;
use crossterm::event::{Event, KeyEventKind, MouseEventKind};
use std::sync::mpsc::{Sender, channel};

pub fn listen(messages: Sender<Message>) {
    std::thread::spawn(move || {
        let mut source = Source::default();
        while let Some(batch) = source.next() {
            let mut batch = batch
                .into_iter()
                .filter(|message| !is_noise(message))
                .peekable();
            if batch.peek().is_none() {
                continue;
            }
            // Nothing more is read until these are handled, since one may lend the terminal to an editor.
            let (ticket, handled) = channel();
            for message in batch.chain([Message::EndOfInput(ticket)]) {
                let _ = messages.send(message);
            }
            if handled.recv().is_err() {
                return;
            }
        }
        let _ = messages.send(Message::Leave(HANG_UP));
    });
}

fn is_noise(message: &Message) -> bool {
    match message {
        Message::Input(Event::Key(key)) => key.kind == KeyEventKind::Release,
        Message::Input(Event::Mouse(mouse)) => mouse.kind == MouseEventKind::Moved,
        _ => false,
    }
}

#[cfg(unix)]
#[derive(Default)]
struct Source(super::decoder::Decoder);

#[cfg(unix)]
impl Source {
    /// None once the terminal is gone.
    fn next(&mut self) -> Option<Vec<Message>> {
        use super::decoder::Heard;
        let (stdin, mut bytes) = (std::io::stdin(), [0; 4096]);
        let count = rustix::io::retry_on_intr(|| rustix::io::read(&stdin, &mut bytes));
        self.0
            .feed(&bytes[..count.ok().filter(|&count| count > 0)?]);
        // A reply or an arrow key can be cut after its first byte, which alone is Esc.
        let goes_on = |_| {
            std::thread::sleep(std::time::Duration::from_millis(1));
            rustix::io::ioctl_fionread(&stdin).is_ok_and(|waiting| waiting > 0)
        };
        if self.0.is_undecided() && !(0..ESCAPE_MILLISECONDS).any(goes_on) {
            self.0.pause();
        }
        let message = |heard| match heard {
            Heard::Event(event) => Message::Input(event),
            Heard::Reply(reply) => Message::Reply(reply),
        };
        Some(self.0.heard.drain(..).map(message).collect())
    }
}

/// Under a frame, so that Esc is answered like any other key.
#[cfg(unix)]
const ESCAPE_MILLISECONDS: usize = 8;

#[cfg(not(unix))]
#[derive(Default)]
struct Source;

#[cfg(not(unix))]
impl Source {
    fn next(&mut self) -> Option<Vec<Message>> {
        Some(vec![Message::Input(crossterm::event::read().ok()?)])
    }
}

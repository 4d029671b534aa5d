//! The one thread that reads the terminal. It is never joined, since a read cannot be called off.

use super::message::Message;
use super::terminal::HANG_UP;
use crossterm::event::{Event, KeyEventKind, MouseEventKind};
use std::sync::mpsc::{Sender, channel};

pub fn listen(messages: Sender<Message>) {
    std::thread::spawn(move || {
        while let Some(batch) = next_batch() {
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

/// None once the terminal is gone.
#[cfg(unix)]
fn next_batch() -> Option<Vec<Message>> {
    use super::decoder::Heard;
    let message = |heard| match heard {
        Heard::Event(event) => Message::Input(event),
        Heard::Reply(reply) => Message::Reply(reply),
    };
    Some(super::reader::next()?.into_iter().map(message).collect())
}

#[cfg(not(unix))]
fn next_batch() -> Option<Vec<Message>> {
    Some(vec![Message::Input(crossterm::event::read().ok()?)])
}

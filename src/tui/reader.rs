//! Reading a Unix terminal, which may still owe us replies.

use super::decoder::{Decoder, Heard};
use rustix::io::{ioctl_fionread, read, retry_on_intr};
use std::io::stdin;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// How long a lone ESC waits for more. It is under a frame, so that Esc is answered like any other key.
const ESCAPE_WAIT: Duration = Duration::from_millis(8);
/// The longest wait for replies that are owed: after a lone ESC, and before giving the terminal back.
const REPLY_WAIT: Duration = Duration::from_secs(1);
/// A terminal that has been silent for this long will never answer.
const OWED_FOR: Duration = Duration::from_secs(5);

static DECODER: Mutex<Decoder> = Mutex::new(Decoder::new());
/// When each round of questions that is still unanswered was asked.
static ASKED: Mutex<Vec<Instant>> = Mutex::new(Vec::new());

/// Notes a round of questions that ends with the one for the device attributes.
pub fn expect_replies() {
    unanswered().push(Instant::now());
}

fn unanswered() -> MutexGuard<'static, Vec<Instant>> {
    let mut asked = ASKED.lock().expect("no holder panics");
    asked.retain(|time| time.elapsed() < OWED_FOR);
    asked
}

fn are_replies_owed() -> bool {
    !unanswered().is_empty()
}

/// Waits for input. None once the terminal is gone.
pub fn next() -> Option<Vec<Heard>> {
    let mut decoder = DECODER.lock().ok()?;
    if decoder.heard.is_empty() && !decoder.is_undecided() {
        read_into(&mut decoder)?;
    }
    // A reply or an arrow key can be cut after its first byte, which alone is Esc.
    if decoder.is_undecided() {
        if arrives_within(ESCAPE_WAIT) {
            read_into(&mut decoder)?;
        } else if are_replies_owed() && arrives_within(REPLY_WAIT) {
            decoder.hesitate();
            read_into(&mut decoder)?;
        } else {
            decoder.pause();
        }
    }
    Some(std::mem::take(&mut decoder.heard))
}

/// Takes in the replies that are on their way, which the shell or the editor would read as typing.
pub fn await_replies() {
    let start = Instant::now();
    while are_replies_owed() && start.elapsed() < REPLY_WAIT {
        // While the input thread has the decoder, it does the reading.
        let decoder = DECODER.try_lock();
        match (decoder, ioctl_fionread(stdin())) {
            (_, Err(_)) => return,
            (Ok(mut decoder), Ok(1..)) => _ = read_into(&mut decoder),
            _ => {}
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn read_into(decoder: &mut Decoder) -> Option<()> {
    let (mut bytes, before) = ([0; 4096], decoder.heard.len());
    let count = retry_on_intr(|| read(stdin(), &mut bytes));
    decoder.feed(&bytes[..count.ok().filter(|&count| count > 0)?]);
    let rounds = decoder.heard[before..]
        .iter()
        .filter(|heard| heard.ends_a_round());
    let mut asked = unanswered();
    let answered = rounds.count().min(asked.len());
    asked.drain(..answered);
    Some(())
}

fn arrives_within(wait: Duration) -> bool {
    let start = Instant::now();
    while !ioctl_fionread(stdin()).is_ok_and(|waiting| waiting > 0) {
        if start.elapsed() > wait {
            return false;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    true
}

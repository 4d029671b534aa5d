//! A terminal's bytes as keys, mouse events, pastes, and replies to our questions.
//!
//! crossterm's own reader drops some replies unseen, and takes others for keys.

use crossterm::event::{Event, KeyCode};

const ESCAPE: u8 = 0x1b;
const CTRL_C: u8 = 0x03;
/// How the replies that are strings begin. Their first two bytes could also be a key with Alt.
const OPENINGS: [&[u8]; 3] = [b"\x1b_G", b"\x1b]11;", b"\x1bP>|"];
const PASTE: &[u8] = b"\x1b[200~";
/// A reply that has not ended by then is given up.
const LONGEST_REPLY: usize = 512;

#[derive(Debug, PartialEq)]
pub enum Heard {
    Event(Event),
    Reply(String),
}

impl Heard {
    /// Whether it gives the device attributes, which every round of questions asks for last.
    pub fn ends_a_round(&self) -> bool {
        matches!(self, Self::Reply(reply) if reply.starts_with("\x1b[?") && reply.ends_with('c'))
    }
}

pub struct Decoder {
    unfinished: Vec<u8>,
    has_hesitated: bool,
    pub heard: Vec<Heard>,
}

impl Decoder {
    pub const fn new() -> Self {
        Self {
            unfinished: Vec::new(),
            has_hesitated: false,
            heard: Vec::new(),
        }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.push(byte));
    }

    /// Whether the last byte may be the Esc key, or the start of more.
    pub fn is_undecided(&self) -> bool {
        self.unfinished == [ESCAPE]
    }

    /// No more is coming for now.
    pub fn pause(&mut self) {
        if self.is_undecided() {
            self.unfinished.clear();
            self.heard
                .push(Heard::Event(Event::Key(KeyCode::Esc.into())));
        }
    }

    /// The next byte is too late for a key with Alt. Unless it goes on with a reply, Esc was pressed.
    pub fn hesitate(&mut self) {
        self.has_hesitated = true;
    }

    fn push(&mut self, byte: u8) {
        let is_late_key = std::mem::take(&mut self.has_hesitated) && !b"[]_P".contains(&byte);
        if byte == ESCAPE || is_late_key {
            self.pause();
        }
        // A sequence that was cut short must not swallow the way out.
        if byte == CTRL_C && !self.unfinished.starts_with(PASTE) {
            self.unfinished.clear();
        }
        self.unfinished.push(byte);
        let so_far = &self.unfinished[..];
        let is_string = OPENINGS.iter().any(|opening| so_far.starts_with(opening));
        let is_whole_reply = match so_far {
            _ if OPENINGS.iter().any(|opening| opening.starts_with(so_far)) => return,
            [.., ESCAPE, b'\\'] | [.., 0x07] if is_string => true,
            _ if is_string => false,
            [ESCAPE, b'_' | b']' | b'P', keys @ ..] => {
                let keys = keys.to_vec();
                self.unfinished.clear();
                return self.feed(&keys);
            }
            [ESCAPE, b'[', b'?', ..] => byte.is_ascii_alphabetic(),
            [ESCAPE, b'[', b'0'..=b'9', .., b't'] if !so_far.starts_with(PASTE) => true,
            _ => return self.parse_event(),
        };
        if is_whole_reply || so_far.len() > LONGEST_REPLY {
            let reply = String::from_utf8_lossy(so_far).into();
            self.heard.push(Heard::Reply(reply));
            self.unfinished.clear();
        }
    }

    fn parse_event(&mut self) {
        let Some(parsed) = terminput::Event::parse_from(&self.unfinished).transpose() else {
            return;
        };
        self.unfinished.clear();
        let event = parsed
            .ok()
            .and_then(|event| terminput_crossterm::to_crossterm(event).ok());
        self.heard.extend(event.map(Heard::Event));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(code: KeyCode) -> Heard {
        Heard::Event(Event::Key(code.into()))
    }

    #[test]
    fn no_reply_is_taken_for_a_key_and_no_key_is_lost() {
        for reply in [
            "\x1b_Gi=31;OK\x1b\\",
            "\x1b]11;rgb:1616/1818/1c1c\x07",
            "\x1bP>|XTerm(379)\x1b\\",
            "\x1b[6;18;9t",
            "\x1b[?2;0;1000;1000S",
            "\x1b[?62;4c",
        ] {
            let mut decoder = Decoder::new();
            decoder.feed(
                format!("q\x1b{reply}\x1b[Cé\x1b]1x\x1b[200~t\x1b[c\x1b[201~\x1b").as_bytes(),
            );
            decoder.pause();
            let expected = [
                key(KeyCode::Char('q')),
                key(KeyCode::Esc),
                Heard::Reply(reply.into()),
                key(KeyCode::Right),
                key(KeyCode::Char('é')),
                key(KeyCode::Char('1')),
                key(KeyCode::Char('x')),
                Heard::Event(Event::Paste("t\x1b[c".into())),
                key(KeyCode::Esc),
            ];
            assert_eq!(decoder.heard, expected);
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::numerics::seeded_cases(20_000))]
        #[test]
        fn ctrl_c_is_heard_after_any_garbled_sequence(
            noise in proptest::string::bytes_regex(
                r"(?-u)(\x1b(\[[<?M]?|O|_G|\]11;|P>\|)?([0-9]{0,6}[;:]?){0,4}[\x00-\xff]{0,3}){1,3}",
            ).unwrap(),
        ) {
            let mut decoder = Decoder::new();
            decoder.feed(&noise);
            decoder.heard.clear();
            decoder.feed(&[CTRL_C]);
            let ctrl_c = crossterm::event::KeyEvent::new(KeyCode::Char('c'), crossterm::event::KeyModifiers::CONTROL);
            assert_eq!(decoder.heard, [Heard::Event(Event::Key(ctrl_c))]);
        }
    }
}

//! What the terminal says that it can show. Nothing waits for its answers.

use super::image::Protocol;
use super::iterm2::ITERM2;
use super::kitty::KITTY;
use super::sixel::{REGISTERS, SIXEL};
use colorous::Color;

type IsOffered = fn(&Answers) -> bool;

/// The best first. Terminals that are known by name are surest of their own protocol.
pub const PROTOCOLS: [(&Protocol, IsOffered); 3] = [
    (&ITERM2, |answers| {
        answers.is_named(&["WezTerm", "mintty"]) || answers.asks_permission()
    }),
    (&KITTY, |answers| answers.has_kitty),
    (&SIXEL, |answers| {
        let has_colours = answers
            .sixel_registers
            .is_none_or(|count| count >= REGISTERS as u32);
        answers.has_sixel && has_colours && answers.cell().is_some()
    }),
];

/// How the terminal inside the recorder VHS ends its answers. It takes sixel images, but they never
/// reach the recording.
const RECORDER: &str = "\x1b[?62;4;9;22c";

pub const CELL_QUESTION: &str = "\x1b[16t";
pub const GROUND_QUESTION: &str = "\x1b]11;?\x1b\\";
pub const IMAGE_QUESTIONS: [&str; 5] = [
    // tmux takes kitty's question for a title, so the title is saved and restored around it.
    "\x1b[22;2t\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[23;2t",
    "\x1b[>q",
    CELL_QUESTION,
    "\x1b[?1;1;0S",
    "\x1b[?2;4;0S",
];
/// For the device attributes. Every terminal answers it, and they answer in order, so it ends a round.
pub const LAST_QUESTION: &str = "\x1b[c";

#[derive(Debug, Default)]
pub struct Answers {
    pub are_complete: bool,
    pub ground: Option<Color>,
    /// The most pixels across and down in a sixel image.
    pub largest_sixel: Option<[u32; 2]>,
    /// The pixels of a cell, by the terminal's driver.
    pub driver_cell: Option<[u32; 2]>,
    /// By the environment.
    is_in_multiplexer: bool,
    cell: Option<[u32; 2]>,
    name: String,
    has_kitty: bool,
    has_sixel: bool,
    is_recorder: bool,
    sixel_registers: Option<u32>,
}

impl Answers {
    pub fn from_environment() -> Self {
        let term = std::env::var("TERM").unwrap_or_default();
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        Self {
            is_in_multiplexer: term.starts_with("tmux")
                || term.starts_with("screen")
                || ["TMUX", "STY", "ZELLIJ"].into_iter().any(is_set),
            ..Self::default()
        }
    }

    pub fn hear(&mut self, reply: &str) {
        let body = reply.trim_end_matches(['\x07', '\\', '\x1b']);
        let numbers = body
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|part| part.parse().ok());
        match (
            body.get(..2),
            body.chars().last(),
            &Vec::<u32>::from_iter(numbers)[..],
        ) {
            (Some("\x1b_"), ..) => self.has_kitty = body.ends_with(";OK"),
            (Some("\x1bP"), ..) => self.name = body.trim_start_matches("\x1bP>|").into(),
            (Some("\x1b]"), ..) => self.ground = colour(body),
            (_, Some('t'), &[6, height, width]) => self.cell = Some([width, height]),
            (_, Some('S'), &[1, 0, count]) => self.sixel_registers = Some(count),
            (_, Some('S'), &[2, 0, width @ (1..), height @ (1..)]) => {
                self.largest_sixel = Some([width, height])
            }
            (_, Some('c'), [_, features @ ..]) => {
                self.has_sixel = features.contains(&4);
                self.is_recorder = reply == RECORDER;
                self.are_complete = true;
            }
            _ => {}
        }
    }

    /// The width and height of a cell in pixels.
    pub fn cell(&self) -> Option<[u32; 2]> {
        let is_sane = |cell: &[u32; 2]| cell.iter().all(|side| (4..=128).contains(side));
        [self.cell, self.driver_cell]
            .into_iter()
            .flatten()
            .find(is_sane)
    }

    pub fn best_protocol(&self) -> Option<&'static Protocol> {
        let best = PROTOCOLS
            .into_iter()
            .find(|(_, is_offered)| is_offered(self));
        best.filter(|_| self.are_complete && !self.is_multiplexed())
            .map(|best| best.0)
    }

    /// Whether the terminal has images, which are better not sent until the user asks for them.
    pub fn prefers_text(&self) -> bool {
        self.is_recorder || self.asks_permission()
    }

    /// A multiplexer answers for itself, whatever the terminal around it can show. Beyond ssh, which
    /// drops its variables, only its name tells.
    pub fn is_multiplexed(&self) -> bool {
        self.is_in_multiplexer || self.is_named(&["Zellij", "tmux"])
    }

    /// iTerm2 can open a dialog for each image in its own protocol. Newer versions have kitty's too.
    fn asks_permission(&self) -> bool {
        self.is_named(&["iTerm2"]) && !self.has_kitty
    }

    fn is_named(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.name.starts_with(name))
    }
}

/// From "…rgb:1616/1818/1c1c", with one to four digits in each.
fn colour(reply: &str) -> Option<Color> {
    let channel = |digits: &str| {
        let value = u16::from_str_radix(digits, 16)
            .ok()
            .filter(|_| digits.len() <= 4)?;
        Some((255 * u32::from(value) / ((1 << (4 * digits.len())) - 1)) as u8)
    };
    let mut channels = reply.split_once(':')?.1.split('/').map(channel);
    Some(Color {
        r: channels.next()??,
        g: channels.next()??,
        b: channels.next()??,
    })
}

//! A program on a pseudo-terminal, with an emulator that keeps its screen.

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Only a fault takes this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// The emulator sees whole frames only.
const FRAME_START: &[u8] = b"\x1b[?2026h";
const FRAME_END: &[u8] = b"\x1b[?2026l";

pub struct Session {
    terminal: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    emulator: Arc<Mutex<vt100::Parser>>,
    written: Arc<Mutex<Vec<u8>>>,
    modes_at_start: String,
    pub folder: tempfile::TempDir,
}

pub fn size(cols: u16, rows: u16) -> PtySize {
    PtySize {
        cols,
        rows,
        ..PtySize::default()
    }
}

fn sides(size: PtySize) -> [NonZero<u16>; 2] {
    [size.rows, size.cols].map(|side| NonZero::new(side).unwrap())
}

pub fn command(arguments: &str) -> CommandBuilder {
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_mib-tui"));
    command.args(arguments.split_whitespace());
    command.env_remove("NO_COLOR");
    command.env("TERM", "xterm");
    command.env_remove("TMUX");
    command.env_remove("STY");
    command.env_remove("ZELLIJ");
    command.env("LC_ALL", "C.UTF-8");
    command
}

/// Without the blanks that end a row, which depend on what was drawn before.
pub fn text(screen: &vt100::Screen) -> String {
    screen
        .rows(0, u16::MAX)
        .map(|row| format!("{}\n", row.trim_end()))
        .collect()
}

pub fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(found) = probe() {
            return Some(found);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    None
}

impl Session {
    /// The explorer at 80×24, once its simulation has finished.
    pub fn open(arguments: &str) -> Self {
        let session = Self::start(
            command(arguments),
            size(80, 24),
            tempfile::tempdir().unwrap(),
        );
        session.settled();
        session
    }

    pub fn start(mut command: CommandBuilder, size: PtySize, folder: tempfile::TempDir) -> Self {
        let pair = native_pty_system().openpty(size).unwrap();
        let modes_at_start = format!("{:?}", pair.master.get_termios().unwrap());
        command.cwd(folder.path());
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        let child = pair.slave.spawn_command(command).unwrap();
        let [rows, columns] = sides(size);
        let emulator = Arc::new(Mutex::new(vt100::Parser::new(rows, columns, 0)));
        let (mut output, shared) = (
            pair.master.try_clone_reader().unwrap(),
            Arc::clone(&emulator),
        );
        let written = Arc::<Mutex<Vec<u8>>>::default();
        let record = Arc::clone(&written);
        std::thread::spawn(move || {
            let (mut bytes, mut pending) = ([0; 1 << 16], Vec::new());
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                record.lock().unwrap().extend(&bytes[..count]);
                pending.extend(&bytes[..count]);
                let last = |mark: &[u8]| pending.windows(mark.len()).rposition(|part| part == mark);
                if last(FRAME_START) <= last(FRAME_END) {
                    shared
                        .lock()
                        .unwrap()
                        .process(&std::mem::take(&mut pending));
                }
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        Self {
            terminal: pair.master,
            keyboard,
            child,
            emulator,
            written,
            modes_at_start,
            folder,
        }
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// All that the program has written.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&self.written.lock().unwrap()).into()
    }

    pub fn resize(&self, size: PtySize) {
        let [rows, columns] = sides(size);
        self.emulator
            .lock()
            .unwrap()
            .screen_mut()
            .set_size(rows, columns);
        self.terminal.resize(size).unwrap();
    }

    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &script])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn wait_until(&self, is_ready: impl Fn(&vt100::Screen) -> bool) -> vt100::Screen {
        let screen = || self.emulator.lock().unwrap().screen().clone();
        eventually(|| Some(screen()).filter(&is_ready))
            .unwrap_or_else(|| panic!("the screen stayed at:\n{}", screen().contents()))
    }

    pub fn wait_for(&self, text: &str) -> vt100::Screen {
        self.wait_until(|screen| screen.contents().contains(text))
    }

    /// The screen when the footer's tick, or its ASCII spelling, says that all work is done.
    pub fn settled(&self) -> vt100::Screen {
        self.wait_until(|screen| {
            let footer = screen.rows(0, u16::MAX).last().unwrap();
            footer.contains(" ✓ ") || footer.contains(" + ")
        })
    }

    /// Waits for the terminal to be as the program found it.
    pub fn assert_restored(&self) {
        self.wait_until(|screen| {
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && !screen.bracketed_paste()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
                && format!("{:?}", self.terminal.get_termios().unwrap()) == self.modes_at_start
        });
    }

    pub fn exit_code(&mut self) -> u32 {
        eventually(|| self.child.try_wait().unwrap())
            .expect("the program ends")
            .exit_code()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

//! Lets a long command wind down when it gets a signal such as Ctrl-C.

use crate::numerics::cancel::Cancel;
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Interrupt {
    /// The first signal raises it. A second ends the program at once.
    pub cancel: Cancel,
    exit_code: Arc<AtomicUsize>,
}

impl Interrupt {
    pub fn listen() -> std::io::Result<Self> {
        let (cancel, exit_code) = (Cancel::default(), Arc::new(AtomicUsize::new(0)));
        for &signal in TERM_SIGNALS {
            flag::register_conditional_default(signal, cancel.flag())?;
            flag::register_usize(signal, Arc::clone(&exit_code), 128 + signal as usize)?;
            flag::register(signal, cancel.flag())?;
        }
        Ok(Self { cancel, exit_code })
    }

    /// The code to exit with, if a signal came. From here on, any signal ends the program.
    pub fn finish(self) -> Option<ExitCode> {
        self.cancel.raise();
        let code = self.exit_code.load(Ordering::SeqCst);
        (code != 0).then(|| ExitCode::from(code as u8))
    }
}

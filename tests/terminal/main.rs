//! The explorer on a real pseudo-terminal.
#![cfg(unix)]

mod conventions;
mod faulty;
mod leaving;
mod model_files;
mod pixels;
mod replies;
mod screens;
mod session;
mod using;

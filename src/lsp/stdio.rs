//! The server on standard input and output, with a thread that reads and one that works.

use std::io::BufReader;

use super::session::Session;
use super::{input, service};
use crate::base::system;

const PURGE_DELAY_MILLISECONDS: std::ffi::c_long = 10;

/// Serves until the client leaves. Returns whether it asked for a shutdown first.
pub fn serve() -> std::io::Result<bool> {
    _ = tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(tracing::Level::WARN).try_init();
    // Keeping freed pages for the default second raises the peak, and returning them at once slows large requests.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, PURGE_DELAY_MILLISECONDS);
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let (inlet, input) = input::guarded();
    let (transport, parts) = service::connect(input, tokio::io::stdout());
    system::spawn(move || parts.queue.work_for_ever(Session::new(parts.outbox, parts.worker), Session::catch_up))?;
    std::thread::Builder::new().spawn(move || {
        let mut stdin = BufReader::new(std::io::stdin());
        while let Some(body) = input::next_body(&mut stdin) {
            inlet.pass(body);
        }
    })?;
    Ok(runtime.block_on(transport))
}

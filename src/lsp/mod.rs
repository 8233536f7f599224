//! The Language Server Protocol.
//!
//! One worker thread owns the database. The asynchronous handlers only post to it, before their first await, so
//! messages are handled in the order in which they came.

mod actions;
mod capabilities;
mod compiler;
mod convert;
mod diagnostics;
mod documents;
mod editing;
mod extensions;
mod hosts;
mod input;
mod legend;
mod lifetime;
mod navigation;
mod outbox;
mod protocol;
mod repair;
mod service;
mod session;
mod structure;
mod tokens;
mod worker;
mod workspace;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use lifetime::end_with;
use tower_lsp_server::Server;

/// Handlers that wait for the worker must never hold up the posting of later messages.
const HANDLERS_AT_ONCE: usize = 1 << 16;
const PURGE_DELAY_MILLISECONDS: std::ffi::c_long = 10;

/// Serves standard input and output until the client leaves. Returns whether it asked for a shutdown first.
pub fn serve() -> std::io::Result<bool> {
    _ = tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(tracing::Level::WARN).try_init();
    // Keeping freed pages for the default second raises the peak, and returning them at once slows large requests.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, PURGE_DELAY_MILLISECONDS);
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let _entered = runtime.enter();
    let was_shut_down = Arc::new(AtomicBool::new(false));
    let (service, socket) = service::build(was_shut_down.clone())?;
    let server = Server::new(input::guarded(std::io::stdin())?, tokio::io::stdout(), socket);
    runtime.block_on(server.concurrency_level(HANDLERS_AT_ONCE).serve(service));
    Ok(was_shut_down.load(Ordering::Relaxed))
}

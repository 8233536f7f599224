//! What the WebAssembly build exports: the command line and the language server, unchanged.
//!
//! Values cross as answers to [`ask`]. A panic or a full stack ends the instance, and the host starts another.

use std::cell::RefCell;

use crate::base::system::ask;
use crate::lsp::Polled;

thread_local! {
    static SERVER: RefCell<Polled> = RefCell::new(Polled::new(|message| _ = ask("send", message)));
}

unsafe extern "C" {
    fn __wasm_call_ctors();
}

/// Comes before any other call.
#[unsafe(no_mangle)]
extern "C" fn start() {
    // SAFETY: the constructors only register salsa's queries, and tolerate a second run.
    unsafe { __wasm_call_ctors() };
    std::panic::set_hook(Box::new(|panic| _ = ask("panic", panic.to_string().as_bytes())));
}

/// Runs one command, and returns its exit status. Its memory goes with the instance.
#[unsafe(no_mangle)]
extern "C" fn run() -> u8 {
    let arguments = ask("arguments", &[]).ok().and_then(|json| serde_json::from_slice(&json).ok());
    crate::cli::run_hosted(arguments.unwrap_or_default())
}

/// Gives the server one message.
#[unsafe(no_mangle)]
extern "C" fn receive() {
    SERVER.with_borrow_mut(|server| server.receive(ask("message", &[]).unwrap_or_default()));
}

/// Tells the server that no message waits, so that it pushes diagnostics.
#[unsafe(no_mangle)]
extern "C" fn catch_up() {
    SERVER.with_borrow_mut(Polled::catch_up);
}

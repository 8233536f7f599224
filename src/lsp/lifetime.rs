//! Ends the server when its editor has died without closing the connection.

use std::time::Duration;

const LOOK_EVERY: Duration = Duration::from_secs(3);

#[cfg(unix)]
fn is_alive(process: u32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    i32::try_from(process)
        .ok()
        .and_then(Pid::from_raw)
        .is_some_and(|pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

#[cfg(windows)]
fn is_alive(process: u32) -> bool {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
    const SYNCHRONIZE: u32 = 0x0010_0000;
    const WAIT_TIMEOUT: u32 = 258;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn OpenProcess(access: u32, is_inherited: i32, process: u32) -> HandleOrNull;
        fn WaitForSingleObject(handle: RawHandle, milliseconds: u32) -> u32;
    }
    let handle = OwnedHandle::try_from(OpenProcess(SYNCHRONIZE, 0, process));
    // SAFETY: the handle is open until the closure ends.
    handle.is_ok_and(|handle| unsafe { WaitForSingleObject(handle.as_raw_handle(), 0) } == WAIT_TIMEOUT)
}

/// Elsewhere only the end of the input tells.
#[cfg(not(any(unix, windows)))]
fn is_alive(_: u32) -> bool {
    false
}

/// A process that cannot be seen to begin with lies in another container, and is not waited for.
pub fn end_with(process: u32) {
    if is_alive(process) {
        _ = std::thread::Builder::new().spawn(move || {
            while is_alive(process) {
                std::thread::sleep(LOOK_EVERY);
            }
            std::process::exit(1)
        });
    }
}

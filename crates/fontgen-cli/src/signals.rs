//! Lets a long command save its work before it stops.

use std::sync::atomic::{AtomicBool, Ordering};

/// From now on, Ctrl-C, `kill` and a closed terminal set this flag instead of ending the process. Under `nohup`,
/// a closed terminal changes nothing.
pub(crate) fn stop_flag() -> crate::Result<&'static AtomicBool> {
    static STOP: AtomicBool = AtomicBool::new(false);
    let is_under_nohup = ignore_hangups();
    ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed))?;
    if is_under_nohup {
        ignore_hangups();
    }
    Ok(&STOP)
}

/// Returns whether they were ignored already.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call tells whether a signal is ignored")]
fn ignore_hangups() -> bool {
    // SAFETY: `SIG_IGN` installs no code, and the old handler is only compared.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

#[cfg(not(unix))]
fn ignore_hangups() -> bool {
    false
}

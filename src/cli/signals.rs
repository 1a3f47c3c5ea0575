//! Ctrl-C and `kill`: unfinished output is taken back, and then the signal takes its course.

use std::sync::LazyLock;

use crate::files::Cancel;

/// What a command that writes files hands to the library.
pub fn cancel() -> &'static Cancel {
    static CANCEL: LazyLock<Cancel> = LazyLock::new(|| {
        let cancel = Cancel::default();
        // Without a handler, the worst is what `kill -9` leaves.
        let _ = watch(cancel.clone());
        cancel
    });
    &CANCEL
}

#[cfg(unix)]
fn watch(cancel: Cancel) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};

    // A signal that is ignored, as under nohup, must stay so. Only Linux lists them without
    // `unsafe`, so elsewhere a hangup is left alone.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let listed = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let ignored = listed.unwrap_or(1 << (SIGHUP - 1));
    let heeded = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ]
        .into_iter()
        .filter(|signal| ignored >> (signal - 1) & 1 == 0);
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    let wait = move || {
        // Past the limit of a file's size, the write itself fails, and is taken back as on a full disk.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            // With standard error held, the main thread cannot report the cancellation and exit first.
            let _held = std::io::stderr().lock();
            cancel.cancel();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(not(unix))]
fn watch(cancel: Cancel) -> Result<(), ctrlc::Error> {
    /// `STATUS_CONTROL_C_EXIT`, as Windows itself reports a program that Ctrl-C ended.
    const INTERRUPTED: u32 = 0xc000_013a;
    ctrlc::set_handler(move || {
        let _held = std::io::stderr().lock();
        cancel.cancel();
        std::process::exit(INTERRUPTED.cast_signed());
    })
}

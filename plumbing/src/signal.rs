//! The ways in which a program is asked to end: Ctrl-C, SIGTERM, and the closing of its window.

use std::io;

use tokio_util::sync::CancellationToken;

use system::Signals;

/// The exit status of a shell's child that was interrupted.
const INTERRUPTED: i32 = 130;

/// Cancelled by the first Ctrl-C or SIGTERM, or when the program's window is closed. Another Ctrl-C
/// or SIGTERM then ends the process at once.
pub fn on_interrupt() -> io::Result<CancellationToken> {
    on_interrupt_with(|| {})
}

/// Like [`on_interrupt`], and calls `clean_up` before the second signal ends the process.
pub fn on_interrupt_with(
    clean_up: impl FnOnce() + Send + 'static,
) -> io::Result<CancellationToken> {
    let token = CancellationToken::new();
    let mut signals = Signals::listen()?;
    let interrupted = token.clone();
    tokio::spawn(async move {
        signals.next().await;
        interrupted.cancel();
        // One closing can bring several signals, which do not mean that the user is impatient.
        while signals.next().await.is_closing() {}
        clean_up();
        std::process::exit(INTERRUPTED);
    });
    Ok(token)
}

/// Calls `clean_up` at the first such signal, which then ends the process as it usually does.
pub fn clean_up_on_interrupt(clean_up: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::listen()?;
    tokio::spawn(async move {
        let signal = signals.next().await;
        clean_up();
        signal.end_process();
    });
    Ok(())
}

#[cfg(unix)]
mod system {
    use std::io::{self, IsTerminal};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use tokio::signal::unix::{self, SignalKind, signal};

    pub(super) struct Signals {
        interrupt: unix::Signal,
        terminate: unix::Signal,
        hangup: Option<unix::Signal>,
    }

    pub(super) struct Signal(std::ffi::c_int);

    impl Signals {
        pub(super) fn listen() -> io::Result<Signals> {
            // Listening for a hangup would undo `nohup`, which never leaves stderr on a terminal.
            let hangup = io::stderr().is_terminal().then(|| signal(SignalKind::hangup()));
            Ok(Signals {
                interrupt: signal(SignalKind::interrupt())?,
                terminate: signal(SignalKind::terminate())?,
                hangup: hangup.transpose()?,
            })
        }

        pub(super) async fn next(&mut self) -> Signal {
            let hangup = async { self.hangup.as_mut()?.recv().await };
            tokio::select! {
                _ = self.interrupt.recv() => Signal(SIGINT),
                _ = self.terminate.recv() => Signal(SIGTERM),
                Some(()) = hangup => Signal(SIGHUP),
            }
        }
    }

    impl Signal {
        pub(super) fn is_closing(&self) -> bool {
            self.0 == SIGHUP
        }

        /// A shell leaves its loop or script only if the child died of the signal itself.
        pub(super) fn end_process(self) -> ! {
            drop(signal_hook::low_level::emulate_default_handler(self.0));
            std::process::exit(super::INTERRUPTED)
        }
    }
}

/// After a closing, Windows allows five seconds before it kills the process. A worker pauses its
/// searches within one.
#[cfg(windows)]
mod system {
    use std::io;

    use tokio::signal::windows::{self, CtrlBreak, CtrlC, CtrlClose, CtrlLogoff, CtrlShutdown};

    pub(super) struct Signals(CtrlC, CtrlBreak, CtrlClose, CtrlLogoff, CtrlShutdown);

    #[derive(PartialEq)]
    pub(super) enum Signal {
        Key,
        Closing,
    }

    impl Signals {
        pub(super) fn listen() -> io::Result<Signals> {
            Ok(Signals(
                windows::ctrl_c()?,
                windows::ctrl_break()?,
                windows::ctrl_close()?,
                windows::ctrl_logoff()?,
                windows::ctrl_shutdown()?,
            ))
        }

        pub(super) async fn next(&mut self) -> Signal {
            let Signals(ctrl_c, ctrl_break, close, log_off, shut_down) = self;
            tokio::select! {
                _ = ctrl_c.recv() => Signal::Key,
                _ = ctrl_break.recv() => Signal::Key,
                _ = close.recv() => Signal::Closing,
                _ = log_off.recv() => Signal::Closing,
                _ = shut_down.recv() => Signal::Closing,
            }
        }
    }

    impl Signal {
        pub(super) fn is_closing(&self) -> bool {
            *self == Signal::Closing
        }

        pub(super) fn end_process(self) -> ! {
            std::process::exit(super::INTERRUPTED)
        }
    }
}

//! Tells whether the user has started the program from the desktop, and so wants the app.

use std::env;
use std::io::{IsTerminal, stdin, stdout};
use std::path::Path;

/// A desktop names the program by its whole path, and gives it no arguments. Windows and macOS open
/// a terminal for it. Linux opens none, but has a display. A script that reads the usage has neither.
pub(crate) fn is_double_clicked() -> bool {
    let args: Vec<_> = env::args_os().collect();
    let is_bare = matches!(&args[..], [program] if Path::new(program).is_absolute());
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|it| env::var_os(it).is_some());
    let has_desktop = has_display && env::var_os("XDG_CURRENT_DESKTOP").is_some();
    let is_under_shell = env::var_os("TERM").is_some_and(|it| it != "dumb" && it != "linux");
    is_bare && (has_terminal() || has_desktop && !is_under_shell)
}

fn has_terminal() -> bool {
    stdin().is_terminal() && stdout().is_terminal()
}

/// Windows closes the window with the program, which would hide the reason why it has failed.
pub(crate) fn let_user_read() {
    if cfg!(windows) && has_terminal() {
        eprintln!("Press Enter to close this window.");
        drop(stdin().read_line(&mut String::new()));
    }
}

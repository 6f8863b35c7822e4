use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::Outcome;

/// Polls until `found` has something. The limit only turns a hang into a failure.
pub fn wait_until<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(180), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A child whose output goes to files, and which is killed when dropped.
pub struct Process {
    child: Child,
    files: [PathBuf; 2],
}

impl Process {
    pub(crate) fn start(mut command: Command, folder: &Path) -> Process {
        let name = fastrand::u64(..);
        let files = ["out", "err"].map(|stream| folder.join(format!(".{name:x}.{stream}")));
        let [out, err] = files.each_ref().map(|file| File::create(file).unwrap());
        command.current_dir(folder).stdin(Stdio::null()).stdout(out).stderr(err);
        Process {
            child: command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")),
            files,
        }
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends it a signal, unless it has ended.
    #[cfg(unix)]
    pub fn signal(&mut self, signal: crate::Signal) {
        if self.is_running() {
            let id = nix::unistd::Pid::from_raw(self.id().cast_signed());
            nix::sys::signal::kill(id, signal).unwrap();
        }
    }

    /// Ends it with SIGTERM, which it must obey. Windows has no such signal, so there it is killed.
    pub fn stop(&mut self) {
        #[cfg(unix)]
        {
            self.signal(crate::Signal::SIGTERM);
            self.finish().expect(0);
        }
        self.kill();
    }

    /// The processes that it has started and not yet waited for.
    #[cfg(target_os = "linux")]
    pub fn children(&self) -> Vec<crate::Descendant> {
        crate::Descendant::children_of(self.id())
    }

    /// Whether it has yet to end.
    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// What it has printed so far.
    pub fn stdout(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.files[0]).unwrap()).into()
    }

    /// What it has logged so far.
    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.files[1]).unwrap()).into()
    }

    /// Waits for its end.
    pub fn finish(&mut self) -> Outcome {
        let status = self.child.wait().unwrap().code();
        Outcome { status, stdout: self.stdout(), stderr: self.stderr() }
    }

    /// Ends it as `kill -9` does.
    pub fn kill(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

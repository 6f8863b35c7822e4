use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Process, wait_until};

/// How a command ended.
#[derive(Debug)]
pub struct Outcome {
    /// `None` after a signal.
    pub status: Option<i32>,
    /// All that it printed.
    pub stdout: String,
    /// All that it logged.
    pub stderr: String,
}

impl Outcome {
    /// Checks the exit status.
    #[track_caller]
    pub fn expect(self, status: i32) -> Outcome {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stdout, self.stderr);
        self
    }
}

/// A scratch folder in which programs run, with a state folder of their own and no settings
/// from the environment.
pub struct Site(TempDir);

impl Default for Site {
    fn default() -> Site {
        Site(tempfile::tempdir().unwrap())
    }
}

impl Site {
    /// One of the workspace's programs, from the build that this one belongs to.
    pub fn program(name: &str) -> PathBuf {
        let name = &format!("{name}{}", std::env::consts::EXE_SUFFIX);
        let this = std::env::current_exe().unwrap();
        let found =
            this.ancestors().skip(1).take(2).map(|it| it.join(name)).find(|it| it.is_file());
        found.unwrap_or_else(|| panic!("{name} is not built; build or test with --workspace"))
    }

    /// A file in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file in the folder.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// Starts any program, with arguments that are separated by spaces.
    pub fn start_at(&self, program: &Path, args: &str) -> Process {
        Process::start(self.command(program, args), self.0.path())
    }

    fn command(&self, program: &Path, args: &str) -> Command {
        let mut command = Command::new(program);
        command.args(args.split_whitespace()).env_clear().env("HOME", self.0.path());
        if cfg!(windows) {
            // Sockets do not work without the first of these.
            let needed = ["SystemRoot", "TMP"].into_iter();
            command.envs(needed.filter_map(|name| Some((name, std::env::var_os(name)?))));
            command.env("LOCALAPPDATA", self.0.path());
        }
        command
    }

    /// Starts a command line such as `galley verify a.olv`.
    pub fn start(&self, line: &str) -> Process {
        let (name, args) = line.split_once(' ').unwrap_or((line, ""));
        self.start_at(&Site::program(name), args)
    }

    /// Runs a command line to its end.
    pub fn run(&self, line: &str) -> Outcome {
        self.start(line).finish()
    }

    /// Runs `galley` to its end, with one variable in its environment.
    pub fn run_with(&self, (name, value): (&str, &str), args: &str) -> Outcome {
        let mut command = self.command(&Site::program("galley"), args);
        command.env(name, value);
        Process::start(command, self.0.path()).finish()
    }

    /// The lines of a `.jsonl` report.
    pub fn report(&self, name: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.path(name)).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Starts a coordinator on free ports, with its store in `state`.
    pub fn coordinator(&self, state: &str, flags: &str) -> Coordinator {
        Coordinator::start(self, "127.0.0.1:0", format!("--state {state} {flags}"))
    }

    /// Starts a worker with one thread.
    pub fn worker(&self, url: &str, flags: &str) -> Process {
        self.start(&format!("galley-worker --coordinator {url} --threads 1 {flags}"))
    }
}

/// A report less what may differ from run to run.
pub fn essence(mut report: Vec<Value>) -> Vec<Value> {
    for line in report.iter_mut().filter_map(Value::as_object_mut) {
        line.retain(|field, _| field != "units" && field != "seconds");
    }
    report
}

/// A running `galley-coordinator`.
pub struct Coordinator {
    /// Its process.
    pub process: Process,
    /// Its gRPC address, without a scheme.
    pub address: String,
    http: String,
    flags: String,
}

impl Coordinator {
    fn start(site: &Site, listen: &str, flags: String) -> Coordinator {
        let line = format!(
            "galley-coordinator --listen {listen} --http 127.0.0.1:0 --log-format json {flags}"
        );
        let mut process = site.start(&line);
        let mut address_of = |service: &str| {
            wait_until("the coordinator to listen", || {
                assert!(process.is_running(), "{}", process.stderr());
                let log = process.stderr();
                let mut events =
                    log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
                let event = events.find(|event| event["fields"]["service"] == service)?;
                event["fields"]["address"].as_str().map(String::from)
            })
        };
        let (address, http) = (address_of("grpc"), address_of("http"));
        Coordinator { process, address, http, flags }
    }

    /// Its URL, without TLS.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Kills it as `kill -9` does, and starts it again on the same address and store.
    pub fn restart(&mut self, site: &Site) {
        self.process.kill();
        *self = Coordinator::start(site, &self.address, self.flags.clone());
    }

    /// The whole HTTP response for a path.
    pub fn get(&self, path: &str) -> String {
        let mut stream = TcpStream::connect(&self.http).unwrap();
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    /// One of its metrics, named without `galley_`.
    pub fn metric(&self, name: &str) -> u64 {
        let (page, prefix) = (self.get("/metrics"), format!("galley_{name} "));
        page.lines().find_map(|line| line.strip_prefix(&prefix)?.parse().ok()).expect(name)
    }

    /// Waits until a metric has reached a value.
    pub fn await_metric(&self, name: &str, least: u64) {
        wait_until(name, || (self.metric(name) >= least).then_some(()));
    }
}

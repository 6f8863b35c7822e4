//! What differs between Linux, macOS and Windows. `testbed/downloads/` closes a console of Windows.

use crate::site;

const MATE: &str = "begin pieces white Kb6 Rh1 black Ka8 stip #1 end";

#[test]
fn a_report_names_files_in_the_same_way_on_every_system() {
    let site = site();
    std::fs::create_dir_all(site.path("box/2024")).unwrap();
    site.write("box/2024/a.inp", MATE);
    site.run("galley verify box --report r.jsonl").expect(0);
    assert_eq!(site.report("r.jsonl")[0]["file"], "box/2024/a.inp");
}

#[cfg(windows)]
#[test]
fn patterns_are_expanded_and_a_stipulations_star_is_not() {
    let site = site();
    site.write("mate-1.inp", MATE);
    site.write("MATE-2.INP", MATE);
    site.run("galley verify mate-*.inp --stipulation h#2* --report r.jsonl").expect(0);
    assert_eq!(site.report("r.jsonl").len(), 2);
    assert!(site.run("galley verify *.pgn").expect(2).stderr.contains("*.pgn"));
}

#[cfg(unix)]
#[test]
fn without_a_terminal_a_hangup_is_left_to_nohup() {
    let site = site();
    let worker = galley_testbed::Site::program("galley-worker");
    let coordinator = site.coordinator("state", "");
    let line = format!("{} --coordinator {} --threads 1", worker.display(), coordinator.url());
    let mut worker = site.start_at("/usr/bin/nohup".as_ref(), &line);
    coordinator.await_metric("workers", 1);
    worker.signal(galley_testbed::Signal::SIGHUP);
    site.run(&format!("galley verify sampler.olv --coordinator {}", coordinator.url())).expect(1);
    assert!(worker.is_running());
}

/// util-linux's `script` gives the run a terminal, which closes when `script` is killed.
#[cfg(target_os = "linux")]
#[test]
fn closing_the_terminal_saves_the_work_and_writes_the_report() {
    use galley_testbed::{Site, wait_until};

    let site = site();
    let flags = "--unit-budget 1day --time-limit none --log galley=debug --report r.jsonl";
    // The shell dies of the hangup, and the system then signals both the run and its child.
    let line = format!("{} verify endless.inp {flags}; exit", Site::program("galley").display());
    site.write("run", line);
    // The tests may run under `nohup`, and the shell would then inherit its deafness to a hangup.
    let script = "--default-signal=HUP script -qc /bin/sh<run /dev/null";
    let mut terminal = site.start_at("/usr/bin/env".as_ref(), script);
    wait_until("a work unit after the self-test", || {
        terminal.stdout().matches("work unit begun").nth(1).map(drop)
    });
    terminal.kill();
    wait_until("the report", || site.path("r.jsonl").exists().then_some(()));
    assert_eq!(site.report("r.jsonl")[0]["units"], 1);
}

//! A worker outlives the process in which it searches, and tells which items that process took
//! with it.

use std::fs;
use std::path::Path;
use std::time::Duration;

use galley_plumbing::Connection;
use galley_proto::v1::item_result::Outcome;
use galley_proto::v1::{ItemResult, Unit};
use galley_testbed::{Descendant, Process, Signal, Site, wait_until};
use tokio_util::sync::CancellationToken;

use crate::mock_coordinator::{ENDLESS, MockCoordinator, QUICK, unit};
use crate::site;

const KILLED: &str = "crash: the search process was killed, perhaps for lack of memory";

fn start_worker(site: &Site, coordinator: &MockCoordinator, threads: usize) -> Process {
    let url = coordinator.url();
    site.start(&format!("galley-worker --coordinator {url} --threads {threads} --log galley=debug"))
}

fn await_units(worker: &Process, count: usize) {
    wait_until("work units to begin", || {
        worker.stderr().matches("work unit begun").nth(count - 1).map(drop)
    });
}

/// A child that has worked for longer than any quick problem takes.
fn busy_child(parent: &Process) -> Descendant {
    let is_busy = |child: &Descendant| child.processor_time() > Duration::from_millis(200);
    wait_until("a busy child", || parent.children().into_iter().find(is_busy))
}

fn outcomes(coordinator: &MockCoordinator, attempt: u64) -> Vec<String> {
    let describe = |result: ItemResult| match result.outcome.unwrap() {
        Outcome::Progress(_) => "progress".into(),
        Outcome::Failure(cause) if result.crashed => format!("crash: {cause}"),
        Outcome::Failure(cause) => cause,
    };
    coordinator.results_of(attempt).into_iter().map(describe).collect()
}

#[test]
fn a_crash_is_laid_to_the_running_items_and_the_worker_carries_on() {
    let (site, coordinator) = (site(), MockCoordinator::start());
    let worker = start_worker(&site, &coordinator, 2);
    coordinator.offer(unit(1, &[QUICK, ENDLESS, QUICK]));
    let child = busy_child(&worker);
    coordinator.offer(unit(2, &[ENDLESS]));
    await_units(&worker, 3);
    child.signal(Signal::SIGKILL);
    assert_eq!(outcomes(&coordinator, 1), ["progress", KILLED]);
    assert_eq!(outcomes(&coordinator, 2), [KILLED]);

    coordinator.offer(unit(3, &[QUICK]));
    assert_eq!(outcomes(&coordinator, 3), ["progress"]);
    assert!(!worker.children().contains(&child));
    let joined = coordinator.state().joined.clone().unwrap();
    assert!(joined.reports_crashes && !joined.machine.is_empty());
}

#[test]
fn the_death_of_an_idle_child_is_laid_to_nothing_even_after_an_upgrade() {
    let (site, coordinator) = (site(), MockCoordinator::start());
    let program = site.path("galley-worker");
    // Another test's new process could inherit a file that this one was writing, and keep it busy.
    let original = Site::program("galley-worker");
    site.start_at(Path::new("/bin/cp"), &format!("{} .", original.display())).finish().expect(0);
    let worker = site.start_at(&program, &format!("--coordinator {}", coordinator.url()));
    coordinator.offer(unit(1, &[QUICK]));
    assert_eq!(outcomes(&coordinator, 1), ["progress"]);

    fs::remove_file(&program).unwrap();
    site.write("galley-worker", "another release");
    worker.children()[0].signal(Signal::SIGKILL);
    wait_until("the child to be waited for", || worker.children().is_empty().then_some(()));
    let answered = (2..10).find_map(|attempt| {
        coordinator.offer(unit(attempt, &[QUICK]));
        outcomes(&coordinator, attempt).pop()
    });
    assert_eq!(answered.unwrap(), "progress");
}

#[test]
fn a_suspect_dies_alone() {
    let (site, coordinator) = (site(), MockCoordinator::start());
    let worker = start_worker(&site, &coordinator, 2);
    coordinator.offer(unit(1, &[ENDLESS]));
    let shared = busy_child(&worker);
    coordinator.offer(Unit { is_suspect: true, ..unit(2, &[ENDLESS]) });
    await_units(&worker, 3);
    worker.children().into_iter().find(|&it| it != shared).unwrap().signal(Signal::SIGKILL);
    assert_eq!(outcomes(&coordinator, 2), [KILLED]);

    coordinator.offer(Unit { is_suspect: true, ..unit(3, &[QUICK]) });
    assert_eq!(outcomes(&coordinator, 3), ["progress"]);
    assert_eq!(worker.children(), [shared]);
    coordinator.state().heartbeat_reply.recalled = vec![1];
    assert_eq!(outcomes(&coordinator, 1), ["progress"]);
}

#[test]
fn a_hang_is_laid_only_to_the_item_that_passed_its_deadline() {
    let (site, coordinator) = (site(), MockCoordinator::start());
    let worker = start_worker(&site, &coordinator, 2);
    coordinator.offer(unit(1, &[QUICK, ENDLESS]));
    let child = busy_child(&worker);
    coordinator.offer(Unit { deadline_micros: 6_000_000, ..unit(2, &[ENDLESS]) });
    await_units(&worker, 3);
    child.signal(Signal::SIGSTOP);
    assert_eq!(outcomes(&coordinator, 2), ["crash: the search hung, and was killed after 6s"]);
    assert_eq!(outcomes(&coordinator, 1), ["progress"]);
    assert!(!child.is_running());
}

#[test]
fn a_unit_that_is_slow_or_suspended_pauses_and_is_no_hang() {
    let (site, coordinator) = (site(), MockCoordinator::start());
    let mut worker = start_worker(&site, &coordinator, 1);
    let deadline = Duration::from_secs(4);
    coordinator
        .offer(Unit { deadline_micros: galley_proto::micros(deadline), ..unit(1, &[ENDLESS]) });
    await_units(&worker, 2);
    let child = worker.children()[0];
    child.signal(Signal::SIGSTOP);
    worker.signal(Signal::SIGSTOP);
    std::thread::sleep(deadline);
    worker.signal(Signal::SIGCONT);
    let heartbeats = coordinator.state().heartbeats;
    wait_until("heartbeats", || (coordinator.state().heartbeats > heartbeats + 1).then_some(()));
    child.signal(Signal::SIGCONT);
    assert_eq!(outcomes(&coordinator, 1), ["progress"]);
}

#[test]
fn an_item_ends_at_its_hard_limit_or_when_it_is_unwanted() {
    let (site, coordinator) = (site(), MockCoordinator::start());
    let _worker = start_worker(&site, &coordinator, 1);
    coordinator.offer(Unit { item_limit_micros: Some(50_000), ..unit(1, &[ENDLESS, QUICK]) });
    assert_eq!(outcomes(&coordinator, 1), ["progress"; 2]);
    assert!(coordinator.results_of(1)[0].micros >= 45_000);

    coordinator.offer(unit(2, &[ENDLESS, QUICK]));
    coordinator.state().heartbeat_reply.unwanted = vec![2];
    assert_eq!(outcomes(&coordinator, 2), ["progress"]);
}

#[test]
fn a_signal_to_the_whole_group_loses_no_work() {
    for signal in [Signal::SIGTERM, Signal::SIGINT] {
        let (site, coordinator) = (site(), MockCoordinator::start());
        let mut worker = start_worker(&site, &coordinator, 1);
        coordinator.offer(unit(1, &[ENDLESS]));
        let child = busy_child(&worker);
        child.signal(signal);
        worker.signal(signal);
        worker.finish().expect(0);
        assert_eq!(outcomes(&coordinator, 1), ["progress"]);
        assert_eq!(child.read("stat"), "");
    }
}

#[test]
fn a_worker_that_leaves_kills_a_hung_child_and_hands_back_the_rest() {
    let (site, coordinator) = (site(), MockCoordinator::start());
    let mut worker = start_worker(&site, &coordinator, 1);
    coordinator.offer(unit(1, &[QUICK, ENDLESS]));
    let child = busy_child(&worker);
    child.signal(Signal::SIGSTOP);
    worker.signal(Signal::SIGTERM);
    worker.finish().expect(0);
    assert_eq!(outcomes(&coordinator, 1), ["progress"]);
    assert!(!child.is_running());
}

#[test]
fn the_child_keeps_below_the_memory_limit_and_ends_with_its_parent() {
    let (site, coordinator) = (site(), MockCoordinator::start());
    let (program, url) = (Site::program("galley-worker"), coordinator.url());
    let line =
        format!("SLURM_MEM_PER_NODE=400 {} --threads 1 --coordinator {url}", program.display());
    let mut worker = site.start_at(Path::new("/usr/bin/env"), &line);
    coordinator.offer(unit(1, &[ENDLESS]));
    let child = busy_child(&worker);
    let limits = child.read("limits");
    let data = limits.lines().find_map(|line| line.strip_prefix("Max data size")).unwrap();
    assert!(data.split_whitespace().next().unwrap().parse::<u64>().unwrap() < 400 << 20);
    assert_eq!(child.read("oom_score_adj"), "1000\n");

    worker.kill();
    wait_until("the child to end", || (!child.is_running()).then_some(()));
}

#[test]
fn a_local_run_whose_search_keeps_dying_writes_its_report() {
    let site = site();
    site.write("quick.inp", QUICK);
    let flags = "--threads 1 --time-limit none --unit-budget 1day --report r.jsonl";
    let mut run = site.start(&format!("galley verify quick.inp endless.inp {flags}"));
    wait_until("the run to end", || {
        let is_busy = |child: &Descendant| child.processor_time() > Duration::from_millis(100);
        run.children().into_iter().filter(is_busy).for_each(|it| it.signal(Signal::SIGKILL));
        (!run.is_running()).then_some(())
    });
    run.finish().expect(3);
    let report = site.report("r.jsonl");
    assert_eq!([&report[0]["verdict"], &report[1]["verdict"]], ["sound", "incomplete"]);
    assert!(report[1]["message"].as_str().unwrap().contains("was killed"), "{}", report[1]);
}

#[test]
fn by_default_the_library_searches_in_threads() {
    let (coordinator, stop) = (MockCoordinator::start(), CancellationToken::new());
    let (url, settings) = (coordinator.url(), galley_worker::Settings::default());
    let worker = coordinator.runtime.spawn({
        let stop = stop.clone();
        async move {
            galley_worker::run(Connection::to(&url, &Default::default())?, settings, stop).await
        }
    });
    coordinator.offer(Unit { is_suspect: true, deadline_micros: 1000, ..unit(1, &[ENDLESS]) });
    assert_eq!(outcomes(&coordinator, 1), ["progress"]);
    assert!(!coordinator.state().joined.as_ref().unwrap().reports_crashes);
    stop.cancel();
    coordinator.runtime.block_on(worker).unwrap().unwrap();
}

//! What cluster engines and packagers rely on.

use std::fs;

use crate::site;

#[test]
fn a_worker_stays_through_a_long_unit_and_leaves_when_there_is_nothing_to_do() {
    let site = site();
    let coordinator = site.coordinator("state", "");
    let url = coordinator.url();
    site.run(&format!(
        "galley submit endless.inp --time-limit 5s --unit-budget 1day --coordinator {url}"
    ))
    .expect(0);
    site.worker(&url, "--idle-exit 3s").finish().expect(0);
    assert_eq!((coordinator.metric("jobs_ended_total"), coordinator.metric("workers")), (1, 0));
}

#[cfg(unix)]
#[test]
fn an_idle_worker_leaves_a_coordinator_that_is_away() {
    let site = site();
    let mut coordinator = site.coordinator("state", "");
    coordinator.process.signal(galley_testbed::Signal::SIGSTOP);
    let left = site.worker(&coordinator.url(), "--idle-exit 100ms").finish().expect(0);
    assert!(left.stderr.contains("nothing to do"), "{}", left.stderr);
}

#[test]
fn each_program_writes_its_man_pages_and_completions() {
    let site = site();
    for (program, page, word) in [
        ("galley", "galley-verify", "baseline"),
        ("galley-coordinator", "galley-coordinator", "audit"),
        ("galley-worker", "galley-worker", "threads"),
    ] {
        site.run(&format!("{program} --write-help share")).expect(0);
        for file in [
            format!("man/man1/{page}.1"),
            format!("bash-completion/completions/{program}.bash"),
            format!("zsh/site-functions/_{program}"),
            format!("fish/vendor_completions.d/{program}.fish"),
        ] {
            assert!(
                fs::read_to_string(site.path("share").join(&file)).unwrap().contains(word),
                "{file}"
            );
        }
    }
    assert!(site.run("galley --write-help sampler.olv").expect(2).stderr.contains("cannot write"));
    assert!(site.run("galley").expect(2).stderr.contains("Usage"));
}

use galley_testbed::{MockWorker, essence, verify_under_chaos};
use tonic::Code;

use crate::{MIDDLING, calm_report, site};

#[test]
fn kills_stops_and_cuts_do_not_change_the_report() {
    let site = site();
    site.write("deep.inp", MIDDLING.lines().rfind(|line| line.contains("Stipulation #")).unwrap());
    for (seed, files) in [(1, "sampler.olv middling.inp"), (2, "deep.inp")] {
        let (report, _) = verify_under_chaos(
            &site,
            &format!("{files} --unit-budget 5ms --time-limit none"),
            seed,
            8,
        );
        assert_eq!(essence(report), calm_report(&site, files));
    }
}

#[cfg(unix)]
#[test]
fn on_sigterm_a_worker_hands_back_what_it_has_proved() {
    let site = site();
    let coordinator = site.coordinator("state", "");
    let url = coordinator.url();
    site.run(&format!(
        "galley submit endless.inp --unit-budget 1day --time-limit none --coordinator {url}"
    ));
    let mut worker = site.worker(&url, "--log galley=debug");
    galley_testbed::wait_until("a work unit after the self-test", || {
        worker.stderr().matches("work unit begun").nth(1).map(drop)
    });
    worker.stop();
    let metrics = ["results_total", "leases_lost_total", "units_running", "workers"];
    assert_eq!(metrics.map(|name| coordinator.metric(name)), [1, 0, 0, 0]);
}

#[tokio::test]
async fn another_engine_or_a_failed_self_test_is_turned_away_for_good() {
    let site = site();
    let coordinator = site.coordinator("state", "");
    for (engine, cause) in
        [("0.0.1", "install the same release"), (galley_engine::VERSION, "self-test")]
    {
        let joined = MockWorker::join_as(&coordinator.url(), "mock", engine, |_| {
            MockWorker::nothing_found()
        })
        .await;
        let status = joined.err().unwrap();
        assert!(
            !galley_plumbing::is_transient(&status) && status.message().contains(cause),
            "{status}"
        );
    }
}

#[tokio::test]
async fn the_audit_catches_a_worker_that_returns_wrong_answers() {
    let site = site();
    let coordinator = site.coordinator("state", "--audit 1");
    let url = coordinator.url();
    let mut wrong = MockWorker::join(&url, "wrong").await.unwrap();
    site.run(&format!("galley submit sampler.olv --coordinator {url}")).expect(0);
    let unit = wrong.lease().await.unwrap().unwrap();
    let _honest = [site.worker(&url, ""), site.worker(&url, "")];
    coordinator.await_metric("workers", 3);
    wrong.finish(&unit, |_| MockWorker::nothing_found()).await.unwrap();

    site.run(&format!("galley watch 1 --coordinator {url}")).expect(1);
    site.run(&format!("galley report 1 --report r.jsonl --coordinator {url}")).expect(0);
    assert_eq!(essence(site.report("r.jsonl")), calm_report(&site, "sampler.olv"));
    assert!(site.run(&format!("galley workers --coordinator {url}")).stdout.contains("distrusted"));
    assert_eq!(MockWorker::join(&url, "wrong").await.err().unwrap().code(), Code::PermissionDenied);
}

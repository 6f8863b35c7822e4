use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;
use serde_json::Value;

use crate::{Link, Site};

/// How often each thing was done to a cluster.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disturbances {
    /// `kill -9` of a worker.
    pub workers_killed: u32,
    /// SIGSTOP of a worker, often for longer than its lease. On Windows a cut takes its place.
    pub workers_stopped: u32,
    /// `kill -9` of the coordinator.
    pub coordinators_killed: u32,
    /// Cuts of the network between the coordinator and everyone else.
    pub cuts: u32,
}

/// Runs `galley verify` with these arguments on a coordinator and two workers, disturbs them in
/// seeded ways at most `most` times while it runs, and returns its report.
///
/// Each time the coordinator is killed, it must come back with at least the work units and verdicts
/// that it had shown before.
pub fn verify_under_chaos(
    site: &Site,
    args: &str,
    seed: u64,
    most: usize,
) -> (Vec<Value>, Disturbances) {
    let (mut dice, mut done) = (Rng::with_seed(seed), Disturbances::default());
    let mut coordinator = site.coordinator(&format!("chaos-{seed}"), "--lease 1s");
    let link = Link::to(&coordinator.address);
    let mut workers = [(); 2].map(|()| site.worker(&link.url, ""));
    let mut client = site
        .start(&format!("galley verify --coordinator {} --report chaos.jsonl {args}", link.url));
    coordinator.await_metric("results_total", 1);

    let mut kinds = [0, 1, 2, 3];
    for turn in 0..most {
        if turn % kinds.len() == 0 {
            dice.shuffle(&mut kinds);
        }
        sleep(Duration::from_millis(dice.u64(..400)));
        if !client.is_running() {
            break;
        }
        let (worker, outage) =
            (&mut workers[dice.usize(..2)], Duration::from_millis(dice.u64(..1500)));
        match kinds[turn % kinds.len()] {
            0 => {
                worker.kill();
                *worker = site.worker(&link.url, "");
                done.workers_killed += 1;
            }
            #[cfg(unix)]
            1 => {
                worker.signal(crate::Signal::SIGSTOP);
                sleep(outage);
                worker.signal(crate::Signal::SIGCONT);
                done.workers_stopped += 1;
            }
            2 => {
                let before = progress(&coordinator.url());
                coordinator.restart(site);
                let after = progress(&coordinator.url());
                assert!(after.0 >= before.0 && after.1 >= before.1, "{before:?} became {after:?}");
                done.coordinators_killed += 1;
            }
            _ => {
                link.cut();
                sleep(outage);
                link.mend();
                done.cuts += 1;
            }
        }
    }
    let outcome = client.finish();
    assert!(matches!(outcome.status, Some(0 | 1 | 3)), "{outcome:?}");
    (site.report("chaos.jsonl"), done)
}

/// The first job's recorded work units and verdicts.
fn progress(url: &str) -> (u64, u64) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let connection = galley_plumbing::Connection::to(url, &Default::default()).unwrap();
        let mut client = galley_proto::v1::jobs_client::JobsClient::new(connection.service());
        let mut jobs = client.list(galley_proto::v1::ListRequest {}).await.unwrap();
        let job = jobs.get_mut().message().await.unwrap().unwrap();
        (job.units, job.verdicts.values().sum())
    })
}

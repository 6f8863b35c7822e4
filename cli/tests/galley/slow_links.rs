//! Large messages pass over slow links, and a dead link is still noticed.

use galley_testbed::{Link, wait_until};

use crate::mock_coordinator::{MockCoordinator, QUICK, unit};
use crate::site;

/// A file that no store can pack, and that takes no time to read.
fn noise(kilobytes: usize) -> Vec<u8> {
    std::iter::repeat_with(|| fastrand::alphanumeric() as u8).take(kilobytes * 1000).collect()
}

#[test]
fn transfers_finish_though_pings_wait_behind_them() {
    let site = site();
    site.write("large", noise(2000));
    site.write("medium", noise(420));
    let [source, target, busy] = ["source", "target", "busy"].map(|it| site.coordinator(it, ""));
    site.run(&format!("galley schedule add kept medium --coordinator {}", source.url())).expect(0);
    site.run(&format!("galley backup export --coordinator {}", source.url())).expect(0);
    assert!(site.path("export").metadata().unwrap().len() > 400_000);

    // They run side by side, since each takes half a minute.
    let transfers = [
        ("submit large", &busy, 1_000_000),
        ("submit medium", &busy, 100_000),
        ("schedule add new medium", &busy, 100_000),
        ("restore export", &target, 100_000),
        ("backup copy", &source, 100_000),
    ];
    let running = transfers.map(|(command, coordinator, rate)| {
        let link = Link::slow(&coordinator.address, rate);
        site.start(&format!("galley {command} --coordinator {}", link.url))
    });
    for mut transfer in running {
        wait_until("a transfer", || (!transfer.is_running()).then_some(()));
        assert_eq!(transfer.finish().expect(0).stderr, "");
    }
}

#[test]
fn heartbeats_pass_a_large_result() {
    let (site, coordinator) = (site(), MockCoordinator::start());
    let link = Link::slow(&coordinator.address, 400_000);
    let worker = site.worker(&link.url, "");
    // A result repeats its slice, even one that makes no sense.
    let mut large = unit(1, &[QUICK]);
    large.items[0].slice.as_mut().unwrap().slice = vec![255; 200_000];
    coordinator.offer(large);
    wait_until("the work unit's end", || worker.stderr().contains("an item failed").then_some(()));
    let before = coordinator.state().heartbeats;
    assert_eq!(coordinator.results_of(1).len(), 1);
    assert!(coordinator.state().heartbeats > before + 3);
}

#[test]
fn a_worker_and_a_watcher_notice_a_link_that_goes_dead() {
    let site = site();
    let coordinator = site.coordinator("state", "");
    let link = Link::to(&coordinator.address);
    site.run(&format!("galley submit endless.inp --time-limit none --coordinator {}", link.url));
    let watcher = site.start(&format!("galley watch 1 --coordinator {}", link.url));
    let worker = site.worker(&link.url, "");
    wait_until("both to be heard", || {
        (!watcher.stderr().is_empty() && worker.stderr().contains("joined")).then_some(())
    });
    link.cut();
    for process in [watcher, worker] {
        wait_until("a word", || process.stderr().find("waiting for the coordinator"));
    }
}

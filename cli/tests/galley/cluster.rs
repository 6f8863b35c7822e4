use galley_testbed::{essence, wait_until};

use crate::{calm_report, site};

#[test]
fn a_cluster_reports_what_a_local_run_does() {
    let site = site();
    let coordinator = site.coordinator("state", "");
    let url = coordinator.url();
    let _workers = [site.worker(&url, ""), site.worker(&url, "")];
    site.run(&format!(
        "galley verify sampler.olv middling.inp --coordinator {url} --report r.jsonl"
    ))
    .expect(1);
    assert_eq!(essence(site.report("r.jsonl")), calm_report(&site, "sampler.olv middling.inp"));
}

#[test]
fn a_job_is_submitted_watched_cancelled_reported_and_deleted() {
    let site = site();
    let coordinator = site.coordinator("state", "");
    let line = |command: &str| format!("galley {command} --coordinator {}", coordinator.url());
    let galley = |command: &str| site.run(&line(command));
    assert_eq!(galley("submit endless.inp --time-limit none --priority 3").expect(0).stdout, "1\n");
    assert_eq!(galley("submit sampler.olv --name nightly").expect(0).stdout, "2\n");
    let _worker = site.worker(&coordinator.url(), "--name spare");

    assert!(galley("watch 2").expect(1).stdout.contains("C- cooked"));
    assert!(galley("workers").stdout.lines().nth(1).unwrap().starts_with("spare"));
    wait_until("progress to show", || {
        let watcher = site.start(&line("watch 1"));
        let status =
            wait_until("a status", || Some(watcher.stderr()).filter(|it| it.ends_with('\n')));
        status.contains("% proved, no solution so far").then_some(())
    });
    assert!(galley("report 1").expect(2).stderr.contains("has not ended"));
    galley("cancel 1").expect(0);
    galley("watch 1").expect(3);
    assert!(galley("report 1").expect(0).stdout.contains("the job was cancelled"));

    galley("delete 1").expect(0);
    assert!(galley("watch 1").expect(2).stderr.contains("there is no job 1"));
    let jobs = galley("jobs").stdout;
    let rows: Vec<Vec<_>> = jobs.lines().map(|row| row.split_whitespace().collect()).collect();
    assert_eq!(
        (rows.len(), &rows[1][..5], rows[1][7]),
        (2, &["2", "finished", "10", "8/8", "3"][..], "nightly")
    );
}

#[test]
fn a_backup_of_a_running_coordinator_restores_online_and_offline() {
    let site = site();
    let mut old = site.coordinator("old", "");
    let _worker = site.worker(&old.url(), "");
    site.run(&format!("galley verify sampler.olv --coordinator {} --report r.jsonl", old.url()))
        .expect(1);
    site.run(&format!("galley backup export --coordinator {}", old.url())).expect(0);
    let taken = site.run(&format!("galley restore export --coordinator {}", old.url()));
    assert!(taken.expect(2).stderr.contains("has jobs"));
    assert!(site.run("galley backup copy --state old").expect(2).stderr.contains("in use"));
    site.run(&format!("galley backup copy --coordinator {}", old.url())).expect(0);
    site.run("galley restore copy --state emptied").expect(0);
    let emptied = site.coordinator("emptied", "");
    site.run(&format!("galley delete 1 --coordinator {}", emptied.url())).expect(0);
    site.run(&format!("galley restore export --coordinator {}", emptied.url())).expect(2);
    old.process.stop();
    site.run("galley backup copy --state old").expect(0);

    site.run("galley restore copy --state offline").expect(0);
    let (offline, online) = (site.coordinator("offline", ""), site.coordinator("online", ""));
    site.run(&format!("galley restore export --coordinator {}", online.url())).expect(0);
    for new in [offline, online] {
        site.run(&format!("galley report 1 --report restored.jsonl --coordinator {}", new.url()))
            .expect(0);
        assert_eq!(site.report("restored.jsonl"), site.report("r.jsonl"));
    }
}

#[test]
fn uploads_are_streamed_up_to_their_limit_and_write_no_file() {
    let site = site();
    let coordinator = site.coordinator("state", "--max-upload 6MB");
    let (url, padding) = (coordinator.url(), format!("{}\n", " ".repeat(999)));
    let _worker = site.worker(&url, "");
    let problem =
        "Begin Protocol written\nLaTeX written\nPieces White Kb6 Rh1 Black Ka8 Stipulation #1\n";
    site.write("large.inp", format!("{problem}{}End\n", padding.repeat(500)).repeat(10));
    site.run(&format!("galley verify large.inp --coordinator {url}")).expect(0);
    assert!(!site.path("written").exists());

    let twice = site.run(&format!("galley verify large.inp large.inp --coordinator {url}"));
    assert!(twice.expect(2).stderr.contains("larger than the coordinator's limit"));
    assert_eq!(site.run(&format!("galley jobs --coordinator {url}")).stdout.lines().count(), 2);
}

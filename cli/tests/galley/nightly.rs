//! Schedules, on a real coordinator.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;

use galley_testbed::{Site, wait_until};
use serde_json::Value;

use crate::site;

const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7";

/// Once a year, so that only the test starts runs.
const SELDOM: &str = "--cron @yearly";

fn table(morphy: &str) -> String {
    format!(
        "id,fen,stipulation\n1,4K3/4N3/2Q1p3/7k/8/8/8/2R5,#2\n2,{morphy},#2\n3,5Kbk/6pp/6P1/8/8/8/8/7R,#2\n"
    )
}

/// A server that answers its first call with an error, and hands over the bodies of the others.
fn webhook() -> (String, mpsc::Receiver<Value>) {
    let (listener, (sender, bodies)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("http://{}/hook", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (index, stream) in listener.incoming().enumerate() {
            let mut reader = BufReader::new(stream.unwrap());
            let head =
                reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
            let length = head
                .filter_map(|it| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            let mut body = vec![0; length.last().unwrap()];
            reader.read_exact(&mut body).unwrap();
            let status = if index == 0 { 503 } else { 204 };
            write!(reader.get_mut(), "HTTP/1.1 {status} -\r\ncontent-length: 0\r\n\r\n").unwrap();
            if index > 0 && sender.send(serde_json::from_slice(&body).unwrap()).is_err() {
                return;
            }
        }
    });
    (url, bodies)
}

fn site_with_archive() -> Site {
    let site = site();
    fs::create_dir_all(site.path("root/archive")).unwrap();
    site.write("root/archive/a.csv", table(MORPHY));
    site
}

#[test]
fn the_next_run_reports_just_the_spoilt_problem_across_a_restart() {
    let (site, (hook, calls)) = (site_with_archive(), webhook());
    let mut coordinator = site.coordinator("state", "--archive-root root");
    let url = coordinator.url();
    let _worker = site.worker(&url, "");
    let schedule = |line: &str| site.run(&format!("galley schedule {line} --coordinator {url}"));
    schedule(&format!(
        "add nightly --folder archive {SELDOM} --time-zone Asia/Tokyo --webhook {hook}"
    ))
    .expect(0);
    assert!(schedule("run nightly").expect(0).stdout.contains("3 entries, with no earlier run"));
    assert_eq!(calls.recv().unwrap()["run"], 1);
    wait_until("the run to close", || {
        schedule("list nightly").stdout.contains("delivered").then_some(())
    });

    site.write("root/archive/a.csv", table(&MORPHY.replace("R7", "1R6")));
    coordinator.restart(&site);
    let spoilt = schedule("run nightly").expect(1).stdout;
    let [change, summary] = spoilt.lines().collect::<Vec<_>>()[..] else { panic!("{spoilt}") };
    assert!(change.starts_with("archive/a.csv:3: worse: verdict (record 2, #2)"), "{change}");
    assert_eq!(summary, "run 2, job 2: 3 entries, 1 changed since run 1, 1 for the worse");
    let told = calls.recv().unwrap();
    assert_eq!((&told["worse"], &told["changes"][0]["id"]), (&1.into(), &"2".into()));
    assert_eq!(told["changes"].as_array().unwrap().len(), 1);
    let job = site.run(&format!("galley watch 2 --coordinator {url}")).stdout;
    assert!(job.contains("2 from stored results"), "{job}");

    assert!(schedule("run nightly").expect(0).stdout.contains("no change since run 2"));
    assert!(coordinator.get("/schedules/nightly").contains("Changes in run 2"));
    assert!(
        site.run(&format!("galley delete 3 --coordinator {url}"))
            .expect(2)
            .stderr
            .contains("compared")
    );
    schedule("remove nightly").expect(0);
    assert_eq!(schedule("list").expect(0).stdout.lines().count(), 1);
}

#[test]
fn an_uploaded_archive_runs_by_the_clock_and_a_run_outlives_a_restart() {
    let site = site_with_archive();
    let mut coordinator = site.coordinator("state", "");
    let url = coordinator.url();
    let schedule = |line: &str| site.run(&format!("galley schedule {line} --coordinator {url}"));
    let mut add = std::process::Command::new(Site::program("galley"));
    add.args(["schedule", "add", "often", "root", "--cron", "* * * * * *", "--coordinator", &url]);
    assert!(add.current_dir(site.path("")).output().unwrap().status.success());

    // Without a worker the first run stays open, and no second one may start beside it.
    coordinator.await_metric("problems_pending", 3);
    coordinator.restart(&site);
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert_eq!(schedule("list often").stdout.lines().count(), 2);
    let _worker = site.worker(&url, "");
    wait_until("a second run", || {
        schedule("list often").stdout.contains("no change since run 1").then_some(())
    });

    site.write("root/archive/a.csv", table("8"));
    assert!(schedule(&format!("add often root {SELDOM}")).expect(2).stderr.contains("--replace"));
    schedule(&format!("add often root {SELDOM} --replace")).expect(0);
    let spoilt = schedule("run often").expect(1).stdout;
    assert!(spoilt.contains("C+ sound is now error invalid"), "{spoilt}");
}

#[test]
fn a_schedule_reads_nothing_outside_the_roots() {
    let site = site_with_archive();
    let coordinator = site.coordinator("state", "--archive-root root");
    let url = coordinator.url();
    let schedule = |line: &str| site.run(&format!("galley schedule {line} --coordinator {url}"));
    #[cfg(unix)]
    std::os::unix::fs::symlink(site.path(""), site.path("root/link")).unwrap();
    for (flags, cause) in [
        ("a --folder ..", "not under an archive root"),
        ("a --folder link", "not under an archive root"),
        ("a --folder missing", "not under an archive root"),
        ("a --folder archive --cron nightly", "no cron expression"),
        ("a --folder archive --time-zone Mars/Olympus", "no time zone"),
        ("a --folder archive --webhook file:///x", "no http or https URL"),
        ("a/b --folder archive", "a name has"),
    ] {
        let message = schedule(&format!("add {flags}")).expect(2).stderr;
        assert!(message.contains(cause), "{flags}: {message}");
    }
    schedule(&format!("add a --folder archive {SELDOM}")).expect(0);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(site.path("sampler.olv"), site.path("root/archive/b.olv"))
            .unwrap();
        assert!(schedule("run a").expect(2).stderr.contains("b.olv is not under an archive root"));
    }
    schedule("run b").expect(2);
}

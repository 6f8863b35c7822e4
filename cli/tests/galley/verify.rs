use galley_testbed::{Process, essence, wait_until};
use serde_json::json;

use crate::{calm_report, site, total};

#[test]
fn the_sampler_gets_its_verdicts_in_plain_lines_and_in_the_report() {
    let site = site();
    let outcome = site.run("galley verify sampler.olv --report r.jsonl").expect(1);
    let cook = "sampler.olv:37: C- cooked (record 5, #2): 2 solutions, 1 intended; cook 1.Rg1!\n";
    assert!(
        outcome.stdout.contains(cook) && outcome.stdout.contains("4  C+"),
        "{}",
        outcome.stdout
    );
    assert!(!outcome.stdout.contains('\u{1b}') && outcome.stderr.is_empty());

    let report = essence(site.report("r.jsonl"));
    let verdicts: Vec<_> = report.iter().map(|line| line["verdict"].as_str().unwrap()).collect();
    assert_eq!(
        verdicts.join(" "),
        "sound sound sound sound cooked short no-solution not-verifiable"
    );
    let task = "BeginProblem Forsyth 4K3/4S3/2Q1p3/7k/8/8/8/2R5 Stipulation #2 \
        Option NoWk NoBk NoCastling a1e1h1a8e8h8 EndProblem";
    let expected = json!({
        "file": "sampler.olv", "record": 5, "line": 37, "stipulation": "#2", "mark": "C-",
        "problem": report[4]["problem"], "intention": {"text": "1.Qg2!"},
        "verdict": "cooked", "message": "2 solutions, 1 intended; cook 1.Rg1!",
        "witness": ["1.Rc1-g1"], "notes": [], "rulebook": "popeye", "engine": galley_engine::VERSION,
        "twins": [{"label": "a", "complete": true, "solutions": ["1.Qc6-g2", "1.Rc1-g1"],
            "intended": ["1.Qc6-g2"], "tasks": [task]}],
    });
    assert_eq!(report[4], expected);
}

#[test]
fn exit_statuses() {
    let site = site();
    std::fs::create_dir(site.path("folder")).unwrap();
    site.write("folder/sound.txt", "begin pieces white Kb6 Rh1 black Ka8 stip #1 end");
    site.write("folder/notes.txt", "nothing to see");
    site.write("broken.inp", "begin pieces white Kb9 end");
    assert!(
        site.run("galley verify folder").expect(0).stderr.contains("passing over folder/notes.txt")
    );
    site.run("galley verify folder broken.inp").expect(3);
    site.run("galley verify endless.inp --time-limit 20ms").expect(3);
    for flags in [
        "missing.olv",
        "folder --report r.doc",
        "folder --report no/r.jsonl",
        "folder --time-limit 5",
    ] {
        assert_ne!(site.run(&format!("galley verify {flags}")).expect(2).stderr, "");
    }
}

#[test]
fn split_equals_unsplit() {
    let site = site();
    site.run("galley verify middling.inp --threads 4 --unit-budget 2ms --time-limit none --report r.jsonl");
    let split = site.report("r.jsonl");
    // The clock of Windows ticks too seldom to end a work unit after 2 ms.
    let least = if cfg!(windows) { 1.0 } else { 3.0 };
    assert!(total(&split, "units") > least * split.len() as f64);
    assert_eq!(essence(split), calm_report(&site, "middling.inp"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_carries_on() {
    carries_on_after(|run| {
        run.signal(galley_testbed::Signal::SIGINT);
        run.finish().expect(130);
    });
}

#[test]
fn a_killed_run_carries_on() {
    carries_on_after(Process::kill);
}

fn carries_on_after(end: fn(&mut Process)) {
    let site = site();
    let mut run =
        site.start("galley verify sampler.olv endless.inp --unit-budget 20ms --log galley=debug");
    wait_until("some work units", || {
        (run.stderr().matches("work unit finished").count() > 20).then_some(())
    });
    end(&mut run);

    // With so low a limit it searches no more, and shows what was kept.
    let again = site.run("galley verify sampler.olv endless.inp --time-limit 1us --report r.jsonl");
    assert!(again.expect(1).stdout.contains("8 from stored results"));
    assert!(total(&site.report("r.jsonl")[8..], "units") >= 2.0);
}

#[cfg(unix)]
#[test]
fn two_runs_at_once_both_work_and_both_keep_their_results() {
    let site = site();
    let mut first = site.start("galley verify sampler.olv endless.inp --threads 1");
    wait_until("a finding", || first.stdout().contains("C-").then_some(()));
    site.write("other.inp", "begin pieces white Kb6 Rh1 black Ka8 stip #1 end");
    site.run("galley verify other.inp").expect(0);
    first.signal(galley_testbed::Signal::SIGTERM);
    first.finish().expect(130);
    let both = site.run("galley verify other.inp sampler.olv").expect(1);
    assert!(both.stdout.contains("8 from stored results"), "{}", both.stdout);
}

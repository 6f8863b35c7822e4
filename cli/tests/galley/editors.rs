//! The commands for editors, keepers and composers: solutions, sheets, marks, duplicates and `vary`.

use std::fs;

use galley_testbed::Site;
use serde_json::Value;

fn site() -> Site {
    let site = crate::site();
    site.write("letter.txt", include_str!("../../../examples/letter.txt"));
    site
}

fn read(site: &Site, name: &str) -> String {
    fs::read_to_string(site.path(name)).unwrap()
}

#[test]
fn verify_prints_each_verdict_with_its_solution() {
    let site = site();
    let line = "galley verify letter.txt sampler.olv --solutions --language de --report r.jsonl";
    let stdout = site.run(line).expect(1).stdout;
    assert!(
        stdout.starts_with("letter.txt:6: C+ sound (record 1, #2): 1 solution\n  Satzspiel:\n"),
        "{stdout}"
    );
    assert!(stdout.contains("  1.Dg2! droht 2.Th1#\n  NL: 1.Tg1! droht 2.Dh1#\n"), "{stdout}");
    assert_eq!(stdout.matches("C- cooked").count(), 1);
    let report = site.report("r.jsonl");
    assert_eq!(report[1]["facts"][1]["kind"], "ideal-mate");
    assert_eq!(
        (&report[2]["duplicate"]["file"], &report[2]["duplicate"]["entry"]),
        (&"letter.txt".into(), &1.into())
    );
}

#[test]
fn solve_reads_every_format() {
    let site = site();
    let stdout = site.run("galley solve -regression letter.txt").expect(0).stdout;
    assert!(
        stdout.contains("Paul Morphy")
            && stdout.contains("2.b6-b7 #")
            && stdout.contains("Rd4-c4 #"),
        "{stdout}"
    );
    let outcome = site.run("galley solve sampler.olv").expect(3);
    assert_eq!(outcome.stdout.matches("solution finished").count(), 7);
    assert!(outcome.stderr.contains("a study"));
}

#[test]
fn a_sheet_holds_the_same_problems_and_may_be_anonymous() {
    let site = site();
    site.run("galley verify sampler.olv --report r.jsonl --report named.tex").expect(1);
    site.run("galley verify named.tex --report again.jsonl");
    let sound = |name| Vec::from_iter(site.report(name).iter().map(|it| it["mark"] == "C+"));
    let problems =
        |name| Vec::from_iter(site.report(name)[..7].iter().map(|it| it["problem"].clone()));
    assert_eq!(
        (problems("again.jsonl"), sound("again.jsonl")),
        (problems("r.jsonl"), sound("r.jsonl"))
    );
    assert_eq!(read(&site, "named.tex").matches("\\Co{+}").count(), 4);
    assert!(read(&site, "named.tex").contains("Morphy"));

    site.run("galley verify sampler.olv --sheet a.tex --sheet a.html --anonymous").expect(1);
    for sheet in [read(&site, "a.tex"), read(&site, "a.html")] {
        assert!(
            sheet.contains("1.Ra6!") && !sheet.contains("Morphy") && !sheet.contains("sampler")
        );
    }
    site.write("odd.txt", "White: Ka1 Qb1\nBlack: Kh8\n#2 Quux's rule\n");
    site.run("galley verify odd.txt --sheet a.tex --sheet a.html --anonymous");
    for sheet in [read(&site, "a.tex"), read(&site, "a.html")] {
        assert!(sheet.contains("further text withheld") && !sheet.contains("Quux"));
    }
    for flags in ["--anonymous --report r.html", "--sheet a.csv", "--report a.tex --language ru"] {
        site.run(&format!("galley verify sampler.olv {flags}")).expect(2);
    }
}

#[test]
fn mark_writes_a_copy_and_never_its_input() {
    let site = site();
    let stderr = site.run("galley mark sampler.olv -o copy.olv --solutions").expect(1).stderr;
    assert!(stderr.contains("8 records marked"), "{stderr}");
    let copy = read(&site, "copy.olv");
    let kept = copy.lines().filter(|it| !it.contains("[galley]") && *it != "comments:");
    assert!(kept.eq(read(&site, "sampler.olv").lines()));
    site.run("galley mark sampler.olv -o sampler.olv").expect(2);
    assert!(
        site.run("galley mark letter.txt -o copy.txt").expect(2).stderr.contains("only Olive's")
    );
}

#[test]
fn duplicates_are_listed_without_a_search() {
    let site = site();
    let stdout = site.run("galley duplicates letter.txt sampler.olv endless.inp").expect(1).stdout;
    assert!(stdout.starts_with(
        "sampler.olv:3: duplicate (record 1, #2): the same as record 1 of letter.txt\n"
    ));
    assert!(stdout.ends_with("duplicates among 11 records: 2\n"), "{stdout}");
    site.run("galley duplicates sampler.olv").expect(0);
}

#[test]
fn vary_gives_the_same_suggestions_locally_and_on_a_cluster() {
    let site = site();
    let coordinator = site.coordinator("cluster", "");
    let _worker = site.worker(&coordinator.url(), "");
    let line = "galley vary --record 5 --move c1 --all sampler.olv";
    // Each placement loses a variation, so none counts as a suggestion.
    let local = site.run(line).expect(1).stdout;
    assert!(
        local.starts_with("sampler.olv:37: C- cooked") && local.contains("  wRc1->"),
        "{local}"
    );
    assert_eq!(
        site.run(&format!("{line} --coordinator {}", coordinator.url())).expect(1).stdout,
        local
    );

    let json = site.run("galley vary sampler.olv --record 6 --repair --json").expect(0).stdout;
    let line: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(
        (&line["verdict"], &line["suggestions"]["found"][0]["change"]),
        (&"short".into(), &"#3".into())
    );
    assert!(
        site.run("galley vary --record 1 --repair sampler.olv")
            .expect(0)
            .stdout
            .contains("needs no repair")
    );
    site.run("galley vary --record 1 --remove sampler.olv").expect(1);
    site.run("galley vary --record 8 --remove sampler.olv").expect(3);
    for flags in ["", "--record 9 --remove"] {
        site.run(&format!("galley vary sampler.olv {flags}")).expect(2);
    }
}

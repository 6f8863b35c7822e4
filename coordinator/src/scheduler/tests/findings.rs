//! What watchers are told: findings as they come, and notes at the end.

use galley_engine::Verdict;

use super::bench::Behaviour::{Briefly, ToTheEnd, Wrongly};
use super::bench::{Bench, ONEMOVER, run, settings};
use crate::scheduler::notes;
use crate::store::PAGE_BYTES;

#[test]
fn a_fault_is_told_at_once_as_a_lower_bound_and_at_the_end_in_full() {
    let mut bench = Bench::new();
    bench.join([1]);
    let text = "fen,stip\nk7/8/1K6/8/8/p7/7R/6R1,exact-h#2";
    let job = bench.submit(text, settings());
    bench.work(&[(1, Briefly)]);
    let messages: Vec<_> = bench.findings(job).into_iter().map(|it| it.judgement.message).collect();
    let [early, .., last] = &messages[..] else { panic!("only {messages:?}") };
    assert!(early.starts_with("at least "), "{early}");
    assert_eq!(*last, bench.report(job)[0].message);
    assert!(!last.contains("at least"), "{last}");
}

#[test]
fn a_withdrawn_fault_is_replaced_even_by_a_c_plus_and_across_a_restart() {
    let mut bench = Bench::auditing();
    bench.join([1, 2, 3]);
    let job = bench.submit(ONEMOVER, settings());
    for (session, behaviour) in [(1, Wrongly), (2, ToTheEnd), (3, ToTheEnd)] {
        let unit = bench.lease(session).unwrap();
        bench.finish(run(&unit, session, behaviour));
    }
    bench.crash();
    bench.join([2]);
    bench.settle();
    bench.work(&[(2, ToTheEnd)]);
    let told: Vec<_> = bench.findings(job).iter().map(|it| it.judgement.verdict).collect();
    assert_eq!(told, [Verdict::NoSolution, Verdict::Incomplete, Verdict::Sound]);
    assert_eq!(notes(&bench.scheduler.job(job).unwrap(), &bench.scheduler.store)[0].entries, 1);
}

#[test]
fn notes_are_counted_by_kind_so_that_a_rare_one_is_not_lost_among_many() {
    let mut bench = Bench::new();
    bench.join([1]);
    let usual = "k7/8/1K6/8/8/8/8/7R,#1,\n".repeat(40);
    let (impossible, castling) =
        ("k7/8/1K6/8/8/P7/PP6/7R,#1,1.Rh8#\n", "k7/7R/8/8/8/8/8/1R2K2R,#1,\n");
    let text = format!("fen,stip,solution\n{usual}{impossible}{castling}");
    let job = bench.submit(&text, settings());
    bench.work(&[(1, ToTheEnd)]);
    let groups = notes(&bench.scheduler.job(job).unwrap(), &bench.scheduler.store);
    let counts: Vec<_> =
        groups.iter().map(|it| (it.entries, it.first.len(), it.is_warning)).collect();
    assert_eq!(counts, [(41, 5, true), (1, 1, true), (1, 1, false)], "{groups:?}");
    let rare = &groups[1].first[0];
    assert!(rare.text.contains("impossible") && rare.label == "record 41, #1" && rare.line == 42);
}

#[test]
fn a_page_of_findings_is_limited_by_bytes_and_the_pages_hold_them_all() {
    let mut bench = Bench::new();
    let twins = "Twin Move h1 h2 ".repeat(20);
    let problem = format!("Begin Pieces White Kb5 Rh1 Black Ka8 Stipulation #1 {twins} End\n");
    let job = bench.submit(&problem.repeat(400), settings());
    bench.join([1]);
    bench.work(&[(1, ToTheEnd)]);
    let (mut seen, mut pages) = (0, 0);
    loop {
        let (page, is_last) = bench.scheduler.watch(job, seen, bench.now).unwrap();
        assert!(page.findings[1..].iter().map(String::len).sum::<usize>() <= PAGE_BYTES + 100);
        (seen, pages) = (seen + page.findings.len() as u64, pages + 1);
        if is_last {
            break;
        }
    }
    assert!(pages > 1 && seen == bench.findings(job).len() as u64 && (400..500).contains(&seen));
}

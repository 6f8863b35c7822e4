//! Problems with known answers, which a worker solves before it is given any work, and again
//! after a work unit has failed.

use std::sync::LazyLock;

use galley_engine::{Ledger, Progress};
use galley_proto::v1::item_result::Outcome;
use galley_proto::v1::{Item, ItemResult};

use crate::scheduler::item;

/// Between them they use direct, self, help and series play, castling, promotion and en passant.
const KNOWN: [(&str, &[&str]); 6] = [
    // By Paul Morphy.
    ("White Kc8 Ra1 Pb6 Black Ka8 Bb8 Pa7b7 Stipulation #2", &["1.Ra1-a6"]),
    ("White Kb6 Rb7c5 Black Ka4 Qa8 Sb4 Bb3 Stipulation s#2", &["1.Rc5-a5 +"]),
    ("White Ka5 Pc5 Black Ka7 Stipulation ser-=3", &["1.c5-c6 2.c6-c7 3.c7-c8=Q ="]),
    ("White Kc7 Pb2 Black Ka8 Pa7h2 Stipulation ser-#4", &["1.b2-b4 2.b4-b5 3.b5-b6 4.b6-b7 #"]),
    ("White Ke1 Rh1 Pd5 Black Kf8 Pe7 Stipulation hep1", &["1.e7-e5 d5*e6 ep."]),
    ("White Ke1 Rh1 Black Ka8 Stipulation 001", &["1.0-0"]),
];

fn ledgers() -> impl Iterator<Item = Ledger> {
    let text = |problem| format!("BeginProblem Pieces {problem} EndProblem");
    KNOWN
        .iter()
        .map(move |(problem, _)| Ledger::new(&text(problem)).expect("the problems are legal"))
}

pub(crate) fn items() -> Vec<Item> {
    static ITEMS: LazyLock<Vec<Item>> = LazyLock::new(|| {
        let whole = |ledger: Ledger| {
            ledger.ready().next().map(|slice| item((0, 0), (ledger.task(), 0), slice))
        };
        ledgers().filter_map(whole).collect()
    });
    ITEMS.clone()
}

/// Whether the answers are right. `None` if some are unfinished, and the others are right.
pub(crate) fn grade(results: &[Progress]) -> Option<bool> {
    let is_right = |(progress, (_, answer)): (&Progress, &(_, &[&str]))| {
        let mut found: Vec<_> = progress.solutions().collect();
        found.sort_unstable();
        !progress.is_finished() || found == *answer
    };
    let is_whole = results.len() == KNOWN.len() && results.iter().all(Progress::is_finished);
    Some(results.iter().zip(&KNOWN).all(is_right)).filter(|&are_right| is_whole || !are_right)
}

pub(crate) fn is_passed_by(results: &[ItemResult]) -> bool {
    let progress = |result: &ItemResult| match result.outcome.as_ref()? {
        Outcome::Progress(bytes) => Progress::from_bytes(bytes).ok(),
        Outcome::Failure(_) => None,
    };
    let results: Option<Vec<_>> = results.iter().map(progress).collect();
    results.and_then(|results| grade(&results)) == Some(true)
}

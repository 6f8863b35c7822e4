//! Problems with known answers, which a worker solves before it is given any work.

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
    let whole =
        |ledger: Ledger| ledger.ready().next().map(|slice| item(0, 0, ledger.task(), slice));
    ledgers().filter_map(whole).collect()
}

pub(crate) fn is_passed_by(results: &[ItemResult]) -> bool {
    let is_right = |(result, (_, answer)): (&ItemResult, &(_, &[&str]))| {
        let Some(Outcome::Progress(bytes)) = &result.outcome else { return false };
        Progress::from_bytes(bytes).is_ok_and(|progress| {
            let mut found: Vec<_> = progress.solutions().collect();
            found.sort_unstable();
            progress.is_finished() && found == *answer
        })
    };
    results.len() == KNOWN.len() && results.iter().zip(&KNOWN).all(is_right)
}

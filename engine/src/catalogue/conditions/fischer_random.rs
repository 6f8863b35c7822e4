use crate::board::{Diagram, Language, Piece};
use crate::catalogue::models::orders;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["FischerRandomChess", "FischerRandomSchach", "EchecsFischerRandom"],
    glossary: &[("Fischer Random Chess|Fischer Random|Chess960|Chess 960|Schach960", "")],
    rule: "The officers start in one of 960 orders, the same for both sides. Castling puts king \
           and rook on their usual squares, wherever they began. The squares that either crosses \
           must be empty, and those of the king safe. A proof game is searched from every order.",
    status: Status::Provisional(
        "In a diagram, a king on its first rank and off the corners may castle with any rook \
         there, unless `NoCastling` names one of them. Where both sides could, but not from one \
         order, a fault is `unclear`.",
    ),
    options: &[Group::any(
        &[Word::own("Order").taking(Takes::Text("letters", |word| order(word).is_some()))],
        "The officers of a proof game from a1 to h1, such as `BQSRKRSB`.",
    )],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::OWN
};

fn is_allowed(order: &[Kind; 8]) -> bool {
    let files = |kind| (0..8).filter(|&file| order[file] == kind).collect::<Vec<_>>();
    let [king, queen, rooks, bishops, knights] =
        [Kind::KING, Kind::QUEEN, Kind::ROOK, Kind::BISHOP, Kind::KNIGHT].map(files);
    matches!((&king[..], &rooks[..], &bishops[..]), (&[king], &[left, right], &[one, other])
        if left < king && king < right && (one + other) % 2 == 1)
        && (queen.len(), knights.len()) == (1, 2)
}

fn order(word: &str) -> Option<[Kind; 8]> {
    let letters = word.to_uppercase().replace('N', "S");
    let kinds = letters.chars().map(|it| Kind::parse(&it.to_string(), Language::English));
    kinds.collect::<Option<Vec<_>>>()?.try_into().ok().filter(is_allowed)
}

fn all_orders() -> Vec<[Kind; 8]> {
    let mut orders = vec![[Kind::PAWN; 8]];
    for kind in "KQRRBBSS".chars().filter_map(|it| Kind::parse(&it.to_string(), Language::English))
    {
        let placings = |order: [Kind; 8]| {
            let after_twin = order.iter().position(|&it| it == kind).unwrap_or(0);
            (after_twin..8).filter(move |&file| order[file] == Kind::PAWN).map(move |file| {
                let mut longer = order;
                longer[file] = kind;
                longer
            })
        };
        orders = orders.into_iter().flat_map(placings).collect();
    }
    orders.into_iter().filter(is_allowed).collect()
}

/// A side's king and its rooks, if some order lets them castle.
fn rights(diagram: &Diagram, unmoved: SquareSet, side: Side) -> Option<(Square, SquareSet)> {
    let rank = unmoved & SquareSet::rank(side.rank(0));
    let holding = |piece| rank.into_iter().filter(move |&on| diagram.holds(on, side, piece));
    let rooks: SquareSet = holding(Piece::Rook).collect();
    Some((holding(Piece::King).find(|on| on.file() % 7 != 0)?, rooks)).filter(|_| rooks.any())
}

fn castlings(view: View, from: Square, side: Side, steps: &mut Steps) {
    let (at, on_file) = (view.at, |file| Square::new(file, side.rank(0)));
    if view.is_imagining {
        return;
    }
    let span = |one: Square, other: Square| attacks::between(one, other) | one | other;
    for other in at.unmoved & at.of_kind(side, Kind::ROOK) & SquareSet::rank(side.rank(0)) {
        let to = on_file(if other < from { 2 } else { 6 });
        let step = Step { start: on_file(4), other, ..Step::new(Motion::Castling, from, to) };
        if !(span(from, to) | span(other, step.crossed())).meets(at.blocked() - from - other)
            && ((span(from, to) - to) | from).into_iter().all(|on| view.is_safe_on(from, on, side))
        {
            steps.push(step);
        }
    }
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    rules.exclude(topics::CASTLING, "both say how kings castle")?;
    rules.castlings = Some(Box::new(castlings));
    let given = stated
        .option("Order")
        .map(|words| words.iter().filter_map(|it| order(it)).collect::<Vec<_>>());
    match (rules.task.goal, given) {
        (_, Some(orders)) if orders.is_empty() => {
            return Err("Order needs one of the 960 orders".into());
        }
        (Goal::ProofGame, given) => {
            return orders::install(rules, given.unwrap_or_else(all_orders));
        }
        (_, Some(_)) => return Err("only a proof game has an Order".into()),
        (_, None) => {}
    }
    let setup = &rules.task.setup;
    let both = Side::BOTH.map(|side| rights(&setup.diagram, setup.unmoved, side));
    if let [Some((white, white_rooks)), Some((black, black_rooks))] = both {
        let files: SquareSet =
            (white_rooks | black_rooks).into_iter().map(|on| Square::new(on.file(), 0)).collect();
        let (left, right): (Vec<_>, Vec<_>) = files.into_iter().partition(|&on| on < white);
        if white.file() != black.file() || left.len() > 1 || right.len() > 1 {
            rules
                .caveats
                .push(Caveat::Doubtful("no one order gives both sides all their castlings"));
        }
    }
    let unmoved =
        both.iter().flatten().fold(SquareSet::EMPTY, |all, &(king, rooks)| all | king | rooks);
    rules.prepare(move |at| at.unmoved = unmoved);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{counts, plays, solves};

    #[test]
    fn there_are_960_orders() {
        assert_eq!(super::all_orders().len(), 960);
    }

    /// As python-chess and Fairy-Stockfish count them.
    #[test]
    fn the_known_numbers_of_lines_are_found() {
        counts(
            "Chess960",
            "bqsb1rkr/pp3ppp/3pps2/2p5/5P2/P2P4/SPP1P1PP/BQ1BSRKR",
            &[21, 528, 12189],
        );
    }

    #[test]
    fn king_or_rook_may_stay_and_the_king_must_be_safe() {
        plays("Chess960", "White Kg1 Rh1 Black Ka8", "0-0 Ka8-a7 Rf1-f2");
        plays("Chess960", "White Kb1 Rf1 Black Ka8", "0-0 Ka8-a7 Kg1-g2");
        plays("Chess960", "White Kb1 Rf1 Black Ka8 Rd7", "!0-0");
        plays("Chess960", "White Kb1 Rf1 Black Ka8 Option NoCastling f1", "!0-0");
    }

    #[test]
    fn the_published_problems_are_solved() {
        // Hauke Reddmann, 2018.
        let reddmann =
            "White Ke1 Qa8 Rd1f1 Bd5f6 Sa4c6 Pb4b6c5e2 Black Ka2 Sb1 Pb3e3f7 Stipulation #2";
        solves("Chess960", reddmann, &["1.0-0"]);
        // Geir Sune Tallaksen Østmoe, 2018. Its key proves that Black cannot castle.
        let ostmoe = "White Kb1 Rh1 Sc6 Ph6 Black Kg8 Rh8 Ph7e3 Stipulation #2";
        solves("Chess960", ostmoe, &[]);
        solves("Chess960", &format!("{ostmoe} Option NoCastling h8"), &["1.0-0", "1.Rh1-f1"]);
    }

    #[test]
    fn a_proof_game_tells_its_order() {
        let game = "bqsrskrb/pppppppp/8/8/8/8/PPPPPPPP/BQRKSRSB Stipulation dia4";
        let moves = "Sc1-d3 Sg8-f6 Rd1-c1 Rf8-g8 Ke1-d1 Ke8-f8 Sd3-e1 Sf6-e8";
        plays("Chess960 Order BQSRKRSB", game, moves);
        let task = crate::catalogue::testing::set("Chess960", game);
        let ledger = crate::testing::search(&task, Default::default(), 1 << 24);
        assert!(
            ledger
                .solutions()
                .any(|it| it.starts_with("1.[BQSRKRSB]Sc1-d3 Sg8-f6 2.Rd1-c1 Rf8-g8"))
        );
    }
}

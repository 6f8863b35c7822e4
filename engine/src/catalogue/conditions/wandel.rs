use crate::board::Diagram;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["WandelChess", "Wandelschach", "Changeants"],
    glossary: &[("Wandel Chess", "")],
    rule: "A unit other than a king that moves to a square of the game array becomes the unit \
           that starts there, in kind and colour. A side may so have several kings, or none. A \
           check to a side with several is legal only if it can be wholly parried, or mates them \
           all.",
    status: Status::Provisional(
        "The colour changes too, as the published problems need. A new rook may castle, but no \
         new king; the castling rook changes.",
    ),
    concerns: &[topics::KNIGHTS],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::OWN
};

fn change(draft: &mut Draft, on: Square) {
    let Some(mut unit) = Diagram::game_array()[on].filter(|_| !draft.at.royals.contains(on)) else {
        return;
    };
    let was = draft.at.unit(on);
    if (was.colour, was.kind) != (unit.colour, unit.kind) {
        unit.traits = if unit.kind.is_king() { was.traits | Traits::ROYAL } else { was.traits };
        draft.place(on, unit);
        draft.at.unmoved -= draft.at.royals & on;
        draft.tell(Event::Revealed { unit, on });
    }
}

/// Whether every king of the side to move is attacked, and no move frees any of them.
fn are_all_mated(view: View) -> bool {
    let side = view.at.to_move;
    let are_attacked = |view: View| {
        view.at.royals_of(side).into_iter().all(|on| view.is_observed(on, !side, Layer::Armed))
    };
    let frees = |step| view.any_outcome(step, &mut |_, after| !are_attacked(view.of(after)));
    are_attacked(view) && !view.any_step(SquareSet::ALL, |_| SquareSet::ALL, frees)
}

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.claim("what kings are")?;
    (rules.may_lack_kings, rules.may_have_many_kings, rules.promotions.is_abolished) =
        (true, true, true);
    rules
        .on_move(Stage::Recolour, |draft| {
            draft.moved().for_each(|on| change(draft, on));
            Ok(())
        })
        .except_in_check_tests()
        .guarantees(Guarantees::CHANGES_NO_MORE_SQUARES);
    rules.look_ahead(true, |Turn { after, .. }| {
        let side = after.at.to_move;
        if !after.at.royals_of(side).has_several() || !after.in_check(side) || are_all_mated(after)
        {
            return Answer::Yes;
        }
        after.deeper().map_or(Answer::Undecided, |it| it.can_move(Test::Mate))
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{plays, solves};

    #[test]
    fn the_published_problems_are_solved() {
        // Sébastien Luce, Julia's Fairies 1037.
        let luce = "White Qf7 Bh5 Black Bb5h4 Pe3 Stipulation h#2";
        solves("Wandel", luce, &["1.Bb5-f1[f1=wB] Bf1-b5 2.Bh4-d8[d8=bQ] Bb5-e8[e8=bK] #"]);
        solves(
            "Wandel",
            &format!("{luce} Option HalfDuplex"),
            &["1.Qf7-f8[f8=bB] Bf8-b4 2.Bh5-d1[d1=wQ] Bb4-e1[e1=wK] #"],
        );
        // Andreas Thoma, Julia's Fairies 1329.
        let thoma = "White Kd4e6 Bg6 Sd6 Pd5 Black Qd8 Bf8 Rh6 Stipulation ser-#3";
        solves("Wandel", thoma, &["1.Kd4-c5 2.Kc5-c6 3.Sd6-e8[e8=bK] #"]);
        solves(
            "Wandel",
            &thoma.replace("Sd6 Pd5", "Sd5"),
            &["1.Kd4-e5 2.Sd5-f6 3.Bg6-e8[e8=bK] #"],
        );
    }

    #[test]
    fn a_new_rook_castles_and_the_castling_rook_changes() {
        plays(
            "Wandel",
            "White Ke1 Sg3 Pa6 Black Kd5",
            "?a6-a7[a7=bP] Sg3-h1[h1=wR] Kd5-d6 0-0[f1=wB]",
        );
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        fn changed(board: &Board) -> Vec<Board> {
            let tries = board.tries().into_iter().filter(|(it, _)| {
                !board.takes_king(*it) && it.promotion.is_none_or(|it| it == Queen)
            });
            let change = |(it, mut next): (Move, Board)| {
                let (man, side) =
                    (next.men.get_mut(&it.to).unwrap(), if it.to.1 < 4 { White } else { Black });
                match own_rank(side, it.to.1) {
                    0 if man.piece != King => (man.side, man.piece) = (side, array_piece(it.to.0)),
                    1 if man.piece != King => (man.side, man.piece) = (side, Pawn),
                    _ => {}
                }
                next
            };
            tries.map(change).collect()
        }
        fn legal(board: &Board) -> impl Iterator<Item = Board> {
            changed(board).into_iter().filter(|next| {
                let side = next.to_move;
                let kings = |at: &Board| {
                    at.spots(side)
                        .into_iter()
                        .filter(|on| at.men[on].piece == King)
                        .collect::<Vec<_>>()
                };
                let all_attacked =
                    |at: &Board| kings(at).iter().all(|&on| at.is_observed(on, !side));
                next.is_legal()
                    && (kings(next).len() < 2
                        || !next.in_check(side)
                        || all_attacked(next) && changed(next).iter().all(all_attacked)
                        || legal(next).next().is_some())
            })
        }
        agrees("Wandel", |board| legal(board).collect());
    }
}

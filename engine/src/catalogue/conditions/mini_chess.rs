use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["MiniChess", "Minischach", "MiniEchecs"],
    glossary: &[("Mini Chess", "")],
    rule: "The board has the given numbers of files and ranks, with a1 as a corner. Pawns promote \
           on its far rank. There is no castling, and no double step.",
    status: Status::Provisional(
        "The glossary gives only the name. Without a size the record may mean something else, \
         and is not verifiable.",
    ),
    options: &[Group::any(&[Word::own("DoubleStep")], "Pawns have it from their second rank.")],
    takes: Takes::Numbers(2),
    fixes_board: true,
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let (files, ranks) = match numbers_in(&stated.arguments)[..] {
        [] => {
            rules.caveats.push(Caveat::Refused(
                "MiniChess without a size, as in `MiniChess 5 5`, has no known rule",
            ));
            return Ok(());
        }
        [files @ 1..=8, ranks @ 2..=8] => (files, ranks),
        _ => return Err("it needs 1 to 8 files and 2 to 8 ranks".into()),
    };
    rules.admit_only(topics::SMALL_BOARDS, "that needs the whole board")?;
    rules.task.has_only_units(|it| {
        it.kind.ignores_edges() && (it.kind == Kind::PAWN || !it.kind.is_pawn())
    })?;
    if rules.task.goal == Goal::ProofGame {
        return Err("a small board has no one game array; `a=>b` takes any".into());
    }
    let floor = Floor::of(0, files, ranks);
    let outside: SquareSet = Square::all().filter(|&on| !floor.contains(on.into())).collect();
    rules.floors = vec![floor];
    rules.prepare(move |at| (at.holes, at.unmoved) = (at.holes | outside, SquareSet::EMPTY));

    let double_steps = stated.has("DoubleStep");
    let second = move |side| if side == Side::White { 1 } else { ranks - 2 };
    rules
        .extend_steps(move |view, from, side, steps| {
            steps.retain(|step| !matches!(step.motion, Motion::DoubleStep | Motion::Castling));
            let advance = [1, 2].map(|by| {
                from.offset(0, by * side.forward()).filter(|&to| !view.at.blocked().contains(to))
            });
            if let [Some(_), Some(to)] = advance
                && double_steps
                && (view.at.kind(from), from.rank()) == (Kind::PAWN, second(side))
            {
                steps.push(Step::new(Motion::DoubleStep, from, to));
            }
        })
        .guarantees(Guarantees::KEEPS_FLIGHTS);
    rules
        .on_move(Stage::Arrive, move |draft| {
            let is_due = |on: &Square| draft.at.kind(*on) == Kind::PAWN && on.rank() == ranks - 1;
            if let Some(on) = draft.mover.filter(is_due).filter(|_| draft.side == Side::White) {
                draft.promotion = draft.promote_here(on, Side::White)?;
            }
            Ok(())
        })
        .guarantees(Guarantees::LEAVES_CHECK_ALONE | Guarantees::CHANGES_NO_MORE_SQUARES);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{counts, plays};

    /// As Fairy-Stockfish counts Gardner's and the Los Alamos game.
    #[test]
    fn the_known_numbers_of_lines_are_found() {
        counts("MiniChess 5 5", "8/8/8/rsbqk3/ppppp3/8/PPPPP3/RSBQK3", &[7, 53, 506]);
        counts("MiniChess 6 6", "8/8/rsqksr2/pppppp2/8/8/PPPPPP2/RSQKSR2", &[10, 100, 1212]);
    }

    #[test]
    fn pawns_promote_on_the_far_rank() {
        let position = "White Ka1 Pc5 Pb2 Black Kf6 Pe5";
        plays("MiniChess 6 6", position, "!b2-b4 c5-c6=R + !Kf6-g !e5-e3 Kf6-f5");
        plays("MiniChess 6 6 DoubleStep", position, "b2-b4 e5-e3");
    }
}

use super::replies::{self, Replies};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["PowerChess", "Powerschach", "EchecsPower"],
    glossary: &[("Power chess", "")],
    rule: "White answers each black move with a series of exactly as many moves as that had \
           steps.",
    status: Status::Provisional(
        "A rider's step is one leap of its line, and castling has two. A series counts as one \
         move; only its last move may check, and no position may recur in it. The last move of \
         a series decides the reply's length.",
    ),
    options: &[
        replies::REPLIERS,
        Group::any(&[Word::own("Warp")], "A unit plays all its moves of a series in one block."),
        Group::any(
            &[Word::own("AfterSteps").taking(Takes::Numbers(1))],
            "The steps of the move before the diagram; one if it is not given.",
        ),
    ],
    aliases: &[(["WarpChess", "Warpschach", "EchecsWarp"], "PowerChess Warp")],
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn steps(legs: &[Leg]) -> u8 {
    let Some(last) = legs.last() else { return 1 };
    let Step { start, to, motion, .. } = last.step();
    let (files, ranks) = start.vector_to(to);
    let times = |(x, y): (i8, i8)| (1..8).find(|times| (x * times, y * times) == (files, ranks));
    let mut lines = last.before.kind(last.step().from).lines().filter(|line| line.rides);
    match motion {
        Motion::Castling => 2,
        Motion::DoubleStep => ranks.unsigned_abs(),
        _ => lines.find_map(|line| times(line.leap)).map_or(1, i8::unsigned_abs),
    }
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    rules.task.has_only_units(|unit| unit.kind == Kind::PAWN || unit.kind.is_leaper_or_rider())?;
    let (first, in_blocks) = (stated.number("AfterSteps"), stated.has("Warp"));
    Replies { first, length: steps, in_blocks }.install(rules, stated)
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn the_reply_is_as_long_as_the_move() {
        let position = "White Ka1 Pb2 Black Kh8 Rg8";
        plays(
            "PowerChess",
            position,
            "b2-b3 Rg8-g5 !Ka1-a2,Ka2-a1 b3-b4,Ka1-a2,b4-b5 Kh8-h7 b5-b6",
        );
        plays("WarpChess AfterSteps 3", position, "!b2-b3,Ka1-a2,b3-b4 b2-b3,b3-b4,Ka1-a2");
        plays("PowerChess AfterSteps 2", "White Pa4 Black Kh8 Pa6", "=");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        fn series(board: &Board, left: usize, seen: &[String]) -> Vec<Board> {
            let seen = [seen, &[board.picture()]].concat();
            let fresh = board.legal_where(|_, next| {
                !seen.contains(&next.picture()) && (left == 1 || !next.in_check(Black))
            });
            if left == 1 {
                fresh
            } else {
                fresh.iter().flat_map(|it| series(&it.again(), left - 1, &seen)).collect()
            }
        }
        // Black's riders would earn series too long to list.
        let sample =
            Sample { games: 40, most_units: 3, goes_on: |it| it.count < 3, ..Sample::USUAL };
        agrees_on(sample, "PowerChess", |board| {
            let steps = |it: Move| {
                if board.men[&it.from].piece == Knight {
                    1
                } else {
                    it.vector().0.abs().max(it.vector().1.abs())
                }
            };
            match board.to_move {
                White => series(board, board.count, &[]),
                Black => board
                    .legal()
                    .into_iter()
                    .map(|(it, next)| Board { count: steps(it) as usize, ..next })
                    .collect(),
            }
        });
    }
}

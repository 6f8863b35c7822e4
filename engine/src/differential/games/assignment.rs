//! Follows a game with the guide of `plan/assignment/`, which must not reject it.
//!
//! A random game wastes many moves, but its last few seldom do. So each of its positions is taken
//! for the final diagram in turn.

use crate::board::Side;
use crate::differential::{Census, Difference};
use crate::plan::{AssignmentGuide, Links};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::{Describe, Game, Manner, Move, MoveId};
use crate::search::{Arrivals, Guide};
use crate::solver;

pub(in crate::differential) fn follow(
    task: &Task,
    line: &[(Side, MoveId)],
    census: &mut Census,
) -> Result<(), Difference> {
    match rejected_length(task, line) {
        Some(Some(length)) => {
            let moves: Vec<_> = line[..length].iter().map(|(_, id)| *id).collect();
            let text = solver::for_task(task, Prunings::default())
                .solution(*task.stages().end(), moves)
                .text;
            Err(Difference::new(
                task,
                format!("the assignment rejects the way to the end of {text}"),
            ))
        }
        Some(None) => {
            census.add("games followed by an assignment", 1);
            Ok(())
        }
        None => Ok(()),
    }
}

/// The length of a beginning of the line that is rejected, if one is. The outer `None` says that the
/// guide does not apply.
fn rejected_length(task: &Task, line: &[(Side, MoveId)]) -> Option<Option<usize>> {
    let (game, links) = (task.fairy()?, Links::of(task)?);
    let (mut at, mut plies) = (game.set_up(&task.setup), vec![]);
    let movers: Vec<_> = line.iter().map(|(side, _)| *side).collect();
    for &(side, id) in line {
        if game.to_move(&at) != side {
            at = game.pass(&at);
        }
        let (played, next) = game.legal_moves(&at).find(|(each, _)| each.id() == id)?;
        plies.push((std::mem::replace(&mut at, next), played));
        let diagram: Vec<_> = game.units(&at).collect();
        let mut guide = AssignmentGuide::new(&links, &diagram, &movers[..plies.len()])?;
        for (ply, (before, played)) in plies.iter().enumerate() {
            let is_left_out = |arrivals: &Arrivals| {
                game.manner(before, *played) == Manner::Quiet
                    && !arrivals[played.departure().index()].contains(played.arrival())
            };
            if guide.is_hopeless(ply, game.units(before))
                || guide.arrivals().is_some_and(is_left_out)
            {
                return Some(Some(plies.len()));
            }
        }
    }
    Some(None)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::random_game;
    use super::*;
    use crate::pruning::Pruning;
    use crate::shortcuts::Shortcuts;
    use crate::split::Ledger;
    use crate::testing::{pieces, random_diagram, scaled, search, search_up_to, task, task_on};

    #[rustfmt::skip]
    const CONDITIONS: &[&str] = &[
        "Circe", "Circe RexInclusive", "PWC", "MirrorCirce", "Circe Symmetry", "CirceTurncoats",
        "Circe GridChess", "AntiCirce", "AntiCirce Circe", "AndernachChess", "Take&MakeChess",
        "KamikazeChess", "FrankfurtChess", "AliceChess", "AnnanChess", "MarsCirce", "TransmissionMenace",
        "TransmutedKings", "LostPieces", "BackHome", "ExtinctionChess", "Masand", "MasandGeneralised",
        "AntiAndernachChess", "MagicSquares d4 e4 d5 e5", "Rokagogo", "RoyalDynasty", "DangerCirce",
        "Make&TakeChess", "RoyalDynasty TransmutedKings",
    ];

    /// A random game from a random position, with the problem of reaching its end.
    fn game(
        dice: &mut Rng,
        (length, units): (&str, usize),
        condition: &str,
    ) -> Option<(Task, Vec<(Side, MoveId)>)> {
        let start = random_diagram(dice, units);
        let play = format!("exact-a=>b{length} Pieces{} Condition {condition}", pieces(&start));
        random_game(dice, &task_on(&start, &play)?)
    }

    #[test]
    fn an_assignment_rejects_no_game() {
        for (seed, condition) in (0..).zip(CONDITIONS) {
            let mut dice = Rng::with_seed(seed);
            let games =
                std::iter::repeat_with(|| game(&mut dice, ("4", 16), condition)).take(scaled(200));
            let verdicts = games
                .flatten()
                .filter_map(|(task, line)| Some((rejected_length(&task, &line)?, task)));
            let followed = verdicts
                .take(scaled(4))
                .inspect(|(length, task)| assert_eq!(*length, None, "{task}"));
            assert_eq!(followed.count(), scaled(4), "{condition} is not planned");
        }
    }

    #[test]
    fn counting_squares_rejects_no_game() {
        #[rustfmt::skip]
        let conditions = [
            "ParrainCirce", "Circe WaitCapture", "Masand", "Wormholes d4 f1 c6 e8", "EinsteinChess",
            "NorskSjakk", "DangerCirce", "Make&TakeChess", "AnnanChess", "TransmissionMenace",
        ];
        for (seed, condition) in (0..).zip(conditions) {
            let mut dice = Rng::with_seed(seed);
            let games = std::iter::repeat_with(|| game(&mut dice, ("3", 20), condition));
            for (task, line) in games.flatten().take(scaled(8)) {
                let game = task.fairy().unwrap();
                let mut positions = vec![game.set_up(&task.setup)];
                for (ply, (_, id)) in line.into_iter().enumerate() {
                    let (_, next) =
                        game.legal_moves(&positions[ply]).find(|it| it.0.id() == id).unwrap();
                    for (moves, earlier) in (1..).zip(positions.iter().rev()) {
                        assert!(game.fewest_half_moves(earlier, &next) <= moves, "{task}");
                    }
                    positions.push(next);
                }
            }
        }
    }

    /// Each solution needs the step of the argument that is named beside it, and has no move to spare.
    #[test]
    fn the_bounds_allow_for_every_way_in_which_a_unit_gets_about() {
        #[rustfmt::skip]
        let problems = [
            // A rook is moved by castling, and the king goes two squares.
            ("Rokagogo", "White Kd2 Rd7 Ph2 Black Kh8 Pa7", "White Kd4 Rd3 Ph5 Black Kh8 Pa4", "Kd2-d4"),
            // A knight changes its colour without moving, and then moves for the other side.
            ("Masand", "White Ke1 Ra1 Rb2 Pc4 Black Kg8 Sh2 Pa7", "White Ke1 Ra1 Rg2 Se5 Pc4 Black Kf8 Pa6", "h2=w"),
            // A pawn promotes to a king that is not royal.
            ("RoyalDynasty", "White Ka1 Pc6 Black Kh8 Ph7", "White Ka1 Kb7 Black Kh8 Ph4", "c8=K"),
            // A pawn leaves a square without moving, by a capture en passant.
            ("TransmissionMenace", "White Kb1 Pe2 Ph2 Black Kg8 Pd4", "White Kc1 Ph3 Black Kf8 Pe3", "ep."),
            // A rook leaves its corner by castling.
            ("DangerCirce", "White Ke1 Rh1 Pa2 Pb2 Black Kg8 Pa7 Pb7", "White Kg1 Rf1 Pa3 Pb3 Black Kg8 Pa6 Pb6", "0-0"),
        ];
        for (condition, start, end, wanted) in problems {
            let task = task(&format!(
                "Pieces {start} Stipulation exact-a=>b2.5 Pieces {end} Condition {condition} Option WhiteToPlay"
            ));
            assert!(Links::of(&task).is_some(), "{task}");
            let all = Prunings::default();
            let found = search(&task, all, 1 << 20);
            let expected =
                search(&task, all.without(Pruning::Assignment).without(Pruning::Tally), 1 << 20);
            assert_eq!(found.found(), expected.found(), "{task}");
            assert!(found.solutions().any(|it| it.contains(wanted)), "{task}");
        }
    }

    /// No solution of these problems is orthodox.
    #[test]
    fn an_assignment_leaves_the_solutions_that_need_a_fairy_effect() {
        for (seed, condition) in (0..).zip(["Circe", "AntiCirce", "AndernachChess", "AliceChess"]) {
            let (mut dice, all) = (Rng::with_seed(seed), Prunings::default());
            let compare_one = || {
                let (task, _) = game(&mut dice, ("2.5", 4), condition)?;
                let play = format!("exact-a=>b2.5 Pieces{}", pieces(task.destination.as_ref()?));
                let orthodox = task_on(&task.setup.diagram, &play.replace("AliceB", ""))?;
                search_up_to(0, &orthodox, all, 1 << 20).found().is_empty().then_some(())?;
                let found =
                    Some(search_up_to(0, &task, all, 1 << 20)).filter(Ledger::is_complete)?;
                let expected = search(&task, all.without(Pruning::Assignment), 1 << 20);
                assert_eq!(found.found(), expected.found(), "{task}");
                (!found.found().is_empty()).then_some(())
            };
            let compared =
                std::iter::repeat_with(compare_one).take(scaled(1000)).flatten().take(scaled(2));
            assert_eq!(compared.count(), scaled(2), "{condition}");
        }
    }
}

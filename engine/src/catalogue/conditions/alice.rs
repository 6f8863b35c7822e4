use crate::catalogue::attributes::alice_boards::SECOND_BOARD;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AliceChess", "AliceSchach", "Alice"],
    glossary: &[("Alice Chess|Échecs Alice", "")],
    rule: "There are two boards; the attribute `AliceB` puts a unit on the second. A unit moves, \
           captures and checks on its own board, and then goes to the same square of the other, \
           which must be empty. A king must be safe on both.",
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.compared_traits = rules.compared_traits | SECOND_BOARD;
    rules
        .adapt(|view, from, _, powers| {
            let second = view.at.with_trait(SECOND_BOARD);
            let elsewhere = if second.contains(from) { view.at.units() - second } else { second };
            powers.iter_mut().for_each(|power| power.hidden |= elsewhere);
        })
        .guarantees(
            Guarantees::OBSERVES_BY_OWN_WALK
                | Guarantees::MOVES_QUIETLY_BY_OWN_WALK
                | Guarantees::KEEPS_FLIGHTS,
        );
    rules
        .on_move(Stage::Transfer, |draft| {
            let is_swap = draft.step.motion == Motion::Swap;
            for on in draft.moved().filter(|_| !is_swap).collect::<SquareSet>() {
                change_board(&mut draft.at, on);
                let board = if draft.at.traits(on).has(SECOND_BOARD) { "B" } else { "A" };
                draft.tell(Event::Suffix(board));
            }
            Ok(())
        })
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::KEEPS_THE_BOARD
                | Guarantees::ALLOWS_QUIET_MOVES,
        );
    let allows = |turn: Turn| {
        let side = turn.before.at.to_move;
        let king_has_moved = turn.before.at.royals.contains(turn.ply.step.from);
        let is_safe_on_first_board = |king| {
            let mut at = turn.after.at.clone();
            change_board(&mut at, king);
            !turn.after.of(&at).in_check(side)
        };
        (!king_has_moved || turn.after.at.royals_of(side).into_iter().all(is_safe_on_first_board))
            .into()
    };
    rules.look_ahead(true, allows).guarantees(Guarantees::ALLOWS_SAFE_CHECKS);
    Ok(())
}

fn change_board(at: &mut Position, on: Square) {
    at.put(on, Unit { traits: at.traits(on) ^ SECOND_BOARD, ..at.unit(on) });
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn a_diagram_is_reached_only_with_each_unit_on_its_board() {
        let towards = |rook: &str| {
            let start = "Pieces White Ka1 Rb1 Black Kh8 Condition AliceChess Stipulation ser-a=>b1";
            crate::testing::solutions(&format!("{start} Pieces White Ka1 Black Kh8 White {rook}"))
                .len()
        };
        assert_eq!((towards("Rb3"), towards("AliceB Rb3")), (0, 1));
    }

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "AliceChess",
            "White Kc5 Sa2 Black Kd3 Pb6 Stipulation ser-x2",
            &["1.Kc5*b6B x"],
        );
    }
}

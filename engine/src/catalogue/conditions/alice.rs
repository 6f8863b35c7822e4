use super::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AliceChess", "AliceSchach", "Alice"],
    glossary: &[("Alice Chess|Échecs Alice", "")],
    rule: "There are two boards; the attribute `AliceB` puts a unit on the second. A unit moves, \
           captures and checks on its own board, and then goes to the same square of the other, \
           which must be empty. A king must be safe on both.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.adapt(Scope::Hides, |view, from, _, powers| {
        let second = view.at.second_board;
        let elsewhere = if second.contains(from) { view.at.units() - second } else { second };
        powers.iter_mut().for_each(|power| power.hidden |= elsewhere);
    });
    rules.on_move_within(Touch::Marks, Stage::Summon, Bearing::Harmless, |draft| {
        let is_swap = draft.step.motion == Motion::Swap;
        for on in draft.moved().filter(|_| !is_swap).collect::<SquareSet>() {
            change_board(&mut draft.at, on);
            draft.tell(Event::Boarded { is_second: draft.at.traits(on).has(Traits::SECOND_BOARD) });
        }
        Ok(())
    });
    let allows = Box::new(|turn: Turn| {
        let side = turn.before.at.to_move;
        let king_has_moved = turn.before.at.royals.contains(turn.ply.step.from);
        let is_safe_on_first_board = |king| {
            let mut at = turn.after.at.clone();
            change_board(&mut at, king);
            !turn.after.of(&at).in_check(side)
        };
        (!king_has_moved || turn.after.at.royals_of(side).into_iter().all(is_safe_on_first_board))
            .into()
    });
    rules.lookaheads.push(Lookahead { binds_mate_test: true, forbids: Forbids::Exposure, allows });
    Ok(())
}

fn change_board(at: &mut Position, on: Square) {
    at.put(on, Unit { traits: at.traits(on) ^ Traits::SECOND_BOARD, ..at.unit(on) });
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves;

    #[test]
    fn it_changes_the_play() {
        solves("AliceChess", "White Kc5 Sa2 Black Kd3 Pb6 Stipulation ser-x2", &["1.Kc5*b6B x"]);
    }
}

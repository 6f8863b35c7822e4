use super::ep_pawns;
use crate::catalogue::prelude::*;
use crate::rules::Setup;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Amnesia", "Amnesie", "Amnesie"],
    glossary: &[("Amnésie", "")],
    rule: "Each position is a fresh diagram, which knows nothing of the moves before it. Galley \
           lists the solutions that there are if every king and rook at home may castle, and \
           every pawn that stands right may be captured en passant. The witness is those that \
           rest on that.",
    status: Status::NotVerifiable(REASON),
    concerns: &[topics::CASTLING],
    install,
    ..Entry::OWN
};

const REASON: &str = "Amnésie needs retro-analysis in every position";

fn restore_rights(at: &mut Position) {
    let (diagram, to_move) = (at.diagram(), at.to_move);
    at.unmoved =
        Setup { diagram, to_move, unmoved: SquareSet::END_RANKS, double_step: None }.at_home();
}

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.caveats.push(Caveat::Explored(REASON));
    rules
        .on_move(Stage::Judge, |draft| {
            restore_rights(&mut draft.at);
            Ok(())
        })
        .except_in_check_tests()
        .guarantees(
            Guarantees::KEEPS_LOOKS_IN_QUIET_MOVES
                | Guarantees::KEEPS_LOOKS_IN_CAPTURES
                | Guarantees::ALLOWS_QUIET_MOVES
                | Guarantees::CHANGES_NO_MORE_SQUARES,
        );
    rules
        .extend_steps(|view, from, side, steps| {
            let vacant = SquareSet::rank(side.rank(6)) - view.at.blocked();
            ep_pawns::add_captures(view, from, side, vacant.advanced(!side).advanced(!side), steps);
        })
        .guarantees(Guarantees::KEEPS_FLIGHTS);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::plays;

    #[test]
    fn earlier_moves_are_forgotten() {
        plays(
            "Amnesia",
            "White Ke1 Rh1 Pb5 Black Ka8 Pc6",
            "Rh1-h2 c6-c5 ?b5*c6ep. Rh2-h1 Ka8-a7 0-0",
        );
    }
}

use super::hands::{self, Hands};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Crazyhouse"; 3],
    rule: "A captured unit changes colour and goes into the capturer's hand; a promoted one goes \
           as a pawn. Instead of moving, a side may drop a unit from its hand on an empty square, \
           but no pawn on an end rank. A dropped rook cannot castle.",
    options: &[
        hands::WHITES,
        hands::BLACKS,
        Group::any(
            &[Word::own("Promoted").taking(Takes::Squares)],
            "The units of the diagram that were pawns.",
        ),
    ],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    for topic in [topics::REBIRTH_OF_VICTIMS, topics::GHOSTS] {
        rules.exclude(topic, "both say what becomes of a victim")?;
    }
    rules.task.has_only_units(|unit| unit.colour != Colour::Neutral)?;
    let mut kinds = [rules.task.kinds(), rules.officers().into(), vec![Kind::PAWN]].concat();
    kinds.retain(|kind| !kind.is_king() || !rules.kings_are_royal);
    let (hands, promoted) = (Hands::install(rules, stated, &kinds)?, rules.tag(1));
    rules.promotions.marks = promoted.write(rules.promotions.marks, 1);
    for on in stated.option("Promoted").unwrap_or_default().iter().flat_map(|it| squares_in(it)) {
        if !rules.task.occupied.contains(on) {
            return Err(format!("there is no unit on {on}"));
        }
        rules.prepare(move |at| at.set_tag(promoted, on, 1));
    }
    rules
        .on_capture(Stage::Rebirth, move |draft| {
            if let Some(victim) = draft.victim.filter(|it| !it.is_royal()) {
                let kind = if promoted.read(victim.traits) == 1 { Kind::PAWN } else { victim.kind };
                let kept = hands.receive(&mut draft.at, Unit::new(draft.side, kind));
                draft.before.rules.settle(kept.map_or(Answer::Undecided, |()| Answer::Yes));
            }
            Ok(())
        })
        .except_in_check_tests()
        .guarantees(
            Guarantees::CAPTURES_GAIN_NOTHING | Guarantees::CHANGES_TWO_MORE_SQUARES_AT_MOST,
        );
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{counts, plays};

    #[test]
    fn a_victim_comes_back_for_the_capturer() {
        let position = "White Ke1 Ra2 Black Kh8 Pa7 Rb7";
        plays("Crazyhouse", position, "!P@ Ra2*a7 Rb7*a7 !P@a1 !P@b8 !R@ P@g2 !P@ R@g1 +");
        plays("Crazyhouse", "White Ka1 Pb7 Black Kh8 Rc8", "b7-b8=Q Rc8*b8 Ka1-a2 !Q@ P@b3");
    }

    /// As python-chess and Fairy-Stockfish count them.
    #[test]
    fn the_known_numbers_of_lines_are_found() {
        let kings = "2k5/8/8/8/8/8/8/4K3";
        counts("Crazyhouse WhiteHand Q R B S P BlackHand Q R B S P", kings, &[301, 75353]);
        counts("Crazyhouse WhiteHand Q BlackHand S", kings, &[67, 3083]);
        counts(
            "Crazyhouse Promoted b7",
            "4k3/1Q6/8/8/4b3/8/Kpp5/8 Option HalfDuplex",
            &[20, 360, 5445],
        );
    }
}

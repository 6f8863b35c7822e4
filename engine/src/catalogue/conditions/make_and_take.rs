use crate::board::Castling;
use crate::catalogue::prelude::*;
use crate::rules::fairy::Approach;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Make&TakeChess", "Make&TakeSchach", "Make&TakeEchecs"],
    glossary: &[("Make & Take|Make and Take", "")],
    rule: "To capture or check, a unit first makes a quiet move of its victim's kind and colour, \
           and then captures from there in its own way. Against a king, a unit on that king's \
           home square may begin by castling with an unmoved enemy rook.",
    concerns: &[topics::COMPOUND_MOVES],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let exemption = rules.exemption();
    let starts = |view: View, from, side, victim| {
        let castled = castlings(view, from, side, victim).map(|it| it.to);
        makes(view, from, side, victim) | castled.collect::<SquareSet>()
    };
    rules.approach = Some(Approach { exemption, starts: Box::new(starts) });
    rules.on_capture(Stage::Accompany, castle).except_in_check_tests().guarantees(
        Guarantees::CHANGES_TWO_MORE_SQUARES_AT_MOST | Guarantees::ACTS_ONLY_AGAINST_KINGS,
    );
    Ok(())
}

/// Where the unit on `from` gets to by a quiet move of its victim's.
fn makes(view: View, from: Square, side: Side, victim: Square) -> SquareSet {
    if !view.at.kind(victim).borrows() {
        return view.quiet_arrivals(Power { start: from, ..view.own_power(victim) }, !side);
    }
    let mut at = view.at.clone();
    at.put(from, at.unit(victim));
    view.of(&at).bare_arrivals(from, !side)
}

/// The castlings of the victim's that the unit on `from` could make in its place.
fn castlings(
    view: View,
    from: Square,
    side: Side,
    victim: Square,
) -> impl Iterator<Item = Castling> {
    let at = view.at;
    Castling::on_rank((!side).rank(0)).into_iter().filter(move |it| {
        it.king == from
            && at.kind(victim).is_king()
            && (at.unmoved & at.sides[!side]).contains(it.corner)
            && !attacks::between(from, it.corner).meets(at.blocked())
    })
}

/// Has the player choose whether a capture begins with castling, and moves the rook if it does.
fn castle(draft: &mut Draft) -> Result<(), Illegal> {
    let (side, Step { from, to, other: victim, .. }) = (draft.side, draft.step);
    let view = draft.before.without_approach();
    if castlings(view, from, side, victim).next().is_none() {
        return Ok(());
    }
    let captures_from = |starts: SquareSet| {
        view.any_power(from, side, |power| {
            view.any_capture_from(starts, (from, side), power, victim, &mut |step| step.to == to)
        })
    };
    let plain = captures_from(makes(view, from, side, victim)).then_some(None);
    let castled = castlings(view, from, side, victim).filter(|it| captures_from(it.to.into()));
    let ways: Vec<_> = plain.into_iter().chain(castled.map(Some)).collect();
    if let Some(Castling { corner, crossed, to: halt, .. }) = draft.choose(&ways)? {
        if draft.at.blocked().contains(crossed) {
            return Err(Illegal);
        }
        let rook = draft.lift(corner);
        draft.at.put(crossed, rook);
        let king = draft.moving.kind;
        draft.tell_before_step(Event::Castled { king, from, to: halt, partner: None });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{solves, solves_differently};

    #[test]
    fn a_capturer_first_moves_as_its_victim() {
        solves_differently(
            "Make&TakeChess",
            "White Bf2 Black Rb8 Se3 Pd5 Stipulation x1",
            &["1.Bf2*b8 x"],
        );
    }

    #[test]
    fn a_check_begins_with_a_step_of_a_king() {
        solves_differently(
            "Make&TakeChess",
            "White Sc3 Black Kg7 Stipulation +1",
            &["1.Sc3-d5 +", "1.Sc3-e4 +"],
        );
    }

    #[test]
    fn a_unit_may_castle_on_its_way_to_a_king() {
        solves(
            "Make&TakeChess Circe RexInclusive",
            "White Re8 Black Kg3 Rh8 Stipulation zg31",
            &["1.0-0*g3[+bKe8] z"],
        );
    }
}

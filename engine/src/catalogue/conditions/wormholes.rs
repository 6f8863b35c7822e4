use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Wormholes", "Wurmloecher", "TrousDeVer"],
    takes: Takes::Squares,
    glossary: &[("Wurmloch", "")],
    rule: "A unit that moves to one of the listed squares goes on at once to another of them that \
           is empty. If there is none, it neither moves nor checks there. It may come back to \
           where it set out only if it has captured or promoted. A pawn promotes on either \
           square, and may step forward from a wormhole on its first rank.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let wormholes = stated.squares()?;
    rules
        .on_move(Stage::Summon, move |draft| pass_through(draft, wormholes))
        .scoped(move |_, _, _| wormholes)
        .guarantees(
            Guarantees::SPARES_OTHER_KINGS
                | Guarantees::NEVER_REVIVES_A_KING
                | Guarantees::CHANGES_TWO_MORE_SQUARES_AT_MOST
                | Guarantees::CHANGES_ONLY_THE_MOVER,
        );
    if wormholes.meets(SquareSet::END_RANKS) && rules.first_rank_advance == 0 {
        rules
            .adapt(move |_, _, _, powers| {
                for power in powers.iter_mut().filter(|it| wormholes.contains(it.start)) {
                    power.first_rank_advance = power.first_rank_advance.max(1);
                }
            })
            .guarantees(Guarantees::KEEPS_FLIGHTS);
    }
    Ok(())
}

fn pass_through(draft: &mut Draft, wormholes: SquareSet) -> Result<(), Illegal> {
    let Some(entrance) = draft.mover.filter(|&on| wormholes.contains(on)) else { return Ok(()) };
    let mut exits = wormholes - draft.at.blocked();
    if draft.victim.is_none() && draft.at.kind(entrance) == draft.moving.kind {
        exits -= draft.step.from;
    }
    let exit = draft.choose_square(exits, false)?.ok_or(Illegal)?;
    draft.send_mover(entrance, exit);
    draft.promotion = draft.promotion.or(draft.promote(exit, draft.side)?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{solves, solves_differently};

    #[test]
    fn a_unit_goes_on_to_an_empty_wormhole() {
        solves_differently(
            "Wormholes c3h8a6",
            "White Pc2 Black Ra6 Stipulation ~1",
            &[
                "1.c2-c3[wPc3->h8=B]",
                "1.c2-c3[wPc3->h8=Q]",
                "1.c2-c3[wPc3->h8=R]",
                "1.c2-c3[wPc3->h8=S]",
                "1.c2-c4",
            ],
        );
    }

    #[test]
    fn a_pawn_that_has_passed_through_can_be_captured_en_passant() {
        solves_differently(
            "Wormholes b5g3",
            "White Pc5 Black Pb7 Stipulation hep1",
            &["1.b7-b5[bPb5->g3] c5*b6 ep."],
        );
    }

    #[test]
    fn a_check_on_a_wormhole_needs_a_way_out() {
        solves_differently("Wormholes h6a2", "White Rc1 Pa2 Black Kh6 Stipulation ser-+1", &[]);
        solves(
            "Wormholes h6a3",
            "White Rc1 Black Kh6 Stipulation ser-+1",
            &["1.Rc1-c6 +", "1.Rc1-h1 +"],
        );
    }

    #[test]
    fn only_a_capturer_may_come_back() {
        solves_differently(
            "Wormholes b4b5c5",
            "White Pb4 Black Sc5 Stipulation ~1",
            &["1.b4*c5[wPc5->b4]", "1.b4*c5[wPc5->b5]"],
        );
    }

    #[test]
    fn a_pawn_steps_off_a_wormhole_on_its_first_rank() {
        solves_differently("Wormholes g1a4", "White Pg1 Pb1 Stipulation ~1", &["1.g1-g2"]);
    }
}

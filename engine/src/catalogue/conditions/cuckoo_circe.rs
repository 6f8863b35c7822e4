use super::circe::Subject;
use super::circe::variant::Variant;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["CuckooCirce", "Kuckuckscirce", "CirceCoucou"],
    glossary: &[("Cuckoo Circe|Circé Coucou|Coucou Circe", "")],
    rule: "As Couscous Circe, but a pawn may not be captured if it is then due to promote, and \
           any of its promotions would check the capturer's side.",
    status: Status::Provisional(
        "The pawn's owner promotes it, at the start of its next move. A pawn that captures and \
         promotes counts as a pawn.",
    ),
    concerns: &[topics::REBIRTH_OF_VICTIMS, topics::WHAT_PAWNS_BECOME],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.exclude(topics::REBIRTH_OF_VICTIMS, "both say where a victim is reborn")?;
    Variant {
        is_couscous: true,
        ignores_promotion: true,
        owner_promotes: true,
        ..Variant::default()
    }
    .install(rules, Subject::Victim);
    rules.pending_promotions.push(Box::new(|view| view.due_promotions(view.at.to_move, |_| true)));
    rules
        .require(|draft| !draft.view().may_promote_with_check(!draft.side))
        .except_in_check_tests();
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn one_checking_promotion_forbids_the_capture() {
        plays("CouscousCirce", "8/8/k7/5p1R/8/7K/8/8", "Rh5*f5[+bPh1=S]");
        plays("CuckooCirce", "8/8/k7/5p1R/8/7K/8/8", "!Rh5*f5");
        plays("CuckooCirce", "8/8/k7/5p1R/8/1K6/8/8", "Rh5*f5[+bPh1] !Ka6 [h1=Q]Qh1-h3 +");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees("CuckooCirce", |waiting| {
            let is_safe = |next: &Board| next.clone().promoted().iter().all(Board::is_legal);
            let moves = |board: Board| {
                board.with_effect(|played, mut next| {
                    let capturer = board.men[&played.from];
                    if let Some(on) = played.victim {
                        let king = (4, own_rank(capturer.side, 0));
                        let square = if capturer.piece == King { king } else { home(capturer, on) };
                        next.men.entry(square).or_insert(board.men[&on]);
                    }
                    Vec::from_iter(is_safe(&next).then_some(next))
                })
            };
            waiting.clone().promoted().into_iter().flat_map(moves).collect()
        });
    }
}

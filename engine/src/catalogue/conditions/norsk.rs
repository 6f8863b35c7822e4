use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["NorskSjakk"; 3],
    glossary: &[("Norwegian Chess|Norwegisches Schach", "")],
    rule: "A unit captures only units of its own kind, and a king captures nothing. Check is \
           orthodox. With each move a queen becomes a knight, a rook becomes a bishop, and the \
           other way round. That goes for a castling rook too, but not for a pawn that has just \
           promoted.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules
        .filter_steps(|View { at, .. }, step, _| {
            !step.captures()
                || !at.royals.contains(step.from) && at.kind(step.from) == at.kind(step.other)
        })
        .guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    let [queen, knight, rook, bishop] = rules.officers();
    let counterpart = move |kind| match kind == queen || kind == knight {
        true => next_in(&[queen, knight, queen], kind),
        false => next_in(&[rook, bishop, rook], kind),
    };
    rules
        .on_move(Stage::Summon, move |draft| {
            if let Some(on) = draft.traveller().filter(|&on| draft.at.kind(on) == draft.moving.kind)
            {
                draft.tell(Event::Resumed(on));
                draft.retype(on, counterpart(draft.moving.kind));
            }
            if let Some(on) = draft.partner.filter(|_| draft.step.motion == Motion::Castling) {
                draft.tell(Event::Resumed(on));
                draft.retype(on, counterpart(draft.at.kind(on)));
            }
            Ok(())
        })
        .only_for(move |unit| counterpart(unit.kind) != unit.kind)
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::EMPTIES_NO_SQUARE
                | Guarantees::CHANGES_ONLY_THE_MOVER,
        );
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves, solves_differently};

    #[test]
    fn a_unit_captures_only_its_own_kind() {
        solves_differently(
            "NorskSjakk",
            "White Kh1 Ra1 Sb3 Black Ra5 Sh2 Stipulation x1",
            &["1.Ra1*a5=B x"],
        );
    }

    #[test]
    fn a_castling_rook_changes() {
        solves_differently("NorskSjakk", "White Ke1 Rh1 Stipulation 001", &["1.0-0=B"]);
    }

    #[test]
    fn a_promoted_pawn_does_not_change() {
        solves(
            "NorskSjakk",
            "White Pa7 Stipulation ~1",
            &["1.a7-a8=B", "1.a7-a8=Q", "1.a7-a8=R", "1.a7-a8=S"],
        );
    }

    #[test]
    fn a_pawn_may_capture_en_passant() {
        plays("NorskSjakk", "White Pe5 Ph2 Black Pd7", "h2-h3 d7-d5 e5*d6ep.");
    }
}

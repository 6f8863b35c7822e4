use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Disparate"; 3],
    glossary: &[("Disparate Chess", "")],
    rule: "A side cannot reply with the kind of unit that the opponent has just moved, nor does \
           that kind check the opponent meanwhile. Castling is a move of the king, and a \
           promotion one of the pawn.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let barred = rules.last_move_field(u16::BITS + 2);
    rules.note(move |draft| {
        let is_step = draft.step.motion != Motion::Swap && !draft.step.motion.is_special();
        draft
            .at
            .set_state(barred, if is_step { code(draft.moving.kind, !draft.player()) } else { 0 });
    });
    rules.immobilise(Layer::Armed, move |view, on, side| {
        view.at.state(barred) == code(view.at.kind(on), side)
    });
    Ok(())
}

/// A number for a side's units of one kind. It is never zero, which stands for none.
fn code(kind: Kind, side: Side) -> u64 {
    u64::from(kind.to_bits()) << 2 | 1 << side as u8
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn the_reply_is_by_another_kind() {
        solves_differently(
            "Disparate",
            "White Sa1 Pb2 Black Sb3 Pa4 Stipulation hx1",
            &["1.a4-a3 Sa1*b3 x"],
        );
    }

    #[test]
    fn a_check_is_parried_by_moving_the_checking_kind() {
        plays("Disparate", "White Ka1 Rh2 Ph4 Black Ra8", "+ !h4-h5 ?Rh2-h3");
    }
}

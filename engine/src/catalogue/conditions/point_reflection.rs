use super::annan::hidden_from;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["PointReflection", "Punktspiegelung", "ReflexionCentrale"],
    rule: "Two units of any colours that stand opposite each other across the centre of the \
           board, as on b3 and g6, exchange their ways of moving, capturing and checking. Only \
           real pawns promote. To castle, king and rook must both move as themselves.",
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules
        .adapt(|view, from, _, powers| {
            if (view.at.units() - hidden_from(powers)).contains(opposite(from)) {
                let kind = view.at.kind(opposite(from));
                powers.iter_mut().for_each(|power| *power = power.moving_as(kind));
            }
        })
        .guarantees(Guarantees::CAPTURES_BY_KNOWN_WALKS);
    rules
        .filter_steps(|View { at, .. }, step, _| {
            let lender = opposite(step.other);
            step.motion != Motion::Castling
                || !at.units().contains(lender)
                || at.kind(lender) == at.kind(step.other)
        })
        .guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    Ok(())
}

fn opposite(square: Square) -> Square {
    Square::new(7 - square.file(), 7 - square.rank())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn opposite_units_exchange_their_moves() {
        solves_differently(
            "PointReflection",
            "White Sa2 Black Ph7 Stipulation ~1",
            &["1.Sa2-a3", "1.Sa2-a4"],
        );
    }

    #[test]
    fn a_rook_that_moves_as_another_kind_does_not_castle() {
        plays("PointReflection", "White Ke1 Ra1h1 Sa8 Rh8", "?0-0-0 !0-0$");
    }
}

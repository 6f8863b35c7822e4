use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Rokagogo"; 3],
    rule: "A king may castle with any rook on its rank or file, whatever has moved, across two or \
           more empty squares. It goes two squares towards the rook, and must be safe on all \
           three.",
    concerns: &[topics::CASTLING],
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.spells_out_castling = true;
    rules
        .extend_steps(|view, from, side, steps| {
            if view.at.kind(from) != Kind::KING {
                return;
            }
            steps.retain(|step| step.motion != Motion::Castling);
            for other in attacks::rook(from, view.at.blocked()) & view.at.units() {
                let (files, ranks) = from.vector_to(other);
                let has_room = attacks::between(from, other).has_several()
                    && view.at.kind(other) == Kind::ROOK;
                let to = from.offset(2 * files.signum(), 2 * ranks.signum()).filter(|_| has_room);
                let step = to.map(|to| Step { other, ..Step::new(Motion::Castling, from, to) });
                steps.extend(step.filter(|step| view.may_castle(*step, side)));
            }
        })
        .guarantees(Guarantees::KEEPS_FLIGHTS);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently("Rokagogo", "White Kd4 Rd8 Stipulation 001", &["1.Kd4-d6/wRd8-d5"]);
    }
}

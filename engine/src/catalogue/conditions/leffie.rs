use super::eiffel::is_paralysed;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Leffie"; 3],
    rule: "No move may leave a knight observed by an enemy pawn, a bishop by a knight, a rook by \
           a bishop, a queen by a rook, or a pawn by a queen. That binds the capture of a king \
           too, so such an attack is no check.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.require_of_attacks_too(|draft| {
        let is_free =
            |side| draft.at.sides[side].into_iter().all(|on| !is_paralysed(draft.view(), on, side));
        Side::BOTH.into_iter().all(is_free)
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Leffie",
            "White Ka1 Qc2 Rb5 Black Kb3 Ba5 Stipulation hx1",
            &["1.Kb3*c2 Rb5*a5 x", "1.Kb3-a3 Rb5*a5 + x", "1.Kb3-b4 Rb5*a5 x"],
        );
    }
}

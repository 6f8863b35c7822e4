use super::castling_chess::castle_with;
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
    castle_with(rules, Guarantees::ADDS_ONLY_CASTLINGS_WITH_ROOKS, |at, king| {
        let seen = attacks::rook(king, at.blocked()) & at.units();
        seen.into_iter().filter(|&on| at.kind(on) == Kind::ROOK).collect()
    });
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

use crate::catalogue::attributes::kamikaze::perish_if;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["KamikazeChess"; 3],
    glossary: &[("Kamikaze|Kamikaze Chess|Kamikazeschach", "")],
    rule: "A non-royal capturer leaves the board with its victim, and does not promote. For \
           single units there is the attribute `Kamikaze`.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    perish_if(rules, |draft| !draft.moving.is_royal());
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "KamikazeChess",
            "White Ra1 Kb3 Black Ra5 Pb4 Stipulation x1",
            &["1.Kb3*b4 x", "1.Ra1*a5[-wRa5] x"],
        );
    }
}

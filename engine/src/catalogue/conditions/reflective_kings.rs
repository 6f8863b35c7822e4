use super::transmuting_kings::transmute;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["ReflectiveKings", "ReflektierendeKoenige", "RoisReflecteurs"],
    aliases: &[
        (
            ["WhiteReflectiveKing", "WeisserReflektierenderKoenig", "BlancRoiReflecteur"],
            "ReflectiveKings White",
        ),
        (
            ["BlackReflectiveKing", "SchwarzerReflektierenderKoenig", "NoirRoiReflecteur"],
            "ReflectiveKings Black",
        ),
    ],
    glossary: &[("Reflecting Kings", "")],
    rule: "An attacked king keeps its own step, and also moves, captures and checks as each kind \
           that attacks it.",
    options: &[Group::SIDES],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    transmute(rules, stated, true)
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn an_attacked_king_has_both_moves() {
        solves_differently(
            "WhiteReflectiveKing",
            "White Ka1 Black Sb3 Stipulation ~1",
            &["1.Ka1*b3", "1.Ka1-a2", "1.Ka1-b1", "1.Ka1-b2", "1.Ka1-c2"],
        );
    }

    #[test]
    fn a_king_checks_as_a_kind_that_its_side_lacks() {
        plays("BlackReflectiveKing", "White Kf5 Qb5 Black Kc2", "!Qb5-c5 ?Qb5-d3");
    }
}

use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["MAFF"; 3],
    glossary: &[("Mate with Free Field", "")],
    rule: "Mate with a free field: a side is mated or stalemated only if its king has exactly one \
           legal move, and no other unit has any.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.endings.flights = 1;
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn a_mate_leaves_one_flight() {
        solves_differently(
            "MAFF",
            "White Kd2 Rb3 Ba2 Black Ka1 Re3 Stipulation #1",
            &["1.Rb3-b1 #"],
        );
    }

    #[test]
    fn a_stalemate_leaves_one_flight() {
        solves_differently(
            "MAFF",
            "White Ke3 Qe4 Black Ka1 Stipulation =1",
            &["1.Qe4-b4 =", "1.Qe4-b7 =", "1.Qe4-g2 ="],
        );
    }
}

use super::surplus_value::{HIGHEST, prefer_by_value};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["MinimalSurplusValue", "Doppelminimalmehrwertschach", "PlusValueMinimale"],
    rule: "Both sides must play one of their legal moves of the lowest value, as \
           `SurplusValueChess` counts it.",
    status: Status::Provisional(
        "The two points for en passant include the capture, and a mate or a double check is \
         worth a check. The rule binds no move before the diagram.",
    ),
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    Side::BOTH
        .into_iter()
        .try_for_each(|side| prefer_by_value(rules, side, 1, |value| HIGHEST - value))
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::plays;

    #[test]
    fn both_sides_keep_to_plain_moves_while_they_can() {
        plays("MinimalSurplusValue", "White Pa2 Black Kh8 Pb4", "!a2-a4 a2-a3 !b4*a3 Kh8-h7");
        plays("MinimalSurplusValue", "White Pb7 Black Kh8", "!b7-b8=Q b7-b8=S");
    }
}

use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["ConsecutivePromotion", "KonsekutiveUmwandlung", "PromotionConsecutive"],
    glossary: &[("Consecutive Promotion Chess|Konsekutives Umwandlungsschach", "")],
    rule: "The first pawn to promote becomes a queen, the second a rook, the third a bishop and \
           the fourth a knight. Then it starts again.",
    status: Status::Provisional("The glossary does not say whether the sides count together."),
    options: &[
        Group::first(
            &[Word::own("OneCount"), Word::own("CountPerSide")],
            "Whether the sides count together.",
        ),
        Group::any(
            &[Word::own("AfterPromotions").taking(Takes::Numbers(1))],
            "How many there have been before the diagram.",
        ),
    ],
    concerns: &[topics::KNIGHTS],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

const ORDER: [Kind; 4] = [Kind::QUEEN, Kind::ROOK, Kind::BISHOP, Kind::KNIGHT];

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    rules.exclude(topics::WHAT_PAWNS_BECOME, "both say what a pawn becomes")?;
    rules.claim("what a pawn becomes")?;
    let whites = rules.state_field(2);
    let counts =
        BySide([whites, if stated.has("OneCount") { whites } else { rules.state_field(2) }]);
    let earlier = usize::from(stated.number("AfterPromotions"));
    rules.promotions.kinds = ORDER.into();
    rules.promotions.chooser = Some(Box::new(move |at, side| {
        let count = at.state(counts[side]);
        at.set_state(counts[side], (count + 1) % 4);
        ORDER[(earlier + count as usize) % 4]
    }));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn promotions_come_in_turn() {
        let position = "White Pa7b7c7 Black Pg2h2";
        plays("Consecutive", position, "!a7-a8=R a7-a8=Q g2-g1=R b7-b8=B h2-h1=S c7-c8=Q");
        plays("Consecutive CountPerSide AfterPromotions 1", position, "a7-a8=R g2-g1=R b7-b8=B");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees("Consecutive", |board| {
            let in_turn = |it: &(Move, Board)| {
                it.0.promotion.is_none_or(|it| it == OFFICERS[board.count % 4])
            };
            let counted = |(it, next): (Move, Board)| Board {
                count: next.count + it.promotion.iter().len(),
                ..next
            };
            board.legal().into_iter().filter(in_turn).map(counted).collect()
        });
    }
}

use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Woozles"; 3],
    aliases: &[(["BiWoozles"; 3], "Woozles OfOtherColour")],
    glossary: &[("Mono-Woozles", "Woozles OfOneColour"), ("Bi-Woozles", "BiWoozles")],
    rule: "Two units that observe each other neither capture nor check.",
    options: &[
        Group {
            distinguishes: true,
            ..Group::readings(
                &[Word::own("OfOneColour"), Word::own("OfAnyColour"), Word::own("OfOtherColour")],
                "Which pairs count.",
            )
        },
        KINGS_TAKE_PART,
    ],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

pub(super) const KINGS_TAKE_PART: Group =
    Group::first(&[Word::REX_INCLUSIVE, Word::REX_EXCLUSIVE], "Whether kings take part.");

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let ties = Ties::of(stated);
    rules.disarm(Layer::Untied, move |view, on, side| ties.any(view, on, side, |_| true));
    Ok(())
}

/// Which units are tied when they observe each other.
#[derive(Clone, Copy)]
pub(super) struct Ties {
    friends: bool,
    enemies: bool,
    includes_kings: bool,
}

impl Ties {
    pub(super) fn of(stated: &Stated) -> Ties {
        Ties {
            friends: !stated.has("OfOtherColour"),
            enemies: !stated.has("OfOneColour"),
            includes_kings: stated.has("RexInclusive"),
        }
    }

    /// Whether the unit is tied to one on a square that `counts`.
    pub(super) fn any(
        self,
        view: View,
        on: Square,
        side: Side,
        counts: impl Fn(Square) -> bool,
    ) -> bool {
        let exempt = if self.includes_kings { SquareSet::EMPTY } else { view.at.royals };
        let is_tied_to = |other: Side| {
            let candidates = (view.at.sides[other] & view.possible_targets(on, side)) - exempt - on;
            candidates.into_iter().any(|it| {
                view.possible_targets(it, other).contains(on)
                    && counts(it)
                    && view.observes((it, other), on, Layer::Unparalysed)
                    && view.observes((on, side), it, Layer::Unparalysed)
            })
        };
        !exempt.contains(on)
            && (self.friends && is_tied_to(side) || self.enemies && is_tied_to(!side))
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Woozles",
            "White Ka3 Sd2 Qf5 Black Ke1 Rb5 Rd1 Stipulation #1",
            &["1.Qf5-f1 #", "1.Qf5-f2 #"],
        );
        solves_differently(
            "BiWoozles",
            "White Kb4 Pd6 Black Ke4 Sc1 Qc2 Stipulation hx1",
            &["1.Sc1-b3 Kb4*b3 x"],
        );
    }
}

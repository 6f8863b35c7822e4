//! Rules that apply to single units. Each is installed if the diagram has a unit that it marks.

pub(crate) mod chameleon;
mod half_neutral;
pub(crate) mod kamikaze;
mod paralysing;
pub(crate) mod volage;

use super::conditions::{functionary, patrol};
use crate::board::{Names, Traits};
use crate::rules::fairy::{Layer, Rules};

pub(crate) struct Attribute {
    pub(crate) marks: Traits,
    pub(crate) names: Names,
    /// The condition that it calls for, if any.
    pub(crate) implies: &'static str,
    pub(crate) rule: &'static str,
    pub(crate) install: fn(&mut Rules),
}

/// In the order in which Popeye writes their initials.
pub(crate) static ATTRIBUTES: &[Attribute] = &[
    Attribute {
        marks: Traits::ROYAL,
        names: ["Royal", "Koeniglich", "Royale"],
        implies: "",
        rule: "It is checked and mated in place of a king.",
        install: |_| {},
    },
    kamikaze::ATTRIBUTE,
    paralysing::ATTRIBUTE,
    chameleon::ATTRIBUTE,
    volage::ATTRIBUTE,
    Attribute {
        marks: Traits::FUNCTIONARY,
        names: ["Functionary", "Beamtet", "Fonctionnaire"],
        implies: "",
        rule: "`FunctionaryChess` for this unit alone.",
        install: |rules| {
            rules.immobilise(Layer::Armed, |view, on, side| {
                view.at.traits(on).has(Traits::FUNCTIONARY) && functionary::is_idle(view, on, side)
            });
        },
    },
    half_neutral::ATTRIBUTE,
    Attribute {
        marks: Traits::PATROL,
        names: ["Patrol", "Patrouille", "Patrouille"],
        implies: "",
        rule: "`Patrouille` for this unit alone.",
        install: |rules| {
            rules.disarm(Layer::Armed, |view, on, side| {
                view.at.traits(on).has(Traits::PATROL) && patrol::lacks_support(view, on, side)
            });
        },
    },
    Attribute {
        marks: Traits::PROMOTED,
        names: ["Frischauf"; 3],
        implies: "",
        rule: "It counts as promoted, for `Circe Frischauf`.",
        install: |_| {},
    },
    Attribute {
        marks: Traits::NONE,
        names: ["AliceA"; 3],
        implies: "AliceChess",
        rule: "It stands on the first board of `AliceChess`, as units do anyway.",
        install: |_| {},
    },
    Attribute {
        marks: Traits::SECOND_BOARD,
        names: ["AliceB"; 3],
        implies: "AliceChess",
        rule: "It stands on the second. Either attribute implies the condition.",
        install: |_| {},
    },
];

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves;

    #[test]
    fn it_changes_the_play() {
        solves(
            "",
            "White Kc1 White Patrol Re4 Pd5 Black Kd6 Se2 Bd4 Stipulation ~1",
            &["1.Kc1-b1", "1.Kc1-c2", "1.Kc1-d1", "1.Kc1-d2"],
        );
        solves(
            "",
            "White Kf4 White Functionary Rc1 Black Kf2 Rb2 Stipulation hx1",
            &["1.Rb2-b1 fRc1*b1 x", "1.Rb2-c2 fRc1*c2 x"],
        );
    }
}

use super::Attribute;
use crate::board::Traits;
use crate::rules::fairy::{Bearing, Draft, Rules, Stage};

pub(super) const ATTRIBUTE: Attribute = Attribute {
    marks: Traits::KAMIKAZE,
    names: ["Kamikaze"; 3],
    implies: "",
    rule: "When it captures, it leaves the board too. In Circe it is reborn, before its victim.",
    install: |rules| {
        perish_if(rules, |draft| {
            draft.moving.traits.has(Traits::KAMIKAZE) && !draft.before.rules.revives_capturers
        });
    },
};

pub(crate) fn perish_if(rules: &mut Rules, is_kamikaze: fn(&Draft) -> bool) {
    rules.on_capture(Stage::Perish, Bearing::Harmless, move |draft| {
        if let Some(on) = draft.mover.filter(|_| is_kamikaze(draft)) {
            draft.remove(on);
        }
        Ok(())
    });
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves;

    #[test]
    fn it_changes_the_play() {
        solves(
            "",
            "White Kf6 White Kamikaze Qa5 Pf3 Black Kb2 Qf2 Qb4 Stipulation +1",
            &["1.kQa5-a1 +", "1.kQa5-a2 +", "1.kQa5-a3 +", "1.kQa5-e5 +"],
        );
    }
}

use super::Attribute;
use crate::board::Traits;
use crate::fairy::draft::Draft;
use crate::fairy::rules::{Bearing, Rules, Stage};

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

pub(in crate::fairy) fn perish_if(rules: &mut Rules, is_kamikaze: fn(&Draft) -> bool) {
    rules.on_capture(Stage::Perish, Bearing::Harmless, move |draft| {
        if let Some(on) = draft.mover.filter(|_| is_kamikaze(draft)) {
            draft.remove(on);
        }
        Ok(())
    });
}

use crate::catalogue::conditions::functionary::is_idle;
use crate::catalogue::prelude::*;

pub(crate) const ATTRIBUTE: Attribute = Attribute {
    names: ["Functionary", "Beamtet", "Fonctionnaire"],
    rule: "`FunctionaryChess` for this unit alone.",
    install,
    ..Attribute::PLAIN
};

const MARK: Traits = ATTRIBUTE.mark();

fn install(rules: &mut Rules) {
    rules.immobilise(Layer::Armed, |view, on, side| {
        view.at.with_trait(MARK).contains(on) && is_idle(view, on, side)
    });
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently_with;

    #[test]
    fn it_changes_the_play() {
        solves_differently_with(
            "Functionary",
            "White Kf4 White Functionary Rc1 Black Kf2 Rb2 Stipulation hx1",
            &["1.Rb2-b1 fRc1*b1 x", "1.Rb2-c2 fRc1*c2 x"],
        );
    }
}

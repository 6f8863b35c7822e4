use crate::catalogue::conditions::patrol::lacks_support;
use crate::catalogue::prelude::*;

pub(crate) const ATTRIBUTE: Attribute = Attribute {
    names: ["Patrol", "Patrouille", "Patrouille"],
    rule: "`Patrouille` for this unit alone.",
    install,
    ..Attribute::PLAIN
};

const MARK: Traits = ATTRIBUTE.mark();

fn install(rules: &mut Rules) {
    rules.disarm(Layer::Armed, |view, on, side| {
        view.at.with_trait(MARK).contains(on) && lacks_support(view, on, side)
    });
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently_with;

    #[test]
    fn it_changes_the_play() {
        solves_differently_with(
            "Patrol",
            "White Kc1 White Patrol Re4 Pd5 Black Kd6 Se2 Bd4 Stipulation ~1",
            &["1.Kc1-b1", "1.Kc1-c2", "1.Kc1-d1", "1.Kc1-d2"],
        );
    }
}

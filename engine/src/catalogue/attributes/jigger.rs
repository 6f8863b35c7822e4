use crate::catalogue::prelude::*;

pub(super) const ATTRIBUTE: Attribute = Attribute {
    names: ["Jigger"; 3],
    rule: "It must end its move next to another unit. That binds the capture of a king too.",
    install,
    ..Attribute::PLAIN
};

const MARK: Traits = ATTRIBUTE.mark();

fn install(rules: &mut Rules) {
    rules.require_of_attacks_too(|draft| {
        let jigger = draft.mover.filter(|_| draft.moving.traits.has(MARK));
        jigger.is_none_or(|on| attacks::king(on).meets(draft.at.units()))
    });
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently_with;

    #[test]
    fn it_changes_the_play() {
        solves_differently_with(
            "Jigger",
            "White Jigger Sa1 Black Pa4 Stipulation ~1",
            &["1.jSa1-b3"],
        );
    }
}

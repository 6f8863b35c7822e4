use crate::catalogue::prelude::*;

pub(crate) const ATTRIBUTE: Attribute = Attribute {
    names: ["Protean", "Proteisch", "Protee"],
    rule: "When it captures, it takes its victim's kind, before it could promote. A king stays \
           royal. It takes a pawn's direction too, so a pawn makes it a reverse pawn, and a \
           reverse pawn makes it a pawn.",
    install: |rules| transform_if(rules, |unit| unit.traits.has(MARK)),
    ..Attribute::PLAIN
};

const MARK: Traits = ATTRIBUTE.mark();

const REVERSE_PAWN: Kind = Kind::coded("PP");

pub(crate) fn transform_if(rules: &mut Rules, is_protean: fn(Unit) -> bool) {
    rules
        .on_capture(Stage::Transform, move |draft| {
            let mover = draft.mover.filter(|_| is_protean(draft.moving));
            if let Some((on, victim)) = mover.zip(draft.victim) {
                let kind = match victim.kind {
                    Kind::PAWN => REVERSE_PAWN,
                    REVERSE_PAWN => Kind::PAWN,
                    other => other,
                };
                draft.retype(on, kind);
            }
            Ok(())
        })
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::CONCERNS_TWO_UNITS,
        );
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{solves, solves_differently_with};

    #[test]
    fn it_changes_the_play() {
        solves_differently_with(
            "Protean",
            "White Protean Kd4 Ra1 Pg7 Black Pa5 Se4 Bh8 Stipulation x1",
            &["1.pKd4*e4=rpS x", "1.pPg7*h8=pB x", "1.pRa1*a5=pPP x"],
        );
    }

    #[test]
    fn it_may_promote_as_the_pawn_that_it_has_become() {
        let problem = "White Protean Rb1 Black PPb8 Stipulation x1";
        solves("PromOnly Q", problem, &["1.pRb1*b8=pP=pQ x"]);
    }

    #[test]
    fn a_unit_without_the_attribute_keeps_its_kind() {
        let problem = "White Rh1 White Protean Ra1 Black Sa5 Sh5 Stipulation x1";
        solves("", problem, &["1.Rh1*h5 x", "1.pRa1*a5=pS x"]);
    }
}

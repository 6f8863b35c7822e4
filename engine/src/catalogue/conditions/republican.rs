use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["RepublicanChess", "RepublikanerSchach", "EchecsRepublicains"],
    glossary: &[("Republican|Republican Chess|Républicains", "RepublicanChess Type1")],
    rule: "The diagram needs no kings. As part of its move, a side may put the missing enemy king \
           on any square where it is mated.",
    options: &[Group::readings(
        &[Word::TYPE_2, Word::TYPE_1],
        "The mated side may answer by putting down the other king, mated; or the play ends.",
    )],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    rules.claim("what kings are")?;
    rules.may_lack_kings = true;
    let (is_final, has_ended) = (stated.has("Type1"), rules.state_field(1));
    rules
        .on_move(Stage::Influence, move |draft| {
            let enemy = !draft.side;
            if draft.at.royals_of(enemy).any() || draft.at.state(has_ended) == 1 {
                return Ok(());
            }
            if draft.choose(&[true, false])? {
                return Ok(());
            }
            let on = draft.choose_square(!draft.at.blocked(), false)?.ok_or(Illegal)?;
            draft.create(on, Unit { traits: Traits::ROYAL, ..Unit::new(enemy, Kind::KING) });
            // The king must be mated as things stand, without an insertion in reply.
            draft.at.set_state(has_ended, 1);
            let view = draft.view();
            let may_be_mate = view.in_check(enemy) && !view.in_check(draft.side);
            let is_mate = || view.deeper().map_or(Answer::Undecided, View::is_mate);
            if !may_be_mate || !view.rules.settle(is_mate()) {
                return Err(Illegal);
            }
            draft.at.set_state(has_ended, is_final.into());
            Ok(())
        })
        .except_in_check_tests();
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "RepublicanChess",
            "White Rf6 Sc2 Black Ra3 Pa2 Stipulation +1",
            &["1.Rf6-b6[+bKa1] +"],
        );
    }
}

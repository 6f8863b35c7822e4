use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["RepublicanChess", "RepublikanerSchach", "EchecsRepublicains"],
    glossary: &[("Republican|Republican Chess|Républicains", "RepublicanChess Type1")],
    rule: "The diagram needs no kings. As part of its move, a side may put the missing enemy king \
           on any square where it is mated.",
    options: &[Group::readings(
        &[Word::TYPE_2, Word::TYPE_1],
        "The mated side may answer by putting down the other king, mated; or the play ends.",
    )],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    rules.claim("what kings are".into(), "RepublicanChess")?;
    rules.may_lack_kings = true;
    let (is_final, has_ended) = (stated.has("Type1"), rules.memory(1));
    rules.on_move(Stage::Influence, Bearing::Exempt, move |draft| {
        let enemy = !draft.side;
        if draft.at.royals_of(enemy).any() || draft.at.recall(has_ended) == 1 {
            return Ok(());
        }
        let king = Unit { traits: Traits::ROYAL, ..Unit::new(enemy, Kind::KING) };
        let mut trial = draft.at.clone();
        let mut is_check = |on: &Square| {
            trial.put(*on, king);
            let is_check = draft.before.of(&trial).in_check(enemy);
            trial.clear(*on);
            is_check
        };
        let squares = (!draft.at.blocked()).into_iter().filter(&mut is_check).collect();
        let Some(on) = draft.choose_square(squares, true)? else { return Ok(()) };
        draft.create(on, king);
        draft.at.remember(has_ended, is_final.into());
        let is_mate = draft.view().deeper().map_or(Answer::Undecided, View::is_mate);
        if draft.before.rules.settle(is_mate) { Ok(()) } else { Err(Illegal) }
    });
    Ok(())
}

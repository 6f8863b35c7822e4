use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["BerkeleyChess", "BerkeleySchach", "EchecsBerkeley"],
    glossary: &[("Berkeleian Chess|Berkeley Chess|Berkeley Schach|Échecs Berkeley", "")],
    rule: "After each move, every unit that no enemy observes leaves the board.",
    status: Status::Provisional(
        "Kings stay. Units leave in rounds, until all that are left are observed, and check is \
         judged after that.",
    ),
    options: &[Group::first(
        &[Word::own("ByEnemy"), Word::own("ByAnyone"), Word::own("ByFriend")],
        "Whose observation saves a unit. The first is the glossary's.",
    )],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let (enemy_saves, friend_saves) = (!stated.has("ByFriend"), !stated.has("ByEnemy"));
    remove_in_rounds(rules, move |view, on| {
        let is_saved_by = |by: Side| {
            let saves = enemy_saves && view.at.sides[!by].contains(on)
                || friend_saves && view.at.sides[by].contains(on);
            saves && view.is_observed(on, by, Layer::Untied)
        };
        !view.at.royals.contains(on) && !Side::BOTH.into_iter().any(is_saved_by)
    });
    Ok(())
}

/// After each move, removes the units that are `lost` until none is.
pub(super) fn remove_in_rounds(
    rules: &mut Rules,
    is_lost: impl Fn(View, Square) -> bool + Send + Sync + 'static,
) {
    rules
        .on_move(Stage::Influence, move |draft| {
            loop {
                let units = draft.at.units().into_iter();
                let lost: SquareSet = units.filter(|&on| is_lost(draft.view(), on)).collect();
                if lost.is_empty() {
                    return Ok(());
                }
                lost.into_iter().for_each(|on| draft.remove(on));
            }
        })
        .except_in_check_tests();
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{ARRAY, plays, set, standing};

    #[test]
    fn only_observed_units_stay() {
        plays("Berkeley", "White Ka1 Rb2 Sh1 Black Kh8 Rc7 Ph6", "Rb2-c2[-wSh1][-bPh6] Kh8-g8");
    }

    #[test]
    fn the_array_loses_its_wings() {
        let offers = standing(&set("Berkeley ByAnyone", ARRAY), &[]).offers;
        let (_, after) = offers.iter().find(|it| it.0.starts_with("d2-d3")).unwrap();
        let expected = set("Circe", "2bqkb2/1pppppp1/8/8/8/3P4/1PP1PPP1/2BQKB2").setup.diagram;
        assert_eq!(Board::of(after, Black).picture(), Board::of(&expected, Black).picture());
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        for (option, enemy, friend) in
            [("ByEnemy", true, false), ("ByAnyone", true, true), ("ByFriend", false, true)]
        {
            agrees(&format!("Berkeley {option}"), |board| {
                board.with_effect(|_, mut next| {
                    for _ in 0..32 {
                        let seen = next.clone();
                        let in_passing =
                            |on| seen.moves(seen.to_move).iter().any(|it| it.victim == Some(on));
                        next.men.retain(|&on, man| {
                            man.piece == King
                                || enemy
                                    && (seen.is_observed(on, !man.side)
                                        || seen.ep_pawns == [on] && in_passing(on))
                                || friend && seen.is_observed(on, man.side)
                        });
                        next.ep_pawns.retain(|on| next.men.contains_key(on));
                    }
                    vec![next]
                })
            });
        }
    }
}

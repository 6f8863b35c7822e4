use crate::catalogue::models::invisibles;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Invisibles", "UnsichtbareSteine", "Invisibles"],
    glossary: &[("Unsichtbare Steine", "")],
    rule: "The board also holds some units of unknown kind and place; a missing king is \
           one of them. A move is allowed if it is legal for some way of filling them in that \
           fits all play so far, and the goal must hold for every such way. A unit whose kind and \
           place are certain becomes visible. Popeye's `Pieces TotalInvisible n` is `OfEither n`.",
    status: Status::Provisional(
        "An invisible is orthodox, or of the diagram's one fairy kind. \
         The diagram need only have no pawn on an end rank, and no check on the side that is \
         not to move. An invisible king does not castle, and invisible pawns take part in en \
         passant only to refute a mate or stalemate.",
    ),
    options: &[
        Group::any(&[Word::own("OfWhite").taking(Takes::Numbers(1))], "How many are white."),
        Group::any(&[Word::own("OfBlack").taking(Takes::Numbers(1))], "How many are black."),
        Group::any(
            &[Word::own("OfEither").taking(Takes::Numbers(1))],
            "How many have an unknown colour too.",
        ),
    ],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    if stated.options.iter().all(|(_, number)| number.is_empty()) {
        return Err("it needs their number, as in `Invisibles OfWhite 2`".into());
    }
    let named =
        [(Colour::White, "OfWhite"), (Colour::Black, "OfBlack"), (Colour::Neutral, "OfEither")];
    let colours = named
        .into_iter()
        .flat_map(|(colour, word)| std::iter::repeat_n(colour, stated.number(word).into()));
    invisibles::install(rules, colours.collect())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{plays, solves, standing};

    #[test]
    fn the_published_problems_are_solved() {
        // From the announcement of the Sake tourney, 2018.
        let sake = "TotalInvisible 1 White Kf6 Qd5 Black Kh6 Ph7 Stipulation h#1";
        solves("", sake, &["1.Kh6-h5 Qd5-g5 #", "1.[+wTIg6]h7*g6 Qd5-h1 #"]);
        // Tadashi Wakashima, Julia's Fairies 739.
        let wakashima = "White Ke1 Bd1 Rg2 Pa2 Black Ka1 Sg1 PAa4 Stipulation h#2";
        plays("Invisibles OfWhite 2", wakashima, "PAa4-h4 Bd1-a4 PAh4*a4 TI~*g1[g1=wPA] #");
    }

    type Worlds = Vec<(Board, Option<Spot>)>;

    /// For each move as it is announced, the worlds after it, each with its invisible's square.
    fn announced(worlds: &Worlds) -> BTreeMap<String, Worlds> {
        let name = |on: Spot| format!("{}{}", char::from(b'a' + on.0 as u8), on.1 + 1);
        let mut moves = BTreeMap::<_, Worlds>::new();
        for (board, hidden) in worlds {
            for (played, next) in board.legal() {
                let (label, hidden) = match played.victim {
                    Some(on)
                        if on != played.to && [Some(on), Some(played.from)].contains(hidden) =>
                    {
                        continue;
                    }
                    Some(on) if *hidden == Some(played.from) => {
                        (format!("TI~*{}", name(on)), Some(played.to))
                    }
                    None if *hidden == Some(played.from) => ("TI~-~".into(), Some(played.to)),
                    _ => (
                        format!("{}{}{:?}", name(played.from), name(played.to), played.promotion),
                        hidden.filter(|&on| on != played.to),
                    ),
                };
                moves.entry(label).or_default().push((next, hidden));
            }
        }
        for worlds in moves.values_mut() {
            let hidden = |it: &(Board, Option<Spot>)| it.1.map(|on| (on, it.0.men[&on]));
            if worlds.iter().all(|it| hidden(it) == hidden(&worlds[0])) {
                worlds.iter_mut().for_each(|it| it.1 = None);
            }
            worlds.sort_by_cached_key(|it| (it.0.picture(), it.1, it.0.ep_pawns.clone()));
            worlds.dedup_by_key(|it| (it.0.picture(), it.1, it.0.ep_pawns.clone()));
        }
        moves
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        let (mut dice, mut revelations) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..crate::testing::scaled(12) {
            let task = random_task(&mut dice, 5, "Pieces TotalInvisible 1");
            let (seen, mut worlds, mut path) =
                (Board::of(&task.setup.diagram, Black), Worlds::new(), vec![]);
            for on in (0..64).map(|it| (it % 8, it / 8)).filter(|&on| seen.is_empty(on)) {
                for (side, piece) in [White, Black]
                    .into_iter()
                    .flat_map(|side| [Queen, Rook, Bishop, Knight, Pawn].map(|it| (side, it)))
                {
                    let mut board = seen.clone();
                    board.men.insert(on, Man { side, piece, note: (0, 0) });
                    worlds.extend(
                        (board.is_legal() && (piece != Pawn || on.1 % 7 != 0))
                            .then_some((board, Some(on))),
                    );
                }
            }
            for _ in 0..4 {
                let visible = |worlds: &Worlds| {
                    let (mut board, hidden) = worlds[0].clone();
                    board.men.retain(|on, _| Some(*on) != hidden);
                    board.picture()
                };
                let expected: Vec<_> = announced(&worlds).into_values().collect();
                let offers = standing(&task, &path).offers;
                let offered: Vec<_> =
                    offers.iter().map(|it| Board::of(&it.1, White).picture()).collect();
                let count = |picture: &String| offered.iter().filter(|it| *it == picture).count();
                assert!(
                    offered.len() == expected.len()
                        && expected.iter().all(|it| count(&visible(it)) > 0),
                    "{task} {path:?}"
                );
                revelations +=
                    offers.iter().filter(|it| it.0.contains("=w") || it.0.contains("=b")).count();
                // The moves that leave few worlds are the telling ones.
                let mut lone: Vec<_> =
                    expected.into_iter().filter(|it| count(&visible(it)) == 1).collect();
                lone.sort_by_key(Vec::len);
                let Some(next) = dice.choice(lone.into_iter().take(3)) else { break };
                path.extend(offered.iter().position(|it| *it == visible(&next)));
                worlds = next;
            }
        }
        assert!(revelations > 0);
    }
}

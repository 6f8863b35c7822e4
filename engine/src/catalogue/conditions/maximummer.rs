use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Maximummer", "Laengstzueger", "Maximum"],
    aliases: &[
        (["WhiteMaximummer", "WeisserLaengstzueger", "BlancMaximum"], "Maximummer White"),
        (["BlackMaximummer", "SchwarzerLaengstzueger", "NoirMaximum"], "Maximummer Black"),
    ],
    glossary: &[("Längstzüger", "")],
    rule: "The side must play one of its longest legal moves, from centre to centre. 0-0 has \
           length 4, and 0-0-0 has 5. Check is orthodox. Without a side it binds the defender, \
           and in help play Black.",
    options: &[Group::SIDES, STRICTNESS, BENT_PATHS, SERIES],
    binds_defender: true,
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

pub(super) const STRICTNESS: Group = Group::any(
    &[Word::same("Ultra"), Word::new(["Exact", "Exakt", "Exact"])],
    "Illegal moves count too. Under `Ultra`, the capture of a king must obey the rule. Under \
     `Exact`, check, mate and stalemate are orthodox.",
);

pub(super) const BENT_PATHS: Group = Group::readings(
    &[Word::own("AlongPath"), Word::own("CentreToCentre")],
    "How a mao or moa is measured. Along its path it beats a knight.",
);

pub(super) const SERIES: Group = Group::first(
    &[Word::own("SeriesBindsOther"), Word::own("SeriesBindsBlack")],
    "Who is bound in series play if no side is named: the one that does not start, or Black.",
);

const BENT_LEAPERS: [Kind; 2] = [Kind::coded("MA"), Kind::coded("MO")];

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    prefer_by_length(rules, stated, |length| length)
}

pub(super) fn prefer_by_length(
    rules: &mut Rules,
    stated: &Stated,
    rank: fn(u8) -> u8,
) -> Result<(), String> {
    let along_path = stated.has("AlongPath");
    // Elsewhere castling counts two squares for the king, even one that sets out from afar.
    let is_shuffled = rules.castlings.is_some();
    for side in stated.sides() {
        rules.claim(format!("the length of {side}'s moves"))?;
        let rank_of =
            move |view: View, step, _| rank(squared_length(view, step, along_path, is_shuffled));
        if stated.has("Exact") {
            count_illegal_moves(rules, side, rank_of);
        }
        rules.prefer(side, stated.has("Ultra"), rank_of);
        rules.tabulate_preference(side, &BENT_LEAPERS, |from, to| {
            rank(from.distance_squared(to) as u8)
        });
    }
    Ok(())
}

/// Forbids the side's moves that a step of a higher rank beats, even if that step is illegal. A
/// move that is forbidden in this way still refutes a mate or a stalemate.
pub(super) fn count_illegal_moves(
    rules: &mut Rules,
    side: Side,
    rank: impl Fn(View, Step, Side) -> u8 + Send + Sync + 'static,
) {
    rules.endings.judges_stalemate_like_mate = true;
    rules.look_ahead(false, move |Turn { before, ply, .. }| {
        let is_better = |step| rank(before, step, side) > rank(before, ply.step, side);
        let is_beaten = || before.any_step(SquareSet::ALL, |_| SquareSet::ALL, is_better);
        (before.at.to_move != side || !is_beaten()).into()
    });
}

fn squared_length(view: View, step: Step, along_path: bool, is_shuffled: bool) -> u8 {
    let own = step.from.distance_squared(step.to);
    let length = match step.motion {
        Motion::Swap | Motion::Drop | Motion::Pass => 0,
        Motion::Castling => {
            let partners = step.other.distance_squared(step.crossed());
            if view.rules.spells_out_castling {
                own + partners
            } else {
                let kings = if is_shuffled { own.isqrt() } else { 2 };
                (kings + partners.isqrt()).pow(2)
            }
        }
        _ if along_path && BENT_LEAPERS.contains(&view.at.kind(step.from)) => 6,
        _ => own,
    };
    length as u8
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves, solves_differently};

    #[test]
    fn under_exact_an_illegal_longest_move_leaves_no_move_and_yet_no_stalemate() {
        plays("WhiteMaximummer Exact", "White Ka1 Black Rb8", "- !K");
    }

    #[test]
    fn castling_is_as_long_as_the_ways_of_both_its_units() {
        solves(
            "Chess960 WhiteMaximummer",
            "White Kb1 Rf1 Pf2 Black Ka8 Stipulation ~1",
            &["1.0-0"],
        );
    }

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Maximummer",
            "White Kc6 Pf2 Black Ka5 Sb6 Stipulation hx1",
            &["1.Sb6-d5 Kc6*d5 x", "1.Sb6-d7 Kc6*d7 x"],
        );
    }
}

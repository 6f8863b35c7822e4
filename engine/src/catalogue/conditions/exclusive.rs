use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["ExclusiveChess", "ExklusivSchach", "EchecsExclusif"],
    glossary: &[("Exclusive Chess", "")],
    rule: "A mating move is legal only if it is the only one. The defences obey the same rule.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let allows = |turn: Turn| match mates(turn.after) {
        Answer::No => Answer::Yes,
        mates => !mates.min(has_rival(turn)),
    };
    rules.look_ahead(true, allows).guarantees(Guarantees::ALLOWS_SAFE_MOVES);
    Ok(())
}

fn mates(after: View) -> Answer {
    if after.in_check(after.at.to_move) {
        after.deeper().map_or(Answer::Undecided, View::is_mate)
    } else {
        Answer::No
    }
}

/// Whether another move mates too.
fn has_rival(Turn { before, ply, .. }: Turn) -> Answer {
    let side = before.at.to_move;
    let is_rival = |other, after: &Position| {
        let after = before.of(after);
        if other == ply || after.in_check(side) { Answer::No } else { mates(after) }
    };
    before.find(SquareSet::ALL, |step| before.best_outcome(step, is_rival))
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{solves, solves_differently};

    #[test]
    fn it_changes_the_play() {
        solves_differently("ExclusiveChess", "White Kb6 Rg1h2 Black Ka8 Stipulation #1", &[]);
        solves("ExclusiveChess", "White Kb6 Rg1 Black Ka8 Stipulation #1", &["1.Rg1-g8 #"]);
    }
}

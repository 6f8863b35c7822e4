use super::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["ChecklessChess", "OhneSchach", "SansEchecs"],
    glossary: &[("Checkless|Checkless Chess|Sans échec", "")],
    rule: "A move may give check only if it mates. The defences obey the same rule.",
    options: &[Group::readings(
        &[Word::own("GoalMayCheck"), Word::own("OnlyMateMayCheck")],
        "Whether the last move is exempt where the goal is check.",
    )],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let is_exempting = rules.task.goal == Goal::Check && stated.has("GoalMayCheck");
    let exempt = is_exempting.then_some(rules.task.achiever);
    let allows = Box::new(move |turn: Turn| {
        let side = turn.before.at.to_move;
        if Some(side) == exempt || !turn.after.in_check(!side) {
            return Answer::Yes;
        }
        turn.after.deeper().map_or(Answer::Undecided, View::is_mate)
    });
    rules.lookaheads.push(Lookahead { binds_mate_test: true, forbids: Forbids::Checks, allows });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves;

    #[test]
    fn it_changes_the_play() {
        solves(
            "ChecklessChess",
            "White Kd2 Pe4 Bd1 Black Kf5 Pd5 Sd4 Stipulation hx1",
            &[
                "1.Kf5-e5 e4*d5 x",
                "1.Kf5-f4 e4*d5 x",
                "1.Kf5-f6 e4*d5 x",
                "1.Kf5-g5 e4*d5 x",
                "1.Kf5-g6 e4*d5 x",
            ],
        );
    }
}

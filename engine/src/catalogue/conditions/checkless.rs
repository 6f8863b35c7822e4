use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["ChecklessChess", "OhneSchach", "SansEchecs"],
    glossary: &[("Checkless|Checkless Chess|Sans échec", "")],
    rule: "A move may give check only if it mates. The defences obey the same rule.",
    options: &[Group::readings(
        &[Word::own("GoalMayCheck"), Word::own("OnlyMateMayCheck")],
        "Whether the last move is exempt where the goal is check.",
    )],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let is_exempting = rules.task.goal == Goal::Check && stated.has("GoalMayCheck");
    let exempt = is_exempting.then_some(rules.task.achiever);
    let allows = move |turn: Turn| {
        let side = turn.before.at.to_move;
        if Some(side) == exempt || !turn.after.in_check(!side) {
            return Answer::Yes;
        }
        turn.after.deeper().map_or(Answer::Undecided, View::is_mate)
    };
    rules.look_ahead(true, allows).guarantees(Guarantees::ALLOWS_SAFE_MOVES);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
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

use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["OrterChess", "Orterschach", "EchecsOrter"],
    glossary: &[("Orter Chess", "")],
    rule: "No move may capture or check. A side may put its own king in check if the opponent can \
           lift that, which it then must; so castling needs no safe squares. In the end the white \
           king makes two moves in a row: one such move, and an ordinary one that mates.",
    status: Status::Provisional(
        "No published problem confirms that the sides cooperate, and that the last two moves \
         count as one.",
    ),
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    if rules.task.has_defender
        || rules.task.goal != Goal::Mate
        || rules.task.achiever != Side::White
    {
        return Err("it needs help or series play in which White mates".into());
    }
    rules.claim("what check is")?;
    let has_ended = rules.state_field(1);
    rules.check.push(Box::new(move |view, side, otherwise| {
        view.at.state(has_ended) == 1 && otherwise(view, side)
    }));
    rules.look_ahead(true, move |Turn { before, ply, after }| {
        let (side, is_attacked) =
            (before.at.to_move, |view: View, side: Side| view.can_capture_king(side, !side));
        match is_attacked(after, side) {
            _ if before.at.state(has_ended) == 1 => Answer::Yes,
            _ if ply.step.captures() || is_attacked(after, !side) => Answer::No,
            false => Answer::Yes,
            true if is_attacked(before, side) => Answer::No,
            true => after.deeper().map_or(Answer::Undecided, |it| it.can_move(Test::Play)),
        }
    });
    turns::install(rules, false, move |rules, legs, last| {
        let is_kings = last.before.royals_of(Side::White).contains(last.step().from);
        if legs.len() == 2 {
            let mates = is_kings && rules.settle(View::new(rules, &last.after).is_mate());
            return if mates {
                Continuation::end(last.after.clone())
            } else {
                Continuation::ILLEGAL
            };
        }
        let mut onward = last.after.clone();
        onward.set_state(has_ended, 1);
        Continuation { onward: is_kings.then_some(onward), ..Continuation::end(last.after.clone()) }
    })
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{plays, solves};

    #[test]
    fn checks_are_never_given_and_always_lifted() {
        let position = "White Kd1 Rb2 Black Kh8 Re7 Pb5 Stipulation h#1.5";
        plays("Orter", position, "!Rb2*b5 !Rb2-h2 Kd1-e1 !Kh8 !Re7-e6 Re7-f7");
        plays("Orter", "White Ke1 Black Kh8 Pe3 Sd4 Pe5 Bb6 Stipulation h#1.5", "Ke1-d2 e3-e2");
        plays("Orter", "White Ke1 Black Kh8 Pe3 Pe2 Stipulation h#1.5", "!Ke1-d2");
        plays("Orter", "White Ke1 Rh1 Black Ka8 Rf7 Rg7 Stipulation h#1.5", "0-0 !Rf7-e7 Rg7-h7");
        plays(
            "Orter",
            "White Ke1 Rh1 Black Ka8 Stipulation h#1.5",
            "Rh1-h2 Ka8-b8 Rh2-h1 Kb8-a8 !0-0",
        );
    }

    #[test]
    fn the_king_mates_with_two_moves() {
        let problem = "White Kd8 Rh8 Black Ka8 Pa7b7 Stipulation h#0.5";
        plays("Orter", problem, "!Kd8-d7, Kd8-e8,Ke8-e7 #");
        solves("Orter", "White Kd7 Black Ka8 Stipulation h#0.5", &[]);
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        fn orter(board: &Board, depth: u8) -> Vec<(Move, Board)> {
            let side = board.to_move;
            let can_be_lifted = |next: &Board| {
                depth < 4 && !board.in_check(side) && !orter(next, depth + 1).is_empty()
            };
            let is_allowed = |(it, next): &(Move, Board)| {
                it.victim.is_none()
                    && !next.in_check(!side)
                    && (next.is_legal() || can_be_lifted(next))
            };
            board.tries().into_iter().filter(is_allowed).collect()
        }
        agrees_within((30, 6), "Orter", |board| {
            let mut turns = vec![];
            for (first, next) in orter(board, 0).into_iter().filter(|_| board.count == 0) {
                let is_kings = (board.men[&first.from].piece, board.to_move) == (King, White);
                let mates = next
                    .again()
                    .legal_where(|it, end| is_kings && it.from == first.to && end.is_mate());
                turns.extend(mates.into_iter().map(|end| Board { count: 1, ..end }).chain([next]));
            }
            turns
        });
    }
}

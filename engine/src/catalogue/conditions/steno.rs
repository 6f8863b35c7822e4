use crate::board::Diagram;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["StenoChess", "Stenoschach", "EchecsSteno"],
    glossary: &[("Échecs-sténo", "")],
    rule: "Each half move must fit its symbol of the script. `a` to `h` and `1` to `8` say where \
           it lands, and `PNLRQK` which piece moves, with `L` for the bishop. `x` captures, `%` \
           en passant; `+` checks, `#` mates, `=` stalemates; `o` castles short, `0` long; `nlrq` \
           promote; `~` is any move. With `dia` and no diagram, the task is to find the game.",
    status: Status::Provisional(
        "The symbols are Angelini's, where `l` and `q` are assumed. Castling is the king's move \
         and lands on its square, and a mate is a check.",
    ),
    takes: Takes::Text("script", |word| word.chars().all(|it| SYMBOLS.contains(it))),
    concerns: &[topics::KNIGHTS, topics::COUNTED_MOVES],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::OWN
};

const SYMBOLS: &str = "abcdefgh12345678PNLRQKx%+#=o0nlrq~";

fn kind(letter: u8) -> Kind {
    match letter.to_ascii_uppercase() {
        b'P' => Kind::PAWN,
        b'N' => Kind::KNIGHT,
        b'L' => Kind::BISHOP,
        b'R' => Kind::ROOK,
        b'Q' => Kind::QUEEN,
        _ => Kind::KING,
    }
}

fn fits(symbol: u8, Turn { before, ply, after }: Turn) -> Answer {
    let (step, is_check) = (ply.step, || after.in_check(after.at.to_move));
    let played = || before.draft(ply, None).map(|it| (it.moving.kind, it.promotion));
    // The script does not bind these tests.
    let is_stuck = || !after.can_move(Test::Mate);
    Answer::from(match symbol {
        b'a'..=b'h' => step.to.file() == symbol - b'a',
        b'1'..=b'8' => step.to.rank() == symbol - b'1',
        b'A'..=b'Z' => played().is_some_and(|it| it.0 == kind(symbol)),
        b'n' | b'l' | b'r' | b'q' => played().is_some_and(|it| it.1 == Some(kind(symbol))),
        b'x' => step.captures(),
        b'%' => step.motion == Motion::EnPassant,
        b'o' | b'0' => {
            step.motion == Motion::Castling && (step.to < step.start) == (symbol == b'0')
        }
        b'+' => is_check(),
        b'#' | b'=' if is_check() == (symbol == b'#') => return is_stuck(),
        _ => symbol == b'~',
    })
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let [script] = &stated.arguments[..] else {
        return Err("it needs one script, such as `ghLxLR3xo#`".into());
    };
    let script = script.clone().into_bytes();
    let (length, played) = (script.len(), rules.state_field(u32::BITS));
    if rules.task.destination == Some(Diagram::EMPTY) {
        if rules.task.is_series || rules.task.half_moves != length {
            let stipulation = &rules.task.stipulation;
            return Err(format!("its script has {length} half moves, unlike {stipulation}"));
        }
        rules.may_lack_kings = true;
        rules.arrival = Some(Box::new(move |view| view.at.state(played) == length as u64));
    }
    let advance = move |at: &mut Position| {
        at.set_state(played, (at.state(played) + 1).min(length as u64));
    };
    rules.note(move |draft| advance(&mut draft.at)).except_in_check_tests();
    rules.on_null_move.push(Box::new(move |_, at| advance(at)));
    rules.look_ahead(false, move |turn| {
        let symbol = script.get(turn.before.at.state(played) as usize);
        symbol.map_or(Answer::Yes, |&symbol| fits(symbol, turn))
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{plays, solve};

    #[test]
    fn angelinis_example_has_one_game() {
        assert_eq!(
            solve(Default::default(), "Stipulation dia5 Condition Steno ghLxLR3xo#"),
            ["1.g2-g4 h7-h5 2.Bf1-g2 h5*g4 3.Bg2*b7 Rh8*h2 4.Sg1-h3 Bc8*b7 5.0-0 Rh2-h1 + dia"]
        );
    }

    #[test]
    fn the_rarer_symbols_are_understood() {
        let position = "White Ke1 Ra1 Pb7 Pg2 Black Kh6 Ph4";
        plays("Steno 0K", position, "!Ke1 0-0-0 !h4 Kh6-h5");
        plays("Steno P%n", position, "g2-g4 !Kh6 h4*g3ep. !b7-b8=Q b7-b8=S");
        plays("Steno =", "White Kc7 Qb1 Black Ka8", "!Qb1-b7 !Qb1-a1 Qb1-b6");
    }

    #[test]
    fn a_threat_must_fit_the_attackers_next_symbol() {
        let twomover = "Pieces White Kc7 Rh1 Black Ka8 Ph7 Stipulation #2 Option Threat 1";
        let keys =
            |script| solve(Default::default(), &format!("{twomover} Condition Steno {script}"));
        assert_eq!(keys("2PR"), ["1.Rh1-h2"]);
        assert_eq!(keys("2PK"), [""; 0]);
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        let script = b"~K+~x3Rc";
        agrees("Steno ~K+~x3Rc", |board| {
            let fitting = board.legal_where(|it, next| match script[board.count] {
                b'K' => board.men[&it.from].piece == King,
                b'R' => board.men[&it.from].piece == Rook,
                b'+' => next.in_check(next.to_move),
                b'x' => it.victim.is_some(),
                b'3' => it.to.1 == 2,
                b'c' => it.to.0 == 2,
                _ => true,
            });
            fitting.into_iter().map(|next| Board { count: next.count + 1, ..next }).collect()
        });
    }
}

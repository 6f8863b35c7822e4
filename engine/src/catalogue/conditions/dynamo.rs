use crate::board::Key;
use crate::catalogue::prelude::*;
use crate::rules::Route;
use crate::rules::fairy::walks::Line;

pub(crate) const ENTRY: Entry = Entry {
    names: ["DynamoChess", "Dynamoschach", "EchecsDynamo"],
    glossary: &[("Dynamo", "")],
    rule: "Nothing captures. A unit may instead push or pull one unit that it observes along that \
           line, and stay or move the same way: a rider by any distance, a leaper by one leap. A \
           pawn only pushes, its own units ahead and enemies diagonally. A unit that crosses the \
           edge is gone, and any but a king may walk off. Check is the threat to put the king off \
           the board.",
    status: Status::Provisional(
        "The mover chooses a promotion, and a unit that was pushed or pulled cannot castle. A \
         pawn on its second rank pushes by a double step too. Different ways to one position \
         are different moves.",
    ),
    options: &[Group::first(
        &[Word::own("NoUndoing"), Word::own("MayUndo")],
        "Whether a move may restore the position before the opponent's last.",
    )],
    install,
    ..Entry::OWN
};

/// Where a unit goes, and where the one that it acts on comes from and goes. `None` is off the board.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Way {
    to: Option<Square>,
    object: Option<(Square, Option<Square>)>,
}

impl Way {
    fn step(self, from: Square) -> Step {
        let other = self.object.map_or(from, |(on, _)| on);
        Step { other, ..Step::new(Motion::PushOrPull, from, self.to.unwrap_or(from)) }
    }
}

/// The empty squares along a line, and what comes after them within reach.
struct Run {
    free: Vec<Square>,
    unit: Option<Square>,
    leaves_board: bool,
}

impl Run {
    fn along(at: &Position, from: Square, (files, ranks): (i8, i8), reach: usize) -> Run {
        let (mut run, mut last) = (Run { free: vec![], unit: None, leaves_board: false }, from);
        while run.free.len() < reach {
            let Some(next) = last.offset(files, ranks) else {
                return Run { leaves_board: true, ..run };
            };
            if at.blocked().contains(next) {
                return Run { unit: at.units().contains(next).then_some(next), ..run };
            }
            run.free.push(next);
            last = next;
        }
        run
    }
}

/// Adds each way for the object to go further along `path` than the unit, which starts on its first
/// square. Beyond the path is the edge, if it `leaves_board`.
fn pushes(object: Square, path: &[Square], leaves_board: bool, ways: &mut Vec<Way>) {
    let beyond = path.iter().position(|&on| on == object).map_or(0, |index| index + 1);
    for end in beyond..path.len() + usize::from(leaves_board) {
        let object = Some((object, path.get(end).copied()));
        ways.extend(path[..end].iter().map(|&to| Way { to: Some(to), object }));
    }
}

fn ways_along(at: &Position, from: Square, line: Line, ways: &mut Vec<Way>) {
    let (reach, may_leave) = (if line.rides { 8 } else { 1 }, !at.royals.contains(from));
    let ahead = Run::along(at, from, line.leap, reach);
    let walking_off = Way { to: None, object: None };
    ways.extend(
        (ahead.leaves_board && may_leave && !ways.contains(&walking_off)).then_some(walking_off),
    );
    let Some(object) = ahead.unit else { return };
    let beyond = Run::along(at, object, line.leap, reach);
    let behind = Run::along(at, from, (-line.leap.0, -line.leap.1), reach);
    pushes(
        object,
        &[&[from], &ahead.free[..], &[object], &beyond.free].concat(),
        beyond.leaves_board,
        ways,
    );

    let mut path: Vec<_> = ahead.free.iter().rev().copied().collect();
    path.extend([from].iter().chain(&behind.free));
    for end in ahead.free.len()..path.len() + usize::from(behind.leaves_board && may_leave) {
        let to = path.get(end).copied();
        ways.extend(path[..end].iter().map(|&on| Way { to, object: Some((object, Some(on))) }));
    }
    let both_leave = line.rides && may_leave && (beyond.leaves_board || behind.leaves_board);
    ways.extend(both_leave.then_some(Way { to: None, object: Some((object, None)) }));
}

fn pawns_ways(view: View, from: Square, side: Side, ways: &mut Vec<Way>) {
    let at = view.at;
    for files in -1..=1 {
        let (leap, prey) = ((files, side.forward()), if files == 0 { side } else { !side });
        let reach = if files == 0 && from.rank() == side.rank(1) { 2 } else { 1 };
        let ahead = Run::along(at, from, leap, reach);
        if let Some(object) = ahead.unit.filter(|&on| at.sides[prey].contains(on)) {
            let beyond = Run::along(at, object, leap, reach - ahead.free.len());
            let path = [&[from], &ahead.free[..], &[object], &beyond.free].concat();
            pushes(object, &path, beyond.leaves_board, ways);
        }
        let at_edge = |on: &&Square| at.passed.contains(**on) && on.offset(files, 0).is_none();
        if let Some((&passed, ep_pawn)) =
            ahead.free.first().filter(at_edge).zip(view.ep_pawn_for(side).first())
        {
            ways.extend(
                [from, passed].map(|to| Way { to: Some(to), object: Some((ep_pawn, None)) }),
            );
        }
    }
}

fn ways(view: View, from: Square, side: Side) -> Vec<Way> {
    let (kind, mut ways) = (view.at.kind(from), vec![]);
    if view.is_restrained(from, side, Layer::Armed) {
        return ways;
    } else if kind == Kind::PAWN {
        pawns_ways(view, from, side, &mut ways);
    }
    kind.lines().for_each(|line| ways_along(view.at, from, line, &mut ways));
    ways
}

fn offer(view: View, steps: &mut Steps) {
    for from in view.at.sides[view.at.to_move] {
        let first = steps.len();
        for step in ways(view, from, view.at.to_move).into_iter().map(|way| way.step(from)) {
            steps.extend((!steps[first..].contains(&step)).then_some(step));
        }
    }
}

fn perform(draft: &mut Draft) -> Result<(), Illegal> {
    let (step @ Step { from, .. }, side) = (draft.step, draft.side);
    let mut fitting = ways(draft.before, from, side);
    fitting.retain(|way| way.step(from) == step);
    let Way { to, object } = draft.choose(&fitting)?;
    let object = object.map(|(on, end)| (draft.lift(on), on, end));
    let unit = if to == Some(from) { draft.moving } else { draft.lift(from) };
    draft.mover = to;
    match to.filter(|&to| to != from) {
        Some(to) => {
            draft.at.put(to, unit);
            let route = Route::straight(from, to);
            draft.tell(Event::Moved { unit, route, victim: None, en_passant: false });
            draft.promotion = draft.promote(to, side)?;
        }
        None => draft.tell(Event::Stayed { unit, on: from }),
    }
    if to.is_none() {
        draft.tell(Event::Removed { unit, on: from });
    }
    match object {
        Some((unit, from, Some(on))) => {
            draft.at.put(on, unit);
            draft.tell(Event::Returned { was: unit, from, unit, on });
            draft.promote(on, unit.colour.side().unwrap_or(side))?;
        }
        Some((unit, on, None)) => draft.tell(Event::Removed { unit, on }),
        None => {}
    }
    Ok(())
}

fn in_check(view: View, side: Side) -> bool {
    let kings = view.at.royals_of(side);
    let removes_king = |way: &Way| matches!(way.object, Some((on, None)) if kings.contains(on));
    let possible_observers = view.at.sides[!side].into_iter();
    let mut possible_observers = possible_observers
        .filter(|&from| view.possible_victims(view.own_power(from), !side).meets(kings));
    possible_observers.any(|from| ways(view, from, !side).iter().any(removes_king))
}

/// Of a board that a side is about to change.
fn digest(at: &Position, side: Side) -> u64 {
    let with_unit = |key: Key, on: Square| {
        let [unit, traits] = at.unit(on).to_words();
        key.with(unit << 6 | on.index() as u64).with(traits)
    };
    at.units().into_iter().fold(Key::START.with(side as u64), with_unit).0[0]
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    rules.exclude_effects()?;
    rules.task.has_only_units(|unit| unit.kind == Kind::PAWN || unit.kind.is_leaper_or_rider())?;
    if !rules.powers.is_empty()
        || !rules.step_filters.is_empty()
        || rules.geometry != BySide([[SquareSet::ALL; 64]; 2])
    {
        return Err("it clashes with rules that change where a unit may go".into());
    }
    rules.claim("what check is")?;
    rules.first_rank_advance = 1;
    rules.filter_steps(|_, step, _| !step.captures()).guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    rules
        .add_special_move(Motion::PushOrPull, offer, perform)
        .guarantees(Guarantees::STEPS_CHANGE_FOUR_SQUARES_AT_MOST);
    rules.check.push(Box::new(|view, side, _| in_check(view, side)));
    if stated.has("NoUndoing") {
        let earlier = rules.last_move_field(64);
        rules
            .require(move |draft| digest(&draft.at, !draft.side) != draft.before.at.state(earlier))
            .except_in_check_tests();
        rules
            .note(move |draft| draft.at.set_state(earlier, digest(draft.before.at, draft.side)))
            .except_in_check_tests();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{ARRAY, plays};

    #[test]
    fn the_published_illustrations_hold() {
        plays("Dynamo", "8/4B3/8/8/6Qk/8/4S3/K7 Option HalfDuplex", "#");
        plays("Dynamo", ARRAY, "Sb1-c3 d7-d5 Sc3-b1[bPd5->c3]");
    }

    #[test]
    fn riders_push_and_pull_one_unit() {
        let script = "!Rc4*e4 ?Rc4[bSe4->g4] ?Rc4-f4[bSe4->g4] ?Rc4[bSe4->d4] ?Rc4-a4[bSe4->b4] \
                  ?Rc4[-wRc4][-bSe4] ?Rc4[-wRc4] !Rc4[-bSe4] !Rc4[bSe4->h4] !Rc4-h4";
        plays("Dynamo", "White Ka1 Rc4 Black Kh8 Se4 Ph4", script);
        plays("Dynamo", "White Ka1 Rc4 Black Kh8 Rc6", "!Ka1[ Rc4[bRc6->c7] !Rc7-c6$ Rc7[-wRc4]");
        plays("Dynamo MayUndo", "White Ka1 Rc4 Black Kh8 Rc6", "Rc4[bRc6->c7] Rc7-c6");
    }

    #[test]
    fn pawns_only_push() {
        plays(
            "Dynamo",
            "White Pd4 Sd5 Sc5 Black Pe5",
            "?d4-d5[wSd5->d6] ?d4[bPe5->f6] !d4[wSc5 !d4-c3",
        );
        plays("Dynamo", "White Rb1 Pb5", "Rb1[wPb5->b8=S]");
        plays("Dynamo", "White Pa2d2 Black Pb4e4", "?d2-d4 a2-a4 b4-a3[-wPa4] d2-d4 !e4-d3 !e4*");
        plays("Dynamo", "White Ke1 Rh1", "0-0");
    }

    /// Tries every pair of distances for a unit and its object. Nine steps are off the board.
    fn shoves(board: &Board, from: Spot, way: Spot, reach: i8) -> Vec<Board> {
        let (man, at) = (board.men[&from], |times| plus(from, way, times));
        let gap = (1..=reach).find(|&times| !board.is_empty(at(times))).unwrap_or(0);
        let mut rest = board.clone();
        rest.men.remove(&from);
        if gap == 0 || !is_on_board(at(gap)) {
            return Vec::from_iter((gap > 0 && man.piece != Pawn).then_some(rest));
        }
        let object = rest.men.remove(&at(gap)).unwrap();
        let is_clear = |one: i8, other: i8| {
            (one.min(other)..=one.max(other)).all(|it| !rest.men.contains_key(&at(it)))
        };
        let pairs =
            (-reach..=reach + 1).flat_map(|own| (-reach..=reach + 1).map(move |by| (own, by)));
        let fits = |&(own, by): &(i8, i8)| {
            let is_push = own >= 0 && by > 0 && own < gap + by;
            let is_pull = own <= 0 && by < 0 && own < gap + by;
            let is_within = match man.piece {
                Pawn => {
                    is_push && gap + by <= reach + 1 && (object.side == man.side) == (way.0 == 0)
                }
                _ => reach > 1 || by.abs() == 1,
            };
            (is_push || is_pull) && is_within && is_clear(0, own) && is_clear(gap, gap + by)
        };
        let play = |(own, by)| {
            let mut next = rest.clone();
            next.men.extend(
                [(at(own), man), (at(gap + by), object)].into_iter().filter(|it| is_on_board(it.0)),
            );
            next
        };
        pairs.filter(fits).map(play).collect()
    }

    fn all_shoves(board: &Board, from: Spot) -> Vec<Board> {
        let man = board.men[&from];
        let (steps, most) = walk(man);
        let mut lines: Vec<_> =
            steps.into_iter().map(|way| (way, if most > 1 { 10 } else { 1 })).collect();
        let advance = if from.1 == own_rank(man.side, 1) { 2 } else { 1 };
        lines.extend((man.piece == Pawn).then_some(((0, ahead(man.side)), advance)));
        lines.into_iter().flat_map(|(way, reach)| shoves(board, from, way, reach)).collect()
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees_on(
            Sample { games: 15, most_units: 5, counts_repeats: false, ..Sample::USUAL },
            "Dynamo",
            |board| {
                let side = board.to_move;
                let shoved = |at: &Board, by| {
                    at.spots(by).into_iter().flat_map(|on| all_shoves(at, on)).collect::<Vec<_>>()
                };
                let mut outcomes: Vec<_> =
                    shoved(board, side).iter().flat_map(|it| it.again().promoted()).collect();
                let mut quiet: Vec<_> =
                    board.moves(side).into_iter().filter(|it| it.victim.is_none()).collect();
                for from in board
                    .spots(side)
                    .into_iter()
                    .filter(|on| board.men[on].piece == Pawn && on.1 % 7 == 0)
                {
                    let to = plus(from, (0, ahead(side)), 1);
                    quiet.extend(board.is_empty(to).then_some(Move {
                        from,
                        to,
                        victim: None,
                        promotion: None,
                    }));
                }
                outcomes.extend(quiet.into_iter().map(|it| board.after(it)));
                outcomes.retain(|it| {
                    it.has_king(White)
                        && it.has_king(Black)
                        && it.picture() != board.earlier
                        && shoved(it, !side)
                            .iter()
                            .all(|later| later.has_king(side) || !later.has_king(!side))
                });
                outcomes.into_iter().map(|it| Board { earlier: board.picture(), ..it }).collect()
            },
        );
    }
}

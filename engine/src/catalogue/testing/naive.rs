//! Chess as plainly as it can be written, without castling. A condition's test adds its rule to
//! this, and [`agrees`] compares the two on random games. Nothing here is shared with the engine.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::standing;
use crate::board::Diagram;
pub(crate) use crate::board::Piece;
pub(crate) use crate::board::Piece::*;
pub(crate) use crate::board::Side;
pub(crate) use crate::board::Side::*;
use crate::problem::Task;
use crate::testing::{pieces, random_diagram, scaled};

/// File and rank, from 0; or a difference of two such.
pub(crate) type Spot = (i8, i8);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Man {
    pub(crate) side: Side,
    pub(crate) piece: Piece,
    /// For a rule's own use.
    pub(crate) note: Spot,
}

#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub(crate) men: BTreeMap<Spot, Man>,
    pub(crate) to_move: Side,
    /// The pawns that may be captured en passant.
    pub(crate) ep_pawns: Vec<Spot>,
    /// For a rule's own use.
    pub(crate) count: usize,
    pub(crate) earlier: String,
    /// Whether the files, and the ranks, are joined.
    pub(crate) joins: (bool, bool),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub(crate) from: Spot,
    pub(crate) to: Spot,
    pub(crate) victim: Option<Spot>,
    pub(crate) promotion: Option<Piece>,
}

pub(crate) const OFFICERS: [Piece; 4] = [Queen, Rook, Bishop, Knight];

pub(crate) fn is_on_board((file, rank): Spot) -> bool {
    (0..8).contains(&file) && (0..8).contains(&rank)
}

/// The rank that a side counts as its `rank`th, from 0.
pub(crate) fn own_rank(side: Side, rank: i8) -> i8 {
    if side == White { rank } else { 7 - rank }
}

pub(crate) fn ahead(side: Side) -> i8 {
    if side == White { 1 } else { -1 }
}

pub(crate) fn plus(spot: Spot, way: Spot, times: i8) -> Spot {
    (spot.0 + way.0 * times, spot.1 + way.1 * times)
}

/// A piece's steps, and how often it may repeat one. A pawn's are its captures.
pub(crate) fn walk(man: Man) -> (Vec<Spot>, i8) {
    let fits = |&(x, y): &Spot| match (man.piece, x * x + y * y) {
        (Pawn, length) => length == 2 && y == ahead(man.side),
        (Rook, 1) | (Bishop, 2) | (Knight, 5) | (King | Queen, 1 | 2) => true,
        _ => false,
    };
    let steps = (-2..=2).flat_map(|x| (-2..=2).map(move |y| (x, y))).filter(fits);
    (steps.collect(), if [Queen, Rook, Bishop].contains(&man.piece) { 8 } else { 1 })
}

pub(crate) fn array_piece(file: i8) -> Piece {
    [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook][file as usize]
}

/// Where Circe puts a man from `on`.
pub(crate) fn home(man: Man, on: Spot) -> Spot {
    let rank = own_rank(man.side, 0);
    let is_alike = |file: i8| man.piece == Queen || (file + rank + on.0 + on.1) % 2 == 0;
    let file = (0..8).find(|&file| array_piece(file) == man.piece && is_alike(file));
    file.map_or((on.0, own_rank(man.side, 1)), |file| (file, rank))
}

impl Move {
    pub(crate) fn vector(self) -> Spot {
        plus(self.to, self.from, -1)
    }
}

impl Board {
    fn wrapped(&self, (file, rank): Spot) -> Spot {
        let along = |is_joined, at: i8| if is_joined { at.rem_euclid(8) } else { at };
        (along(self.joins.0, file), along(self.joins.1, rank))
    }

    pub(crate) fn is_empty(&self, on: Spot) -> bool {
        is_on_board(on) && !self.men.contains_key(&on)
    }

    pub(crate) fn spots(&self, side: Side) -> Vec<Spot> {
        self.men.iter().filter(|(_, man)| man.side == side).map(|(on, _)| *on).collect()
    }

    /// Where a man could capture, if an enemy stood there.
    pub(crate) fn seen_from(&self, from: Spot) -> Vec<Spot> {
        let (man, mut seen) = (self.men[&from], vec![]);
        let (steps, most) = walk(man);
        for step in steps.into_iter().filter(|_| man.piece != Pawn || from.1 % 7 != 0) {
            for to in (1..=most).map(|times| self.wrapped(plus(from, step, times))) {
                seen.extend((is_on_board(to) && !seen.contains(&to)).then_some(to));
                if !self.is_empty(to) {
                    break;
                }
            }
        }
        seen
    }

    /// Legal or not, captures of a king included.
    pub(crate) fn moves_from(&self, from: Spot) -> Vec<Move> {
        let (man, mut ends) = (self.men[&from], vec![]);
        for to in self.seen_from(from) {
            match self.men.get(&to) {
                Some(other) if other.side != man.side => ends.push((to, Some(to))),
                _ if to == from => ends.push((to, None)),
                Some(_) => {}
                None if man.piece != Pawn => ends.push((to, None)),
                None if self.ep_pawns.contains(&(to.0, from.1))
                    && from.1 == own_rank(man.side, 4) =>
                {
                    ends.push((to, Some((to.0, from.1))));
                }
                None => {}
            }
        }
        if man.piece == Pawn && from.1 % 7 != 0 {
            let most = if from.1 == own_rank(man.side, 1) { 2 } else { 1 };
            let advance = (1..=most).map(|times| plus(from, (0, ahead(man.side)), times));
            ends.extend(advance.take_while(|&to| self.is_empty(to)).map(|to| (to, None)));
        }
        let with_promotions = |(to, victim): (Spot, _)| {
            let promotes = man.piece == Pawn && to.1 == own_rank(man.side, 7);
            let choices = if promotes { OFFICERS.map(Some).to_vec() } else { vec![None] };
            choices.into_iter().map(move |promotion| Move { from, to, victim, promotion })
        };
        ends.into_iter().flat_map(with_promotions).collect()
    }

    pub(crate) fn moves(&self, side: Side) -> Vec<Move> {
        self.spots(side).into_iter().flat_map(|from| self.moves_from(from)).collect()
    }

    pub(crate) fn after(&self, played: Move) -> Board {
        let mut next = self.clone();
        let man = next.men.remove(&played.from).unwrap();
        next.men.retain(|on, _| Some(*on) != played.victim);
        next.men.insert(played.to, Man { piece: played.promotion.unwrap_or(man.piece), ..man });
        let double_steps = man.piece == Pawn && played.vector().1.abs() == 2;
        (next.to_move, next.ep_pawns) =
            (!man.side, Vec::from_iter(double_steps.then_some(played.to)));
        next
    }

    /// The same side moves again.
    pub(crate) fn again(&self) -> Board {
        Board { to_move: !self.to_move, ep_pawns: vec![], ..self.clone() }
    }

    pub(crate) fn takes_king(&self, played: Move) -> bool {
        played.victim.is_some_and(|on| self.men[&on].piece == King)
    }

    pub(crate) fn has_king(&self, side: Side) -> bool {
        self.men.values().any(|man| (man.side, man.piece) == (side, King))
    }

    pub(crate) fn is_observed(&self, on: Spot, by: Side) -> bool {
        self.spots(by).into_iter().any(|from| self.seen_from(from).contains(&on))
    }

    pub(crate) fn in_check(&self, side: Side) -> bool {
        self.spots(side).iter().any(|on| self.men[on].piece == King && self.is_observed(*on, !side))
    }

    /// Whether the side that has just moved is out of check.
    pub(crate) fn is_legal(&self) -> bool {
        !self.in_check(!self.to_move)
    }

    pub(crate) fn tries(&self) -> Vec<(Move, Board)> {
        self.moves(self.to_move).into_iter().map(|it| (it, self.after(it))).collect()
    }

    pub(crate) fn legal(&self) -> Vec<(Move, Board)> {
        self.tries()
            .into_iter()
            .filter(|(it, next)| !self.takes_king(*it) && next.is_legal())
            .collect()
    }

    pub(crate) fn legal_where(&self, holds: impl Fn(Move, &Board) -> bool) -> Vec<Board> {
        self.legal().into_iter().filter(|(it, next)| holds(*it, next)).map(|it| it.1).collect()
    }

    /// For a rule under which a man's `note` on its last move limits its moves and its checks.
    pub(crate) fn noting(
        &self,
        note: impl Fn(Move) -> Spot,
        allows: impl Fn(Spot, Move) -> bool,
    ) -> Vec<Board> {
        let is_open = |at: &Board, it: Move| allows(at.men[&it.from].note, it);
        let is_safe = |next: &Board| {
            !next.moves(next.to_move).iter().any(|&it| next.takes_king(it) && is_open(next, it))
        };
        let noted = |(it, mut next): (Move, Board)| {
            next.men.get_mut(&it.to).unwrap().note = note(it);
            next
        };
        self.tries()
            .into_iter()
            .filter(|it| is_open(self, it.0))
            .map(noted)
            .filter(is_safe)
            .collect()
    }

    /// Every try, with each outcome of an effect, that leaves the mover out of check.
    pub(crate) fn with_effect(&self, effect: impl Fn(Move, Board) -> Vec<Board>) -> Vec<Board> {
        let outcomes = self.tries().into_iter().flat_map(|(it, next)| effect(it, next));
        outcomes.filter(Board::is_legal).collect()
    }

    /// Each way of promoting the pawns on their last ranks.
    pub(crate) fn promoted(self) -> Vec<Board> {
        let due = self.men.iter().find(|(on, it)| it.piece == Pawn && on.1 == own_rank(it.side, 7));
        let Some((&on, &pawn)) = due else { return vec![self] };
        let with = |piece| {
            let mut next = self.clone();
            next.men.insert(on, Man { piece, ..pawn });
            next.promoted()
        };
        OFFICERS.into_iter().flat_map(with).collect()
    }

    pub(crate) fn is_mate(&self) -> bool {
        self.in_check(self.to_move) && self.legal().is_empty()
    }

    pub(crate) fn picture(&self) -> String {
        let man = |(on, it): (&Spot, &Man)| format!("{:?}{:?}{}{} ", it.side, it.piece, on.0, on.1);
        self.men.iter().map(man).collect()
    }

    pub(crate) fn of(diagram: &Diagram, to_move: Side) -> Board {
        let men = diagram.units().map(|(on, unit)| {
            let (side, piece) = unit.colour.side().zip(unit.kind.orthodox()).unwrap();
            ((on.file() as i8, on.rank() as i8), Man { side, piece, note: (0, 0) })
        });
        let (ep_pawns, count, earlier, joins) = Default::default();
        Board { men: men.collect(), to_move, ep_pawns, count, earlier, joins }
    }
}

/// Leaves one board of those that look alike.
pub(crate) fn distinct(mut boards: Vec<Board>) -> Vec<Board> {
    boards.sort_by_cached_key(Board::picture);
    boards.dedup_by_key(|it| it.picture());
    boards
}

/// A legal position for help play without castling. `commands` come after the pieces.
pub(crate) fn random_task(dice: &mut Rng, most_units: usize, commands: &str) -> Task {
    loop {
        let mut diagram = random_diagram(dice, most_units);
        for (on, unit) in diagram.clone().units() {
            diagram[on].take_if(|_| unit.kind == Pawn.into() && on.rank() % 7 == 0);
        }
        let options = "Option NoCastling a1h1a8h8 Stipulation h#1";
        if let Ok(task) =
            format!("Begin Pieces{} {options} {commands} End", pieces(&diagram)).parse()
        {
            return task;
        }
    }
}

/// The random games of a comparison.
pub(crate) struct Sample {
    pub(crate) games: usize,
    /// Besides the kings.
    pub(crate) most_units: usize,
    pub(crate) goes_on: fn(&Board) -> bool,
    /// Whether it matters how many moves lead to one board.
    pub(crate) counts_repeats: bool,
}

impl Sample {
    pub(crate) const USUAL: Sample =
        Sample { games: 60, most_units: 9, goes_on: |_| true, counts_repeats: true };
}

/// Plays random games, in which the engine must offer just the boards that `successors` does.
#[track_caller]
pub(crate) fn agrees(condition: &str, successors: impl Fn(&Board) -> Vec<Board>) {
    agrees_on(Sample::USUAL, condition, successors);
}

/// The same with so many games, of so many units.
#[track_caller]
pub(crate) fn agrees_within(
    (games, most_units): (usize, usize),
    condition: &str,
    successors: impl Fn(&Board) -> Vec<Board>,
) {
    agrees_on(Sample { games, most_units, ..Sample::USUAL }, condition, successors);
}

#[track_caller]
pub(crate) fn agrees_on(
    sample: Sample,
    condition: &str,
    successors: impl Fn(&Board) -> Vec<Board>,
) {
    let Sample { games, most_units, goes_on, counts_repeats } = sample;
    let (mut dice, mut unorthodox) = (Rng::with_seed(11), 0);
    for _ in 0..scaled(games) {
        let task = random_task(&mut dice, most_units, &format!("Condition {condition}"));
        let (mut board, mut path) = (Board::of(&task.setup.diagram, task.setup.to_move), vec![]);
        for _ in 0..8 {
            let offers = standing(&task, &path).offers;
            // A rook that an effect has put at home may castle.
            if offers.iter().any(|it| it.0.contains("0-0")) {
                break;
            }
            let offered: Vec<_> =
                offers.iter().map(|it| Board::of(&it.1, White).picture()).collect();
            let expected = successors(&board);
            let pictures: Vec<_> = expected.iter().map(Board::picture).collect();
            let mut balance = BTreeMap::<_, i32>::new();
            offered.iter().for_each(|it| *balance.entry(it).or_default() += 1);
            let lone: Vec<_> = balance.iter().filter(|it| *it.1 == 1).map(|it| *it.0).collect();
            pictures.iter().for_each(|it| *balance.entry(it).or_default() -= 1);
            let is_in_both = |it: &String| offered.contains(it) && pictures.contains(it);
            balance.retain(|it, surplus| *surplus != 0 && (counts_repeats || !is_in_both(it)));
            assert!(balance.is_empty(), "{task}\nat {}: {balance:?}", board.picture());
            let orthodox =
                Board { joins: (false, false), ..board.clone() }.legal_where(|_, _| true);
            let is_new = |it: &Board| !pictures.contains(&it.picture());
            unorthodox +=
                usize::from(orthodox.len() != pictures.len() || orthodox.iter().any(is_new));
            let Some(chosen) = dice.choice(lone) else { break };
            path.extend(offered.iter().position(|it| it == chosen));
            board = expected.into_iter().find(|it| it.picture() == *chosen).unwrap();
            if !goes_on(&board) {
                break;
            }
        }
    }
    assert!(unorthodox >= 5, "{condition} hardly mattered");
}

//! Makes problems that have a solution, by composing the last moves and taking moves back from it.
//!
//! Nothing here knows how to retract under any rule. A guess at the position before a move is kept
//! if the game, playing forwards from it, reaches the ending.

use super::composer::{Composer, Line};
use super::positions::{is_king, one_of, random_square, setup_of, with_valid_rights};
use crate::board::{Castling, Diagram, Kind, Piece, Side, Square, SquareSet, Unit, attacks};
use crate::rules::{DoubleStep, Move, MoveId, Setup};
use crate::shortcuts::Searchable;

/// How many guesses are made at the position before one move.
const GUESSES: usize = 200;

/// What a walk has come upon.
#[derive(Default)]
pub(super) struct Findings {
    /// The ending, and positions from which it is reached.
    pub(super) positions: Vec<Setup>,
    /// A position from which the whole stipulation is met, and the solution.
    pub(super) problem: Option<(Setup, Vec<(Side, MoveId)>)>,
}

impl<G: Searchable> Composer<'_, G> {
    /// How many positions before one move are enough.
    const MOST_RETRACTIONS: usize = if G::IS_SLOW { 3 } else { 12 };

    pub(super) fn walk_back(mut self) -> Findings {
        let (movers, mut findings) = (self.movers(), Findings::default());
        // Composing the last moves along with the ending lets them be of rare sorts, which guessing
        // backwards would seldom find.
        let take_turns = movers.windows(2).last().is_some_and(|pair| pair[0] != pair[1]);
        let (earlier, last) = movers.split_at(movers.len() - if take_turns { 2 } else { 1 });
        if let Some(ending) = self.random_line(last) {
            self.take_back(ending, earlier, &mut findings);
        }
        findings
    }

    /// Makes the line work, and then takes back a move of each of the `movers`, the last first.
    fn take_back(&mut self, mut line: Line<G>, movers: &[Side], findings: &mut Findings) {
        // A filter of battle play stands aside where there is a check, so such play is kept free of them.
        let is_battle = self.task.stipulation.is_battle();
        let checks = |game: &G, at: &G::Position| is_battle && game.in_check(at, game.to_move(at));
        if !self.improve(&mut line, |game, at| checks(game, at).into()) {
            return;
        }
        findings.positions.push(line.setup.clone());
        let [earlier @ .., side] = movers else {
            if is_battle && self.is_quiet(&line) && self.dice.u8(..8) == 0 {
                let mut copy = Line { setup: line.setup.clone(), moves: line.moves.clone() };
                findings.positions.extend(self.hide_key(&mut copy).then_some(copy.setup));
            }
            let moves = line.moves.iter().map(|(side, each)| (*side, each.id()));
            findings.problem = Some((line.setup, moves.collect()));
            return;
        };
        let mut retractions = self.retractions(&line, *side);
        // A filter lets captures and checks through, so quiet moves try it harder.
        if is_battle {
            retractions.sort_by_key(|it| !self.is_quiet(it));
            retractions.truncate(4);
        }
        for before in retractions {
            // Forced play is hard to come by, so each instance is taken back in every way found.
            match findings.problem.is_none() || is_battle {
                true => self.take_back(before, earlier, findings),
                false => findings.positions.push(before.setup),
            }
        }
    }

    /// Whether the line's first move neither captures nor checks.
    fn is_quiet(&self, line: &Line<G>) -> bool {
        let (game, (side, first)) = (&self.rules.game, line.moves[0]);
        let at = game.set_up(&line.setup);
        let checks = |next: G::Position| game.in_check(&next, !side);
        !game.manner(&at, first).is_capture() && !game.play(&at, first).is_some_and(checks)
    }

    /// Some positions from which a move of `side` leads into the line.
    fn retractions(&mut self, line: &Line<G>, side: Side) -> Vec<Line<G>> {
        let mut found: Vec<Line<G>> = vec![];
        for _ in 0..GUESSES {
            let Some((setup, from)) = self.guess(line, side) else { continue };
            let is_new = found.iter().all(|it| it.setup != setup);
            let Some(at) = is_new.then(|| self.position(&setup)).flatten() else { continue };
            self.rules.any_move(&at, &mut |each, next| {
                let leads_on = each.departure() == from && self.flaws(next, &line.moves) == Some(0);
                if leads_on {
                    let moves = [&[(side, each)], &line.moves[..]].concat();
                    found.push(Line { setup: setup.clone(), moves });
                }
                leads_on
            });
            if found.len() == Self::MOST_RETRACTIONS {
                break;
            }
        }
        found
    }

    /// A position that might have come before the line's, and the square that the move leaves.
    fn guess(&mut self, line: &Line<G>, side: Side) -> Option<(Setup, Square)> {
        let mut before = setup_of(line.setup.diagram.clone(), side);
        let diagram = &mut before.diagram;
        if let Some(DoubleStep { from, to }) = line.setup.double_step {
            diagram[from] = diagram[to].take();
            return Some((before, from));
        }
        let (to, mut unit) = self.last_mover(diagram, side)?;
        diagram[to] = None;
        let was_promoted = to.rank() == side.rank(7) && !is_king(unit) && self.dice.bool();
        if was_promoted {
            unit.kind = Kind::PAWN;
        }
        let from = self.departure(line, unit, to, side)?;
        diagram[from].replace(unit).is_none().then_some(())?;
        let is_pawn_capture = unit.kind == Kind::PAWN && from.file() != to.file();
        if is_king(unit) && from.file().abs_diff(to.file()) == 2 {
            let Castling { corner, crossed, .. } = Castling::towards(to);
            let rook = diagram[crossed].take();
            diagram[corner] = diagram[corner].or(rook);
        } else if is_pawn_capture && to.rank() == side.rank(5) && self.dice.bool() {
            let on = |rank| Square::new(to.file(), side.rank(rank));
            diagram[on(4)].get_or_insert(Unit::new(!side, Piece::Pawn));
            before.double_step = Some(DoubleStep { from: on(6), to: on(4) });
        } else if is_pawn_capture || self.dice.u8(..4) == 0 {
            self.uncapture(diagram, from, to, side);
        }
        Some((with_valid_rights(before), from))
    }

    /// A unit that might have moved last, as it was before. Some rules have changed its colour.
    fn last_mover(&mut self, diagram: &Diagram, side: Side) -> Option<(Square, Unit)> {
        let (wants_king, changed_sides) =
            (self.dice.u8(..5) == 0, G::IS_SLOW && self.dice.u8(..4) == 0);
        let fits = |unit: Unit| match changed_sides {
            true => unit.colour.serves(!side) && !is_king(unit),
            false => unit.colour.serves(side) && is_king(unit) == wants_king,
        };
        let squares = diagram.units().filter(|(_, unit)| fits(*unit)).map(|(on, _)| on).collect();
        let on = one_of(self.dice, squares)?;
        let unit = diagram[on]?;
        Some((on, if changed_sides { Unit { colour: side.into(), ..unit } } else { unit }))
    }

    /// By preference a square that the later moves use, since moves that prepare one another are
    /// the ones that a shortcut overlooks.
    fn departure(&mut self, line: &Line<G>, unit: Unit, to: Square, side: Side) -> Option<Square> {
        let behind = SquareSet::of(to).advanced(!side);
        let lines = |piece| attacks::on_open_board(side, piece, to);
        let usual = match unit.kind.orthodox().filter(|_| !G::IS_SLOW || self.dice.u8(..4) > 0) {
            Some(Piece::Pawn) => behind | behind.beside() | behind.advanced(!side),
            Some(Piece::King) => lines(Piece::King) | Square::new(4, side.rank(0)),
            Some(piece) => lines(piece),
            None if self.dice.bool() => lines(Piece::Queen) | lines(Piece::Knight),
            None => SquareSet::ALL,
        };
        let shared = usual & line.squares();
        let squares = if shared.any() && self.dice.bool() { shared } else { usual };
        one_of(self.dice, squares - to)
    }

    /// Puts a victim back. Under fairy rules it may have stood elsewhere, or have been reborn.
    fn uncapture(&mut self, diagram: &mut Diagram, from: Square, to: Square, side: Side) {
        let mut victim = self.stock.unit(self.dice, !side);
        let is_reborn = |unit: &mut Unit| unit.colour.serves(!side) && !is_king(*unit);
        let mut on = Some(to);
        match self.dice.u8(..if G::IS_SLOW { 8 } else { 1 }) {
            1 => on = one_of(self.dice, attacks::between(from, to)),
            2 => on = one_of(self.dice, attacks::on_open_board(side, Piece::Queen, from)),
            3 => victim = diagram[random_square(self.dice)].take_if(is_reborn).unwrap_or(victim),
            _ => {}
        }
        diagram[on.unwrap_or(to)].get_or_insert(victim);
    }
}

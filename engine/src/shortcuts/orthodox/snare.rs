//! The mates that the defender in a selfmate could be made to give with its next move.
//!
//! The attacker has a move or two in which to prepare one: by stepping into it, by blocking the
//! flights that the defender cannot guard, and by clearing the way. Everything errs towards
//! "possible": the defender's guards see through the attacker's units, the mating unit sees through
//! everything, and pins and parries are ignored. So every real mate is among those found here.

use crate::board::attacks::{self, Sight};
use crate::board::{Piece, Side, Square, SquareSet};
use crate::rules::orthodox::generate;
use crate::rules::orthodox::position::Position;

/// A mate, and what the attacker must do first.
#[derive(Clone, Copy)]
pub(super) struct Mate {
    /// Where the attacker's king is mated.
    pub(super) king: Square,
    pub(super) piece: Piece,
    pub(super) from: Square,
    pub(super) to: Square,
    /// Squares that the attacker's units must go to.
    pub(super) to_fill: SquareSet,
    /// Squares that they must leave.
    pub(super) to_clear: SquareSet,
}

impl Mate {
    /// Whether it might be a capture en passant, of a pawn that has yet to advance.
    #[inline(always)]
    pub(super) fn may_be_in_passing(&self, defender: Side) -> bool {
        self.piece == Piece::Pawn
            && self.to.rank() == defender.rank(5)
            && self.to.file() != self.from.file()
    }
}

pub(super) struct Snare<'a> {
    at: &'a Position,
    defender: Side,
    walls: SquareSet,
    /// The attacker's units but the king.
    blocks: SquareSet,
    guarded: SquareSet,
    guarded_twice: SquareSet,
    /// What the defender's king, knights and pawns guard, which no block can shade.
    by_leapers: SquareSet,
    /// The defender's units that stand on its own lines.
    screens: SquareSet,
    /// Where the attacker's king is, or could be after one step.
    kings: SquareSet,
}

impl<'a> Snare<'a> {
    /// For a position with the attacker to move, in which the defender may not castle.
    #[inline(always)]
    pub(super) fn around(victim: Square, at: &'a Position) -> Snare<'a> {
        let defender = !at.to_move;
        let (walls, blocks) = (at.sides[defender], at.sides[at.to_move] - victim);
        let [left, right] = (at.pawns & walls).advanced(defender).flanks();
        let (mut guarded, mut guarded_twice) = (left | right, left & right);
        let mut guard = |squares: SquareSet| {
            guarded_twice |= guarded & squares;
            guarded |= squares;
            guarded
        };
        let mut by_leapers = left | right;
        for from in at.kings & walls {
            by_leapers = guard(attacks::king(from));
        }
        for from in at.knights & walls {
            by_leapers = guard(attacks::knight(from));
        }
        let mut lines = SquareSet::EMPTY;
        for from in at.orthogonals & walls {
            let line = attacks::rook(from, walls);
            lines |= line;
            guard(line);
        }
        for from in at.diagonals & walls {
            let line = attacks::bishop(from, walls);
            lines |= line;
            guard(line);
        }
        let kings = (attacks::king(victim) - blocks - by_leapers) | victim;
        let screens = lines & walls;
        Snare { at, defender, walls, blocks, guarded, guarded_twice, by_leapers, screens, kings }
    }

    /// The same if the attacker has two moves, so that its king may also step to a square that the
    /// first move has left. Such a square is then among those that a mate needs cleared.
    #[inline(always)]
    pub(super) fn around_in_two(victim: Square, at: &'a Position) -> Snare<'a> {
        let snare = Snare::around(victim, at);
        Snare { kings: snare.kings | (attacks::king(victim) - snare.by_leapers), ..snare }
    }

    #[inline(always)]
    pub(super) fn each_mate(&self, mut note: impl FnMut(Mate)) {
        let note = &mut note;
        self.each_mate_by(Piece::Queen, note);
        self.each_mate_by(Piece::Rook, note);
        self.each_mate_by(Piece::Bishop, note);
        self.each_mate_by(Piece::Knight, note);
        self.each_mate_by(Piece::Pawn, note);
        self.each_mate_by(Piece::King, note);
    }

    #[inline(always)]
    fn each_mate_by(&self, piece: Piece, note: &mut impl FnMut(Mate)) {
        let (at, us) = (self.at, self.defender);
        let mut units = at.pieces(piece) & self.walls;
        match piece {
            Piece::King => units &= self.screens,
            Piece::Pawn => units &= self.pawns_in_range(),
            _ => {}
        }
        for from in units {
            let guards = attacks::of(us, piece, from, self.walls);
            let (mut sees, mut seen_from) = (Sight::of(us, piece), Sight::of(!us, piece));
            let mut reach = guards;
            if piece == Piece::Pawn {
                reach |= SquareSet::of(from).pushed(us, self.walls);
                if from.rank() == us.rank(6) {
                    (sees, seen_from) = (Sight::PROMOTED, Sight::PROMOTED);
                }
            }
            let frees = self.lines_through(from);
            let others = self.guarded_twice | (self.guarded - guards) | frees;
            for king in self.kings {
                let battery = self.battery(piece, from, frees, king);
                let direct =
                    if piece == Piece::King { SquareSet::EMPTY } else { seen_from.from(king) };
                let checks = if battery.is_some() { reach } else { reach & direct };
                let unguarded = attacks::king(king) - others;
                for to in checks - unguarded {
                    let mut to_fill = unguarded - self.blocks - sees.from(to);
                    let mut to_clear = attacks::between(from, to);
                    let line = attacks::between(to, king) - from;
                    to_clear |= match battery {
                        None => line,
                        Some(_) if direct.contains(to) => SquareSet::EMPTY,
                        Some(line) => line,
                    };
                    if piece == Piece::Pawn && to.file() == from.file() {
                        to_clear |= to;
                    } else if self.walls.contains(to)
                        || piece == Piece::Pawn && to.rank() != us.rank(5)
                    {
                        to_fill |= SquareSet::of(to) - self.blocks;
                    }
                    if !to_clear.meets(self.walls) {
                        note(Mate {
                            king,
                            piece,
                            from,
                            to,
                            to_fill,
                            to_clear: (to_clear | king) & self.blocks,
                        });
                    }
                }
            }
        }
    }

    /// Includes every square from which a pawn could check in one move.
    #[inline(always)]
    fn pawns_in_range(&self) -> SquareSet {
        let range = generate::pawns_near(self.defender, self.kings) | self.screens;
        let en_passant = SquareSet::rank(self.defender.rank(4));
        if self.guarded.meets(self.kings) { range | en_passant } else { range }
    }

    /// If the unit on `front` could check by discovery, the rest of the line.
    #[inline(always)]
    fn battery(
        &self,
        piece: Piece,
        front: Square,
        frees: SquareSet,
        king: Square,
    ) -> Option<SquareSet> {
        let may_take_in_passing = piece == Piece::Pawn && front.rank() == self.defender.rank(4);
        if may_take_in_passing && self.guarded.contains(king) {
            return Some(SquareSet::EMPTY);
        }
        frees.contains(king).then(|| attacks::between(front, king))
    }

    /// What the defender's line pieces would guard beyond a unit that has left.
    #[inline(always)]
    fn lines_through(&self, front: Square) -> SquareSet {
        let mut lines = SquareSet::EMPTY;
        if self.screens.contains(front) {
            for behind in self.at.aiming_at(front) & self.walls {
                if !attacks::between(behind, front).meets(self.walls) {
                    lines |= attacks::ray(behind, front);
                }
            }
        }
        lines
    }
}

/// Some of the attacker's moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Choice {
    /// Those of any unit but the king to these squares...
    pub(super) to: SquareSet,
    /// ...all those from these...
    pub(super) from: SquareSet,
    /// ...and the king's to these.
    pub(super) king_to: SquareSet,
}

impl Choice {
    pub(super) const ALL: Choice =
        Choice { to: SquareSet::ALL, from: SquareSet::ALL, king_to: SquareSet::ALL };

    #[inline(always)]
    pub(super) fn to(to: SquareSet) -> Choice {
        Choice { to, ..Choice::default() }
    }

    #[inline(always)]
    pub(super) fn or(self, other: Choice) -> Choice {
        Choice {
            to: self.to | other.to,
            from: self.from | other.from,
            king_to: self.king_to | other.king_to,
        }
    }

    /// Adds the moves, the king's aside, that could prepare a mate alone.
    #[inline(always)]
    pub(super) fn prepare(&mut self, mate: Mate) {
        match (mate.to_fill, mate.to_clear) {
            (fill, clear) if fill.has_several() || clear.has_several() => {}
            (fill, _) if fill.any() => self.to |= fill,
            (_, clear) if clear.any() => self.from |= clear,
            _ => self.to = SquareSet::ALL,
        }
    }

    #[inline(always)]
    pub(super) fn for_unit(self, piece: Piece, from: Square) -> SquareSet {
        match piece {
            Piece::King => self.king_to,
            _ if self.from.contains(from) => SquareSet::ALL,
            _ => self.to,
        }
    }

    #[inline(always)]
    pub(super) fn any(self) -> bool {
        (self.to | self.from | self.king_to).any()
    }
}

/// The squares from which a check could be parried on `parry`.
#[inline(always)]
pub(super) fn checks_through(king: Square, parry: Square) -> SquareSet {
    (attacks::ray(king, parry) - attacks::between(king, parry)) | attacks::knight(king) & parry
}

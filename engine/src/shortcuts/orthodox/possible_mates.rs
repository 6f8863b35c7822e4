//! Lists the mates that the defender in a selfmate could be made to give with its next move.
//!
//! The attacker has a move or two in which to prepare such a mate: by stepping into it with the
//! king, by blocking the flights that the defender cannot guard, and by clearing the lines.
//!
//! Every estimate errs towards "possible". The defender's guards see through the attacker's units,
//! the mating unit sees through everything, and pins and parries are ignored. So every real mate is
//! among those listed here. The pruning that relies on this list is called `snares`.

use crate::board::attacks::{self, Sight};
use crate::board::{Piece, Side, Square, SquareSet};
use crate::rules::orthodox::generate;
use crate::rules::orthodox::position::Position;

/// A mating move of the defender, and what the attacker must do to prepare it.
#[derive(Clone, Copy)]
pub(super) struct Mate {
    /// Where the attacker's king is mated.
    pub(super) king: Square,
    pub(super) piece: Piece,
    pub(super) from: Square,
    pub(super) to: Square,
    /// The squares that the attacker's units must occupy, as self-blocks or to be captured.
    pub(super) to_fill: SquareSet,
    /// The squares that the attacker's units must leave.
    pub(super) to_clear: SquareSet,
}

impl Mate {
    /// Whether the mating move might capture en passant a pawn that has yet to make its double
    /// step.
    #[inline(always)]
    pub(super) fn may_be_en_passant(&self, defender: Side) -> bool {
        self.piece == Piece::Pawn
            && self.to.rank() == defender.rank(5)
            && self.to.file() != self.from.file()
    }
}

pub(super) struct PossibleMates<'a> {
    at: &'a Position,
    defender: Side,
    /// The squares of the defender's units.
    defenders: SquareSet,
    /// The squares of the attacker's units, without its king.
    attackers: SquareSet,
    guarded: SquareSet,
    guarded_twice: SquareSet,
    /// The squares that the defender's king, knights and pawns guard. Nothing can obstruct those
    /// guards.
    by_leapers: SquareSet,
    /// The defender's units that stand on the lines of its own line pieces.
    front_pieces: SquareSet,
    /// Where the attacker's king is, or could be after one step.
    kings: SquareSet,
}

impl<'a> PossibleMates<'a> {
    /// For an attacker that has one move to prepare the mate. The attacker must be to move, and the
    /// defender must have no right to castle.
    #[inline(always)]
    pub(super) fn around(attacker_king: Square, at: &'a Position) -> PossibleMates<'a> {
        let defender = !at.to_move;
        let (defenders, attackers) = (at.sides[defender], at.sides[at.to_move] - attacker_king);
        let [left, right] = (at.pawns & defenders).advanced(defender).flanks();
        let (mut guarded, mut guarded_twice) = (left | right, left & right);
        let mut guard = |squares: SquareSet| {
            guarded_twice |= guarded & squares;
            guarded |= squares;
            guarded
        };
        let mut by_leapers = left | right;
        for from in at.kings & defenders {
            by_leapers = guard(attacks::king(from));
        }
        for from in at.knights & defenders {
            by_leapers = guard(attacks::knight(from));
        }
        let mut lines = SquareSet::EMPTY;
        for from in at.orthogonals & defenders {
            let line = attacks::rook(from, defenders);
            lines |= line;
            guard(line);
        }
        for from in at.diagonals & defenders {
            let line = attacks::bishop(from, defenders);
            lines |= line;
            guard(line);
        }
        let kings = (attacks::king(attacker_king) - attackers - by_leapers) | attacker_king;
        let front_pieces = lines & defenders;
        PossibleMates {
            at,
            defender,
            defenders,
            attackers,
            guarded,
            guarded_twice,
            by_leapers,
            front_pieces,
            kings,
        }
    }

    /// For an attacker that has two moves, so that its king may also step to a square that the
    /// first move has vacated. Such a square is then among those that the mate needs cleared.
    #[inline(always)]
    pub(super) fn around_in_two(attacker_king: Square, at: &'a Position) -> PossibleMates<'a> {
        let mates = PossibleMates::around(attacker_king, at);
        PossibleMates {
            kings: mates.kings | (attacks::king(attacker_king) - mates.by_leapers),
            ..mates
        }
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
        let mut units = at.pieces(piece) & self.defenders;
        match piece {
            Piece::King => units &= self.front_pieces,
            Piece::Pawn => units &= self.pawns_in_range(),
            _ => {}
        }
        for from in units {
            let guards = attacks::of(us, piece, from, self.defenders);
            let (mut sees, mut seen_from) = (Sight::of(us, piece), Sight::of(!us, piece));
            let mut reach = guards;
            if piece == Piece::Pawn {
                reach |= SquareSet::of(from).pushed(us, self.defenders);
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
                    let mut to_fill = unguarded - self.attackers - sees.from(to);
                    let mut to_clear = attacks::between(from, to);
                    let line = attacks::between(to, king) - from;
                    to_clear |= match battery {
                        None => line,
                        Some(_) if direct.contains(to) => SquareSet::EMPTY,
                        Some(line) => line,
                    };
                    if piece == Piece::Pawn && to.file() == from.file() {
                        to_clear |= to;
                    } else if self.defenders.contains(to)
                        || piece == Piece::Pawn && to.rank() != us.rank(5)
                    {
                        to_fill |= SquareSet::of(to) - self.attackers;
                    }
                    if !to_clear.meets(self.defenders) {
                        note(Mate {
                            king,
                            piece,
                            from,
                            to,
                            to_fill,
                            to_clear: (to_clear | king) & self.attackers,
                        });
                    }
                }
            }
        }
    }

    /// Every square from which a pawn could check in one move, and perhaps some more.
    #[inline(always)]
    fn pawns_in_range(&self) -> SquareSet {
        let range = generate::pawns_near(self.defender, self.kings) | self.front_pieces;
        let en_passant = SquareSet::rank(self.defender.rank(4));
        if self.guarded.meets(self.kings) { range | en_passant } else { range }
    }

    /// If the unit on `front` could give a discovered check, returns the squares that must be empty
    /// for that.
    #[inline(always)]
    fn battery(
        &self,
        piece: Piece,
        front: Square,
        frees: SquareSet,
        king: Square,
    ) -> Option<SquareSet> {
        let may_take_en_passant = piece == Piece::Pawn && front.rank() == self.defender.rank(4);
        if may_take_en_passant && self.guarded.contains(king) {
            return Some(SquareSet::EMPTY);
        }
        frees.contains(king).then(|| attacks::between(front, king))
    }

    /// The squares that the defender's line pieces might guard once the unit on `front` has left.
    #[inline(always)]
    fn lines_through(&self, front: Square) -> SquareSet {
        let mut lines = SquareSet::EMPTY;
        if self.front_pieces.contains(front) {
            for behind in self.at.aiming_at(front) & self.defenders {
                if !attacks::between(behind, front).meets(self.defenders) {
                    lines |= attacks::ray(behind, front);
                }
            }
        }
        lines
    }
}

/// A set of the attacker's moves, described by their squares.
#[derive(Clone, Copy, Default)]
pub(super) struct MoveSet {
    /// It has every move to one of these squares, except by the king.
    pub(super) to: SquareSet,
    /// It has every move from one of these squares, except by the king.
    pub(super) from: SquareSet,
    /// It has the king's moves to these squares.
    pub(super) king_to: SquareSet,
}

impl MoveSet {
    pub(super) const ALL: MoveSet =
        MoveSet { to: SquareSet::ALL, from: SquareSet::ALL, king_to: SquareSet::ALL };

    #[inline(always)]
    pub(super) fn to(to: SquareSet) -> MoveSet {
        MoveSet { to, ..MoveSet::default() }
    }

    #[inline(always)]
    pub(super) fn or(self, other: MoveSet) -> MoveSet {
        MoveSet {
            to: self.to | other.to,
            from: self.from | other.from,
            king_to: self.king_to | other.king_to,
        }
    }

    /// The moves that could prepare a mate all by themselves, for an attacker whose king is on
    /// `king`.
    #[inline(always)]
    pub(super) fn preparing(mate: Mate, king: Square) -> MoveSet {
        let mut moves = MoveSet::default();
        if mate.king == king {
            moves.prepare(mate);
        } else if (mate.to_fill | mate.to_clear).is_empty() {
            moves.king_to |= mate.king;
        }
        moves
    }

    /// Adds the moves, other than the king's, that could prepare a mate all by themselves.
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

/// The squares from which a check to `king` could be parried by a move to `parry`, which either
/// captures or interposes.
#[inline(always)]
pub(super) fn checks_through(king: Square, parry: Square) -> SquareSet {
    (attacks::ray(king, parry) - attacks::between(king, parry)) | attacks::knight(king) & parry
}

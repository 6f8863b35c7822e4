//! Finds what makes an orthodox position plainly impossible in a game. That is a flaw of its own,
//! and has no bearing on soundness. A position without such a flaw may still be illegal.

use crate::board::{Diagram, Piece, Side, Square, SquareSet, attacks};
use crate::problem::Task;

/// The notes on why a diagram is impossible. A proof game gets none, since its play settles the
/// question.
pub(super) fn flaw(task: &Task) -> Option<String> {
    let diagram = &task.setup.diagram;
    let sides = Side::BOTH.into_iter().filter(|_| task.is_orthodox() && task.destination.is_none());
    sides.map(|side| SideUnits { diagram, side }).find_map(|units| units.flaw())
}

struct SideUnits<'a> {
    diagram: &'a Diagram,
    side: Side,
}

impl SideUnits<'_> {
    fn of(&self, piece: Piece) -> SquareSet {
        Square::all().filter(|&on| self.diagram.holds(on, self.side, piece)).collect()
    }

    fn units_of(&self, side: Side) -> SquareSet {
        let units = self.diagram.units().filter(|(_, unit)| unit.colour.serves(side));
        units.map(|(on, _)| on).collect()
    }

    fn flaw(&self) -> Option<String> {
        let (side, pawns) = (self.side, self.of(Piece::Pawn));
        if let Some(on) = (pawns & (SquareSet::rank(0) | SquareSet::rank(7))).first() {
            return Some(format!("{side} has a pawn on {on}"));
        }
        let (count, promoted) = (pawns.len(), self.promoted());
        if count > 8 {
            return Some(format!("{side} has {count} pawns"));
        } else if count + promoted > 8 {
            return Some(format!("{side} has {count} pawns and {promoted} promoted"));
        }
        let missing = 16_u32.saturating_sub(self.units_of(!side).len());
        match self.fewest_captures(pawns) {
            None => Some(format!("{side}'s pawns cannot all have come from their home squares")),
            Some(needed) if needed > missing => Some(format!(
                "{side}'s pawns have captured at least {needed}, but {} has lost only {missing}",
                !side
            )),
            _ => self.walled_in_bishop(pawns).or_else(|| self.triple_check()),
        }
    }

    /// How many officers there are beyond the game array's.
    fn promoted(&self) -> u32 {
        let bishops = self.of(Piece::Bishop);
        let light = bishops.into_iter().filter(|on| on.is_light()).count() as u32;
        let counts = [Piece::Queen, Piece::Rook, Piece::Knight].map(|piece| self.of(piece).len());
        let counts = counts.into_iter().chain([light, bishops.len() - light]);
        counts.zip([1, 2, 2, 1, 1]).map(|(count, usual)| count.saturating_sub(usual)).sum()
    }

    /// The fewest captures that can explain the pawns' files, given that each pawn started on a
    /// different one.
    fn fewest_captures(&self, pawns: SquareSet) -> Option<u32> {
        let mut by_files_taken = vec![(0_u8, 0)];
        for pawn in pawns {
            let advance = pawn.rank().abs_diff(self.side.rank(1));
            let homes = (0..8).filter(|&file| pawn.file().abs_diff(file) <= advance);
            let mut next: Vec<_> = homes
                .flat_map(|file| {
                    let free =
                        by_files_taken.iter().filter(move |(taken, _)| taken >> file & 1 == 0);
                    let captures = u32::from(pawn.file().abs_diff(file));
                    free.map(move |(taken, before)| (taken | 1 << file, before + captures))
                })
                .collect();
            next.sort_unstable();
            next.dedup_by_key(|(taken, _)| *taken);
            by_files_taken = next;
        }
        by_files_taken.into_iter().map(|(_, captures)| captures).min()
    }

    /// Pawns that have never moved bar every way to a square of the first rank.
    fn walled_in_bishop(&self, pawns: SquareSet) -> Option<String> {
        let away = SquareSet::rank(self.side.rank(0)) - SquareSet::file(2) - SquareSet::file(5);
        let is_walled_in = |&on: &Square| (attacks::pawn(self.side, on) - pawns).is_empty();
        let on = (self.of(Piece::Bishop) & away).into_iter().find(is_walled_in)?;
        Some(format!("{}'s bishop cannot have reached {on}", self.side))
    }

    fn triple_check(&self) -> Option<String> {
        let (king, enemies) = (self.of(Piece::King).first()?, self.units_of(!self.side));
        let occupied = enemies | self.units_of(self.side);
        let checks = |&on: &Square| {
            let unit = self.diagram[on].and_then(|unit| unit.orthodox());
            unit.is_some_and(|(side, piece)| attacks::of(side, piece, on, occupied).contains(king))
        };
        let count = enemies.into_iter().filter(checks).count();
        (count > 2).then(|| format!("{} is in check from {count} units", self.side))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_impossible_positions_have_a_flaw() {
        for (white, flaw) in [
            ("Pa2a3b2", Some("cannot all have come")),
            ("Pa2a3c2", None),
            ("Pa8", Some("a pawn on a8")),
            ("Pa2b2c2d2e2f2g2h2a4", Some("9 pawns")),
            ("Pa2b2c2d2e2f2g2h2 Bc4d3", Some("8 pawns and 1 promoted")),
            ("Pa2b2c2d2e2f2g2h2 Bc4c3 Sa4a5 Ra3b3 Qh4", None),
            ("Pa3a4 Black Pa7b7c7d7e7f7g7h7 Ra8h8 Sb8g8 Bc8f8 Qd8", Some("captured at least 1")),
            ("Pa3a4 Black Pa7b7c7d7e7f7g7h7 Ra8h8 Sb8g8 Bc8f8", None),
            ("Ba1 Pb2", Some("cannot have reached a1")),
            ("Bc1 Pb2d2", None),
            ("Black Re5 Sd3 Bh4", Some("White is in check from 3")),
            ("Black Re5 Sd3", None),
            ("Pa2a3b2 Condition Circe", None),
        ] {
            let text = format!("Begin Pieces Black Ke8 White Ke1 {white} Stipulation #2 End");
            let found = super::flaw(&text.parse().unwrap());
            assert_eq!(found.is_some(), flaw.is_some(), "{white}: {found:?}");
            assert!(found.unwrap_or_default().contains(flaw.unwrap_or_default()), "{white}");
        }
    }
}

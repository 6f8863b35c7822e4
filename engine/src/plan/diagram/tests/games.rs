//! Random games that waste few moves, and a search that only looks for one given game.

use fastrand::Rng;

use crate::board::{Piece, Square, SquareSet, attacks};
use crate::limits::{self, TableAccess};
use crate::plan::{Point, Span, TargetSearch};
use crate::rules::{Describe, Manner};
use crate::search::{Guide, Paused};

/// How often a random game makes the moves of each kind, next to 10 for another that gets a unit on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Taste {
    captures: usize,
    pawns: usize,
    kings: usize,
    checks: usize,
    /// Moves to a square that the unit could have reached sooner.
    detours: usize,
}

impl Taste {
    pub(crate) fn random(dice: &mut Rng) -> Taste {
        let mut one_of = |weights: [usize; 3]| weights[dice.usize(..3)];
        Taste {
            captures: one_of([0, 10, 100]),
            pawns: one_of([2, 5, 20]),
            kings: one_of([5, 20, 100]),
            checks: one_of([10, 50, 200]),
            detours: one_of([0, 0, 1]),
        }
    }
}

/// The moves of a random game and its final position, unless it ends too soon.
pub(crate) fn random_game<G: Describe>(
    dice: &mut Rng,
    (game, start): (&G, &G::Position),
    half_moves: usize,
    taste: Taste,
) -> Option<(Vec<G::Move>, G::Position)> {
    let (mut at, mut line) = (start.clone(), vec![]);
    // For the unit on each square, where it could be by now if all lines were open.
    let mut reached: [SquareSet; 64] = std::array::from_fn(|on| SquareSet(1 << on));
    for _ in 0..half_moves {
        let (side, mut weighed) = (game.to_move(&at), vec![]);
        for (played, next) in game.legal_moves(&at) {
            let summary = game.summary(&at, played);
            let piece = summary.piece.orthodox()?;
            let weight = match summary.manner {
                Manner::Castling | Manner::EnPassant => 300,
                _ if piece != Piece::Pawn && reached[summary.from.index()].contains(summary.to) => {
                    taste.detours
                }
                Manner::Capture => taste.captures,
                _ if game.in_check(&next, !side) => taste.checks,
                _ if piece == Piece::Pawn => {
                    taste.pawns * usize::from(side.rank(summary.from.rank()))
                }
                _ if piece == Piece::King => taste.kings,
                _ => 10,
            };
            weighed.extend(std::iter::repeat_n(played, weight));
        }
        let played = dice.choice(weighed)?;
        let summary = game.summary(&at, played);
        let (before, piece) = (reached[summary.from.index()], summary.piece.orthodox()?);
        let onward = |all, on: Square| all | attacks::on_open_board(side, piece, on);
        reached[summary.to.index()] = match piece {
            Piece::Pawn => summary.to.into(),
            _ => before.into_iter().fold(before, onward),
        };
        at = game.play(&at, played)?;
        line.push(played);
    }
    Some((line, at))
}

/// Plays one game under each of a planner's guides. It asks about the moves beside the game's as well,
/// so that a guide learns from them whatever it could then wrongly hold against the game.
pub(crate) struct Follower<'a, G: Describe> {
    game: &'a G,
    start: &'a G::Position,
    line: &'a [G::Move],
    /// It gives up when so much work has been done.
    last_work: u64,
    notes: TableAccess<'a>,
    /// How many guides have let the game through.
    pub(crate) found: usize,
}

impl<'a, G: Describe> Follower<'a, G> {
    pub(crate) fn new(
        (game, start): (&'a G, &'a G::Position),
        line: &'a [G::Move],
        work: u64,
    ) -> Self {
        Follower {
            game,
            start,
            line,
            last_work: limits::work_done() + work,
            notes: TableAccess(None),
            found: 0,
        }
    }

    fn follow<U: Guide>(&self, guide: &mut U) -> Option<()> {
        let (game, notes) = (self.game, &mut TableAccess(None));
        let (mut at, mut state, mut summaries) = (self.start.clone(), guide.start()?, vec![]);
        for &played in self.line {
            (!guide.foresees_failure(&state, notes)).then_some(())?;
            let (side, summary) = (game.to_move(&at), game.summary(&at, played));
            let next = guide.after(&state, side, &summary)?;
            for (other, _) in game.legal_moves(&at).filter(|it| it.0 != played) {
                if let Some(aside) = guide.after(&state, side, &game.summary(&at, other)) {
                    guide.foresees_failure(&aside, notes);
                }
            }
            (at, state) = (game.play(&at, played)?, next);
            summaries.push((side, summary));
        }
        guide.owns(&summaries).then_some(())
    }
}

impl<G: Describe> TargetSearch for Follower<'_, G> {
    fn is_due(&mut self, _: Point) -> bool {
        limits::work(64);
        limits::work_done() > self.last_work
    }

    fn play(&mut self, guide: &mut impl Guide, _: Span) -> Result<(), Paused> {
        self.found += usize::from(self.follow(guide).is_some());
        Ok(())
    }

    fn notes(&self) -> &TableAccess<'_> {
        &self.notes
    }

    fn pause(&mut self, _: Point) -> Paused {
        Paused
    }
}

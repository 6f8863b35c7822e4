//! Makes a line of play work, as a composer would: by small changes to the diagram, each of which
//! takes away a flight or a defence, or at least adds none.

use fastrand::Rng;

use super::definition::Definition;
use super::filters::Filter;
use super::positions::Stock;
use crate::board::{Kind, Side, SquareSet, attacks};
use crate::problem::Task;
use crate::rules::{Goal, Manner, Move, MoveSummary, Setup};
use crate::shortcuts::Searchable;
use crate::stipulation::Play;

/// A position, and the moves that are meant to lead from it to the goal.
pub(super) struct Line<G: Searchable> {
    pub(super) setup: Setup,
    pub(super) moves: Vec<(Side, G::Move)>,
}

impl<G: Searchable> Line<G> {
    /// The squares that its moves leave, cross and arrive on.
    pub(super) fn squares(&self) -> SquareSet {
        let way = |each: G::Move| {
            attacks::between(each.departure(), each.arrival()) | each.departure() | each.arrival()
        };
        self.moves.iter().flat_map(|(_, each)| way(*each)).collect()
    }
}

/// Works on problems with the rules and the stipulation of one task.
pub(super) struct Composer<'a, G: Searchable> {
    pub(super) rules: Definition<G>,
    pub(super) task: &'a Task,
    pub(super) stock: &'a Stock,
    pub(super) dice: &'a mut Rng,
}

impl<G: Searchable> Composer<'_, G> {
    /// It gives up after playing so many moves.
    const MOST_MOVES: usize = if G::IS_SLOW { 30_000 } else { 1_000_000 };
    /// It stops improving a position with one flaw after so many changes that have not helped, and
    /// one with more flaws sooner.
    const PATIENCE: usize = if G::IS_SLOW { 600 } else { 3000 };
    /// How many diagrams it tries for each move of a random line.
    const ATTEMPTS: usize = if G::IS_SLOW { 40 } else { 1000 };

    /// Who makes each half move of the stipulation's longest line.
    pub(super) fn movers(&self) -> Vec<Side> {
        let (stipulation, starter) = (self.task.stipulation, self.task.setup.to_move);
        if !stipulation.is_battle() {
            return self.task.schedule(*self.task.stages().end()).movers;
        }
        let count =
            2 * usize::from(stipulation.moves) - usize::from(stipulation.play == Play::Direct);
        [starter, !starter].into_iter().cycle().take(count).collect()
    }

    /// `None` if the side that is not to move stands in check, or the composer has given up.
    pub(super) fn position(&self, setup: &Setup) -> Option<G::Position> {
        let game = &self.rules.game;
        let at = (self.rules.moves_played() < Self::MOST_MOVES).then(|| game.set_up(setup))?;
        (!game.in_check(&at, !setup.to_move)).then_some(at)
    }

    /// The play that must work against every move of `side`, if it does not help at this point.
    fn resistance(&self, side: Side, half_moves_left: usize) -> Option<Play> {
        let stipulation = self.task.stipulation;
        match stipulation.play {
            Play::Selfplay | Play::HelpSelf if half_moves_left == 1 => Some(Play::Selfplay),
            play => (stipulation.is_battle() && side != self.task.setup.to_move).then_some(play),
        }
    }

    /// How far the moves are from solving the problem: the defences that refute on the way, and the
    /// moves that are left at the end. `None` if they cannot be played.
    pub(super) fn flaws(&self, at: &G::Position, moves: &[(Side, G::Move)]) -> Option<usize> {
        let (rules, to_move) = (&self.rules, self.rules.game.to_move(at));
        let [(side, wanted), rest @ ..] = moves else {
            let has_wrong_check =
                rules.game.in_check(at, to_move) != (self.task.stipulation.goal == Goal::Mate);
            // A check takes away many moves at once, so they do not show whether it is missing.
            return Some(rules.count_moves(at, &|_, _| true) + 3 * usize::from(has_wrong_check));
        };
        if *side != to_move {
            let passed = (!rules.game.in_check(at, to_move)).then(|| rules.game.pass(at))?;
            return self.flaws(&passed, moves);
        }
        let mut later = None;
        rules.any_move(at, &mut |each, next| {
            later = (each == *wanted).then(|| self.flaws(next, rest)).flatten();
            each == *wanted
        });
        let (later, attacks_left) = (later?, moves.len() / 2 + 1);
        let refutations = self.resistance(*side, moves.len()).map_or(0, |play| {
            // While the line itself is far from working, it is not worth asking which others do.
            let refutes =
                |next: &G::Position| later > 1 || rules.defence_refutes(next, play, attacks_left);
            rules.count_moves(at, &|each, next| each != *wanted && refutes(next))
        });
        Some(later + refutations)
    }

    /// Changes the line's diagram, and tells whether the line then solves the problem. `objections`
    /// counts what else is wrong with a position, in flaws.
    pub(super) fn improve(
        &mut self,
        line: &mut Line<G>,
        objections: impl Fn(&G, &G::Position) -> usize,
    ) -> bool {
        let flaws_within = |composer: &Self, setup: &Setup, most: usize| {
            let at = composer.position(setup)?;
            let flaws = composer.flaws(&at, &line.moves).filter(|&count| count <= most)?;
            Some(flaws + objections(&composer.rules.game, &at)).filter(|&count| count <= most)
        };
        let (mut best, mut fewest, mut idle) = (line.setup.clone(), usize::MAX, 0);
        let (mut changed, focus) = (best.clone(), line.squares());
        while fewest > 0 && idle < Self::PATIENCE / fewest.min(6) {
            idle += 1;
            if let Some(count) = flaws_within(self, &changed, fewest) {
                idle = if count < fewest { 0 } else { idle };
                (best, fewest) = (changed, count);
            }
            changed = self.stock.changed(self.dice, &best, focus);
        }
        line.setup = best;
        fewest == 0
    }

    /// Tries to make the line a solution whose first move the stipulation's filter leaves out.
    /// Against a sound filter that must fail.
    pub(super) fn hide_key(&mut self, line: &mut Line<G>) -> bool {
        let (stipulation, (_, key)) = (self.task.stipulation.to_string(), line.moves[0]);
        Filter::ALL.into_iter().find(|it| it.stipulation() == stipulation).is_some_and(|filter| {
            self.improve(line, |game, at| usize::from(filter.passes(game, at).contains(&key)))
        })
    }

    /// Tries that with a few random lines. Returns a position in which it worked or, now and then,
    /// one that came close.
    pub(super) fn defy(mut self) -> Option<Setup> {
        for _ in 0..3 {
            let mut line = self.random_line(&self.movers())?;
            if self.hide_key(&mut line) || self.dice.u8(..12) == 0 {
                return Some(line.setup);
            }
        }
        None
    }

    /// Draws a sort for each move, and changes the diagram until there is a move of that sort.
    /// The `movers` must take turns, and make the last moves of the stipulation.
    pub(super) fn random_line(&mut self, movers: &[Side]) -> Option<Line<G>> {
        let to_move = *movers.first()?;
        let mut line = Line { setup: Setup { to_move, ..self.task.setup.clone() }, moves: vec![] };
        line.setup.double_step.take_if(|step| step.side() == to_move);
        for &side in movers {
            // An officer has so many moves that it can seldom be left with just one.
            let is_compelled =
                self.resistance(side, 2) == Some(Play::Selfplay) && self.dice.u8(..4) > 0;
            let sort = if is_compelled {
                Sort::Pawns
            } else {
                Sort::DRAWN[self.dice.usize(..Sort::DRAWN.len())]
            };
            // Once the line has moved the king, no change to the diagram can bring it into a check.
            let is_last_of_several = !line.moves.is_empty() && line.moves.len() + 1 == movers.len();
            let must_check = is_last_of_several && self.task.stipulation.goal == Goal::Mate;
            let (setup, chosen) = (0..Self::ATTEMPTS).find_map(|attempt| {
                let setup = self.stock.changed(self.dice, &line.setup, line.squares());
                // Under many rules there is no move of some sorts at all.
                let sort = if 4 * attempt < 3 * Self::ATTEMPTS { sort } else { Sort::Any };
                let (game, at) = (&self.rules.game, self.after(&setup, &line.moves)?);
                let mut fitting = vec![];
                game.any_successor(&at, |each, next| {
                    let fits = (!must_check || game.in_check(next, !side))
                        && sort.fits(game.summary(&at, each), line.squares());
                    fitting.extend(fits.then_some(each));
                    false
                });
                Some((setup, self.dice.choice(fitting)?))
            })?;
            line.setup = setup;
            line.moves.push((side, chosen));
        }
        Some(line)
    }

    /// The position after some moves in which the sides take turns, if they can be played.
    fn after(&self, setup: &Setup, moves: &[(Side, G::Move)]) -> Option<G::Position> {
        moves.iter().try_fold(self.position(setup)?, |at, (_, wanted)| {
            let mut after = None;
            self.rules.game.any_successor(&at, |each, next| {
                after = (each == *wanted).then(|| next.clone());
                after.is_some()
            });
            after
        })
    }
}

/// The sorts of move that a shortcut is likeliest to overlook.
#[derive(Clone, Copy)]
enum Sort {
    Any,
    Capture,
    /// A promotion, a castling, a capture en passant, or a move with a fairy effect.
    Special,
    Pawns,
    Kings,
    /// One that leaves, crosses or enters a square of an earlier move.
    Prepared,
    /// A king's step to such a square.
    PreparedKings,
}

impl Sort {
    const DRAWN: [Sort; 10] = {
        use Sort::*;
        [Any, Any, Capture, Special, Special, Pawns, Pawns, Kings, Prepared, PreparedKings]
    };

    fn fits(self, played: MoveSummary, used: SquareSet) -> bool {
        let MoveSummary { piece, from, to, manner, .. } = played;
        match self {
            Sort::Any => true,
            Sort::Capture => manner == Manner::Capture,
            Sort::Special => {
                played.has_effects
                    || played.promotion.is_some()
                    || matches!(manner, Manner::EnPassant | Manner::Castling)
            }
            Sort::Pawns => piece == Kind::PAWN,
            Sort::Kings => piece.is_king(),
            Sort::Prepared => used.is_empty() || used.meets(attacks::between(from, to) | from | to),
            Sort::PreparedKings => piece.is_king() && (used.is_empty() || used.contains(to)),
        }
    }
}

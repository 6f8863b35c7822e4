//! The filters on a position's moves, each with the definition of the moves that it must not lose.

use super::definition::Definition;
use crate::board::SquareSet;
use crate::shortcuts::Searchable;
use crate::stipulation::Play;

/// A filter, named after the problem whose first moves it selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Filter {
    MateInOne,
    StalemateInOne,
    HelpmateInOne,
    HelpstalemateInOne,
    SelfmateInOne,
    MateInTwo,
    SelfmateInTwo,
}

use Filter::*;

/// The moves that a game offers, when none is accepted.
pub(super) fn listed<G: Searchable>(
    offer: impl FnOnce(&mut dyn FnMut(G::Move, &G::Position) -> bool) -> bool,
) -> Vec<G::Move> {
    let mut moves = vec![];
    offer(&mut |each, _| {
        moves.push(each);
        false
    });
    moves
}

impl Filter {
    /// Those with the cheapest definitions come first.
    pub(super) const ALL: [Filter; 7] = [
        MateInOne,
        StalemateInOne,
        SelfmateInOne,
        HelpmateInOne,
        HelpstalemateInOne,
        MateInTwo,
        SelfmateInTwo,
    ];

    pub(super) fn stipulation(self) -> &'static str {
        match self {
            MateInOne => "#1",
            StalemateInOne => "=1",
            HelpmateInOne => "h#1",
            HelpstalemateInOne => "h=1",
            SelfmateInOne => "s#1",
            MateInTwo => "#2",
            SelfmateInTwo => "s#2",
        }
    }

    /// The moves that it lets through.
    pub(super) fn passes<G: Searchable>(self, game: &G, at: &G::Position) -> Vec<G::Move> {
        let candidates = |list: fn(&G, &G::Position, &mut Vec<G::Move>)| {
            let mut moves = vec![];
            list(game, at, &mut moves);
            moves
        };
        match self {
            MateInOne => listed::<G>(|list| game.any_mating_try(at, list)),
            StalemateInOne => listed::<G>(|list| game.any_stalemating_try(at, |_, _| true, list)),
            HelpmateInOne | HelpstalemateInOne => {
                let (must_check, anywhere) = (self == HelpmateInOne, &[SquareSet::ALL; 64]);
                listed::<G>(|list| game.any_penultimate_try_within(at, must_check, anywhere, list))
            }
            SelfmateInOne => listed::<G>(|list| game.any_compelling_try(at, list)),
            MateInTwo => candidates(G::twomover_candidates),
            SelfmateInTwo => candidates(G::selfmate_candidates),
        }
    }

    /// Whether the move that has led here begins a solution.
    pub(super) fn needs<G: Searchable>(self, rules: &Definition<G>, at: &G::Position) -> bool {
        let game = &rules.game;
        match self {
            MateInOne => game.is_mate(at),
            StalemateInOne => game.is_stalemate(at),
            HelpmateInOne => rules.any_move(at, &mut |_, next| game.is_mate(next)),
            HelpstalemateInOne => rules.any_move(at, &mut |_, next| game.is_stalemate(next)),
            SelfmateInOne => rules.attack_wins(at, Play::Selfplay, 1),
            MateInTwo => rules.attack_wins(at, Play::Direct, 2),
            SelfmateInTwo => rules.attack_wins(at, Play::Selfplay, 2),
        }
    }
}

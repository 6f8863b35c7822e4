//! What a move may achieve. Some conditions depend on it, so it belongs to the rules.

use crate::board::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Mate,
    Stalemate,
    DoubleStalemate,
    MateOrStalemate,
    Check,
    Capture,
    Target(Square),
    AnyMove,
    Castling,
    EnPassant,
    /// The diagram is reached from the game array.
    ProofGame,
    /// Position B is reached from position A.
    AToB,
}

impl Goal {
    /// The symbol of each goal in a stipulation. Longer symbols come first, so that `==` is not
    /// read as `=`. A target square is not listed, since its `z` is followed by the square.
    pub(crate) const SYMBOLS: [(&str, Goal); 11] = [
        ("a=>b", Goal::AToB),
        ("dia", Goal::ProofGame),
        ("==", Goal::DoubleStalemate),
        ("#=", Goal::MateOrStalemate),
        ("00", Goal::Castling),
        ("ep", Goal::EnPassant),
        ("#", Goal::Mate),
        ("=", Goal::Stalemate),
        ("+", Goal::Check),
        ("x", Goal::Capture),
        ("~", Goal::AnyMove),
    ];

    pub(crate) fn symbol(self) -> &'static str {
        Goal::SYMBOLS.iter().find(|(_, goal)| *goal == self).map_or("z", |(symbol, _)| symbol)
    }

    pub(crate) fn is_target(self) -> bool {
        matches!(self, Goal::Target(_))
    }

    /// Whether the position after a move is enough to tell that the goal is reached.
    pub(crate) fn is_about_the_position(self) -> bool {
        matches!(self, Goal::Mate | Goal::Stalemate | Goal::Check | Goal::AnyMove)
    }

    pub(crate) fn is_diagram(self) -> bool {
        matches!(self, Goal::ProofGame | Goal::AToB)
    }
}

//! Options that forbid some moves of the attacker or helper. A solution found under them is a
//! true one, but there may be others, so they never prove a problem sound.

use std::fmt;

/// Popeye's options `Threat`, `MaxFlightsquares`, `NonTrivial` and `KeepMatingPiece`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Restrictions {
    /// An attack that does not check must threaten to win in this many moves.
    pub(crate) threat: Option<u16>,
    /// An attack may leave the defending king this many moves.
    pub(crate) flights: Option<u16>,
    pub(crate) non_trivial: Option<NonTrivial>,
    /// The side that is to reach the goal must keep a unit besides its king.
    pub(crate) keeps_mating_piece: bool,
}

/// Each attack may allow one defence that is not trivial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NonTrivial {
    /// How many further non-trivial defences are allowed along a whole variation.
    pub(crate) spare: u16,
    /// A defence is trivial if it loses in this many moves.
    pub(crate) length: u16,
}

impl Restrictions {
    pub(crate) const NONE: Restrictions =
        Restrictions { threat: None, flights: None, non_trivial: None, keeps_mating_piece: false };

    pub(crate) fn any(&self) -> bool {
        *self != Restrictions::NONE
    }

    /// Keeps only `KeepMatingPiece`. The other options are about defences, which help and series
    /// play do not have.
    pub(crate) fn without_defender(self) -> Restrictions {
        Restrictions { keeps_mating_piece: self.keeps_mating_piece, ..Restrictions::NONE }
    }
}

/// Writes the words that follow `Option`, each with a space before it.
impl fmt::Display for Restrictions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.threat.iter().try_for_each(|length| write!(f, " Threat {length}"))?;
        self.flights.iter().try_for_each(|most| write!(f, " MaxFlightsquares {most}"))?;
        self.non_trivial
            .iter()
            .try_for_each(|it| write!(f, " NonTrivial {} {}", it.spare, it.length))?;
        if self.keeps_mating_piece { f.write_str(" KeepMatingPiece") } else { Ok(()) }
    }
}

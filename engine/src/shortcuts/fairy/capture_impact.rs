//! What a capture may do for the capturer's side, beyond removing its victim.
//!
//! The shortcuts for the last two half moves may skip a capture only if its effects cannot help to
//! mate. With `CAPTURES_GAIN_NOTHING` they cannot, as in Andernach chess. With
//! `AT_MOST_THE_VICTIM_RETURNS`, as in Circe, the victim may come back and block a flight or serve
//! as a hurdle. With neither guarantee, every capture has to be played.

use crate::rules::fairy::{Guarantees, Rules};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CaptureImpact {
    /// At most, the capture is refused or the capturer changes sides.
    Nothing,
    /// The victim may also return, in its own colour, to one empty square.
    VictimReturns,
    Anything,
}

impl CaptureImpact {
    #[inline(always)]
    pub(super) fn under(rules: &Rules) -> CaptureImpact {
        // A victim that returns, or a capturer that changes sides, is a new unit for the opponent.
        // A flight might uncover a check by it, and be forbidden for that reason.
        if rules.fast_paths.may_forbid_checks
            && !rules.guarantee(Guarantees::KEEPS_LOOKS_IN_CAPTURES)
        {
            CaptureImpact::Anything
        } else if rules.guarantee(Guarantees::CAPTURES_GAIN_NOTHING) {
            CaptureImpact::Nothing
        } else if rules.guarantee(Guarantees::AT_MOST_THE_VICTIM_RETURNS) {
            CaptureImpact::VictimReturns
        } else {
            CaptureImpact::Anything
        }
    }
}

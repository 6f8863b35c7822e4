//! Lists every shortcut of the search, and lets each be switched off.

use std::fmt::Display;
use std::str::FromStr;

/// Stands before the text of a task that is to be searched with [`Prunings::plain`].
const PLAIN_LABEL: &str = "Plain ";

/// A shortcut that changes how long a search takes, and never what it finds. The files named with
/// each one argue why it loses no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pruning {
    /// Only checks are tried as mating moves (`shortcuts/orthodox/checks.rs`,
    /// `shortcuts/fairy/net.rs`).
    ChecksOnly,
    /// A last move is not played if it surely leaves the king a flight
    /// (`shortcuts/orthodox/checks.rs`, `shortcuts/fairy/net.rs`).
    FlightFilter,
    /// The moves before the last must provide for every flight (`shortcuts/orthodox/twomover.rs`,
    /// `shortcuts/fairy/penultimate.rs`).
    FlightsInTwo,
    /// The last attack of a selfmate is not played if it leaves a defence that does not even check
    /// (`shortcuts/orthodox/selfmate.rs`, `shortcuts/orthodox/harmless.rs`).
    HarmlessDefence,
    /// The last two attacks of a selfmate must prepare a mate that the defender could give, and so
    /// must the move before a helpmate (`possible_mates.rs`, `self_twomover.rs` and `helpmate.rs` in
    /// `shortcuts/orthodox/`).
    Snares,
    /// Moves that have worked elsewhere, and likely refutations, are tried first
    /// (`search/refutations.rs`).
    Refutations,
    /// Short wins are looked for before long ones (`search/battle/`, `search/general/`).
    Deepening,
    /// A position reached again is not searched again (`limits/table.rs`).
    Transpositions,
    /// Fairy check is found without playing every capture (`rules/fairy/play/check.rs`,
    /// `rules/fairy/fast_paths/sight.rs`).
    CheckShortcuts,
    /// Quiet fairy moves that have no side effects are listed as sets of squares, and played and
    /// judged directly (`rules/fairy/fast_paths/quiet.rs`).
    PlainSteps,
    /// Help and series play first lists the mating positions that are within reach, and then plays
    /// only moves that lead to one (`plan/mate/`).
    Pictures,
    /// A proof game first decides which unit ends where and which captures which, and then plays
    /// only moves that fit (`plan/diagram/`).
    Strategies,
    /// The moves of a strategy must be playable if the sides need not take turns
    /// (`plan/diagram/rehearsal/`).
    Rehearsal,
    /// Where no strategies are listed, a proof game must have enough moves left for its captures
    /// and misplaced units (`plan/diagram/tally.rs`, `distance.rs` in each folder of `shortcuts/`).
    Tally,
    /// Likely refutations are played before the defences are listed (`search/battle/order.rs`).
    Guesses,
    /// Fairy help and series play, and the play before a forced mate, must keep a mating net within
    /// reach (`plan/nets/`).
    Nets,
    /// A fairy proof game must have enough moves left to bring a different unit to each square of
    /// its diagram (`plan/assignment/`).
    Assignment,
    /// Where no plan leads fairy play, the units must have the moves to bring the king and all its
    /// flights into sight (`shortcuts/fairy/reach.rs`).
    Reach,
    /// Beside the full search of long battle play, keys are sought by proof numbers
    /// (`search/battle/proof_numbers.rs`).
    ProofNumbers,
}

impl Pruning {
    /// Every pruning, with its name on the command line.
    pub const ALL: &[(Pruning, &str)] = &[
        (Pruning::ChecksOnly, "checks-only"),
        (Pruning::FlightFilter, "flight-filter"),
        (Pruning::FlightsInTwo, "flights-in-two"),
        (Pruning::HarmlessDefence, "harmless-defence"),
        (Pruning::Snares, "snares"),
        (Pruning::Refutations, "refutations"),
        (Pruning::Deepening, "deepening"),
        (Pruning::Transpositions, "transpositions"),
        (Pruning::CheckShortcuts, "check-shortcuts"),
        (Pruning::PlainSteps, "plain-steps"),
        (Pruning::Pictures, "pictures"),
        (Pruning::Strategies, "strategies"),
        (Pruning::Rehearsal, "rehearsal"),
        (Pruning::Tally, "tally"),
        (Pruning::Guesses, "guesses"),
        (Pruning::Nets, "nets"),
        (Pruning::Assignment, "assignment"),
        (Pruning::Reach, "reach"),
        (Pruning::ProofNumbers, "proof-numbers"),
    ];
}

impl FromStr for Pruning {
    type Err = String;

    fn from_str(name: &str) -> Result<Pruning, String> {
        let found = Pruning::ALL.iter().find(|(_, known)| *known == name);
        found.map(|(pruning, _)| *pruning).ok_or_else(|| {
            let names: Vec<_> = Pruning::ALL.iter().map(|(_, known)| *known).collect();
            format!("the prunings are {}", names.join(", "))
        })
    }
}

/// The prunings that are switched on: by default, all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prunings {
    off: u32,
}

impl Prunings {
    /// The search by the rules' plain definitions. It keeps only what holds for any game at all:
    /// the order in which moves and lengths are tried, and the table of positions already searched.
    pub(crate) fn plain() -> Prunings {
        let kept = [Pruning::Refutations, Pruning::Deepening, Pruning::Transpositions];
        let others = Pruning::ALL.iter().filter(|(pruning, _)| !kept.contains(pruning));
        others.fold(Prunings::default(), |prunings, &(pruning, _)| prunings.without(pruning))
    }

    /// The name of a search of `task` with these prunings. Tables and stored results go by that
    /// name, so a plain search shares none with the usual one.
    pub(crate) fn label(self, task: &impl Display) -> String {
        let label = if self == Prunings::plain() { PLAIN_LABEL } else { "" };
        format!("{label}{task}")
    }

    /// Undoes [`Prunings::label`]: the prunings that a name asks for, and the text of its task.
    pub(crate) fn of_label(name: &str) -> (Prunings, &str) {
        match name.strip_prefix(PLAIN_LABEL) {
            Some(task) => (Prunings::plain(), task),
            None => (Prunings::default(), name),
        }
    }

    /// The same prunings, with one switched off.
    #[must_use]
    pub fn without(self, pruning: Pruning) -> Prunings {
        Prunings { off: self.off | 1 << pruning as u32 }
    }

    #[inline(always)]
    pub(crate) fn has(self, pruning: Pruning) -> bool {
        self.off & 1 << pruning as u32 == 0
    }
}

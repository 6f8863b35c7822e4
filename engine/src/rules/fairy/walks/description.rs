//! Tells in words how a piece moves. The words are made from the patterns that also make its moves.

use super::pattern::{Equi, FAR, Gait, Leaps, Limit, Lines, Pattern, Radial, Roam, Track, Turn};
use super::table::{Class, WALKS};
use crate::board::Kind;

/// The pieces that have no patterns, by their names.
const WITHOUT_PATTERNS: [(&str, &str); 4] = [
    ("dummy", "It neither moves nor captures."),
    ("orphan", "It moves and captures as every enemy unit that observes it."),
    ("friend", "It moves and captures as every unit of its own side that observes it."),
    ("unicorn", "It rides along the diagonals of space, and so cannot move on a flat board."),
];

impl Kind {
    /// Popeye has every piece but the unicorn, which moves only in space.
    pub(crate) fn is_in_popeye(self) -> bool {
        !self.name().contains("unicorn")
    }

    /// How it moves, in whole sentences.
    pub(crate) fn description(self) -> String {
        if let Some([away, homeward]) = self.halves() {
            let (away, homeward) = (away.name(), homeward.name());
            return format!("It advances as the {away} and retreats as the {homeward}.");
        }
        let walk = &WALKS[self.walk()];
        if let Some((_, text)) = WITHOUT_PATTERNS.iter().find(|(name, _)| *name == walk.name) {
            return (*text).into();
        }
        let moves = walk.patterns.iter().map(|&pattern| sentence(pattern));
        let class = match walk.class {
            Class::King => Some("It is royal."),
            Class::Pawn | Class::SuperPawn => Some("It promotes on its last rank."),
            Class::ReversePawn => Some("It promotes on its first rank."),
            Class::Other => None,
        };
        moves.chain(class.map(String::from)).collect::<Vec<_>>().join(" ")
    }
}

fn sentence(pattern: Pattern) -> String {
    match pattern {
        Pattern::Quiet(inner) => format!("When it does not capture, it {}.", action(*inner)),
        Pattern::Capture(inner) => format!("To capture, it {}.", action(*inner)),
        Pattern::Where(limit, inner) => match occasion(limit) {
            Some(occasion) => format!("{occasion}, it {}.", action(*inner)),
            None => sentence(*inner),
        },
        _ => format!("It {}.", action(pattern)),
    }
}

fn occasion(limit: Limit) -> Option<String> {
    Some(match limit {
        Limit::Up => "Towards the eighth rank".into(),
        Limit::Down => "Towards the first rank".into(),
        Limit::EdgeOnce => "If the move starts or ends on the edge, but not both".into(),
        Limit::FromFiles(files) => {
            format!(
                "From file {}",
                files.chars().map(String::from).collect::<Vec<_>>().join(" or ")
            )
        }
        Limit::FromFarHalf => "In the far half of the board".into(),
        Limit::AsPawn | Limit::AsReversePawn => return None,
    })
}

/// Describes a pattern by the rest of a sentence that begins with "it".
fn action(pattern: Pattern) -> String {
    match pattern {
        Pattern::Along(Track::Straight(leaps), Gait::Free(1)) if leaps[0].1 > 1 => {
            format!("makes one {} leap, over any units", pairs(leaps))
        }
        Pattern::Along(track @ (Track::Mao | Track::Moa), Gait::Free(1)) => {
            format!("moves {}, which must be empty", way(track))
        }
        Pattern::Along(track, gait) => travel(gait, &way(track)),
        Pattern::Angle(leaps, turn) => {
            let onward = match turn {
                Turn::By(4) => "turns back there for one square".into(),
                Turn::By(eighths) => {
                    format!("turns by {} degrees there for one square", 45 * u16::from(eighths))
                }
                Turn::Slight => "goes on from there by the most direct knight's leap".into(),
            };
            format!("rides {} to a hurdle, and {onward}", straight(leaps))
        }
        Pattern::DoubleHop(leaps) => {
            format!(
                "makes two grasshopper's moves {}, and captures only with the second",
                straight(leaps)
            )
        }
        Pattern::Equi(equi, lines) => equidistant(equi, lines),
        Pattern::Bounce(leaps) => {
            format!("moves {} away from a unit or the edge, to twice the distance", straight(leaps))
        }
        Pattern::PushOff(leaps) => format!("rides {} away from a unit beside it", straight(leaps)),
        Pattern::Radial(radial, lines) => {
            let hurdle = if radial == Radial::Knight { "an enemy hurdle" } else { "a hurdle" };
            let start = if radial == Radial::Leaf { "its own square" } else { "the hurdle" };
            format!("leaps from {start} as far as it stands from {hurdle}, {}", reach(lines))
        }
        Pattern::Roam(Roam { rides, turns_on_edge_only, most_legs }) => format!(
            "makes {} {} in a row, from one empty square{} to the next",
            if most_legs == FAR { "any number of".into() } else { format!("up to {most_legs}") },
            if rides { "nightrider's moves" } else { "knight's leaps" },
            if turns_on_edge_only { " on the edge" } else { "" },
        ),
        Pattern::Advance(steps) => {
            format!("steps {} to an empty square, with a pawn's double step", directed(steps))
        }
        Pattern::PawnCapture(steps) => format!("captures one square {}", directed(steps)),
        Pattern::MarinePawnCapture => {
            "captures one square diagonally forwards, and lands right behind the victim".into()
        }
        Pattern::Quiet(inner) | Pattern::Capture(inner) | Pattern::Where(_, inner) => {
            action(*inner)
        }
    }
}

fn travel(gait: Gait, way: &str) -> String {
    match gait {
        Gait::Free(1) => format!("takes one step {way}"),
        Gait::Free(_) => format!("rides {way}, as far as the first unit in its way"),
        Gait::Hop { hurdles, approach, beyond } => {
            let over = match (hurdles, approach) {
                (1, 1) => "a unit of either colour that stands next on its way".into(),
                (1, _) => "the first unit of either colour on its way".into(),
                _ => format!("the first {hurdles} units of either colour on its way"),
            };
            let landing = match beyond {
                (1, 1) => "right behind".into(),
                (_, FAR) => "any distance behind".into(),
                (steps, _) => format!("{steps} steps behind"),
            };
            format!("moves {way}, must hop over {over}, and lands {landing}")
        }
        Gait::Locust(approach) => {
            let victim = if approach == 1 { "that stands next" } else { "that comes first" };
            format!(
                "captures {way} by hopping over an enemy {victim} on its way, to the empty square \
                 right behind"
            )
        }
    }
}

fn way(track: Track) -> String {
    match track {
        Track::Straight(leaps) => straight(leaps),
        Track::Directed(steps) => directed(steps).into(),
        Track::Rose => "by knight's leaps round a circle".into(),
        Track::Zigzag(leaps, sums) => {
            format!(
                "in a zigzag of {} leaps, each two of which add up to {}",
                pairs(leaps),
                pairs(sums)
            )
        }
        Track::Mao => "as a knight, by way of the square orthogonally next to it".into(),
        Track::Moa => "as a knight, by way of the square diagonally next to it".into(),
        Track::Cat => "by one knight's leap and then (0,2) leaps the same way".into(),
        Track::Reflecting(1) => "along diagonals, turning once on an edge square".into(),
        Track::Reflecting(_) => "along diagonals, turning on edge squares".into(),
        Track::Cardinal => "along diagonals, reflected once by the rim of the board".into(),
    }
}

fn straight(leaps: Leaps) -> String {
    match leaps {
        [(0, 1)] => "along ranks and files".into(),
        [(1, 1)] => "along diagonals".into(),
        [(0, 1), (1, 1)] => "along ranks, files and diagonals".into(),
        _ => format!("along lines of {} leaps", pairs(leaps)),
    }
}

/// Such as `(1,2) or (1,3)`.
fn pairs(leaps: Leaps) -> String {
    leaps.iter().map(|(short, long)| format!("({short},{long})")).collect::<Vec<_>>().join(" or ")
}

fn directed(steps: Leaps) -> &'static str {
    match steps[0] {
        (_, 0) => "sideways",
        (0, 1..) => "forwards",
        (0, _) => "backwards",
        (_, 1..) => "diagonally forwards",
        _ => "diagonally backwards",
    }
}

fn equidistant(equi: Equi, lines: Lines) -> String {
    let action = match equi {
        Equi::Hopper => "hops over a unit, and lands as far behind it as it stood before it",
        Equi::Eagle => "hops to a unit, turns by 90 degrees there, and goes as far again",
        Equi::Stopper => "moves to the square halfway to another unit",
    };
    let is_blockable = matches!(lines, Lines::Blockable | Lines::Queen);
    let others = if is_blockable { "unless other units are in the way" } else { "over any others" };
    format!("{action}, {}, {others}", reach(lines))
}

fn reach(lines: Lines) -> &'static str {
    match lines {
        Lines::Blockable | Lines::Nonstop => "in any direction",
        Lines::Queen | Lines::QueenNonstop => "along ranks, files and diagonals",
    }
}

//! What happens if a king captures its neighbour, under rules that give captures effects.
//!
//! In orthodox chess, a white unit beside the mated king has to be guarded. Under Anticirce it need
//! not be if e8 is occupied or guarded, and under Circe it may guard its square itself once it is
//! reborn. The table of this file says which squares matter.

use crate::board::{Kind, Side, Square, SquareSet, Unit};
use crate::plan::forms::Forms;
use crate::rules::fairy::{Guarantees, Motion, Step, TwoUnits, View};

/// A king's capture that is legal unless the king is observed afterwards, or a spoiler is occupied.
/// If the victim is the other king, the capture is a check, and only a spoiler prevents that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Escape {
    /// Where the king ends.
    pub(super) to: Square,
    /// Where the victim is reborn, if it is.
    pub(super) returns: SquareSet,
    /// The squares that must be empty for the capture.
    pub(super) spoilers: SquareSet,
}

impl Escape {
    pub(super) fn plain(to: Square) -> Escape {
        Escape { to, returns: SquareSet::EMPTY, spoilers: SquareSet::EMPTY }
    }

    /// Tries the capture out. The result is `None` if it is not certain to be an escape.
    pub(super) fn of(
        view: View,
        board: &mut TwoUnits,
        (side, from, on): (Side, Square, Square),
        units @ [king, victim]: [Unit; 2],
    ) -> Option<Escape> {
        let capture = (side, Step::new(Motion::Capture, from, on));
        let may_forbid_checks = !view.rules.guarantee(Guarantees::ALLOWS_SAFE_CHECKS);
        let mut outcome = None;
        board.play(capture, units, None, |draft| {
            let Some(to) = draft.mover.filter(|&to| draft.at.unit(to) == king) else { return };
            let returns = draft.at.units() - to;
            let may_check = |reborn: Square| {
                let Unit { colour, kind, .. } = draft.at.unit(reborn);
                victim.is_royal()
                    || may_forbid_checks && colour.serves(side)
                    || colour.serves(!side) && view.routes(kind, !side).victims(reborn).contains(to)
            };
            if !returns.into_iter().any(may_check) {
                outcome.get_or_insert((to, returns));
            }
        });
        let (to, returns) = outcome?;
        let mut spoilers = (returns | to) - from - on;
        // A victim that finds its square occupied is usually just lost.
        for square in returns & spoilers {
            let bystander = Some((square, Unit::new(side, Kind::DUMMY)));
            board.play(capture, units, bystander, |draft| {
                if draft.mover == Some(to) && draft.at.units() == SquareSet::of(to) | square {
                    spoilers -= square;
                }
            });
        }
        Some(Escape { to, returns, spoilers })
    }
}

/// By the king's square, and the [`direction`] of its victim.
type EscapesBySquare = [[Option<Escape>; 8]; 64];

/// The escapes of every king, from every square, with every victim on every neighbouring square.
pub(super) struct Escapes {
    /// By the forms of the king and of the victim. A pair that never meets has no table.
    tables: Vec<Vec<Option<Box<EscapesBySquare>>>>,
}

impl Escapes {
    pub(super) fn of(view: View, forms: &Forms) -> Escapes {
        let mut board = TwoUnits::new(view.rules, view.at);
        let mut table = |king: Unit, victim: Unit| {
            let is_wanted = |side: &Side| victim.colour.serves(!*side);
            let is_king = king.is_royal() && king.kind == Kind::KING;
            let side = king.colour.side().filter(|side| is_king && is_wanted(side))?;
            let mut table = Box::new([[None; 8]; 64]);
            for from in Square::all() {
                for on in SquareSet::of(from).neighbours() - view.at.holes {
                    table[from.index()][direction(from, on)] =
                        Escape::of(view, &mut board, (side, from, on), [king, victim]);
                }
            }
            Some(table)
        };
        let units = || forms.list.iter().map(|it| it.unit);
        let tables = units().map(|king| units().map(|victim| table(king, victim)).collect());
        Escapes { tables: tables.collect() }
    }

    #[inline(always)]
    pub(super) fn get(&self, [king, victim]: [u8; 2], from: Square, on: Square) -> Option<Escape> {
        self.tables[usize::from(king)][usize::from(victim)].as_ref()?[from.index()]
            [direction(from, on)]
    }
}

/// Numbers the neighbours of a square from 0 to 7.
#[inline(always)]
fn direction(from: Square, neighbour: Square) -> usize {
    let (files, ranks) = from.vector_to(neighbour);
    let place = (3 * ranks + files + 4) as usize;
    place - usize::from(place > 4)
}

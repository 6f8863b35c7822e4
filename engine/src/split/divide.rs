//! Cuts a slice where several searches can run side by side without wasted work.
//!
//! That is wherever every move has to be tried: at the first move, among an attacker's moves
//! (which nearly always all fail), and throughout help play. Of a defender's moves only the
//! likeliest refutation runs, and the others wait until it has failed. Longer lengths wait too.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::choose_promise::halve_by_promise;
use super::{Ledger, Slice};
use crate::plan::{Method, Point, Span, Targets};
use crate::rules::MoveId;
use crate::solver::{Solution, Solver};
use crate::stipulation::Shape;

/// Help play is cut by promises into this many pieces when it is first divided, and never into more
/// at once, since each cut takes samples. A slice that is well under way is cheap to finish only
/// with its worker's table, so there should be untouched ones for the next idle worker.
const PROMISED_PIECES: usize = 16;
/// Each piece lists the moves that belong to the others. This bounds those lists together.
const MOST_LISTED_MOVES: usize = 1 << 16;

/// A slice and the pieces that can take its place, for [`Ledger::apply`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Division {
    pub(super) slice: Slice,
    pub(super) pieces: Vec<Slice>,
    /// The first moves that the pieces lie below, written as keys.
    pub(super) candidates: Vec<Solution>,
}

impl Division {
    /// The pieces that can run at once. The first goes on where the slice had paused.
    pub fn ready(&self) -> impl Iterator<Item = &Slice> {
        self.pieces.iter().filter(|piece| !piece.waits)
    }
}

impl Ledger {
    /// Works out how to cut a slice of its task so that at least two pieces are ready, if that can
    /// be done. The hunt for cooks is never cut.
    pub fn division(&self, slice: &Slice) -> Option<Division> {
        self.division_into(slice, 2).filter(|division| division.ready().count() >= 2)
    }

    /// Like [`Ledger::division`], but aims at `count` ready pieces. It may give only one, beside
    /// some that wait for [`Ledger::start_early`].
    pub fn division_into(&self, slice: &Slice, count: usize) -> Option<Division> {
        let solver = (!slice.hunts).then(|| self.solver())?;
        let pieces = Some(cut(&*solver, slice, count.max(2))).filter(|it| it.len() >= 2)?;
        let new = pieces.iter().filter(|_| self.is_battle() && slice.path.is_empty());
        let first_moves: BTreeSet<_> =
            new.filter_map(|piece| Some((piece.stage, piece.path.first()?.id))).collect();
        let written = |(stage, first_move)| solver.solution(stage, vec![first_move]);
        let candidates = first_moves.into_iter().map(written).collect();
        Some(Division { slice: slice.clone(), pieces, candidates })
    }
}

/// Pieces that together hold exactly the moves of `slice`. It follows the cursor down to the first
/// position that has work for more than one.
fn cut(solver: &dyn Solver, slice: &Slice, count: usize) -> Vec<Slice> {
    let mut pieces = vec![];
    let mut rest = Slice { waits: false, ..slice.clone() };
    while let Some(level) = rest.levels.first_mut() {
        if level.length < level.last_length {
            let later = (level.length + 1, level.last_length);
            level.last_length = level.length;
            pieces.push(Slice { waits: true, ..rest.afresh(Span::ALL, later) });
        }
        if !is_worth_cutting(solver, &rest) {
            break;
        }
        if let Some(parts) = by_targets(solver, &rest, count) {
            return [pieces, parts].concat();
        }
        // What follows cuts the moves of one batch.
        rest.targets.begun = rest.targets.to;
        if let Some(parts) = by_promises(solver, &rest, count) {
            return [pieces, parts].concat();
        }

        let (level, moves) = (&rest.levels[0], solver.branches_after(rest.stage, &rest.moves()));
        let untried = moves.iter().filter(|&&id| !level.is_done(id) && Some(id) != level.current);
        let left: Vec<_> = level.current.iter().chain(untried).copied().collect();
        let is_defence = solver.shape().is_battle() && rest.path.len() % 2 == 1;
        if !is_defence && left.len() >= 2 {
            let count = count.min(MOST_LISTED_MOVES / moves.len().max(1)).clamp(2, left.len());
            // Neighbours in the list are moves of one unit, and lead to many of the same positions.
            let bound = |index: usize| index * left.len() / count;
            let others = |index| [&left[..bound(index)], &left[bound(index + 1)..]].concat();
            pieces.extend((0..count).map(|index| without(&rest, &others(index))));
            return pieces;
        }

        // Under `NonTrivial`, a slice below the first move would not know how many defences are
        // still allowed. A proof of the general search can pause, but is not cut.
        let may_descend = solver.task().restrictions.non_trivial.is_none()
            && rest.levels.get(1).is_some_and(|below| !below.is_of_proof());
        let Some(current) = level.current.filter(|_| may_descend) else { break };
        if left.len() >= 2 {
            pieces.push(Slice { waits: true, ..without(&rest, &[current]) });
        }
        rest = rest.after(current, rest.levels[1..].to_vec());
    }
    pieces.push(rest);
    pieces
}

/// Shares out the targets of a plan that the slice has not begun. That wastes no work, since
/// different targets share none.
fn by_targets(solver: &dyn Solver, slice: &Slice, count: usize) -> Option<Vec<Slice>> {
    let (targets, lengths) = (slice.targets, (slice.stage, slice.stage));
    let (to_come, is_under_way) = (targets.to_come(), targets.under_way().width() > 0);
    if to_come.width() == 0 || !solver.method(slice.stage).has_targets() {
        return None;
    }
    // If many pieces are wanted, the batch under way becomes one by itself. Should it pause again,
    // it is a large one, and can then be cut by its moves.
    let is_alone = is_under_way && (count > 2 || to_come.width() == 1);
    let shares = to_come.width().min((count - usize::from(is_alone)) as Point);
    let bound = |index| match index == shares {
        true => to_come.to,
        false => to_come.from + to_come.width() / shares * index,
    };
    let first_given = Point::from(!is_alone);
    let kept = Slice { targets: Targets { to: bound(first_given), ..targets }, ..slice.clone() };
    let given = (first_given..shares)
        .map(|index| slice.afresh(Span { from: bound(index), to: bound(index + 1) }, lengths));
    Some([kept].into_iter().chain(given).collect()).filter(|pieces: &Vec<_>| pieces.len() >= 2)
}

/// Cuts help or series play by halving the largest piece again and again. A search that a plan
/// leads does its work in the middle of the play, where a promise prunes little.
fn by_promises(solver: &dyn Solver, slice: &Slice, count: usize) -> Option<Vec<Slice>> {
    let is_plain =
        solver.shape().as_line().is_some() && solver.method(slice.stage) == Method::Plain;
    if !is_plain || !slice.path.is_empty() {
        return None;
    }
    let count =
        if slice.promises.is_empty() { PROMISED_PIECES } else { count.min(PROMISED_PIECES) };
    let (mut pieces, mut indivisible) = (vec![slice.clone()], vec![]);
    while pieces.len() + indivisible.len() < count
        && let Some(largest) = pieces.pop()
    {
        match halve_by_promise(solver, &largest) {
            Some(halves) => pieces.extend(halves),
            None => indivisible.push(largest),
        }
        pieces.sort_by_key(|piece| piece.promised_share);
    }
    pieces.append(&mut indivisible);
    (pieces.len() >= 2).then_some(pieces)
}

/// The last plies are not cut, because searching them takes less time than sending a slice.
fn is_worth_cutting(solver: &dyn Solver, slice: &Slice) -> bool {
    match solver.shape() {
        Shape::Battle(_) => slice.levels[0].length > 1,
        Shape::Line(line) => slice.path.len() < line.schedule(slice.stage).frontier(),
        Shape::General(_) => true,
    }
}

/// The slice less these moves of its own position.
pub(super) fn without(slice: &Slice, moves: &[MoveId]) -> Slice {
    let mut levels = slice.levels.clone();
    levels[0].done.extend(moves);
    levels[0].done.sort_unstable();
    levels[0].done.dedup();
    if levels[0].current.take_if(|current| moves.contains(current)).is_some() {
        levels.truncate(1);
    }
    slice.resuming(levels)
}

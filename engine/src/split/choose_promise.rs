//! Chooses the promise that best halves a slice of help or series play, by sampling its lines.
//! Any promise would be correct; the samples only balance the halves.

use std::collections::BTreeMap;

use super::Slice;
use crate::board::{Key, Side, Square, SquareSet};
use crate::limits;
use crate::rules::Move;
use crate::search::{Promise, Promises};
use crate::shortcuts::Searchable;
use crate::solver::{Engine, Solver, with_engine};
use crate::stipulation::Schedule;

const SAMPLES: u64 = 96;

/// For each side and square, where the first move from there went in each sample that has one.
type Departures = BTreeMap<(Side, Square), Vec<Square>>;

/// Two promises of which every line keeps exactly one.
struct Cut {
    halves: [Promise; 2],
    /// The share of the samples that keep the first promise.
    share: f64,
}

/// Cuts a slice of help or series play in two by a promise, if a useful one can be found.
pub(super) fn halve_by_promise(solver: &dyn Solver, slice: &Slice) -> Option<[Slice; 2]> {
    with_engine!(solver, |engine| halve(engine, slice))
}

fn halve<G: Searchable>(engine: &Engine<G>, slice: &Slice) -> Option<[Slice; 2]> {
    let schedule = engine.shape.schedule(slice.stage);
    let promises = Promises::new(&slice.promises, &schedule);
    let mut departures = Departures::new();
    let mut lines = 0_u32;
    for line in (0..SAMPLES).filter_map(|seed| sample(engine, &schedule, &promises, seed)) {
        lines += 1;
        line.into_iter().for_each(|(origin, to)| departures.entry(origin).or_default().push(to));
    }

    let made = |(side, from)| slice.promises.iter().find(|it| (it.side, it.from) == (side, from));
    let by_departure = departures.iter().filter(|(origin, _)| made(**origin).is_none()).map(
        |(&(side, from), arrivals)| Cut {
            halves: [SquareSet::ALL, SquareSet::EMPTY].map(|to| Promise { side, from, to }),
            share: arrivals.len() as f64 / f64::from(lines),
        },
    );
    let by_arrival =
        departures.iter().filter_map(|(origin, arrivals)| narrow(*made(*origin)?, arrivals));
    // Whether a unit has left its diagram square shows in the position, so the halves of such a cut
    // share almost no positions. It is preferred even if it is uneven. The other cuts depend on a
    // unit's route, and their halves repeat some work.
    let leaves_home = |cut: &Cut| engine.task.setup.diagram[cut.halves[0].from].is_some();
    let cut = most_even(by_departure.clone().filter(leaves_home), 0.45)
        .or_else(|| most_even(by_departure, 0.35))
        .or_else(|| most_even(by_arrival, 0.35))?;

    let [one, other] = cut.halves;
    Some([(one, cut.share), (other, 1.0 - cut.share)].map(|(promise, share)| {
        let mut half = slice.clone();
        half.promises.retain(|old| (old.side, old.from) != (promise.side, promise.from));
        half.promises.push(promise);
        half.promised_share = (f64::from(slice.promised_share) * share) as u32;
        half
    }))
}

/// The cut whose share is nearest to a half, if it is within `most_bias` of that.
fn most_even(cuts: impl Iterator<Item = Cut>, most_bias: f64) -> Option<Cut> {
    let bias = |cut: &Cut| (cut.share - 0.5).abs();
    cuts.min_by(|one, other| bias(one).total_cmp(&bias(other))).filter(|cut| bias(cut) < most_bias)
}

/// Splits a promise's arrival squares at the median of the samples.
fn narrow(promise: Promise, arrivals: &[Square]) -> Option<Cut> {
    let mut sorted = arrivals.to_vec();
    sorted.sort_unstable();
    let median = sorted[sorted.len() / 2];
    let lower: SquareSet = promise.to.into_iter().filter(|&to| to < median).collect();
    let share = sorted.partition_point(|&to| to < median) as f64 / sorted.len() as f64;
    // An empty set would turn the promise into its opposite.
    lower.any().then(|| Cut {
        halves: [lower, promise.to - lower].map(|to| Promise { to, ..promise }),
        share,
    })
}

/// The first departures of one random line that keeps the promises up to the frontier.
fn sample<G: Searchable>(
    engine: &Engine<G>,
    schedule: &Schedule,
    promises: &Promises,
    seed: u64,
) -> Option<BTreeMap<(Side, Square), Square>> {
    let game = &engine.aim.game;
    let (mut at, mut pending) = (engine.start.clone(), promises.at_start());
    let (mut departures, mut moves) = (BTreeMap::new(), vec![]);
    for (ply, &side) in schedule.movers[..schedule.frontier()].iter().enumerate() {
        limits::work(4);
        moves.clear();
        game.candidates(&at, &mut moves);
        moves.retain(|&each| promises.after(pending, ply, side, each).is_some());
        let dice = Key::START.with(seed).with(ply as u64).0[0] as usize;
        let turn = dice.checked_rem(moves.len())?;
        moves.rotate_left(turn);
        let moves_again = schedule.movers[ply + 1] == side;
        let (chosen, next) = moves.iter().find_map(|&each| {
            let next = game.play(&at, each)?;
            (!moves_again || !game.in_check(&next, !side)).then_some((each, next))
        })?;
        pending = promises.after(pending, ply, side, chosen)?;
        departures.entry((side, chosen.departure())).or_insert(chosen.arrival());
        at = if moves_again { game.pass(&next) } else { next };
    }
    Some(departures)
}

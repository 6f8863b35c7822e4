//! Finds a real world: it places the invisibles, and then takes back every move of the history.

use super::sketch::{Ghost, Guise, Sketch};
use super::{Act, Lore, MOST_INVISIBLES, Moment, Worlds};
use crate::board::{Key, Piece, Square, SquareSet, Unit, attacks};
use crate::limits;
use crate::rules::Game;
use crate::rules::fairy::walks::Route;
use crate::rules::fairy::{Answer, Motion, Position};

/// Most questions have many witnesses, so a few guesses in every sketch come before the full search
/// of any.
const GUESSES: u64 = 6;
/// One question cannot be resumed, so it is left undecided after some seconds.
const MOST_PLACINGS: u32 = 50_000_000;

/// What each invisible is and where, unless it is gone.
type Placing = [Option<(Square, Guise)>; MOST_INVISIBLES];

type Wanted<'a> = &'a dyn Fn(&Position) -> bool;

impl Ghost {
    fn options(&self) -> impl Iterator<Item = (Square, Guise)> {
        Guise::all().flat_map(|guise| self.places(guise).into_iter().map(move |on| (on, guise)))
    }

    fn guess(&self, dice: u64) -> Option<(Square, Guise)> {
        let guises = Guise::all().filter(|&it| self.places(it).any());
        let guise = guises.clone().nth((dice as usize).checked_rem(guises.count())?)?;
        let places = self.places(guise);
        Some((places.into_iter().nth((dice >> 32) as usize % places.len() as usize)?, guise))
    }
}

impl Moment {
    /// `None` if two units would share a square.
    fn filled(&self, lore: &Lore, placing: &Placing) -> Option<Position> {
        limits::work(1);
        let mut world = self.seen.clone();
        for &(on, guise) in placing.iter().flatten() {
            (!world.blocked().contains(on)).then(|| world.put(on, guise.unit(lore)))?;
        }
        Some(world)
    }
}

/// A moment, as one sketch has it.
#[derive(Clone, Copy)]
struct Past<'a> {
    lore: &'a Lore,
    moment: &'a Moment,
    sketch: &'a Sketch,
}

impl Past<'_> {
    /// The world with this placing, if it is wanted and can have come about.
    fn world(self, placing: &Placing, wanted: Wanted) -> Option<Position> {
        let mut world = self
            .moment
            .filled(self.lore, placing)
            .filter(|it| !self.lore.game.in_check(it, !it.to_move))?;
        if wanted(&world) && self.has_history(placing, &world, SquareSet::ALL) {
            return Some(world);
        }
        // If the last move was an invisible pawn's double step, it may be captured en passant.
        let (to, Guise(side, piece)) = placing[self.sketch.mover?]?;
        let is_quiet = matches!(self.moment.act, Act::Unseen(None)) && self.sketch.leaver.is_none();
        let from = (is_quiet && piece == Some(Piece::Pawn) && to.rank() == side.rank(3))
            .then(|| Square::new(to.file(), side.rank(1)))?;
        (world.passed, world.ep_pawn, world.ep_side) = (attacks::between(from, to), to, !side);
        (wanted(&world) && self.has_history(placing, &world, from.into())).then_some(world)
    }

    /// Whether the last act can be taken back, and so on to the start. An invisible that has moved
    /// came from one of `sources`.
    fn has_history(self, placing: &Placing, world: &Position, sources: SquareSet) -> bool {
        let Some((moment, sketch)) =
            self.moment.earlier.as_deref().zip(self.sketch.earlier.as_deref())
        else {
            return true;
        };
        let (earlier, side) = (Past { moment, sketch, ..self }, moment.seen.to_move);
        let mover = self.sketch.mover.and_then(|index| Some((index, placing[index]?)));
        let left_on = match self.moment.act {
            Act::Seen(step) => Some(step.to),
            Act::Revealed(on) => Some(on),
            Act::Unseen(_) | Act::Nothing => mover.map(|(_, (to, _))| to),
        };
        let with_leaver = |mut placing: Placing| {
            let Some((index, on)) = self.sketch.leaver.zip(left_on) else {
                return earlier.fits(&placing, self.moment.act);
            };
            let could_be = |guise: &Guise| match self.moment.act {
                Act::Revealed(_) => Guise::of_unit(world.unit(on)) == Some(*guise),
                _ => guise.0 != side && !guise.is(Piece::King),
            };
            Guise::all()
                .filter(could_be)
                .filter(|&it| sketch.ghosts[index].places(it).contains(on))
                .any(|guise| {
                    placing[index] = Some((on, guise));
                    earlier.fits(&placing, self.moment.act)
                })
        };
        let Some((index, (to, guise))) = mover else { return with_leaver(*placing) };
        let captures =
            self.sketch.leaver.is_some() || matches!(self.moment.act, Act::Unseen(Some(_)));
        let may_be_new = to.rank() == side.rank(7) && self.lore.is_officer(guise);
        [guise].into_iter().chain(may_be_new.then_some(Guise(side, Some(Piece::Pawn)))).any(|was| {
            let among = (sources & sketch.ghosts[index].places(was)) - world.blocked();
            let departures = among & self.departures(was, among, (to, captures), world);
            departures.into_iter().any(|from| {
                let mut placing = *placing;
                placing[index] = Some((from, was));
                with_leaver(placing)
            })
        })
    }

    /// Includes those squares `among` from which a unit can just have come.
    fn departures(
        self,
        was: Guise,
        among: SquareSet,
        (to, captures): (Square, bool),
        world: &Position,
    ) -> SquareSet {
        let (Guise(side, piece), blocked) = (was, world.blocked());
        match piece {
            Some(Piece::Pawn) if !captures => {
                let single = SquareSet::of(to).advanced(!side) - blocked;
                single | single.advanced(!side) & SquareSet::rank(side.rank(1))
            }
            Some(piece) => attacks::of(!side, piece, to, blocked),
            None => {
                let is_open = |it: &Route| {
                    it.to == to
                        && !it.clear.meets(blocked)
                        && (it.hurdles - world.units()).is_empty()
                };
                let leads_there = |&from: &Square| {
                    self.lore.ways(was.unit(self.lore).kind, side, from, captures).any(is_open)
                };
                among.into_iter().filter(leads_there).collect()
            }
        }
    }

    /// Whether the placing is legal at this moment, allows the `next` act, and has a history.
    fn fits(self, placing: &Placing, next: Act) -> bool {
        self.moment.filled(self.lore, placing).is_some_and(|world| {
            let (view, side) = (self.lore.game.view(&world), world.to_move);
            let allows_next = match next {
                Act::Seen(step) if step.motion == Motion::Castling => view.may_castle(step, side),
                _ => true,
            };
            allows_next
                && !view.in_check(!side)
                && self.has_history(placing, &world, SquareSet::ALL)
        })
    }

    fn guessed_placing(ghosts: &[Ghost], round: u64) -> Placing {
        let dice = |index: usize| Key::START.with(round).with(index as u64).0[0];
        std::array::from_fn(|index| ghosts.get(index)?.guess(dice(index)))
    }

    fn guess(self, ghosts: &[Ghost], round: u64, wanted: Wanted) -> Option<Position> {
        self.world(&Past::guessed_placing(ghosts, round), wanted)
    }

    /// Tries each ghost in every place, and guesses the others. That soon finds a witness that needs
    /// only one ghost to be somewhere special, such as the one that could parry a check.
    fn sweep(self, ghosts: &[Ghost], wanted: Wanted) -> Option<Position> {
        let counts = ghosts.iter().map(|it| it.options().count().max(1));
        let is_quicker = 8 * counts.clone().sum::<usize>() < counts.fold(1, usize::saturating_mul);
        let options = (0..ghosts.len())
            .filter(|_| is_quicker)
            .flat_map(|index| ghosts[index].options().map(move |option| (index, option)));
        (GUESSES..).zip(options).find_map(|(round, (index, option))| {
            let mut placing = Past::guessed_placing(ghosts, round);
            placing[index] = Some(option);
            self.world(&placing, wanted)
        })
    }

    /// Tries every placing of the ghosts from `index` on, while any tries are `left`.
    fn search(
        self,
        ghosts: &[Ghost],
        index: usize,
        mut placing: Placing,
        (wanted, left): (Wanted, &mut u32),
    ) -> Option<Position> {
        let Some(fewer) = left.checked_sub(1) else {
            self.lore.game.rules.settle(Answer::Undecided);
            return None;
        };
        *left = fewer;
        match ghosts.get(index) {
            None => self.world(&placing, wanted),
            Some(ghost) if ghost.is_gone => self.search(ghosts, index + 1, placing, (wanted, left)),
            Some(ghost) => {
                let taken: SquareSet = placing.iter().flatten().map(|(on, _)| *on).collect();
                ghost.options().filter(|(on, _)| !taken.contains(*on)).find_map(|option| {
                    placing[index] = Some(option);
                    self.search(ghosts, index + 1, placing, (wanted, left))
                })
            }
        }
    }
}

impl Worlds {
    /// A few real worlds, from sketches far apart; more where there are many sketches.
    pub(super) fn samples(&self) -> Vec<Position> {
        let count = self.sketches.len();
        let guess = |round: usize| {
            let sketch = self.sketches.get(round * 7919 % count.max(1))?;
            Past { lore: &self.lore, moment: &self.moment, sketch }.guess(
                &sketch.ghosts,
                round as u64,
                &|_| true,
            )
        };
        (0..12 + count).filter_map(guess).take(2 + count.isqrt()).collect()
    }

    /// A witness, if one is easy to find.
    pub(super) fn guessed_witness(&self, wanted: Wanted) -> Option<Position> {
        let guess = |round, sketch: &Sketch| {
            let past = Past { lore: &self.lore, moment: &self.moment, sketch };
            past.guess(&sketch.ghosts, round, wanted)
        };
        (0..2).find_map(|round| self.sketches.iter().find_map(|it| guess(round, it)))
    }

    pub(super) fn witness(&self, wanted: Wanted) -> Option<Position> {
        self.witness_without(None, wanted)
    }

    /// One in which no invisible is the `barred` unit.
    pub(super) fn witness_without(
        &self,
        barred: Option<(Square, Unit)>,
        wanted: Wanted,
    ) -> Option<Position> {
        let barred = barred.and_then(|(on, unit)| Some((on, Guise::of_unit(unit)?)));
        let pasts = self.sketches.iter().map(|sketch| {
            limits::work(1);
            let mut ghosts = sketch.ghosts.clone();
            if let Some((on, guise)) = barred {
                ghosts.iter_mut().for_each(|it| *it.places_mut(guise) -= on);
            }
            (Past { lore: &self.lore, moment: &self.moment, sketch }, ghosts)
        });
        let pasts = pasts.filter(|(_, ghosts)| {
            ghosts.iter().all(|it| it.is_gone || it.options().next().is_some())
        });
        let guess =
            |round| pasts.clone().find_map(|(past, ghosts)| past.guess(&ghosts, round, wanted));
        let sweep = || pasts.clone().find_map(|(past, ghosts)| past.sweep(&ghosts, wanted));
        (0..GUESSES).find_map(guess).or_else(sweep).or_else(|| {
            let mut left = MOST_PLACINGS;
            pasts.clone().find_map(|(past, ghosts)| {
                past.search(&ghosts, 0, Placing::default(), (wanted, &mut left))
            })
        })
    }
}

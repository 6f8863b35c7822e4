//! Play with invisible men. A move is allowed if some way of filling them in fits all play so far.
//!
//! There are too many such *worlds* to list. So a [`Sketch`] says where each invisible may be,
//! without regard to the others. The sketches hold every world and some that are none; they show
//! quickly that a move is impossible. All else is decided by [`witness`], which fills a sketch in
//! and plays the history backwards under the real rules.

mod moves;
mod sketch;
mod witness;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use moves::{Candidate, Matters};
use rustc_hash::{FxHashMap, FxHashSet};
use sketch::{Ghost, Guise, Sketch};

use crate::board::{Colour, Diagram, Key, Kind, Piece, Side, Square, SquareSet, Traits, Unit};
use crate::catalogue::topics;
use crate::limits;
use crate::pruning::Pruning;
use crate::rules::fairy::walks::{Route, Routes};
use crate::rules::fairy::{Fairy, Model, Offer, Position, Rules, State, Step, Wanted};
use crate::rules::{Event, Game};

/// Each one multiplies the worlds by some hundreds.
const MOST_INVISIBLES: usize = 8;

/// `colours` has one item for each invisible, and `Neutral` where the colour is unknown.
pub(crate) fn install(rules: &mut Rules, colours: Vec<Colour>) -> Result<(), String> {
    let is_known = |unit: Unit| {
        let captures_on_arrival = || {
            Routes::list(unit.kind, Side::White, Square::new(3, 3))
                .iter()
                .all(|it| it.victim == it.to)
        };
        let is_plain = unit.traits == Traits::NONE
            && unit.kind != Kind::DUMMY
            && !unit.kind.borrows()
            && unit.kind.ignores_edges();
        is_plain
            && captures_on_arrival()
            && (unit.kind.orthodox().is_some()
                || !unit.kind.is_pawn() && !unit.kind.has_double_step() && !unit.kind.is_king())
    };
    rules.stand_alone(Some(topics::INVISIBLE_UNITS))?;
    rules.task.has_only_units(is_known)?;
    if colours.len() > MOST_INVISIBLES {
        return Err(format!("there may be at most {MOST_INVISIBLES}"));
    } else if rules.task.kinds().iter().filter(|it| it.orthodox().is_none()).count() > 1 {
        return Err("there may be at most one kind of fairy piece".into());
    } else if !rules.task.goal.is_about_the_position() {
        return Err("the goal must be mate, stalemate or check".into());
    }
    rules.may_lack_kings = true;
    rules.use_model(move |game| Arc::new(Worlds::at_start(game, &colours)))
}

struct Lore {
    game: Arc<Fairy>,
    fairy_kind: Option<Kind>,
    /// Of the kinds that may be seen, by walk, side and square.
    routes: FxHashMap<(usize, Side), Vec<Vec<Route>>>,
    /// The keys of the last few mates. To prove one takes every world, and the search asks about each
    /// several times.
    mates: Mutex<Vec<Key>>,
}

impl Lore {
    const MOST_MATES: usize = 256;

    fn mates(&self) -> MutexGuard<'_, Vec<Key>> {
        self.mates.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a pawn may become it.
    fn is_officer(&self, Guise(_, piece): Guise) -> bool {
        piece.map_or(self.fairy_kind.is_some(), |it| Piece::PROMOTIONS.contains(&it))
    }

    /// The routes by which a unit captures, or else moves quietly.
    fn ways(
        &self,
        kind: Kind,
        side: Side,
        from: Square,
        captures: bool,
    ) -> impl Iterator<Item = &Route> {
        let routes = self.routes[&(kind.walk(), side)][from.index()].iter();
        routes.filter(move |it| if captures { it.captures } else { it.is_quiet })
    }
}

/// What everybody knows of one point in the history.
struct Moment {
    seen: Position,
    act: Act,
    /// Like [`Worlds::key`], but it stays the same when a unit that is certain anyway is shown.
    key_of_worlds: Key,
    earlier: Option<Arc<Moment>>,
}

/// What led to a moment.
#[derive(Clone, Copy)]
enum Act {
    /// The start, or a turn that is passed on in a series.
    Nothing,
    Seen(Step),
    /// An invisible moved, and perhaps captured a visible unit.
    Unseen(Option<Square>),
    Revealed(Square),
}

#[derive(Clone)]
struct Worlds {
    lore: Arc<Lore>,
    moment: Arc<Moment>,
    sketches: Vec<Arc<Sketch>>,
    /// Of the whole history, since all of that tells about the invisibles.
    key: Key,
}

impl Worlds {
    fn at_start(game: Arc<Fairy>, colours: &[Colour]) -> Worlds {
        let rules = &game.rules;
        let mut seen = game.set_up(&rules.task.setup);
        let corners = SquareSet::END_RANKS & (SquareSet::file(0) | SquareSet::file(7));
        seen.unmoved |= (rules.task.setup.unmoved & corners) - seen.blocked();

        let (mut colours, mut ghosts) = (colours.to_vec(), vec![]);
        for side in Side::BOTH.into_iter().filter(|&side| seen.royals_of(side).is_empty()) {
            let place = [side.into(), Colour::Neutral]
                .iter()
                .find_map(|it| colours.iter().position(|colour| colour == it));
            ghosts.extend(
                place
                    .map(|index| colours.remove(index))
                    .map(|_| Ghost::king(side, !seen.blocked())),
            );
        }
        let kinds =
            rules.task.kinds().into_iter().chain(rules.officers()).chain([Kind::KING, Kind::PAWN]);
        let table = |kind: Kind, side| {
            limits::work(1000);
            ((kind.walk(), side), Square::all().map(|on| Routes::list(kind, side, on)).collect())
        };
        let routes = kinds.flat_map(|kind| Side::BOTH.map(|side| table(kind, side))).collect();
        let fairy_kind = rules.task.kinds().into_iter().find(|it| it.orthodox().is_none());
        let lore = Arc::new(Lore { game, fairy_kind, routes, mates: Mutex::default() });
        ghosts.extend(
            colours.into_iter().map(|colour| Ghost::commoner(&lore, colour, !seen.blocked())),
        );
        let moment =
            Arc::new(Moment { seen, act: Act::Nothing, key_of_worlds: Key::START, earlier: None });
        Worlds { lore, moment, sketches: vec![], key: Key::START }
            .fitted(vec![Sketch::first(ghosts)])
    }

    fn seen(&self) -> &Position {
        &self.moment.seen
    }

    /// With these sketches, as far as they leave the side that is not to move out of check.
    fn fitted(self, sketches: Vec<Sketch>) -> Worlds {
        let (view, mut fitting) = (self.lore.game.view(self.seen()), vec![]);
        sketches
            .into_iter()
            .for_each(|it| it.keep_safe(view, !view.at.to_move, None, &mut fitting));
        Worlds { sketches: fitting.into_iter().map(Arc::new).collect(), ..self }
    }

    /// `word` names the act among those that may follow.
    fn then(&self, act: Act, word: u64, seen: Position, sketches: Vec<Sketch>) -> Worlds {
        let key = self.key.with(word);
        let key_of_worlds =
            if matches!(act, Act::Revealed(_)) { self.moment.key_of_worlds } else { key };
        let moment =
            Arc::new(Moment { seen, act, key_of_worlds, earlier: Some(self.moment.clone()) });
        Worlds { lore: self.lore.clone(), moment, sketches: vec![], key }.fitted(sketches)
    }

    /// Those worlds in which an invisible is this unit, which is then seen.
    fn showing(&self, on: Square, unit: Unit) -> Worlds {
        let (mut seen, mut sketches) = (self.seen().clone(), vec![]);
        seen.put(on, unit);
        self.sketches.iter().for_each(|it| Sketch::after(it).reveal(on, unit, &mut sketches));
        self.then(Act::Revealed(on), unit.to_words()[0] << 6 | on.index() as u64, seen, sketches)
    }

    /// The invisibles that stand alike in all worlds, of which `sample` is one. As in Popeye, they
    /// come from the top of the board down.
    fn certainties(&self, sample: &Position) -> Vec<(Square, Unit)> {
        let (mut open, mut sure) = (sample.units() - self.seen().units(), vec![]);
        while let Some(on) = open.into_iter().last() {
            let unit = sample.unit(on);
            let has = |world: &Position, on| {
                world.units().contains(on) && world.unit(on) == sample.unit(on)
            };
            match self.witness_without(Some((on, unit)), &|_| true) {
                Some(other) => open = open.into_iter().filter(|&on| has(&other, on)).collect(),
                None => sure.push((on, unit)),
            }
            open -= on;
        }
        sure
    }

    /// The moves that may be mates, of those that are not `failing`. The worlds are gone through in
    /// growing portions, since most moves fail to mate in a world of the first few sketches. A move
    /// that no portion has a sketch for is impossible.
    fn unrefuted(&self, mut failing: FxHashSet<u64>) -> FxHashSet<u64> {
        let (mut possible, mut sketches) = (FxHashSet::default(), vec![]);
        // Neighbours in the list are much alike.
        let mut order: Vec<_> = (0..self.sketches.len()).collect();
        order.sort_by_key(|index| index.reverse_bits());
        for (done, &index) in (1_usize..).zip(&order) {
            sketches.push(self.sketches[index].clone());
            if done < order.len() && (done < 4 || !done.is_power_of_two()) {
                continue;
            }
            let (lore, moment) = (self.lore.clone(), self.moment.clone());
            let portion =
                Worlds { lore, moment, sketches: std::mem::take(&mut sketches), key: self.key };
            let mut refuted = vec![];
            portion.any_candidate(
                &|id| !failing.contains(&id),
                &mut |Candidate { id, next, .. }| {
                    possible.extend((!next.sketches.is_empty()).then_some(id));
                    refuted.extend(
                        next.guessed_witness(&|it| !self.lore.game.is_mate(it)).map(|_| id),
                    );
                    false
                },
            );
            failing.extend(refuted);
        }
        &possible - &failing
    }

    /// Offers the moves whose `outcome` is wanted, given one of its worlds.
    fn any_with(
        &self,
        matters: Matters,
        outcome: impl Fn(&Worlds, &Position) -> bool,
        wanted: Wanted,
    ) -> bool {
        self.any_candidate(matters, &mut |Candidate { id, summary, mut events, mut next }| {
            let Some(sample) = next.witness(&|_| true).filter(|it| outcome(&next, it)) else {
                return false;
            };
            for (on, unit) in next.certainties(&sample) {
                next = next.showing(on, unit);
                events.push(Event::Revealed { unit, on });
            }
            wanted(Offer { id: id.into(), summary, next: Arc::new(next), tell: &|| events.clone() })
        })
    }
}

impl Model for Worlds {
    fn to_move(&self) -> Side {
        self.seen().to_move
    }

    fn any_move(&self, wanted: Wanted) -> bool {
        self.any_with(&|_| true, |_, _| true, wanted)
    }

    /// A mate must hold in every world, so a move that fails to mate in a sample of them is none.
    fn any_mating_try(&self, wanted: Wanted) -> bool {
        if !self.lore.game.rules.prunings.has(Pruning::ChecksOnly) {
            return self.any_move(wanted);
        }
        let unrefuted = self.unrefuted(self.failing_in(&self.samples()));
        !unrefuted.is_empty()
            && self.any_with(
                &|id| unrefuted.contains(&id),
                |next, sample| self.lore.game.is_mate(sample) && next.is_mate(),
                wanted,
            )
    }

    fn pass(&self) -> State {
        let seen = self.lore.game.null_move(self.seen());
        Arc::new(self.then(
            Act::Nothing,
            u64::MAX,
            seen,
            self.sketches.iter().map(Sketch::after).collect(),
        ))
    }

    fn in_check(&self, side: Side) -> bool {
        self.witness(&|world| !self.lore.game.in_check(world, side)).is_none()
    }

    fn is_mate(&self) -> bool {
        let (game, key) = (&self.lore.game, self.moment.key_of_worlds);
        if self.lore.mates().contains(&key) {
            return true;
        }
        let is_mate = self.witness(&|world| !game.is_mate(world)).is_none();
        if is_mate && !game.is_undecided() {
            let mut mates = self.lore.mates();
            mates.truncate(Lore::MOST_MATES);
            mates.insert(0, key);
        }
        is_mate
    }

    fn is_stalemate(&self) -> bool {
        self.witness(&|world| !self.lore.game.is_stalemate(world)).is_none()
    }

    /// Popeye writes none.
    fn shows_check(&self) -> bool {
        false
    }

    fn bytes(&self) -> usize {
        size_of::<Worlds>() + size_of::<Moment>() + size_of_val(&self.sketches[..])
    }

    fn key(&self) -> Key {
        self.key
    }

    fn diagram(&self) -> Diagram {
        self.seen().diagram()
    }
}

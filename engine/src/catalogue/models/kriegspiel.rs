//! Direct play against unseen men.
//!
//! The attacker knows a set of positions, and tries a move or asks the umpire. The "defences" are
//! the things that the attacker may hear next. A refusal or an answer only narrows the set, and
//! costs no move. Anything else stands for all the replies that sound alike.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::worlds::{Collection, World, Worlds};
use crate::board::{Diagram, Key, Kind, Side, Square, SquareSet, Unit, attacks};
use crate::limits::{self, Held};
use crate::rules::fairy::{
    Answer, Fairy, FinalDiagram, Layer, Model, Motion, Offer, Ply, Position, Rules, State, Step,
    Wanted, digest, square_to_bits,
};
use crate::rules::{Describe, Event, Game, Manner, Move, MoveSummary, Route};

/// A square for each of the unseen units.
pub(crate) type Placing = SmallVec<[Square; 16]>;

/// The attacker cannot tell at the start which of the `placings` the `unseen` units have.
pub(crate) fn install(
    rules: &mut Rules,
    unseen: Vec<Unit>,
    placings: Vec<Placing>,
) -> Result<(), String> {
    let hidden = Arc::new((unseen, placings));
    rules.use_model(move |game| {
        Arc::new(Start { game, hidden: hidden.clone(), knowledge: OnceLock::new() })
    })
}

/// The diagram. Its worlds take megabytes, so they are not made just to read a task.
struct Start {
    game: Arc<Fairy>,
    hidden: Arc<(Vec<Unit>, Vec<Placing>)>,
    knowledge: OnceLock<Knowledge>,
}

impl Start {
    fn positions(&self) -> impl Iterator<Item = Position> {
        let (game, (unseen, placings)) = (&self.game, &*self.hidden);
        let set_up = move |placing: &Placing| {
            limits::work(8);
            let mut setup = game.rules.task.setup.clone();
            placing.iter().zip(unseen).for_each(|(&on, &unit)| setup.diagram[on] = Some(unit));
            game.set_up(&setup)
        };
        let is_legal =
            |at: &Position| !at.holes.meets(at.units()) && !game.in_check(at, !at.to_move);
        placings.iter().map(set_up).filter(is_legal)
    }

    fn knowledge(&self) -> &Knowledge {
        let worlds = || Collection::of(&self.game, self.positions()).finish();
        self.knowledge.get_or_init(|| Knowledge::new(&self.game, worlds(), Heard::Move))
    }
}

impl Model for Start {
    fn to_move(&self) -> Side {
        self.game.rules.task.setup.to_move
    }

    fn any_move(&self, wanted: Wanted) -> bool {
        self.knowledge().any_move(wanted)
    }

    fn pass(&self) -> State {
        self.knowledge().pass()
    }

    fn in_check(&self, side: Side) -> bool {
        self.positions().all(|at| self.game.in_check(&at, side))
    }

    fn shows_check(&self) -> bool {
        false
    }

    fn key(&self) -> Key {
        self.knowledge().key()
    }

    fn diagram(&self) -> Diagram {
        self.knowledge().diagram()
    }

    fn has_umpire(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Heard {
    Move,
    No,
    /// There is a capture by a pawn, and the attacker must now try one.
    Yes,
}

/// The attacker is to try a move.
#[derive(Clone)]
struct Knowledge {
    game: Arc<Fairy>,
    worlds: Worlds,
    heard: Heard,
}

/// The umpire is to answer.
struct Pending {
    before: Knowledge,
    is_question: bool,
    /// The worlds in which the try is legal or the answer is yes, by their places.
    accepted: Vec<(usize, Ply)>,
}

/// What the umpire says of a move.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Announcement {
    capture: Option<Square>,
    /// One bit for each of [`Announcement::CHECKS`].
    checks: u8,
}

impl Announcement {
    const CHECKS: [&str; 5] = ["+file", "+rank", "+long", "+short", "+leap"];

    fn of(game: &Fairy, step: Step, after: &Position) -> Announcement {
        let (view, side, mut checks) = (game.view(after), after.to_move, 0);
        for king in after.royals_of(side) {
            view.any_observation((after.sides[!side], !side), king, Layer::Armed, |check, _| {
                let (files, ranks) = king.vector_to(check.start);
                let rising_is_longer =
                    king.file().abs_diff(king.rank()) < (king.file() + king.rank()).abs_diff(7);
                checks |= 1
                    << match (files, ranks) {
                        (0, _) => 0,
                        (_, 0) => 1,
                        _ if files.abs() == ranks.abs() => {
                            2 + u8::from((files == ranks) != rising_is_longer)
                        }
                        _ => 4,
                    };
                false
            });
        }
        Announcement { capture: step.captures().then_some(step.other), checks }
    }

    fn tell(self) -> Vec<Event> {
        let capture = self.capture.into_iter().flat_map(|on| [Event::Said("*"), Event::At(on)]);
        let checks = (0..).zip(Announcement::CHECKS).filter(|(bit, _)| self.checks >> bit & 1 == 1);
        let said: Vec<_> = capture.chain(checks.map(|(_, name)| Event::Said(name))).collect();
        if said.is_empty() {
            said
        } else {
            [&[Event::Said("(")], &said[..], &[Event::Said(")")]].concat()
        }
    }

    fn to_bits(self) -> u64 {
        square_to_bits(self.capture) << 8 | u64::from(self.checks)
    }
}

/// For what is said, and moves no unit.
fn remark(on: Square) -> MoveSummary {
    MoveSummary {
        piece: Kind::PAWN,
        from: on,
        to: on,
        manner: Manner::Quiet,
        victim: None,
        promotion: None,
        has_effects: true,
    }
}

fn is_pawn_capture(at: &Position, step: Step) -> bool {
    step.captures() && at.kind(step.from) == Kind::PAWN
}

impl Knowledge {
    fn new(game: &Arc<Fairy>, worlds: Worlds, heard: Heard) -> Knowledge {
        Knowledge { game: game.clone(), worlds, heard }
    }

    fn attacker(&self) -> Side {
        self.game.rules.task.setup.to_move
    }

    /// A pawn may be sent to capture where nothing can stand, which fulfils the duty to try.
    fn idle_tries(&self) -> impl Iterator<Item = Step> {
        let side = self.attacker();
        self.worlds.first().into_iter().flat_map(move |at| {
            let tries = move |from| {
                (attacks::pawn(side, from) - at.sides[side])
                    .into_iter()
                    .map(move |to| Step::new(Motion::Capture, from, to))
            };
            at.of_kind(side, Kind::PAWN).into_iter().flat_map(tries)
        })
    }

    fn offer_try(&self, id: u128, accepted: Vec<(usize, Ply)>, step: Step, wanted: Wanted) -> bool {
        let (Step { from, to, .. }, unit) = (step, self.worlds[0].unit(step.from));
        let summary =
            accepted.first().map(|&(world, ply)| self.game.summary(&self.worlds[world], ply));
        let summary = MoveSummary { from, to, piece: unit.kind, ..summary.unwrap_or(remark(from)) };
        let tell = || {
            let tried = match step.motion {
                Motion::Castling => Event::Castled { king: unit.kind, from, to, partner: None },
                _ => Event::Moved {
                    unit,
                    route: Route::straight(from, to),
                    victim: None,
                    en_passant: false,
                },
            };
            [tried]
                .into_iter()
                .chain(summary.promotion.map(|kind| Event::Became(Unit { kind, ..unit })))
                .collect()
        };
        let next = Arc::new(Pending { before: self.clone(), is_question: false, accepted });
        wanted(Offer { id, summary, next, tell: &tell })
    }
}

impl Model for Knowledge {
    fn to_move(&self) -> Side {
        self.attacker()
    }

    fn any_move(&self, wanted: Wanted) -> bool {
        let name = |step: Step, choices: u64| {
            u128::from(choices) << 13
                | u128::from(step.motion == Motion::Castling) << 12
                | (step.from.index() << 6 | step.to.index()) as u128
        };
        let (mut tries, mut captures) = (BTreeMap::<u128, (Step, Vec<_>)>::new(), vec![]);
        let mut held = Held::default();
        for (world, at) in self.worlds.iter().enumerate() {
            self.game.any_successor(at, |ply, _| {
                let by_pawn = is_pawn_capture(at, ply.step);
                if by_pawn && captures.last().is_none_or(|&(last, _)| last != world) {
                    captures.push((world, ply));
                }
                if by_pawn || self.heard != Heard::Yes {
                    let (_, accepted) =
                        tries.entry(name(ply.step, ply.choices)).or_insert((ply.step, vec![]));
                    if accepted.last().is_some_and(|&(last, _)| last == world) {
                        // The umpire cannot tell which of two ways to one square is meant.
                        self.game.rules.settle(Answer::Undecided);
                    } else {
                        held.add(size_of::<(usize, Ply)>());
                        accepted.push((world, ply));
                    }
                }
                false
            });
        }
        for step in self.idle_tries().filter(|_| self.heard == Heard::Yes) {
            tries.entry(name(step, 0)).or_insert((step, vec![]));
        }
        // A question whose answer is known would tell nothing.
        let is_open = (1..self.worlds.len()).contains(&captures.len());
        let mut offer = |(id, (step, accepted)): (_, (_, Vec<_>))| {
            // From here on, whoever keeps the try answers for its list.
            held.remove(size_of_val(&accepted[..]));
            self.offer_try(id, accepted, step, wanted)
        };
        tries.into_iter().any(&mut offer)
            || is_open && {
                let summary = remark(captures[0].1.step.from);
                let next = Arc::new(Pending {
                    before: self.clone(),
                    is_question: true,
                    accepted: captures,
                });
                wanted(Offer { id: u128::MAX, summary, next, tell: &|| vec![Event::Said("any")] })
            }
    }

    fn pass(&self) -> State {
        Arc::new(FinalDiagram(self.diagram(), !self.attacker()))
    }

    fn in_check(&self, side: Side) -> bool {
        limits::work(self.worlds.len());
        self.worlds.iter().all(|at| self.game.in_check(at, side))
    }

    fn shows_check(&self) -> bool {
        false
    }

    fn bytes(&self) -> usize {
        size_of::<Knowledge>() + size_of_val(&self.worlds[..])
    }

    fn key(&self) -> Key {
        limits::work(self.worlds.len() / 8);
        digest(self.worlds.iter().flat_map(|world| world.key.0))
            .with((self.heard == Heard::Yes).into())
    }

    /// The units that stand alike in all worlds.
    fn diagram(&self) -> Diagram {
        let is_sure = |&(on, unit): &(Square, Unit)| {
            limits::work(self.worlds.len() / 8);
            self.worlds.iter().all(|at| at.units().contains(on) && at.unit(on) == unit)
        };
        let first = self.worlds.first().map(|at| at.diagram()).unwrap_or_default();
        first.units().filter(is_sure).collect()
    }

    fn has_umpire(&self) -> bool {
        true
    }

    fn is_retry(&self) -> bool {
        self.heard != Heard::Move
    }
}

impl Pending {
    fn played(&self) -> impl Iterator<Item = (Step, Position)> {
        let Knowledge { game, worlds, .. } = &self.before;
        let play = |&(world, ply): &(usize, Ply)| {
            limits::work(2);
            Some((ply.step, game.play(&worlds[world], ply)?))
        };
        self.accepted.iter().filter(|_| !self.is_question).filter_map(play)
    }

    fn say(&self, word: &'static str, next: State, wanted: Wanted) -> bool {
        let id = digest(word.bytes().map(u64::from)).0[0];
        wanted(Offer {
            id: id.into(),
            summary: remark(Square::new(0, 0)),
            next,
            tell: &|| vec![Event::Said(word)],
        })
    }

    fn any_reply(&self, wanted: Wanted) -> bool {
        let (game, mut alike) = (&self.before.game, BTreeMap::<_, Collection>::new());
        for (step, at) in self.played() {
            let first = Announcement::of(game, step, &at);
            game.any_successor(&at, |reply, next| {
                // An effect may change the attacker's men, which the attacker then sees.
                let own: SquareSet = next.sides[next.to_move];
                let seen = digest(own.into_iter().flat_map(|on| next.unit(on).to_words()))
                    .with(own.0)
                    .0[0];
                alike
                    .entry((first, Announcement::of(game, reply.step, next), seen))
                    .or_default()
                    .add(game, next);
                false
            });
        }
        alike.into_iter().any(|((first, second, seen), worlds)| {
            let id = digest([first.to_bits(), second.to_bits(), seen]).0[0];
            let tell = || [first.tell(), vec![Event::Said("~")], second.tell()].concat();
            let next = Arc::new(Knowledge::new(game, worlds.finish(), Heard::Move));
            wanted(Offer {
                id: id.into(),
                summary: remark(second.capture.unwrap_or(Square::new(0, 0))),
                next,
                tell: &tell,
            })
        })
    }
}

impl Model for Pending {
    fn to_move(&self) -> Side {
        !self.before.attacker()
    }

    fn any_move(&self, wanted: Wanted) -> bool {
        let Knowledge { game, worlds, .. } = &self.before;
        let narrowed = |is_accepted: bool, heard| {
            let fits = |(world, _): &(usize, &Arc<World>)| {
                limits::work(1);
                self.accepted.binary_search_by_key(world, |it| it.0).is_ok() == is_accepted
            };
            Knowledge::new(
                game,
                worlds.iter().enumerate().filter(fits).map(|it| it.1.clone()).collect(),
                heard,
            )
        };
        let refused = narrowed(false, Heard::No);
        let is_drawn = self.played().any(|(_, at)| !game.has_move(&at) && !game.is_mate(&at));
        is_drawn && self.say("stalemate", self.pass(), wanted)
            || self.any_reply(wanted)
            || self.is_question && self.say("yes", Arc::new(narrowed(true, Heard::Yes)), wanted)
            || !refused.worlds.is_empty() && self.say("no", Arc::new(refused), wanted)
    }

    fn pass(&self) -> State {
        Arc::new(FinalDiagram(self.diagram(), self.before.attacker()))
    }

    fn in_check(&self, _: Side) -> bool {
        false
    }

    fn is_mate(&self) -> bool {
        let is_certain = !self.is_question && self.accepted.len() == self.before.worlds.len();
        is_certain && self.played().all(|(_, at)| self.before.game.is_mate(&at))
    }

    fn bytes(&self) -> usize {
        size_of::<Pending>() + size_of_val(&self.accepted[..])
    }

    fn key(&self) -> Key {
        let tried = self.accepted.first().map(|it| it.1.id().0).unwrap_or(0);
        self.before
            .key()
            .with(tried as u64)
            .with((tried >> 64) as u64)
            .with(1 + u64::from(self.is_question))
    }

    fn diagram(&self) -> Diagram {
        let worlds = Collection::of(&self.before.game, self.played().map(|it| it.1)).finish();
        if worlds.is_empty() {
            self.before.diagram()
        } else {
            Knowledge::new(&self.before.game, worlds, Heard::Move).diagram()
        }
    }
}

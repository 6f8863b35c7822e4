//! A proof game whose officers may start in several orders. The first move chooses one.

use std::sync::Arc;

use crate::board::{Diagram, Key, Kind, Side, Square, SquareSet, Unit};
use crate::rules::fairy::{Fairy, Model, Offer, Ply, Position, Rules, State, Wanted, compound_id};
use crate::rules::{Describe, Event, Game, Move, Setup};

type Order = [Kind; 8];

pub(crate) fn install(rules: &mut Rules, orders: Vec<Order>) -> Result<(), String> {
    if rules.task.is_series {
        return Err("its proof games alternate".into());
    }
    rules.use_model(move |game| {
        let task = &game.rules.task;
        let destination =
            game.depict(task.destination.clone().unwrap_or_default(), task.setup.to_move);
        let course = Arc::new(Course { game, destination });
        let starts: Vec<_> =
            orders.iter().map(|&order| (order, Arc::new(Played::from(order, &course)))).collect();
        match &starts[..] {
            [(_, only)] => only.clone(),
            _ => Arc::new(Unordered(starts)),
        }
    })
}

struct Course {
    game: Arc<Fairy>,
    destination: Position,
}

struct Played {
    course: Arc<Course>,
    at: Position,
}

struct Unordered(Vec<(Order, Arc<Played>)>);

/// After the first move. There are up to 19,000 of these, so their positions are not kept.
struct Opened {
    start: Arc<Played>,
    first: Ply,
}

impl Opened {
    fn played(&self) -> Played {
        let Played { course, at } = &*self.start;
        let at = course.game.play(at, self.first).expect("the first move was listed as legal");
        Played { course: course.clone(), at }
    }
}

impl Model for Opened {
    fn to_move(&self) -> Side {
        !self.start.to_move()
    }

    fn any_move(&self, wanted: Wanted) -> bool {
        self.played().any_move(wanted)
    }

    fn pass(&self) -> State {
        self.played().pass()
    }

    fn in_check(&self, side: Side) -> bool {
        self.played().in_check(side)
    }

    fn key(&self) -> Key {
        self.played().key()
    }

    fn diagram(&self) -> Diagram {
        self.played().diagram()
    }

    fn looks_like(&self, other: &Diagram) -> bool {
        self.played().looks_like(other)
    }

    fn as_fairy(&self) -> Option<(Position, &Position)> {
        Some((self.played().at, &self.start.course.destination))
    }
}

impl Played {
    fn from(order: Order, course: &Arc<Course>) -> Played {
        let mut setup: Setup = course.game.rules.task.setup.clone();
        let mut unmoved = SquareSet::EMPTY;
        for side in Side::BOTH {
            for (file, kind) in (0..).zip(order) {
                let on = Square::new(file, side.rank(0));
                setup.diagram[on] = Some(Unit::new(side, kind));
                if [Kind::KING, Kind::ROOK].contains(&kind) {
                    unmoved |= setup.unmoved & on;
                }
            }
        }
        let mut at = course.game.set_up(&setup);
        at.unmoved = unmoved;
        Played { course: course.clone(), at }
    }

    fn with(&self, at: Position) -> State {
        Arc::new(Played { course: self.course.clone(), at })
    }
}

impl Model for Played {
    fn to_move(&self) -> Side {
        self.at.to_move
    }

    fn any_move(&self, wanted: Wanted) -> bool {
        let (game, at) = (&self.course.game, &self.at);
        game.any_successor(at, |ply, after| {
            let (summary, next) = (game.summary(at, ply), self.with(after.clone()));
            wanted(Offer { id: ply.id().0, summary, next, tell: &|| game.events(at, ply) })
        })
    }

    fn pass(&self) -> State {
        self.with(self.course.game.pass(&self.at))
    }

    fn in_check(&self, side: Side) -> bool {
        self.course.game.in_check(&self.at, side)
    }

    fn key(&self) -> Key {
        self.course.game.key(&self.at)
    }

    fn diagram(&self) -> Diagram {
        self.course.game.diagram(&self.at)
    }

    fn looks_like(&self, _: &Diagram) -> bool {
        self.course.game.same_diagram(&self.at, &self.course.destination)
    }

    fn as_fairy(&self) -> Option<(Position, &Position)> {
        Some((self.at.clone(), &self.course.destination))
    }
}

impl Model for Unordered {
    fn to_move(&self) -> Side {
        self.0[0].1.to_move()
    }

    fn any_move(&self, wanted: Wanted) -> bool {
        (0..).zip(&self.0).any(|(number, (order, start))| {
            let (game, at) = (&start.course.game, &start.at);
            game.any_successor(at, |first, _| {
                let named = [Event::Said("[")].into_iter().chain(order.map(Event::Named));
                let tell = || {
                    named.clone().chain([Event::Said("]")]).chain(game.events(at, first)).collect()
                };
                let id = compound_id([number, first.id().0]);
                let next = Arc::new(Opened { start: start.clone(), first });
                wanted(Offer { id, summary: game.summary(at, first), next, tell: &tell })
            })
        })
    }

    fn pass(&self) -> State {
        self.0[0].1.pass()
    }

    fn in_check(&self, _: Side) -> bool {
        false
    }

    fn key(&self) -> Key {
        Key::START
    }

    /// The officers are not known yet.
    fn diagram(&self) -> Diagram {
        self.0[0].1.diagram().units().filter(|(_, unit)| unit.kind == Kind::PAWN).collect()
    }
}

//! Chess on several levels.

use std::sync::Arc;

use crate::board::{
    Castling, Cell, Diagram, Floor, Key, Kind, Side, Square, SquareSet, Traits, Unit, attacks,
};
use crate::limits;
use crate::rules::fairy::{Model, Offer, Rules, State, Wanted, digest, square_to_bits};
use crate::rules::{Event, Manner, MoveSummary};

/// Files, ranks and levels.
type Vector = [i8; 3];

#[derive(Clone)]
pub(crate) struct Geometry {
    pub(crate) floors: Vec<Floor>,
    /// Kings and queens also change all three coordinates at once, and pawns promote to unicorns.
    pub(crate) has_triagonals: bool,
    /// How a black pawn changes its level.
    pub(crate) black_climbs: i8,
    /// A pawn also captures forwards and up at once.
    pub(crate) has_fifth_capture: bool,
    /// For each side, the levels and ranks on which its pawns promote.
    pub(crate) last_ranks: [Vec<(u8, u8)>; 2],
}

pub(crate) fn install(rules: &mut Rules, geometry: Geometry) -> Result<(), String> {
    let is_known = |unit: Unit| {
        let has_walk = unit.kind == Kind::PAWN || unit.kind.is_leaper_or_rider();
        has_walk && unit.traits == Traits::NONE && unit.colour.side().is_some()
    };
    rules.stand_alone(None)?;
    rules.task.has_only_units(is_known)?;
    if rules.task.goal.is_target() {
        return Err("a target square has no level".into());
    }
    rules.floors.clone_from(&geometry.floors);
    rules.use_model(move |game| {
        let (setup, mut promotions) = (&game.rules.task.setup, game.rules.promotions.kinds.clone());
        promotions.extend(
            (geometry.has_triagonals && !promotions.contains(&Kind::UNICORN))
                .then_some(Kind::UNICORN),
        );
        let kinds = promotions.iter().copied().chain(game.rules.task.kinds());
        let lines = kinds.map(|kind| (kind, geometry.lines(kind))).collect();
        Arc::new(Space {
            laws: Arc::new(Laws { geometry: geometry.clone(), lines, promotions }),
            units: setup.diagram.units_from_below().collect(),
            to_move: setup.to_move,
            unmoved: setup.at_home(),
            ep_pawn: setup.double_step.map(|step| step.to),
        })
    })
}

impl Geometry {
    /// A flat leap holds in each of the three planes. With each comes whether the unit rides.
    fn lines(&self, kind: Kind) -> Vec<(Vector, bool)> {
        let planes = |(x, y)| [[x, y, 0], [x, 0, y], [0, x, y]];
        let mut lines: Vec<_> =
            kind.lines().flat_map(|it| planes(it.leap).map(|leap| (leap, it.rides))).collect();
        if kind == Kind::UNICORN || self.has_triagonals && [Kind::KING, Kind::QUEEN].contains(&kind)
        {
            lines.extend((0..8).map(|signs| {
                ([1, 2, 4].map(|bit| if signs & bit == 0 { 1 } else { -1 }), kind != Kind::KING)
            }));
        }
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    fn step(&self, from: Cell, [files, ranks, levels]: Vector) -> Option<Cell> {
        let to = Cell {
            level: from.level.checked_add_signed(levels)?,
            square: from.square.offset(files, ranks)?,
        };
        self.floors.iter().any(|floor| floor.contains(to)).then_some(to)
    }

    fn advances(&self, side: Side) -> [Vector; 2] {
        [[0, side.forward(), 0], [0, 0, if side == Side::White { 1 } else { self.black_climbs }]]
    }

    fn captures_it(&self, from: Cell, side: Side) -> impl Iterator<Item = Cell> {
        let [[_, ahead, _], [.., up]] = self.advances(side);
        let usual = [[-1, ahead, 0], [1, ahead, 0], [-1, 0, up], [1, 0, up]];
        let all = usual.into_iter().chain(self.has_fifth_capture.then_some([0, ahead, up]));
        all.filter_map(move |vector| self.step(from, vector))
    }
}

struct Laws {
    geometry: Geometry,
    lines: Vec<(Kind, Vec<(Vector, bool)>)>,
    promotions: Vec<Kind>,
}

#[derive(Clone)]
struct Space {
    laws: Arc<Laws>,
    /// In the order of their cells.
    units: Vec<(Cell, Unit)>,
    to_move: Side,
    /// This and the double step exist on the board itself only.
    unmoved: SquareSet,
    ep_pawn: Option<Square>,
}

#[derive(Clone, Copy)]
struct Flight {
    from: Cell,
    to: Cell,
    manner: Manner,
}

impl Space {
    fn unit(&self, on: Cell) -> Option<Unit> {
        self.units.binary_search_by_key(&on, |it| it.0).ok().map(|index| self.units[index].1)
    }

    /// The cells on which a unit could capture, along the lines that `matter`.
    fn reach(&self, from: Cell, unit: Unit, matter: impl Fn(Vector) -> bool) -> Vec<Cell> {
        let geometry = &self.laws.geometry;
        if let Some(side) = unit.colour.side().filter(|_| unit.kind == Kind::PAWN) {
            return geometry.captures_it(from, side).collect();
        }
        let lines = self.laws.lines.iter().find(|it| it.0 == unit.kind).map_or(&[][..], |it| &it.1);
        let ride = |&(vector, rides): &(Vector, bool)| {
            let onward = move |&at: &Cell| {
                geometry.step(at, vector).filter(|_| rides && self.unit(at).is_none())
            };
            std::iter::successors(geometry.step(from, vector), onward)
        };
        lines.iter().filter(|it| matter(it.0)).flat_map(ride).collect()
    }

    fn is_attacked(&self, target: Cell, by: Side) -> bool {
        limits::work(self.units.len());
        self.units.iter().filter(|it| it.1.colour.serves(by)).any(|&(from, unit)| {
            let (files, ranks) = from.square.vector_to(target.square);
            let heading = [files, ranks, target.level as i8 - from.level as i8].map(i8::signum);
            self.reach(from, unit, |vector| vector.map(i8::signum) == heading).contains(&target)
        })
    }

    fn flights(&self, from: Cell, unit: Unit) -> Vec<Flight> {
        let (side, is_pawn) = (self.to_move, unit.kind == Kind::PAWN);
        let passed = self.ep_pawn.and_then(|on| on.offset(0, side.forward())).map(Cell::from);
        let manner = |to| match self.unit(to) {
            Some(other) => {
                (!other.colour.serves(side) && !other.kind.is_king()).then_some(Manner::Capture)
            }
            None if is_pawn => (Some(to) == passed && from.level == 0).then_some(Manner::EnPassant),
            None => Some(Manner::Quiet),
        };
        let mut reach = self.reach(from, unit, |_| true);
        reach.sort_unstable();
        reach.dedup();
        let mut flights: Vec<_> = reach
            .into_iter()
            .filter_map(|to| Some(Flight { from, to, manner: manner(to)? }))
            .collect();
        for vector in self.laws.geometry.advances(side).into_iter().filter(|_| is_pawn) {
            let double_steps =
                from.level == 0 && vector[2] == 0 && from.square.rank() == side.rank(1);
            let onward = |&at: &Cell| {
                self.laws.geometry.step(at, vector).filter(|&to| self.unit(to).is_none())
            };
            let advance =
                std::iter::successors(onward(&from), onward).take(1 + usize::from(double_steps));
            flights.extend(advance.map(|to| Flight { from, to, manner: Manner::Quiet }));
        }
        if unit.kind == Kind::KING && from.level == 0 && self.unmoved.contains(from.square) {
            flights.extend(self.castlings(from.square));
        }
        flights
    }

    fn castlings(&self, king: Square) -> impl Iterator<Item = Flight> {
        let is_open = move |&Castling { corner, crossed, .. }: &Castling| {
            self.unmoved.contains(corner)
                && attacks::between(king, corner)
                    .into_iter()
                    .all(|on| self.unit(on.into()).is_none())
                && [king, crossed].iter().all(|&on| !self.is_attacked(on.into(), !self.to_move))
        };
        let open = Castling::on_rank(king.rank()).into_iter().filter(is_open);
        open.map(move |Castling { to, .. }| Flight {
            from: king.into(),
            to: to.into(),
            manner: Manner::Castling,
        })
    }

    fn after(&self, Flight { from, to, manner }: Flight, arriving: Unit) -> Space {
        let (mut units, mut unmoved) = (self.units.clone(), self.unmoved);
        let Castling { corner, crossed, .. } = Castling::towards(to.square);
        let other = match manner {
            Manner::EnPassant => Square::new(to.square.file(), from.square.rank()).into(),
            Manner::Castling => corner.into(),
            _ => to,
        };
        units.retain(|it| it.0 != from && it.0 != other);
        units.push((to, arriving));
        units.extend(
            (manner == Manner::Castling)
                .then(|| (crossed.into(), Unit::new(self.to_move, Kind::ROOK))),
        );
        units.sort_unstable_by_key(|it| it.0);
        [from, other].iter().filter(|it| it.level == 0).for_each(|it| unmoved -= it.square);
        let double_steps =
            arriving.kind == Kind::PAWN && from.square.rank().abs_diff(to.square.rank()) == 2;
        Space {
            laws: self.laws.clone(),
            units,
            to_move: !self.to_move,
            unmoved,
            ep_pawn: double_steps.then_some(to.square),
        }
    }

    fn offer(&self, flight: Flight, unit: Unit, promotion: Option<Kind>, wanted: Wanted) -> bool {
        let Flight { from, to, manner } = flight;
        let arriving = Unit { kind: promotion.unwrap_or(unit.kind), ..unit };
        let next = self.after(flight, arriving);
        let tell = || {
            let step = match manner {
                Manner::Castling => Event::Castled {
                    king: unit.kind,
                    from: from.square,
                    to: to.square,
                    partner: None,
                },
                _ => Event::Flew { unit, from, to, captures: manner.is_capture() },
            };
            let in_passing = (manner == Manner::EnPassant).then_some(Event::Said(" ep."));
            [step]
                .into_iter()
                .chain(in_passing)
                .chain(promotion.map(|_| Event::Became(arriving)))
                .collect()
        };
        let id = number(from) << 32 | number(to) << 16 | u64::from(arriving.kind.to_bits());
        let summary = MoveSummary {
            piece: unit.kind,
            from: from.square,
            to: to.square,
            manner,
            victim: manner.victim(from.square, to.square),
            promotion,
            has_effects: true,
        };
        !next.in_check(self.to_move)
            && wanted(Offer { id: id.into(), summary, next: Arc::new(next), tell: &tell })
    }
}

fn number(cell: Cell) -> u64 {
    u64::from(cell.level) << 6 | cell.square.index() as u64
}

impl Model for Space {
    fn to_move(&self) -> Side {
        self.to_move
    }

    fn any_move(&self, wanted: Wanted) -> bool {
        let last_ranks = &self.laws.geometry.last_ranks[self.to_move as usize];
        self.units.iter().filter(|it| it.1.colour.serves(self.to_move)).any(|&(from, unit)| {
            self.flights(from, unit).into_iter().any(|flight| {
                if unit.kind == Kind::PAWN
                    && last_ranks.contains(&(flight.to.level, flight.to.square.rank()))
                {
                    self.laws
                        .promotions
                        .iter()
                        .any(|&kind| self.offer(flight, unit, Some(kind), wanted))
                } else {
                    self.offer(flight, unit, None, wanted)
                }
            })
        })
    }

    fn pass(&self) -> State {
        Arc::new(Space { to_move: !self.to_move, ep_pawn: None, ..self.clone() })
    }

    fn in_check(&self, side: Side) -> bool {
        let mut kings =
            self.units.iter().filter(|it| it.1.kind.is_king() && it.1.colour.serves(side));
        kings.any(|it| self.is_attacked(it.0, !side))
    }

    fn bytes(&self) -> usize {
        size_of::<Space>() + self.units.capacity() * size_of::<(Cell, Unit)>()
    }

    fn key(&self) -> Key {
        let ep_pawn = square_to_bits(self.ep_pawn);
        let units =
            self.units.iter().map(|&(on, unit)| number(on) << Unit::BITS | unit.to_words()[0]);
        digest([self.to_move as u64 | ep_pawn << 1, self.unmoved.0].into_iter().chain(units))
    }

    fn diagram(&self) -> Diagram {
        self.units.iter().copied().collect()
    }
}

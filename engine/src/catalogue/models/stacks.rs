//! Augsburg chess, in which a square holds any number of one side's men.

use std::sync::Arc;

use crate::board::{
    BySide, Castling, Diagram, Key, Kind, Piece, Side, Square, SquareSet, Unit, attacks,
};
use crate::limits::{self, Held};
use crate::rules::fairy::{Model, Offer, Rules, State, Wanted, digest, square_to_bits};
use crate::rules::{Event, Manner, MoveSummary};

#[derive(Clone, Copy)]
pub(crate) struct Readings {
    /// En passant takes all that moved, and not the pawn alone.
    pub(crate) takes_all_en_passant: bool,
    /// A pawn may also become any stack of officers that is on the board.
    pub(crate) promotes_to_stacks: bool,
}

pub(crate) fn install(rules: &mut Rules, readings: Readings) -> Result<(), String> {
    rules.stand_alone(None)?;
    rules.task.has_only_units(|unit| unit.orthodox().is_some())?;
    let task = &rules.task;
    if task.units.len() > MOST_UNITS {
        return Err(format!("it takes at most {MOST_UNITS} units"));
    }
    for diagram in task.destination.iter().chain([&task.setup.diagram]) {
        let clashes = |&&(on, unit): &&(Square, Unit)| {
            diagram[on].is_some_and(|top| {
                top.colour != unit.colour || top.kind.is_king() || unit.kind.is_king()
            })
        };
        if let Some((on, _)) = diagram.buried().iter().find(clashes) {
            return Err(format!("the stack on {on} has a king, or both colours"));
        }
    }
    rules.has_underworld = true;
    rules.use_model(move |game| {
        let setup = &game.rules.task.setup;
        let mut start = Stacks::of(&setup.diagram, setup.to_move, readings);
        let has_home = |on: &Square| {
            let piece = if on.file() == 4 { Piece::King } else { Piece::Rook };
            [0, 4, 7].contains(&on.file())
                && start.stack(*on).has(piece)
                && start.sides[Side::BOTH[usize::from(on.rank() > 0)]].contains(*on)
        };
        start.unmoved = setup.unmoved.into_iter().filter(has_home).collect();
        start.ep_pawn = setup.double_step.map(|step| (step.to, Stack::of(Piece::Pawn)));
        Arc::new(start)
    })
}

/// So that no count outgrows its bits.
const MOST_UNITS: usize = 64;

/// How many men there are of each piece. A queen is a rook and a bishop.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Stack(u64);

impl Stack {
    const MEN: [Piece; 5] = [Piece::King, Piece::Rook, Piece::Bishop, Piece::Knight, Piece::Pawn];
    const BITS: u32 = 10;

    fn of(piece: Piece) -> Stack {
        match piece {
            Piece::Queen => Stack::of(Piece::Rook).plus(Stack::of(Piece::Bishop)),
            _ => Stack(1 << (Stack::BITS * piece as u32)),
        }
    }

    fn count(self, piece: Piece) -> u64 {
        self.0 >> (Stack::BITS * piece as u32) & ((1 << Stack::BITS) - 1)
    }

    fn has(self, piece: Piece) -> bool {
        self.count(piece) > 0
    }

    fn plus(self, other: Stack) -> Stack {
        Stack(self.0 + other.0)
    }

    fn less(self, part: Stack) -> Stack {
        Stack(self.0 - part.0)
    }

    fn only(self, piece: Piece) -> Stack {
        Stack(self.count(piece) * Stack::of(piece).0)
    }

    /// Each part of it but the empty one.
    fn parts(self) -> Vec<Stack> {
        let grown = |parts: Vec<Stack>, piece| {
            let more =
                |count| parts.iter().map(move |part| Stack(part.0 + count * Stack::of(piece).0));
            (0..=self.count(piece)).flat_map(more).collect()
        };
        Stack::MEN.into_iter().fold(vec![Stack::default()], grown).split_off(1)
    }

    /// With as many queens as it makes.
    fn kinds(self) -> impl Iterator<Item = Kind> {
        let queens = self.count(Piece::Rook).min(self.count(Piece::Bishop));
        let rest = Stack(self.0 - queens * Stack::of(Piece::Queen).0);
        let count = move |piece| if piece == Piece::Queen { queens } else { rest.count(piece) };
        Piece::ALL
            .into_iter()
            .flat_map(move |piece| std::iter::repeat_n(piece.into(), count(piece) as usize))
    }
}

#[derive(Clone)]
struct Stacks {
    readings: Readings,
    squares: [Stack; 64],
    sides: BySide<SquareSet>,
    to_move: Side,
    unmoved: SquareSet,
    /// What has just made a double step, and is lost by en passant.
    ep_pawn: Option<(Square, Stack)>,
}

#[derive(Clone, Copy)]
struct Shift {
    from: Square,
    to: Square,
    manner: Manner,
    /// What leaves; in castling, the corner.
    part: Stack,
    /// The same, with its pawns promoted.
    arriving: Stack,
}

impl Stacks {
    fn of(diagram: &Diagram, to_move: Side, readings: Readings) -> Stacks {
        let (squares, sides, unmoved) =
            ([Stack::default(); 64], BySide::default(), SquareSet::EMPTY);
        let mut at = Stacks { readings, squares, sides, to_move, unmoved, ep_pawn: None };
        for (on, (side, piece)) in
            diagram.units_from_below().filter_map(|(on, unit)| Some((on, unit.orthodox()?)))
        {
            at.add(on.square, side, Stack::of(piece));
        }
        at
    }

    fn stack(&self, on: Square) -> Stack {
        self.squares[on.index()]
    }

    fn occupied(&self) -> SquareSet {
        self.sides[Side::White] | self.sides[Side::Black]
    }

    fn kings(&self) -> SquareSet {
        self.occupied().into_iter().filter(|&on| self.stack(on).has(Piece::King)).collect()
    }

    fn add(&mut self, on: Square, side: Side, part: Stack) {
        self.squares[on.index()] = self.stack(on).plus(part);
        self.sides[side] |= on;
    }

    /// Of several rooks in a corner, the unmoved one is the last to leave.
    fn take(&mut self, on: Square, part: Stack) {
        let rest = self.stack(on).less(part);
        self.squares[on.index()] = rest;
        if !rest.has(Piece::Rook) {
            self.unmoved -= on;
        }
        if rest == Stack::default() {
            self.sides.0.iter_mut().for_each(|side| *side -= on);
        }
    }

    fn attacks(&self, from: Square, side: Side, part: Stack) -> SquareSet {
        let men = Stack::MEN.into_iter().filter(|&piece| part.has(piece));
        men.fold(SquareSet::EMPTY, |all, piece| {
            all | attacks::of(side, piece, from, self.occupied())
        })
    }

    fn is_attacked(&self, target: Square, by: Side) -> bool {
        self.sides[by]
            .into_iter()
            .any(|from| self.attacks(from, by, self.stack(from)).contains(target))
    }

    fn arrivals(&self, from: Square, part: Stack) -> SquareSet {
        let (side, occupied) = (self.to_move, self.occupied());
        let officers = self.attacks(from, side, part.less(part.only(Piece::Pawn)));
        if part.has(Piece::King) {
            return officers - self.sides[side];
        } else if !part.has(Piece::Pawn) {
            return officers;
        }
        let single = SquareSet::of(from).advanced(side);
        let double = (single - occupied).advanced(side) & SquareSet::rank(side.rank(3));
        officers
            | attacks::pawn(side, from) & self.sides[!side]
            | ((single | double) - self.sides[!side])
    }

    /// What a part may be once it has arrived.
    fn promotions(&self, part: Stack, to: Square) -> Vec<Stack> {
        if to.rank() != self.to_move.rank(7) || !part.has(Piece::Pawn) {
            return vec![part];
        }
        let is_officers = |it: &Stack| {
            self.readings.promotes_to_stacks
                && it.0 > 0
                && !it.has(Piece::King)
                && !it.has(Piece::Pawn)
        };
        let choices = Piece::PROMOTIONS
            .map(Stack::of)
            .into_iter()
            .chain(self.squares.into_iter().filter(is_officers));
        let (pawn, mut all) = (Stack::of(Piece::Pawn), vec![part]);
        // One pawn at a time, since most orders of the same choices give the same stack.
        while all[0].has(Piece::Pawn) {
            let _held = Held::new(all.len() * choices.clone().count() * size_of::<Stack>());
            let promoted = |it: Stack| {
                limits::work(4);
                choices.clone().map(move |choice| it.less(pawn).plus(choice))
            };
            all = all.into_iter().flat_map(promoted).collect();
            all.sort_unstable();
            all.dedup();
        }
        all
    }

    /// Offers the shifts from one square until `wanted` accepts one. A tall stack has millions.
    fn any_shift(&self, from: Square, mut wanted: impl FnMut(Shift) -> bool) -> bool {
        let (side, kings) = (self.to_move, self.kings());
        let passed: SquareSet =
            self.ep_pawn.iter().map(|it| it.0).collect::<SquareSet>().advanced(side);
        let parts = self.stack(from).parts();
        let _held = Held::new(size_of_val(&parts[..]));
        limits::work(1 + parts.len() / 4);
        for part in parts {
            for to in self.arrivals(from, part) - kings {
                let manner =
                    if self.sides[!side].contains(to) { Manner::Capture } else { Manner::Quiet };
                let mut forms = self.promotions(part, to).into_iter();
                if forms.any(|arriving| wanted(Shift { from, to, manner, part, arriving })) {
                    return true;
                }
            }
            let in_passing =
                (attacks::pawn(side, from) & passed).first().filter(|_| part.has(Piece::Pawn));
            let manner = Manner::EnPassant;
            if in_passing.is_some_and(|to| wanted(Shift { from, to, manner, part, arriving: part }))
            {
                return true;
            }
        }
        let castlings = Castling::on_rank(from.rank()).into_iter();
        kings.contains(from)
            && self.unmoved.contains(from)
            && castlings.flat_map(|it| self.castlings(it)).any(wanted)
    }

    fn castlings(&self, Castling { king: from, corner, crossed, to }: Castling) -> Vec<Shift> {
        if !self.unmoved.contains(corner)
            || attacks::between(from, corner).meets(self.occupied())
            || [from, crossed].iter().any(|&on| self.is_attacked(on, !self.to_move))
        {
            return vec![];
        }
        let whole = self.stack(corner);
        let may_go =
            |part: &Stack| [whole, Stack::of(Piece::Rook), Stack::of(Piece::Queen)].contains(part);
        let parts = whole.parts().into_iter().filter(may_go);
        parts
            .map(|part| Shift { from, to, manner: Manner::Castling, part, arriving: part })
            .collect()
    }

    fn after(&self, Shift { from, to, manner, part, arriving }: Shift) -> Stacks {
        let side = self.to_move;
        let mut next = Stacks { to_move: !side, ep_pawn: None, ..self.clone() };
        match (manner, self.ep_pawn) {
            (Manner::Castling, _) => {
                let Castling { corner, crossed, .. } = Castling::towards(to);
                next.take(corner, part);
                next.add(crossed, side, part);
                next.take(from, self.stack(from));
                next.add(to, side, self.stack(from));
                return next;
            }
            (Manner::EnPassant, Some((on, lost))) => next.take(on, lost),
            (Manner::Capture, _) => next.take(to, self.stack(to)),
            _ => {}
        }
        next.take(from, part);
        next.add(to, side, arriving);
        // With a rook in it, the part may as well have moved as that.
        if part.has(Piece::Pawn)
            && !part.has(Piece::Rook)
            && from.vector_to(to) == (0, 2 * side.forward())
        {
            next.ep_pawn = Some((
                to,
                if self.readings.takes_all_en_passant { part } else { Stack::of(Piece::Pawn) },
            ));
        }
        next
    }

    fn tell(&self, Shift { from, to, manner, part, arriving }: Shift) -> Vec<Event> {
        let named = |stack: Stack| stack.kinds().map(Event::Named).collect::<Vec<_>>();
        if manner == Manner::Castling {
            let with = if part == Stack::of(Piece::Rook) {
                vec![]
            } else {
                [vec![Event::Said("/")], named(part)].concat()
            };
            return [vec![Event::Castled { king: Kind::KING, from, to, partner: None }], with]
                .concat();
        }
        let mut events = if part == Stack::of(Piece::Pawn) { vec![] } else { named(part) };
        events.extend([
            Event::At(from),
            Event::Said(if manner.is_capture() { "*" } else { "-" }),
            Event::At(to),
        ]);
        events.extend((manner == Manner::EnPassant).then_some(Event::Said(" ep.")));
        if arriving != part {
            events.push(Event::Said("="));
            events.extend(named(arriving.less(part.less(part.only(Piece::Pawn)))));
        }
        events
    }
}

impl Model for Stacks {
    fn to_move(&self) -> Side {
        self.to_move
    }

    fn any_move(&self, wanted: Wanted) -> bool {
        let mut offer = |shift @ Shift { from, to, manner, part, arriving }| {
            let next = self.after(shift);
            let piece = if manner == Manner::Castling { None } else { part.kinds().next() }
                .unwrap_or(Kind::KING);
            let summary = MoveSummary {
                piece,
                from,
                to,
                manner,
                victim: manner.victim(from, to),
                promotion: None,
                has_effects: true,
            };
            let id = digest([
                (from.index() << 8 | to.index() << 2 | manner as usize) as u64,
                part.0,
                arriving.0,
            ])
            .0[0];
            !next.in_check(self.to_move)
                && wanted(Offer {
                    id: id.into(),
                    summary,
                    next: Arc::new(next),
                    tell: &|| self.tell(shift),
                })
        };
        self.sides[self.to_move].into_iter().any(|from| self.any_shift(from, &mut offer))
    }

    fn pass(&self) -> State {
        Arc::new(Stacks { to_move: !self.to_move, ep_pawn: None, ..self.clone() })
    }

    fn in_check(&self, side: Side) -> bool {
        limits::work(2);
        (self.kings() & self.sides[side]).into_iter().any(|king| self.is_attacked(king, !side))
    }

    fn key(&self) -> Key {
        let (ep_pawn, lost) =
            self.ep_pawn.map_or((0, 0), |(on, lost)| (square_to_bits(Some(on)), lost.0));
        let [white, black] = self.sides.0;
        let stacks = self.occupied().into_iter().map(|on| self.stack(on).0);
        digest(
            [white.0, black.0, self.unmoved.0, ep_pawn << 1 | self.to_move as u64, lost]
                .into_iter()
                .chain(stacks),
        )
    }

    fn diagram(&self) -> Diagram {
        let of = |side| {
            let on_square =
                move |on| self.stack(on).kinds().map(move |kind| (on, Unit::new(side, kind)));
            self.sides[side].into_iter().flat_map(on_square)
        };
        Side::BOTH.into_iter().flat_map(of).collect()
    }

    fn looks_like(&self, other: &Diagram) -> bool {
        let other = Stacks::of(other, self.to_move, self.readings);
        (self.sides, self.squares) == (other.sides, other.squares)
    }
}

//! The board, and everything that the rules remember.

use std::sync::Arc;

use super::step::Step;
use crate::board::{
    BySide, Colour, Diagram, Key, Kind, Side, Square, SquareSet, Tag, Traits, Unit,
};
use crate::rules::Setup;

#[derive(Clone)]
pub(crate) struct Position {
    /// Meaningful on occupied squares only.
    cells: [(Kind, Traits); 64],
    /// A neutral unit is in both sets.
    pub(crate) sides: BySide<SquareSet>,
    /// This and the next repeat what the cells say, since every check test asks.
    pub(crate) royals: SquareSet,
    pub(crate) second_board: SquareSet,
    pub(crate) holes: SquareSet,
    /// The kings and rooks that may still castle.
    pub(crate) unmoved: SquareSet,
    /// The squares that the pawn on `runner` has just passed over.
    pub(crate) passed: SquareSet,
    pub(crate) ep_pawn: Square,
    /// The side that did not make that double step. In a series it is not the one to move.
    pub(crate) ep_side: Side,
    pub(crate) to_move: Side,
    field: [u64; StateField::WORDS],
    /// Shared, since it seldom changes.
    underworld: Option<Arc<[Buried]>>,
}

/// A unit that waits below the board.
#[derive(Clone, Copy)]
pub(crate) struct Buried {
    pub(crate) unit: Unit,
    pub(crate) on: Square,
    /// It returns once this square is empty, and its own is too.
    pub(crate) keeper: Square,
}

/// Some bits of every position that belong to one rule. They start at zero, and are in the key.
#[derive(Clone, Copy)]
pub(crate) struct StateField {
    pub(crate) word: usize,
    pub(crate) shift: u32,
    pub(crate) bits: u32,
}

impl StateField {
    pub(crate) const WORDS: usize = 4;

    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }
}

/// Seven bits, of which zero means no square.
pub(crate) fn square_to_bits(square: Option<Square>) -> u64 {
    square.map_or(0, |square| 64 | square.index() as u64)
}

pub(crate) fn square_from_bits(bits: u64) -> Option<Square> {
    (bits & 64 != 0).then(|| Square::from_index(bits as u8))
}

impl Unit {
    pub(crate) const BITS: u32 = 34;

    pub(crate) fn to_bits(self) -> u64 {
        (self.colour as u64) << 32 | u64::from(self.kind.to_bits()) << 16 | u64::from(self.traits.0)
    }

    pub(crate) fn from_bits(bits: u64) -> Unit {
        let colour = Colour::ALL[(bits >> 32 & 3) as usize];
        Unit { colour, kind: Kind::from_bits((bits >> 16) as u16), traits: Traits(bits as u16) }
    }
}

impl Position {
    pub(crate) fn new(setup: &Setup, prepared: impl Fn(Unit) -> Unit) -> Position {
        let mut at = Position {
            cells: [(Kind::KING, Traits::NONE); 64],
            sides: BySide::default(),
            royals: SquareSet::EMPTY,
            second_board: SquareSet::EMPTY,
            holes: SquareSet::EMPTY,
            unmoved: setup.at_home(),
            passed: SquareSet::EMPTY,
            ep_pawn: Square::new(0, 0),
            ep_side: setup.to_move,
            to_move: setup.to_move,
            field: Default::default(),
            underworld: None,
        };
        setup.diagram.units().for_each(|(on, unit)| at.put(on, prepared(unit)));
        let buried = |&(on, unit)| Buried { unit: prepared(unit), on, keeper: on };
        at.set_underworld(setup.diagram.buried().iter().map(buried).collect());
        if let Some(step) = setup.double_step {
            at.passed = step.route().collect::<SquareSet>() - step.from - step.to;
            at.ep_pawn = step.to;
        }
        at
    }

    #[inline(always)]
    pub(crate) fn units(&self) -> SquareSet {
        self.sides[Side::White] | self.sides[Side::Black]
    }

    #[inline(always)]
    pub(crate) fn blocked(&self) -> SquareSet {
        self.units() | self.holes
    }

    #[inline(always)]
    pub(crate) fn royals_of(&self, side: Side) -> SquareSet {
        self.royals & self.sides[side]
    }

    /// Those of a side or, for `Neutral`, of both. A king that waits below the board is out of
    /// play, but not lost.
    pub(crate) fn count_royals(&self, of: Colour) -> usize {
        let on_board = of.side().map_or(self.royals, |side| self.royals_of(side));
        let is_counted = |it: &&Buried| {
            it.unit.is_royal() && of.side().is_none_or(|side| it.unit.colour.serves(side))
        };
        on_board.len() as usize + self.underworld().iter().filter(is_counted).count()
    }

    #[inline(always)]
    pub(crate) fn kind(&self, on: Square) -> Kind {
        self.cells[on.index()].0
    }

    #[inline(always)]
    pub(crate) fn traits(&self, on: Square) -> Traits {
        self.cells[on.index()].1
    }

    #[inline(always)]
    pub(crate) fn unit(&self, on: Square) -> Unit {
        let colour = match self.sides.0.map(|side| side.contains(on)) {
            [true, true] => Colour::Neutral,
            [true, false] => Colour::White,
            _ => Colour::Black,
        };
        Unit { colour, kind: self.kind(on), traits: self.traits(on) }
    }

    pub(crate) fn of_kind(&self, side: Side, kind: Kind) -> SquareSet {
        self.sides[side].into_iter().filter(|&on| self.kind(on) == kind).collect()
    }

    pub(crate) fn with_trait(&self, wanted: Traits) -> SquareSet {
        self.units().into_iter().filter(|&on| self.traits(on).has(wanted)).collect()
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, on: Square) {
        self.sides.0.iter_mut().for_each(|side| *side -= on);
        self.royals -= on;
        self.second_board -= on;
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, on: Square, unit: Unit) {
        let only_if = |wanted: bool| SquareSet(u64::from(wanted) << on.index());
        self.clear(on);
        self.cells[on.index()] = (unit.kind, unit.traits);
        self.sides[Side::White] |= only_if(unit.colour.serves(Side::White));
        self.sides[Side::Black] |= only_if(unit.colour.serves(Side::Black));
        self.royals |= only_if(unit.is_royal());
        self.second_board |= only_if(unit.traits.has(Traits::SECOND_BOARD));
    }

    /// Makes this the position after a quiet step that has no effects. It must be `before`, or
    /// the result of another such step from there.
    #[inline(always)]
    pub(crate) fn shift(&mut self, before: &Position, Step { from, start, to, .. }: Step) {
        self.cells[to.index()] = before.cells[from.index()];
        self.sides = BySide(before.sides.0.map(|side| side.shifted(from, to)));
        self.royals = before.royals.shifted(from, to);
        self.second_board = before.second_board.shifted(from, to);
        self.unmoved = before.unmoved - from - start - to;
        (self.to_move, self.passed) = (!before.to_move, SquareSet::EMPTY);
    }

    #[inline(always)]
    pub(crate) fn after_shift(&self, step: Step) -> Position {
        let mut after = self.clone();
        after.shift(self, step);
        after
    }

    /// The squares that are held by different colours in the two positions.
    pub(crate) fn changes(&self, other: &Position) -> SquareSet {
        let [white, black] = Side::BOTH.map(|side| self.sides[side] ^ other.sides[side]);
        white | black
    }

    /// A copy in which one unit stands elsewhere, in place of whatever stood there.
    pub(crate) fn with_shifted(&self, from: Square, to: Square) -> Position {
        let mut shifted = self.clone();
        shifted.clear(from);
        shifted.put(to, self.unit(from));
        shifted
    }

    /// Without the units below the board.
    pub(crate) fn diagram(&self) -> Diagram {
        self.units().into_iter().map(|on| (on, self.unit(on))).collect()
    }

    pub(crate) fn looks_like(&self, other: &Position) -> bool {
        let is_same = |on| self.kind(on) == other.kind(on);
        self.sides == other.sides && self.units().into_iter().all(is_same)
    }

    pub(crate) fn tag(&self, tag: Tag, on: Square) -> u8 {
        tag.read(self.traits(on))
    }

    pub(crate) fn set_tag(&mut self, tag: Tag, on: Square, value: u8) {
        self.cells[on.index()].1 = tag.write(self.traits(on), value);
    }

    pub(crate) fn state(&self, field: StateField) -> u64 {
        self.field[field.word] >> field.shift & field.mask()
    }

    pub(crate) fn set_state(&mut self, field: StateField, value: u64) {
        test_assert!(value <= field.mask());
        self.field[field.word] ^= (self.state(field) ^ value) << field.shift;
    }

    /// Of those under one square, the first is the next to return.
    pub(crate) fn underworld(&self) -> &[Buried] {
        self.underworld.as_deref().unwrap_or_default()
    }

    pub(crate) fn set_underworld(&mut self, buried: Vec<Buried>) {
        self.underworld = (!buried.is_empty()).then(|| buried.into());
    }

    /// Leaving out a double step that nobody can profit from lets more move orders transpose.
    pub(crate) fn key(&self, with_double_step: bool) -> Key {
        let mut key = Key::START.with(self.sides[Side::White].0).with(self.sides[Side::Black].0);
        // Seven walks fill a word. The few units that have more to tell do so by their squares.
        let (mut walks, mut unusual) = (1_u64, SquareSet::EMPTY);
        for on in self.units() {
            let (kind, traits) = self.cells[on.index()];
            if walks >> 56 != 0 {
                (key, walks) = (key.with(walks), 1);
            }
            walks = walks << 8 | kind.walk() as u64;
            let usual = if kind == Kind::KING { Traits::ROYAL } else { Traits::NONE };
            unusual |=
                SquareSet(u64::from((traits != usual) | kind.halves().is_some()) << on.index());
        }
        key = key.with(walks);
        // No square that has to do with castling lies on the second rank.
        key = key.with(self.unmoved.0 | (self.to_move as u64) << 8 | u64::from(unusual.len()) << 9);
        for on in unusual {
            key = key.with((on.index() as u64) << Unit::BITS | self.unit(on).to_bits());
        }
        let passed = if with_double_step { self.passed.0 } else { 0 };
        let seldom = [self.holes.0, passed].into_iter().chain(self.field);
        for (place, word) in (0..).zip(seldom).filter(|&(_, word)| word != 0) {
            key = key.with(place).with(word);
        }
        if passed != 0 {
            key = key.with(self.ep_pawn.index() as u64);
        }
        let places = |it: &Buried| (it.on.index() << 6 | it.keeper.index()) as u64;
        self.underworld().iter().fold(key, |key, it| key.with(it.unit.to_bits() << 12 | places(it)))
    }
}

//! A fairy position: the board, and everything that the rules remember between moves.

use std::sync::Arc;

use super::fields::{Fields, StateField};
use super::marks::Marks;
use super::step::Step;
use crate::board::{
    BySide, Colour, Diagram, Key, Kind, Side, Square, SquareSet, Tag, Traits, Unit,
};
use crate::rules::Setup;

pub(crate) struct Position {
    /// The kind of the unit on each square. The entry of an empty square means nothing.
    kinds: [Kind; 64],
    /// The squares of each side's units. A neutral unit is in both sets.
    pub(crate) sides: BySide<SquareSet>,
    pub(crate) royals: SquareSet,
    /// All traits but royalty.
    marks: Marks,
    pub(crate) holes: SquareSet,
    /// The kings and rooks that may still castle.
    pub(crate) unmoved: SquareSet,
    /// The squares that a pawn has just passed over, where it can be captured en passant.
    pub(crate) passed: SquareSet,
    /// Where that pawn stands. It means nothing while `passed` is empty.
    pub(crate) ep_pawn: Square,
    /// The side that may capture it. In a series, that is not the side to move.
    pub(crate) ep_side: Side,
    pub(crate) to_move: Side,
    fields: Fields,
    /// The units that wait below the board. Copies share the list, since it seldom changes.
    underworld: Option<Arc<[Buried]>>,
}

/// A unit that waits below the board.
#[derive(Clone, Copy)]
pub(crate) struct Buried {
    pub(crate) unit: Unit,
    pub(crate) on: Square,
    /// The unit returns once both this square and its own are empty.
    pub(crate) keeper: Square,
}

impl Clone for Position {
    /// Unlike the derived copy, this one is inlined, and so is made with the processor's widest moves.
    #[inline(always)]
    fn clone(&self) -> Position {
        let (marks, fields) = (self.marks.clone(), self.fields.clone());
        Position { marks, fields, underworld: self.underworld.clone(), ..*self }
    }
}

impl Position {
    pub(crate) fn new(setup: &Setup, prepared: impl Fn(Unit) -> Unit) -> Position {
        let mut at = Position {
            kinds: [Kind::KING; 64],
            sides: BySide::default(),
            royals: SquareSet::EMPTY,
            marks: Marks::default(),
            holes: SquareSet::EMPTY,
            unmoved: setup.at_home(),
            passed: SquareSet::EMPTY,
            ep_pawn: Square::new(0, 0),
            ep_side: setup.to_move,
            to_move: setup.to_move,
            fields: Fields::default(),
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

    /// Makes this a copy of another position, in place.
    #[inline(always)]
    pub(crate) fn copy_from(&mut self, other: &Position) {
        // This names every field, so that a new one does not compile until it is copied.
        let Position {
            kinds,
            sides,
            royals,
            marks,
            holes,
            unmoved,
            passed,
            ep_pawn,
            ep_side,
            to_move,
            fields,
            underworld,
        } = self;
        *kinds = other.kinds;
        (*sides, *royals, *holes) = (other.sides, other.royals, other.holes);
        (*unmoved, *passed, *ep_pawn) = (other.unmoved, other.passed, other.ep_pawn);
        (*ep_side, *to_move) = (other.ep_side, other.to_move);
        marks.clone_from(&other.marks);
        fields.clone_from(&other.fields);
        underworld.clone_from(&other.underworld);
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

    /// Counts the royal units of a side or, for `Neutral`, of both. A king that waits below the
    /// board counts too, since it is out of play but not lost.
    pub(crate) fn count_royals(&self, of: Colour) -> usize {
        let on_board = of.side().map_or(self.royals, |side| self.royals_of(side));
        let is_counted = |it: &&Buried| {
            it.unit.is_royal() && of.side().is_none_or(|side| it.unit.colour.serves(side))
        };
        on_board.len() as usize + self.underworld().iter().filter(is_counted).count()
    }

    /// The number of the side's royal units, on the board or below it, other than one on `except`.
    #[inline]
    pub(crate) fn royals_besides(&self, side: Side, except: Option<Square>) -> usize {
        let is_counted = except.is_some_and(|on| self.royals_of(side).contains(on));
        self.count_royals(side.into()) - usize::from(is_counted)
    }

    #[inline(always)]
    pub(crate) fn kind(&self, on: Square) -> Kind {
        self.kinds[on.index()]
    }

    #[inline(always)]
    pub(crate) fn traits(&self, on: Square) -> Traits {
        self.marks.on(on) | if self.royals.contains(on) { Traits::ROYAL } else { Traits::NONE }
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

    /// The units that have any of these traits. Royalty is not among them: ask `royals` for that.
    #[inline(always)]
    pub(crate) fn with_trait(&self, wanted: Traits) -> SquareSet {
        self.marks.having(wanted)
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, on: Square) {
        self.sides.0.iter_mut().for_each(|side| *side -= on);
        self.royals -= on;
        self.marks.set(on, Traits::NONE);
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, on: Square, unit: Unit) {
        let put_if =
            |wanted: bool, set: SquareSet| (set - on) | SquareSet(u64::from(wanted) << on.index());
        self.kinds[on.index()] = unit.kind;
        self.sides =
            BySide(Side::BOTH.map(|side| put_if(unit.colour.serves(side), self.sides[side])));
        self.royals = put_if(unit.is_royal(), self.royals);
        self.marks.set(on, unit.traits - Traits::ROYAL);
    }

    /// Makes this the position after a step that has no effects and leaves no right to capture en
    /// passant, without copying all of `before`. This position must have the kinds of `before`, and
    /// otherwise equal it or be the result of another such step from there.
    #[inline(always)]
    pub(crate) fn shift(&mut self, before: &Position, step: Step) {
        self.kinds[step.to.index()] = before.kinds[step.from.index()];
        self.sides = BySide(before.sides.0.map(|side| step.applied_to(side)));
        self.royals = step.applied_to(before.royals);
        self.marks.shift(&before.marks, step);
        self.unmoved = before.unmoved - step.from - step.start - step.to - step.other;
        (self.to_move, self.passed) = (!before.to_move, SquareSet::EMPTY);
    }

    /// Gives a square the kind that it has in the other position, and changes nothing else.
    #[inline(always)]
    pub(crate) fn restore_kind(&mut self, other: &Position, on: Square) {
        self.kinds[on.index()] = other.kinds[on.index()];
    }

    /// Takes the step's unit to its arrival square, and its victim off the board.
    #[inline(always)]
    pub(crate) fn move_unit(&mut self, step: Step) {
        self.kinds[step.to.index()] = self.kinds[step.from.index()];
        self.sides = BySide(self.sides.0.map(|side| step.applied_to(side)));
        self.royals = step.applied_to(self.royals);
        self.marks.move_unit(step);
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

    /// A copy in which all that was on or below a square is on its image. No two squares may have
    /// the same image. State fields are left as they are.
    pub(crate) fn mapped(&self, image: impl Fn(Square) -> Square) -> Position {
        let map = |squares: SquareSet| squares.into_iter().map(&image).collect();
        let mut mapped = self.clone();
        let moved: SquareSet = self.units().into_iter().filter(|&on| image(on) != on).collect();
        moved.into_iter().for_each(|on| mapped.clear(on));
        moved.into_iter().for_each(|on| mapped.put(image(on), self.unit(on)));
        (mapped.holes, mapped.unmoved) = (map(self.holes), map(self.unmoved));
        (mapped.passed, mapped.ep_pawn) = (map(self.passed), image(self.ep_pawn));
        let carried = |it: &Buried| Buried { on: image(it.on), keeper: image(it.keeper), ..*it };
        mapped.set_underworld(self.underworld().iter().map(carried).collect());
        mapped
    }

    /// The units on the board, without those that wait below it.
    pub(crate) fn diagram(&self) -> Diagram {
        self.units().into_iter().map(|on| (on, self.unit(on))).collect()
    }

    /// Whether both positions have the same kinds and colours on the same squares.
    pub(crate) fn looks_like(&self, other: &Position) -> bool {
        let is_same = |on| self.kind(on) == other.kind(on);
        self.sides == other.sides && self.units().into_iter().all(is_same)
    }

    pub(crate) fn tag(&self, tag: Tag, on: Square) -> u8 {
        tag.read(self.traits(on))
    }

    pub(crate) fn set_tag(&mut self, tag: Tag, on: Square, value: u8) {
        self.marks.set(on, tag.write(self.marks.on(on), value));
    }

    #[inline]
    pub(crate) fn state(&self, field: StateField) -> u64 {
        self.fields.get(field)
    }

    #[inline]
    pub(crate) fn set_state(&mut self, field: StateField, value: u64) {
        self.fields.set(field, value);
    }

    /// The units that wait below the board. Of those under one square, the first returns next.
    pub(crate) fn underworld(&self) -> &[Buried] {
        self.underworld.as_deref().unwrap_or_default()
    }

    pub(crate) fn set_underworld(&mut self, buried: Vec<Buried>) {
        self.underworld = (!buried.is_empty()).then(|| buried.into());
    }

    /// The caller leaves out a double step that allows no capture en passant, so that more move
    /// orders lead to the same key.
    pub(crate) fn key(&self, with_double_step: bool) -> Key {
        let mut key = Key::START.with(self.sides[Side::White].0).with(self.sides[Side::Black].0);
        // Seven walks fill a word. Hunters, and royal units that are no kings, are added later.
        let (mut walks, mut unusual) = (1_u64, SquareSet::EMPTY);
        for on in self.units() {
            let kind = self.kind(on);
            if walks >> 56 != 0 {
                (key, walks) = (key.with(walks), 1);
            }
            walks = walks << 8 | kind.walk() as u64;
            let is_usual = (kind == Kind::KING) == self.royals.contains(on);
            unusual |= SquareSet(u64::from(!is_usual | kind.halves().is_some()) << on.index());
        }
        key = key.with(walks);
        // Castling never involves the second rank, so those bits of `unmoved` are free for other
        // use.
        let count = unusual.into_iter().count() as u64;
        key = key.with(self.unmoved.0 | (self.to_move as u64) << 8 | count << 9);
        for on in unusual {
            key = key.with((on.index() as u64) << Unit::BITS | self.unit(on).to_words()[0]);
        }
        key = self.marks.add_to(key);
        let passed = if with_double_step { self.passed.0 } else { 0 };
        if self.holes.0 | passed == 0 && self.fields.words().is_empty() && self.underworld.is_none()
        {
            return key;
        }
        let seldom = [self.holes.0, passed].into_iter().chain(self.fields.words().iter().copied());
        for (place, word) in (0..).zip(seldom).filter(|&(_, word)| word != 0) {
            key = key.with(place).with(word);
        }
        if passed != 0 {
            key = key.with(self.ep_pawn.index() as u64);
        }
        let places = |it: &Buried| (it.on.index() << 6 | it.keeper.index()) as u64;
        self.underworld().iter().fold(key, |key, it| {
            let [unit, traits] = it.unit.to_words();
            key.with(unit << 12 | places(it)).with(traits)
        })
    }
}

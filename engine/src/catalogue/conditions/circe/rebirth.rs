//! Carries out a rebirth, of the victim or of the capturer.

use super::variant::{Change, Delay, Occupied, Target, Variant};
use crate::catalogue::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Victim,
    Capturer,
}

/// The capture that calls for the rebirth. With a delay, it is an earlier move's.
#[derive(Clone, Copy)]
pub(super) struct Capture {
    victim: Unit,
    on: Square,
    by: Side,
    capturer: Option<Square>,
}

#[derive(Clone, Copy)]
struct Rebirth {
    unit: Unit,
    /// The square on which the unit stands, if it is the capturer.
    from: Option<Square>,
    /// The side for which the unit is reborn.
    owner: Side,
    /// The unit and side whose Circe square is used. Some variants use another unit's square.
    model: (Unit, Side),
    capture: Capture,
}

impl Capture {
    pub(super) fn of(draft: &Draft) -> Option<Capture> {
        let (victim, on) = (draft.victim?, draft.step.other);
        Some(Capture { victim, on, by: draft.side, capturer: draft.mover })
    }
}

/// Where a position keeps a capture whose rebirth is still to come.
#[derive(Clone, Copy)]
struct PendingCapture {
    /// The victim, the capturer's side and the two squares. It is zero if nothing is pending.
    capture: StateField,
    victims_traits: StateField,
}

impl PendingCapture {
    /// `field` reserves a state field with the given number of bits.
    fn new(mut field: impl FnMut(u32) -> StateField) -> PendingCapture {
        PendingCapture { capture: field(Unit::BITS + 15), victims_traits: field(u64::BITS) }
    }

    fn write(self, at: &mut Position, capture: Option<Capture>) {
        let [bits, traits] = capture.map_or([0; 2], |it| {
            let squares = square_to_bits(it.capturer) << 7 | square_to_bits(Some(it.on));
            let [victim, traits] = it.victim.to_words();
            [(victim << 1 | it.by as u64) << 14 | squares, traits]
        });
        at.set_state(self.capture, bits);
        at.set_state(self.victims_traits, traits);
    }

    fn read(self, at: &Position) -> Option<Capture> {
        let bits = at.state(self.capture);
        let (on, capturer) = (square_from_bits(bits)?, square_from_bits(bits >> 7));
        let victim = Unit::from_words([bits >> 15, at.state(self.victims_traits)]);
        Some(Capture { victim, on, by: Side::BOTH[(bits >> 14 & 1) as usize], capturer })
    }
}

impl Variant {
    pub(crate) fn install(self, rules: &mut Rules, subject: Subject) {
        let stage = match subject {
            Subject::Victim if self.only_tests => Stage::Arrive,
            Subject::Victim => Stage::Rebirth,
            Subject::Capturer => Stage::Return,
        };
        if matches!(self.occupied, Occupied::Volcanic | Occupied::Parachute) {
            rules.has_underworld = true;
            rules
                .on_move(Stage::Surface, |draft| {
                    draft.raise_buried();
                    Ok(())
                })
                .guarantees(Guarantees::LEAVES_CHECK_ALONE);
        }
        let guarantees = self.guarantees(rules, subject);
        let Some(delay) = self.delay else {
            let effect = move |draft: &mut Draft| {
                Capture::of(draft).map_or(Ok(()), |capture| self.revive(draft, subject, capture))
            };
            return rules.on_capture(stage, effect).guarantees(guarantees);
        };
        let stored = PendingCapture::new(|bits| match delay {
            Delay::Capture => rules.state_field(bits),
            _ => rules.last_move_field(bits),
        });
        let effect = move |draft: &mut Draft| {
            let pending = stored.read(&draft.at);
            let is_due = |it: &Capture| delay != Delay::Reply || it.by != draft.side;
            let (due, waiting) = (pending.filter(is_due), pending.filter(|it| !is_due(it)));
            let kept = |it: Capture| Capture {
                capturer: it.capturer.filter(|_| subject == Subject::Capturer),
                ..it
            };
            let next = Capture::of(draft).map(kept).or(waiting);
            stored.write(&mut draft.at, next);
            // A capturer that has been captured in turn is not there to return.
            let is_gone =
                |it: &Capture| draft.victim.is_some() && it.capturer == Some(draft.step.other);
            let Some(capture) = due.filter(|it| !is_gone(it)) else { return Ok(()) };
            let kings = |draft: &Draft| Side::BOTH.map(|side| draft.at.count_royals(side.into()));
            let before = (subject == Subject::Capturer).then(|| kings(draft));
            self.revive(draft, subject, capture)?;
            // No source says whose fault it is if a king is lost, or changes sides, in the next move.
            if before.is_some_and(|before| kings(draft) != before) {
                draft.before.rules.settle(Answer::Undecided);
            }
            Ok(())
        };
        if delay == Delay::Capture {
            rules.on_capture(stage, effect).guarantees(guarantees);
        } else {
            if let Some((victim, on)) = rules.last_victim.filter(|_| subject == Subject::Victim) {
                rules.prepare(move |at| {
                    let by = !victim.colour.side().unwrap_or(at.to_move);
                    stored.write(at, Some(Capture { victim, on, by, capturer: None }));
                });
            }
            rules.pending_effects.push(stored.capture);
            rules.on_move(stage, effect).guarantees(guarantees | Guarantees::IGNORES_QUIET_MOVES);
        }
    }

    fn guarantees(&self, rules: &Rules, subject: Subject) -> Guarantees {
        let is_victim_at_once = subject == Subject::Victim && self.delay.is_none();
        let needs_room = matches!(self.occupied, Occupied::Lost | Occupied::Illegal);
        let keeps_colour = !self.is_turncoat && rules.on_rebirth.is_empty();
        let spares_kings = self.occupied != Occupied::Assassin;
        // A square that is only tested would not show when the capture is tried out. `Anywhere` does
        // concern two units, but has too many outcomes to try.
        let shows_its_square = !self.only_tests
            && !matches!(self.target, Target::Anywhere | Target::Cage | Target::OwnMove);
        // A rebirth that is due when a king is captured must not be able to forbid that capture.
        let never_refuses = subject == Subject::Victim
            && self.occupied == Occupied::Lost
            && !matches!(self.target, Target::Cage | Target::OwnMove);
        let given = [
            (
                self.delay.is_none() && needs_room && shows_its_square,
                Guarantees::CONCERNS_TWO_UNITS,
            ),
            (
                self.delay.is_none() && !spares_kings && shows_its_square,
                Guarantees::PLACES_ONLY_TWO_UNITS,
            ),
            (true, Guarantees::CHANGES_TWO_MORE_SQUARES_AT_MOST),
            (
                subject == Subject::Victim && needs_room && self.change.is_none() && keeps_colour,
                Guarantees::EMPTIES_NO_SQUARE,
            ),
            (self.only_tests, Guarantees::CHANGES_NO_MORE_SQUARES),
            (self.only_tests && is_victim_at_once, Guarantees::KEEPS_THE_BOARD),
            (
                is_victim_at_once && needs_room && keeps_colour,
                Guarantees::AT_MOST_THE_VICTIM_RETURNS,
            ),
            (spares_kings, Guarantees::SPARES_OTHER_KINGS),
            // A king that goes below the board is no longer the mover, and so counts as one more.
            (
                subject == Subject::Capturer && self.occupied != Occupied::Volcanic,
                Guarantees::NEVER_REVIVES_A_KING,
            ),
            (
                spares_kings && (is_victim_at_once || never_refuses) && !self.includes_kings,
                Guarantees::LEAVES_CHECK_ALONE,
            ),
        ];
        given.into_iter().filter_map(|(holds, it)| holds.then_some(it)).collect()
    }

    pub(super) fn revive(
        &self,
        draft: &mut Draft,
        subject: Subject,
        capture: Capture,
    ) -> Result<(), Illegal> {
        let Some(rebirth) = self.prepare(draft, subject, capture) else { return Ok(()) };
        let (model, side) = rebirth.model;
        let square = match self.target {
            Target::Departure => Some(draft.step.from),
            Target::Equipollent => self.pushed_on(draft, capture),
            Target::OwnMove => {
                let mut at = draft.at.clone();
                at.put(capture.on, Unit { kind: model.kind, ..rebirth.unit });
                let arrivals = draft.before.of(&at).free_arrivals(capture.on, !capture.by);
                draft.choose_square(arrivals, false)?
            }
            Target::Anywhere | Target::Cage => return self.revive_anywhere(draft, rebirth),
            _ => {
                return self.land(
                    draft,
                    rebirth,
                    self.fixed_square(draft.before.rules, model, side, capture.on),
                );
            }
        };
        self.land(draft, rebirth, square.map(|it| self.adjusted(it, model, side, capture.on)))
    }

    /// Plans the rebirth, or returns `None` if this variant leaves the unit alone.
    #[inline(always)]
    fn prepare(&self, draft: &Draft, subject: Subject, capture: Capture) -> Option<Rebirth> {
        let Capture { victim, by, .. } = capture;
        let standing = |on: Square| match self.ignores_promotion && draft.promotion.is_some() {
            true => Unit { kind: draft.moving.kind, ..draft.at.unit(on) },
            false => draft.at.unit(on),
        };
        let (mut unit, from, owner, other) = match subject {
            Subject::Victim => (victim, None, !by, draft.mover.map_or(draft.moving, standing)),
            Subject::Capturer => {
                let from = capture.capturer.filter(|&on| draft.at.units().contains(on))?;
                (standing(from), Some(from), standing(from).colour.side().unwrap_or(by), victim)
            }
        };
        let original = if subject == Subject::Victim { draft.moving } else { victim };
        unit.kind = match &self.change {
            Some(Change::Clone) if !original.is_royal() => original.kind,
            Some(Change::Sequence(kinds)) => next_in(kinds, unit.kind),
            _ => unit.kind,
        };
        let model = if self.is_couscous { (other, !owner) } else { (unit, owner) };
        let is_listed = self.only.is_empty() || self.only.contains(&model.0.kind);
        (is_listed && (self.includes_kings || !unit.is_royal())).then_some(Rebirth {
            unit,
            from,
            owner,
            model,
            capture,
        })
    }

    /// The square to which the vector of the present move carries the victim. Castling counts with
    /// the vectors of both its units, and a swap with none.
    fn pushed_on(&self, draft: &Draft, capture: Capture) -> Option<Square> {
        let step @ Step { from, to, other, motion, .. } = draft.step;
        let is_same_move = self.delay.is_none();
        let (files, ranks) = match motion {
            Motion::Swap => (0, 0),
            Motion::Castling => {
                let (king, rook) = (from.vector_to(to), other.vector_to(step.crossed()));
                (king.0 + rook.0, king.1 + rook.1)
            }
            Motion::Capture if self.measures_capture_alone && is_same_move => from.vector_to(other),
            _ => from.vector_to(to),
        };
        let from_arrival =
            self.measures_from_arrival && motion == Motion::EnPassant && is_same_move;
        let sign = if self.is_mirror { -1 } else { 1 };
        if from_arrival { to } else { capture.on }.offset(sign * files, sign * ranks)
    }

    fn revive_anywhere(&self, draft: &mut Draft, rebirth: Rebirth) -> Result<(), Illegal> {
        let in_the_way = match self.occupied {
            Occupied::Lost | Occupied::Illegal => draft.at.blocked(),
            _ => draft.at.holes,
        };
        let mut squares = !in_the_way | rebirth.from.into_iter().collect::<SquareSet>();
        if self.target == Target::Cage {
            squares -= self.open_squares(draft, rebirth);
        }
        match draft.choose_square(squares, self.occupied != Occupied::Illegal)? {
            None if self.target == Target::Cage => {
                let is_cage = |on| draft.has_outcome(|trial| self.land(trial, rebirth, Some(on)));
                if squares.into_iter().any(is_cage) { Err(Illegal) } else { Ok(()) }
            }
            None => Ok(()),
            square => self.land(draft, rebirth, square),
        }
    }

    /// Some squares that are plainly no cages, and so need not be tried.
    fn open_squares(&self, draft: &Draft, rebirth: Rebirth) -> SquareSet {
        let rules = draft.before.rules;
        let is_simply_added = rebirth.from.is_none()
            && !self.is_turncoat
            && rules.on_rebirth.is_empty()
            && rules.rebirth_test.is_none();
        // Once a move has made many choices, the number of a square depends on the others on offer.
        match is_simply_added && !draft.choices.is_half_full() {
            true => draft.view().squares_with_plain_step(rebirth.unit),
            false => SquareSet::EMPTY,
        }
    }

    /// Puts the unit on its rebirth square, which is `None` if it would lie off the board.
    fn land(
        &self,
        draft: &mut Draft,
        rebirth: Rebirth,
        square: Option<Square>,
    ) -> Result<(), Illegal> {
        if self.is_cheylan && square.is_some() && square == rebirth.from {
            return Err(Illegal);
        }
        let is_mover = rebirth.from.is_some() && rebirth.from == draft.mover;
        let departed = rebirth.from.map(|from| (draft.lift(from), from));
        let test =
            draft.before.rules.rebirth_test.filter(|_| departed.is_none() && !self.only_tests);
        let is_open = |on| !draft.at.holes.contains(on) && test.is_none_or(|it| it(&draft.at, on));
        let on = square.filter(|&on| is_open(on));
        let occupant = on.filter(|&on| draft.at.units().contains(on)).map(|on| draft.at.unit(on));
        let on = match (on, occupant, self.occupied) {
            (None, _, Occupied::Illegal) | (_, Some(_), Occupied::Illegal) => return Err(Illegal),
            (None, ..) | (_, Some(_), Occupied::Lost) => return Ok(()),
            (_, Some(king), Occupied::Assassin)
                if king.is_royal() && king.colour.serves(draft.side) =>
            {
                return Err(Illegal);
            }
            (Some(on), ..) => on,
        };
        if self.only_tests {
            return Ok(());
        }
        let (mover, unmoved) = (draft.mover, draft.at.unmoved);
        if occupant.is_some() {
            draft.lift(on);
        }
        self.arrive(draft, rebirth, departed, on)?;
        if is_mover {
            draft.mover = Some(on);
        }
        match (occupant, self.occupied) {
            (Some(occupant), Occupied::Volcanic) => {
                let buried = draft.lift(on);
                draft.at.put(on, occupant);
                (draft.mover, draft.at.unmoved) = (mover, unmoved);
                draft.bury(buried, on, false);
                draft.tell(Event::Buried);
            }
            (Some(occupant), Occupied::Parachute) => draft.bury(occupant, on, true),
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn arrive(
        &self,
        draft: &mut Draft,
        rebirth: Rebirth,
        departed: Option<(Unit, Square)>,
        on: Square,
    ) -> Result<(), Illegal> {
        let unit = rebirth.unit;
        draft.place(on, unit);
        draft.tell(match departed {
            Some((was, from)) => Event::Returned { was, from, unit, on },
            None => Event::Added { unit, on },
        });
        if !self.owner_promotes {
            draft.promote(on, rebirth.owner)?;
        }
        if self.is_turncoat {
            draft.recolour(on, !unit.colour);
        }
        for change in &draft.before.rules.on_rebirth {
            change(draft, rebirth.capture.on, on, rebirth.owner);
        }
        let owner = draft.at.unit(on).colour.side().unwrap_or(rebirth.owner);
        if self.target == Target::Cage && !is_caged(draft, on, owner) {
            return Err(Illegal);
        }
        Ok(())
    }
}

const CAGE_DEPTH: u8 = 2;

/// Whether the unit would have no legal move but captures.
fn is_caged(draft: &Draft, on: Square, owner: Side) -> bool {
    let mut at = draft.at.clone();
    at.to_move = owner;
    // Where check itself depends on cages, each level of this test calls for dozens more.
    let before = View { depth_left: draft.before.depth_left.min(CAGE_DEPTH), ..draft.before };
    let answer = before.deeper().map_or(Answer::Undecided, |view| {
        view.of(&at).find_legal(on.into(), |step| !step.captures(), Test::Play)
    });
    draft.before.rules.settle(!answer)
}

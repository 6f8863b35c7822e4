//! A move while it is being played: its step, and then its effects with the choices that they offer.
//! `edits.rs` has the calls by which they change the board.

use super::view::View;
use crate::board::{Castling, Kind, Side, Square, SquareSet, Unit, attacks};
use crate::limits;
use crate::rules::Event;
use crate::rules::fairy::{Choices, Effect, Motion, Ply, Position, Stage, Step};

/// The move cannot be played with these choices.
#[derive(Debug)]
pub(crate) struct Illegal;

pub(crate) struct Draft<'a> {
    /// The position before the move.
    pub(crate) before: View<'a>,
    pub(crate) at: Position,
    pub(crate) side: Side,
    pub(crate) step: Step,
    /// The mover as it set out.
    pub(crate) moving: Unit,
    /// Where the mover is now, if it is still on the board.
    pub(crate) mover: Option<Square>,
    /// Likewise the castling rook, or the other unit of a swap.
    pub(crate) partner: Option<Square>,
    pub(crate) victim: Option<Unit>,
    /// What the mover was promoted to.
    pub(crate) promotion: Option<Kind>,
    /// Where units that are new to the game have been added.
    pub(crate) created: SquareSet,
    /// The mover is going to take a further step, so the move does not end in this position.
    pub(crate) is_unfinished: bool,
    pub(crate) choices: Choices,
    events: Option<&'a mut Vec<Event>>,
}

impl<'a> Draft<'a> {
    #[inline(always)]
    pub(crate) fn new(
        before: View<'a>,
        side: Side,
        ply: Ply,
        events: Option<&'a mut Vec<Event>>,
    ) -> Draft<'a> {
        limits::work(1);
        Draft {
            before,
            at: before.at.clone(),
            side,
            step: ply.step,
            moving: before.at.unit(ply.step.from),
            mover: Some(ply.step.to),
            partner: None,
            victim: None,
            promotion: None,
            created: SquareSet::EMPTY,
            is_unfinished: false,
            choices: Choices::new(ply.choices),
            events,
        }
    }

    /// Makes this a new draft of another ply from the same position.
    #[inline(always)]
    pub(crate) fn restart(&mut self, side: Side, ply: Ply) -> &mut Draft<'a> {
        limits::work(1);
        self.at.copy_from(self.before.at);
        (self.side, self.step, self.choices) = (side, ply.step, Choices::new(ply.choices));
        (self.moving, self.mover) = (self.before.at.unit(ply.step.from), Some(ply.step.to));
        (self.partner, self.victim, self.promotion) = (None, None, None);
        (self.created, self.is_unfinished) = (SquareSet::EMPTY, false);
        self
    }

    /// The draft of a step that has been made without any effect.
    pub(crate) fn of_bare_step(before: View<'a>, side: Side, step: Step) -> Draft<'a> {
        let mut draft = Draft::new(before, side, Ply { step, choices: 0 }, None);
        draft.make_step();
        draft
    }

    /// Plays the step with all its effects.
    #[inline(always)]
    pub(crate) fn play(&mut self) -> Result<(), Illegal> {
        self.play_with_effects(false)
    }

    /// Plays a capture that a check test imagines, to which some effects do not apply.
    #[inline(always)]
    pub(crate) fn play_in_check_test(&mut self) -> Result<(), Illegal> {
        self.play_with_effects(true)
    }

    #[inline(always)]
    fn play_with_effects(&mut self, is_check_test: bool) -> Result<(), Illegal> {
        if self.step.motion.is_special() {
            return self.play_special_move(is_check_test);
        }
        self.make_step();
        for effect in &self.before.rules.effects {
            if (effect.applies_in_check_tests || !is_check_test)
                && (self.victim.is_some() || !effect.captures_only)
            {
                let sides = self.at.sides;
                (effect.apply)(self)?;
                test_assert!(effect.stage != Stage::Judge || sides == self.at.sides);
            }
        }
        Ok(())
    }

    #[cold]
    fn play_special_move(&mut self, is_check_test: bool) -> Result<(), Illegal> {
        let (rules, motion) = (self.before.rules, self.step.motion);
        (self.at.to_move, self.at.passed) = (!self.side, SquareSet::EMPTY);
        (rules.special_moves.iter().find(|it| it.motion == motion).ok_or(Illegal)?.perform)(self)?;
        let applies = |it: &&Effect| {
            (it.applies_in_check_tests || !is_check_test) && it.follows_special_moves
        };
        let mut effects = rules.effects.iter().filter(|it| !it.captures_only).filter(applies);
        effects.try_for_each(|effect| (effect.apply)(self))
    }

    #[inline(always)]
    fn make_step(&mut self) {
        let step @ Step { from, start, to, other, motion, .. } = self.step;
        if let Some(pending_promotion) = step.pending_promotion {
            self.at = self.before.after(pending_promotion);
            self.moving = self.at.unit(from);
            self.tell(Event::Promoted {
                on: pending_promotion.on,
                kind: self.at.kind(pending_promotion.on),
                is_before_step: true,
            });
        }
        let at = &mut self.at;
        (at.to_move, at.passed) = (!self.side, SquareSet::EMPTY);
        if matches!(motion, Motion::Castling | Motion::Swap) {
            return self.move_pair();
        }
        if step.captures() {
            self.victim = Some(at.unit(other));
        } else if motion == Motion::DoubleStep {
            (at.passed, at.ep_pawn, at.ep_side) = (attacks::between(start, to), to, !self.side);
        }
        at.unmoved -= SquareSet::of(from) | start | other;
        at.move_unit(step);
        if self.events.is_some() {
            let unit = self.moving;
            let (victim, en_passant) = (self.victim.map(|_| other), motion == Motion::EnPassant);
            let route = self.before.route(step, self.side);
            self.tell(Event::Moved { unit, route, victim, en_passant });
        }
    }

    fn move_pair(&mut self) {
        let step @ Step { from, start, to, other, .. } = self.step;
        let (unit, partner) = (self.moving, self.at.unit(other));
        let lands_on = if step.motion == Motion::Swap { from } else { step.crossed() };
        self.at.clear(from);
        self.at.clear(other);
        self.at.put(to, unit);
        self.at.put(lands_on, partner);
        self.partner = Some(lands_on);
        if step.motion == Motion::Swap {
            // Popeye names the partner first where a king changes places with another kind.
            let (own, partners) = ((unit.kind, from), (partner.kind, to));
            let is_alike = unit.kind == partner.kind;
            let (one, other) = if is_alike { (own, partners) } else { (partners, own) };
            return self.tell(Event::Swapped { one, other, is_aside: false });
        }
        self.at.unmoved -= SquareSet::of(from) | start | other;
        if self.before.rules.castlings.is_some() {
            return self.tell(Event::Castled { king: unit.kind, from: start, to, partner: None });
        }
        if from != start {
            self.tell(Event::Recalled { unit, from, to: start });
        }
        let corner = Castling::towards(to).corner;
        if other != corner && !self.before.rules.spells_out_castling {
            self.tell(Event::Recalled { unit: partner, from: other, to: corner });
        }
        let partner = self.before.rules.spells_out_castling.then_some((partner, other, lands_on));
        self.tell(Event::Castled { king: unit.kind, from: start, to, partner });
    }

    /// Has the mover take a further step with all its effects, as part of the same move.
    pub(crate) fn go_on(&mut self, step: Step) -> Result<(), Illegal> {
        let told = self.events.as_ref().map_or(0, |it| it.len());
        let (before, events) = (self.before.of(&self.at), self.events.as_deref_mut());
        let mut next = Draft::new(before, self.side, Ply { step, choices: 0 }, events);
        (next.created, next.choices) = (self.created, self.choices);
        let outcome = next.play();
        let Draft { at, mover, partner, promotion, created, choices, .. } = next;
        (self.at, self.mover, self.partner, self.is_unfinished) = (at, mover, partner, false);
        (self.created, self.choices) = (created, choices);
        self.promotion = promotion.or(self.promotion);
        self.tell_as_further_step(told);
        outcome
    }

    /// Tells of something that the mover did before its step.
    pub(crate) fn tell_before_step(&mut self, event: Event) {
        self.tell_as_further_step(0);
        if let Some(events) = &mut self.events {
            events.insert(0, event);
        }
    }

    fn tell_as_further_step(&mut self, index: usize) {
        if let Some(event) = self.events.as_mut().and_then(|events| events.get_mut(index))
            && let Event::Moved { route, victim, en_passant, .. } = *event
        {
            *event = Event::WentOn { route, victim, en_passant };
        }
    }

    /// The squares of the mover and its partner, as far as they are still on the board.
    #[inline(always)]
    pub(crate) fn moved(&self) -> impl Iterator<Item = Square> + use<> {
        self.mover.into_iter().chain(self.partner)
    }

    /// The side that makes the move. See [`View::player_of`].
    pub(crate) fn player(&self) -> Side {
        self.before.player_of(self.side)
    }

    /// The position as it stands.
    #[inline(always)]
    pub(crate) fn view(&self) -> View<'_> {
        self.before.of(&self.at)
    }

    /// Whether `attempt` succeeds, with any of its own choices, on a copy.
    pub(crate) fn has_outcome(&self, attempt: impl Fn(&mut Draft) -> Result<(), Illegal>) -> bool {
        let mut choices = Some(0);
        while let Some(code) = choices {
            limits::work(1);
            let mut copy =
                Draft { at: self.at.clone(), choices: Choices::new(code), events: None, ..*self };
            if attempt(&mut copy).is_ok() {
                return true;
            }
            choices = self.before.next_choices(&copy);
        }
        false
    }

    #[inline]
    pub(crate) fn tell(&mut self, event: Event) {
        if let Some(events) = &mut self.events {
            events.push(event);
        }
    }

    /// Lets the player choose. With nothing to choose from, there is no move.
    pub(crate) fn choose<T: Copy>(&mut self, options: &[T]) -> Result<T, Illegal> {
        if options.is_empty() {
            Err(Illegal)
        } else {
            Ok(options[self.choices.pick(options.len())])
        }
    }

    /// Lets the player choose a square or, if that is allowed, none. A square has the same number
    /// in every position, so that a threat can be known again after a defence.
    pub(crate) fn choose_square(
        &mut self,
        among: SquareSet,
        or_none: bool,
    ) -> Result<Option<Square>, Illegal> {
        // That numbering takes six bits, so a move with many choices goes on with a shorter one.
        if self.choices.is_half_full() {
            let squares = among.into_iter().map(Some).chain(or_none.then_some(None));
            return self.choose(&squares.collect::<Vec<_>>());
        }
        let allowed = u128::from(among.0) | u128::from(or_none) << 64;
        let index = self.choices.pick_among(allowed, 65).ok_or(Illegal)?;
        Ok((index < 64).then(|| Square::from_index(index as u8)))
    }

    /// The mover, unless it is gone or has only changed places with another unit.
    pub(crate) fn traveller(&self) -> Option<Square> {
        self.mover.filter(|_| self.step.motion != Motion::Swap)
    }

    /// The mover, unless it is royal or gone.
    pub(crate) fn non_royal_mover(&self) -> Option<Square> {
        self.mover.filter(|_| !self.moving.is_royal())
    }
}

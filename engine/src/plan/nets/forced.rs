//! The nets of a forced mate, as it ends a helpselfmate or a series selfmate.
//!
//! Say that Black is forced to mate. The net then describes the position *before* Black's last move,
//! and is made in three parts:
//!
//! 1. Black's king is caught. Either it is in check, or Black is in zugzwang: each of its units is
//!    captured, or has no move but those that may give check. And either the king has no move, or
//!    it has one, which must then be a mate.
//! 2. One legal move of Black's is chosen. It is the king's if that has one, and has to lift a check.
//! 3. That move is played on the net, which is then completed as a mate of White's king. The units
//!    that this adds stand on the same squares before the move and after it.
//!
//! Castling need not be tried. Where it is legal, so is the king's step to the square that it
//! crosses, and any legal move will do for the second part. Rules that forbid that step, such as Grid
//! chess, get no such nets.

use smallvec::SmallVec;

use super::immobility::Lines;
use super::moves::Moves;
use super::net::{Ending, Net};
use super::weaver::{Stop, Weaver, Woven};
use crate::board::{Side, Square, SquareSet};
use crate::plan::forms::Placement;
use crate::rules::fairy::walks::Route;
use crate::rules::fairy::{Motion, Step};

/// The units that a move puts on the board: the mover, and perhaps a victim that is reborn.
type Outcome = SmallVec<[Placement; 2]>;

impl Weaver<'_> {
    /// Keeps a side's king off the squares on which it could not be mated even by free play, which
    /// is much quicker to find out. The budget includes the last move.
    pub(super) fn exclude_safe_squares(&mut self, side: Side, budget: Moves) -> Woven {
        // Otherwise the last move might capture the king, and have it reborn elsewhere.
        if !self.tables.certainty.has_sure_checks {
            return Ok(());
        }
        let blank = self.blank(Ending::Mate, side, budget);
        for prospect in self.kings(side) {
            for on in self.options(&blank, prospect) {
                let net = self.with(&blank, prospect, on);
                if !self.has_net(|weaver| weaver.place_checker(&net, SquareSet::ALL))? {
                    self.exclude(prospect, on.into());
                }
            }
        }
        Ok(())
    }

    /// Tries every last move of the king or, once that has none, of any other unit.
    pub(super) fn add_last_move(&mut self, net: &Net, is_check: bool, king_moves: bool) -> Woven {
        if !king_moves {
            return self.moves_of_others(net);
        }
        self.moves_of(net, net.king(), SquareSet::ALL, self.lines_to_other_king(net))?;
        // Most zugzwangs leave no unit that could mate, and then the flights need not be covered.
        if is_check || self.has_net(|weaver| weaver.moves_of_others(net))? {
            self.visit(&Net { ending: Ending::Forced { is_check, king_moves: false }, ..*net })?;
        }
        Ok(())
    }

    /// Tries every last move of a unit other than the king, be it in the net or a further one.
    fn moves_of_others(&mut self, net: &Net) -> Woven {
        let mut lifting = SquareSet::ALL;
        if net.ending.is_check() {
            // A move lifts a check only by changing one of these squares.
            let decisive = |on| self.tables.forms.get(self.placed(on).form).decisive;
            let checkers = (net.checking & net.attackers()).into_iter();
            lifting = checkers.fold(net.checking | net.clear, |all, on| all | decisive(on));
        }
        let lines = self.lines_to_other_king(net);
        net.defenders()
            .into_iter()
            .try_for_each(|from| self.moves_of(net, from, lifting, lines))?;
        for prospect in 0..self.prospects.len() {
            if self.prospects[prospect].sights[net.side].is_some() {
                for from in self.options(net, prospect) {
                    let next = self.with(net, prospect, from);
                    self.moves_of(&next, from, lifting, lines)?;
                }
            }
        }
        Ok(())
    }

    /// The other king's square and the lines to it, if it is placed.
    fn lines_to_other_king(&self, net: &Net) -> Option<(Square, Lines)> {
        net.kings[!net.side].map(|king| (king, self.lines(net, !net.side)))
    }

    /// Tries the moves of one placed unit that could change one of the `lifting` squares, and that
    /// could give check.
    fn moves_of(
        &mut self,
        net: &Net,
        from: Square,
        lifting: SquareSet,
        other_king: Option<(Square, Lines)>,
    ) -> Woven {
        let (tables, side, mover) = (self.tables, net.side, self.placed(from));
        let routes = tables.routes(side, mover.form);
        let lifting = if lifting.contains(from) { SquareSet::ALL } else { lifting };
        let is_pawn = tables.forms.get(mover.form).unit.kind.is_pawn();
        let checking = match other_king.filter(|(_, lines)| !lines.left.contains(from)) {
            Some((king, lines)) if !is_pawn => routes.sight.towards(king) | lines.entered,
            _ => SquareSet::ALL,
        };
        let arrivals = routes.possible_arrivals(from) & tables.allowed(side, from);
        for to in (arrivals & lifting & checking) - net.occupied {
            for route in routes.quietly_to(from, to) {
                let Some(next) = Weaver::with_route(net, &route) else { continue };
                for &form in tables.forms_on_arrival(side, &mover, to) {
                    self.play(&next, from.into(), &[Placement { form, on: to }])?;
                }
            }
        }
        let has_far_effects = tables.forms.get(mover.form).far_effects.meets(lifting);
        let may_lift =
            |step: &Step| has_far_effects || lifting.meets(SquareSet::of(step.other) | step.to);
        let may_check = |step: &Step| {
            !tables.has_plain_captures() || step.other != step.to || checking.contains(step.to)
        };
        let en_passant = tables.en_passant(side, mover).map(|step| (step, None));
        let captures =
            routes.victims(from).into_iter().flat_map(|victim| routes.against(from, victim));
        let step =
            |it: &Route| Step { other: it.victim, ..Step::new(Motion::Capture, from, it.to) };
        for (step, route) in captures
            .map(|it| (step(it), Some(it)))
            .chain(en_passant)
            .filter(|it| may_lift(&it.0) && may_check(&it.0))
        {
            if net.units[!side].contains(step.other) {
                self.capture(net, step, route)?;
                continue;
            }
            for prospect in 0..self.prospects.len() {
                if self.prospects[prospect].sights[!side].is_some()
                    && self.options(net, prospect).contains(step.other)
                {
                    let next = self.with(net, prospect, step.other);
                    self.capture(&next, step, route)?;
                }
            }
        }
        Ok(())
    }

    /// The net with the route open, if it can be.
    #[inline(always)]
    fn with_route(net: &Net, route: &Route) -> Option<Net> {
        let next = Net { clear: net.clear | route.clear, ..*net };
        next.with_hurdles(route.hurdles - net.occupied).filter(|_| !route.clear.meets(net.occupied))
    }

    /// Tries every outcome of a capture whose two units are placed.
    fn capture(&mut self, net: &Net, step: Step, route: Option<&Route>) -> Woven {
        let Some(net) = route.map_or(Some(*net), |it| Weaver::with_route(net, it)) else {
            return Ok(());
        };
        let forms = &self.tables.forms;
        let units = [step.from, step.other].map(|on| forms.get(self.placed(on).form).unit);
        let kings = units.iter().filter(|it| it.is_royal()).count();
        let mut outcomes = SmallVec::<[Option<Outcome>; 4]>::new();
        self.board.play((net.side, step), units, None, |draft| {
            let placement = |on| Some(Placement { form: forms.find(draft.at.unit(on))?, on });
            if draft.at.royals.len() as usize >= kings {
                outcomes.push(draft.at.units().into_iter().map(placement).collect());
            }
        });
        let (vacated, sure) = (SquareSet::of(step.from) | step.other, SquareSet::of(step.to));
        for arrivals in outcomes {
            // The tables lack a form only for a capture that some rule forbids anyway. Rather than
            // rely on that, the planner gives up.
            let arrivals = arrivals.ok_or(Stop::TooMany)?;
            // A unit that an effect sends to another square is lost if that is occupied.
            let may_be_lost = |it: &Placement| {
                !(vacated | sure).contains(it.on) && !forms.get(it.form).unit.is_royal()
            };
            for lost in 0..1_u32 << arrivals.len() {
                let is_lost = |index: usize| lost >> index & 1 != 0;
                if arrivals.iter().enumerate().all(|(index, it)| !is_lost(index) || may_be_lost(it))
                {
                    let kept = arrivals.iter().enumerate().filter(|(index, _)| !is_lost(*index));
                    self.play(&net, vacated, &kept.map(|(_, it)| *it).collect::<Outcome>())?;
                }
            }
        }
        Ok(())
    }

    /// Plays the last move on the net, and completes the result as a mate of the other king.
    fn play(&mut self, net: &Net, vacated: SquareSet, arrivals: &[Placement]) -> Woven {
        let filled: SquareSet = arrivals.iter().map(|it| it.on).collect();
        if filled.meets(net.occupied - vacated) {
            return Ok(());
        }
        self.spend()?;
        let forms_before = self.forms;
        let mut next = Net {
            ending: Ending::Mate,
            side: !net.side,
            occupied: (net.occupied - vacated) | filled,
            clear: (net.clear | vacated) - filled,
            ..*net
        };
        next.units.0.iter_mut().for_each(|units| *units -= vacated);
        for &Placement { form, on } in arrivals {
            let unit = self.tables.forms.get(form).unit;
            self.forms[on.index()] = form;
            for side in [net.side, !net.side].into_iter().filter(|&side| unit.colour.serves(side)) {
                next.units[side] |= on;
                next.kings[side] = unit.is_royal().then_some(on).or(next.kings[side]);
            }
        }
        let changed = vacated | filled;
        self.place_king(&next, next.side, &mut |weaver, net| weaver.place_checker(net, changed))?;
        self.forms = forms_before;
        Ok(())
    }
}

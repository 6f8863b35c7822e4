//! Lists the forms that units can take, and the moves that lead from one placement to another.
//!
//! All of it is read from the rules. A walk's table of routes says where a unit can go, and
//! [`TwoUnits`] shows what a capture does beyond that. Hurdles and victims are taken to be wherever
//! they are wanted, and nothing is ever in the way. So every real move is among those listed.

use super::powers::Reach;
use crate::board::{BySide, Castling, Colour, Side, Square, SquareSet, Traits, Unit};
use crate::rules::fairy::walks::{Routes, Sight};
use crate::rules::fairy::{CaptureRules, Guarantees, Rules, Step, TwoUnits, View};

/// A game with more forms is not planned.
pub(super) const MOST_FORMS: usize = 40;

/// Whether a side moves only its own units on a flat board, captures only enemies, and promotes and
/// castles as usual. The forms describe no other rules.
pub(super) fn has_usual_moves(rules: &Rules) -> bool {
    const USUAL_MOVES: Guarantees = Guarantees::MOVES_OWN_UNITS
        .union(Guarantees::CAPTURES_ONLY_ENEMIES)
        .union(Guarantees::PROMOTES_AT_ONCE)
        .union(Guarantees::USUAL_PROMOTION)
        .union(Guarantees::USUAL_CASTLING)
        .union(Guarantees::FLAT_BOARD);
    rules.guarantee(USUAL_MOVES) && rules.promotions.chooser.is_none() && rules.model.is_none()
}

/// What a unit can be: a colour, a kind and the traits that matter. A white pawn has five forms,
/// and under Andernach chess ten.
pub(super) struct Form {
    pub(super) unit: Unit,
    /// Its routes when each side moves it.
    pub(super) routes: [&'static Routes; 2],
    /// This takes the place of its routes, if a rule gives it other powers.
    pub(super) reach: BySide<Option<Box<Reach>>>,
    pub(super) links: Vec<Link>,
    /// What it may leave behind when each side moves it.
    pub(super) leaves: BySide<Option<Left>>,
    /// The squares beside its route that may decide whether it gives check. Under Anticirce, those
    /// are the squares on which it is reborn.
    pub(super) decisive: SquareSet,
    /// The squares on which its captures may put a unit, besides those of the capture itself.
    pub(super) far_effects: SquareSet,
    /// The captures en passant that it could make for each side.
    pub(super) en_passant: BySide<Vec<Step>>,
}

impl Form {
    #[inline(always)]
    pub(super) fn sight(&self, side: Side) -> &Sight {
        self.reach[side].as_ref().map_or(&self.routes[side as usize].sight, |it| &it.sight)
    }

    /// Where a step might end, on some board.
    #[inline(always)]
    pub(super) fn possible_arrivals(&self, side: Side, from: Square) -> SquareSet {
        match &self.reach[side] {
            Some(reach) => reach.arrivals[from.index()],
            None => self.routes[side as usize].possible_arrivals(from),
        }
    }
}

/// The form of a new unit that another leaves behind, and the squares on which it does.
#[derive(Clone, Copy)]
pub(super) struct Left {
    pub(super) form: u8,
    pub(super) squares: SquareSet,
}

/// A form on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Placement {
    pub(super) form: u8,
    pub(super) on: Square,
}

/// The ways in which one half move leads from a form to the same form or another.
pub(super) struct Link {
    pub(super) form: u8,
    /// The side whose move it is. It is `None` where the move is another unit's, as for a victim
    /// that is reborn or a rook that castles.
    pub(super) payer: Option<Side>,
    /// The arrival squares for each departure square.
    pub(super) arrivals: [SquareSet; 64],
    /// Those that a castling or a quiet step of the form's own walk leads to.
    pub(super) quiet_arrivals: [SquareSet; 64],
}

impl Link {
    #[inline(always)]
    pub(super) fn arrivals_from(&self, squares: SquareSet) -> SquareSet {
        squares.into_iter().fold(SquareSet::EMPTY, |all, on| all | self.arrivals[on.index()])
    }
}

pub(super) struct Forms {
    pub(super) list: Vec<Form>,
    pub(super) capture_rules: CaptureRules,
    /// Whether a capturer may leave the board, as a kamikaze does, or one whose rebirth fails.
    pub(super) has_vanishing: bool,
    /// Whether the squares that a move vacates may become holes.
    pub(super) leave_holes: bool,
    /// The units of this side stay on their squares, and can be captured only there.
    passive_side: Option<Side>,
}

impl Forms {
    /// Returns `None` if there are too many forms, or if some real move might not be listed.
    pub(super) fn of(view: View, capture_rules: CaptureRules) -> Option<Forms> {
        Forms::with_idle_side(view, capture_rules, None)
    }

    /// Like [`Forms::of`], for a series in which one side makes no move, or only the last.
    pub(super) fn with_idle_side(
        view: View,
        capture_rules: CaptureRules,
        idle_side: Option<Side>,
    ) -> Option<Forms> {
        let (rules, sides) = (view.rules, view.at.sides);
        let stays_put = rules.guarantee(Guarantees::KEEPS_THE_BOARD | Guarantees::KEEPS_POWERS)
            && !sides[Side::White].meets(sides[Side::Black]);
        let mut forms = Forms {
            list: vec![],
            capture_rules,
            has_vanishing: false,
            leave_holes: false,
            passive_side: idle_side.filter(|_| stays_put),
        };
        let mut effects = rules.effects.iter().filter(|it| !it.is_promotion);
        let leaves_behind = effects.any(|it| it.gives(Guarantees::ONLY_LEAVES_BEHIND));
        for on in view.at.units() {
            forms.number(view, view.at.unit(on))?;
        }
        let mut board = TwoUnits::new(view.rules, view.at);
        let mut next = 0;
        while usize::from(next) < forms.list.len() {
            forms.link_steps(view, next)?;
            if capture_rules == CaptureRules::Fairy || view.at.unmoved.any() {
                forms.link_castlings(view, next);
            }
            if leaves_behind {
                forms.find_what_is_left(view, &mut board, next)?;
            }
            for earlier in 0..=next {
                forms.link_captures(view, &mut board, [next, earlier])?;
                if earlier != next {
                    forms.link_captures(view, &mut board, [earlier, next])?;
                }
            }
            next += 1;
        }
        Some(forms)
    }

    /// Whether the walk of some form needs a hurdle.
    pub(super) fn need_hurdles(&self) -> bool {
        self.list.iter().flat_map(|it| it.routes).any(Routes::needs_hurdles)
    }

    #[inline(always)]
    pub(super) fn get(&self, form: u8) -> &Form {
        &self.list[usize::from(form)]
    }

    /// The form itself, and then all that a unit of it can become.
    pub(super) fn later_forms(&self, form: u8) -> Vec<u8> {
        let (mut later, mut next) = (vec![form], 0);
        while let Some(&form) = later.get(next) {
            for link in &self.get(form).links {
                later.extend((!later.contains(&link.form)).then_some(link.form));
            }
            next += 1;
        }
        later
    }

    /// The number of a unit's form.
    #[inline(always)]
    pub(super) fn find(&self, unit: Unit) -> Option<u8> {
        let unit = self.without_idle_traits(unit);
        self.list.iter().position(|it| it.unit == unit).map(|form| form as u8)
    }

    /// Where captures are plain, no trait but royalty bears on where a unit can get to. The others
    /// may also change with any move.
    #[inline(always)]
    fn without_idle_traits(&self, unit: Unit) -> Unit {
        match self.capture_rules {
            CaptureRules::Fairy => unit,
            CaptureRules::Plain if unit.is_royal() => Unit { traits: Traits::ROYAL, ..unit },
            CaptureRules::Plain => Unit { traits: Traits::NONE, ..unit },
        }
    }

    /// Like [`Forms::find`], but adds a form that is new.
    fn number(&mut self, view: View, unit: Unit) -> Option<u8> {
        if let Some(form) = self.find(unit) {
            return Some(form);
        }
        let routes = Side::BOTH.map(|side| view.routes(unit.kind, side));
        let is_listed = unit.kind.halves().is_none() && !routes[0].roams();
        let is_odd_king =
            unit.is_royal() && (unit.kind.is_pawn() || unit.colour == Colour::Neutral);
        if !is_listed || is_odd_king || self.list.len() == MOST_FORMS {
            return None;
        }
        let unit = self.without_idle_traits(unit);
        let reach = BySide(Side::BOTH.map(|side| Reach::of(view, unit, side).map(Box::new)));
        let (links, leaves, decisive, far_effects, en_passant) = Default::default();
        self.list.push(Form {
            unit,
            routes,
            reach,
            links,
            leaves,
            decisive,
            far_effects,
            en_passant,
        });
        Some(self.list.len() as u8 - 1)
    }

    fn link(&mut self, from: Placement, to: Placement, payer: Option<Side>, is_quiet: bool) {
        let links = &mut self.list[usize::from(from.form)].links;
        let index = links.iter().position(|it| (it.form, it.payer) == (to.form, payer));
        let none = [SquareSet::EMPTY; 64];
        let link = match index {
            Some(index) => &mut links[index],
            None => {
                links.push_mut(Link { form: to.form, payer, arrivals: none, quiet_arrivals: none })
            }
        };
        link.arrivals[from.on.index()] |= to.on;
        if is_quiet {
            link.quiet_arrivals[from.on.index()] |= to.on;
        }
    }

    /// Links the steps that have no effect but a promotion.
    fn link_steps(&mut self, view: View, form: u8) -> Option<()> {
        let (rules, &Form { unit, routes, .. }) = (view.rules, self.get(form));
        for side in Side::BOTH.into_iter().filter(|&side| unit.colour.serves(side)) {
            let routes = routes[side as usize];
            for on in Square::all() {
                let allowed = rules.geometry[side][on.index()] - view.at.holes;
                for to in self.get(form).possible_arrivals(side, on) & allowed {
                    let is_quiet = routes.quietly_to(on, to).next().is_some();
                    let has_victim = || {
                        let victims = (routes.victims(on) & view.at.sides[!side]).into_iter();
                        victims.flat_map(|victim| routes.against(on, victim)).any(|it| it.to == to)
                    };
                    let may_capture = self.capture_rules == CaptureRules::Plain
                        && (self.passive_side != Some(!side) || has_victim());
                    if !may_capture && !is_quiet {
                        continue;
                    }
                    let kinds = match rules.promotions.is_due(unit, to, side) {
                        true => rules.promotions.open_to(unit.kind),
                        false => &[unit.kind][..],
                    };
                    for &kind in kinds {
                        let arriving = self.number(view, Unit { kind, ..unit })?;
                        let to = Placement { form: arriving, on: to };
                        self.link(Placement { form, on }, to, Some(side), is_quiet);
                    }
                }
            }
        }
        Some(())
    }

    /// Returns `None` if the form leaves different units on different squares.
    fn find_what_is_left(&mut self, view: View, board: &mut TwoUnits, form: u8) -> Option<()> {
        let unit = self.get(form).unit;
        for side in Side::BOTH.into_iter().filter(|&side| unit.colour.serves(side)) {
            for from in Square::all() {
                match board.left_behind(side, unit, from) {
                    Some(Some(newcomer)) if newcomer.is_royal() => return None,
                    Some(Some(newcomer)) => {
                        let new = Left { form: self.number(view, newcomer)?, squares: from.into() };
                        let known = self.list[usize::from(form)].leaves[side].get_or_insert(new);
                        known.squares |= (known.form == new.form).then_some(from)?;
                    }
                    Some(None) => self.leave_holes = true,
                    None => {}
                }
            }
        }
        Some(())
    }

    fn link_castlings(&mut self, view: View, form: u8) {
        let (unit, placed) = (self.get(form).unit, |on| Placement { form, on });
        for side in Side::BOTH.into_iter().filter(|&side| unit.colour.serves(side)) {
            for Castling { king, corner, crossed, to } in Castling::on_rank(side.rank(0)) {
                if unit.kind.is_king() {
                    self.link(placed(king), placed(to), Some(side), true);
                } else if unit.kind == view.rules.array.rook {
                    self.link(placed(corner), placed(crossed), None, true);
                }
            }
        }
    }

    /// Links what becomes of both units whenever one form captures the other. Plain captures have
    /// been linked as steps already.
    fn link_captures(&mut self, view: View, board: &mut TwoUnits, forms: [u8; 2]) -> Option<()> {
        let units @ [capturer, victim] = forms.map(|form| self.get(form).unit);
        if victim.is_royal() && view.rules.guarantee(Guarantees::LEAVES_CHECK_ALONE) {
            return Some(());
        }
        let can_capture =
            |side: &Side| capturer.colour.serves(*side) && victim.colour.serves(!*side);
        let kings = units.iter().filter(|it| it.is_royal()).count();
        let mut outcomes = vec![];
        for side in Side::BOTH.into_iter().filter(can_capture) {
            let en_passant = board.captures_en_passant(side, capturer, victim);
            let known = &mut self.list[usize::from(forms[0])].en_passant[side];
            en_passant
                .iter()
                .for_each(|step| known.extend((!known.contains(step)).then_some(*step)));
            if self.capture_rules == CaptureRules::Plain {
                continue;
            }
            let mut steps = board.captures(side, capturer);
            steps.extend(en_passant);
            if self.passive_side == Some(!side) {
                let stands_on = |on| view.at.units().contains(on) && view.at.unit(on) == victim;
                steps.retain(|step| stands_on(step.other));
            }
            for step in steps {
                let mut changed = SquareSet::EMPTY;
                board.play((side, step), units, None, |draft| {
                    changed |= draft.at.units() - step.from - step.to - step.other;
                    let allowed = view.rules.geometry[side][step.from.index()];
                    if draft.at.royals.len() as usize >= kings && allowed.contains(draft.step.to) {
                        self.has_vanishing |= draft.mover != Some(draft.step.to);
                        let outcome = |on| (draft.mover == Some(on), on, draft.at.unit(on));
                        outcomes.extend(draft.at.units().into_iter().map(outcome));
                    }
                });
                let form = &mut self.list[usize::from(forms[0])];
                form.far_effects |= changed;
                if victim.is_royal() {
                    form.decisive |= changed;
                }
                for (is_capturer, on, unit) in outcomes.drain(..) {
                    let to = Placement { form: self.number(view, unit)?, on };
                    let (from, payer) = match is_capturer {
                        true => (Placement { form: forms[0], on: step.from }, Some(side)),
                        false => (Placement { form: forms[1], on: step.other }, None),
                    };
                    self.link(from, to, payer, false);
                }
            }
        }
        Some(())
    }
}

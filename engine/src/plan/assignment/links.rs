//! Where one half move can bring a unit, and the guarantees without which that is not known.
//!
//! [`Forms`] reads this from the walks and from what captures do. Nothing is ever in the way, so a
//! rule may let units pass through each other. Where a rule gives units other powers, they are taken
//! to get anywhere in one move.

use crate::board::{Castling, Key, Kind, Side, Square, SquareSet, Unit};
use crate::plan::forms::{Form, Forms};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::fairy::{CaptureRules, Guarantees, Rules};
use crate::rules::{Describe, Game};

/// A move must be a step of one of the side's own units, or an orthodox castling.
const USUAL_MOVES: Guarantees = Guarantees::MOVES_OWN_UNITS
    .union(Guarantees::CAPTURES_ONLY_ENEMIES)
    .union(Guarantees::PROMOTES_AT_ONCE)
    .union(Guarantees::USUAL_PROMOTION)
    .union(Guarantees::USUAL_CASTLING)
    .union(Guarantees::FLAT_BOARD)
    .union(Guarantees::ENDS_AT_THE_DIAGRAM);

/// The number of a form times 64, plus that of a square.
pub(super) type Place = u16;

pub(super) fn square_of(place: Place) -> Square {
    Square::from_index((place % 64) as u8)
}

/// The side under which a unit is counted.
#[inline(always)]
pub(super) fn owner(unit: Unit) -> Side {
    unit.colour.side().unwrap_or(Side::White)
}

/// What may still happen to a unit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Allowed {
    /// Whether it may capture.
    pub(super) captures: bool,
    /// The squares on which it may be captured and then reborn.
    pub(super) rebirths: SquareSet,
}

impl Allowed {
    pub(super) const ALL: Allowed = Allowed { captures: true, rebirths: SquareSet::ALL };
}

/// Where one half move can bring a unit from one place, in one form.
pub(super) struct Link {
    /// The place of that form on a1.
    first: Place,
    /// The side that moves the unit. It is `None` for a victim, and for a rook that castles.
    pub(super) mover: Option<Side>,
    /// The squares that it can get to without any capture.
    quietly: SquareSet,
    by_capture: SquareSet,
}

impl Link {
    #[inline(always)]
    pub(super) fn places(&self, from: Place, allowed: Allowed) -> impl Iterator<Item = Place> {
        let may_capture = if self.mover.is_some() {
            allowed.captures
        } else {
            allowed.rebirths.contains(square_of(from))
        };
        let squares = if may_capture { self.quietly | self.by_capture } else { self.quietly };
        squares.into_iter().map(|to| self.first + to.index() as Place)
    }
}

pub(crate) struct Links {
    forms: Forms,
    by_place: Vec<Vec<Link>>,
    keys: Vec<Key>,
    /// The units of the task's final diagram.
    pub(crate) diagram: Vec<(Square, Unit)>,
    /// No unit is neutral or changes its colour.
    pub(super) has_separate_sides: bool,
    pub(super) has_rebirths: bool,
    /// Besides that the sides are separate, and [`Links::victims`] can be used.
    pub(super) confines_rebirths: bool,
    /// No unit leaves the board except by being captured.
    pub(super) loses_only_victims: bool,
}

/// How the planner has to read captures, or `None` if it cannot follow these rules.
fn capture_rules(rules: &Rules) -> Option<CaptureRules> {
    if !rules.guarantee(USUAL_MOVES)
        || rules.promotions.chooser.is_some()
        || rules.model.is_some()
        || !rules.pending_effects.is_empty()
    {
        None
    } else if rules.guarantee(Guarantees::AT_MOST_REMOVES_UNITS | Guarantees::ADDS_NO_STEPS) {
        Some(CaptureRules::Plain)
    } else {
        rules
            .capture_rules()
            .filter(|_| rules.guarantee(Guarantees::KEEPS_POWERS | Guarantees::USUAL_KINGS))
    }
}

impl Links {
    /// Returns `None` unless the task's rules guarantee what the planner needs.
    pub(crate) fn of(task: &Task) -> Option<Links> {
        let game = task.fairy_game(Prunings::default()).ok()?;
        let (rules, start) = (&game.rules, game.set_up(&task.setup));
        let forms = Forms::of(game.view(&start), capture_rules(rules)?)?;
        let mut by_place = vec![];
        for form in &forms.list {
            for from in Square::all() {
                by_place.push(links_from(rules, &forms, form, from)?);
            }
        }
        let keeps_colour = |form: &Form| {
            let is_same = |it: u8| forms.get(it).unit.colour == form.unit.colour;
            form.unit.colour.side().is_some() && form.links.iter().all(|it| is_same(it.form))
        };
        let has_separate_sides = forms.list.iter().all(keeps_colour);
        let has_rebirths =
            by_place.iter().flatten().any(|it| it.mover.is_none() && it.by_capture.any());
        let is_known = |form: &Form| {
            form.unit.kind == Kind::PAWN
                || form.routes.iter().all(|it| it.captures_where_it_lands())
        };
        let lands_on_victims =
            !forms.has_vanishing && rules.extra_steps.is_empty() && forms.list.iter().all(is_known);
        Some(Links {
            keys: (0..by_place.len() as u64).map(|place| Key::START.with(place)).collect(),
            diagram: game
                .units(&game.depict(task.destination.clone()?, task.setup.to_move))
                .collect(),
            has_separate_sides,
            has_rebirths,
            confines_rebirths: has_rebirths && has_separate_sides && lands_on_victims,
            loses_only_victims: rules.capture_rules().is_some() && !forms.has_vanishing,
            forms,
            by_place,
        })
    }

    pub(super) fn bytes(&self) -> usize {
        // A link is also part of a form, and its list may be half empty.
        let links: usize = self.by_place.iter().map(|it| it.len() + 1).sum();
        4 * links * size_of::<Link>()
    }

    pub(super) fn places(&self) -> std::ops::Range<Place> {
        0..self.by_place.len() as Place
    }

    pub(super) fn place(&self, unit: Unit, on: Square) -> Option<Place> {
        Some(Place::from(self.forms.find(unit)?) * 64 + on.index() as Place)
    }

    pub(super) fn unit(&self, place: Place) -> Unit {
        self.forms.get((place / 64) as u8).unit
    }

    #[inline(always)]
    pub(super) fn key(&self, place: Place) -> Key {
        self.keys[usize::from(place)]
    }

    #[inline(always)]
    pub(super) fn from(&self, place: Place) -> &[Link] {
        &self.by_place[usize::from(place)]
    }

    /// The squares on which a victim could stand, if a unit moves from a place to a square.
    pub(super) fn victims(&self, side: Side, from: Place, to: Square) -> SquareSet {
        let (form, from) = (self.forms.get((from / 64) as u8), square_of(from));
        let en_passant = form.en_passant[side].iter().filter(|it| (it.from, it.to) == (from, to));
        en_passant.fold(form.routes[side as usize].victims(from) & to, |all, it| all | it.other)
    }
}

/// Returns `None` if a unit could promote to a form that is not listed.
fn links_from(rules: &Rules, forms: &Forms, form: &Form, from: Square) -> Option<Vec<Link>> {
    let (unit, mut links) = (form.unit, vec![]);
    let first = |form: u8| Place::from(form) * 64;
    let castlings = || Side::BOTH.into_iter().flat_map(|side| Castling::on_rank(side.rank(0)));
    for link in form.links.iter().filter(|it| it.arrivals[from.index()].any()) {
        let arrivals = link.arrivals[from.index()];
        let is_quiet = |&to: &Square| match link.payer {
            Some(side) => {
                form.routes[side as usize].quietly_to(from, to).next().is_some()
                    || unit.kind.is_king() && castlings().any(|it| (it.king, it.to) == (from, to))
            }
            None => castlings().any(|it| (it.corner, it.crossed) == (from, to)),
        };
        let quietly = arrivals.into_iter().filter(is_quiet).collect();
        links.push(Link {
            first: first(link.form),
            mover: link.payer,
            quietly,
            by_capture: arrivals - quietly,
        });
    }
    let keeps_powers = rules.guarantee(Guarantees::CHANGES_ONLY_ROYAL_POWERS) && !unit.is_royal();
    let moves_as_usual = keeps_powers || rules.guarantee(Guarantees::MOVES_QUIETLY_BY_OWN_WALK);
    let captures_as_usual = keeps_powers
        || rules.guarantee(Guarantees::OBSERVES_BY_OWN_WALK)
            && rules.powers.iter().all(|it| it.relocation.is_none());
    if !moves_as_usual || !captures_as_usual {
        let quietly = if moves_as_usual { SquareSet::EMPTY } else { SquareSet::ALL };
        let promotions =
            if unit.kind.is_pawn() { rules.promotions.open_to(unit.kind) } else { &[] };
        for side in Side::BOTH.into_iter().filter(|&side| unit.colour.serves(side)) {
            for &kind in promotions.iter().chain([&unit.kind]) {
                let first = first(forms.find(Unit { kind, ..unit })?);
                links.push(Link { first, mover: Some(side), quietly, by_capture: !quietly });
            }
        }
    }
    Some(links)
}

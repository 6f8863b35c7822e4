//! Where one half move can bring a unit, and the guarantees without which that is not known.
//!
//! [`Forms`] reads this from the walks and from what captures do. Nothing is ever in the way, so a
//! rule may let units pass through each other. What the forms do not show is allowed for generously:
//!
//! - Where a rule gives units other powers or further steps, they get anywhere in one move.
//! - Where a rule recolours units, as Masand does, they change colour at any time and at no cost.
//! - Where kings castle with distant rooks, the king's move is counted and the rook's is not.

use crate::board::{Colour, Key, Kind, Side, Square, SquareSet, Unit, attacks};
use crate::plan::forms::{Form, Forms, has_usual_moves};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::fairy::{CaptureRules, Guarantees, Rules};
use crate::rules::{Describe, Game};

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
    /// See [`Rules::emptied_only_by_leaving`].
    pub(super) emptied_by_leaving: SquareSet,
}

/// How the planner has to read captures, or `None` if it cannot follow these rules.
fn capture_rules(rules: &Rules) -> Option<CaptureRules> {
    use Guarantees as G;
    if !has_usual_moves(rules)
        || !rules.guarantee(G::ENDS_AT_THE_DIAGRAM)
        || !rules.pending_effects.is_empty()
    {
        return None;
    }
    let has_known_steps = rules.guarantee(G::ADDS_ONLY_PLAIN_STEPS)
        || rules.guarantee(G::ADDS_ONLY_CASTLINGS_WITH_ROOKS);
    let plain_if =
        |effects| (has_known_steps && rules.guarantee(effects)).then_some(CaptureRules::Plain);
    let tried_out =
        || rules.capture_rules().filter(|_| rules.guarantee(G::KEEPS_POWERS | G::USUAL_KINGS));
    plain_if(G::AT_MOST_REMOVES_UNITS)
        .or_else(tried_out)
        .or_else(|| plain_if(G::AT_MOST_RECOLOURS_UNITS))
}

impl Links {
    /// Returns `None` unless the task's rules guarantee what the planner needs.
    pub(crate) fn of(task: &Task) -> Option<Links> {
        let game = task.fairy_game(Prunings::default()).ok()?;
        let (rules, start) = (&game.rules, game.set_up(&task.setup));
        let forms = Forms::of(game.view(&start), capture_rules(rules)?)?;
        // A rook that changes its colour may gain a right to castle, which the forms would not show.
        let recolours = forms.capture_rules == CaptureRules::Plain
            && !rules.guarantee(Guarantees::AT_MOST_REMOVES_UNITS);
        if recolours && start.unmoved.is_empty() {
            return None;
        }
        let mut by_place = vec![];
        for form in &forms.list {
            for from in Square::all() {
                by_place.push(links_from(rules, &forms, form, from)?);
            }
        }
        let colour = |place: usize| forms.list[place / 64].unit.colour;
        let keeps_colour = |(place, links): (usize, &Vec<Link>)| {
            colour(place).side().is_some()
                && links.iter().all(|it| colour(it.first.into()) == colour(place))
        };
        let has_separate_sides = by_place.iter().enumerate().all(keeps_colour);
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
            emptied_by_leaving: rules.emptied_only_by_leaving(),
            has_separate_sides,
            has_rebirths,
            confines_rebirths: has_rebirths && has_separate_sides && lands_on_victims,
            loses_only_victims: match forms.capture_rules {
                CaptureRules::Plain => rules.guarantee(Guarantees::EMPTIES_NO_SQUARE),
                CaptureRules::Fairy => !forms.has_vanishing,
            },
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

impl Link {
    fn quiet(form: u8, mover: Option<Side>, quietly: SquareSet) -> Link {
        Link { first: Place::from(form) * 64, mover, quietly, by_capture: SquareSet::EMPTY }
    }
}

/// Returns `None` if a unit could take a form that is not listed.
fn links_from(rules: &Rules, forms: &Forms, form: &Form, from: Square) -> Option<Vec<Link>> {
    let (unit, mut links) = (form.unit, vec![]);
    for link in &form.links {
        let (arrivals, quietly) = (link.arrivals[from.index()], link.quiet_arrivals[from.index()]);
        links.push(Link {
            by_capture: arrivals - quietly,
            ..Link::quiet(link.form, link.payer, quietly)
        });
    }
    if forms.capture_rules == CaptureRules::Plain {
        links.extend(links_by_other_powers(rules, forms, form)?);
        if !rules.guarantee(Guarantees::ADDS_ONLY_PLAIN_STEPS) {
            links.extend(link_by_distant_castling(forms.find(unit)?, unit, from));
        }
        if !rules.guarantee(Guarantees::AT_MOST_REMOVES_UNITS) && !unit.is_royal() {
            for colour in [Colour::White, Colour::Black] {
                links.push(Link::quiet(forms.find(Unit { colour, ..unit })?, None, from.into()));
            }
        }
    }
    links.retain(|it| (it.quietly | it.by_capture).any());
    Some(links)
}

/// The links to every square, for a unit that may move or capture otherwise than by its own walk.
fn links_by_other_powers(rules: &Rules, forms: &Forms, form: &Form) -> Option<Vec<Link>> {
    use Guarantees as G;
    let unit = form.unit;
    // A king that is not royal may become so.
    let keeps_powers =
        rules.guarantee(G::CHANGES_ONLY_ROYAL_POWERS) && !unit.is_royal() && !unit.kind.is_king();
    let moves_as_usual = rules.guarantee(G::ADDS_ONLY_CASTLINGS_WITH_ROOKS)
        && (keeps_powers || rules.guarantee(G::MOVES_QUIETLY_BY_OWN_WALK));
    let are_captures_listed = keeps_powers
        || form.reach.0.iter().all(Option::is_some)
        || rules.guarantee(G::OBSERVES_BY_OWN_WALK)
            && rules.powers.iter().all(|it| it.relocation.is_none());
    let mut links = vec![];
    if !moves_as_usual || !are_captures_listed {
        let quietly = if moves_as_usual { SquareSet::EMPTY } else { SquareSet::ALL };
        let promotions =
            if unit.kind.is_pawn() { rules.promotions.open_to(unit.kind) } else { &[] };
        for side in Side::BOTH.into_iter().filter(|&side| unit.colour.serves(side)) {
            for &kind in promotions.iter().chain([&unit.kind]) {
                let link = Link::quiet(forms.find(Unit { kind, ..unit })?, Some(side), quietly);
                links.push(Link { by_capture: !quietly, ..link });
            }
        }
    }
    Some(links)
}

/// The link of a king or rook, if kings may castle with any rook on their rank or file.
fn link_by_distant_castling(form: u8, unit: Unit, from: Square) -> Option<Link> {
    let leaps = [(2, 0), (-2, 0), (0, 2), (0, -2)].into_iter();
    let leaps = leaps.filter_map(|(files, ranks)| from.offset(files, ranks));
    match unit.kind {
        Kind::KING => Some(Link::quiet(form, unit.colour.side(), leaps.collect())),
        Kind::ROOK => Some(Link::quiet(form, None, attacks::rook(from, SquareSet::EMPTY))),
        _ => None,
    }
}

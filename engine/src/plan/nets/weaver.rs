//! Lists the nets that the remaining moves allow, by mending one flaw after another in every way.

use super::distances::Layers;
use super::listing::Listing;
use super::moves::Moves;
use super::net::{Ending, MOST_UNITS, Net, Target};
use super::tables::Tables;
use crate::board::{BySide, Side, Square, SquareSet, at_best_speed};
use crate::limits::{self, Held};
use crate::plan::forms::Placement;
use crate::rules::fairy::TwoUnits;
use crate::rules::fairy::walks::Sight;

/// Why the listing of nets ends early.
pub(super) enum Stop {
    /// It would take longer than it is worth, or more memory.
    TooMany,
    /// It was only asked whether there is a net, and there is.
    Found,
}

pub(super) type Woven = Result<(), Stop>;

/// One form in which one unit could end.
pub(super) struct Prospect<'a> {
    pub(super) unit: u8,

    pub(super) form: u8,
    reach: &'a Layers,
    costs: &'a [Moves; 64],
    /// Its sight for each side that it serves.
    pub(super) sights: BySide<Option<&'static Sight>>,
    pub(super) is_royal: bool,
    /// Earlier branches have covered every net with the unit on these squares.
    excluded: SquareSet,
}

pub(super) struct Weaver<'a> {
    pub(super) tables: &'a Tables,
    pub(super) prospects: Vec<Prospect<'a>>,
    /// For each side, one bit for each unit that stays that side's alone until the opponent
    /// captures it.
    loyal: BySide<u32>,
    /// One bit for each unit that is a pawn now.
    pawns: u32,
    /// The form on each square of the present net.
    pub(super) forms: [u8; 64],
    /// The target of each unit that the present net has decided.
    targets: [Target; MOST_UNITS],
    /// The exclusions that are in force, so that they can be taken back.
    exclusions: Vec<(usize, SquareSet)>,
    pub(super) board: TwoUnits<'a>,
    /// Whether the first finished net ends the listing, and is not kept.
    is_trial: bool,
    pub(super) visits_left: u32,
    pub(super) listing: Listing,
    held: Held,
}

impl<'a> Weaver<'a> {
    pub(super) fn new(
        tables: &'a Tables,
        units: &[Placement],
        budget: Moves,
        visits: u32,
    ) -> Weaver<'a> {
        let (mut prospects, mut loyal) = (vec![], BySide::<u32>::default());
        for (unit, start) in (0..).zip(units) {
            let journeys = &tables.distances(start.form).journeys;
            for side in Side::BOTH.into_iter().filter(|_| !tables.forms.has_vanishing) {
                let is_own = |form: u8| tables.forms.get(form).unit.colour == side.into();
                loyal[side] |= u32::from(journeys.iter().all(|it| is_own(it.form))) << unit;
            }
            for journeys in journeys {
                let (form, reach) =
                    (tables.forms.get(journeys.form), &journeys.from[start.on.index()]);
                let sight =
                    |side| form.unit.colour.serves(side).then(|| &form.routes[side as usize].sight);
                prospects.extend(reach.within(budget).any().then(|| Prospect {
                    unit,
                    form: journeys.form,
                    reach,
                    costs: &journeys.costs[start.on.index()],
                    sights: BySide(Side::BOTH.map(sight)),
                    is_royal: form.unit.is_royal(),
                    excluded: SquareSet::EMPTY,
                }));
            }
        }
        Weaver {
            tables,
            prospects,
            loyal,
            pawns: (0..)
                .zip(units)
                .map(|(unit, it)| u32::from(tables.forms.get(it.form).unit.kind.is_pawn()) << unit)
                .sum(),
            forms: [0; 64],
            targets: [Target::Anywhere; MOST_UNITS],
            exclusions: vec![],
            board: tables.empty_board(),
            is_trial: false,
            visits_left: visits,
            listing: Listing::new(units.len()),
            held: Held::default(),
        }
    }

    #[inline(always)]
    pub(super) fn placed(&self, on: Square) -> Placement {
        Placement { form: self.forms[on.index()], on }
    }

    /// The squares on which a net could still put a unit in this form.
    #[inline(always)]
    pub(super) fn options(&self, net: &Net, prospect: usize) -> SquareSet {
        let Prospect { unit, reach, excluded, .. } = self.prospects[prospect];
        if net.decided >> unit & 1 != 0 {
            return SquareSet::EMPTY;
        }
        reach.within(net.spare) - excluded - net.clear - (net.occupied - net.unfilled)
    }

    /// The net with one more unit, on a square that is among its [`Weaver::options`].
    #[inline(always)]
    pub(super) fn with(&mut self, net: &Net, prospect: usize, on: Square) -> Net {
        let Prospect { unit, form, costs, sights, is_royal, .. } = self.prospects[prospect];
        self.forms[on.index()] = form;
        self.targets[usize::from(unit)] = Target::At(Placement { form, on });
        let mut next = Net {
            decided: net.decided | 1 << unit,
            occupied: net.occupied | on,
            unfilled: net.unfilled - on,
            spare: net.spare.pay(costs[on.index()]).expect("an option is within the spare moves"),
            ..*net
        };
        for side in Side::BOTH.into_iter().filter(|&side| sights[side].is_some()) {
            next.units[side] |= on;
            next.kings[side] = next.kings[side].or(is_royal.then_some(on));
        }
        next
    }

    /// Goes on with each placement of a side's king, or with the one that the net has already.
    pub(super) fn place_king(
        &mut self,
        net: &Net,
        side: Side,
        go_on: &mut dyn FnMut(&mut Self, &Net) -> Woven,
    ) -> Woven {
        if net.kings[side].is_some() {
            return go_on(self, net);
        }
        for prospect in self.kings(side) {
            for on in self.options(net, prospect) {
                let next = self.with(net, prospect, on);
                go_on(self, &next)?;
            }
        }
        Ok(())
    }

    pub(super) fn kings(&self, side: Side) -> smallvec::SmallVec<[usize; 4]> {
        let is_wanted = |it: &Prospect| it.is_royal && it.sights[side].is_some();
        (0..self.prospects.len()).filter(|&it| is_wanted(&self.prospects[it])).collect()
    }

    /// Lists nets, so that every such ending within the budget contains one of them.
    pub(super) fn weave(&mut self, ending: Ending, side: Side, budget: Moves) -> Woven {
        let blank = Net::blank(ending, side, self.tables.holes, budget);
        self.place_king(&blank, side, &mut |weaver, net| {
            let first = weaver.exclusions.len();
            for other in weaver.kings(!side) {
                weaver.exclude(
                    other,
                    weaver.too_near(net, weaver.prospects[other].form)
                        - weaver.prospects[other].excluded,
                );
            }
            match ending {
                _ if ending.is_check() => weaver.place_checker(net, SquareSet::ALL)?,
                _ if ending.is_zugzwang() => weaver.place_king(net, !side, &mut Weaver::visit)?,
                _ => weaver.visit(net)?,
            }
            weaver.readmit(first);
            Ok(())
        })
    }

    /// The squares on which the other king would surely be in check from the net's king.
    fn too_near(&self, net: &Net, form: u8) -> SquareSet {
        let is_check = |&on: &Square| {
            self.escape(net, Placement { form, on }).is_some_and(|it| it.spoilers.is_empty())
        };
        let flights = self.tables.flights(net.side, self.placed(net.king()));
        flights.into_iter().filter(is_check).collect()
    }

    /// Tries every check that a change of one of these squares could have brought about.
    #[inline(always)]
    pub(super) fn place_checker(&mut self, net: &Net, changed: SquareSet) -> Woven {
        let (tables, by, king) = (self.tables, !net.side, net.king());
        for on in net.attackers() {
            if tables.routes(by, self.placed(on).form).victims(on).contains(king) {
                self.check_by(net, self.placed(on), changed)?;
            }
        }
        for prospect in 0..self.prospects.len() {
            let Prospect { sights, form, .. } = self.prospects[prospect];
            let options = sights[by]
                .map_or(SquareSet::EMPTY, |it| self.options(net, prospect) & it.towards(king));
            if options.any() {
                for on in options & tables.new_checkers(by, form, king, changed) {
                    let next = self.with(net, prospect, on);
                    self.check_by(&next, Placement { form, on }, changed)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn check_by(&mut self, net: &Net, checker: Placement, changed: SquareSet) -> Woven {
        for route in self.tables.new_checks(!net.side, checker, net.king(), net.occupied, changed) {
            let landing = SquareSet::of(route.to) - net.king();
            let (clear, checking) = (net.clear | route.clear | landing, route.hurdles | checker.on);
            if let Some(next) =
                (Net { clear, checking, ..*net }).with_hurdles(route.hurdles - net.occupied)
            {
                self.visit(&next)?;
            }
        }
        Ok(())
    }

    /// Whether `job` would list any net. If not, no real ending is among those that it covers.
    pub(super) fn has_net(&mut self, job: impl FnOnce(&mut Self) -> Woven) -> Result<bool, Stop> {
        let (forms, exclusions) = (self.forms, self.exclusions.len());
        let was_trial = std::mem::replace(&mut self.is_trial, true);
        let outcome = job(self);
        (self.forms, self.is_trial) = (forms, was_trial);
        self.readmit(exclusions);
        match outcome {
            Ok(()) => Ok(false),
            Err(Stop::Found) => Ok(true),
            Err(Stop::TooMany) => Err(Stop::TooMany),
        }
    }

    /// Counts some work, which is about that of visiting a net.
    #[inline(always)]
    pub(super) fn spend(&mut self) -> Woven {
        limits::work(1);
        self.visits_left = self.visits_left.checked_sub(1).ok_or(Stop::TooMany)?;
        Ok(())
    }

    /// Lists the finished nets that contain this one.
    pub(super) fn visit(&mut self, net: &Net) -> Woven {
        self.spend()?;
        let first = self.exclusions.len();
        at_best_speed(
            #[inline(always)]
            || self.mend_next_flaw(net),
        )?;
        self.readmit(first);
        Ok(())
    }

    /// The flaws that have few remedies are looked for first.
    #[inline(always)]
    fn mend_next_flaw(&mut self, net: &Net) -> Woven {
        if let Some(on) = net.unfilled.first() {
            for prospect in 0..self.prospects.len() {
                if self.options(net, prospect).contains(on) {
                    self.exhaust(net, prospect, on)?;
                }
            }
            return Ok(());
        }
        let stops_every_unit = net.ending.stops_every_unit() && self.tables.has_sure_steps;
        let mut parry = if stops_every_unit { self.unwanted_check(net) } else { None };
        if parry.is_none() {
            parry = self.move_of_king(net);
        }
        if parry.is_none()
            && stops_every_unit
            && let Some(parries) = self.unblockable_parries(net)
        {
            return parries.iter().try_for_each(|parry| self.mend(net, parry));
        } else if parry.is_none() && (stops_every_unit || net.ending == Ending::Mate) {
            parry = self.defence(net);
        }
        let undecided = if stops_every_unit { self.loyal[net.side] & !net.decided } else { 0 };
        match (parry, net.ending) {
            (Some(parry), _) => self.mend(net, &parry),
            _ if undecided != 0 => {
                // An officer can be stopped in few ways, and a pawn in many.
                let officers = undecided & !self.pawns;
                let unit = if officers != 0 { officers } else { undecided }.trailing_zeros() as u8;
                self.remove_unit(net, unit)?;
                self.stop_unit(net, unit)
            }
            (None, Ending::Forced { is_check, king_moves }) => {
                self.add_last_move(net, is_check, king_moves)
            }
            (None, _) if self.is_trial => Err(Stop::Found),
            (None, _) => {
                self.held.set(self.listing.bytes());
                self.listing.add(net, &self.targets)
            }
        }
    }

    /// Tries the capture of a unit.
    fn remove_unit(&mut self, net: &Net, unit: u8) -> Woven {
        let Some(spare) = net.spare.pay(Moves::CAPTURE) else { return Ok(()) };
        self.targets[usize::from(unit)] = Target::Captured;
        self.visit(&Net { decided: net.decided | 1 << unit, spare, ..*net })
    }

    /// Lists every net with the unit on this square, so that later branches can leave it out.
    #[inline(always)]
    pub(super) fn exhaust(&mut self, net: &Net, prospect: usize, on: Square) -> Woven {
        let next = self.with(net, prospect, on);
        self.visit(&next)?;
        self.exclude(prospect, on.into());
        Ok(())
    }

    /// Leaves a unit off these squares, none of which may be excluded already.
    #[inline(always)]
    pub(super) fn exclude(&mut self, prospect: usize, squares: SquareSet) {
        self.prospects[prospect].excluded |= squares;
        self.exclusions.push((prospect, squares));
    }

    /// Takes back all exclusions but the first so many.
    #[inline(always)]
    fn readmit(&mut self, kept: usize) {
        for (prospect, squares) in self.exclusions.drain(kept..) {
            self.prospects[prospect].excluded -= squares;
        }
    }
}

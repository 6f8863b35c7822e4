//! Lists the nets that the remaining moves allow, by mending one flaw after another in every way.

use super::distances::Layers;
use super::listing::Listing;
use super::moves::Moves;
use super::net::{Ending, MOST_NEWCOMERS, MOST_UNITS, Net, Target};
use super::newcomers::{HOLE, NewcomerJourneys};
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

/// The number of a unit that stands for all newcomers. It never counts as decided.
pub(super) const NEWCOMER: u8 = MOST_UNITS as u8;

/// One form in which one unit could end.
pub(super) struct Prospect<'a> {
    pub(super) unit: u8,
    pub(super) form: u8,
    reach: &'a Layers,
    costs: &'a [Moves; 64],
    /// What its arrival costs, and the squares that need none. See `newcomers.rs`.
    arrival: (Moves, SquareSet),
    /// Its sight for each side that it serves. A hole serves none.
    pub(super) sights: BySide<Option<&'a Sight>>,
    pub(super) is_royal: bool,
    /// Earlier branches have covered every net with the unit on these squares.
    excluded: SquareSet,
}

impl<'a> Prospect<'a> {
    fn new(
        tables: &'a Tables,
        (unit, form): (u8, u8),
        (reach, costs): (&'a Layers, &'a [Moves; 64]),
        at_hand: SquareSet,
    ) -> Prospect<'a> {
        let details = (form != HOLE).then(|| tables.forms.get(form));
        let sight =
            |side| details.filter(|it| it.unit.colour.serves(side)).map(|it| it.sight(side));
        let price =
            if tables.has_newcomers() { tables.arrival_prices.get(form) } else { Moves::NONE };
        Prospect {
            unit,
            form,
            reach,
            costs,
            arrival: (price, at_hand),
            sights: BySide(Side::BOTH.map(sight)),
            is_royal: details.is_some_and(|it| it.unit.is_royal()),
            excluded: SquareSet::EMPTY,
        }
    }
}

/// A net without units, and where to put its king. All nets that grow from it are one part of a
/// listing.
pub(super) struct Root {
    blank: Net,
    king: usize,
    on: Square,
}

pub(super) struct Weaver<'a> {
    pub(super) tables: &'a Tables,
    pub(super) prospects: Vec<Prospect<'a>>,
    /// For each side, one bit for each unit that stays that side's alone until the opponent
    /// captures it.
    loyal: BySide<u64>,
    /// One bit for each unit that is a pawn now.
    pawns: u64,
    /// The form on each square of the present net.
    pub(super) forms: [u8; 64],
    /// The target of each unit that the present net has decided.
    targets: [Target; MOST_UNITS],
    unit_count: usize,
    /// The targets of the present net's newcomers.
    newcomers: [Target; MOST_NEWCOMERS],
    /// How many arrivals the play has, if it has newcomers.
    arrivals: Option<Moves>,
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
    /// If the rules have newcomers, they come with the arrivals that the play has.
    pub(super) fn new(
        tables: &'a Tables,
        units: &[Placement],
        newcomers: Option<(&'a [NewcomerJourneys], Moves)>,
        budget: Moves,
    ) -> Weaver<'a> {
        let (mut prospects, mut loyal, mut pawns) = (vec![], BySide::<u64>::default(), 0);
        for (unit, &Placement { form, on }) in (0..).zip(units) {
            let journeys = &tables.distances(form).journeys;
            for side in Side::BOTH.into_iter().filter(|_| !tables.forms.has_vanishing) {
                let is_own = |form: u8| tables.forms.get(form).unit.colour == side.into();
                loyal[side] |= u64::from(journeys.iter().all(|it| is_own(it.form))) << unit;
            }
            pawns |= u64::from(tables.forms.get(form).unit.kind.is_pawn()) << unit;
            prospects.extend(journeys.iter().map(|it| {
                let at_hand = if it.form == form { on.into() } else { SquareSet::EMPTY };
                let journeys = (&it.from[on.index()], &it.costs[on.index()]);
                Prospect::new(tables, (unit, it.form), journeys, at_hand)
            }));
        }
        for it in newcomers.map_or(&[][..], |(journeys, _)| journeys) {
            prospects.push(Prospect::new(
                tables,
                (NEWCOMER, it.form),
                (&it.reach, &it.costs),
                it.at_hand,
            ));
        }
        prospects.retain(|it| it.reach.within(budget).any());
        Weaver {
            tables,
            prospects,
            loyal,
            pawns,
            forms: [0; 64],
            targets: [Target::Anywhere; _],
            unit_count: units.len(),
            newcomers: [Target::Anywhere; _],
            arrivals: newcomers.map(|(_, arrivals)| arrivals),
            exclusions: vec![],
            board: tables.empty_board(),
            is_trial: false,
            visits_left: 0,
            listing: Listing::default(),
            held: Held::default(),
        }
    }

    pub(super) fn blank(&self, ending: Ending, side: Side, budget: Moves) -> Net {
        Net::blank(ending, side, self.tables.holes, (budget, self.arrivals.unwrap_or_default()))
    }

    #[inline(always)]
    pub(super) fn placed(&self, on: Square) -> Placement {
        Placement { form: self.forms[on.index()], on }
    }

    /// The squares on which a net could still put a unit in this form.
    #[inline(always)]
    pub(super) fn options(&self, net: &Net, prospect: usize) -> SquareSet {
        let Prospect { unit, reach, excluded, arrival: (price, at_hand), .. } =
            self.prospects[prospect];
        if net.decided >> unit & 1 != 0 {
            return SquareSet::EMPTY;
        }
        let affordable = if net.arrivals.pay(price).is_some() { SquareSet::ALL } else { at_hand };
        (reach.within(net.spare) & affordable)
            - excluded
            - net.clear
            - (net.occupied - net.unfilled)
    }

    /// The net with one more unit, on a square that is among its [`Weaver::options`].
    #[inline(always)]
    pub(super) fn with(&mut self, net: &Net, prospect: usize, on: Square) -> Net {
        let Prospect { unit, form, costs, sights, is_royal, arrival: (price, at_hand), .. } =
            self.prospects[prospect];
        let (target, cost) = (Target::At(Placement { form, on }), costs[on.index()]);
        let price = if at_hand.contains(on) { Moves::NONE } else { price };
        self.forms[on.index()] = form;
        let mut next = Net {
            occupied: net.occupied | on,
            unfilled: net.unfilled - on,
            spare: net.spare.pay(cost).expect("an option is within the spare moves"),
            arrivals: net.arrivals.pay(price).expect("an option is within the arrivals"),
            ..*net
        };
        if unit == NEWCOMER {
            let (count, moves) = net.newcomers;
            (self.newcomers[usize::from(count)], next.newcomers) =
                (target, (count + 1, moves + cost));
        } else {
            (self.targets[usize::from(unit)], next.decided) = (target, net.decided | 1 << unit);
        }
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

    /// Divides the listing of these endings into parts. Those that follow one another have their
    /// kings far apart, so that the first few are a fair sample.
    pub(super) fn parts(&self, endings: &[Ending], side: Side, budget: Moves) -> Vec<Root> {
        let mut roots = vec![];
        for blank in endings.iter().map(|&ending| self.blank(ending, side, budget)) {
            for king in self.kings(side) {
                roots.extend(self.options(&blank, king).into_iter().map(|on| Root {
                    blank,
                    king,
                    on,
                }));
            }
        }
        roots.sort_by_key(|it| it.on.index() * 27 % 64);
        roots
    }

    /// Lists nets, so that every ending of this part contains one of them.
    pub(super) fn weave(&mut self, root: &Root) -> Woven {
        let (net, first) = (&self.with(&root.blank, root.king, root.on), self.exclusions.len());
        for other in self.kings(!net.side) {
            let Prospect { form, excluded, .. } = self.prospects[other];
            self.exclude(other, self.too_near(net, form) - excluded);
        }
        let go_on = &mut |weaver: &mut Self, net: &Net| {
            let needs_checker = !weaver.tables.exposed[net.side].contains(net.king());
            match net.ending.is_check() && needs_checker {
                true => weaver.place_checker(net, SquareSet::ALL),
                false => weaver.visit(net),
            }
        };
        match self.excuses_checks(net) {
            true => self.place_king(net, !net.side, go_on)?,
            false => go_on(self, net)?,
        }
        self.readmit(first);
        Ok(())
    }

    /// Whether a move that may give check is no flaw, because it may be the forced mate or may be
    /// forbidden. The other king is then part of every net.
    #[inline(always)]
    pub(super) fn excuses_checks(&self, net: &Net) -> bool {
        net.ending.is_zugzwang() || self.tables.certainty.may_forbid_checks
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
            if tables.sight(by, self.placed(on).form).from(on).contains(king) {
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
        if usize::from(net.newcomers.0) == MOST_NEWCOMERS {
            return self.finish(net);
        } else if let Some(on) = net.unfilled.first() {
            for prospect in 0..self.prospects.len() {
                if self.options(net, prospect).contains(on) {
                    self.exhaust(net, prospect, on)?;
                }
            }
            return Ok(());
        }
        let stops_every_unit =
            net.ending.stops_every_unit() && self.tables.certainty.has_sure_steps;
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
            (None, _) => self.finish(net),
        }
    }

    fn finish(&mut self, net: &Net) -> Woven {
        if self.is_trial {
            return Err(Stop::Found);
        }
        let (count, moves) = net.newcomers;
        let room = if self.arrivals.is_some() { MOST_NEWCOMERS } else { 0 };
        let target_if = |is_set: bool, target| if is_set { target } else { Target::Anywhere };
        let units =
            (0..self.unit_count).map(|it| target_if(net.decided >> it & 1 != 0, self.targets[it]));
        let newcomers = (0..room).map(|it| target_if(it < count.into(), self.newcomers[it]));
        self.listing.add(units.chain(newcomers), net.spare + moves);
        // A list that grows may be half empty.
        let fits = self.listing.bytes() <= Listing::MOST_BYTES
            && self.held.try_set(2 * self.listing.bytes());
        if fits { Ok(()) } else { Err(Stop::TooMany) }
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

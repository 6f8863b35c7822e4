//! The tree of strategies: first the origin of every survivor, then the fate of every victim.

use super::Survivor;
use super::atlas::{Atlas, Spot};
use super::route::{End, Errand, Errands, Route};
use crate::board::{BySide, Piece, Side, Square, SquareSet};
use crate::plan::cast::{Cast, MOST_UNITS, UnitSet};
use crate::plan::terrain::{NEVER, forms};
use crate::plan::{Director, Span};
use crate::search::Paused;

/// A pawn makes no more captures than this.
pub(super) const LONGEST_LICENCE: u8 = 6;

#[derive(Clone, Copy)]
pub(super) struct Fate {
    pub(super) end: End,
    pub(super) errands: Errands,
    pub(super) captor: u8,
    /// The fewest moves, and the fewest captures that it needs as a pawn beyond its errands.
    moves: u8,
    captures: u8,
}

pub(super) type Strategy = [Fate; MOST_UNITS];

/// The sums of the fates, for one side.
#[derive(Clone, Copy)]
struct Account {
    spare_moves: u8,
    /// The enemy's undecided victims that no pawn is counting on.
    spare_victims: u8,
}

#[derive(Clone, Copy)]
struct Decision {
    unit: u8,
    end: End,
    captor: u8,
}

pub(super) struct Strategist<'a> {
    cast: &'a Cast,
    atlas: &'a mut Atlas,
    /// In the order of deciding, each with the moves that each side needs for those after it.
    survivors: Vec<(Survivor, BySide<u8>)>,
    strategy: Strategy,
    accounts: BySide<Account>,
    undecided: UnitSet,
    /// The decisions that are open at every level on the way, one list after another.
    decisions: Vec<Decision>,
}

type Stage<'a, D> = dyn FnMut(&mut Atlas, &Strategy, &mut D, Span) -> Result<(), Paused> + 'a;

impl<'a> Strategist<'a> {
    /// `None` if it is clear already that the moves do not suffice.
    pub(super) fn new(
        cast: &'a Cast,
        survivors: &[Survivor],
        atlas: &'a mut Atlas,
    ) -> Option<Self> {
        let account = |side: Side| {
            let kept = survivors.iter().filter(|it| it.side != side).count() as u8;
            Account {
                spare_moves: cast.moves[side],
                spare_victims: cast.sides[!side].size() - kept,
            }
        };
        let blank = Fate {
            end: End::Undecided,
            errands: Errands::default(),
            captor: 0,
            moves: 0,
            captures: 0,
        };
        let mut strategist = Strategist {
            cast,
            atlas,
            survivors: vec![],
            strategy: [blank; MOST_UNITS],
            accounts: BySide(Side::BOTH.map(account)),
            undecided: cast.everyone(),
            decisions: vec![],
        };
        let mut costs: Vec<_> = survivors.iter().map(|&it| (it, strategist.cheapest(it))).collect();
        let needed = |side| {
            costs
                .iter()
                .filter(|(it, _)| it.side == side)
                .map(|(_, moves)| u32::from(*moves))
                .sum::<u32>()
        };
        let [white, black] =
            Side::BOTH.map(|side| u32::from(cast.moves[side]).checked_sub(needed(side)));
        let spare = BySide([white? as u8, black? as u8]);
        // The side with fewer moves to spare has fewer strategies, and pawns have fewest origins.
        costs.sort_by_key(|(it, _)| (spare[it.side], it.side, it.piece != Piece::Pawn));
        let mut later = BySide(Side::BOTH.map(|side| cast.moves[side] - spare[side]));
        for (survivor, moves) in costs {
            later[survivor.side] -= moves;
            strategist.survivors.push((survivor, later));
        }
        Some(strategist)
    }

    fn cheapest(&mut self, survivor: Survivor) -> u8 {
        let end = End::Survives(survivor.piece, survivor.on);
        let origins = self.origins(survivor);
        origins
            .map(|unit| self.atlas.moves(Route { end, ..self.route(unit) }, self.start(unit)))
            .min()
            .unwrap_or(NEVER)
    }

    fn origins(&self, survivor: Survivor) -> UnitSet {
        let units = self.undecided.among(self.cast.sides[survivor.side]);
        units
            .filter(|&unit| forms(self.cast.actors[unit].piece).contains(&survivor.piece))
            .collect()
    }

    fn start(&self, unit: usize) -> Spot {
        (self.cast.actors[unit].piece, self.cast.actors[unit].home)
    }

    /// A unit's route so far, with every capture that it could still be given.
    fn route(&self, unit: usize) -> Route {
        let (actor, Fate { end, errands, captures, .. }) =
            (self.cast.actors[unit], self.strategy[unit]);
        let licence = match actor.piece {
            Piece::Pawn => {
                (captures + self.accounts[actor.side].spare_victims).min(LONGEST_LICENCE)
            }
            _ => 0,
        };
        Route { side: actor.side, end, errands, licence }
    }

    fn allowance(&self, unit: usize) -> u8 {
        self.strategy[unit].moves + self.accounts[self.cast.actors[unit].side].spare_moves
    }

    /// Has every strategy of `wanted` played that lies below the present decisions.
    pub(super) fn visit<D: Director>(
        &mut self,
        span: Span,
        wanted: Span,
        director: &mut D,
        stage: &mut Stage<D>,
    ) -> Result<(), Paused> {
        if director.is_due(span.from) {
            return Err(director.pause(span.from));
        }
        let first = self.decisions.len();
        let decided = usize::from(self.cast.everyone().less(self.undecided).size());
        match self.survivors.get(decided) {
            Some(&(survivor, later)) => self.list_origins(survivor, later[survivor.side]),
            None => self.list_fates(),
        }
        let end = self.decisions.len();
        let Some(shares) = span.shares(end - first).filter(|_| self.undecided.size() > 0) else {
            self.decisions.truncate(first);
            return match wanted.contains(span.from) {
                true => {
                    stage(self.atlas, &self.strategy, director, Span { to: span.from + 1, ..span })
                }
                false => Ok(()),
            };
        };
        for (index, share) in (first..end).zip(shares).filter(|(_, share)| share.meets(wanted)) {
            let before = (self.strategy, self.accounts, self.undecided);
            if self.decide(self.decisions[index]).is_some() {
                self.visit(share, wanted, director, stage)?;
            }
            (self.strategy, self.accounts, self.undecided) = before;
        }
        self.decisions.truncate(first);
        Ok(())
    }

    fn list_origins(&mut self, survivor: Survivor, reserved: u8) {
        let end = End::Survives(survivor.piece, survivor.on);
        for unit in self.origins(survivor) {
            let moves = self.atlas.moves(Route { end, ..self.route(unit) }, self.start(unit));
            if moves.saturating_add(reserved) <= self.allowance(unit) {
                self.decisions.push(Decision { unit: unit as u8, end, captor: 0 });
            }
        }
    }

    /// Takes the victim that has the fewest possible fates.
    fn list_fates(&mut self) {
        let cast = self.cast;
        let mut detours = [SquareSet::EMPTY; MOST_UNITS];
        for side in
            Side::BOTH.into_iter().filter(|&it| self.undecided.among(cast.sides[!it]).size() > 0)
        {
            for unit in self.captors(side) {
                let mut route = self.route(unit);
                route.licence -= u8::from((1..LONGEST_LICENCE).contains(&route.licence));
                detours[unit] = self.atlas.detours(route, self.start(unit), self.allowance(unit));
            }
        }
        let mut hardest: Option<(u32, usize, SquareSet)> = None;
        for unit in self.undecided {
            if cast.kings.has(unit) {
                return;
            }
            let graves =
                self.atlas.graves(self.route(unit), self.start(unit), self.allowance(unit));
            let captors = cast.sides[!cast.actors[unit].side];
            let count = captors.map(|captor| (detours[captor] & graves).len()).sum();
            if hardest.is_none_or(|(fewest, ..)| count < fewest) {
                hardest = Some((count, unit, graves));
            }
        }
        let Some((_, victim, graves)) = hardest else { return };
        let (actor, unit) = (cast.actors[victim], victim as u8);
        let stride = Square::new(actor.home.file(), actor.side.rank(3));
        let may_stride = actor.piece == Piece::Pawn && graves.contains(stride);
        for captor in self.captors(!actor.side) {
            let ends = (detours[captor] & graves).into_iter().map(End::Falls);
            let passes = (may_stride && cast.pawns.with(cast.kings).has(captor))
                && detours[captor].meets(SquareSet::of(stride).advanced(!actor.side));
            let ends = ends.chain(passes.then_some(End::FallsInPassing(stride)));
            self.decisions.extend(ends.map(|end| Decision { unit, end, captor: captor as u8 }));
        }
    }

    /// If the pawns need every victim, nobody else gets one.
    fn captors(&self, side: Side) -> UnitSet {
        let may_capture = |&unit: &usize| {
            self.accounts[side].spare_victims > 0 || self.strategy[unit].captures > 0
        };
        self.cast.sides[side].filter(may_capture).collect()
    }

    fn decide(&mut self, Decision { unit, end, captor }: Decision) -> Option<()> {
        let unit = usize::from(unit);
        let side = self.cast.actors[unit].side;
        self.undecided = self.undecided.less(UnitSet::of(unit));
        (self.strategy[unit].end, self.strategy[unit].captor) = (end, captor);
        let errand = match end {
            End::Falls(on) => Errand { on, in_passing: false },
            End::FallsInPassing(on) => {
                Errand { on: on.offset(0, -side.forward())?, in_passing: true }
            }
            End::Survives(..) | End::Undecided => return self.recount(unit),
        };
        let (captor, account) = (usize::from(captor), &mut self.accounts[!side]);
        let fate = &mut self.strategy[captor];
        fate.errands = fate.errands.with(errand);
        account.spare_victims =
            (account.spare_victims + std::mem::take(&mut fate.captures)).checked_sub(1)?;
        self.recount(captor)?;
        self.recount(unit)?;
        // With fewer victims to go round, a pawn may have lost its short cut.
        let is_busy = |&pawn: &usize| self.strategy[pawn].moves > 0;
        let mut pawns: UnitSet = self.cast.pawns.filter(is_busy).collect();
        pawns.try_for_each(|pawn| self.recount(pawn))
    }

    /// Counts a unit's moves and captures again, and fails if its side cannot afford them.
    fn recount(&mut self, unit: usize) -> Option<()> {
        let (route, start, allowance) = (self.route(unit), self.start(unit), self.allowance(unit));
        let moves = self.atlas.moves(route, start);
        let (account, fate) = (&mut self.accounts[route.side], &mut self.strategy[unit]);
        (account.spare_moves, fate.moves) = (allowance.checked_sub(moves)?, moves);
        while fate.captures < route.licence
            && self.atlas.moves(Route { licence: fate.captures, ..route }, start) > allowance
        {
            fate.captures += 1;
            account.spare_victims -= 1;
        }
        Some(())
    }
}

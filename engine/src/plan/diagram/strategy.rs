//! Walks the tree of strategies. It decides first where each surviving unit came from, and then
//! where and by whom each missing unit was captured.

use std::ops::RangeInclusive;

use super::distances::Placement;
use super::guide::StrategyGuide;
use super::rehearsal::{Cast, Outcome, Scene};
use super::route::{Captures, End, Route};
use super::{Caches, Survivor};
use crate::board::{BySide, Piece, Side, Square, SquareSet};
use crate::limits;
use crate::plan::material::{MOST_UNITS, Material, UnitSet};
use crate::plan::obstacles::{NEVER, forms};
use crate::plan::{Span, TargetSearch};
use crate::search::Paused;

/// A pawn advances with every capture, so it cannot make more than this many.
pub(super) const MOST_PAWN_CAPTURES: u8 = 6;

/// What a strategy has decided about one unit.
#[derive(Clone, Copy)]
pub(super) struct Fate {
    pub(super) end: End,
    pub(super) captures: Captures,
    pub(super) captor: u8,
    /// The fewest moves that the unit needs.
    moves: u8,
    /// The fewest captures that it needs as a pawn, beyond those that are assigned to it. A pawn
    /// from a2 that ends on c4 needs two, for example.
    extra_captures: u8,
}

pub(super) type Strategy = [Fate; MOST_UNITS];

/// What one side has to spare after the decisions so far.
#[derive(Clone, Copy)]
struct Account {
    spare_moves: u8,
    /// How many of the opponent's missing units have no captor yet, and are not needed by a pawn
    /// that must change files.
    spare_victims: u8,
}

#[derive(Clone, Copy)]
struct Decision {
    unit: u8,
    end: End,
    captor: u8,
}

/// Measures the work that goes into the strategies below a node of the tree. The node is rehearsed
/// for a small share of that, so that little is lost if its rehearsal succeeds.
struct Effort {
    work_before: u64,
}

impl Effort {
    /// A node of a rehearsal is earned by this much work, which is several times what it takes.
    const WORK_PER_NODE: u64 = 200;
    const NODES: RangeInclusive<u64> = 50..=4000;

    fn since_now() -> Effort {
        Effort { work_before: limits::work_done() }
    }

    fn take_nodes(&mut self) -> Option<u64> {
        let earned = (limits::work_done() - self.work_before) / Effort::WORK_PER_NODE;
        (earned >= *Effort::NODES.start()).then(|| earned.min(*Effort::NODES.end()))
    }
}

pub(super) struct StrategyTree<'a> {
    material: &'a Material,
    caches: &'a mut Caches,
    /// The survivors in the order of deciding, each with the fewest moves that each side needs for
    /// the later ones.
    survivors: Vec<(Survivor, BySide<u8>)>,
    strategy: Strategy,
    accounts: BySide<Account>,
    undecided: UnitSet,
    /// A stack of the alternatives at every level from the root to the present node.
    decisions: Vec<Decision>,
}

impl<'a> StrategyTree<'a> {
    /// Returns `None` if it is already clear that the moves do not suffice.
    pub(super) fn new(
        material: &'a Material,
        survivors: &[Survivor],
        caches: &'a mut Caches,
    ) -> Option<Self> {
        let account = |side: Side| {
            let kept = survivors.iter().filter(|it| it.side != side).count() as u8;
            Account {
                spare_moves: material.moves[side],
                spare_victims: material.sides[!side].size() - kept,
            }
        };
        let blank = Fate {
            end: End::Undecided,
            captures: Captures::default(),
            captor: 0,
            moves: 0,
            extra_captures: 0,
        };
        let mut tree = StrategyTree {
            material,
            caches,
            survivors: vec![],
            strategy: [blank; MOST_UNITS],
            accounts: BySide(Side::BOTH.map(account)),
            undecided: material.everyone(),
            decisions: vec![],
        };
        let mut costs: Vec<_> = survivors.iter().map(|&it| (it, tree.cheapest(it))).collect();
        let needed = |side| {
            costs
                .iter()
                .filter(|(it, _)| it.side == side)
                .map(|(_, moves)| u32::from(*moves))
                .sum::<u32>()
        };
        let [white, black] =
            Side::BOTH.map(|side| u32::from(material.moves[side]).checked_sub(needed(side)));
        let spare = BySide([white? as u8, black? as u8]);
        // The side with fewer moves to spare has fewer strategies, and pawns have fewest origins.
        costs.sort_by_key(|(it, _)| (spare[it.side], it.side, it.piece != Piece::Pawn));
        let mut later = BySide(Side::BOTH.map(|side| material.moves[side] - spare[side]));
        for (survivor, moves) in costs {
            later[survivor.side] -= moves;
            tree.survivors.push((survivor, later));
        }
        Some(tree)
    }

    fn cheapest(&mut self, survivor: Survivor) -> u8 {
        let end = End::Survives(survivor.piece, survivor.on);
        let origins = self.origins(survivor);
        origins
            .map(|unit| {
                self.caches.distances.moves(Route { end, ..self.route(unit) }, self.start(unit))
            })
            .min()
            .unwrap_or(NEVER)
    }

    fn origins(&self, survivor: Survivor) -> UnitSet {
        let units = self.undecided.among(self.material.sides[survivor.side]);
        units
            .filter(|&unit| forms(self.material.units[unit].piece).contains(&survivor.piece))
            .collect()
    }

    fn start(&self, unit: usize) -> Placement {
        (self.material.units[unit].piece, self.material.units[unit].home)
    }

    /// A unit's route so far, with every capture that it could still be given.
    fn route(&self, unit: usize) -> Route {
        let (initial, Fate { end, captures, extra_captures, .. }) =
            (self.material.units[unit], self.strategy[unit]);
        let free_captures = match initial.piece {
            Piece::Pawn => {
                (extra_captures + self.accounts[initial.side].spare_victims).min(MOST_PAWN_CAPTURES)
            }
            _ => 0,
        };
        Route { side: initial.side, end, captures, free_captures }
    }

    /// The most moves that a unit can make, which is when it gets all its side's spare moves.
    fn move_limit(&self, unit: usize) -> u8 {
        self.strategy[unit].moves + self.accounts[self.material.units[unit].side].spare_moves
    }

    /// Plays every strategy that follows from the present decisions and lies within `wanted`.
    /// `span` holds the points of the present node.
    pub(super) fn visit(
        &mut self,
        span: Span,
        wanted: Span,
        target_search: &mut impl TargetSearch,
    ) -> Result<(), Paused> {
        if target_search.is_due(span.from) {
            return Err(target_search.pause(span.from));
        }
        let first = self.decisions.len();
        let decided = usize::from(self.material.everyone().less(self.undecided).size());
        match self.survivors.get(decided) {
            Some(&(survivor, later)) => self.list_origins(survivor, later[survivor.side]),
            None => self.list_fates(),
        }
        let end = self.decisions.len();
        let Some(shares) = span.shares(end - first).filter(|_| self.undecided.size() > 0) else {
            self.decisions.truncate(first);
            return match wanted.contains(span.from) {
                true => target_search.play(
                    &mut StrategyGuide::new(
                        self.material,
                        (&self.strategy, span.from),
                        self.caches,
                    ),
                    Span { to: span.from + 1, ..span },
                ),
                false => Ok(()),
            };
        };
        let mut effort = Some(Effort::since_now());
        for (index, share) in (first..end).zip(shares).filter(|(_, share)| share.meets(wanted)) {
            if self.fails_in_rehearsal(&mut effort) {
                break;
            }
            let before = (self.strategy, self.accounts, self.undecided);
            if self.decide(self.decisions[index]).is_some() {
                self.visit(share, wanted, target_search)?;
            }
            (self.strategy, self.accounts, self.undecided) = before;
        }
        self.decisions.truncate(first);
        Ok(())
    }

    /// Whether the decisions so far already rule out a game. `effort` becomes `None` once they are
    /// known not to.
    fn fails_in_rehearsal(&mut self, effort: &mut Option<Effort>) -> bool {
        let Some(nodes) = effort.as_mut().and_then(Effort::take_nodes) else { return false };
        let decided = usize::from(self.material.everyone().less(self.undecided).size());
        let reserved = decided.checked_sub(1).and_then(|last| self.survivors.get(last));
        let mut needed = reserved.map(|(_, later)| *later).unwrap_or_default();
        let mut free_captures = [0; MOST_UNITS];
        for unit in self.material.everyone() {
            let route = self.route(unit);
            let moves = self.caches.distances.moves(route, self.start(unit));
            needed[route.side] = needed[route.side].saturating_add(moves);
            free_captures[unit] = route.free_captures;
        }
        let spare = Side::BOTH.map(|side| self.material.moves[side].checked_sub(needed[side]));
        let [Some(white), Some(black)] = spare else { return true };
        let Caches { distances, rehearsals: Some(rehearsals), .. } = self.caches else {
            return false;
        };
        let mut cast = Cast::new(self.material, &self.strategy, free_captures, distances);
        let scene = Scene::opening(self.material, BySide([white, black]));
        let outcome = rehearsals.rehearse(distances, (&mut cast, &scene), nodes);
        *effort = (outcome == Outcome::Open).then(Effort::since_now);
        outcome == Outcome::Fails
    }

    fn list_origins(&mut self, survivor: Survivor, reserved: u8) {
        let end = End::Survives(survivor.piece, survivor.on);
        for unit in self.origins(survivor) {
            let moves =
                self.caches.distances.moves(Route { end, ..self.route(unit) }, self.start(unit));
            if moves.saturating_add(reserved) <= self.move_limit(unit) {
                self.decisions.push(Decision { unit: unit as u8, end, captor: 0 });
            }
        }
    }

    /// Lists the possible fates of one missing unit. It takes the unit that has the fewest, to keep
    /// the tree narrow.
    fn list_fates(&mut self) {
        let material = self.material;
        let mut captor_squares = [SquareSet::EMPTY; MOST_UNITS];
        for side in Side::BOTH
            .into_iter()
            .filter(|&it| self.undecided.among(material.sides[!it]).size() > 0)
        {
            for unit in self.captors(side) {
                let mut route = self.route(unit);
                route.free_captures -=
                    u8::from((1..MOST_PAWN_CAPTURES).contains(&route.free_captures));
                captor_squares[unit] = self.caches.distances.captor_squares(
                    route,
                    self.start(unit),
                    self.move_limit(unit),
                );
            }
        }
        let mut hardest: Option<(u32, usize, SquareSet)> = None;
        for unit in self.undecided {
            if material.kings.has(unit) {
                return;
            }
            let victim_squares = self.caches.distances.victim_squares(
                self.route(unit),
                self.start(unit),
                self.move_limit(unit),
            );
            let captors = material.sides[!material.units[unit].side];
            let count = captors.map(|captor| (captor_squares[captor] & victim_squares).len()).sum();
            if hardest.is_none_or(|(fewest, ..)| count < fewest) {
                hardest = Some((count, unit, victim_squares));
            }
        }
        let Some((_, victim, victim_squares)) = hardest else { return };
        let (initial, unit) = (material.units[victim], victim as u8);
        let double_step = Square::new(initial.home.file(), initial.side.rank(3));
        let may_double_step = initial.piece == Piece::Pawn && victim_squares.contains(double_step);
        for captor in self.captors(!initial.side) {
            let ends = (captor_squares[captor] & victim_squares).into_iter().map(End::Captured);
            let takes_en_passant = (may_double_step
                && material.pawns.with(material.kings).has(captor))
                && captor_squares[captor].meets(SquareSet::of(double_step).advanced(!initial.side));
            let ends = ends.chain(takes_en_passant.then_some(End::CapturedEnPassant(double_step)));
            self.decisions.extend(ends.map(|end| Decision { unit, end, captor: captor as u8 }));
        }
    }

    /// The units that could make a capture. If pawns need all the missing units to change files,
    /// only those pawns can.
    fn captors(&self, side: Side) -> UnitSet {
        let may_capture = |&unit: &usize| {
            self.accounts[side].spare_victims > 0 || self.strategy[unit].extra_captures > 0
        };
        self.material.sides[side].filter(may_capture).collect()
    }

    fn decide(&mut self, Decision { unit, end, captor }: Decision) -> Option<()> {
        let unit = usize::from(unit);
        let side = self.material.units[unit].side;
        self.undecided = self.undecided.less(UnitSet::of(unit));
        (self.strategy[unit].end, self.strategy[unit].captor) = (end, captor);
        let Some(capture) = end.capture(side) else { return self.recount(unit) };
        let (captor, account) = (usize::from(captor), &mut self.accounts[!side]);
        let fate = &mut self.strategy[captor];
        fate.captures = fate.captures.with(capture);
        account.spare_victims =
            (account.spare_victims + std::mem::take(&mut fate.extra_captures)).checked_sub(1)?;
        self.recount(captor)?;
        self.recount(unit)?;
        // One victim fewer is free now, so a pawn may have lost its shortest way.
        let is_busy = |&pawn: &usize| self.strategy[pawn].moves > 0;
        let mut pawns: UnitSet = self.material.pawns.filter(is_busy).collect();
        pawns.try_for_each(|pawn| self.recount(pawn))
    }

    /// Counts a unit's moves and captures again, and fails if its side cannot afford them.
    fn recount(&mut self, unit: usize) -> Option<()> {
        let (route, start, move_limit) =
            (self.route(unit), self.start(unit), self.move_limit(unit));
        let moves = self.caches.distances.moves(route, start);
        let (account, fate) = (&mut self.accounts[route.side], &mut self.strategy[unit]);
        (account.spare_moves, fate.moves) = (move_limit.checked_sub(moves)?, moves);
        while fate.extra_captures < route.free_captures
            && self
                .caches
                .distances
                .moves(Route { free_captures: fate.extra_captures, ..route }, start)
                > move_limit
        {
            fate.extra_captures += 1;
            account.spare_victims -= 1;
        }
        Some(())
    }
}

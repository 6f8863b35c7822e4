//! Turns that consist of several moves. A rule says, after each, how the turn may go on.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::board::{Diagram, Key, Side, Square};
use crate::catalogue::topics;
use crate::limits::{self, Held};
use crate::rules::fairy::{
    Answer, Fairy, FinalDiagram, Model, Offer, Ply, Position, Rules, State, Step, View, Wanted,
    compound_id, may_ask_further,
};
use crate::rules::{Describe, Event, Game, Goal, Manner, Move, MoveSummary};

/// A position with more moves than this in all its turns is left undecided. A slice names the
/// turns that are finished, and could otherwise outgrow any message.
const MOST_LEGS: usize = 300_000;

/// One move of a turn.
pub(crate) struct Leg {
    pub(crate) before: Position,
    ply: Ply,
    pub(crate) after: Position,
}

/// What may follow a move. A rule may write to the state fields of either position.
pub(crate) struct Continuation {
    /// The turn may end here.
    pub(crate) end: Option<Position>,
    /// The side may move again from here.
    pub(crate) onward: Option<Position>,
    /// If it then cannot, the game ends in stalemate. Otherwise there is no such turn.
    pub(crate) may_stall: bool,
}

/// Gets the moves so far, and the last of them.
type ContinuationHook = dyn Fn(&Rules, &[Leg], &Leg) -> Continuation + Send + Sync;

impl Leg {
    pub(crate) fn step(&self) -> Step {
        self.ply.step
    }

    pub(crate) fn mover(&self, rules: &Rules) -> Option<Square> {
        View::new(rules, &self.before).draft(self.ply, None)?.mover
    }

    pub(crate) fn checks(&self, rules: &Rules) -> bool {
        View::new(rules, &self.after).in_check(self.after.to_move)
    }
}

impl Continuation {
    pub(crate) const ILLEGAL: Continuation =
        Continuation { end: None, onward: None, may_stall: false };

    pub(crate) fn end(at: Position) -> Continuation {
        Continuation { end: Some(at), onward: None, may_stall: false }
    }

    pub(crate) fn onward(at: Position) -> Continuation {
        Continuation { end: None, onward: Some(at), may_stall: false }
    }
}

/// With `merges`, turns that lead to one position are one turn.
pub(crate) fn install(
    rules: &mut Rules,
    merges: bool,
    continuation: impl Fn(&Rules, &[Leg], &Leg) -> Continuation + Send + Sync + 'static,
) -> Result<(), String> {
    rules.exclude(topics::COUNTED_MOVES, "a script has one symbol for each move")?;
    let continuation: Arc<ContinuationHook> = Arc::new(continuation);
    rules.use_model(move |game| {
        let at = game.set_up(&game.rules.task.setup);
        Arc::new(Turns {
            rules: Arc::new(TurnRules { game, continuation: continuation.clone(), merges }),
            at,
        })
    })
}

struct TurnRules {
    game: Arc<Fairy>,
    continuation: Arc<ContinuationHook>,
    merges: bool,
}

struct Turns {
    rules: Arc<TurnRules>,
    at: Position,
}

/// Walks through the turns of one position.
struct Walker<'a> {
    rules: &'a TurnRules,
    legs: Vec<Leg>,
    legs_left: usize,
    turns: usize,
    /// Gets each turn, with the position after it unless it stalls.
    wanted: &'a mut dyn FnMut(&[Leg], Option<Position>) -> bool,
}

impl Walker<'_> {
    fn any_from(&mut self, at: &Position) -> bool {
        let game = &*self.rules.game;
        game.legal_moves(at).any(|(ply, after)| {
            limits::work(4);
            self.legs_left = self.legs_left.saturating_sub(1);
            if self.legs_left == 0 || game.is_undecided() || !may_ask_further() {
                return game.rules.settle(Answer::Undecided);
            }
            self.legs.push(Leg { before: at.clone(), ply, after });
            let Continuation { end, onward, may_stall } =
                (self.rules.continuation)(&game.rules, &self.legs, &self.legs[self.legs.len() - 1]);
            let turns = self.turns;
            let is_wanted = end.is_some_and(|end| self.offer(Some(end)))
                || onward.is_some_and(|onward| self.any_from(&game.pass(&onward)))
                || may_stall && self.turns == turns && self.offer(None);
            self.legs.pop();
            is_wanted
        })
    }

    fn offer(&mut self, end: Option<Position>) -> bool {
        self.turns += 1;
        (self.wanted)(&self.legs, end)
    }
}

impl Turns {
    fn with(&self, at: Position) -> State {
        Arc::new(Turns { rules: self.rules.clone(), at })
    }

    fn any_turn(&self, wanted: &mut dyn FnMut(&[Leg], Option<Position>) -> bool) -> bool {
        Walker { rules: &self.rules, legs: vec![], legs_left: MOST_LEGS, turns: 0, wanted }
            .any_from(&self.at)
    }

    /// A turn has the manner of whichever of its moves matters to a goal.
    fn summary(&self, legs: &[Leg]) -> MoveSummary {
        let game = &self.rules.game;
        let weight = |manner: &Manner| match manner {
            Manner::Castling if game.rules.task.goal == Goal::Castling => 4,
            Manner::EnPassant => 3,
            Manner::Capture => 2,
            Manner::Castling => 1,
            Manner::Quiet => 0,
        };
        let manners = legs.iter().map(|leg| game.manner(&leg.before, leg.ply));
        let (from, last) = (legs[0].step().from, &legs[legs.len() - 1]);
        let ends_there =
            game.rules.task.goal.is_target().then(|| last.mover(&game.rules)).flatten();
        MoveSummary {
            piece: self.at.kind(from),
            from,
            to: ends_there.unwrap_or(last.step().to),
            manner: manners.max_by_key(weight).unwrap_or(Manner::Quiet),
            victim: legs.iter().map(Leg::step).find(|it| it.captures()).map(|it| it.other),
            promotion: None,
            has_effects: true,
        }
    }
}

impl Model for Turns {
    fn to_move(&self) -> Side {
        self.at.to_move
    }

    fn any_move(&self, wanted: Wanted) -> bool {
        let (game, mut reached) = (&self.rules.game, FxHashSet::default());
        let mut held = Held::default();
        self.any_turn(&mut |legs, end| {
            held.set(reached.capacity() * size_of::<Key>());
            if self.rules.merges && end.as_ref().is_some_and(|end| !reached.insert(game.key(end).0))
            {
                return false;
            }
            let last = &legs[legs.len() - 1].after;
            let next = end.map_or_else(
                || Arc::new(FinalDiagram(last.diagram(), last.to_move)) as State,
                |end| self.with(end),
            );
            let tell = || {
                let told: Vec<_> =
                    legs.iter().map(|leg| game.events(&leg.before, leg.ply)).collect();
                told.join(&Event::Said(","))
            };
            let id = compound_id(legs.iter().map(|leg| leg.ply.id().0));
            wanted(Offer { id, summary: self.summary(legs), next, tell: &tell })
        })
    }

    fn pass(&self) -> State {
        self.with(self.rules.game.pass(&self.at))
    }

    fn null_move(&self) -> State {
        self.with(self.rules.game.null_move(&self.at))
    }

    fn in_check(&self, side: Side) -> bool {
        self.rules.game.in_check(&self.at, side)
    }

    /// A rule may forbid a move, and yet let it refute a mate.
    fn is_mate(&self) -> bool {
        let game = &self.rules.game;
        self.in_check(self.at.to_move)
            && (game.is_mate(&self.at)
                || game.has_move(&self.at) && !self.any_turn(&mut |_, _| true))
    }

    fn is_stalemate(&self) -> bool {
        let mut stalls = false;
        let has_turn = self.any_turn(&mut |_, end| {
            stalls = true;
            end.is_some()
        });
        !has_turn && (stalls || !self.in_check(self.at.to_move))
    }

    fn key(&self) -> Key {
        self.rules.game.key(&self.at)
    }

    fn diagram(&self) -> Diagram {
        self.rules.game.diagram(&self.at)
    }
}

//! Any [`super::Model`] as a game for the search.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{FinalDiagram, Offer, State};
use crate::board::{Diagram, Key, Side, Square};
use crate::limits::{self, Held};
use crate::rules::fairy::Fairy;
use crate::rules::{Describe, Event, Game, Move, MoveId, MoveSummary, Setup, Umpire};

pub(crate) struct Modelled {
    pub(crate) game: Arc<Fairy>,
    start: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chosen {
    id: u128,
    pub(crate) summary: MoveSummary,
}

/// The moves in their order, and where each leads.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) moves: Vec<Chosen>,
    states: FxHashMap<u128, State>,
    /// How often the notation of a move has been asked for, and from then on that of every move.
    asked: AtomicUsize,
    told: OnceLock<(FxHashMap<u128, Vec<Event>>, Held)>,
    held: Held,
}

impl Listing {
    /// What one move takes in the two collections, which are seldom full, and in the allocator.
    const OVERHEAD: usize = 96;
    /// To tell one move, a model goes through all before it. That pays for a few moves only.
    const TOLD_SINGLY: usize = 4;
}

/// The least work of making one move of a model.
const WORK_OF_A_MOVE: usize = 2;

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) state: State,
    /// A model cannot play one move without listing the others, so the list is kept.
    listing: OnceLock<Arc<Listing>>,
}

impl Move for Chosen {
    fn id(self) -> MoveId {
        MoveId(self.id)
    }

    fn departure(self) -> Square {
        self.summary.from
    }

    fn arrival(self) -> Square {
        self.summary.to
    }

    fn resembles(self, other: Chosen) -> bool {
        self.id == other.id
    }
}

impl Node {
    fn of(state: State) -> Node {
        Node { state, listing: OnceLock::new() }
    }

    pub(crate) fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| {
            let mut listing = Listing::default();
            self.state.any_move(&mut |Offer { id, summary, next, .. }| {
                limits::work(WORK_OF_A_MOVE);
                listing.held.add(next.bytes() + Listing::OVERHEAD);
                listing.moves.push(Chosen { id, summary });
                let earlier = listing.states.insert(id, next);
                assert!(earlier.is_none(), "two moves have the id of {summary:?}");
                false
            });
            Arc::new(listing)
        })
    }

    fn tell_all(&self) -> (FxHashMap<u128, Vec<Event>>, Held) {
        let (mut told, mut held) = (FxHashMap::default(), Held::default());
        self.state.any_move(&mut |offer| {
            let events = (offer.tell)();
            limits::work(WORK_OF_A_MOVE + events.len());
            held.add(events.capacity() * size_of::<Event>() + Listing::OVERHEAD);
            told.insert(offer.id, events);
            false
        });
        (told, held)
    }
}

pub(crate) fn passing_on(
    mut wanted: impl FnMut(Chosen, &Node) -> bool,
) -> impl FnMut(Offer) -> bool {
    move |Offer { id, summary, next, .. }| {
        limits::work(WORK_OF_A_MOVE);
        wanted(Chosen { id, summary }, &Node::of(next))
    }
}

impl Modelled {
    pub(crate) fn new(game: Fairy) -> Modelled {
        let game = Arc::new(game);
        let factory = game.rules.model.as_ref().expect("only rules that need a model get one");
        Modelled { start: factory(game.clone()), game }
    }
}

impl Game for Modelled {
    type Position = Node;
    type Move = Chosen;

    const IS_SLOW: bool = true;

    /// A model is founded on its task's setup.
    fn set_up(&self, _: &Setup) -> Node {
        Node::of(self.start.clone())
    }

    fn to_move(&self, at: &Node) -> Side {
        at.state.to_move()
    }

    fn candidates(&self, at: &Node, out: &mut Vec<Chosen>) {
        out.extend(&at.listing().moves);
    }

    fn prepare(&self, at: &Node) {
        at.listing();
    }

    fn play(&self, at: &Node, candidate: Chosen) -> Option<Node> {
        limits::work(1);
        at.listing().states.get(&candidate.id).cloned().map(Node::of)
    }

    fn any_successor(&self, at: &Node, mut wanted: impl FnMut(Chosen, &Node) -> bool) -> bool {
        match at.listing.get() {
            Some(listing) => listing
                .moves
                .iter()
                .any(|it| wanted(*it, &Node::of(listing.states[&it.id].clone()))),
            None => at.state.any_move(&mut passing_on(wanted)),
        }
    }

    fn pass(&self, at: &Node) -> Node {
        Node::of(at.state.pass())
    }

    fn null_move(&self, at: &Node) -> Node {
        Node::of(at.state.null_move())
    }

    fn in_check(&self, at: &Node, side: Side) -> bool {
        at.state.in_check(side)
    }

    fn is_mate(&self, at: &Node) -> bool {
        at.state.is_mate()
    }

    fn is_stalemate(&self, at: &Node) -> bool {
        at.state.is_stalemate()
    }

    fn key(&self, at: &Node) -> Key {
        at.state.key()
    }

    fn is_undecided(&self) -> bool {
        self.game.is_undecided()
    }
}

impl Describe for Modelled {
    fn diagram(&self, at: &Node) -> Diagram {
        at.state.diagram()
    }

    fn depict(&self, diagram: Diagram, to_move: Side) -> Node {
        Node::of(Arc::new(FinalDiagram(diagram, to_move)))
    }

    fn same_diagram(&self, one: &Node, other: &Node) -> bool {
        one.state.looks_like(&other.state.diagram())
    }

    fn shows_check(&self, at: &Node) -> bool {
        at.state.shows_check()
    }

    fn summary(&self, _: &Node, played: Chosen) -> MoveSummary {
        played.summary
    }

    fn events(&self, at: &Node, played: Chosen) -> Vec<Event> {
        if let Some(listing) = at.listing.get()
            && listing.asked.fetch_add(1, Relaxed) >= Listing::TOLD_SINGLY
        {
            // No thread waits here for another, which might be waiting for its memory.
            if listing.told.get().is_none() {
                drop(listing.told.set(at.tell_all()));
            }
            let told = listing.told.get().and_then(|(told, _)| told.get(&played.id));
            return told.cloned().unwrap_or_default();
        }
        let mut events = None;
        at.state.any_move(&mut |offer| {
            events = (offer.id == played.id).then(offer.tell);
            events.is_some()
        });
        events.unwrap_or_default()
    }

    fn count_flights(&self, at: &Node) -> usize {
        at.listing().moves.iter().filter(|it| it.summary.piece.is_king()).count()
    }

    fn is_bare(&self, at: &Node, side: Side) -> bool {
        let diagram = at.state.diagram();
        diagram.units_from_below().all(|(_, unit)| !unit.colour.serves(side) || unit.kind.is_king())
    }
}

impl Umpire for Modelled {
    fn has_umpire(&self) -> bool {
        self.start.has_umpire()
    }

    fn is_retry(&self, at: &Node) -> bool {
        at.state.is_retry()
    }
}

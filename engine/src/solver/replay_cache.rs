//! Replays lines from the diagram, and writes them.
//!
//! Lines come in the order of a search or of their texts, so each begins much like the one before.
//! The cache keeps the last line with its positions, their moves and its text, and redoes only the
//! part that differs.

use rustc_hash::FxHashMap;

use super::Solution;
use crate::board::{Language, Side};
use crate::limits::{self, Held};
use crate::popeye::{Numbering, Written, single_spaced};
use crate::rules::{Move, MoveId};
use crate::shortcuts::Searchable;
use crate::solver::Engine;
use crate::stipulation::Shape;

pub(crate) struct ReplayCache<G: Searchable> {
    stage: u16,
    /// The side that plays each half move. The list is empty in battle play, where the sides
    /// alternate.
    movers: Vec<Side>,
    /// The position before each half move, and the one for the next.
    positions: Vec<CachedPosition<G>>,
    /// Each move comes with the position that it leads to, before any turn is passed on.
    played: Vec<(G::Move, G::Position)>,
    /// The language of `text`, and the half moves that it passes over at the start.
    form: (Language, usize),
    text: String,
    /// Where each half move that is written already ends in `text`.
    ends: Vec<(usize, Numbering)>,
}

struct CachedPosition<G: Searchable> {
    at: G::Position,
    moves: Option<Moves<G>>,
}

/// The candidates of one position.
struct Moves<G: Searchable> {
    list: Vec<G::Move>,
    /// This index is empty if the list is short enough for a linear search.
    by_id: FxHashMap<MoveId, G::Move>,
    _held: Held,
}

impl<G: Searchable> Moves<G> {
    const SHORT: usize = 256;

    fn of(game: &G, at: &G::Position) -> Moves<G> {
        let mut list = Vec::with_capacity(64);
        game.candidates(at, &mut list);
        limits::work(1 + list.len() / 16);
        let indexed = if list.len() > Self::SHORT { &list[..] } else { &[] };
        let _held =
            Held::new(size_of_val(&list[..]) + indexed.len() * 2 * size_of::<(MoveId, G::Move)>());
        let by_id = indexed.iter().map(|&each| (each.id(), each)).collect();
        Moves { list, by_id, _held }
    }

    fn find(&self, id: MoveId) -> Option<G::Move> {
        match self.by_id.is_empty() {
            true => self.list.iter().copied().find(|each| each.id() == id),
            false => self.by_id.get(&id).copied(),
        }
    }
}

impl<G: Searchable> ReplayCache<G> {
    pub(crate) fn new(engine: &Engine<G>) -> ReplayCache<G> {
        ReplayCache {
            stage: 0,
            movers: vec![],
            positions: vec![CachedPosition { at: engine.start.clone(), moves: None }],
            played: vec![],
            form: (Language::English, 0),
            text: String::new(),
            ends: vec![],
        }
    }

    /// Makes the cached line begin with `path`, or gives `None` if that cannot be played.
    pub(crate) fn follow(&mut self, engine: &Engine<G>, stage: u16, path: &[MoveId]) -> Option<()> {
        let kept = self.keep(engine, stage, path.iter().copied());
        (kept..path.len()).try_for_each(|ply| {
            let chosen = self.moves(engine, ply).find(path[ply])?;
            self.play(engine, chosen)
        })
    }

    /// Drops what differs from a path, and tells how many of its half moves are played already.
    fn keep(
        &mut self,
        engine: &Engine<G>,
        stage: u16,
        path: impl ExactSizeIterator<Item = MoveId>,
    ) -> usize {
        if std::mem::replace(&mut self.stage, stage) != stage
            && let Shape::Line(line) = &engine.shape
        {
            self.movers = line.schedule(stage).movers;
            self.truncate(0);
        }
        let length = path.len();
        let kept = self.played.iter().zip(path).take_while(|(it, id)| it.0.id() == *id).count();
        if kept < length {
            self.truncate(kept);
        }
        limits::work(1 + length / 16);
        kept
    }

    fn truncate(&mut self, length: usize) {
        self.played.truncate(length);
        self.positions.truncate(length + 1);
        self.ends.truncate(length);
    }

    fn play(&mut self, engine: &Engine<G>, chosen: G::Move) -> Option<()> {
        let (game, ply) = (&engine.aim.game, self.played.len());
        let at = &self.positions[ply].at;
        let next = game.play(at, chosen)?;
        let moves_again = self.movers.get(ply + 1) == Some(&game.to_move(at));
        if moves_again && game.in_check(&next, game.to_move(&next)) {
            return None;
        }
        let at = if moves_again { game.pass(&next) } else { next.clone() };
        self.played.push((chosen, next));
        self.positions.push(CachedPosition { at, moves: None });
        Some(())
    }

    fn moves(&mut self, engine: &Engine<G>, ply: usize) -> &Moves<G> {
        let CachedPosition { at, moves } = &mut self.positions[ply];
        moves.get_or_insert_with(|| Moves::of(&engine.aim.game, at))
    }

    /// The position after so many half moves, with its candidates.
    pub(crate) fn candidates(
        &mut self,
        engine: &Engine<G>,
        ply: usize,
    ) -> (&G::Position, &[G::Move]) {
        let CachedPosition { at, moves } = &mut self.positions[ply];
        let moves = moves.get_or_insert_with(|| Moves::of(&engine.aim.game, at));
        (at, &moves.list)
    }

    /// The position after so many half moves.
    pub(crate) fn position(&self, ply: usize) -> &G::Position {
        &self.positions[ply].at
    }

    /// A half move, between its two positions.
    pub(crate) fn half_move(&self, ply: usize) -> (&G::Position, G::Move, &G::Position) {
        let (chosen, next) = &self.played[ply];
        (&self.positions[ply].at, *chosen, next)
    }

    /// A half move with its signs. Only the last of a line can have that of the goal.
    pub(crate) fn written(&self, engine: &Engine<G>, ply: usize, is_last: bool) -> Written {
        let may_reach = engine.shape.as_battle().is_none_or(|battle| match ply {
            0 => self.stage == 1 && battle.attacker_may_reach,
            _ if ply.is_multiple_of(2) => battle.attacker_may_reach,
            _ => !battle.is_direct(),
        });
        let (at, chosen, next) = self.half_move(ply);
        limits::work(4);
        engine.written(
            at,
            chosen,
            next,
            is_last && may_reach && engine.aim.is_reached(at, chosen, next),
        )
    }

    /// The first `length` half moves as a line of a listing.
    pub(crate) fn text(
        &mut self,
        engine: &Engine<G>,
        length: usize,
        form: (Language, usize),
    ) -> &str {
        let reused = if std::mem::replace(&mut self.form, form) == form {
            length.saturating_sub(1)
        } else {
            0
        };
        self.ends.truncate(reused);
        let start = || (0, Numbering::of(&engine.task, self.stage, form.1));
        let (end, mut numbering) = self.ends.last().copied().unwrap_or_else(start);
        self.text.truncate(end);
        for ply in self.ends.len()..length {
            let is_last = ply + 1 == length;
            let written = self.written(engine, ply, is_last);
            numbering.append(&mut self.text, written.side, &written.text(form.0));
            self.ends.extend((!is_last).then_some((self.text.len(), numbering)));
        }
        &self.text
    }

    /// The first `length` half moves as a report has them: in English, and with single spaces.
    pub(crate) fn report(&mut self, engine: &Engine<G>, length: usize) -> String {
        let skipped = engine.task.stipulation.starts_late().into();
        single_spaced(self.text(engine, length, (Language::English, skipped)))
    }

    /// Writes what a search has found, whose moves need not be looked for.
    ///
    /// `None` if the rules have meanwhile left a question open, which may make a move illegal the
    /// second time. Such a run proves nothing anyway.
    pub(crate) fn solution(
        &mut self,
        engine: &Engine<G>,
        stage: u16,
        line: &[G::Move],
    ) -> Option<Solution> {
        let ids = line.iter().map(|each| each.id());
        for &chosen in &line[self.keep(engine, stage, ids.clone())..] {
            if self.play(engine, chosen).is_none() {
                assert!(engine.aim.game.is_undecided(), "the search has played this line");
                return None;
            }
        }
        Some(Solution { stage, text: self.report(engine, line.len()), moves: ids.collect() })
    }
}

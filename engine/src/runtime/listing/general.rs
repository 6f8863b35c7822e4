//! The tree of battle play under a stipulation that only the general search can play. The layout
//! and the choice of variations are those of `variations.rs`.

use super::variations::{ListingContext, Page, Section};
use crate::limits::Shortage;
use crate::rules::{Move, MoveId};
use crate::search::{Paused, Prover, Situation};
use crate::shortcuts::Searchable;
use crate::solver::Engine;
use crate::stipulation::tree::Stance;
use crate::stipulation::{Graph, MoveNode, NodeId};

pub(super) fn section<G: Searchable>(
    engine: &Engine<G>,
    graph: &Graph,
    section: Section,
    listing: &ListingContext,
) -> Result<String, Shortage> {
    // Under the option `PostKeyPlay`, the task has the defender in the attacker's place.
    let is_exchanged = matches!(section, Section::PostKeyPlay) && !graph.starts_after_key();
    let task = &engine.task;
    let exchanged = is_exchanged
        .then(|| Graph::of(&task.tree_for(!task.setup.to_move))?.restricted(task.restrictions));
    let graph = exchanged.as_ref().and_then(Option::as_ref).unwrap_or(graph);
    listing.within_limits(|| {
        let prover = Prover::new(engine.context(listing.memory, listing.budget), graph);
        let mut writer = Writer { engine, listing, prover, page: Page::new(engine, listing) };
        match writer.section(section) {
            Ok(()) => Ok(writer.page.text),
            Err(Paused) => Err(writer.prover.context.shortage.unwrap_or(Shortage::Time)),
        }
    })
}

/// The attacks that would win if the defender did not move, and the height of their node.
struct Threat<M> {
    height: u16,
    attacks: Vec<M>,
}

/// What is shown of a position in which a side resists.
#[derive(Clone, Copy)]
struct Shown {
    threat: bool,
    refutations: bool,
}

struct Writer<'a, G: Searchable> {
    engine: &'a Engine<G>,
    listing: &'a ListingContext<'a>,
    prover: Prover<'a, G>,
    page: Page<'a, G>,
}

impl<G: Searchable> Writer<'_, G> {
    fn section(&mut self, section: Section) -> Result<(), Paused> {
        let (engine, graph) = (self.engine, self.prover.graph);
        let (game, start) = (&engine.aim.game, &engine.start);
        let keys = graph.openings().iter().filter(|it| it.is_key);
        let Some((opening, (_, first))) =
            keys.filter_map(|it| Some((it, it.next_move(graph)?))).next_back()
        else {
            return Ok(());
        };
        let defence =
            if first.stance == Stance::Resists { Some(first) } else { self.defence(first) };
        let is_in_check = game.in_check(start, game.to_move(start));
        match (section, defence) {
            (Section::Key(id, stage), _) => self.key(id, stage, true)?,
            (Section::ClaimedKey(id, stage), _) => self.key(id, stage, false)?,
            (Section::SetPlay, Some(defence)) if !is_in_check => {
                let shown = Shown { threat: false, refutations: false };
                self.defences(&game.null_move(start), defence, 2, shown)?;
            }
            (Section::PostKeyPlay, Some(defence)) => {
                self.page.text += if is_in_check { " +" } else { "" };
                let is_first =
                    first.stance == Stance::Resists && !engine.task.stipulation.starts_late();
                let shown = Shown { threat: true, refutations: true };
                self.defences(start, defence, if is_first { 1 } else { 2 }, shown)?;
            }
            (Section::Tries, Some(_)) if first.side == game.to_move(start) => {
                let guards = opening.guards.iter().copied();
                if self.prover.passes(guards, Situation::diagram(start), &[])? {
                    for (attack, next) in game.legal_moves(start) {
                        self.try_play(first, Situation::after(start, attack, &next))?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The node of the defence that answers an attack in the longest play.
    fn defence(&self, attack: MoveNode) -> Option<MoveNode> {
        let graph = self.prover.graph;
        let defence = graph.sequels(attack.then).iter().rfind(|it| it.is_defence(graph))?;
        Some(defence.next_move(graph)?.1)
    }

    fn key(&mut self, id: MoveId, stage: u16, is_proved: bool) -> Result<(), Paused> {
        let played = self.engine.along(stage, &[id], |cache| {
            let (at, key, next) = cache.half_move(0);
            (at.clone(), key, next.clone(), cache.node_after(self.prover.graph, 1))
        });
        let Some((at, key, next, Some(then))) = played else { return Ok(()) };
        if !is_proved && !self.prover.holds(then, Situation::after(&at, key, &next), &[])? {
            return Ok(());
        }
        self.half_move(then, Situation::after(&at, key, &next), 1, "!");
        if self.listing.options.variations {
            self.play_on(then, Situation::after(&at, key, &next), 2)?;
        }
        Ok(())
    }

    /// Writes the move that has led to `here`, where `then` has to hold.
    fn half_move(&mut self, then: NodeId, here: Situation<G>, depth: usize, mark: &'static str) {
        if let Some((at, played)) = here.last {
            let sign = self.engine.aim.sign(self.prover.graph, then, here);
            self.page.line_with_sign((at, played, here.at), depth, sign);
            self.page.mark(mark);
        }
    }

    /// The nodes of the moves with which the play goes on.
    fn next_moves(
        &mut self,
        id: NodeId,
        here: Situation<G>,
    ) -> Result<Vec<(NodeId, MoveNode)>, Paused> {
        let (graph, mut next_moves) = (self.prover.graph, vec![]);
        for sequel in graph.sequels(id) {
            if let Some((id, node)) = sequel.next_move(graph)
                && self.prover.passes(sequel.guards.iter().copied(), here, &[])?
                && self.prover.holds(id, here, &[])?
            {
                next_moves.push((id, node));
            }
        }
        Ok(next_moves)
    }

    /// Writes the play that follows, and returns its attacks.
    fn play_on(
        &mut self,
        id: NodeId,
        here: Situation<G>,
        depth: usize,
    ) -> Result<Vec<G::Move>, Paused> {
        let (aim, mut attacks) = (&self.engine.aim, vec![]);
        for (_, node) in self.next_moves(id, here)? {
            let mut passed = None;
            let Some(at) = aim.turn_of(node.side, here.at, &mut passed) else { continue };
            if node.stance == Stance::Resists {
                self.defences(at, node, depth, Shown { threat: true, refutations: false })?;
                continue;
            }
            for (attack, next) in aim.game.legal_moves(at) {
                let here = Situation::after(at, attack, &next);
                if self.prover.holds(node.then, here, &[])? {
                    self.half_move(node.then, here, depth, "");
                    self.play_on(node.then, here, depth + 1)?;
                    attacks.push(attack);
                }
            }
        }
        Ok(attacks)
    }

    fn defences(
        &mut self,
        at: &G::Position,
        node: MoveNode,
        depth: usize,
        shown: Shown,
    ) -> Result<(), Paused> {
        let threat = if shown.threat { self.threat(at, node, depth)? } else { None };
        for (defence, next) in self.engine.aim.game.legal_moves(at) {
            let here = Situation::after(at, defence, &next);
            if !self.prover.holds(node.then, here, &[])? {
                if shown.refutations {
                    self.half_move(node.then, here, depth, "");
                    let refutes = self.listing.language.say(["refutes.", "Widerlegt.", "Refute."]);
                    self.page.text += &format!("\n{:1$}{refutes}", "", 4 * depth);
                }
            } else if self.is_worth_showing(node, here, threat.as_ref())? {
                self.half_move(node.then, here, depth, "");
                self.play_on(node.then, here, depth + 1)?;
            }
        }
        Ok(())
    }

    fn threat(
        &mut self,
        at: &G::Position,
        node: MoveNode,
        depth: usize,
    ) -> Result<Option<Threat<G::Move>>, Paused> {
        let (game, graph) = (&self.engine.aim.game, self.prover.graph);
        let (options, language) = (self.listing.options, self.listing.language);
        let has_attacks = graph.sequels(node.then).iter().any(|it| it.target.is_some());
        if !has_attacks || options.no_threats || game.in_check(at, node.side) {
            return Ok(None);
        }
        let passed = game.null_move(at);
        let Some(&(id, _)) = self.next_moves(node.then, Situation::diagram(&passed))?.first()
        else {
            self.page.zugzwang();
            return Ok(None);
        };
        self.page.text += language.say([" threat:", " Drohung:", " menace:"]);
        let attacks = self.play_on(node.then, Situation::diagram(&passed), depth + 1)?;
        Ok(Some(Threat { height: graph.height(id), attacks }))
    }

    /// A defence is shown if it stops some threat without allowing anything quicker.
    fn is_worth_showing(
        &mut self,
        defence: MoveNode,
        here: Situation<G>,
        threat: Option<&Threat<G::Move>>,
    ) -> Result<bool, Paused> {
        let (graph, options) = (self.prover.graph, self.listing.options);
        let Some(&(id, attack)) = self.next_moves(defence.then, here)?.first() else {
            return Ok(graph.height(defence.then) == 0 || options.mates_in_one);
        };
        let height = graph.height(id);
        if options.no_short_variations && height < graph.height(defence.then) {
            return Ok(false);
        }
        let Some(threat) = threat.filter(|it| it.height == height) else {
            return Ok(threat.is_none_or(|it| height > it.height));
        };
        for &threatened in &threat.attacks {
            let mut moves = self.engine.aim.game.legal_moves(here.at);
            let Some((same, next)) = moves.find(|(it, _)| it.resembles(threatened)) else {
                return Ok(true);
            };
            if !self.prover.holds(attack.then, Situation::after(here.at, same, &next), &[])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn try_play(&mut self, attack: MoveNode, here: Situation<G>) -> Result<(), Paused> {
        let (game, graph, options) =
            (&self.engine.aim.game, self.prover.graph, self.listing.options);
        let mut open = None;
        for sequel in graph.sequels(attack.then).iter().filter(|it| it.is_defence(graph)) {
            if self.prover.passes(sequel.guards.iter().copied(), here, &[])? {
                open = sequel.next_move(graph);
            }
        }
        let Some((_, defence)) = open else { return Ok(()) };
        let mut refutations = vec![];
        for (played, next) in game.legal_moves(here.at) {
            if !self.prover.holds(defence.then, Situation::after(here.at, played, &next), &[])? {
                refutations.push((played, next));
            }
            if refutations.len() > options.refutations {
                return Ok(());
            }
        }
        let is_trivial = refutations.len() == 1 && game.in_check(here.at, defence.side);
        if refutations.is_empty() || options.no_checking_tries && is_trivial {
            return Ok(());
        }
        self.half_move(attack.then, here, 1, "?");
        if options.variations {
            self.defences(here.at, defence, 2, Shown { threat: true, refutations: false })?;
        }
        self.page.text += &format!("\n    {}", self.listing.language.say(["but", "Aber", "mais"]));
        for (played, next) in &refutations {
            self.half_move(defence.then, Situation::after(here.at, *played, next), 2, "!");
            if let Some(goal) = graph.reflex_goal(attack.side) {
                self.page.goal_moves(goal, next, 3, "?!?");
            }
        }
        self.page.text.push('\n');
        Ok(())
    }
}

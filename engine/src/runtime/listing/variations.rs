//! The tree of battle play: threats, variations, tries and set play, in Popeye's layout.
//!
//! After each defence only the quickest wins are shown, and a defence is left out if it does not
//! disturb the threat. `depth` counts half moves, the first move being at depth 1.

use std::time::Duration;

use super::playable::Transcript;
use super::{general, threads};
use crate::board::Language;
use crate::limits::{self, Held, Limits, Memory, Shortage};
use crate::problem::Options;
use crate::rules::{Event, Goal, Move, MoveId};
use crate::search::{Battle, Budget, Paused, Standing};
use crate::shortcuts::Searchable;
use crate::solver::{Engine, Solver, with_engine};
use crate::stipulation::DefenderGoal;
use crate::verdict::Mate;

/// A part of the listing of battle play.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Section {
    SetPlay,
    PostKeyPlay,
    Tries,
    /// A key, and the least number of moves in which it wins.
    Key(MoveId, u16),
    /// The same, for a move that has yet to be proved a key. If it is none, nothing is written.
    ClaimedKey(MoveId, u16),
}

/// What a listing shows, and the threads, memory and time that it may use.
#[derive(Clone, Copy)]
pub(crate) struct ListingContext<'a> {
    pub(crate) options: &'a Options,
    pub(crate) language: Language,
    pub(crate) threads: usize,
    pub(crate) memory: &'a Memory,
    pub(crate) budget: Budget<'a>,
    /// Where the moves go besides the text. It takes them in order, and so from one thread only.
    pub(super) transcript: Option<&'a Transcript>,
}

impl ListingContext<'_> {
    /// What has been found when the time runs out is still written, for this long.
    const GRACE: Duration = Duration::from_millis(400);

    /// Runs what has to follow a search, such as writing its solutions, even if the time has just
    /// run out.
    pub(super) fn with_grace_period<T>(&self, job: impl FnOnce() -> T) -> Result<T, Shortage> {
        let shared_deadline =
            self.budget.hard.shared_deadline.and_then(|it| it.put_off(ListingContext::GRACE));
        // The searching threads may hold all of the shared memory.
        let memory = Memory::new(self.memory.bytes() as u64);
        Limits { shared_deadline, ..Limits::default() }.enforce(&memory, job)
    }

    /// Runs `job` within the limits of the listing.
    pub(super) fn within_limits<T>(
        &self,
        job: impl Fn() -> Result<T, Shortage>,
    ) -> Result<T, Shortage> {
        loop {
            match self.budget.hard.enforce(self.memory, &job).flatten() {
                // The job has given way to a thread that needed the memory, so it starts again.
                // With a transcript there is no such thread.
                Err(Shortage::Time) if !self.budget.is_over() && self.transcript.is_none() => {}
                outcome => return outcome,
            }
        }
    }
}

/// The moves that spoil a reflex problem, because the side that starts is obliged to play them.
pub(super) fn write_reflex_moves(
    solver: &dyn Solver,
    listing: &ListingContext,
) -> Result<String, Shortage> {
    listing.within_limits(|| {
        with_engine!(solver, |engine| {
            let mut page = Page::new(engine, listing);
            if let Some(goal) = engine.shape.reflex_goal(engine.task.setup.to_move) {
                page.goal_moves(goal, &engine.start, 1, "?!?");
            }
            Ok(page.text.strip_prefix('\n').map(|text| format!("{text}\n")).unwrap_or_default())
        })
    })
}

pub(super) fn write_section(
    solver: &dyn Solver,
    section: Section,
    listing: &ListingContext,
) -> Result<String, Shortage> {
    let text = with_engine!(solver, |engine| match engine.shape.as_graph() {
        Some(graph) => general::section(engine, graph, section, listing),
        None => Writer::text_of(engine, listing, |it| write(it, section)),
    });
    text.map(|text| finish(&text, section))
}

fn write<G: Searchable>(writer: &mut Writer<G>, section: Section) -> Result<(), Paused> {
    let engine = writer.engine;
    let (game, start) = (&engine.aim.game, &engine.start);
    match section {
        Section::SetPlay => {
            if !game.in_check(start, game.to_move(start)) {
                writer.play_from_defence(&game.null_move(start), Phase::SetPlay)?;
            }
        }
        Section::PostKeyPlay => {
            if game.in_check(start, game.to_move(start)) {
                writer.page.text += " +";
            }
            writer.play_from_defence(start, Phase::PostKey)?;
        }
        Section::Tries => {
            if !writer.battle.fails_by_reflex(start) {
                writer.each(start, 1, |writer, attack, next| {
                    writer.battle.restore(engine.task.restrictions);
                    writer.try_play(attack, next)
                })?;
            }
        }
        Section::Key(id, length) | Section::ClaimedKey(id, length) => {
            let played = engine.along(length, &[id], |cache| {
                let (at, key, next) = cache.half_move(0);
                (at.clone(), key, next.clone())
            });
            let Some((at, key, next)) = played else { return Ok(()) };
            if matches!(section, Section::Key(..))
                || !writer.battle.fails_by_reflex(&at)
                    && writer.battle.attack_wins(&at, key, &next, length, &[])?
            {
                writer.attack(&at, key, &next, length, 1)?;
            }
        }
    }
    Ok(())
}

fn finish(lines: &str, section: Section) -> String {
    let text = lines.strip_prefix('\n').unwrap_or(lines);
    match section {
        Section::SetPlay if text.is_empty() => "\n".into(),
        _ if text.is_empty() => String::new(),
        Section::SetPlay | Section::Key(..) | Section::ClaimedKey(..) => format!("{text}\n\n"),
        Section::PostKeyPlay => format!("{lines}\n"),
        Section::Tries => format!("{text}\n"),
    }
}

/// Whose defences are being listed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// After an attack that wins, or a try; refutations are left out.
    Solution,
    /// There is no threat, and refutations are left out.
    SetPlay,
    /// Refutations are shown in their place.
    PostKey,
}

/// The quickest wins that the attacker would have if the defender did not move.
struct Threat<M> {
    length: u16,
    attacks: Vec<M>,
}

/// The text of a section, as far as it is written.
pub(super) struct Page<'a, G: Searchable> {
    engine: &'a Engine<G>,
    language: Language,
    /// Each line starts with its line break, so that a remark can still be added to the last.
    pub(super) text: String,
    /// Counts the bytes of `text` against the memory limit.
    held: Held,
    transcript: Option<&'a Transcript>,
}

impl<'a, G: Searchable> Page<'a, G> {
    pub(super) fn new(engine: &'a Engine<G>, listing: &ListingContext<'a>) -> Page<'a, G> {
        let ListingContext { language, transcript, .. } = *listing;
        Page { engine, language, text: String::new(), held: Held::default(), transcript }
    }

    /// Puts a mark such as `!` after the last move, unless it is empty.
    pub(super) fn mark(&mut self, mark: &'static str) {
        self.text.extend([" ", mark].into_iter().filter(|_| !mark.is_empty()));
        self.transcript.inspect(|it| it.amend_last(|last| last.mark = mark));
    }

    /// Says that the last move threatens nothing.
    pub(super) fn zugzwang(&mut self) {
        self.text += self.language.say([" zugzwang.", " Zugzwang.", " blocus."]);
        self.transcript.inspect(|it| it.amend_last(|last| last.is_zugzwang = true));
    }

    /// Starts a line with one move. `reaches` adds the sign of the goal.
    fn line(
        &mut self,
        at: &G::Position,
        played: G::Move,
        next: &G::Position,
        depth: usize,
        reaches: bool,
    ) {
        self.line_with_sign((at, played, next), depth, reaches.then_some(self.engine.aim.goal));
    }

    /// Starts a line with one move, and the sign of the goal that it reaches.
    pub(super) fn line_with_sign(
        &mut self,
        (at, played, next): (&G::Position, G::Move, &G::Position),
        depth: usize,
        reaches: Option<Goal>,
    ) {
        limits::work(8);
        self.held.set(self.text.capacity());
        let (game, written) =
            (&self.engine.aim.game, self.engine.written(at, played, next, reaches));
        if let Some(transcript) = self.transcript {
            let legal = game.legal_moves(at).map(|(each, _)| game.summary(at, each));
            let (text, after) =
                (written.short(&Vec::from_iter(legal), self.language), game.diagram(next));
            let mate = self.engine.task.is_orthodox().then(|| Mate::given_by(&written, &after));
            transcript.add(depth, text, reaches.is_some(), after);
            transcript.amend_last(|last| last.mate = mate.flatten());
        }
        let written = written.text(self.language);
        let dots = if depth % 2 == 1 { "." } else { "..." };
        let width = if depth == 1 && !self.engine.shape.has_keys() { 3 } else { 4 * depth };
        self.text +=
            &format!("\n{:>1$}{dots}{written}", depth.div_ceil(2), width - (depth > 1) as usize);
    }

    /// Writes each move that reaches the goal, and tells whether there is any.
    pub(super) fn goal_moves(
        &mut self,
        goal: Goal,
        at: &G::Position,
        depth: usize,
        mark: &'static str,
    ) -> bool {
        let aim = &self.engine.aim;
        let mut has_any = false;
        for (each, next) in
            aim.game.legal_moves(at).filter(|(it, next)| aim.reaches(goal, at, *it, next))
        {
            self.line_with_sign((at, each, &next), depth, Some(goal));
            self.mark(mark);
            has_any = true;
        }
        has_any
    }
}

/// Searches the variations of battle play, and writes them as it goes.
struct Writer<'a, G: Searchable> {
    engine: &'a Engine<G>,
    listing: &'a ListingContext<'a>,
    battle: Battle<'a, G>,
    page: Page<'a, G>,
}

impl<'a, G: Searchable> Writer<'a, G> {
    /// Runs `write` with a new writer, within the limits of the listing, and returns the text.
    fn text_of(
        engine: &Engine<G>,
        listing: &ListingContext,
        write: impl Fn(&mut Writer<G>) -> Result<(), Paused>,
    ) -> Result<String, Shortage> {
        let shape = engine.shape.as_battle().expect("only battle play has variations");
        listing.within_limits(|| {
            let context = engine.context(listing.memory, listing.budget);
            let battle = Battle::new(context, shape, engine.task.restrictions);
            let page = Page::new(engine, listing);
            let mut writer = Writer { engine, listing, battle, page };
            match write(&mut writer) {
                Ok(()) => Ok(writer.page.text),
                Err(Paused) => Err(writer.battle.context.shortage.unwrap_or(Shortage::Time)),
            }
        })
    }

    /// Writes something for each legal move, in order. Near the root, the threads share the moves.
    fn each(
        &mut self,
        at: &G::Position,
        depth: usize,
        write: impl Fn(&mut Writer<G>, G::Move, &G::Position) -> Result<(), Paused> + Sync,
    ) -> Result<(), Paused> {
        let (engine, alone) = (self.engine, ListingContext { threads: 1, ..*self.listing });
        let mut moves = engine.aim.game.legal_moves(at);
        let is_worth_sharing =
            depth <= 2 && self.listing.threads > 1 && self.battle.shape.moves >= 4;
        if !is_worth_sharing || limits::has_borrowed() {
            return moves.try_for_each(|(each, next)| write(self, each, &next));
        }
        let moves: Vec<_> = moves.map(|(each, _)| each).collect();
        let restrictions = self.battle.restrictions();
        let texts = threads::map(&moves, self.listing.threads, |&each| {
            Writer::text_of(engine, &alone, |writer| {
                writer.battle.restore(restrictions);
                engine.aim.game.play(at, each).map_or(Ok(()), |next| write(writer, each, &next))
            })
        });
        for text in texts {
            self.page.text += &text.unwrap_or_else(|shortage| limits::stop(shortage));
        }
        Ok(())
    }

    fn attack(
        &mut self,
        at: &G::Position,
        attack: G::Move,
        next: &G::Position,
        length: u16,
        depth: usize,
    ) -> Result<(), Paused> {
        let reaches = self.battle.reaches_goal(at, attack, next, length);
        self.page.line(at, attack, next, depth, reaches);
        if depth == 1 {
            self.page.mark("!");
        }
        let goes_on = depth > 1 || self.listing.options.variations;
        if goes_on && !reaches {
            let before = self.battle.restrictions();
            self.battle.admit(next, length)?;
            self.defences(next, length, depth + 1, Phase::Solution)?;
            self.battle.restore(before);
        }
        Ok(())
    }

    /// Writes the attacks that win in `length`, and returns them.
    fn attacks(
        &mut self,
        at: &G::Position,
        length: u16,
        depth: usize,
    ) -> Result<Vec<G::Move>, Paused> {
        let mut winning = vec![];
        for (attack, next) in self.engine.aim.game.legal_moves(at) {
            if self.battle.attack_wins(at, attack, &next, length, &[])? {
                self.attack(at, attack, &next, length, depth)?;
                winning.push(attack);
            }
        }
        Ok(winning)
    }

    /// Writes set play or the play after the key, which both start with a defence. If every defence
    /// loses sooner than stipulated, the play is shown at that shorter length.
    fn play_from_defence(&mut self, at: &G::Position, phase: Phase) -> Result<(), Paused> {
        let shape = self.battle.shape;
        let mut length = shape.shortest();
        'lengths: while length < shape.moves {
            for (defence, next) in self.engine.aim.game.legal_moves(at) {
                if self.battle.refutes(at, defence, &next, length, &[])? {
                    length += 1;
                    continue 'lengths;
                }
            }
            break;
        }
        self.defences(at, length, 2, phase)
    }

    fn defences(
        &mut self,
        at: &G::Position,
        length: u16,
        depth: usize,
        phase: Phase,
    ) -> Result<(), Paused> {
        let is_obliged = self.battle.shape.defender == DefenderGoal::Obliged;
        if is_obliged
            && self.battle.goal_counts_at(length)
            && self.page.goal_moves(self.battle.shape.goal, at, depth, "")
        {
            return Ok(());
        }
        let threat = if phase == Phase::SetPlay { None } else { self.threat(at, length, depth)? };
        self.each(at, depth, |writer, defence, next| {
            writer.defence((at, defence, next), threat.as_ref(), length, depth, phase)
        })
    }

    fn threat(
        &mut self,
        at: &G::Position,
        length: u16,
        depth: usize,
    ) -> Result<Option<Threat<G::Move>>, Paused> {
        let (game, language) = (&self.engine.aim.game, self.listing.language);
        let is_wanted = self.listing.options.variations && !self.listing.options.no_threats;
        if length == 1 || !is_wanted || game.has_umpire() || game.in_check(at, game.to_move(at)) {
            return Ok(None);
        }
        let passed = game.null_move(at);
        let Some(length) = self.battle.quickest(&passed, length - 1)? else {
            self.page.zugzwang();
            return Ok(None);
        };
        self.page.text += language.say([" threat:", " Drohung:", " menace:"]);
        // Some rules take units off the board even though the defender does nothing.
        let (before, after) = (game.diagram(at), game.diagram(&passed));
        let lost = before.units().filter(|&(on, _)| after[on].is_none());
        let events: Vec<_> = lost.map(|(on, unit)| Event::Removed { unit, on }).collect();
        self.page.text += &language.tell(&events);
        Ok(Some(Threat { length, attacks: self.attacks(&passed, length, depth + 1)? }))
    }

    fn defence(
        &mut self,
        (at, defence, next): (&G::Position, G::Move, &G::Position),
        threat: Option<&Threat<G::Move>>,
        length: u16,
        depth: usize,
        phase: Phase,
    ) -> Result<(), Paused> {
        let (options, shape) = (self.listing.options, self.battle.shape);
        if shape.is_self() && self.engine.aim.is_reached(at, defence, next) {
            if length == 1 || options.mates_in_one && !shape.exact {
                self.page.line(at, defence, next, depth, true);
            }
            return Ok(());
        }
        let Some(quickest) = self.battle.quickest(next, self.battle.left_after(next, length))?
        else {
            if phase == Phase::PostKey && (length > 1 || shape.is_self()) {
                self.page.line(at, defence, next, depth, false);
                let refutes = self.listing.language.say(["refutes.", "Widerlegt.", "Refute."]);
                self.page.text += &format!("\n{:8}{refutes}", "");
            }
            return Ok(());
        };
        let is_short = options.no_short_variations && quickest < length - 1;
        if !is_short && threat.map_or(Ok(true), |threat| self.disturbs(next, quickest, threat))? {
            self.page.line(at, defence, next, depth, false);
            self.attacks(next, quickest, depth + 1)?;
        }
        Ok(())
    }

    /// Whether a defence, after which the attacker needs `quickest` moves, stops some threat
    /// without allowing anything quicker.
    fn disturbs(
        &mut self,
        at: &G::Position,
        quickest: u16,
        threat: &Threat<G::Move>,
    ) -> Result<bool, Paused> {
        if quickest != threat.length {
            return Ok(quickest > threat.length);
        }
        let game = &self.engine.aim.game;
        let attacks: Vec<_> = game.legal_moves(at).map(|(each, _)| each).collect();
        for &threatened in &threat.attacks {
            limits::work(attacks.len() / 32);
            let same = attacks.iter().copied().find(|each| each.resembles(threatened));
            let Some((attack, next)) = same.and_then(|it| Some((it, game.play(at, it)?))) else {
                return Ok(true);
            };
            if !self.battle.attack_wins(at, attack, &next, quickest, &[])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn try_play(&mut self, attack: G::Move, next: &G::Position) -> Result<(), Paused> {
        let (engine, options) = (self.engine, self.listing.options);
        let (game, length) = (&engine.aim.game, self.battle.shape.moves);
        let has_defences = match self.battle.standing(&engine.start, attack, next, length) {
            Standing::Open => self.battle.admit(next, length)?,
            Standing::Lost => length == 1 && self.battle.shape.is_self(),
            Standing::Won => false,
        };
        let mut refutations = vec![];
        for (defence, after) in game.legal_moves(next).filter(|_| has_defences) {
            if self.battle.refutes(next, defence, &after, length, &[])? {
                refutations.push((defence, after));
            }
            if refutations.len() > options.refutations {
                return Ok(());
            }
        }
        let is_trivial = refutations.len() == 1 && game.in_check(next, game.to_move(next));
        if refutations.is_empty() || options.no_checking_tries && is_trivial {
            return Ok(());
        }
        self.page.line(&engine.start, attack, next, 1, false);
        self.page.mark("?");
        if options.variations {
            self.defences(next, length, 2, Phase::Solution)?;
        }
        self.page.text += &format!("\n    {}", self.listing.language.say(["but", "Aber", "mais"]));
        for (defence, after) in &refutations {
            let is_self = self.battle.shape.is_self();
            self.page.line(
                next,
                *defence,
                after,
                2,
                is_self && engine.aim.is_reached(next, *defence, after),
            );
            self.page.mark("!");
            if self.battle.fails_by_reflex(after) {
                self.page.goal_moves(self.battle.shape.goal, after, 3, "?!?");
            }
        }
        self.page.text.push('\n');
        Ok(())
    }
}

//! Plays on from a diagram, and in every position compares each shortcut with its definition.
//!
//! Two games are played side by side: the one that searches use, and one with no shortcut.

use fastrand::Rng;

use super::Difference;
use super::census::Census;
use super::definition::Definition;
use super::filters::{Filter, listed};
use crate::board::{BySide, Language, Side};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::fairy::Modelled;
use crate::rules::orthodox::Orthodox;
use crate::rules::{Game, Manner, Move, MoveId};
use crate::shortcuts::Searchable;
use crate::stipulation::Play;

/// Which positions are examined.
#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    /// These moves come first, as far as they can be played. Random ones follow.
    pub(super) line: &'a [(Side, MoveId)],
    pub(super) half_moves: usize,
}

impl Route<'_> {
    pub(super) const DIAGRAM: Route<'static> = Route { line: &[], half_moves: 0 };
}

/// After so many moves by the definition, the rest of a route is left out.
const MOST_ORTHODOX_MOVES: usize = 200_000;
const MOST_FAIRY_MOVES: usize = 4_000;

/// A position with more moves than this, as some rules have, is not worth its time.
const WIDEST: usize = 200;

/// Whether the diagram has few enough moves for a search to be quick.
pub(super) fn has_few_moves(task: &Task) -> bool {
    match task.fairy() {
        None => true,
        Some(game) if game.needs_model() => {
            let game = Modelled::new(game);
            is_narrow(&game, &game.set_up(&task.setup), WIDEST / 4)
        }
        Some(game) => is_narrow(&game, &game.set_up(&task.setup), WIDEST / 2),
    }
}

fn is_narrow<G: Searchable>(game: &G, at: &G::Position, most_moves: usize) -> bool {
    let mut count = 0;
    !game.any_successor(at, |_, _| {
        count += 1;
        count > most_moves
    })
}

pub(super) fn examine(
    task: &Task,
    route: Route,
    dice: &mut Rng,
    census: &mut Census,
) -> Result<(), Difference> {
    let choices = [Prunings::default(), Prunings::plain()];
    if task.is_orthodox() {
        return Examiner::new(task, choices.map(Orthodox::new), census).follow(route, dice);
    }
    let games = choices.map(|it| task.fairy_game(it).expect("the task has been checked"));
    match games[0].needs_model() {
        true => Examiner::new(task, games.map(Modelled::new), census).follow(route, dice),
        false => Examiner::new(task, games, census).follow(route, dice),
    }
}

pub(super) struct Examiner<'a, G: Searchable> {
    task: &'a Task,
    fast: G,
    plain: Definition<G>,
    census: &'a mut Census,
}

/// One position, as each of the two games has reached it.
struct Node<G: Searchable> {
    fast: G::Position,
    plain: G::Position,
}

type Successors<G> = Vec<(<G as Game>::Move, Node<G>)>;

/// Says what differs.
type Agreement = Result<(), String>;

fn agree(question: &str, fast: bool, plain: bool) -> Agreement {
    match fast == plain {
        true => Ok(()),
        false => Err(format!("{question} is {fast} by the shortcut and {plain} by the definition")),
    }
}

impl<'a, G: Searchable> Examiner<'a, G> {
    pub(super) fn new(task: &'a Task, [fast, plain]: [G; 2], census: &'a mut Census) -> Self {
        Examiner { task, fast, plain: Definition::new(plain), census }
    }

    pub(super) fn follow(mut self, route: Route, dice: &mut Rng) -> Result<(), Difference> {
        let mut played = vec![];
        let agreement = self.walk(route, dice, &mut played);
        // Where the rules leave a question open, neither game claims to know the answer.
        if self.fast.is_undecided() || self.plain.game.is_undecided() {
            return Ok(());
        }
        let place = if played.is_empty() { "in the diagram" } else { "after" };
        agreement.map_err(|what| {
            Difference::new(self.task, [vec![what, place.into()], played].concat().join(" "))
        })
    }

    fn walk(&mut self, route: Route, dice: &mut Rng, played: &mut Vec<String>) -> Agreement {
        let setup = &self.task.setup;
        let mut at = Node { fast: self.fast.set_up(setup), plain: self.plain.game.set_up(setup) };
        let (mut earlier, mut remembered) = (vec![], vec![]);
        for ply in 0..=route.half_moves {
            let next_mover = route.line.get(ply).map(|(side, _)| *side);
            if next_mover.is_some_and(|side| side != self.fast.to_move(&at.fast)) {
                at =
                    Node { fast: self.fast.pass(&at.fast), plain: self.plain.game.pass(&at.plain) };
            }
            if !is_narrow(&self.fast, &at.fast, WIDEST) {
                break;
            }
            self.compare_distances(&earlier, &at)?;
            let mut successors = self.compare(&at, &remembered)?;
            if successors.is_empty() || self.has_done_enough() {
                break;
            }
            self.compare_reach(&earlier, &at, &successors)?;
            remembered.extend(successors.iter().map(|(each, _)| *each));
            let wanted = route.line.get(ply).map(|(_, id)| *id);
            let index = successors.iter().position(|(each, _)| Some(each.id()) == wanted);
            let index = index.unwrap_or_else(|| self.lively_move(&at, &successors, dice));
            let (chosen, next) = successors.swap_remove(index);
            played.push(self.name(&at, chosen));
            earlier.push(std::mem::replace(&mut at, next).fast);
        }
        Ok(())
    }

    /// A random move, though one that captures, castles or promotes has several chances.
    fn lively_move(&self, at: &Node<G>, successors: &Successors<G>, dice: &mut Rng) -> usize {
        let is_lively = |index: &usize| {
            let summary = self.fast.summary(&at.fast, successors[*index].0);
            summary.manner != Manner::Quiet || summary.promotion.is_some()
        };
        let drawn = [(); 3].map(|()| dice.usize(..successors.len()));
        drawn.into_iter().find(is_lively).unwrap_or(drawn[0])
    }

    fn has_done_enough(&self) -> bool {
        let most = if G::IS_SLOW { MOST_FAIRY_MOVES } else { MOST_ORTHODOX_MOVES };
        self.plain.moves_played() > most
    }

    fn name(&self, at: &Node<G>, each: G::Move) -> String {
        Language::English.tell(&self.plain.game.events(&at.plain, each))
    }

    fn compare(&mut self, at: &Node<G>, remembered: &[G::Move]) -> Result<Successors<G>, String> {
        self.census.add("positions examined", 1);
        let successors = self.compare_moves(at)?;
        self.compare_standing(at, &successors)?;
        self.compare_guesses(at, &successors, remembered)?;
        self.compare_key(at, &successors)?;
        Filter::ALL
            .into_iter()
            .try_for_each(|filter| self.compare_filter(filter, at, &successors))?;
        Ok(successors)
    }

    /// The legal moves, and where they lead.
    fn compare_moves(&self, at: &Node<G>) -> Result<Successors<G>, String> {
        let (mut legal, mut offered) = (vec![], self.fast.successors(&at.fast));
        self.plain.any_move(&at.plain, &mut |each, next| {
            legal.push((each, next.clone()));
            false
        });
        legal.sort_by_key(|(each, _)| each.id());
        offered.sort_by_key(|(each, _)| each.id());
        for (list, other, fault) in [(&legal, &offered, "left out"), (&offered, &legal, "illegal")]
        {
            let is_missing = |id: MoveId| other.binary_search_by_key(&id, |it| it.0.id()).is_err();
            if let Some((each, _)) = list.iter().find(|(each, _)| is_missing(each.id())) {
                return Err(format!("the move {} is {fault}", self.name(at, *each)));
            }
        }
        agree("that no move is listed twice", offered.len() == legal.len(), true)?;
        let mut successors = vec![];
        for ((each, plain), (_, fast)) in legal.into_iter().zip(offered) {
            let expected = self.plain.game.diagram(&plain);
            let replayed = self.fast.play(&at.fast, each).map(|it| self.fast.diagram(&it));
            if self.fast.diagram(&fast) != expected || replayed != Some(expected) {
                return Err(format!("the move {} leads to another position", self.name(at, each)));
            }
            successors.push((each, Node { fast, plain }));
        }
        Ok(successors)
    }

    fn compare_standing(&self, at: &Node<G>, successors: &Successors<G>) -> Agreement {
        let (fast, plain) = (&self.fast, &self.plain.game);
        for side in Side::BOTH {
            agree("check", fast.in_check(&at.fast, side), plain.in_check(&at.plain, side))?;
        }
        agree("having a move", fast.has_move(&at.fast), !successors.is_empty())?;
        let (is_mate, is_stalemate) = (plain.is_mate(&at.plain), plain.is_stalemate(&at.plain));
        agree("mate", fast.is_mate(&at.fast), is_mate)?;
        agree("stalemate", fast.is_stalemate(&at.fast), is_stalemate)?;
        // Searches never ask whether play goes on after one of these goals. A side that can make only
        // half of a double move is stalemated, and may still make that half, after which all is over.
        let goes_on = |(_, next): &(G::Move, Node<G>)| is_mate || plain.has_move(&next.plain);
        // Some rules leave a mated or stalemated side a move, and play may then go on as usual. A
        // mated side may also still mate itself, if that is the goal.
        let leaves_moves = || {
            self.task.fairy().is_some_and(|it| {
                it.rules.endings.flights > 0
                    || it.has_ending_in_check
                    || it.rules.special_moves.iter().any(|it| it.is_ignored_in_endings)
            })
        };
        let is_ended = (is_mate || is_stalemate) && !leaves_moves();
        agree(
            "that play goes on after the goal",
            false,
            is_ended && successors.iter().any(goes_on),
        )?;
        let must_mate = self.plain.attack_wins(&at.plain, Play::Selfplay, 1);
        agree("having to mate", fast.must_mate(&at.fast), must_mate)
    }

    /// A guessed defence is played without a list of the legal moves, and must be one of them.
    fn compare_guesses(
        &self,
        at: &Node<G>,
        successors: &Successors<G>,
        remembered: &[G::Move],
    ) -> Agreement {
        let mut guesses = listed::<G>(|list| self.fast.any_ready_check(&at.fast, list));
        guesses.extend(remembered.iter().filter(|it| self.fast.replay(&at.fast, **it).is_some()));
        let is_legal = |guess: &G::Move| successors.iter().any(|(each, _)| each == guess);
        let illegal = guesses.into_iter().find(|guess| !is_legal(guess));
        illegal.map_or(Ok(()), |guess| Err(format!("the guess {guess:?} is illegal")))
    }

    /// The table takes positions with one key for the same. Two null moves make the game forget the
    /// last move, so if they leave the key as it is, they must leave the moves too.
    fn compare_key(&self, at: &Node<G>, successors: &Successors<G>) -> Agreement {
        let forgotten = self.fast.null_move(&self.fast.null_move(&at.fast));
        if self.fast.key(&forgotten) != self.fast.key(&at.fast) {
            return Ok(());
        }
        let mut moves = listed::<G>(|list| self.fast.any_successor(&forgotten, list));
        moves.sort_by_key(|each| each.id());
        let is_same = moves.iter().map(|each| each.id()).eq(successors.iter().map(|it| it.0.id()));
        agree("that the last move makes no difference", true, is_same)
    }

    /// The moves that were played show how far apart two positions are at most.
    fn compare_distances(&self, earlier: &[G::Position], at: &Node<G>) -> Agreement {
        let is_too_far = |(before, half_moves): (&G::Position, usize)| {
            self.fast.fewest_half_moves(before, &at.fast) > half_moves
        };
        // A model measures the distance to its task's destination, whatever it is asked.
        let is_asked = self.task.destination.is_none();
        agree(
            "being out of reach",
            is_asked && earlier.iter().rev().zip(1..).any(is_too_far),
            false,
        )
    }

    /// If a move ends the play here, the moves that were played show that each earlier position had
    /// enough for that.
    fn compare_reach(
        &mut self,
        earlier: &[G::Position],
        at: &Node<G>,
        successors: &Successors<G>,
    ) -> Agreement {
        let (fast, plain) = (&self.fast, &self.plain.game);
        for must_check in [true, false] {
            let ends = |(_, next): &(G::Move, Node<G>)| match must_check {
                true => plain.is_mate(&next.plain),
                false => plain.is_stalemate(&next.plain),
            };
            if !successors.iter().any(ends) {
                continue;
            }
            let (side, mut moves) = (fast.to_move(&at.fast), BySide([0; 2]));
            for before in [&at.fast].into_iter().chain(earlier.iter().rev()) {
                moves[fast.to_move(before)] += 1;
                self.census.add("bounds on the moves to an ending", 1);
                let lacks_moves = fast.lacks_moves_to_end(before, side, must_check, moves);
                agree(
                    "that the moves are too few for the next to end the play",
                    lacks_moves,
                    false,
                )?;
            }
        }
        Ok(())
    }

    /// A filter must let through every move that is needed, and no illegal one.
    fn compare_filter(
        &mut self,
        filter: Filter,
        at: &Node<G>,
        successors: &Successors<G>,
    ) -> Agreement {
        let (passed, name) = (filter.passes(&self.fast, &at.fast), filter.stipulation());
        // Only a move's id is the same in both games. In Kriegspiel, the rest of it describes one
        // of the possible positions, which each game keeps in an order of its own.
        let passed: Vec<_> = passed.iter().map(|each| each.id()).collect();
        let (kept, left_out): (Vec<_>, Vec<_>) =
            successors.iter().partition(|(each, _)| passed.contains(&each.id()));
        if kept.len() != passed.len() {
            return Err(format!("the filter for {name} lists a move that is illegal, or twice"));
        } else if left_out.is_empty() {
            return Ok(());
        }
        let is_needed = |(_, next): &&(G::Move, Node<G>)| {
            !self.has_done_enough() && filter.needs(&self.plain, &next.plain)
        };
        if let Some((lost, _)) = left_out.into_iter().find(is_needed) {
            return Err(format!("the filter for {name} loses {}", self.name(at, *lost)));
        }
        let keys = kept.into_iter().filter(is_needed).count();
        self.census.add_keys(filter, keys);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::task;

    /// The capture is an automate. Black could go on after it, but the game is over.
    #[test]
    fn no_move_follows_an_ending_that_leaves_the_mover_in_check() {
        let task = task("Pieces White Kh1 Ph2 Black Kf1 Rh8 Pg3 Stipulation !#1");
        let game = task.fairy_game(Prunings::default()).unwrap();
        let start = game.set_up(&task.setup);
        let is_automate = |(_, next): &(_, _)| game.in_check(next, Side::White);
        let (automate, end) = game.legal_moves(&start).find(is_automate).unwrap();
        assert!(!game.has_move(&end));
        let route = Route { line: &[(Side::White, automate.id())], half_moves: 1 };
        examine(&task, route, &mut Rng::with_seed(0), &mut Census::default()).unwrap();
    }
}

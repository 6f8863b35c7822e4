//! Helpers for the tests of rules.

pub(crate) mod naive;

use std::collections::BTreeSet;

use super::Rulebook;
use crate::Reader;
use crate::board::{Diagram, Language};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::fairy::Modelled;
use crate::shortcuts::Searchable;
use crate::testing::{search, task};

/// The solutions, sorted, of the commands of a problem whose sides need no kings.
pub(crate) fn solve(rulebook: Rulebook, commands: &str) -> Vec<String> {
    let text = format!("BeginProblem Option NoWk NoBk {commands} EndProblem");
    let reading = Reader::new([text].into_iter()).with_rulebook(rulebook).next().unwrap();
    let problem = reading.problem.unwrap();
    let task = problem
        .task(&problem.twins().remove(0).unwrap(), problem.options.halves.exchanged()[0])
        .unwrap();
    assert_eq!(task.to_string().parse(), Ok(task.clone()), "a worker gets the same task");
    let mut solutions: Vec<_> =
        search(&task, Prunings::default(), 1 << 16).solutions().map(String::from).collect();
    solutions.sort();
    solutions
}

#[track_caller]
pub(crate) fn solves(condition: &str, problem: &str, expected: &[&str]) {
    assert_eq!(
        solve(Rulebook::Popeye, &format!("Condition {condition} Pieces {problem}")),
        expected
    );
}

/// Like [`solves`], and the same problem must have other solutions without the condition.
#[track_caller]
pub(crate) fn solves_differently(condition: &str, problem: &str, expected: &[&str]) {
    solves(condition, problem, expected);
    assert_ne!(
        solve(Rulebook::Popeye, &format!("Pieces {problem}")),
        expected,
        "it is so without {condition} too"
    );
}

/// The same for an attribute that the problem gives to some units. The solutions must differ by more
/// than the attribute's initials.
#[track_caller]
pub(crate) fn solves_differently_with(attribute: &str, problem: &str, expected: &[&str]) {
    solves("", problem, expected);
    let without_initials = |solution: &str| -> String {
        let parts = solution.split_inclusive(char::is_uppercase);
        let strip = |part: &str| match part.strip_suffix(char::is_uppercase) {
            Some(before) => {
                before.trim_end_matches(char::is_lowercase).to_owned() + &part[before.len()..]
            }
            None => part.to_owned(),
        };
        parts.map(strip).collect()
    };
    let plain = solve(Rulebook::Popeye, &format!("Pieces {}", problem.replace(attribute, "")));
    let plain: BTreeSet<_> = plain.iter().map(|it| without_initials(it)).collect();
    assert_ne!(
        plain,
        expected.iter().map(|it| without_initials(it)).collect(),
        "it is so without {attribute} too"
    );
}

/// How things stand in one position.
pub(crate) struct Standing {
    /// Each move, written without spaces, and the diagram after it.
    pub(crate) offers: Vec<(String, Diagram)>,
    /// `#`, `=`, `+`, or `-` for none of these.
    sign: &'static str,
}

/// `path` gives each move by its place among the offers.
pub(crate) fn standing(task: &Task, path: &[usize]) -> Standing {
    fn under<G: Searchable>(game: &G, task: &Task, path: &[usize]) -> Standing {
        let start = game.set_up(&task.setup);
        let at = path.iter().fold(start, |at, &index| game.successors(&at).swap_remove(index).1);
        let offer = |(each, next)| {
            (Language::English.tell(&game.events(&at, each)).replace(' ', ""), game.diagram(&next))
        };
        let signs = [
            (game.is_mate(&at), "#"),
            (game.is_stalemate(&at), "="),
            (game.in_check(&at, game.to_move(&at)), "+"),
        ];
        let sign = signs.into_iter().find(|it| it.0).map_or("-", |it| it.1);
        Standing { offers: game.successors(&at).into_iter().map(offer).collect(), sign }
    }
    match task.fairy_game(Prunings::default()).unwrap() {
        game if game.needs_model() => under(&Modelled::new(game), task, path),
        game => under(&game, task, path),
    }
}

/// White starts, unless the commands say otherwise. `position` is Forsyth or a list of pieces.
pub(crate) fn set(condition: &str, position: &str) -> Task {
    let is_list = position.starts_with(['W', 'B', 'T'])
        && position.split(' ').next().is_some_and(|it| !it.contains('/'));
    let command = if is_list { "Pieces" } else { "Forsyth" };
    let commands = format!("Option NoWk NoBk {command} {position} Condition {condition}");
    task(&if commands.contains(" Stip") { commands } else { format!("Stipulation ~1 {commands}") })
}

pub(crate) const ARRAY: &str = "rsbqkbsr/pppppppp/8/8/8/8/PPPPPPPP/RSBQKBSR";

/// Follows a script. A move is played; one after `?` must be possible, and no move may begin like
/// one after `!`, where `$` is its end. A sign says how things stand. Returns the last diagram.
#[track_caller]
pub(crate) fn plays(condition: &str, position: &str, script: &str) -> Diagram {
    let (task, mut path) = (set(condition, position), vec![]);
    let (mut now, mut diagram) = (standing(&task, &path), task.setup.diagram.clone());
    for word in script.split_whitespace() {
        let moves: Vec<_> = now.offers.iter().map(|it| it.0.as_str()).collect();
        let fault = format!("{condition}, {position}: {word} in {script}; there are {moves:?}");
        if "#=+-".contains(word) {
            assert_eq!(now.sign, word, "{fault}");
        } else if let Some(start) = word.strip_prefix('!') {
            assert!(!moves.iter().any(|it| format!("{it}$").starts_with(start)), "{fault}");
        } else {
            let index =
                moves.iter().position(|it| *it == word.trim_start_matches('?')).expect(&fault);
            if !word.starts_with('?') {
                path.push(index);
                diagram = now.offers[index].1.clone();
                now = standing(&task, &path);
            }
        }
    }
    diagram
}

/// How many lines of one, two and more half moves there are.
#[track_caller]
pub(crate) fn counts(condition: &str, position: &str, expected: &[usize]) {
    fn lines<G: Searchable>(game: &G, at: &G::Position, length: usize) -> usize {
        let onward = |next| if length == 1 { 1 } else { lines(game, &next, length - 1) };
        game.successors(at).into_iter().map(|(_, next)| onward(next)).sum()
    }
    fn under<G: Searchable>(game: &G, task: &Task, most: usize) -> Vec<usize> {
        (1..=most).map(|length| lines(game, &game.set_up(&task.setup), length)).collect()
    }
    let task = set(condition, position);
    let found = match task.fairy_game(Prunings::default()).unwrap() {
        game if game.needs_model() => under(&Modelled::new(game), &task, expected.len()),
        game => under(&game, &task, expected.len()),
    };
    assert_eq!(found, expected, "{condition}, {position}");
}

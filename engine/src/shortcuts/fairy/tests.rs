//! Compares the fairy shortcuts and fast paths with the plain rules, under random conditions.

use fastrand::Rng;

use crate::board::Language;
use crate::catalogue::{CATALOGUE, Entry, Takes};
use crate::differential::rules::SLOW_RULES;
use crate::limits::{Allowance, Memory};
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::rules::orthodox::Orthodox;
use crate::rules::{Game, Move, MoveId};
use crate::search::Budget;
use crate::shortcuts::{Searchable, Shortcuts};
use crate::split::Ledger;
use crate::testing::{mutate, random_task, scaled, search};

/// Every legal move as it is written, and whether it mates.
fn written_moves<G: Searchable>(game: &G, at: &G::Position) -> Vec<(String, bool, G::Position)> {
    let written =
        |(each, next)| (Language::English.tell(&game.events(at, each)), game.is_mate(&next), next);
    let mut moves: Vec<_> = game.successors(at).into_iter().map(written).collect();
    moves.sort_by(|one, other| one.0.cmp(&other.0));
    moves
}

/// Plays a random game under both, which must offer the same moves throughout.
fn play_side_by_side<A: Searchable, B: Searchable>(
    dice: &mut Rng,
    task: &Task,
    (one, other): (A, B),
) -> usize {
    let (mut here, mut there, mut count) = (one.set_up(&task.setup), other.set_up(&task.setup), 0);
    for _ in 0..12 {
        let (mut these, mut those) = (written_moves(&one, &here), written_moves(&other, &there));
        assert!(
            these.iter().map(|it| (&it.0, it.1)).eq(those.iter().map(|it| (&it.0, it.1))),
            "{task}"
        );
        count += these.len();
        let Some(index) = dice.choice(0..these.len()) else { break };
        (here, there) = (these.swap_remove(index).2, those.swap_remove(index).2);
    }
    count
}

#[test]
fn without_rules_it_is_orthodox_chess() {
    let (mut dice, mut moves) = (Rng::with_seed(1), 0);
    while moves < 100_000 {
        let Some(task) = random_task(&mut dice, "~1", 14) else { continue };
        let games =
            (task.fairy_game(Prunings::default()).unwrap(), Orthodox::new(Prunings::default()));
        moves += play_side_by_side(&mut dice, &task, games);
    }
}

fn random_condition(dice: &mut Rng) -> String {
    let arguments = |takes| match takes {
        Takes::Squares => " a4c6h2",
        Takes::Kinds => " N",
        Takes::Unit => " Bd4",
        Takes::Text(..) => " ~x~+",
        _ => "",
    };
    // Circe has as many variants as there are other conditions.
    let circe = CATALOGUE.iter().find(|it| it.names[0] == "Circe").filter(|_| dice.u8(..6) == 0);
    let entry: &Entry = circe.unwrap_or(&CATALOGUE[dice.usize(..CATALOGUE.len())]);
    let mut text = format!(" Condition {}{}", entry.names[0], arguments(entry.takes));
    for group in entry.options {
        let word = &group.words[dice.usize(..group.words.len())];
        if dice.u8(..4) == 0 {
            text.extend([" ", word.names[0], arguments(word.takes)]);
        }
    }
    text
}

/// A few units, some of them fairy, under up to three conditions.
fn random_fairy_task(dice: &mut Rng, stipulation: &str) -> Task {
    let extras = [
        "",
        "",
        "White G",
        "Black N",
        "Neutral P",
        "Black L",
        "White Kamikaze R",
        "Black Paralysing B",
        "White O",
        "White MA",
        "White PA",
        "White L",
        "Neutral R",
        "White R/B",
    ];
    loop {
        let Some(orthodox) = random_task(dice, stipulation, 4) else { continue };
        let conditions: String = (0..dice.usize(..=3)).map(|_| random_condition(dice)).collect();
        let dear = SLOW_RULES.iter().filter(|name| conditions.contains(**name)).count();
        if dear > 1
            || conditions.contains("Cage") && conditions.split_whitespace().count() > 3
            || conditions.contains("AntiCirce") && dear > 0
        {
            continue;
        }
        let extra = Some(extras[dice.usize(..extras.len())]).filter(|it| !it.is_empty());
        let extra =
            extra.map(|it| format!(" Pieces {it}{}{}", dice.char('a'..='h'), dice.u8(2..8)));
        let ending = format!("{}{conditions} EndProblem", extra.unwrap_or_default());
        if let Ok(task) = orthodox.to_string().replace(" EndProblem", &ending).parse::<Task>()
            && !task.fairy().is_some_and(|it| it.needs_model())
        {
            return task;
        }
    }
}

#[test]
fn shortcuts_for_check_and_legality_equal_the_full_definition() {
    let slow = Prunings::default().without(Pruning::CheckShortcuts).without(Pruning::PlainSteps);
    let mut dice = Rng::with_seed(2);
    for _ in 0..scaled(1200) {
        let task = random_fairy_task(&mut dice, "~1");
        let games = [Prunings::default(), slow].map(|it| task.fairy_game(it).unwrap());
        play_side_by_side(&mut dice, &task, games.into());
    }
}

fn mutated(dice: &mut Rng, task: &Task) -> Option<Task> {
    let mut mutant = task.clone();
    mutant.setup.diagram = mutate(dice, &task.setup.diagram, 7);
    mutant.to_string().parse().ok()
}

/// The moves that mate, and those that stalemate, as the last-move filters offer them.
fn endings(task: &Task, prunings: Prunings) -> Option<[Vec<MoveId>; 2]> {
    let game = task.fairy_game(prunings).unwrap();
    let (at, mut found) = (game.set_up(&task.setup), [vec![], vec![]]);
    game.any_mating_try(&at, |each, next| {
        found[0].extend(game.is_mate(next).then(|| each.id()));
        false
    });
    game.any_stalemating_try(
        &at,
        |_, next| game.is_stalemate(next),
        |each, _| {
            found[1].push(each.id());
            false
        },
    );
    found.iter_mut().for_each(|moves| moves.sort_unstable());
    (!game.is_undecided()).then_some(found)
}

#[test]
fn the_net_keeps_every_mate_and_stalemate() {
    let none = Pruning::ALL.iter().map(|it| it.0).fold(Prunings::default(), Prunings::without);
    let (mut dice, mut counts) = (Rng::with_seed(5), [0, 0]);
    for _ in 0..scaled(800) {
        // Endings are rare, so it stays near a diagram that has one.
        let mut task = random_fairy_task(&mut dice, "~1");
        for _ in 0..30 {
            let Some(mutant) = mutated(&mut dice, &task) else { continue };
            let Some(expected) = endings(&mutant, none) else { continue };
            assert_eq!(endings(&mutant, Prunings::default()).as_ref(), Some(&expected), "{mutant}");
            counts = [0, 1].map(|index| counts[index] + expected[index].len());
            let size = |it: &Task| it.setup.diagram.units().count();
            if expected.iter().any(|it| !it.is_empty()) || size(&mutant) > size(&task) {
                task = mutant;
            }
        }
    }
    assert!(counts[0] > 1000 && counts[1] > 100, "{counts:?}");
}

#[test]
fn the_filter_before_the_last_move_keeps_every_helpmate_and_helpstalemate() {
    let unfiltered = Prunings::default().without(Pruning::FlightsInTwo);
    let (mut dice, mut solved) = (Rng::with_seed(7), 0);
    for play in ["h#1", "h=1"].repeat(scaled(300)) {
        let mut task = random_fairy_task(&mut dice, play);
        for _ in 0..30 {
            let Some(mutant) = mutated(&mut dice, &task) else { continue };
            let expected = search(&mutant, unfiltered, 0);
            assert_eq!(
                search(&mutant, Prunings::default(), 0).found(),
                expected.found(),
                "{mutant}"
            );
            if !expected.found().is_empty() {
                (task, solved) = (mutant, solved + 1);
            }
        }
    }
    assert!(solved > 1000, "{solved}");
}

/// The search without planners: first with no filter or bound either, and then with all.
fn without_and_with_bounds() -> [Prunings; 2] {
    let unplanned = Prunings::default().without(Pruning::Nets).without(Pruning::Pictures);
    let bounds =
        [Pruning::ChecksOnly, Pruning::FlightFilter, Pruning::FlightsInTwo, Pruning::Reach];
    [bounds.into_iter().fold(unplanned, Prunings::without), unplanned]
}

/// Each of these conditions takes a path of its own through the filters and bounds.
#[test]
fn the_bounds_keep_every_short_solution_under_the_rules_that_they_treat_apart() {
    let conditions = [
        "NormalPawn",
        "ChecklessChess",
        "ChecklessChess NoCapture",
        "ChecklessChess Madrasi",
        "MarsCirce",
        "Take&MakeChess",
        "Take&MakeChess Circe",
        "Circe",
        "PWC",
        "SuperCirce",
        "ParrainCirce",
        "AntiCirce",
        "AndernachChess",
        "GridChess",
        "MultiCaptures",
        "BlackMaximummer",
    ];
    let extras = ["White Sb1", "White Gb4", "Black Ng5", "Neutral Rc3", "White Lf2", "Neutral Pe5"];
    let ([unbounded, bounded], mut dice, mut solved) =
        (without_and_with_bounds(), Rng::with_seed(8), 0);
    for condition in conditions.repeat(scaled(1)) {
        for play in ["h#1", "h=1", "h#1.5", "h=1.5", "ser-h#2", "ser-#3", "h#=1", "s#1"] {
            let Some(orthodox) = random_task(&mut dice, play, 4) else { continue };
            let extra = extras[dice.usize(..extras.len())];
            let ending = format!(" Pieces {extra} Condition {condition} EndProblem");
            let Ok(mut task) = orthodox.to_string().replace(" EndProblem", &ending).parse() else {
                continue;
            };
            for _ in 0..30 {
                let Some(mutant) = mutated(&mut dice, &task) else { continue };
                let allowance = Allowance::of(Allowance::SECOND / 200);
                let Some(expected) = allowance.spend(|| search(&mutant, unbounded, 0)) else {
                    continue;
                };
                if !expected.is_undecided {
                    assert_eq!(search(&mutant, bounded, 0).found(), expected.found(), "{mutant}");
                }
                let size = |it: &Task| it.setup.diagram.units().count();
                if !expected.found().is_empty() {
                    (task, solved) = (mutant, solved + 1);
                } else if size(&mutant) > size(&task) {
                    task = mutant;
                }
            }
        }
    }
    assert!(solved > 100, "{solved}");
}

#[test]
fn no_bound_fails_at_the_weakest_step_of_its_argument() {
    for (problem, solution) in [
        // The queen fills a flight. She is guarded along the line that she has left, or need not be.
        ("White Ka1 Qc2 Bb1 Black Kh8 Rg8 Pg7 Stipulation #1 Condition NormalPawn", "1.Qc2-h7 #"),
        ("White Ka1 Qb1 Black Kh8 Rg8 Pg7 Stipulation #1 Condition NoCapture", "1.Qb1-h7 #"),
        // The king's step makes a battery of the other king, whose flight would then check.
        ("White Kf7 Nh6 Bh3 Black Kd8 Ra8 Stipulation #1 Condition ChecklessChess", "1.Kf7-f8 #"),
        // A free unit is pinned, is blocked, or can only check. A mate need not stop it.
        ("White Kb6 Rh1 Black Ka8 Bb8 Stipulation =1 Condition NormalPawn", "1.Rh1-h8 ="),
        ("White Kf7 Ph3 Pg6 Black Kh8 Ph5 Stipulation =1 Condition NormalPawn", "1.h3-h4 ="),
        ("White Kg2 Qf7 Black Kh8 Ph5 Stipulation =1 Condition ChecklessChess", "1.Kg2-g3 ="),
        ("White Kb6 Rh1 Black Ka8 Pe4 Stipulation #=1 Condition NormalPawn", "1.Rh1-h8"),
        // Black's step offers a victim, which returns to the last flight or lends its walk.
        ("White Kg6 Sg5 Black Kh8 Sd8 Stipulation h#1 Condition Circe", "1.Sd8-f7 Sg5*f7[+bSg8] #"),
        (
            "White Kg6 Sa1 Black Kh8 Rg8 Bd1 Pg7 Stipulation h#1 Condition Take&MakeChess",
            "1.Bd1-b3 Sa1*b3-f7 #",
        ),
        // Black's step opens the way for a capture after which the capturer is far away.
        (
            "White Kb1 Ra4 Black Kh8 Rg8 Pg7 Pc4 Pe4 Stipulation h#1 Condition AntiCirce",
            "1.c4-c3 Ra4*e4",
        ),
        // Only a promoted unit reaches its square in time, or only one that castles.
        ("White Kb6 Pe6 Black Ka8 Stipulation h#1.5 Condition NormalPawn", "e7-e8=Q #"),
        (
            "White Kh6 Sd6 Black Kh8 Pg2 Stipulation ser-h#2 Condition NormalPawn",
            "1.g2-g1=R 2.Rg1-g8 Sd6-f7 #",
        ),
        ("White Kb6 Qh7 Black Ke8 Ra8 Stipulation ser-h#2 Condition NormalPawn", "1.0-0-0"),
    ] {
        let task = crate::testing::task(&format!("Pieces {problem}"));
        let [expected, found] = without_and_with_bounds().map(|it| search(&task, it, 0));
        assert_eq!(found.found(), expected.found(), "{problem}");
        assert!(found.found().iter().any(|it| it.text.contains(solution)), "{problem}");
        // A search tries all first moves, so there the filters have to be asked directly.
        let [expected, found] = without_and_with_bounds().map(|it| endings(&task, it));
        assert_eq!(found, expected, "{problem}");
    }
}

/// In several slices, each of which pauses at once.
fn search_split(task: &Task) -> Ledger {
    let mut split = Ledger::of(task);
    let whole = split.ready().next().unwrap().clone();
    split.divide(&whole);
    while let Some(slice) = { split.ready().next().cloned() } {
        let budget = Budget::default().for_steps(20);
        let progress = slice.run(split.task(), &Memory::new(0), budget).unwrap();
        assert!(split.is_plausible(&slice, &progress), "{task} {slice:?} {progress:?}");
        assert_eq!(progress.shortage(), None, "{task}");
        split.record(&slice, progress);
    }
    split
}

#[test]
fn every_model_is_searched_split_and_played_over() {
    for (condition, problem) in [
        ("Annecy", "White Ka1 Sb1 Black Kh8 Stipulation h#2"),
        ("Marseillais", "White Kc6 Rh1 Black Ka8 Stipulation #2"),
        ("Turbo", "White Kc6 Rh1 Pa7 Black Ka8 Stipulation h#1.5"),
        ("Orter", "White Kd8 Rh8 Black Ka8 Pa7b7 Stipulation h#1.5"),
        ("Augsburg", "White Kc6 Qh2 Black Ka8 Stipulation #2"),
        ("SpaceChess 3 3 3", "White Kc3C Qc3B Black Ka1A Stipulation h#1.5"),
        ("Stereo", "White Kc7 Rc4B Black Ka8 Stipulation ser-#2"),
        ("Invisibles OfEither 1", "White Kf6 Qd5 Black Kh6 Ph7 Stipulation h#1.5"),
        ("Kriegspiel Unseen Ka8a7", "White Kc6 Qh2 Stipulation #3"),
        ("Chess960", "bqsrkrsb/pppppppp/8/8/8/3S4/PPPPPPPP/BQ1RKRSB Stipulation dia0.5"),
        ("CheckingZigzag", "White Kc6 Rh1 Black Ka8 Stipulation #2"),
        ("PocketPieces WhiteHand R", "White Kc6 Black Ka8 Stipulation #2"),
        ("Dynamo", "White Kc1 Rb3 Sd4 Black Ka8 Stipulation h#1.5"),
    ] {
        let task = crate::catalogue::testing::set(condition, problem);
        let expected = search(&task, Prunings::default(), 1 << 20);
        assert!(!expected.found().is_empty(), "{task}");
        let none = Pruning::ALL.iter().map(|it| it.0).fold(Prunings::default(), Prunings::without);
        assert_eq!(search(&task, none, 0).found(), expected.found(), "{task}");
        assert_eq!(search_split(&task).found(), expected.found(), "{task}");
        let playback = crate::Playback::of(&task.to_string()).unwrap();
        for solution in expected.found().iter().take(10) {
            let frames = playback.play(&solution.text).expect(&solution.text);
            assert_eq!(frames.len(), solution.moves.len(), "{}", solution.text);
        }
    }
}

#[test]
fn no_pruning_and_no_splitting_changes_a_solution() {
    let none = Pruning::ALL.iter().map(|it| it.0).fold(Prunings::default(), Prunings::without);
    let (mut dice, mut solved) = (Rng::with_seed(3), 0);
    for stipulation in
        ["h#1.5", "#2", "ser-h#2", "hx1.5", "x2", "ser-+2", "h=1.5", "sx2"].repeat(50)
    {
        let task = random_fairy_task(&mut dice, stipulation);
        let expected = search(&task, none, 0);
        assert_eq!(search(&task, Prunings::default(), 1 << 20).found(), expected.found(), "{task}");
        assert_eq!(search_split(&task).found(), expected.found(), "{task}");
        solved += usize::from(!expected.found().is_empty());
    }
    assert!(solved > 100, "only {solved} tasks had solutions");
}

/// Long plays seldom have a solution by chance, so each starts from a known one and adds a rule.
#[test]
fn no_pruning_changes_a_solution_of_a_long_play_or_a_selfmate() {
    let none = Pruning::ALL
        .iter()
        .map(|it| it.0)
        .filter(|&it| it != Pruning::Transpositions)
        .fold(Prunings::default(), Prunings::without);
    let mut dice = Rng::with_seed(4);
    for problem in [
        "White Kb6 Rb7 Rc5 Black Ka4 Qa8 Sb4 Bb3 Stipulation s#2",
        "White Kc8 Sb6 Qg5 Rb8 Black Ka7 Qb5 Stipulation hs#2",
        "White Kc6 Rd2 Black Kb8 Stipulation #3",
        "White Kc5 Rd2 Black Kb8 Pa7 Stipulation h#2.5",
        "White Kb5 Pa5 Black Kb8 Stipulation h=2.5",
        "White Kc6 Rd1 Black Kc4 Stipulation ser-h#6",
    ] {
        let mut solved = 0;
        for _ in 0..scaled(40) {
            let text = format!("Begin Pieces {problem}{} End", random_condition(&mut dice));
            let Ok(task) = text.parse::<Task>() else { continue };
            let Some(expected) =
                Allowance::of(Allowance::SECOND / 10).spend(|| search(&task, none, 1 << 20))
            else {
                continue;
            };
            if !expected.is_undecided {
                assert_eq!(
                    search(&task, Prunings::default(), 1 << 20).found(),
                    expected.found(),
                    "{task}"
                );
                solved += usize::from(!expected.found().is_empty());
            }
        }
        assert!(solved >= 5, "only {solved} had solutions: {problem}");
    }
}

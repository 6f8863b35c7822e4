use fastrand::Rng;

use super::testing::solve;
use super::{CATALOGUE, Entry, Rulebook, Takes};
use crate::board::{Language, Square};
use crate::differential::rules::SLOW_RULES;
use crate::limits::{Allowance, Memory};
use crate::manual::{explain_rule, rules_page};
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::rules::fairy::{Motion, Ply, QUESTIONS_LEFT, Step};
use crate::rules::orthodox::Orthodox;
use crate::rules::{Game, Move, MoveId};
use crate::search::Budget;
use crate::shortcuts::{Searchable, Shortcuts};
use crate::split::Ledger;
use crate::testing::{mutate, random_task, read, scaled, search, task};
use crate::{Claim, Intention, Strictness, Verdict};

#[test]
fn each_reading_has_its_own_moves() {
    for line in include_str!("readings.txt").lines().filter(|line| !line.starts_with("//")) {
        let fields: Vec<_> = line.split(" | ").collect();
        let usual = solve(Rulebook::Popeye, fields[0]);
        let other = match fields.get(3) {
            Some(option) => solve(Rulebook::Popeye, &format!("{} {option}", fields[0])),
            None => solve(Rulebook::Pdb, fields[0]),
        };
        for (only, having, lacking) in [(fields[1], &usual, &other), (fields[2], &other, &usual)] {
            let has = |solutions: &[String]| solutions.iter().any(|it| it == only);
            assert!(only == "-" || has(having) && !has(lacking), "{line}: {usual:?} {other:?}");
        }
    }
}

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
        let task = super::testing::set(condition, problem);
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

#[test]
fn a_move_may_have_more_choices_than_fit_in_a_word_beside_its_step() {
    let step = Step::new(Motion::Quiet, Square::new(0, 0), Square::new(7, 7));
    let ids = [0, 1, 1 << 23, 1 << 40, u64::MAX].map(|choices| Ply { step, choices }.id());
    assert!(ids.is_sorted_by(|one, other| one < other), "{ids:?}");
}

#[test]
fn no_two_conditions_are_refused_for_lack_of_room() {
    let rules = "OneWay ShrinkingMen RelayBaton DiagramCirce AntiCirce Diagram Fuddled Duellist";
    let hands = "Crazyhouse WhiteHand G N L PA VA LE MA CA Z GI AM EM PR RO BH RH OneWay Fuddled";
    for conditions in [rules, hands] {
        let problem = format!("Pieces White Ra2 Black Pb7 Stipulation ~1 Condition {conditions}");
        assert!(solve(Rulebook::Popeye, &problem).contains(&"1.Ra2-a8".into()), "{conditions}");
    }
}

#[test]
fn no_condition_names_another() {
    for entry in CATALOGUE {
        let texts = entry.aliases.iter().map(|it| it.1).chain(entry.glossary.iter().map(|it| it.1));
        for stated in texts.flat_map(crate::popeye::expand) {
            assert_eq!(stated.entry.names, entry.names);
        }
    }
}

#[test]
fn the_moves_of_a_position_have_different_ids() {
    let task = task(
        "Pieces White Ka1 Pb7 Black Kh6 Pa8 Rc8 Stipulation x1 Condition SuperCirce AntiSuperCirce",
    );
    let game = task.fairy_game(Prunings::default()).unwrap();
    let moves = game.successors(&game.set_up(&task.setup));
    let ids: std::collections::BTreeSet<_> = moves.iter().map(|it| it.0.id()).collect();
    assert!(ids.len() == moves.len() && ids.len() > 20_000);
}

#[test]
fn a_position_can_remember_for_all_rules_at_once() {
    let rules = "ParrainCirce AntiCirce WaitCapture Fuddled Messigny Duellist StrictSAT Republican \
                 Sentinelles MaximumTotal 3";
    assert!(
        !solve(Rulebook::Pdb, &format!("Pieces White Pa2 Stipulation ~1 Condition {rules}"))
            .is_empty()
    );
}

#[test]
fn every_name_in_the_catalogue_is_understood() {
    for entry in CATALOGUE {
        let glossary = entry.glossary_names().flat_map(|(names, _)| names.split('|'));
        let aliases = entry.aliases.iter().flat_map(|(names, _)| *names);
        for name in glossary.chain(aliases).chain(entry.names) {
            let text = explain_rule(name).unwrap_or_else(|fault| panic!("{name}: {fault}"));
            assert!(text.contains(entry.rule), "{name}: {text}");
        }
    }
}

#[test]
fn a_misspelling_or_a_clash_is_refused_with_its_cause() {
    for (conditions, cause) in [
        ("Madrassi", "is it `Madrasi`?"),
        ("Circe Assassin Volcanic", "both Assassin and Volcanic"),
        ("BlackMaximummer BlackMinimummer", "Minimummer: it clashes with Maximummer"),
        ("Extinction SAT", "SAT: it clashes with ExtinctionChess"),
        ("MagicSquares", "needs a list of squares"),
        ("Cylinder Maximummer", "across a join"),
        ("Annecy Turbo", "TurboChess: it clashes with AnnecyChess"),
        ("Augsburg Circe", "cannot be combined with Circe"),
        ("MiniChess 5 5", "h8 is not on the board"),
        ("Cylinder Alice", "across a join"),
        ("PowerChess AfterSteps 200", "at most 8 steps"),
        ("Circe Couscous OwnerPromotes Consecutive", "what a pawn becomes"),
        ("CavalierMajeur Wandel", "knights"),
        ("Dynamo Andernach", "an effect"),
    ] {
        let text = format!("Begin Pieces White Ka1 Black Kh8 Stip =1 Condition {conditions} End");
        let problem = read(&text).remove(0).problem;
        let refusal = problem.and_then(|it| Claim::new(&it, &Intention::default())).unwrap_err();
        assert!(refusal.cause.contains(cause), "{refusal}");
    }
}

fn judge(commands: &str, text: &str) -> crate::Judgement {
    let problem = read(&format!("Begin {commands} End")).remove(0).problem.unwrap();
    let claim =
        Claim::new(&problem, &Intention { text: text.into(), ..Intention::default() }).unwrap();
    let search = |task: &str| search(&task.parse().unwrap(), Prunings::default(), 1 << 16);
    claim.judge(&claim.tasks().map(search).collect::<Vec<_>>(), Strictness::default())
}

#[test]
fn fairy_problems_get_verdicts_and_notes() {
    let problem = "Pieces White Kb6 Gh1 Sh7 Black Ka8 Stip zh81";
    assert_eq!(judge(problem, "1.Gh1-h8!").verdict, Verdict::Sound);
    assert_eq!(judge(&problem.replace("Sh7", "Ph7"), "1.Gh8!").verdict, Verdict::Cooked);
    let combined = judge("Pieces White Ka1 Ra4 Black Kh8 Pc4 Stip x1 Cond Take&Make AntiCirce", "");
    assert!(
        combined.notes.iter().any(|note| note.contains("Popeye does not confirm")),
        "{:?}",
        combined.notes
    );
}

#[test]
fn a_verdict_says_what_it_rests_on() {
    let mate = "Pieces White Kb6 Rh1 Black Ka8 Stip #1 Cond";
    let gobble = judge(&format!("{mate} Gobble"), "1.Rh8#");
    assert!(
        gobble.verdict == Verdict::Sound
            && gobble.notes[0].starts_with("provisional, as `GobbleChess`")
    );
    assert_eq!(judge(&format!("{mate} Marseillais"), "").verdict, Verdict::Cooked);
    assert_eq!(judge(&format!("{mate} DoubleMove"), "").verdict, Verdict::Unclear);

    let amnesia = judge("Pieces White Ke1 Rh1 Black Ka8 Stip 001 Cond Amnésie", "");
    assert_eq!(
        (amnesia.verdict, amnesia.witness),
        (Verdict::NotVerifiable, vec!["1.0-0".to_owned()])
    );
}

#[test]
fn a_twin_cannot_turn_a_board_whose_units_remember_their_moves() {
    let problem = "Pieces White Ka1 Black Kh8 Stip ~1 Cond OneWay LastMoves b1a1 Twin Rotate 90";
    let twins = read(&format!("Begin {problem} End")).remove(0).problem.unwrap().twins();
    assert!(twins[1].as_ref().is_err_and(|it| it.cause.contains("the board cannot be moved")));
}

#[test]
fn the_page_of_rules_is_up_to_date() {
    assert!(
        include_str!("../../../docs/rules.md") == rules_page(),
        "run: galley rules --markdown > docs/rules.md"
    );
}

#[test]
fn twins_carry_holes_along_and_keep_them() {
    let twins = "Twin Mirror a1<-->h1 Twin Condition Circe";
    let judgement =
        judge(&format!("Pieces White Ka1 Black Kd8 Stip ~1 Cond Hole a2b2 {twins}"), "");
    let moves: Vec<_> = judgement.twins.iter().map(|twin| twin.solutions.join(" ")).collect();
    assert_eq!(moves, ["1.Ka1-b1", "1.Kh1-g1", "1.Ka1-b1"]);
}

#[test]
fn a_king_that_changes_sides_during_the_next_move_leaves_the_search_undecided() {
    let task = task(
        "Pieces White Ka3 Black Kf8 Qb2 Ph7 Stip h~1 Option HalfDuplex Cond AntiCirce LastMove Turncoats",
    );
    assert!(search(&task, Prunings::default(), 0).is_undecided);
}

#[test]
fn rules_that_ask_about_each_other_do_not_overflow_the_stack() {
    let commands = "Stip ~1 Cond Circe Cage RexInclusive StrictSAT";
    // All their questions would take minutes, and so many exhaust any stack if they nest.
    QUESTIONS_LEFT.set(50_000);
    // With kings, the diagram would be refused before the game is reached.
    let mut task = task(&format!("Pieces White Ra1 Black Rh8 {commands}"));
    task.setup.diagram =
        super::testing::set("Circe RexInclusive", "White Ka1 Rb8 Black Kh8 Rg1").setup.diagram;
    let game = task.fairy_game(Prunings::default()).unwrap();
    game.successors(&game.set_up(&task.setup));
    assert!(game.is_undecided());
}

#[test]
fn a_question_that_is_left_open_while_a_solution_is_written_only_leaves_the_search_undecided() {
    let task = task("Pieces White Kb6 Rh1 Black Ka8 Pg7 Stip h#1 Cond Checkless");
    let whole = search(&task, Prunings::default(), 0);
    let is_decided = |questions| {
        QUESTIONS_LEFT.set(questions);
        let ledger = search(&task, Prunings::default(), 0);
        assert!(ledger.is_undecided || ledger.found() == whole.found());
        !ledger.is_undecided
    };
    let needed = (0..5000).position(is_decided);
    assert!(!whole.found().is_empty() && needed > Some(0), "{needed:?}");
}

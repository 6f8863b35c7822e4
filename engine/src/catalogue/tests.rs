//! Tests of the catalogue as a whole: its names, its clashes and the room that its rules need.

use super::testing::solve;
use super::{CATALOGUE, Rulebook};
use crate::board::Square;
use crate::manual::{explain_rule, rules_page};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::fairy::{Motion, Ply, QUESTIONS_LEFT, Step};
use crate::rules::{Game, Move};
use crate::testing::{read, search, task};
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

/// Taking more room than a unit has would panic, so each pair only has to be put together.
#[test]
fn every_pair_of_conditions_has_room() {
    let names = CATALOGUE.iter().map(|it| it.names[0]).chain(["DiagramCirce", "ParrainCirce"]);
    let pairs = names.clone().flat_map(|one| names.clone().map(move |other| (one, other)));
    let is_accepted = |(one, other): &(&str, &str)| {
        format!("Begin Pieces White Ka1 Black Kh8 Stip h=1 Cond {one} Cond {other} End")
            .parse::<Task>()
            .is_ok()
    };
    assert!(pairs.filter(is_accepted).count() > 5000);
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

/// Each flight that SAT tries out is a square from which BackHome lets the king go home again.
#[test]
fn a_king_that_is_imagined_elsewhere_does_not_go_home_for_ever() {
    let task = task("Pieces White Kc3 Rd1 Black Kc6 Rb8 Stip ~1 Cond SAT 8 8 BackHome");
    QUESTIONS_LEFT.set(50_000);
    assert!(search(&task, Prunings::default(), 0).is_undecided);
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

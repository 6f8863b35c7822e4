mod conditions;
mod writing;

use fastrand::Rng;

use crate::problem::Task;
use crate::testing::{EVERY_PLAY, random_task, read, task};
use crate::{Claim, Grounds, Intention, ProblemBuilder, Refusal};

fn fault(commands: &str) -> Refusal {
    let problem = read(&format!("BeginProblem {commands} EndProblem")).remove(0).problem;
    problem.and_then(|it| Claim::new(&it, &Intention::default())).unwrap_err()
}

#[test]
fn three_languages_and_their_abbreviations_agree() {
    let english =
        task("Pieces White Ke1 Rh1 Pa2b2 Black Ke8 Sb8 Stipulation h#2 Option NoCastling h1");
    for text in [
        "anfang stei weis ke1 th1 ba2b2 schw ke8 sb8 ford H#2 opti keineroch h1 ende",
        "DebutProbleme pieces blanc re1 th1 pa2b2 noir re8 cb8 enonce h# 2 option sansroquer h1 finp",
        "begin; fors 1s2k3/40PP6/4K2R, stip h#2.0 opt nocast e1 end",
    ] {
        assert_eq!(text.parse::<Task>().unwrap(), english, "{text}");
    }
}

#[test]
fn the_canonical_text_reads_back_as_the_same_task() {
    let mut dice = Rng::with_seed(7);
    let random = (0..100)
        .flat_map(|_| EVERY_PLAY)
        .filter_map(|(it, units)| random_task(&mut dice, it, units));
    let special = [
        "Forsyth rsbqkbsr/pppppppp/8/8/4P3/8/PPPP1PPP/RSBQKBSR Stipulation dia1.5",
        "Pieces White Ka1 Black Kh8 Stipulation a=>b1 Pieces White Ka2 Black Kh7 Option WhiteToPlay",
        "Pieces White Pa2 Stipulation exact-2->ser-hzb43 Option NoWk NoBk HalfDuplex",
    ];
    for task in random
        .chain(special.map(task))
        .flat_map(|it| it.set_play().unwrap().into_iter().chain([it]))
    {
        assert_eq!(task.to_string().parse::<Task>().unwrap(), task);
    }
}

#[test]
fn faults_name_their_culprit() {
    let kings = "Pieces White Ka1 Black Kh8";
    let invalid = [
        ("Stipulation #2 Optoin Try", "`Optoin`"),
        ("Stipulation #2 Option Try Varations", "`Varations`"),
        ("Stipulation #2 Option nob", "could be"),
        ("Stipulation #2.5", "`#2.5` is not a stipulation"),
        ("Stipulation h%2 Condition ParrainCirce", "the goal `%` clashes"),
        ("Stipulation white 2h[x]h[+] Option GoalIsEnd", "a stipulation with one goal"),
        ("Stipulation #500", "limit of 499"),
        ("", "no stipulation"),
        ("White Kb3 Stipulation #2", "White has 2 kings"),
        ("White Qa1 Stipulation #2", "two units stand on a1"),
        ("White Qh1 Stipulation #2", "can capture the king"),
        ("White Qa9 Stipulation #2", "`Qa9`"),
        ("Forsyth 8//8 Stipulation #2", "not 8 squares"),
        ("Forsyth 8/7/8 Stipulation #2", "not 8 squares"),
        ("Stipulation #2 Option EnPassant b7b6b5", "no pawn on b5"),
        ("Forsyth 8/=8/R7 Stipulation #2", "sign of colour"),
        ("White Paralysing Black Qb3 Stipulation #2", "after the attribute"),
        ("Stipulation #2 Condition Imitator i9", "`i9` is no argument of Imitator"),
        ("Stipulation #2 Condition BGL -1", "`-1` is no argument of BGL, which takes budgets"),
        ("Stipulation ser-h#2 Option WhiteToPlay", "does not apply to a series"),
        ("Stipulation #2 Stipulation h#2", "two stipulations"),
        ("Stipulation #2 Option Duplex HalfDuplex", "exclude each other"),
        ("Stipulation #2 Option EnPassant b7b6b5 EnPassant c7c6c5", "two different"),
        ("Stipulation #2 Twin Rotate 90 NxtProblem Pieces White Qb2", "before the first twin"),
        ("Stipulation #2 Twin Rotate 90 Option Duplex", "before the first twin"),
    ];
    let unsupported = [
        ("Xb1 Stipulation #2", "the piece `X`"),
        ("Stipulation #2 Condition Imitator d4 Quidditch", "the condition `Quidditch`"),
        ("Stipulation reci-h(dia)#3", "a diagram as the second goal"),
        ("Stipulation h##2 Condition DoubleMoveChess", "`h##2` under these conditions"),
    ];
    for (grounds, cases) in [(Grounds::Invalid, &invalid[..]), (Grounds::Unsupported, &unsupported)]
    {
        for (commands, culprit) in cases {
            let fault = fault(&format!("{kings} {commands}"));
            assert!(
                fault.grounds == grounds && fault.cause.contains(culprit),
                "{commands}: {fault:?}"
            );
        }
    }
}

#[test]
fn a_bad_twin_names_its_culprit_and_costs_no_other() {
    for (twinning, grounds, culprit) in [
        ("Move b2 b3", Grounds::Invalid, "twin b: there is no unit on b2"),
        ("Shift b1 a1", Grounds::Invalid, "leave the board"),
        ("Bg2-e6", Grounds::Invalid, "`Bg2-e6`"),
        ("Move a1 a2 Foo rem a2", Grounds::Invalid, "twin b: unknown word `Foo`"),
        ("Move a1 a2 Continued", Grounds::Invalid, "the first word"),
        ("Stipulation h#2*", Grounds::Unsupported, "set play for one twin"),
    ] {
        let text = format!(
            "Begin Pieces White Ka1 Black Kh8 Stipulation #2\nTwin {twinning}\nTwin Move a1 b1 End"
        );
        let twins = read(&text).remove(0).problem.unwrap().twins();
        let [Ok(_), Err(fault), Ok(_)] = &twins[..] else { panic!("{twinning}: {twins:?}") };
        assert_eq!((fault.grounds, fault.line), (grounds, Some(2)), "{twinning}");
        assert!(fault.cause.contains(culprit), "{fault}");
    }
}

#[test]
fn a_nightrider_without_any_knight_gets_a_warning() {
    for (commands, warns) in [
        ("Pieces White Nb1", true),
        ("Forsyth 8/1n6", true),
        ("Pieces White Rb1 Twin Substitute R N", true),
        ("Pieces White Nb1 Black Sb8", false),
        ("Forsyth 8/1n6 Pieces White Sb1", false),
    ] {
        let warnings = read(&format!("Begin Stipulation #2 {commands} End")).remove(0).warnings;
        assert_eq!(warnings.iter().any(|it| it.contains("a knight is `S`")), warns, "{commands}");
    }
}

#[test]
fn the_builder_tells_which_units_a_twin_takes_up() {
    let mut builder = ProblemBuilder::default();
    builder.pieces("White Ka1 Rb2 Black Royal Gh8").unwrap();
    builder.stipulation("#1").unwrap();
    builder.twin("Move b2 b3", false, 1).unwrap();
    let units = builder.units_changed_by("Continued Exchange b3 h8");
    assert_eq!(units, [("White", "Rb3".into()), ("Black", "Royal Gh8".into())]);
    assert_eq!(builder.units_changed_by("Remove b3"), []);
}

#[test]
fn a_bad_problem_costs_no_other() {
    let good = "Pieces White Ka1 Black Kh8 Stipulation #1";
    let text = format!(
        "\u{feff}BeginProblem {good} NextProblem\n\
         Condition Unheard ne en\nRemark the next problem is at the end\n{good} Twin rem a1 NextProblem\n\
         {good}\nEndProblem\u{feff}AnfangProblem Steine Weiss Ka1 Schwarz Kh8 Forderung #2 EndeProblem\n\
         stray words\n\
         BeginProblem {good}\n\
         BeginProblem {good} NextProblem EndProblem"
    );
    let lines: Vec<_> = read(&text)
        .into_iter()
        .map(|it| (it.line, it.problem.map(drop).map_err(|it| it.line)))
        .collect();
    let expected = [
        (1, Ok(())),
        (2, Err(Some(2))),
        (5, Ok(())),
        (6, Ok(())),
        (7, Err(Some(7))),
        (8, Err(Some(9))),
        (9, Ok(())),
    ];
    assert_eq!(lines, expected);
}

#[test]
fn every_twinning_makes_the_expected_position() {
    let cases = [
        ("Move b2 c3", "White Ka1 Rc3 Black Kg7"),
        ("Exchange a1 b2", "White Kb2 Ra1 Black Kg7"),
        ("Remove b2 Add Black Sb2c2", "White Ka1 Black Kg7 Sb2c2"),
        ("Substitute R S", "White Ka1 Sb2 Black Kg7"),
        ("Rotate 90", "White Kh1 Rg2 Black Kb7"),
        ("Rotate 270", "White Ka8 Rb7 Black Kg2"),
        ("Mirror a1<-->h1", "White Kh1 Rg2 Black Kb7"),
        ("Mirror a1<-->a8", "White Ka8 Rb7 Black Kg2"),
        ("Mirror a1<-->h8", "White Kh8 Rg7 Black Kb2"),
        ("Move b2 b3 Mirror a8<-->h1", "White Ka1 Rc2 Black Kg7"),
        ("Shift a1 b1", "White Kb1 Rc2 Black Kh7"),
        ("PolishType", "Black Ka1 Rb2 White Kg7"),
        ("Move b2 b3 Twin Continued Move b3 c3", "White Ka1 Rc3 Black Kg7"),
        ("Move b2 b3 Twin Move a1 a2", "White Ka2 Rb2 Black Kg7"),
    ];
    for (twinning, pieces) in cases {
        let text =
            format!("Begin Pieces White Ka1 Rb2 Black Kg7 Stipulation #1 Twin {twinning} End");
        let twins = read(&text).remove(0).problem.unwrap().twins();
        let expected = task(&format!("Pieces {pieces} Stipulation #1")).setup.diagram;
        assert_eq!(twins.last().unwrap().as_ref().unwrap().diagram, expected, "{twinning}");
    }
}

#[test]
fn mangled_input_never_panics() {
    let original = "BeginProblem Author Ünal\nPieces White Ke1 Rh1 Pc5 Black Ke8 Pd5 Forsyth 8/8/+r7 \
        Stipulation exact-2->ser-hzb42 Option EnPassant d7d6d5 Defence 2 NoCastling h1 \
        Twin Rotate 90 Add White Qa4 Shift a1 a2 Substitute R B Mirror a1<-->h1 EndProblem";
    let (mut dice, mut refused) = (Rng::with_seed(3), 0);
    for _ in 0..20_000 {
        let mut text: Vec<char> = original.chars().collect();
        for _ in 0..dice.u8(1..4) {
            let (place, noise) =
                (dice.usize(..text.len()), "é♔/.=9 0-z\n>".chars().collect::<Vec<_>>());
            text.splice(place..(place + dice.usize(..3)).min(text.len()), dice.choice(noise));
        }
        for reading in read(&String::from_iter(text)) {
            refused += usize::from(
                reading.problem.and_then(|it| Claim::new(&it, &Intention::default())).is_err(),
            );
        }
    }
    assert!(refused > 10_000);
}

//! The words in which a problem is written for Popeye. Those expected here were tried on Popeye.

use crate::catalogue::CATALOGUE;
use crate::{Reader, Refusal, Rulebook, Spelling};

fn spelling(rulebook: Rulebook, commands: &str) -> Result<Spelling, Refusal> {
    let text = format!("Begin Pieces White Ka1 Black Kh8 Stipulation h#2 {commands} End");
    let mut reader = Reader::new([text].into_iter()).with_rulebook(rulebook);
    Ok(reader.next().unwrap().problem.unwrap().for_popeye()?.popeyes_spelling())
}

fn conditions(rulebook: Rulebook, commands: &str) -> Result<String, Refusal> {
    spelling(rulebook, commands).map(|it| it.conditions.join("; "))
}

#[test]
fn conditions_are_written_in_popeyes_words() {
    for (typed, expected) in [
        ("Maximummer White Ultra", "WhiteMaximummer Ultra"),
        ("Minimummer", "BlackMinimummer"),
        ("ForcedSquare a1 b2 White Consequent", "WhiteConsequentForcedSquare a1b2"),
        ("VaultingKings Black S G", "BlackVaultingKing S G"),
        ("Tibet BothSides", "DoubleTibet"),
        ("SAT Sharp 1 1", "StrictSAT 1"),
        ("Woozles OfOtherColour RexExclusive", "BiWoozles RexExclusive"),
        ("Isardam RexInclusive TypeB", "Isardam TypeB RexInclusive"),
        ("Sentinelles PionPropre AfterRebirth", "Sentinelles"),
        ("PWC RexInclusive", "Circe RexInclusive PWC"),
        ("Circe Super Strict April B", "AprilChess B"),
        ("SAT AntiCirce Condition PWC", "PWC; AntiCirce; SAT"),
        ("Invisibles OfEither 2", "TotalInvisible 2"),
    ] {
        assert_eq!(conditions(Rulebook::Popeye, &format!("Condition {typed}")).unwrap(), expected);
    }
}

#[test]
fn each_of_popeyes_aliases_is_written_as_itself() {
    let aliases = CATALOGUE.iter().filter(|it| !it.is_own).flat_map(|it| it.aliases);
    for ([alias, ..], _) in aliases {
        assert_eq!(conditions(Rulebook::Popeye, &format!("Condition {alias}")).unwrap(), *alias);
    }
}

#[test]
fn what_popeye_has_no_words_for_is_named() {
    for (commands, culprit) in [
        ("Condition Cylinder", "`Cylinder`"),
        ("Condition KamikazeChess", "`KamikazeChess`"),
        ("Condition Sentinelles BeforeRebirth", "`Sentinelles BeforeRebirth`"),
        ("Condition VaultingKings S Transmuting", "Transmuting"),
        ("Condition Circe Rank Mirror", "Rank Mirror"),
        ("Condition KoeKo Neighbour N", "Neighbour N"),
        ("Condition MultiCaptures White MultiCaptures Black", "together with"),
        ("Condition Invisibles OfWhite 1", "OfWhite"),
        ("Twin Condition Dynamo", "`DynamoChess`"),
    ] {
        let cause = conditions(Rulebook::Popeye, commands).unwrap_err().cause;
        assert!(cause.starts_with("Popeye has no words") && cause.contains(culprit), "{cause}");
    }
}

#[test]
fn what_popeye_complains_of_or_plays_differently_gets_a_note() {
    let complaints = |commands| spelling(Rulebook::Popeye, commands).unwrap().complaints;
    assert!(complaints("Condition SAT 1 2")[0].contains("the second number of SAT"));
    assert!(complaints("Condition Circe Twin Condition")[0].contains("names none"));
    assert!(
        complaints("Twin Condition PhantomChess Mirror")[0].contains("`Mirror` of PhantomChess")
    );
    assert_eq!(complaints("Condition SAT 1 1 PhantomChess RexInclusive"), [""; 0]);
}

#[test]
fn a_reading_of_the_glossary_is_left_out_only_where_it_cannot_matter() {
    for (name, expected, where_it_matters) in [
        ("Circe", "Circe", None),
        ("AntiCirce", "AntiCirce Cheylan", None),
        ("SingleBox", "SingleBox Type2", None),
        ("CouscousCirce", "CouscousCirce", Some("Pieces White Pb7")),
        ("EquipollentsCirce", "EquipollentsCirce", Some("Pieces White Pb2 Black Pc4")),
        ("Andernach", "AndernachChess", Some("Pieces Neutral Rb2")),
        ("Maximummer", "Maximummer", Some("Twin Add Black MAc4")),
        ("GridChess", "GridChess", Some("Twin Move a1 e1")),
        ("Einstein", "EinsteinChess", Some("Pieces White Gb2")),
        ("Checkless", "ChecklessChess", Some("Twin Stipulation +2")),
        ("ParrainCirce", "ParrainCirce", Some("Twin Stipulation ser-h#2")),
    ] {
        let written = |more: &str| conditions(Rulebook::Pdb, &format!("Condition {name} {more}"));
        assert_eq!(written("").unwrap(), expected);
        assert!(where_it_matters.is_none_or(|more| written(more).is_err()), "{name}");
    }
}

#[test]
fn a_twins_conditions_are_written_where_popeye_reads_on() {
    let twins =
        "Twin Condition Maximummer White Move a1 a2 Mirror a1<-->h1 Twin Add TotalInvisible 2";
    assert_eq!(
        spelling(Rulebook::Popeye, twins).unwrap().twins,
        ["Move a1 a2 mirror a1<-->h1 Condition WhiteMaximummer", "Add TotalInvisible 2"]
    );
}

#[test]
fn rules_that_galley_lacks_are_taken_apart_if_they_are_popeyes() {
    let text = "pieces white Ka1 white magic royal Qb1 Rc1c2 black Kh8 stip pser-h#3\n\
                opt nullm def 2 cond castchess inverse circe rexincl imit a4\n\
                twin move a1 a2 cond pepo\nremark end\nnext";
    let spelling = Spelling::of_commands(text).unwrap();
    assert_eq!(spelling.pieces[0].1, ["Ka1", "Magic Royal Qb1", "Magic Rc1", "Magic Rc2"]);
    assert_eq!(spelling.stipulation, "pser-h#3");
    assert_eq!(spelling.options, ["NullMoves", "Defence 2"]);
    assert_eq!(spelling.conditions, ["CASTChess inverse", "Circe rexincl", "Imitator a4"]);
    assert_eq!(spelling.twins, ["move a1 a2 cond pepo"]);
    for foreign in ["cond Maximummer White", "cond Cylinder", "opt EnPassant b6", "twin Bg2-e6"] {
        assert!(Spelling::of_commands(&format!("stip #2 {foreign}")).is_none(), "{foreign}");
    }
}

//! Tests of how two rules act together. The expected moves are also Popeye's.

use super::Rulebook;
use super::testing::{plays, solve, solves};
use crate::testing::read;
use crate::{Claim, Grounds, Intention};

#[test]
fn a_sentinel_of_a_later_step_is_no_rebirth() {
    let problem = "White Ka1 Rb2 Black Kh8 Pb3 Pb4 Stipulation %1";
    let solutions =
        solve(Rulebook::Popeye, &format!("Condition SeriesCapture Sentinelles Pieces {problem}"));
    assert!(solutions.iter().any(|it| it.contains("*b3[+wPb2]*b4[+wPb3]")), "{solutions:?}");
}

#[test]
fn a_series_of_captures_is_judged_where_it_ends() {
    let position = "White Ka7 Sc4 Se1 Black Kh8 Sd3";
    plays("SeriesCapture AntiKoeko", position, "!Se1*d3$ !Se1*d3-b4 ?Se1*d3-f2");
}

#[test]
fn a_rule_about_a_side_binds_the_player_of_an_enemy_unit() {
    let position = "White Ka1 Pd4 Black Kh8 Rd6";
    plays("HalfInChess NoWhiteCapture", position, "!Rd6*d4");
    plays("HalfInChess NoBlackCapture", position, "?Rd6*d4");
    plays("HalfInChess WhiteEdgeMover", position, "!Rd6-c6 ?Rd6-d8");
    plays("HalfInChess BlackEdgeMover", position, "?Rd6-c6");
    plays("HalfInChess WhiteOscillatingKings", position, "?Rd6-c6[Kh8<->Ka1]");
    plays("AllInChess Disparate", position, "Rd6-c6 !Rc6");
    plays("AllInChess FuddledMen", position, "Rd6-c6 ?Rc6-b6");
}

#[test]
fn a_capture_that_would_be_forbidden_is_no_attack() {
    plays("NewKoeko TransmutedKings", "White Kh1 Pg2 Black Kh8 Rc1", "!Kh1-h4 ?Kh1-h2");
    plays("BackHome ReflectiveKings", "White Kh2 Pa2 Black Kh7 Rg6", "a2-a3 Rg6-g2 !Kh2-h4");
    let conditions = "WhiteReflectiveKing BlackConsequentForcedSquare g5";
    plays(conditions, "White Kg2 Black Ka8 Rg6", "!Kg2-g4");
    plays("KoeKo Masand", "White Ka1 Rb5 Pg4 Black Kh8 Pg7 Ph2", "?Rb5-h5");
}

#[test]
fn a_budget_limits_whole_moves_and_no_observation() {
    solves(
        "Patrouille BGL 2 2",
        "White Kh1 Rd4 Rd1 Black Kh7 Sd5 Stipulation x1",
        &["1.Rd4*d5 (1/2) x"],
    );
    solves("Woozles BGL 2 2", "White Kh1 Rd4 Rd1 Black Kh7 Sd5 Stipulation x1", &[]);
}

#[test]
fn an_observation_makes_no_approach() {
    plays("Madrasi Make&TakeChess", "White Kh1 Sd4 Black Kh7 Sc2", "!Sd4");
    plays("Madrasi Make&TakeChess", "White Kh1 Sd4 Black Kh7 Sd2", "?Sd4*d2");
    plays("CentralChess Make&TakeChess", "White Kb7 Black Ka2 Qf3", "?Kb7-a6");
}

#[test]
fn the_way_home_outweighs_other_preferences() {
    let position = "White Ka1 Rd2 Black Kh8";
    plays("BackHome WhiteForcedSquare a5", position, "Rd2-d5 Kh8-h7 !Rd5-a5 ?Rd5-d2");
}

#[test]
fn a_supertransmuted_king_changes_further_as_its_new_kind() {
    let conditions = "LineChameleonChess WhiteSuperTransmutingKing";
    plays(conditions, "White Kf2 Black Kh7 Ra2", "?Kf2-b2=R=S");
}

#[test]
fn a_turncoat_is_caged_as_a_unit_of_its_new_side() {
    plays("CirceTurncoats CageCirce", "White Kf1 Bf3 Black Kf6 Qa8", "?Bf3*a8 !Bf3*a8[");
}

#[test]
fn a_capture_that_is_lost_to_paralysis_is_no_second_attack() {
    plays("PartialParalysis CASTChess", "White Kc5 Qa2 Black Ka6 Pd5", "Qa2-c4 #");
}

#[test]
fn two_ways_to_one_victim_are_no_second_attack() {
    plays("CASTChess PhantomChess", "White Kb3 Qb8 Black Kc5", "Qb8-b7 !Kc5-d5");
}

#[test]
fn a_single_attacker_does_not_pin_in_pepo() {
    plays("Pepo BrunnerChess", "White Ka5 Rg5 Rd2 Black Kd8 Qa1", "Rg5-g8 +");
}

#[test]
fn an_attack_on_a_royal_square_is_a_units_own_check() {
    plays("Anda BlackRoyalSquare f5", "White Ka4 Qh2 Black Pa7", "?Qh2-f2[=n] ?Qh2-b2");
    plays("Masand BlackRoyalSquare f5", "White Ka4 Qh2 Black Pc7", "?Qh2-c2[c7=w]");
}

#[test]
fn snek_circle_concerns_orthodox_officers_in_any_game_array() {
    plays("SnekCircleChess ArgentinianChess", "White Ka1 Rg4 Black Kh8 Bd5 Re4", "?Rg4*e4[d5=R]");
}

#[test]
fn a_leader_that_sets_out_from_its_circe_square_is_followed_there() {
    plays("PhantomChess BlackFollowMyLeader", "White Kh2 Rc3 Black Kh8 Rc7", "Rc3-a1-a2 ?Rc7-c6");
}

#[test]
fn an_attribute_of_hoppers_on_another_unit_is_invalid() {
    for units in ["Bul Ra1", "Dob Sa1", "HurdleColourChanging Ba1", "Bul Dob Ga1"] {
        let text = format!("Begin Pieces White Kc1 White {units} Black Kh7 Stip #1 End");
        let problem = read(&text).remove(0).problem;
        let refusal = problem.and_then(|it| Claim::new(&it, &Intention::default())).unwrap_err();
        assert_eq!(refusal.grounds, Grounds::Invalid, "{units}");
    }
}

//! Tests of how two rules act together. The expected moves are also Popeye's.

use super::Rulebook;
use super::testing::{plays, solve, solves};
use crate::testing::read;
use crate::{Claim, Grounds, Intention, Refusal};

/// Why a mate in one with these commands is refused.
#[track_caller]
fn refusal(commands: &str) -> Refusal {
    let problem = read(&format!("Begin {commands} Stip #1 End")).remove(0).problem;
    problem.and_then(|it| Claim::new(&it, &Intention::default())).unwrap_err()
}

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
fn a_resting_unit_still_observes() {
    let position = "White Ka1 Rb1 Rb4 Black Kh8 Pg4";
    plays("FuddledMen CentralChess", position, "Rb1-b2 Kh8-g8 !Rb2 ?Rb4*g4");
    plays("FuddledMen BlackTransmutedKing", "White Ka1 Sg5 Black Kh8", "Sg5-f7 - !Kh8-g8 ?Kh8-g6");
}

#[test]
fn some_borrowed_walks_do_not_observe() {
    plays("TransmissionMenace CentralChess", "White Ka1 Sc1 Black Kh8 Ra7", "?Ka1-a5 !Sc1");
    plays("PowerTransfer CentralChess", "White Ka1 Ba2 Rf1 Pa6 Pd5 Black Kh8", "?d5-d6 !a6");
    plays("TransmissionMenace Masand", "White Ka1 Pg6 Black Kh8 Se6", "g6-g7 +");
    plays("PowerTransfer", "White Ka1 Rf1 White Magic Ba2 Black Kh8 Pf5", "?mBa2-c2[f5=w]");
    plays("Make&TakeChess", "White Ka1 White Magic Pa2 Black Kh8 Sd5 Rg4", "?mPa2-a3");
}

#[test]
fn a_capture_that_another_rule_bars_is_no_second_attack() {
    let position = "White Ka1 Rd1 Bb3 Black Kh8 Bd5";
    plays("MultiCaptures", position, "?Bb3*d5");
    plays("MultiCaptures NorskSjakk", position, "!Bb3*d5");
    plays("MultiCaptures BGL 3 3", position, "!Bb3*d5");
    plays("MultiCaptures CASTChess", &format!("{position} Sh1"), "!Bb3*d5");
    plays("MultiCaptures CASTChess", "White Ka1 Rh1 Pg6 Black Kh8", "g6-g7 +");
    plays("MultiCaptures CASTChess", "White Ka1 Rh1 Pg6 Black Kh8 Sd1", "g6-g7 -");
}

#[test]
fn a_royal_square_turns_with_the_board() {
    let (conditions, position) =
        ("ActuatedRevolvingBoard BlackRoyalSquare a7", "White Ke1 Rb2 Black Rh5");
    plays(conditions, position, "Rb2-a2 +");
    plays(conditions, position, "Rb2-b3 -");
    plays("ActuatedRevolvingCentre BlackRoyalSquare d5", "White Ke1 Pe3 Black Sg6", "e3-e4 +");
}

#[test]
fn kings_oscillate_after_a_move_without_a_step() {
    plays(
        "BlackChecks BlackOscillatingKings",
        "White Ka1 Black Kh8",
        "Ka1-a2 ...[Kh8<->Ka2] ?Kh8-g8",
    );
    plays("RoleExchange WhiteOscillatingKings", "White Ka1 Black Kh7", "?RoleExchange[Kh8<->Ka2]");
}

#[test]
fn a_king_is_still_royal_in_the_move_that_supertransmutes_it() {
    for other in ["Anda", "AndaInverse", "Volage", "Influencer"] {
        let conditions = format!("WhiteSuperTransmutingKing {other}");
        plays(&conditions, "White Ka1 Black Kd4 Sb3", "?Ka1-c2=S");
        plays(&conditions, "White Ka1 Black Kh8 Sb3", "?Ka1-c2=S");
    }
}

#[test]
fn an_attacked_king_cannot_both_keep_and_lose_its_step() {
    let position = "White Ka1 Black Kh8 Sb3";
    for other in ["TransmutedKings", "WhiteSuperTransmutingKing", "VaultingKings Transmuting"] {
        let refusal = refusal(&format!("Condition WhiteReflectiveKing {other} Pieces {position}"));
        assert!(refusal.to_string().contains("keeps its own step"), "{other}: {refusal}");
    }
    plays("WhiteReflectiveKing BlackTransmutedKing", position, "?Ka1-a2 ?Ka1-c2");
    plays("TransmutedKings WhiteSuperTransmutingKing", position, "!Ka1-a2 ?Ka1-c2=S");
}

/// Popeye has no keyword for both kings together, and its answers with Back Home are corrupt.
#[test]
fn the_question_whether_two_supertransmuting_kings_are_attacked_comes_to_an_end() {
    let position = "White Ka1 Rb2 Pc2 Black Kh8 Rb7 Pd7";
    plays("SuperTransmutingKing BackHome", position, "c2-c3 Rb7-a7 ?Rb2-h2");
}

#[test]
fn the_capture_of_a_king_has_its_influence() {
    let position = "White Kf4 Qg5 Bf8 Pf5 Black Ka5 Rb6";
    plays("Influencer Leffie", position, "Bf8-b4 +");
    plays("Influencer Leffie", position, "f5-f6 -");
    plays("Influencer ExtinctionChess", "White Ka1 Bd2f5 Black Ke8 Sa3", "!Bf5-c2 ?Bf5-d3");
}

#[test]
fn the_last_unit_of_a_kind_is_a_king_to_brunner() {
    plays("ExtinctionChess BrunnerChess", "White Kd6 Bd3 Black Kh7 Sf7", "Kd6-c5 +");
}

#[test]
fn a_kind_does_not_die_out_if_its_last_unit_is_replaced() {
    let position = "White Kg1 Be1 Pg7 Black Ka8 Bh7";
    plays("ExtinctionChess", position, "!g7-g8=R");
    plays("ExtinctionChess SnekChess", position, "?g7-g8=R");
}

#[test]
fn a_victim_makes_only_the_moves_that_the_other_rules_leave_it() {
    plays("CirceTake&Make Madrasi", "White Kd3 Rb2 Sa3 Black Ka8 Sb5", "!Rb2*b5");
    plays("CirceTake&Make Immobilio", "White Kd3 Rb2 Black Ka8 Sb8", "!Rb2*b8");
    let position = "White Ka1 Rb2 Black Ka8 Qb5 Sb6";
    plays("CirceTake&Make AnnanChess", position, "?Rb2*b5[+bQd6] !Rb2*b5[+bQc5]");
}

#[test]
fn bolero_goes_by_the_orthodox_game_array() {
    plays("Bolero CavalierMajeur", "White Ke1 Bb1 Black Kh8", "?Bb1-d2 !Bb1-f3");
}

#[test]
fn a_retreat_captures_nothing_on_the_other_board() {
    plays("DangerCirce AliceChess", "White Kh1 Pa4 Black Ka5 Sc1", "Kh1-g1B Sc1-a2B !a4*a2");
}

#[test]
fn the_opponent_of_the_player_loses_pieces() {
    let position = "White Ka1 Pe5 Black Kh8 Pe6 Bb8 Sc4";
    plays("HalfInChess LostPieces", position, "?Sc4-d6[-bSd6] ?Sc4-e3");
}

#[test]
fn pieces_are_lost_where_a_series_of_captures_ends() {
    let position = "White Ka1 Sa4 Pe3 Black Kh8 Pc5e4";
    plays("SeriesCapture LostPieces", position, "?Sa4*c5[-bPe4] ?Sa4*c5-b3 !Sa4*c5[-bPe4]-");
}

#[test]
fn a_king_borrows_nothing_from_an_attacker_that_may_not_capture_it() {
    for (other, units) in [
        ("Isardam", "White Rh1 Black Ra8"),
        ("Leffie", "White Rh1 Black Bd4"),
        ("", "White Jigger Rh1"),
    ] {
        let position = format!("White Kb1 Black Kh8 {units}");
        plays(&format!("BlackTransmutedKing {other}"), &position, "Kb1-c2 - ?Kh8-g7 !Kh8-e8");
    }
}

#[test]
fn a_magic_unit_changes_only_a_unit_that_it_may_capture() {
    plays("KoeKo", "White Ka1 White Magic Rb1 Black Kh8 Se2", "?mRb1-b2");
    plays("KoeKo", "White Ka1 White Magic Rb1 Black Kh8 Se2 Pf3", "?mRb1-b2[e2=w]");
}

#[test]
fn a_unit_that_may_not_capture_the_mated_king_keeps_its_colour() {
    plays("#C", "White Kf7 Ra1 White Jigger Bb2 Black Kh8", "?Ra1-h1[h1=b]");
}

#[test]
fn an_attribute_of_hoppers_on_another_unit_is_invalid() {
    for units in ["Bul Ra1", "Dob Sa1", "HurdleColourChanging Ba1", "Bul Dob Ga1"] {
        let refusal = refusal(&format!("Pieces White Kc1 White {units} Black Kh7"));
        assert_eq!(refusal.grounds, Grounds::Invalid, "{units}");
    }
}

//! Tests of verdicts on parry series, reciprocal play and structured stipulations.

use std::collections::BTreeSet;

use super::{ONE_KEY, TWO_KEYS, TWO_LINES, check, claim, intention, judge, judge_by};
use crate::Grounds;
use crate::testing::{pieces, scaled, wander};
use crate::verdict::Strictness;
use crate::verdict::Verdict::{
    Cooked, Incomplete, IntentionFails, NoSolution, Short, Sound, Unclear,
};

/// 1.Rb1+ Ka3 2.Kc3 3.Ra1 and 1...Ka5 2.Kc5 3.Ra1.
const PARRY: &str = "White Kd4 Rc1 Bc2 Black Kb4 Stipulation pser-#3";

#[test]
fn the_variations_of_a_parry_series_and_the_endings_of_reciprocal_play_are_one_solution() {
    let parry = "White Kd4 Rc1 Bc2 Black Kb4 Stipulation";
    let variations = "1.Rb1+ Ka3 2.Kc3 3.Ra1#\n1.Rb1+ Ka5 2.Kc5 3.Ra1#";
    check(&format!("{parry} pser-#3"), &[("", "", Sound), ("", variations, Sound)]);
    check(&format!("{parry} pser-#3"), &[("2", "", Unclear), ("3", "", IntentionFails)]);
    check(&format!("{parry} pser-#2"), &[("", "", NoSolution)]);
    check(&format!("{parry} pser-#4"), &[("", "", Short)]);

    let reciprocal = "White Kd1 Qd2 Black Ka2 Qc3 Stipulation";
    let endings = "1.Kb1 Qe2 2.Qa1 Qc2#\n1.Kb1 Qe2 2.Qc1#";
    check(&format!("{reciprocal} reci-h#2"), &[("", "", Sound), ("", endings, Sound)]);
    check(&format!("{reciprocal} reci-h#2"), &[("", "1.Ka1 Qe2 2.Qc1#", IntentionFails)]);
    check(&format!("{reciprocal} reci-h#3"), &[("", "", Short)]);
    check(&format!("{reciprocal} exact-reci-h#3"), &[("1", "", Cooked)]);
}

#[test]
fn a_structured_stipulation_is_judged_by_its_keys_or_its_lines() {
    let structured = |problem: &str, expression| problem.replace("#2", expression);
    check(&structured(ONE_KEY, "white 3a[#&!ep]d"), &[("", "1.Ra6!", Sound)]);
    check(&structured(ONE_KEY, "white 5a[#&!ep]d"), &[("", "", Short)]);
    check(&structured(TWO_KEYS, "white 3a[#&!ep]d"), &[("", "1.Qg2!", Cooked)]);
    let two_lines = TWO_LINES.replace("h#2", "black 4hh[#&!ep]");
    check(&two_lines, &[("2", "", Sound), ("", "1.Kc1 Kb3 2.Ra1 Rd1#", Cooked)]);
    let after_key = claim(&structured(ONE_KEY, "black 2da[#]"), &intention("", ""));
    assert_eq!(after_key.unwrap_err().grounds, Grounds::NotVerifiable);
}

#[test]
fn a_short_reciprocal_solution_is_no_part_of_a_longer_one() {
    let series = "White Kc8 Bg1 Pb6g2g3 Black Ka8 Ph5 Stipulation";
    check(&format!("{series} ser-reci-hx3"), &[("", "", Short)]);
    check(&format!("{series} black 2s[-1h[x]h&-2hh[x]]"), &[("", "", Short)]);
    check("White Kc8 Pb6 Sf4 Ph3e5 Black Ka8 Pf5g4 Stipulation reci-hx2", &[("", "", Short)]);
}

#[test]
fn a_choice_of_direct_branches_is_judged_by_its_keys() {
    let either = |problem: &str, other| problem.replace("#2", &format!("white 3a[#]d|{other}"));
    check(&either(ONE_KEY, "3a[=]d"), &[("", "1.Ra6!", Sound), ("", "1.Ra5!", IntentionFails)]);
    check(&either(ONE_KEY, "1a[x]d"), &[("", "1.Ra6!", Cooked)]);
    check(&either(TWO_KEYS, "1a[ep]d"), &[("", "1.Qg2!", Cooked), ("", "", Cooked)]);
    let after_key = claim(&ONE_KEY.replace("#2", "white 2da[#]|3a[#]d"), &intention("", ""));
    assert_eq!(after_key.unwrap_err().grounds, Grounds::NotVerifiable);
}

#[test]
fn a_solution_that_fulfils_two_alternatives_is_not_its_own_cook() {
    check(&ONE_KEY.replace("#2", "white 3a[#]d|3a[#=]d"), &[("", "1.Ra6!", Sound)]);
    check(&ONE_KEY.replace("#2", "white 3a[#]d|5a[#=]d"), &[("", "1.Ra6!", Short)]);
    let both = TWO_LINES.replace("h#2", "black 4hh[#]|4hh[#&+]");
    check(&both, &[("2", "", Sound), ("1", "", Cooked)]);
}

#[test]
fn lines_that_fulfil_both_parts_are_not_their_own_cooks() {
    let both = TWO_LINES.replace("h#2", "black 4hh[#]&4hh[#&+]");
    check(&both, &[("2", "", Unclear), ("1", "", Cooked)]);
}

#[test]
fn a_solution_is_short_if_any_of_its_parts_is() {
    check(&ONE_KEY.replace("#2", "white 3a[#]d&3a[#=]d"), &[("", "", Sound)]);
    check(&ONE_KEY.replace("#2", "white 3a[#]d&5a[#=]d"), &[("", "", Short)]);
    check(&ONE_KEY.replace("#2", "white 5a[#]d&3a[#=]d"), &[("", "", Short)]);
}

/// The first two spell out `#3`, which the key solves in two.
#[test]
fn a_key_that_leads_to_a_branch_of_several_lengths_is_not_called_sound() {
    for expression in ["white 1a[4da[#]]d", "white 2ad[3a[#]d]"] {
        check(&ONE_KEY.replace("#2", expression), &[("", "", Unclear), ("1", "1.Ra6!", Unclear)]);
    }
    check(&ONE_KEY.replace("#2", "white 1a[2da[#]]d"), &[("", "1.Ra6!", Sound)]);
}

#[test]
fn a_key_of_the_least_length_is_short() {
    check(&ONE_KEY.replace("#2", "white 3:5a[#]d"), &[("", "1.Ra6!", Short)]);
    check(&ONE_KEY.replace("#2", "white 2:3a[#&+]d"), &[("", "1.Ra6!", Sound)]);
}

/// 1.b4 axb4 or cxb4.
#[test]
fn the_choice_of_a_move_that_reflex_play_obliges_is_no_cook() {
    let pawns = "White Kh8 Pb2 Black Kh1 Pa5c5 Stipulation";
    check(&format!("{pawns} ser-rx1 Option GoalIsEnd"), &[("", "1.b4 axb4", Sound)]);
}

#[test]
fn a_wrong_variation_in_the_text_proves_no_fault() {
    let text = "1.Rb1+ Ka3 2.Kc3 3.Ra1#\n1.Rb1+ Ka5 2.Kc4 3.Ra1#";
    check(PARRY, &[("", text, Unclear), ("", "1.Ra1 2.Bd1 3.Rb1#", IntentionFails)]);
}

#[test]
fn many_variations_are_not_called_many_solutions() {
    let strictness = Strictness { most_solutions: 1, ..Strictness::default() };
    let judgement = judge_by(PARRY, &intention("", ""), strictness);
    assert_eq!(judgement.verdict, Incomplete);
    assert!(judgement.message.starts_with("1 solution so far, with more"), "{judgement:?}");
}

#[test]
fn a_restricted_general_search_can_show_a_fault_but_never_soundness() {
    for option in ["Threat 1", "MaxFlightsquares 2", "NonTrivial 1 0", "KeepMatingPiece"] {
        check(&format!("{PARRY} Option {option}"), &[("", "", Incomplete)]);
    }
    check(&PARRY.replace("#3", "#4 Option MaxFlightsquares 2"), &[("", "", Cooked)]);
    // These options are about defences, which this play lacks.
    let help = TWO_LINES.replace("h#2", "black 4hh[#&+] Option Threat 0 NonTrivial 0 0");
    check(&help, &[("2", "", Sound)]);
}

/// `&~` changes no goal, but sends the problem to the general search and its way of counting.
#[test]
fn the_general_search_gives_the_verdicts_of_the_fast_ones() {
    let pairs = [
        ("x2", "white 3a[x&~]d"),
        ("sx2", "white 4ad[x&~]"),
        ("rx2", "white 3a[>1a[x]d]d{!1a[x&~]d}"),
        ("h#2", "black 4hh[#&~]"),
        ("hsx2", "white 3h[>1d[x&~]a]h"),
        ("hrx2", "white 3h[>1a[x]d]h{!1a[x&~]d}"),
        ("ser-#3", "white 3s[#&~]"),
        ("2->ser-h#2", "white 2s[2s[1h[#&~]h]]"),
        ("reci-hx2", "black 2hh[2hh[x]&1h[x]h]"),
    ];
    let mut verdicts = BTreeSet::new();
    for (seed, (usual, structured)) in (0..).zip(pairs) {
        let few_lines = wander(seed, (usual, 3))
            .filter(|(task, it)| it.found().len() < 5 && task.setup.double_step.is_none());
        for (task, ledger) in few_lines.take(scaled(40)) {
            let units = pieces(&task.setup.diagram);
            let first = ledger.solutions().next().unwrap_or_default();
            for (count, text) in [("", ""), ("1", ""), ("", first), ("1", first)] {
                let [fast, general] = [usual, structured]
                    .map(|it| judge(&format!("{units} Stipulation {it}"), count, text));
                assert_eq!(general.verdict, fast.verdict, "{units} {structured} {count} {text}");
                verdicts.insert(fast.verdict);
            }
        }
    }
    assert!([Sound, Cooked, Short].iter().all(|it| verdicts.contains(it)), "{verdicts:?}");
}

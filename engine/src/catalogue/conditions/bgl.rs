use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["BGL"; 3],
    takes: Takes::Words("budgets", |word| word == "-" || hundredths(word).is_some()),
    rule: "Each side has a budget for the lengths of its moves, which are measured from centre to \
           centre and rounded to hundredths. A move or a check must not be longer than what is \
           left. Two numbers are White's budget and Black's, and `-` means no limit. One number \
           is a budget that both sides share. Castling costs the king's way.",
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

/// The budgets that are left, in hundredths. A side without a limit has none.
#[derive(Clone, Copy)]
struct Budgets {
    fields: BySide<Option<StateField>>,
    is_shared: bool,
}

/// Reads a number with at most two decimals, such as `4.5`, as hundredths.
fn hundredths(word: &str) -> Option<u32> {
    let (whole, decimals) = word.split_once('.').unwrap_or((word, ""));
    let is_number = decimals.len() <= 2 && word.bytes().any(|it| it.is_ascii_digit());
    let digits = format!("{whole}{decimals:0<2}");
    digits.parse().ok().filter(|_| is_number && digits.bytes().all(|it| it.is_ascii_digit()))
}

fn length(step: Step) -> u64 {
    (100.0 * f64::from(step.from.distance_squared(step.to)).sqrt() + 0.5) as u64
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let mut reserve = |word: &str| {
        let (amount, field) = (hundredths(word)?, rules.state_field(u32::BITS));
        rules.prepare(move |at| at.set_state(field, amount.into()));
        Some(field)
    };
    let (fields, is_shared) = match &stated.arguments[..] {
        [] => return Ok(()),
        [shared] => ([reserve(shared); 2], true),
        [white, black] => ([reserve(white), reserve(black)], false),
        _ => return Err("it takes two budgets at most".into()),
    };
    let budgets = Budgets { fields: BySide(fields), is_shared };
    // Where a side moves an enemy unit, it pays from its own budget. A check is the owner's affair.
    rules.filter_steps(move |view, step, owner| budgets.covers(view, step, view.player_of(owner)));
    rules.check_filters.push(Box::new(move |view, step, side| budgets.covers(view, step, side)));
    rules.restrain_captures(Layer::Playable, move |view, step, side| {
        !budgets.covers(view, step, side)
    });
    rules.note(move |draft| budgets.spend(draft)).except_in_check_tests();
    Ok(())
}

impl Budgets {
    fn covers(self, view: View, step: Step, side: Side) -> bool {
        self.fields[side].is_none_or(|left| length(step) <= view.at.state(left))
    }

    /// Pays for the move, and writes what is left after it, as in `(3.09/2)`.
    fn spend(self, draft: &mut Draft) {
        let Some(own) = self.fields[draft.before.at.to_move] else { return };
        draft.at.set_state(own, draft.at.state(own).saturating_sub(length(draft.step)));
        let [white, black] = self.fields.0.map(|field| {
            field.map_or(Event::Said("-"), |left| Event::Hundredths(draft.at.state(left) as u32))
        });
        draft.tell(Event::Said(" ("));
        draft.tell(white);
        if !self.is_shared {
            draft.tell(Event::Said("/"));
            draft.tell(black);
        }
        draft.tell(Event::Said(")"));
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};
    use crate::pruning::Prunings;
    use crate::testing::{read, search};
    use crate::{Claim, Intention, Strictness, Verdict};

    #[test]
    fn each_side_spends_its_own_budget() {
        solves_differently(
            "BGL 3.5 2",
            "White Ke6 Pc6 Be1 Black Ka3 Rb5 Stipulation hx1",
            &["1.Rb5-b7 (3.5/0) c6*b7 (2.09/0) x", "1.Rb5-d5 (3.5/0) Ke6*d5 (2.09/0) x"],
        );
    }

    #[test]
    fn one_budget_is_shared() {
        solves_differently(
            "BGL 4",
            "White Kd4 Rb3 Pa2 Black Ka5 Pc6 Stipulation hx1",
            &["1.c6-c5 (3) + Kd4*c5 (1.59) x"],
        );
    }

    #[test]
    fn a_side_may_have_no_limit() {
        solves_differently(
            "BGL - 1.5",
            "White Kc3 Qd5 Qc4 Black Ka5 Bb3 Stipulation hx1",
            &["1.Ka5-b6 (-/0.09) Kc3*b3 x", "1.Ka5-b6 (-/0.09) Qc4*b3 + x"],
        );
    }

    #[test]
    fn a_check_must_be_within_the_budget() {
        plays("BGL 7 9", "White Rb1 Black Ka8", "Rb1-a1(6/9) -");
        plays("BGL 8 9", "White Rb1 Black Ka8", "Rb1-a1(7/9) +");
    }

    #[test]
    fn a_side_pays_for_moving_an_enemy_unit() {
        plays(
            "BGL 3 1 HalfInChess",
            "White Pa2 Black Rh8",
            "!Rh8-h4 Rh8-h5(0/1) !a2-a4 a2-a3(0/0)",
        );
    }

    #[test]
    fn a_solution_text_may_give_the_budgets_or_not() {
        let text = "Begin Pieces White Kb6 Rh1 Black Ka8 Stip #1 Cond BGL 15 3 End";
        let problem = read(text).remove(0).problem.unwrap();
        for text in ["1.Rh8#", "1.Rh1-h8 (8/3) # !"] {
            let intention = Intention { text: text.into(), ..Intention::default() };
            let claim = Claim::new(&problem, &intention).unwrap();
            let solve = |task: &str| search(&task.parse().unwrap(), Prunings::default(), 0);
            let ledgers: Vec<_> = claim.tasks().map(solve).collect();
            assert_eq!(
                claim.judge(&ledgers, Strictness::default()).verdict,
                Verdict::Sound,
                "{text}"
            );
        }
    }

    #[test]
    fn a_budget_has_two_decimals_at_most() {
        let words = ["4", "4.5", ".25", "4.125", ".", "+4", "99999999999"];
        assert_eq!(
            words.map(super::hundredths),
            [Some(400), Some(450), Some(25), None, None, None, None]
        );
    }
}

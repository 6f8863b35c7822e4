//! Moves that set out from a unit's Circe square.

use super::variant::{Adjustment, Target, Variant};
use crate::catalogue::prelude::*;
use crate::rules::fairy::Relocation;

/// Gives each unit that the variant concerns the powers that `split` makes of each of its own: one
/// to use where it stands, and one to use from its Circe square, while that is free.
pub(crate) fn install(
    rules: &mut Rules,
    stated: &Stated,
    split: fn(Power) -> [Power; 2],
) -> Result<(), String> {
    let variant = Variant::of_squares(rules, stated);
    if matches!(
        variant.target,
        Target::Departure | Target::Equipollent | Target::Cage | Target::OwnMove
    ) {
        return Err("it needs a square that does not depend on a capture".into());
    }
    let (relocation, guarantees) = what_is_known(&variant, split);
    let hook = rules.adapt_with(relocation, move |view, from, side, powers| {
        let unit = view.at.unit(from);
        if unit.is_royal() && !variant.includes_kings {
            return;
        }
        for index in 0..powers.len() {
            let [staying, setting_out] = split(powers[index]);
            let square =
                variant.fixed_square(view.rules, Unit { kind: staying.kind, ..unit }, side, from);
            let starts = square.map_or(SquareSet::ALL, SquareSet::of) - (view.at.blocked() - from);
            powers[index] = staying;
            for start in starts {
                powers.push(Power { start, hidden: setting_out.hidden | from, ..setting_out });
            }
        }
    });
    hook.guarantees(guarantees);
    Ok(())
}

/// A unit's sight can be tabulated if its kind and place alone decide its square.
fn what_is_known(
    variant: &Variant,
    split: fn(Power) -> [Power; 2],
) -> (Option<Relocation>, Guarantees) {
    if matches!(variant.target, Target::Anywhere | Target::Diagram)
        || variant.adjustment == Some(Adjustment::Frischauf)
    {
        return (None, Guarantees::empty());
    }
    let [staying, setting_out] = split(Power::plain(Kind::KING, Square::new(0, 0), 0));
    let (variant, includes_kings) = (variant.clone(), variant.includes_kings);
    let start_squares = move |rules: &Rules, kind, side, from| {
        let square = variant.fixed_square(rules, Unit::new(side, kind), side, from);
        let start_squares =
            [Some(from).filter(|_| staying.observes), square.filter(|_| setting_out.observes)];
        start_squares.into_iter().flatten().collect()
    };
    let mut guarantees = Guarantees::OBSERVES_BY_OWN_WALK;
    guarantees.set(Guarantees::MOVES_QUIETLY_BY_OWN_WALK, !setting_out.moves_quietly);
    guarantees.set(Guarantees::KEEPS_FLIGHTS, staying.moves_quietly || !includes_kings);
    (Some(Relocation::new(includes_kings, Box::new(start_squares))), guarantees)
}

use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["RoyalSquare"; 3],
    aliases: &[
        (["WhiteRoyalSquare", "WeissesKoeniglichesFeld", "BlancCaseRoyal"], "RoyalSquare White"),
        (["BlackRoyalSquare", "SchwarzesKoeniglichesFeld", "NoirCaseRoyal"], "RoyalSquare Black"),
    ],
    takes: Takes::Squares,
    rule: "The side has the listed square in place of a king. It is in check if an enemy unit \
           could capture there, whether or not the square is occupied.",
    options: &[Group::BLACK_UNLESS_STATED],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let squares = stated.squares()?;
    let (Some(on), false) = (squares.first(), squares.has_several()) else {
        return Err("it needs just one square".into());
    };
    rules.may_lack_kings = true;
    // The square turns with the board. A position keeps the bits in which it differs from the listed one.
    let turned = rules.state_field(6);
    let square_in =
        move |at: &Position| Square::from_index(on.index() as u8 ^ at.state(turned) as u8);
    rules.on_turning.push(Box::new(move |at, image| {
        at.set_state(turned, (image(square_in(at)).index() ^ on.index()) as u64);
    }));
    for owner in stated.sides() {
        let is_king = |unit: &Unit| unit.is_royal() || unit.kind.is_king();
        if rules.task.units.iter().any(|unit| unit.colour.serves(owner) && is_king(unit)) {
            return Err(format!("{owner} has a king too"));
        }
        rules.check.push(Box::new(move |view, side, otherwise| {
            if side == owner {
                otherwise(view.of(&with_king(view.at, square_in(view.at), side)), side)
            } else {
                otherwise(view, side)
            }
        }));
    }
    Ok(())
}

/// A copy in which a royal unit of the side stands on the square. It keeps the kind of the unit
/// that is there, if there is one.
fn with_king(at: &Position, on: Square, side: Side) -> Position {
    let kind = if at.units().contains(on) { at.kind(on) } else { Kind::DUMMY };
    let mut imagined = at.clone();
    imagined.put(on, Unit { colour: side.into(), kind, traits: Traits::ROYAL });
    imagined
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::plays;

    #[test]
    fn the_square_is_checked_even_while_it_is_empty() {
        plays("BlackRoyalSquare h8", "White Sg5 Pa2 Black Rf1", "Sg5-f7 + !Rf1-f2 Rf1*f7 -");
    }
}

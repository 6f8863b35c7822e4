use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Hole", "Loch", "Trou"],
    takes: Takes::Squares,
    rule: "No unit stops on the listed squares or slides across them, and they are no hurdles.",
    shapes_board: true,
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS, topics::INVISIBLE_UNITS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let holes = stated.squares()?;
    if let Some(on) = (holes & rules.task.occupied).first() {
        return Err(format!("a unit stands in the hole {on}"));
    }
    rules.prepare(move |at| at.holes |= holes);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Hole c4d5e4",
            "White Ka3 Rc5 Black Ka6 Rc1 Bd1 Stipulation hx1",
            &["1.Bd1-a4 Ka3*a4 x", "1.Bd1-b3 Ka3*b3 x"],
        );
    }
}

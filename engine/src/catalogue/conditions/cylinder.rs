use crate::catalogue::prelude::*;
use crate::rules::fairy::walks::{Line, Surface};

pub(crate) const ENTRY: Entry = Entry {
    names: ["Cylinder", "Zylinder", "Cylindre"],
    rule: "The a-file and the h-file are neighbours, or the first and the last rank, or both. Two \
           routes to one square are one move. Pawns promote on their usual rank.",
    status: Status::Provisional(
        "Sources differ on whether a rider may go full circle, and on castling across the join.",
    ),
    options: &[
        Group::any(
            &[Word::own("Vertical")],
            "The files are joined, as they are if neither is named.",
        ),
        Group::any(&[Word::own("Horizontal")], "The ranks are joined."),
        Group::first(
            &[Word::own("FullCircle"), Word::own("NoFullCircle")],
            "Whether a rider may stop where it began.",
        ),
        Group::any(
            &[Word::own("CastlingAcross").concerning(&[topics::CASTLING])],
            "A king may also castle with the far rook, across the join.",
        ),
    ],
    aliases: &[
        (["VerticalCylinder", "Vertikalzylinder", "CylindreVertical"], "Cylinder Vertical"),
        (["HorizontalCylinder", "Horizontalzylinder", "CylindreHorizontal"], "Cylinder Horizontal"),
        (["AnchorRing", "Torus", "Tore"], "Cylinder Vertical Horizontal"),
    ],

    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let because = "no source says what that means across a join";
    rules.admit_only(topics::CYLINDERS, because)?;
    rules.exclude(topics::VECTORS, because)?;
    rules.task.has_only_units(|unit| unit.kind.ignores_edges())?;
    let joins_ranks = stated.has("Horizontal");
    let surface = Surface { joins_files: stated.has("Vertical") || !joins_ranks, joins_ranks };
    rules.surface = surface;
    if stated.has("FullCircle") {
        rules
            .extend_steps(move |view, from, _, steps| {
                let is_ring = |line: Line| {
                    let ring = surface.follow(from, std::iter::repeat(line.leap));
                    ring.last().is_some_and(|&last| surface.leap(last, line.leap) == Some(from))
                        && !ring.iter().any(|&on| view.at.blocked().contains(on))
                };
                if view.at.kind(from).lines().filter(|line| line.rides).any(is_ring) {
                    steps.push(Step::new(Motion::Quiet, from, from));
                }
            })
            .guarantees(Guarantees::KEEPS_FLIGHTS | Guarantees::ADDS_ONLY_SIMPLE_STEPS);
    }
    if stated.has("CastlingAcross") && surface.joins_files {
        rules
            .extend_steps(castle_across)
            .guarantees(Guarantees::KEEPS_FLIGHTS | Guarantees::ADDS_ONLY_SIMPLE_STEPS);
    }
    Ok(())
}

fn castle_across(view: View, from: Square, side: Side, steps: &mut Steps) {
    let (at, on_file) = (view.at, |file| Square::new(file, side.rank(0)));
    for (corner, to, passed) in [(0, 6, 7), (7, 2, 0)] {
        let [other, to, passed] = [corner, to, passed].map(on_file);
        let step = Step { other, ..Step::new(Motion::Castling, from, to) };
        let has_rights = [from, other].iter().all(|&on| (at.unmoved & at.sides[side]).contains(on));
        if from == on_file(4)
            && has_rights
            && !at.blocked().meets(attacks::between(from, passed) | passed)
            && view.may_castle(step, side)
        {
            steps.push(step);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{ARRAY, counts, plays, solves};

    #[test]
    fn the_published_problems_are_solved() {
        // A. W. Mongredien, Bulletin de la FFE 1926.
        let problem = "White Ka3 Rh4h6 Black Kb5 Pc5c6 Stipulation #2";
        solves("Cylinder", problem, &["1.Rh4-h4"]);
        solves("Cylinder NoFullCircle", problem, &[]);
        // Jim Loy.
        plays("VerticalCylinder", ARRAY, "a2-a4 d7-d5 c2-c3 f7-f6 g2-g3 a7-a6 a4-a5 #");
        counts("Cylinder NoFullCircle", ARRAY, &[20, 392]);
    }

    #[test]
    fn units_cross_the_joins() {
        plays("HorizontalCylinder", "White Kd1 Black Kh5", "?Kd1-d8");
        plays("AnchorRing", "White Ka1 Gc2 Pc1 Black Kd5", "?Ka1-h8 ?Gc2-c8");
        plays("Cylinder CastlingAcross", "White Ke1 Ra1 Black Ke8", "[wRa1->h1]0-0");
        plays("Cylinder", "White Ke1 Ra1 Black Ke8", "![");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        for (name, joins) in [("Cylinder", (true, false)), ("AnchorRing", (true, true))] {
            agrees(name, |board| Board { joins, ..board.clone() }.legal_where(|_, _| true));
        }
    }
}

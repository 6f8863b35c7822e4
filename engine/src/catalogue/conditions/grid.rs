use crate::catalogue::entry::Grid;
use crate::catalogue::prelude::*;
use crate::rules::fairy::Topic;

pub(crate) const ENTRY: Entry = Entry {
    names: ["GridChess", "Gitterschach", "Grille"],
    glossary: &[("Grid Chess", "")],
    rule: "The board is cut into cells of two by two squares. Every move, and every check, leaves \
           its cell.",
    options: &[
        Group::any(
            &[
                Word::new(["VerticalShift", "VertikalVerschieben", "VerticalDecalage"])
                    .concerning(&[OTHER_GRIDS]),
                Word::new(["HorizontalShift", "HorizontalVerschieben", "HorizontalDecalage"])
                    .concerning(&[OTHER_GRIDS]),
                Word::new(["DiagonalShift", "DiagonalVerschieben", "DiagonalDecalage"])
                    .concerning(&[OTHER_GRIDS]),
                Word::new(["Orthogonal", "Orthogonal", "Orthogonale"])
                    .taking(Takes::Words("lines", names_lines))
                    .concerning(&[OTHER_GRIDS]),
                Word::new(["Irregular", "Unregelmaessig", "Irreguliere"])
                    .taking(Takes::Squares)
                    .concerning(&[OTHER_GRIDS]),
            ],
            "Another grid. `Orthogonal bd4` has lines after those files and ranks. `Irregular` takes a word of squares for each cell but the last.",
        ),
        Group::any(
            &[Word::new(["GridLine", "GitterLinie", "LigneGrille"])
                .taking(Takes::Words("lines", |word| Line::parse(word).is_some()))
                .concerning(&[OTHER_GRIDS])],
            "Further lines. `Ha24` runs four squares to the right from the lower left corner of a2, and `Vc61` one upwards.",
        ),
        Group::readings(
            &[Word::own("KingCrosses"), Word::own("BothCross")],
            "Who must cross a line in castling.",
        ),
    ],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    grid: Some(grid),
    install,
    ..Entry::PLAIN
};

/// The option draws other lines than those of the usual grid.
pub(super) const OTHER_GRIDS: Topic = Topic("other grids");

/// Words such as `bed` could begin a command, so the files and ranks must come in order.
fn names_lines(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let (files, ranks): (Vec<u8>, Vec<u8>) = word.bytes().partition(u8::is_ascii_alphabetic);
    let fits = |names: &[u8], first: u8| {
        names.is_sorted() && names.iter().all(|it| (first..first + 8).contains(it))
    };
    fits(&files, b'a') && fits(&ranks, b'1')
}

fn grid(stated: &Stated) -> Grid {
    let shifts = [
        ("VerticalShift", "bdf1357"),
        ("HorizontalShift", "aceg246"),
        ("DiagonalShift", "aceg1357"),
    ];
    let regular = stated.pick(&shifts).unwrap_or("bdf246").to_owned();
    let names = stated.option("Orthogonal").map_or(regular, |words| words.concat());
    let cell = |on: Square| match stated.option("Irregular") {
        Some(cells) => (cells.iter().position(|cell| squares_in(cell).contains(on)), 0),
        None => {
            let before = |first: u8, place: u8| {
                names.bytes().filter(|it| (first..first + place).contains(it)).count()
            };
            (Some(before(b'a', on.file())), before(b'1', on.rank()))
        }
    };
    let lines: Vec<_> =
        stated.option("GridLine").into_iter().flatten().filter_map(|it| Line::parse(it)).collect();
    let cells: Vec<_> = Square::all().map(cell).collect();
    Box::new(move |from, to| {
        cells[from.index()] != cells[to.index()]
            || lines.iter().any(|line| line.is_crossed(from, to))
    })
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let crosses = grid(stated);
    for side in Side::BOTH {
        rules.confine(side, &crosses);
    }
    if stated.has("BothCross") {
        rules
            .filter_steps(move |_, step, _| {
                step.motion != Motion::Castling || crosses(step.other, step.crossed())
            })
            .guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    }
    Ok(())
}

struct Line {
    is_vertical: bool,
    corner: Square,
    length: i32,
}

impl Line {
    fn parse(word: &str) -> Option<Line> {
        let &[way @ (b'h' | b'v'), file, rank, length @ b'1'..=b'8'] =
            word.to_ascii_lowercase().as_bytes()
        else {
            return None;
        };
        Some(Line {
            is_vertical: way == b'v',
            corner: Square::parse(&[file, rank])?,
            length: (length - b'0').into(),
        })
    }

    /// Whether the straight way between the centres of two squares meets this line. Lengths are
    /// counted in half squares.
    fn is_crossed(&self, from: Square, to: Square) -> bool {
        let along_and_across = |on: Square| {
            let (files, ranks) = self.corner.vector_to(on);
            let (x, y) = (2 * i32::from(files) + 1, 2 * i32::from(ranks) + 1);
            if self.is_vertical { (y, x) } else { (x, y) }
        };
        let [(start, near), (end, far)] = [from, to].map(along_and_across);
        let meeting = start * far.abs() + end * near.abs();
        near * far < 0 && (0..=2 * self.length * (near - far).abs()).contains(&meeting)
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "GridChess",
            "White Ka1 Se5 Be1 Bf5 Black Ka6 Pb5 Bb1 Stipulation x1",
            &["1.Bf5*b1 x"],
        );
    }
}

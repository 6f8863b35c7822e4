//! Draws the units of a diagram, and those of its conditions that can be drawn.

use std::collections::{BTreeMap, BTreeSet};

use super::command;
use super::symbols::{IMITATOR, SHARED, Symbols};
use crate::formats::SIGNS_OF_GALLEY;
use crate::unit::Unit;

/// These conditions have a command of the package, which takes no argument.
const SWITCHES: [(&str, &str); 4] = [
    ("ContactGridChess", "stdgrid"),
    ("Cylinder Vertical", "verticalcylinder"),
    ("Cylinder Horizontal", "horizontalcylinder"),
    ("GridChess", "stdgrid"),
];

impl Unit {
    /// The package's letter for its colour.
    pub(super) fn letter(&self) -> char {
        match self.colour.as_str() {
            "White" => 'w',
            "Black" => 's',
            _ => 'n',
        }
    }
}

/// The package's environment for a board, and the squares that it has.
struct Shape<'a> {
    environment: &'static str,
    /// The numbers of files, ranks and perhaps levels, unless the environment has its own.
    size: Vec<u8>,
    /// The condition that the shape states.
    rule: Option<&'a String>,
}

impl<'a> Shape<'a> {
    const USUAL: Shape<'a> = Shape { environment: "diagram", size: vec![], rule: None };

    fn of(rule: &'a String) -> Option<Shape<'a>> {
        let mut words = rule.split(' ');
        let name = words.next()?;
        let size: Vec<u8> =
            words.map_while(|it| it.parse().ok().filter(|it| (1..=8).contains(it))).collect();
        // A rule with options is printed as well.
        let stated = Some(rule).filter(|it| it.split(' ').count() == size.len() + 1);
        let (environment, size) = match (name, size.len()) {
            ("MiniChess", 2) if size != [8, 8] => ("diagram", size),
            ("SpaceChess", 0 | 3) => ("spacediagram", size),
            ("StereoChess", 0) => ("stereodiagram", size),
            _ => return None,
        };
        Some(Shape { environment, size, rule: stated })
    }

    fn has(&self, square: &str) -> bool {
        match (self.environment, square.as_bytes()) {
            ("stereodiagram", [_, _, _]) => pattern!("^[c-f][3-6][A-D]$").is_match(square),
            ("spacediagram", _) if self.size.is_empty() => {
                pattern!("^[a-e][1-5][A-E]$").is_match(square)
            }
            (_, signs) if self.size.is_empty() => signs.len() == 2,
            (_, signs) => {
                let mut places = signs.iter().zip(b"a1A").zip(&self.size);
                signs.len() == self.size.len()
                    && places.all(|((sign, first), count)| sign - first < *count)
            }
        }
    }
}

pub(super) struct Board<'a> {
    rules: &'a [String],
    shape: Shape<'a>,
    drawn: Vec<&'a Unit>,
    /// The units that lie below others, or off the board.
    undrawn: Vec<&'a Unit>,
}

impl<'a> Board<'a> {
    pub(super) fn new(rules: &'a [String], units: &'a [Unit]) -> Board<'a> {
        let shape = rules.iter().find_map(Shape::of).unwrap_or(Shape::USUAL);
        let mut board = Board { rules, shape, drawn: vec![], undrawn: vec![] };
        for unit in units.iter().rev() {
            let list =
                if board.is_free(&unit.square) { &mut board.drawn } else { &mut board.undrawn };
            list.insert(0, unit);
        }
        board
    }

    fn is_free(&self, square: &str) -> bool {
        self.shape.has(square) && self.drawn.iter().all(|it| it.square != square)
    }

    /// The first rule with this name and nothing but squares, if it has room for something on each.
    fn on_free_squares(&self, name: &str) -> Option<(&'a String, Vec<&'a str>)> {
        let rule = self.rules.iter().find(|it| it.split(' ').next() == Some(name))?;
        let (mut listed, mut seen) = (squares(rule), BTreeSet::new());
        listed.retain(|it| seen.insert(*it));
        let is_plain = pattern!(r"^\w+( ([a-h][1-8])+)+$").is_match(rule);
        (is_plain && listed.iter().all(|it| self.is_free(it))).then_some((rule, listed))
    }

    /// The conditions that have to be printed in words.
    pub(super) fn undrawn_rules(&self) -> impl Iterator<Item = &'a String> + use<'a> {
        let drawn = [self.shape.rule, self.on_free_squares("Hole").map(|(rule, _)| rule)];
        self.rules.iter().filter(move |it| !drawn.contains(&Some(it)))
    }

    /// The whole environment. `added` are the further units that the legend has to explain. The three
    /// texts are the lines before the units, those under the board, and those at the end.
    pub(super) fn diagram(&self, symbols: &Symbols, added: &[Unit], lines: [&str; 3]) -> String {
        let [opening, caption, ending] = lines;
        let Shape { environment, size, .. } = &self.shape;
        let size: Vec<_> = size.iter().map(u8::to_string).collect();
        let size = if size.is_empty() { String::new() } else { format!("[{}]", size.join("x")) };
        let holes = self.on_free_squares("Hole").unzip().1.unwrap_or_default();
        let body = [
            opening,
            &command("pieces", self.pieces(symbols, &holes), ", "),
            &self.drawing(&holes),
            caption,
            &command("piecedefs", symbols.legend(self.drawn.iter().copied().chain(added)), "; "),
            &command("remark", self.remarks(symbols, &holes), "; "),
            ending,
        ];
        format!(
            "\\begin{{{environment}}}{size}\n{}\\end{{{environment}}}\n\\hfill\n",
            body.concat()
        )
    }

    fn pieces(&self, symbols: &Symbols, holes: &[&str]) -> Vec<String> {
        let head =
            |unit: &Unit| format!("{}{}", unit.letter(), symbols.of(&unit.code).unwrap_or(SHARED));
        let groups = self.drawn.chunk_by(|one, next| head(one) == head(next));
        let with_squares =
            |group: &[&Unit]| group.iter().fold(head(group[0]), |text, it| text + &it.square);
        let imitators = self.on_free_squares("Imitator").map(|(_, listed)| listed);
        let imitators = imitators.filter(|listed| listed.iter().all(|it| !holes.contains(it)));
        groups
            .map(with_squares)
            .chain(imitators.map(|it| format!("s{IMITATOR}{}", it.concat())))
            .collect()
    }

    fn drawing(&self, holes: &[&str]) -> String {
        let switches = SWITCHES.iter().filter(|(name, _)| self.rules.iter().any(|it| it == name));
        let switches: String = switches.map(|(_, switch)| format!("  \\{switch}\n")).collect();
        let marks_squares = pattern!(r"^(Wormholes|MagicSquares|\w*(ForcedSquare|RoyalSquare))\b");
        let marked =
            self.rules.iter().filter(|it| marks_squares.is_match(it)).flat_map(|it| squares(it));
        let framed = marked.filter(|it| self.shape.has(it)).chain(holes.iter().copied());
        switches
            + &command("nofields", holes.iter().copied().map(String::from), ", ")
            + &command("fieldframe", framed.map(String::from), ", ")
    }

    fn remarks(&self, symbols: &Symbols, holes: &[&str]) -> Vec<String> {
        let mut squares_of = BTreeMap::<String, Vec<&str>>::new();
        for unit in &self.drawn {
            let name = symbols.of(&unit.code).is_none().then(|| symbols.name(&unit.code));
            for word in unit.attributes.iter().cloned().chain(name) {
                squares_of.entry(word).or_default().push(&unit.square);
            }
        }
        let legends =
            squares_of.into_iter().map(|(word, list)| format!("{}: {word}", list.join(" ")));
        let undrawn =
            self.undrawn.iter().map(|it| format!("{} {}", SIGNS_OF_GALLEY.undrawn, it.words()));
        let holes = (!holes.is_empty()).then(|| format!("Holes: {}", holes.join(" ")));
        legends.chain(undrawn).chain(holes).collect()
    }
}

fn squares(rule: &str) -> Vec<&str> {
    pattern!("[a-h][1-8]").find_iter(rule).map(|it| it.as_str()).collect()
}

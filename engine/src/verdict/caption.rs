//! What a solver needs to know of a problem besides its units: the words under the diagram, and
//! what its conditions draw on the board.

use serde::Serialize;

use super::figure::figures;
use super::{Figure, Plane, Playback};
use crate::board::{BySide, Diagram, Language, Side, Square, SquareSet};
use crate::catalogue::{Conditions, Rulebook, Stated, Takes};
use crate::popeye::{briefly, twin_heading};
use crate::problem::{Change, Problem, Task, Twin, twin_label};
use crate::rules::{Goal, Setup};

/// The words under a diagram.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Caption {
    /// Such as `h#2`.
    pub stipulation: String,
    /// `White` or `Black`, whichever makes the first move.
    pub starter: String,
    /// Whether the stipulation by itself gives that side the first move.
    pub has_usual_starter: bool,
    /// Each condition, with only those options that its bare name does not imply.
    pub conditions: Vec<String>,
    /// The rights to castle and to capture en passant, and the options that change the task.
    pub remarks: Vec<String>,
}

/// What the conditions draw on the board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Markings {
    /// The squares that are missing from the board.
    pub holes: Vec<String>,
    /// The pairs of neighbouring squares between which a grid line runs.
    pub grid: Vec<[String; 2]>,
    /// The keyword of each condition that gives some squares a meaning, and those squares.
    pub special: Vec<(String, Vec<String>)>,
}

impl Markings {
    fn of(conditions: &Conditions) -> Markings {
        let mut markings = Markings::default();
        for stated in conditions.as_list() {
            markings.add_grid(stated);
            // The men that a condition brings, such as imitators, are drawn as units.
            if !matches!(stated.entry.takes, Takes::Squares) || stated.entry.has_men {
                continue;
            }
            let squares = stated.squares().into_iter().flatten().map(|it| it.to_string());
            if stated.entry.shapes_board {
                markings.holes.extend(squares);
            } else {
                let words = briefly(stated, Rulebook::Popeye);
                let keyword = words.split(' ').next().unwrap_or_default();
                markings.special.push((keyword.into(), squares.collect()));
            }
        }
        markings.special.sort();
        markings
    }

    fn add_grid(&mut self, stated: &Stated) {
        let Some(crosses) = stated.entry.grid.map(|grid| grid(stated)) else { return };
        for square in Square::all() {
            let neighbours = [(1, 0), (0, 1)].map(|(files, ranks)| square.offset(files, ranks));
            let parted = neighbours.into_iter().flatten().filter(|&it| crosses(square, it));
            self.grid.extend(parted.map(|it| [square.to_string(), it.to_string()]));
        }
    }
}

impl Playback {
    /// The words under the diagram, part by part.
    pub fn caption_in_parts(&self) -> Caption {
        let task = self.solver().task();
        let step = task.setup.double_step.map(|it| format!("Last move {}-{}", it.from, it.to));
        let options = [
            task.quodlibet.then(|| "Quodlibet".into()),
            task.goal_is_end.then(|| "GoalIsEnd".into()),
            task.is_restricted()
                .then(|| format!("Restricted search:{}{}", task.restrictions, task.move_range)),
        ];
        let conditions = task.conditions.given().map(|it| briefly(it, Rulebook::Popeye));
        Caption {
            stipulation: task.stipulation.to_string(),
            starter: task.setup.to_move.to_string(),
            has_usual_starter: task.setup.to_move == task.stipulation.starter(),
            conditions: conditions.collect(),
            remarks: [castling_rights(task), step].into_iter().chain(options).flatten().collect(),
        }
    }

    /// What the conditions draw on the board.
    pub fn markings(&self) -> Markings {
        Markings::of(&self.solver().task().conditions)
    }

    /// Whether play starts from position A of `a=>b`, which is printed beside the diagram.
    pub fn has_position_a(&self) -> bool {
        self.solver().task().stipulation.goal == Goal::AToB
    }
}

/// The rights of each side whose king and rook stand at home.
fn castling_rights(task: &Task) -> Option<String> {
    if task.stipulation.goal == Goal::ProofGame {
        return None;
    }
    let at_home = Setup { unmoved: SquareSet::END_RANKS, ..task.setup.clone() }.castling();
    let allowed = task.setup.castling();
    let of_side = |side: Side| {
        let corners = [7, 0].map(|file| Square::new(file, side.rank(0)));
        let rights = match corners.map(|corner| allowed.contains(corner)) {
            [true, true] => "0-0 and 0-0-0",
            [true, false] => "0-0",
            [false, true] => "0-0-0",
            [false, false] => "none",
        };
        corners.iter().any(|&it| at_home.contains(it)).then(|| format!("{side} {rights}"))
    };
    let sides: Vec<_> = Side::BOTH.into_iter().filter_map(of_side).collect();
    (!sides.is_empty()).then(|| format!("Castling rights: {}", sides.join(", ")))
}

/// A twin's conditions replace those that it starts from, so its heading names what comes and what
/// goes.
fn heading(twin: &Twin, base: &Conditions, rulebook: Rulebook) -> String {
    let mut on_board = twin.clone();
    on_board.history.retain(|(change, _)| !matches!(change, Change::Conditions(_)));
    let text = twin_heading(&on_board, Language::English);
    let (label, changes) = text.split_once(' ').unwrap_or_default();
    let mut changes: Vec<_> = changes.split_terminator("  ").map(String::from).collect();
    if on_board.history.len() < twin.history.len() {
        let [before, now] = [base, &twin.conditions]
            .map(|conditions| Vec::from_iter(conditions.given().map(|it| briefly(it, rulebook))));
        changes.extend(now.iter().filter(|it| !before.contains(it)).map(|it| format!("with {it}")));
        changes
            .extend(before.iter().filter(|it| !now.contains(it)).map(|it| format!("without {it}")));
    }
    format!("{label} {}", if changes.is_empty() { "no change".into() } else { changes.join(", ") })
}

impl Problem {
    /// What each twin changes, such as `b) wKb7-->b5`. One that continues the twin before it starts
    /// with `+`. The diagram itself has no heading.
    pub fn twin_headings(&self) -> Vec<String> {
        let twins = self.twins();
        let heading = |(index, twin): (usize, &Result<Twin, _>)| {
            let Ok(twin) = twin else { return format!("{}) cannot be made", twin_label(index)) };
            let base =
                twins[..index].last().filter(|_| twin.continued).into_iter().flatten().next();
            heading(twin, base.map_or(&self.conditions, |it| &it.conditions), self.rulebook)
        };
        twins.iter().enumerate().skip(usize::from(!self.zero_position)).map(heading).collect()
    }

    /// The diagram as the record states it, and position A if the stipulation is `a=>b`. Unlike a
    /// task's, it need not be a position that can be played from.
    pub fn diagrams(&self) -> (Vec<Figure>, Option<Vec<Figure>>) {
        let with = |diagram: &Diagram, imitators| {
            let mut diagram = diagram.clone();
            diagram.imitators = imitators;
            figures(&diagram)
        };
        let origin =
            self.origin.as_ref().map(|it| with(it, self.conditions.imitators_in_position_a()));
        (with(&self.diagram, self.conditions.imitators()), origin)
    }

    /// What the conditions draw on the diagram's board.
    pub fn markings(&self) -> Markings {
        Markings::of(&self.conditions)
    }

    /// As [`Playback::planes`], for a diagram that may still lack its kings.
    pub fn planes(&self) -> Option<Vec<Plane>> {
        let mut problem = self.clone();
        problem.options.may_lack_king = BySide([true; 2]);
        let diagram =
            Twin::of_diagram(self.diagram.clone(), self.stipulation, self.conditions.clone());
        Plane::all_of(&Playback::allowance().spend(|| problem.task(&diagram, false))?.ok()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Reader;

    fn problem(commands: &str) -> Problem {
        let text = format!("Begin {commands} End");
        Reader::new([text].into_iter()).next().unwrap().problem.unwrap()
    }

    fn playback(commands: &str) -> Playback {
        let task: Task = format!("Begin {commands} End").parse().unwrap();
        Playback::of(&task.to_string()).unwrap()
    }

    #[test]
    fn a_caption_leaves_out_the_defaults() {
        let commands = "Pieces White Ka1 Black Kh8 Stip #2 Cond Circe RexInclusive Madrasi";
        let mut conditions = playback(commands).caption_in_parts().conditions;
        conditions.sort();
        assert_eq!(conditions, ["Circe RexInclusive", "Madrasi"]);
    }

    #[test]
    fn a_caption_gives_the_rights_that_a_diagram_cannot_show() {
        let pieces = "Pieces White Ke1 Ra1h1 Pa5 Black Ke8 Rh8 Pb5 Stip #2";
        let caption = playback(&format!("{pieces} Option NoCastling a1h8 EnPassant b7b6b5"));
        assert_eq!(
            caption.caption_in_parts().remarks,
            ["Castling rights: White 0-0, Black none", "Last move b7-b5"]
        );
        let bare = playback("Pieces White Ke1 Rb1 Black Ke8 Stip #2 Option HalfDuplex");
        let Caption { remarks, starter, has_usual_starter, .. } = bare.caption_in_parts();
        assert_eq!((remarks.len(), starter.as_str(), has_usual_starter), (0, "Black", false));
    }

    #[test]
    fn conditions_draw_holes_squares_and_grid_lines() {
        let markings = |rules| problem(&format!("Stip #2 Cond {rules}")).markings();
        let drawn = markings("Hole c3d4 MagicSquares e5 Imitator b2");
        assert_eq!(drawn.holes, ["c3", "d4"]);
        assert_eq!(drawn.special, [("MagicSquares".into(), vec!["e5".into()])]);
        assert_eq!(markings("GridChess").grid.len(), 6 * 8);
        assert_eq!(markings("ContactGridChess").grid, markings("GridChess").grid);
        let upright = markings("GridChess Orthogonal d").grid;
        assert_eq!((upright.len(), &upright[0]), (8, &["d1", "e1"].map(String::from)));
    }

    #[test]
    fn each_twin_says_what_it_changes() {
        let twins = "Twin Move a1 b2 Twin Cont Remove b2 Add White Kc3 Twin Remove d4";
        let problem = problem(&format!("Pieces White Ka1 Black Kh8 Stip #2 {twins}"));
        assert_eq!(
            problem.twin_headings(),
            ["b) wKa1-->b2", "+c) -wKb2, +wKc3", "d) cannot be made"]
        );
    }

    #[test]
    fn a_twin_names_the_conditions_that_it_drops() {
        let twins = "Twin Cond Circe Twin Cont Move a1 a2 Cond Circe Madrasi";
        let problem =
            problem(&format!("Pieces White Ka1 Black Kh8 Stip #2 Cond Imitator c4 {twins}"));
        assert_eq!(
            problem.twin_headings(),
            ["b) with Circe, without Imitator c4", "+c) wKa1-->a2, with Madrasi"]
        );
        assert_eq!(problem.diagrams().0.last().map(|it| &*it.name), Some("imitator"));
    }
}

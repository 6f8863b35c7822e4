use fastrand::Rng;

use super::*;
use crate::board::Unit;
use crate::testing::{scaled, task};

/// A file and a rank.
type Point = (i8, i8);

/// A second, naive board. It knows no sets of squares, and answers by trying moves.
#[derive(Clone)]
struct Board {
    units: Vec<(Point, Side, Piece)>,
    mated: Side,
}

fn all_points() -> impl Iterator<Item = Point> {
    (0..64).map(|index| (index % 8, index / 8))
}

impl Board {
    fn side_on(&self, point: Point) -> Option<Side> {
        self.units.iter().find(|it| it.0 == point).map(|it| it.1)
    }

    fn of(&self, side: Side) -> Vec<Point> {
        self.units.iter().filter(|it| it.1 == side).map(|it| it.0).collect()
    }

    fn piece(&self, point: Point) -> Piece {
        self.units.iter().find(|it| it.0 == point).unwrap().2
    }

    fn king(&self) -> Point {
        self.of(self.mated).into_iter().find(|&it| self.piece(it) == Piece::King).unwrap()
    }

    fn is_open(&self, from: Point, to: Point) -> bool {
        let (x, y) = (to.0 - from.0, to.1 - from.1);
        let on_the_way = |step: i8| (from.0 + step * x.signum(), from.1 + step * y.signum());
        (1..x.abs().max(y.abs())).all(|step| self.side_on(on_the_way(step)).is_none())
    }

    fn attacks(&self, from: Point, to: Point) -> bool {
        let (x, y) = ((to.0 - from.0).abs(), (to.1 - from.1).abs());
        from != to
            && match self.piece(from) {
                Piece::King => x.max(y) == 1,
                Piece::Queen => (x * y == 0 || x == y) && self.is_open(from, to),
                Piece::Rook => x * y == 0 && self.is_open(from, to),
                Piece::Bishop => x == y && self.is_open(from, to),
                Piece::Knight => x * y == 2,
                Piece::Pawn => x == 1 && to.1 - from.1 == self.side_on(from).unwrap().forward(),
            }
    }

    fn can_go(&self, from: Point, to: Point) -> bool {
        let (ahead, start) = ((to.1 - from.1) * self.mated.forward(), self.mated.rank(1) as i8);
        match (self.piece(from), self.side_on(to)) {
            (_, Some(side)) if side == self.mated => false,
            (Piece::Pawn, None) => {
                let is_double = ahead == 2 && from.1 == start && self.is_open(from, to);
                from.0 == to.0 && (ahead == 1 || is_double)
            }
            _ => self.attacks(from, to),
        }
    }

    fn after(&self, from: Point, to: Point) -> Board {
        let kept = self.units.iter().filter(|it| it.0 != to);
        let moved = kept.map(|&(on, side, piece)| (if on == from { to } else { on }, side, piece));
        Board { units: moved.collect(), mated: self.mated }
    }

    fn checkers(&self) -> Vec<Point> {
        let king = self.king();
        self.of(!self.mated).into_iter().filter(|&it| self.attacks(it, king)).collect()
    }

    /// For each move of one unit, the units that give check afterwards.
    fn checkers_after_moves(&self, from: Point) -> Vec<Vec<Point>> {
        let goals = all_points().filter(|&to| self.can_go(from, to));
        goals.map(|to| self.after(from, to).checkers()).collect()
    }

    fn is_mate(&self) -> bool {
        let is_stuck = |from| self.checkers_after_moves(from).iter().all(|it| !it.is_empty());
        !self.checkers().is_empty() && self.of(self.mated).into_iter().all(is_stuck)
    }

    /// Counts the reasons for which the king cannot go to each square, and notes who gives them.
    fn kind_of_mate(&self) -> Option<Mate> {
        let (king, checkers) = (self.king(), self.checkers());
        let defenders: Vec<_> = self.of(self.mated).into_iter().filter(|it| *it != king).collect();
        let (mut busy, mut pinned) = ([vec![king], checkers.clone()].concat(), vec![]);
        if let [checker] = checkers[..] {
            for &from in &defenders {
                for left in self.checkers_after_moves(from) {
                    if !left.contains(&checker) {
                        pinned.push(from);
                        busy.extend(left.into_iter().chain([from]));
                    }
                }
            }
        } else {
            for (index, _) in checkers.iter().enumerate() {
                let other = [checkers[1 - index]];
                let parries =
                    |&from: &Point| self.checkers_after_moves(from).iter().any(|it| *it == other);
                defenders.iter().any(parries).then_some(())?;
            }
        }
        for flight in all_points().filter(|&it| self.attacks(king, it)) {
            let mut reasons = self.after(king, flight).checkers();
            reasons.extend(defenders.contains(&flight).then_some(flight));
            (reasons.len() == 1 + usize::from(pinned.contains(&flight))).then_some(())?;
            busy.extend(reasons);
        }
        let idle: Vec<_> = self.units.iter().filter(|it| !busy.contains(&it.0)).collect();
        let is_officer = |it: &&(Point, Side, Piece)| {
            it.1 != self.mated && it.2 != Piece::King && it.2 != Piece::Pawn
        };
        (!idle.iter().any(is_officer))
            .then_some([Mate::Model, Mate::Ideal][usize::from(idle.is_empty())])
    }

    /// A few units, of which many stand near a king that is often on the edge.
    fn random(rng: &mut Rng) -> Board {
        let mated = Side::BOTH[rng.usize(..2)];
        let king = (rng.i8(-2..10).clamp(0, 7), rng.i8(-4..12).clamp(0, 7));
        let mut board = Board { units: vec![(king, mated, Piece::King)], mated };
        for index in 0..rng.usize(3..9) {
            let side = if index > 1 && rng.usize(..5) < 2 { mated } else { !mated };
            let piece = Piece::ALL[if index == 0 { 0 } else { rng.usize(1..6) }];
            let reach = if side == mated { rng.i8(1..3) } else { rng.i8(2..6) };
            let on = (king.0 + rng.i8(-reach..=reach), king.1 + rng.i8(-reach..=reach));
            let ranks = if piece == Piece::Pawn { 1..7 } else { 0..8 };
            if (0..8).contains(&on.0) && ranks.contains(&on.1) && board.side_on(on).is_none() {
                board.units.push((on, side, piece));
            }
        }
        board
    }

    fn diagram(&self) -> Diagram {
        let placed = |&((file, rank), side, piece): &(Point, Side, Piece)| {
            (Square::new(file as u8, rank as u8), Unit::new(side, piece))
        };
        self.units.iter().map(placed).collect()
    }
}

#[test]
fn the_kind_of_a_random_mate_agrees_with_a_naive_definition() {
    let mut rng = Rng::with_seed(20);
    let is_possible = |board: &Board| {
        let checkers = board.checkers();
        checkers.len() <= 2 && checkers.iter().all(|&it| board.piece(it) != Piece::King)
    };
    let boards = std::iter::repeat_with(|| Board::random(&mut rng));
    let mut kinds = vec![];
    for board in boards.filter(|it| is_possible(it) && it.is_mate()).take(scaled(10_000)) {
        let kind = Mate::of(&board.diagram(), board.mated);
        assert_eq!(kind, board.kind_of_mate(), "{:?}", board.units);
        kinds.push(kind);
    }
    for kind in [None, Some(Mate::Model), Some(Mate::Ideal)] {
        assert!(kinds.iter().filter(|it| **it == kind).count() > 100, "few mates are {kind:?}");
    }
}

#[test]
fn pins_and_double_checks_spoil_a_mate_only_if_they_are_not_needed() {
    for (units, kind) in [
        ("White Ke6 Ra8 Black Ke8", Some(Mate::Ideal)),
        ("White Ke6 Ra8 Pa2 Black Ke8 Ph7", Some(Mate::Model)),
        ("White Ke6 Ra8 Sa1 Black Ke8", None),
        ("White Ke6 Qb8 Sf5 Black Ke8", None),
        // The queen guards a7 and b7, and the king guards b7 again.
        ("White Kc8 Qa6 Black Ka8", None),
        // The pinned rook could capture the knight, but a bishop could not.
        ("White Kh1 Ba1 Sf7 Black Kh8 Rg7 Sg8 Ph7", Some(Mate::Model)),
        ("White Kh1 Ba1 Sf7 Black Kh8 Bg7 Sg8 Ph7", None),
        // The rook on g8 could step into the bishop's line, and the bishop on e8 could take the knight.
        ("White Kh1 Ba1 Sf7 Black Kh8 Rg8 Be8 Ph7", Some(Mate::Model)),
        ("White Kh1 Ba1 Sf7 Black Kh8 Rg8 Ph7", None),
    ] {
        let diagram = task(&format!("Pieces {units} Stipulation h#1")).setup.diagram;
        assert_eq!(Mate::of(&diagram, Side::Black), kind, "{units}");
    }
}

use crate::board::Language;
use crate::catalogue::models::kriegspiel::{self, Placing};
use crate::catalogue::prelude::*;
use crate::limits;
use crate::rules::fairy::TaskFacts;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Kriegspiel", "Kriegsspiel", "Kriegspiel"],
    rule: "The attacker does not see the defender's moves, and must mate whatever they are. An \
           umpire refuses an illegal try with `no`, at no cost. It announces each capture's \
           square and each check's direction, and answers `any`, the question whether a pawn can \
           capture; after `yes` one such capture must be tried. The key is the first try.",
    status: Status::Provisional(
        "Umpires' rules vary. Every try or question that does no harm is a key of its own, and \
         a listing numbers the tries, not the moves.",
    ),
    options: &[Group::any(
        &[Word::own("Unseen").taking(Takes::Words("units", |word| unseen(word).is_some()))],
        "The defender's units whose squares are unknown. Each word is an English letter and the \
             squares on which it may stand, or `dark`, `light` or `any`: `Bdark Sa1b3`.",
    )],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

const MOST_WORLDS: usize = 20_000;

fn unseen(word: &str) -> Option<(Kind, SquareSet)> {
    let (code, places) = word.split_at_checked(1)?;
    let of_shade = |is_light| Square::all().filter(|on| on.is_light() == is_light).collect();
    let squares = match places.to_ascii_lowercase().as_str() {
        "any" => SquareSet::ALL,
        "dark" => of_shade(false),
        "light" => of_shade(true),
        list => squares_in(list),
    };
    Kind::parse(code, Language::English).zip(squares.any().then_some(squares))
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let TaskFacts { is_direct, goal, setup, .. } = &rules.task;
    if !is_direct || !matches!(goal, Goal::Mate | Goal::AnyMove) {
        return Err("it needs a directmate".into());
    } else if !rules.special_moves.is_empty() || !rules.pending_promotions.is_empty() {
        return Err("the umpire has no word for the other rules' moves".into());
    }
    let (defender, mut placings) = (!setup.to_move, vec![Placing::new()]);
    let units: Vec<_> =
        stated.option("Unseen").unwrap_or_default().iter().filter_map(|it| unseen(it)).collect();
    for &(kind, squares) in &units {
        let is_open = |&on: &Square| {
            setup.diagram[on].is_none()
                && !(kind.is_pawn() && rules.promotions.barred_to_pawns().contains(on))
        };
        let open: SquareSet = squares.into_iter().filter(is_open).collect();
        let extended = |placing: Placing| {
            let free = open - placing.iter().copied().collect::<SquareSet>();
            free.into_iter().map(move |on| placing.iter().copied().chain([on]).collect())
        };
        placings = placings.into_iter().flat_map(extended).take(MOST_WORLDS + 1).collect();
        limits::work(placings.len() / 4);
        if !(1..=MOST_WORLDS).contains(&placings.len()) {
            return Err(format!("its unseen units must have between 1 and {MOST_WORLDS} placings"));
        }
    }
    let unseen: Vec<_> = units.iter().map(|&(kind, _)| Unit::new(defender, kind)).collect();
    let all = setup.diagram.units().map(|(_, unit)| unit).chain(unseen.iter().copied());
    let kings = all.filter(|it| it.colour.serves(defender) && (it.kind.is_king() || it.is_royal()));
    match kings.count() {
        0 => rules.caveats.push(Caveat::Refused("where the unseen king stands takes retro-analysis; `Kriegspiel Unseen` can list its squares")),
        1 => rules.may_lack_kings = true,
        kings => return Err(format!("{defender} has {kings} kings")),
    }
    rules.task.units.extend(&unseen);
    rules.caveats.push(Caveat::Doubtful("the composer may not count a harmless try as a key"));
    kriegspiel::install(rules, unseen, placings)
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{plays, solve, solves};

    #[test]
    fn no_unit_hides_in_a_hole_and_castling_is_a_try_of_its_own() {
        solves("Kriegspiel Unseen Ka8h8 Hole h8", "White Kb6 Rg1 Stipulation #1", &["1.Rg1-g8 #"]);
        let position = "White Kf1 Rh1 Black Kf8 Re8 Rg8 Pe7 Pg7 Stipulation #1";
        solves("Chess960 Kriegspiel", position, &["1.0-0 #"]);
    }

    #[test]
    fn a_refused_try_costs_no_move() {
        let position = "White Kc7 Rh1 Rb2";
        plays("Kriegspiel Unseen Ka8a6", position, "Kc7-b6 ?no ~");
        plays(
            "Kriegspiel Unseen Ka8 Sb5d5h4",
            "White Ka1 Pc4",
            "any ?no yes !Ka1 c4-b5 ?no (*b5)~",
        );
        plays("Kriegspiel", "White Kc7 Rh1 Black Ka8 Sd4", "Rh1-a1 #");
    }

    #[test]
    fn a_plan_must_work_for_every_unseen_move() {
        let problem = "White Kb6 Rh1 Black Ka8 Stipulation #1";
        solves("Kriegspiel", problem, &["1.Rh1-h8 #"]);
        solves("Kriegspiel Unseen Sd7", problem, &[]);
        solves("Kriegspiel Unseen Sa1a2", problem, &["1.Rh1-h8 #"]);
    }

    type Heard = (Option<Spot>, Vec<Spot>);

    /// The capture, and the direction of each check, up to its sign.
    fn heard(played: Move, next: &Board) -> Heard {
        let checks = next.moves(!next.to_move).into_iter().filter(|&it| next.takes_king(it));
        let direction = |(x, y): Spot| {
            if (x * y).abs() == 2 {
                (9, 9)
            } else {
                ((x * x).signum(), if x == 0 { 1 } else { (x * y).signum() })
            }
        };
        let mut directions: Vec<_> = checks.map(|it| direction(it.vector())).collect();
        directions.sort_unstable();
        directions.dedup();
        (played.victim, directions)
    }

    /// The worlds that are left if a try is refused, provided that it wins wherever it is legal.
    fn after_try(worlds: &[Board], tried: Move, moves: usize) -> Option<Vec<Board>> {
        let (mut refused, mut alike) = (vec![], std::collections::BTreeMap::<_, Vec<Board>>::new());
        for world in worlds {
            match world
                .legal()
                .into_iter()
                .find(|it| (it.0.from, it.0.to) == (tried.from, tried.to))
            {
                None => refused.push(world.clone()),
                Some((_, next)) if next.is_mate() => {}
                Some((_, next)) if moves == 1 || next.legal().is_empty() => return None,
                Some((played, next)) => {
                    for (reply, later) in next.legal() {
                        alike
                            .entry((heard(played, &next), heard(reply, &later)))
                            .or_default()
                            .push(later);
                    }
                }
            }
        }
        (refused.len() < worlds.len() && alike.values().all(|it| wins(it, moves - 1)))
            .then_some(refused)
    }

    fn tries(worlds: &[Board]) -> Vec<Move> {
        let routes = worlds.iter().flat_map(Board::legal).map(|(it, _)| ((it.from, it.to), it));
        routes.collect::<std::collections::BTreeMap<_, _>>().into_values().collect()
    }

    /// A harmless try only leaves fewer worlds, so the first one will do.
    fn wins(worlds: &[Board], moves: usize) -> bool {
        worlds.is_empty()
            || tries(worlds)
                .into_iter()
                .find_map(|it| after_try(worlds, it, moves))
                .is_some_and(|rest| wins(&rest, moves))
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        let (mut dice, mut solved) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20 {
            let [king, queen] = [
                dice.choice(["c5", "c6", "d6", "d7"]),
                dice.choice(["h1", "g2", "e3", "h4", "f5"]),
            ]
            .map(Option::unwrap);
            let kings = &dice.choose_multiple(["a8", "a7", "b8", "a6", "a5"], 2);
            let white = format!("Pieces White K{king} Q{queen}");
            let world = |on| {
                format!("Begin {white} Black K{on} Stipulation #2 End")
                    .parse::<crate::problem::Task>()
                    .ok()
            };
            let worlds: Vec<_> = kings
                .iter()
                .filter_map(world)
                .map(|it| Board::of(&it.setup.diagram, White))
                .collect();
            if worlds.is_empty() {
                continue;
            }
            let is_key = |it: &Move| after_try(&worlds, *it, 2).is_some_and(|rest| wins(&rest, 2));
            let keys: std::collections::BTreeSet<_> =
                tries(&worlds).into_iter().filter(is_key).map(|it| (it.from, it.to)).collect();
            let commands =
                format!("{white} Stipulation #2 Condition Kriegspiel Unseen K{}", kings.concat());
            assert_eq!(solve(Default::default(), &commands).len(), keys.len(), "{commands}");
            solved += usize::from(!keys.is_empty() && worlds.len() > 1);
        }
        assert!(solved > 1, "{solved}");
    }
}

use super::ep_pawns::EnPassantPawns;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["SiamesePieces", "SiamesischeSteine", "PiecesSiamoises"],
    glossary: &[("Siamese pieces|Siames pieces|Siamesische Steine|Pièces Siamoises", "")],
    rule: "Each word lists units of one kind and colour that form one piece. They all move at \
           once by the same vector, which each must be able to do with its partners ignored. \
           Several may capture. If one pawn promotes, all become the same piece, and if one unit \
           is captured, all are lost.",
    status: Status::Provisional(
        "A unit checks only if its partners could make that move too. Linked rooks do not \
         castle.",
    ),
    takes: Takes::Squares,
    fixes_board: true,
    install,
    ..Entry::OWN
};

/// The tag that says to which group a unit belongs. Zero means that it belongs to none.
#[derive(Clone, Copy)]
struct Link(Tag);

impl Link {
    const MOST_GROUPS: usize = 7;

    fn partners(self, at: &Position, on: Square) -> SquareSet {
        let group = at.tag(self.0, on);
        let units = if group == 0 { SquareSet::EMPTY } else { at.units() - on };
        units.into_iter().filter(|&other| at.tag(self.0, other) == group).collect()
    }

    /// The steps that a unit would have without its partners.
    fn steps_alone(self, view: View, from: Square, side: Side) -> Steps {
        let (mut at, mut steps) = (view.at.clone(), Steps::new());
        self.partners(view.at, from).into_iter().for_each(|on| at.clear(on));
        view.of(&at).steps_of(from, side, &mut steps);
        steps
    }

    /// The steps of a unit's partners that are parallel to its own, if each has one.
    fn company(self, view: View, step: Step, side: Side) -> Option<Steps> {
        let vector = |it: &Step| it.from.vector_to(it.to);
        let parallel = |from| {
            self.steps_alone(view, from, side).into_iter().find(|it| vector(it) == vector(&step))
        };
        self.partners(view.at, step.from).into_iter().map(parallel).collect()
    }

    /// One step stands for the move of all: the first capture, or else the first that lands on no
    /// partner.
    fn leads(self, view: View, step: Step, side: Side) -> bool {
        let rank = |it: &Step| {
            (!it.captures(), view.at.units().contains(it.to) && !it.captures(), it.from)
        };
        self.company(view, step, side)
            .is_some_and(|all| all.iter().all(|it| rank(&step) < rank(it)))
    }

    fn follow(self, draft: &mut Draft, ep_pawns: EnPassantPawns) -> Result<(), Illegal> {
        let (before, step, side) = (draft.before, draft.step, draft.side);
        let company = self.company(before, step, side).ok_or(Illegal)?;
        let all = || company.iter().chain([&step]);
        let mut unit = draft.moving;
        if !company.is_empty() && all().any(|it| before.rules.promotions.is_due(unit, it.to, side))
        {
            draft.promotion = draft.promote_here(step.to, side)?;
            unit = draft.at.unit(step.to);
        }
        for step in &company {
            draft.lift(step.from);
        }
        let victims = all()
            .filter(|it| it.captures())
            .map(|it| self.partners(before.at, it.other) | it.other);
        let lost = victims.fold(SquareSet::EMPTY, |all, group| all | group);
        (lost & (draft.at.units() - step.to)).into_iter().for_each(|on| draft.remove(on));
        for &Step { from, to, .. } in &company {
            draft.at.put(to, unit);
            draft.tell(Event::Returned { was: draft.moving, from, unit, on: to });
        }
        let double_steps = company.iter().filter(|it| it.motion == Motion::DoubleStep);
        ep_pawns.set_state(&mut draft.at, double_steps.map(|it| it.to).collect());
        Ok(())
    }
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    rules.exclude_effects()?;
    rules.exclude(topics::COMPOUND_MOVES, "no source says how they combine")?;
    if matches!(rules.task.goal, Goal::Target(_)) {
        return Err("a move of several units has no one target square".into());
    }
    stated.squares()?;
    let (link, mut linked) = (Link(rules.tag(3)), SquareSet::EMPTY);
    for (number, word) in (1..).zip(&stated.arguments) {
        let (group, diagram) = (squares_in(word), &rules.task.setup.diagram);
        let unit = group
            .first()
            .and_then(|on| diagram[on])
            .filter(|it| !it.kind.is_king() && !it.is_royal());
        if !group.has_several()
            || group.meets(linked)
            || unit.is_none()
            || group.into_iter().any(|on| diagram[on] != unit)
        {
            return Err(format!(
                "{word} must hold equal units, which are no kings and in no other group"
            ));
        } else if usize::from(number) > Link::MOST_GROUPS {
            return Err(format!("there are more than {} groups", Link::MOST_GROUPS));
        }
        linked |= group;
        rules.prepare(move |at| {
            group.into_iter().for_each(|on| at.set_tag(link.0, on, number));
            at.unmoved -= group;
        });
    }
    let ep_pawns = EnPassantPawns::install(rules);
    rules.has_joint_moves = true;
    rules
        .adapt(move |view, from, _, powers| {
            powers.iter_mut().for_each(|power| power.hidden |= link.partners(view.at, from));
        })
        .guarantees(
            Guarantees::OBSERVES_BY_OWN_WALK
                | Guarantees::MOVES_QUIETLY_BY_OWN_WALK
                | Guarantees::KEEPS_FLIGHTS,
        );
    rules
        .extend_steps(move |view, from, side, steps| {
            if link.partners(view.at, from).any() {
                *steps = link.steps_alone(view, from, side);
                steps.retain(|step| link.leads(view, *step, side));
            }
        })
        .guarantees(Guarantees::KEEPS_FLIGHTS);
    rules.check_filters.push(Box::new(move |view, step, side| {
        link.company(View { is_imagining: true, ..view }, step, side).is_some()
    }));
    rules
        .on_move(Stage::Accompany, move |draft| link.follow(draft, ep_pawns))
        .except_in_check_tests();
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{plays, set, standing};

    #[test]
    fn the_units_move_capture_and_fall_together() {
        let script = "?Ra2-a3[wRa1->a2] !Ra1-d1 !Ra2-d2 ?Ra2*c2[wRa1->c1] Ra1-b1[wRa2->b2] Sc2-e3 Rb1-d1[wRb2->d2] Se3*d1[-wRd2]";
        plays("Siamese a1a2", "White Ra1a2 Black Sc2", script);
        plays("Siamese a1h1", "White Ra1h1 Black Sa4 Sh4", "Ra1*a4[-bSh4][wRh1->h4]");
        plays("Siamese a1h1", "White Ga1h1 Pa3 Ph4", "!G");
    }

    #[test]
    fn pawns_capture_and_promote_only_together() {
        plays(
            "Siamese b7e4",
            "White Pb7e4 Black Sa8 Sc8 Sf5",
            "!b7*a8 !e4*d5 ?e4-e5=S[wPb7->Sb8] e4*f5=Q[-bSc8][wPb7->Qc8]",
        );
        plays("Siamese a2d2", "White Pa2d2 Black Pe4", "a2-a4[wPd2->d4] e4*d3ep.[-wPa4]");
    }

    #[test]
    fn a_unit_checks_only_if_its_partners_could_follow() {
        plays("Siamese a1b2", "White Ra1b2 Black Kb8 Option HalfDuplex", "+ Kb8-a8 -");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        let joint_moves = |board: &Board, side| {
            let mut boards = vec![];
            for from in board.spots(side) {
                let note = board.men[&from].note;
                let group: Vec<_> = board
                    .men
                    .keys()
                    .copied()
                    .filter(|on| *on == from || note != (0, 0) && board.men[on].note == note)
                    .collect();
                let alone = |member: Spot| {
                    let mut rest = board.clone();
                    rest.men.retain(|on, _| *on == member || !group.contains(on));
                    rest.moves_from(member)
                };
                for step in alone(from).into_iter().filter(|_| from == group[0]) {
                    let parallel = |&member: &Spot| {
                        alone(member).into_iter().find(|it| it.vector() == step.vector())
                    };
                    let Some(all) = group.iter().map(parallel).collect::<Option<Vec<_>>>() else {
                        continue;
                    };
                    let lost: Vec<_> = all
                        .iter()
                        .filter_map(|it| Some(board.men[&it.victim?].note))
                        .filter(|it| *it != (0, 0))
                        .collect();
                    let mut next = board.again();
                    next.men.retain(|on, man| !group.contains(on) && !lost.contains(&man.note));
                    next.men.extend(all.iter().map(|it| (it.to, board.men[&from])));
                    boards.push(next);
                }
            }
            boards
        };
        let mut dice = fastrand::Rng::with_seed(1);
        let task = set(
            "Siamese c3d3 f2g4 b6d7 Option NoCastling a1",
            "White Ke1 Rc3d3 Sf2g4 Black Ke8 Bb6d7 Rh6",
        );
        for _ in 0..20 {
            let (mut board, mut path) = (Board::of(&task.setup.diagram, White), vec![]);
            for man in board
                .men
                .values_mut()
                .filter(|it| it.piece != King && (it.side, it.piece) != (Black, Rook))
            {
                man.note = (man.piece as i8, 1);
            }
            for _ in 0..12 {
                let side = board.to_move;
                let mut expected = joint_moves(&board, side);
                expected.retain(|next| joint_moves(next, !side).iter().all(|it| it.has_king(side)));
                let offered: Vec<_> = standing(&task, &path)
                    .offers
                    .iter()
                    .map(|it| Board::of(&it.1, side).picture())
                    .collect();
                assert!(
                    offered.len() == expected.len()
                        && expected.iter().all(|it| offered.contains(&it.picture())),
                    "{}",
                    board.picture()
                );
                let Some(next) = dice.choice(expected) else { break };
                path.extend(offered.iter().position(|it| *it == next.picture()));
                board = next;
            }
        }
    }
}

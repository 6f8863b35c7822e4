//! Units in hand, for Crazyhouse and Pocket pieces.

use crate::catalogue::prelude::*;

pub(super) const WHITES: Group =
    Group::any(&[Word::own("WhiteHand").taking(Takes::Kinds)], "What White has in hand.");
pub(super) const BLACKS: Group =
    Group::any(&[Word::own("BlackHand").taking(Takes::Kinds)], "What Black has in hand.");

const BITS: u32 = 5;
const MOST: u64 = (1 << BITS) - 1;

/// For each kind, how many of it each side holds.
#[derive(Clone)]
pub(super) struct Hands(Vec<(Kind, BySide<StateField>)>);

impl Hands {
    /// `more` are the kinds that may come into a hand later.
    pub(super) fn install(
        rules: &mut Rules,
        stated: &Stated,
        more: &[Kind],
    ) -> Result<Hands, String> {
        rules.claim("what a side holds in hand")?;
        let held =
            ["WhiteHand", "BlackHand"].map(|it| kinds_in(stated.option(it).unwrap_or_default()));
        if held.iter().any(|it| it.len() as u64 > MOST || it.iter().any(|kind| kind.is_king())) {
            return Err(format!("a hand holds no king, and at most {MOST} units"));
        }
        let mut kinds = [&held[0], &held[1], more].concat();
        kinds.sort_unstable();
        kinds.dedup();
        if kinds.len() > u128::BITS as usize {
            return Err(format!("the hands hold at most {} kinds of piece", u128::BITS));
        }
        let counts = |kind| (kind, BySide([rules.state_field(BITS), rules.state_field(BITS)]));
        let hands = Hands(kinds.into_iter().map(counts).collect());
        let units = |side: Side| held[side as usize].iter().map(move |&kind| Unit::new(side, kind));
        let units: Vec<_> = Side::BOTH.into_iter().flat_map(units).collect();
        rules.task.units.extend(&units);

        let [filled, shown, offered, drawn] = [(); 4].map(|()| hands.clone());
        rules.prepare(move |at| {
            for &unit in &units {
                filled.receive(at, unit);
            }
        });
        rules.units_in_hand = Some(Box::new(move |at| shown.units(at)));
        rules
            .add_special_move(
                Motion::Drop,
                move |view, steps| {
                    let open =
                        (!view.at.blocked()).into_iter().filter(|&on| offered.fit(view, on) != 0);
                    steps.extend(open.map(|on| Step::new(Motion::Drop, on, on)));
                },
                move |draft| drawn.drop_one(draft),
            )
            .guarantees(Guarantees::STEPS_CHANGE_FOUR_SQUARES_AT_MOST);
        Ok(hands)
    }

    /// Adds the unit to a hand, or returns `None` if that has no room for it.
    pub(super) fn receive(&self, at: &mut Position, unit: Unit) -> Option<()> {
        let (_, counts) = self.0.iter().find(|(kind, _)| *kind == unit.kind)?;
        let count = counts[unit.colour.side()?];
        (at.state(count) < MOST).then(|| at.set_state(count, at.state(count) + 1))
    }

    fn units(&self, at: &Position) -> Vec<Unit> {
        let of = |side: Side| {
            self.0.iter().flat_map(move |(kind, counts)| {
                std::iter::repeat_n(Unit::new(side, *kind), at.state(counts[side]) as usize)
            })
        };
        Side::BOTH.into_iter().flat_map(of).collect()
    }

    /// One bit for each kind that the side to move could drop there.
    fn fit(&self, View { rules, at, .. }: View, on: Square) -> u128 {
        let bars_pawns = rules.promotions.barred_to_pawns().contains(on);
        let fits = |(kind, counts): &(Kind, BySide<StateField>)| {
            at.state(counts[at.to_move]) > 0 && !(bars_pawns && kind.is_pawn())
        };
        self.0.iter().enumerate().map(|(bit, it)| u128::from(fits(it)) << bit).sum()
    }

    fn drop_one(&self, draft: &mut Draft) -> Result<(), Illegal> {
        let on = draft.step.to;
        let index = draft.choices.pick_among(self.fit(draft.before, on), self.0.len());
        let (kind, counts) = self.0[index.ok_or(Illegal)?];
        draft.at.set_state(counts[draft.side], draft.at.state(counts[draft.side]) - 1);
        draft.moving = draft.before.rules.entering(Unit::new(draft.side, kind), on);
        draft.at.put(on, draft.moving);
        draft.tell(Event::Dropped { unit: draft.moving, on });
        Ok(())
    }
}

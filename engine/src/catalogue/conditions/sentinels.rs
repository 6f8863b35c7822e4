use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Sentinelles"; 3],
    glossary: &[
        ("Sentinels|Échecs Sentinelles", ""),
        ("Sentinels Pion Advers", "Sentinelles PionAdvers"),
    ],
    rule: "A unit other than a pawn that leaves a square on ranks 2 to 7 leaves a pawn there, \
           unless that pawn's side has eight already.",
    options: &[
        Group::first(
            &[Word::same("PionPropre"), Word::same("PionAdvers"), Word::same("PionNeutre")],
            "The pawn is the mover's, the opponent's, or neutral.",
        ),
        Group::any(&[Word::same("Berolina")], "It is a Berolina pawn."),
        Group::any(
            &[Word::same("ParaSentinelles")],
            "None is left while its side has more pawns than the other had.",
        ),
        Group::any(
            &[Word::new(["MaximumWhite", "MaximumWeiss", "MaximumBlanc"])
                .taking(Takes::Numbers(1))],
            "In place of eight.",
        ),
        Group::any(
            &[Word::new(["MaximumBlack", "MaximumSchwarz", "MaximumNoir"])
                .taking(Takes::Numbers(1))],
            "In place of eight.",
        ),
        Group::any(
            &[Word::same("MaximumTotal").taking(Takes::Numbers(1))],
            "For both sides together, in place of 16.",
        ),
        Group::readings(
            &[Word::own("CountsPawns"), Word::own("CountsSentinels")],
            "Whether `MaximumTotal` limits all pawns, or those that were left.",
        ),
        Group::first(
            &[Word::own("NeutralFromNeutrals"), Word::own("NeutralFromAll")],
            "Who leaves a neutral pawn under `PionNeutre`.",
        ),
        Group::first(
            &[Word::own("OffPromotionRanks"), Word::own("OffEdgeRanks")],
            "Where they are left. Einstein chess has no promotion ranks.",
        ),
        Group::first(
            &[Word::own("AfterRebirth"), Word::own("BeforeRebirth")],
            "Whether a reborn victim or the pawn gets the square that was left.",
        ),
    ],
    install,
    ..Entry::PLAIN
};

struct Sentinels {
    pawn: Kind,
    is_adverse: bool,
    /// The colours whose units leave a neutral pawn.
    neutral_from: &'static [Colour],
    is_para: bool,
    most: BySide<u32>,
    most_in_all: u32,
    /// How many pawns have been left behind so far, if that is what `most_in_all` limits.
    left: Option<StateField>,
    avoids_edge: bool,
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let limit = |name, default| match stated.option(name) {
        None => Ok(default),
        Some(words) => words
            .concat()
            .parse()
            .ok()
            .filter(|&it| it <= 64)
            .ok_or(format!("{name} needs a number up to 64")),
    };
    let counts_left = stated.has("CountsSentinels") && stated.has("MaximumTotal");
    let sentinels = Sentinels {
        pawn: if stated.has("Berolina") { const { Kind::coded("BP") } } else { Kind::PAWN },
        is_adverse: stated.has("PionAdvers"),
        neutral_from: match (stated.has("PionNeutre"), stated.has("NeutralFromAll")) {
            (false, _) => &[],
            (true, false) => &[Colour::Neutral],
            (true, true) => &Colour::ALL,
        },
        is_para: stated.has("ParaSentinelles"),
        most: BySide([limit("MaximumWhite", 8)?, limit("MaximumBlack", 8)?]),
        most_in_all: limit("MaximumTotal", 16)?,
        left: counts_left.then(|| rules.state_field(7)),
        avoids_edge: stated.has("OffEdgeRanks"),
    };
    let stage = if stated.has("BeforeRebirth") { Stage::Displace } else { Stage::LeaveBehind };
    rules
        .on_move(stage, move |draft| {
            sentinels.leave(draft);
            Ok(())
        })
        .guarantees(Guarantees::ONLY_LEAVES_BEHIND | Guarantees::CHANGES_TWO_MORE_SQUARES_AT_MOST);
    Ok(())
}

impl Sentinels {
    fn leave(&self, draft: &mut Draft) {
        let on = draft.step.from;
        let promotions = &draft.before.rules.promotions;
        let is_barred = self.avoids_edge && SquareSet::END_RANKS.contains(on)
            || !promotions.is_abolished && promotions.all_squares().contains(on);
        if is_barred || draft.moving.kind.is_pawn() || draft.at.blocked().contains(on) {
            return;
        }
        if self.neutral_from.contains(&draft.moving.colour) {
            return draft.create(on, Unit::new(Colour::Neutral, self.pawn));
        }
        let owner = if self.is_adverse { !draft.side } else { draft.side };
        let [own, others] = [owner, !owner].map(|side| draft.at.of_kind(side, self.pawn).len());
        let in_all = self.left.map_or(own + others, |left| draft.at.state(left) as u32);
        let just_taken = u32::from(draft.victim.is_some_and(|it| it.kind == self.pawn));
        if own < self.most[owner]
            && in_all < self.most_in_all
            && !(self.is_para && own > others + just_taken)
        {
            draft.create(on, Unit::new(owner, self.pawn));
            self.left.inspect(|&left| draft.at.set_state(left, (in_all + 1).into()));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Sentinelles",
            "White Kd3 Rf6 Be2 Black Ka1 Rc3 Pc2 Stipulation ~1",
            &[
                "1.Kd3*c3[+wPd3]",
                "1.Kd3-d2[+wPd3]",
                "1.Kd3-d4[+wPd3]",
                "1.Kd3-e3[+wPd3]",
                "1.Kd3-e4[+wPd3]",
            ],
        );
    }
}

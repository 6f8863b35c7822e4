use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["LineChameleonChess", "LinienChamaeleonSchach", "EchecsCameleonLigne"],
    glossary: &[("Line Chameleon|Linienchamäleon", "")],
    rule: "After any promotion, an officer that has moved takes the kind of the officer that \
           starts the game on its new file. On the e-file it keeps its kind.",
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let officers = rules.officers();
    rules
        .on_move(Stage::Summon, move |draft| {
            if let Some(on) = draft.traveller().filter(|&on| officers.contains(&draft.at.kind(on)))
            {
                let kind = draft.before.rules.array.on_file(on.file());
                if officers.contains(&kind) {
                    draft.tell(Event::Resumed(on));
                    draft.retype(on, kind);
                }
            }
            Ok(())
        })
        .only_for(move |unit| officers.contains(&unit.kind))
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::EMPTIES_NO_SQUARE
                | Guarantees::CHANGES_ONLY_THE_MOVER,
        );
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn the_file_decides_the_kind() {
        solves_differently(
            "LineChameleonChess",
            "White Sc1 Stipulation ~1",
            &["1.Sc1-a2=R", "1.Sc1-b3", "1.Sc1-d3=Q", "1.Sc1-e2"],
        );
    }

    #[test]
    fn a_promoted_pawn_changes_at_once() {
        solves_differently(
            "LineChameleonChess",
            "White Pb7 Stipulation ~1",
            &["1.b7-b8=B=S", "1.b7-b8=Q=S", "1.b7-b8=R=S", "1.b7-b8=S"],
        );
    }
}

use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["SwappingKings", "TauschKoenige", "RoisEchanges"],
    glossary: &[("Swapping Kings", "")],
    rule: "When a move gives check, the kings change places as part of it. Check and mate are \
           judged after that.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.on_move(Stage::Displace, Bearing::Exempt, |draft| {
        if let [Some(white), Some(black)] = Side::BOTH.map(|side| draft.at.royals_of(side).first())
            && draft.view().in_check(!draft.side)
        {
            draft.exchange(black, white);
        }
        Ok(())
    });
    Ok(())
}

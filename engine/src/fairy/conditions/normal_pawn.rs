use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["NormalPawn", "NormalBauern", "PionNormale"],
    rule: "A pawn on its own first rank advances one square, captures and checks. Otherwise it \
           does none of these.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.first_stride = rules.first_stride.max(1);
    Ok(())
}

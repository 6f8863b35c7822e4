/// x
pub fn explain_rule() {}
/// x
pub fn list_rules() {}
/// x
pub fn rules_page() {}

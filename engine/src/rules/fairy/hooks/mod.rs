//! What a condition may install in the rules, and what each hook guarantees.

mod installing;
pub(super) mod kinds;
pub(super) mod rules;
pub(super) mod task_facts;

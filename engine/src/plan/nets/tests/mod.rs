//! `differential/` has further tests of the nets, and the positions that were built by hand.

mod endings;
mod searches;

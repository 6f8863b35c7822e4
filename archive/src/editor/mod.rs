//! What the coordinator's editor page needs: a problem as a form, which can be filled from pasted
//! text, checked for mistakes, and written in other formats.
//!
//! Only Galley's own pages use this, so it is no part of the released interface.

mod fen;
mod form;
mod mistakes;
mod paste;
#[cfg(test)]
mod tests;
mod variations;

pub use form::{Form, Preview, Texts};
pub use mistakes::Mistake;
pub use paste::{Pasted, paste};
pub use variations::{Play, PlayRequest};

//! From folders and bytes to lines of text.

mod allowance;
mod document;
mod folder;
mod lines;
mod names;
mod unpack;

pub use allowance::Allowance;
pub(crate) use document::{Document, Part};
pub use folder::Folder;
pub(crate) use lines::is_cut;
pub use lines::{LARGEST_RECORD, Lines};
pub(crate) use names::Decoder;
pub use names::Names;
pub(crate) use unpack::Unpacked;

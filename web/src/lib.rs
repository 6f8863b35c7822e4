//! The front end, as text that the other crates serve or write into a report. It is part of Galley
//! itself, and no interface for other programs.
//!
//! The scripts are plain JavaScript modules with their types in comments. Each folder uses only
//! those before it in this list:
//!
//! - `common` makes elements, and calls the coordinator.
//! - `diagram` draws a position with its caption and legend.
//! - `solution` sets out the play, and steps through it on a diagram.
//! - `entry` joins both into the card of one problem.
//! - `viewer`, `sheet`, `live` and `editor` are the four scripts. Each starts in its `main.js`.
//!
//! Users' text is only ever put into a page as text, never as markup.

/// The style sheet of every page and of the report.
pub const STYLE: &str = concat!(
    include_str!("style/base.css"),
    include_str!("style/diagram.css"),
    include_str!("style/entry.css"),
    include_str!("style/jobs.css"),
    include_str!("style/editor.css"),
    include_str!("style/sheet.css"),
    include_str!("style/print.css"),
);

/// The pages' icon, as SVG.
pub const ICON: &str = include_str!("icon.svg");

/// The list of entries, in a report and on a job's page.
pub const VIEWER: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.js"));

/// Draws a sheet of numbered diagrams, with their solutions after them.
pub const SHEET: &str = include_str!(concat!(env!("OUT_DIR"), "/sheet.js"));

/// Keeps the coordinator's pages up to date, and works their buttons and the upload of archives.
pub const LIVE: &str = include_str!(concat!(env!("OUT_DIR"), "/live.js"));

/// The page in which one problem is set up and checked.
pub const EDITOR: &str = include_str!(concat!(env!("OUT_DIR"), "/editor.js"));

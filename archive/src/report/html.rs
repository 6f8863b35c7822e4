//! The report as one page. The entries are in it as data, and its script shows a few at a time.

use std::io::{self, Write};

use maud::{DOCTYPE, PreEscaped, html};
use serde::Serialize;

use super::{Exhibit, ReportLine, SheetEntry};

/// The style sheet of the report, which the coordinator's pages share.
pub const STYLE: &str = galley_web::STYLE;

/// The script that fills the element `#viewer`: from the JSON lines in `#exhibits` or `.exhibits`, or from the
/// address in its `data-source`.
pub const VIEWER: &str = galley_web::VIEWER;

/// Even if some text did become markup, it could not reach the network.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// The entries stand in blocks after the script, which shows the first while the others are loading.
const BLOCK: &str = r#"<script type="application/jsonl" class="exhibits">"#;
const BLOCK_BYTES: usize = 64 << 10;

pub(super) fn start(out: &mut impl Write, title: &str) -> io::Result<()> {
    writeln!(out, "{}<script>{VIEWER}</script>{BLOCK}", opening(title, "viewer"))
}

pub(super) fn start_sheet(out: &mut impl Write, title: &str) -> io::Result<()> {
    writeln!(out, "{}<script>{}</script>{BLOCK}", opening(title, "sheet"), galley_web::SHEET)
}

/// The page up to its script, which fills the element with this id.
fn opening(title: &str, id: &str) -> String {
    let page = html! {
        (DOCTYPE)
        (PreEscaped(r#"<html lang="en">"#))
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        meta http-equiv="Content-Security-Policy" content=(POLICY);
        title { (title) " · Galley" }
        style { (PreEscaped(STYLE)) }
        main {
            h1 { (title) }
            p.quiet { "Checked by Galley " (galley_engine::VERSION) }
            noscript { "This report needs JavaScript to draw its diagrams." }
            div id=(id) {}
        }
    };
    page.0
}

/// Without a `<`, nothing in the data can end its element.
fn row(data: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(data)?.replace('<', "\\u003c"))
}

pub(super) fn add_to_sheet(
    out: &mut impl Write,
    line: &ReportLine,
    entry: SheetEntry,
) -> io::Result<()> {
    let twins = line.diagram.as_ref().map_or(&[][..], |it| &it.twins);
    writeln!(out, "{}", row(&(entry, Exhibit::diagrams(line), twins))?)
}

/// `block` counts the bytes in the current block.
pub(super) fn add(out: &mut impl Write, line: &ReportLine, block: &mut usize) -> io::Result<()> {
    if *block > BLOCK_BYTES {
        writeln!(out, "</script>{BLOCK}")?;
        *block = 0;
    }
    let row = row(&Exhibit::of(line))?;
    *block += row.len();
    writeln!(out, "{row}")
}

pub(super) fn finish(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "</script></html>")
}

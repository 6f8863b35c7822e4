//! The report as one page. The entries are in it as data, and its script shows a few at a time.

use std::io::{self, Write};

use maud::{DOCTYPE, PreEscaped, html};

use super::{Exhibit, ReportLine};

/// The style sheet of the report, which the coordinator's pages share.
pub const STYLE: &str = galley_web::STYLE;

/// The script that fills the element `#viewer`: from the JSON lines in `#exhibits`, or from the
/// address in its `data-source`.
pub const VIEWER: &str = galley_web::VIEWER;

/// Even if some text did become markup, it could not reach the network.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub(super) fn start(out: &mut impl Write, title: &str) -> io::Result<()> {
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
            div #viewer {}
        }
    };
    writeln!(out, r#"{}<script type="application/jsonl" id="exhibits">"#, page.0)
}

/// Without a `<`, nothing in the data can end its element.
pub(super) fn add(out: &mut impl Write, line: &ReportLine) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string(&Exhibit::of(line))?.replace('<', "\\u003c"))
}

pub(super) fn finish(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "</script><script>{VIEWER}</script></html>")
}

//! What the pages have in common. Every value in a template is escaped.

use std::collections::BTreeMap;
use std::time::{Duration, UNIX_EPOCH};

use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse, Response};
use galley_engine::{Mark, Verdict};
use maud::{DOCTYPE, Markup, html};

use crate::http::Site;

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; \
    img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// One page. `live.js` keeps the element `#live` of its body up to date.
pub(super) struct Page<'a> {
    pub(super) title: &'a str,
    pub(super) body: Markup,
    pub(super) scripts: &'a [&'a str],
}

impl Page<'_> {
    pub(super) fn on(self, site: &Site) -> Response {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · Galley" }
                    link rel="icon" href="/icon.svg";
                    link rel="stylesheet" href="/style.css";
                }
                body {
                    header {
                        span.brand { "Galley" }
                        nav { a href="/problem" { "Problem" } a href="/" { "Archives" } }
                        @if site.quit.is_some() { button #quit { "Quit" } }
                    }
                    p #offline .banner role="alert" hidden {
                        "Galley does not answer. Nothing is lost, and this page carries on once it is back."
                    }
                    main {
                        h1 { (self.title) }
                        noscript { "This page needs JavaScript." }
                        (self.body)
                    }
                    @for script in self.scripts { script src=(script) {} }
                }
            }
        };
        ([(CONTENT_SECURITY_POLICY, POLICY)], Html(page.0)).into_response()
    }
}

pub(super) fn table<const N: usize>(
    heads: [&str; N],
    rows: impl Iterator<Item = [Markup; N]>,
) -> Markup {
    let rows: Vec<_> = rows.collect();
    html! {
        @if rows.is_empty() {
            p.quiet { "None." }
        } @else {
            div.table { table {
                tr { @for head in heads { th { (head) } } }
                @for row in rows { tr { @for cell in row { td { (cell) } } } }
            } }
        }
    }
}

pub(super) fn text(value: impl ToString) -> Markup {
    html! { (value.to_string()) }
}

/// Such as `2026-03-01 02:30 UTC`.
pub(super) fn moment(unix_seconds: u64) -> Markup {
    let stamp = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(unix_seconds));
    let stamp = stamp.to_string();
    html! { time datetime=(stamp) { (stamp[..10]) " " (stamp[11..16]) " UTC" } }
}

/// How many entries have each mark.
pub(super) fn tally(verdicts: &BTreeMap<Verdict, u64>) -> Markup {
    let mut marks = BTreeMap::<Mark, u64>::new();
    verdicts.iter().for_each(|(verdict, count)| *marks.entry(verdict.mark()).or_default() += count);
    let tone = |mark| match mark {
        Mark::Sound => "good",
        Mark::Unsound | Mark::Error => "bad",
        Mark::Undecided => "open",
        Mark::NotVerifiable => "none",
    };
    let name = |mark: Mark| {
        if mark == Mark::NotVerifiable { "not verifiable".into() } else { mark.to_string() }
    };
    html! { span.tally { @for (mark, count) in marks { span class=(tone(mark)) { (count) " " (name(mark)) } " " } } }
}

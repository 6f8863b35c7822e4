//! Keeps the pages to those who may see them, and keeps other web sites from changing anything.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, WWW_AUTHENTICATE};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Settings;

/// A request that may change something must have this header. A browser lets another site's page
/// send it only after asking the coordinator, which never agrees.
const PAGES_HEADER: &str = "galley-request";

const ON_EVERY_REPLY: [(&str, &str); 4] = [
    ("cache-control", "no-store"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

#[derive(Clone, Copy)]
pub(super) enum Gate {
    /// Digests are compared in constant time.
    Token(blake3::Hash),
    /// Any web site can point a name of its own at loopback, and so read these pages through the
    /// user's browser. Its requests would carry that name.
    LocalNames,
    /// The operator lets anyone in who can connect. The same trick would let a web site start and
    /// delete jobs, so changes need a name that cannot be such a site's.
    Open,
}

impl Gate {
    pub(super) fn new(settings: &Settings, address: SocketAddr) -> Gate {
        match &settings.client_token {
            Some(token) => Gate::Token(blake3::hash(token.header().as_bytes())),
            None if address.ip().is_loopback() => Gate::LocalNames,
            None => Gate::Open,
        }
    }
}

/// A program sends the token as a bearer. A browser sends it as the password, with any user.
fn credentials(headers: &HeaderMap) -> Option<String> {
    let given = headers.get(AUTHORIZATION)?.to_str().ok()?;
    let Some(encoded) = given.strip_prefix("Basic ") else { return Some(given.into()) };
    let pair = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    Some(format!("Bearer {}", pair.split_once(':')?.1))
}

fn is_local(host: &Authority) -> bool {
    host.host() == "localhost" || host.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}

/// Only a local network has names without a dot, and names that end in `.local`.
fn is_on_local_network(host: &Authority) -> bool {
    is_local(host) || !host.host().contains('.') || host.host().ends_with(".local")
}

fn comes_from_the_pages(headers: &HeaderMap) -> bool {
    headers.contains_key(PAGES_HEADER)
        && headers.get("sec-fetch-site").is_none_or(|site| site == "same-origin")
}

pub(super) async fn check(State(gate): State<Gate>, request: Request, next: Next) -> Response {
    let (headers, is_change) = (request.headers(), !request.method().is_safe());
    let host_is = |is_allowed: fn(&Authority) -> bool| {
        let host = headers.get(HOST).map(|host| Authority::try_from(host.as_bytes()));
        host.is_none_or(|host| host.is_ok_and(|host| is_allowed(&host)))
    };
    let forbid = |cause: &'static str| (StatusCode::FORBIDDEN, cause).into_response();
    match gate {
        Gate::Token(wanted)
            if credentials(headers).map(|it| blake3::hash(it.as_bytes())) != Some(wanted) =>
        {
            let challenge = [(WWW_AUTHENTICATE, r#"Basic realm="Galley""#)];
            (StatusCode::UNAUTHORIZED, challenge, "Give the client token as the password.\n")
                .into_response()
        }
        Gate::LocalNames if !host_is(is_local) => {
            forbid("Without a client token, the pages are served to localhost only.\n")
        }
        Gate::Open if is_change && !host_is(is_on_local_network) => forbid(
            "Without a client token, the pages work only under the coordinator's IP address.\n",
        ),
        _ if is_change && !comes_from_the_pages(headers) => {
            forbid("Only Galley's own pages may send this request.\n")
        }
        _ => (ON_EVERY_REPLY, next.run(request).await).into_response(),
    }
}

//! One attempt to post a message, and whether another is worth making.
//!
//! The URL comes from a client, and the request from inside the operator's network. So it follows
//! no redirect, shows nothing of the answer but its status, and never goes to a link-local
//! address, where clouds keep their credentials.

use std::io::Read;
use std::net::IpAddr;
use std::time::Duration;

use jiff::Timestamp;
use ureq::config::Config;
use ureq::http::{HeaderMap, StatusCode, Uri};
use ureq::tls::{Certificate, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Body, Error};

use super::{Message, WebhookFormat};

const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Failure {
    pub(super) cause: String,
    /// The least time before the next attempt. There is none if that would fail in the same way.
    pub(super) retry_after: Option<Duration>,
}

impl Failure {
    pub(super) fn lasting(cause: String) -> Failure {
        Failure { cause, retry_after: None }
    }
}

pub(super) fn post(url: &str, message: &Message) -> Result<(), Failure> {
    let mut request = agent().post(url).content_type(message.content_type);
    // Otherwise Discord answers at once, and does not tell of a message that it could not save.
    if message.format == WebhookFormat::Discord && !url.contains("wait=") {
        request = request.query("wait", "true");
    }
    let (answer, body) = match request.send(&message.body) {
        Ok(answer) => answer.into_parts(),
        Err(Error::BadUri(cause)) => return Err(Failure::lasting(cause.replace(url, "the URL"))),
        Err(error) => {
            let cause = error.to_string().replace(url, "the URL");
            return Err(Failure { cause, retry_after: Some(Duration::ZERO) });
        }
    };
    let status = match message.format {
        WebhookFormat::Teams => status_in_body(body).unwrap_or(answer.status),
        _ => answer.status,
    };
    if status.is_success() {
        return Ok(());
    }
    let may_pass = status.is_server_error()
        || matches!(status, StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS);
    let retry_after =
        may_pass.then(|| pause(&answer.headers, Timestamp::now()).unwrap_or_default());
    Err(Failure { cause: format!("it answered {status}"), retry_after })
}

/// A connector of Teams answers 200 even if it fails, and gives the true status in a sentence.
fn status_in_body(body: Body) -> Option<StatusCode> {
    let mut start = vec![];
    body.into_reader().take(1024).read_to_end(&mut start).ok()?;
    let text = String::from_utf8_lossy(&start);
    text.split_once("endpoint returned HTTP error ")?.1.get(..3)?.parse().ok()
}

/// How long an answer asks to wait, in seconds or until a date. Discord's own header comes first,
/// since older versions of its API give `Retry-After` in milliseconds.
fn pause(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let until = |text| {
        let date = jiff::fmt::rfc2822::parse(text).ok()?;
        now.duration_until(date.timestamp()).try_into().ok()
    };
    let retry_after = header("retry-after")?;
    let of_discord = header("x-ratelimit-reset-after").and_then(seconds);
    of_discord.or_else(|| seconds(retry_after)).or_else(|| until(retry_after))
}

fn agent() -> Agent {
    let roots = rustls_native_certs::load_native_certs().certs;
    #[expect(deprecated, reason = "gRPC uses ring too, and one library of ciphers is enough")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(roots.iter().map(|it| Certificate::from_der(it).to_owned()).into())
        .unversioned_rustls_crypto_provider(provider.into());
    let config =
        Config::builder().tls_config(tls.build()).max_redirects(0).http_status_as_error(false);
    Agent::with_parts(
        config.timeout_global(Some(PATIENCE)).build(),
        DefaultConnector::new(),
        NoLinkLocalResolver,
    )
}

pub(crate) fn check_webhook(url: &str) -> Result<(), &'static str> {
    let is_web =
        |uri: Uri| uri.host().is_some() && matches!(uri.scheme_str(), Some("http" | "https"));
    url.parse().is_ok_and(is_web).then_some(()).ok_or("the webhook is no http or https URL")
}

fn is_barred(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => address.is_link_local(),
        // The second prefix is where AWS has the same service.
        IpAddr::V6(address) => {
            address.is_unicast_link_local() || address.segments()[..2] == [0xfd00, 0xec2]
        }
    }
}

#[derive(Debug)]
struct NoLinkLocalResolver;

impl Resolver for NoLinkLocalResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        match addresses.iter().any(|address| is_barred(address.ip())) {
            true => Err(Error::BadUri("its address is link-local".into())),
            false => Ok(addresses),
        }
    }
}

#[cfg(test)]
mod tests {
    use ureq::http::HeaderMap;

    #[test]
    fn only_link_local_addresses_are_barred() {
        let is_barred = |address: &str| super::is_barred(address.parse().unwrap());
        assert!(["169.254.0.7", "::ffff:169.254.0.7", "fe80::7"].into_iter().all(is_barred));
        assert!(!["127.0.0.1", "10.0.0.7", "::1", "2001:db8::7"].into_iter().any(is_barred));
    }

    #[test]
    fn a_pause_is_given_in_seconds_or_by_a_date() {
        let seconds = |headers: &[(&str, &str)]| {
            let parsed = headers.iter().map(|it| (it.0.parse().unwrap(), it.1.parse().unwrap()));
            let now = "2026-03-01T03:00:00Z".parse().unwrap();
            super::pause(&HeaderMap::from_iter(parsed), now).map(|it| it.as_secs_f64())
        };
        for (value, wanted) in [
            ("30", Some(30.0)),
            ("0.5", Some(0.5)),
            ("Sun, 01 Mar 2026 03:01:00 GMT", Some(60.0)),
            ("Sun, 01 Mar 2026 02:00:00 GMT", None),
            ("-1", None),
            ("inf", None),
        ] {
            assert_eq!(seconds(&[("retry-after", value)]), wanted, "{value}");
        }
        assert_eq!(
            seconds(&[("retry-after", "2000"), ("x-ratelimit-reset-after", "2")]),
            Some(2.0)
        );
    }
}

//! Where requests go, and which key may go with them.

use std::fmt;
use std::net::IpAddr;

use http::header::{AUTHORIZATION, CONTENT_TYPE, USER_AGENT};
use http::{HeaderMap, HeaderName, HeaderValue, Method, Uri};

use super::envelope::Envelope;
use super::table::Home;
use super::{Provider, Request};
use crate::failure::{Cause, Failure, FailureKind};

/// The address, key and headers that turn a [`Request`] into HTTP.
///
/// Without a [key](Self::api_key), the provider's [variable](Provider::key_variable) is read, and that key goes
/// only to the provider's own host. No key goes over plain HTTP beyond loopback, unless
/// [asked](Self::allow_plain_http). `Debug` shows no key, header or URL.
#[derive(Clone, Default)]
pub struct Endpoint {
    base_url: Option<String>,
    key: Option<String>,
    headers: Vec<(String, String)>,
    allows_plain_http: bool,
}

impl Endpoint {
    /// The provider's own address, with the key from the environment.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the API's address, such as `http://127.0.0.1:8080/v1`. A bare host gets the provider's usual path.
    #[must_use]
    pub fn base_url(mut self, url: impl Into<String>) -> Self {
        self.base_url = Some(url.into());
        self
    }

    /// Sets the API key; for Bedrock, the bearer token.
    #[must_use]
    pub fn api_key(mut self, key: impl Into<String>) -> Self {
        self.key = Some(key.into());
        self
    }

    /// Adds a header, in place of any that would have been sent under that name.
    #[must_use]
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Lets a key go over plain HTTP to another machine.
    #[must_use]
    pub fn allow_plain_http(mut self) -> Self {
        self.allows_plain_http = true;
        self
    }

    /// The HTTP form of `request`. Send it with a client that follows no redirects.
    ///
    /// # Errors
    ///
    /// A [`Request`](FailureKind::Request) failure that names what is missing or unsafe.
    pub fn http_request(&self, request: &Request) -> Result<http::Request<String>, Failure> {
        self.route(request.provider, false)?.http_request(request)
    }

    /// With `prefer_bearer`, the key goes in `Authorization` wherever the provider takes it there.
    pub(crate) fn route(&self, provider: Provider, prefer_bearer: bool) -> Result<Route, Failure> {
        let row = provider.row();
        let base = self.base(provider)?;
        let (host, is_secure) =
            (base.host().unwrap_or_default().to_ascii_lowercase(), base.scheme_str() == Some("https"));
        let is_home = match row.home {
            Home::Fixed(origin) => origin.strip_prefix("https://") == Some(&host),
            Home::Local(origin) => origin.strip_prefix("http://") == base.authority().map(|own| own.as_str()),
            Home::Under(domains) => domains.iter().any(|domain| host.ends_with(domain)),
            Home::AwsRegion => host
                .strip_prefix("bedrock-runtime.")
                .and_then(|rest| rest.strip_suffix(".amazonaws.com"))
                .is_some_and(is_region),
        };
        let extra = self.extra_headers()?;
        let has_own_credential =
            extra.contains_key(AUTHORIZATION) || row.key_header.is_some_and(|name| extra.contains_key(name));
        let key = match &self.key {
            None if is_home && !has_own_credential => variable(row.key_variable),
            given => given.as_deref().and_then(non_blank),
        };
        if key.is_none() && !has_own_credential && is_home && !matches!(row.home, Home::Local(_)) {
            let summary = format!("no API key for {provider} is given, or set in {}", row.key_variable);
            return Err(refuse(summary).with_cause(Cause::NoKey));
        }
        let is_loopback = is_loopback(&host);
        if (key.is_some() || extra.keys().any(names_credential))
            && !(is_secure || is_loopback || self.allows_plain_http)
        {
            return Err(refuse("a key is not sent over plain HTTP beyond loopback")
                .with_cause(Cause::KeyOverPlainHttp));
        }

        let mut headers = HeaderMap::new();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers.insert(
            USER_AGENT,
            HeaderValue::from_static(concat!("contract-core/", env!("CARGO_PKG_VERSION"))),
        );
        match row.envelope {
            Envelope::Anthropic => {
                headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"))
            }
            Envelope::Interactions => headers.insert("api-revision", HeaderValue::from_static("2026-05-20")),
            _ => None,
        };
        if let Some(key) = &key {
            let takes_bearer = prefer_bearer && matches!(provider, Provider::Anthropic | Provider::Azure);
            let (name, value) = match row.key_header.filter(|_| !takes_bearer) {
                Some(name) => (HeaderName::from_static(name), secret(key)),
                None => (AUTHORIZATION, secret(&format!("Bearer {key}"))),
            };
            headers.insert(
                name,
                value.ok_or_else(|| refuse("the API key holds a character that a header cannot"))?,
            );
        }
        headers.extend(extra);
        Ok(Route { base, headers })
    }

    fn base(&self, provider: Provider) -> Result<Uri, Failure> {
        let url = match (&self.base_url, provider.row().home) {
            (Some(url), _) => url.trim().to_owned(),
            (None, Home::Fixed(origin) | Home::Local(origin)) => origin.to_owned(),
            (None, Home::Under(domains)) => {
                let summary = format!("{provider} needs a base URL (such as https://NAME{})", domains[0]);
                return Err(refuse(summary).with_cause(Cause::NoBaseUrl));
            }
            (None, Home::AwsRegion) => {
                let region = variable("AWS_REGION").or_else(|| variable("AWS_DEFAULT_REGION"));
                let region = region.filter(|region| is_region(region));
                let region = region.ok_or_else(|| {
                    refuse("bedrock needs a region in AWS_REGION, or a base URL").with_cause(Cause::NoBaseUrl)
                })?;
                format!("https://bedrock-runtime.{region}.amazonaws.com")
            }
        };
        let base = url.parse::<Uri>().ok().filter(|base| {
            matches!(base.scheme_str(), Some("http" | "https"))
                && base.host().is_some_and(|host| !host.is_empty())
        });
        let base =
            base.ok_or_else(|| refuse("the base URL must be a URL that starts with http:// or https://"))?;
        if base.authority().is_some_and(|authority| authority.as_str().contains('@')) {
            return Err(refuse("the base URL must hold no user name or password").with_cause(Cause::KeyInUrl));
        }
        Ok(base)
    }

    fn extra_headers(&self) -> Result<HeaderMap, Failure> {
        let mut headers = HeaderMap::new();
        for (position, (name, value)) in (1..).zip(&self.headers) {
            let header = HeaderName::try_from(name).ok().zip(secret(value));
            let added = header.and_then(|(name, value)| headers.try_append(name, value).ok());
            added.ok_or_else(|| {
                refuse(format!("extra header number {position} is not a valid HTTP header"))
            })?;
        }
        Ok(headers)
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint").field("has_key", &self.key.is_some()).finish_non_exhaustive()
    }
}

/// An endpoint that has been checked for one provider.
pub(crate) struct Route {
    base: Uri,
    headers: HeaderMap,
}

impl Route {
    pub fn http_request(&self, request: &Request) -> Result<http::Request<String>, Failure> {
        let row = request.provider.row();
        let base_path = self.base.path().trim_end_matches('/');
        // The base URLs that these providers' own SDKs take leave the prefix out; OpenAI's have it in.
        let lacks_prefix = match row.envelope {
            Envelope::Responses | Envelope::Chat => base_path.is_empty(),
            Envelope::Gemini | Envelope::Interactions => !base_path.contains("/v1"),
            Envelope::Anthropic | Envelope::Ollama | Envelope::Bedrock => !base_path.ends_with(row.prefix),
        };
        let (path, query) = request.route();
        let query = self.base.query().into_iter().chain(query).collect::<Vec<_>>().join("&");
        let target = [
            base_path,
            if lacks_prefix { row.prefix } else { "" },
            &path,
            if query.is_empty() { "" } else { "?" },
            &query,
        ];
        let uri = http::uri::Builder::from(self.base.clone()).path_and_query(target.concat()).build();

        let mut http = http::Request::new(request.body().to_string());
        *http.uri_mut() = uri.map_err(|_| refuse("the base URL and the model's name make no valid URL"))?;
        *http.method_mut() = Method::POST;
        *http.headers_mut() = self.headers.clone();
        Ok(http)
    }
}

#[cfg(feature = "client")]
impl Route {
    pub fn is_loopback(&self) -> bool {
        self.base.host().is_some_and(is_loopback)
    }

    pub fn is_plain(&self) -> bool {
        self.base.scheme_str() == Some("http")
    }

    pub fn has_credential_beside_authorization(&self) -> bool {
        self.headers.keys().any(|name| name != AUTHORIZATION && names_credential(name))
    }

    /// The keys and tokens that are sent.
    pub fn credentials(&self) -> impl Iterator<Item = &str> {
        let values = self.headers.iter().filter(|(name, _)| names_credential(name));
        values.filter_map(|(_, value)| value.to_str().ok()?.rsplit(' ').next())
    }
}

fn refuse(summary: impl Into<std::borrow::Cow<'static, str>>) -> Failure {
    Failure::new(FailureKind::Request, summary)
}

/// A key that was read from a file often ends in a line break.
fn non_blank(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn variable(name: &str) -> Option<String> {
    non_blank(&std::env::var(name).ok()?)
}

fn secret(text: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::try_from(text).ok()?;
    value.set_sensitive(true);
    Some(value)
}

fn names_credential(name: &HeaderName) -> bool {
    ["auth", "key", "token", "secret", "cookie"].iter().any(|part| name.as_str().contains(part))
}

/// Such as `eu-west-1`. Other names under `amazonaws.com`, such as `s3-eu-west-1`, can be anyone's.
fn is_region(name: &str) -> bool {
    name.rsplit_once('-').is_some_and(|(area, number)| {
        number.parse::<u8>().is_ok() && area.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
    })
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

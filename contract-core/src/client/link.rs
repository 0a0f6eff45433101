//! One exchange over HTTP.

use std::error::Error;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::failure::{Cause, Failure, FailureKind};
use crate::provider::{Completion, Endpoint, Provider, Reply, ReplyReader, Request, Route};

/// How one model is reached.
#[derive(Clone, Default)]
pub(super) struct Link {
    pub endpoint: Endpoint,
    pub http: Http,
    pub max_response_bytes: Option<usize>,
}

type Built = Result<reqwest::Client, Failure>;

#[derive(Clone)]
pub(super) enum Http {
    /// Built on first use, one for each [`Reach`].
    Own(Arc<[OnceLock<Built>; 3]>),
    Built(Built),
    /// It may follow redirects.
    Given(reqwest::Client),
}

impl Default for Http {
    fn default() -> Self {
        Self::Own(Arc::default())
    }
}

#[derive(Clone, Copy)]
enum Reach {
    Remote,
    /// A proxy from the environment would carry the key off the machine.
    Loopback,
    /// Likewise, and it works on a system that has no root certificates.
    PlainLoopback,
}

impl Reach {
    const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

    fn of(route: &Route) -> Self {
        match (route.is_loopback(), route.is_plain()) {
            (false, _) => Self::Remote,
            (true, false) => Self::Loopback,
            (true, true) => Self::PlainLoopback,
        }
    }

    fn builder(self) -> reqwest::ClientBuilder {
        let builder = reqwest::Client::builder();
        match self {
            Self::Remote => builder.connect_timeout(Self::CONNECT_TIMEOUT),
            Self::Loopback => builder.no_proxy(),
            Self::PlainLoopback => builder.no_proxy().tls_certs_only([]),
        }
    }
}

pub(super) fn build(builder: reqwest::ClientBuilder) -> Built {
    builder.redirect(reqwest::redirect::Policy::none()).build().map_err(|error| {
        Failure::new(FailureKind::Request, "the HTTP client could not be built").with_detail(causes(error))
    })
}

/// reqwest tells a built client's policy only through `Debug`. Should that change, every client counts as following.
fn refuses_redirects(client: &reqwest::Client) -> bool {
    format!("{client:?}").contains(&format!("redirect_policy: \"{:?}\"", reqwest::redirect::Policy::none()))
}

impl Link {
    /// Checks the settings.
    pub fn open(&self, provider: Provider) -> Result<Line, Failure> {
        // Of the headers for keys, reqwest drops only `Authorization` when it is sent to another host.
        let may_redirect = matches!(&self.http, Http::Given(client) if !refuses_redirects(client));
        let route = self.endpoint.route(provider, may_redirect)?;
        if may_redirect && route.has_credential_beside_authorization() {
            return Err(Failure::new(
                FailureKind::Request,
                "a redirect could take the key to another host: build the HTTP client with `redirect(Policy::none())`, or call `http_builder`",
            ));
        }
        let http = match &self.http {
            Http::Own(clients) => {
                let reach = Reach::of(&route);
                clients[reach as usize].get_or_init(|| build(reach.builder())).clone()?
            }
            Http::Built(built) => built.clone()?,
            Http::Given(client) => client.clone(),
        };
        Ok(Line { route, http, may_redirect, max_response_bytes: self.max_response_bytes })
    }
}

/// A link that is ready to send.
pub(super) struct Line {
    route: Route,
    http: reqwest::Client,
    may_redirect: bool,
    max_response_bytes: Option<usize>,
}

/// Why no whole response came.
struct Lost {
    completion: Completion,
    summary: &'static str,
    detail: String,
}

impl Lost {
    const TIMED_OUT: Self = Self::new(Completion::TransportRetryable, "no whole reply came in time");
    const REDIRECTED: Self =
        Self::new(Completion::TransportFatal, "the server answered with a redirect, which is not accepted");

    const fn new(completion: Completion, summary: &'static str) -> Self {
        Self { completion, summary, detail: String::new() }
    }
}

impl From<reqwest::Error> for Lost {
    fn from(error: reqwest::Error) -> Self {
        let lost = match () {
            () if error.is_builder() => {
                Self::new(Completion::TransportFatal, "the request could not be built")
            }
            () if error.is_redirect() => Self::REDIRECTED,
            () if error.is_connect() => {
                Self::new(Completion::TransportRetryable, "no connection to the server could be made")
            }
            () if error.is_timeout() => Self::TIMED_OUT,
            () => {
                Self::new(Completion::TransportRetryable, "the connection failed before the reply was whole")
            }
        };
        Self { detail: causes(error), ..lost }
    }
}

impl Line {
    /// The keys and tokens that are sent, but for those so short that they could be any word.
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        self.route.credentials().filter(|key| key.len() >= 8)
    }

    /// Whatever happens is a reply.
    pub async fn exchange(
        &self,
        request: &Request,
        time: Duration,
        show: &mut (dyn FnMut(&str) + Send),
    ) -> Reply {
        let http = match self.route.http_request(request) {
            Ok(http) => http,
            Err(failure) => {
                return Reply::failed(
                    Completion::TransportFatal,
                    failure.summary().to_owned(),
                    String::new(),
                );
            }
        };
        let (mut reader, mut has_shown) = (None, false);
        let mut show_delta = |text: &str| {
            has_shown = true;
            show(text);
        };
        let download = self.download(http, request.provider(), &mut reader, &mut show_delta);
        let downloaded = tokio::time::timeout(time, download).await.unwrap_or(Err(Lost::TIMED_OUT));
        let mut reply = match (downloaded, reader) {
            (Ok(()), reader) => reader.map_or_else(|| Reply::transport_error(""), ReplyReader::finish),
            (Err(lost), Some(reader)) => reader.interrupt_because(lost.summary, lost.detail),
            (Err(lost), None) => Reply::failed(lost.completion, lost.summary, lost.detail),
        };
        if !has_shown && !reply.partial_text().is_empty() {
            show(reply.partial_text());
        }
        self.secrets().for_each(|key| reply.redact(key));
        if matches!(reply.metadata().status, Some(401 | 403)) && self.route.credentials().next().is_none() {
            let variable = request.provider().key_variable();
            reply.note(
                Cause::NoKey,
                &format!("{variable} goes only to the provider's own host, so no key was sent"),
            );
        }
        reply
    }

    /// Leaves `reader` with all that came, so that a time-out loses no metadata.
    async fn download(
        &self,
        http: http::Request<String>,
        provider: Provider,
        reader: &mut Option<ReplyReader>,
        show: &mut (dyn FnMut(&str) + Send),
    ) -> Result<(), Lost> {
        // A wrapped body cannot be sent twice, so a 307 or 308 comes back to us.
        let request = reqwest::Request::try_from(http.map(if self.may_redirect {
            reqwest::Body::wrap
        } else {
            reqwest::Body::from
        }))?;
        let url = request.url().clone();
        let mut response = self.http.execute(request).await?;
        if *response.url() != url {
            return Err(Lost::REDIRECTED);
        }
        let started = provider.reader(response.status(), response.headers());
        let reader = reader.insert(self.max_response_bytes.into_iter().fold(started, ReplyReader::max_bytes));
        while !reader.is_done()
            && let Some(chunk) = response.chunk().await?
        {
            match reader.push(&chunk) {
                "" => {}
                text => show(text),
            }
        }
        Ok(())
    }
}

/// The error and its sources, without the URL, whose query may hold a secret.
fn causes(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

//! From the bytes of a response, whole or in chunks, to a [`Reply`].

use std::fmt;

use http::header::CONTENT_TYPE;
use http::{HeaderMap, Response, StatusCode};

use super::draft::Draft;
use super::envelope::Envelope;
use super::errors::ProviderError;
use super::headers::{header, retry_delay};
use super::reply::{Completion, Ending, Reply};
use super::{Provider, frames, sse};
use crate::json::{Fault, Limits, Pulled};

impl Provider {
    /// Reads a response: a JSON body, an error, or a whole stream, by its status and content type.
    ///
    /// ```
    /// use contract_core::{FailureKind, Provider};
    ///
    /// let body = r#"{"choices": [{"message": {"content": "[1, 2"}, "finish_reason": "length"}]}"#;
    /// let reply = Provider::OpenAiChat.read(&http::Response::new(body));
    /// assert_eq!(reply.text().unwrap_err().kind(), FailureKind::Incomplete);
    /// ```
    pub fn read(self, response: &Response<impl AsRef<[u8]>>) -> Reply {
        self.reader(response.status(), response.headers()).read_whole(response.body().as_ref())
    }

    /// Starts to read a response whose body comes in chunks.
    pub fn reader(self, status: StatusCode, headers: &HeaderMap) -> ReplyReader {
        let row = self.row();
        let mut draft = Draft::default();
        draft.metadata.status = Some(status.as_u16());
        draft.metadata.request_id = header(headers, row.request_id_header).map(str::to_owned);
        let media_type =
            header(headers, CONTENT_TYPE).and_then(|value| value.split(';').next()).unwrap_or("");
        let is = |known: &str| media_type.trim_end().eq_ignore_ascii_case(known);
        let framing = match () {
            () if !status.is_success() => Framing::Error(Box::new(headers.clone())),
            () if is("text/event-stream") => Framing::Events(Box::new(sse::Events::new())),
            () if is("application/x-ndjson") || is("application/ndjson") => Framing::Lines,
            () if is("application/vnd.amazon.eventstream") => Framing::Frames,
            () => Framing::Json,
        };
        let limit = Limits::new().bytes;
        ReplyReader {
            envelope: row.envelope,
            framing,
            draft,
            pending: Vec::new(),
            received: 0,
            limit,
            done: false,
        }
    }
}

enum Framing {
    Json,
    Error(Box<HeaderMap>),
    Events(Box<sse::Events>),
    Lines,
    Frames,
}

/// Reads a response chunk by chunk, with the text so far for a progress display.
///
/// The result does not depend on where the chunks are cut. Nothing is accepted before a stream's terminal
/// event, and a stream that ends without one is a [`Transport`](crate::FailureKind::Transport) failure.
///
/// ```
/// use contract_core::Provider;
///
/// let head = http::Response::builder().header("content-type", "application/x-ndjson").body(()).unwrap();
/// let mut reader = Provider::Ollama.reader(head.status(), head.headers());
/// assert_eq!(reader.push(b"{\"message\":{\"content\":\"[1\"},\"done\":false}\n{\"mess"), "[1");
/// assert_eq!(reader.push(b"age\":{\"content\":\"]\"},\"done\":true,\"done_reason\":\"stop\"}\n"), "]");
/// assert_eq!(reader.finish().text().unwrap(), "[1]");
/// ```
pub struct ReplyReader {
    envelope: Envelope,
    framing: Framing,
    draft: Draft,
    /// The part of a body, a line or a frame that has come.
    pending: Vec<u8>,
    received: usize,
    limit: usize,
    done: bool,
}

impl ReplyReader {
    /// The most of an error's body that is read.
    const MOST_OF_AN_ERROR: usize = 1 << 20;

    /// Sets the longest body, 64 MiB by default. A longer one is a [`Request`](crate::FailureKind::Request)
    /// failure that names the limit.
    #[must_use]
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.limit = bytes;
        self
    }

    /// Reads the next chunk, and gives the answer text that it added. That text has passed no gate.
    pub fn push(&mut self, chunk: &[u8]) -> &str {
        if self.done {
            return "";
        }
        let is_error = matches!(self.framing, Framing::Error(_));
        let limit = if is_error { self.limit.min(Self::MOST_OF_AN_ERROR) } else { self.limit };
        let allowed = &chunk[..chunk.len().min(limit.saturating_sub(self.received))];
        self.received += allowed.len();
        let shown = self.draft.text.len();
        self.feed(allowed);
        if allowed.len() < chunk.len() && !self.done {
            self.done = true;
            if !is_error {
                let summary = format!("the response is longer than the size limit of {limit} bytes");
                self.draft.break_off(Ending::because(Completion::TransportFatal, summary));
            }
        }
        &self.draft.text[shown..]
    }

    /// Whether more bytes would change nothing, so that the download can stop: the stream has sent its last
    /// event, or is broken, or the body is past the limit.
    pub fn is_done(&self) -> bool {
        self.done
    }

    /// The reply, once the body has ended.
    pub fn finish(mut self) -> Reply {
        let pending = std::mem::take(&mut self.pending);
        self.conclude(&pending)
    }

    /// The reply, where the download failed or timed out. It keeps the metadata and the text so far.
    pub fn interrupt(self, error: impl fmt::Display) -> Reply {
        self.interrupt_because("the connection failed before the reply was whole", error.to_string())
    }

    pub(crate) fn interrupt_because(mut self, summary: &'static str, detail: String) -> Reply {
        if !self.done && !matches!(self.framing, Framing::Error(_)) {
            self.done = true;
            self.draft.break_off(Ending::because(Completion::TransportRetryable, summary).quoting(detail));
        }
        self.finish()
    }

    /// The body is in memory already, so it is neither copied nor limited.
    fn read_whole(mut self, body: &[u8]) -> Reply {
        if matches!(self.framing, Framing::Json | Framing::Error(_)) {
            return self.conclude(body);
        }
        self.feed(body);
        self.finish()
    }

    fn feed(&mut self, chunk: &[u8]) {
        let Self { envelope, draft, pending, done, .. } = self;
        let mut event = |name: &str, data: &str, draft: &mut Draft| -> Pulled {
            *done = *done || envelope.read_event(name, data, draft)?;
            Ok(())
        };
        let fed = match &mut self.framing {
            Framing::Json | Framing::Error(_) => return pending.extend_from_slice(chunk),
            Framing::Events(events) => events.push(chunk, |name, data| event(name, data, draft)),
            Framing::Lines => split_lines(pending, chunk, |line| event("", utf8(line)?, draft)),
            Framing::Frames => split_frames(pending, chunk, |frame| {
                if !frame.is_error {
                    return event(frame.name, utf8(frame.payload)?, draft);
                }
                let mut error = ProviderError::parse(frame.payload);
                error.kind = Some(frame.name.to_owned());
                draft.fail(error);
                Ok(())
            }),
        };
        if fed.is_err() && !self.done {
            self.done = true;
            self.broken("the stream holds a malformed event");
        }
    }

    fn broken(&mut self, summary: &'static str) {
        self.draft.break_off(Ending::because(Completion::TransportRetryable, summary));
    }

    /// `rest` is a whole body, or what a stream left unread.
    fn conclude(mut self, rest: &[u8]) -> Reply {
        match &self.framing {
            Framing::Error(headers) => {
                let mut error = ProviderError::parse(rest);
                error.status = self.draft.metadata.status;
                error.kind = header(headers, "x-amzn-errortype")
                    .and_then(|kind| kind.split(':').next())
                    .map(str::to_owned);
                error.should_retry = header(headers, "x-should-retry").and_then(|value| value.parse().ok());
                self.draft.fail(error);
                self.draft.metadata.retry_after = retry_delay(headers).or(self.draft.metadata.retry_after);
            }
            _ if self.done => {}
            Framing::Json => {
                let body = rest.strip_prefix("\u{feff}".as_bytes()).unwrap_or(rest);
                if utf8(body).and_then(|body| self.envelope.read_body(body, &mut self.draft)).is_err() {
                    self.broken("the body is cut short, or is not this provider's JSON");
                }
            }
            _ => self.conclude_stream(rest),
        }
        self.draft.into_reply()
    }

    fn conclude_stream(&mut self, rest: &[u8]) {
        const CUT: &str = "the stream ended before its terminal event";
        // A last event need not be followed by its line ends. If it was cut, its JSON does not parse.
        let Self { envelope, draft, .. } = self;
        let last = match &mut self.framing {
            Framing::Events(events) => {
                let error = ProviderError::parse(events.stray());
                if error.is_declared() {
                    draft.fail(error);
                }
                events.push(b"\n\n", |name, data| envelope.read_event(name, data, draft).map(drop))
            }
            Framing::Lines => utf8(rest).and_then(|line| envelope.read_event("", line, draft).map(drop)),
            _ if rest.is_empty() => Ok(()),
            _ => Err(Fault::Value),
        };
        if last.is_err() || !self.draft.terminated {
            self.broken(CUT);
        }
    }
}

impl fmt::Debug for ReplyReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReplyReader").field("received", &self.received).finish_non_exhaustive()
    }
}

fn utf8(bytes: &[u8]) -> Pulled<&str> {
    simdutf8::basic::from_utf8(bytes).map_err(|_| Fault::Value)
}

/// Visits each line that `chunk` completes, and leaves the rest in `pending`.
fn split_lines(pending: &mut Vec<u8>, chunk: &[u8], mut visit: impl FnMut(&[u8]) -> Pulled) -> Pulled {
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', chunk) {
        pending.extend_from_slice(&chunk[start..end]);
        visit(pending)?;
        pending.clear();
        start = end + 1;
    }
    pending.extend_from_slice(&chunk[start..]);
    Ok(())
}

/// Visits each frame that `chunk` completes, and leaves the rest in `pending`.
fn split_frames(
    pending: &mut Vec<u8>,
    chunk: &[u8],
    mut visit: impl FnMut(frames::Frame<'_>) -> Pulled,
) -> Pulled {
    pending.extend_from_slice(chunk);
    let mut rest = pending.as_slice();
    while let Some(frame) = frames::next(&mut rest)? {
        visit(frame)?;
    }
    pending.drain(..pending.len() - rest.len());
    Ok(())
}

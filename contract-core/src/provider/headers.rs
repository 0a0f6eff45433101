//! What a response's headers say.

use std::time::{Duration, SystemTime};

use http::header::{AsHeaderName, DATE, HeaderMap, RETRY_AFTER};

pub(super) fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    Some(headers.get(name)?.to_str().ok()?.trim()).filter(|value| !value.is_empty())
}

/// `number` units of `unit` seconds each. A number too large to hold is still a very long time.
pub(super) fn seconds(number: &str, unit: f64) -> Option<Duration> {
    let number = number.parse::<f64>().ok().filter(|number| *number >= 0.0)?;
    Some(Duration::try_from_secs_f64(number * unit).unwrap_or(Duration::MAX))
}

pub(super) fn retry_delay(headers: &HeaderMap) -> Option<Duration> {
    let exact = ["retry-after-ms", "x-amz-retry-after"]
        .into_iter()
        .find_map(|name| seconds(header(headers, name)?, 0.001));
    let standard =
        header(headers, RETRY_AFTER).and_then(|value| seconds(value, 1.0).or_else(|| until(value, headers)));
    // Azure sends 0 milliseconds beside a real delay in seconds.
    exact.filter(|delay| !delay.is_zero()).or(standard).or(exact)
}

/// The time until an HTTP date, by the server's own clock where it gives one.
fn until(date: &str, headers: &HeaderMap) -> Option<Duration> {
    let then = httpdate::parse_http_date(date).ok()?;
    let now = header(headers, DATE).and_then(|now| httpdate::parse_http_date(now).ok());
    Some(then.duration_since(now.unwrap_or_else(SystemTime::now)).unwrap_or_default())
}

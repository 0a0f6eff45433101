//! Checks on what a reply asks the caller to open. Whatever two programs might read differently is refused.

use std::path::{Component, Path, PathBuf};

use fluent_uri::Uri;

use super::Objection;
use crate::shape::Format;

/// The URL has the scheme, host and port of one of the `allowed` entries. It rejects unless told otherwise.
///
/// | Entry | Allows |
/// |---|---|
/// | `https://example.com`, or just `example.com` | that host alone, over HTTPS, on the default port |
/// | `https://*.example.com` | every host under it, but not `example.com` |
/// | `http://localhost:8080` | that scheme and port |
/// | `https://example.com/docs` | that path and those under it |
///
/// A URL with a user name, a backslash, a space or an escaped host never passes. Nothing is fetched or resolved, so
/// redirects are for your HTTP client to refuse.
///
/// ```
/// use contract_core::checks::url_within;
///
/// let allowed = ["https://example.com", "https://*.example.com"];
/// assert!(url_within("https://docs.example.com/a?b", allowed).is_ok());
/// assert!(url_within("https://example.com@other.test/", allowed).is_err());
/// assert!(url_within("https://example.com.other.test/", allowed).is_err());
/// ```
pub fn url_within(
    url: impl AsRef<str>,
    allowed: impl IntoIterator<Item: AsRef<str>>,
) -> Result<(), Objection> {
    let url = Place::of(url.as_ref())
        .filter(|url| url.host.starts_with('[') || Format::Hostname.is_match(&url.host))
        .ok_or_else(|| {
            Objection::reject("this is not a plain URL with a scheme and a host, and no user name")
        })?;
    let mut within = false;
    for entry in allowed {
        let entry = entry.as_ref();
        let full = if entry.contains("://") { entry.to_owned() } else { format!("https://{entry}") };
        let place = Place::of(&full).filter(|_| !entry.contains(['?', '#'])).ok_or_else(|| {
            Objection::reject("an entry in the list of allowed URLs is not of the form https://example.com")
        })?;
        within |= place.holds(&url);
    }
    if within { Ok(()) } else { Err(Objection::reject("this URL leads outside the allowed places")) }
}

/// Where a URL leads.
struct Place<'a> {
    scheme: String,
    host: String,
    port: Option<u16>,
    path: &'a str,
}

impl<'a> Place<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let uri = Uri::parse(text).ok()?;
        let authority = uri.authority().filter(|authority| !authority.has_userinfo())?;
        let scheme = uri.scheme().as_str().to_ascii_lowercase();
        let port = authority.port_to_u16().ok()?.or(match scheme.as_str() {
            "http" | "ws" => Some(80),
            "https" | "wss" => Some(443),
            _ => None,
        });
        Some(Self { scheme, host: authority.host().to_ascii_lowercase(), port, path: uri.path().as_str() })
    }

    fn holds(&self, url: &Place<'_>) -> bool {
        let has_host = match self.host.strip_prefix('*') {
            Some(suffix) => suffix.starts_with('.') && url.host.ends_with(suffix),
            None => self.host == url.host,
        };
        let folder = self.path.trim_end_matches('/');
        let has_path = folder.is_empty()
            || url.path.strip_prefix(folder).is_some_and(|rest| {
                (rest.is_empty() || rest.starts_with('/')) && !rest.split('/').any(may_climb)
            });
        self.scheme == url.scheme && self.port == url.port && has_host && has_path
    }
}

/// Whether some program may take this segment for `..`: after unescaping it, or dropping its parameters or
/// trailing spaces.
fn may_climb(segment: &str) -> bool {
    let segment = segment.to_ascii_lowercase().replace("%25", "%").replace("%2e", ".");
    let name = segment.split(';').next().unwrap_or_default();
    ["%2f", "%5c", "%00"].iter().any(|escape| segment.contains(escape))
        || (name.starts_with("..") && name.bytes().all(|byte| matches!(byte, b'.' | b' ')))
}

/// The path stays under `root`. It rejects unless told otherwise.
///
/// Under an absolute root, a relative path is taken from that root, so open `root.join(path)`. Under a
/// relative root, the path must start with it; `"."` allows any relative path.
///
/// A path with `..`, a backslash, a control character, or a leading `~`, drive or scheme never passes. The file
/// system is not read, so a symbolic link under `root` can still lead out of it.
///
/// ```
/// use contract_core::checks::path_within;
///
/// assert!(path_within("reports/q1.csv", "/srv/data").is_ok());
/// assert!(path_within("reports/../../key", "/srv/data").is_err());
/// assert!(path_within("/srv/data-old/key", "/srv/data").is_err());
/// ```
pub fn path_within(path: impl AsRef<Path>, root: impl AsRef<Path>) -> Result<(), Objection> {
    let (path, root) = (path.as_ref(), root.as_ref());
    let is_plain = |text: &str| {
        !text.is_empty() && !text.contains(|character: char| character == '\\' || character.is_control())
    };
    if !path.to_str().is_some_and(is_plain) {
        return Err(Objection::reject("this path is empty, or holds a backslash or a control character"));
    }
    let tidy = |path: &Path| path.components().filter(|part| *part != Component::CurDir).collect::<PathBuf>();
    let (path, from_root) = (tidy(path), root.has_root() && !path.has_root());
    let rest = if from_root { Some(&*path) } else { path.strip_prefix(tidy(root)).ok() };
    let descends =
        |part: Component<'_>| matches!(part, Component::Normal(name) if !may_climb(&name.to_string_lossy()));
    // A shell, Windows or a URL-aware library would start such a path somewhere else.
    let starts_elsewhere = matches!(path.components().next(), Some(Component::Normal(name))
        if name.as_encoded_bytes().starts_with(b"~") || name.as_encoded_bytes().contains(&b':'));
    if rest.is_some_and(|rest| rest.components().all(descends)) && !starts_elsewhere {
        return Ok(());
    }
    Err(Objection::reject("this path leads outside the allowed directory"))
}

//! URLs. The text must be an RFC 3986 URI first: the `url` crate alone would tidy away spaces and backslashes.

use url::Url;

use crate::shape::{Constraint, Format};
use crate::types::parsed_type;

parsed_type!(Url, &[Constraint::Format(Format::Uri)], parse, |value| value.as_str());

fn parse(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).map_err(|error| error.to_string())?;
    // Its normal form is what is written, and that must read back.
    let reads_back = url.as_str() == text
        || (Format::Uri.is_match(url.as_str()) && Url::parse(url.as_str()).as_ref() == Ok(&url));
    if reads_back { Ok(url) } else { Err("its normal form is not a URI".into()) }
}

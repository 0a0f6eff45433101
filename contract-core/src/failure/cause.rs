//! What lies behind a failed request, for the code that acts on it or advises on it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    NoKey,
    NoBaseUrl,
    KeyInUrl,
    KeyOverPlainHttp,
    /// The provider refuses the key, quota, model or schema, whatever the prompt.
    AnyPrompt,
}

impl Cause {
    /// The way out, for those who call the library.
    pub fn advice(self) -> Option<&'static str> {
        match self {
            Self::NoKey => Some("call `api_key`"),
            Self::NoBaseUrl => Some("call `base_url`"),
            Self::KeyInUrl => Some("call `api_key` or `header`"),
            Self::KeyOverPlainHttp => Some("use https, or call `allow_plain_http`"),
            Self::AnyPrompt => None,
        }
    }
}

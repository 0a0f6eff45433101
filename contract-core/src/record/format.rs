//! The number that says how a stored document is laid out.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Is written as `N`, and read from nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FormatNumber<const N: u64>;

impl<const N: u64> FormatNumber<N> {
    /// Reads a document with a `format` key. In another format any other key may be at fault first, and the
    /// format is the fault to name.
    pub fn read<T: DeserializeOwned>(text: &str) -> Result<T, serde_json::Error> {
        #[derive(Deserialize)]
        struct Header {
            format: u64,
        }
        serde_json::from_str(text).map_err(|error| match serde_json::from_str(text) {
            Ok(Header { format }) if format != N => Self::unknown(format),
            _ => error,
        })
    }

    fn unknown<E: Error>(found: u64) -> E {
        let advice = if found > N { "; a later version wrote it, so upgrade" } else { "" };
        E::custom(format_args!(
            "format {found} is unknown: this version of contract-core reads format {N}{advice}"
        ))
    }
}

impl<const N: u64> Serialize for FormatNumber<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(N)
    }
}

impl<'de, const N: u64> Deserialize<'de> for FormatNumber<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let found = u64::deserialize(deserializer)?;
        if found == N { Ok(Self) } else { Err(Self::unknown(found)) }
    }
}

//! Bedrock's binary event frames.
//!
//! A frame is: its length, its headers' length and their checksum (4 bytes each), the headers, a payload, and
//! a checksum of all that.

use crate::json::{Fault, Pulled};

const PRELUDE: usize = 12;
const CHECKSUM: usize = 4;

pub(super) struct Frame<'a> {
    /// The event's name, or the exception's.
    pub name: &'a str,
    pub is_error: bool,
    pub payload: &'a [u8],
}

/// Takes one frame off the front of `bytes`, or gives `None` where it has not all come.
pub(super) fn next<'a>(bytes: &mut &'a [u8]) -> Pulled<Option<Frame<'a>>> {
    let Some(prelude) = bytes.get(..PRELUDE) else { return Ok(None) };
    let mut lengths = checked(prelude)?;
    let (length, headers_length) = (number(&mut lengths, 4)?, number(&mut lengths, 4)?);
    if length < PRELUDE + CHECKSUM {
        return Err(Fault::Value);
    }
    let Some(whole) = bytes.split_off(..length) else { return Ok(None) };
    let mut payload = &checked(whole)?[PRELUDE..];
    let mut headers = take(&mut payload, headers_length)?;
    let mut frame = Frame { name: "", is_error: false, payload };
    while !headers.is_empty() {
        match header(&mut headers)? {
            (b":event-type" | b":exception-type" | b":error-code", name) => {
                frame.name = str::from_utf8(name).map_err(|_| Fault::Value)?;
                frame.is_error |= frame.name.ends_with("Exception");
            }
            (b":message-type", kind) => frame.is_error |= kind != b"event",
            _ => {}
        }
    }
    Ok(Some(frame))
}

fn header<'a>(bytes: &mut &'a [u8]) -> Pulled<(&'a [u8], &'a [u8])> {
    let name_length = number(bytes, 1)?;
    let name = take(bytes, name_length)?;
    let value_length = match number(bytes, 1)? {
        0 | 1 => 0,                 // true, false
        2 => 1,                     // byte
        3 => 2,                     // short
        4 => 4,                     // integer
        5 | 8 => 8,                 // long, timestamp
        6 | 7 => number(bytes, 2)?, // bytes, string
        9 => 16,                    // UUID
        _ => return Err(Fault::Value),
    };
    Ok((name, take(bytes, value_length)?))
}

/// `bytes` without the checksum that ends them, if it is right.
fn checked(bytes: &[u8]) -> Pulled<&[u8]> {
    let (content, checksum) = bytes.split_last_chunk::<CHECKSUM>().ok_or(Fault::Value)?;
    if crc32fast::hash(content) == u32::from_be_bytes(*checksum) { Ok(content) } else { Err(Fault::Value) }
}

fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Pulled<&'a [u8]> {
    bytes.split_off(..count).ok_or(Fault::Value)
}

fn number(bytes: &mut &[u8], width: usize) -> Pulled<usize> {
    Ok(take(bytes, width)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

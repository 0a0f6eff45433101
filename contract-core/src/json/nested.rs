//! Reading a string that holds JSON, and so has an escaped quote every few bytes.

use super::Scanner;
use super::string::special_in;

/// Reads the string whose opening quote is at the cursor. `None` leaves it to [`Scanner::string`]: it has a
/// fault, or ends too near the end of the text.
///
/// Whole blocks are copied and then cut back, which is quicker than a call to copy each short run.
pub(super) fn quoted_json(scanner: &mut Scanner<'_>) -> Option<String> {
    let text = scanner.text;
    let mut rest = text.as_bytes().get(scanner.pos + 1..)?;
    let mut out = Vec::with_capacity(rest.len().min(1024));
    loop {
        let block = rest.first_chunk::<16>()?;
        let (first, second) = (special_in(block.first_chunk()?), special_in(block.last_chunk()?));
        let (plain, length) = (first + if first == 8 { second } else { 0 }, out.len());
        out.extend_from_slice(block);
        out.truncate(length + plain);
        rest = &rest[plain..];
        match rest {
            _ if plain == block.len() => {}
            [b'\\', b'"', after @ ..] => {
                out.push(b'"');
                rest = after;
            }
            [b'\\', ..] => {
                let mut escape = Scanner { text, pos: text.len() - rest.len() };
                out.extend_from_slice(escape.escape().ok()?.encode_utf8(&mut [0; 4]).as_bytes());
                rest = text.as_bytes().get(escape.pos..)?;
            }
            [b'"', after @ ..] => {
                scanner.pos = text.len() - after.len();
                return String::from_utf8(out).ok();
            }
            _ => return None,
        }
    }
}

//! Jumping over a value that will be read, and so checked, later.

use std::collections::BTreeMap;

use super::string::next_special;
use super::{Fault, Scanner};

/// Remembers where large containers end, so that tags which come last at every level cost linear time.
#[derive(Default)]
pub(crate) struct Lookahead {
    ends: BTreeMap<usize, usize>,
    open: Vec<usize>,
}

impl Lookahead {
    /// A smaller container is quicker to scan again than to look up.
    const WORTH_KEEPING: usize = 256;

    /// Moves past one value of at most `levels` levels. Only strings and brackets are looked at.
    #[inline]
    pub fn jump(&mut self, scanner: &mut Scanner<'_>, levels: usize) -> Result<(), Fault> {
        let first = scanner.peek();
        let (bytes, start) = (scanner.text.as_bytes(), scanner.pos);
        scanner.pos = match first {
            b'"' => string_end(bytes, start)?,
            b'{' | b'[' => self.container_end(bytes, start, levels)?,
            _ => {
                let length = bytes[start..].iter().position(|byte| matches!(byte, b',' | b'}' | b']'));
                start + length.ok_or(Fault::Value)?
            }
        };
        Ok(())
    }

    fn container_end(&mut self, bytes: &[u8], mut pos: usize, levels: usize) -> Result<usize, Fault> {
        if let Some(&end) = self.ends.get(&pos) {
            return Ok(end);
        }
        self.open.clear();
        loop {
            match bytes.get(pos).ok_or(Fault::Value)? {
                b'"' => pos = string_end(bytes, pos)?,
                b'{' | b'[' if self.open.len() == levels => return Err(Fault::Value),
                b'{' | b'[' => {
                    self.open.push(pos);
                    pos += 1;
                }
                b'}' | b']' => {
                    pos += 1;
                    let start = self.open.pop().ok_or(Fault::Value)?;
                    if pos - start >= Self::WORTH_KEEPING {
                        self.ends.insert(start, pos);
                    }
                    if self.open.is_empty() {
                        return Ok(pos);
                    }
                }
                _ => pos += 1,
            }
        }
    }
}

#[inline]
fn string_end(bytes: &[u8], quote: usize) -> Result<usize, Fault> {
    let mut pos = quote + 1;
    loop {
        pos = next_special(bytes, pos);
        match bytes.get(pos) {
            Some(b'"') => return Ok(pos + 1),
            Some(b'\\') => pos += 2,
            _ => return Err(Fault::OpenString),
        }
    }
}

//! Jumping over a value that will be read, and so checked, later.

use std::collections::BTreeMap;

use super::string::string_end;
use super::{Fault, Scanner};

/// Remembers where large containers end, so that tags which come last at every level cost linear time.
#[derive(Default)]
pub(crate) struct Lookahead(Option<Box<Containers>>);

#[derive(Default)]
struct Containers {
    ends: BTreeMap<usize, usize>,
    open: Vec<usize>,
}

impl Lookahead {
    /// Moves past one value of at most `levels` levels. Only strings and brackets are looked at.
    #[inline(always)]
    pub fn jump(&mut self, scanner: &mut Scanner<'_>, levels: usize) -> Result<(), Fault> {
        let first = scanner.peek();
        let (bytes, start) = (scanner.text.as_bytes(), scanner.pos);
        scanner.pos = match first {
            b'"' => string_end(bytes, start)?,
            b'{' | b'[' => self.0.get_or_insert_default().end_of(bytes, start, levels)?,
            _ => {
                let length = bytes[start..].iter().position(|byte| matches!(byte, b',' | b'}' | b']'));
                start + length.ok_or(Fault::Value)?
            }
        };
        Ok(())
    }
}

impl Containers {
    /// A smaller container is quicker to scan again than to look up.
    const WORTH_KEEPING: usize = 256;

    #[inline(never)]
    fn end_of(&mut self, bytes: &[u8], mut pos: usize, levels: usize) -> Result<usize, Fault> {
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

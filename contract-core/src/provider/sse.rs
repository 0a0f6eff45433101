//! Server-sent events.

use std::num::NonZeroUsize;

use sse_core::{SseDecoder, SseEvent};

use crate::json::{Fault, Pulled};

pub(super) struct Events {
    decoder: SseDecoder,
    /// The start of a character that the last chunk cut.
    cut_character: Vec<u8>,
    /// The start of what has come since the last event: Gemini sends errors there, outside any event.
    stray: Vec<u8>,
}

impl Events {
    const MOST_STRAY: usize = 16 << 10;

    /// The reader limits the whole body, so a single event needs no limit.
    pub fn new() -> Self {
        Self {
            decoder: SseDecoder::with_limit(NonZeroUsize::MAX),
            cut_character: Vec::new(),
            stray: Vec::new(),
        }
    }

    /// Calls `visit` with the name and data of each event that `chunk` completes.
    pub fn push(&mut self, chunk: &[u8], mut visit: impl FnMut(&str, &str) -> Pulled) -> Pulled {
        // The decoder would replace bytes that are not UTF-8, and so change the answer.
        let readable = self.readable_length(chunk);
        let mut rest = &chunk[..readable];
        let mut since_event = rest;
        while let Some(event) = self.decoder.next(&mut rest) {
            if let SseEvent::Message(message) = event.map_err(|_| Fault::Value)? {
                visit(&message.event, &message.data)?;
                self.stray.clear();
                since_event = rest;
            }
        }
        self.stray
            .extend_from_slice(&since_event[..since_event.len().min(Self::MOST_STRAY - self.stray.len())]);
        if readable == chunk.len() { Ok(()) } else { Err(Fault::Value) }
    }

    /// What stands after the last event.
    pub fn stray(&self) -> &[u8] {
        &self.stray
    }

    /// How much of `chunk` goes on as UTF-8.
    fn readable_length(&mut self, chunk: &[u8]) -> usize {
        let mut start = 0;
        while !self.cut_character.is_empty() && start < chunk.len() {
            self.cut_character.push(chunk[start]);
            match str::from_utf8(&self.cut_character) {
                Ok(_) => self.cut_character.clear(),
                Err(error) if error.error_len().is_some() => return start,
                Err(_) => {}
            }
            start += 1;
        }
        if let Err(error) = simdutf8::compat::from_utf8(&chunk[start..]) {
            let end = start + error.valid_up_to();
            if error.error_len().is_some() {
                return end;
            }
            self.cut_character.extend_from_slice(&chunk[end..]);
        }
        chunk.len()
    }
}

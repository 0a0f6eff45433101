//! A reply while it is being read: what every envelope fills in.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::errors::ProviderError;
use super::reply::{Completion, Ending, Reply, ToolCall};
use crate::failure::{Metadata, Usage};
use crate::json::{Limits, Pull, Pulled, check_document};

/// What a number in a usage object counts.
#[derive(Clone, Copy)]
pub(super) enum Tokens {
    Input,
    Output,
    /// A part of `Input`.
    Cached,
    /// A part of `Output`.
    Reasoning,
    /// Cached tokens that `Input` leaves out.
    CachedApart,
    /// Tokens written to the cache, which `Input` leaves out.
    CacheWrittenApart,
    /// Reasoning that `Output` leaves out.
    ReasoningApart,
    Total,
}

/// The parts of a tool call, or of one fragment of it.
#[derive(Default)]
pub(super) struct CallParts<'a> {
    pub id: Cow<'a, str>,
    pub name: Cow<'a, str>,
    pub arguments: Cow<'a, str>,
}

impl<'a> CallParts<'a> {
    /// Reads arguments that are JSON text in a string, or are JSON themselves.
    pub fn read_arguments(&mut self, json: &mut Pull<'a>) -> Pulled {
        match json.peek() {
            b'"' | b'n' => json.string(&mut self.arguments),
            _ => json.raw().map(|raw| self.arguments = raw.into()),
        }
    }

    /// Reads a member of a call, under any envelope's name for it. Other members are skipped.
    pub fn read(&mut self, json: &mut Pull<'a>, key: &str) -> Pulled {
        match key {
            "id" | "toolUseId" => json.string(&mut self.id),
            "name" => json.string(&mut self.name),
            "arguments" | "args" | "input" => self.read_arguments(json),
            _ => json.skip(),
        }
    }
}

#[derive(Default)]
pub(super) struct Draft {
    /// In a stream it only grows, so that its tail is the latest delta.
    pub text: String,
    /// The whole text, where a terminal event repeats it.
    pub final_text: Option<String>,
    pub refusal: Option<String>,
    pub calls: Vec<ToolCall>,
    /// The blocks of a stream whose text is not the answer.
    pub muted: BTreeSet<u64>,
    /// What a stream's first event had before its content.
    pub preamble: String,
    /// Whether a stream's terminal event has come.
    pub terminated: bool,
    pub metadata: Metadata,
    ending: Option<Ending>,
    /// Which of `calls` each block of a stream is.
    open_calls: BTreeMap<u64, usize>,
    tokens: Option<[u64; Tokens::Total as usize + 1]>,
}

impl Draft {
    #[inline]
    pub fn add_text(&mut self, text: Cow<'_, str>) {
        match text {
            Cow::Owned(text) if self.text.is_empty() => self.text = text,
            _ => self.text.push_str(&text),
        }
    }

    pub fn add_refusal(&mut self, words: &str) {
        self.refusal.get_or_insert_default().push_str(words);
    }

    pub fn add_call(&mut self, parts: CallParts<'_>) {
        self.reopen();
        // Copied, as an unescaped string may have much room to spare.
        self.calls.push(ToolCall::new(&*parts.id, &*parts.name, &*parts.arguments));
    }

    /// Starts a call whose arguments come later, as fragments of block `index`. An opening `{}` is a placeholder.
    pub fn open_call(&mut self, index: u64, mut parts: CallParts<'_>) {
        if parts.arguments.starts_with('{') && parts.arguments[1..].trim_start() == "}" {
            parts.arguments = "".into();
        }
        self.open_calls.insert(index, self.calls.len());
        self.add_call(parts);
    }

    pub fn call_at(&mut self, index: u64) -> Option<&mut ToolCall> {
        self.calls.get_mut(*self.open_calls.get(&index)?)
    }

    /// Adds a fragment to the call of block `index`. A block that is no call of ours has none.
    pub fn add_arguments(&mut self, index: u64, fragment: &str) {
        if let Some(call) = self.call_at(index).filter(|_| !fragment.is_empty()) {
            call.arguments.push_str(fragment);
            self.reopen();
        }
    }

    /// Calls that go on after a stream's terminal event need another, or they may have been cut.
    fn reopen(&mut self) {
        if self.terminated && !self.has_failed() {
            (self.terminated, self.ending) = (false, None);
        }
    }

    pub fn forget_calls(&mut self) {
        self.calls.clear();
        self.open_calls.clear();
    }

    #[inline]
    pub fn read_model(&mut self, json: &mut Pull<'_>) -> Pulled {
        read_once(&mut self.metadata.model, json)
    }

    #[inline]
    pub fn read_id(&mut self, json: &mut Pull<'_>) -> Pulled {
        read_once(&mut self.metadata.request_id, json)
    }

    /// Streams give running totals, so a later count replaces an earlier one.
    #[inline]
    pub fn read_tokens(&mut self, json: &mut Pull<'_>, kind: Tokens) -> Pulled {
        if let Some(count) = json.count()? {
            self.tokens.get_or_insert_default()[kind as usize] = count;
        }
        Ok(())
    }

    /// Reads an `error` member, which ends the reply unless it is `null`.
    pub fn read_error(&mut self, json: &mut Pull<'_>) -> Pulled {
        if !json.null() {
            self.fail(ProviderError::parse(json.raw()?.as_bytes()));
        }
        Ok(())
    }

    #[cold]
    pub fn fail(&mut self, error: ProviderError) {
        self.metadata.retry_after = error.retry_delay();
        self.metadata.request_id = self.metadata.request_id.take().or_else(|| error.request_id());
        if let Some(text) = error.failed_generation() {
            self.final_text = Some(text.to_owned());
        }
        self.abort(error.ending());
    }

    /// Ends the reply, whether or not a terminal event follows.
    pub fn abort(&mut self, ending: Ending) {
        self.terminated = true;
        self.end(ending);
    }

    /// The first bad ending stands: nothing that follows makes it a success, or hides its cause.
    pub fn end(&mut self, ending: Ending) {
        if !self.has_failed() {
            self.ending = Some(ending);
        }
    }

    /// Ends with what the provider's finish `value` means. An empty one says nothing.
    #[inline]
    pub fn finish_as(&mut self, value: &str, completion: Completion, explanation: &str) {
        match completion {
            _ if value.is_empty() => {}
            Completion::Completed | Completion::ToolCall => self.end(Ending::new(completion)),
            _ if explanation.is_empty() => self.end(Ending::new(completion).quoting(value)),
            _ => self.end(Ending::new(completion).quoting(format!("{value}: {explanation}"))),
        }
    }

    /// What it means that a caller's stop string ended the text, which it may have cut.
    pub fn after_stop_sequence(&self) -> Completion {
        // Asked once: a stream that said so again and again would have its text read each time.
        let is_whole = self.has_ended() || check_document(&self.text, &Limits::new()).is_ok();
        if is_whole { Completion::Completed } else { Completion::Truncated }
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    pub fn has_failed(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.completion.failure_kind().is_some())
    }

    /// Nothing that was read can be trusted to be whole.
    #[cold]
    pub fn break_off(&mut self, ending: Ending) {
        if !self.terminated {
            (self.ending, self.refusal) = (None, None);
        }
        self.abort(ending);
    }

    pub fn into_reply(mut self) -> Reply {
        use Completion::*;
        let mut ending = self.ending.unwrap_or_else(|| {
            Ending::because(TransportRetryable, "the body does not say how the reply ended")
        });
        match (ending.completion, self.refusal) {
            (Completed | ToolCall | Truncated | Unfinished | Blocked, Some(words)) => {
                ending = Ending::new(Refused).quoting(words)
            }
            (Completed, _) if !self.calls.is_empty() => ending.completion = ToolCall,
            (ToolCall, _) if self.calls.is_empty() => {
                ending = Ending::because(InvalidOutput, "the reply ends as a tool call, and holds none");
            }
            _ => {}
        }
        for (index, call) in self.calls.iter_mut().enumerate() {
            if call.id.is_empty() {
                call.id = format!("call_{index}");
            }
            // A tool without parameters is called with no arguments at all.
            if call.arguments.is_empty() && ending.completion == ToolCall {
                call.arguments.push_str("{}");
            }
        }
        self.metadata.usage = self.tokens.map(|counts| usage(|kind| counts[kind as usize]));
        Reply {
            ending,
            text: self.final_text.unwrap_or(self.text),
            calls: self.calls,
            metadata: self.metadata,
        }
    }
}

#[inline]
fn read_once(slot: &mut Option<String>, json: &mut Pull<'_>) -> Pulled {
    if slot.is_some() || json.peek() != b'"' {
        return json.skip();
    }
    let mut text = Cow::default();
    json.string(&mut text)?;
    *slot = (!text.is_empty()).then(|| text.into_owned());
    Ok(())
}

/// A count has at most 18 digits, so these sums cannot wrap.
fn usage(count: impl Fn(Tokens) -> u64) -> Usage {
    let input_tokens = count(Tokens::Input) + count(Tokens::CachedApart) + count(Tokens::CacheWrittenApart);
    let output_tokens = count(Tokens::Output) + count(Tokens::ReasoningApart);
    Usage {
        input_tokens,
        // Some chat servers count reasoning in the total alone.
        output_tokens: output_tokens.max(count(Tokens::Total).saturating_sub(input_tokens)),
        cached_input_tokens: count(Tokens::Cached) + count(Tokens::CachedApart),
        reasoning_tokens: count(Tokens::Reasoning) + count(Tokens::ReasoningApart),
    }
}

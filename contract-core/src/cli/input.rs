//! Users' files, as they really save them.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Error;
use crate::json::check_document;
use crate::{Limits, Record};

/// The most of a line or a document that is held. A reply has at most 64 MiB.
const LONGEST: u64 = 256 << 20;

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// How messages name a file.
pub(super) fn name_of(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

/// A second reader would find standard input empty, and take that for the truth.
pub(super) fn at_most_one_stdin(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Error> {
    match paths.into_iter().filter(|path| is_stdin(path.as_ref())).count() {
        0 | 1 => Ok(()),
        _ => Err(Error::new("only one file can be `-`, standard input")),
    }
}

fn open(path: &Path) -> Result<Box<dyn Read>, Error> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|cause| Error::io("read", path.display(), cause))?))
}

fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// A whole file. It may hold bytes that are not UTF-8.
pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    match decoded(open(path)?).take(LONGEST + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 > LONGEST => Err(Error::io("read", name_of(path), "it is over 256 MiB")),
        Ok(_) => Ok(bytes),
        Err(cause) => Err(Error::io("read", name_of(path), cause)),
    }
}

pub(super) fn read_text(path: &Path) -> Result<String, Error> {
    // UTF-16 without a mark is often valid UTF-8, with a zero beside each letter.
    let text = String::from_utf8(read_bytes(path)?).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| Error::io("read", name_of(path), NOT_TEXT))
}

const NOT_TEXT: &str = "it is neither UTF-8 nor UTF-16 with a byte-order mark";

/// A JSON Lines file, read a line at a time.
pub(super) struct Lines<'a> {
    name: String,
    reader: BufReader<Box<dyn Read + 'a>>,
    line: Vec<u8>,
    number: u64,
    bytes: u64,
    /// `None` where the command has no such choice for this file.
    skips_bad_lines: Option<bool>,
    torn_line: Option<u64>,
    skipped: u64,
    warnings: Vec<String>,
}

impl<'a> Lines<'a> {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self::new(name_of(path), open(path)?))
    }

    pub fn new(name: String, bytes: impl Read + 'a) -> Self {
        let reader = BufReader::with_capacity(1 << 16, Box::new(decoded(bytes)) as Box<dyn Read>);
        Self {
            name,
            reader,
            line: Vec::new(),
            number: 0,
            bytes: 0,
            skips_bad_lines: None,
            torn_line: None,
            skipped: 0,
            warnings: Vec::new(),
        }
    }

    pub fn skip_bad_lines(mut self, skip: bool) -> Self {
        self.skips_bad_lines = Some(skip);
        self
    }

    pub fn next_record(&mut self) -> Result<Option<Record>, Error> {
        self.next("record", Record::from_json)
    }

    /// The next line that is not blank. A torn last line is left out, with a warning.
    pub fn next<T>(
        &mut self,
        what: &str,
        parse: impl Fn(&str) -> serde_json::Result<T>,
    ) -> Result<Option<T>, Error> {
        let (mut more, skips) = (self.advance()?, self.skips_bad_lines == Some(true));
        while more {
            let (cause, cut_short) = match std::str::from_utf8(self.text()) {
                // serde would take a list for the fields in order.
                Ok(text) if text.starts_with('[') => {
                    ("expected one object a line (JSON Lines), and found a list".into(), false)
                }
                Ok(text) => match parse(text) {
                    Ok(value) => return Ok(Some(value)),
                    Err(_) if text.contains('\0') && text.contains('"') => (NOT_TEXT.into(), false),
                    // With one more digit, so that a cut after `-`, `.` or `e` is an early end too.
                    Err(error) => (
                        describe(&error, text),
                        parse(&format!("{text}0")).is_err_and(|it| it.is_eof()) || error.is_eof(),
                    ),
                },
                Err(error) => (NOT_TEXT.into(), error.error_len().is_none()),
            };
            let (number, place, bad) =
                (self.number, self.place(), self.error(format_args!("not a {what}: {cause}")));
            let cut_short = cut_short && self.text().starts_with(b"{");
            more = (cut_short || skips) && self.advance()?;
            if cut_short && !more {
                self.warnings.push(format!("{place}: the last line is torn (cut short), and is left out"));
                self.torn_line = Some(number);
            } else if skips {
                self.skipped += 1;
                self.warnings.extend((self.skipped <= 10).then(|| bad.to_string()));
            } else if self.skips_bad_lines.is_some() {
                return Err(Error::new(format_args!(
                    "{bad}. To go on without such lines, give --skip-bad-lines"
                )));
            } else {
                return Err(bad);
            }
        }
        Ok(None)
    }

    /// Moves to the next line that is not blank, if there is one.
    pub fn advance(&mut self) -> Result<bool, Error> {
        loop {
            self.line.clear();
            let read = (&mut self.reader).take(LONGEST + 1).read_until(b'\n', &mut self.line);
            let length = read.map_err(|cause| Error::io("read", &self.name, cause))? as u64;
            (self.number, self.bytes) = (self.number + 1, self.bytes + length);
            if length > LONGEST {
                return Err(self.error("the line is over 256 MiB"));
            }
            if length == 0 || !self.text().is_empty() {
                return Ok(length > 0);
            }
        }
    }

    /// The line that was read last.
    ///
    /// Files that were joined have a byte-order mark at the start of a line. A crash may leave zeros at the end
    /// of a file, and half a UTF-16 character is decoded as U+FFFD.
    pub fn text(&self) -> &[u8] {
        let line = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line);
        let line = line.strip_suffix("\u{fffd}".as_bytes()).unwrap_or(line);
        line[..line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)].trim_ascii()
    }

    /// How many bytes of UTF-8 have been read.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The number of the line that was read last.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The number of the last line, if it was left out as torn.
    pub fn torn_line(&self) -> Option<u64> {
        self.torn_line
    }

    /// The file and number of the line that was read last.
    pub fn place(&self) -> String {
        format!("{}:{}", self.name, self.number)
    }

    pub fn error(&self, message: impl fmt::Display) -> Error {
        Error::new(format_args!("{}: {message}", self.place()))
    }

    pub fn into_warnings(mut self) -> Vec<String> {
        if self.skipped > 0 {
            self.warnings.push(format!(
                "{}: left out {}",
                self.name,
                super::words::count(self.skipped, "bad line")
            ));
        }
        self.warnings
    }
}

/// What is wrong with a line. serde's "line 1" is left out, for it would be taken for a line of the file.
pub(super) fn describe(error: &serde_json::Error, text: &str) -> String {
    if let Some(cause) = syntax_cause(error, text) {
        let column = error.column();
        return format!(
            "{cause} (column {column}); each line must be one whole JSON object, and end in LF or CRLF"
        );
    }
    let message = error.to_string();
    let words = message.rsplit_once(" at line ").filter(|_| error.line() > 0).map(|(words, _)| words);
    super::words::excerpt(words.unwrap_or(&message), 400)
}

/// What is wrong with a whole file.
pub(super) fn describe_document(error: &serde_json::Error, text: &str) -> String {
    let place = |cause| format!("{cause} (line {}, column {})", error.line(), error.column());
    syntax_cause(error, text).map_or_else(|| error.to_string(), place)
}

/// The parse gate names a comment, a trailing comma or a fence, where serde only says what it expected.
fn syntax_cause(error: &serde_json::Error, text: &str) -> Option<Cow<'static, str>> {
    if error.is_data() { None } else { check_document(text, &Limits::new()).err().map(|cause| cause.message) }
}

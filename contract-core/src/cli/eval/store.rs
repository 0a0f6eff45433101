//! The record file of an evaluation, which must survive a kill at any moment.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use fs4::{FileExt, TryLockError};

use crate::Record;
use crate::cli::Error;
use crate::cli::input::{Lines, is_stdin};
use crate::run::open_records;

/// What becomes of a record that is already in the file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Kept,
    /// Its run will be made again.
    Dropped,
}

pub(super) struct Store {
    path: PathBuf,
    file: File,
    /// The file that was replaced stays locked, for an `eval` that opened it just before.
    _replaced: Option<File>,
}

impl Store {
    /// Locks the file, shows each record to `judge`, and leaves whole lines of UTF-8 to add to. Where `judge`
    /// objects or a bad line stops it, the file is not touched. A bad line that is skipped stays in it.
    pub fn open(
        path: &Path,
        skip_bad_lines: bool,
        warnings: &mut Vec<String>,
        mut judge: impl FnMut(&Record) -> Result<Fate, String>,
    ) -> Result<Self, Error> {
        let failed = |cause| Error::io("write", path.display(), cause);
        if is_stdin(path) || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::new("--records must name a file, which is read again to resume"));
        }
        let file = open_records(path).map_err(failed)?;
        lock(&file).map_err(failed)?;

        let mut lines = Lines::new(path.display().to_string(), &file).skip_bad_lines(skip_bad_lines);
        let (mut dropped, mut has_records) = (Vec::new(), false);
        while let Some(record) = lines.next_record()? {
            has_records = true;
            if judge(&record).map_err(|why| lines.error(why))? == Fate::Dropped {
                dropped.push(lines.number());
            }
        }
        dropped.extend(lines.torn_line());
        let (decoded, left_out) = (lines.bytes(), lines.into_warnings());
        let is_whole = dropped.is_empty() && is_plain(&file, decoded).map_err(failed)?;
        if !left_out.is_empty() && !has_records && !starts_as_record(&file).map_err(failed)? {
            return Err(Error::new(format_args!("{}:1: not a record", path.display())));
        }
        warnings.extend(left_out);
        let path = path.to_owned();
        Ok(if is_whole {
            Self { path, file, _replaced: None }
        } else {
            Self { file: rewrite(&path, &file, &dropped)?, path, _replaced: Some(file) }
        })
    }

    /// One write for each line, and then to the disk: a run has been paid for.
    pub fn add(&mut self, record: &Record) -> Result<(), Error> {
        let mut write = || {
            let mut line = serde_json::to_vec(record)?;
            line.push(b'\n');
            self.file.write_all(&line)?;
            self.file.sync_data()
        };
        write().map_err(|cause: io::Error| Error::io("write", self.path.display(), cause))
    }
}

fn lock(file: &File) -> io::Result<()> {
    FileExt::try_lock(file).map_err(|error| match error {
        TryLockError::WouldBlock => io::Error::other("another `eval` is writing to it"),
        TryLockError::Error(cause) => cause,
    })
}

fn bytes_at(mut file: &File, place: SeekFrom, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(place)?;
    file.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether a line of UTF-8 can follow: decoding changed nothing, and the last line has its end.
fn is_plain(file: &File, decoded: u64) -> io::Result<bool> {
    let length = file.metadata()?.len();
    Ok(length == decoded
        && (length == 0 || bytes_at(file, SeekFrom::End(-1), 1)? == b"\n" && starts_as_record(file)?))
}

/// Tells a torn first record, which may go, from some other file that was named by mistake.
fn starts_as_record(file: &File) -> io::Result<bool> {
    const START: &[u8] = br#"{"format":1,"#;
    Ok(START.starts_with(&bytes_at(file, SeekFrom::Start(0), START.len() as u64)?))
}

/// Copies all but the `dropped` lines to a new file, which takes the old one's place only when it is whole.
fn rewrite(path: &Path, mut old: &File, dropped: &[u64]) -> Result<File, Error> {
    let failed = |cause: io::Error| Error::io("rewrite", path.display(), cause);
    let real = path.canonicalize().map_err(failed)?;
    let new = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real)).map_err(failed)?;
    old.rewind().map_err(failed)?;
    let (mut lines, mut out) = (Lines::new(path.display().to_string(), old), BufWriter::new(new));
    while lines.advance()? {
        if dropped.binary_search(&lines.number()).is_err() {
            out.write_all(lines.text()).and_then(|()| out.write_all(b"\n")).map_err(failed)?;
        }
    }
    let replace = || {
        let new = out.into_inner()?;
        new.as_file().set_permissions(old.metadata()?.permissions())?;
        new.as_file().sync_all()?;
        lock(new.as_file())?;
        Ok(new.persist(&real)?)
    };
    replace().map_err(failed)
}

//! Where records go.

use std::fmt;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::record::Record;

/// Takes the record of each run. A closure `Fn(&Record) -> io::Result<()>` is one.
pub trait Sink: Send + Sync {
    /// Stores one record. It may block, and is called from many threads at once.
    fn write(&self, record: &Record) -> io::Result<()>;
}

impl<F: Fn(&Record) -> io::Result<()> + Send + Sync> Sink for F {
    fn write(&self, record: &Record) -> io::Result<()> {
        self(record)
    }
}

/// Writes each record as one whole line, and flushes it. Clones share the writer.
///
/// ```no_run
/// let sink = contract_core::JsonLines::append("records.jsonl")?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone)]
pub struct JsonLines(Arc<Mutex<Lines>>);

struct Lines {
    writer: Box<dyn Write + Send>,
    /// Whether the last line may lack its end. It is then closed first, so that it spoils only itself.
    torn: bool,
}

impl JsonLines {
    /// Writes to `writer`.
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        Self::after(writer, false)
    }

    /// Appends to the file at `path`. On Unix, a file that it creates is for its owner alone.
    pub fn append(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut file = open_records(path.as_ref())?;
        let mut last = [b'\n'];
        if file.metadata()?.len() > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        Ok(Self::after(file, last != [b'\n']))
    }

    fn after(writer: impl Write + Send + 'static, torn: bool) -> Self {
        Self(Arc::new(Mutex::new(Lines { writer: Box::new(writer), torn })))
    }
}

impl Sink for JsonLines {
    fn write(&self, record: &Record) -> io::Result<()> {
        let mut line = vec![b'\n'];
        serde_json::to_writer(&mut line, record)?;
        line.push(b'\n');
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let was_torn = std::mem::replace(&mut lines.torn, true);
        // One call, so that processes which append to the same file do not interleave either.
        lines.writer.write_all(&line[usize::from(!was_torn)..])?;
        lines.torn = false;
        lines.writer.flush()
    }
}

impl fmt::Debug for JsonLines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JsonLines").finish_non_exhaustive()
    }
}

/// Opens a record file to read and add to. Records hold replies, so a new one is for its owner alone.
pub(crate) fn open_records(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).append(true).create(true).open(path)
}

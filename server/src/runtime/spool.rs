//! Holding long answers until their clients have read them.
//!
//! A large room's scene is tens of megabytes, and a slow client takes minutes over it. So a long answer waits in a
//! temporary file, which has no name and goes when its last reader does. If the disk has no space, it waits in memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use axum::body::Bytes;
use parking_lot::Mutex;
use springroom_protocol::{Code, Refusal};

use super::budget::{Budget, Claim};

/// An answer of up to this many bytes stays in memory, and is not counted.
const SHORT: usize = 1 << 20;
/// The bytes that each reader of a long answer has in memory at once.
pub const CHUNK: usize = 64 << 10;

pub struct Spool {
    folder: PathBuf,
    disk: Budget,
    memory: Budget,
    /// The bytes of each that downloads leave free. A download can be asked for again, but a member who cannot be sent a
    /// message loses their connection.
    for_messages: Spare,
    shared: Mutex<Vec<Shared>>,
}

/// A long message that may be sent again, and where it waits for as long as it has a reader.
struct Shared {
    message: Weak<Vec<u8>>,
    answer: Weak<LongAnswer>,
}

#[derive(Clone, Copy, Default)]
struct Spare {
    disk: u64,
    memory: u64,
}

/// A finished answer. Clones share its bytes.
#[derive(Debug, Clone)]
pub enum Spooled {
    Short(Bytes),
    Long(Arc<LongAnswer>),
}

#[derive(Debug)]
pub struct LongAnswer {
    medium: Medium,
    claim: Claim,
}

#[derive(Debug)]
enum Medium {
    File(Mutex<File>),
    Memory(Vec<u8>),
}

/// What an answer is written to.
pub struct Sink<'a> {
    spool: &'a Spool,
    on_disk: bool,
    /// The bytes of the budget that it must leave free.
    spare: u64,
    buffer: Vec<u8>,
    long: Option<LongAnswer>,
}

impl Spool {
    /// Long answers may take `disk` bytes in `folder` between them, and `memory` bytes beyond that.
    pub fn new(folder: PathBuf, disk: u64, memory: u64) -> Self {
        let for_messages = Spare { disk: disk / 4, memory: memory / 4 };
        Self { folder, disk: Budget::new(disk), memory: Budget::new(memory), for_messages, shared: Mutex::default() }
    }

    /// Keeps the download that `write` writes. It is called again if the disk turns out to have no space. This blocks.
    pub fn keep(&self, write: impl Fn(&mut Sink) -> io::Result<()>) -> Result<Spooled, Refusal> {
        self.keep_leaving(self.for_messages, write)
    }

    /// As [`Self::keep`], for a message to a room's members.
    pub fn keep_message(&self, write: impl Fn(&mut Sink) -> io::Result<()>) -> Result<Spooled, Refusal> {
        self.keep_leaving(Spare::default(), write)
    }

    /// As [`Self::keep_message`], but all who are sent this same `message` share one copy, whenever they are sent it.
    pub fn keep_shared(&self, message: &Arc<Vec<u8>>) -> Result<Spooled, Refusal> {
        let is_same = |shared: &&Shared| shared.message.as_ptr() == Arc::as_ptr(message);
        if let Some(answer) = self.shared.lock().iter().filter(is_same).find_map(|shared| shared.answer.upgrade()) {
            return Ok(Spooled::Long(answer));
        }
        let spooled = self.keep_message(|sink| message.chunks(CHUNK).try_for_each(|chunk| sink.write_all(chunk)))?;
        if let Spooled::Long(answer) = &spooled {
            let mut shared = self.shared.lock();
            shared.retain(|shared| shared.answer.strong_count() > 0);
            shared.push(Shared { message: Arc::downgrade(message), answer: Arc::downgrade(answer) });
        }
        Ok(spooled)
    }

    fn keep_leaving(&self, spare: Spare, write: impl Fn(&mut Sink) -> io::Result<()>) -> Result<Spooled, Refusal> {
        let attempt = |on_disk| {
            let spare = if on_disk { spare.disk } else { spare.memory };
            let mut sink = Sink { spool: self, on_disk, spare, buffer: Vec::new(), long: None };
            write(&mut sink)?;
            sink.finish()
        };
        attempt(true).or_else(|_| attempt(false)).map_err(|_| {
            Code::TooFast.because(
                "the server is busy sending other large scenes (--max-download-disk, --max-download-memory); \
                 try again shortly",
            )
        })
    }

    pub fn keep_bytes(&self, bytes: &[u8]) -> Result<Spooled, Refusal> {
        self.keep(|sink| bytes.chunks(CHUNK).try_for_each(|chunk| sink.write_all(chunk)))
    }
}

impl Sink<'_> {
    /// Moves the buffer's bytes to the long answer.
    fn spill(&mut self) -> io::Result<()> {
        let Spool { folder, disk, memory, .. } = self.spool;
        let long = match &mut self.long {
            Some(long) => long,
            none if self.on_disk => {
                let medium = Medium::File(tempfile::tempfile_in(folder)?.into());
                none.insert(LongAnswer { medium, claim: disk.claim() })
            }
            none => none.insert(LongAnswer { medium: Medium::Memory(Vec::new()), claim: memory.claim() }),
        };
        if !long.claim.grow_leaving(self.buffer.len() as u64, self.spare) {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        match &mut long.medium {
            Medium::File(file) => {
                check_free_space(file.get_mut())?;
                file.get_mut().write_all(&self.buffer)?;
            }
            Medium::Memory(bytes) => bytes.extend_from_slice(&self.buffer),
        }
        self.buffer.clear();
        Ok(())
    }

    fn finish(mut self) -> io::Result<Spooled> {
        if self.long.is_some() {
            self.spill()?;
        }
        Ok(self.long.map_or_else(|| Spooled::Short(self.buffer.into()), |long| Spooled::Long(long.into())))
    }
}

/// Fails if the disk is nearly full, since what is left is for saving rooms.
#[cfg(target_os = "linux")]
fn check_free_space(file: &File) -> io::Result<()> {
    const KEPT_FREE: u64 = 256 << 20;
    let disk = rustix::fs::fstatvfs(file)?;
    if disk.f_bavail.saturating_mul(disk.f_frsize) < KEPT_FREE {
        Err(io::ErrorKind::StorageFull.into())
    } else {
        Ok(())
    }
}

#[cfg(not(target_os = "linux"))]
fn check_free_space(_: &File) -> io::Result<()> {
    Ok(())
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() > SHORT { self.spill() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Spooled {
    pub fn length(&self) -> usize {
        match self {
            Self::Short(bytes) => bytes.len(),
            Self::Long(long) => long.length() as usize,
        }
    }

    /// As [`LongAnswer::chunks`].
    pub fn chunks(self) -> Box<dyn Iterator<Item = io::Result<Bytes>> + Send> {
        match self {
            Self::Short(bytes) => {
                let starts = (0..bytes.len()).step_by(CHUNK);
                Box::new(starts.map(move |start| Ok(bytes.slice(start..bytes.len().min(start + CHUNK)))))
            }
            Self::Long(long) => Box::new(long.chunks()),
        }
    }
}

impl LongAnswer {
    pub fn length(&self) -> u64 {
        self.claim.bytes()
    }

    /// Its bytes in order, each read when it is asked for.
    pub fn chunks(self: Arc<Self>) -> impl Iterator<Item = io::Result<Bytes>> + Send {
        (0..self.length()).step_by(CHUNK).map(move |start| {
            let length = (self.length() - start).min(CHUNK as u64) as usize;
            match &self.medium {
                Medium::Memory(bytes) => Ok(Bytes::copy_from_slice(&bytes[start as usize..][..length])),
                Medium::File(file) => {
                    let (mut file, mut chunk) = (file.lock(), vec![0; length]);
                    file.seek(SeekFrom::Start(start))?;
                    file.read_exact(&mut chunk).map(|()| chunk.into())
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_answers_take_the_disk_then_memory_and_then_are_refused_until_one_is_read() {
        let bytes: Vec<_> = (0..2 * SHORT + 7).map(|n| (n % 251) as u8).collect();
        let folder = tempfile::tempdir().unwrap();
        let spool = Spool::new(folder.path().into(), 3 * SHORT as u64, 3 * SHORT as u64);
        let keep = |spool: &Spool| match spool.keep_bytes(&bytes).unwrap() {
            Spooled::Long(long) => long,
            Spooled::Short(_) => panic!("it is long"),
        };
        let [first, second] = [keep(&spool), keep(&spool)];
        assert!(matches!((&first.medium, &second.medium), (Medium::File(_), Medium::Memory(_))));
        assert!(spool.keep_bytes(&bytes).unwrap_err().message.contains("--max-download-disk"));
        assert!(matches!(spool.keep_bytes(&bytes[..SHORT]), Ok(Spooled::Short(_))));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);

        for long in [first, second] {
            assert!(long.chunks().flat_map(Result::unwrap).eq(bytes.iter().copied()));
        }
        assert!(matches!(keep(&spool).medium, Medium::File(_)));
        let unwritable = Spool::new(folder.path().join("missing"), u64::MAX, u64::MAX);
        assert!(matches!(keep(&unwritable).medium, Medium::Memory(_)));
    }

    #[test]
    fn a_message_that_is_sent_again_takes_no_more_space_and_goes_with_its_last_reader() {
        let (message, folder) = (Arc::new(vec![0; 2 * SHORT]), tempfile::tempdir().unwrap());
        let spool = Spool::new(folder.path().into(), 3 * SHORT as u64, 0);
        let readers = [(); 5].map(|()| spool.keep_shared(&message).unwrap());
        let another = Arc::new(vec![0; 2 * SHORT]);
        assert!(spool.keep_shared(&another).is_err());
        drop(readers);
        assert!(spool.keep_shared(&another).is_ok());
    }

    #[test]
    fn downloads_leave_a_quarter_for_messages() {
        let (bytes, folder) = (vec![0; 2 * SHORT], tempfile::tempdir().unwrap());
        let spool = Spool::new(folder.path().into(), 8 * SHORT as u64, 8 * SHORT as u64);
        let downloads: Vec<_> = std::iter::from_fn(|| spool.keep_bytes(&bytes).ok()).collect();
        let messages: Vec<_> = std::iter::from_fn(|| spool.keep_message(|sink| sink.write_all(&bytes)).ok()).collect();
        assert_eq!((downloads.len(), messages.len()), (6, 2));
    }
}

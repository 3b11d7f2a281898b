//! Bounds on what requests may add to the store.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use springroom_protocol::{Code, Refusal};
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::timeout;

use super::{Store, StoreError};
use crate::security::rate_limit::AddressRate;

/// The rates count whole units of this many bytes, which also covers what the rows of a small room take.
const UNIT: u64 = 1024;
/// A write that hangs holds up the next for no longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// How much may be stored, in bytes.
#[derive(Debug, Clone, Copy)]
pub struct StorageLimits {
    /// In the whole store. Nothing new is taken beyond nine tenths of it, which leaves the rest for edits.
    pub total: u64,
    /// In the library.
    pub library: u64,
    /// In one room's named versions.
    pub versions: u64,
    /// In what one address adds in a minute.
    pub new: u64,
    /// Makes literals end in `..`, so that fields can be added.
    #[doc(hidden)]
    pub __more: (),
}

impl StorageLimits {
    pub const DEFAULT: Self =
        Self { total: 16 << 30, library: 1 << 30, versions: 256 << 20, new: 128 << 20, __more: () };

    fn for_new_things(&self) -> u64 {
        self.total / 10 * 9
    }
}

/// Whose rate an addition counts against: an address, or nobody's if it comes from the operator.
#[derive(Debug, Clone, Copy)]
pub struct Payer(pub Option<IpAddr>);

/// What is added.
#[derive(Clone, Copy)]
pub enum Addition<'a> {
    /// Rooms, or a class.
    Rooms,
    VersionOf(&'a str),
    LibraryScene,
}

/// Hold it until the addition is stored, so that the next is checked against what is there.
#[must_use]
pub struct Grant<'a> {
    _turn: Option<MutexGuard<'a, ()>>,
}

pub struct Quota {
    store: Arc<Store>,
    limits: StorageLimits,
    /// The last measurement, and what has been granted since.
    stored: AtomicU64,
    granting: Mutex<()>,
    new_rooms: AddressRate,
    new_bytes: AddressRate,
}

impl Quota {
    /// `new_rooms` may come from one address in a minute.
    pub fn new(store: Arc<Store>, limits: StorageLimits, new_rooms: u32) -> Self {
        let units = (limits.new / UNIT).try_into().unwrap_or(u32::MAX);
        Self {
            store,
            limits,
            stored: 0.into(),
            granting: Mutex::default(),
            new_rooms: AddressRate::new(new_rooms, "new rooms", "--max-new-rooms"),
            new_bytes: AddressRate::new(units, "KiB of new scenes", "--max-new-bytes"),
        }
    }

    /// Counts an attempt to make a room, a class or a library scene.
    pub fn count_creation(&self, address: IpAddr) -> Result<(), Refusal> {
        self.new_rooms.check(address)
    }

    /// Counts `bytes` against the payer's rate. [`Self::grant`] does this too.
    pub fn count_bytes(&self, Payer(address): Payer, bytes: u64) -> Result<(), Refusal> {
        let units = bytes.div_ceil(UNIT).try_into().unwrap_or(u32::MAX);
        address.map_or(Ok(()), |address| self.new_bytes.check_many(address, units))
    }

    /// Finds out how many bytes are stored.
    pub async fn measure(&self) -> Result<u64, StoreError> {
        let stored = self.store.stored_bytes(self.limits.total / 2).await?;
        self.stored.store(stored, Relaxed);
        Ok(stored)
    }

    /// Why rooms may take no edits, if they may not.
    pub fn refusal_of_edits(&self) -> Option<Refusal> {
        (self.stored.load(Relaxed) > self.limits.total).then(|| self.full())
    }

    fn full(&self) -> Refusal {
        Code::Limit.because(format!(
            "the server is full: it may store {} bytes (--max-stored-bytes); deleting rooms, classes or versions makes space",
            self.limits.total
        ))
    }

    /// Allows `bytes` more to be stored, or names the limit that they would pass.
    pub async fn grant(&self, payer: Payer, addition: Addition<'_>, bytes: usize) -> Result<Grant<'_>, Refusal> {
        let (bytes, StorageLimits { library, versions, .. }) = (bytes as u64, self.limits);
        let grant = Grant { _turn: timeout(LONGEST_WAIT, self.granting.lock()).await.ok() };
        // Measuring a shared store can take long, so that is left to the background.
        let stored = if self.store.leases().is_some() { self.stored.load(Relaxed) } else { self.measure().await? };
        if stored.saturating_add(bytes) > self.limits.for_new_things() {
            return Err(self.full());
        }
        match addition {
            Addition::VersionOf(room) if self.store.version_bytes(room).await? + bytes > versions => {
                return Err(Code::Limit.because(format!(
                    "a room's named versions may take {versions} bytes (--max-version-bytes); a host can delete some"
                )));
            }
            Addition::LibraryScene if self.store.library_bytes().await? + bytes > library => {
                return Err(Code::Limit.because(format!(
                    "the library is full: it may hold {library} bytes (--max-library-bytes); deleting scenes makes space"
                )));
            }
            _ => {}
        }
        self.count_bytes(payer, bytes)?;
        self.stored.fetch_add(bytes, Relaxed);
        Ok(grant)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_school_of_a_thousand_gets_in_at_once_but_huge_forks_do_not() {
        let folder = tempfile::tempdir().unwrap();
        let quota = Quota::new(Store::open(folder.path()).await.unwrap().into(), StorageLimits::DEFAULT, 2000);
        let [school, forker] = [1, 2].map(|n| IpAddr::from([192, 0, 2, n]));
        for _ in 0..1000 {
            quota.count_creation(school).unwrap();
            drop(quota.grant(Payer(Some(school)), Addition::Rooms, 100 << 10).await.unwrap());
        }
        let fork = async |payer| quota.grant(payer, Addition::Rooms, 100 << 20).await.map(drop);
        fork(Payer(Some(forker))).await.unwrap();
        assert_eq!(fork(Payer(Some(forker))).await.unwrap_err().code, Code::TooFast);
        fork(Payer(None)).await.unwrap();
    }
}

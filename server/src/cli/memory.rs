//! Giving freed memory back to the system.

use std::time::Duration;

const INTERVAL: Duration = Duration::from_secs(1);

/// The allocator returns free pages only in the course of later calls, and a server that has gone quiet makes none.
pub fn keep_giving_back() -> std::io::Result<()> {
    let give_back = || loop {
        std::thread::sleep(INTERVAL);
        // A thread that has never allocated has no heap, and then nothing would be collected.
        drop(std::hint::black_box(Box::new(0_u8)));
        mimalloc::collect(true);
    };
    std::thread::Builder::new().name("give-back".into()).spawn::<_, ()>(give_back).map(drop)
}

//! `springroom backup`.

use std::path::PathBuf;

use clap::Args;
use tokio_util::sync::CancellationToken;

use super::CliResult;
use super::process::stop_signal;
use super::storage::data_folder;
use crate::store;

#[derive(Args)]
pub struct Backup {
    /// A new folder. To restore from it, serve with it as --data
    folder: PathBuf,
    /// The data folder to copy [default: the user's data folder]
    #[arg(long, env = "SPRINGROOM_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Backup {
    pub fn execute(self) -> CliResult {
        let data = data_folder(self.data.as_ref())?;
        let runtime = tokio::runtime::Runtime::new()?;
        let signal = runtime.block_on(async { stop_signal() })?;
        let stop = CancellationToken::new();
        let backup = store::back_up(&data, &self.folder, stop.clone());
        runtime.spawn(async move {
            signal.await;
            stop.cancel();
            eprintln!("Stopping the backup.");
        });
        runtime.block_on(backup)?;
        eprintln!("Copied {} to {}.", data.display(), self.folder.display());
        Ok(())
    }
}

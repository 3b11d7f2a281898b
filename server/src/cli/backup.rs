//! `springroom backup`.

use std::path::PathBuf;

use clap::Args;

use super::CliResult;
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
        tokio::runtime::Runtime::new()?.block_on(store::back_up(&data, &self.folder))?;
        eprintln!("Copied {} to {}.", data.display(), self.folder.display());
        Ok(())
    }
}

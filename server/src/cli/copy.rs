//! `springroom copy`.

use std::path::PathBuf;

use clap::Args;

use super::storage::data_folder;
use super::{CliResult, print};
use crate::store::Store;

#[derive(Args)]
pub struct Copy {
    /// The data folder to copy. Its server must be stopped [default: the user's data folder]
    #[arg(long, env = "SPRINGROOM_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// The PostgreSQL database to add it to
    #[arg(long, env = "SPRINGROOM_DATABASE", value_name = "URL", hide_env_values = true)]
    database: String,
}

impl Copy {
    pub fn execute(self) -> CliResult {
        let folder = data_folder(self.data.as_ref())?;
        if !folder.join(Store::FILE).is_file() {
            return Err(format!("{} has no {}; check --data", folder.display(), Store::FILE).into());
        }
        tokio::runtime::Runtime::new()?.block_on(async {
            let from = Store::open(&folder).await?;
            let to = Store::connect(&self.database, Store::LEASE).await?;
            let copied = from.copy_into(&to).await;
            tokio::join!(from.close(), to.close());
            print(copied?.into_iter().map(|(table, rows)| format!("{table}: {rows}\n")).collect::<String>())
        })
    }
}

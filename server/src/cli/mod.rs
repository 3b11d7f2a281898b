//! The command line. Bad input and a blow-up exit with 1, and bad usage with 2.

mod backup;
mod copy;
mod demos;
mod guards;
mod limits;
mod logging;
mod machine;
mod progress;
mod run;
mod scenes;
mod serve;
mod storage;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Build and play with one mass-and-spring system together, live, in a browser.
#[derive(Parser)]
#[command(name = "springroom", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Action {
    /// Serve rooms. This is what happens when no command is given
    Serve(Box<serve::Serve>),
    /// Step a scene with no server, and write the result as .xsp, or samples of its motion as CSV
    Run(run::Run),
    /// Copy the data folder, even while a server is using it
    Backup(backup::Backup),
    /// List the bundled scenes, or print one as .xsp
    Demos(demos::Demos),
    /// Copy a data folder into a PostgreSQL database
    Copy(copy::Copy),
}

/// Each error says in full what went wrong, and is printed as it is.
type Outcome = Result<(), Box<dyn Error>>;

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.action.unwrap_or(Action::Serve(cli.serve.into())) {
        Action::Serve(serve) => serve.execute(),
        Action::Run(run) => run.execute(),
        Action::Backup(backup) => backup.execute(),
        Action::Demos(demos) => demos.execute(),
        Action::Copy(copy) => copy.execute(),
    };
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Writes to standard output. A reader that has had enough, as `head` does, is no error.
fn print(text: impl AsRef<[u8]>) -> Outcome {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}").into())
        }
        _ => Ok(()),
    }
}

//! `springroom serve`.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use futures_util::future::OptionFuture;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use springroom_protocol::{Limits, Scene};

use super::desktop::{Entrance, browser};
use super::limits::{ServerLimits, SpaceLimits};
use super::listen::Listen;
use super::logging::Logging;
use super::machine::MachineSettings;
use super::play::PlayFlags;
use super::process::{end_of_input, hang_up_signal, raise_open_file_limit, stop_signal};
use super::scenes::Scenes;
use super::security::SecurityFlags;
use super::storage::Storage;
use super::{CliResult, print};
use crate::config::{Config, Origin};
use crate::runtime::{IDLE_THREAD, detach};
use crate::server::Server;
use crate::store::{OpenError, Retention, Store};

/// A day, which keeps the sums of times far from overflowing.
const LONGEST_WAIT: u64 = 86_400;
/// Longer than a server takes to stop.
const FOLDER_WAIT: Duration = Duration::from_secs(15);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    scenes: Scenes,
    #[command(flatten)]
    listen: Listen,
    /// Open the browser, as a double click does. If a server is using the data folder already, show that one
    #[arg(long, env = "SPRINGROOM_OPEN", value_parser = clap::builder::BoolishValueParser::new())]
    open: bool,
    /// Stop when standard input ends, so that a server never outlives the program that started it with a pipe
    #[arg(long, env = "SPRINGROOM_STOP_WITH_STDIN", value_parser = clap::builder::BoolishValueParser::new())]
    stop_with_stdin: bool,
    #[command(flatten)]
    storage: Storage,
    /// The address in share links, if users reach the server through a proxy
    #[arg(long, env = "SPRINGROOM_PUBLIC_URL", value_name = "URL")]
    public_url: Option<Origin>,
    /// How long a room stays loaded, and running, after its last member or request
    #[arg(long, env = "SPRINGROOM_UNLOAD_AFTER", value_name = "SECONDS",
          default_value_t = Config::DEFAULT.unload_after.as_secs(), value_parser = value_parser!(u64).range(..=LONGEST_WAIT))]
    unload_after: u64,
    /// How often sockets are pinged, and how long a new one has to say hello
    #[arg(long, env = "SPRINGROOM_PING_EVERY", value_name = "SECONDS",
          default_value_t = Config::DEFAULT.ping_every.as_secs(), value_parser = value_parser!(u64).range(1..=LONGEST_WAIT))]
    ping_every: u64,
    /// How far back each room's timeline reaches
    #[arg(long, env = "SPRINGROOM_HISTORY", value_name = "SECONDS", default_value_t = Config::DEFAULT.history.span.as_secs())]
    history: u64,
    /// The most that one room's timeline may take up in the store
    #[arg(long, env = "SPRINGROOM_HISTORY_BYTES", value_name = "N", default_value_t = Config::DEFAULT.history.bytes)]
    history_bytes: u64,
    /// Named versions in a room, beyond which only a host can add more
    #[arg(long, env = "SPRINGROOM_MAX_VERSIONS", value_name = "N", default_value_t = Config::DEFAULT.most_versions)]
    max_versions: usize,
    /// Pupils in a class
    #[arg(long, env = "SPRINGROOM_MAX_PUPILS", value_name = "N", default_value_t = Config::DEFAULT.most_pupils)]
    max_pupils: usize,
    /// Answers and requests for help a minute from one pupil
    #[arg(long, env = "SPRINGROOM_MAX_ANSWER_RATE", value_name = "N", default_value_t = Config::DEFAULT.answer_rate)]
    max_answer_rate: u32,
    /// Wrong class codes a minute from one address
    #[arg(long, env = "SPRINGROOM_MAX_WRONG_CODES", value_name = "N", default_value_t = Config::DEFAULT.wrong_codes)]
    max_wrong_codes: u32,
    /// New rooms, classes and library scenes a minute from one address. Pupils' rooms count too
    #[arg(long, env = "SPRINGROOM_MAX_NEW_ROOMS", value_name = "N", default_value_t = Config::DEFAULT.new_rooms)]
    max_new_rooms: u32,
    #[command(flatten)]
    logging: Logging,
    #[command(flatten)]
    machine: MachineSettings,
    #[command(flatten)]
    limits: ServerLimits,
    #[command(flatten)]
    space: SpaceLimits,
    #[command(flatten)]
    security: SecurityFlags,
    #[command(flatten)]
    play: PlayFlags,
}

/// Adds the name of the file that a room was opened from to its link. The page offers to save it under the same name.
fn naming_file(link: &str, name: &str) -> String {
    link.replacen('#', &format!("?file={}#", utf8_percent_encode(name, ESCAPED)), 1)
}

fn print_addresses(entrance: &Entrance, room: Option<&str>) -> CliResult {
    print(format!("{}\n{}", entrance.origin, room.map(|link| format!("{link}\n")).unwrap_or_default()))
}

/// What a start that opens the browser finds in its data folder.
enum Found {
    /// With what to call it.
    Store(Box<Store>, String),
    Server(Entrance),
}

impl Serve {
    pub fn execute(mut self, is_double_click: bool) -> CliResult {
        self.open |= is_double_click;
        self.logging.start();
        super::memory::keep_giving_back()?;
        raise_open_file_limit();
        let runtime =
            tokio::runtime::Builder::new_multi_thread().enable_all().thread_keep_alive(IDLE_THREAD).build()?;
        let result = runtime.block_on(self.serve(is_double_click));
        // A solver step that is still under way has nothing to save.
        runtime.shutdown_background();
        result
    }

    async fn serve(self, is_double_click: bool) -> CliResult {
        let config = self.config();
        let notify = |text: &str| self.logging.notify(text);
        let opened = self.scenes.file(&config.limits, notify)?;
        let gallery = self.scenes.gallery(&config.limits, notify)?;
        let (listener, (store, place)) = if self.open {
            // The store comes first, so that of two double clicks the one that serves also gets the usual port.
            match self.open_store_or_find_server().await? {
                Found::Store(store, place) => (self.listen.bind_or_next_free(notify).await?, (*store, place)),
                Found::Server(entrance) => return self.show_running(&entrance, opened).await,
            }
        } else {
            (self.listen.bind().await?, self.storage.open().await?)
        };
        let folder = store.folder().map(Path::to_owned);
        // An operator who has said where the server is reached has the last word on that.
        let has_owner = !self.listen.is_chosen()
            && !self.storage.is_shared()
            && config.public_url.is_none()
            && config.trusted_proxies.is_empty();
        let mut server = Server::new(listener, Arc::new(store), gallery, config)?;
        let owner = has_owner.then(|| server.add_owner());
        let entrance =
            Entrance { origin: server.origin().to_string(), owner_key: owner.as_ref().map(|it| it.key().into()) };
        // The server is of use without the file, as on a full disk, where it must start so that things can be deleted.
        let published = folder.and_then(|folder| {
            let warn = |error: &_| tracing::warn!(%error, "a second start will not find this server");
            entrance.publish(&folder).inspect_err(warn).ok()
        });

        // Before the address is printed, since whoever reads that may signal at once.
        let (signal, hang_up) = (stop_signal()?, is_double_click.then(hang_up_signal).transpose()?);
        let input_ended = self.stop_with_stdin.then(end_of_input).transpose()?;
        let stop = async {
            tokio::select! {
                () = signal => {}
                Some(()) = OptionFuture::from(hang_up) => {}
                Some(()) = OptionFuture::from(input_ended) => {}
                Some(()) = OptionFuture::from(owner.as_ref().map(|owner| owner.stop.cancelled())) => {}
            }
            // A start from now on waits for the data folder.
            drop(published);
        };
        let room = match opened {
            Some((name, scene)) => Some(naming_file(&server.open(scene).await?, &name)),
            None => None,
        };
        self.announce(&entrance, room.as_deref(), &place, server.network_origin())?;
        if self.open {
            let link = entrance.link(room.as_deref());
            detach(async move { browser::open(&link).await.inspect_err(|error| tracing::warn!("{error}")) });
        }
        server.serve(stop).await;
        Ok(())
    }

    fn announce(&self, entrance: &Entrance, room: Option<&str>, place: &str, network: Option<Origin>) -> CliResult {
        print_addresses(entrance, room)?;
        let notify = |text: &str| self.logging.notify(text);
        let next = match room {
            _ if self.open => "Springroom is opening in your browser",
            Some(_) => "Open the second address in a browser",
            None => "Open that address in a browser",
        };
        notify(&format!("{next}. Rooms are kept in {place}."));
        let others = match network {
            Some(origin) => format!("Other devices can use {origin}."),
            None if entrance.owner_key.is_some() && self.logging.is_on_terminal() => {
                format!("To let other devices in from the page, open {} on this computer.", entrance.link(None))
            }
            None => "To let other devices in, add --listen 0.0.0.0:8080.".into(),
        };
        notify(&format!("{others} Ctrl-C stops the server."));
        Ok(())
    }

    /// Waits for a server on the same data folder that is still starting or stopping.
    async fn open_store_or_find_server(&self) -> Result<Found, Box<dyn Error>> {
        let deadline = Instant::now() + FOLDER_WAIT;
        loop {
            let error = match self.storage.open().await {
                Ok((store, place)) => return Ok(Found::Store(store.into(), place)),
                Err(error) => error,
            };
            // The running server would not list a folder that this start was given.
            match error.downcast_ref() {
                Some(OpenError::InUse(folder)) if !self.scenes.is_given_folder() && Instant::now() < deadline => {
                    if let Some(entrance) = Entrance::find(folder) {
                        return Ok(Found::Server(entrance));
                    }
                }
                _ => return Err(error),
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    async fn show_running(&self, entrance: &Entrance, opened: Option<(String, Scene)>) -> CliResult {
        let room = match opened {
            Some((name, scene)) => Some(naming_file(&entrance.open(&scene).await?, &name)),
            None => None,
        };
        print_addresses(entrance, room.as_deref())?;
        self.logging.notify("Springroom is running already, and is opening in your browser.");
        Ok(browser::open(&entrance.link(room.as_deref())).await?)
    }

    fn config(&self) -> Config {
        Config {
            limits: Limits::from(&self.limits),
            public_url: self.public_url.clone(),
            advertise: self.storage.advertise.clone(),
            unload_after: Duration::from_secs(self.unload_after),
            ping_every: Duration::from_secs(self.ping_every),
            history: Retention { span: Duration::from_secs(self.history), bytes: self.history_bytes },
            most_versions: self.max_versions,
            most_pupils: self.max_pupils,
            answer_rate: self.max_answer_rate,
            wrong_codes: self.max_wrong_codes,
            new_rooms: self.max_new_rooms,
            machine: Some(self.machine.machine()),
            ..self.play.added_to(self.space.added_to(Config::from(&self.security)))
        }
    }
}

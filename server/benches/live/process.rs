//! A server in a process of its own, and what it costs.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::json;
use springroom_protocol::http::NewRoom;
use springroom_protocol::{Scene, xsp};
use springroom_tests::answer;
use tempfile::TempDir;

/// The processor time, the kernel's included, in a `stat` file of `/proc`. Linux counts it in hundredths of a second.
pub fn processor_time(stat: &str) -> Duration {
    let stat = fs::read_to_string(stat).expect("this benchmark needs Linux");
    let fields = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    Duration::from_millis(10 * fields.map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>())
}

pub struct Process {
    child: Child,
    /// Its host and port.
    pub address: String,
    pub http: reqwest::Client,
    _folder: TempDir,
}

impl Process {
    /// `command` must print its address first. It runs in `folder`.
    pub fn start(command: &mut Command, folder: TempDir) -> Self {
        let mut child = command.current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let address = lines.next().expect("the server did not start").unwrap().replace("http://", "");
        std::thread::spawn(|| lines.count());
        Self { child, address, http: reqwest::Client::builder().no_proxy().build().unwrap(), _folder: folder }
    }

    pub fn springroom() -> Self {
        Self::springroom_with(&[])
    }

    /// Its data is under the target folder, which unlike the temporary one is sure to be on a real disk.
    pub fn springroom_with(flags: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_springroom"));
        command.args(["--listen", "127.0.0.1:0", "--data", "."]).args(flags).stderr(Stdio::null());
        Self::start(&mut command, TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn time(&self) -> Duration {
        processor_time(&format!("/proc/{}/stat", self.child.id()))
    }

    /// The most memory that it has had resident, in megabytes.
    pub fn peak_memory(&self) -> f64 {
        self.megabytes("VmHWM:")
    }

    pub fn reset_peak_memory(&self) {
        fs::write(format!("/proc/{}/clear_refs", self.child.id()), "5").unwrap();
    }

    /// The memory that it has resident now, in megabytes.
    pub fn memory(&self) -> f64 {
        self.megabytes("VmRSS:")
    }

    fn megabytes(&self, field: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kibibytes = status.split_once(field).unwrap().1.split_whitespace().next().unwrap();
        kibibytes.parse::<f64>().unwrap() * 1024.0 / 1e6
    }

    pub async fn room(&self, scene: &Scene) -> NewRoom {
        answer(self.http.post(format!("http://{}/api/v1/rooms", self.address)).body(xsp::write(scene))).await
    }

    pub fn url(&self, scheme: &str, room: &NewRoom, route: &str) -> String {
        format!("{scheme}://{}/api/v1/rooms/{}{route}", self.address, room.id)
    }

    /// Gives each of `rooms` a command that has nothing but its type.
    pub async fn order(&self, rooms: &[NewRoom], kind: &str) {
        for room in rooms {
            let post = self.http.post(self.url("http", room, "/commands")).bearer_auth(&room.keys.edit);
            answer::<serde_json::Value>(post.json(&json!([{"type": kind}]))).await;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

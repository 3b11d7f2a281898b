//! The scenes that the home page offers: those of the operator's folders, and the bundled ones.

mod folder;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use folder::Folder;
use parking_lot::Mutex;
use springroom_protocol::http::Demo;
use springroom_protocol::{Code, Limits, Refusal, Scene, excerpt, xsp};

use crate::runtime::off_thread;

/// The scenes on the home page. A clone is cheap.
#[derive(Debug, Clone)]
pub struct Gallery {
    bundled: Arc<BTreeMap<String, Arc<Scene>>>,
    folders: Vec<Arc<Mutex<Folder>>>,
}

impl Gallery {
    /// The scenes that come with Springroom.
    pub fn bundled() -> Self {
        let parse = |text: &str| xsp::parse(text, &Limits::DEFAULT).expect("the tests read every bundled scene").scene;
        let bundled = springroom_demos::all().map(|(name, text)| (name, Arc::new(parse(&text)))).collect();
        Self { bundled: Arc::new(bundled), folders: Vec::new() }
    }

    /// Adds the `.xsp` and `.xsp.gz` files that `folder` holds, now or later, each in place of any scene of its name. A
    /// file that cannot be read is logged, and left out. Returns how many scenes it has now.
    pub fn add_folder(&mut self, folder: &Path, limits: &Limits) -> io::Result<usize> {
        let mut folder = Folder::open(folder, *limits)?;
        let count = folder.list().len();
        self.folders.push(Arc::new(Mutex::new(folder)));
        Ok(count)
    }

    /// By group, the operator's own first, and within a group by name. It may read the disk.
    pub(crate) fn list(&self) -> Vec<Demo> {
        let bundled = self.bundled.iter().map(|(name, scene)| describe(name, scene));
        let all = bundled.chain(self.folders.iter().flat_map(|folder| folder.lock().list()));
        let mut demos: Vec<_> = BTreeMap::from_iter(all.map(|demo| (demo.name.clone(), demo))).into_values().collect();
        demos.sort_by_cached_key(|demo| {
            (springroom_demos::GROUPS.iter().position(|&known| known == demo.group), demo.group.clone())
        });
        demos
    }

    pub(crate) async fn scene(&self, name: &str) -> Result<Arc<Scene>, Refusal> {
        let folders = self.folders.clone();
        let wanted = name.to_owned();
        let own = off_thread(move || folders.iter().rev().find_map(|folder| folder.lock().scene(&wanted))).await;
        own.or_else(|| self.bundled.get(name).cloned()).ok_or_else(|| {
            Code::NotFound.because(format!("there is no demo `{}`; GET /api/v1/demos lists them", excerpt(name)))
        })
    }
}

fn describe(name: &str, scene: &Scene) -> Demo {
    let settings = scene.settings();
    Demo {
        name: name.into(),
        title: if settings.title.is_empty() { name } else { &settings.title }.into(),
        description: settings.description.clone(),
        group: settings.group.clone(),
        file: None,
    }
}

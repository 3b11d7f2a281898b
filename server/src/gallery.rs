//! The scenes that the home page offers: the bundled ones, and those of the operator's folder.

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use springroom_protocol::http::Demo;
use springroom_protocol::{Code, Limits, Refusal, Scene, excerpt, xsp};

use crate::scene_file;

/// The heading for scenes that name none, as those in an XSpringies folder do.
const UNGROUPED: &str = "More scenes";

#[derive(Debug, Clone)]
pub struct Gallery {
    scenes: Vec<(String, Arc<Scene>)>,
}

impl Gallery {
    pub fn bundled() -> Self {
        let parse = |text: &str| xsp::parse(text, &Limits::DEFAULT).expect("the tests read every bundled scene").scene;
        Self { scenes: springroom_demos::all().map(|(name, text)| (name, Arc::new(parse(&text)))).collect() }
    }

    /// Adds the `.xsp` and `.xsp.gz` files in `folder`, each in place of any bundled scene of its name. A file that
    /// cannot be read is reported on standard error, and left out.
    pub fn add_folder(&mut self, folder: &Path, limits: &Limits) -> io::Result<()> {
        let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        for path in paths {
            let Some(name) = scene_name(&path) else { continue };
            match scene_file::read(&path, limits) {
                Ok(file) => {
                    self.scenes.retain(|(known, _)| *known != name);
                    self.scenes.push((name, Arc::new(file.scene)));
                }
                Err(error) => eprintln!("{error}"),
            }
        }
        Ok(())
    }

    /// By group, and within a group by name.
    pub fn list(&self) -> impl Iterator<Item = Demo> {
        let mut scenes: Vec<_> = self.scenes.iter().collect();
        scenes.sort_by_key(|(name, scene)| {
            let group = &scene.settings().group;
            (springroom_demos::GROUPS.iter().position(|known| known == group).unwrap_or(usize::MAX), group, name)
        });
        scenes.into_iter().map(|(name, scene)| {
            let settings = scene.settings();
            let title = if settings.title.is_empty() { name } else { &settings.title };
            Demo {
                name: name.clone(),
                title: title.clone(),
                description: settings.description.clone(),
                group: if settings.group.is_empty() { UNGROUPED } else { &settings.group }.to_owned(),
            }
        })
    }

    pub fn scene(&self, name: &str) -> Result<Arc<Scene>, Refusal> {
        let found = self.scenes.iter().find(|(known, _)| known == name).map(|(_, scene)| scene.clone());
        found.ok_or_else(|| {
            Code::NotFound.because(format!("there is no demo `{}`; GET /api/v1/demos lists them", excerpt(name)))
        })
    }
}

/// The file's name without `.xsp` or `.xsp.gz`, if it has either.
fn scene_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();
    let ending = [".xsp", ".xsp.gz"].into_iter().find(|ending| name.to_ascii_lowercase().ends_with(ending))?;
    Some(name[..name.len() - ending.len()].to_owned())
}

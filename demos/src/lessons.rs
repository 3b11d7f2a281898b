//! The lessons under `lessons/`. Each is a folder with a `lesson.json`, whose `guide` and scenes are the names of files.

use serde_json::Value;

#[derive(rust_embed::Embed)]
#[folder = "lessons/"]
struct Files;

fn text_of(folder: &str, file: &str) -> Option<String> {
    Files::get(&format!("{folder}/{file}")).map(|file| String::from_utf8_lossy(&file.data).into_owned())
}

/// The lesson called `name` as one file. A scene that is not in its folder is taken from the gallery.
///
/// # Panics
///
/// If its `lesson.json` is not JSON, or names a file that is missing. The tests read every lesson.
pub fn lesson(name: &str) -> Option<String> {
    let mut lesson: Value =
        serde_json::from_str(&text_of(name, "lesson.json")?).unwrap_or_else(|error| panic!("{name}: {error}"));
    let include = |field: Option<&mut Value>| {
        if let Some(Value::String(file)) = field {
            let text = text_of(name, file).or_else(|| crate::get(file.strip_suffix(".xsp")?));
            *file = text.unwrap_or_else(|| panic!("{name} has no file {file}"));
        }
    };
    include(lesson.get_mut("guide"));
    lesson["pages"].as_array_mut().into_iter().flatten().for_each(|page| include(page.get_mut("scene")));
    Some(lesson.to_string())
}

/// Every lesson's name and text, in the order of their names.
pub fn lessons() -> impl Iterator<Item = (String, String)> {
    let mut names: Vec<_> =
        Files::iter().filter_map(|path| Some(path.strip_suffix("/lesson.json")?.to_owned())).collect();
    names.sort();
    names.into_iter().filter_map(|name| lesson(&name).map(|text| (name, text)))
}

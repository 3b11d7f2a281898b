//! Any bytes are either refused, or give a scene or a lesson that comes back the same when it is written and read.

use springroom_protocol::{CheckedLesson, LessonFile, Limits, xsp};

const LIMITS: Limits = Limits { masses: 200, links: 400, scene_bytes: 1 << 18, ..Limits::DEFAULT };

/// Returns whether the bytes were a scene or a lesson.
pub fn fuzz_reader(bytes: &[u8]) -> bool {
    read_scene(bytes) | read_lesson(bytes)
}

fn read_lesson(bytes: &[u8]) -> bool {
    let file = match LessonFile::read(bytes, &LIMITS) {
        Ok(file) => file,
        Err(error) => {
            assert!((1..2000).contains(&error.message.chars().count()), "an error is short: {error}");
            return false;
        }
    };
    let CheckedLesson { lesson, hidden, .. } = file.into();
    assert_eq!(hidden.len(), lesson.pages.len());
    let json = serde_json::to_string(&lesson).unwrap();
    assert_eq!(LessonFile::parse(&json, &LIMITS).unwrap_or_else(|error| panic!("{error}\n{json}")).lesson, lesson);
    true
}

fn read_scene(bytes: &[u8]) -> bool {
    let file = match xsp::read(bytes, &LIMITS) {
        Ok(file) => file,
        Err(error) => {
            assert!((1..2000).contains(&error.to_string().chars().count()), "an error is short: {error}");
            return false;
        }
    };
    assert!(file.scene.objects().all(|object| file.line_of(object.id()).is_some()));
    let written = xsp::write(&file.scene);
    let again = xsp::parse(&written, &LIMITS).unwrap_or_else(|error| panic!("{error}\n{written}"));
    assert_eq!(again.warnings, [], "{written}");
    assert_eq!(xsp::write(&again.scene), written);
    // Only `.xsp` renumbers.
    let ids = file.scene.objects().map(|object| object.id().0);
    if ids.eq(1..=file.scene.size() as u64) {
        assert_eq!(again.scene, file.scene);
    }
    let json = serde_json::to_string(&file.scene).unwrap();
    let from_json = xsp::parse(&json, &LIMITS).unwrap_or_else(|error| panic!("{error}\n{json}")).scene;
    assert_eq!(from_json, file.scene);
    // Comparing scenes leaves these out.
    assert_eq!(from_json.warm_starts(), file.scene.warm_starts());
    true
}

//! The size of frames, from a real room on a virtual clock.

use std::path::PathBuf;

use springroom_protocol::{Scene, xsp};
use springroom_tests::Harness;

const SECONDS: usize = 20;

/// The bytes in all frames but the key frame, and how many times a mass was in another place than in the frame before.
fn measure(scene: &Scene) -> [usize; 2] {
    let mut harness = Harness::new(&xsp::write(scene));
    let watcher = harness.join("Watcher");
    harness.ticks(2);
    harness.simple_command(watcher, "play");
    let first = harness[watcher].frame_bytes;
    let mut moves = 0;
    for _ in 0..SECONDS * 60 {
        let before: Vec<_> = harness[watcher].decoder.positions().collect();
        harness.ticks(1);
        moves += harness[watcher].decoder.positions().zip(before).filter(|(now, before)| now != before).count();
    }
    [harness[watcher].frame_bytes - first, moves]
}

fn show(name: &str, scenes: impl Iterator<Item = Scene>) {
    let sizes: Vec<_> = scenes.map(|scene| measure(&scene)).collect();
    let [bytes, moves] = [0, 1].map(|which| sizes.iter().map(|size| size[which]).sum::<usize>() as f64);
    println!("{name}: {:.2} bytes a moving mass, over {SECONDS} seconds of {} scenes", bytes / moves, sizes.len());
}

pub fn report(files: &[PathBuf]) {
    if files.is_empty() {
        show("the gallery", springroom_demos::all().map(|(_, text)| springroom_tests::scene(&text)));
        show("a cloth of 10,000 masses", [crate::scenes::cloth(100)].into_iter());
    } else {
        show("the files", files.iter().map(crate::read));
    }
}

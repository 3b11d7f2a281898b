//! Pictures of a scene, with the browser's look. One [`Drawing`] says what is in it, and is written as SVG, or painted as
//! a PNG or as a frame of a GIF.

mod animation;
mod backdrops;
mod bodies;
mod colour_table;
mod course;
mod drawing;
mod figure;
mod framing;
mod lab;
mod labels;
mod landscape;
mod links;
mod masses;
mod palette;
mod pen;
mod raster;
mod solids;
mod strain;
mod svg;
mod view;

pub use animation::{Animation, FRAMES_A_SECOND};
use drawing::{Drawing, Style};
pub use framing::{Crop, Framing};
use labels::Labels;
use springroom_protocol::Scene;
use view::{Bounds, View};

/// The most pixels along either side.
pub const LONGEST_SIDE: u32 = 2048;
/// A thumbnail's lines are as thick as suits this many pixels.
const THUMBNAIL_WIDTH: u32 = 440;

/// What a picture shows, and its size in pixels.
#[derive(Clone, Copy)]
pub struct Layout {
    pub crop: Crop,
    pub width: u32,
    /// Without one, the picture has the shape of what it shows.
    pub height: Option<u32>,
}

impl Layout {
    fn view(self, scene: &Scene) -> View {
        let mut framing = Framing::default();
        framing.add(scene);
        framing.views(self)[0]
    }
}

/// A small SVG picture that shows on light and on dark, and fills a frame of any size. It holds no text.
pub fn thumbnail(scene: &Scene) -> String {
    let bounds = Bounds { bottom: 0.0, ..Bounds::world(scene.settings()) };
    svg::write(&Drawing::of(scene, View::new(bounds, THUMBNAIL_WIDTH), Style::Thumbnail), None)
}

/// A full SVG picture, with names and notes, and the scene's title and description for screen readers.
pub fn svg(scene: &Scene, layout: Layout) -> String {
    let (view, settings) = (layout.view(scene), scene.settings());
    let labels = Labels::of(&Style::Still.pen(scene, view));
    let page = svg::Page { title: &settings.title, description: &settings.description, labels };
    svg::write(&Drawing::of(scene, view, Style::Still), Some(page))
}

pub fn png(scene: &Scene, layout: Layout) -> Vec<u8> {
    let (pixmap, _) = raster::paint(&Drawing::of(scene, layout.view(scene), Style::Still));
    pixmap.encode_png().expect("a vector takes any bytes")
}

#[cfg(test)]
mod tests {
    use springroom_protocol::{Limits, xsp};

    use super::*;

    #[test]
    fn a_thumbnail_does_not_grow_with_the_ground() {
        let length = |count: usize| {
            let link = |id| format!("spng {id} 1 2 1 1 10\n+spng {id} style ground\n");
            let links = String::from_iter((1..=count).map(link));
            let text = format!("+format 3\nmass 1 9 90 0 0 -1 1\nmass 2 99 50 0 0 -1 1\n{links}");
            thumbnail(&xsp::parse(&text, &Limits::DEFAULT).unwrap().scene).len()
        };
        assert_eq!(length(9000), length(3000));
    }
}

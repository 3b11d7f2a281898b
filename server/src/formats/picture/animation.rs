//! Frames of a scene as an animated GIF that loops. Each frame after the first holds only the pixels that changed.

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use springroom_protocol::Scene;

use super::colour_table::{ColourTable, TRANSPARENT};
use super::drawing::{Drawing, Style};
use super::raster;
use super::view::View;

/// How long a frame lasts, in hundredths of a second, which is a GIF's unit.
const DELAY: u16 = 4;
pub const FRAMES_A_SECOND: f64 = 100.0 / DELAY as f64;
/// Rows are compared so many pixels at a time.
const BLOCK: usize = 32;
/// What it costs to lay out an object, and to compare and compress a pixel, in painted pixels.
const OBJECT_COST: f64 = 100.0;
const PIXEL_COST: f64 = 2.0;

pub struct Animation {
    width: usize,
    height: usize,
    colours: ColourTable,
    /// The last frame as it was painted, and the entry of the colour table that each of its pixels shows.
    painted: Vec<u8>,
    shown: Vec<u8>,
    /// Compressed already. They wait here because the colour table goes before them, and is complete only at the end.
    frames: Vec<Frame<'static>>,
    bytes: usize,
}

/// The pixels of a frame that are not transparent.
#[derive(Clone, Copy)]
struct Changed {
    left: usize,
    right: usize,
    top: usize,
    bottom: usize,
}

impl Animation {
    pub fn new(pixels: [u32; 2]) -> Self {
        let [width, height] = pixels.map(|side| side as usize);
        let (painted, shown) = (vec![0; 4 * width * height], vec![TRANSPARENT; width * height]);
        Self { width, height, colours: ColourTable::new(), painted, shown, frames: Vec::new(), bytes: 0 }
    }

    /// About how long the file is so far.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Shows the last frame for the time of one more.
    pub fn hold(&mut self) {
        if let Some(last) = self.frames.last_mut() {
            last.delay = last.delay.saturating_add(DELAY);
        }
    }

    /// Adds a frame, and returns about how many pixels that took painting.
    pub fn add(&mut self, scene: &Scene, view: View) -> f64 {
        let (pixmap, cost) = raster::paint(&Drawing::of(scene, view, Style::Moving));
        self.add_pixels(pixmap.take());
        cost + OBJECT_COST * scene.size() as f64 + PIXEL_COST * self.shown.len() as f64
    }

    /// `rgba` is opaque.
    fn add_pixels(&mut self, rgba: Vec<u8>) {
        let mut indices = vec![TRANSPARENT; self.shown.len()];
        let mut changed: Option<Changed> = None;
        for y in 0..self.height {
            let Some((left, right)) = self.compare_row(y, &rgba, &mut indices) else { continue };
            let so_far = changed.unwrap_or(Changed { left, right, top: y, bottom: y });
            changed =
                Some(Changed { left: so_far.left.min(left), right: so_far.right.max(right), bottom: y + 1, ..so_far });
        }
        self.painted = rgba;
        let Some(Changed { left, right, top, bottom }) = changed else { return self.hold() };
        let rows = Vec::from_iter((top..bottom).map(|y| &indices[y * self.width..][left..right]));
        let mut frame = Frame {
            delay: DELAY,
            dispose: DisposalMethod::Keep,
            transparent: Some(TRANSPARENT),
            left: left as u16,
            top: top as u16,
            width: (right - left) as u16,
            height: (bottom - top) as u16,
            buffer: rows.concat().into(),
            ..Frame::default()
        };
        frame.make_lzw_pre_encoded();
        frame.buffer.to_mut().shrink_to_fit();
        self.bytes += frame.buffer.len();
        self.frames.push(frame);
    }

    /// Sets the `indices` of the pixels that changed in row `y`. Returns the x of the first, and that after the last.
    fn compare_row(&mut self, y: usize, rgba: &[u8], indices: &mut [u8]) -> Option<(usize, usize)> {
        let (start, end) = (y * self.width, (y + 1) * self.width);
        let mut changed = None;
        let mut at = start;
        while at < end {
            let block = 4 * at..4 * end.min(at + BLOCK);
            if rgba[block.clone()] == self.painted[block.clone()] {
                at += BLOCK;
                continue;
            }
            while at < block.end / 4 {
                let run = at..at + run_length(&rgba[4 * at..4 * end]);
                let bytes = 4 * run.start..4 * run.end;
                at = run.end;
                if rgba[bytes.clone()] == self.painted[bytes.clone()] {
                    continue;
                }
                let index =
                    self.colours.index([rgba[bytes.start], rgba[bytes.start + 1], rgba[bytes.start + 2]], run.len());
                // A run is written from its first change to its last, since one colour compresses better than two.
                let shown = &mut self.shown[run.clone()];
                let Some(first) = shown.iter().position(|&shown| shown != index) else { continue };
                let last = shown.iter().rposition(|&shown| shown != index).unwrap_or(first);
                shown[first..=last].fill(index);
                indices[run.start + first..=run.start + last].fill(index);
                let left = changed.map_or(run.start + first - start, |(left, _)| left);
                changed = Some((left, run.start + last + 1 - start));
            }
        }
        changed
    }

    pub fn finish(self) -> Vec<u8> {
        let write = || {
            let mut encoder = Encoder::new(Vec::new(), self.width as u16, self.height as u16, self.colours.bytes())?;
            encoder.set_repeat(Repeat::Infinite)?;
            self.frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
            encoder.into_inner()
        };
        write().expect("the frames fit the table, and a vector takes any bytes")
    }
}

/// How many pixels at the start of `rgba` are the same. They are if those bytes equal themselves a pixel further on.
fn run_length(rgba: &[u8]) -> usize {
    let mut length = 4;
    for stride in [4 * BLOCK, 16, 4] {
        while length + stride <= rgba.len() && rgba[length - 4..length - 4 + stride] == rgba[length..length + stride] {
            length += stride;
        }
    }
    length / 4
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stripes, with a square at `x` whose colour is its own.
    fn picture(x: usize, colour: [u8; 3]) -> Vec<u8> {
        let pixel = |at: usize| {
            let [red, green, blue] = match (at % 101, at / 101) {
                (column, 10..30) if (x..x + 20).contains(&column) => colour,
                (column, row) => [40 * (row / 8) as u8, 200, 100 * (column / 37) as u8],
            };
            [red, green, blue, 255]
        };
        (0..101 * 40).flat_map(pixel).collect()
    }

    #[test]
    fn frames_hold_only_what_changed_and_decode_to_the_same_pixels_even_in_a_colour_that_comes_late() {
        let (red, blue) = ([255, 0, 0], [0, 0, 255]);
        let pictures = [picture(5, red), picture(8, red), picture(8, red), picture(81, blue), picture(0, blue)];
        let mut animation = Animation::new([101, 40]);
        pictures.iter().for_each(|rgba| animation.add_pixels(rgba.clone()));

        let bytes = animation.finish();
        let mut decoder = gif::Decoder::new(&bytes[..]).unwrap();
        let table = decoder.global_palette().unwrap().to_vec();
        let (mut screen, mut shown, mut shapes) = (vec![255; 4 * 101 * 40], Vec::new(), Vec::new());
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
            for (at, &index) in frame.buffer.iter().enumerate().filter(|(_, index)| **index != TRANSPARENT) {
                let place = 4 * (101 * (top + at / width) + left + at % width);
                screen[place..place + 3].copy_from_slice(&table[3 * usize::from(index)..][..3]);
            }
            shown.extend(std::iter::repeat_n(screen.clone(), usize::from(frame.delay / DELAY)));
            shapes.push([frame.left, frame.width, frame.height]);
        }
        assert!(shown == pictures);
        assert_eq!(shapes, [[0, 101, 40], [5, 23, 20], [8, 93, 20], [0, 101, 20]]);
    }
}

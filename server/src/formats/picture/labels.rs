//! Notes, and the names of masses and links. Only a full SVG picture has them, since the server has no font to paint.

use springroom_protocol::{LinkStyle, Note, Shape};

use super::figure::{Figure, Outline, Rgb, blend, paint};
use super::pen::Pen;

/// The most notes to write, and the most names.
const MOST: usize = 200;
/// A note's measures are the browser's, from `canvas/draw-notes.js`. Lengths are multiples of the font's size.
const SIZES_IN_WORLD: f64 = 48.0;
const NOTE_WIDTH: f64 = 14.0;
const PADDING: f64 = 0.55;
const LINE: f64 = 1.3;
/// A generous mean width of a letter. The viewer's font is unknown.
const LETTER: f64 = 0.56;

const YELLOW: Rgb = 0xf5c518;
const INK: Rgb = 0x232842;
const INK_ON_DARK: Rgb = 0xeef0f8;

/// One line of text.
pub struct Text {
    /// Its left end or its middle, on the baseline.
    pub at: [f64; 2],
    pub is_centred: bool,
    pub colour: Rgb,
    pub words: String,
}

#[derive(Default)]
pub struct Labels {
    pub font_size: f64,
    /// The paper behind each note.
    pub slips: Vec<Figure>,
    pub texts: Vec<Text>,
}

/// Breaks `text` at spaces, and within any word that is longer than a line.
fn wrap(text: &str) -> Vec<String> {
    let longest = (NOTE_WIDTH / LETTER) as usize;
    let mut lines: Vec<Vec<char>> = Vec::new();
    for word in text.split_whitespace() {
        for piece in Vec::from_iter(word.chars()).chunks(longest) {
            match lines.last_mut().filter(|line| line.len() + 1 + piece.len() <= longest) {
                Some(line) => line.extend([' '].iter().chain(piece)),
                None => lines.push(piece.into()),
            }
        }
    }
    lines.into_iter().map(String::from_iter).collect()
}

impl Labels {
    pub fn of(pen: &Pen) -> Self {
        let (scene, font_size) = (pen.scene, pen.side / SIZES_IN_WORLD);
        let mut labels = Self { font_size, ..Self::default() };
        scene.notes().take(MOST).for_each(|note| labels.add_note(pen, note));

        let name = |words: &String, at, is_centred| {
            let colour = if pen.palette.is_dark { INK_ON_DARK } else { INK };
            (!words.is_empty()).then(|| Text { at, is_centred, colour, words: words.clone() })
        };
        let of_masses = scene.masses_with_parts().filter(|mass| mass.parts.shape != Shape::Hidden).filter_map(|mass| {
            let ([x, y], clear) = (pen.place(mass), mass.radius() + 0.4 * font_size);
            let is_above = matches!(mass.parts.shape, Shape::Cart | Shape::Block);
            name(&mass.parts.name, if is_above { [x, y - clear] } else { [x + clear, y - 0.6 * clear] }, is_above)
        });
        let links = scene.springs_with_parts().filter(|link| link.parts.style != LinkStyle::Hidden);
        let of_links = links.filter(|_| scene.settings().show_springs).filter_map(|link| {
            let [a, b] = [pen.place(scene.mass(link.a)?), pen.place(scene.mass(link.b)?)];
            let [x, y] = [0, 1].map(|axis| a[axis].midpoint(b[axis]));
            let is_level = (b[0] - a[0]).abs() > (b[1] - a[1]).abs();
            let clear = 1.7 * font_size;
            name(&link.parts.name, if is_level { [x, y - clear] } else { [x + clear, y] }, is_level)
        });
        labels.texts.extend(of_masses.chain(of_links).take(MOST));
        labels
    }

    fn add_note(&mut self, pen: &Pen, note: &Note) {
        let ([left, top], size) = (pen.place_at(note.x, note.y), self.font_size);
        let lines = [wrap(&note.name), wrap(&note.text)].concat();
        let letters = lines.iter().map(|line| line.chars().count()).max().unwrap_or(1);
        let right = left + size * (LETTER * letters as f64 + 2.0 * PADDING);
        let bottom = top + size * (LINE * lines.len().max(1) as f64 + 2.0 * PADDING);
        self.slips.push(Figure {
            outline: Outline::Polygon(vec![[left, top], [right, top], [right, bottom], [left, bottom]]),
            colour: blend(0xffffff, paint(note.colour, YELLOW), 0.25),
            stroke: None,
        });
        for (row, words) in (0..).zip(lines) {
            let at = [left + size * PADDING, top + size * (PADDING + LINE * f64::from(row) + 1.0)];
            self.texts.push(Text { at, is_centred: false, colour: INK, words });
        }
    }
}

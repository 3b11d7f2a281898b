//! The one colour table of a GIF. It grows as frames bring colours that it does not show well enough.
//!
//! A drawing is a few flat colours and the mixtures at their edges. So entries are colours that really occur, which keeps
//! flat areas exact and needs no dithering. An entry never changes, so nothing flickers.

/// The index that leaves a pixel as it was.
pub const TRANSPARENT: u8 = 0;

const MOST_COLOURS: usize = 256;
/// A colour gets an entry once its squared error, summed over its pixels, passes a threshold. That starts at the first
/// of these and is multiplied by the second for each entry, so that there is space left for what comes late.
const FIRST_THRESHOLD: f64 = 200.0;
const THRESHOLD_GROWTH: f64 = 1.03;
const CACHE_BITS: u32 = 16;

#[derive(Clone, Copy, Default)]
struct Match {
    colour: [u8; 3],
    /// The nearest of the first `compared` entries, and its squared distance. An empty slot has compared none.
    index: u8,
    error: u32,
    compared: usize,
    pixels: u64,
}

pub struct ColourTable {
    colours: Vec<[u8; 3]>,
    /// By a hash of the colour. A collision only costs a new search.
    cache: Vec<Match>,
    threshold: f64,
}

impl ColourTable {
    pub fn new() -> Self {
        Self { colours: vec![[0; 3]], cache: vec![Match::default(); 1 << CACHE_BITS], threshold: FIRST_THRESHOLD }
    }

    /// The entry to show a run of `pixels` in `colour` with.
    pub fn index(&mut self, colour: [u8; 3], pixels: usize) -> u8 {
        let [red, green, blue] = colour;
        let hash = u32::from_be_bytes([0, red, green, blue]).wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS);
        let found = &mut self.cache[hash as usize];
        if found.compared == 0 || found.colour != colour {
            *found = Match { colour, index: TRANSPARENT, error: u32::MAX, compared: 1, pixels: 0 };
        }
        while found.compared < self.colours.len() {
            let [r, g, b] = self.colours[found.compared];
            let (r, g, b) = (r as i32 - red as i32, g as i32 - green as i32, b as i32 - blue as i32);
            let error = (r * r + g * g + b * b) as u32;
            if error < found.error {
                (found.index, found.error) = (found.compared as u8, error);
            }
            found.compared += 1;
        }
        found.pixels += pixels as u64;
        if found.pixels as f64 * f64::from(found.error) > self.threshold && self.colours.len() < MOST_COLOURS {
            (found.index, found.error) = (self.colours.len() as u8, 0);
            self.colours.push(colour);
            self.threshold *= THRESHOLD_GROWTH;
        }
        found.index
    }

    /// Red, green and blue for each entry.
    pub fn bytes(&self) -> &[u8] {
        self.colours.as_flattened()
    }
}

//! What a protocol is given to encode, and what it must provide.

use base64::prelude::{BASE64_STANDARD, Engine};
use colorous::Color;
use ratatui::layout::Size;
use resvg::tiny_skia::Pixmap;

pub struct Image {
    /// Clear where nothing is drawn.
    pub pixmap: Pixmap,
    /// The cells that it covers, from the cursor.
    pub cells: Size,
    /// Which of the screen's charts it is, from 1.
    pub number: usize,
    /// The terminal's background, or a guess at it.
    pub ground: Color,
    pub is_ground_known: bool,
}

/// A way to send images to a terminal.
#[derive(Debug)]
pub struct Protocol {
    /// As `--graphics` takes it.
    pub name: &'static str,
    /// The bytes that draw an image at the cursor, in place of the last of its number.
    pub encode: fn(&Image) -> Vec<u8>,
    /// What removes the image of a number, where writing over its cells does not.
    pub remove: Option<fn(usize) -> String>,
    /// Whether the terminal fits the image to its cells. If not, their size must be known.
    pub is_scaled: bool,
}

impl PartialEq for Protocol {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Image {
    /// A PNG file in Base64, and its length before that.
    pub fn png(&self) -> (String, usize) {
        let mut pixels = self.pixmap.data().to_vec();
        let pairs = pixels.chunks_exact_mut(4).zip(self.pixmap.pixels());
        for (bytes, pixel) in pairs.filter(|pair| !matches!(pair.1.alpha(), 0 | 255)) {
            let plain = pixel.demultiply();
            bytes[..3].copy_from_slice(&[plain.red(), plain.green(), plain.blue()]);
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.pixmap.width(), self.pixmap.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let written = encoder
            .write_header()
            .and_then(|mut png| png.write_image_data(&pixels));
        written.expect("a pixmap has the size that it states");
        (BASE64_STANDARD.encode(&file), file.len())
    }
}

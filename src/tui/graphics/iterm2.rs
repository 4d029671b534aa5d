//! iTerm2's inline images: a PNG that takes the place of the cells that it covers.

use super::image::{Image, Protocol};

pub const ITERM2: Protocol = Protocol {
    name: "iterm2",
    encode,
    remove: None,
    is_scaled: true,
};

fn encode(image: &Image) -> Vec<u8> {
    let ((png, size), columns, rows) = (image.png(), image.cells.width, image.cells.height);
    let keys = format!("inline=1;size={size};width={columns};height={rows};preserveAspectRatio=0");
    format!("\x1b]1337;File={keys}:{png}\x07").into_bytes()
}

//! kitty's graphics protocol: a PNG in chunks, under a number by which it is replaced or removed.

use super::image::{Image, Protocol};

/// `q=2` asks for no reply.
pub const KITTY: Protocol = Protocol {
    name: "kitty",
    encode,
    remove: Some(|number| format!("\x1b_Ga=d,d=I,i={number},q=2\x1b\\")),
    is_scaled: true,
};

const LONGEST_CHUNK: usize = 4096;

fn encode(image: &Image) -> Vec<u8> {
    let (number, columns, rows) = (image.number, image.cells.width, image.cells.height);
    let mut keys = format!("a=T,f=100,i={number},p=1,c={columns},r={rows},C=1,");
    let (png, mut bytes) = (image.png().0, Vec::new());
    let mut chunks = png.as_bytes().chunks(LONGEST_CHUNK);
    while let Some(chunk) = chunks.next() {
        let (keys, has_more) = (std::mem::take(&mut keys), u8::from(chunks.len() > 0));
        bytes.extend(format!("\x1b_G{keys}q=2,m={has_more};").as_bytes());
        bytes.extend(chunk);
        bytes.extend(b"\x1b\\");
    }
    bytes
}

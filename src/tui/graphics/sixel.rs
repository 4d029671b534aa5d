//! Sixel: bands of six rows, each painted once for every one of up to 256 colours that it has.

use super::image::{Image, Protocol};
use std::io::Write;

pub const SIXEL: Protocol = Protocol {
    name: "sixel",
    encode,
    remove: None,
    is_scaled: false,
};

pub const REGISTERS: usize = 256;
/// Colours that agree in five bits of each channel are one shade.
const SHADES: usize = 1 << 15;

fn shade(colour: [u8; 3]) -> usize {
    colour
        .into_iter()
        .fold(0, |shade, channel| shade << 5 | usize::from(channel >> 3))
}

fn encode(image: &Image) -> Vec<u8> {
    let (width, bands) = (
        image.pixmap.width() as usize,
        image.pixmap.height() as usize / 6,
    );
    let ground = image.ground.as_array();
    let inked = inked_pixels(image, 6 * bands * width);
    let (palette, registers) = palette(&inked, ground);

    let mut bytes = Vec::new();
    if !image.is_ground_known {
        // Clear pixels would let the last image show through. The cursor is saved and restored.
        let row = format!("\x1b[{}X\x1b[B", image.cells.width);
        _ = write!(bytes, "\x1b7{}\x1b8", row.repeat(image.cells.height.into()));
    }
    _ = write!(bytes, "\x1bP0;1q\"1;1;{width};{}", 6 * bands);
    for (register, colour) in palette.iter().enumerate() {
        let [r, g, b] = colour.map(|channel| (u16::from(channel) * 100 + 127) / 255);
        _ = write!(bytes, "#{register};2;{r};{g};{b}");
    }
    // For each register, the sixels of this band as far as it has any.
    let mut rows = vec![Vec::<u8>::new(); palette.len()];
    let mut rest = &inked[..];
    for band in 0..bands {
        let (own, later) =
            rest.split_at(rest.partition_point(|pixel| pixel.0 < 6 * (band + 1) * width));
        rest = later;
        if image.is_ground_known {
            rows[0].resize(width, 0b11_1111);
        }
        for &(at, colour) in own {
            let (row, column) = (&mut rows[usize::from(registers[shade(colour)])], at % width);
            row.resize(row.len().max(column + 1), 0);
            row[column] |= 1 << (at / width % 6);
        }
        for (register, row) in rows.iter_mut().enumerate().filter(|row| !row.1.is_empty()) {
            _ = write!(bytes, "#{register}");
            for run in row.chunk_by(|a, b| a == b) {
                match (run.len(), b'?' + run[0]) {
                    (count @ ..4, sixel) => bytes.extend(std::iter::repeat_n(sixel, count)),
                    (count, sixel) => _ = write!(bytes, "!{count}{}", char::from(sixel)),
                }
            }
            bytes.push(b'$');
            row.clear();
        }
        bytes.extend((band + 1 < bands).then_some(b'-'));
    }
    bytes.extend(b"\x1b\\");
    bytes
}

/// The index of each of the first `count` pixels that is not clear, and its colour over the ground.
fn inked_pixels(image: &Image, count: usize) -> Vec<(usize, [u8; 3])> {
    let ground = image.ground.as_array();
    let pixels = image.pixmap.data().chunks_exact(4).take(count).enumerate();
    let over_ground = |(at, pixel): (usize, &[u8])| {
        let showing = |channel: usize| u16::from(ground[channel]) * u16::from(255 - pixel[3]) / 255;
        (
            at,
            [0, 1, 2].map(|channel| pixel[channel].saturating_add(showing(channel) as u8)),
        )
    };
    pixels
        .filter(|pixel| pixel.1[3] > 0)
        .map(over_ground)
        .collect()
}

/// The ground and then the commonest shades, and for every shade the nearest of them.
fn palette(inked: &[(usize, [u8; 3])], ground: [u8; 3]) -> (Vec<[u8; 3]>, Vec<u8>) {
    let mut sums = vec![(0u32, [0u32; 3]); SHADES];
    for &(_, colour) in inked {
        let (count, sum) = &mut sums[shade(colour)];
        *count += 1;
        *sum = [0, 1, 2].map(|channel| sum[channel].saturating_add(colour[channel].into()));
    }
    let used = sums.into_iter().filter(|sum| sum.0 > 0);
    let mut means =
        Vec::from_iter(used.map(|(count, sum)| (count, sum.map(|sum| (sum / count) as u8))));
    means.sort_by_key(|mean| std::cmp::Reverse(mean.0));
    let means = means.into_iter().map(|mean| mean.1);
    let palette = Vec::from_iter([ground].into_iter().chain(means.clone()).take(REGISTERS));
    let mut registers = vec![0; SHADES];
    for mean in means {
        let distance = |register: &usize| -> u32 {
            let gap =
                |channel: usize| u32::from(palette[*register][channel].abs_diff(mean[channel]));
            (0..3).map(|channel| gap(channel).pow(2)).sum()
        };
        registers[shade(mean)] = (0..palette.len()).min_by_key(distance).unwrap_or(0) as u8;
    }
    (palette, registers)
}

//! The Watch view as a GIF that loops, with the command in its comment.

use super::style::Palette;
use super::{PageSize, font, still};
use crate::figure::{Ink, Still};
use color_eyre::eyre::OptionExt;
use gif::{AnyExtension, Encoder, Extension, Frame, Repeat};
use rayon::prelude::*;
use resvg::tiny_skia::{Pixmap, Transform};
use std::collections::HashMap;

const PIXELS_PER_POINT: f64 = 2.5;
const MOST_PIXELS_ACROSS: f64 = 1920.0;
/// The frames that are in memory as pixels at once.
const BATCH: usize = 16;
/// The shades between an ink and each ground.
const SHADES: u8 = 10;
/// The index of a pixel that stays as it was.
const UNCHANGED: u8 = 255;

/// Each of `frames` has its duration in hundredths of a second. `goes_on` hears the share that is
/// done, and can end the work early.
pub fn write(
    frames: &[(Still, u16)],
    palette: Palette,
    size: Option<PageSize>,
    command: &str,
    goes_on: &dyn Fn(f64) -> bool,
) -> color_eyre::Result<Vec<u8>> {
    let points = still::page_size(size);
    let scale = PIXELS_PER_POINT.min(MOST_PIXELS_ACROSS / points[0].max(points[1]));
    let [width, height] = points.map(|side| (side * scale).round() as u16);
    let notes = frames
        .iter()
        .map(|frame| still::notes(&frame.0, size).len());
    let note_lines = notes.max().unwrap_or(0);
    let colours = colours(palette);
    let mut encoder = Encoder::new(Vec::new(), width, height, colours.as_flattened())?;
    encoder.set_repeat(Repeat::Infinite)?;
    encoder.write_raw_extension(
        AnyExtension::from(Extension::Comment),
        &[command.as_bytes()],
    )?;

    let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    for (at, batch) in frames.chunks(BATCH).enumerate() {
        if !goes_on((at * BATCH) as f64 / frames.len() as f64) {
            break;
        }
        // A palette's inks are no `Sync` function, so the pages are laid out on this thread.
        let pages =
            (batch.iter()).map(|frame| still::page(&frame.0, palette, size, note_lines, ""));
        let pages = pages.collect::<Result<Vec<_>, _>>()?;
        let images = pages.par_iter().map(|page| {
            let mut image = Pixmap::new(width.into(), height.into()).ok_or_eyre("no pixels")?;
            image.fill(resvg::tiny_skia::Color::WHITE);
            let transform = Transform::from_scale(scale as f32, scale as f32);
            resvg::render(&font::typeset(page)?, transform, &mut image.as_mut());
            Ok(indexed(&image, &colours))
        });
        let images = images.collect::<color_eyre::Result<Vec<_>>>()?;
        for (image, &(_, delay)) in images.into_iter().zip(batch) {
            let change = |(&new, &old)| if new == old { UNCHANGED } else { new };
            encoder.write_frame(&Frame {
                width,
                height,
                delay,
                transparent: Some(UNCHANGED),
                buffer: image.iter().zip(&shown).map(change).collect(),
                ..Frame::default()
            })?;
            shown = image;
        }
    }
    Ok(encoder.into_inner()?)
}

/// Every ink fading into the paper, and into the tint under a posterior.
fn colours(palette: Palette) -> [[u8; 3]; 256] {
    let mixed = |from: [u8; 3], to: [u8; 3], share: f64| {
        [0, 1, 2].map(|i| {
            (f64::from(from[i]) + share * (f64::from(to[i]) - f64::from(from[i]))).round() as u8
        })
    };
    let paper = [255; 3];
    let tint = mixed(paper, (palette.ink)(Ink::Risk).as_array(), 0.2);
    let curves = [
        Ink::Risk,
        Ink::Information,
        Ink::PacBayes,
        Ink::Guide,
        Ink::Faint,
    ];
    let inks = [palette.text, palette.muted, palette.grid].into_iter();
    let shades = inks.chain(curves.map(palette.ink)).flat_map(|ink| {
        (0..=SHADES).flat_map(move |shade| {
            [paper, tint]
                .map(|ground| mixed(ground, ink.as_array(), f64::from(shade) / f64::from(SHADES)))
        })
    });
    let mut colours = [paper; 256];
    colours
        .iter_mut()
        .zip(shades)
        .for_each(|(slot, shade)| *slot = shade);
    colours
}

/// The nearest of the `colours` to each pixel. The first of them is the paper.
fn indexed(image: &Pixmap, colours: &[[u8; 3]]) -> Vec<u8> {
    let mut known = HashMap::new();
    let nearest = |pixel: &[u8]| {
        let distance = |&index: &u8| -> u32 {
            let pairs = colours[usize::from(index)].iter().zip(pixel);
            pairs.map(|(&a, &b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        (0..UNCHANGED).min_by_key(distance).unwrap_or(0)
    };
    let index = |pixel: &[u8; 4]| match *pixel {
        [255, 255, 255, _] => 0,
        _ => *known.entry(*pixel).or_insert_with(|| nearest(pixel)),
    };
    image.data().as_chunks().0.iter().map(index).collect()
}

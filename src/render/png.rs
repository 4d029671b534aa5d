//! The page as pixels, with the command in a `Comment` chunk.

use color_eyre::eyre::OptionExt;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::Tree;

const PIXELS_PER_POINT: f32 = 5.0;
const POINTS_PER_METRE: f32 = 72.0 / 0.0254;

pub(super) fn write(tree: &Tree, command: &str) -> color_eyre::Result<Vec<u8>> {
    let pixels = |points: f32| (points * PIXELS_PER_POINT).round() as u32;
    let (width, height) = (pixels(tree.size().width()), pixels(tree.size().height()));
    let mut image = Pixmap::new(width, height).ok_or_eyre("the figure is too large for a PNG")?;
    let scale = Transform::from_scale(PIXELS_PER_POINT, PIXELS_PER_POINT);
    resvg::render(tree, scale, &mut image.as_mut());

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    // The page is opaque, so its premultiplied pixels are plain RGBA.
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Default);
    let (density, unit) = (pixels(POINTS_PER_METRE), png::Unit::Meter);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: density,
        yppu: density,
        unit,
    }));
    encoder.add_itxt_chunk("Comment".into(), command.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.data())?;
    writer.finish()?;
    Ok(bytes)
}

//! Each protocol's bytes are decoded as its specification says, and compared with the pixmap.

use super::detection::Answers;
use super::image::Image;
use super::{iterm2, kitty, sixel};
use base64::prelude::{BASE64_STANDARD, Engine};
use colorous::Color;
use resvg::tiny_skia::{ColorU8, Pixmap};

const WIDTH: usize = 200;
const HEIGHT: usize = 64;
const GROUND: [u8; 3] = [22, 24, 28];

/// A ramp of colours, in stripes that are clear, half clear and opaque.
fn plain_pixel(at: usize) -> [u8; 4] {
    let colour = colorous::VIRIDIS.eval_rational((at * 7) % WIDTH, WIDTH);
    match [0, 128, 255][at / WIDTH / 5 % 3] {
        0 => [0; 4],
        alpha => [colour.r, colour.g, colour.b, alpha],
    }
}

fn image(is_ground_known: bool) -> Image {
    let mut pixmap = Pixmap::new(WIDTH as u32, HEIGHT as u32).unwrap();
    for (at, pixel) in pixmap.pixels_mut().iter_mut().enumerate() {
        let [r, g, b, a] = plain_pixel(at);
        *pixel = ColorU8::from_rgba(r, g, b, a).premultiply();
    }
    let [r, g, b] = GROUND;
    Image {
        pixmap,
        cells: (20, 4).into(),
        number: 2,
        ground: Color { r, g, b },
        is_ground_known,
    }
}

/// Returns the length of the file.
fn assert_is_the_png(base64: &str) -> usize {
    let file = BASE64_STANDARD.decode(base64).unwrap();
    let mut reader = png::Decoder::new(&file[..]).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!([frame.width, frame.height], [WIDTH as u32, HEIGHT as u32]);
    for (at, pixel) in pixels.chunks(4).enumerate() {
        assert!(
            pixel
                .iter()
                .zip(plain_pixel(at))
                .all(|(a, b)| a.abs_diff(b) <= 1)
        );
    }
    file.len()
}

#[test]
fn kitty_gets_the_png_in_chunks_under_its_number() {
    let text = String::from_utf8((kitty::KITTY.encode)(&image(true))).unwrap();
    let command = |text| {
        str::strip_prefix(text, "\x1b_G")
            .unwrap()
            .split_once(';')
            .unwrap()
    };
    let (keys, chunks): (Vec<_>, Vec<_>) = text.split_terminator("\x1b\\").map(command).unzip();
    assert_eq!(keys[0], "a=T,f=100,i=2,p=1,c=20,r=4,C=1,q=2,m=1");
    assert!(
        keys[1..keys.len() - 1]
            .iter()
            .all(|&keys| keys == "q=2,m=1")
    );
    assert_eq!(keys[keys.len() - 1], "q=2,m=0");
    assert!(
        chunks
            .iter()
            .all(|chunk| chunk.len() <= 4096 && chunk.len() % 4 == 0)
    );
    assert_is_the_png(&chunks.concat());
}

#[test]
fn iterm2_gets_the_png_with_its_size_in_cells() {
    let text = String::from_utf8((iterm2::ITERM2.encode)(&image(true))).unwrap();
    let (keys, base64) = text.strip_suffix('\x07').unwrap().split_once(':').unwrap();
    let size = assert_is_the_png(base64);
    let expected =
        format!("\x1b]1337;File=inline=1;size={size};width=20;height=4;preserveAspectRatio=0");
    assert_eq!(keys, expected);
}

/// The pixels that are painted, by row.
fn decoded_sixel(text: &str) -> Vec<Option<[u8; 3]>> {
    let body = text.split_once("\x1bP0;1q\"1;1;200;60").unwrap().1;
    let mut rest = body.strip_suffix("\x1b\\").unwrap();
    let (mut pixels, mut registers) = (vec![None; WIDTH * 60], [[0; 3]; 256]);
    let (mut column, mut band, mut register, mut repeats) = (0, 0, 0, 1);
    while let Some(command) = rest.bytes().next() {
        let end = rest[1..]
            .find(|c: char| !c.is_ascii_digit() && c != ';')
            .map_or(rest.len(), |at| at + 1);
        let numbers =
            Vec::<usize>::from_iter(rest[1..end].split(';').filter_map(|n| n.parse().ok()));
        match (command, &numbers[..]) {
            (b'#', &[which, 2, r, g, b]) => {
                registers[which] = [r, g, b].map(|c| (c * 255 / 100) as u8)
            }
            (b'#', &[which]) => register = which,
            (b'!', &[count]) => repeats = count,
            (b'$', []) => column = 0,
            (b'-', []) => (column, band) = (0, band + 1),
            (b'?'..=b'~', []) => {
                for _ in 0..std::mem::replace(&mut repeats, 1) {
                    for row in (0..6).filter(|row| (command - b'?') >> row & 1 == 1) {
                        pixels[(6 * band + row) * WIDTH + column] = Some(registers[register]);
                    }
                    column += 1;
                }
                assert!(column <= WIDTH);
            }
            _ => panic!("no sixel command: {}", &rest[..end]),
        }
        rest = &rest[end..];
    }
    pixels
}

#[test]
fn sixel_paints_the_pixmap_over_the_ground() {
    for is_ground_known in [true, false] {
        let text = String::from_utf8((sixel::SIXEL.encode)(&image(is_ground_known))).unwrap();
        for (at, painted) in decoded_sixel(&text).into_iter().enumerate() {
            let plain = plain_pixel(at).map(f64::from);
            assert_eq!(painted.is_some(), is_ground_known || plain[3] > 0.0);
            for (channel, level) in painted.into_iter().flatten().enumerate() {
                let share = plain[3] / 255.0;
                let expected = share * plain[channel] + (1.0 - share) * f64::from(GROUND[channel]);
                // A shade spans 8 levels, and a percent 2.55.
                assert!((f64::from(level) - expected).abs() < 11.0);
            }
        }
    }
}

#[test]
fn the_best_protocol_is_chosen_once_the_last_answer_is_in() {
    let (kitty, cell, sixel, plain) = (
        "\x1b_Gi=31;OK\x1b\\",
        "\x1b[6;18;9t",
        "\x1b[?62;4;22c",
        "\x1b[?4;6c",
    );
    for (replies, expected) in [
        (&[kitty][..], None),
        (&[kitty, cell, sixel], Some("kitty")),
        (
            &[kitty, "\x1bP>|WezTerm 20240203\x1b\\", plain],
            Some("iterm2"),
        ),
        (
            &["\x1b_Gi=31;ENOTSUPPORTED\x1b\\", cell, sixel],
            Some("sixel"),
        ),
        (&[cell, "\x1b[?1;0;16S", sixel], None),
        (&["\x1b[6;0;0t", sixel], None),
        (&[cell, plain], None),
        (&["\x1bP>|Zellij(4301)\x1b\\", cell, sixel], None),
        (&["\x1bP>|tmux 3.5a\x1b\\", cell, sixel], None),
        (
            &[kitty, "\x1bP>|iTerm2 3.6.1\x1b\\", cell, sixel],
            Some("kitty"),
        ),
    ] {
        let mut answers = Answers::default();
        replies.iter().for_each(|reply| answers.hear(reply));
        assert_eq!(
            answers.best_protocol().map(|protocol| protocol.name),
            expected,
            "{replies:?}"
        );
    }
    let mut answers = Answers::default();
    answers.hear("\x1b]11;rgb:1616/18/1c1c\x07");
    assert_eq!(answers.ground.map(|ground| ground.as_array()), Some(GROUND));
}

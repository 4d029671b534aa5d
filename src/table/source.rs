//! From a path to text.

use super::{MAX_BYTES, STANDARD_INPUT};
use crate::contract::InputError;
use encoding_rs::Encoding;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

/// How files that are not text begin, with what to do about each.
const SIGNATURES: [(&[u8], &str); 3] = [
    (
        b"PK\x03\x04",
        "it is a workbook or a zip archive: save the sheet as CSV",
    ),
    (
        b"\xd0\xcf\x11\xe0",
        "it is a workbook: save the sheet as CSV",
    ),
    (
        b"\x1f\x8b",
        "it is compressed: pipe it through `gzip -dc`, and name the table -",
    ),
];

/// The file's text. A byte-order mark overrides `encoding`, which defaults to UTF-8.
pub fn read(path: &Path, encoding: Option<&str>) -> Result<String, InputError> {
    let label = encoding.unwrap_or("utf-8");
    let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        InputError::new(format!(
            "unknown encoding '{label:.40}': --encoding takes names such as utf-8, utf-16le, \
             windows-1252 and shift_jis"
        ))
    })?;
    let bytes = bytes(path).map_err(InputError::new)?;
    if let Some((_, advice)) = SIGNATURES
        .iter()
        .find(|(start, _)| bytes.starts_with(start))
    {
        return Err(InputError::new(advice));
    }
    let (text, encoding, malformed) = encoding.decode(&bytes);
    if malformed || text.contains('\0') {
        return Err(InputError::new(format!(
            "it is not {} text: save it as CSV in UTF-8, or name its encoding, as in \
             --encoding windows-1252",
            encoding.name()
        )));
    }
    Ok(text.into_owned())
}

fn bytes(path: &Path) -> Result<Vec<u8>, String> {
    if path == Path::new(STANDARD_INPUT) {
        // It can be read only once, but a scenario loads its table again when the model changes.
        static BYTES: OnceLock<Result<Vec<u8>, String>> = OnceLock::new();
        return BYTES.get_or_init(|| limited(std::io::stdin(), 0)).clone();
    }
    let file = std::fs::File::open(path).map_err(|error| error.to_string())?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    limited(file, size)
}

/// All of `source`, whose `size` is 0 if it is not known in advance.
fn limited(source: impl Read, size: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    if size <= MAX_BYTES {
        let read = source.take(MAX_BYTES + 1).read_to_end(&mut bytes);
        read.map_err(|error| error.to_string())?;
    }
    if size.max(bytes.len() as u64) > MAX_BYTES {
        return Err(format!(
            "the file is over the limit of {} GiB",
            MAX_BYTES >> 30
        ));
    }
    Ok(bytes)
}

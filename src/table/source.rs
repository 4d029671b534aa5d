//! From a path to text.

use super::MAX_BYTES;
use crate::model::InputError;
use encoding_rs::Encoding;
use std::io::Read;
use std::path::Path;

/// The file's text. A byte-order mark overrides `encoding`, which defaults to UTF-8.
pub fn read(path: &Path, encoding: Option<&str>) -> Result<String, InputError> {
    let label = encoding.unwrap_or("utf-8");
    let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        InputError::new(format!(
            "unknown encoding '{label:.40}': --encoding takes names such as utf-8, utf-16le, \
             windows-1252 and shift_jis"
        ))
    })?;
    let bytes = bytes(path).map_err(|error| InputError::new(error.to_string()))?;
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

fn bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    let (size, mut bytes) = (file.metadata()?.len(), Vec::new());
    // A pipe has no size in advance.
    if size > MAX_BYTES || file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        let limit = MAX_BYTES >> 30;
        return Err(std::io::Error::other(format!(
            "the file is over the limit of {limit} GiB"
        )));
    }
    Ok(bytes)
}

//! Reads files as people save them.

use std::io::{Error, ErrorKind, Result};
use std::path::Path;

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 32 << 20;

pub fn too_large() -> Error {
    Error::new(ErrorKind::FileTooLarge, format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
}

/// Refuses a folder, a device or a pipe before opening it, since reading one may never end.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(Error::new(ErrorKind::IsADirectory, "it is a folder"));
    }
    if !metadata.is_file() {
        return Err(Error::other("it is a device or a pipe, not a regular file"));
    }
    if metadata.len() > MAX_FILE_BYTES as u64 {
        return Err(too_large());
    }
    std::fs::read(path)
}

/// UTF-8, or the UTF-16 that a byte order mark announces. The mark is dropped, and a malformed byte becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path)?))
}

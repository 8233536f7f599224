//! One spelling for each path.

use std::path::{Component, Path, PathBuf};

/// Resolves `.` and `..` by the path's text, so that a file has one name whether or not it exists.
pub fn normalize(path: &Path) -> PathBuf {
    let plain = path.to_str().filter(|_| cfg!(windows)).map(plain_windows_path);
    let mut normal = PathBuf::new();
    for component in plain.as_ref().map_or(path, Path::new).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

/// With backslashes, a capital for the drive, and no verbatim prefix. The standard library adds that prefix again
/// where a path is too long without it.
pub fn plain_windows_path(path: &str) -> String {
    let has_drive = |path: &str| matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let mut path = path.replace('/', r"\");
    if let Some(share) = path.strip_prefix(r"\\?\UNC\") {
        path = format!(r"\\{share}");
    } else if let Some(local) = path.strip_prefix(r"\\?\").filter(|rest| has_drive(rest)) {
        path = local.into();
    }
    if has_drive(&path) {
        path[..1].make_ascii_uppercase();
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_have_one_spelling() {
        for spelling in [r"C:\a\b.hlsl", "c:/a/b.hlsl", r"\\?\c:\a\b.hlsl", r"c:\a/b.hlsl"] {
            assert_eq!(plain_windows_path(spelling), r"C:\a\b.hlsl");
        }
        assert_eq!(plain_windows_path(r"\\?\UNC\nas\art\b.hlsl"), r"\\nas\art\b.hlsl");
        for kept in [r"\\?\Volume{1}\b.hlsl", r"\\wsl$\Ubuntu\b.hlsl", r"é\b.hlsl", ""] {
            assert_eq!(plain_windows_path(kept), kept);
        }
    }
}

//! Between `file:` URIs and paths. The library's own conversion loses the host of a network share.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tower_lsp_server::ls_types::Uri;

use crate::base::system::{normalize, plain_windows_path};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = if cfg!(windows) { windows_path(uri)? } else { host_and_path(uri)?.1 };
    // Neovim sends a buffer with no name as `file://`.
    Some(normalize(Path::new(&path))).filter(|path| path.file_name().is_some() || path.has_root() && cfg!(windows))
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    let path = path.to_str()?;
    if cfg!(windows) { windows_uri(path) } else { format!("file://{}", escaped(path)) }.parse().ok()
}

fn escaped(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED).to_string()
}

fn host_and_path(uri: &Uri) -> Option<(String, String)> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let host = uri.authority().map_or("", |authority| authority.as_str());
    uri.scheme().as_str().eq_ignore_ascii_case("file").then(|| (decoded(host), decoded(uri.path().as_str())))
}

fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

fn windows_path(uri: &Uri) -> Option<String> {
    let (host, path) = host_and_path(uri)?;
    let local = path.trim_start_matches('/');
    let path = match host.as_str() {
        "" | "localhost" if starts_with_drive(local) => local.to_owned(),
        // Some clients write `file:////server/share`.
        "" if path.starts_with("//") => format!("//{local}"),
        "" => return None,
        drive if starts_with_drive(drive) => format!("{drive}{path}"),
        server => format!("//{server}{path}"),
    };
    Some(plain_windows_path(&path))
}

fn windows_uri(path: &str) -> String {
    let path = escaped(&plain_windows_path(path).replace('\\', "/"));
    if path.starts_with("//") { format!("file:{path}") } else { format!("file:///{path}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(uri: &str) -> Option<String> {
        windows_path(&uri.parse().unwrap())
    }

    #[test]
    fn each_spelling_of_a_drive_is_one_path() {
        let spellings = ["file:///C:", "file:///c:", "file:///c%3A", "file:///C%3a", "file:/c:", "file://c:"];
        for start in spellings.into_iter().chain(["FILE://localhost/c:", "file://%3F/c:", "file:////%3F/C:"]) {
            assert_eq!(path(&format!("{start}/my%20caf%C3%A9/a.wgsl")).unwrap(), r"C:\my café\a.wgsl", "{start}");
        }
    }

    #[test]
    fn a_share_keeps_its_server() {
        assert_eq!(path("file://nas/art/a.hlsl").unwrap(), r"\\nas\art\a.hlsl");
        assert_eq!(path("file:////nas/art/a.hlsl").unwrap(), r"\\nas\art\a.hlsl");
        assert_eq!(path("file://wsl%24/Ubuntu/a.hlsl").unwrap(), r"\\wsl$\Ubuntu\a.hlsl");
        assert_eq!(path("file://wsl.localhost/Ubuntu/a.hlsl").unwrap(), r"\\wsl.localhost\Ubuntu\a.hlsl");
    }

    #[test]
    fn what_names_no_file_has_no_path() {
        for uri in ["untitled:Untitled-1", "file://", "file:///no/drive.wgsl", "git:///c:/a.wgsl"] {
            assert_eq!(path(uri), None, "{uri}");
        }
    }

    #[test]
    fn paths_come_back_from_their_uris() {
        assert_eq!(windows_uri(r"\\?\c:\a #1\b.wgsl"), "file:///C%3A/a%20%231/b.wgsl");
        assert_eq!(windows_uri(r"\\?\UNC\nas\art\b.wgsl"), "file://nas/art/b.wgsl");
        for original in [r"C:\100% é\[a].wgsl", r"\\wsl$\Ubuntu\a b.glsl"] {
            assert_eq!(path(&windows_uri(original)).unwrap(), original);
        }
        let native = std::path::absolute("/100% é/[a]?.wgsl").unwrap();
        assert_eq!(path_of(&uri_of(&native).unwrap()).unwrap(), native);
    }
}

//! Reads files as people save them, and gives plain text with `\n` line ends.

use crate::host::{Host, PathKind};
use crate::limits;
use std::io::Read;
use std::path::Path;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// The characters at 0x80 to 0x9f, where Windows-1252 differs from Latin-1.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// Most files are smaller, and so are read in one call.
const USUAL_BYTES: usize = 8 << 10;

pub struct Decoded {
    pub text: String,
    /// Whether the bytes were not Unicode, so that Windows-1252 had to be assumed.
    pub guessed: bool,
}

pub enum Unreadable {
    TooLarge,
    Folder,
    Because(String),
}

impl From<std::io::Error> for Unreadable {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound => Unreadable::Because("there is no such file".into()),
            std::io::ErrorKind::IsADirectory => Unreadable::Folder,
            _ => Unreadable::Because(error.to_string()),
        }
    }
}

/// Refuses pipes and devices, since opening one can wait for ever.
pub fn read_file(host: &dyn Host, path: &Path) -> Result<Decoded, Unreadable> {
    match host.path_kind(path)? {
        PathKind::File => read_any(host, path),
        PathKind::Folder => Err(Unreadable::Folder),
        PathKind::Stream => Err(Unreadable::Because("it is not an ordinary file".into())),
    }
}

/// Reads what the user has named, which may also be a pipe or a device.
pub fn read_any(host: &dyn Host, path: &Path) -> Result<Decoded, Unreadable> {
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    if host.open(path)?.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > limits::FILE_BYTES {
        return Err(Unreadable::TooLarge);
    }
    bytes.shrink_to_fit();
    Ok(decode(bytes))
}

pub fn decode(bytes: Vec<u8>) -> Decoded {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(
            &bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect::<Vec<_>>(),
        )
    };
    let (text, guessed) = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => (utf16(&bytes, u16::from_le_bytes), false),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => (utf16(&bytes, u16::from_be_bytes), false),
        _ => match String::from_utf8(bytes) {
            Ok(text) => (text, false),
            Err(error) => {
                let high: Vec<char> = WINDOWS_1252.chars().collect();
                let character =
                    |&byte: &u8| *high.get(usize::from(byte).wrapping_sub(0x80)).unwrap_or(&byte.into());
                (error.as_bytes().iter().map(character).collect(), true)
            }
        },
    };
    Decoded { text: tidy(text), guessed }
}

/// Drops a byte-order mark, and gives line ends and accented letters one form each.
pub fn tidy(mut text: String) -> String {
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if !text.is_ascii() && is_nfc_quick(text.chars()) != IsNormalized::Yes {
        text = text.nfc().collect();
    }
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    // Old DOS editors end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    text
}

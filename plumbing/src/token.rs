use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// A shared secret. It cannot be printed, so that it cannot reach a log.
#[derive(Clone, PartialEq, Eq)]
pub struct Token(String);

impl Token {
    /// The token in `file` or else the one given as `text`, if either is.
    ///
    /// Flags take the text as a plain string and check it here, since clap would quote a bad one.
    pub fn choose(text: Option<&Token>, file: Option<&Path>) -> Result<Option<Token>> {
        let read = |file: &Path| {
            let bytes =
                std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
            // This obeys a byte-order mark, which PowerShell's `>` writes before its UTF-16.
            anyhow::Ok(Token::from(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
        };
        let token = file.map(read).transpose()?.or(text.cloned());
        let is_valid =
            |Token(text): &Token| !text.is_empty() && text.bytes().all(|it| it.is_ascii_graphic());
        ensure!(
            token.as_ref().is_none_or(is_valid),
            "a token must be printable ASCII without spaces"
        );
        Ok(token)
    }

    /// The value of the `authorization` header.
    pub fn header(&self) -> String {
        format!("Bearer {}", self.0)
    }
}

impl From<String> for Token {
    fn from(text: String) -> Token {
        Token(text.trim().into())
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::Token;

    #[test]
    fn a_file_is_read_as_powershell_and_notepad_save_it() {
        let marked = "\u{feff}secret\r\n";
        let utf_16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |bytes: Vec<u8>| {
            std::fs::write(&file, bytes).unwrap();
            Token::choose(None, Some(file.path()))
        };
        for bytes in [marked.into(), utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)] {
            assert_eq!(read(bytes).unwrap().unwrap().header(), "Bearer secret");
        }
        assert!(read(b"s\xe9cret".into()).is_err());
    }
}

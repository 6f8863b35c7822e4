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
            let text = std::fs::read_to_string(file);
            text.map(Token::from).with_context(|| format!("cannot read {}", file.display()))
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

//! Takes the text out of a mail, a word processor's document or a web page.

use std::io::{self, Cursor, Read};

use mail_parser::decoders::html::html_to_text;
use mail_parser::{MessageParser, MessagePart, MimeHeaders, PartType};
use quick_xml::events::Event;

use crate::Lines;

/// A document is unpacked in memory.
const LARGEST: u64 = 32 << 20;

/// Goes before text that is struck out. Such text must count neither as typed nor as absent, since
/// readers may take it for either.
const STRUCK_OUT: &str = " [struck out] ";

/// A kind of file that wraps a text.
#[derive(Clone, Copy)]
pub(crate) enum Document {
    Mail,
    /// Word's `.docx` or LibreOffice's `.odt`.
    Office,
    WebPage,
}

/// A text in a document.
pub(crate) struct Part {
    /// The name of an attachment. The document's own text has none.
    pub(crate) name: Option<String>,
    pub(crate) bytes: Vec<u8>,
    /// The subject of the mail that it came in.
    pub(crate) subject: String,
}

impl Document {
    pub(crate) fn of(head: &[u8]) -> Option<Document> {
        let start = String::from_utf8_lossy(&head[..head.len().min(32 << 10)]);
        let mail =
            pattern!(r"(?i)\A(From .*\n)?(([\w-]+:|[ \t]).*\n)*(MIME-Version|Content-Type):");
        if head.starts_with(b"PK\x03\x04") {
            pattern!(r"opendocument\.text|word/").is_match(&start).then_some(Document::Office)
        } else if pattern!(r"(?i)\A\s*<(!doctype html|html)").is_match(&start) {
            Some(Document::WebPage)
        } else {
            mail.is_match(&start).then_some(Document::Mail)
        }
    }

    /// What a file is that may well hold a problem, and that Galley cannot open.
    pub(crate) fn unreadable(head: &[u8]) -> Option<&'static str> {
        let kinds: [(&[u8], _); 3] = [
            (b"{\\rtf", "an RTF document"),
            (b"%PDF", "a PDF document"),
            (b"\xd0\xcf\x11\xe0", "an old Word document or a message of Outlook's"),
        ];
        kinds.into_iter().find(|(start, _)| head.starts_with(start)).map(|(_, kind)| kind)
    }

    /// The document's own text, and then its attachments.
    pub(crate) fn parts(self, source: impl Read) -> io::Result<Vec<Part>> {
        let bytes = whole(source)?;
        let own = |text: String| Part { name: None, bytes: text.into(), subject: String::new() };
        Ok(match self {
            Document::Office => vec![own(office_text(bytes).map_err(io::Error::other)?)],
            Document::WebPage => {
                vec![own(web_text(&Lines::new(&bytes[..]).collect::<Vec<_>>().join("\n")))]
            }
            Document::Mail => {
                let broken = || io::Error::other("it is a broken mail");
                let mail = MessageParser::default().parse(&bytes).ok_or_else(broken)?;
                let subject = || mail.subject().unwrap_or_default().to_owned();
                let bodies = mail.text_bodies().filter_map(|part| match &part.body {
                    PartType::Html(page) => Some(web_text(page)),
                    _ => part.text_contents().map(String::from),
                });
                let text = bodies.collect::<Vec<_>>().join("\n");
                let attached = mail.attachments().filter(|it| !is_ornament(it)).map(|it| Part {
                    name: Some(it.attachment_name().unwrap_or("without a name").into()),
                    bytes: it.contents().into(),
                    subject: subject(),
                });
                [Part { subject: subject(), ..own(text) }].into_iter().chain(attached).collect()
            }
        })
    }
}

fn whole(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = vec![];
    match source.take(LARGEST + 1).read_to_end(&mut bytes)? as u64 {
        0..=LARGEST => Ok(bytes),
        _ => {
            Err(io::Error::other("it is larger than the limit of 32 MiB for a mail or a document"))
        }
    }
}

/// Pictures, signatures and visiting cards hold no text of a problem.
fn is_ornament(part: &MessagePart) -> bool {
    part.content_type().is_some_and(|kind| {
        kind.ctype() == "image"
            || pattern!("signature|vcard").is_match(kind.subtype().unwrap_or_default())
    })
}

/// The library breaks lines only at `<p>` and `<br>`, and mail programs write a `<div>` for each.
fn web_text(page: &str) -> String {
    let blocks = pattern!(r"(?i)(\s*</?(div|table|tr|ul|ol|li|h\d|blockquote)\b[^>]*>\s*)+");
    let page = blocks.replace_all(page, "<br>");
    let page = pattern!(r"(?i)</t[dh]>").replace_all(&page, "&nbsp;");
    html_to_text(&pattern!(r"(?i)<(s|del|strike)(\s[^>]*)?>").replace_all(&page, STRUCK_OUT))
}

/// Both formats keep their paragraphs in one XML file.
fn office_text(bytes: Vec<u8>) -> Result<String, Box<dyn std::error::Error + Send + Sync>> {
    let mut files = zip::ZipArchive::new(Cursor::new(bytes))?;
    let index = files.index_for_name("word/document.xml").or(files.index_for_name("content.xml"));
    let xml = String::from_utf8(whole(files.by_index(index.ok_or("it has no text")?)?)?)?;
    let (mut reader, mut text) = (quick_xml::Reader::from_str(&xml), String::new());
    loop {
        match reader.read_event()? {
            // Tracked changes keep what was deleted, and a drawing may come twice.
            Event::Start(tag)
                if [
                    "del",
                    "moveFrom",
                    "tracked-changes",
                    "instrText",
                    "annotation",
                    "Fallback",
                ]
                .contains(&tag.local_name().as_ref()) =>
            {
                reader.read_to_end(tag.name())?;
            }
            Event::End(tag) if ["p", "h"].contains(&tag.local_name().as_ref()) => text += "\n",
            Event::Empty(tag) => {
                text += match tag.local_name().as_ref() {
                    "p" | "br" | "line-break" => "\n",
                    "tab" | "s" => " ",
                    "noBreakHyphen" => "-",
                    "strike" | "dstrike" if !pattern!(r#""(0|false)""#).is_match(&tag) => {
                        STRUCK_OUT
                    }
                    // This is the arrow that Word makes of `-->`. Another symbol must not vanish.
                    "sym" if tag.contains("F0E0") => "→",
                    "sym" => "\u{fffd}",
                    _ => "",
                }
            }
            Event::Text(part) => text += &part,
            Event::GeneralRef(name) => {
                text += &quick_xml::escape::unescape(&format!("&{};", &*name))?
            }
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
}

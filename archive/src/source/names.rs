//! Names in files that are not in Unicode.
//!
//! Such a file does not say which code page it has, and no verdict may rest on a guess. So the
//! readers always get it as Windows-1252, which has a character for each byte. Only when a record
//! has been read are its names turned back into bytes, and decoded with the likeliest code page.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::WINDOWS_1252;

/// Turns the bytes of one file into text.
#[derive(Clone, Default)]
pub(crate) struct Decoder {
    /// Whether the last text beyond ASCII was not UTF-8. Files that were joined may have both kinds.
    is_legacy: Arc<AtomicBool>,
}

impl Decoder {
    pub(crate) fn decode(&self, bytes: Vec<u8>) -> String {
        let is_ascii = bytes.is_ascii();
        let text = String::from_utf8(bytes);
        if !is_ascii {
            self.is_legacy.store(text.is_err(), Relaxed);
        }
        text.unwrap_or_else(|it| WINDOWS_1252.decode_without_bom_handling(it.as_bytes()).0.into())
    }

    pub(crate) fn names(&self) -> Names {
        let detector = Box::new(EncodingDetector::new(Iso2022JpDetection::Deny));
        Names { decoder: self.clone(), detector, respelt: vec![] }
    }
}

/// Restores the names of composers and sources in one file, if that is in a legacy code page.
pub struct Names {
    decoder: Decoder,
    /// It sees all the file's names so far, and nothing else: moves mix alphabets, and mislead it.
    detector: Box<EncodingDetector>,
    /// What the last call of [`Names::restore`] has changed, and into what.
    respelt: Vec<(String, String)>,
}

impl Names {
    /// Respells the names of the record that has just been read.
    pub fn restore<'a>(&mut self, names: impl IntoIterator<Item = &'a mut String>) {
        self.respelt.clear();
        if !self.decoder.is_legacy.load(Relaxed) {
            return;
        }
        let mut legacy = vec![];
        for name in names.into_iter().filter(|name| !name.is_ascii()) {
            // An escape of the format's may have made a character that no byte stands for.
            if let (bytes, _, false) = WINDOWS_1252.encode(name) {
                let bytes = bytes.into_owned();
                self.detector.feed(&bytes, false);
                self.detector.feed(b"\n", false);
                legacy.push((name, bytes));
            }
        }
        for (name, bytes) in legacy {
            let code_page = self.detector.guess(None, Utf8Detection::Deny);
            let restored = code_page.decode_without_bom_handling(&bytes).0;
            // A source is joined from fields that stand apart in the record.
            let parts = name.split(", ").zip(restored.split(", ")).filter(|(old, new)| old != new);
            self.respelt.extend(parts.map(|(old, new)| (old.into(), new.into())));
            *name = restored.into();
        }
    }

    /// Respells the same names where a text quotes them.
    pub fn restore_in(&self, text: String) -> String {
        self.respelt.iter().fold(text, |text, (old, new)| text.replace(old, new))
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{
        Encoding, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253,
    };

    use crate::fields::Original;
    use crate::formats::read_records;
    use crate::testing::{MORPHY, entries, report};

    const UNITS: &str = r#"{"white": ["Kb6", "Rh1"], "black": ["Ka8"]}"#;

    /// A record in each format that has a field for composers.
    fn records(name: &str) -> [String; 5] {
        [
            format!("Begin\nAuthor {name}\nForsyth {MORPHY} Stipulation #2 End\n"),
            format!("---\nauthors:\n  - {name}\nalgebraic: {UNITS}\nstipulation: '#1'\n"),
            format!(r##"[{{"authors": ["{name}"], "algebraic": {UNITS}, "stipulation": "#1"}}]"##),
            format!("author;fen;stipulation\n{name};{MORPHY};#2\n"),
            format!(
                "\\begin{{diagram}}\n\\author{{{name}}}\n\\pieces{{wKb6, wTh1, sKa8}}\n\
                \\stipulation{{\\#1}}\n\\end{{diagram}}\n"
            ),
        ]
    }

    fn saved(text: &str, code_page: &'static Encoding) -> Vec<u8> {
        code_page.encode(text).0.into()
    }

    #[test]
    fn a_name_is_the_same_in_each_code_page_and_format() {
        for (name, code_page) in [
            ("Лев Лошинский", WINDOWS_1251),
            ("Леонид Куббель", KOI8_R),
            ("Marjan Kovačević", WINDOWS_1250),
            ("Jörg Müller", WINDOWS_1252),
            ("Χάρης Φουγιαξής", WINDOWS_1253),
            ("うえだ よしかず", SHIFT_JIS),
            ("Åke Fröberg", UTF_8),
        ] {
            for text in records(name) {
                let entry = entries(saved(&text, code_page)).remove(0);
                assert_eq!(entry.credits.authors, [name], "{text}");
                assert_eq!(entry.problem, entries(&text)[0].problem, "{text}");
            }
        }
    }

    #[test]
    fn earlier_names_settle_one_that_would_be_misread_alone() {
        let names = ["Miroslav Košťál", "Ľudovít Lačný", "Zdeněk Mach"];
        let file: String = names.iter().map(|name| records(name)[0].clone()).collect();
        assert_eq!(entries(saved(&file, WINDOWS_1250))[2].credits.authors, ["Zdeněk Mach"]);
    }

    #[test]
    fn a_file_in_utf_8_keeps_its_names_when_it_is_joined_to_another() {
        let [russian, german] = ["Лев Лошинский", "Müller"].map(|name| records(name)[0].clone());
        let joined = entries([saved(&russian, WINDOWS_1251), german.into()].concat());
        let authors: Vec<_> = joined.iter().map(|it| &it.credits.authors[0]).collect();
        assert_eq!(authors, ["Лев Лошинский", "Müller"]);
    }

    #[test]
    fn the_guess_has_no_bearing_on_a_verdict() {
        // The byte 0xcb is the Russian rook in one code page, and 0xf6 the `ö` in another.
        for rest in [&b"1.\xcba6!;"[..], b"1.Ra6!;2 L\xf6sungen"] {
            let judgement = |name: &str, code_page| {
                let row = format!("author;fen;stipulation;solution;comment\n{name};{MORPHY};#2;");
                format!("{:?}", report([&saved(&row, code_page), rest].concat())[0].judgement)
            };
            assert_eq!(judgement("Лошинский", WINDOWS_1251), judgement("Müller", WINDOWS_1252));
        }
    }

    #[test]
    fn the_text_that_convert_copies_has_the_name_too() {
        let file = saved(&records("Лошинский, Лев")[1], WINDOWS_1251);
        let mut texts = vec![];
        read_records("file", &Default::default(), &file[..], |record, _| {
            texts.extend(record.original);
            std::ops::ControlFlow::Continue(())
        });
        assert!(matches!(&texts[..], [Original::Olive(text)] if text.contains("Лошинский, Лев")));
    }
}

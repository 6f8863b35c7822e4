//! Turns plain text into LaTeX that prints it, and does nothing else.

use deunicode::deunicode_char;
use unicode_normalization::UnicodeNormalization;

use crate::entry::shortened;

/// The package passes a problem's solution and credits through a file, as one line. TeX reads no line
/// of more than 200,000 bytes, and writes some signs with more bytes than they had.
const LONGEST_LISTING: usize = 100_000;
const LONGEST_CREDIT: usize = 300;

/// The Latin letters that pdfLaTeX's usual fonts lack.
const MISSING_LETTERS: &str = "ĦħĸĿŀŉŦŧſ";

/// The text in one row. What pdfLaTeX has no letters for, such as Russian, is written in Latin ones.
pub(super) fn escaped(text: &str) -> String {
    let mut code = String::new();
    for sign in text.nfc() {
        match sign {
            'À'..='ſ' if !MISSING_LETTERS.contains(sign) => code.push(sign),
            _ if sign.is_whitespace() => code.push(' '),
            _ => deunicode_char(sign).unwrap_or("?").chars().for_each(|it| push(&mut code, it)),
        }
    }
    code.trim().into()
}

fn push(code: &mut String, sign: char) {
    match sign {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => code.extend(['\\', sign]),
        '\\' => *code += "\\textbackslash{}",
        '^' => *code += "\\textasciicircum{}",
        '~' => *code += "\\textasciitilde{}",
        '"' => *code += "\\textquotedbl{}",
        // The package cuts its lists at semicolons.
        ';' => *code += "{;}",
        // The font would join these to the sign before, as it makes a dash of `--`.
        '-' | '<' | '>' | ',' | '\'' if code.ends_with(sign) => code.extend(['{', '}', sign]),
        '`' => *code += "{}`",
        _ if sign.is_control() => {}
        _ => code.push(sign),
    }
}

pub(super) fn credit(text: &str) -> String {
    escaped(&shortened(text, LONGEST_CREDIT))
}

/// Like [`escaped`], with the package's figurines in place of Unicode's.
fn with_figurines(row: &str) -> String {
    const FIGURINES: [char; 6] = ['♔', '♕', '♖', '♗', '♘', '♙'];
    let code = |part: &str| {
        let symbol = FIGURINES.iter().zip("KDTLSB".chars()).find(|(it, _)| part.ends_with(**it));
        let text = part.trim_end_matches(FIGURINES);
        let gap = |has_gap: bool| if has_gap && !text.trim().is_empty() { " " } else { "" };
        let figurine = symbol.map_or(String::new(), |(_, symbol)| format!("\\w{symbol}{{}}"));
        [gap(text.starts_with(' ')), &escaped(text), gap(text.ends_with(' ')), &figurine].concat()
    };
    row.split_inclusive(FIGURINES).map(code).collect()
}

/// A solution, with its rows and their indentation by steps of so many spaces.
pub(super) fn listing(text: &str, step: usize, is_unfinished: bool) -> String {
    let mut code = String::new();
    let mut add = |indentation: usize, row: &str| {
        code += &format!("    \\solpar {}{row}\n", "\\quad ".repeat(indentation));
        code.len() < LONGEST_LISTING
    };
    let is_whole = text.lines().filter(|row| !row.trim().is_empty()).all(|row| {
        let words: Vec<_> = row.split_whitespace().collect();
        let row_of_code = with_figurines(&shortened(&words.join(" "), LONGEST_LISTING / 20));
        let indentation = (row.len() - row.trim_start().len()).min(40) / step;
        add(indentation, &row_of_code.replace('*', "{\\x}"))
    });
    if !is_whole {
        add(0, "The rest is left out for lack of room.");
    }
    if is_unfinished {
        add(0, "The search was not finished.");
    }
    code
}

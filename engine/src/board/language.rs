//! The three languages in which problemists name pieces and rules.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Language {
    #[default]
    English,
    German,
    French,
}

/// A word or phrase in English, German and French.
pub(crate) type Names = [&'static str; 3];

impl Language {
    pub(crate) const ALL: [Language; 3] = [Language::English, Language::German, Language::French];

    pub(crate) fn say(self, names: Names) -> &'static str {
        names[self as usize]
    }
}

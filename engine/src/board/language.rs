//! The three languages in which problemists name pieces and rules.

/// A language in which every piece has a code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// `K`, `Q`, `R`, `B`, `S` and `P`.
    #[default]
    English,
    /// `K`, `D`, `T`, `L`, `S` and `B`.
    German,
    /// `R`, `D`, `T`, `F`, `C` and `P`.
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

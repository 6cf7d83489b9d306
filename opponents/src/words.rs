//! The words that opponents' names are made of.

/// A word as it is written, and what it means.
pub(crate) type Meaning = (&'static str, &'static str);

/// An enum with one word for each variant. [`named`] defines them.
pub(crate) trait Word: Copy + 'static {
    const ALL: &[Self];
    const MEANINGS: &[Meaning];

    fn name(self) -> &'static str;

    fn parse(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.name() == name)
    }
}

/// Defines an enum whose variants each have a word and a meaning.
macro_rules! named {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident = $name:literal, $meaning:literal;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $kind { $($variant),* }

        impl $crate::words::Word for $kind {
            const ALL: &[Self] = &[$(Self::$variant),*];
            const MEANINGS: &[$crate::words::Meaning] = &[$(($name, $meaning)),*];

            fn name(self) -> &'static str {
                Self::MEANINGS[self as usize].0
            }
        }
    };
}

pub(crate) use named;

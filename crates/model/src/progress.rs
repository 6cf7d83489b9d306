//! How far a judge had got with a dialogue.

/// How far a judge had got with its input when it ended. It tells a judge's bug from its surprise
/// at a contestant that stopped early.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputProgress {
    /// It had neither read, nor waited to, nor written.
    Untouched,
    #[default]
    Open,
    /// Its input was closed, but it had not been seen asking for more.
    Closed,
    /// It was waiting for more when its input was closed.
    EndReached,
}

//! Splits a contestant's output into words as it arrives, in bounded memory.

/// No right word is anywhere near this long, so a longer one is cut here and judged at once.
const LONGEST_WORD: usize = 64;

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[derive(Default)]
pub struct Words {
    word: Vec<u8>,
    delivered: bool,
}

impl Words {
    /// Consumes `bytes` up to the end of the next word. A word that they leave open stays pending.
    pub fn next(&mut self, bytes: &mut &[u8]) -> Option<&[u8]> {
        if std::mem::take(&mut self.delivered) {
            self.word.clear();
        }
        while let Some((&byte, rest)) = bytes.split_first() {
            *bytes = rest;
            if !is_space(byte) {
                self.word.push(byte);
            }
            if self.word.len() > LONGEST_WORD || (is_space(byte) && !self.word.is_empty()) {
                self.delivered = true;
                return Some(&self.word);
            }
        }
        None
    }

    /// The last word so far, if no white space has followed it.
    pub fn pending(&self) -> Option<&[u8]> {
        (!self.delivered && !self.word.is_empty()).then_some(&self.word)
    }
}

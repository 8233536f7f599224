//! Which instruction of a part defines each id. Every rule asks, many times for each instruction.

use rustc_hash::FxHashMap;

use super::LOCAL;

#[derive(Clone, Debug, Default)]
pub struct Definitions {
    /// By number, for the ids that the part has numbered itself: one more than the index, or 0.
    numbered: Vec<u32>,
    /// By word, for all others.
    others: FxHashMap<u32, u32>,
    /// What the words in `numbered` have besides their number: [`LOCAL`] or nothing.
    mark: u32,
}

impl Definitions {
    /// Keeps only an id's first definition. The part has numbered `names` ids so far.
    pub fn add(&mut self, word: u32, index: u32, names: usize, is_body: bool) {
        self.mark = if is_body { LOCAL } else { 0 };
        let number = (word ^ self.mark) as usize;
        if self.get(word).is_some() {
            return;
        }
        if number > names {
            self.others.insert(word, index);
            return;
        }
        if self.numbered.len() <= number {
            self.numbered.resize(2 * names + 1, 0);
        }
        self.numbered[number] = index + 1;
    }

    #[inline]
    pub fn get(&self, word: u32) -> Option<u32> {
        let numbered = self.numbered.get((word ^ self.mark) as usize).and_then(|entry| entry.checked_sub(1));
        numbered.or_else(|| self.others.get(&word).copied())
    }

    /// The words of a body's ids that the globals can name.
    pub fn shared_words(&self) -> impl Iterator<Item = u32> {
        self.others.keys().copied().filter(|word| word & LOCAL == 0)
    }
}

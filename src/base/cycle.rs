//! Noticing that a sequence has begun to repeat, by Brent's method: one earlier state is kept, and it is
//! replaced after twice as many steps each time.

/// Each state comes with a note, such as the cost so far.
pub struct CycleFinder<S, N> {
    kept: Option<(S, N)>,
    /// The steps since that state.
    since: u64,
    patience: u64,
}

impl<S, N> Default for CycleFinder<S, N> {
    fn default() -> Self {
        Self { kept: None, since: 0, patience: 1 }
    }
}

impl<S: PartialEq + Clone, N: Copy> CycleFinder<S, N> {
    /// Takes the next state. If it is the one that is kept, gives the steps since then and its note.
    pub fn visit(&mut self, state: &S, note: N) -> Option<(u64, N)> {
        self.since += 1;
        match &self.kept {
            Some((kept, earlier)) if kept == state => return Some((self.since, *earlier)),
            Some(_) if self.since < self.patience => {}
            _ => *self = Self { kept: Some((state.clone(), note)), since: 0, patience: 2 * self.patience },
        }
        None
    }
}

//! How far a search goes. The reference evaluator and the fast searches share this word, and no code.

/// When a search stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// At one finish of the least cost.
    FirstFinish,
    /// Once it has every finish of the least cost.
    CheapestFinishes,
    /// Once it has seen every state.
    Exhausted,
}

//! Facts about a goal's tables, kept from one board to the next.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Value;
use crate::base::bits::ByteSet;

/// An input whose every case differs must not fill memory with facts that are never used again.
const CAPACITY: usize = 256;

/// The fact's type, the symbols on the board, and the header values that the tables read.
/// No values is `None`, since comparing two empty vectors makes some processors stall.
type MemoKey = (TypeId, ByteSet, Option<Vec<Value>>);

#[derive(Debug, Default)]
pub struct Memo(Mutex<FxHashMap<MemoKey, Arc<dyn Any + Send + Sync>>>);

/// Rules are copied in order to change them, so a copy starts with no facts.
impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Memo {
    pub fn get<T: Any + Send + Sync>(
        &self,
        symbols: ByteSet,
        header: Vec<Value>,
        derive: impl FnOnce() -> T,
    ) -> Arc<T> {
        let facts = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (TypeId::of::<T>(), symbols, Some(header).filter(|values| !values.is_empty()));
        let known = facts().get(&key).cloned();
        if let Some(Ok(fact)) = known.map(Arc::downcast) {
            return fact;
        }
        // Deriving one fact may ask for another, so the lock is not held meanwhile.
        let fact = Arc::new(derive());
        let mut facts = facts();
        if facts.len() >= CAPACITY {
            facts.clear();
        }
        facts.insert(key, fact.clone());
        fact
    }
}

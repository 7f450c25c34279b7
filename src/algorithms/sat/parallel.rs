//! Works through independent items on several threads.

use std::sync::Mutex;

use crate::base::error::Error;
use crate::base::watch::Watch;

/// Below this much work, starting a thread costs more than it saves.
const MIN_WORK_FOR_THREADS: usize = 2000;

/// Runs `work` on every item, or until one fails or the watch says to stop. `size` estimates the work in all.
pub fn try_for_each<T: Send, E: Send + From<Error>>(
    items: impl ExactSizeIterator<Item = T> + Send,
    watch: &Watch,
    size: usize,
    work: impl Fn(T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let threads = if size < MIN_WORK_FOR_THREADS { 1 } else { watch.threads().min(items.len()) };
    let queue = Mutex::new(Ok(items));
    let lock = || queue.lock().expect("the lock is not held during work");
    let worker = || {
        loop {
            let Some(item) = lock().as_mut().ok().and_then(Iterator::next) else {
                return;
            };
            if let Err(error) = watch.check().map_err(E::from).and_then(|()| work(item)) {
                let mut queue = lock();
                if queue.is_ok() {
                    *queue = Err(error);
                }
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(worker);
        }
        worker();
    });
    queue.into_inner().expect("the lock is not held during work").map(drop)
}

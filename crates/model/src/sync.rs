//! Sharing values between threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic elsewhere is reported when its thread is joined, so poison adds nothing.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

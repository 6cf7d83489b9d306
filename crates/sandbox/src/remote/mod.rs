//! A sandbox that is another process, its *warden*, which therefore outlives a judge that is killed.

pub(crate) mod channel;
pub(crate) mod client;
pub(crate) mod messages;

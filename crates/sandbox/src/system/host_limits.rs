//! The limits that the user's shell or the host has put on us, which every program inherits.

/// The hard limits that no program can be freed from. `None` means no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct HostLimits {
    /// `ulimit -v`, in bytes.
    pub address_space: Option<u64>,
    /// `ulimit -d`, in bytes.
    pub data: Option<u64>,
    /// `ulimit -t`.
    pub cpu_seconds: Option<u64>,
    /// `ulimit -f`, in bytes.
    pub file_size: Option<u64>,
    /// `ulimit -u`, for all the user's processes and threads together. It does not bind root.
    pub tasks: Option<u64>,
}

#[cfg(windows)]
impl HostLimits {
    /// Windows has none of these limits.
    pub fn current() -> Self {
        Self::default()
    }

    /// Whether the user may start this many more processes and threads now.
    pub fn has_room_for_tasks(&self, wanted: u64) -> bool {
        self.tasks.is_none_or(|limit| wanted <= limit)
    }
}

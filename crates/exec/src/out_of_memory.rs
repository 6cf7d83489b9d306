//! Telling a runtime's real out-of-memory error, which is MLE, from a program's words about one.

use std::path::Path;

use orak_model::{Limits, ProcessEnd, SIGABRT};

/// The file that a JVM makes in its scratch folder when its heap is full.
const JVM_MARK: &str = ".orak-out-of-memory";

/// What runtimes say when the kernel has refused them memory.
const REFUSALS: [&str; 8] = [
    "MemoryError",
    "bad_alloc",
    "memory allocation of ",
    "out of memory",
    "Out of memory",
    "OutOfMemory",
    "Array buffer allocation failed",
    "Runtime error 203",
];

/// How a program's heap is limited, apart from the kernel's refusals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heap {
    /// Its runtime may have a limit of its own, as behind a wrapper script.
    #[default]
    Unknown,
    /// Only by the memory limit, which is measured.
    Free,
    /// By a JVM that was started with [`jvm_mark_option`].
    Jvm,
    /// By Node, at a size that is near the memory limit.
    Node,
}

/// The option that makes a JVM leave its mark.
pub fn jvm_mark_option() -> String {
    format!("-XX:OnOutOfMemoryError=echo >\"{}/{JVM_MARK}\"", orak_sandbox::SCRATCH_IN_SHELL)
}

/// Whether it died of an allocation that was refused. `made_huge_request` is what the sandbox saw, if it could.
pub(super) fn was_refused_memory(
    end: &ProcessEnd,
    heap: Heap,
    limits: Limits,
    made_huge_request: Option<bool>,
    scratch: &Path,
) -> bool {
    if !end.died() {
        return false;
    }
    let by_own_limit = match heap {
        Heap::Free => false,
        // The JVM announces its mark in lines that start with `#`, even if the error is caught.
        Heap::Jvm => {
            let is_report =
                |line: &str| !line.starts_with('#') && line.contains("java.lang.OutOfMemoryError");
            scratch.join(JVM_MARK).exists() && end.stderr.lines().any(is_report)
        }
        Heap::Node => reports_full_node_heap(end) && end.memory_kib > limits.memory_bytes() / 1024 / 2,
        Heap::Unknown => reports_full_jvm_heap(end) || reports_full_node_heap(end),
    };
    by_own_limit
        || match made_huge_request {
            Some(made) => made && REFUSALS.iter().any(|words| end.stderr.contains(words)),
            None => reports_refusal(end),
        }
}

fn reports_full_jvm_heap(end: &ProcessEnd) -> bool {
    let is_report = |line: &str| {
        line.starts_with("Exception in thread ") && line.contains("\" java.lang.OutOfMemoryError")
    };
    end.signal.is_none() && end.stderr.lines().any(is_report)
}

fn reports_full_node_heap(end: &ProcessEnd) -> bool {
    let is_report =
        |line: &str| line.starts_with("FATAL ERROR: ") && line.ends_with("JavaScript heap out of memory");
    end.stderr.lines().any(is_report)
}

/// Whether it ended exactly as some runtime does when the kernel refuses it memory.
fn reports_refusal(end: &ProcessEnd) -> bool {
    let has_line = |start: &str| end.stderr.lines().any(|line| line.starts_with(start));
    let last_line = end.stderr.lines().next_back().unwrap_or_default();
    match (end.signal, end.exit_code) {
        // On Windows, `abort` exits with 3.
        (Some(SIGABRT), _) | (_, Some(3)) => {
            has_line("terminate called after throwing an instance of 'std::bad_alloc'")
                || (last_line.starts_with("libc++abi: terminating") && last_line.contains("std::bad_alloc"))
                || has_line("memory allocation of ")
                || has_line("Out of memory.")
        }
        (_, Some(0 | 1)) => {
            (has_line("Traceback (most recent call last)") && last_line.starts_with("MemoryError"))
                || (has_line("    at ") && has_line("RangeError: Array buffer allocation failed"))
                || end.stderr.contains(": failed to allocate memory (NoMemoryError)")
        }
        (_, Some(2)) => {
            has_line("fatal error: runtime: out of memory") || has_line("fatal error: out of memory")
        }
        _ => false,
    }
}

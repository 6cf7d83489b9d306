//! The host's own limits, such as `ulimit -v`. A failure that one of them may have caused is nobody's verdict.

use orak_model::{Limits, MIB, MOST_TASKS, ProcessEnd, Stop};
use orak_sandbox::HostLimits;

use super::Heap;

/// Address space that a program takes beyond its memory: libraries, and the allocator's reserves.
const NATIVE_RESERVE: u64 = 2048 * MIB;
/// A virtual machine reserves far more as it starts, and again for each thread.
const RUNTIME_RESERVE: u64 = 16_384 * MIB;

/// The limit on memory, if it is below `needed` bytes.
fn memory_limit_below(host: &HostLimits, needed: u64) -> Option<String> {
    [(host.address_space, "address space", 'v'), (host.data, "data", 'd')].into_iter().find_map(
        |(limit, what, flag)| {
            let limit = limit.filter(|&limit| limit < needed)?;
            Some(format!("this host's limit of {} MiB of {what} (ulimit -{flag})", limit / MIB))
        },
    )
}

/// The limit on processes, if it leaves a program fewer than we promise.
fn tight_task_limit(host: &HostLimits) -> Option<String> {
    let limit = host.tasks?;
    if host.has_room_for_tasks(MOST_TASKS as u64) {
        return None;
    }
    Some(format!("this host's limit of {limit} processes and threads (ulimit -u)"))
}

/// The limit on CPU time, if it ended this process.
fn reached_cpu_limit(host: &HostLimits, end: &ProcessEnd) -> Option<String> {
    let seconds =
        host.cpu_seconds.filter(|&seconds| end.signal.is_some() && end.cpu_ms > 900.0 * seconds as f64)?;
    Some(format!("this host's limit of {seconds} s of CPU time (ulimit -t)"))
}

fn file_limit_below(host: &HostLimits, needed: u64) -> Option<String> {
    let limit = host.file_size.filter(|&limit| limit < needed)?;
    Some(format!("this host's limit of {} KiB for a file (ulimit -f)", limit / 1024))
}

/// Names a limit of the host that programs may run into.
pub fn host_limit_in_force() -> Option<String> {
    let host = HostLimits::current();
    memory_limit_below(&host, u64::MAX).or_else(|| tight_task_limit(&host))
}

/// Names the limit that may have made a compiler fail.
pub fn host_limit_behind_build(end: &ProcessEnd) -> Option<String> {
    let host = HostLimits::current();
    // A compiler's address space is not much more than its memory.
    let needed = 2 * 1024 * end.memory_kib + 128 * MIB;
    let by_memory = if end.stopped.is_none() { memory_limit_below(&host, needed) } else { None };
    by_memory
        .or_else(|| tight_task_limit(&host))
        .or_else(|| reached_cpu_limit(&host, end))
        .or_else(|| file_limit_below(&host, 16 * MIB))
}

/// Names the limit that may have ended a contestant that was within the problem's own.
pub(super) fn host_limit_behind(end: &ProcessEnd, limits: Limits, heap: Heap) -> Option<String> {
    let filled_a_file = end.stopped == Some(Stop::Scratch);
    let is_measured_failure =
        end.memory_kib > limits.memory_bytes() / 1024 || end.cpu_ms > limits.time_ms as f64;
    if !(end.died() || filled_a_file) || is_measured_failure {
        return None;
    }
    let host = HostLimits::current();
    let by_file = file_limit_below(&host, limits.output_bytes());
    if filled_a_file {
        return by_file;
    }
    // The stack, and that of each thread, is as large as the memory limit.
    let reserve = if heap == Heap::Free { NATIVE_RESERVE } else { RUNTIME_RESERVE };
    memory_limit_below(&host, limits.memory_bytes().saturating_mul(4).saturating_add(reserve))
        .or_else(|| tight_task_limit(&host))
        .or_else(|| reached_cpu_limit(&host, end))
        .or(by_file)
}

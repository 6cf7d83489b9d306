//! Running programs: the workers, the clocks of a running program, and the drivers for a batch run
//! and for a dialogue. Only this module names the sandbox crate, so that another platform can follow.

mod arbiter;
mod batch;
mod dialogue;
mod fresh_start;
mod host;
mod in_process;
mod invocation;
mod meter;
mod out_of_memory;
mod pipes;
mod recorder;
mod relay;
mod running;
mod stderr_log;
mod stub_wiring;
mod typed_judge;
mod unflushed;
mod workers;

pub(crate) use orak_sandbox::{
    Launcher, SealedFile, backend, glibc_version, hard_stack_limit, is_system_path, memory_file,
    raise_file_limit, take_stdout,
};

pub(crate) use self::batch::{NamedFiles, run_batch};
pub(crate) use self::dialogue::{Overheard, Wiring};
pub(crate) use self::host::{host_limit_behind_build, host_limit_in_force};
pub(crate) use self::in_process::{GameState, InProcessJudge, play_in_process};
pub(crate) use self::invocation::Invocation;
pub(crate) use self::out_of_memory::{Heap, jvm_mark_option};
pub(crate) use self::pipes::{BLOCK, FifoPaths};
pub(crate) use self::relay::{Contender, FifoLayout, MOST_STARTS, Relay, Relayed};
pub(crate) use self::running::CannotRun;
pub(crate) use self::stub_wiring::observe_wiring;
pub(crate) use self::typed_judge::play_with_typed_judge;
pub(crate) use self::workers::{Next, Worker, WorkerPool};

#[cfg(test)]
mod tests {
    use crate::model;

    #[test]
    fn the_model_agrees_with_this_platform() {
        assert_eq!(model::MOST_TASKS, orak_sandbox::MOST_TASKS);
        for signal in 1..64 {
            assert_eq!(model::signal_name(signal), orak_sandbox::signal_name(signal));
        }
    }
}

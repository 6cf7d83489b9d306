//! A program's job object: adding up what its processes use, and ending them.

use std::collections::HashMap;
use std::fs::File;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, mem, ptr, thread};

use orak_model::{MOST_TASKS, Stop};
use windows_sys::Win32::Foundation::{
    FILETIME, STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT, STATUS_CONTROL_C_EXIT, STATUS_DLL_INIT_FAILED,
    STATUS_DLL_NOT_FOUND, STATUS_ENTRYPOINT_NOT_FOUND, STATUS_HEAP_CORRUPTION, STATUS_ILLEGAL_INSTRUCTION,
    STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_INTEGER_OVERFLOW, STATUS_INVALID_IMAGE_FORMAT,
    STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};
use windows_sys::Win32::System::JobObjects::{
    CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS,
    JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetExitCodeProcess, GetThreadTimes, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_VM_READ,
};

use super::spawn::spawn;
use crate::gauge::Gauge;
use crate::system::native::{checked, owned};
use crate::{Ending, Sample, Spec, Status, Waitable, wait_for_io};

/// The exit code of a process that we end: "orak" in ASCII.
const ENDED_BY_US: i32 = 0x6F72_616B;
/// A process that we have ended and that is still there after this long is stuck in the kernel.
const LONGEST_DEATH: Duration = Duration::from_secs(5);
/// CPU time moves in steps of 15.6 ms, so a program may be at work for this long with nothing to show.
const CLOCK_STEP: Duration = Duration::from_millis(20);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room to see that the cap is passed.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; 2 * MOST_TASKS],
}

/// Closing it ends all its processes, also if we are killed.
pub(super) struct Job {
    handle: OwnedHandle,
    process: OwnedHandle,
    first_thread: OwnedHandle,
    spec: Spec,
    /// Its live processes at the latest look, by their ids.
    members: HashMap<usize, OwnedHandle>,
    gauge: Gauge,
    cpu: Duration,
    /// When it started, or its CPU time last grew.
    ran_at: Instant,
    cap: Option<Stop>,
}

impl Job {
    pub(super) fn start(spec: Spec, streams: [&File; 3], scratch: &Path) -> io::Result<Self> {
        // No limit on memory: a job's counts what is only committed, such as an array that is never touched.
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: both pointers of the first call may be null, and its handle is new. The second reads a
        // live struct of the class and the size that it is told.
        let handle = unsafe {
            let job = owned(CreateJobObjectW(ptr::null(), ptr::null()))?;
            let class = JobObjectExtendedLimitInformation;
            let size = size_of_val(&limits) as u32;
            checked(SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
            job
        };
        let (process, first_thread) = spawn(&spec, streams, scratch, &handle)?;
        Ok(Self {
            handle,
            process,
            first_thread,
            spec,
            members: HashMap::new(),
            gauge: Gauge::default(),
            cpu: Duration::ZERO,
            ran_at: Instant::now(),
            cap: None,
        })
    }

    pub(super) fn end_signal(&self) -> Waitable<'_> {
        Waitable::of(&self.process)
    }

    /// The run is over once the first process has exited, or a cap is passed.
    pub(super) fn has_ended(&self) -> bool {
        self.cap.is_some() || self.end_signal().is_ready()
    }

    /// What the call could fill in. A list that is too short makes it fail, and is filled all the same.
    ///
    /// # Safety
    ///
    /// `T` must be the struct of this class, and valid when zeroed.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS) -> T {
        // SAFETY: the call writes at most the size that it is told, to a live local.
        unsafe {
            let mut answer: T = mem::zeroed();
            let place = (&raw mut answer).cast();
            let size = size_of::<T>() as u32;
            QueryInformationJobObject(self.handle.as_raw_handle(), class, place, size, ptr::null_mut());
            answer
        }
    }

    fn accounts(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        // SAFETY: this is the class's struct, and it holds only numbers.
        unsafe { self.query(JobObjectBasicAccountingInformation) }
    }

    /// Measures the program, and notes any cap that it has passed.
    pub(super) fn sample(&mut self) -> Sample {
        let processes = self.measure();
        self.cap = self.cap.or(self.gauge.passed_cap(&self.spec, self.cpu, processes));
        Sample {
            cpu: self.cpu,
            threads: processes,
            is_awake: Some(self.ran_at.elapsed() < CLOCK_STEP),
            ..Sample::default()
        }
    }

    /// Returns how many processes it has.
    fn measure(&mut self) -> usize {
        // SAFETY: this is the class's struct, and it holds only numbers.
        let list: ProcessList = unsafe { self.query(JobObjectBasicProcessIdList) };
        let ids = &list.ids[..list.ids.len().min(list.listed as usize)];
        for &id in ids {
            if !self.members.contains_key(&id) {
                let rights = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ;
                // SAFETY: the call takes no pointer, and its handle is new.
                let opened = unsafe { owned(OpenProcess(rights, false.into(), id as u32)) };
                self.members.extend(opened.map(|process| (id, process)));
            }
        }
        // A process that has exited still tells its peak.
        let counters: Vec<_> = self.members.values().map(memory_of).collect();
        let peaks = counters
            .iter()
            .map(|own| own.PeakWorkingSetSize)
            .chain([memory_of(&self.process).PeakWorkingSetSize]);
        let together = counters.iter().map(|own| own.WorkingSetSize).sum();
        self.gauge.note_memory(peaks.fold(together, usize::max) as u64);
        self.members.retain(|id, _| ids.contains(id));

        let accounts = self.accounts();
        // Wine keeps no total for a job.
        let steps =
            ((accounts.TotalUserTime + accounts.TotalKernelTime) as u64).max(time_of(&self.first_thread));
        let cpu = Duration::from_nanos(100 * steps);
        if cpu > self.cpu {
            self.cpu = cpu;
            self.ran_at = Instant::now();
        }
        list.assigned as usize
    }

    /// Ends all its processes, and waits until they have let go of their files.
    pub(super) fn end(&mut self) -> io::Result<Ending> {
        self.measure();
        // SAFETY: the handle is open.
        checked(unsafe { TerminateJobObject(self.handle.as_raw_handle(), ENDED_BY_US as u32) })?;
        let began = Instant::now();
        let [has_exited] = wait_for_io([Some(self.end_signal())], &[], Some(LONGEST_DEATH))?;
        while self.accounts().ActiveProcesses > 0 && began.elapsed() < LONGEST_DEATH {
            thread::sleep(Duration::from_micros(500));
        }
        let mut code = ENDED_BY_US as u32;
        if has_exited {
            // SAFETY: the handle is open, and the pointer is to a live local.
            checked(unsafe { GetExitCodeProcess(self.process.as_raw_handle(), &mut code) })?;
        }
        Ok(Ending {
            cap: self.cap,
            cpu: self.cpu,
            peak_memory: self.gauge.peak_memory,
            ..Ending::of(status_of(code as i32)?)
        })
    }
}

/// All zero if the process does not tell.
fn memory_of(process: &OwnedHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is open, and the call writes at most the size that it is told.
    unsafe {
        K32GetProcessMemoryInfo(
            process.as_raw_handle(),
            &mut counters,
            size_of::<PROCESS_MEMORY_COUNTERS>() as u32,
        )
    };
    counters
}

/// A thread's CPU time, in steps of 100 ns.
fn time_of(thread: &OwnedHandle) -> u64 {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and the pointers are to live locals.
    unsafe { GetThreadTimes(thread.as_raw_handle(), &mut created, &mut exited, &mut kernel, &mut user) };
    [kernel, user]
        .iter()
        .map(|time| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime))
        .sum()
}

/// A crash gets the signal that it would bring on Linux. What is no fault of the program's is an error.
fn status_of(code: i32) -> io::Result<Status> {
    Ok(match code {
        ENDED_BY_US => Status::KILLED,
        STATUS_ILLEGAL_INSTRUCTION => Status::Signalled(4),
        STATUS_BREAKPOINT => Status::Signalled(5),
        STATUS_STACK_BUFFER_OVERRUN | STATUS_HEAP_CORRUPTION => Status::Signalled(6),
        STATUS_INTEGER_DIVIDE_BY_ZERO | STATUS_INTEGER_OVERFLOW => Status::Signalled(8),
        STATUS_ACCESS_VIOLATION | STATUS_STACK_OVERFLOW => Status::Signalled(11),
        STATUS_DLL_NOT_FOUND
        | STATUS_ENTRYPOINT_NOT_FOUND
        | STATUS_INVALID_IMAGE_FORMAT
        | STATUS_DLL_INIT_FAILED => {
            return Err(io::Error::other(format!(
                "Windows could not load a DLL that it needs (0x{code:08X})"
            )));
        }
        STATUS_CONTROL_C_EXIT => return Err(io::Error::other("the console ended it")),
        code => Status::Exited(code),
    })
}

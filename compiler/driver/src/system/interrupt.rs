//! What must not outlive the process, and the thread that removes it when a signal ends us.

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::{iterator::Signals, low_level::emulate_default_handler};
use std::mem::DropGuard;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::{fs, io, thread};

pub struct Leftovers {
    pub paths: Vec<PathBuf>,
    children: Vec<Pid>,
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { paths: vec![], children: vec![] });

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// No clean-up starts while this is held, so hold it from before a thing is made until it is listed.
pub fn leftovers() -> MutexGuard<'static, Leftovers> {
    static WATCHER: Once = Once::new();
    WATCHER.call_once(watch_signals);
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A child that a signal to us also ends.
pub type ListedChild = DropGuard<Child, fn(Child)>;

pub fn spawn(command: &mut Command) -> io::Result<ListedChild> {
    let unlist = |child: Child| leftovers().children.retain(|pid| *pid != Pid::from_child(&child));
    let mut leftovers = leftovers();
    let child = command.spawn()?;
    leftovers.children.push(Pid::from_child(&child));
    Ok(DropGuard::new(child, unlist))
}

/// Ctrl-C ends our children too. That is no failure to report: the signal must end us as well.
pub fn yield_to_signal() {
    while IS_INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
}

fn watch_signals() {
    const CAN_BE_CAUGHT: &str = "these signals can be caught";
    let ignored = ignored_signals();
    let ending =
        [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
    let mut signals = Signals::new(ending.clone().chain([SIGXFSZ])).expect(CAN_BE_CAUGHT);
    for signal in ending {
        signal_hook::flag::register(signal, IS_INTERRUPTED.clone()).expect(CAN_BE_CAUGHT);
    }
    thread::spawn(move || {
        // Once caught, SIGXFSZ becomes an error from the write, which is reported like a full disk.
        if let Some(signal) = signals.forever().find(|signal| *signal != SIGXFSZ) {
            let leftovers = leftovers();
            leftovers.remove();
            let _ = emulate_default_handler(signal);
        }
    });
}

/// The mask of signals that our parent, such as `nohup`, wants ignored.
fn ignored_signals() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
}

impl Leftovers {
    fn remove(&self) {
        for child in &self.children {
            let _ = kill_process(*child, Signal::TERM);
        }
        for path in &self.paths {
            // Under a new name, a folder gets no more files from a child that is still dying.
            let hidden = path.with_extension("gone");
            let _ = fs::rename(path, &hidden)
                .and_then(|()| fs::remove_file(&hidden).or_else(|_| fs::remove_dir_all(&hidden)));
        }
    }
}

//! Runs programs so that they prepare and check their data all at once, but are timed one at a time.
//!
//! Filling and checking gigabytes takes far longer than the timing. A program prints `waiting`
//! before and after its timed part, and goes on when it is sent a line.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

const TIME_TO_PREPARE: Duration = Duration::from_secs(60);
const TIME_FOR_A_TURN: Duration = Duration::from_secs(3);

/// What each line of `sh` printed. A program that is stopped keeps what it has printed; one that fails loses it.
pub fn run_in_turns(folder: &Path, lines: &[String]) -> Vec<Vec<String>> {
    let mut programs: Vec<_> = lines.iter().map(|line| Program::start(folder, line)).collect();
    programs.iter_mut().for_each(|program| program.await_pause(TIME_TO_PREPARE));
    for program in &mut programs {
        program.resume();
        program.await_pause(TIME_FOR_A_TURN);
    }
    programs.iter_mut().for_each(Program::resume);
    programs.into_iter().zip(lines).map(|(program, line)| program.finish(line)).collect()
}

struct Program {
    child: Child,
    output: Receiver<String>,
    printed: Vec<String>,
    was_stopped: bool,
}

impl Program {
    fn start(folder: &Path, line: &str) -> Program {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("exec env TAKE_TURNS=1 {line} 2>&1")]).current_dir(folder);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("sh runs");
        let (sender, output) = channel();
        let lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Program { child, output, printed: vec![], was_stopped: false }
    }

    /// Returns when the program waits or has ended.
    fn await_pause(&mut self, limit: Duration) {
        let deadline = Instant::now() + limit;
        loop {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) if line != "waiting" => self.printed.push(line),
                Ok(_) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => return self.stop(),
            }
        }
    }

    fn stop(&mut self) {
        self.was_stopped = true;
        self.child.kill().and_then(|()| self.child.wait()).expect("a child can be stopped");
    }

    fn resume(&mut self) {
        // One that has ended is reported by `finish`.
        let _ = self.child.stdin.as_ref().map(|mut input| writeln!(input));
    }

    fn finish(mut self, line: &str) -> Vec<String> {
        self.await_pause(TIME_TO_PREPARE);
        if self.child.wait().expect("a child ends").success() || self.was_stopped {
            return self.printed;
        }
        eprintln!("failed: {line}\n{:.200}", self.printed.last().map_or("", String::as_str));
        vec![]
    }
}

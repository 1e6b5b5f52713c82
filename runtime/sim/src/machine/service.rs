//! The system calls that CUDA's driver gives a kernel: `vprintf`, `malloc`, `free` and `__assertfail`.

use super::executor::Executor;
use super::print::{self, Source};
use super::{Outcome, lanes};
use crate::device::lock;
use crate::program::{Access, Service, Step};
use crate::ptx::{Space, Type};
use crate::{Fault, FaultKind};

/// One thread's view of memory, and its place in the arguments of a `printf`.
struct Reader<'e, 'a> {
    executor: &'e Executor<'a>,
    lane: usize,
    next_argument: u64,
}

impl Executor<'_> {
    pub fn serve(&mut self, service: Service, step: &Step) -> Outcome {
        self.progress();
        for lane in lanes::each(self.lanes.mask) {
            let argument = |index: usize| self.row(step.sources[index])[lane];
            let reader = |next_argument| Reader { executor: self, lane, next_argument };
            let result = match service {
                Service::Print => {
                    let (text, arguments) = print::format(argument(0), &mut reader(argument(1)))?;
                    (self.grid.print)(&text);
                    arguments
                }
                Service::Malloc => lock(self.grid.heap)
                    .as_mut()
                    .and_then(|it| it.allocate(argument(0)))
                    .unwrap_or(0),
                Service::Free => self.free(argument(0), lane).map(|()| 0)?,
                Service::Trace => reader(argument(0)).tell_listener(argument(1)).map(|()| 0)?,
                Service::AssertionFailed => {
                    return Err(reader(0).assertion([0, 1, 2, 3].map(argument))?);
                }
            };
            self.workspace.values[lane] = result;
        }
        step.results.iter().for_each(|&result| self.write_values(result));
        Ok(())
    }

    fn free(&self, address: u64, lane: usize) -> Outcome {
        if address == 0
            || lock(self.grid.heap).as_mut().and_then(|heap| heap.free(address)).is_some()
        {
            return Ok(());
        }
        let message = format!("free of {address:#x}, which is not from malloc or is already free");
        Err(self.fault(FaultKind::InvalidCall, 1 << lane, message))
    }
}

impl Reader<'_, '_> {
    fn load(&self, address: u64, bytes: u64) -> Outcome<u64> {
        let (space, element) = (Space::Generic, Type::U64);
        let access = Access { space, element, bytes, offset: 0, strength: None, is_widened: false };
        let place = self.executor.locate(&access, address, self.lane, false);
        Ok(place
            .ok_or_else(|| self.executor.explain(&access, address, self.lane, false))?
            .pointer
            .load(bytes))
    }

    fn tell_listener(&mut self, bytes: u64) -> Outcome {
        let words = (0..bytes / 8).map(|_| self.argument(8).map(u64::to_le_bytes));
        let message = words.collect::<Outcome<Vec<_>>>()?;
        self.executor.grid.listener.inspect(|listener| listener(message.as_flattened()));
        Ok(())
    }

    fn assertion(&self, [condition, file, line, function]: [u64; 4]) -> Outcome<Box<Fault>> {
        let text = |address| match address {
            0 => Ok(String::new()),
            _ => self.string(address, usize::MAX).map(String::from_utf8_lossy_owned),
        };
        let message = format!(
            "{}:{}: {}: Assertion `{}' failed",
            text(file)?,
            line as u32,
            text(function)?,
            text(condition)?
        );
        let mut fault = self.executor.fault(FaultKind::Assertion, 1 << self.lane, message);
        fault.location = None;
        Ok(fault)
    }
}

impl Source for Reader<'_, '_> {
    type Error = Box<Fault>;

    fn argument(&mut self, bytes: u64) -> Outcome<u64> {
        let address = self.next_argument.wrapping_add(bytes - 1) & !(bytes - 1);
        self.next_argument = address.wrapping_add(bytes);
        self.load(address, bytes)
    }

    fn string(&self, address: u64, limit: usize) -> Outcome<Vec<u8>> {
        let bytes = (0..)
            .take(limit)
            .map(|index| self.load(address.wrapping_add(index), 1).map(|byte| byte as u8));
        bytes.take_while(|byte| byte != &Ok(0)).collect()
    }
}

//! Works out what launching each kernel takes, from the functions that it can reach.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use crate::program::{Operation, Program, Service, Special, Step};
use crate::{Parameter, SHAPE, ptx};

pub struct Entry {
    pub function: usize,
    pub parameters: Vec<Parameter>,
    pub max_threads: u32,
    pub required_threads: Option<u64>,
    /// The address of each shared variable that the kernel uses.
    pub shared_addresses: FxHashMap<usize, u64>,
    /// Where the shared memory of fixed size ends, and the launch's own starts.
    pub shared_end: u64,
    /// Enough stack unless there is recursion or `alloca`.
    pub stack_bytes: u64,
    pub uses_heap: bool,
}

impl Entry {
    /// An H100 keeps the start of each block's shared memory for itself, so no variable is at 0.
    pub const SHARED_START: u64 = 1024;
    /// The least that a call takes from the stack: its return address, aligned.
    pub const CALL_BYTES: u64 = 16;

    pub fn shared_bytes(&self) -> u64 {
        self.shared_end - Self::SHARED_START
    }

    pub fn argument_bytes(&self) -> usize {
        self.parameters.last().map_or(0, |last| last.offset + last.bytes)
    }
}

pub(super) fn entries(linker: &Linker, functions: &[&ptx::Function]) -> Vec<Entry> {
    let is_kernel = |index: &usize| functions[*index].is_kernel && functions[*index].body.is_some();
    (0..functions.len()).filter(is_kernel).map(|it| entry(linker, it, functions[it])).collect()
}

pub(super) fn lay_out_parameters(kernel: &ptx::Function) -> Vec<Parameter> {
    let mut end = 0usize;
    let place = |parameter: &ptx::Variable| {
        let offset = end.next_multiple_of(parameter.alignment as usize);
        end = offset + parameter.bytes as usize;
        Parameter { offset, bytes: parameter.bytes as usize }
    };
    kernel.parameters.iter().map(place).collect()
}

fn entry(linker: &Linker, function: usize, kernel: &ptx::Function) -> Entry {
    let program = &*linker.program;
    let reached: Vec<_> =
        reach(linker, function).iter().map(|&it| &program.functions[it]).collect();
    let steps = || reached.iter().flat_map(|function| program.steps_of(function));
    let (shared_addresses, shared_end) = lay_out_shared(program, steps());
    let limit = kernel.max_threads.or(kernel.required_threads).unwrap_or(u64::MAX);
    Entry {
        function,
        parameters: lay_out_parameters(kernel),
        max_threads: limit.min(SHAPE.threads_per_block.into()) as u32,
        required_threads: kernel.required_threads,
        shared_addresses,
        shared_end,
        stack_bytes: reached.iter().map(|function| function.local_bytes + Entry::CALL_BYTES).sum(),
        uses_heap: steps().any(|it| matches!(it.operation, Operation::Service(Service::Malloc))),
    }
}

fn reach(linker: &Linker, kernel: usize) -> FxHashSet<usize> {
    let mut reached = FxHashSet::default();
    let mut pending = vec![kernel];
    let mut indirect_targets = linker.address_taken.iter();
    while let Some(function) = pending.pop() {
        if reached.insert(function) {
            pending.extend(&linker.calls[function].direct);
            if linker.calls[function].has_indirect {
                pending.extend(indirect_targets.by_ref());
            }
        }
    }
    reached
}

fn lay_out_shared<'a>(
    program: &Program,
    steps: impl Iterator<Item = &'a Step>,
) -> (FxHashMap<usize, u64>, u64) {
    let shared_variable = |step: &Step| match step.operation {
        Operation::Read(Special::SharedVariable(index)) => Some(index),
        _ => None,
    };
    let mut used: Vec<_> = steps.filter_map(shared_variable).collect();
    used.sort_by_key(|&index| (program.shared_variables[index].bytes.is_none(), index));
    used.dedup();
    let mut end = Entry::SHARED_START;
    let place = |index: usize| {
        let variable = &program.shared_variables[index];
        // Variables whose size the launch gives all start at one address.
        let alignment = if variable.bytes.is_some() { variable.alignment } else { 16 };
        let address = end.next_multiple_of(alignment);
        end = address + variable.bytes.unwrap_or(0);
        (index, address)
    };
    (used.into_iter().map(place).collect(), end)
}

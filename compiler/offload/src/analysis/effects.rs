//! What operations and functions do to memory, and what they ask of the runtime.

use super::{Pointers, Root};
use crate::program::Program;
use crate::runtime;
use bitflags::bitflags;
use ompcc_abi::GridValues;
use ompcc_ir::*;
use ompcc_source::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

bitflags! {
    /// What is done with a pointer.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Use: u8 {
        const READ = 1;
        /// Volatile and atomic reads count, since they must happen once.
        const WRITE = 1 << 1;
        /// It is kept where the analysis cannot follow.
        const ESCAPE = 1 << 2;
        /// It is the original of a reduction.
        const FOLD = 1 << 3;
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        /// Reads memory other than locals and what parameters point to.
        const READS = 1;
        /// Writes such memory, or has some other side effect.
        const WRITES = 1 << 1;
        const USES_STATE = 1 << 2;
        const SETS_CONTROLS = 1 << 3;
        /// Can tell one team from another.
        const ASKS_TEAM = 1 << 4;
        const PARALLEL = 1 << 5;
        const NESTED_PARALLEL = 1 << 6;
        /// Has a parallel region that may get fewer threads than its team has.
        const PARTIAL_REGION = 1 << 7;
        /// Orders its accesses with other threads'.
        const SYNCHRONIZES = 1 << 8;
        /// Waits for a lock, or uses memory that exists once for each block.
        const NEEDS_BLOCK = 1 << 9;
        /// Waits for a lock outside an `Exclusive` construct.
        const LOOSE_LOCK = 1 << 10;
        const CALLS_POINTER = 1 << 11;
        const TEAM_MEMORY = 1 << 12;
        /// Can tell one thread of a team from another, or how many there are.
        const ASKS_THREAD = 1 << 13;
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub parameters: Vec<Use>,
    pub traits: Traits,
    /// The most threads that any of its parallel regions can use; 0 with none.
    pub threads: u32,
}

pub struct Summaries {
    functions: FxHashMap<Symbol, Summary>,
    /// What a call through a pointer may do: anything that a function whose address is taken does.
    indirect: Summary,
    address_taken: FxHashSet<Symbol>,
    shared_globals: FxHashSet<Symbol>,
    grid: GridValues,
}

/// The combined effects of some operations.
#[derive(Default)]
pub struct Usage {
    pub roots: FxHashMap<Root, Use>,
    pub traits: Traits,
    pub threads: u32,
}

impl Usage {
    pub fn of(&self, root: Root) -> Use {
        self.roots.get(&root).copied().unwrap_or_default()
    }

    pub fn locals(&self, any_of: Use) -> impl Iterator<Item = Value> {
        self.roots.iter().filter_map(move |(root, how)| match root {
            Root::Local(local) if how.intersects(any_of) => Some(*local),
            _ => None,
        })
    }

    /// What is done to memory other than thread state and the locals that `is_private` accepts.
    pub fn beyond(&self, is_private: impl Fn(Value) -> bool) -> Use {
        let mut all = Use::empty();
        all.set(Use::READ, self.traits.contains(Traits::READS));
        all.set(Use::WRITE, self.traits.contains(Traits::WRITES));
        for (root, how) in &self.roots {
            if !matches!(root, Root::State)
                && !matches!(root, Root::Local(local) if is_private(*local))
            {
                all |= *how & (Use::READ | Use::WRITE);
                all.set(Use::WRITE, all.contains(Use::WRITE) || how.contains(Use::FOLD));
            }
        }
        all
    }
}

impl Summaries {
    pub fn of(program: &Program) -> Summaries {
        let module = &program.module;
        let shared = module
            .globals
            .values()
            .filter(|it| it.space == Space::Shared && !it.span.is_embedded());
        let mut summaries = Summaries {
            functions: module.functions.keys().map(|name| (*name, Summary::default())).collect(),
            indirect: Summary {
                traits: Traits::READS | Traits::WRITES | Traits::CALLS_POINTER,
                ..Summary::default()
            },
            address_taken: address_taken(module),
            shared_globals: shared.map(|global| global.name).collect(),
            grid: program.options.arch.grid(),
        };
        // Callees mostly follow their callers, so going backwards settles quickly.
        let pointers: Vec<_> = module
            .functions
            .values()
            .rev()
            .map(|function| (function, Pointers::of(function)))
            .collect();
        while pointers.iter().fold(false, |changed, (function, pointers)| {
            summaries.update(function, pointers) | changed
        }) {}
        summaries
    }

    /// For a function that a pass has added or changed, and that calls nothing new.
    pub fn refresh(&mut self, function: &Function) {
        self.update(function, &Pointers::of(function));
    }

    fn update(&mut self, function: &Function, pointers: &Pointers) -> bool {
        let usage = self.region_usage(&function.body, pointers);
        let parameters =
            (0..function.parameters.len()).map(|index| usage.of(Root::Parameter(index))).collect();
        let mut traits = usage.traits | traits_by_name(function.name.as_str());
        for (_, how) in
            usage.roots.iter().filter(|(root, _)| matches!(root, Root::Global(_) | Root::Unknown))
        {
            traits |= if how.contains(Use::READ) { Traits::READS } else { Traits::empty() };
            traits |= if how.intersects(Use::WRITE | Use::FOLD) {
                Traits::WRITES
            } else {
                Traits::empty()
            };
        }
        let threads = if function.name.as_str() == "omp_set_num_threads" {
            self.grid.max_block_size
        } else {
            usage.threads
        };
        let summary = Summary { parameters, traits, threads };
        if self.address_taken.contains(&function.name) {
            self.indirect.traits |= traits;
            self.indirect.threads = self.indirect.threads.max(threads);
        }
        self.functions.insert(function.name, summary.clone()) != Some(summary)
    }

    /// None for a function with no IR.
    pub fn get(&self, callee: Operand) -> Option<&Summary> {
        match callee {
            Operand::Symbol(name) => self.functions.get(&name),
            _ => Some(&self.indirect),
        }
    }

    pub fn traits(&self, function: Symbol) -> Traits {
        self.functions
            .get(&function)
            .map_or(Traits::READS | Traits::WRITES, |summary| summary.traits)
    }

    pub fn region_usage(&self, region: &Region, pointers: &Pointers) -> Usage {
        let mut usage = Usage::default();
        self.add_region(&mut usage, region, pointers);
        usage
    }

    /// Includes the operation's region.
    pub fn usage(&self, op: &Op, pointers: &Pointers) -> Usage {
        let mut usage = Usage::default();
        self.add(&mut usage, op, pointers);
        usage
    }

    fn add_region(&self, usage: &mut Usage, region: &Region, pointers: &Pointers) {
        for block in &region.blocks {
            block.ops.iter().for_each(|op| self.add(usage, op, pointers));
            if let Exit::Return(Some(result)) = block.exit {
                *usage.roots.entry(pointers.root(result)).or_default() |= Use::ESCAPE;
            }
        }
    }

    fn add(&self, usage: &mut Usage, op: &Op, pointers: &Pointers) {
        self.each_use(op, &mut |pointer, how| {
            let root = pointers.root(pointer);
            if matches!(root, Root::Global(name) if self.shared_globals.contains(&name)) {
                usage.traits |= Traits::NEEDS_BLOCK | Traits::TEAM_MEMORY;
            }
            if (root, how) != (Root::Unknown, Use::ESCAPE) {
                *usage.roots.entry(root).or_default() |= how;
            }
        });
        usage.traits |= self.own_traits(op);
        match &op.kind {
            OpKind::Call { callee, .. } => {
                usage.threads = usage.threads.max(self.get(*callee).map_or(0, |it| it.threads))
            }
            OpKind::Construct(construct, body) => {
                self.add_construct(usage, construct, body, pointers)
            }
            _ => {}
        }
    }

    fn add_construct(
        &self,
        usage: &mut Usage,
        construct: &Construct,
        body: &Region,
        pointers: &Pointers,
    ) {
        let outer = std::mem::take(&mut usage.traits);
        self.add_region(usage, body, pointers);
        if let Construct::Parallel { num_threads, .. } = construct {
            usage.traits |= if usage.traits.contains(Traits::PARALLEL) {
                Traits::NESTED_PARALLEL
            } else {
                Traits::empty()
            };
            let most = self.grid.max_block_size;
            let stated = |threads: Operand| {
                threads.as_int().map_or(most, |count| count.clamp(1, most.into()) as u32)
            };
            usage.threads =
                usage.threads.max(num_threads.map_or(self.grid.default_block_size, stated));
        } else if *construct == Construct::Exclusive {
            usage.traits -= Traits::LOOSE_LOCK;
        }
        usage.traits |= outer;
    }

    /// Visits what the operation itself, apart from its region, does with each pointer.
    pub fn each_use(&self, op: &Op, visit: &mut dyn FnMut(Operand, Use)) {
        match &op.kind {
            OpKind::Load { address, access: Access::Plain, .. } => visit(*address, Use::READ),
            OpKind::Load { address, .. } => visit(*address, Use::READ | Use::WRITE),
            OpKind::Store { address, value, .. } => {
                visit(*address, Use::WRITE);
                visit(*value, Use::ESCAPE);
            }
            OpKind::Copy { to, from, .. } => {
                visit(*to, Use::WRITE);
                visit(*from, Use::READ);
            }
            OpKind::Fill { to, .. } => visit(*to, Use::WRITE),
            OpKind::AtomicUpdate { address, value, .. }
            | OpKind::CompareExchange { address, new: value, .. } => {
                visit(*address, Use::READ | Use::WRITE);
                visit(*value, Use::ESCAPE);
            }
            OpKind::Call { callee, arguments } => self.each_argument_use(*callee, arguments, visit),
            OpKind::Construct(construct, _) => self.each_construct_use(construct, visit),
            OpKind::Offset { .. } | OpKind::Member { .. } | OpKind::Compare(..) => {}
            _ => op.each_operand(&mut |operand| visit(operand, Use::ESCAPE)),
        }
    }

    fn each_argument_use(
        &self,
        callee: Operand,
        arguments: &[Operand],
        visit: &mut dyn FnMut(Operand, Use),
    ) {
        let known = self.get(callee).filter(|_| callee.as_symbol().is_some());
        for (index, argument) in arguments.iter().enumerate() {
            let how = known.map_or(Use::all() - Use::FOLD, |summary| {
                summary.parameters.get(index).copied().unwrap_or_default()
            });
            // Seen from here, the callee's reductions are plain accesses. Those through an escaped pointer are in its traits.
            let accesses =
                if how.contains(Use::FOLD) { Use::READ | Use::WRITE } else { Use::empty() };
            if !how.is_empty() && !matches!(argument, Operand::Int(..) | Operand::Float(..)) {
                visit(*argument, (how - Use::FOLD) | accesses);
            }
        }
    }

    fn each_construct_use(&self, construct: &Construct, visit: &mut dyn FnMut(Operand, Use)) {
        match construct {
            Construct::Reduction { items, .. } => {
                for item in items {
                    self.each_argument_use(
                        item.initializer,
                        &[item.private.into(), item.original],
                        visit,
                    );
                    visit(item.original, Use::FOLD);
                }
            }
            Construct::Combine { copies, .. } => {
                for copy in copies {
                    visit(copy.original, Use::FOLD);
                    visit(copy.address, Use::READ);
                }
            }
            Construct::Teams
            | Construct::Parallel { .. }
            | Construct::Loop(_)
            | Construct::Exclusive
            | Construct::Guard => {}
        }
    }

    fn own_traits(&self, op: &Op) -> Traits {
        let synchronizes = |order| match order {
            _ if op.span.is_embedded() => Traits::empty(),
            Order::Relaxed => Traits::empty(),
            _ => Traits::SYNCHRONIZES,
        };
        match &op.kind {
            OpKind::Call { callee, .. } => self.call_traits(*callee),
            OpKind::Fence(atomic) => Traits::WRITES | synchronizes(atomic.order),
            OpKind::AtomicUpdate { atomic, .. }
            | OpKind::CompareExchange { atomic, .. }
            | OpKind::Load { access: Access::Atomic(atomic), .. }
            | OpKind::Store { access: Access::Atomic(atomic), .. } => synchronizes(atomic.order),
            OpKind::Intrinsic(Intrinsic::ThreadState | Intrinsic::Environment, _) => {
                Traits::USES_STATE
            }
            OpKind::Intrinsic(intrinsic, _) if !intrinsic.is_pure() => {
                Traits::READS | Traits::WRITES
            }
            OpKind::Construct(construct, _) => self.construct_traits(construct),
            _ => Traits::empty(),
        }
    }

    fn call_traits(&self, callee: Operand) -> Traits {
        match self.get(callee) {
            Some(summary) => summary.traits,
            // The passes add these calls after the summaries are made.
            None if [runtime::HAS_TEAM, runtime::TEAM_STORAGE_INDEX]
                .map(Operand::symbol)
                .contains(&callee) =>
            {
                Traits::USES_STATE
            }
            None => Traits::READS | Traits::WRITES,
        }
    }

    fn construct_traits(&self, construct: &Construct) -> Traits {
        let calls = |functions: &mut dyn Iterator<Item = Operand>| {
            functions.map(|it| self.call_traits(it)).collect::<Traits>()
        };
        Traits::USES_STATE
            | match construct {
                Construct::Parallel { condition: None, num_threads: None } => Traits::PARALLEL,
                Construct::Parallel { .. } => Traits::PARALLEL | Traits::PARTIAL_REGION,
                Construct::Loop(Loop { threads: Some(schedule), ordered, .. }) => {
                    match schedule.kind {
                        _ if *ordered => Traits::SYNCHRONIZES,
                        ScheduleKind::Dynamic | ScheduleKind::Guided | ScheduleKind::Runtime => {
                            Traits::NEEDS_BLOCK
                        }
                        ScheduleKind::Any | ScheduleKind::Static => Traits::empty(),
                    }
                }
                Construct::Reduction { items, .. } => {
                    calls(&mut items.iter().flat_map(|it| [it.initializer, it.combiner]))
                }
                Construct::Combine { copies, .. } => {
                    calls(&mut copies.iter().map(|it| it.combiner))
                }
                Construct::Teams | Construct::Loop(_) | Construct::Exclusive | Construct::Guard => {
                    Traits::empty()
                }
            }
    }
}

/// What the runtime's entry points mean, which their code alone does not show.
fn traits_by_name(name: &str) -> Traits {
    match name {
        "omp_get_team_num" | "omp_get_num_teams" => Traits::ASKS_TEAM,
        "omp_get_thread_num"
        | "omp_get_num_threads"
        | "omp_get_thread_limit"
        | "omp_get_team_size"
        | "omp_get_ancestor_thread_num"
        | "omp_get_active_level" => Traits::ASKS_THREAD,
        "omp_set_num_threads" | "omp_set_schedule" | "__kmpc_task_begin" => Traits::SETS_CONTROLS,
        "__kmpc_critical" | "omp_test_lock" | "omp_test_nest_lock" => {
            Traits::NEEDS_BLOCK | Traits::LOOSE_LOCK | Traits::SYNCHRONIZES
        }
        // Where no `Exclusive` construct holds the release, the lock outlasts the one that took it.
        "omp_unset_lock" | "omp_unset_nest_lock" => Traits::LOOSE_LOCK,
        "__kmpc_copyprivate" => Traits::NEEDS_BLOCK,
        runtime::ALLOC_SHARED => Traits::TEAM_MEMORY,
        runtime::BARRIER => Traits::SYNCHRONIZES,
        _ => Traits::empty(),
    }
}

/// The functions that a call through a pointer may reach.
pub fn address_taken(module: &Module) -> FxHashSet<Symbol> {
    let mut taken: FxHashSet<_> =
        module.globals.values().flat_map(|global| global.initializer.symbols()).collect();
    for function in module.functions.values() {
        function.body.each_region(&mut |region| {
            taken
                .extend(region.blocks.iter().filter_map(|block| block.exit.operand()?.as_symbol()));
        });
        function.body.each_op(&mut |op| match &op.kind {
            OpKind::Call { arguments, .. } => {
                taken.extend(arguments.iter().filter_map(|it| it.as_symbol()))
            }
            OpKind::Construct(..) => {}
            _ => op.each_operand(&mut |operand| taken.extend(operand.as_symbol())),
        });
    }
    taken.retain(|name| module.functions.contains_key(name));
    taken
}

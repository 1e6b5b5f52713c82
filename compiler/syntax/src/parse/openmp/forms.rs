//! The syntax of each clause.

use crate::ast::{ClauseKind, Expr, ModifierKind};

/// What a clause's parentheses hold: `[modifiers :] [keyword ,] arguments [: modifiers]`.
#[derive(Clone, Copy)]
pub struct Form {
    pub parentheses: Presence,
    /// The words allowed as modifiers. At most one may be written from each group between `|`.
    /// A word followed by `()` takes an operand.
    pub modifiers: &'static str,
    /// What a modifier that is none of those words is.
    pub other_modifier: Option<OtherModifier>,
    pub modifiers_come_last: bool,
    /// One of these words must come before the arguments.
    pub keywords: &'static str,
    pub arguments: Arguments,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Never,
    Optional,
    Required,
}

#[derive(Clone, Copy)]
pub enum OtherModifier {
    Directive,
    Reduction,
    Value(fn(Expr) -> ModifierKind),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arguments {
    None,
    AtMostOne,
    One,
    List,
}

const ONE: Form = Form {
    parentheses: Presence::Required,
    modifiers: "",
    other_modifier: None,
    modifiers_come_last: false,
    keywords: "",
    arguments: Arguments::One,
};
const LIST: Form = Form { arguments: Arguments::List, ..ONE };
const BARE: Form = Form { parentheses: Presence::Never, ..ONE };
const OPTIONAL: Form = Form { parentheses: Presence::Optional, ..ONE };

const MEMORY_ORDERS: &str = "seq_cst acq_rel acquire release relaxed";
const CATEGORIES: &str = "scalar aggregate pointer allocatable all";

impl Form {
    fn choice(keywords: &'static str) -> Form {
        Form { keywords, arguments: Arguments::None, ..ONE }
    }

    fn after(self, modifiers: &'static str) -> Form {
        Form { modifiers, ..self }
    }

    fn before(self, modifiers: &'static str) -> Form {
        Form { modifiers, modifiers_come_last: true, ..self }
    }

    fn or(self, other: OtherModifier) -> Form {
        Form { other_modifier: Some(other), ..self }
    }
}

/// `None` for a clause that has a syntax of its own.
pub fn form(kind: ClauseKind) -> Option<Form> {
    use ClauseKind::*;
    use OtherModifier::Value;
    Some(match kind {
        Absent | Contains | When | Otherwise | Match | AppendArgs | Apply | Init => return None,
        AcqRel | Acquire | Capture | Compare | DeviceSafesync | DynamicAllocators | For | Full
        | Inbranch | Mergeable
        | Nogroup | Notinbranch | Parallel | Read | Relaxed | Release | ReverseOffload | Sections
        | SelfMaps | SeqCst | Simd | Taskgroup | Threads | UnifiedAddress | UnifiedSharedMemory
        | Untied | Weak | Write => BARE,
        Destroy | GraphReset | Indirect | Nowait | Ordered | Partial | Replayable | Safesync | Transparent => OPTIONAL,
        NoOpenmp | NoOpenmpConstructs | NoOpenmpRoutines | NoParallelism => OPTIONAL,
        Align | Allocator | Collapse | Detach | Filter | Final | GraphId | Hint | Holds | Message
        | Nocontext | Novariants | Priority | Safelen | Simdlen | ThreadLimit | Use => ONE,
        Copyin | Copyprivate | Counts | Exclusive | HasDeviceAddr | Inclusive
        | Interop | IsDevicePtr | Link | Local | Looprange | Nontemporal | Permutation
        | Sizes | Uniform | UseDeviceAddr | UseDevicePtr => LIST,
        Firstprivate | Private | Shared => LIST.or(OtherModifier::Directive),
        If => ONE.or(OtherModifier::Directive),
        Device => ONE.after("ancestor device_num"),
        Grainsize | NumTasks => ONE.after("strict"),
        NumTeams => ONE.or(Value(ModifierKind::LowerBound)),
        NumThreads => LIST.after("strict"),
        Map => LIST.after("to from tofrom alloc storage release delete|always|close|present|self|mapper()|iterator()"),
        To | From => LIST.after("present|mapper()|iterator()"),
        Enter => LIST.after("automap"),
        Reduction => LIST.after("default inscan task").or(OtherModifier::Reduction),
        InReduction | TaskReduction => LIST.or(OtherModifier::Reduction),
        Lastprivate => LIST.after("conditional"),
        Linear => LIST.before("val ref uval|step()").or(Value(ModifierKind::Step)),
        Aligned => LIST.before("").or(Value(ModifierKind::Alignment)),
        Allocate => LIST.after("allocator()|align()").or(Value(ModifierKind::Allocator)),
        UsesAllocators => LIST.after("memspace()|traits()"),
        Affinity => LIST.after("iterator()"),
        Depend => LIST.after("in out inout mutexinoutset inoutset depobj source sink|iterator()"),
        Doacross => LIST.after("source sink"),
        AdjustArgs => LIST.after("nothing need_device_ptr need_device_addr"),
        Schedule => Form { arguments: Arguments::AtMostOne, ..Form::choice("static dynamic guided auto runtime") }
            .after("monotonic nonmonotonic|simd"),
        DistSchedule => Form { arguments: Arguments::AtMostOne, ..Form::choice("static") },
        Default => Form::choice("shared none private firstprivate").before(CATEGORIES),
        Defaultmap => Form::choice("alloc storage to from tofrom firstprivate private none default present self")
            .before(CATEGORIES),
        Order => Form::choice("concurrent").after("reproducible unconstrained"),
        Update => Form { parentheses: Presence::Optional, ..Form::choice("in out inout mutexinoutset inoutset") },
        At => Form::choice("compilation execution"),
        AtomicDefaultMemOrder | Fail => Form::choice(MEMORY_ORDERS),
        Bind => Form::choice("teams parallel thread"),
        DeviceType => Form::choice("host nohost any"),
        Memscope => Form::choice("all cgroup device"),
        ProcBind => Form::choice("primary master close spread"),
        Severity => Form::choice("fatal warning"),
        Threadset => Form::choice("omp_pool omp_team"),
    })
}

//! Which clauses a directive takes, how often, and the values of the simple ones.

use super::codes::{
    self, BAD_CLAUSE_VALUE, CLAUSE_NOT_ALLOWED, CONFLICTING_CLAUSES, MISSING_CLAUSE,
};
use crate::check::{Checked, Checker};
use crate::hir::Expr;
use crate::types::Type;
use ompcc_source::Diagnostic;
use ompcc_syntax::ast::{
    self, Clause, ClauseKind, Directive, DirectiveKind, Keyword, ModifierKind,
};

const CATEGORIES: [Keyword; 5] =
    [Keyword::Scalar, Keyword::Pointer, Keyword::Aggregate, Keyword::Allocatable, Keyword::All];

impl Checker<'_> {
    pub(super) fn check_clauses(&mut self, directive: &Directive) {
        directive.errors.iter().for_each(|error| self.report(error.clone()));
        if directive.leaves.is_empty() {
            return;
        }
        for (index, clause) in directive.clauses.iter().enumerate() {
            let earlier = &directive.clauses[..index];
            let fault = misplaced(directive, clause).or_else(|| conflict(earlier, clause));
            fault.or_else(|| refused(directive, clause)).into_iter().for_each(|it| self.report(it));
            if matches!(clause.kind, ClauseKind::Safelen | ClauseKind::Simdlen) {
                self.count_of(clause);
            }
        }
        missing(directive).into_iter().for_each(|fault| self.report(fault));
    }

    /// The value of a clause such as `collapse(2)`.
    pub(super) fn count_of(&mut self, clause: &Clause) -> Option<u64> {
        let count = self.positive_constant(clause.arguments.first()?, clause);
        self.recover(count)
    }

    pub(super) fn positive_constant(&mut self, value: &ast::Expr, clause: &Clause) -> Checked<u64> {
        let constant = u64::try_from(self.integer_constant(value)?).ok().filter(|it| *it > 0);
        Ok(constant.ok_or_else(|| not_positive(value, clause))?)
    }

    /// The value of a clause such as `num_threads(n)`, which may be known only at run time.
    pub(super) fn positive_of(&mut self, clause: &Clause) -> Option<Expr> {
        let value = self.positive_value(clause.arguments.first()?, clause);
        self.recover(value)
    }

    pub(super) fn positive_value(&mut self, written: &ast::Expr, clause: &Clause) -> Checked<Expr> {
        let value = self.integer_value(written, clause)?;
        match value.as_integer() {
            Some(..=0) => Err(not_positive(written, clause).into()),
            _ => Ok(value),
        }
    }

    pub(super) fn integer_value(&mut self, value: &ast::Expr, clause: &Clause) -> Checked<Expr> {
        let value = self.value(value)?;
        if value.ty.is_integer() {
            return Ok(value);
        }
        let message = format!("'{}' needs an integer here, not '{}'", clause.kind, value.ty);
        Err(BAD_CLAUSE_VALUE.at(value.span, message).into())
    }

    pub(super) fn condition_of(&mut self, clause: &Clause) -> Option<Expr> {
        let condition = self.condition(clause.arguments.first()?);
        self.recover(condition)
    }
}

/// The leaf that a modifier, as in `if(parallel: c)`, confines the clause to.
pub fn named_leaf(clause: &Clause) -> Option<DirectiveKind> {
    if matches!(clause.kind, ClauseKind::Absent | ClauseKind::Contains) {
        return None;
    }
    clause.modifiers.iter().find_map(|modifier| match modifier.kind {
        ModifierKind::Directive(leaf) => Some(leaf),
        _ => None,
    })
}

/// The first clause of this kind that is not confined to another leaf.
pub fn clause_for(directive: &Directive, kind: ClauseKind, leaf: DirectiveKind) -> Option<&Clause> {
    directive.clauses_of(kind).find(|clause| named_leaf(clause).is_none_or(|named| named == leaf))
}

/// The `if` clause that decides whether there is more than one team. A plain one on `target` does not,
/// since it holds whenever the kernel runs.
pub fn teams_condition(directive: &Directive) -> Option<&Clause> {
    let mut conditions = directive.clauses_of(ClauseKind::If);
    conditions.find(|it| named_leaf(it).unwrap_or(directive.leaves[0]) == DirectiveKind::Teams)
}

/// What a `default` or `defaultmap` clause says of variables of this type.
pub fn behaviour_for<'a>(
    directive: &'a Directive,
    kind: ClauseKind,
    ty: &Type,
) -> Option<(Keyword, &'a Clause)> {
    let category = match ty {
        _ if ty.is_pointer() => Keyword::Pointer,
        _ if ty.is_scalar() => Keyword::Scalar,
        _ => Keyword::Aggregate,
    };
    let covers = |clause: &&Clause| [Keyword::All, category].contains(&category_of(clause));
    let clause = directive.clauses_of(kind).find(covers)?;
    Some((clause.keywords().find(|it| !CATEGORIES.contains(it))?, clause))
}

fn category_of(clause: &Clause) -> Keyword {
    clause.keywords().find(|it| CATEGORIES.contains(it)).unwrap_or(Keyword::All)
}

fn not_positive(value: &ast::Expr, clause: &Clause) -> Diagnostic {
    BAD_CLAUSE_VALUE.at(value.span, format!("the value of '{}' must be positive", clause.kind))
}

fn misplaced(directive: &Directive, clause: &Clause) -> Option<Diagnostic> {
    let named = named_leaf(clause);
    let mut leaves = directive.leaves.iter().filter(|leaf| named.is_none_or(|it| it == **leaf));
    // The end of `parallel` is a barrier that nothing can remove.
    let is_futile =
        clause.kind == ClauseKind::Nowait && directive.leaves[0] == DirectiveKind::Parallel;
    if !is_futile && leaves.any(|leaf| accepted_by(*leaf).contains(&clause.kind)) {
        return None;
    }
    let name = directive.name();
    if is_construct_word(&clause)
        && let Some(error) = word_left_out(directive)
    {
        return Some(error);
    }
    let message = match named {
        Some(leaf) => format!("'{}({leaf}: ...)' is not allowed on '{name}'", clause.kind),
        None => format!("the clause '{}' is not allowed on '{name}'", clause.kind),
    };
    let homes = DirectiveKind::ALL.iter().filter(|leaf| accepted_by(**leaf).contains(&clause.kind));
    let homes: Vec<_> = homes.map(|leaf| format!("'{leaf}'")).collect();
    let error = CLAUSE_NOT_ALLOWED.at(clause.span, message);
    Some(if homes.is_empty() {
        error
    } else {
        error.note(format!("it belongs on {}", homes.join(", ")))
    })
}

/// These are clauses of `cancel`, and are read as such where they continue no construct's name.
fn is_construct_word(clause: &&Clause) -> bool {
    matches!(clause.kind, ClauseKind::For | ClauseKind::Parallel)
}

fn word_left_out(directive: &Directive) -> Option<Diagnostic> {
    let first = directive.clauses.iter().find(is_construct_word)?;
    let missing = match (directive.leaves.last()?, first.kind) {
        (DirectiveKind::Target | DirectiveKind::Distribute, ClauseKind::For) => "parallel",
        (DirectiveKind::Teams, ClauseKind::For) => "distribute parallel",
        (DirectiveKind::Teams, ClauseKind::Parallel) => "distribute",
        _ => return None,
    };
    let name = directive.name();
    let message = format!("'{}' cannot follow '{name}' directly", first.kind);
    Some(CLAUSE_NOT_ALLOWED.at(first.span, message).help(format!("put '{missing}' before it")))
}

fn conflict(earlier: &[Clause], clause: &Clause) -> Option<Diagnostic> {
    use ClauseKind::*;
    const EXCLUSIVE: [&[ClauseKind]; 6] = [
        &[SeqCst, AcqRel, Acquire, Release, Relaxed],
        &[Read, Write, Update],
        &[Grainsize, NumTasks],
        &[Full, Partial],
        &[Inclusive, Exclusive],
        &[Copyprivate, Nowait],
    ];
    let rivals = EXCLUSIVE.iter().find(|group| group.contains(&clause.kind));
    let other = earlier.iter().find(|other| match other.kind == clause.kind {
        true => {
            !is_repeatable(clause.kind)
                && named_leaf(other) == named_leaf(clause)
                && category_of(other) == category_of(clause)
        }
        false => rivals.is_some_and(|rivals| rivals.contains(&other.kind)),
    })?;
    let message = match other.kind == clause.kind {
        true => format!("'{}' may appear only once", clause.kind),
        false => format!("'{}' cannot be combined with '{}'", clause.kind, other.kind),
    };
    Some(CONFLICTING_CLAUSES.at(clause.span, message).label(other.span, "the other clause"))
}

fn refused(directive: &Directive, clause: &Clause) -> Option<Diagnostic> {
    use ClauseKind::*;
    let is_refused = match clause.kind {
        Detach | Apply | Novariants | Nocontext | AppendArgs | Copyin | Interop => true,
        // The innermost leaf makes the copies, and the kernel those of `firstprivate(target: ...)`.
        Private | Firstprivate | Shared => named_leaf(clause).is_some_and(|leaf| {
            let mut inner = directive.leaves.iter().skip_while(|it| **it != leaf).skip(1);
            let is_captured = clause.kind == Firstprivate && leaf == DirectiveKind::Target;
            !is_captured
                && inner.any(|it| matches!(it, DirectiveKind::Teams | DirectiveKind::Parallel))
        }),
        _ => false,
    };
    let what = || format!("this '{}' clause on '{}'", clause.kind, directive.name());
    is_refused.then(|| codes::unsupported(clause.span, what()))
}

fn missing(directive: &Directive) -> Option<Diagnostic> {
    use ClauseKind::*;
    let needed: &[ClauseKind] = match directive.leaves[0] {
        DirectiveKind::TargetData => &[Map, UseDevicePtr, UseDeviceAddr],
        DirectiveKind::TargetEnterData | DirectiveKind::TargetExitData => &[Map],
        DirectiveKind::TargetUpdate => &[To, From],
        DirectiveKind::Tile => &[Sizes],
        DirectiveKind::Scan => &[Inclusive, Exclusive],
        DirectiveKind::DeclareVariant | DirectiveKind::BeginDeclareVariant => &[Match],
        _ => return None,
    };
    if !directive.errors.is_empty() || directive.clauses.iter().any(|it| needed.contains(&it.kind))
    {
        return None;
    }
    let names: Vec<_> = needed.iter().map(|kind| format!("'{kind}'")).collect();
    let message = format!("'{}' needs a {} clause", directive.name(), names.join(" or "));
    Some(MISSING_CLAUSE.at(directive.name_span, message))
}

#[rustfmt::skip]
fn is_repeatable(kind: ClauseKind) -> bool {
    use ClauseKind::*;
    matches!(kind,
        Absent | AdjustArgs | Affinity | Aligned | Allocate | Apply | Contains | Copyin | Copyprivate
        | Depend | Destroy | Doacross | Enter | Firstprivate | From | HasDeviceAddr | Holds
        | InReduction | Init | IsDevicePtr | Lastprivate | Linear | Link | Local | Map | Nontemporal
        | Private | Reduction | Shared | TaskReduction | To | Uniform | Use | UseDeviceAddr
        | UseDevicePtr | UsesAllocators | When)
}

#[rustfmt::skip]
fn accepted_by(leaf: DirectiveKind) -> &'static [ClauseKind] {
    use ClauseKind::*;
    use DirectiveKind as On;
    match leaf {
        On::Target => &[Allocate, Defaultmap, Depend, Device, Firstprivate, HasDeviceAddr, If, InReduction,
            IsDevicePtr, Map, Nowait, Priority, Private, ThreadLimit, UsesAllocators],
        On::TargetData => &[Depend, Device, If, Map, Nogroup, UseDeviceAddr, UseDevicePtr],
        On::TargetEnterData | On::TargetExitData => &[Depend, Device, If, Map, Nowait, Priority],
        On::TargetUpdate => &[Depend, Device, From, If, Nowait, Priority, To],
        On::Teams => &[Allocate, Default, Firstprivate, If, NumTeams, Private, Reduction, Shared, ThreadLimit],
        On::Distribute => &[Allocate, Collapse, DistSchedule, Firstprivate, Lastprivate, Order, Private],
        On::Parallel => &[Allocate, Copyin, Default, Firstprivate, If, NumThreads, Private, ProcBind,
            Reduction, Safesync, Shared],
        On::For => &[Allocate, Collapse, Firstprivate, Lastprivate, Linear, Nowait, Order, Ordered, Private,
            Reduction, Schedule],
        On::Simd => &[Aligned, Collapse, If, Lastprivate, Linear, Nontemporal, Order, Private, Reduction,
            Safelen, Simdlen],
        On::Loop => &[Bind, Collapse, Lastprivate, Order, Private, Reduction],
        On::Sections => &[Allocate, Firstprivate, Lastprivate, Nowait, Private, Reduction],
        On::Single => &[Allocate, Copyprivate, Firstprivate, Nowait, Private],
        On::Scope => &[Allocate, Firstprivate, Nowait, Private, Reduction],
        On::Masked => &[Filter],
        On::Task => &[Affinity, Allocate, Default, Depend, Detach, Final, Firstprivate, If, InReduction,
            Mergeable, Priority, Private, Replayable, Shared, Threadset, Transparent, Untied],
        On::Taskloop => &[Allocate, Collapse, Default, Final, Firstprivate, Grainsize, If, InReduction,
            Lastprivate, Mergeable, Nogroup, NumTasks, Priority, Private, Reduction, Replayable, Shared,
            Threadset, Transparent, Untied],
        On::Taskgroup => &[Allocate, TaskReduction],
        On::Taskgraph => &[GraphId, GraphReset, If, Nogroup],
        On::Taskwait => &[Depend, Nowait, Replayable],
        On::Depobj => &[Depend, Destroy, Init, Update],
        On::Atomic => &[AcqRel, Acquire, Capture, Compare, Fail, Hint, Memscope, Read, Relaxed, Release,
            SeqCst, Update, Weak, Write],
        On::Flush => &[AcqRel, Acquire, Memscope, Relaxed, Release, SeqCst],
        On::Critical => &[Hint],
        On::Ordered => &[Depend, Doacross, Simd, Threads],
        On::Scan => &[Exclusive, Inclusive],
        On::Cancel => &[For, If, Parallel, Sections, Taskgroup],
        On::CancellationPoint => &[For, Parallel, Sections, Taskgroup],
        On::Tile | On::Stripe => &[Apply, Sizes],
        On::Unroll => &[Apply, Full, Partial],
        On::Interchange => &[Apply, Permutation],
        On::Split => &[Apply, Counts],
        On::Fuse => &[Apply, Looprange],
        On::Reverse | On::Nothing => &[Apply],
        On::Metadirective => &[Default, Otherwise, When],
        On::Dispatch => &[Depend, Device, HasDeviceAddr, Interop, IsDevicePtr, Nocontext, Novariants, Nowait],
        On::Interop => &[Depend, Destroy, Device, Init, Nowait, Use],
        On::Error => &[At, Message, Severity],
        On::Assume | On::Assumes | On::BeginAssumes => &[Absent, Contains, Holds, NoOpenmp,
            NoOpenmpConstructs, NoOpenmpRoutines, NoParallelism],
        On::Allocate => &[Align, Allocator],
        On::Allocators => &[Allocate],
        On::Groupprivate => &[DeviceType],
        On::Requires => &[AtomicDefaultMemOrder, DeviceSafesync, DynamicAllocators, ReverseOffload, SelfMaps,
            UnifiedAddress, UnifiedSharedMemory],
        On::DeclareTarget => &[DeviceType, Enter, Indirect, Link, Local, To],
        On::BeginDeclareTarget => &[DeviceType, Indirect],
        On::DeclareMapper => &[Map],
        On::DeclareSimd => &[Aligned, Inbranch, Linear, Notinbranch, Simdlen, Uniform],
        On::DeclareVariant => &[AdjustArgs, AppendArgs, Match],
        On::BeginDeclareVariant => &[Match],
        On::Barrier | On::Master | On::Section | On::Taskyield | On::Threadprivate | On::DeclareReduction
        | On::EndAssumes | On::EndDeclareTarget | On::EndDeclareVariant => &[],
    }
}

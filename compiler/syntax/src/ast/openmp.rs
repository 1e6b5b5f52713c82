//! OpenMP directives and clauses.
//!
//! The parser checks each clause's own syntax, its keywords included. Which clauses a directive
//! accepts, how often, and what the expressions mean, is left to semantic analysis.

use super::{
    BinaryOp, ClauseKind, DirectiveKind, Expr, Initializer, Keyword, Name, TokenRange, TypeName,
};
use ompcc_source::{Diagnostic, Span};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Directive {
    /// The leaves of a combined directive, outermost first: `[Target, Teams, Distribute]`.
    /// Empty if the name is unknown, and for the empty variant of a metadirective.
    pub leaves: Vec<DirectiveKind>,
    pub argument: Option<DirectiveArgument>,
    pub clauses: Vec<Clause>,
    /// What could not be parsed, and so is missing above. A directive that only the host runs is
    /// the host compiler's business, so these are to be reported where device code reaches it.
    /// The parser itself reports those of directives about devices, and leaves this empty.
    pub errors: Vec<Diagnostic>,
    /// The span of the directive's name.
    pub name_span: Span,
    pub span: Span,
    /// From `PragmaStart` to `PragmaEnd`, both included; for a metadirective's variant, from its
    /// name to its last clause.
    pub tokens: TokenRange,
}

impl DirectiveKind {
    /// Whether this leaf shares out the iterations of the loop that follows.
    pub fn takes_loop(self) -> bool {
        matches!(self, Self::Distribute | Self::For | Self::Simd | Self::Loop | Self::Taskloop)
    }
}

impl Directive {
    pub fn has_leaf(&self, leaf: DirectiveKind) -> bool {
        self.leaves.contains(&leaf)
    }

    /// The name as written, such as `target teams`.
    pub fn name(&self) -> String {
        self.leaves.iter().map(|leaf| leaf.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub fn clauses_of(&self, kind: ClauseKind) -> impl Iterator<Item = &Clause> {
        self.clauses.iter().filter(move |clause| clause.kind == kind)
    }

    pub fn clause(&self, kind: ClauseKind) -> Option<&Clause> {
        self.clauses_of(kind).next()
    }
}

/// What stands in parentheses directly after a directive's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DirectiveArgument {
    /// Of `critical`, `flush`, `threadprivate`, `groupprivate`, `allocate`, `depobj`,
    /// `declare target`, `declare simd` and `declare variant`.
    List(Vec<Expr>),
    Reduction(Box<DeclareReduction>),
    Mapper(Box<DeclareMapper>),
}

/// The `combiner` and `initializer` clauses are here, not among the directive's clauses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeclareReduction {
    pub identifier: ReductionIdentifier,
    pub types: Vec<TypeName>,
    pub combiner: Expr,
    pub initializer: Option<ReductionInitializer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ReductionInitializer {
    /// `omp_priv = initializer`.
    Value(Initializer),
    /// `function(&omp_priv, ...)`.
    Call(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReductionIdentifier {
    Operator(BinaryOp),
    /// `min`, `max` or a name from `declare reduction`.
    Named(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeclareMapper {
    /// `None` for the default mapper, whether or not `default:` is written.
    pub identifier: Option<Name>,
    /// The type, whose declarator has the variable's name.
    pub variable: TypeName,
}

/// Every clause has the form of OpenMP 5.2 section 3.2: a name, modifiers and arguments.
///
/// | written | modifiers | arguments |
/// |---|---|---|
/// | `map(always, to: a[0:n], s.x)` | keywords `Always`, `To` | `a[0:n]`, `s.x` |
/// | `reduction(inscan, +: x)` | keyword `Inscan`, `Reduction` | `x` |
/// | `schedule(monotonic: dynamic, 4)` | keywords `Monotonic`, `Dynamic` | `4` |
/// | `default(none)`, `defaultmap(to: scalar)` | keywords | |
/// | `if(parallel: c)` | `Directive` | `c` |
/// | `num_teams(2: 8)` | `LowerBound` | `8` |
/// | `linear(i: 2)`, `aligned(p: 64)`, `allocate(a: x)` | `Step`, `Alignment`, `Allocator` | the list |
/// | `uses_allocators(a, b(traits))` | | `a`, and the call `b(traits)` |
/// | `when(selector: directive)` | `Selector`, `Variant` | |
/// | `otherwise(directive)`, a metadirective's `default` | `Variant` | |
/// | `absent(simd, task)` | a `Directive` for each | |
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    pub kind: ClauseKind,
    pub modifiers: Vec<Modifier>,
    pub arguments: Vec<Expr>,
    pub span: Span,
    pub tokens: TokenRange,
}

impl Clause {
    pub fn keywords(&self) -> impl Iterator<Item = Keyword> {
        self.modifiers.iter().filter_map(|modifier| match modifier.kind {
            ModifierKind::Keyword(keyword) => Some(keyword),
            _ => None,
        })
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.keywords().any(|written| written == keyword)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Modifier {
    pub kind: ModifierKind,
    pub span: Span,
    pub tokens: TokenRange,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ModifierKind {
    Keyword(Keyword),
    /// The leaf that the clause is for.
    Directive(DirectiveKind),
    Reduction(ReductionIdentifier),
    /// `mapper(name)`; the name may be `default`.
    Mapper(Name),
    Iterators(Vec<IteratorDefinition>),
    LowerBound(Expr),
    Step(Expr),
    Alignment(Expr),
    Allocator(Expr),
    MemorySpace(Expr),
    Traits(Expr),
    Selector(Vec<TraitSelector>),
    Variant(Box<Directive>),
}

/// `type name = begin : end : step`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IteratorDefinition {
    /// `None` means `int`. Otherwise its declarator has the name too.
    pub ty: Option<TypeName>,
    pub name: Name,
    pub begin: Expr,
    pub end: Expr,
    pub step: Option<Expr>,
}

/// One trait of a context selector, such as the `arch(nvptx)` of `device={arch(nvptx)}`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TraitSelector {
    pub set: TraitSet,
    pub name: Name,
    pub score: Option<Expr>,
    /// Names and strings, the latter without their quotes.
    pub properties: Vec<Name>,
    /// The argument of `condition` and `device_num`.
    pub value: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TraitSet {
    Construct,
    Device,
    TargetDevice,
    Implementation,
    User,
}

//! What the host has to do for `target` and the data directives.
//!
//! The host compiler evaluates the expressions here, so they are kept as tokens or as C text.

use super::Item;
use ompcc_source::{Span, Symbol};
use ompcc_syntax::ast::{IteratorDefinition, TokenRange};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Offload {
    /// Equal to the `tokens` of the directive, or of the metadirective's variant, that it is for.
    pub tokens: TokenRange,
    /// The directive's words.
    pub directive: Symbol,
    pub span: Span,
    /// The explicit ones in source order, then the implicit ones. The `to` and `from` clauses of
    /// `target update` are here too.
    pub maps: Vec<Map>,
    /// Present for `target`, unless it asks to run on the host with `device(ancestor: 1)`.
    pub kernel: Option<Kernel>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    pub name: Symbol,
    /// In the order of the kernel's parameters.
    pub captures: Vec<Capture>,
    /// From this directive or the `teams` inside it; the upper bound, if there are two.
    pub num_teams: Option<LaunchClause>,
    /// An `if` clause for `teams`. Where it is false, there is one team.
    pub teams_condition: Option<TokenRange>,
    /// Each `thread_limit`, and a `num_threads` on this directive. The least one counts.
    pub thread_limits: Vec<LaunchClause>,
    /// C for the iterations of the outermost shared loop nest, as an `unsigned long`. Only a hint,
    /// and absent unless the host can evaluate it with no fault and no side effect.
    pub trip_count: Option<String>,
    /// C for the size of the arrays and sections that are reduced, on the same terms.
    pub reduced_bytes: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaunchClause {
    pub tokens: TokenRange,
    pub constant: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Capture {
    pub item: Item,
    pub passing: Passing,
    pub reason: Reason,
}

/// What the kernel receives for a variable.
#[derive(Clone, Debug, PartialEq)]
pub enum Passing {
    /// Its value, of at most 8 bytes.
    Value,
    /// The value of a pointer, translated if it points into mapped storage.
    Pointer,
    /// The address of its mapped copy, or of where that would start if all of it were mapped.
    Mapped,
    /// The address of a copy made for this launch alone.
    PrivateCopy,
    /// The same, for a pointer whose value is translated first.
    PointerCopy,
    /// Its own address, which is a device address already.
    DeviceAddress,
    /// A `long` that no variable of the host's code holds.
    Computed(HostValue),
}

#[derive(Clone, Debug, PartialEq)]
pub enum HostValue {
    /// The size of a variable-length array, as C.
    Size(String),
    Integer(TokenRange),
    /// 1 if the expression is true, else 0.
    Condition(TokenRange),
}

/// Why a variable is mapped or passed as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The clause at this place names it.
    Clause(Span),
    /// The `reduction`, `lastprivate` or `linear` clause at this place must bring its result back.
    Result(Span),
    Defaultmap(Span),
    /// A scalar that no clause names is firstprivate.
    Scalar,
    /// A pointer that no clause names is translated, and what it points to is not mapped.
    Pointer,
    /// An array or struct that no clause names is mapped `tofrom`, or `to` if it is constant.
    Aggregate,
    /// A `declare target link` variable is mapped by each region that uses it.
    Link,
    /// The device needs the value of an array's size or of a clause.
    HostValue,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub locator: Locator,
    /// Already the directive's default, if the clause gives none.
    pub ty: MapType,
    pub modifiers: MapModifiers,
    /// Outermost first. The locator's expressions may use their names.
    pub iterators: Vec<IteratorDefinition>,
    /// Applies to each struct in the locator's storage, in place of mapping it whole.
    pub mapper: Option<Arc<Mapper>>,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapType {
    /// Also `release`.
    Alloc,
    To,
    From,
    Tofrom,
    Delete,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MapModifiers {
    pub always: bool,
    pub close: bool,
    pub present: bool,
    /// `self`: the device is to use the host's own storage.
    pub in_place: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mapper {
    /// The span of the `declare mapper` directive. The token ranges in `maps` count from the start
    /// of the top-level item that holds it. `None` for the mapper implied for a struct whose
    /// members have mappers, which has no token ranges of its own.
    pub declared_at: Option<Span>,
    /// What the locators in `maps` call the struct.
    pub variable: Symbol,
    pub maps: Vec<Map>,
}

/// A list item such as `s.rows[i][0:n]`: where it starts, and each step from there.
#[derive(Clone, Debug, PartialEq)]
pub struct Locator {
    pub root: Root,
    pub steps: Vec<Selector>,
    /// The item as written. An implicit one has no tokens, and only steps to members.
    pub tokens: Option<TokenRange>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Root {
    Variable(Symbol),
    /// A pointer that is not an lvalue, as in `(p + 1)[0:n]`.
    Pointer(TokenRange),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selector {
    Member(Symbol),
    /// The bytes of a struct that hold a bit-field. Only an implicit map has this step, as its last.
    BitField {
        name: Symbol,
        offset: u64,
        size: u64,
    },
    /// `*`, and the first half of `->`. Always through a pointer.
    Dereference,
    Index {
        index: TokenRange,
        through_pointer: bool,
    },
    /// A missing length reaches to the end of the array.
    Section {
        lower: Option<TokenRange>,
        length: Option<TokenRange>,
        stride: Option<TokenRange>,
        through_pointer: bool,
    },
}

impl Reason {
    pub fn is_implicit(self) -> bool {
        !matches!(self, Reason::Clause(_))
    }
}

impl Selector {
    pub fn is_through_pointer(self) -> bool {
        match self {
            Selector::Member(_) | Selector::BitField { .. } => false,
            Selector::Dereference => true,
            Selector::Index { through_pointer, .. } | Selector::Section { through_pointer, .. } => {
                through_pointer
            }
        }
    }
}

//! What a file declares at its outermost level. It holds nothing of any function's body.

use crate::check::scope::{Binding, RecordState, Scope};
use crate::hir::{Data, Expr};
use crate::openmp;
use crate::types::Type;
use ompcc_source::{Diagnostic, Span, Symbol};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileScope {
    pub(crate) dialect: Dialect,
    pub(crate) scope: Scope,
    pub(crate) records: Vec<RecordState>,
    /// The file's functions and variables, in order of first declaration.
    pub(crate) globals: Vec<Global>,
    pub(crate) has_unaligned_pointers: bool,
    pub openmp: openmp::Declarations,
    /// The faults to report in any case: declarative directives and failed static assertions.
    /// A faulty declaration is reported by the code that uses it.
    pub diagnostics: Vec<Diagnostic>,
}

/// Whose choices to follow where C leaves them open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dialect {
    /// Otherwise they are gcc's.
    pub is_clang: bool,
    /// Whether the elements of `u8"..."` are unsigned, as C23 has them.
    pub has_char8: bool,
}

/// A function or a variable, with all that its declarations say.
#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    pub name: Symbol,
    pub ty: Type,
    /// Of the name in its definition, or else in its first declaration.
    pub span: Span,
    pub alignment: u64,
    pub linkage: Linkage,
    /// The index of the file's item that defines it. For a variable that is the one with the
    /// initialiser, or else a tentative definition.
    pub definition: Option<usize>,
    pub attributes: GlobalAttributes,
    /// The value of a `const` or `constexpr` number.
    pub(crate) constant: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    Internal,
    /// An inline definition (C17 6.7.4): this file may use it, but does not export it.
    Inline,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GlobalAttributes {
    /// From `__asm__("name")`: what other files call it.
    pub link_name: Option<Symbol>,
    /// From `alias("name")`: the definition that it stands for.
    pub alias: Option<Symbol>,
    pub is_weak: bool,
    pub is_always_inline: bool,
    pub is_noinline: bool,
    pub is_noreturn: bool,
    pub is_thread_local: bool,
    /// `ompcc_shared`: one copy in each block's shared memory.
    pub is_block_shared: bool,
}

/// The checked definition of a global variable.
#[derive(Clone, Debug, PartialEq)]
pub struct VariableDefinition {
    pub data: Data,
    /// To report if device code reaches the variable.
    pub diagnostics: Vec<Diagnostic>,
}

impl FileScope {
    /// `None` also if its declaration is faulty.
    pub fn global(&self, name: Symbol) -> Option<&Global> {
        match self.scope.names.get(&name)? {
            Binding::Global(index) => Some(&self.globals[*index]),
            _ => None,
        }
    }

    pub fn globals(&self) -> impl Iterator<Item = &Global> {
        self.globals.iter().filter(|global| self.global(global.name).is_some())
    }
}

//! What the passes did with each kernel, and why, for remarks and for `ompcc explain`.

use ompcc_ir::Function;
use ompcc_source::{Diagnostic, Span, Symbol};

#[derive(Clone, Debug, PartialEq)]
pub struct KernelReport {
    pub name: Symbol,
    pub span: Span,
    /// In source order, with those about the functions that it calls.
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub topic: Topic,
    /// Whether it tells of an optimisation that was not possible.
    pub missed: bool,
    pub diagnostic: Diagnostic,
}

/// In the order that an explanation takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    ExecutionMode,
    Teams,
    Loop,
    Map,
    Storage,
    Reduction,
}

impl KernelReport {
    pub(crate) fn new(kernel: &Function, mut remarks: Vec<Remark>) -> KernelReport {
        remarks.sort_by_key(|Remark { diagnostic, .. }| {
            (diagnostic.span != kernel.span, diagnostic.span.file.as_str(), diagnostic.span.start)
        });
        remarks.dedup();
        KernelReport { name: kernel.name, span: kernel.span, remarks }
    }
}

impl Topic {
    pub fn done(self, diagnostic: Diagnostic) -> Remark {
        Remark { topic: self, missed: false, diagnostic }
    }

    pub fn missed(self, diagnostic: Diagnostic) -> Remark {
        Remark { topic: self, missed: true, diagnostic }
    }
}

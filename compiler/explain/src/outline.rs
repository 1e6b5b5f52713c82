//! What only the front end knows: each directive's maps and captures, and the types that are reduced.

use crate::{maps, variables};
use ompcc_offload::Remark;
use ompcc_sema::hir::{Function, Node, Stmt, Uses};
use ompcc_sema::openmp::{Construct, Offload, ReductionItem};
use ompcc_source::{Span, Symbol};
use ompcc_syntax::Token;

/// An object file has none, so remarks on its kernels leave out the maps.
#[derive(Clone, Default)]
pub struct Outline {
    pub(crate) directives: Vec<Directive>,
    /// Each with the span of its directive.
    pub(crate) reductions: Vec<(Span, ReductionItem)>,
}

/// `target` or a data directive.
#[derive(Clone)]
pub(crate) struct Directive {
    pub span: Span,
    pub words: Symbol,
    pub function: Symbol,
    pub is_kernel: bool,
    pub remarks: Vec<Remark>,
}

impl Outline {
    /// `tokens` are those of the function's definition.
    pub fn add(&mut self, function: &Function, tokens: &[Token]) {
        let describe = |(offload, body)| Directive::of(offload, body, function, tokens);
        self.directives.extend(function.offloads().into_iter().map(describe));
        Node::Stmt(&function.body).walk(&mut |node| {
            if let (Node::Stmt(stmt), Some(Construct::Reduction { items, .. })) =
                (node, Construct::of(node))
            {
                self.reductions.extend(items.iter().map(|item| (stmt.span, item.clone())));
            }
        });
    }

    pub fn append(&mut self, other: &Outline) {
        self.directives.extend_from_slice(&other.directives);
        self.reductions.extend_from_slice(&other.reductions);
    }
}

impl Directive {
    fn of(offload: &Offload, body: Option<&Stmt>, function: &Function, tokens: &[Token]) -> Self {
        let mut remarks = maps::describe(offload, tokens);
        if let Some((kernel, body)) = offload.kernel.as_ref().zip(body) {
            let uses = Uses::of_stmt(body);
            remarks.extend(maps::unnamed_pointers(kernel));
            remarks.extend(maps::needless_copies(offload, kernel, &uses));
            remarks.extend(variables::captured(kernel));
            remarks.extend(variables::statics(kernel, &uses, function));
        }
        Directive {
            span: offload.span,
            words: offload.directive,
            function: function.name,
            is_kernel: offload.kernel.is_some(),
            remarks,
        }
    }
}

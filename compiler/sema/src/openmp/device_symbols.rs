//! `declare target` (OpenMP 5.2 section 7.8): which of a file's variables and functions the device
//! has for as long as the program runs.

use super::codes::{self, BAD_LIST_ITEM};
use super::declarations::listed;
use super::{Construct, build, locator};
use crate::check::{Checked, Checker};
use crate::hir::{ExprKind, Stmt, Variable};
use ompcc_source::{Span, Symbol};
use ompcc_syntax::ast::{self, Clause, ClauseKind, Directive, DirectiveKind, Keyword};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeviceSymbol {
    pub kind: DeviceSymbolKind,
    pub device_type: DeviceType,
    pub is_indirect: bool,
    /// Of the directive.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceSymbolKind {
    Enter,
    Link,
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceType {
    Any,
    Host,
    NoHost,
}

impl Checker<'_> {
    pub(super) fn declare_target(&mut self, directive: &Directive) -> Checked<()> {
        for (kind, written) in items(directive) {
            let ast::ExprKind::Name(name) = written.kind else {
                return Err(BAD_LIST_ITEM
                    .at(written.span, "'declare target' needs a name here")
                    .into());
            };
            self.expr(written)?;
            self.add_device_symbol(name, directive, kind)?;
        }
        Ok(())
    }

    /// A directive in a function's body counts for the whole file, so it is read with the file's scope.
    pub(super) fn declare_targets_within(&mut self, body: &ast::Stmt) {
        ast::Node::Stmt(body).walk(&mut |node| {
            let ast::Node::Directive(directive) = node else { return true };
            for (kind, written) in items(directive) {
                if let ast::ExprKind::Name(name) = written.kind
                    && self.file.global(name).is_some()
                {
                    let added = self.add_device_symbol(name, directive, kind);
                    self.recover(added);
                }
            }
            false
        });
    }

    /// Checks the directive in a block. A function's static variables are on the device with it.
    pub(super) fn check_declared_targets(&mut self, directive: &Directive) -> Checked<()> {
        for (_, written) in items(directive) {
            let place = self.expr(written)?;
            match place.kind {
                ExprKind::Variable(Variable::Local(id)) if self.local(id).is_static() => {
                    self.openmp
                        .declared_statics
                        .extend((!place.ty.is_const()).then_some(place.span));
                }
                ExprKind::Variable(Variable::Global(name)) | ExprKind::Function(name) => {
                    if !self.file.openmp.device_symbols.contains_key(&name) {
                        let what = "'declare target' for a name that only a block declares";
                        return Err(codes::unsupported(written.span, what).into());
                    }
                }
                _ => {
                    let message = "'declare target' needs a function or a static variable here";
                    return Err(BAD_LIST_ITEM.at(written.span, message).into());
                }
            }
        }
        Ok(())
    }

    /// The host could not tell the runtime where such a variable is.
    pub(super) fn refuse_declared_statics(&mut self, body: &Stmt) {
        let is_offload = |node| matches!(Construct::of(node), Some(Construct::Offload(..)));
        for span in std::mem::take(&mut self.openmp.declared_statics) {
            if build::contains(body, is_offload) {
                let what = "'declare target' for a static variable of a function that offloads";
                let error = codes::unsupported(span, what).help("move it to file scope");
                self.reporting(true, |checker| checker.report(error));
            }
        }
    }

    /// What the initialiser of a declared variable names is declared too (section 7.8).
    pub(super) fn declare_targets_of_initializers(&mut self, unit: &ast::TranslationUnit) {
        let mut next = 0;
        while let Some((&name, &symbol)) = self.file.openmp.device_symbols.get_index(next) {
            next += 1;
            if (symbol.kind, symbol.device_type) == (DeviceSymbolKind::Enter, DeviceType::Any) {
                for named in self.variables_in_initializer(name, unit) {
                    self.file.to_mut().openmp.device_symbols.entry(named).or_insert(symbol);
                }
            }
        }
    }

    fn variables_in_initializer(&self, name: Symbol, unit: &ast::TranslationUnit) -> Vec<Symbol> {
        let item =
            self.file.global(name).and_then(|it| it.definition).map(|it| &unit.items[it].kind);
        let Some(ast::ItemKind::Declaration(declaration)) = item else { return vec![] };
        let mut named = vec![];
        let own = declaration
            .declarators
            .iter()
            .filter(|it| it.declarator.name.is_some_and(|it| it.symbol == name));
        for initializer in own.flat_map(|it| &it.initializer) {
            ast::Node::Initializer(initializer).walk(&mut |node| match node {
                ast::Node::Expr(ast::Expr { kind: ast::ExprKind::Name(name), .. }) => {
                    named.extend(
                        self.file
                            .global(*name)
                            .filter(|it| !it.ty.is_function() && !it.ty.is_const())
                            .map(|it| it.name),
                    );
                    false
                }
                ast::Node::Expr(ast::Expr { kind: ast::ExprKind::Sizeof(_), .. }) => false,
                _ => true,
            });
        }
        named
    }

    fn add_device_symbol(
        &mut self,
        name: Symbol,
        directive: &Directive,
        kind: DeviceSymbolKind,
    ) -> Checked<()> {
        let symbol = self.device_symbol(directive, kind)?;
        self.file.to_mut().openmp.device_symbols.insert(name, symbol);
        Ok(())
    }

    pub(super) fn device_symbol(
        &mut self,
        directive: &Directive,
        kind: DeviceSymbolKind,
    ) -> Checked<DeviceSymbol> {
        let device_type = match directive.clause(ClauseKind::DeviceType) {
            Some(clause) if clause.has(Keyword::Host) => DeviceType::Host,
            Some(clause) if clause.has(Keyword::Nohost) => DeviceType::NoHost,
            _ => DeviceType::Any,
        };
        let is_indirect = match directive.clause(ClauseKind::Indirect) {
            Some(Clause { arguments, .. }) => {
                arguments.first().map_or(Ok(1), |it| self.integer_constant(it))? != 0
            }
            None => false,
        };
        Ok(DeviceSymbol { kind, device_type, is_indirect, span: directive.span })
    }
}

/// The names that a `declare target` directive lists. Any other directive has none.
fn items(directive: &Directive) -> impl Iterator<Item = (DeviceSymbolKind, &ast::Expr)> {
    let clauses = directive.clauses.iter().filter_map(|clause| match clause.kind {
        ClauseKind::To | ClauseKind::Enter => {
            Some((DeviceSymbolKind::Enter, &clause.arguments[..]))
        }
        ClauseKind::Link => Some((DeviceSymbolKind::Link, &clause.arguments[..])),
        ClauseKind::Local => Some((DeviceSymbolKind::Local, &clause.arguments[..])),
        _ => None,
    });
    let lists = clauses.chain([(DeviceSymbolKind::Enter, listed(directive))]);
    lists
        .filter(|_| directive.has_leaf(DirectiveKind::DeclareTarget))
        .flat_map(|(kind, list)| list.iter().map(move |it| (kind, locator::root_of(it))))
}

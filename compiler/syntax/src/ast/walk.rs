//! A walk over every statement, expression and type below a node.

use super::*;

/// Any part of the tree that can hold an expression.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
    Directive(&'a Directive),
    Declaration(&'a Declaration),
    Specifiers(&'a Specifiers),
    Declarator(&'a Declarator),
    Initializer(&'a Initializer),
}

impl<'a> Node<'a> {
    /// Calls `visit` on this node and then, if it returned true, on the nodes below it in source
    /// order.
    pub fn walk(self, visit: &mut dyn FnMut(Node<'a>) -> bool) {
        Walker { visit }.node(self);
    }
}

struct Walker<'a, 'v> {
    visit: &'v mut dyn FnMut(Node<'a>) -> bool,
}

impl<'a> Walker<'a, '_> {
    fn node(&mut self, node: Node<'a>) {
        if !(self.visit)(node) {
            return;
        }
        match node {
            Node::Stmt(stmt) => self.below_stmt(stmt),
            Node::Expr(expr) => self.below_expr(expr),
            Node::Directive(directive) => self.below_directive(directive),
            Node::Declaration(declaration) => self.below_declaration(declaration),
            Node::Specifiers(specifiers) => self.below_specifiers(specifiers),
            Node::Declarator(declarator) => self.below_declarator(declarator),
            Node::Initializer(initializer) => self.initializer(initializer),
        }
    }

    fn stmts(&mut self, stmts: impl IntoIterator<Item = &'a Stmt>) {
        stmts.into_iter().for_each(|stmt| self.node(Node::Stmt(stmt)));
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &'a Expr) {
        self.node(Node::Expr(expr));
    }

    fn below_stmt(&mut self, stmt: &'a Stmt) {
        use StmtKind::*;
        match &stmt.kind {
            Empty | LocalLabels(_) | Goto(_) | Continue | Break | Assembly { .. } | Error => {}
            Label(super::Label::Named(_) | super::Label::Default) => {}
            Label(super::Label::Case { value, last }) => {
                self.exprs([value].into_iter().chain(last.as_deref()))
            }
            Expr(expr) | ComputedGoto(expr) => self.expr(expr),
            Return(value) => self.exprs(value),
            Declaration(declaration) => self.node(Node::Declaration(declaration)),
            StaticAssert(assertion) => self.expr(&assertion.condition),
            NestedFunction(function) => self.stmts([&function.body]),
            Block(stmts) => self.stmts(stmts),
            If { condition, then, otherwise } => {
                self.expr(condition);
                self.stmts([&**then].into_iter().chain(otherwise.as_deref()));
            }
            Switch { value: head, body } | While { condition: head, body } => {
                self.expr(head);
                self.stmts([&**body]);
            }
            DoWhile { body, condition } => {
                self.stmts([&**body]);
                self.expr(condition);
            }
            For(for_loop) => {
                self.stmts([&for_loop.init]);
                self.exprs(for_loop.condition.iter().chain(&for_loop.step));
                self.stmts([&for_loop.body]);
            }
            Directive { directive, body } => {
                self.node(Node::Directive(directive));
                self.stmts(body.as_deref());
            }
        }
    }

    fn below_expr(&mut self, expr: &'a Expr) {
        use ExprKind::*;
        match &expr.kind {
            Name(_) | Integer(_) | Float(_) | Character(_) | String(_) | Bool(_) | Nullptr => {}
            LabelAddress(_) | HostOnly(_) => {}
            Unary(_, operand) | Member { base: operand, .. } => self.expr(operand),
            Binary(_, left, right)
            | Comma(left, right)
            | Assign { target: left, value: right, .. }
            | Index { base: left, index: right } => self.exprs([&**left, right]),
            Conditional { condition, then, otherwise } => self.exprs(
                [Some(condition), then.as_ref(), Some(otherwise)]
                    .into_iter()
                    .flatten()
                    .map(|part| &**part),
            ),
            Call { callee, arguments } => self.exprs([&**callee].into_iter().chain(arguments)),
            Section(section) => {
                self.expr(&section.base);
                self.exprs(section.lower.iter().chain(&section.length).chain(&section.stride));
            }
            Cast(ty, operand) | VaArg(operand, ty) => {
                self.type_name(ty);
                self.expr(operand);
            }
            CompoundLiteral(ty, list) => {
                self.type_name(ty);
                self.initializer_list(list);
            }
            Sizeof(operand) | Alignof(operand) => self.type_or_expr(operand),
            Generic { controlling, associations } => self.generic(controlling, associations),
            Statement(block) => self.stmts([&**block]),
            Offsetof(ty, designators) => {
                self.type_name(ty);
                self.designators(designators);
            }
            TypesCompatible(left, right) => {
                [left, right].into_iter().for_each(|ty| self.type_name(ty))
            }
        }
    }

    fn generic(&mut self, controlling: &'a TypeOrExpr, associations: &'a [Association]) {
        self.type_or_expr(controlling);
        for association in associations {
            association.ty.iter().for_each(|ty| self.type_name(ty));
            self.expr(&association.value);
        }
    }

    /// The expressions of `declare reduction` and `declare mapper` are definitions, not uses, and
    /// are left out.
    fn below_directive(&mut self, directive: &'a Directive) {
        match &directive.argument {
            Some(DirectiveArgument::List(list)) => self.exprs(list),
            Some(DirectiveArgument::Reduction(_) | DirectiveArgument::Mapper(_)) => return,
            None => {}
        }
        for clause in &directive.clauses {
            clause.modifiers.iter().for_each(|modifier| self.modifier(modifier));
            self.exprs(&clause.arguments);
        }
    }

    fn modifier(&mut self, modifier: &'a Modifier) {
        use ModifierKind::*;
        match &modifier.kind {
            Keyword(_) | Directive(_) | Reduction(_) | Mapper(_) => {}
            LowerBound(value) | Step(value) | Alignment(value) | Allocator(value)
            | MemorySpace(value) | Traits(value) => self.expr(value),
            Iterators(iterators) => {
                for iterator in iterators {
                    self.exprs([&iterator.begin, &iterator.end].into_iter().chain(&iterator.step));
                }
            }
            Selector(traits) => {
                self.exprs(traits.iter().flat_map(|it| it.score.iter().chain(&it.value)))
            }
            Variant(directive) => self.node(Node::Directive(directive)),
        }
    }

    fn below_declaration(&mut self, declaration: &'a Declaration) {
        self.node(Node::Specifiers(&declaration.specifiers));
        for InitDeclarator { declarator, initializer, .. } in &declaration.declarators {
            self.node(Node::Declarator(declarator));
            initializer.iter().for_each(|initializer| self.initializer(initializer));
        }
    }

    fn below_specifiers(&mut self, specifiers: &'a Specifiers) {
        use TypeSpecifier::*;
        match &specifiers.ty {
            Basic(_) | Complex(_) | Typedef(_) | Inferred | VaList | HostOnly(_) => {}
            Record(record) => record.members.iter().flatten().for_each(|it| self.member(it)),
            Enum(list) => self.exprs(list.enumerators.iter().flatten().flat_map(|it| &it.value)),
            Atomic(ty) => self.type_name(ty),
            Typeof { operand, .. } => self.type_or_expr(operand),
        }
    }

    fn member(&mut self, member: &'a Member) {
        match member {
            Member::StaticAssert(assertion) => self.expr(&assertion.condition),
            Member::Fields { specifiers, fields } => {
                self.node(Node::Specifiers(specifiers));
                for field in fields {
                    self.node(Node::Declarator(&field.declarator));
                    self.exprs(&field.bit_width);
                }
            }
        }
    }

    fn below_declarator(&mut self, declarator: &'a Declarator) {
        for derived in &declarator.derived {
            match derived {
                Derived::Pointer(_) => {}
                Derived::Array { length, .. } => self.exprs(length.as_deref()),
                Derived::Function(parameters) => {
                    parameters.list.iter().for_each(|parameter| self.type_name(parameter))
                }
            }
        }
    }

    fn type_name(&mut self, ty: &'a TypeName) {
        self.node(Node::Specifiers(&ty.specifiers));
        self.node(Node::Declarator(&ty.declarator));
    }

    fn type_or_expr(&mut self, operand: &'a TypeOrExpr) {
        match operand {
            TypeOrExpr::Type(ty) => self.type_name(ty),
            TypeOrExpr::Expr(expr) => self.expr(expr),
        }
    }

    fn initializer(&mut self, initializer: &'a Initializer) {
        match initializer {
            Initializer::Expr(expr) => self.expr(expr),
            Initializer::List(list) => self.initializer_list(list),
        }
    }

    fn initializer_list(&mut self, list: &'a InitializerList) {
        for entry in &list.entries {
            self.designators(&entry.designators);
            self.initializer(&entry.value);
        }
    }

    fn designators(&mut self, designators: &'a [Designator]) {
        for designator in designators {
            match designator {
                Designator::Member(_) => {}
                Designator::Index(index) => self.expr(index),
                Designator::Range(first, last) => self.exprs([first, last]),
            }
        }
    }
}

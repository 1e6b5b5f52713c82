//! The grammar's actions for declarators, declarations and function definitions.

use super::lexemes::{Lexeme, Terminal};
use super::names::Meaning;
use super::specifiers::SpecifierList;
use super::{Context, Result, join};
use crate::ast::{
    BasicType, Declaration, Declarator, Derived, Expr, FunctionDefinition, InitDeclarator,
    Initializer, InitializerEntry, InitializerList, Name, Parameters, Qualifiers, Specifiers,
    StaticAssert, Stmt, Storage, TokenRange, TypeName, TypeSpecifier,
};
use crate::{Punctuator, codes, literal};
use std::ops::Range;

/// A declarator that may yet grow outwards.
pub struct OpenDeclarator {
    name: Option<Lexeme>,
    derived: Vec<Derived>,
    tokens: TokenRange,
}

/// A `*`, `[...]` or `(...)` of a declarator.
pub type Suffix = (Derived, TokenRange);

/// A declaration before its `;`.
pub struct OpenDeclaration {
    specifiers: Specifiers,
    declarators: Vec<InitDeclarator>,
    first: TokenRange,
}

/// A function definition before its body.
pub struct OpenFunction {
    name: Name,
    specifiers: Specifiers,
    declarator: Declarator,
    tokens: TokenRange,
}

impl OpenDeclarator {
    pub fn named(name: Lexeme) -> OpenDeclarator {
        OpenDeclarator { name: Some(name), ..OpenDeclarator::empty(name.tokens) }
    }

    pub fn empty(tokens: TokenRange) -> OpenDeclarator {
        OpenDeclarator { name: None, derived: vec![], tokens }
    }

    pub fn within(self, tokens: TokenRange) -> OpenDeclarator {
        OpenDeclarator { tokens, ..self }
    }
}

impl OpenDeclaration {
    pub fn initialize(mut self: Box<Self>, value: Initializer) -> Box<Self> {
        if let Some(last) = self.declarators.last_mut() {
            last.initializer = Some(value);
        }
        self
    }
}

impl Context<'_> {
    pub(super) fn derive(
        &self,
        inner: Option<OpenDeclarator>,
        (derived, tokens): Suffix,
    ) -> OpenDeclarator {
        let mut open = inner.unwrap_or_else(|| OpenDeclarator::empty(tokens));
        open.derived.push(derived);
        open.tokens = TokenRange {
            start: open.tokens.start.min(tokens.start),
            end: open.tokens.end.max(tokens.end),
        };
        self.nest(open.tokens);
        open
    }

    pub(super) fn pointer(&self, star: Lexeme, words: Vec<Lexeme>) -> Suffix {
        (Derived::Pointer(self.qualifiers(&words, "")), star.to(*words.last().unwrap_or(&star)))
    }

    pub(super) fn array(
        &self,
        open: Lexeme,
        words: Vec<Lexeme>,
        length: Option<Expr>,
        close: Lexeme,
    ) -> Suffix {
        let qualifiers = self.qualifiers(&words, "static");
        (Derived::Array { length: length.map(Box::new), qualifiers }, open.to(close))
    }

    fn qualifiers(&self, words: &[Lexeme], also_allowed: &str) -> Qualifiers {
        let mut qualifiers = Qualifiers::default();
        for token in words.iter().map(|&word| self.token(word)) {
            if !qualifiers.add(token.text()) && token.text() != also_allowed {
                let message =
                    format!("{} belongs at the start of the declaration", token.describe());
                self.report(codes::BAD_DECLARATION.at(token.span, message));
            }
        }
        qualifiers
    }

    pub(super) fn prototype(
        &self,
        open: Lexeme,
        mut list: Vec<TypeName>,
        is_variadic: bool,
        close: Lexeme,
    ) -> Suffix {
        self.close_scope(open.tokens.start);
        if let [TypeName { specifiers, declarator, .. }] = &list[..]
            && specifiers.ty == TypeSpecifier::Basic(BasicType::Void)
            && declarator.derived.is_empty()
        {
            list.clear();
        }
        (Derived::Function(Parameters { list, is_variadic, is_prototype: true }), open.to(close))
    }

    pub(super) fn old_style_parameters(
        &self,
        open: Lexeme,
        names: Vec<Lexeme>,
        close: Lexeme,
    ) -> Suffix {
        let as_int =
            |name| *self.type_name(SpecifierList::new(name), Some(OpenDeclarator::named(name)));
        let list = names.into_iter().map(as_int).collect();
        (Derived::Function(Parameters { list, ..Parameters::default() }), open.to(close))
    }

    pub(super) fn parameter(
        &self,
        list: Box<SpecifierList>,
        open: OpenDeclarator,
    ) -> Box<TypeName> {
        self.bring_into_scope(&open, Meaning::Ordinary);
        self.type_name(list, Some(open))
    }

    pub(super) fn type_name(
        &self,
        list: Box<SpecifierList>,
        open: Option<OpenDeclarator>,
    ) -> Box<TypeName> {
        let open = open.unwrap_or_else(|| OpenDeclarator::empty(list.tokens));
        let tokens = join(list.tokens, open.tokens);
        self.nest(tokens);
        let (specifiers, declarator) = (self.specifiers(*list), self.declarator(open, None));
        Box::new(TypeName { specifiers, declarator, span: self.span(tokens), tokens })
    }

    /// Attributes after `last`, a bit width or an assembler name, belong to the declarator too.
    pub(super) fn declarator(&self, open: OpenDeclarator, last: Option<TokenRange>) -> Declarator {
        Declarator {
            name: open.name.map(|name| self.name(name)),
            derived: open.derived,
            attributes: self.claim_attributes(join(open.tokens, last.unwrap_or(open.tokens))),
            span: self.span(open.tokens),
        }
    }

    fn bring_into_scope(&self, open: &OpenDeclarator, meaning: Meaning) {
        if let Some(name) = open.name {
            self.declare_name(self.name(name).symbol, meaning, name.tokens.start);
        }
    }

    pub(super) fn open_declaration(&self, list: Box<SpecifierList>) -> Box<OpenDeclaration> {
        let first = list.tokens;
        Box::new(OpenDeclaration {
            specifiers: self.specifiers(*list),
            declarators: Vec::with_capacity(1),
            first,
        })
    }

    pub(super) fn declare(
        &self,
        mut declaration: Box<OpenDeclaration>,
        open: OpenDeclarator,
        assembly: Option<Lexeme>,
    ) -> Box<OpenDeclaration> {
        let is_typedef = declaration.specifiers.storage == Some(Storage::Typedef);
        self.bring_into_scope(&open, if is_typedef { Meaning::Typedef } else { Meaning::Ordinary });
        let assembly = assembly.map(|assembly| assembly.tokens);
        let assembler_name = assembly.map(|tokens| {
            self.tokens[Range::from(tokens)]
                .iter()
                .filter_map(literal::narrow_string)
                .collect::<String>()
                .into()
        });
        let declarator = self.declarator(open, assembly);
        declaration.declarators.push(InitDeclarator {
            declarator,
            assembler_name,
            initializer: None,
        });
        declaration
    }

    pub(super) fn declaration(&self, open: Box<OpenDeclaration>, end: Lexeme) -> Box<Declaration> {
        let OpenDeclaration { specifiers, declarators, first } = *open;
        let tokens = join(first, end);
        Box::new(Declaration { specifiers, declarators, span: self.span(tokens), tokens })
    }

    pub(super) fn initializer_list(
        &self,
        open: Lexeme,
        entries: Vec<InitializerEntry>,
        close: Lexeme,
    ) -> InitializerList {
        let tokens = open.to(close);
        self.nest(tokens);
        InitializerList { entries, span: self.span(tokens), tokens }
    }

    pub(super) fn static_assert(
        &self,
        keyword: Lexeme,
        condition: Expr,
        message: Option<Lexeme>,
        close: Lexeme,
    ) -> (Box<StaticAssert>, TokenRange) {
        let (tokens, message) =
            (keyword.to(close), message.and_then(|message| self.text(message).ok()));
        (Box::new(StaticAssert { condition, message, span: self.span(tokens) }), tokens)
    }

    /// Fails where the declarator cannot begin a definition, and so lacks its `;`.
    pub(super) fn open_function(
        &self,
        list: Box<SpecifierList>,
        open: OpenDeclarator,
    ) -> Result<Box<OpenFunction>> {
        let tokens = join(list.tokens, open.tokens);
        let has_body = self.lookahead.get() == Some(Terminal::Punctuator(Punctuator::LeftBrace));
        let (Some(name), Some(Derived::Function(parameters))) = (open.name, open.derived.first())
        else {
            return Err(self.missing_semicolon(tokens.end as usize));
        };
        if !has_body && (parameters.is_prototype || parameters.list.is_empty()) {
            return Err(self.missing_semicolon(tokens.end as usize));
        }
        self.is_function.set(true);
        self.bring_into_scope(&open, Meaning::Ordinary);
        for name in parameters.list.iter().filter_map(|parameter| parameter.declarator.name) {
            self.declare_name(name.symbol, Meaning::Ordinary, tokens.end);
        }
        let (specifiers, declarator) = (self.specifiers(*list), self.declarator(open, None));
        Ok(Box::new(OpenFunction { name: self.name(name), specifiers, declarator, tokens }))
    }

    pub(super) fn function(
        &self,
        head: Box<OpenFunction>,
        old_style: Vec<Box<Declaration>>,
        body: Stmt,
    ) -> (Box<FunctionDefinition>, TokenRange) {
        let OpenFunction { name, specifiers, mut declarator, tokens } = *head;
        self.close_scope(tokens.end);
        if let Some(Derived::Function(parameters)) = declarator.derived.first_mut() {
            old_style
                .into_iter()
                .for_each(|declaration| self.type_old_style(parameters, *declaration));
        }
        let (tokens, has_directives) = (join(tokens, body.tokens), self.has_directives.get());
        let span = self.span(tokens);
        (
            Box::new(FunctionDefinition {
                name,
                specifiers,
                declarator,
                body,
                has_directives,
                span,
            }),
            tokens,
        )
    }

    fn type_old_style(&self, parameters: &mut Parameters, declaration: Declaration) {
        let Declaration { specifiers, declarators, span, tokens } = declaration;
        let symbol = |declarator: &Declarator| declarator.name.map(|name| name.symbol);
        for InitDeclarator { declarator, .. } in declarators {
            match parameters
                .list
                .iter_mut()
                .find(|it| symbol(&it.declarator) == symbol(&declarator))
            {
                Some(parameter) => {
                    *parameter =
                        TypeName { specifiers: specifiers.clone(), declarator, span, tokens }
                }
                None => self.report(
                    codes::BAD_DECLARATION
                        .at(declarator.span, "this is not a parameter of the function"),
                ),
            }
        }
    }
}

//! Turns a `#define` line into a macro whose body is ready to substitute into.

use super::Preprocessor;
use super::builtin::Builtin;
use crate::{Punctuator, Token, TokenKind, codes, limits};
use ompcc_source::{Diagnostic, Span, Symbol};
use std::cell::Cell;
use std::rc::Rc;

pub enum Macro {
    Builtin(Builtin),
    Defined(Definition),
}

pub struct Definition {
    /// `None` for an object-like macro.
    pub parameters: Option<Parameters>,
    pub body: Vec<Piece>,
    pub span: Span,
    pub is_expanding: Cell<bool>,
}

#[derive(Default, PartialEq)]
pub struct Parameters {
    /// The variadic parameter, if there is one, is last.
    pub names: Vec<Symbol>,
    pub is_variadic: bool,
}

#[derive(PartialEq)]
pub struct Piece {
    pub kind: PieceKind,
    pub has_space_before: bool,
    pub is_system: bool,
    /// Follows `##`.
    pub is_pasted: bool,
}

#[derive(PartialEq)]
pub enum PieceKind {
    Token(TokenKind),
    ExpandedArgument(usize),
    /// An operand of `#` or `##`.
    RawArgument(usize),
    Stringified(Box<Piece>),
    /// `__VA_OPT__(...)`.
    Optional(Vec<Piece>),
    /// The comma of GNU's `, ## __VA_ARGS__`, dropped when those arguments are left out.
    CommaBeforeRest,
}

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

impl Preprocessor<'_> {
    pub(super) fn define(&mut self, directive: Token, line: &[Token]) {
        let Some(name) = self.macro_name(directive, line) else { return };
        let definition = match read_definition(line) {
            Ok(definition) => definition,
            Err(error) => return self.report(*error),
        };
        if !directive.is_system
            && let Some(Macro::Defined(earlier)) = self.macros.get(&name).map(Rc::as_ref)
            && !definition.means_the_same_as(earlier)
        {
            let warning = codes::MACRO_REDEFINED
                .at(definition.span, format!("the macro '{name}' is redefined"));
            self.report(warning.note(format!("the earlier definition is at {}", earlier.span)));
        }
        self.macros.insert(name, Rc::new(Macro::Defined(definition)));
    }
}

impl Definition {
    fn means_the_same_as(&self, other: &Definition) -> bool {
        let kinds = self.body.iter().map(|piece| &piece.kind);
        self.parameters == other.parameters && kinds.eq(other.body.iter().map(|piece| &piece.kind))
    }
}

fn error(token: &Token, message: &str) -> Box<Diagnostic> {
    codes::BAD_PREPROCESSOR_DIRECTIVE.at(token.span, message).into()
}

fn read_definition(line: &[Token]) -> Result<Definition> {
    let (parameters, body) = match &line[1..] {
        [open, rest @ ..] if open.is(Punctuator::LeftParen) && !open.has_space_before => {
            let close = rest.iter().position(|token| token.is(Punctuator::RightParen));
            let close =
                close.ok_or_else(|| error(open, "these macro parameters have no closing ')'"))?;
            (Some(read_parameters(open, &rest[..close])?), &rest[close + 1..])
        }
        body => (None, body),
    };
    let body =
        BodyReader { rest: body, parameters: parameters.as_ref(), in_optional: false }.pieces()?;
    Ok(Definition { parameters, body, span: line[0].span, is_expanding: Cell::new(false) })
}

fn read_parameters(open: &Token, tokens: &[Token]) -> Result<Parameters> {
    let mut parameters = Parameters::default();
    if tokens.is_empty() {
        return Ok(parameters);
    }
    for parameter in tokens.split(|token| token.is(Punctuator::Comma)) {
        if parameters.names.len() == limits::MACRO_PARAMETERS.most {
            return Err(limits::MACRO_PARAMETERS.exceeded(open.span).into());
        }
        let name = match parameter {
            _ if parameters.is_variadic => None,
            [dots] if dots.is(Punctuator::Ellipsis) => Some("__VA_ARGS__".into()),
            [name] => name.identifier(),
            [name, dots] if dots.is(Punctuator::Ellipsis) => name.identifier(),
            _ => None,
        };
        let place = parameter.first().unwrap_or(open);
        let name = name.filter(|name| !parameters.names.contains(name));
        let message = "a macro's parameters must be distinct names, with '...' only at the end";
        parameters.names.push(name.ok_or_else(|| error(place, message))?);
        parameters.is_variadic = parameter.last().is_some_and(|last| last.is(Punctuator::Ellipsis));
    }
    Ok(parameters)
}

struct BodyReader<'a> {
    rest: &'a [Token],
    parameters: Option<&'a Parameters>,
    in_optional: bool,
}

impl<'a> BodyReader<'a> {
    fn pieces(mut self) -> Result<Vec<Piece>> {
        let mut pieces: Vec<Piece> = Vec::with_capacity(self.rest.len());
        while let Some(token) = self.rest.split_off_first() {
            if !token.is(Punctuator::HashHash) {
                pieces.push(self.piece(token)?);
                continue;
            }
            let (Some(left), Some(right)) = (pieces.last_mut(), self.rest.split_off_first()) else {
                return Err(error(token, "'##' needs a token on each side"));
            };
            let mut right = self.piece(right)?;
            left.stop_expansion();
            right.stop_expansion();
            if left.kind == PieceKind::Token(TokenKind::Punctuator(Punctuator::Comma))
                && self.is_rest(&right)
            {
                left.kind = PieceKind::CommaBeforeRest;
            } else {
                right.is_pasted = true;
            }
            pieces.push(right);
        }
        Ok(pieces)
    }

    fn piece(&mut self, token: &'a Token) -> Result<Piece> {
        let kind = match (self.parameters, token.kind) {
            (Some(_), TokenKind::Punctuator(Punctuator::Hash)) => self.stringified(token)?,
            (Some(parameters), TokenKind::Identifier(name)) => {
                match parameters.names.iter().position(|&parameter| parameter == name) {
                    Some(index) => PieceKind::ExpandedArgument(index),
                    None if parameters.is_variadic && token.text() == "__VA_OPT__" => {
                        self.optional(token)?
                    }
                    None => PieceKind::Token(token.kind),
                }
            }
            _ => PieceKind::Token(token.kind),
        };
        let &Token { has_space_before, is_system, .. } = token;
        Ok(Piece { kind, has_space_before, is_system, is_pasted: false })
    }

    fn stringified(&mut self, hash: &Token) -> Result<PieceKind> {
        let operand = self.rest.split_off_first().filter(|token| token.identifier().is_some());
        match operand.map(|token| self.piece(token)).transpose()? {
            Some(mut operand) if !matches!(operand.kind, PieceKind::Token(_)) => {
                operand.stop_expansion();
                Ok(PieceKind::Stringified(Box::new(operand)))
            }
            _ => Err(error(hash, "'#' must be followed by a parameter of the macro")),
        }
    }

    fn optional(&mut self, keyword: &Token) -> Result<PieceKind> {
        let opens = self.rest.first().is_some_and(|token| token.is(Punctuator::LeftParen));
        let Some(close) = crate::token::closer(self.rest, 0).filter(|_| opens && !self.in_optional)
        else {
            return Err(error(keyword, "'__VA_OPT__' needs parentheses, and cannot be nested"));
        };
        let inner = BodyReader { rest: &self.rest[1..close], in_optional: true, ..*self };
        self.rest = &self.rest[close + 1..];
        Ok(PieceKind::Optional(inner.pieces()?))
    }

    fn is_rest(&self, piece: &Piece) -> bool {
        self.parameters.is_some_and(|parameters| {
            parameters.is_variadic
                && piece.kind == PieceKind::RawArgument(parameters.names.len() - 1)
        })
    }
}

impl Piece {
    fn stop_expansion(&mut self) {
        if let PieceKind::ExpandedArgument(index) = self.kind {
            self.kind = PieceKind::RawArgument(index);
        }
    }
}

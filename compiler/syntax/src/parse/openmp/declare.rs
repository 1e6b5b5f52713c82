//! Reads `declare reduction` and `declare mapper`.

use crate::Punctuator;
use crate::ast::{
    BinaryOp, DeclareMapper, DeclareReduction, DirectiveArgument, Expr, ExprKind, Name,
    ReductionIdentifier, ReductionInitializer,
};
use crate::parse::{Context, Result};
use std::ops::Range;

impl Context<'_> {
    /// Reads the clauses too, since the combiner may be one (OpenMP 6.0).
    pub(super) fn declare_reduction(&self, mut rest: Range<usize>) -> Result<DirectiveArgument> {
        let inside = self.required_operand(&mut rest)?;
        let (identifier, types, mut combiner) =
            match &self.split(inside.clone(), Punctuator::Colon)[..] {
                [identifier, types] => (identifier.clone(), types.clone(), None),
                [identifier, types, combiner] => {
                    (identifier.clone(), types.clone(), Some(combiner.clone()))
                }
                _ => return Err(self.expected("'name : types : combiner'", inside.start)),
            };
        let mut initializer = None;
        while let Some(at) = rest.next() {
            match self.tokens[at].text() {
                "," => {}
                "combiner" if combiner.is_none() => {
                    combiner = Some(self.required_operand(&mut rest)?)
                }
                "initializer" if initializer.is_none() => {
                    initializer = Some(self.required_operand(&mut rest)?)
                }
                _ => return Err(self.expected("one 'initializer' clause", at)),
            }
        }
        let types = self.split(types, Punctuator::Comma).into_iter().map(|ty| self.parse_type(ty));
        Ok(DirectiveArgument::Reduction(Box::new(DeclareReduction {
            identifier: self.reduction_identifier(identifier)?,
            types: types.collect::<Result<_>>()?,
            combiner: self.parse_expr(
                combiner.ok_or_else(|| self.expected("':' and a combiner", inside.end))?,
            )?,
            initializer: initializer.map(|range| self.reduction_initializer(range)).transpose()?,
        })))
    }

    fn reduction_initializer(&self, range: Range<usize>) -> Result<ReductionInitializer> {
        if [self.word_in(&range, 0), self.word_in(&range, 1)] == ["omp_priv", "="] {
            self.parse_initializer(range.start + 2..range.end).map(ReductionInitializer::Value)
        } else {
            self.parse_expr(range).map(ReductionInitializer::Call)
        }
    }

    pub(super) fn reduction_identifier(&self, range: Range<usize>) -> Result<ReductionIdentifier> {
        use BinaryOp::*;
        match self.tokens[range.start].binary_operator() {
            Some(
                op @ (Add | Subtract | Multiply | BitAnd | BitOr | BitXor | LogicalAnd | LogicalOr),
            ) if range.len() == 1 => Ok(ReductionIdentifier::Operator(op)),
            _ => self.only_name(range.clone()).map(ReductionIdentifier::Named).map_err(|_| {
                self.expected(
                    "one of + - * & | ^ && || min max, or a declared reduction",
                    range.start,
                )
            }),
        }
    }

    pub(super) fn declare_mapper(&self, inside: Range<usize>) -> Result<DirectiveArgument> {
        let (identifier, variable) = match &self.split(inside.clone(), Punctuator::Colon)[..] {
            [identifier, variable] => (Some(self.only_name(identifier.clone())?), variable.clone()),
            _ => (None, inside.clone()),
        };
        let variable = self.parse_type(variable)?;
        if variable.declarator.name.is_none() {
            return Err(self.expected("the name of a variable after the type", inside.end));
        }
        let identifier = identifier.filter(|name| name.symbol.as_str() != "default");
        Ok(DirectiveArgument::Mapper(Box::new(DeclareMapper { identifier, variable })))
    }

    /// A name that is looked up in no scope, as an expression.
    pub(in crate::parse) fn bare_name(&self, range: Range<usize>) -> Result<Expr> {
        let Name { symbol, span } = self.only_name(range.clone())?;
        Ok(Expr { kind: ExprKind::Name(symbol), span, tokens: range.into() })
    }

    pub(super) fn only_name(&self, range: Range<usize>) -> Result<Name> {
        match &self.tokens[range.clone()] {
            [only] if only.identifier().is_some() => Ok(self.name(range)),
            _ => Err(self.expected("one name", range.start)),
        }
    }
}

//! Evaluates the expression of an `#if` (C17 6.10.1).

use super::Preprocessor;
use crate::ast::{BasicType, BinaryOp, Encoding, ExprKind, Text};
use crate::{Punctuator, Token, TokenKind, codes, limits, literal};
use ompcc_source::{Diagnostic, Span};

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// An `intmax_t` or a `uintmax_t`.
#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

struct Evaluator<'a> {
    rest: &'a [Token],
    /// The last token read, for an error at the end of the line.
    span: Span,
    depth: usize,
    has_unsigned_char: bool,
}

impl Preprocessor<'_> {
    pub(super) fn evaluate_condition(&mut self, directive: Span, line: &[Token]) -> bool {
        self.evaluate(directive, line) != 0
    }

    /// The expression's bits, or 0 after an error.
    pub(super) fn evaluate(&mut self, directive: Span, line: &[Token]) -> u64 {
        self.expander.in_condition = true;
        let tokens = self.expand_alone(line);
        self.expander.in_condition = false;
        let has_unsigned_char = self.macros.contains_key(&"__CHAR_UNSIGNED__".into());
        let evaluator = Evaluator { rest: &tokens, span: directive, depth: 0, has_unsigned_char };
        evaluator.whole().unwrap_or_else(|error| {
            self.report(*error);
            0
        })
    }
}

// `is_live` is false within an operand that is not evaluated, where division by zero is allowed.
impl Evaluator<'_> {
    fn whole(mut self) -> Result<u64> {
        let value = self.conditional(true)?;
        match self.rest {
            [] => Ok(value.bits),
            _ => Err(self.expected("an operator")),
        }
    }

    fn conditional(&mut self, is_live: bool) -> Result<Value> {
        let condition = self.binary(0, is_live)?;
        if !self.eat(Punctuator::Question) {
            return Ok(condition);
        }
        let holds = condition.bits != 0;
        let then = self.nested(|this| this.conditional(is_live && holds))?;
        self.expect(Punctuator::Colon)?;
        let otherwise = self.nested(|this| this.conditional(is_live && !holds))?;
        let bits = if holds { then.bits } else { otherwise.bits };
        Ok(Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned })
    }

    fn binary(&mut self, weakest: u8, is_live: bool) -> Result<Value> {
        let mut left = self.nested(|this| this.unary(is_live))?;
        while let Some(token) = self.rest.first()
            && let Some(op) = token.binary_operator().filter(|op| precedence(*op) >= weakest)
        {
            self.next();
            let needs_right = match op {
                BinaryOp::LogicalAnd => left.bits != 0,
                BinaryOp::LogicalOr => left.bits == 0,
                _ => true,
            };
            let right = self.binary(precedence(op) + 1, is_live && needs_right)?;
            if is_live && right.bits == 0 && matches!(op, BinaryOp::Divide | BinaryOp::Remainder) {
                return Err(codes::BAD_PREPROCESSOR_DIRECTIVE
                    .at(token.span, "division by zero in '#if'")
                    .into());
            }
            left = apply(op, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self, is_live: bool) -> Result<Value> {
        use Punctuator::*;
        let operand = |this: &mut Self| this.nested(|this| this.unary(is_live));
        if self.eat(LeftParen) {
            let value = self.conditional(is_live)?;
            self.expect(RightParen).map(|()| value)
        } else if self.eat(Plus) {
            operand(self)
        } else if self.eat(Minus) {
            operand(self).map(|value| Value { bits: value.bits.wrapping_neg(), ..value })
        } else if self.eat(Tilde) {
            operand(self).map(|value| Value { bits: !value.bits, ..value })
        } else if self.eat(Bang) {
            operand(self).map(|value| truth(value.bits == 0))
        } else {
            let value = self.rest.first().and_then(|token| self.constant(token));
            let value = value.ok_or_else(|| self.expected("an integer"))?;
            self.next();
            Ok(value)
        }
    }

    fn constant(&self, token: &Token) -> Option<Value> {
        match token.kind {
            TokenKind::Identifier(name) => Some(truth(name.as_str() == "true")),
            TokenKind::Number(text) => match literal::number(text.as_str()).ok()? {
                ExprKind::Integer(integer) => {
                    let is_too_large =
                        matches!(integer.ty, BasicType::UnsignedLong | BasicType::UnsignedLongLong);
                    let is_unsigned = is_too_large || text.as_str().contains(['u', 'U']);
                    Some(Value { bits: integer.value, is_unsigned })
                }
                _ => None,
            },
            TokenKind::Character(_) => Some(self.character(&literal::text(&[*token]).ok()?)),
            _ => None,
        }
    }

    fn character(&self, text: &Text) -> Value {
        let value = match (text.encoding, &text.units[..]) {
            (Encoding::Plain, &[unit]) if !self.has_unsigned_char => i64::from(unit as i8),
            (_, units) => i64::from(units.iter().fold(0, |all, unit| all << 8 | unit) as i32),
        };
        Value { bits: value as u64, is_unsigned: false }
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        if self.depth > limits::PREPROCESSOR_NESTING.most {
            return Err(limits::PREPROCESSOR_NESTING.exceeded(self.span).into());
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn next(&mut self) {
        self.span = self.rest.split_off_first().map_or(self.span, |token| token.span);
    }

    fn eat(&mut self, wanted: Punctuator) -> bool {
        let is_next = self.rest.first().is_some_and(|token| token.is(wanted));
        if is_next {
            self.next();
        }
        is_next
    }

    fn expect(&mut self, wanted: Punctuator) -> Result<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("'{wanted}'"))) }
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let (span, found) = match self.rest.first() {
            Some(token) => (token.span, token.describe()),
            None => (self.span, "the end of the line".to_owned()),
        };
        let message = format!("expected {what} in this condition, found {found}");
        codes::BAD_PREPROCESSOR_DIRECTIVE.at(span, message).into()
    }
}

fn truth(holds: bool) -> Value {
    Value { bits: holds.into(), is_unsigned: false }
}

fn precedence(op: BinaryOp) -> u8 {
    use BinaryOp::*;
    match op {
        LogicalOr => 0,
        LogicalAnd => 1,
        BitOr => 2,
        BitXor => 3,
        BitAnd => 4,
        Equal | NotEqual => 5,
        Less | Greater | LessEqual | GreaterEqual => 6,
        ShiftLeft | ShiftRight => 7,
        Add | Subtract => 8,
        Multiply | Divide | Remainder => 9,
    }
}

fn apply(op: BinaryOp, left: Value, right: Value) -> Value {
    use BinaryOp::*;
    let is_shift = matches!(op, ShiftLeft | ShiftRight);
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
    let widen = |bits: u64| if is_unsigned { i128::from(bits) } else { i128::from(bits as i64) };
    let (a, b) = (widen(left.bits), widen(right.bits));
    let number = |value: i128| Value { bits: value as u64, is_unsigned };
    match op {
        Multiply => number(a.wrapping_mul(b)),
        Divide => number(a.checked_div(b).unwrap_or(0)),
        Remainder => number(a.checked_rem(b).unwrap_or(0)),
        Add => number(a + b),
        Subtract => number(a - b),
        ShiftLeft => number(a << right.bits.min(64)),
        ShiftRight => number(a >> right.bits.min(64)),
        BitAnd => number(a & b),
        BitXor => number(a ^ b),
        BitOr => number(a | b),
        Less => truth(a < b),
        Greater => truth(a > b),
        LessEqual => truth(a <= b),
        GreaterEqual => truth(a >= b),
        Equal => truth(a == b),
        NotEqual => truth(a != b),
        LogicalAnd => truth(a != 0 && b != 0),
        LogicalOr => truth(a != 0 || b != 0),
    }
}

//! Reads operands, literals and initialisers.

use super::lexer::{Lexer, Token};
use super::{Initial, Operand};
use crate::Error;

pub fn operand<'a>(lexer: &mut Lexer<'a>) -> Result<Operand<'a>, Error> {
    if lexer.accept('{') {
        Ok(Operand::List(lexer.list('}', scalar)?))
    } else if lexer.accept('(') {
        Ok(Operand::List(lexer.list(')', scalar)?))
    } else if lexer.accept('[') {
        address(lexer)
    } else {
        scalar(lexer)
    }
}

pub fn scalar<'a>(lexer: &mut Lexer<'a>) -> Result<Operand<'a>, Error> {
    if lexer.accept('!') {
        return Ok(Operand::Negated(lexer.word()?));
    }
    let Token::Word(name) = lexer.token else { return literal(lexer) };
    lexer.advance();
    if lexer.accept('|') {
        return Ok(Operand::Pair(name, lexer.word()?));
    }
    Ok(match offset(lexer)? {
        0 => Operand::Name(name),
        offset => Operand::Offset(name, offset),
    })
}

/// The elements of an initialiser in order, whatever braces group them.
pub fn initialiser<'a>(lexer: &mut Lexer<'a>) -> Result<Vec<Initial<'a>>, Error> {
    let mut elements = Vec::new();
    let mut depth = 0usize;
    loop {
        while lexer.accept('{') {
            depth += 1;
        }
        if lexer.token != Token::Symbol('}') {
            elements.push(initial(lexer)?);
        }
        while depth > 0 && lexer.accept('}') {
            depth -= 1;
        }
        if depth == 0 {
            return Ok(elements);
        }
        lexer.expect(',')?;
    }
}

pub fn integer(lexer: &mut Lexer) -> Result<u64, Error> {
    match literal(lexer)? {
        Operand::Integer(value) => Ok(value),
        _ => Err(lexer.invalid("expected an integer")),
    }
}

/// A string, with its escapes resolved.
pub fn text(lexer: &mut Lexer) -> Result<String, Error> {
    let Token::Text(escaped) = lexer.token else { return Err(lexer.expected("a string")) };
    lexer.advance();
    let mut bytes = Vec::new();
    let mut rest = escaped.as_bytes();
    loop {
        let (byte, length) = match *rest {
            [] => return Ok(String::from_utf8_lossy_owned(bytes)),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | (c & 7), 4)
            }
            [b'\\', byte, ..] => (byte, 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

fn initial<'a>(lexer: &mut Lexer<'a>) -> Result<Initial<'a>, Error> {
    match initial_value(lexer)? {
        Operand::Integer(mask) if lexer.accept('(') => {
            let value = initial_value(lexer)?;
            lexer.expect(')')?;
            Ok(Initial { value, byte_mask: Some(mask) })
        }
        value => Ok(Initial { value, byte_mask: None }),
    }
}

/// `generic(name)` is just `name` here, where a global's generic address is its own.
fn initial_value<'a>(lexer: &mut Lexer<'a>) -> Result<Operand<'a>, Error> {
    let Token::Word(mut name) = lexer.token else { return literal(lexer) };
    lexer.advance();
    if name == "generic" && lexer.accept('(') {
        name = lexer.word()?;
        lexer.expect(')')?;
    }
    Ok(Operand::Offset(name, offset(lexer)?))
}

fn address<'a>(lexer: &mut Lexer<'a>) -> Result<Operand<'a>, Error> {
    let address = match lexer.token {
        Token::Word(_) => Operand::Address(Some(lexer.word()?), offset(lexer)?),
        _ => Operand::Address(None, integer(lexer)?.wrapping_add(offset(lexer)?)),
    };
    lexer.expect(']')?;
    Ok(address)
}

fn offset(lexer: &mut Lexer) -> Result<u64, Error> {
    let mut total = 0u64;
    while lexer.accept('+') || lexer.token == Token::Symbol('-') {
        total = total.wrapping_add(integer(lexer)?);
    }
    Ok(total)
}

fn literal<'a>(lexer: &mut Lexer) -> Result<Operand<'a>, Error> {
    let is_negative = lexer.accept('-');
    let value = if let Token::Number(digits) = lexer.token { number(digits) } else { None };
    let value = value.ok_or_else(|| lexer.expected("an operand"))?;
    lexer.advance();
    Ok(match value {
        Operand::Integer(value) if is_negative => Operand::Integer(value.wrapping_neg()),
        Operand::Single(bits) if is_negative => Operand::Single(bits ^ 1 << 31),
        Operand::Double(bits) if is_negative => Operand::Double(bits ^ 1 << 63),
        value => value,
    })
}

fn number<'a>(text: &str) -> Option<Operand<'a>> {
    if text.contains('.') {
        return Some(Operand::Double(text.parse::<f64>().ok()?.to_bits()));
    }
    let text = text.trim_suffix('U');
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0f" | "0F", bits)) => {
            return u32::from_str_radix(bits, 16).ok().map(Operand::Single);
        }
        Some(("0d" | "0D", bits)) => {
            return u64::from_str_radix(bits, 16).ok().map(Operand::Double);
        }
        Some(("0x" | "0X", digits)) => (digits, 16),
        Some(("0b" | "0B", digits)) => (digits, 2),
        _ => (text, if text.starts_with('0') { 8 } else { 10 }),
    };
    u64::from_str_radix(digits, radix).ok().map(Operand::Integer)
}

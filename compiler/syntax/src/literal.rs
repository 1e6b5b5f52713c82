//! A literal's spelling goes in, and its value comes out (C17 6.4.4 and 6.4.5).

use crate::ast::{BasicType, Encoding, ExprKind, FloatLiteral, IntegerLiteral, Text};
use crate::{Token, TokenKind};
use std::iter::Peekable;
use std::str::Chars;

/// The error says what is wrong with the literal.
type Result<T> = std::result::Result<T, String>;

pub fn number(spelling: &str) -> Result<ExprKind> {
    let mut text = spelling.to_ascii_lowercase();
    text.retain(|character| character != '\'');
    let (radix, body) = match text.split_at_checked(2) {
        Some(("0x", body)) => (16, body),
        Some(("0b", body)) => (2, body),
        _ => (10, &text[..]),
    };
    let digit_count = count_digits(body, radix.max(10));
    let (digits, suffix) = body.split_at(digit_count);
    match (radix, suffix.chars().next()) {
        (10, Some('.' | 'e')) | (16, Some('.' | 'p')) => float(body, radix).map(ExprKind::Float),
        (10, _) if digits.starts_with('0') => integer(digits, 8, suffix).map(ExprKind::Integer),
        _ => integer(digits, radix, suffix).map(ExprKind::Integer),
    }
}

/// Whether a number that [`number`] refuses has the suffix of a type that only the host has.
pub fn is_for_host(spelling: &str) -> bool {
    let text = spelling.to_ascii_lowercase();
    ["wb", "wbu", "bf16", "df", "dd", "dl"].iter().any(|suffix| text.ends_with(suffix))
}

fn count_digits(text: &str, radix: u32) -> usize {
    text.chars().take_while(|character| character.is_digit(radix)).count()
}

fn split_imaginary(suffix: &str) -> (&str, bool) {
    let real = suffix.strip_prefix(['i', 'j']).or(suffix.strip_suffix(['i', 'j']));
    (real.unwrap_or(suffix), real.is_some())
}

fn integer(digits: &str, radix: u32, suffix: &str) -> Result<IntegerLiteral> {
    use BasicType::*;
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "this integer does not fit in 64 bits".to_owned(),
        _ => format!("this is not an integer in base {radix}"),
    })?;
    let (suffix, is_imaginary) = split_imaginary(suffix);
    let candidates: &[BasicType] = match (suffix, radix) {
        ("", 10) => &[Int, Long],
        ("", _) => &[Int, UnsignedInt, Long],
        ("u", _) => &[UnsignedInt],
        ("l", _) => &[Long],
        ("ul" | "lu", _) => &[],
        ("ll", _) => &[LongLong, UnsignedLongLong],
        ("ull" | "llu", _) => &[UnsignedLongLong],
        _ => return Err(format!("'{suffix}' is not a suffix for an integer")),
    };
    let holds_value = |ty: &BasicType| match ty {
        Int => i32::try_from(value).is_ok(),
        UnsignedInt => u32::try_from(value).is_ok(),
        Long | LongLong => i64::try_from(value).is_ok(),
        _ => true,
    };
    let ty = candidates.iter().copied().find(holds_value).unwrap_or(UnsignedLong);
    Ok(IntegerLiteral { value, ty, is_imaginary })
}

fn float(text: &str, radix: u32) -> Result<FloatLiteral> {
    let mut end = text.chars().take_while(|it| it.is_digit(radix) || *it == '.').count();
    if let Some(exponent) = text[end..].strip_prefix(['e', 'p']) {
        let sign = usize::from(exponent.starts_with(['+', '-']));
        end += 1 + sign + count_digits(&exponent[sign..], 10);
    }
    let (digits, (suffix, is_imaginary)) = (&text[..end], split_imaginary(&text[end..]));
    let ty = match suffix {
        "f16" => BasicType::Float16,
        "f32" => BasicType::Float32,
        "f32x" => BasicType::Float32x,
        "f64" => BasicType::Float64,
        "f64x" => BasicType::Float64x,
        "f" => BasicType::Float,
        "" | "d" => BasicType::Double,
        "l" | "w" => BasicType::LongDouble,
        "q" | "f128" => BasicType::Float128,
        _ => return Err(format!("'{suffix}' is not a suffix for a floating-point number")),
    };
    let value = match (radix, matches!(ty, BasicType::Float | BasicType::Float32)) {
        (16, true) => hexadecimal_float(digits, 24, -149).map(|it| (it as f32).into()),
        (16, _) => hexadecimal_float(digits, 53, -1074),
        (_, true) => digits.parse::<f32>().ok().map(f64::from),
        _ => digits.parse().ok(),
    };
    let value = value.ok_or("this is not a floating-point number")?;
    let is_wide = matches!(ty, BasicType::LongDouble | BasicType::Float64x | BasicType::Float128);
    let digits = is_wide.then(|| [if radix == 16 { "0x" } else { "" }, digits].concat().into());
    Ok(FloatLiteral { bits: value.to_bits(), digits, ty, is_imaginary })
}

/// Rounds once, to a format with `precision` bits whose smallest value is 2^`least_exponent`.
fn hexadecimal_float(text: &str, precision: i64, least_exponent: i64) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut mantissa = 0_u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if mantissa >> 100 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            mantissa |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    let length = i64::from(mantissa.bit_width());
    let dropped = (length - precision).max(least_exponent - exponent).clamp(0, 120);
    if dropped > 0 {
        let is_odd = mantissa >> dropped & 1;
        mantissa = (mantissa + (1 << (dropped - 1)) - 1 + is_odd) >> dropped;
    }
    // Two steps, because 2^exponent alone may be out of range where the product is not.
    let exponent = (exponent + dropped).clamp(-2000, 2000) as i32;
    Some(mantissa as f64 * 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2))
}

/// The value of a character constant, or of adjacent string literals.
pub fn text(tokens: &[Token]) -> Result<Text> {
    let parts: Vec<(Encoding, &str)> =
        tokens.iter().map(|token| split_prefix(token.text())).collect();
    let mut prefixes = parts.iter().map(|part| part.0).filter(|it| *it != Encoding::Plain);
    let encoding = prefixes.next().unwrap_or(Encoding::Plain);
    if prefixes.any(|other| other != encoding) {
        return Err("string literals with different prefixes cannot be joined".into());
    }
    let mut text = Text { encoding, units: vec![] };
    for (_, contents) in parts {
        let mut characters = contents.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\\' => push_escape(&mut text, &mut characters)?,
                _ => push_character(&mut text, character),
            }
        }
    }
    Ok(text)
}

pub fn narrow_string(token: &Token) -> Option<String> {
    matches!(token.kind, TokenKind::String(_))
        .then(|| text(&[*token]).ok())?
        .map(|it| it.to_string_lossy())
}

fn split_prefix(literal: &str) -> (Encoding, &str) {
    let open = literal.find(['"', '\'']).unwrap_or(0);
    let encoding = match &literal[..open] {
        "u8" => Encoding::Utf8,
        "u" => Encoding::Utf16,
        "U" => Encoding::Utf32,
        "L" => Encoding::Wide,
        _ => Encoding::Plain,
    };
    (encoding, literal.get(open + 1..literal.len() - 1).unwrap_or(""))
}

fn push_character(text: &mut Text, character: char) {
    match text.encoding {
        Encoding::Plain | Encoding::Utf8 => {
            text.units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from))
        }
        Encoding::Utf16 => text
            .units
            .extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit))),
        Encoding::Utf32 | Encoding::Wide => text.units.push(character.into()),
    }
}

fn push_escape(text: &mut Text, rest: &mut Peekable<Chars>) -> Result<()> {
    if let Some(unit) = read_digits(rest, 8, 3) {
        push_unit(text, unit);
        return Ok(());
    }
    let character = match rest.next().ok_or("this literal ends in a backslash")? {
        'x' => {
            push_unit(
                text,
                read_digits(rest, 16, usize::MAX).ok_or("'\\x' needs hexadecimal digits")?,
            );
            return Ok(());
        }
        letter @ ('u' | 'U') => read_digits(rest, 16, if letter == 'u' { 4 } else { 8 })
            .and_then(char::from_u32)
            .ok_or(format!("'\\{letter}' needs the number of a Unicode character"))?,
        'a' => '\x07',
        'b' => '\x08',
        'e' | 'E' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        itself => itself,
    };
    push_character(text, character);
    Ok(())
}

fn push_unit(text: &mut Text, unit: u32) {
    text.units.push(match text.encoding {
        Encoding::Plain | Encoding::Utf8 => unit & 0xff,
        Encoding::Utf16 => unit & 0xffff,
        Encoding::Utf32 | Encoding::Wide => unit,
    });
}

fn read_digits(rest: &mut Peekable<Chars>, radix: u32, most: usize) -> Option<u32> {
    std::iter::from_fn(|| rest.next_if(|it| it.is_digit(radix))?.to_digit(radix))
        .take(most)
        .reduce(|value, digit| value.wrapping_mul(radix).wrapping_add(digit))
}

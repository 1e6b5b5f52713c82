//! Formats one `printf` call. As in CUDA, the host's C library converts each value.

use std::ffi::{CString, c_char, c_int};

/// The widest field, which keeps a stray number from taking all the host's memory.
const MAX_WIDTH: i32 = 1 << 20;

/// Where a call's format and arguments are read from.
pub trait Source {
    type Error;
    /// The next argument, which is aligned to its size.
    fn argument(&mut self, bytes: u64) -> Result<u64, Self::Error>;
    /// Up to `limit` bytes, without the terminator.
    fn string(&self, address: u64, limit: usize) -> Result<Vec<u8>, Self::Error>;
}

struct Specification<'a> {
    flags: &'a [u8],
    width: i32,
    /// Negative if there is none.
    precision: i32,
    length: &'a [u8],
}

/// The text, and CUDA's return value: the number of conversions, or -1 for a null format.
pub fn format<S: Source>(format: u64, source: &mut S) -> Result<(Vec<u8>, u64), S::Error> {
    if format == 0 {
        return Ok((Vec::new(), u64::MAX));
    }
    let format = source.string(format, usize::MAX)?;
    let (mut rest, mut text, mut conversions) = (&format[..], Vec::new(), 0);
    loop {
        text.extend(take_while(&mut rest, |byte| byte != b'%'));
        let start = rest;
        if rest.split_off_first().is_none() {
            return Ok((text, conversions));
        }
        let specification = Specification::read(&mut rest, source)?;
        match rest.split_off_first() {
            Some(b'%') => text.push(b'%'),
            Some(&letter) if b"diouxXcsfFeEgGaAp".contains(&letter) => {
                text.extend(specification.convert(letter, source)?);
                conversions += 1;
            }
            _ => text.extend(&start[..start.len() - rest.len()]),
        }
    }
}

impl<'a> Specification<'a> {
    fn read<S: Source>(rest: &mut &'a [u8], source: &mut S) -> Result<Self, S::Error> {
        let flags = take_while(rest, |byte| b"-+ #0".contains(&byte));
        let width = number(rest, source)?;
        let precision = if accept(rest, b'.') { number(rest, source)? } else { -1 };
        Ok(Self {
            flags,
            width,
            precision,
            length: take_while(rest, |byte| b"hlzjt".contains(&byte)),
        })
    }

    fn convert<S: Source>(&self, letter: u8, source: &mut S) -> Result<Vec<u8>, S::Error> {
        let is_long = self.length.first().is_some_and(|&length| length != b'h');
        let text;
        let (length, value): (&[u8], _) = match letter {
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                (b"", Value::Double(f64::from_bits(source.argument(8)?)))
            }
            b's' => {
                text = match source.argument(8)? {
                    0 => b"(null)\0".to_vec(),
                    address => [
                        source.string(address, self.precision.try_into().unwrap_or(usize::MAX))?,
                        vec![0],
                    ]
                    .concat(),
                };
                (b"", Value::Word(text.as_ptr().expose_provenance() as u64))
            }
            b'p' => (b"", Value::Word(source.argument(8)?)),
            b'c' => (b"", Value::Word(source.argument(4)?)),
            _ if is_long => (b"l", Value::Word(source.argument(8)?)),
            _ => (
                if matches!(self.length, b"h" | b"hh") { self.length } else { b"" },
                Value::Word(source.argument(4)?),
            ),
        };
        let format = CString::new([b"%", self.flags, b"*.*", length, &[letter]].concat())
            .unwrap_or_default();
        let mut output = vec![0; self.print(&mut [], &format, value) + 1];
        self.print(&mut output, &format, value);
        output.pop();
        Ok(output)
    }

    /// Returns the length of the whole text, however much of it fits.
    #[allow(unsafe_code)]
    fn print(&self, output: &mut [u8], format: &CString, value: Value) -> usize {
        unsafe extern "C" {
            fn snprintf(output: *mut c_char, size: usize, format: *const c_char, ...) -> c_int;
        }
        let (size, output, format) = (output.len(), output.as_mut_ptr().cast(), format.as_ptr());
        // SAFETY: the format is one conversion, built in `convert` to match these arguments.
        let length = unsafe {
            match value {
                Value::Word(word) => {
                    snprintf(output, size, format, self.width, self.precision, word)
                }
                Value::Double(double) => {
                    snprintf(output, size, format, self.width, self.precision, double)
                }
            }
        };
        length.try_into().unwrap_or(0)
    }
}

#[derive(Clone, Copy)]
enum Value {
    Word(u64),
    Double(f64),
}

fn number<S: Source>(rest: &mut &[u8], source: &mut S) -> Result<i32, S::Error> {
    if accept(rest, b'*') {
        return Ok((source.argument(4)? as i32).clamp(-MAX_WIDTH, MAX_WIDTH));
    }
    let digits = take_while(rest, |byte| byte.is_ascii_digit());
    Ok(digits
        .iter()
        .fold(0, |number, digit| (number * 10 + i32::from(digit - b'0')).min(MAX_WIDTH)))
}

fn accept(rest: &mut &[u8], byte: u8) -> bool {
    rest.first() == Some(&byte) && rest.split_off_first().is_some()
}

fn take_while<'a>(rest: &mut &'a [u8], holds: impl Fn(u8) -> bool) -> &'a [u8] {
    let (taken, after) = rest.split_at(rest.iter().take_while(|&&byte| holds(byte)).count());
    *rest = after;
    taken
}

//! Names in C to symbols that PTX accepts, and back.
//!
//! An odd name gets the prefix `_$`, and each byte that PTX does not allow becomes `$` and three
//! digits. That leaves `owner$name` free for what belongs to a function or variable, since no name
//! begins with a digit.

use ompcc_source::Symbol;

const ODD_PREFIX: &str = "_$";

/// Names that C allows and PTX keeps for itself.
const RESERVED: [&str; 4] = ["_", "WARP_SZ", "function_name", "inlined_at"];

/// The symbol of a function or global variable.
pub fn symbol(name: Symbol) -> Symbol {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    if name.as_str().bytes().all(is_plain) && !RESERVED.contains(&name.as_str()) {
        return name;
    }
    let spell = |byte| if is_plain(byte) { char::from(byte).into() } else { format!("${byte:03}") };
    format!("{ODD_PREFIX}{}", name.as_str().bytes().map(spell).collect::<String>()).into()
}

/// The inverse of [`symbol`]. Any other symbol stays as it is.
pub fn c_name(symbol: Symbol) -> Symbol {
    let decode = || {
        let mut pieces = symbol.as_str().strip_prefix(ODD_PREFIX)?.split('$');
        let mut bytes = pieces.next()?.as_bytes().to_vec();
        for piece in pieces {
            let (digits, plain) = piece.split_at_checked(3)?;
            bytes.push(digits.parse().ok()?);
            bytes.extend(plain.bytes());
        }
        String::from_utf8(bytes).ok()
    };
    decode().map_or(symbol, Symbol::from)
}

/// The symbol of the `number`th thing called `name` that belongs to `owner`.
pub(crate) fn owned(owner: Symbol, name: &str, number: usize) -> Symbol {
    match number {
        0 => format!("{owner}${name}").into(),
        _ => format!("{owner}${name}$_{number}").into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_names_are_escaped_and_recovered() {
        let cases = [("x1", "x1"), ("_", "_$_"), ("a$b", "_$a$036b"), ("é2", "_$$195$1692")];
        for (name, escaped) in cases {
            assert_eq!(symbol(name.into()).as_str(), escaped);
            assert_eq!(c_name(escaped.into()).as_str(), name);
        }
    }

    #[test]
    fn an_owned_symbol_is_no_name_in_c() {
        let local = owned("f".into(), "count", 1);
        assert_eq!(c_name(local), local);
    }
}

//! Lists of names, for sentences that agree with them.

use ompcc_source::Symbol;

/// `'a' is` or `'a', 'b' and 'c' are`, with these two verbs.
pub fn subject(names: &[Symbol], [one, several]: [&str; 2]) -> String {
    let verb = if names.len() == 1 { one } else { several };
    format!("{} {verb}", ompcc_source::quoted_list(names))
}

/// `1 thread` or `256 threads`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

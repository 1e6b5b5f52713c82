//! What each word means to the parser: a keyword, the name of a type, or any other name.

use super::Context;
use super::lexemes::Terminal;
use super::specifiers::builtin_types;
use crate::Punctuator;
use ompcc_source::Symbol;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Ordinary,
    Typedef,
    /// Such as `bool` and `_Float128`, which programs and headers may also define for themselves.
    BuiltinType,
    /// C23's `true`, `false` and `nullptr`, likewise.
    Constant,
    Keyword(Terminal),
    BitInt,
    /// `__attribute__` and `_Alignas`.
    Attribute,
    Extension,
}

/// Names that are no keyword and have never named a type are left out.
pub struct Names {
    meanings: FxHashMap<Symbol, (Meaning, Reserved)>,
    /// For each declaration that changed a meaning, its token, its name and what it hid.
    hidden: Vec<(u32, Symbol, (Meaning, Reserved))>,
}

/// Older programs use some of the newer keywords as names, so one tree serves every `-std`.
#[derive(Clone, Copy, PartialEq)]
enum Reserved {
    Always,
    BeforeOperand,
    BeforeWord,
}

const KEYWORDS: &[(Terminal, &str)] = &[
    (Terminal::If, "if"),
    (Terminal::Else, "else"),
    (Terminal::Switch, "switch"),
    (Terminal::Case, "case"),
    (Terminal::Default, "default"),
    (Terminal::While, "while"),
    (Terminal::Do, "do"),
    (Terminal::For, "for"),
    (Terminal::Goto, "goto"),
    (Terminal::Continue, "continue"),
    (Terminal::Break, "break"),
    (Terminal::Return, "return"),
    (Terminal::Record, "struct union"),
    (Terminal::Enum, "enum"),
    (Terminal::TypeWord, "void _Bool char short int long __int128 float double __auto_type"),
    (Terminal::TypeWord, "signed __signed __signed__ unsigned"),
    (Terminal::Qualifier, "const __const __const__ volatile __volatile __volatile__"),
    (Terminal::Qualifier, "restrict __restrict __restrict__ _Complex __complex __complex__"),
    (Terminal::Qualifier, "typedef extern static auto register constexpr"),
    (
        Terminal::Qualifier,
        "_Thread_local __thread thread_local inline __inline __inline__ _Noreturn",
    ),
    (Terminal::AtomicType, "_Atomic"),
    (Terminal::Typeof, "typeof __typeof __typeof__ typeof_unqual __typeof_unqual__"),
    (Terminal::Measure, "sizeof _Alignof alignof __alignof __alignof__"),
    (Terminal::Prefix, "__real __real__ __imag __imag__"),
    (Terminal::Generic, "_Generic"),
    (Terminal::StaticAssert, "_Static_assert static_assert"),
    (Terminal::Assembly, "asm __asm __asm__"),
    (Terminal::LocalLabel, "__label__"),
    (Terminal::VaArg, "__builtin_va_arg"),
    (Terminal::Offsetof, "__builtin_offsetof"),
    (Terminal::TypesCompatible, "__builtin_types_compatible_p"),
    (Terminal::HostBuiltin, "__builtin_convertvector __builtin_has_attribute __builtin_bit_cast"),
];

const OTHER_WORDS: &[(Meaning, &str)] = &[
    (Meaning::Constant, "true false nullptr"),
    (Meaning::BitInt, "_BitInt"),
    (Meaning::Attribute, "__attribute __attribute__ _Alignas alignas"),
    // The qualifiers among these mean nothing for the code that is generated.
    (Meaning::Extension, "__extension__ _Nullable _Nonnull __seg_fs __seg_gs"),
];

const ORDINARY: (Meaning, Reserved) = (Meaning::Ordinary, Reserved::Always);

impl Default for Names {
    fn default() -> Names {
        let keywords =
            KEYWORDS.iter().map(|&(terminal, words)| (Meaning::Keyword(terminal), words));
        let types = builtin_types().map(|word| (Meaning::BuiltinType, word));
        let mut meanings = FxHashMap::with_capacity_and_hasher(512, Default::default());
        for (meaning, words) in keywords.chain(types).chain(OTHER_WORDS.iter().copied()) {
            meanings
                .extend(words.split(' ').map(|word| (word.into(), (meaning, reservation(word)))));
        }
        Names { meanings, hidden: vec![] }
    }
}

fn reservation(word: &str) -> Reserved {
    match word {
        "typeof" | "typeof_unqual" | "alignof" | "alignas" | "static_assert" | "asm" => {
            Reserved::BeforeOperand
        }
        "constexpr" | "thread_local" => Reserved::BeforeWord,
        _ => Reserved::Always,
    }
}

impl Names {
    /// Makes the file-scope declarations of a finished item permanent.
    pub fn finish_item(&mut self) {
        self.hidden.clear();
    }

    pub fn types(&self) -> impl Iterator<Item = &'static str> {
        let is_type =
            |meaning| matches!(meaning, Meaning::Typedef | Meaning::Keyword(Terminal::TypeWord));
        self.meanings
            .iter()
            .filter(move |(_, known)| is_type(known.0))
            .map(|(name, _)| name.as_str())
    }
}

impl Context<'_> {
    pub(super) fn meaning_at(&self, index: usize) -> Meaning {
        let known = self
            .tokens
            .get(index)
            .and_then(|token| self.names.borrow().meanings.get(&token.identifier()?).copied());
        let (meaning, reserved) = known.unwrap_or(ORDINARY);
        let mut next = self.tokens.get(index + 1).into_iter();
        let is_reserved = match reserved {
            Reserved::Always => true,
            Reserved::BeforeOperand => {
                next.any(|it| it.is(Punctuator::LeftParen) || it.identifier().is_some())
            }
            Reserved::BeforeWord => next.any(|it| it.identifier().is_some()),
        };
        if is_reserved { meaning } else { Meaning::Ordinary }
    }

    pub(super) fn names_type(&self, index: usize) -> bool {
        matches!(self.meaning_at(index), Meaning::Typedef | Meaning::BuiltinType)
    }

    pub(super) fn begins_type(&self, index: usize) -> bool {
        use Terminal::*;
        match self.meaning_at(index) {
            Meaning::Keyword(terminal) => {
                matches!(terminal, TypeWord | Qualifier | Record | Enum | AtomicType | Typeof)
            }
            meaning => matches!(
                meaning,
                Meaning::Typedef | Meaning::BuiltinType | Meaning::BitInt | Meaning::Attribute
            ),
        }
    }

    /// Declares `name` in the scope that holds the token `place`.
    pub(super) fn declare_name(&self, name: Symbol, meaning: Meaning, place: u32) {
        let names = &mut *self.names.borrow_mut();
        let earlier = names.meanings.get(&name).copied().unwrap_or(ORDINARY);
        if earlier.0 != meaning {
            names.meanings.insert(name, (meaning, Reserved::Always));
            names.hidden.push((place, name, earlier));
        }
    }

    /// Ends a scope that began at the token `start`.
    pub(super) fn close_scope(&self, start: u32) {
        let names = &mut *self.names.borrow_mut();
        while let Some((_, name, earlier)) = names.hidden.pop_if(|(place, ..)| *place >= start) {
            names.meanings.insert(name, earlier);
        }
    }
}

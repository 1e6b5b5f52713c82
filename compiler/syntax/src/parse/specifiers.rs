//! The grammar's actions for declaration specifiers (C17 6.7.1 to 6.7.5).

use super::Context;
use super::declaration::OpenDeclarator;
use super::lexemes::{Lexeme, Terminal};
use super::names::Meaning;
use crate::ast::{
    Attribute, BasicType, Enum, Enumerator, Expr, Field, Member, Name, Qualifiers, Record,
    Specifiers, Storage, TokenRange, TypeOrExpr, TypeSpecifier,
};
use crate::codes;

/// Specifiers in the order met, not yet combined.
#[derive(Default)]
pub struct SpecifierList {
    pub tokens: TokenRange,
    whole_type: Option<TypeSpecifier>,
    words: TypeWords,
    storage: Option<Storage>,
    qualifiers: Qualifiers,
    is_complex: bool,
    is_thread_local: bool,
    is_constexpr: bool,
    is_inline: bool,
    attributes: Vec<Attribute>,
}

#[derive(Default, PartialEq)]
struct TypeWords {
    /// `int`, `char`, `double` and so on.
    base: Option<&'static str>,
    is_signed: bool,
    is_unsigned: bool,
    is_short: bool,
    longs: u8,
}

const BASIC_TYPE_NAMES: [(&str, BasicType); 12] = [
    ("bool", BasicType::Bool),
    ("__int128_t", BasicType::Int128),
    ("__uint128_t", BasicType::UnsignedInt128),
    ("_Float16", BasicType::Float16),
    ("__fp16", BasicType::Float16),
    ("_Float32", BasicType::Float32),
    ("_Float32x", BasicType::Float32x),
    ("_Float64", BasicType::Float64),
    ("_Float64x", BasicType::Float64x),
    ("__float80", BasicType::LongDouble),
    ("_Float128", BasicType::Float128),
    ("__float128", BasicType::Float128),
];
const VA_LIST: &str = "__builtin_va_list";
const HOST_TYPE_NAMES: &str =
    "_Decimal32 _Decimal64 _Decimal128 __bf16 __builtin_ms_va_list __builtin_sysv_va_list";

/// The types that have a name before anything is declared, separated by spaces.
pub fn builtin_types() -> impl Iterator<Item = &'static str> {
    BASIC_TYPE_NAMES.into_iter().map(|(name, _)| name).chain([VA_LIST, HOST_TYPE_NAMES])
}

impl SpecifierList {
    pub fn new(first: impl Into<TokenRange>) -> Box<SpecifierList> {
        Box::new(SpecifierList { tokens: first.into(), ..SpecifierList::default() })
    }
}

impl Qualifiers {
    /// Tells whether `word` is a qualifier.
    pub(super) fn add(&mut self, word: &str) -> bool {
        match word.trim_matches('_') {
            "const" => self.is_const = true,
            "volatile" => self.is_volatile = true,
            "restrict" => self.is_restrict = true,
            "Atomic" => self.is_atomic = true,
            _ => return false,
        }
        true
    }
}

impl Context<'_> {
    pub(super) fn add_word(
        &self,
        mut list: Box<SpecifierList>,
        word: Lexeme,
    ) -> Box<SpecifierList> {
        list.tokens.end = word.tokens.end;
        let text =
            if word.tokens.start == word.tokens.end { "int" } else { self.token(word).text() };
        match text.trim_matches('_') {
            "signed" => list.words.is_signed = true,
            "unsigned" => list.words.is_unsigned = true,
            "short" => list.words.is_short = true,
            "long" => list.words.longs = list.words.longs.saturating_add(1),
            "BitInt" => {
                return self
                    .add_type(list, (TypeSpecifier::HostOnly(self.name(word)), word.tokens));
            }
            "auto_type" => return self.add_type(list, (TypeSpecifier::Inferred, word.tokens)),
            base if word.terminal == Terminal::TypeWord => {
                if list.words.base.replace(base).is_some() || list.whole_type.is_some() {
                    self.report_second_type(word.tokens);
                }
            }
            "typedef" => self.set_storage(&mut list, Storage::Typedef, word),
            "extern" => self.set_storage(&mut list, Storage::Extern, word),
            "static" => self.set_storage(&mut list, Storage::Static, word),
            "auto" => self.set_storage(&mut list, Storage::Auto, word),
            "register" => self.set_storage(&mut list, Storage::Register, word),
            "Complex" | "complex" => list.is_complex = true,
            "Thread_local" | "thread_local" | "thread" => list.is_thread_local = true,
            "constexpr" => list.is_constexpr = true,
            "inline" => list.is_inline = true,
            "Noreturn" => {
                let name = Name { symbol: "noreturn".into(), span: self.span(word) };
                list.attributes.push(Attribute { name, arguments: vec![] });
            }
            qualifier => _ = list.qualifiers.add(qualifier),
        }
        list
    }

    pub(super) fn add_type(
        &self,
        mut list: Box<SpecifierList>,
        (ty, tokens): (TypeSpecifier, TokenRange),
    ) -> Box<SpecifierList> {
        list.tokens.end = tokens.end;
        if list.whole_type.replace(ty).is_some() || list.words.base.is_some() {
            self.report_second_type(tokens);
        }
        list
    }

    fn report_second_type(&self, tokens: TokenRange) {
        let error = codes::BAD_DECLARATION
            .at(self.token(tokens).span, "this declaration already has a type");
        self.report(error.help("if a new declaration begins here, end the one before it with ';'"));
    }

    fn set_storage(&self, list: &mut SpecifierList, storage: Storage, word: Lexeme) {
        if list.storage.replace(storage).is_some() {
            self.report(
                codes::BAD_DECLARATION
                    .at(self.span(word), "this declaration already has a storage class"),
            );
        }
    }

    pub(super) fn specifiers(&self, mut list: SpecifierList) -> Specifiers {
        let span = self.span(list.tokens);
        let ty = combine(&mut list).unwrap_or_else(|| {
            self.report(codes::BAD_DECLARATION.at(span, "these words do not make a type together"));
            TypeSpecifier::Basic(BasicType::Int)
        });
        let SpecifierList {
            storage,
            qualifiers,
            is_thread_local,
            is_constexpr,
            is_inline,
            mut attributes,
            ..
        } = list;
        attributes.extend(self.claim_attributes(list.tokens));
        Specifiers {
            ty,
            storage,
            qualifiers,
            is_thread_local,
            is_constexpr,
            is_inline,
            attributes,
            span,
        }
    }

    pub(super) fn named_type(&self, lexeme: Lexeme) -> (TypeSpecifier, TokenRange) {
        let name = self.name(lexeme);
        if self.meaning_at(lexeme.tokens.start as usize) == Meaning::Typedef {
            return (TypeSpecifier::Typedef(name), lexeme.tokens);
        }
        let text = name.symbol.as_str();
        let ty = match BASIC_TYPE_NAMES.iter().find(|(known, _)| *known == text) {
            Some(&(_, basic)) => TypeSpecifier::Basic(basic),
            None if text == VA_LIST => TypeSpecifier::VaList,
            None => TypeSpecifier::HostOnly(name),
        };
        (ty, lexeme.tokens)
    }

    pub(super) fn typeof_specifier(
        &self,
        keyword: Lexeme,
        operand: TypeOrExpr,
        close: Lexeme,
    ) -> (TypeSpecifier, TokenRange) {
        let keeps_qualifiers = !self.token(keyword).text().contains("unqual");
        (TypeSpecifier::Typeof { operand: operand.into(), keeps_qualifiers }, keyword.to(close))
    }

    pub(super) fn record(
        &self,
        keyword: Lexeme,
        tag: Option<Lexeme>,
        members: Option<Vec<Member>>,
        last: Lexeme,
    ) -> (TypeSpecifier, TokenRange) {
        let tokens = keyword.to(last);
        self.nest(tokens);
        let pack = self.trivia.borrow().pack_of_record();
        let record = Record {
            is_union: self.token(keyword).text() == "union",
            tag: tag.map(|tag| self.name(tag)),
            members,
            attributes: self.claim_tag_attributes(tokens),
            pack,
            span: self.span(tokens),
        };
        (TypeSpecifier::Record(record.into()), tokens)
    }

    pub(super) fn fields(
        &self,
        list: Box<SpecifierList>,
        fields: Vec<(Option<OpenDeclarator>, Option<Box<Expr>>)>,
    ) -> Box<Member> {
        let specifiers = self.specifiers(*list);
        let field = |(open, width): (Option<OpenDeclarator>, Option<Box<Expr>>)| {
            let last = width.as_ref().map(|width| width.tokens);
            let open = open.unwrap_or_else(|| OpenDeclarator::empty(last.unwrap_or_default()));
            Field { declarator: self.declarator(open, last), bit_width: width.map(|width| *width) }
        };
        Member::Fields { specifiers, fields: fields.into_iter().map(field).collect() }.into()
    }

    pub(super) fn enumeration(
        &self,
        keyword: Lexeme,
        tag: Option<Lexeme>,
        base: Option<Box<SpecifierList>>,
        enumerators: Option<Vec<Enumerator>>,
        last: Lexeme,
    ) -> (TypeSpecifier, TokenRange) {
        let tokens = keyword.to(last);
        self.nest(tokens);
        let enumeration = Enum {
            tag: tag.map(|tag| self.name(tag)),
            underlying: base.map(|base| self.specifiers(*base)),
            enumerators,
            attributes: self.claim_tag_attributes(tokens),
            span: self.span(tokens),
        };
        (TypeSpecifier::Enum(enumeration.into()), tokens)
    }

    pub(super) fn enumerator(&self, lexeme: Lexeme, value: Option<Expr>) -> Enumerator {
        let name = self.name(lexeme);
        self.declare_name(name.symbol, Meaning::Ordinary, lexeme.tokens.start);
        self.claim_attributes(lexeme.tokens);
        Enumerator { name, value }
    }
}

fn combine(list: &mut SpecifierList) -> Option<TypeSpecifier> {
    let has_words = list.words != TypeWords::default();
    let basic = match list.whole_type.take() {
        Some(TypeSpecifier::Basic(basic)) if !has_words => basic,
        Some(host_only @ TypeSpecifier::HostOnly(_)) => return Some(host_only),
        // A second type has been reported already.
        Some(whole) => {
            return (list.words.base.is_some() || !has_words && !list.is_complex).then_some(whole);
        }
        None if has_words => list.words.basic_type()?,
        None if list.is_complex => BasicType::Double,
        None if list.storage == Some(Storage::Auto) => return Some(TypeSpecifier::Inferred),
        None => BasicType::Int,
    };
    Some(if list.is_complex { TypeSpecifier::Complex(basic) } else { TypeSpecifier::Basic(basic) })
}

impl TypeWords {
    fn basic_type(&self) -> Option<BasicType> {
        use BasicType::*;
        let has_sign = self.is_signed || self.is_unsigned;
        let (signed, unsigned) = match (self.base.unwrap_or("int"), self.is_short, self.longs) {
            ("int", true, 0) => (Short, UnsignedShort),
            ("int", false, 0) => (Int, UnsignedInt),
            ("int", false, 1) => (Long, UnsignedLong),
            ("int", false, 2) => (LongLong, UnsignedLongLong),
            ("int128", false, 0) => (Int128, UnsignedInt128),
            ("char", false, 0) if has_sign => (SignedChar, UnsignedChar),
            _ if has_sign || self.is_short => return None,
            ("char", _, 0) => return Some(Char),
            ("void", _, 0) => return Some(Void),
            ("Bool", _, 0) => return Some(Bool),
            ("float", _, 0) => return Some(Float),
            ("double", _, 0) => return Some(Double),
            ("double", _, 1) => return Some(LongDouble),
            _ => return None,
        };
        (!(self.is_signed && self.is_unsigned)).then_some(if self.is_unsigned {
            unsigned
        } else {
            signed
        })
    }
}

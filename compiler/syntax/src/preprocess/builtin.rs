//! The macros and operators whose value the preprocessor computes.

use super::Preprocessor;
use super::define::Macro;
use super::include::HeaderName;
use crate::{Token, TokenKind, codes, quote};
use ompcc_source::Symbol;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub enum Builtin {
    Text(&'static str),
    File,
    FileName,
    BaseFile,
    Line,
    Counter,
    IncludeLevel,
    Pragma,
    Defined,
    HasInclude {
        is_next: bool,
    },
    /// Asks whether a name is among these.
    HasName(&'static str),
    IsIdentifier,
}

// Preprocessing happens once, so these hold what both we and any supported host compiler accept.
const ATTRIBUTES: &str = "alias aligned alloc_align alloc_size always_inline artificial cleanup cold \
    const constructor deprecated destructor fallthrough flatten format format_arg gnu_inline hot \
    leaf malloc may_alias mode noinline nonnull noreturn nothrow packed pure returns_nonnull \
    returns_twice section sentinel unused used vector_size visibility warn_unused_result weak";
const STANDARD_ATTRIBUTES: &str = "deprecated fallthrough maybe_unused nodiscard";
const BUILTINS: &str = "__builtin_add_overflow __builtin_alloca __builtin_assume_aligned \
    __builtin_bswap16 __builtin_bswap32 __builtin_bswap64 __builtin_choose_expr __builtin_clz \
    __builtin_clzl __builtin_clzll __builtin_constant_p __builtin_ctz __builtin_ctzl \
    __builtin_ctzll __builtin_expect __builtin_ffs __builtin_huge_val __builtin_inf \
    __builtin_isfinite __builtin_isinf __builtin_isnan __builtin_memcpy __builtin_memset \
    __builtin_mul_overflow __builtin_nan __builtin_offsetof __builtin_popcount \
    __builtin_popcountl __builtin_popcountll __builtin_prefetch __builtin_sub_overflow \
    __builtin_trap __builtin_types_compatible_p __builtin_unreachable __builtin_va_arg";

pub fn macros() -> FxHashMap<Symbol, Rc<Macro>> {
    let builtins = [
        ("__DATE__", Builtin::Text("Jan  1 1970")),
        ("__TIME__", Builtin::Text("00:00:00")),
        ("__TIMESTAMP__", Builtin::Text("Thu Jan  1 00:00:00 1970")),
        ("__FILE__", Builtin::File),
        ("__FILE_NAME__", Builtin::FileName),
        ("__BASE_FILE__", Builtin::BaseFile),
        ("__LINE__", Builtin::Line),
        ("__COUNTER__", Builtin::Counter),
        ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
        ("_Pragma", Builtin::Pragma),
        ("defined", Builtin::Defined),
        ("__has_include", Builtin::HasInclude { is_next: false }),
        ("__has_include_next", Builtin::HasInclude { is_next: true }),
        ("__has_attribute", Builtin::HasName(ATTRIBUTES)),
        ("__has_c_attribute", Builtin::HasName(STANDARD_ATTRIBUTES)),
        ("__has_builtin", Builtin::HasName(BUILTINS)),
        // clang's own headers use the rest without asking whether they exist.
        ("__has_feature", Builtin::HasName("")),
        ("__has_extension", Builtin::HasName("")),
        ("__has_warning", Builtin::HasName("")),
        ("__has_declspec_attribute", Builtin::HasName("")),
        ("__building_module", Builtin::HasName("")),
        ("__is_identifier", Builtin::IsIdentifier),
    ];
    let mut macros = FxHashMap::with_capacity_and_hasher(2048, Default::default());
    macros.extend(builtins.map(|(name, builtin)| (name.into(), Rc::new(Macro::Builtin(builtin)))));
    macros
}

impl Preprocessor<'_> {
    /// Tells whether `name` was replaced.
    pub(super) fn expand_builtin(&mut self, builtin: Builtin, name: Token) -> bool {
        let string = |text: &str| TokenKind::String(quote(text).into());
        let number = |value: usize| TokenKind::Number(value.to_string().into());
        let file = name.span.file.as_str();
        let kind = match builtin {
            Builtin::Text(text) => string(text),
            Builtin::File => string(file),
            Builtin::FileName => string(file.rsplit('/').next().unwrap_or(file)),
            Builtin::BaseFile => string(self.output.dependencies[0].path.as_str()),
            Builtin::Line => number(name.span.start.line as usize),
            Builtin::IncludeLevel => number(self.open_files.len().saturating_sub(1)),
            Builtin::Counter => {
                self.expander.counter += 1;
                number(self.expander.counter as usize - 1)
            }
            Builtin::Pragma => return self.pragma_operator(name),
            Builtin::Defined if !self.expander.in_condition => return false,
            Builtin::Defined => number(self.is_defined(name).into()),
            Builtin::HasInclude { is_next } => number(self.has_include(name, is_next).into()),
            Builtin::HasName(known) => number(self.has_name(name, known).into()),
            Builtin::IsIdentifier => number((!self.operand(name).is_empty()).into()),
        };
        self.expander.push_back(&[Token { kind, ..name }]);
        true
    }

    fn is_defined(&mut self, operator: Token) -> bool {
        let operand = match self.parenthesized(operator) {
            Some((inside, _)) => inside.first().copied().filter(|_| inside.len() == 1),
            None => self.next_unexpanded(),
        };
        let name = operand.and_then(|token| token.identifier());
        if name.is_none() {
            self.report_bad_directive(operator.span, "'defined' needs the name of a macro");
        }
        name.is_some_and(|name| self.macros.contains_key(&name))
    }

    fn has_include(&mut self, operator: Token, is_next: bool) -> bool {
        let operand = self.operand(operator);
        let name_in = |tokens: &[Token]| HeaderName::split(tokens).map(|(header, _)| header);
        let header = name_in(&operand).or_else(|| name_in(&self.expand_alone(&operand)));
        if header.is_none() && !operand.is_empty() {
            self.report_bad_directive(operator.span, "'__has_include' needs \"file\" or <file>");
        }
        header.is_some_and(|header| self.has_header(&header, is_next))
    }

    fn has_name(&mut self, operator: Token, known: &str) -> bool {
        let name = self.operand(operator).last().map_or("", Token::text);
        known.split_whitespace().any(|candidate| candidate == crate::token::attribute_name(name))
    }

    /// The tokens in the parentheses after `operator`; none only after an error.
    pub(super) fn operand(&mut self, operator: Token) -> Vec<Token> {
        let inside = self.parenthesized(operator).map(|(inside, _)| inside).unwrap_or_default();
        if inside.is_empty() {
            let message = format!("'{}' needs an operand in parentheses", operator.text());
            self.report(codes::BAD_MACRO_USE.at(operator.span, message));
        }
        inside
    }
}

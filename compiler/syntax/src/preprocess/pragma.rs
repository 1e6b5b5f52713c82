//! `#pragma` and `_Pragma`. Those about preprocessing are obeyed; the rest stay in the output.

use super::Preprocessor;
use super::lexer::Lexer;
use crate::{Token, TokenKind, codes, literal};
use ompcc_source::Symbol;

/// Words that begin OpenMP directives and are not known as another compiler's pragmas.
const OPENMP_WORDS: [&str; 12] = [
    "target",
    "teams",
    "distribute",
    "parallel",
    "for",
    "atomic",
    "critical",
    "barrier",
    "single",
    "task",
    "declare",
    "threadprivate",
];
const MISSPELLINGS_OF_OMP: [&str; 7] = ["OMP", "Omp", "opm", "mop", "om", "openmp", "OpenMP"];

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, start: Token, line: &[Token]) {
        let word = |index: usize| line.get(index).map_or("", Token::text);
        let string = || line.iter().find_map(literal::narrow_string).unwrap_or_default();
        match (word(0), word(1)) {
            ("once", _) => self.include_only_once(),
            ("push_macro", _) => self.push_macro(string().into()),
            ("pop_macro", _) => self.pop_macro(string().into()),
            ("GCC" | "clang", "system_header") => {
                if let [_, .., header] = &mut self.open_files[..] {
                    header.lexer.is_system = true;
                }
            }
            ("GCC", "error") => self.report(codes::USER_ERROR.at(start.span, string())),
            ("GCC", "warning") => self.report(codes::USER_WARNING.at(start.span, string())),
            // These are about macros and headers, which the host compiler will not see.
            ("GCC", "poison" | "dependency")
            | ("clang", "deprecated" | "final" | "restrict_expansion") => {}
            ("omp" | "message" | "unroll" | "redefine_extname", _) => {
                self.keep_pragma(start, line, 1)
            }
            ("GCC", "unroll") | ("clang", "loop") => self.keep_pragma(start, line, 2),
            _ => {
                self.warn_if_omp_is_missing(line);
                self.keep_pragma(start, line, line.len());
            }
        }
    }

    /// Tells whether `operator` was consumed. In a macro's argument it waits until it is read again.
    pub(super) fn pragma_operator(&mut self, operator: Token) -> bool {
        if !self.expander.is_outermost() {
            return false;
        }
        let operand = self.operand(operator);
        match self.expand_alone(&operand)[..] {
            [Token { kind: TokenKind::String(text), span, .. }] => {
                let start = Token { span: operator.span.to(span), ..operator };
                self.pragma(start, &Lexer::tokenize(&destringize(text.as_str()), start.span));
            }
            _ if operand.is_empty() => {}
            _ => self.report(
                codes::BAD_MACRO_USE.at(operator.span, "'_Pragma' needs one string literal"),
            ),
        }
        true
    }

    /// Macros are expanded after the first `fixed_words` tokens.
    fn keep_pragma(&mut self, start: Token, line: &[Token], fixed_words: usize) {
        let end = line.last().unwrap_or(&start).span;
        let mut tokens = vec![Token { kind: TokenKind::PragmaStart, ..start }];
        tokens.extend(&line[..fixed_words]);
        tokens.extend(self.expand_alone(&line[fixed_words..]));
        tokens.push(Token::new(TokenKind::PragmaEnd, end));
        tokens.iter_mut().for_each(|token| token.never_expands = true);
        self.expander.push_back(&tokens);
    }

    fn warn_if_omp_is_missing(&mut self, line: &[Token]) {
        let Some(first) = line.first().filter(|first| !first.is_system) else { return };
        let word = first.text();
        let repair = match word {
            _ if OPENMP_WORDS.contains(&word) => format!("write '#pragma omp {word}'"),
            _ if MISSPELLINGS_OF_OMP.contains(&word) => "write '#pragma omp'".to_owned(),
            _ => return,
        };
        let message = format!("'#pragma {word}' is ignored, because it lacks 'omp'");
        self.report(codes::PRAGMA_LACKS_OMP.at(first.span, message).help(repair));
    }

    fn push_macro(&mut self, name: Symbol) {
        self.saved_macros.entry(name).or_default().push(self.macros.get(&name).cloned());
    }

    fn pop_macro(&mut self, name: Symbol) {
        match self.saved_macros.get_mut(&name).and_then(Vec::pop) {
            Some(Some(saved)) => self.macros.insert(name, saved),
            Some(None) => self.macros.remove(&name),
            None => None,
        };
    }
}

/// C17 6.10.9: drops the prefix and quotes, and undoes only `\"` and `\\`.
fn destringize(literal: &str) -> String {
    let inside = literal.split_once('"').and_then(|(_, rest)| rest.strip_suffix('"')).unwrap_or("");
    let pieces: Vec<String> =
        inside.split("\\\\").map(|piece| piece.replace("\\\"", "\"")).collect();
    pieces.join("\\")
}

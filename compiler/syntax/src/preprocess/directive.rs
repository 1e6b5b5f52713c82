//! Obeys the lines that begin with `#`.

use super::Preprocessor;
use super::include::Guard;
use crate::{Printer, Punctuator, Token, TokenKind, codes, literal};
use ompcc_source::{Span, Symbol};

/// An `#if` whose `#endif` has not been reached.
pub struct Conditional {
    pub span: Span,
    has_taken_branch: bool,
    has_else: bool,
}

const DIRECTIVES: [&str; 14] = [
    "define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "line",
    "error", "warning", "pragma", "embed",
];

impl Preprocessor<'_> {
    pub(super) fn directive(&mut self, hash: Token) {
        let Some(name) = self.file().lexer.next_in_line() else { return };
        let directive = Token { span: hash.span.to(name.span), ..name };
        let is_first = self.file().guard == Guard::NothingRead;
        self.file().note_content();
        match name.text() {
            "include" => self.include(directive, false),
            "include_next" => self.include(directive, true),
            "embed" => self.embed(directive),
            "if" | "ifdef" | "ifndef" => self.open_conditional(directive, is_first),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                if !self.next_branch(directive) {
                    self.skip_branches();
                }
            }
            _ => {
                let line = self.file().lexer.rest_of_line();
                self.simple_directive(directive, &line);
            }
        }
    }

    fn simple_directive(&mut self, directive: Token, line: &[Token]) {
        let span = directive.span;
        match directive.text() {
            "define" => self.define(directive, line),
            "undef" => {
                if let Some(name) = self.macro_name(directive, line) {
                    self.macros.remove(&name);
                }
            }
            "pragma" => self.pragma(directive, line),
            "line" => {
                let line = self.expand_alone(line);
                self.set_line(span, &line);
            }
            "error" => {
                self.report(codes::USER_ERROR.at(span, format!("#error {}", Printer::spell(line))))
            }
            "warning" => self
                .report(codes::USER_WARNING.at(span, format!("#warning {}", Printer::spell(line)))),
            "ident" | "sccs" => {}
            _ if matches!(directive.kind, TokenKind::Number(_)) => {
                self.set_line(span, &[&[directive], line].concat())
            }
            unknown => {
                let message = format!("unknown preprocessor directive '#{unknown}'");
                let error = codes::BAD_PREPROCESSOR_DIRECTIVE.at(span, message);
                self.report(error.suggest(unknown, DIRECTIVES));
            }
        }
    }

    pub(super) fn macro_name(&mut self, directive: Token, line: &[Token]) -> Option<Symbol> {
        let name = line.first().and_then(Token::identifier);
        if name.is_none() {
            let message = format!("'#{}' needs the name of a macro", directive.text());
            self.report_bad_directive(line.first().unwrap_or(&directive).span, message);
        }
        name
    }

    /// `#line 3 "file"`, or the marker `# 3 "file" flags` of preprocessed text.
    fn set_line(&mut self, span: Span, line: &[Token]) {
        let Some(number) = line.first().and_then(|token| token.text().parse().ok()) else {
            return self.report_bad_directive(span, "'#line' needs a line number");
        };
        let lexer = &mut self.file().lexer;
        lexer.set_next_line(number);
        if let Some(name) = line.get(1).and_then(literal::narrow_string) {
            lexer.file = name.into();
            lexer.is_system = line[2..].iter().any(|flag| flag.text() == "3");
        }
    }

    fn open_conditional(&mut self, directive: Token, is_first: bool) {
        let line = self.file().lexer.rest_of_line();
        let is_taken = self.test(directive, &line);
        let file = self.file();
        if is_first && let Some(name) = guard_macro(directive, &line) {
            file.guard = Guard::Macro(name);
        }
        let span = directive.span;
        file.conditionals.push(Conditional { span, has_taken_branch: is_taken, has_else: false });
        if !is_taken {
            self.skip_branches();
        }
    }

    /// Handles `#elif`, `#else` or `#endif`, and tells whether the lines after it are to be read.
    fn next_branch(&mut self, directive: Token) -> bool {
        let (name, span) = (directive.text(), directive.span);
        let line = self.file().lexer.rest_of_line();
        let Some(mut conditional) = self.file().conditionals.pop() else {
            self.report(codes::UNBALANCED_CONDITIONAL.at(span, format!("'#{name}' has no '#if'")));
            return true;
        };
        if name == "endif" {
            return true;
        }
        self.file().note_content();
        if conditional.has_else {
            let error =
                codes::UNBALANCED_CONDITIONAL.at(span, format!("'#{name}' follows '#else'"));
            self.report(error.label(conditional.span, "the conditional began here"));
        }
        conditional.has_else = name == "else";
        let is_taken =
            !conditional.has_taken_branch && (name == "else" || self.test(directive, &line));
        conditional.has_taken_branch |= is_taken;
        self.file().conditionals.push(conditional);
        is_taken
    }

    fn test(&mut self, directive: Token, line: &[Token]) -> bool {
        let wants_defined = match directive.text() {
            "ifdef" | "elifdef" => true,
            "ifndef" | "elifndef" => false,
            _ => return self.evaluate_condition(directive.span, line),
        };
        let name = self.macro_name(directive, line);
        name.is_some_and(|name| self.macros.contains_key(&name) == wants_defined)
    }

    /// Skips to the branch that is taken, or past the `#endif`.
    fn skip_branches(&mut self) {
        let mut depth = 0_usize;
        while let Some(hash) = self.file().lexer.skip_to_directive() {
            let Some(name) = self.file().lexer.next_in_line() else { continue };
            match name.text() {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "elif" | "elifdef" | "elifndef" | "else" | "endif"
                    if depth == 0
                        && self.next_branch(Token { span: hash.span.to(name.span), ..name }) =>
                {
                    return;
                }
                _ => {}
            }
        }
    }
}

/// The `X` of `#ifndef X` or `#if !defined X`.
fn guard_macro(directive: Token, line: &[Token]) -> Option<Symbol> {
    match (directive.text(), line) {
        ("ifndef", [name]) => name.identifier(),
        ("if", [not, defined, name] | [not, defined, _, name, _])
            if not.is(Punctuator::Bang)
                && defined.text() == "defined"
                && (line.len() == 3 || line[2].is(Punctuator::LeftParen)) =>
        {
            name.identifier()
        }
        _ => None,
    }
}

//! Macro expansion (C17 6.10.3).
//!
//! A replacement is pushed back in front of the input and read again. Its macro stays disabled
//! until the last of those tokens has been read.

use super::define::{Definition, Macro, Parameters, Piece, PieceKind};
use super::{Expansion, Preprocessor, lexer};
use crate::{Punctuator, Token, TokenKind, codes, limits};
use ompcc_source::{Span, Symbol};
use std::ops::Range;
use std::rc::Rc;

/// Later uses of macros get no history in messages.
const LONGEST_HISTORY: usize = 1 << 20;

#[derive(Default)]
pub struct Expander {
    /// Tokens to read before the file's, the next one last.
    pending: Vec<Token>,
    /// The macros being expanded, each with the length that `pending` has once it is done.
    active: Vec<(Rc<Macro>, usize)>,
    /// For each list being expanded on its own, the length of `pending` at which it ends.
    floors: Vec<usize>,
    /// The tokens made since the last one was read from a file.
    made: usize,
    pub in_condition: bool,
    pub counter: u32,
}

/// The arguments of one use of a macro.
#[derive(Default)]
struct Call {
    /// Everything between the parentheses, then the expansions of those arguments that have one.
    tokens: Vec<Token>,
    arguments: Vec<Argument>,
    omits_rest: bool,
}

struct Argument {
    raw: Range<usize>,
    expanded: Option<Range<usize>>,
}

impl Expander {
    pub fn push_back(&mut self, tokens: &[Token]) {
        self.pending.extend(tokens.iter().rev());
    }

    /// Whether tokens are going to the output, and not into an argument or a directive.
    pub fn is_outermost(&self) -> bool {
        self.floors.is_empty()
    }

    #[inline(always)]
    fn finish_expansions(&mut self) {
        let remaining = self.pending.len();
        while let Some((finished, _)) = self.active.pop_if(|(_, end)| *end >= remaining) {
            if let Macro::Defined(definition) = &*finished {
                definition.is_expanding.set(false);
            }
        }
    }
}

impl Preprocessor<'_> {
    pub(super) fn next_expanded(&mut self) -> Option<Token> {
        loop {
            let mut token = self.next_unexpanded()?;
            let Some(found) = self.macro_named_by(&mut token) else { return Some(token) };
            let was_replaced = match &*found {
                Macro::Builtin(builtin) => self.expand_builtin(*builtin, token),
                Macro::Defined(definition) => self.expand(&found, definition, token),
            };
            if !was_replaced {
                return Some(token);
            }
        }
    }

    /// Expands `tokens` as if they were the whole input.
    pub(super) fn expand_alone(&mut self, tokens: &[Token]) -> Vec<Token> {
        let Some(first) = tokens.first() else { return vec![] };
        if self.expander.floors.len() > limits::PREPROCESSOR_NESTING.most {
            self.stop(limits::PREPROCESSOR_NESTING.exceeded(first.span));
        }
        self.count_made(tokens.len(), first.span);
        // A marker keeps the macros that are active outside from ending with this list.
        self.expander.pending.push(*first);
        self.expander.floors.push(self.expander.pending.len());
        self.expander.push_back(tokens);
        let mut expanded = Token::buffer();
        expanded.extend(std::iter::from_fn(|| self.next_expanded()));
        self.expander.floors.pop();
        self.expander.pending.pop();

        expanded
    }

    #[inline(always)]
    pub(super) fn next_unexpanded(&mut self) -> Option<Token> {
        loop {
            let expander = &mut self.expander;
            expander.finish_expansions();
            if self.has_stopped || expander.floors.last() == Some(&expander.pending.len()) {
                return None;
            }
            if let Some(token) = expander.pending.pop() {
                return Some(token);
            }
            expander.made = 0;
            self.read_from_file()?;
        }
    }

    /// The tokens between the parentheses that come next, and the span of the closing one.
    /// If no `(` comes next, nothing is consumed.
    pub(super) fn parenthesized(&mut self, name: Token) -> Option<(Vec<Token>, Span)> {
        let open = self.next_unexpanded()?;
        if !open.is(Punctuator::LeftParen) {
            self.expander.push_back(&[open]);
            return None;
        }
        let (mut inside, mut depth) = (Token::buffer(), 0);
        while let Some(mut token) = self.next_unexpanded() {
            depth += nesting(&token);
            if depth < 0 {
                return Some((inside, token.span));
            }
            if !self.expander.active.is_empty() {
                self.macro_named_by(&mut token);
            }
            inside.push(token);
        }
        let message = format!("the arguments of '{}' have no closing ')'", name.text());
        self.stop(codes::BAD_MACRO_USE.at(name.span, message));
        None
    }

    /// Also marks for good a token that names a macro being expanded.
    fn macro_named_by(&self, token: &mut Token) -> Option<Rc<Macro>> {
        let found = self.macros.get(&token.identifier()?)?;
        if let Macro::Defined(definition) = &**found {
            token.never_expands |= definition.is_expanding.get();
        }
        (!token.never_expands).then(|| found.clone())
    }

    fn expand(&mut self, found: &Rc<Macro>, definition: &Definition, name: Token) -> bool {
        let (mut call, mut site) = (Call::default(), name.span);
        if let Some(parameters) = &definition.parameters {
            let Some((inside, close)) = self.parenthesized(name) else { return false };
            site = site.to(close);
            call = Call::new(inside, parameters);
            if call.arguments.len() != parameters.names.len() {
                self.report_argument_count(name, site, definition, &call);
                return true;
            }
        }
        self.record(name, site, definition);
        let mut replacement = Token::buffer();
        self.substitute(&definition.body, &mut call, site, &mut replacement);
        match replacement.first_mut() {
            Some(first) => first.has_space_before = name.has_space_before,
            None => {
                if let Some(next) = self.expander.pending.last_mut() {
                    next.has_space_before |= name.has_space_before;
                }
            }
        }
        definition.is_expanding.set(true);
        self.expander.active.push((found.clone(), self.expander.pending.len()));
        self.expander.push_back(&replacement);
        true
    }

    fn is_in_user_code(&self) -> bool {
        self.open_files.last().is_some_and(|file| !file.lexer.is_system)
    }

    fn record(&mut self, name: Token, site: Span, definition: &Definition) {
        if self.is_in_user_code()
            && self.output.history.len() < LONGEST_HISTORY
            && let Some(name) = name.identifier()
        {
            self.output.history.push(Expansion { site, name, definition: definition.span });
        }
    }

    fn report_argument_count(
        &mut self,
        name: Token,
        site: Span,
        definition: &Definition,
        call: &Call,
    ) {
        let Some(parameters) = &definition.parameters else { return };
        let wanted = parameters.names.len() - usize::from(parameters.is_variadic);
        let at_least = if parameters.is_variadic { "at least " } else { "" };
        let plural = if wanted == 1 { "" } else { "s" };
        let (name, given) = (name.text(), call.arguments.len());
        let message =
            format!("the macro '{name}' takes {at_least}{wanted} argument{plural}, not {given}");
        self.report(
            codes::BAD_MACRO_USE
                .at(site, message)
                .note(format!("it is defined at {}", definition.span)),
        );
    }

    fn substitute(
        &mut self,
        pieces: &[Piece],
        call: &mut Call,
        site: Span,
        output: &mut Vec<Token>,
    ) {
        // Where the operands of the current run of `##` begin; any of them may be empty.
        let mut run_start = output.len();
        for piece in pieces {
            let start = output.len();
            self.substitute_piece(piece, call, site, output);
            self.count_made(output.len() - start, site);
            if self.has_stopped {
                return;
            }
            if let Some(first) = output.get_mut(start) {
                first.has_space_before = piece.has_space_before;
            }
            if !piece.is_pasted {
                run_start = start;
            } else if run_start < start && start < output.len() {
                self.paste(output, start, site);
            }
        }
    }

    fn substitute_piece(
        &mut self,
        piece: &Piece,
        call: &mut Call,
        site: Span,
        output: &mut Vec<Token>,
    ) {
        let is_system = piece.is_system || !self.is_in_user_code();
        let token = |kind| Token { is_system, ..Token::new(kind, site) };
        match &piece.kind {
            PieceKind::Token(kind) => output.push(token(*kind)),
            PieceKind::RawArgument(index) => {
                output.extend_from_slice(&call.tokens[call.arguments[*index].raw.clone()])
            }
            PieceKind::ExpandedArgument(index) => {
                output.extend_from_slice(self.expanded_argument(call, *index))
            }
            PieceKind::Stringified(operand) => {
                let mut tokens = vec![];
                self.substitute_piece(operand, call, site, &mut tokens);
                let literal = stringify(&tokens);
                self.count_made(literal.len() / 2, site);
                output.push(token(TokenKind::String(literal.into())));
            }
            PieceKind::Optional(pieces) => {
                if !self.expanded_argument(call, call.arguments.len() - 1).is_empty() {
                    self.substitute(pieces, call, site, output);
                }
            }
            PieceKind::CommaBeforeRest if call.omits_rest => {}
            PieceKind::CommaBeforeRest => {
                output.push(token(TokenKind::Punctuator(Punctuator::Comma)))
            }
        }
    }

    fn expanded_argument<'c>(&mut self, call: &'c mut Call, index: usize) -> &'c [Token] {
        let Argument { raw, expanded } = &mut call.arguments[index];
        let range = expanded.get_or_insert_with(|| {
            let written = &call.tokens[raw.clone()];
            if !written
                .iter()
                .filter_map(Token::identifier)
                .any(|name| self.macros.contains_key(&name))
            {
                return raw.clone();
            }
            let start = call.tokens.len();
            let expansion = self.expand_alone(written);
            call.tokens.extend(expansion);
            start..call.tokens.len()
        });
        &call.tokens[range.clone()]
    }

    /// Joins `tokens[right]` to the token before it.
    fn paste(&mut self, tokens: &mut Vec<Token>, right: usize, site: Span) {
        let (left_text, right_text) = (tokens[right - 1].text(), tokens[right].text());
        let text = [left_text, right_text].concat();
        self.count_made(text.len() / 2, site);
        match lexer::scan(text.as_bytes()) {
            Some((kind, length)) if length == text.len() => {
                tokens.remove(right);
                tokens[right - 1] =
                    Token { kind, span: site, never_expands: false, ..tokens[right - 1] };
            }
            _ => {
                let message =
                    format!("'##' cannot make one token of '{left_text}' and '{right_text}'");
                self.report(codes::BAD_MACRO_USE.at(site, message));
            }
        }
    }

    fn count_made(&mut self, tokens: usize, site: Span) {
        self.spend(tokens, site);
        self.expander.made += tokens;
        if self.expander.made > limits::TOKENS_OF_ONE_EXPANSION.most {
            self.stop(limits::TOKENS_OF_ONE_EXPANSION.exceeded(site));
        }
    }
}

impl Call {
    fn new(tokens: Vec<Token>, parameters: &Parameters) -> Call {
        let count = parameters.names.len();
        let most = if parameters.is_variadic { count } else { usize::MAX };
        let (mut depth, mut start) = (0, 0);
        let separates = |token: &Token| {
            depth += nesting(token);
            depth == 0 && token.is(Punctuator::Comma)
        };
        let mut arguments = Vec::with_capacity(count);
        if !tokens.is_empty() || count != usize::from(parameters.is_variadic) {
            for written in tokens.splitn(most, separates) {
                arguments.push(Argument { raw: start..start + written.len(), expanded: None });
                start += written.len() + 1;
            }
        }
        let omits_rest = parameters.is_variadic && arguments.len() + 1 == count;
        if omits_rest {
            arguments.push(Argument { raw: 0..0, expanded: None });
        }
        Call { tokens, arguments, omits_rest }
    }
}

/// A pragma among a macro's arguments nests like parentheses, so that its commas separate nothing.
fn nesting(token: &Token) -> i32 {
    match token.kind {
        TokenKind::Punctuator(Punctuator::LeftParen) | TokenKind::PragmaStart => 1,
        TokenKind::Punctuator(Punctuator::RightParen) | TokenKind::PragmaEnd => -1,
        _ => 0,
    }
}

fn stringify(tokens: &[Token]) -> String {
    let mut literal = String::from('"');
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && token.has_space_before {
            literal.push(' ');
        }
        match token.kind {
            TokenKind::String(text) | TokenKind::Character(text) => literal += &escape(text),
            _ => literal += token.text(),
        }
    }
    literal + "\""
}

fn escape(literal: Symbol) -> String {
    literal.as_str().replace('\\', "\\\\").replace('"', "\\\"")
}

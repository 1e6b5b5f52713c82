//! `#embed` (C23 6.10.4): a file's bytes become a list of numbers.

use super::Preprocessor;
use crate::token::{attribute_name, closer};
use crate::{Punctuator, Token, TokenKind, limits};

#[derive(Default)]
struct Parameters<'t> {
    limit: Option<usize>,
    prefix: &'t [Token],
    suffix: &'t [Token],
    if_empty: &'t [Token],
}

impl Preprocessor<'_> {
    pub(super) fn embed(&mut self, directive: Token) {
        let Some((name, written)) = self.header_name(directive) else { return };
        let Some(parameters) = self.embed_parameters(&written) else { return };
        let Some(bytes) = self.resource(&name) else { return };
        let bytes = &bytes[..parameters.limit.unwrap_or(usize::MAX).min(bytes.len())];
        if 2 * bytes.len() > limits::TOKENS.most {
            return self.stop(limits::TOKENS.exceeded(name.span));
        }
        self.spend(2 * bytes.len(), name.span);
        let list = numbers(bytes, directive);
        self.expander.push_back(&match bytes {
            [] => parameters.if_empty.to_vec(),
            _ => [parameters.prefix, &list, parameters.suffix].concat(),
        });
    }

    fn embed_parameters<'t>(&mut self, mut rest: &'t [Token]) -> Option<Parameters<'t>> {
        let mut parameters = Parameters::default();
        while let Some(name) = rest.first() {
            let is_open = rest.get(1).is_some_and(|token| token.is(Punctuator::LeftParen));
            let end = is_open.then(|| closer(rest, 1)).flatten();
            match (attribute_name(name.text()), end.map(|end| &rest[2..end])) {
                ("limit", Some(value)) => {
                    parameters.limit = self.evaluate(name.span, value).try_into().ok()
                }
                ("prefix", Some(tokens)) => parameters.prefix = tokens,
                ("suffix", Some(tokens)) => parameters.suffix = tokens,
                ("if_empty", Some(tokens)) => parameters.if_empty = tokens,
                _ => {
                    let message = "'#embed' takes 'limit', 'prefix', 'suffix' and 'if_empty', \
                        each with parentheses";
                    self.report_bad_directive(name.span, message);
                    return None;
                }
            }
            rest = &rest[end? + 1..];
        }
        Some(parameters)
    }
}

fn numbers(bytes: &[u8], directive: Token) -> Vec<Token> {
    let token = |kind| Token::new(kind, directive.span);
    let comma = token(TokenKind::Punctuator(Punctuator::Comma));
    let number = |byte: &u8| token(TokenKind::Number(byte.to_string().into()));
    bytes.iter().flat_map(|byte| [comma, number(byte)]).skip(1).collect()
}

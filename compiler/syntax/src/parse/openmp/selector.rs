//! Reads context selectors (OpenMP 5.2 section 7.2).

use crate::ast::{Name, TraitSelector, TraitSet};
use crate::parse::{Context, Result};
use crate::{Punctuator, literal};
use std::ops::Range;

impl Context<'_> {
    pub(super) fn selector(&self, range: Range<usize>) -> Result<Vec<TraitSelector>> {
        let mut selectors = vec![];
        for part in self.split(range, Punctuator::Comma) {
            let set = match self.word_in(&part, 0) {
                "construct" => TraitSet::Construct,
                "device" => TraitSet::Device,
                "target_device" => TraitSet::TargetDevice,
                "implementation" => TraitSet::Implementation,
                "user" => TraitSet::User,
                _ => {
                    return Err(self.expected(
                        "construct, device, target_device, implementation or user",
                        part.start,
                    ));
                }
            };
            if [1, 2, part.len() - 1].map(|offset| self.word_in(&part, offset)) != ["=", "{", "}"] {
                return Err(self.expected("'={...}'", part.start + 1));
            }
            for written in self.split(part.start + 3..part.end - 1, Punctuator::Comma) {
                selectors.push(self.trait_selector(set, written)?);
            }
        }
        Ok(selectors)
    }

    fn trait_selector(&self, set: TraitSet, mut rest: Range<usize>) -> Result<TraitSelector> {
        let name = self.only_name(rest.start..rest.end.min(rest.start + 1))?;
        rest.start += 1;
        let mut selector =
            TraitSelector { set, name, score: None, properties: vec![], value: None };
        let operand = self.operand(&mut rest)?;
        if !rest.is_empty() {
            return Err(self.expected("',' or '}'", rest.start));
        }
        let Some(mut inside) = operand else { return Ok(selector) };
        if let [score, properties] = &self.split(inside.clone(), Punctuator::Colon)[..]
            && self.word_in(score, 0) == "score"
        {
            selector.score =
                Some(self.parse_expr(self.required_operand(&mut (score.start + 1..score.end))?)?);
            inside = properties.clone();
        }
        if matches!(name.symbol.as_str(), "condition" | "device_num") {
            selector.value = Some(self.parse_expr(inside)?);
        } else {
            let properties = self.split(inside, Punctuator::Comma).into_iter();
            selector.properties =
                properties.map(|range| self.property(range)).collect::<Result<_>>()?;
        }
        Ok(selector)
    }

    /// A property that is a clause, such as `simdlen(8)`, is known by its name alone.
    fn property(&self, range: Range<usize>) -> Result<Name> {
        let token = &self.tokens[range.start];
        match literal::narrow_string(token) {
            Some(text) => Ok(Name { symbol: text.into(), span: token.span }),
            None => self.only_name(range.start..range.end.min(range.start + 1)),
        }
    }
}

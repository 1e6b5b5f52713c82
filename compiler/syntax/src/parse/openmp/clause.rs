//! Reads clauses, each by its [`Form`].

use super::forms::{Arguments, Form, OtherModifier, Presence, form};
use crate::ast::{
    Clause, ClauseKind, Directive, DirectiveKind, IteratorDefinition, Keyword, Modifier,
    ModifierKind,
};
use crate::parse::{Context, Result};
use crate::{Punctuator, codes};
use ompcc_source::Diagnostic;
use std::ops::Range;

impl Context<'_> {
    pub(super) fn clauses(&self, mut rest: Range<usize>, directive: &mut Directive) {
        while !rest.is_empty() {
            if self.word_in(&rest, 0) == "," {
                rest.start += 1;
                continue;
            }
            let name = rest.start;
            rest.start += 1;
            let operand = match self.tokens[name].identifier() {
                Some(_) => self.operand(&mut rest),
                None => Err(self.expected("a clause", name)),
            };
            let operand = match operand {
                Ok(operand) => operand,
                Err(error) => return directive.errors.push(*error),
            };
            match self.clause(name..rest.start, operand, directive) {
                Ok(clause) => directive.clauses.push(clause),
                Err(error) => directive.errors.push(*error),
            }
        }
    }

    fn clause(
        &self,
        range: Range<usize>,
        operand: Option<Range<usize>>,
        directive: &Directive,
    ) -> Result<Clause> {
        let kind = match ClauseKind::from_spelling(self.word_in(&range, 0)) {
            Some(ClauseKind::Default) if directive.has_leaf(DirectiveKind::Metadirective) => {
                ClauseKind::Otherwise
            }
            Some(kind) => kind,
            None => return Err(self.unknown_clause(range.start).into()),
        };
        let (span, tokens) = (self.span(range.clone()), range.into());
        let mut clause = Clause { kind, modifiers: vec![], arguments: vec![], span, tokens };
        let presence = form(kind).map_or(Presence::Required, |form| form.parentheses);
        match (operand, presence) {
            (None, Presence::Required) if kind != ClauseKind::Otherwise => {
                return Err(malformed(&clause, "needs an argument in parentheses"));
            }
            (None, _) => {}
            (Some(_), Presence::Never) => return Err(malformed(&clause, "takes no argument")),
            (Some(inside), _) => match form(kind) {
                Some(form) => self.fill_by_form(&mut clause, form, inside)?,
                None => self.fill_special(&mut clause, inside)?,
            },
        }
        Ok(clause)
    }

    fn unknown_clause(&self, at: usize) -> Diagnostic {
        let token = &self.tokens[at];
        let error =
            codes::UNKNOWN_CLAUSE.at(token.span, format!("unknown clause {}", token.describe()));
        let clauses = ClauseKind::ALL.iter().map(|kind| kind.as_str());
        match DirectiveKind::from_spelling(token.text()) {
            Some(leaf) => error.note(format!(
                "'{leaf}' is a directive, but cannot be combined with the words before it"
            )),
            None => {
                error.suggest(token.text(), clauses.chain(["teams", "distribute", "data", "loop"]))
            }
        }
    }

    fn fill_by_form(&self, clause: &mut Clause, form: Form, inside: Range<usize>) -> Result<()> {
        let has_modifiers = !form.modifiers.is_empty() || form.other_modifier.is_some();
        let (modifiers, mut main) = match &self.split(inside.clone(), Punctuator::Colon)[..] {
            // The only clause whose modifier needs no colon.
            [only] if clause.kind == ClauseKind::Depend && self.phrase(only, 2) == "source " => {
                (Some(only.clone()), only.end..only.end)
            }
            [main] => (None, main.clone()),
            [main, after] if form.modifiers_come_last => (Some(after.clone()), main.clone()),
            [before, main] if has_modifiers => (Some(before.clone()), main.clone()),
            [.., last_but_one, _] => return Err(self.expected("',' or ')'", last_but_one.end)),
            [] => (None, inside),
        };
        if clause.kind == ClauseKind::Linear {
            self.old_linear_modifier(clause, &mut main)?;
        }
        if let Some(modifiers) = modifiers {
            self.modifiers(clause, form, modifiers)?;
        }
        require_modifier(clause)?;
        self.keyword_and_arguments(clause, form, main)
    }

    /// OpenMP 4.5's `linear(val(list))`.
    fn old_linear_modifier(&self, clause: &mut Clause, main: &mut Range<usize>) -> Result<()> {
        if let Some(keyword) = choose("val ref uval", self.word_in(main, 0))
            && let Some(list) = self.operand(&mut (main.start + 1..main.end))?
        {
            clause
                .modifiers
                .push(self.modifier_at(main.start..main.start + 1, ModifierKind::Keyword(keyword)));
            *main = list;
        }
        Ok(())
    }

    fn keyword_and_arguments(
        &self,
        clause: &mut Clause,
        form: Form,
        mut main: Range<usize>,
    ) -> Result<()> {
        if !form.keywords.is_empty() {
            let Some(keyword) = choose(form.keywords, self.word_in(&main, 0)) else {
                return Err(self.wrong_word(clause, main.start, form.keywords));
            };
            clause
                .modifiers
                .push(self.modifier_at(main.start..main.start + 1, ModifierKind::Keyword(keyword)));
            main.start += 1;
            match self.word_in(&main, 0) {
                "" => return Ok(()),
                "," if form.arguments != Arguments::None => main.start += 1,
                _ => return Err(self.expected("')'", main.start)),
            }
        }
        if !(main.is_empty() && clause.has(Keyword::Source)) {
            clause.arguments = self.parse_list(main)?;
        }
        if form.arguments != Arguments::List && clause.arguments.len() > 1 {
            return Err(malformed(clause, "takes only one expression"));
        }
        Ok(())
    }

    fn modifiers(&self, clause: &mut Clause, form: Form, range: Range<usize>) -> Result<()> {
        let mut used_groups = vec![];
        for mut rest in self.split(range, Punctuator::Comma) {
            // Before OpenMP 5.2, the commas between a map's modifiers could be left out.
            loop {
                let start = rest.start;
                let (group, kind) = self.modifier(clause, form, &mut rest)?;
                let modifier = self.modifier_at(start..rest.start, kind);
                if used_groups.contains(&group) {
                    let message = format!(
                        "{} repeats or contradicts an earlier modifier",
                        self.tokens[start].describe()
                    );
                    return Err(codes::MALFORMED_DIRECTIVE.at(modifier.span, message).into());
                }
                used_groups.push(group);
                clause.modifiers.push(modifier);
                if rest.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Reads one modifier from `rest`, and gives the index of its group too.
    fn modifier(
        &self,
        clause: &Clause,
        form: Form,
        rest: &mut Range<usize>,
    ) -> Result<(Option<usize>, ModifierKind)> {
        let word = self.word_in(rest, 0);
        let group_of = |entry: &str| {
            form.modifiers.split('|').position(|group| group.split(' ').any(|it| it == entry))
        };
        if let (Some(group), Some(keyword)) = (group_of(word), Keyword::from_spelling(word)) {
            rest.start += 1;
            return Ok((Some(group), ModifierKind::Keyword(keyword)));
        }
        if self.word_in(rest, 1) == "("
            && let Some(group) = group_of(&format!("{word}()"))
        {
            rest.start += 1;
            return Ok((
                Some(group),
                self.modifier_with_operand(word, self.required_operand(rest)?)?,
            ));
        }
        let whole = std::mem::replace(rest, rest.end..rest.end);
        let kind = match form.other_modifier {
            Some(OtherModifier::Directive) => ModifierKind::Directive(self.whole_leaf(whole)?),
            Some(OtherModifier::Reduction) => {
                ModifierKind::Reduction(self.reduction_identifier(whole)?)
            }
            Some(OtherModifier::Value(kind)) => kind(self.parse_expr(whole)?),
            None => return Err(self.wrong_word(clause, whole.start, form.modifiers)),
        };
        Ok((None, kind))
    }

    fn modifier_with_operand(&self, word: &str, operand: Range<usize>) -> Result<ModifierKind> {
        let kind = match word {
            "mapper" => return self.only_name(operand).map(ModifierKind::Mapper),
            "iterator" => {
                let definitions = self.split(operand, Punctuator::Comma).into_iter();
                return definitions
                    .map(|it| self.iterator(it))
                    .collect::<Result<_>>()
                    .map(ModifierKind::Iterators);
            }
            "step" => ModifierKind::Step,
            "align" => ModifierKind::Alignment,
            "allocator" => ModifierKind::Allocator,
            "memspace" => ModifierKind::MemorySpace,
            _ => ModifierKind::Traits,
        };
        self.parse_expr(operand).map(kind)
    }

    fn iterator(&self, range: Range<usize>) -> Result<IteratorDefinition> {
        let wrong = || self.expected("an iterator such as 'i = 0 : n'", range.start);
        let equals = range
            .clone()
            .find(|&index| self.tokens[index].is(Punctuator::Equal))
            .ok_or_else(wrong)?;
        let declared = range.start..equals;
        let ty = (declared.len() > 1).then(|| self.parse_type(declared.clone())).transpose()?;
        let name = match &ty {
            Some(ty) => ty.declarator.name.ok_or_else(wrong)?,
            None => self.only_name(declared)?,
        };
        let mut bounds = self
            .split(equals + 1..range.end, Punctuator::Colon)
            .into_iter()
            .map(|it| self.parse_expr(it));
        match [(); 4].map(|()| bounds.next()) {
            [Some(begin), Some(end), step, None] => Ok(IteratorDefinition {
                ty,
                name,
                begin: begin?,
                end: end?,
                step: step.transpose()?,
            }),
            _ => Err(wrong()),
        }
    }

    fn fill_special(&self, clause: &mut Clause, inside: Range<usize>) -> Result<()> {
        let selector = |range: Range<usize>| {
            self.selector(range.clone())
                .map(|traits| self.modifier_at(range, ModifierKind::Selector(traits)))
        };
        clause.modifiers = match clause.kind {
            ClauseKind::Absent | ClauseKind::Contains => {
                let names = self.split(inside, Punctuator::Comma).into_iter();
                let leaf = |name: Range<usize>| {
                    Ok(self
                        .modifier_at(name.clone(), ModifierKind::Directive(self.whole_leaf(name)?)))
                };
                names.map(leaf).collect::<Result<_>>()?
            }
            ClauseKind::Match => vec![selector(inside)?],
            ClauseKind::Otherwise => vec![self.variant(inside)?],
            ClauseKind::When => match &self.split(inside.clone(), Punctuator::Colon)[..] {
                [traits, variant] => {
                    vec![selector(traits.clone())?, self.variant(variant.clone())?]
                }
                _ => {
                    return Err(malformed(
                        clause,
                        "needs a context selector, then ':', then a directive",
                    ));
                }
            },
            _ => return Err(malformed(clause, "is not supported")),
        };
        Ok(())
    }

    fn variant(&self, range: Range<usize>) -> Result<Modifier> {
        let mut directive =
            self.within_fragment(range.clone(), || Ok(self.directive(range.clone())))?;
        match directive.errors.drain(..).next() {
            Some(error) if !range.is_empty() => return Err(error.into()),
            _ => {}
        }
        Ok(self.modifier_at(range, ModifierKind::Variant(directive.into())))
    }

    fn whole_leaf(&self, range: Range<usize>) -> Result<DirectiveKind> {
        let leaf = self.leaf(&range).filter(|&(_, length)| length == range.len());
        leaf.map(|(leaf, _)| leaf)
            .ok_or_else(|| self.expected("the name of one directive", range.start))
    }

    fn modifier_at(&self, range: Range<usize>, kind: ModifierKind) -> Modifier {
        Modifier { kind, span: self.span(range.clone()), tokens: range.into() }
    }

    fn wrong_word(&self, clause: &Clause, at: usize, allowed: &str) -> Box<Diagnostic> {
        let words = || allowed.split([' ', '|']).map(|word| word.trim_end_matches("()"));
        let token = &self.tokens[at];
        let message =
            format!("the clause '{}' does not take {} here", clause.kind, token.describe());
        let note = format!("it takes {}", words().collect::<Vec<_>>().join(", "));
        codes::MALFORMED_DIRECTIVE
            .at(token.span, message)
            .note(note)
            .suggest(token.text(), words())
            .into()
    }
}

fn choose(allowed: &str, word: &str) -> Option<Keyword> {
    Keyword::from_spelling(word).filter(|_| allowed.split(' ').any(|it| it == word))
}

fn require_modifier(clause: &Clause) -> Result<()> {
    use ClauseKind::*;
    let has_operator =
        clause.modifiers.iter().any(|it| matches!(it.kind, ModifierKind::Reduction(_)));
    match clause.kind {
        Reduction | InReduction | TaskReduction if !has_operator => {
            Err(malformed(clause, "needs an operator before its list, as in '+ : sum'"))
        }
        Depend | Doacross | AdjustArgs if clause.keywords().next().is_none() => {
            Err(malformed(clause, "needs its kind and a ':' before its list"))
        }
        _ => Ok(()),
    }
}

fn malformed(clause: &Clause, problem: &str) -> Box<Diagnostic> {
    codes::MALFORMED_DIRECTIVE
        .at(clause.span, format!("the clause '{}' {problem}", clause.kind))
        .into()
}

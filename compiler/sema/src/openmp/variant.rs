//! `metadirective` and calls under `declare variant`: each becomes a chain of tests, which the
//! offload passes fold once the GPU is known.

use super::codes::{self, HOST_ONLY_FUNCTION};
use super::selector::{self, Condition, Setting};
use super::{DeviceType, Site, build, declarations};
use crate::check::{Checked, Checker};
use crate::hir::{Callee, Comparison, Expr, ExprKind, LogicalOperator, Stmt};
use crate::types::{Length, Type};
use ompcc_source::{Span, Symbol};
use ompcc_syntax::ast::{self, Directive, DirectiveKind};

impl Checker<'_> {
    pub(super) fn metadirective(&mut self, Site { directive, body }: Site) -> Stmt {
        self.check_scores(directive);
        let constructs = self.device_constructs();
        let requirements = self.file.openmp.requirements.clone();
        let setting =
            Setting { is_device: true, constructs: &constructs, requirements: &requirements };
        let mut variants = selector::metadirective_variants(directive, setting);
        if self.openmp.target().is_none() {
            // The host's choice may have other constructs around it, so any variant may be its.
            let offloads = selector::all_variants(directive).filter(|it| super::is_offload(it));
            let never = [Condition::TargetDevice { number: None, is_gpu: None }];
            let offloads = offloads
                .map(|it| selector::Candidate { conditions: never.to_vec(), choice: Some(it) });
            variants.splice(0..0, offloads);
        }
        let mut chain = None;
        for variant in variants.into_iter().rev() {
            let condition = self.conditions(&variant.conditions, directive.span);
            let is_for_host = variant.choice.is_some_and(super::is_offload);
            let Some(condition) =
                self.recover(condition).filter(|it| is_for_host || it.as_integer() != Some(0))
            else {
                continue;
            };
            let stmt = match (variant.choice, body) {
                (Some(choice), _) => self.openmp_statement(choice, body),
                (None, Some(body)) => self.structured_block(body, false),
                (None, None) => build::nothing(directive.span),
            };
            chain = Some(if variant.conditions.is_empty() {
                stmt
            } else {
                build::if_then(condition, stmt, chain)
            });
        }
        chain.unwrap_or_else(|| build::nothing(directive.span))
    }

    /// Redirects a direct call to the variant that the device is to run.
    pub(crate) fn openmp_call(&mut self, call: Expr) -> Checked<Expr> {
        let ExprKind::Call(details) = &call.kind else { return Ok(call) };
        let Callee::Direct(base) = details.callee else { return Ok(call) };
        let Some(directives) = self.file.openmp.variants.get(&base).cloned() else {
            return self.call_on_device(call, base);
        };
        directives.iter().for_each(|directive| self.check_scores(directive));
        let constructs = self.device_constructs();
        let requirements = self.file.openmp.requirements.clone();
        let setting =
            Setting { is_device: true, constructs: &constructs, requirements: &requirements };
        let choices = directives.iter().filter_map(|directive| {
            let ast::ExprKind::Name(variant) = declarations::listed(directive).first()?.kind else {
                return None;
            };
            Some((selector::selector_of(directive.clause(ast::ClauseKind::Match)?), variant))
        });
        let mut chain = None;
        for variant in selector::rank(choices, base, setting).into_iter().rev() {
            let redirected = self.call_on_device(call.clone(), variant.choice)?;
            let condition =
                self.at_file_scope(|checker| checker.conditions(&variant.conditions, call.span))?;
            chain = Some(chain.map_or(redirected.clone(), |other| {
                Expr::conditional(condition, redirected, other)
            }));
        }
        Ok(chain.unwrap_or(call))
    }

    fn call_on_device(&mut self, mut call: Expr, name: Symbol) -> Checked<Expr> {
        if let Some(symbol) = self.file.openmp.device_symbols.get(&name)
            && symbol.device_type == DeviceType::Host
        {
            let error = HOST_ONLY_FUNCTION
                .at(call.span, format!("'{name}' has no definition for the device"));
            self.report(error.label(symbol.span, "it is declared for the host alone"));
        }
        if let ExprKind::Call(details) = &mut call.kind {
            details.callee = Callee::Direct(name);
        }
        Ok(call)
    }

    /// The construct set of device code, which starts at `target` even in a function of its own.
    fn device_constructs(&self) -> Vec<DirectiveKind> {
        let inner = self
            .openmp
            .leaves()
            .map(|(leaf, _)| leaf)
            .take_while(|it| *it != DirectiveKind::Target);
        let mut constructs: Vec<_> = inner.chain([DirectiveKind::Target]).collect();
        constructs.reverse();
        constructs
    }

    fn conditions(&mut self, conditions: &[Condition], span: Span) -> Checked<Expr> {
        let mut all: Option<Expr> = None;
        for condition in conditions {
            let test = match condition {
                Condition::User(written) => self.condition(written)?,
                Condition::Architecture(name) => is_architecture(*name, span),
                Condition::TargetDevice { .. } => Expr::integer(0, Type::BOOL, span),
            };
            all = Some(match all {
                None => test,
                Some(earlier) => {
                    let both =
                        ExprKind::Logical(LogicalOperator::And, Box::new(earlier), Box::new(test));
                    Expr::new(both, Type::BOOL, span)
                }
            });
        }
        Ok(all.unwrap_or_else(|| Expr::integer(1, Type::BOOL, span)))
    }

    fn check_scores(&mut self, directive: &Directive) {
        let traits = directive.clauses.iter().flat_map(selector::selector_of);
        for score in traits.flat_map(|it| &it.score).filter(|it| selector::score_of(it).is_none()) {
            self.report(codes::unsupported(score.span, "a score that is not a plain number"));
        }
    }
}

fn is_architecture(name: Symbol, span: Span) -> Expr {
    let zero = Expr::integer(0, Type::INT, span);
    let is_amd = build::call("__gpu_is_amd", Type::INT, vec![], span);
    match name.as_str() {
        "nvptx" => Expr::compare(Comparison::Equal, is_amd, zero),
        "amdgcn" => Expr::compare(Comparison::NotEqual, is_amd, zero),
        name => {
            let bytes: Vec<u8> = name.bytes().chain([0]).collect();
            let ty = Type::CHAR.array_of(Length::Fixed(bytes.len() as u64));
            let text = Expr::new(ExprKind::String(bytes.into()), ty, span).address();
            Expr::compare(
                Comparison::NotEqual,
                build::call("__gpu_is_arch", Type::INT, vec![text], span),
                zero,
            )
        }
    }
}

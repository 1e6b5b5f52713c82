//! `metadirective` and calls under `declare variant`: each becomes a chain of tests, which the
//! offload passes fold once the GPU is known.

use super::codes::{self, HOST_ONLY_FUNCTION};
use super::selector::{self, Candidate, Condition, Setting};
use super::{DeviceType, Site, build, declarations};
use crate::check::{Checked, Checker};
use crate::hir::{Callee, Comparison, Expr, ExprKind, LogicalOperator, Node, Stmt, Uses};
use crate::types::{Length, Type};
use ompcc_source::{Span, Symbol};
use ompcc_syntax::ast::{self, ClauseKind, Directive, DirectiveKind, TraitSelector};
use rustc_hash::FxHashMap;

/// Each variant gets a copy of its statement or call, so nested ones multiply.
const MOST_COPIES: usize = 256;
const MOST_COPIED_NODES: u64 = 100_000;

type Choice<'a> = Candidate<'a, Option<&'a Directive>>;

/// The function variants that a file declares.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variants {
    by_base: FxHashMap<Symbol, Vec<Variant>>,
    /// The functions defined under `begin declare variant`, by their place among the file's items.
    pub renamed: FxHashMap<usize, Symbol>,
    /// Those that wait for the declaration of their base function.
    announced: Vec<Variant>,
    /// The selector of each open `begin declare variant`.
    regions: Vec<Vec<TraitSelector>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Variant {
    function: Symbol,
    selector: Vec<TraitSelector>,
}

impl Variants {
    /// Takes `declare variant`, or the beginning or end of a region of variants.
    pub fn add(&mut self, directive: &Directive) {
        let selector = directive
            .clause(ClauseKind::Match)
            .map(selector::selector_of)
            .unwrap_or_default()
            .to_vec();
        let names = declarations::listed(directive).iter().filter_map(|it| match it.kind {
            ast::ExprKind::Name(name) => Some(name),
            _ => None,
        });
        match (directive.leaves[0], &names.collect::<Vec<_>>()[..]) {
            (DirectiveKind::BeginDeclareVariant, _) => self.regions.push(selector),
            (_, &[function]) => self.announced.push(Variant { function, selector }),
            (_, &[base, function]) => {
                self.by_base.entry(base).or_default().push(Variant { function, selector })
            }
            (DirectiveKind::EndDeclareVariant, _) => _ = self.regions.pop(),
            _ => {}
        }
    }

    pub fn awaits_base(&self) -> bool {
        !self.announced.is_empty()
    }

    pub fn declare_base(&mut self, base: Symbol) {
        self.by_base.entry(base).or_default().append(&mut self.announced);
    }

    /// A definition in a region of variants gets a name of its own.
    pub fn define(&mut self, base: ast::Name, item: usize) -> ast::Name {
        if self.regions.is_empty() {
            return base;
        }
        let function = format!("__variant{}_{}", self.renamed.len(), base.symbol).into();
        self.renamed.insert(item, function);
        let variant = Variant { function, selector: self.regions.concat() };
        self.by_base.entry(base.symbol).or_default().insert(0, variant);
        ast::Name { symbol: function, ..base }
    }
}

impl Checker<'_> {
    pub(super) fn metadirective(&mut self, Site { directive, body }: Site) -> Checked<Stmt> {
        let mut arms = vec![];
        for variant in self.possible_variants(directive) {
            let condition = self.conditions(&variant.conditions, directive.span)?;
            if condition.as_integer() != Some(0) || variant.choice.is_some_and(super::is_offload) {
                arms.push((condition, variant));
            }
        }
        let certain =
            arms.iter().take_while(|(condition, _)| condition.as_integer() != Some(1)).count();
        arms.truncate(certain + 1);
        self.check_arms(directive, &arms)?;

        let outer_copies = self.openmp.extra_copies;
        self.openmp.extra_copies = (outer_copies + 1) * arms.len() - 1;
        let mut chain = None;
        for (condition, variant) in arms.into_iter().rev() {
            let stmt = self.variant_statement(variant.choice, body, directive.span);
            chain =
                Some(if chain.is_none() { stmt } else { build::if_then(condition, stmt, chain) });
        }
        self.openmp.extra_copies = outer_copies;
        Ok(chain.unwrap_or_else(|| build::nothing(directive.span)))
    }

    fn possible_variants<'a>(&mut self, directive: &'a Directive) -> Vec<Choice<'a>> {
        self.check_scores(directive.clauses.iter().flat_map(selector::selector_of));
        let constructs = self.device_constructs();
        let requirements = &self.file.openmp.requirements;
        let setting = Setting { is_device: true, constructs: &constructs, requirements };
        let mut variants = selector::metadirective_variants(directive, setting);
        if self.openmp.target().is_none() {
            // The host makes its own choice, and needs a kernel for any that offloads.
            let offloads = selector::all_variants(directive).filter(|it| super::is_offload(it));
            let never = [Condition::TargetDevice { number: None, is_gpu: None }];
            variants.splice(
                0..0,
                offloads.map(|it| Candidate { conditions: never.to_vec(), choice: Some(it) }),
            );
        }
        variants
    }

    fn check_arms(&self, directive: &Directive, arms: &[(Expr, Choice)]) -> Checked<()> {
        let is_dynamic =
            |(condition, _): &(Expr, Choice)| !Uses::of_expr(condition).variables.is_empty();
        let is_teams = |(_, arm): &(Expr, Choice)| {
            arm.choice.is_some_and(|it| it.leaves[0] == DirectiveKind::Teams)
        };
        let what = if (self.openmp.extra_copies + 1) * arms.len() > MOST_COPIES {
            format!("a statement with over {MOST_COPIES} combinations of variants")
        } else if self.openmp.target().is_some()
            && arms.iter().any(is_dynamic)
            && arms.iter().any(is_teams)
        {
            "a choice at run time of whether to start teams".to_owned()
        } else {
            return Ok(());
        };
        Err(codes::unsupported(directive.name_span, what).into())
    }

    fn variant_statement(
        &mut self,
        choice: Option<&Directive>,
        body: Option<&ast::Stmt>,
        span: Span,
    ) -> Stmt {
        use DirectiveKind::{Barrier, Error, Flush};
        let mut stmts = vec![];
        match choice {
            Some(choice) if matches!(choice.leaves[0], Barrier | Flush | Error) => {
                stmts.push(self.openmp_statement(choice, None));
            }
            Some(choice) => return self.openmp_statement(choice, body),
            None => {}
        }
        stmts.extend(body.map(|body| self.structured_block(body, false)));
        build::block(stmts, span)
    }

    /// Redirects a direct call to the variant that the device is to run.
    pub(crate) fn openmp_call(&mut self, call: Expr) -> Checked<Expr> {
        let ExprKind::Call(details) = &call.kind else { return Ok(call) };
        let Callee::Direct(base) = details.callee else { return Ok(call) };
        let Some(variants) = self.file.openmp.variants.by_base.get(&base).cloned() else {
            return self.call_on_device(call, base);
        };
        if build::size(Node::Expr(&call)) > MOST_COPIED_NODES {
            return Err(codes::unsupported(
                call.span,
                "so deep a nest of calls that have variants",
            )
            .into());
        }
        self.check_scores(variants.iter().flat_map(|it| &it.selector));
        let constructs = self.device_constructs();
        let requirements = self.file.openmp.requirements.clone();
        let setting =
            Setting { is_device: true, constructs: &constructs, requirements: &requirements };
        let choices = variants.iter().map(|it| (&it.selector[..], it.function));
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
        let inner = self.openmp.device_leaves().map(|(leaf, _)| leaf);
        let mut constructs: Vec<_> = inner.chain([DirectiveKind::Target]).collect();
        constructs.reverse();
        constructs
    }

    fn conditions(&mut self, conditions: &[Condition], span: Span) -> Checked<Expr> {
        let test = |condition: &Condition| match condition {
            Condition::User(written) => self.condition(written),
            Condition::Architecture(names) => {
                let tests = names.iter().map(|name| is_architecture(*name, span));
                Ok(joined(LogicalOperator::Or, tests, span))
            }
            Condition::TargetDevice { .. } => Ok(Expr::integer(0, Type::BOOL, span)),
        };
        let tests = conditions.iter().map(test).collect::<Checked<Vec<_>>>()?;
        Ok(joined(LogicalOperator::And, tests, span))
    }

    fn check_scores<'a>(&mut self, traits: impl Iterator<Item = &'a TraitSelector>) {
        for score in traits.flat_map(|it| &it.score).filter(|it| selector::score_of(it).is_none()) {
            self.report(codes::unsupported(score.span, "a score that is not a plain number"));
        }
    }
}

fn joined(operator: LogicalOperator, tests: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    let neutral = Expr::integer((operator == LogicalOperator::And).into(), Type::BOOL, span);
    tests.into_iter().fold(neutral, |earlier, test| Expr::logical(operator, earlier, test))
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

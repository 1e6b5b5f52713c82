//! Context selectors (OpenMP 5.2 chapter 7): which variant of a metadirective or function applies.
//!
//! Works on syntax alone, so that the host rewrite can choose by the same rules.

use ompcc_source::Symbol;
use ompcc_syntax::ast::{
    Clause, ClauseKind, Directive, DirectiveKind, Expr, ExprKind, ModifierKind, Name,
    TraitSelector, TraitSet,
};

/// Where a metadirective or a call stands.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    pub is_device: bool,
    /// The leaves of the enclosing constructs, outermost first.
    pub constructs: &'a [DirectiveKind],
    /// The clauses of the file's `requires` directives.
    pub requirements: &'a [ClauseKind],
}

/// Something that a selector asks and that the setting does not settle.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition<'a> {
    /// `user={condition(expression)}`.
    User(&'a Expr),
    /// The GPU that runs the code answers to one of these names: `nvptx`, `amdgcn` or one such as `sm_90`.
    Architecture(Vec<Symbol>),
    /// On the host, `target_device={...}`: the device with this number, or else the default one,
    /// exists, and is a GPU or is the host if `is_gpu` says which.
    TargetDevice { number: Option<&'a Expr>, is_gpu: Option<bool> },
}

/// A choice that applies if all its conditions hold and no earlier choice applies.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate<'a, T> {
    pub conditions: Vec<Condition<'a>>,
    pub choice: T,
}

/// The variants that may apply, in the order to try them. Only the last has no condition. A choice
/// of `None` leaves the statement with no directive.
pub fn metadirective_variants<'a>(
    directive: &'a Directive,
    setting: Setting,
) -> Vec<Candidate<'a, Option<&'a Directive>>> {
    let whens = directive.clauses_of(ClauseKind::When);
    let otherwise = directive.clauses.iter().find(|clause| clause.kind != ClauseKind::When);
    rank(
        whens.map(|when| (selector_of(when), variant_of(when))),
        otherwise.and_then(variant_of),
        setting,
    )
}

pub(super) fn all_variants(directive: &Directive) -> impl Iterator<Item = &Directive> {
    directive.clauses.iter().filter_map(variant_of)
}

/// Drops the choices that cannot apply and sorts the rest, best first, ending with `fallback`.
pub fn rank<'a, T>(
    choices: impl Iterator<Item = (&'a [TraitSelector], T)>,
    fallback: T,
    setting: Setting,
) -> Vec<Candidate<'a, T>> {
    let mut scored: Vec<_> = choices
        .filter_map(|(selector, choice)| {
            let (score, conditions) = setting.fit(selector)?;
            Some(((score, selector.len()), Candidate { conditions, choice }))
        })
        .collect();
    scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    let mut ranked: Vec<_> = scored.into_iter().map(|(_, candidate)| candidate).collect();
    ranked.push(Candidate { conditions: vec![], choice: fallback });
    let certain = ranked.iter().take_while(|candidate| !candidate.conditions.is_empty()).count();
    ranked.truncate(certain + 1);
    ranked
}

/// The selector of a `when` or `match` clause.
pub fn selector_of(clause: &Clause) -> &[TraitSelector] {
    let selector = clause.modifiers.iter().find_map(|modifier| match &modifier.kind {
        ModifierKind::Selector(selector) => Some(&selector[..]),
        _ => None,
    });
    selector.unwrap_or_default()
}

fn variant_of(clause: &Clause) -> Option<&Directive> {
    let variant = clause.modifiers.iter().find_map(|modifier| match &modifier.kind {
        ModifierKind::Variant(variant) => Some(&**variant),
        _ => None,
    });
    variant.filter(|it| !it.leaves.is_empty() && it.leaves != [DirectiveKind::Nothing])
}

/// The value of a `score`, which has to be an integer literal.
pub(super) fn score_of(score: &Expr) -> Option<u64> {
    if let ExprKind::Integer(literal) = score.kind { Some(literal.value) } else { None }
}

impl Setting<'_> {
    /// The selector's score and what is left to test, or `None` if it cannot match.
    fn fit<'a>(self, selector: &'a [TraitSelector]) -> Option<(u64, Vec<Condition<'a>>)> {
        let mut score = self.construct_score(selector)?;
        let mut conditions = vec![];
        // clang's extension, for a selector with one other trait: any of its properties will do.
        let is_lenient = selector.len() == 2 && selector.iter().any(is_match_any);
        for it in selector {
            match it.set {
                TraitSet::Construct => {}
                TraitSet::TargetDevice if !self.is_device => {}
                TraitSet::Device | TraitSet::TargetDevice => {
                    let group = if is_lenient { it.properties.len().max(1) } else { 1 };
                    for properties in it.properties.chunks(group) {
                        self.fit_device(it.name.symbol, properties, &mut conditions)?;
                    }
                }
                TraitSet::Implementation if is_lenient && is_match_any(it) => {}
                TraitSet::Implementation => self.fits_implementation(it).then_some(())?,
                TraitSet::User => conditions.extend(it.value.as_ref().map(Condition::User)),
            }
            score = score.saturating_add(self.trait_score(it));
        }
        conditions.extend(target_device(selector).filter(|_| !self.is_device));
        Some((score, conditions))
    }

    /// The constructs named must enclose the place in that order; inner ones score higher.
    fn construct_score(self, selector: &[TraitSelector]) -> Option<u64> {
        let mut enclosing = self.constructs.iter().enumerate().rev();
        let named = selector.iter().rev().filter(|it| it.set == TraitSet::Construct);
        named
            .map(|it| enclosing.find(|(_, leaf)| leaf.as_str() == it.name.symbol.as_str()))
            .try_fold(0, |score, found| Some(score + power_of_two(found?.0)))
    }

    fn trait_score(self, selector: &TraitSelector) -> u64 {
        let rank =
            ["kind", "arch", "isa"].iter().position(|it| *it == selector.name.symbol.as_str());
        let implied = rank.map_or(0, |rank| power_of_two(self.constructs.len() + rank));
        selector.score.as_ref().and_then(score_of).unwrap_or(implied)
    }

    /// Asks that one of the properties of a `kind`, `arch` or `isa` hold.
    fn fit_device(
        self,
        what: Symbol,
        properties: &[Name],
        conditions: &mut Vec<Condition>,
    ) -> Option<()> {
        let names = properties.iter().map(|it| it.symbol.as_str());
        let possible: Vec<_> =
            names.filter(|it| *it == "any" || names_gpu(it) == Some(self.is_device)).collect();
        possible.first()?;
        if self.is_device && what.as_str() != "kind" {
            let family = |name| Symbol::from(if name == "nvptx64" { "nvptx" } else { name });
            conditions.push(Condition::Architecture(possible.into_iter().map(family).collect()));
        }
        Some(())
    }

    fn fits_implementation(self, selector: &TraitSelector) -> bool {
        let is_required = |name: &str| self.requirements.iter().any(|it| it.as_str() == name);
        let mut properties = selector.properties.iter().map(|it| it.symbol.as_str());
        match selector.name.symbol.as_str() {
            "vendor" => properties.all(|vendor| matches!(vendor, "ompcc" | "unknown")),
            "requires" => properties.all(is_required),
            name => is_required(name),
        }
    }
}

fn is_match_any(selector: &TraitSelector) -> bool {
    selector.name.symbol.as_str() == "extension"
        && selector.properties.iter().any(|it| it.symbol.as_str() == "match_any")
}

fn target_device(selector: &[TraitSelector]) -> Option<Condition<'_>> {
    let traits = || selector.iter().filter(|it| it.set == TraitSet::TargetDevice);
    traits().next()?;
    let mut properties = traits().flat_map(|it| &it.properties);
    let is_gpu = properties.find_map(|it| names_gpu(it.symbol.as_str()));
    Some(Condition::TargetDevice { number: traits().find_map(|it| it.value.as_ref()), is_gpu })
}

/// Whether a `kind`, `arch` or `isa` describes a GPU or the host; `None` if neither.
fn names_gpu(name: &str) -> Option<bool> {
    match name {
        "host" | "cpu" | "x86_64" | "x86" => Some(false),
        "nohost" | "gpu" | "nvptx" | "nvptx64" | "amdgcn" => Some(true),
        _ => (name.starts_with("sm_") || name.starts_with("gfx")).then_some(true),
    }
}

fn power_of_two(exponent: usize) -> u64 {
    1 << exponent.min(32)
}

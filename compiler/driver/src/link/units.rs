//! The IR of several files goes in; one module comes out, joined by C's rules of linkage.

use crate::codes;
use ompcc_abi::entry::symbol::host_address_of;
use ompcc_ir::{Linkage, Module};
use ompcc_source::{Diagnostic, Span, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

pub struct Linked {
    pub program: Module,
    /// For each unit, its names that had to change.
    pub renamed: Vec<BTreeMap<String, String>>,
}

#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub name: Symbol,
    pub linkage: Linkage,
    span: Span,
}

/// `is_reserved` tells the names that a file's own must not hide, such as the device library's.
pub fn link_units(
    units: Vec<Module>,
    is_reserved: &dyn Fn(Symbol) -> bool,
) -> Result<Linked, Vec<Diagnostic>> {
    let owners = choose_owners(&units)?;
    let mut taken: FxHashSet<Symbol> = owners.keys().copied().collect();
    taken.extend(units.iter().flat_map(crate::queries::missing_from));

    let mut linked = Linked { program: Module::default(), renamed: vec![] };
    for (index, mut unit) in units.into_iter().enumerate() {
        let renamed = claim_names(&unit, &mut taken, is_reserved);
        if !renamed.is_empty() {
            unit.rename(|name| renamed.get(&name).copied().unwrap_or(name));
        }
        let is_kept = |name: &Symbol| owners.get(name).is_none_or(|(owner, _)| *owner == index);
        linked
            .program
            .functions
            .extend(unit.functions.into_iter().filter(|(name, _)| is_kept(name)));
        linked.program.globals.extend(unit.globals.into_iter().filter(|(name, _)| is_kept(name)));
        linked
            .renamed
            .push(renamed.iter().map(|(old, new)| (old.to_string(), new.to_string())).collect());
    }
    Ok(linked)
}

/// Which unit's definition each external name means: the strong one, or else the first.
fn choose_owners(
    units: &[Module],
) -> Result<FxHashMap<Symbol, (usize, Definition)>, Vec<Diagnostic>> {
    let mut owners: FxHashMap<Symbol, (usize, Definition)> = FxHashMap::default();
    let mut errors = vec![];
    for (index, unit) in units.iter().enumerate() {
        for new in definitions(unit).filter(|definition| definition.linkage != Linkage::Internal) {
            match (owners.get(&new.name).map(|(_, old)| old), new.linkage) {
                (Some(old), Linkage::External) if old.linkage == Linkage::External => errors.push(
                    codes::DEFINED_TWICE
                        .at(new.span, format!("'{}' is defined twice for the device", new.name))
                        .label(old.span, "the first definition")
                        .help("make one of them 'static', or declare it 'extern'"),
                ),
                (Some(_), Linkage::Weak) => {}
                _ => drop(owners.insert(new.name, (index, new))),
            }
        }
    }
    if errors.is_empty() { Ok(owners) } else { Err(errors) }
}

/// Gives each of the unit's own names that is in use already a numbered suffix.
fn claim_names(
    unit: &Module,
    taken: &mut FxHashSet<Symbol>,
    is_reserved: &dyn Fn(Symbol) -> bool,
) -> FxHashMap<Symbol, Symbol> {
    let own = definitions(unit).filter(|definition| definition.linkage == Linkage::Internal);
    let clashing: Vec<Symbol> =
        own.map(|it| it.name).filter(|name| !taken.insert(*name) || is_reserved(*name)).collect();
    let free_name = |name: Symbol| {
        let mut suffixed = (1..).map(|number| Symbol::from(format!("{name}_{number}")));
        (
            name,
            suffixed
                .find(|new| !is_reserved(*new) && taken.insert(*new))
                .expect("the names are endless"),
        )
    };
    let mut renamed: FxHashMap<_, _> = clashing.into_iter().map(free_name).collect();

    // An indirect function's variable is found by its name, which must follow the function's.
    let variable_of = |function: &Symbol| Symbol::from(host_address_of(function.as_str()));
    let variables = renamed.iter().map(|(old, new)| (variable_of(old), variable_of(new)));
    renamed.extend(variables.filter(|(old, _)| unit.defines(*old)).collect::<Vec<_>>());
    renamed
}

/// A kernel belongs to its own file, though the host can find it.
pub(super) fn definitions(unit: &Module) -> impl Iterator<Item = Definition> {
    let functions = unit.functions.values().map(|function| Definition {
        name: function.name,
        linkage: if function.kernel.is_some() { Linkage::Internal } else { function.linkage },
        span: function.span,
    });
    let globals = unit.globals.values().map(|it| Definition {
        name: it.name,
        linkage: it.linkage,
        span: it.span,
    });
    functions.chain(globals)
}

//! How each variable that a target region uses reaches its kernel, by a clause or by the implicit
//! rules (OpenMP 5.2 section 5.8.1).

use super::codes::{self, BAD_LIST_ITEM, UNLISTED_VARIABLE};
use super::sharing::{Listed, Sharing, may_change};
use super::{
    Capture, Construct, DeviceSymbolKind, HostValue, Item, Map, MapType, Passing, Reason, Root,
    Selector, clauses,
};
use crate::check::{Checked, Checker};
use crate::hir::{Expr, ExprKind, Node, Stmt, Storage, Uses, Variable};
use crate::types::POINTER_SIZE;
use indexmap::IndexMap;
use ompcc_source::Symbol;
use ompcc_syntax::ast::{Clause, ClauseKind, Directive, Keyword};

/// A target region whose data environment is being worked out.
pub struct Environment<'a> {
    pub sharing: &'a Sharing<'a>,
    pub body: &'a Stmt,
    /// The explicit maps at first; the implicit ones are added.
    pub maps: Vec<Map>,
}

impl Checker<'_> {
    pub(super) fn captures(
        &mut self,
        region: &mut Environment,
        uses: &Uses,
        host_values: &[Capture],
    ) -> Vec<Capture> {
        let changed = changed_by_teams(region.body);
        let mut captures = vec![];
        for (variable, usage) in uses.free() {
            if host_values.iter().any(|it| it.item.variable == variable) {
                continue;
            }
            let item = self.item(variable, usage.first);
            let capture = self.passing(region, &item);
            let Some((passing, reason)) = self.recover(capture).flatten() else { continue };
            let passing = match passing {
                Passing::Value if changed.contains(&variable) || !fits_parameter(&item) => {
                    Passing::PrivateCopy
                }
                Passing::Pointer if changed.contains(&variable) => Passing::PointerCopy,
                other => other,
            };
            captures.push(Capture { item, passing, reason });
        }
        captures.extend_from_slice(host_values);
        captures
    }

    /// `None` for a variable that the device has of its own.
    fn passing(
        &mut self,
        region: &mut Environment,
        item: &Item,
    ) -> Checked<Option<(Passing, Reason)>> {
        use ClauseKind::*;
        if let Some(size) = self.array_size(item)? {
            return Ok(Some((Passing::Computed(size), Reason::HostValue)));
        }
        let find = |kinds: &[ClauseKind]| region.sharing.find(item.variable, kinds);
        let is_mapped = find(&[Map]).is_some();
        let by_clause =
            |passing, listed: &Listed| Ok(Some((passing, Reason::Clause(listed.clause.span))));
        if let Some(listed) = find(&[IsDevicePtr, HasDeviceAddr]) {
            return by_clause(already_on_device(listed), listed);
        }
        if let Some(listed) =
            find(&[Firstprivate, Private]).filter(|_| !is_mapped && find(&[Lastprivate]).is_none())
        {
            return by_clause(Passing::Value, listed);
        }
        if let Some(kind) = self.residence(item) {
            if kind == DeviceSymbolKind::Link && !is_mapped {
                region.maps.push(self.implicit_map(item, None, MapType::Tofrom, Reason::Link));
            }
            return Ok(None);
        }
        if let Some(listed) = find(&[Map]) {
            return by_clause(self.partly_mapped(region, item), listed);
        }
        match find(&[Reduction, InReduction, Lastprivate, Linear]) {
            Some(listed) => self.as_result(region, listed).map(Some),
            None => self.by_default(region, item).map(Some),
        }
    }

    /// How the host computes the hidden size of a variable-length array, if the item is one.
    fn array_size(&self, item: &Item) -> Checked<Option<HostValue>> {
        let Some(Storage::ArraySize { spelling }) = item.local().map(|id| &self.local(id).storage)
        else {
            return Ok(None);
        };
        let what = "an array whose size the host has no name for";
        let size = spelling.clone().ok_or_else(|| codes::unsupported(item.span, what))?;
        Ok(Some(HostValue::Size(size)))
    }

    /// An item whose clause on a combined directive gives it a value, which has to come back.
    fn as_result(
        &mut self,
        region: &mut Environment,
        listed: &Listed,
    ) -> Checked<(Passing, Reason)> {
        let reason = Reason::Result(listed.clause.span);
        let mut map = self.map_of(listed.written, listed.clause, MapType::Tofrom, None, reason)?;
        map.modifiers.always = listed.clause.kind == ClauseKind::InReduction;
        let is_indirect = map.locator.steps.first().is_some_and(|step| step.is_through_pointer());
        region.maps.push(map);
        Ok((if is_indirect { Passing::Pointer } else { Passing::Mapped }, reason))
    }

    /// How the variable comes to be on the device, if it is there with no help from the region.
    pub(super) fn residence(&self, item: &Item) -> Option<DeviceSymbolKind> {
        let (is_team_local, declared) = match item.variable {
            Variable::Local(id) => {
                (matches!(&self.local(id).storage, Storage::Static(it) if it.is_block_shared), None)
            }
            Variable::Global(_) if self.openmp.is_private_on_host(item) => (false, None),
            Variable::Global(name) => (
                self.file.global(name).is_some_and(|global| global.attributes.is_block_shared),
                self.file
                    .openmp
                    .device_symbols
                    .get(&name)
                    .filter(|it| it.device_type != super::DeviceType::Host),
            ),
        };
        if is_team_local { Some(DeviceSymbolKind::Local) } else { declared.map(|it| it.kind) }
    }

    /// A variable that `map` clauses name. Where they name only some members of it, or of the struct
    /// that it points to, the others that the region uses are mapped too.
    fn partly_mapped(&mut self, region: &mut Environment, item: &Item) -> Passing {
        let own = region.maps.iter().filter(|map| map.locator.root == Root::Variable(item.name));
        let paths: Vec<_> = own.map(|map| map.locator.steps.clone()).collect();
        let is_stored = paths.iter().any(|path| !path.iter().any(|it| it.is_through_pointer()));
        if !is_stored && !item.ty.is_pointer() {
            region.maps.push(self.implicit_map(item, None, MapType::Tofrom, Reason::Aggregate));
            return Passing::Mapped;
        }
        let named: Option<Vec<_>> = paths.iter().map(|path| first_member(path)).collect();
        if let Some(named) = named {
            self.map_other_members(region, item, &named);
        }
        if is_stored { Passing::Mapped } else { Passing::Pointer }
    }

    fn map_other_members(&mut self, region: &mut Environment, item: &Item, named: &[Symbol]) {
        for (name, member) in used_members(item.variable, region.body) {
            if named.contains(&name) {
                continue;
            }
            let step = match member.kind {
                ExprKind::Member { offset, bits: Some(bits), .. } => {
                    Selector::BitField { name, offset, size: bits.byte_count() }
                }
                _ => Selector::Member(name),
            };
            let member = Some((step, &member.ty));
            region.maps.push(self.implicit_map(item, member, MapType::Tofrom, Reason::Aggregate));
        }
    }

    fn by_default(&mut self, region: &mut Environment, item: &Item) -> Checked<(Passing, Reason)> {
        let (behaviour, reason) = match defaultmap(region.sharing.directive, item) {
            Some((behaviour, clause)) => (behaviour, Reason::Defaultmap(clause.span)),
            None if item.ty.is_pointer() => return Ok((Passing::Pointer, Reason::Pointer)),
            None if item.ty.is_scalar() => (Keyword::Firstprivate, Reason::Scalar),
            None => (Keyword::Tofrom, Reason::Aggregate),
        };
        if item.ty.size().is_none() {
            let message = format!("'{}' cannot be mapped, because its size is unknown", item.name);
            return Err(BAD_LIST_ITEM.at(item.span, message).help("map a section of it").into());
        }
        match (behaviour, reason) {
            (Keyword::Firstprivate | Keyword::Private, _) => return Ok((Passing::Value, reason)),
            (Keyword::None, Reason::Defaultmap(clause)) => {
                let message = format!("'{}' needs a 'map' or data-sharing clause", item.name);
                return Err(UNLISTED_VARIABLE
                    .at(item.span, message)
                    .label(clause, "because of this clause")
                    .into());
            }
            _ => {}
        }
        let mut map = self.implicit_map(
            item,
            None,
            MapType::of_keyword(behaviour).unwrap_or(MapType::Tofrom),
            reason,
        );
        map.modifiers.present = behaviour == Keyword::Present;
        map.modifiers.in_place = behaviour == Keyword::SelfMap;
        region.maps.push(map);
        Ok((Passing::Mapped, reason))
    }

    /// Whether the variable is a scalar that the region gets a copy of, if no clause names it.
    pub(super) fn is_implicitly_firstprivate(&self, target: &Directive, item: &Item) -> bool {
        item.ty.is_scalar() && defaultmap(target, item).is_none() && self.residence(item).is_none()
    }
}

/// What a `defaultmap` clause says of the variable, unless that is the usual rule.
fn defaultmap<'a>(target: &'a Directive, item: &Item) -> Option<(Keyword, &'a Clause)> {
    clauses::behaviour_for(target, ClauseKind::Defaultmap, &item.ty)
        .filter(|(it, _)| *it != Keyword::Default)
}

/// For `is_device_ptr` and `has_device_addr`. A pointer's value is enough, unless it is itself the item.
fn already_on_device(Listed { item, clause, written }: &Listed) -> Passing {
    let is_whole = clause.kind == ClauseKind::HasDeviceAddr && written.span == item.span;
    if is_whole || !item.ty.is_pointer() { Passing::DeviceAddress } else { Passing::Value }
}

fn fits_parameter(item: &Item) -> bool {
    item.ty.is_scalar() && item.ty.fixed_size().is_some_and(|size| size <= POINTER_SIZE)
}

/// The variables that teams share and may change. Each team would have its own copy of a parameter.
pub fn changed_by_teams(body: &Stmt) -> Vec<Variable> {
    let mut uses = Uses::default();
    Node::Stmt(body).walk(&mut |node| {
        if let Some(Construct::Teams(_)) = Construct::of(node) {
            uses.add(node);
        }
    });
    let is_observable = |usage| may_change(usage) && (usage.is_read || usage.is_address_taken);
    uses.free().filter(|(_, usage)| is_observable(usage)).map(|(variable, _)| variable).collect()
}

/// The `m` of a list item that starts as `s.m` or `p->m`.
fn first_member(path: &[Selector]) -> Option<Symbol> {
    match path {
        [Selector::Member(name), ..] | [Selector::Dereference, Selector::Member(name), ..] => {
            Some(*name)
        }
        _ => None,
    }
}

/// Each `m` for which the body has `variable.m` or `variable->m`.
fn used_members(variable: Variable, body: &Stmt) -> IndexMap<Symbol, &Expr> {
    let is_variable = |base: &Expr| match &base.kind {
        ExprKind::Dereference(pointer) => {
            matches!(pointer.kind, ExprKind::Load(_)) && pointer.as_variable() == Some(variable)
        }
        kind => *kind == ExprKind::Variable(variable),
    };
    let mut members = IndexMap::new();
    Node::Stmt(body).walk(&mut |node| {
        if let Node::Expr(member) = node
            && let ExprKind::Member { base, name: Some(name), .. } = &member.kind
            && is_variable(base)
            && member.ty.size().is_some()
        {
            members.insert(*name, member);
        }
    });
    members
}

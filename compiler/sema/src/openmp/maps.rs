//! The `map`, `to` and `from` clauses (OpenMP 5.2 section 5.8), with their iterators and mappers.

use super::codes::{self, BAD_MAP_TYPE, BAD_MAPPER};
use super::declarations::{Definition, DefinitionKind};
use super::{Item, Locator, Map, MapModifiers, MapType, Mapper, Reason, Root, Selector};
use crate::check::{Checked, Checker};
use crate::hir::Variable;
use crate::types::Type;
use ompcc_source::{Diagnostic, Span, Symbol};
use ompcc_syntax::ast::{
    self, Clause, ClauseKind, Directive, DirectiveKind, IteratorDefinition, Keyword, ModifierKind,
};
use std::sync::Arc;

impl Checker<'_> {
    pub(super) fn explicit_maps(&mut self, directive: &Directive) -> Vec<Map> {
        let mut maps = vec![];
        for clause in &directive.clauses {
            if matches!(clause.kind, ClauseKind::Map | ClauseKind::To | ClauseKind::From) {
                let added =
                    self.scoped(|checker| checker.add_clause_maps(directive, clause, &mut maps));
                self.recover(added);
            }
        }
        maps
    }

    fn add_clause_maps(
        &mut self,
        directive: &Directive,
        clause: &Clause,
        maps: &mut Vec<Map>,
    ) -> Checked<()> {
        let ty = map_type(directive, clause)?;
        let mut iterators = vec![];
        let mut mapper_name = None;
        for modifier in &clause.modifiers {
            match &modifier.kind {
                ModifierKind::Iterators(definitions) => iterators.extend_from_slice(definitions),
                ModifierKind::Mapper(name) => mapper_name = Some(*name),
                _ => {}
            }
        }
        iterators.iter().try_for_each(|iterator| self.declare_iterator(iterator, clause))?;
        for written in &clause.arguments {
            let map = self.map_of(written, clause, ty, mapper_name, Reason::Clause(clause.span));
            maps.extend(self.recover(map).map(|map| Map { iterators: iterators.clone(), ..map }));
        }
        Ok(())
    }

    fn declare_iterator(&mut self, iterator: &IteratorDefinition, clause: &Clause) -> Checked<()> {
        let ty = iterator.ty.as_ref().map_or(Ok(Type::INT), |ty| self.type_name(ty))?;
        self.value(&iterator.begin)?;
        self.value(&iterator.end)?;
        iterator.step.iter().try_for_each(|step| self.integer_value(step, clause).map(drop))?;
        self.declare_local(iterator.name.symbol, ty, iterator.name.span);
        Ok(())
    }

    pub(super) fn map_of(
        &mut self,
        written: &ast::Expr,
        clause: &Clause,
        ty: MapType,
        mapper_name: Option<ast::Name>,
        reason: Reason,
    ) -> Checked<Map> {
        let located = self.locate(written, clause)?;
        let is_mapped_itself = located.locator.steps.is_empty()
            && self
                .openmp
                .open_mappers
                .last()
                .is_some_and(|(variable, _)| located.locator.root == Root::Variable(*variable));
        let mapper = match mapper_name {
            Some(name) if name.symbol.as_str() != "default" => {
                Some(self.named_mapper(name, &located.ty)?)
            }
            _ if is_mapped_itself => None,
            _ => self.default_mapper(&located.ty, written.span)?,
        };
        let modifiers = MapModifiers {
            always: clause.has(Keyword::Always),
            close: clause.has(Keyword::Close),
            present: clause.has(Keyword::Present),
            in_place: clause.has(Keyword::SelfMap),
        };
        // What a pointer to const points to may well be changed through another pointer.
        let is_constant = located.ty.is_const()
            && !located.locator.steps.iter().any(|it| it.is_through_pointer());
        let ty =
            if is_constant && clause.kind == ClauseKind::Map { ty.without_copy_back() } else { ty };
        Ok(Map { locator: located.locator, ty, modifiers, iterators: vec![], mapper, reason }
            .by_element(&located.ty))
    }

    /// The map of a variable that no clause names, or of a `member` of the struct that it is or
    /// points to.
    pub(super) fn implicit_map(
        &mut self,
        item: &Item,
        member: Option<(Selector, &Type)>,
        ty: MapType,
        reason: Reason,
    ) -> Map {
        let part = member.map_or(&item.ty, |(_, ty)| ty);
        let pointee = member.filter(|_| item.ty.is_pointer()).map(|_| Selector::Dereference);
        let steps = pointee.into_iter().chain(member.map(|(step, _)| step)).collect();
        let mapper = self.default_mapper(part, item.span);
        let ty = if part.is_const() { ty.without_copy_back() } else { ty };
        let mapper = self.recover(mapper).flatten();
        Map { ty, mapper, reason, ..Map::implied(item.name, steps, item.span) }.by_element(part)
    }

    fn named_mapper(&mut self, name: ast::Name, ty: &Type) -> Checked<Arc<Mapper>> {
        let record = ty.innermost_element();
        let Some(definition) = self.definition(DefinitionKind::Mapper, name.symbol, record) else {
            let message = format!("no mapper '{}' is declared for '{record}'", name.symbol);
            return Err(BAD_MAPPER.at(name.span, message).into());
        };
        self.declared_mapper(&definition, name.span)
    }

    /// The mapper that applies to an object of this type when none is named.
    fn default_mapper(&mut self, ty: &Type, span: Span) -> Checked<Option<Arc<Mapper>>> {
        let record = ty.innermost_element();
        if !record.is_record() || !self.has_definitions(DefinitionKind::Mapper) {
            return Ok(None);
        }
        if let Some(definition) = self.definition(DefinitionKind::Mapper, "default".into(), record)
        {
            return self.declared_mapper(&definition, span).map(Some);
        }
        let variable = Symbol::from("__ompcc_whole");
        let whole =
            Item { variable: Variable::Global(variable), name: variable, ty: record.clone(), span };
        let mut maps = vec![Map::implied(variable, vec![], span)];
        for field in record.fields() {
            let member = field.name.map(|name| {
                self.implicit_map(
                    &whole,
                    Some((Selector::Member(name), &field.ty)),
                    MapType::Tofrom,
                    Reason::Aggregate,
                )
            });
            maps.extend(member.filter(|map| map.mapper.is_some()));
        }
        Ok((maps.len() > 1).then(|| Arc::new(Mapper { declared_at: None, variable, maps })))
    }

    fn declared_mapper(&mut self, definition: &Definition, span: Span) -> Checked<Arc<Mapper>> {
        let directive = &definition.directive;
        let Some(ast::DirectiveArgument::Mapper(declared)) = &directive.argument else {
            unreachable!("a mapper's definition has a variable");
        };
        let unnamed = || BAD_MAPPER.at(declared.variable.span, "a mapper has to name its variable");
        let variable = declared.variable.declarator.name.ok_or_else(unnamed)?;
        if self.openmp.open_mappers.iter().any(|(_, open)| *open == directive.span) {
            return Err(codes::unsupported(span, "a mapper that uses itself").into());
        }
        self.openmp.open_mappers.push((variable.symbol, directive.span));
        let mut maps = self.where_defined(definition, |checker| {
            checker.declare_local(variable.symbol, checker.complete(&definition.ty), variable.span);
            checker.explicit_maps(directive)
        });
        let is_stored = |map: &Map| !map.locator.steps.iter().any(|step| step.is_through_pointer());
        if !maps.iter().any(is_stored) {
            // The device needs the struct itself to find what its members point to.
            maps.insert(0, Map::implied(variable.symbol, vec![], span));
        }
        self.openmp.open_mappers.pop();
        Ok(Arc::new(Mapper { declared_at: Some(directive.span), variable: variable.symbol, maps }))
    }
}

impl Map {
    fn implied(variable: Symbol, steps: Vec<Selector>, span: Span) -> Map {
        Map {
            locator: Locator { root: Root::Variable(variable), steps, tokens: None, span },
            ty: MapType::Tofrom,
            modifiers: MapModifiers::default(),
            iterators: vec![],
            mapper: None,
            reason: Reason::Aggregate,
        }
    }

    /// Where a mapper applies to the elements of an array, makes the locator step down to them.
    fn by_element(mut self, mut ty: &Type) -> Map {
        while let Some(array) = ty.as_array().filter(|_| self.mapper.is_some()) {
            self.locator.steps.push(Selector::Section {
                lower: None,
                length: None,
                stride: None,
                through_pointer: false,
            });
            ty = &array.element;
        }
        self
    }
}

impl MapType {
    /// For a constant, which the host may keep in memory that cannot be written.
    fn without_copy_back(self) -> MapType {
        match self {
            MapType::Tofrom => MapType::To,
            MapType::From => MapType::Alloc,
            MapType::Alloc | MapType::To | MapType::Delete => self,
        }
    }

    pub(super) fn of_keyword(keyword: Keyword) -> Option<MapType> {
        match keyword {
            Keyword::Alloc | Keyword::Release | Keyword::Storage => Some(MapType::Alloc),
            Keyword::To => Some(MapType::To),
            Keyword::From => Some(MapType::From),
            Keyword::Tofrom => Some(MapType::Tofrom),
            Keyword::Delete => Some(MapType::Delete),
            _ => None,
        }
    }
}

fn map_type(directive: &Directive, clause: &Clause) -> Result<MapType, Diagnostic> {
    use Keyword::{Alloc, Delete, From, Release, Storage, To, Tofrom};
    let (default, allowed): (_, &[Keyword]) = match (clause.kind, directive.leaves[0]) {
        (ClauseKind::To, _) => return Ok(MapType::To),
        (ClauseKind::From, _) => return Ok(MapType::From),
        (_, DirectiveKind::TargetEnterData) => (MapType::To, &[To, Alloc, Tofrom, Storage]),
        (_, DirectiveKind::TargetExitData) => {
            (MapType::From, &[From, Release, Delete, Tofrom, Storage])
        }
        _ => (MapType::Tofrom, &[To, From, Tofrom, Alloc, Storage]),
    };
    let written =
        clause.keywords().find_map(|keyword| Some((keyword, MapType::of_keyword(keyword)?)));
    match written {
        None | Some((Tofrom, _)) => Ok(default),
        Some((keyword, ty)) if allowed.contains(&keyword) => Ok(ty),
        Some((keyword, _)) => {
            let message =
                format!("the map type '{keyword}' is not allowed on '{}'", directive.name());
            let names: Vec<_> = allowed.iter().map(|it| format!("'{it}'")).collect();
            Err(BAD_MAP_TYPE
                .at(clause.span, message)
                .note(format!("it takes {}", names.join(", "))))
        }
    }
}

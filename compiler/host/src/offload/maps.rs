//! List items become calls of `__ompcc_map`; iterators and mappers become loops around them.

use super::Site;
use crate::rewriter::{Rename, Rewriter};
use ompcc_abi::entry::map_flags::*;
use ompcc_sema::openmp::{Locator, Map, MapType, Mapper, Reason, Root, Selector};
use ompcc_source::Symbol;
use ompcc_syntax::ast::{DirectiveKind, IteratorDefinition, TokenRange};
use ompcc_syntax::quote;

/// Storage that a locator's first steps have reached. Each field is C.
#[derive(Clone)]
struct Place {
    /// An lvalue, unless the locator starts with a computed pointer.
    value: String,
    is_lvalue: bool,
    /// Whether it is a member or an element, and not a variable of its own.
    is_part: bool,
    /// The start of the outermost array or structure that holds it.
    base: String,
    /// The address of the pointer that leads to `base`, or 0.
    pointer: String,
    /// The address of the outermost structure that holds it.
    structure: Option<String>,
}

/// One list item, as the mappers above it have left it.
#[derive(Clone, Copy)]
struct Item<'a, 'n> {
    site: Site<'a, 'n>,
    map: &'a Map,
    /// For messages.
    name: &'n str,
    flags: u32,
}

/// The structure that a mapper is applied to.
#[derive(Clone, Copy)]
struct Element<'e> {
    /// What the mapper calls it.
    variable: Symbol,
    place: &'e Place,
    /// The list item that it is part of.
    name: &'e str,
}

/// The subscripts of a section. Each field is C.
struct Subscripts {
    lower: String,
    length: String,
    stride: Option<String>,
}

impl<'a> Rewriter<'a> {
    pub(super) fn maps(&mut self, site: Site<'a, '_>) {
        for map in &site.offload.maps {
            let is_named = matches!(map.reason, Reason::Clause(_) | Reason::Result(_));
            let flags = flags_of(map) | if is_named { 0 } else { IMPLICIT };
            let calls = self.map(site, map, flags, None);
            self.emit(site.directive.span, &calls);
        }
    }

    /// `element` is present if `map` belongs to a mapper.
    fn map(
        &mut self,
        site: Site<'a, '_>,
        map: &'a Map,
        flags: u32,
        element: Option<Element>,
    ) -> String {
        let root = match (map.locator.root, element) {
            (Root::Variable(name), Some(it)) if name == it.variable => it.place.clone(),
            (Root::Variable(name), _) => {
                Place::of(self.variable(name, site.directive.tokens), true)
            }
            (Root::Pointer(tokens), _) => Place::of(self.operand(tokens), false),
        };
        let name = &self.name_of(&map.locator, element);
        let calls = self.follow(Item { site, map, name, flags }, root, &map.locator.steps);
        map.iterators.iter().rev().fold(calls, |calls, it| self.iteration(it, &calls))
    }

    fn follow(&mut self, item: Item<'a, '_>, mut place: Place, steps: &[Selector]) -> String {
        let Some((&step, rest)) = steps.split_first() else {
            return match &item.map.mapper {
                Some(mapper) => self.apply_mapper(item, mapper, place),
                None => item.call(item.flags, &place, &format!("sizeof({})", place.value)),
            };
        };
        let mut calls = String::new();
        if step.is_through_pointer() {
            if place.is_part && !item.is_update() {
                let flags = BASE_POINTER | item.flags & (DELETE | CLOSE);
                calls += &item.call(flags, &place, "sizeof(void *)");
            }
            place.pointer = if place.is_lvalue { format!("&{}", place.value) } else { "0".into() };
            (place.base, place.structure) = (place.value.clone(), None);
        }
        let next = match step {
            Selector::Section { .. } => return calls + &self.section(item, place, steps),
            Selector::Dereference => place.element("0"),
            Selector::Index { index, .. } => place.element(&self.spell(index)),
            Selector::Member(member) => place.member(member),
            Selector::BitField { name, offset, size } => place.bit_field(name, offset, size),
        };
        calls + &self.follow(item, next, rest)
    }

    /// `steps` starts with a section of `array`.
    fn section(&mut self, item: Item<'a, '_>, array: Place, steps: &[Selector]) -> String {
        let stays_in_array =
            |step: &Selector| !step.is_through_pointer() && !matches!(step, Selector::Member(_));
        let is_regular = steps[1..].iter().all(stays_in_array);
        if is_regular && item.map.mapper.is_none() {
            return self.regular_section(item, item.flags, array, steps);
        }
        // The elements are mapped one by one, into storage for all of them.
        let whole = if item.is_update() {
            String::new()
        } else {
            let flags = item.flags & !(TO | FROM);
            self.regular_section(item, flags, array.clone(), &steps[..1])
        };
        let Subscripts { lower, length, stride } = self.subscripts(&array, steps[0]);
        let (index, stride) = (self.fresh_name("index"), stride.unwrap_or("1".into()));
        let element = array.element(&format!("{lower} + {index} * {stride}"));
        let calls = self.follow(item, element, &steps[1..]);
        format!("{whole} for (long {index} = 0; {index} < (long){length}; {index}++) {{ {calls} }}")
    }

    /// A section whose elements lie at fixed distances: its first row, repeated in each dimension.
    fn regular_section(
        &self,
        item: Item,
        flags: u32,
        mut place: Place,
        steps: &[Selector],
    ) -> String {
        let (mut repeats, mut size) = (Vec::new(), None);
        for (position, &step) in steps.iter().enumerate() {
            let Subscripts { lower, length, stride } = self.subscripts(&place, step);
            let element = format!("sizeof({})", place.element("0").value);
            place = place.element(&lower);
            match stride {
                None if position + 1 == steps.len() => size = Some(format!("{length} * {element}")),
                None => repeats.push(format!("{length}, {element}")),
                Some(stride) => repeats.push(format!("{length}, {stride} * {element}")),
            }
        }
        let size = size.unwrap_or_else(|| format!("sizeof({})", place.value));
        let repeat = |it: &String| format!("__ompcc_repeat({}, {it});", item.site.handle);
        item.call(flags, &place, &size) + &repeats.iter().rev().map(repeat).collect::<String>()
    }

    /// A plain subscript counts as a section of length one.
    fn subscripts(&self, array: &Place, step: Selector) -> Subscripts {
        let operand = |tokens: Option<TokenRange>| tokens.map(|tokens| self.operand(tokens));
        let (lower, length, stride) = match step {
            Selector::Section { lower, length, stride, .. } => (lower, operand(length), stride),
            Selector::Index { index, .. } => (Some(index), Some("1".into()), None),
            Selector::Member(_) | Selector::BitField { .. } | Selector::Dereference => {
                (None, Some("1".into()), None)
            }
        };
        let (lower, stride) = (operand(lower).unwrap_or("0".into()), operand(stride));
        let length = length.unwrap_or_else(|| {
            if step.is_through_pointer() {
                return "0".into();
            }
            let (array, stride) = (&array.value, stride.as_deref().unwrap_or("1"));
            format!("((sizeof({array}) / sizeof({array}[0]) - {lower} + {stride} - 1) / {stride})")
        });
        Subscripts { lower, length, stride }
    }

    /// Maps what the mapper's clauses name in the structure at `place`, or in each of an array's.
    fn apply_mapper(&mut self, item: Item<'a, '_>, mapper: &'a Mapper, place: Place) -> String {
        let [pointer, base, base_pointer, structure] =
            ["element", "base", "pointer", "structure"].map(|it| self.fresh_name(it));
        let mut calls = format!(
            "{{ __auto_type {pointer} = &{}; const volatile void *{base} = {}, *{base_pointer} = {};",
            place.value, place.base, place.pointer
        );
        let structure = place.structure.map(|address| {
            calls += &format!("const volatile void *{structure} = {address};");
            structure
        });
        let value = format!("(*{pointer})");
        let place = Place { value, base, pointer: base_pointer, structure, ..place };
        let (origin, mut renames) = self.scope_of(mapper);
        renames.push(Rename::everywhere(mapper.variable, place.value.clone()));
        let outer_renames = std::mem::replace(&mut self.renames, renames);
        let outer_origin = std::mem::replace(&mut self.origin, origin);
        let element = Element { variable: mapper.variable, place: &place, name: item.name };
        for map in &mapper.maps {
            let flags = decayed(item.flags, flags_of(map));
            if flags & (TO | FROM) != 0 || !item.is_update() {
                calls += &self.map(item.site, map, flags, Some(element));
            }
        }
        (self.renames, self.origin) = (outer_renames, outer_origin);
        calls + "}"
    }

    fn iteration(&self, iterator: &IteratorDefinition, calls: &str) -> String {
        let name = iterator.name.symbol;
        let declaration =
            iterator.ty.as_ref().map_or(format!("int {name}"), |ty| self.spell(ty.tokens));
        let (begin, end) = (self.operand(iterator.begin.tokens), self.operand(iterator.end.tokens));
        let step = iterator.step.as_ref().map_or("1".into(), |step| self.operand(step.tokens));
        let condition = format!("{step} > 0 ? {name} < {end} : {name} > {end}");
        format!("for ({declaration} = {begin}; {condition}; {name} += {step}) {{ {calls} }}")
    }

    /// The item as the user wrote it.
    fn name_of(&self, locator: &Locator, element: Option<Element>) -> String {
        if let Some(tokens) = locator.tokens {
            return ompcc_syntax::Printer::spell(&self.input.tokens[self.locate(tokens)]);
        }
        let members = locator.steps.iter().filter_map(|step| match step {
            Selector::Member(name) | Selector::BitField { name, .. } => Some(name.as_str()),
            _ => None,
        });
        let root = if let Root::Variable(name) = locator.root { name.as_str() } else { "" };
        let root = element.map_or(root, |element| element.name);
        [root].into_iter().chain(members).collect::<Vec<_>>().join(".")
    }
}

impl Place {
    fn of(value: String, is_lvalue: bool) -> Place {
        let base = format!("&{value}");
        Place { value, is_lvalue, is_part: false, base, pointer: "0".into(), structure: None }
    }

    fn member(self, name: Symbol) -> Place {
        let structure = self.structure.or_else(|| Some(format!("&{}", self.value)));
        Place { value: format!("{}.{name}", self.value), is_part: true, structure, ..self }
    }

    /// A bit-field has no address, so an array of its bytes stands for it.
    fn bit_field(self, name: Symbol, offset: u64, size: u64) -> Place {
        let value = format!("(*(char (*)[{size}])((char *)&{} + {offset}))", self.value);
        Place { value, ..self.member(name) }
    }

    fn element(&self, index: &str) -> Place {
        let value = format!("{}[{index}]", self.value);
        Place { value, is_lvalue: true, is_part: true, ..self.clone() }
    }
}

impl Item<'_, '_> {
    fn is_update(self) -> bool {
        self.site.directive.has_leaf(DirectiveKind::TargetUpdate)
    }

    fn call(self, flags: u32, place: &Place, size: &str) -> String {
        let (handle, name, Place { value, base, pointer, .. }) =
            (self.site.handle, quote(self.name), place);
        let call =
            format!("__ompcc_map({handle}, {name}, {flags}, &{value}, {size}, {base}, {pointer});");
        match &place.structure {
            Some(structure) => format!("{call} __ompcc_member_of({handle}, {structure});"),
            None => call,
        }
    }
}

fn flags_of(map: &Map) -> u32 {
    let ty = match map.ty {
        MapType::Alloc => 0,
        MapType::To => TO,
        MapType::From => FROM,
        MapType::Tofrom => TO | FROM,
        MapType::Delete => DELETE,
    };
    let it = map.modifiers;
    let modifiers =
        [(it.always, ALWAYS), (it.close, CLOSE), (it.present, PRESENT), (it.in_place, IN_PLACE)];
    modifiers.into_iter().filter(|(is_set, _)| *is_set).fold(ty, |flags, (_, flag)| flags | flag)
}

/// Data moves only where both the clause and its mapper ask for that (OpenMP 5.2, table 5.3).
fn decayed(outer: u32, inner: u32) -> u32 {
    let directions = TO | FROM;
    (outer & inner & directions) | ((outer | inner) & !directions)
}

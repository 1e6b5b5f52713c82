//! A directive's maps go in, the implicit ones too; what each does comes out.

use crate::codes;
use crate::wording::subject;
use ompcc_offload::{Remark, Topic};
use ompcc_sema::hir::Uses;
use ompcc_sema::openmp::{Kernel, Locator, Map, MapType, Offload, Reason, Root, Selector};
use ompcc_syntax::{Printer, Token};

/// When a directive moves data.
#[derive(Clone, Copy, PartialEq)]
enum Moment {
    AroundRegion,
    Enter,
    Exit,
    Update,
}

/// One remark for each run of list items that are treated alike.
pub fn describe(offload: &Offload, tokens: &[Token]) -> Vec<Remark> {
    let moment = match offload.directive.as_str() {
        "target enter data" => Moment::Enter,
        "target exit data" => Moment::Exit,
        "target update" => Moment::Update,
        _ => Moment::AroundRegion,
    };
    let treatment = |map: &Map| (map.ty, map.modifiers, rule(map.reason), map.mapper.is_some());
    let runs = offload.maps.chunk_by(|one, other| treatment(one) == treatment(other));
    runs.map(|maps| describe_alike(maps, moment, tokens)).collect()
}

fn describe_alike(maps: &[Map], moment: Moment, tokens: &[Token]) -> Remark {
    let map = &maps[0];
    let items: Vec<_> = maps.iter().map(|map| spelling(&map.locator, tokens)).collect();
    let clause = match moment {
        Moment::Update => format!("{}({})", keyword(map.ty, moment), items.join(", ")),
        _ => format!("map({}: {})", keyword(map.ty, moment), items.join(", ")),
    };
    let implicit = if map.reason.is_implicit() { "implicit " } else { "" };
    let message = format!("{implicit}{clause} {}", effect(map, moment));
    let mut remark = codes::MAP.at(map.locator.span, message);
    let notes = [
        rule(map.reason),
        map.modifiers.present.then_some("the program stops if the data is not on the device"),
        map.mapper.is_some().then_some("a mapper decides which parts of each struct are mapped"),
    ];
    remark.notes.extend(notes.into_iter().flatten().map(String::from));
    Topic::Map.done(remark)
}

fn keyword(ty: MapType, moment: Moment) -> &'static str {
    match ty {
        MapType::Alloc if moment == Moment::Exit => "release",
        MapType::Alloc => "alloc",
        MapType::To => "to",
        MapType::From => "from",
        MapType::Tofrom => "tofrom",
        MapType::Delete => "delete",
    }
}

fn effect(map: &Map, moment: Moment) -> String {
    use {MapType::*, Moment::*};
    let unless = |condition| if map.modifiers.always { ", every time" } else { condition };
    let (if_new, if_last) = (", unless already mapped", ", unless mapped more than once");
    let (action, condition) = match (moment, map.ty) {
        _ if map.modifiers.in_place => ("lets the device use the host's own storage", ""),
        (Update, From) => ("copies the device's values to the host", ", if they are mapped"),
        (Update, _) => ("copies the host's values to the device", ", if they are mapped"),
        (AroundRegion, To) => ("copies in before the region", unless(if_new)),
        (AroundRegion, From) => ("copies back after the region", unless(if_new)),
        (AroundRegion, Tofrom) => ("copies in before the region and back after", unless(if_new)),
        (AroundRegion, Alloc | Delete) => ("makes room for the region and copies nothing", ""),
        (Enter, To | Tofrom) => ("copies in, to stay until 'target exit data'", unless(if_new)),
        (Enter, _) => ("makes room, to stay until 'target exit data', and copies nothing", ""),
        (Exit, Delete) => ("frees the device's copy, however often it was mapped", ""),
        (Exit, From | Tofrom) if map.modifiers.always => ("copies back, then frees", if_last),
        (Exit, From | Tofrom) => ("copies back and frees", if_last),
        (Exit, Alloc | To) => ("frees the device's copy", if_last),
    };
    [action, condition].concat()
}

/// Why there is a map that no clause asks for.
fn rule(reason: Reason) -> Option<&'static str> {
    match reason {
        Reason::Result(_) => Some("a reduction's or last iteration's result must reach the host"),
        Reason::Defaultmap(_) => Some("the 'defaultmap' clause asks for it"),
        Reason::Aggregate => Some("an array or struct that no clause names is mapped whole"),
        Reason::Link => Some("each region that uses a 'declare target link' variable maps it"),
        Reason::Clause(_) | Reason::Scalar | Reason::Pointer | Reason::HostValue => None,
    }
}

fn spelling(locator: &Locator, tokens: &[Token]) -> String {
    if let Some(range) = locator.tokens {
        return Printer::spell(&tokens[range.start as usize..range.end as usize]);
    }
    let root = if let Root::Variable(name) = locator.root { name.as_str() } else { "" };
    locator.steps.iter().fold(root.into(), |path, step| match step {
        Selector::Member(name) | Selector::BitField { name, .. } => format!("{path}.{name}"),
        _ => path,
    })
}

pub fn unnamed_pointers(kernel: &Kernel) -> Option<Remark> {
    let pointers = || kernel.captures.iter().filter(|capture| capture.reason == Reason::Pointer);
    let span = pointers().next()?.item.span;
    let names: Vec<_> = pointers().map(|capture| capture.item.name).collect();
    let subject = subject(&names, ["is a pointer", "are pointers"]);
    let message = format!(
        "{subject} that no clause names, so nothing is copied: the data must be mapped already"
    );
    Some(Topic::Map.done(codes::MAP.at(span, message)))
}

/// The arrays and structs that the implicit rule copies back, though the region only reads them.
pub fn needless_copies(offload: &Offload, kernel: &Kernel, uses: &Uses) -> Vec<Remark> {
    // A pointer or a mapper may lead to writes that are not by name.
    if kernel.captures.iter().any(|capture| capture.reason == Reason::Pointer) {
        return vec![];
    }
    let is_copied_back = |map: &Map| map.ty == MapType::Tofrom && map.mapper.is_none();
    let only_read = kernel.captures.iter().filter(|capture| {
        let root = Root::Variable(capture.item.name);
        let usage = uses.variables.get(&capture.item.variable);
        capture.reason == Reason::Aggregate
            && usage.is_some_and(|it| it.first_write.is_none() && !it.is_address_taken)
            && offload.maps.iter().any(|map| map.locator.root == root && is_copied_back(map))
    });
    let remark = |name, span| {
        let message = format!("'{name}' is copied back, though the region only reads it");
        let help = format!("add 'map(to: {name})', unless it is mapped already");
        Topic::Map.missed(codes::NEEDLESS_COPY.at(span, message).help(help))
    };
    only_read.map(|capture| remark(capture.item.name, capture.item.span)).collect()
}

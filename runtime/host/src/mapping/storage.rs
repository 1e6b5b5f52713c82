//! Gives device storage to the items of a construct that are not yet present.

use super::{Block, Entry, Item, Lifetime, Table};
use crate::Result;
use crate::device::{Origin, Queue};
use ompcc_abi::entry::map_flags::{BASE_POINTER, CLOSE, IN_PLACE};
use ompcc_provider::ALIGNMENT;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// The absent items that share a base, which a kernel reaches through one pointer.
struct Family {
    extent: Range<usize>,
    has_named_member: bool,
}

/// Items, and the host bytes that they cover together.
type Cluster<'i> = (Range<usize>, Vec<&'i Item>);

/// Adds entries with a count of zero. Items that overlap or share a base get one block.
pub fn create(table: &mut Table, queue: &Queue, items: &[Item], is_for_kernel: bool) -> Result<()> {
    let is_shared = queue.device.shared.unified_shared_memory;
    let needs_storage = |item: &&Item| {
        !item.host.is_empty()
            && (item.has(CLOSE) || !is_shared)
            && table.overlapping(item.host.range()).next().is_none()
    };
    let mut absent: Vec<_> = items.iter().filter(needs_storage).collect();
    if let Some(item) = absent.iter().find(|item| item.has(IN_PLACE)) {
        return Err(format!(
            "'{}' is mapped with 'self', which needs unified_shared_memory",
            item.name
        ));
    }
    let families = families(&absent);
    absent.retain(|item| is_for_kernel || families[&item.base].has_named_member);

    for (extent, members) in clusters(absent, |item| families[&item.base].extent.clone()) {
        let block = match table.block_around(&extent) {
            Some(block) => block,
            None => allocate(queue, extent, members[0])?,
        };
        let pieces = clusters(members, |item| item.host.range());
        let sibling_lists = sibling_lists(&pieces);
        for (host, aliases) in pieces {
            let siblings =
                structure_of(&aliases).map(|structure| sibling_lists[&structure].clone());
            let entry = Entry {
                host,
                block: block.clone(),
                lifetime: Lifetime::Counted(0),
                base: aliases[0].base,
                is_only_base_pointer: aliases.iter().all(|item| item.has(BASE_POINTER)),
                siblings: siblings.unwrap_or_default(),
                origin: Origin { name: aliases[0].name, place: queue.place },
            };
            if let Some(checker) = queue.device.checker() {
                checker.describe(&entry, Some(aliases[0].flags));
            }
            table.insert(entry);
        }
    }
    Ok(())
}

fn families(items: &[&Item]) -> BTreeMap<usize, Family> {
    let mut families = BTreeMap::new();
    for item in items {
        let range = item.host.range();
        let alone = Family { extent: range.clone(), has_named_member: false };
        let family = families.entry(item.base).or_insert(alone);
        family.extent = family.extent.start.min(range.start)..family.extent.end.max(range.end);
        family.has_named_member |= !item.has(BASE_POINTER);
    }
    families
}

/// Where the pieces of each structure start.
fn sibling_lists(pieces: &[Cluster]) -> BTreeMap<usize, Arc<[usize]>> {
    let mut lists: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (host, aliases) in pieces {
        if let Some(structure) = structure_of(aliases) {
            lists.entry(structure).or_default().push(host.start);
        }
    }
    lists.into_iter().map(|(structure, starts)| (structure, starts.into())).collect()
}

/// A pointer member that no clause names lasts as long as what it points to, so it is no sibling.
fn structure_of(aliases: &[&Item]) -> Option<usize> {
    aliases.iter().find(|item| !item.has(BASE_POINTER))?.structure
}

/// Groups items whose extents overlap, directly or through others. The outermost comes first.
fn clusters(mut items: Vec<&Item>, extent: impl Fn(&Item) -> Range<usize>) -> Vec<Cluster<'_>> {
    items.sort_by_key(|item| (extent(item).start, usize::MAX - item.host.len()));
    let mut clusters: Vec<Cluster> = Vec::new();
    for item in items {
        let range = extent(item);
        match clusters.last_mut() {
            Some((hull, members)) if range.start < hull.end => {
                hull.end = hull.end.max(range.end);
                members.push(item);
            }
            _ => clusters.push((range, vec![item])),
        }
    }
    clusters
}

/// Aligns the base rather than the first mapped byte. Members then keep their own alignment, and
/// equal subscripts of different arrays are aligned alike.
fn allocate(queue: &Queue, host: Range<usize>, item: &Item) -> Result<Arc<Block>> {
    let padding = host.start.wrapping_sub(item.base) % ALIGNMENT;
    let allocation = queue.device.allocate(host.len().saturating_add(padding));
    let allocation = allocation.map_err(|cause| format!("cannot map '{}': {cause}", item.name))?;
    let device = allocation.address + padding as u64;
    Ok(Arc::new(Block { host, device, allocation: Some(allocation) }))
}

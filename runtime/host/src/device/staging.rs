//! Large copies between a GPU and ordinary host memory.
//!
//! The bus reaches only pinned memory. A driver passes anything else through a pinned buffer with
//! one thread, which is slower than the bus. Here several threads do that, each with a queue and a
//! buffer of its own, so that some fill their buffers while others' are on the bus.

use super::Queue;
use crate::{Result, lock};
use ompcc_provider::Stream;
use std::sync::Mutex;
use std::thread;

/// Long enough on the bus to hide a call's latency, and short enough to stay in cache.
const CHUNK_BYTES: usize = 2 << 20;
/// Below this, starting threads costs more than they save.
const LEAST_BYTES: usize = 4 * CHUNK_BYTES;
const MOST_THREADS: usize = 8;

pub fn pays(queue: &Queue, host: &[u8]) -> bool {
    host.len() >= LEAST_BYTES && queue.device.backend.gains_from_staging(host)
}

pub fn write(queue: &mut Queue, to: u64, from: &[u8]) -> Result<()> {
    let backend = &queue.device.backend;
    share_out(queue, from.chunks(CHUNK_BYTES), |stream, buffer, offset, chunk| {
        let buffer = &mut buffer[..chunk.len()];
        buffer.copy_from_slice(chunk);
        backend.write(stream, to + offset, buffer)?;
        backend.wait(stream)
    })
}

pub fn read(queue: &mut Queue, to: &mut [u8], from: u64) -> Result<()> {
    let backend = &queue.device.backend;
    share_out(queue, to.chunks_mut(CHUNK_BYTES), |stream, buffer, offset, chunk| {
        let buffer = &mut buffer[..chunk.len()];
        backend.read(stream, buffer, from + offset)?;
        backend.wait(stream)?;
        chunk.copy_from_slice(buffer);
        Ok(())
    })
}

/// Has a team of threads `copy` every chunk, after the queue's earlier work.
fn share_out<Chunk>(
    queue: &mut Queue,
    chunks: impl ExactSizeIterator<Item = Chunk> + Send,
    copy: impl Fn(Stream, &mut [u8], u64, Chunk) -> Result<()> + Sync,
) -> Result<()> {
    queue.wait()?;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.clamp(2, MOST_THREADS).min(chunks.len());
    let chunks = Mutex::new((0u64..).step_by(CHUNK_BYTES).zip(chunks));
    let next = || lock(&chunks).next();
    let work = |queue: &mut Queue| {
        let resources = &mut queue.resources;
        if resources.staging_buffer.is_empty() {
            resources.staging_buffer = queue.device.backend.allocate_pinned(CHUNK_BYTES)?;
        }
        std::iter::from_fn(next).try_for_each(|(offset, chunk)| {
            copy(resources.stream, resources.staging_buffer, offset, chunk)
        })
    };
    let (device, place) = (queue.device, queue.place);
    let help = || work(&mut Queue::lease(device, place)?);
    thread::scope(|scope| {
        // If a thread cannot start, the others take its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, help).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        work(queue)?;
        helpers.into_iter().try_for_each(|helper| helper.join().expect("a panic aborts"))
    })
}

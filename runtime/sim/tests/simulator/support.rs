//! Runs small hand-written kernels.

use ompcc_sim::{Config, Counters, Device, Error, Fault, Launch};

/// The 32-bit words in the buffer that a kernel gets.
pub const WORDS: usize = 256;

#[derive(Debug)]
pub struct Run {
    pub words: Vec<u32>,
    pub counters: Counters,
}

/// A module with one kernel, `test`. Its `body` finds the buffer's address in `%buffer`, the thread's
/// number in `%thread`, and the address of the thread's own word in `%word`.
pub fn module(declarations: &str, body: &str) -> String {
    format!(
        ".version 8.3\n.target sm_90\n.address_size 64\n{declarations}
        .entry test(.param .b64 buffer) {{
          .reg .pred %p<4>;  .reg .b32 %r<8>, %thread;  .reg .b64 %rd<8>, %buffer, %word;
          ld.param.b64 %buffer, [buffer];
          mov.u32 %thread, %tid.x;
          mad.wide.u32 %word, %thread, 4, %buffer;
          {body}
        }}"
    )
}

pub fn device(seed: u64) -> Device {
    let device = Device::new(Config { seed, workers: Some(1), ..Config::default() });
    device.set_limit(ompcc_sim::Limit::Patience, 10_000);
    device
}

/// Launches `test` on a zeroed buffer.
pub fn run_on(device: &Device, ptx: &str, blocks: u32, threads: u32) -> Result<Run, Error> {
    let kernel = device.load_module(ptx)?.kernel("test").expect("the module has a kernel 'test'");
    let buffer = device.allocate(4 * WORDS as u64)?;
    device.fill(buffer, 0, 4 * WORDS as u64)?;
    let counters =
        device.launch(&kernel, &Launch::linear(blocks, threads, &buffer.to_le_bytes()), &|_| {})?;
    let mut bytes = [0; 4 * WORDS];
    device.read(buffer, &mut bytes)?;
    Ok(Run {
        words: bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
        counters,
    })
}

pub fn run(ptx: &str, threads: u32) -> Run {
    run_on(&device(0), ptx, 1, threads).unwrap_or_else(|error| panic!("{error}"))
}

pub fn fault(ptx: &str, threads: u32) -> Fault {
    match run_on(&device(0), ptx, 1, threads) {
        Err(Error::Fault(fault)) => *fault,
        Err(error) => panic!("{error}"),
        Ok(_) => panic!("the kernel ran without a fault:\n{ptx}"),
    }
}

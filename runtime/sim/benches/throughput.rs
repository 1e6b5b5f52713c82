//! Warp instructions a second on one core, for several kinds of kernel, and the cost of a launch.

use std::time::{Duration, Instant};

use ompcc_sim::{Config, Device, Error, Launch};

const ELEMENTS: u32 = 1 << 20;
/// The shortest of these runs is reported, since other work on the machine only ever adds time.
const RUNS: usize = 200;

fn main() -> Result<(), Error> {
    let device = Device::new(Config { workers: Some(1), ..Config::default() });
    let module = device.load_module(include_str!("throughput.ptx"))?;
    let data = device.allocate(u64::from(ELEMENTS) * 8)?;
    device.fill(data, 0, u64::from(ELEMENTS) * 8)?;
    let arguments = data.to_le_bytes();
    let kernels = [
        ("stream", 256),
        ("compute", 4),
        ("gather", 256),
        ("reduce", 64),
        ("calls", 4),
        ("empty", 1),
    ];
    println!("{:<10}{:>20}{:>16}", "kernel", "M instructions/s", "µs a launch");
    let chosen =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    for (name, blocks) in kernels.into_iter().filter(|kernel| kernel.0.contains(&chosen)) {
        let kernel = module.kernel(name).expect("the module has each kernel");
        let (mut best, mut instructions) = (Duration::MAX, 0);
        for _ in 0..RUNS {
            let start = Instant::now();
            instructions = device
                .launch(&kernel, &Launch::linear(blocks, 256, &arguments), &|_| {})?
                .warp_instructions;
            best = best.min(start.elapsed());
        }
        let microseconds = best.as_secs_f64() * 1e6;
        println!("{name:<10}{:>20.1}{microseconds:>16.1}", instructions as f64 / microseconds);
    }
    Ok(())
}

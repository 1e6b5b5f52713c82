//! PTX from compilers that are not ours, so that a mistake shared by our compiler and our simulator
//! cannot pass. The sources are in `tests/kernels`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use ompcc_sim::{Config, Device, Launch, Limit};

/// As in `oracle.h`.
const RESULTS: usize = 512;
const THREADS: u32 = 96;
const BLOCKS: u32 = 5;

const NVCC: (&str, &str) = ("nvcc", "-x cu -ptx -arch=sm_90 -fmad=false -w");
const CLANG: &str =
    "-S --target=nvptx64-nvidia-cuda -Xclang -target-feature -Xclang +ptx87 -ffp-contract=off -w";

#[test]
fn nvcc_arithmetic() {
    compare_with_host("arithmetic.c", NVCC, &["-O3"]);
}

#[test]
fn nvcc_control_flow() {
    compare_with_host("control.c", NVCC, &["-O3", "-G"]);
}

#[test]
fn nvcc_intrinsics() {
    compare_with_host("intrinsics.c", NVCC, &["-O3"]);
}

#[test]
fn clang_arithmetic() {
    compare_with_host(
        "arithmetic.c",
        ("clang-22", CLANG),
        &["-O0 -march=sm_75", "-O2 -march=sm_120"],
    );
}

#[test]
fn clang_control_flow() {
    compare_with_host(
        "control.c",
        ("clang-22", CLANG),
        &["-O0 -g -march=sm_75", "-O2 -march=sm_90"],
    );
}

#[test]
fn nvcc_cooperation() {
    let Some(ptx) = compile("cooperation.cu", NVCC, "-lineinfo") else { return };
    for name in
        ["shuffles", "votes", "barriers", "atomics", "spin_lock", "grid_barrier", "heap", "library"]
    {
        run_self_checking(&ptx, name);
    }
    assert_eq!(run_self_checking(&ptx, "print"), "-7| 2.50|ab  |10000000000|z|1|  9|xy|%\n");
}

#[test]
fn cub_collectives() {
    let Some(ptx) = compile("cub.cu", NVCC, "") else { return };
    run_self_checking(&ptx, "reduce");
    run_self_checking(&ptx, "scan");
}

/// Returns what the kernel prints, which must not depend on the seed. The checker must find nothing.
fn run_self_checking(ptx: &str, name: &str) -> String {
    let run = |seed| {
        let device = Device::new(Config { seed, check: seed == 3, ..Config::default() });
        let kernel = device.load_module(ptx).unwrap().kernel(name).unwrap();
        let (finished, mut count, printed) =
            (device.allocate(4).unwrap(), [0; 4], Mutex::new(Vec::new()));
        device.write(finished, &count).unwrap();
        let print = |text: &[u8]| printed.lock().unwrap().extend(text);
        let outcome = device.launch(
            &kernel,
            &Launch::linear(BLOCKS, THREADS, &finished.to_le_bytes()),
            &print,
        );
        outcome.unwrap_or_else(|error| panic!("{name}, seed {seed}: {error}"));
        assert_eq!(device.take_findings(), [], "{name}");
        device.read(finished, &mut count).unwrap();
        assert_eq!(u32::from_le_bytes(count), BLOCKS * THREADS, "{name}, seed {seed}");
        String::from_utf8(printed.into_inner().unwrap()).unwrap()
    };
    (0..4).map(run).reduce(|first, next| first.eq(&next).then_some(first).unwrap()).unwrap()
}

fn compare_with_host(source: &str, compiler: (&str, &str), variants: &[&str]) {
    let inputs = inputs();
    let expected = words(&run_on_host(source, &inputs));
    for flags in variants {
        let Some(ptx) = compile(source, compiler, flags) else { return };
        let actual = words(&run_on_simulator(&ptx, &inputs));
        assert_eq!(actual.len(), expected.len());
        for (index, (actual, expected)) in actual.into_iter().zip(&expected).enumerate() {
            let (result, input) = (index % RESULTS, &inputs[index / RESULTS * 24..][..24]);
            assert!(
                actual == *expected,
                "{flags}: result {result} of {:x?} is {actual:x}, not {expected:x}",
                words(input)
            );
        }
    }
}

/// Three words for each thread: random ones, and the edges of every type.
fn inputs() -> Vec<u8> {
    let floats = [0.5, -2.5, 1e-40, 1e-310, f64::INFINITY, f64::NAN, 2147483648.0, -0.0];
    let mut edges =
        vec![0, 1, 31, 32, 64, 0x80, 0x8000, 1 << 31, u64::MAX, u64::MAX >> 1, u64::MAX >> 32];
    edges.extend(
        floats.iter().flat_map(|&float| [float.to_bits(), (float as f32).to_bits().into()]),
    );
    let mut random = fastrand::Rng::with_seed(1);
    let word = |_| if random.bool() { random.u64(..) } else { edges[random.usize(..edges.len())] };
    (0..3 * BLOCKS * THREADS).map(word).flat_map(u64::to_le_bytes).collect()
}

fn run_on_simulator(ptx: &str, inputs: &[u8]) -> Vec<u8> {
    let device = Device::new(Config::default());
    device.set_limit(Limit::StackBytes, 8 << 10);
    let kernel = device.load_module(ptx).unwrap().kernel("test").unwrap();
    let mut outputs = vec![0; inputs.len() / 3 * RESULTS];
    let buffers = [inputs, &outputs].map(|bytes| {
        let address = device.allocate(bytes.len() as u64).unwrap();
        device.write(address, bytes).unwrap();
        address
    });
    let arguments = buffers.map(u64::to_le_bytes).concat();
    device.launch(&kernel, &Launch::linear(BLOCKS, THREADS, &arguments), &|_| {}).unwrap();
    device.read(buffers[1], &mut outputs).unwrap();
    outputs
}

fn run_on_host(source: &str, inputs: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let [program, input_file] = ["program", "inputs"].map(|name| folder.path().join(name));
    let flags = ["-w", "-ffp-contract=off", "-frounding-math", "-lm", "-o"];
    output_of(Command::new("cc").arg(kernel_path(source)).args(flags).arg(&program));
    std::fs::write(&input_file, inputs).unwrap();
    output_of(Command::new(program).stdin(File::open(input_file).unwrap()))
}

fn compile(source: &str, (compiler, flags): (&str, &str), more_flags: &str) -> Option<String> {
    let compiler = ompcc_tests::tool_or_skip(compiler)?;
    let ptx = tempfile::NamedTempFile::new().unwrap();
    let flags = flags.split_whitespace().chain(more_flags.split_whitespace());
    output_of(
        Command::new(compiler).args(flags).arg(kernel_path(source)).arg("-o").arg(ptx.path()),
    );
    Some(std::fs::read_to_string(ptx.path()).unwrap())
}

fn output_of(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn kernel_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kernels").join(name)
}

fn words(bytes: &[u8]) -> Vec<u64> {
    bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}

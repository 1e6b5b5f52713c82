//! The workloads, their sizes, and the compilers that build them.

pub struct Workload {
    pub name: &'static str,
    /// Small, middle and memory-filling, for times. Each is a multiple of 4, as the CUDA versions need.
    pub sizes: [u64; 3],
    /// For counts. A stream reads 64 MiB at this size.
    pub counted_size: u64,
    /// What a stream reads and writes for each unit of size; 0 for other workloads.
    pub stream_bytes: [u64; 2],
}

const MIB: u64 = 1 << 20;

/// The large size takes 4 GiB, far past any cache.
const fn stream(name: &'static str, read: u64, written: u64) -> Workload {
    let sizes = [4096, 4 * MIB, (4096 * MIB / (read + written)).next_multiple_of(4)];
    Workload { name, sizes, counted_size: 64 * MIB / read, stream_bytes: [read, written] }
}

const fn other(name: &'static str, sizes: [u64; 3], counted_size: u64) -> Workload {
    Workload { name, sizes, counted_size, stream_bytes: [0, 0] }
}

pub static ALL: [Workload; 17] = [
    stream("argmax", 4, 0),
    other("cg", [4096, MIB, 32 * MIB], MIB / 4),
    stream("complex_dot", 32, 0),
    other("count_bytes", [4096, 4 * MIB, 2048 * MIB], 64 * MIB).streaming(1),
    stream("dot", 16, 0),
    other("histogram", [4096, 4 * MIB, 1024 * MIB], 64 * MIB).streaming(1),
    other("jacobi", [64, 2048, 16384], 2048),
    other("lookup", [4096, MIB / 4, 8 * MIB], MIB / 4),
    other("matvec", [64, 2048, 24576], 2896),
    other("nbody", [256, 8192, 131072], 4096),
    other("round_trip", [4096, 4 * MIB, 256 * MIB], 16 * MIB),
    other("softmax", [16, 4096, MIB / 4], 8192),
    other("spmv", [256, MIB / 8, 8 * MIB], MIB / 8),
    stream("stats", 4, 0),
    other("stencil", [16, 128, 768], 192),
    stream("time_step", 16, 0),
    stream("triad", 8, 4),
];

/// What limits the workloads. Only the CUDA program has these.
pub static CEILINGS: [Workload; 2] = [
    stream("device_copy", 1, 1),
    other("pinned_round_trip", [4096, 4 * MIB, 256 * MIB], 0).streaming(8),
];

impl Workload {
    const fn streaming(self, read: u64) -> Workload {
        Workload { stream_bytes: [read, 0], ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Compiler {
    Ompcc,
    Clang,
    /// With the clauses that its users add by hand.
    TunedClang,
    Gcc,
    Cuda,
}

impl Compiler {
    pub const ALL: [Compiler; 5] =
        [Compiler::Ompcc, Compiler::Clang, Compiler::TunedClang, Compiler::Gcc, Compiler::Cuda];

    pub fn name(self) -> &'static str {
        match self {
            Compiler::Ompcc => "ompcc",
            Compiler::Clang => "clang",
            Compiler::TunedClang => "tuned",
            Compiler::Gcc => "gcc",
            Compiler::Cuda => "cuda",
        }
    }

    /// The workload's program, in the folder that `build` filled.
    pub fn program(self, workload: &Workload) -> String {
        if self == Compiler::Cuda {
            "cuda".into()
        } else {
            format!("{}.{}", workload.name, self.name())
        }
    }

    pub fn ptx(self, workload: &Workload) -> String {
        if self == Compiler::Cuda {
            "kernels.ptx".into()
        } else {
            format!("{}.ptx", self.program(workload))
        }
    }

    /// The arguments of `env` that run the workload on the driver in the folder `driver`, or else on the system's.
    pub fn command(self, workload: &Workload, driver: &str, size: u64, repeats: u32) -> String {
        let libraries = if matches!(self, Compiler::Clang | Compiler::TunedClang) {
            "lib/clang"
        } else {
            "lib"
        };
        let variables =
            format!("OMP_TARGET_OFFLOAD=mandatory OMPCC_DEVICE=cuda WORKLOAD={}", workload.name);
        let search = format!("LD_LIBRARY_PATH={driver}:{libraries}:$LD_LIBRARY_PATH");
        format!("{variables} {search} ./{} {size} {repeats}", self.program(workload))
    }
}

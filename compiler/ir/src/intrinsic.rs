//! Operations that the hardware or the compiler provides. C reaches each by calling its name.

use serde::{Deserialize, Serialize};

macro_rules! intrinsics {
    ($($(#[$doc:meta])* $variant:ident $class:ident $($name:literal)+,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Intrinsic {
            $($(#[$doc])* $variant,)*
        }

        impl Intrinsic {
            pub fn from_name(name: &str) -> Option<Intrinsic> {
                match name {
                    $($($name)|+ => Some(Intrinsic::$variant),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Intrinsic::$variant => [$($name),+][0],)*
                }
            }

            pub fn class(self) -> Class {
                match self {
                    $(Intrinsic::$variant => Class::$class,)*
                }
            }
        }
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A function of its operands, the same in every thread.
    Arithmetic,
    /// Fixed for the life of a thread.
    Position,
    /// Threads run it together, so no pass may change which of them reach it.
    Collective,
    Effect,
}

intrinsics! {
    // The offload passes replace these; code generation never sees them.
    /// `int ()`
    WarpSize Arithmetic "__gpu_warp_size",
    /// `int ()`: the most threads that the hardware allows in a block.
    DefaultBlockSize Arithmetic "__gpu_default_block_size",
    /// `int ()`: 1 on AMD, 0 on NVIDIA.
    IsAmd Arithmetic "__gpu_is_amd",
    /// `int ()`: whether a warp's lanes share one program counter.
    IsLockStep Arithmetic "__gpu_is_lock_step",
    /// `int (const char *)`: whether the target has this name, such as `sm_90`.
    IsArch Arithmetic "__gpu_is_arch",
    /// `void *()`: the running kernel's environment.
    Environment Position "__gpu_environment",
    /// `void *()`: the runtime's state for this thread.
    ThreadState Position "__gpu_thread_state",

    /// `unsigned ()`, like the next four.
    ThreadId Position "__gpu_thread_id",
    LaneId Position "__gpu_lane_id",
    BlockId Position "__gpu_block_id",
    BlockSize Position "__gpu_block_size",
    GridSize Position "__gpu_grid_size",

    /// `void ()`: every thread of the block waits here, at the same instruction. It need not order memory.
    BarrierAligned Collective "__gpu_barrier_aligned",
    /// `void ()`: every thread of the block waits at one of these. It need not order memory.
    Barrier Collective "__gpu_barrier",
    /// `void (unsigned long lanes)`: the lanes wait for each other. It need not order memory.
    SyncWarp Collective "__gpu_sync_warp",
    /// `unsigned long ()`
    ActiveLanes Collective "__gpu_active_lanes",
    /// `unsigned (unsigned long lanes, unsigned value, unsigned offset)`: junk where the source is not among `lanes`.
    ShuffleDown Collective "__gpu_shuffle_down",
    /// `unsigned (unsigned long lanes, unsigned value, unsigned lane)`
    Shuffle Collective "__gpu_shuffle",

    /// `unsigned long ()`
    Nanoseconds Effect "__gpu_nanoseconds",
    /// `void ()`: lets other threads run, in a loop that waits.
    Pause Effect "__gpu_pause",
    /// `void ()`: stops the kernel with an error.
    Trap Effect "__gpu_trap",

    /// `unsigned (unsigned a, unsigned b, unsigned sum)`: `sum` plus the products of the four unsigned bytes.
    DotBytes Arithmetic "__gpu_dot_bytes",
    /// The same for signed bytes.
    DotSignedBytes Arithmetic "__gpu_dot_signed_bytes",

    /// `unsigned long (unsigned low, unsigned high)`: one move, where shifting would take four instructions.
    JoinWords Arithmetic "__gpu_join_words",

    // One integer operand of any width, and a result of the same type. Zero has as many zeros as bits.
    CountOnes Arithmetic "__gpu_count_ones" "__gpu_count_ones64",
    LeadingZeros Arithmetic "__gpu_leading_zeros" "__gpu_leading_zeros64",
    TrailingZeros Arithmetic "__gpu_trailing_zeros" "__gpu_trailing_zeros64",
    SwapBytes Arithmetic "__gpu_swap_bytes",
    ReverseBits Arithmetic "__gpu_reverse_bits",

    // Operands and result have one floating-point type; each is exact, as its namesake in C is.
    Sqrt Arithmetic "__gpu_sqrt" "__gpu_sqrtf",
    Fma Arithmetic "__gpu_fma" "__gpu_fmaf",
    Fabs Arithmetic "__gpu_fabs" "__gpu_fabsf",
    Fmin Arithmetic "__gpu_fmin" "__gpu_fminf",
    Fmax Arithmetic "__gpu_fmax" "__gpu_fmaxf",
    Copysign Arithmetic "__gpu_copysign" "__gpu_copysignf",
    Floor Arithmetic "__gpu_floor" "__gpu_floorf",
    Ceil Arithmetic "__gpu_ceil" "__gpu_ceilf",
    Trunc Arithmetic "__gpu_trunc" "__gpu_truncf",
    Rint Arithmetic "__gpu_rint" "__gpu_rintf",

    /// `float (float)`: [`Intrinsic::RoughExp2`], but with subnormal results.
    Exp2 Arithmetic "__gpu_exp2f",
    /// `1 / sqrt(x)` to two units in the last place, on NVIDIA only.
    Rsqrt Arithmetic "__gpu_rsqrt" "__gpu_rsqrtf",

    // The hardware's approximations, good to about 22 bits. Subnormals count as zero.
    /// `float (float)`
    RoughExp2 Arithmetic "__gpu_rough_exp2f",
    /// `float (float)`: near 1 the error is absolute, not relative.
    RoughLog2 Arithmetic "__gpu_rough_log2f",
    /// `float (float)`, in radians; the error is absolute, and grows past one turn.
    RoughSin Arithmetic "__gpu_rough_sinf",
    RoughCos Arithmetic "__gpu_rough_cosf",
    /// `1 / x`. For a double, only 19 bits are promised.
    RoughReciprocal Arithmetic "__gpu_rough_reciprocal" "__gpu_rough_reciprocalf",
    /// `1 / sqrt(x)`. For a double, only 19 bits are promised.
    RoughRsqrt Arithmetic "__gpu_rough_rsqrt" "__gpu_rough_rsqrtf",
}

impl Intrinsic {
    pub fn is_pure(self) -> bool {
        matches!(self.class(), Class::Arithmetic | Class::Position)
    }
}

//! Turns a function of up to three cells into a loop over lanes.
//!
//! A formula also runs on the idle lanes between active ones, so it must accept any bits.

use crate::ptx::Type;

pub type Scalar = Box<dyn Fn(u64, u64, u64) -> u64 + Send + Sync>;
type Loop = Box<dyn Fn(&mut [u64], &[u64], &[u64], &[u64]) + Send + Sync>;

pub struct Formula {
    pub apply: Loop,
    pub role: Role,
}

/// What a formula does with its sources, which matters when they are undefined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Moves,
    /// Logic and shifts, which a bit-field needs as well.
    Masks,
    /// With these bits of each source.
    Computes(u64),
}

pub trait Lanewise: Fn(u64, u64, u64) -> u64 + Copy + Send + Sync + 'static {}
impl<F: Fn(u64, u64, u64) -> u64 + Copy + Send + Sync + 'static> Lanewise for F {}

impl Formula {
    /// For a common operation, which earns a vector loop of its own.
    pub fn common(ty: Type, function: impl Lanewise) -> Self {
        Self { apply: vector_loop(function), role: Role::Computes(ty.mask()) }
    }

    /// For a rare or a slow operation. These all share one loop.
    pub fn rare(ty: Type, function: impl Lanewise) -> Self {
        Self { apply: scalar_loop(Box::new(function)), role: Role::Computes(ty.mask()) }
    }

    /// For logic and shifts.
    pub fn bitwise(function: impl Lanewise) -> Self {
        Self { apply: vector_loop(function), role: Role::Masks }
    }

    pub fn copy() -> Self {
        Self::bitwise(|a, _, _| a).moving_bits()
    }

    /// The element of type `ty` that starts at bit `position`.
    pub fn extract(ty: Type, position: u32) -> Self {
        Self::bitwise(move |a, _, _| ty.extend(a >> position)).moving_bits()
    }

    /// The first source, with the second as its element of type `ty` at bit `position`.
    pub fn insert(ty: Type, position: u32) -> Self {
        let field = ty.mask() << position;
        Self::bitwise(move |a, b, _| a & !field | b << position & field).moving_bits()
    }

    /// Addition that is part of forming an address.
    pub fn sum() -> Self {
        Self::common(Type::U64, |a, b, _| a.wrapping_add(b))
    }

    pub fn moving_bits(self) -> Self {
        Self { role: Role::Moves, ..self }
    }
}

fn scalar_loop(function: Scalar) -> Loop {
    Box::new(move |out, a, b, c| each_lane(&function, out, a, b, c))
}

#[cfg(not(target_arch = "x86_64"))]
fn vector_loop(function: impl Lanewise) -> Loop {
    Box::new(move |out, a, b, c| each_lane(function, out, a, b, c))
}

/// Baseline x86-64 has no fused multiply-add and no 64-bit comparison, so ask for more.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn vector_loop(function: impl Lanewise) -> Loop {
    /// The closure inherits the features.
    #[target_feature(enable = "avx2,fma")]
    fn with_avx2(function: impl Lanewise) -> Loop {
        Box::new(move |out, a, b, c| each_lane(function, out, a, b, c))
    }
    if !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")) {
        return scalar_loop(Box::new(function));
    }
    // SAFETY: the processor has both features.
    unsafe { with_avx2(function) }
}

#[inline(always)]
fn each_lane(
    function: impl Fn(u64, u64, u64) -> u64,
    out: &mut [u64],
    a: &[u64],
    b: &[u64],
    c: &[u64],
) {
    let (a, b, c) = (&a[..out.len()], &b[..out.len()], &c[..out.len()]);
    for lane in 0..out.len() {
        out[lane] = function(a[lane], b[lane], c[lane]);
    }
}

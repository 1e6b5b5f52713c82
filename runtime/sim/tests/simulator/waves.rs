//! Code retargeted from AMDGCN: 64 or 32 lanes in lock-step, with intrinsics as external calls.

use ompcc_sim::FaultKind;

use crate::support::{fault, module, run};

fn wave_module(size: u32, body: &str) -> String {
    let declarations = format!(
        ".visible .const .u32 __amdgcn_wavefront_size = {size};
        .extern .func (.param .b32 r) __amdgcn_mbcnt_lo(.param .b32 mask, .param .b32 start);
        .extern .func (.param .b32 r) __amdgcn_mbcnt_hi(.param .b32 mask, .param .b32 start);
        .extern .func (.param .b32 r) __amdgcn_ds_bpermute(.param .b32 byte, .param .b32 value);
        .extern .func (.param .b64 r) __amdgcn_ballot_i64(.param .b32 predicate);
        .extern .func (.param .b64 r) __amdgcn_implicitarg_ptr();
        .extern .func __amdgcn_s_barrier();"
    );
    module(&declarations, body)
}

#[test]
fn lanes_are_numbered_and_permuted_across_the_whole_wave() {
    let body = "call (%r0), __amdgcn_mbcnt_lo, (-1, 0);  call (%r0), __amdgcn_mbcnt_hi, (-1, %r0);
        mad.lo.s32 %r1, %r0, 4, 4;  call (%r2), __amdgcn_ds_bpermute, (%r1, %thread);  st.b32 [%word], %r2;";
    for size in [32, 64] {
        let expected: Vec<_> =
            (0..128).map(|thread| thread / size * size + (thread + 1) % size).collect();
        assert_eq!(run(&wave_module(size, body), 128).words[..128], expected);
    }
}

#[test]
fn a_ballot_sees_only_active_lanes() {
    let body = "setp.lt.u32 %p0, %thread, 30;  @%p0 ret;
        call (%rd0), __amdgcn_ballot_i64, (1);  st.b64 [%buffer], %rd0;
        call (%rd1), __amdgcn_implicitarg_ptr, ();  ld.u16 %r0, [%rd1+12];  st.b32 [%buffer+8], %r0;";
    assert_eq!(run(&wave_module(64, body), 40).words[..3], [0xc000_0000, 0xff, 40]);
}

#[test]
fn a_barrier_counts_waves_whichever_lanes_reach_it() {
    let body = "setp.lt.u32 %p0, %thread, 5;  @%p0 call __amdgcn_s_barrier;  @!%p0 call __amdgcn_s_barrier;";
    assert_eq!(run(&wave_module(64, body), 64).counters.barriers, 2);
}

#[test]
fn a_spin_lock_that_works_on_nvidia_hangs_a_wave() {
    let body = "spin: atom.cas.b32 %r0, [%buffer], 0, 1;  setp.ne.b32 %p0, %r0, 0;  @%p0 bra spin;
        red.add.u32 [%buffer+4], 1;  atom.exch.b32 %r0, [%buffer], 0;";
    assert_eq!(run(&module("", body), 64).words[1], 64);
    assert_eq!(fault(&wave_module(64, body), 64).kind, FaultKind::Deadlock);
}

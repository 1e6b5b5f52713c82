//! The memory model and undefined bits, on bare PTX. The end-to-end tests cover names and lines.

use ompcc_sim::{Config, Device, FaultKind};

use crate::support::{module, run_on};

const WAVE: &str = ".const .u32 __amdgcn_wavefront_size = 64; .extern .func __amdgcn_s_barrier();";

/// The kinds of finding, which must be the same under every seed.
#[track_caller]
fn findings(declarations: &str, body: &str, blocks: u32) -> Vec<FaultKind> {
    let run = |seed| {
        let device = Device::new(Config { seed, check: true, ..Config::default() });
        run_on(&device, &module(declarations, body), blocks, 128).unwrap();
        let mut kinds: Vec<_> = device.take_findings().iter().map(|finding| finding.kind).collect();
        kinds.dedup();
        kinds
    };
    (1..4).for_each(|seed| assert_eq!(run(seed), run(0), "seed {seed}: {body}"));
    run(0)
}

#[track_caller]
fn races(declarations: &str, body: &str, blocks: u32) -> bool {
    findings(declarations, body, blocks) == [FaultKind::Race]
}

/// Each thread writes its word, and after `between` reads that of the thread `distance` away.
fn swap(between: &str, distance: u32) -> String {
    format!(
        "st.b32 [%word], 1;  {between}
        xor.b32 %r0, %thread, {distance};  mad.wide.u32 %rd0, %r0, 4, %buffer;  ld.b32 %r1, [%rd0];"
    )
}

#[test]
fn barriers_order_only_the_threads_that_meet() {
    assert!(races("", &swap("", 1), 1));
    assert!(races("", &swap("shfl.sync.bfly.b32 %r0, 0, 1, 31, -1;", 1), 1));
    assert!(!races("", &swap("bar.warp.sync -1;", 1), 1));
    assert!(races("", &swap("bar.warp.sync -1;", 32), 1));
    assert!(!races("", &swap("bar.sync 0;", 32), 1));
    assert!(races("", &swap("bar.sync 0;", 32), 2));
    let in_pairs = "and.b32 %r2, %thread, 30;  shl.b32 %r3, 3, %r2;  bar.warp.sync %r3;";
    assert!(!races("", &swap(in_pairs, 1), 1) && races("", &swap(in_pairs, 2), 1));
}

#[test]
fn an_amd_barrier_needs_both_its_fences() {
    let between = |before, after| swap(&format!("{before} call __amdgcn_s_barrier; {after}"), 64);
    let (release, acquire) = ("fence.release.cta;", "fence.acquire.cta;");
    assert!(!races(WAVE, &between(release, acquire), 1));
    assert!(races(WAVE, &between("", acquire), 1) && races(WAVE, &between(release, ""), 1));
}

#[test]
fn the_last_block_may_read_what_the_others_wrote_only_after_two_fences() {
    let body = |release: &str, acquire: &str| {
        format!(
            "mov.u32 %r0, %ctaid.x;  mad.wide.u32 %rd0, %r0, 4, %buffer;
            setp.eq.b32 %p0, %thread, 77;  @%p0 st.b32 [%rd0+4], 1;
            bar.sync 0;  setp.ne.b32 %p0, %thread, 0;  @%p0 ret;
            {release}  atom.add.u32 %r1, [%buffer], 1;  setp.ne.b32 %p1, %r1, 3;  @%p1 ret;
            {acquire}  ld.b32 %r2, [%buffer+4];  ld.v2.b32 {{%r3, %r4}}, [%buffer+8];"
        )
    };
    let (device, block) = ("fence.acq_rel.gpu;", "fence.acq_rel.cta;");
    assert!(!races("", &body(device, device), 4));
    for (release, acquire) in [("", device), (device, ""), (block, device), (device, block)] {
        assert!(races("", &body(release, acquire), 4), "{release} {acquire}");
    }
}

#[test]
fn a_lock_protects_only_with_acquire_and_release() {
    let body = |acquire, release| {
        format!(
            "spin: atom{acquire}.cas.b32 %r0, [%buffer], 0, 1;  setp.ne.b32 %p0, %r0, 0;  @%p0 bra spin;
            ld.b32 %r1, [%buffer+4];  add.s32 %r1, %r1, 1;  st.b32 [%buffer+4], %r1;
            st{release}.gpu.b32 [%buffer], 0;"
        )
    };
    assert!(!races("", &body(".acquire", ".release"), 2));
    assert!(
        races("", &body(".relaxed", ".release"), 2) && races("", &body(".acquire", ".relaxed"), 2)
    );
}

#[test]
fn atomics_race_with_plain_accesses_and_outside_their_scope() {
    assert!(!races("", "red.add.u32 [%buffer], 1;", 2));
    assert!(
        !races("", "red.cta.add.u32 [%buffer], 1;", 1)
            && races("", "red.cta.add.u32 [%buffer], 1;", 2)
    );
    assert!(races(
        "",
        "red.add.u32 [%buffer], 1;  setp.eq.b32 %p0, %thread, 0;  @%p0 ld.b8 %r0, [%buffer+1];",
        1
    ));
}

#[test]
fn a_write_races_with_reads_that_many_blocks_made_before() {
    let read = "xor.b32 %r0, %thread, 1;  mad.wide.u32 %rd0, %r0, 4, %buffer;  ld.b32 %r1, [%rd0];";
    let last_writes = "bar.sync 0;  atom.add.u32 %r2, [%buffer+1000], 1;
        setp.eq.b32 %p0, %r2, 639;  @%p0 st.b32 [%buffer+8], 0;";
    assert!(!races("", read, 5) && races("", &format!("{read} {last_writes}"), 5));
}

#[test]
fn neighbouring_bytes_do_not_race() {
    let body = "ld.b32 %r0, [%word];  bar.sync 0;  cvt.u64.u32 %rd0, %thread;  add.s64 %rd1, %buffer, %rd0;  st.b8 [%rd1], 1;";
    assert_eq!(findings("", body, 1), []);
}

#[test]
fn undefined_bits_may_be_copied_and_masked_off_but_not_used() {
    let declarations = ".shared .b32 fresh;
        .extern .func __ompcc_check_copy(.param .b64 name, .param .b64 address, .param .b64 base, .param .b64 bytes);
        .func (.reg .b32 same) pass(.reg .b32 value) { mov.b32 same, value; ret; }";
    let after_reading = |uses: &str| {
        let read = "cvta.shared.u64 %rd0, fresh;  call __ompcc_check_copy, (0, %rd0, %rd0, 4);  ld.b32 %r0, [%rd0];";
        findings(declarations, &format!("{read} {uses}"), 1)
    };
    let branch = "setp.eq.b32 %p0, %r1, 0;  @%p0 ret;";
    for silent in
        ["st.b32 [%word], %r0;", "add.s32 %r1, %r0, 1;", &format!("and.b32 %r1, %r0, 0; {branch}")]
    {
        assert_eq!(after_reading(silent), [], "{silent}");
    }
    let through_stack =
        format!(".local .b32 own; st.local.b32 [own], %r0; ld.local.b32 %r1, [own]; {branch}");
    let through_call = format!("call (%r1), pass, (%r0); {branch}");
    for faulty in ["add.s32 %r1, %r0, 1; st.b32 [%word], %r1;", &through_stack, &through_call] {
        assert_eq!(after_reading(faulty), [FaultKind::Undefined], "{faulty}");
    }
}

#[test]
fn the_last_to_count_may_reset_the_counter() {
    let body =
        "atom.add.u32 %r0, [%buffer], 1;  setp.eq.b32 %p0, %r0, 255;  @%p0 st.b32 [%buffer], 0;";
    assert!(!races("", body, 2));
}

//! The calls that rewritten host code makes into the host runtime.
//!
//! A construct is described piece by piece and then carried out:
//!
//! ```c
//! void *c = __ompcc_open(unit, "dot.c:6", device);   // null: run on the host
//! if (c) {
//!   __ompcc_map(c, "a[0:n]", TO, &a[0], n * sizeof a[0], a, &a);
//!   __ompcc_capture(c, POINTER, &a, sizeof a);
//!   __ompcc_kernel(c, "__omp_offloading_dot_dot_l6", 0, 0, n, 0);
//!   __ompcc_launch(c);
//! }
//! ```
//!
//! Calls suit this better than tables: an iterator or a mapper is a plain loop around them, the
//! handle carries what a deferred task or the end of a data region needs, and there is no
//! generated variable for `default(none)` to reject.

use std::ffi::{c_char, c_void};

/// A type that may cross between C and Rust, with its C spelling.
trait CType {
    const SPELLING: &str;
}

macro_rules! c_types {
    ($($rust:ty => $c:literal,)*) => {
        $(impl CType for $rust { const SPELLING: &str = $c; })*
    };
}

c_types! {
    () => "void",
    u32 => "unsigned",
    i64 => "long",
    usize => "unsigned long",
    Text => "const char *",
    Handle => "void *",
    Address => "const volatile void *",
    UnitRecord => "void (*)(void)",
}

/// A string literal of the program.
pub type Text = *const c_char;
/// A construct that has been opened and not yet carried out.
pub type Handle = *mut c_void;
pub type Address = *const c_void;
/// The address of a unit's symbol in a [bundle](crate::bundle). C declares that symbol as a
/// function, which unlike a variable may be named under `default(none)`.
pub type UnitRecord = *const u8;

/// Yields the C prototypes and the Rust signatures from one list.
macro_rules! entry_points {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $ty:ty),*) -> $result:ty;)*) => {
        /// The runtime fills this in, so that Rust checks its functions against the prototypes.
        pub struct EntryPoints {
            $($(#[$doc])* pub $name: unsafe extern "C" fn($($parameter: $ty),*) -> $result,)*
        }

        /// The C declarations of the entry points, on one line.
        pub fn prototypes() -> String {
            [$(format!(
                "{} {}({});",
                <$result>::SPELLING,
                stringify!($name),
                [$(<$ty>::SPELLING),*].join(", "),
            )),*].join(" ")
        }
    };
}

entry_points! {
    /// Announces a unit before `main`, with its [`requires`] bits.
    fn __ompcc_register_unit(unit: UnitRecord, requires: u32) -> ();
    /// Gives the host's address for a variable of the device code, which is a [`symbol`] of `kind`.
    fn __ompcc_register_symbol(unit: UnitRecord, kind: u32, name: Text, address: Address) -> ();

    /// Starts to describe the construct at `place`. Returns null if `device` means the host.
    fn __ompcc_open(unit: UnitRecord, place: Text, device: i64) -> Handle;
    /// Adds the `size` bytes at `begin`, with [`map_flags`].
    ///
    /// `base` is where the outermost array or structure that holds them starts. If that is what a
    /// pointer points to, `pointer` is the address of that base pointer; otherwise it is null.
    fn __ompcc_map(
        construct: Handle,
        name: Text,
        flags: u32,
        begin: Address,
        size: usize,
        base: Address,
        pointer: Address
    ) -> ();
    /// Says that the last item is part of the structure at `structure`, and of no larger one.
    fn __ompcc_member_of(construct: Handle, structure: Address) -> ();
    /// Repeats the last item `count` times, `stride` bytes apart. The innermost
    /// dimension comes first.
    fn __ompcc_repeat(construct: Handle, count: usize, stride: usize) -> ();
    /// Adds the kernel's next parameter: the variable at `address`, passed as [`capture`] says.
    fn __ompcc_capture(construct: Handle, kind: u32, address: Address, size: usize) -> ();
    /// Names the kernel, with its clauses, zero where absent, and hints. A negative trip count is unknown.
    fn __ompcc_kernel(
        construct: Handle,
        name: Text,
        teams: i64,
        thread_limit: i64,
        trip_count: i64,
        reduced_bytes: usize
    ) -> ();

    /// Carries out `target` and ends the handle.
    fn __ompcc_launch(construct: Handle) -> ();
    /// Carries out `target enter data` and ends the handle.
    fn __ompcc_enter_data(construct: Handle) -> ();
    /// Carries out `target exit data` or the end of `target data`, and ends the handle.
    fn __ompcc_exit_data(construct: Handle) -> ();
    /// Carries out `target update` and ends the handle.
    fn __ompcc_update(construct: Handle) -> ();
    /// Carries out the start of `target data`. The handle lasts until its end.
    fn __ompcc_begin_data(construct: Handle) -> ();
    /// What `address` is on the device of a data region. A null handle leaves it unchanged.
    fn __ompcc_device_address(construct: Handle, address: Address) -> Handle;
}

/// How a list item is mapped. With neither `TO` nor `FROM` it is `alloc` or `release`.
pub mod map_flags {
    pub const TO: u32 = 1;
    pub const FROM: u32 = 1 << 1;
    pub const DELETE: u32 = 1 << 2;
    pub const ALWAYS: u32 = 1 << 3;
    pub const PRESENT: u32 = 1 << 4;
    pub const CLOSE: u32 = 1 << 5;
    /// No clause names the item, so it is enough that a part of it is present.
    pub const IMPLICIT: u32 = 1 << 6;
    /// The item is a member or element that is named only as another item's base pointer. It gets
    /// storage when it is mapped along with other members.
    pub const BASE_POINTER: u32 = 1 << 7;
    /// `self`: the device must use the host's own storage.
    pub const IN_PLACE: u32 = 1 << 8;
}

/// What a kernel receives for a variable.
pub mod capture {
    /// The variable's value.
    pub const VALUE: u32 = 0;
    /// The value of a pointer, translated if it points into mapped storage.
    pub const POINTER: u32 = 1;
    /// The address of the mapped variable's device copy.
    pub const MAPPED: u32 = 2;
    /// The address of a device copy made for this launch alone.
    pub const PRIVATE_COPY: u32 = 3;
    /// The address of such a copy of a pointer, whose value is translated first.
    pub const POINTER_COPY: u32 = 4;
}

/// How a variable of the device code relates to the host.
pub mod symbol {
    /// It is the device's copy of a host variable, present as long as the program runs.
    pub const ENTER: u32 = 0;
    /// It is where a host variable goes while a construct maps it.
    pub const LINK: u32 = 1;
    /// It wants the host's address of an `indirect` function, to recognise calls through it.
    pub const HOST_ADDRESS: u32 = 2;

    /// The name of the [`HOST_ADDRESS`] variable for `function`.
    pub fn host_address_of(function: &str) -> String {
        format!("__omp_host_address_of_{function}")
    }
}

/// The clauses of `requires` that concern the runtime.
pub mod requires {
    pub const UNIFIED_SHARED_MEMORY: u32 = 1;
    pub const UNIFIED_ADDRESS: u32 = 1 << 1;
    pub const REVERSE_OFFLOAD: u32 = 1 << 2;
}

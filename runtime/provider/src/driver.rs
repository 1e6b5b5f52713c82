//! The functions of a vendor's library, found at run time.
//!
//! HIP's module interface copies CUDA's driver interface, so one table with two names for each
//! function serves both. [`crate::vendor`] has the calls in which they differ.

#![allow(unsafe_code)]

use crate::Result;
use crate::vendor::Vendor;
use libloading::Library;
use std::ffi::{c_char, c_int, c_uint, c_void};

pub type Status = c_int;
/// A context, stream, event, module or function.
pub type Handle = usize;

pub const SUCCESS: Status = 0;
pub const OUT_OF_MEMORY: Status = 2;

macro_rules! functions {
    ($($field:ident = $cuda:ident | $hip:ident ($($parameter:ty),*);)*) => {
        pub struct Driver {
            pub vendor: Vendor,
            library: Library,
            $(pub $field: Function<unsafe extern "C" fn($($parameter),*) -> Status>,)*
        }

        impl Driver {
            fn new(vendor: Vendor, library: Library) -> Result<Self> {
                $(let $field = find(&library, vendor.pick(stringify!($cuda), stringify!($hip)))?;)*
                Ok(Driver { vendor, library, $($field),* })
            }
        }
    };
}

functions! {
    initialize = cuInit | hipInit(c_uint);
    device_count = cuDeviceGetCount | hipGetDeviceCount(*mut c_int);
    device = cuDeviceGet | hipDeviceGet(*mut c_int, c_int);
    device_name = cuDeviceGetName | hipDeviceGetName(*mut u8, c_int, c_int);
    device_memory = cuDeviceTotalMem_v2 | hipDeviceTotalMem(*mut usize, c_int);
    device_attribute = cuDeviceGetAttribute | hipDeviceGetAttribute(*mut c_int, c_int, c_int);
    limit = cuCtxGetLimit | hipDeviceGetLimit(*mut usize, c_int);
    set_limit = cuCtxSetLimit | hipDeviceSetLimit(c_int, usize);

    allocate = cuMemAlloc_v2 | hipMalloc(*mut u64, usize);
    free = cuMemFree_v2 | hipFree(u64);
    allocate_pinned = cuMemHostAlloc | hipHostMalloc(*mut usize, usize, c_uint);
    free_pinned = cuMemFreeHost | hipHostFree(*mut u8);
    pinned_flags = cuMemHostGetFlags | hipHostGetFlags(*mut c_uint, *const u8);
    write = cuMemcpyHtoDAsync_v2 | hipMemcpyHtoDAsync(u64, *const u8, usize, Handle);
    read = cuMemcpyDtoHAsync_v2 | hipMemcpyDtoHAsync(*mut u8, u64, usize, Handle);
    copy = cuMemcpyDtoDAsync_v2 | hipMemcpyDtoDAsync(u64, u64, usize, Handle);
    fill = cuMemsetD8Async | hipMemsetD8Async(u64, u8, usize, Handle);

    create_stream = cuStreamCreate | hipStreamCreateWithFlags(*mut Handle, c_uint);
    wait = cuStreamSynchronize | hipStreamSynchronize(Handle);
    create_event = cuEventCreate | hipEventCreateWithFlags(*mut Handle, c_uint);
    record_event = cuEventRecord | hipEventRecord(Handle, Handle);
    elapsed_time = cuEventElapsedTime | hipEventElapsedTime(*mut f32, Handle, Handle);
    destroy_event = cuEventDestroy_v2 | hipEventDestroy(Handle);

    load = cuModuleLoadDataEx | hipModuleLoadDataEx(
        *mut Handle, *const u8, c_uint, *mut c_int, *mut usize
    );
    function = cuModuleGetFunction | hipModuleGetFunction(*mut Handle, Handle, *const c_char);
    global = cuModuleGetGlobal_v2 | hipModuleGetGlobal(*mut u64, *mut usize, Handle, *const c_char);
    function_attribute = cuFuncGetAttribute | hipFuncGetAttribute(*mut c_int, c_int, Handle);
    occupancy = cuOccupancyMaxActiveBlocksPerMultiprocessor
        | hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(*mut c_int, Handle, c_int, usize);
    launch = cuLaunchKernel | hipModuleLaunchKernel(
        Handle, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Handle,
        *mut *const u8, *mut *mut c_void
    );
}

pub struct Function<F> {
    pub name: &'static str,
    pub address: F,
}

/// Calls a function of the driver and turns its status into a `Result`. After `=>` stands a value
/// that the function overwrites through its first parameter, and that the call then yields.
macro_rules! call {
    ($driver:expr, $function:expr, ($($argument:expr),*)) => {{
        let function = &$function;
        $driver.check(function.name, (function.address)($($argument),*))
    }};
    ($driver:expr, $function:expr, ($($argument:expr),*) => $initial:expr) => {{
        let mut result = $initial;
        call!($driver, $function, (&raw mut result $(, $argument)*)).map(|()| result)
    }};
}
pub(super) use call;

impl Driver {
    /// Loads the vendor's library for the rest of the process's life.
    pub fn open(vendor: Vendor) -> Result<&'static Driver> {
        let names = vendor.library_names();
        // SAFETY: the vendors' libraries are made to be loaded in this way.
        let library = names.iter().find_map(|name| unsafe { Library::new(*name) }.ok());
        let library = library.ok_or_else(|| format!("cannot load {}", names[0]))?;
        Ok(Box::leak(Box::new(Driver::new(vendor, library)?)))
    }

    /// A function that only this vendor has. `F` must be its type.
    pub fn find<F: Copy>(&self, name: &'static str) -> Result<Function<F>> {
        find(&self.library, name)
    }

    pub fn check(&self, function: &str, status: Status) -> Result<()> {
        match status {
            SUCCESS => Ok(()),
            _ => Err(format!("{function} failed: {}", self.describe(status)?)),
        }
    }
}

fn find<F: Copy>(library: &Library, name: &'static str) -> Result<Function<F>> {
    // SAFETY: every `F` is written from the vendor's header, and the library is never unloaded.
    match unsafe { library.get::<F>(name.as_bytes()) } {
        Ok(symbol) => Ok(Function { name, address: *symbol }),
        Err(_) => Err(format!("the driver is too old: it lacks {name}")),
    }
}

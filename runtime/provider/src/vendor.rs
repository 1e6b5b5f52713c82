//! Where CUDA's driver and HIP differ.

#![allow(unsafe_code)]

use crate::driver::{Driver, Function, Handle, Status, call};
use crate::{Backend, Result};
use std::ffi::{CStr, c_char, c_int, c_uint};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Nvidia,
    Amd,
}

/// How a thread is directed to a device.
pub enum Context {
    /// The primary context, which CUDA's runtime and libraries use too.
    Cuda(Function<unsafe extern "C" fn(Handle) -> Status>, Handle),
    Hip(Function<unsafe extern "C" fn(c_int) -> Status>, c_int),
}

/// `hipDeviceProp_t` of ROCm 6 and later, of which one member is of interest.
#[repr(C, align(8))]
struct HipProperties {
    before: [u8; 1160],
    gcn_arch_name: [u8; 256],
    after: [u8; 56],
}

impl Vendor {
    pub const ALL: [Vendor; 2] = [Vendor::Nvidia, Vendor::Amd];

    /// As `OMPCC_DEVICE` spells it.
    pub fn provider_name(self) -> &'static str {
        self.pick("cuda", "hip")
    }

    /// The vendor's GPUs, of which there is at least one, or why there are none.
    pub fn devices(self) -> Result<Vec<Box<dyn Backend>>> {
        crate::gpu::devices(self)
    }

    pub(crate) fn pick<T>(self, cuda: T, hip: T) -> T {
        match self {
            Vendor::Nvidia => cuda,
            Vendor::Amd => hip,
        }
    }

    pub(crate) fn library_names(self) -> &'static [&'static str] {
        self.pick(
            &["libcuda.so.1"],
            &[
                "libamdhip64.so",
                "libamdhip64.so.7",
                "libamdhip64.so.6",
                "/opt/rocm/lib/libamdhip64.so",
            ],
        )
    }

    pub(crate) fn multiprocessor_count_attribute(self) -> c_int {
        self.pick(16, 63)
    }

    pub(crate) fn pageable_memory_access_attribute(self) -> c_int {
        self.pick(88, 65)
    }

    /// Portable and mapped; for HIP also coherent, so that kernels' writes bypass the cache.
    pub(crate) fn pinned_memory_flags(self) -> c_uint {
        self.pick(0x3, 0x4000_0003)
    }
}

impl Driver {
    pub fn attribute(&self, device: c_int, attribute: c_int) -> Result<c_int> {
        // SAFETY: the one pointer is to a local.
        unsafe { call!(self, self.device_attribute, (attribute, device) => 0) }
    }

    pub fn architecture(&self, device: c_int) -> Result<String> {
        const COMPUTE_CAPABILITY: [c_int; 2] = [75, 76];
        if self.vendor == Vendor::Nvidia {
            let [major, minor] = COMPUTE_CAPABILITY.map(|part| self.attribute(device, part));
            return Ok(format!("sm_{}{}", major?, minor?));
        }
        let properties: Function<unsafe extern "C" fn(*mut HipProperties, c_int) -> Status> =
            self.find("hipGetDevicePropertiesR0600")?;
        let blank = HipProperties { before: [0; _], gcn_arch_name: [0; _], after: [0; _] };
        // SAFETY: the function's name fixes the size of the structure that it fills.
        let properties = unsafe { call!(self, properties, (device) => blank) }?;
        // Features follow the name, as in "gfx90a:sramecc+:xnack-".
        let name = text_before_nul(&properties.gcn_arch_name);
        Ok(name.split(':').next().unwrap_or_default().to_owned())
    }

    pub fn retain_context(&self, device: c_int) -> Result<Context> {
        if self.vendor == Vendor::Amd {
            return Ok(Context::Hip(self.find("hipSetDevice")?, device));
        }
        let retain: Function<unsafe extern "C" fn(*mut Handle, c_int) -> Status> =
            self.find("cuDevicePrimaryCtxRetain")?;
        // SAFETY: the one pointer is to a local.
        let context = unsafe { call!(self, retain, (device) => 0) }?;
        Ok(Context::Cuda(self.find("cuCtxSetCurrent")?, context))
    }

    pub fn make_current(&self, context: &Context) -> Result<()> {
        // SAFETY: a context is never released.
        unsafe {
            match context {
                Context::Cuda(set_current, context) => call!(self, set_current, (*context)),
                Context::Hip(set_device, device) => call!(self, set_device, (*device)),
            }
        }
    }

    pub fn describe(&self, status: Status) -> Result<String> {
        type Cuda = unsafe extern "C" fn(Status, *mut *const c_char) -> Status;
        type Hip = unsafe extern "C" fn(Status) -> *const c_char;
        let mut text = std::ptr::null();
        // SAFETY: both give a static string; CUDA gives null for a status that it does not know.
        let text = unsafe {
            match self.vendor {
                Vendor::Nvidia => {
                    (self.find::<Cuda>("cuGetErrorString")?.address)(status, &raw mut text);
                }
                Vendor::Amd => text = (self.find::<Hip>("hipGetErrorString")?.address)(status),
            }
            if text.is_null() { c"unknown error" } else { CStr::from_ptr(text) }
        };
        Ok(format!("{} (error {status})", text.to_string_lossy()))
    }
}

pub fn text_before_nul(buffer: &[u8]) -> String {
    let text = buffer.split(|byte| *byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(text).into_owned()
}

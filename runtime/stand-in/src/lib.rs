//! The simulator behind the interface of `libcuda.so.1`: driver calls go in, status codes come out.
//!
//! It is as strict as the real driver may be. A call needs a current context, a kernel's fault
//! sticks to its device, and work on a stream is not done until something waits for it.
//! `docs/simulator.md` lists the variables that it reads.
#![allow(unsafe_code, non_snake_case)]

/// Exports each function with the driver's calling convention, and logs its calls.
macro_rules! driver_calls {
    ($($(#[$comment:meta])* fn $name:ident($($parameter:tt: $ty:ty),* $(,)?) $body:block)*) => {$(
        $(#[$comment])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $ty),*) -> std::ffi::c_int {
            crate::log::call(stringify!($name));
            crate::status::of_call(|| $body)
        }
    )*};
}

mod devices;
mod gpu;
mod log;
mod memory;
mod modules;
mod status;
mod streams;

/// Where a call puts a result. The caller may pass null for one that it does not want.
#[repr(transparent)]
struct Out<T>(*mut T);

impl<T> Out<T> {
    fn set(self, value: T) -> status::Result {
        if !self.0.is_null() {
            // SAFETY: the driver's interface makes the caller pass a writable place.
            unsafe { self.0.write(value) };
        }
        Ok(())
    }
}

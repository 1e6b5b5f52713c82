//! A program built with `-ffast-math` flushes subnormals throughout its process, and any program may
//! change the rounding mode. Neither may reach a kernel. New threads inherit their parent's modes.
#![allow(unsafe_code)]

/// Larger than any platform's `fenv_t`.
type Saved = [u64; 8];

/// glibc's and musl's `FE_DFL_ENV`.
const DEFAULT: *const Saved = std::ptr::without_provenance(usize::MAX);

#[link(name = "m")]
unsafe extern "C" {
    fn fegetenv(environment: *mut Saved) -> i32;
    fn fesetenv(environment: *const Saved) -> i32;
}

/// Keeps the default modes on this thread until it is dropped.
pub struct DefaultFloatEnvironment(Saved);

impl DefaultFloatEnvironment {
    pub fn enter() -> Self {
        let mut saved = Saved::default();
        // SAFETY: the buffer is large enough, and Rust code expects the default modes.
        unsafe {
            fegetenv(&mut saved);
            fesetenv(DEFAULT);
        }
        Self(saved)
    }
}

impl Drop for DefaultFloatEnvironment {
    fn drop(&mut self) {
        // SAFETY: `fegetenv` filled the buffer.
        unsafe { fesetenv(&self.0) };
    }
}

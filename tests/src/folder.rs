//! A scratch folder for one test.

use crate::{Run, files_in};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Folder {
        Folder(TempDir::with_prefix("ompcc-test-").unwrap())
    }
}

impl Folder {
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Folder {
        let folder = Folder::default();
        folder.write(name, contents);
        folder
    }

    /// With a copy of the files in one of the repository's folders.
    pub fn copy_of(source: &str) -> Folder {
        let folder = Folder::default();
        for path in files_in(source) {
            fs::copy(&path, folder.root().join(path.file_name().unwrap())).unwrap();
        }
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The names of its entries, sorted.
    pub fn listing(&self) -> Vec<String> {
        let paths = files_in(self.root().to_str().unwrap()).into_iter();
        paths.map(|path| path.file_name().unwrap().display().to_string()).collect()
    }

    /// `ompcc` with these arguments, split at spaces.
    pub fn ompcc(&self, arguments: &str) -> Run {
        Run::ompcc(self.root()).words(arguments)
    }

    /// A line of `sh`, in which `ompcc` is the one under test.
    pub fn shell(&self, line: &str) -> Run {
        Run::new("sh", self.root()).words("-ec").arg(line)
    }

    /// One of its own programs, with the simulator standing in for the CUDA driver.
    pub fn on_stand_in(&self, program: &str) -> Run {
        let link = self.path("libcuda.so.1");
        if !link.exists() {
            std::os::unix::fs::symlink(
                crate::built("ompcc-stand-in", "libompcc_stand_in.so"),
                link,
            )
            .unwrap();
        }
        self.simulate(program).env("OMPCC_DEVICE", "cuda").env("LD_LIBRARY_PATH", self.root())
    }

    /// One of its own programs, with offloading disabled.
    pub fn on_host(&self, program: &str) -> Run {
        Run::new(self.path(program), self.root()).env("OMP_TARGET_OFFLOAD", "disabled")
    }

    /// One of its own programs, on the simulator.
    pub fn simulate(&self, program: &str) -> Run {
        Run::new(self.path(program), self.root())
            .env("OMPCC_DEVICE", "sim")
            .env("OMP_TARGET_OFFLOAD", "mandatory")
    }
}

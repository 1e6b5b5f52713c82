//! What the environment asks of the runtime. No other module reads a variable.

use crate::Result;
use ompcc_provider::Vendor;
use std::path::PathBuf;
use std::str::FromStr;

#[derive(Default)]
pub struct Settings {
    pub offload: Offload,
    pub provider: Option<Provider>,
    pub profile: Option<PathBuf>,
    pub simulator: SimulatorSettings,
    /// Bytes for the device's `malloc`.
    pub heap_bytes: Option<u64>,
}

/// `OMPCC_DEVICE`
#[derive(Clone, Copy)]
pub enum Provider {
    Gpu(Vendor),
    Simulator,
}

/// `OMP_TARGET_OFFLOAD`
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Offload {
    #[default]
    Default,
    Mandatory,
    Disabled,
}

#[derive(Default)]
pub struct SimulatorSettings {
    pub devices: u32,
    /// Which of the program's images to run.
    pub arch: Option<String>,
    /// Where the notes of a traced build go.
    pub trace: Option<PathBuf>,
    pub config: ompcc_sim::Config,
}

/// The internal control variables that a device starts with.
#[derive(Clone, Copy, Default)]
pub struct DeviceSettings {
    pub teams: Option<u32>,
    pub teams_thread_limit: Option<u32>,
    pub thread_limit: Option<u32>,
    pub threads: Option<u32>,
    pub stack_bytes: Option<u64>,
}

const MOST_SIMULATED_DEVICES: u32 = 16;
const POSITIVE: &str = "a positive number";
const SIZE: &str = "a size such as 512M";

impl Settings {
    pub fn from_environment() -> Result<Self> {
        let count = |text: &str| positive(text).filter(|count| *count <= MOST_SIMULATED_DEVICES);
        let config = ompcc_sim::Config {
            seed: read("OMPCC_SIM_SEED", "a number", parsed)?.unwrap_or(0),
            workers: read("OMPCC_SIM_THREADS", POSITIVE, positive)?.map(|count| count as usize),
            memory_bytes: read("OMPCC_SIM_MEMORY", SIZE, |text| size(text, 1))?,
            ..Default::default()
        };
        Ok(Settings {
            offload: read("OMP_TARGET_OFFLOAD", "mandatory, disabled or default", offload)?
                .unwrap_or_default(),
            provider: read("OMPCC_DEVICE", "cuda, hip or sim", provider)?,
            profile: path("OMPCC_PROFILE"),
            simulator: SimulatorSettings {
                devices: read("OMPCC_SIM_DEVICES", "a number from 1 to 16", count)?.unwrap_or(1),
                arch: read("OMPCC_SIM_ARCH", "an architecture", parsed)?,
                trace: path(ompcc_abi::trace::FILE_VARIABLE),
                config,
            },
            heap_bytes: read("OMPCC_HEAP_SIZE", SIZE, |text| size(text, 1))?,
        })
    }
}

impl DeviceSettings {
    pub fn from_environment(device: usize) -> Result<Self> {
        let first_of_list = |text: &str| positive(text.split(',').next()?.trim());
        Ok(DeviceSettings {
            teams: for_device("OMP_NUM_TEAMS", device, POSITIVE, positive)?,
            teams_thread_limit: for_device("OMP_TEAMS_THREAD_LIMIT", device, POSITIVE, positive)?,
            thread_limit: for_device("OMP_THREAD_LIMIT", device, POSITIVE, positive)?,
            threads: for_device("OMP_NUM_THREADS", device, POSITIVE, first_of_list)?,
            stack_bytes: for_device("OMP_STACKSIZE", device, SIZE, |text| size(text, 1 << 10))?,
        })
    }
}

/// A variable without a suffix is the host's alone (OpenMP 5.2, section 2.2).
fn for_device<T>(
    name: &str,
    device: usize,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    [format!("{name}_DEV_{device}"), format!("{name}_DEV"), format!("{name}_ALL")]
        .iter()
        .find_map(|name| read(name, expected, &parse).transpose())
        .transpose()
}

/// An empty variable counts as unset.
fn read<T>(name: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
    let value = std::env::var_os(name).unwrap_or_default();
    match value.to_string_lossy().trim() {
        "" => Ok(None),
        text => match parse(&text.to_ascii_lowercase()) {
            None => Err(format!("{name} is '{text}', but must be {expected}")),
            parsed => Ok(parsed),
        },
    }
}

fn path(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|path| !path.is_empty()).map(Into::into)
}

fn parsed<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

fn positive(text: &str) -> Option<u32> {
    parsed(text).filter(|number| (1..=i32::MAX as u32).contains(number))
}

fn provider(text: &str) -> Option<Provider> {
    let vendor = Vendor::ALL.into_iter().find(|vendor| vendor.provider_name() == text);
    vendor.map(Provider::Gpu).or((text == "sim").then_some(Provider::Simulator))
}

fn offload(text: &str) -> Option<Offload> {
    match text {
        "default" => Some(Offload::Default),
        "mandatory" => Some(Offload::Mandatory),
        "disabled" => Some(Offload::Disabled),
        _ => None,
    }
}

/// A size as `OMP_STACKSIZE` takes it: a number and perhaps B, K, M or G.
fn size(text: &str, default_unit: u64) -> Option<u64> {
    let digits = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    let (number, suffix) = text.split_at(digits);
    let unit = match suffix.trim() {
        "" => default_unit,
        "b" => 1,
        "k" => 1 << 10,
        "m" => 1 << 20,
        "g" => 1 << 30,
        _ => return None,
    };
    parsed::<u64>(number)?.checked_mul(unit).filter(|bytes| *bytes > 0)
}

#[cfg(test)]
mod tests {
    use super::size;

    #[test]
    fn sizes_take_a_unit() {
        assert_eq!(size("20", 1024), Some(20 << 10));
        assert_eq!(size("20 b", 1024), Some(20));
        assert_eq!(size("3g", 1), Some(3 << 30));
        for wrong in ["m", "0", "-1", "4t", "99999999999999g"] {
            assert_eq!(size(wrong, 1), None, "{wrong}");
        }
    }
}

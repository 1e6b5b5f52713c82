//! The options that shape device code. An object keeps them, since link lines seldom repeat them.

use clap::{Args, ValueEnum, value_parser};
use ompcc_abi::Arch;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

#[derive(Args, Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DeviceFlags {
    /// sm_75 to sm_120, gfx90a, gfx942, gfx1100 or native [default: sm_75, and for a program this machine's GPU]
    #[arg(long = "offload-arch", value_name = "ARCH", value_delimiter = ',')]
    pub targets: Vec<Target>,
    /// 0 keeps every helper and runtime call visible [default: 2]
    #[arg(short = 'O', value_name = "LEVEL")]
    pub level: Option<u8>,
    /// Force generic mode, for teaching and testing [default: auto]
    #[arg(long, value_name = "MODE")]
    pub exec_mode: Option<Mechanism>,
    /// Force the runtime's general state machine [default: auto]
    #[arg(long, value_name = "KIND")]
    pub state_machine: Option<Mechanism>,
    /// Records in the reduction buffer; also -fopenmp-cuda-teams-reduction-recs-num=N [default: 1024]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1 << 20))]
    pub reduction_records: Option<u32>,
    /// Run under the simulator's checker, from a build that keeps every access
    #[arg(long)]
    pub check: bool,
    /// Mark instructions with their source lines; also -g
    #[arg(long)]
    pub lines: bool,
    /// Whether the device library may trade accuracy for speed.
    #[arg(long, hide = true)]
    pub fast_math: bool,
    /// Whether reductions tell the simulator their values, for the page of `ompcc explain`.
    #[arg(skip)]
    pub trace: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    Arch(Arch),
    /// This machine's GPUs.
    Native,
    /// No GPU: every region runs on the host.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
pub enum Mechanism {
    Auto,
    Generic,
}

impl DeviceFlags {
    /// These flags, with whatever they leave open taken from the objects being linked.
    pub fn completed_by(&self, objects: &[&DeviceFlags]) -> DeviceFlags {
        let objects = || objects.iter();
        let inherited_targets = || objects().flat_map(|it| it.targets.clone()).collect();
        DeviceFlags {
            targets: if self.targets.is_empty() {
                inherited_targets()
            } else {
                self.targets.clone()
            },
            level: self.level.or(objects().map(|it| it.level()).max()),
            exec_mode: self.exec_mode.or(objects().find_map(|it| it.exec_mode)),
            state_machine: self.state_machine.or(objects().find_map(|it| it.state_machine)),
            reduction_records: self
                .reduction_records
                .or(objects().find_map(|it| it.reduction_records)),
            check: self.check || objects().any(|it| it.check),
            lines: self.lines || objects().any(|it| it.lines),
            // One file that wants accuracy is enough to keep it, as all share the library.
            fast_math: objects().all(|it| it.fast_math),
            trace: self.trace,
        }
    }

    pub fn level(&self) -> u8 {
        self.level.unwrap_or(2)
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Target, String> {
        // Code for the plain architecture also runs on `gfx90a:xnack+` and `sm_90a`.
        let name = text.split(':').next().unwrap_or(text);
        match name {
            "native" => Ok(Target::Native),
            "none" => Ok(Target::None),
            _ if name.starts_with("sm_") => {
                name.trim_end_matches(['a', 'f']).parse().map(Target::Arch)
            }
            _ => name.parse().map(Target::Arch),
        }
    }
}

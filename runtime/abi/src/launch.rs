//! Chooses a launch's grid, and what the launcher tells the device runtime.

use crate::manifest::{Kernel, TeamWidth};

/// A module that has a variable of this name wants a [`DeviceEnvironment`] written there when it is loaded.
pub const DEVICE_ENVIRONMENT: &str = "__omp_rtl_device_environment";

/// All zeros is valid, so a launcher may leave it alone.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DeviceEnvironment {
    pub device_num: i32,
    pub num_devices: i32,
    /// `nteams-var` and `teams-thread-limit-var`; 0 where unset.
    pub max_teams: i32,
    pub teams_thread_limit: i32,
}

/// What a construct and the `OMP_*` settings ask for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    pub num_teams: Option<u32>,
    pub thread_limit: Option<u32>,
    /// Of the outermost loop nest that teams share. Only a hint.
    pub trip_count: Option<u64>,
    /// The size of the arrays and sections that the construct reduces. Only a hint.
    pub reduced_bytes: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub warp_size: u32,
    pub multiprocessors: u32,
    /// How many of this kernel's threads one multiprocessor holds at once, in blocks of its preferred size.
    pub resident_threads: u32,
    pub heap_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub blocks: u32,
    pub threads_per_block: u32,
    /// The kernel's second parameter. 0 asks for as many teams as the grid holds.
    pub team_count: u32,
    /// The kernel's third parameter. 0 asks for as many threads as a block holds.
    pub thread_limit: u32,
}

pub fn plan(kernel: &Kernel, request: Request, capacity: Capacity) -> Grid {
    let planner = Planner { kernel, request, capacity };
    let thread_limit = request.thread_limit.unwrap_or(0);
    let team_size = planner.team_size();
    let (team_count, teams_per_block, threads_per_block) = match kernel.team_width {
        TeamWidth::Lane => {
            let teams = planner.team_count(1, planner.resident_threads());
            let threads = planner.lanes_per_block(teams);
            (teams, threads, threads)
        }
        TeamWidth::WarpOrBlock if planner.has_many_teams() => {
            let warps = kernel.preferred_threads / capacity.warp_size;
            let teams = planner.team_count(1, planner.resident_threads() / capacity.warp_size);
            (teams, warps, kernel.preferred_threads)
        }
        TeamWidth::WarpOrBlock | TeamWidth::Block => {
            let threads =
                (team_size + kernel.reserved_threads).next_multiple_of(kernel.threads_multiple);
            let per_team = if kernel.loop_spans_threads { team_size } else { 1 };
            (planner.team_count(per_team, planner.resident_blocks(threads)), 1, threads)
        }
    };
    let blocks = team_count.div_ceil(teams_per_block).min(kernel.max_blocks.unwrap_or(u32::MAX));
    let blocks = if kernel.uses_heap {
        blocks.min(planner.resident_blocks(threads_per_block))
    } else {
        blocks
    };
    Grid { blocks, threads_per_block, team_count, thread_limit }
}

struct Planner<'a> {
    kernel: &'a Kernel,
    request: Request,
    capacity: Capacity,
}

impl Planner<'_> {
    fn team_size(&self) -> u32 {
        let most = self.kernel.max_threads - self.kernel.reserved_threads;
        self.request
            .thread_limit
            .unwrap_or(self.kernel.preferred_threads)
            .min(most)
            .min(self.threads_with_heap())
            .max(1)
    }

    /// How many threads may have a private copy at once. Half the heap is left for rounding and for the program.
    fn threads_with_heap(&self) -> u32 {
        let bytes = if self.kernel.reduces_on_heap { self.request.reduced_bytes } else { 0 };
        saturate((self.capacity.heap_bytes / 4).checked_div(bytes).unwrap_or(u64::MAX)).max(1)
    }

    fn resident_threads(&self) -> u32 {
        // Threads that allocate share one heap, so fewer of them run at once.
        let most = if self.kernel.uses_heap { self.kernel.preferred_threads } else { u32::MAX };
        (self.capacity.multiprocessors * self.capacity.resident_threads.min(most))
            .min(self.threads_with_heap())
    }

    fn resident_blocks(&self, threads_per_block: u32) -> u32 {
        let threads = threads_per_block.max(2 * self.capacity.warp_size);
        (self.resident_threads() / threads).min(self.kernel.max_blocks.unwrap_or(u32::MAX)).max(1)
    }

    /// Enough teams to give each `per_team` steps of the loop, but no more than run at once.
    fn team_count(&self, per_team: u32, resident: u32) -> u32 {
        if !self.kernel.has_teams {
            return 1;
        }
        let recorded = self
            .kernel
            .max_blocks
            .map_or(u32::MAX, |blocks| blocks.saturating_mul(self.teams_per_full_block(resident)));
        let per_team = u64::from(per_team) * u64::from(self.kernel.iterations_per_step);
        let wanted =
            self.request.trip_count.map_or(resident, |trips| saturate(trips.div_ceil(per_team)));
        self.request.num_teams.unwrap_or(wanted.min(resident).min(recorded)).max(1)
    }

    fn teams_per_full_block(&self, resident_teams: u32) -> u32 {
        (resident_teams / (self.resident_threads() / self.kernel.preferred_threads).max(1)).max(1)
    }

    /// Small blocks spread a few one-lane teams over the multiprocessors.
    fn lanes_per_block(&self, teams: u32) -> u32 {
        let share =
            teams.div_ceil(self.capacity.multiprocessors).next_multiple_of(self.capacity.warp_size);
        share.min(teams).min(self.kernel.preferred_threads).min(self.threads_with_heap())
    }

    /// Warps win once there are enough of them to give every multiprocessor a few.
    fn has_many_teams(&self) -> bool {
        let teams = self.request.num_teams.map(u64::from).or(self.request.trip_count).unwrap_or(0);
        let whole_warps =
            self.request.thread_limit.is_none_or(|limit| limit >= self.capacity.warp_size);
        whole_warps && teams >= u64::from(8 * self.capacity.multiprocessors)
    }
}

fn saturate(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

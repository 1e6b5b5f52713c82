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

/// With at least this many for each multiprocessor, teams do better as warps than as blocks.
const MANY_TEAMS: u32 = 8;
/// For each multiprocessor, where teams share no loop. Such programs print a line, or fill an element, for each team.
const FEW_TEAMS: u32 = 3;

pub fn plan(kernel: &Kernel, request: Request, capacity: Capacity) -> Grid {
    let planner = Planner { kernel, request, capacity };
    let (team_count, threads_per_block, teams_per_block) = match kernel.team_width {
        TeamWidth::Lane => planner.narrow_teams(1),
        TeamWidth::WarpOrBlock if planner.has_many_teams() => {
            planner.narrow_teams(capacity.warp_size)
        }
        TeamWidth::WarpOrBlock | TeamWidth::Block => planner.block_teams(),
    };
    // Blocks start and end in any order, so only a small grid bounds what they hold of the heap.
    let most = if kernel.uses_heap {
        planner.resident_blocks(threads_per_block)
    } else {
        kernel.max_blocks
    };
    let blocks = team_count.div_ceil(teams_per_block).min(most);
    Grid { blocks, threads_per_block, team_count, thread_limit: request.thread_limit.unwrap_or(0) }
}

struct Planner<'a> {
    kernel: &'a Kernel,
    request: Request,
    capacity: Capacity,
}

/// The teams, the threads in a block, and the teams in a block.
type Shape = (u32, u32, u32);

impl Planner<'_> {
    fn block_teams(&self) -> Shape {
        let Kernel { max_threads, reserved_threads, preferred_threads, threads_multiple, .. } =
            *self.kernel;
        let is_free =
            self.request.num_teams.is_none() && threads_multiple > 1 && reserved_threads == 0;
        let threads_with_work =
            self.steps().filter(|_| self.kernel.teams_loop.is_some_and(|it| it.spans_threads));
        let default = threads_with_work
            .filter(|_| is_free)
            .map_or(preferred_threads, |threads| self.spread(threads));
        let team_size = self
            .request
            .thread_limit
            .unwrap_or(default)
            .min(max_threads - reserved_threads)
            .min(self.threads_with_heap())
            .max(1);
        let threads = (team_size + reserved_threads).next_multiple_of(threads_multiple);
        let wanted =
            threads_with_work.map_or(self.steps(), |threads| Some(threads.div_ceil(team_size)));
        let wanted = wanted.map(|teams| self.fewer_if_reducing(teams));
        (self.team_count(wanted, self.resident_blocks(threads)), threads, 1)
    }

    fn narrow_teams(&self, width: u32) -> Shape {
        let full = self.kernel.preferred_threads.min(self.threads_with_heap()).max(width);
        let teams = self.team_count(self.steps(), self.resident_blocks(full) * (full / width));
        let threads = if width == 1 {
            self.spread(teams).min(teams).min(full)
        } else {
            self.kernel.preferred_threads
        };
        let threads = threads.next_multiple_of(self.kernel.threads_multiple);
        (teams, threads, threads / width)
    }

    /// A thread's part in a reduction costs more than a step of its loop, so each takes two once all multiprocessors are busy.
    fn fewer_if_reducing(&self, teams: u32) -> u32 {
        let reduces = self.kernel.scratch_bytes > 0
            && self.kernel.teams_loop.is_some_and(|it| it.spans_threads);
        if reduces {
            teams.div_ceil(2).max(2 * self.capacity.multiprocessors).min(teams)
        } else {
            teams
        }
    }

    /// How many members the outermost loop can keep busy.
    fn steps(&self) -> Option<u32> {
        Some(saturate(
            self.request.trip_count?.div_ceil(self.kernel.teams_loop?.iterations_per_step.into()),
        ))
    }

    /// Without a clause: as many as have work, but no more than run at once.
    fn team_count(&self, wanted: Option<u32>, resident: u32) -> u32 {
        let without_loop =
            self.kernel.teams_loop.is_none().then_some(FEW_TEAMS * self.capacity.multiprocessors);
        let default = wanted.or(without_loop).unwrap_or(resident).min(resident);
        if self.kernel.has_teams { self.request.num_teams.unwrap_or(default).max(1) } else { 1 }
    }

    /// The block size that spreads a few threads over the multiprocessors.
    fn spread(&self, threads: u32) -> u32 {
        let share =
            threads.div_ceil(self.capacity.multiprocessors).clamp(1, self.kernel.preferred_threads);
        share.next_multiple_of(2 * self.capacity.warp_size).min(self.kernel.preferred_threads)
    }

    /// How many threads may have a private copy at once. Most of the heap is left for rounding and for the program.
    fn threads_with_heap(&self) -> u32 {
        let bytes = if self.kernel.reduces_on_heap { self.request.reduced_bytes } else { 0 };
        saturate((self.capacity.heap_bytes / 4).checked_div(bytes).unwrap_or(u64::MAX)).max(1)
    }

    fn resident_blocks(&self, threads_per_block: u32) -> u32 {
        let Capacity { multiprocessors, resident_threads, warp_size, .. } = self.capacity;
        // Threads that allocate share one heap, so fewer of them run at once.
        let each = if self.kernel.uses_heap {
            1
        } else {
            resident_threads / threads_per_block.max(2 * warp_size)
        };
        (multiprocessors * each.max(1))
            .min(self.threads_with_heap() / threads_per_block)
            .min(self.kernel.max_blocks)
            .max(1)
    }

    fn has_many_teams(&self) -> bool {
        let teams = self.request.num_teams.map(u64::from).or(self.request.trip_count).unwrap_or(0);
        let fits_a_warp =
            self.request.thread_limit.is_none_or(|limit| limit >= self.capacity.warp_size);
        fits_a_warp
            && !self.kernel.reduces_on_heap
            && teams >= u64::from(MANY_TEAMS * self.capacity.multiprocessors)
    }
}

fn saturate(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::{ExecMode, TeamsLoop};

    const GPU: Capacity = Capacity {
        warp_size: 32,
        multiprocessors: 100,
        resident_threads: 2048,
        heap_bytes: 1 << 27,
    };

    fn kernel(team_width: TeamWidth, spans_threads: bool) -> Kernel {
        Kernel {
            name: String::new(),
            file: String::new(),
            line: 1,
            exec_mode: ExecMode::Spmd,
            parameters: vec![],
            has_teams: true,
            team_width,
            min_threads: 32,
            max_threads: 256,
            threads_multiple: 32,
            preferred_threads: 256,
            reserved_threads: 0,
            max_blocks: 1024,
            teams_loop: Some(TeamsLoop { spans_threads, iterations_per_step: 1 }),
            scratch_bytes: 0,
            scratch_may_be_null: true,
            shared_bytes: 0,
            stack_bytes: None,
            uses_heap: false,
            reduces_on_heap: false,
            uses_printf: false,
        }
    }

    /// The blocks, their threads, and the teams.
    fn shape(kernel: &Kernel, trip_count: u64, num_teams: Option<u32>) -> [u32; 3] {
        let grid = plan(
            kernel,
            Request { trip_count: Some(trip_count), num_teams, ..Request::default() },
            GPU,
        );
        [grid.blocks, grid.threads_per_block, grid.team_count]
    }

    #[test]
    fn a_grid_follows_the_trip_count_until_the_gpu_is_full() {
        let combined = kernel(TeamWidth::Block, true);
        assert_eq!(shape(&combined, 0, None), [1, 64, 1]);
        assert_eq!(shape(&combined, 640, None), [10, 64, 10]);
        assert_eq!(shape(&combined, 1 << 40, None), [800, 256, 800]);
    }

    #[test]
    fn a_stated_team_count_is_kept_even_past_the_blocks_that_work() {
        assert_eq!(shape(&kernel(TeamWidth::Block, true), 10, Some(5000)), [1024, 256, 5000]);
    }

    #[test]
    fn teams_are_warps_only_when_they_are_many() {
        let rows = kernel(TeamWidth::WarpOrBlock, false);
        assert_eq!(shape(&rows, 799, None), [799, 256, 799]);
        assert_eq!(shape(&rows, 800, None), [100, 256, 800]);
    }
}

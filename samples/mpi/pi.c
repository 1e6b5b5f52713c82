// Several GPUs, or several machines: each MPI rank adds up its share of the strips on a device of
// its own, and MPI combines the sums.
//
//   OMPI_CC=ompcc mpicc pi.c -o pi
//   OMPCC_DEVICE=sim OMPCC_SIM_DEVICES=3 mpirun -n 3 ./pi
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

// The ranks on one machine take its devices in turn.
static int choose_device(void) {
  MPI_Comm machine;
  int rank_on_machine, devices = omp_get_num_devices();
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &rank_on_machine);
  MPI_Comm_free(&machine);
  return devices > 0 ? rank_on_machine % devices : omp_get_initial_device();
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  omp_set_default_device(choose_device());

  const long strips = 100000, first = strips * rank / ranks, end = strips * (rank + 1) / ranks;
  double share = 0, area;
  int device = -1;
#pragma omp target teams distribute parallel for reduction(+ : share) reduction(max : device)
  for (long i = first; i < end; i++) {
    double x = (i + 0.5) / strips;
    share += 4 / (1 + x * x) / strips;
    device = omp_get_device_num();
  }
  printf("rank %d used device %d\n", rank, device);

  MPI_Reduce(&share, &area, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("pi is about %.9f\n", area);
  MPI_Finalize();
}

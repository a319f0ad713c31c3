#pragma once

#include <mpi.h>

#include <exception>
#include <functional>
#include <string>
#include <vector>

namespace clabi::mpi::detail {

/// Throws SystemError for anything but MPI_SUCCESS.
void check(int status);

std::string host_name();

bool has_ended(MPI_Request& request, MPI_Status* status = MPI_STATUS_IGNORE);

/// MPI_Wait spins, and so takes a core from a device that may still be at work. This sleeps.
void await(MPI_Request& request);

/// A duplicate of an application's communicator, whose errors are exceptions.
class Communicator {
 public:
  explicit Communicator(MPI_Comm original);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  MPI_Comm handle() const { return handle_; }
  int rank() const { return rank_; }
  int size() const { return size_; }
  /// Among the ranks that share this one's memory.
  int rank_in_node() const { return rank_in_node_; }

  /// Returns if no rank has a `failure`, and otherwise throws the lowest rank's on all.
  void agree(const std::exception_ptr& failure) const;
  void together(const std::function<void()>& work) const;
  /// What `work` returned on each rank, if it threw on none.
  std::vector<std::string> gather(const std::function<std::string()>& work) const;
  /// Whether `holds` is true on any rank.
  bool any(bool holds) const { return least(holds ? 0 : 1) == 0; }
  /// The `text` of the rank `root`.
  std::string broadcast(std::string text, int root) const;

 private:
  int least(int value) const;

  MPI_Comm handle_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  int rank_in_node_ = 0;
};

}  // namespace clabi::mpi::detail

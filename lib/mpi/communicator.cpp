#include "mpi/communicator.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>
#include <thread>

#include "clabi/error.hpp"
#include "mpi/failure.hpp"
#include "support/message.hpp"

namespace clabi::mpi::detail {
namespace {

bool is_running() {
  int has_begun = 0;
  int is_over = 0;
  MPI_Initialized(&has_begun);
  MPI_Finalized(&is_over);
  return has_begun != 0 && is_over == 0;
}

}  // namespace

std::string host_name() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  check(MPI_Get_processor_name(name.data(), &length));
  return name.data();
}

void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw SystemError(clabi::detail::failure("mpi_failed", "MPI failed: {}", text.data()));
}

bool has_ended(MPI_Request& request, MPI_Status* status) {
  int flag = 0;
  check(MPI_Test(&request, &flag, status));
  // Open MPI takes in messages only after it has looked, so a second look saves a pause.
  if (flag == 0) check(MPI_Test(&request, &flag, status));
  return flag != 0;
}

void await(MPI_Request& request) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  while (!has_ended(request)) {
    std::this_thread::sleep_for(
        std::min<Clock::duration>((Clock::now() - start) / 8, std::chrono::milliseconds(1)));
  }
}

Communicator::Communicator(MPI_Comm original) {
  if (!is_running()) {
    throw InputError(clabi::detail::failure(
        "mpi_not_running", "MPI is not running; call MPI_Init before clabi::mpi::Ranks"));
  }
  int joins_two_groups = 0;
  if (original != MPI_COMM_NULL) check(MPI_Comm_test_inter(original, &joins_two_groups));
  if (original == MPI_COMM_NULL || joins_two_groups != 0) {
    throw InputError("clabi::mpi::Ranks needs an intracommunicator, such as MPI_COMM_WORLD");
  }
  check(MPI_Comm_dup(original, &handle_));
  check(MPI_Comm_set_errhandler(handle_, MPI_ERRORS_RETURN));
  check(MPI_Comm_rank(handle_, &rank_));
  check(MPI_Comm_size(handle_, &size_));
  MPI_Comm node = MPI_COMM_NULL;
  check(MPI_Comm_split_type(handle_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node));
  check(MPI_Comm_rank(node, &rank_in_node_));
  check(MPI_Comm_free(&node));
}

Communicator::~Communicator() {
  if (is_running()) MPI_Comm_free(&handle_);
}

int Communicator::least(int value) const {
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, handle_, &request));
  await(request);
  return value;
}

std::string Communicator::broadcast(std::string text, int root) const {
  MPI_Request request = MPI_REQUEST_NULL;
  auto length = static_cast<int>(text.size());
  check(MPI_Ibcast(&length, 1, MPI_INT, root, handle_, &request));
  await(request);
  text.resize(static_cast<std::size_t>(length));
  check(MPI_Ibcast(text.data(), length, MPI_CHAR, root, handle_, &request));
  await(request);
  return text;
}

void Communicator::agree(const std::exception_ptr& failure) const {
  const int culprit = least(failure ? rank_ : size_);
  if (culprit == size_) return;
  const std::string own = failure ? pack_failure(failure) : "";
  const std::string first = broadcast(own, culprit);
  // What fails everywhere alike, such as a bad option, has nothing to do with a rank.
  if (!any(own != first)) throw_failure(first, "");
  throw_failure(first, fmt::format("rank {} on {}: ", culprit, broadcast(host_name(), culprit)));
}

void Communicator::together(const std::function<void()>& work) const { agree(failure_of(work)); }

std::vector<std::string> Communicator::gather(const std::function<std::string()>& work) const {
  std::string own;
  together([&] { own = work(); });
  MPI_Request request = MPI_REQUEST_NULL;
  const auto length = static_cast<int>(own.size());
  std::vector<int> lengths(static_cast<std::size_t>(size_));
  check(MPI_Iallgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, handle_, &request));
  await(request);
  std::vector<int> starts(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
  std::string joined(static_cast<std::size_t>(starts.back()), '\0');
  check(MPI_Iallgatherv(own.data(), length, MPI_CHAR, joined.data(), lengths.data(), starts.data(),
                        MPI_CHAR, handle_, &request));
  await(request);
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < lengths.size(); ++i)
    texts.emplace_back(joined.begin() + starts[i], joined.begin() + starts[i + 1]);
  return texts;
}

}  // namespace clabi::mpi::detail

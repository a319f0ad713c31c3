#include "streamlines/solver_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "clabi/error.hpp"
#include "io/fields/selection.hpp"
#include "io/formats.hpp"
#include "io/series/read_series.hpp"
#include "support/message.hpp"
#include "support/platform/process.hpp"
#include "support/platform/program/child.hpp"
#include "support/platform/program/program.hpp"
#include "support/text.hpp"
#include "vtk-reader/messages.hpp"

namespace clabi::tools {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// Holds the converted files. There is at most one at a time.
class ConversionFolder {
 public:
  ConversionFolder() {
    const fs::path chosen = detail::path_in_variable("TMPDIR").value_or("");
    const fs::path parent = chosen.empty() ? fs::temp_directory_path() : fs::absolute(chosen);
    std::error_code cause;
    const std::scoped_lock lock(shared().mutex);
    const fs::path name = make_private_folder(parent, cause);
    if (cause) {
      throw SystemError(detail::phrase(
          "{}; set TMPDIR to a folder that exists and is writable",
          detail::system_failure("cannot make a folder in " + parent.string(), cause)));
    }
    shared().path = path_ = name;
  }
  ConversionFolder(const ConversionFolder&) = delete;
  ConversionFolder& operator=(const ConversionFolder&) = delete;
  ~ConversionFolder() {
    const std::scoped_lock lock(shared().mutex);
    remove();
  }

  const fs::path& path() const { return path_; }

  /// The lock is never released, so the main thread cannot go on to report the missing files.
  static void abandon() {
    shared().mutex.lock();
    remove();
  }

 private:
  struct Shared {
    std::mutex mutex;
    fs::path path;
  };

  static Shared& shared() {
    // It is never destroyed, since a signal may come while the process exits.
    static auto* const all = new Shared;
    return *all;
  }

  static void remove() {
    // The reader may still be adding files.
    std::error_code error;
    do {
      if (!shared().path.empty()) fs::remove_all(shared().path, error);
    } while (error == std::errc::directory_not_empty);
    shared().path.clear();
  }

  fs::path path_;
};

/// Files that one of VTK's readers takes together. Those that clabi reads itself have no format.
struct ReaderJob {
  std::string name() const {
    std::string names;
    for (const fs::path& file : files) names += (names.empty() ? "" : " and ") + file.string();
    return names;
  }

  const detail::Format* format;
  Paths files;
  fs::path output{};
};

std::vector<ReaderJob> jobs_for(const Paths& paths, const ReadOptions& options) {
  std::vector<ReaderJob> jobs;
  for (const fs::path& path : paths) {
    const detail::Format* format = detail::solver_format(path, options);
    if (format != nullptr && format->takes_all_files) return {{format, paths}};
    jobs.push_back({format, {path}});
  }
  return jobs;
}

fs::path find_vtk_reader(const ReaderJob& job) {
  // These are where it is installed, and where it is built.
  for (const char* folder : {CLABI_LIBEXEC_FOLDER, "../libexec/clabi", "."}) {
    fs::path program = this_program().parent_path() / folder / "clabi-vtk-reader";
    if (fs::exists(program)) return program;
  }
  throw InputError(detail::failure(
      "library_missing",
      "{}: it is {}, which needs VTK's readers, and clabi was built without them. Add them with "
      "'tools/quickstart readers' in clabi's source folder",
      job.name(), job.format->name));
}

void replace_in(Message& message, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = message.words.find(from, at)) != std::string::npos;
       at += to.size()) {
    message.words.replace(at, from.size(), to);
    for (Message::Mention& mention : message.mentions) {
      if (mention.place > at) mention.place = mention.place + to.size() - from.size();
    }
  }
}

Message with_users_names(Message message, const std::vector<ReaderJob>& jobs) {
  for (const ReaderJob& job : jobs) {
    if (job.output.empty()) continue;
    const std::string stem = fs::path(job.output).replace_extension().string();
    replace_in(message, job.output.string(), job.name());
    replace_in(message, stem + '-', job.name() + ", block ");
    // Some files are read through links.
    replace_in(message, stem + '/', (job.files.front().parent_path() / "").string());
    replace_in(message, stem, fs::path(job.files.front()).replace_extension().string());
  }
  return message;
}

/// Gives the times that the files have.
std::vector<double> convert(const ReaderJob& job, const ReadOptions& options) {
  const ConversionRequest request{
      std::string(job.format->vtk_reader), job.output,
      detail::selected_index(options, "time", std::numeric_limits<std::size_t>::max()), job.files};
  const ChildResult result = ask_child(find_vtk_reader(job), "", request.text(), HUGE_VAL);
  if (result.end == ChildResult::End::rejected) {
    throw InputError(detail::failure("vtk_reader_failed", "{}: cannot read it as {}: {}",
                                     job.name(), job.format->name, result.text));
  }
  if (result.end != ChildResult::End::answered) {
    throw InputError(detail::failure(
        "vtk_reader_failed",
        "{}: VTK's reader for {} failed: {}. The file is damaged, or has something that this VTK "
        "cannot read; if ParaView opens it, save it there as .vtm",
        job.name(), job.format->name, result.text));
  }
  const ConversionAnswer answer = ConversionAnswer::from(result.text);
  try {
    detail::selected_index(options, "time", std::max<std::size_t>(answer.times.size(), 1));
  } catch (const InputError& error) {
    throw InputError(detail::phrase("{}: {}", job.name(), error.message()));
  }
  for (const std::string& words : answer.warnings)
    detail::tell(options, detail::warning("vtk_warning", "VTK's reader warns: {}", words));
  if (request.time && !answer.times.empty()) {
    detail::tell(options, detail::note("time_selected", "time {} is at {:g}", *request.time,
                                       answer.times[*request.time]));
  } else if (answer.times.size() > 1) {
    detail::tell(options, detail::last_of_several(fmt::format("{:g}", answer.times.back()),
                                                  answer.times.size()));
  }
  return answer.times;
}

/// Gives the times that the solver's files have.
std::vector<double> convert_and_read(const Paths& paths, const ReadOptions& options,
                                     const FileWork& work) {
  std::vector<ReaderJob> jobs = jobs_for(paths, options);
  if (std::ranges::all_of(jobs, [](const ReaderJob& job) { return job.format == nullptr; })) {
    work(paths, options);
    return {};
  }
  const ConversionFolder folder;
  ReadOptions inner = options;
  inner.on_note = inner.on_warning = nullptr;
  inner.on_message = [&](const Message& said) {
    detail::tell(options, with_users_names(said, jobs));
  };
  // The field cannot stay in a file that is about to be removed.
  inner.memory_limit = std::numeric_limits<std::size_t>::max();
  try {
    Paths readable;
    std::vector<double> times;
    for (ReaderJob& job : jobs) {
      if (job.format != nullptr) {
        if (options.on_file) std::ranges::for_each(job.files, options.on_file);
        job.output = folder.path() / fmt::format("{:06}.vtm", readable.size());
        times = std::ranges::max(times, convert(job, inner), {}, std::ranges::size);
      }
      readable.push_back(job.format != nullptr ? job.output : job.files.front());
    }
    std::erase_if(inner.select,
                  [](const auto& entry) { return detail::lower_case(entry.first) == "time"; });
    work(readable, inner);
    return times;
  } catch (const InputError& error) {
    throw InputError(with_users_names(error.message(), jobs));
  }
}

detail::PartsReader reader_of_all_formats() {
  const auto times = [](const Paths& paths, const ReadOptions& options) {
    detail::SourceTimes found;
    const std::vector<double> solvers =
        convert_and_read(paths, options, [&](const Paths& readable, const ReadOptions& inner) {
          found = detail::own_reader().times(readable, inner);
        });
    return solvers.empty() ? found : detail::SourceTimes{"time", solvers.size(), solvers};
  };
  const auto field = [](const Paths& paths, const ReadOptions& options) {
    std::optional<VectorField> read;
    convert_and_read(paths, options, [&](const Paths& readable, const ReadOptions& inner) {
      read = read_parts(readable, inner);
    });
    return read.value();
  };
  return {times, field};
}

}  // namespace

void with_readable_files(const Paths& paths, const ReadOptions& options, const FileWork& work) {
  const auto one = detail::choose_snapshot(paths, options, reader_of_all_formats());
  convert_and_read(one.paths, one.options, work);
}

VectorField read_files(const Paths& paths, const ReadOptions& options) {
  const detail::PartsReader reader = reader_of_all_formats();
  const auto one = detail::choose_snapshot(paths, options, reader);
  return reader.field(one.paths, one.options);
}

FieldSeries read_series_of_files(const Paths& paths, const ReadOptions& options) {
  return detail::read_series(paths, options, reader_of_all_formats());
}

FileSummary summarize_files(const Paths& paths, const ReadOptions& options) {
  const detail::PartsReader reader = reader_of_all_formats();
  const auto one = detail::choose_snapshot(paths, options, reader);
  FileSummary summary;
  const std::vector<double> times = convert_and_read(
      one.paths, one.options, [&](const Paths& readable, const ReadOptions& inner) {
        summary = summarize_parts(readable, inner);
      });
  if (times.size() > 1) {
    summary.dimensions["time"] = times.size();
    summary.times = times;
  }
  if (one.paths != paths) {
    summary.times.clear();
    detail::add_times(summary, paths, options, reader);
  }
  return summary;
}

void abandon_converted_files() { ConversionFolder::abandon(); }

}  // namespace clabi::tools

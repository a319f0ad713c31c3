#pragma once

#include <array>
#include <optional>
#include <vector>

#include "io/fields/named_files.hpp"
#include "io/regions/stored_tiles.hpp"
#include "io/vtk/vtk_conventions.hpp"
#include "io/vtk/vtk_xml_data.hpp"
#include "io/vtk/xml_outline.hpp"

namespace clabi::detail {

/// The type of an array's numbers. Arrays of text and of bits have none.
std::optional<NumberType> xml_number_type(const XmlElement& array);

/// One VTK XML file: its elements, and the numbers of its arrays. It is not held open, since a
/// dataset may have more pieces than a process may have open files.
class VtkXmlFile {
 public:
  explicit VtkXmlFile(InputFile file);

  const std::filesystem::path& path() const { return origin_.path; }
  bool is_outside() const { return origin_.is_outside; }
  const XmlElement& root() const { return root_; }
  /// Such as "ImageData".
  std::string kind() const { return root_.attribute("type"); }
  /// The element of that name.
  const XmlElement& dataset() const;

  [[noreturn]] void fail(const XmlElement& element, const Message& cause) const;
  [[noreturn]] void fail(const XmlElement& element, std::string_view cause) const {
    fail(element, plain(cause));
  }
  /// Gives the element's place to an InputError from `work`.
  template <class Work>
  void locate_at(const XmlElement& element, const Work& work) const {
    try {
      work();
    } catch (const InputError& error) {
      fail(element, error.message());
    }
  }
  /// The numbers in an attribute, of which there must be `count`.
  std::vector<double> numbers(const XmlElement& element, const char* key, std::size_t count,
                              const char* fallback = "") const;
  Extent extent(const XmlElement& element, const char* key) const;
  /// A count in an attribute. A missing one is `fallback`.
  std::size_t count_in(const XmlElement& element, const char* key, const char* fallback = "") const;
  std::size_t components(const XmlElement& array) const;
  /// The time steps at which an array holds. One that names none holds at all of them.
  std::vector<std::int64_t> time_steps(const XmlElement& array) const;
  bool is_at_step(const XmlElement& array, std::optional<std::int64_t> step) const;

  /// The most numbers that a file of this size can hold.
  std::uint64_t capacity() const;
  /// False if the closing tag is missing, which VTK forgives.
  bool is_closed() const { return is_closed_; }
  /// Fails unless the array's header and the file's size agree with `count`.
  void check(const XmlElement& array, std::size_t count) const;
  void read(const XmlElement& array, std::size_t count, const NumberSink& sink) const;
  /// Its bytes lie in the file as they are.
  bool is_raw(const XmlElement& array) const;
  /// Checks as `check` does. Throws ReadOnlyWhole unless each number has a place that is known.
  StoredNumbers locate(const XmlElement& array, std::size_t count) const;
  /// The start of an array of strings.
  std::string text(const XmlElement& array) const;

 private:
  std::vector<std::int64_t> integers(const XmlElement& element, const char* key, std::size_t count,
                                     const char* fallback, std::int64_t limit) const;
  void read_encoding(InputFile& file);
  bool has_array_at(const XmlElement& element, std::uint64_t position) const;
  InputFile open_at(const XmlElement& array) const;
  VtkEncoding encoding_of(const XmlElement& array) const;
  ByteReader open_bytes(InputFile& file, const XmlElement& array, std::size_t count) const;

  NamedFile origin_;
  XmlElement root_;
  std::uint64_t size_;
  VtkEncoding encoding_;
  std::optional<std::uint64_t> appended_start_;
  bool is_closed_ = true;
};

}  // namespace clabi::detail

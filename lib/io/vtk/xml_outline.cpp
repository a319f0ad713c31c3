#include "io/vtk/xml_outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "clabi/error.hpp"
#include "io/bytes/libraries.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

#ifdef CLABI_HAS_EXPAT
#include <expat.h>
#endif

namespace clabi::detail {

std::string XmlElement::attribute(std::string_view key, std::string_view fallback) const {
  const auto found = attributes.find(key);
  return found == attributes.end() ? std::string(fallback) : found->second;
}

const XmlElement* XmlElement::child(std::string_view child_name) const {
  const auto found = std::ranges::find(children, child_name, &XmlElement::name);
  return found == children.end() ? nullptr : &*found;
}

#ifdef CLABI_HAS_EXPAT
namespace {

class OutlineReader {
 public:
  OutlineReader(InputFile& file, std::string_view last_tag)
      : file_(file), last_tag_(last_tag), start_(file.position()) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          static_cast<OutlineReader*>(self)->open(name, attributes);
        },
        [](void* self, const char*) { static_cast<OutlineReader*>(self)->close(); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int length) {
      static_cast<OutlineReader*>(self)->note_text({text, static_cast<std::size_t>(length)});
    });
    XML_SetStartDoctypeDeclHandler(
        parser_.get(), [](void* self, const char*, const char*, const char*, int has_subset) {
          if (has_subset != 0) static_cast<OutlineReader*>(self)->stop("it declares entities");
        });
  }

  XmlElement read() {
    constexpr std::uint64_t longest_tag = std::uint64_t{1} << 22U;
    std::vector<char> chunk;
    while (!stopped_ && file_.remaining() > 0) {
      chunk.resize(std::min<std::uint64_t>(file_.remaining(), 1U << 18U));
      file_.read(std::as_writable_bytes(std::span(chunk)));
      const auto status = XML_Parse(parser_.get(), chunk.data(), static_cast<int>(chunk.size()),
                                    file_.remaining() == 0 ? 1 : 0);
      if (status == XML_STATUS_ERROR && !stopped_) {
        fault_ = XML_ErrorString(XML_GetErrorCode(parser_.get()));
        break;
      }
      // Expat begins an unfinished tag again with each chunk.
      if (!stopped_ && file_.position() - place() > longest_tag) {
        fault_ = "a tag or comment is longer than 4 MiB";
        break;
      }
    }
    if (!fault_.empty() || open_.front().children.size() + open_.size() < 2) {
      throw InputError(failure("malformed_file", "{}, line {}: the XML is damaged or cut short: {}",
                               file_.name(), XML_GetCurrentLineNumber(parser_.get()), fault_));
    }
    while (open_.size() > 1) fold();
    return std::move(open_.front().children.front());
  }

 private:
  std::uint64_t place() const {
    return start_ + static_cast<std::uint64_t>(XML_GetCurrentByteIndex(parser_.get()));
  }

  void stop(const char* fault) {
    fault_ = fault;
    stopped_ = true;
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  void open(const char* name, const char** attributes) {
    constexpr std::size_t deepest = 64;
    constexpr std::size_t most_elements = 1000000;
    if (stopped_) return;
    XmlElement& element = open_.emplace_back(XmlElement{name});
    for (; *attributes != nullptr; attributes += 2)
      element.attributes[attributes[0]] = attributes[1];
    element.tag_end = place() + static_cast<std::uint64_t>(XML_GetCurrentByteCount(parser_.get()));
    if (open_.size() > deepest) stop("its elements are nested more than 64 deep");
    if (++elements_ > most_elements) stop("it has more than a million elements");
    if (!stopped_ && element.name == last_tag_) stop("");
  }

  void close() {
    if (!stopped_) fold();
  }

  void fold() {
    XmlElement element = std::move(open_.back());
    open_.pop_back();
    open_.back().children.push_back(std::move(element));
  }

  void note_text(std::string_view text) {
    if (!open_.back().text_start && !trimmed(text).empty()) open_.back().text_start = place();
  }

  InputFile& file_;
  std::string_view last_tag_;
  std::uint64_t start_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  /// The document, and the elements whose end is yet to come.
  std::vector<XmlElement> open_{XmlElement{}};
  std::string fault_;
  std::size_t elements_ = 0;
  bool stopped_ = false;
};

}  // namespace

XmlElement read_xml_outline(InputFile& file, std::string_view last_tag) {
  return OutlineReader(file, last_tag).read();
}

#else

XmlElement read_xml_outline(InputFile& file, std::string_view /*last_tag*/) {
  throw InputError(optional_expat.missing_for(file.name()));
}

#endif

}  // namespace clabi::detail

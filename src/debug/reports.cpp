#include "debug/reports.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include "debug/wording.h"

using namespace llvm;
using rl::debug::validUtf8;

// LLVM finds these by their arguments.
namespace raylathe {
namespace {

json::Object objectOf(const ShaderPlace& place) {
  return json::Object{{"stage", place.stage}, {"file", validUtf8(place.file)}, {"line", place.line}};
}

bool mapNumber(json::ObjectMapper& object, StringLiteral name, uint32_t& number) {
  uint64_t wide = 0;
  if (!object.map(name, wide)) return false;
  number = wide;
  return true;
}

bool mapPlace(json::ObjectMapper& object, ShaderPlace& place) {
  return object && object.map("stage", place.stage) && object.map("file", place.file) &&
         mapNumber(object, "line", place.line);
}

}  // namespace

static json::Value toJSON(const ChainLink& link) {  // NOLINT(misc-use-anonymous-namespace)
  json::Object object = objectOf(link.place);
  object["description"] = validUtf8(link.description);
  return object;
}

static bool fromJSON(const json::Value& value, ChainLink& link,  // NOLINT(misc-use-anonymous-namespace)
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return mapPlace(object, link.place) && object.map("description", link.description);
}

static json::Value toJSON(const Report& report) {  // NOLINT(misc-use-anonymous-namespace)
  json::Object object = objectOf(report.place);
  object["kind"] = report.kind;
  object["message"] = validUtf8(report.message);
  object["site"] = report.site;
  object["launchId"] = json::Array(report.launchId);
  object["chain"] = report.chain;
  object["count"] = report.count;
  return object;
}

static bool fromJSON(const json::Value& value, Report& report,  // NOLINT(misc-use-anonymous-namespace)
                     json::Path path) {
  json::ObjectMapper object(value, path);
  std::vector<uint64_t> id;
  if (!mapPlace(object, report.place) || !object.map("launchId", id) || id.size() != report.launchId.size())
    return false;
  std::ranges::copy(id, report.launchId.begin());
  return object.map("kind", report.kind) && object.map("message", report.message) &&
         mapNumber(object, "site", report.site) && object.map("chain", report.chain) &&
         object.map("count", report.count);
}

}  // namespace raylathe

namespace rl::debug {
namespace {

// Names come from a shader, and must not steer a terminal or start a line.
std::string printable(StringRef text) {
  std::string shown;
  for (char letter : text) {
    if (isASCII(letter) && !isPrint(letter))
      shown += "\\x" + toHex(uint8_t(letter), /*LowerCase=*/true);
    else
      shown += letter;
  }
  return shown;
}

std::string describe(const ShaderPlace& place) {
  std::string text = "the " + place.stage + " shader";
  return place.line ? formatv("{0} at {1}:{2}", text, printable(place.file), place.line) : text;
}

std::string describeOrigin(const Report& report) {
  if (report.place.stage.empty()) return report.kind;
  auto [x, y, z] = report.launchId;
  return formatv("{0} in {1}, launch ID ({2}, {3}, {4})", report.kind, describe(report.place), x, y, z);
}

}  // namespace

std::string describe(const Report& report) {
  std::string text = describeOrigin(report) + ": " + printable(report.message);
  for (const ChainLink& link : report.chain)
    text += "\n    from " + describe(link.place) + ", which " + link.description;
  return text;
}

std::string countOf(const Report& report) {
  return formatv("{0}{1} happened {2} times", report.kind,
                 report.place.stage.empty() ? "" : " in " + describe(report.place), report.count);
}

std::string documentOf(std::span<const Report> reports) {
  return formatv("{0:2}\n", json::Value(json::Object{{"reports", json::Array(reports)}}));
}

std::string toLogLine(const Report& report) { return formatv("{0}\n", json::Value(report)); }

bool Tally::add(const Report& report) {
  auto [index, isNew] = indices_.try_emplace({report.kind, report.site}, reports_.size());
  if (isNew)
    reports_.push_back(report);
  else
    reports_[index->second].count += report.count;
  return isNew;
}

void Tally::addLog(std::string_view log) {
  for (StringRef line : split(log, '\n')) {
    if (Expected<Report> report = json::parse<Report>(line))
      add(*report);
    else
      consumeError(report.takeError());
  }
}

}  // namespace rl::debug

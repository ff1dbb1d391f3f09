#include "dxil/fixture.h"

#include "dxil_support/containers.h"

namespace raylathe::test {
namespace {

constexpr uint32_t kResultsPerThread = 160;
constexpr std::string_view kClasses = "tubs";

constexpr const char* kTypes = R"(
%H = type { ptr }
%R.float = type { float, float, float, float, i32 }
%R.half = type { half, half, half, half, i32 }
%R.double = type { double, double, double, double, i32 }
%R.i16 = type { i16, i16, i16, i16, i32 }
%R.i32 = type { i32, i32, i32, i32, i32 }
%R.i64 = type { i64, i64, i64, i64, i32 }
%Two = type { i32, i32 }
%Four = type { i32, i32, i32, i32 }
%Carry = type { i32, i1 }
%Binding = type { i32, i32, i32, i8 }
)";

// Expands the abbreviations, line by line.
class Writer {
 public:
  explicit Writer(uint32_t firstResult) : results(firstResult) {}

  void write(const std::string& lines) {
    std::istringstream stream(lines);
    for (std::string line; std::getline(stream, line);) {
      std::string first, type, rest;
      std::getline(std::istringstream(line) >> first >> type, rest);
      if (first == "emit")
        emit(type, rest);
      else if (first == "emit4")
        emitFour(type, rest);
      else
        code += declared(line) + "\n";
    }
  }

  std::string code, declarations;
  uint32_t results;

 private:
  void emit(const std::string& type, const std::string& instruction) {
    std::string name = text("%result", results);
    std::string bits = type == "half" ? "i16" : type == "float" ? "i32" : type == "double" ? "i64" : type;
    write(text(name, " = ", instruction, "\n", name, ".bits = bitcast ", type, " ", name, " to ", bits, "\n",
               name, ".wide = ", bits == "i64" ? "bitcast " : "zext ", bits, " ", name, ".bits to i64\n",
               "call void @dx.rawBufferStore(i32 140, %H %u0, i32 %id, i32 ", 8 * results, ", i64 ", name,
               ".wide, i64 undef, i64 undef, i64 undef, i8 1, i32 8)"));
    ++results;
  }

  void emitFour(const std::string& type, const std::string& call) {
    std::string name = text("%four", results);
    write(text(name, " = call %R.", type, call));
    for (int i = 0; i < 4; ++i) emit(type, text("extractvalue %R.", type, " ", name, ", ", i));
  }

  // Each call gets a function of its own, whose types are the first words of its operands.
  std::string declared(std::string line) {
    size_t name = line.find("@dx.");
    if (name == std::string::npos || line.find("call ") > name) return line;
    size_t result = line.find("call ") + 5, open = line.find('(', name);
    std::string function = text("@dx.op.", line.substr(name + 4, open - name - 4), ".", calls_++);
    std::string types;
    for (size_t at = open + 1, depth = 0; line[at] != ')'; ++at) {
      depth += (line[at] == '{') - (line[at] == '}');
      if (at == open + 1 || (depth == 0 && line[at] == ','))
        types += line.substr(at, line.find(' ', at + 2) - at);
    }
    declarations += text("declare ", line.substr(result, name - result), function, "(", types, ")\n");
    return line.replace(name, open - name, function);
  }

  uint32_t calls_ = 0;
};

std::string recordOf(const Slot& slot) {
  std::string number = slot.place.substr(1);
  std::string start =
      text("!{i32 ", number, ", ptr undef, !\"\", i32 0, i32 ", number, ", i32 ", slot.count, ", i32 ");
  if (slot.shape == kConstants || slot.shape == kSampler) return text(start, slot.detail, ", null}");
  return text(start, slot.shape,
              slot.place[0] == 't' ? ", i32 0" : text(", i1 0, i1 ", slot.hasCounter, ", i1 0"), ", !{i32 ",
              slot.shape == kStructured, ", i32 ", slot.detail, "}}");
}

std::string listOf(const std::vector<Slot>& slots, char letter) {
  std::string list;
  for (const Slot& slot : slots)
    if (slot.place[0] == letter) list += (list.empty() ? "" : ", ") + recordOf(slot);
  return "!{" + list + "}";
}

Writer codeOf(const Module& module, const std::vector<Slot>& slots) {
  Writer writer(module.firstResult);
  writer.write(module.kind != kCompute   ? "%id = call i32 @dx.dispatchRaysIndex(i32 145, i8 0)"
               : module.workgroup[1] > 1 ? "%id = call i32 @dx.flattenedThreadIdInGroup(i32 96)"
                                         : "%id = call i32 @dx.threadId(i32 93, i32 0)");
  for (const Slot& slot : slots)
    writer.write(text("%", slot.place, " = call %H @dx.createHandle(i32 57, i8 ",
                      kClasses.find(slot.place[0]), ", i32 ", slot.place.substr(1), ", i32 ",
                      slot.place.substr(1), ", i1 false)"));
  writer.write(module.body + "\nret void\n}\n" + module.globals);
  return writer;
}

}  // namespace

Result<Shader> Module::read() const {
  std::vector<Slot> all = slots;
  all.push_back({"u0", kStructured, 8 * kResultsPerThread});
  Writer writer = codeOf(*this, all);
  bool isHit = kind == kAnyHit || kind == kClosestHit;
  return Shader::fromDxil(rl::test::packDxil(
      text(kTypes, types, writer.declarations, "define void @main(", kind >= kAnyHit ? "ptr %payload" : "",
           isHit ? ", ptr %attributes" : "", ") ", attributes, " {\nstart:\n", writer.code,
           "!dx.shaderModel = !{!100}\n!dx.resources = !{!101}\n!dx.entryPoints = !{!102}\n!100 = !{!\"",
           kind == kCompute ? "cs" : "lib", "\", i32 6, i32 ", minorModel, "}\n!101 = !{", listOf(all, 't'),
           ", ", listOf(all, 'u'), ", ", listOf(all, 'b'), ", ", listOf(all, 's'),
           "}\n!102 = !{ptr @main, !\"main\", null, !101, !{i32 0, i64 ", hasNative16Bits << 23,
           ", i32 8, i32 ", kind, ", i32 4, !{i32 ", workgroup[0], ", i32 ", workgroup[1],
           ", i32 1}, i32 6, i32 8, i32 7, i32 8", properties, "}}\n")));
}

std::vector<Row> Translation::run(const Program& program, const Extent& size, size_t count,
                                  Arguments arguments) const {
  std::vector<Row> rows(size.sides[0] * size.sides[1]);
  Buffer results = words(2 * kResultsPerThread * rows.size());
  arguments["u0"] = results;
  program.launch(size, arguments).value();
  Row all = results.read<uint64_t>().value();
  for (auto start = all.begin(); Row& row : rows) {
    row.assign(start, start + count);
    start += kResultsPerThread;
  }
  return rows;
}

std::vector<Row> Translation::run(const Module& module, const Extent& size, Arguments arguments) const {
  uint32_t count = codeOf(module, {}).results;
  EXPECT_LE(count, kResultsPerThread);
  return run(Program::create(device, module.read().value()).value(), size, count, std::move(arguments));
}

INSTANTIATE_TEST_SUITE_P(Dxil, Translation, testing::Values("host", "scalar"),
                         [](const auto& info) { return std::string(info.param); });

}  // namespace raylathe::test

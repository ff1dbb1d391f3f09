#include "dxil_binding/fixture.h"

namespace raylathe::test {
namespace {

constexpr const char* kDeclarations = R"(
%dx.types.Handle = type { ptr }
%dx.types.CBufRet.i32 = type { i32, i32, i32, i32 }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.ResourceProperties = type { i32, i32 }
%Payload = type { [4 x i32] }
%Attributes = type { <2 x float> }
declare i32 @dx.op.threadId.i32(i32, i32)
declare i32 @dx.op.dispatchRaysIndex.i32(i32, i8)
declare %dx.types.Handle @dx.op.createHandleFromHeap(i32, i32, i1, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32, %dx.types.Handle, i32)
declare %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32, %dx.types.Handle, i32, i32, i8, i32)
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)
declare void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8, i32)
declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float,
                                                    float, i32, i32, i32, float)
declare void @dx.op.traceRay.Payload(i32, %dx.types.Handle, i32, i32, i32, i32, i32, float, float, float, float,
                                     float, float, float, float, ptr)
declare void @dx.op.callShader.Payload(i32, i32, ptr)
declare i1 @dx.op.reportHit.Attributes(i32, float, i32, ptr)
)";

std::string join(const auto&... parts) { return (std::ostringstream() << ... << parts).str(); }

std::string quote(const std::string& name) {
  return "\"" + (name.starts_with('\1') ? "\\01" + name.substr(1) : name) + "\"";
}

std::string typeOf(const Declared& resource) { return "%" + quote(resource.typeName); }

std::string variableTypeOf(const Declared& resource) {
  return resource.count == 1 ? typeOf(resource) : join("[", resource.count, " x ", typeOf(resource), "]");
}

std::string handle(const std::string& result, const Declared& resource, const std::string& address) {
  return join(result, ".value = load ", typeOf(resource), ", ptr ", address, "\n", result,
              " = call %dx.types.Handle @dx.op.createHandleForLib.", resource.name, "(i32 160, ",
              typeOf(resource), " ", result, ".value)\n");
}

std::string recordOf(const Declared& resource, size_t id, bool keepsName) {
  std::string start =
      join("!{i32 ", id, ", ptr @", resource.name, ", !", quote(keepsName ? resource.name : ""), ", i32 ",
           resource.place.space, ", i32 ", int32_t(resource.place.number), ", i32 ",
           resource.count ? int32_t(resource.count) : -1, ", i32 ");
  if (resource.shape == Shape::Constants) return join(start, resource.size, ", null}");
  if (resource.shape == Shape::Sampler) return join(start, "0, null}");
  std::string tags = resource.shape == Shape::Structured ? join("!{i32 1, i32 ", resource.size, "}")
                     : resource.shape == Shape::Texture  ? "!{i32 0, i32 9}"
                     : resource.shape == Shape::Typed    ? "!{i32 0, i32 5}"
                                                         : "null";
  if (resource.place.kind == RegisterClass::ShaderResource)
    return join(start, int(resource.shape), ", i32 0, ", tags, "}");
  return join(start, int(resource.shape), ", i1 0, i1 ", resource.hasCounter, ", i1 0, ", tags, "}");
}

std::string resourceLists(const Source& source) {
  std::string lists;
  for (int kind = 0; kind <= int(RegisterClass::Sampler); ++kind) {
    std::string list;
    for (size_t id = 0; const Declared& resource : source.resources)
      if (resource.place.kind == RegisterClass(kind))
        list += (list.empty() ? "" : ", ") + recordOf(resource, id++, source.keepsNames);
    lists += join(kind ? ", " : "", list.empty() ? "null" : "!{" + list + "}");
  }
  return "!{" + lists + "}";
}

bool takesAttributes(Kind kind) { return kind == Kind::AnyHit || kind == Kind::ClosestHit; }
bool takesPayload(Kind kind) { return kind >= Kind::AnyHit; }

RuntimeTables::Function describe(const Function& function) {
  return {mangled(function.name), uint32_t(function.kind),
          takesPayload(function.kind) ? 4 * kPayloadWords : 0, takesAttributes(function.kind) ? 8u : 0};
}

std::string define(const Function& function, std::span<const Declared> resources) {
  std::string text = join("define void @", quote(mangled(function.name)), "(",
                          takesPayload(function.kind) ? "ptr %payload" : "",
                          takesAttributes(function.kind) ? ", ptr %attributes" : "", ") {\n");
  if (function.kind == Kind::RayGeneration)
    text += "%payload = alloca %Payload\nstore <4 x i32> zeroinitializer, ptr %payload, align 4\n";
  text += function.kind == Kind::Compute ? "%id = call i32 @dx.op.threadId.i32(i32 93, i32 0)\n"
                                         : "%id = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 0)\n";
  for (const Declared& resource : resources)
    if (function.body.find("Handle %" + resource.name + ",") != std::string::npos)
      text += handle("%" + resource.name, resource, "@" + resource.name);
  return text + function.body + "ret void\n}\n";
}

std::string entryOf(const Function& function) {
  auto [name, kind, payloadSize, attributeSize] = describe(function);
  return join("!{ptr @", quote(name), ", !", quote(name), ", null, null, !{i32 8, i32 ", kind,
              function.kind == Kind::Compute ? ", i32 4, !{i32 1, i32 1, i32 1}" : "",
              payloadSize ? join(", i32 6, i32 ", payloadSize) : "",
              attributeSize ? join(", i32 7, i32 ", attributeSize) : "", "}}");
}

std::string first(const std::string& result, const char* type, const std::string& call, uint32_t index = 0) {
  return join(result, ".all = call %dx.types.", type, " ", call, "\n", result, " = extractvalue %dx.types.",
              type, " ", result, ".all, ", index, "\n");
}

}  // namespace

Declared constants(const std::string& name, Register place, uint32_t rows) {
  return {name, place,     Shape::Constants,
          1,    16 * rows, rows == 1 ? "<4 x i32>" : join("[", rows, " x <4 x i32>]")};
}

std::string mangled(const std::string& name) {
  return name.starts_with('\1') ? name : "\1?" + name + "@@YAXXZ";
}

std::string Source::text() const {
  std::string text = kDeclarations;
  for (const Declared& resource : resources)
    text +=
        join(typeOf(resource), " = type { ", resource.fields, " }\n@", resource.name, " = external constant ",
             variableTypeOf(resource), "\ndeclare %dx.types.Handle @dx.op.createHandleForLib.", resource.name,
             "(i32, ", typeOf(resource), ")\n");
  std::string entries = "!2";
  for (size_t index = 3; const Function& function : functions) {
    text += join(define(function, resources), "!", index, " = ", entryOf(function), "\n");
    entries += join(", !", index++);
  }
  return join(text, more, "\n!dx.shaderModel = !{!0}\n!dx.resources = !{!1}\n!dx.entryPoints = !{", entries,
              "}\n!0 = !{!\"lib\", i32 6, i32 6}\n!1 = ", resourceLists(*this),
              "\n!2 = !{null, !\"\", null, !1, null}\n");
}

std::string Source::pack(RuntimeTables tables, std::vector<rl::test::Part> others) const {
  if (tables.functions.empty())
    for (const Function& function : functions) tables.functions.push_back(describe(function));
  others.push_back(rl::test::runtimeDataPart(tables));
  return packDxil(text(), std::move(others));
}

std::string element(const std::string& result, const Declared& array, const std::string& index) {
  return join(result, ".address = getelementptr ", variableTypeOf(array), ", ptr @", array.name,
              ", i32 0, i32 ", index, "\n", handle(result, array, result + ".address"));
}

std::string fromHeap(const std::string& result, Shape shape, const std::string& index, bool hasCounter) {
  constexpr uint32_t kWritableWithCounter = 1 << 12 | 1 << 15, kOneUint = 0x105, kFourFloats = 0x409;
  uint32_t detail = shape == Shape::Structured  ? 4
                    : shape == Shape::Constants ? 16
                    : shape == Shape::Typed     ? kOneUint
                    : shape == Shape::Texture   ? kFourFloats
                                                : 0;
  return join(result, ".plain = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 ", index,
              ", i1 ", shape == Shape::Sampler, ", i1 1)\n", result,
              " = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle ", result,
              ".plain, %dx.types.ResourceProperties { i32 ",
              uint32_t(shape) | (hasCounter ? kWritableWithCounter : 0), ", i32 ", detail, " })\n");
}

std::string word(const std::string& result, const std::string& buffer, const std::string& row,
                 uint32_t column) {
  return first(result, "CBufRet.i32",
               join("@dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle ", buffer, ", i32 ", row, ")"),
               column);
}

std::string load(const std::string& result, const std::string& buffer, const std::string& index) {
  return first(result, "ResRet.i32",
               join("@dx.op.rawBufferLoad.i32(i32 139, %dx.types.Handle ", buffer, ", i32 ", index,
                    ", i32 0, i8 1, i32 4)"));
}

std::string loadTyped(const std::string& result, const std::string& buffer, const std::string& index) {
  return first(
      result, "ResRet.i32",
      join("@dx.op.bufferLoad.i32(i32 68, %dx.types.Handle ", buffer, ", i32 ", index, ", i32 undef)"));
}

std::string store(const std::string& buffer, const std::string& index, const std::string& value) {
  return join("call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle ", buffer, ", i32 ", index,
              ", i32 0, i32 ", value, ", i32 undef, i32 undef, i32 undef, i8 1, i32 4)\n");
}

std::string increment(const std::string& result, const std::string& buffer) {
  return join(result, " = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle ", buffer,
              ", i8 1)\n");
}

std::string sample(const std::string& result, const std::string& texture, const std::string& sampler,
                   const std::string& x) {
  return join(first(result + ".red", "ResRet.f32",
                    join("@dx.op.sampleLevel.f32(i32 62, %dx.types.Handle ", texture, ", %dx.types.Handle ",
                         sampler, ", float ", x,
                         ", float 0.5, float undef, float undef, i32 0, i32 0, i32 undef, float 0.0)")),
              result, " = fptoui float ", result, ".red to i32\n");
}

std::string setPayload(uint32_t index, const std::string& value) {
  return join("%set", index, " = getelementptr %Payload, ptr %payload, i32 0, i32 0, i32 ", index,
              "\nstore i32 ", value, ", ptr %set", index, "\n");
}

std::string trace(const std::string& scene, const std::string& missIndex) {
  return join("%left = uitofp i32 %id to float\n%x = fadd float %left, 0.5\n",
              "call void @dx.op.traceRay.Payload(i32 157, %dx.types.Handle ", scene,
              ", i32 0, i32 255, i32 0, i32 1, i32 ", missIndex,
              ", float %x, float 0.25, float 1.0, float 0.0, float 0.0, float 0.0, float -1.0, float 8.0, ",
              "ptr %payload)\n");
}

std::string storePayload(const std::string& buffer) {
  std::string text = join("%start = mul i32 %id, ", kPayloadWords, "\n");
  for (uint32_t i = 0; i < kPayloadWords; ++i)
    text += join("%get", i, " = getelementptr %Payload, ptr %payload, i32 0, i32 0, i32 ", i, "\n%got", i,
                 " = load i32, ptr %get", i, "\n%at", i, " = add i32 %start, ", i, "\n",
                 store(buffer, join("%at", i), join("%got", i)));
  return text;
}

}  // namespace raylathe::test

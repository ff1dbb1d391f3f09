#include "files/exr.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <cstring>

namespace rl::tool {
namespace {

constexpr const char* kNames[] = {"R", "G", "B", "A"};
constexpr size_t kTexelSize = std::size(kNames) * sizeof(float);

void repeatRed(std::string& texels) {
  for (size_t start = 0; start < texels.size(); start += kTexelSize)
    for (size_t channel : {1, 2})
      std::memcpy(&texels[start + channel * sizeof(float)], &texels[start], sizeof(float));
}

Result<Array> read(Imf::InputFile& file) {
  const Imath::Box2i window = file.header().dataWindow();
  const uint64_t width = window.size().x + 1, height = window.size().y + 1;
  RL_TRY(checkSides(width, height));
  const Imf::ChannelList& channels = file.header().channels();
  size_t channelCount = 0;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) ++channelCount;
  const bool isSingle = channelCount == 1;
  for (const char* name : std::span(kNames, Picture::kChannels))
    if (!isSingle && !channels.findChannel(name)) return unsupported("it has no channel named ", name);

  Array texels{{raylathe::DataType::Kind::Float, sizeof(float)},
               {1, height, width, std::size(kNames)},
               std::string(height * width * kTexelSize, 0)};
  Imf::FrameBuffer frame;
  for (size_t i = 0; i < std::size(kNames); ++i) {
    constexpr double kIfMissing = 1;
    const Imf::Slice slice = Imf::Slice::Make(Imf::FLOAT, &texels.bytes[i * sizeof(float)], window,
                                              kTexelSize, kTexelSize * width, 1, 1, kIfMissing);
    // No file has a channel with these names.
    frame.insert(!isSingle ? kNames[i]
                 : i == 0  ? channels.begin().name()
                           : "none " + std::to_string(i),
                 slice);
  }
  file.setFrameBuffer(frame);
  file.readPixels(window.min.y, window.max.y);
  if (isSingle) repeatRed(texels.bytes);
  return texels;
}

}  // namespace

Result<Array> decodeExr(const std::string& file) try {
  Imf::StdISStream stream;
  stream.str(file);
  Imf::InputFile input(stream);
  return read(input);
} catch (const Iex::BaseExc& error) {
  constexpr std::string_view kStreamsName = "\"(string)\". ";
  std::string_view cause = error.what();
  if (const size_t name = cause.rfind(kStreamsName); name != cause.npos)
    cause.remove_prefix(name + kStreamsName.size());
  return invalidInput("not a readable image (", cause, ")");
}

Result<std::string> encodeExr(const Picture& picture) try {
  const auto [width, height] = picture.size;
  Imf::Header header(width, height);
  header.compression() = Imf::PIZ_COMPRESSION;  // lossless, and on noise both smaller and quicker than ZIP
  Imf::FrameBuffer frame;
  for (size_t i = 0; i < Picture::kChannels; ++i) {
    header.channels().insert(kNames[i], Imf::Channel(Imf::FLOAT));
    frame.insert(kNames[i], Imf::Slice::Make(Imf::FLOAT, &picture.values[i], header.dataWindow(),
                                             Picture::kChannels * sizeof(float)));
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(frame);
    file.writePixels(int(height));
  }
  return stream.str();
} catch (const Iex::BaseExc& error) {
  return makeError(ErrorKind::Internal, "cannot encode the picture as OpenEXR: ", error.what());
}

}  // namespace rl::tool

// GLSL.std.450, vectors and matrices.
#include <cmath>
#include <numbers>
#include <valarray>

#include "execution/execution.h"

namespace rl::test {
namespace {

using Values = std::vector<double>;
using Vector = std::valarray<double>;

// Each invocation's own numbers between -1 and 1.
constexpr const char* kNumbers = R"(
  float number(uint n) { return float(hash(64 * id + n) >> 16) / 32768 - 1; }
  vec4 numbers(uint n) { return vec4(number(n), number(n + 1), number(n + 2), number(n + 3)); }
  mat4 matrix(uint n) { return mat4(numbers(n), numbers(n + 4), numbers(n + 8), numbers(n + 12)) + mat4(4); }
  #define EMIT_COLUMNS(m) for (int c = 0; c < (m).length(); ++c) emit((m)[c]);
)";

Vector numbers(uint32_t id, uint32_t first, size_t count) {
  Vector values(count);
  for (uint32_t i = 0; i < count; ++i) values[i] = (hash(64 * id + first + i) >> 16) / 32768.0 - 1;
  return values;
}

double dot(const Vector& a, const Vector& b) { return (a * b).sum(); }

Values join(std::initializer_list<Vector> parts) {
  Values all;
  for (const Vector& part : parts) all.insert(all.end(), begin(part), end(part));
  return all;
}

// Column after column.
struct Matrix {
  Matrix(size_t columns, size_t rows, const std::function<double(size_t column, size_t row)>& element)
      : columns(columns), rows(rows), values(columns * rows) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = element(i / rows, i % rows);
  }

  double at(size_t column, size_t row) const { return values[column * rows + row]; }

  Matrix operator*(const Matrix& right) const {
    return {right.columns, rows, [&](size_t column, size_t row) {
              return dot(values[std::slice(row, columns, rows)],
                         right.values[std::slice(column * columns, columns, 1)]);
            }};
  }

  // By Gaussian elimination, for a dominant diagonal.
  double determinant() const {
    if (rows == 1) return at(0, 0);
    Matrix rest(rows - 1, rows - 1, [&](size_t c, size_t r) {
      return at(c + 1, r + 1) - at(0, r + 1) * at(c + 1, 0) / at(0, 0);
    });
    return at(0, 0) * rest.determinant();
  }

  size_t columns, rows;
  Vector values;
};

Matrix matrix(uint32_t id, uint32_t first, size_t columns, size_t rows) {
  return {columns, rows,
          [&](size_t c, size_t r) { return numbers(id, first, 16)[4 * c + r] + (c == r ? 4 : 0); }};
}

using Functions = Execution;
RL_ON_EACH_TARGET(Functions);

TEST_P(Functions, Transcendental) {
  auto emitted = run(kNumbers + std::string(R"(void main() {
    float x = number(0), y = number(1), big = 3 + 2 * y;
    emit(vec4(sin(1000 * floor(9 * x)), cos(8 * x), tan(x), asin(x)));
    emit(vec4(acos(x), atan(8 * x), atan(y, x), sinh(4 * x)));
    emit(vec4(cosh(4 * x), tanh(4 * x), asinh(4 * x), acosh(big)));
    emit(vec4(atanh(x / 2), exp(4 * x), exp2(8 * x), log(big)));
    emit(vec4(log2(big), pow(big, 4 * x), inversesqrt(big), radians(90 * x)));
    emit(degrees(x));
    emit(pow(vec4(big / 5), vec4(1, 5, 16, 2.5)));
    emit(float(isnan(pow(-big, 2))));
    emit(float(floatBitsToUint(pow(-big * 0, 3))));
  })"));
  expectEachNear(emitted, 2e-6, [](uint32_t id) {
    double x = numbers(id, 0, 1)[0], y = numbers(id, 1, 1)[0], big = 3 + 2 * y, pi = std::numbers::pi;
    return Values{sin(1000 * floor(9 * x)),
                  cos(8 * x),
                  tan(x),
                  asin(x),
                  acos(x),
                  atan(8 * x),
                  atan2(y, x),
                  sinh(4 * x),
                  cosh(4 * x),
                  tanh(4 * x),
                  asinh(4 * x),
                  acosh(big),
                  atanh(x / 2),
                  exp(4 * x),
                  exp2(8 * x),
                  log(big),
                  log2(big),
                  pow(big, 4 * x),
                  1 / sqrt(big),
                  x * pi / 2,
                  x * 180 / pi,
                  big / 5,
                  pow(big / 5, 5),
                  pow(big / 5, 16),
                  pow(big / 5, 2.5),
                  1,
                  0};
  });
}

TEST_P(Functions, Common) {
  auto emitted = run(kNumbers + std::string(R"(void main() {
    float x = 8 * number(0), y = number(1), whole;
    int exponent;
    emit(vec4(mix(x, 2, y), smoothstep(-4, 4, x), mod(x, 1.5), mod(x, -1.5)));
    emit(modf(x, whole)); emit(whole);
    emit(frexp(x, exponent)); emit(float(exponent));
    emit(float(frexp(double(y) * 1e100lf, exponent))); emit(float(exponent));
    emit(mix(vec2(x, y), vec2(5), bvec2(x < 0, y < 0)));
  })"));
  expectEachNear(emitted, 1e-6, [](uint32_t id) {
    double x = 8 * numbers(id, 0, 1)[0], y = numbers(id, 1, 1)[0], t = std::clamp((x + 4) / 8, 0.0, 1.0);
    int small = 0, large = 0;
    return Values{x + (2 - x) * y,
                  t * t * (3 - 2 * t),
                  x - 1.5 * floor(x / 1.5),
                  x + 1.5 * floor(x / -1.5),
                  x - trunc(x),
                  trunc(x),
                  frexp(x, &small),
                  double(small),
                  frexp(y * 1e100, &large),
                  double(large),
                  x < 0 ? 5 : x,
                  y < 0 ? 5 : y};
  });
}

TEST_P(Functions, Geometric) {
  auto emitted = run(kNumbers + std::string(R"(void main() {
    vec3 a = numbers(0).xyz, b = numbers(4).xyz, n = normalize(b);
    emit(vec3(dot(a, b), length(a), distance(a, b)));
    emit(n); emit(cross(a, b)); emit(reflect(a, n)); emit(faceforward(n, a, b));
    emit(refract(normalize(a), n, 1.25));
  })"));
  expectEachNear(emitted, 2e-5, [](uint32_t id) {
    Vector a = numbers(id, 0, 3), b = numbers(id, 4, 3), n = b / sqrt(dot(b, b)), unit = a / sqrt(dot(a, a));
    double k = 1 - 1.25 * 1.25 * (1 - dot(n, unit) * dot(n, unit));
    return join({{dot(a, b), sqrt(dot(a, a)), sqrt(dot(a - b, a - b))},
                 n,
                 a.cshift(1) * b.cshift(2) - a.cshift(2) * b.cshift(1),
                 a - 2 * dot(n, a) * n,
                 n * (dot(a, b) < 0 ? 1.0 : -1.0),
                 k < 0 ? Vector(3) : Vector(1.25 * unit - (1.25 * dot(n, unit) + sqrt(k)) * n)});
  });
}

TEST_P(Functions, MatrixProducts) {
  auto emitted = run(kNumbers + std::string(R"(void main() {
    mat4x3 a = mat4x3(matrix(0));
    mat2x4 b = mat2x4(matrix(16));
    mat2x3 product = a * b;
    mat3x4 turned = transpose(a) * 2;
    mat2x4 outer = outerProduct(b[0], a[0].xy);
    EMIT_COLUMNS(product) EMIT_COLUMNS(turned) EMIT_COLUMNS(outer)
    emit(a * b[0]); emit(b[0] * b); emit(a[id % 4][id % 3]);
  })"));
  expectEachNear(emitted, 1e-5, [](uint32_t id) {
    Matrix a = matrix(id, 0, 4, 3), b = matrix(id, 16, 2, 4);
    return join({(a * b).values,
                 Matrix(3, 4, [&](size_t c, size_t r) { return 2 * a.at(r, c); }).values,
                 Matrix(2, 4, [&](size_t c, size_t r) { return b.at(0, r) * a.at(0, c); }).values,
                 (a * matrix(id, 16, 1, 4)).values,
                 (Matrix(4, 1, [&](size_t c, size_t) { return b.at(0, c); }) * b).values,
                 {a.at(id % 4, id % 3)}});
  });
}

TEST_P(Functions, InversesAndDeterminants) {
  for (size_t size : {2, 3, 4}) {
    auto emitted = run(kNumbers + substitute(R"(void main() {
      matN m = matN(matrix(0)), one = m * inverse(m);
      emit(determinant(m));
      EMIT_COLUMNS(one)
    })",
                                             "matN", "mat" + std::to_string(size)));
    expectEachNear(emitted, 1e-5, [&](uint32_t id) {
      return join({{matrix(id, 0, size, size).determinant()}, Matrix(size, size, std::equal_to{}).values});
    });
  }
}

TEST_P(Functions, Packing) {
  auto emitted = run(kNumbers + std::string(R"(void main() {
    vec4 v = 1.25 * numbers(0);
    emit(uvec4(packUnorm4x8(v), packSnorm4x8(v), packUnorm2x16(v.xy), packSnorm2x16(v.xy)));
  })"));
  expectEach(emitted, [](uint32_t id) {
    auto pack = [&](int bits, bool isSigned) {
      Vector v = 1.25 * numbers(id, 0, 4);
      uint32_t word = 0;
      for (int i = 0; i < 32 / bits; ++i) {
        float scaled = std::clamp<float>(v[i], -isSigned, 1) * float((1 << (bits - isSigned)) - 1);
        word |= uint32_t(std::lrint(scaled)) % (1u << bits) << bits * i;
      }
      return word;
    };
    return Words{pack(8, false), pack(8, true), pack(16, false), pack(16, true)};
  });
}

TEST_P(Functions, Unpacking) {
  auto emitted = run(R"(void main() {
    uint word = id == 0 ? 0x80008080u : hash(id);
    emit(vec4(unpackUnorm4x8(word).y, unpackSnorm4x8(word).w, unpackUnorm2x16(word).x, unpackSnorm2x16(word).y));
    emit(vec2(unpack8(word).z, unpack16(int(word)).y));
  })");
  expectEachNear(emitted, 2e-7, [](uint32_t id) {
    uint32_t word = id == 0 ? 0x80008080 : hash(id);
    return Values{uint8_t(word >> 8) / 255.0,  std::max(int8_t(word >> 24) / 127.0, -1.0),
                  uint16_t(word) / 65535.0,    std::max(int16_t(word >> 16) / 32767.0, -1.0),
                  double(uint8_t(word >> 16)), double(int16_t(word >> 16))};
  });
}

TEST_P(Functions, ComponentsByIndexAndSwizzle) {
  auto emitted = run(R"(void main() {
    uvec4 v = uvec4(10, 20, 30, 40) + id;
    emit(v[id % 4]);
    v[id / 4 % 4] = 7;
    v.wx = v.xw;
    emit(v);
    emit(any(equal(v.xy, uvec2(7)))); emit(all(greaterThan(v.yzw, uvec3(7))));
  })");
  expectEach(emitted, [](uint32_t id) {
    std::array v{10 + id, 20 + id, 30 + id, 40 + id};
    uint32_t picked = v[id % 4];
    v[id / 4 % 4] = 7;
    return Words{picked, v[3], v[1], v[2], v[0], v[3] == 7 || v[1] == 7, v[3] == 7};
  });
}

TEST_P(Functions, ResultsHaveTheSameBitsAsOnTheScalarTarget) {
  if (GetParam() == Target::Ptx) GTEST_SKIP() << "a GPU approximates divisions and square roots";
  auto results = [](Rig& rig) {
    std::span<uint32_t> words = rig.bindOutput<uint32_t>(0, 4 * 256);
    rig.dispatch(R"(
      layout(local_size_x = 256) in;
      layout(binding = 0) buffer Results { vec4 results[]; };
      void main() {
        vec3 v = sin(vec3(1, 2, 3) * 43758.5 * float(gl_LocalInvocationIndex + 1));
        for (int i = 0; i < 5; ++i) v = normalize(cross(v, v.yzx + 0.3) + v * v.z - exp(v) / 3);
        results[gl_LocalInvocationIndex] = vec4(v, pow(abs(v.x), v.y) * inversesqrt(2 + v.z));
      })");
    return Words(words.begin(), words.end());
  };
  Rig scalar(Target::Scalar, 1);
  EXPECT_EQ(results(rig_), results(scalar));
}

}  // namespace
}  // namespace rl::test

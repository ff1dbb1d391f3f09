"""Shaders that repeat one piece of code, each of which once made some part of the compiler quadratic."""

from collections.abc import Callable
from dataclasses import dataclass

Piece = Callable[[int], str]


@dataclass(frozen=True)
class Shape:
    suffix: str  # `ll` is DXIL as text
    source: Callable[[int], str]


def repeat(piece: Piece, count: int) -> str:
    return "".join(piece(k) + "\n" for k in range(count))


def nothing(_: int) -> str:
    return ""


def glsl(piece: Piece, declaration: Piece = nothing, ending: Piece = nothing, stage: str = "comp") -> Shape:
    """The endings follow all the pieces."""
    header, index = ("layout(local_size_x = 8) in;", "gl_GlobalInvocationID.x") if stage == "comp" else (
        "#extension GL_EXT_ray_tracing : require\nlayout(location = 0) rayPayloadEXT uint payload;", "gl_LaunchIDEXT.x")
    return Shape(stage, lambda count: f"""#version 460
#extension GL_EXT_ray_query : require
{header}
layout(binding = 0) buffer Data {{ uint d[]; }};
layout(binding = 1) uniform accelerationStructureEXT scene;
layout(binding = 2) uniform sampler2D picture;
{repeat(declaration, count)}
void main() {{
uint i = {index}, x = d[i], y = d[i + 1];
{repeat(piece, count)}{repeat(ending, count)}
d[i] = x + y;
}}
""")


def opencl(piece: Piece) -> Shape:
    return Shape("cl", lambda count: f"""kernel void large(global uint* d) {{
uint i = get_global_id(0), x = d[i], y = d[i + 1];
{repeat(piece, count)}
d[i] = x + y;
}}
""")


def dxil(piece: Piece) -> Shape:
    """Piece k goes from the block and the value numbered k to the next."""
    return Shape("ll", lambda count: f"""%dx.types.Handle = type {{ ptr }}
%Words = type {{ i32, i32, i32, i32, i32 }}
@data = external constant {{ i32 }}
declare i32 @dx.op.threadId.i32(i32, i32)
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %Words @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
define void @main() {{
%x0 = call i32 @dx.op.threadId.i32(i32 93, i32 0)
%d = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 0)
br label %b0
b0:
{repeat(piece, count)}
call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %d, i32 %x0, i32 undef, i32 %x{count}, i32 undef, i32 undef,
                                 i32 undef, i8 1)
ret void
}}
!dx.shaderModel = !{{!0}}
!dx.resources = !{{!1}}
!dx.entryPoints = !{{!2}}
!0 = !{{!"cs", i32 6, i32 6}}
!1 = !{{null, !{{!{{i32 0, ptr @data, !"data", i32 0, i32 0, i32 1, i32 11, i1 0, i1 0, i1 0, null}}}}, null, null}}
!2 = !{{ptr @main, !"main", null, !1, !{{i32 4, !{{i32 8, i32 1, i32 1}}}}}}
""")


def branch(k: int) -> str:
    return f"if ((x & {k % 31 + 1}u) == 0) x += d[y + {k}]; else y = y * 3u + x;"


def loop(k: int) -> str:
    return f"for (uint j = 0; j < x; ++j) y ^= d[j + {k}]; x ^= y;"


def dxil_branch(k: int) -> str:
    return f"""%c{k} = icmp ult i32 %x{k}, {k + 5}
br i1 %c{k}, label %t{k}, label %b{k + 1}
t{k}:
%w{k} = call %Words @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %d, i32 %x{k}, i32 undef)
%v{k} = extractvalue %Words %w{k}, 0
br label %b{k + 1}
b{k + 1}:
%x{k + 1} = phi i32 [%x{k}, %b{k}], [%v{k}, %t{k}]"""


def ray(k: int) -> str:
    return f"vec3(x), 0, vec3(1), {k + 1}"


SHAPES = {
    "arithmetic": glsl(lambda k: f"x = x * {2 * k + 3}u + (y >> 3); y ^= x + {k}u;"),
    "memory": glsl(lambda k: f"x += d[y + {k}]; d[i + {9 * k}] = x;"),
    "samples": glsl(lambda k: f"x += uint(textureLod(picture, vec2(x, y), {k}).x);"),
    "calls": glsl(lambda k: f"x = f{k}(x, y);",
                  lambda k: f"uint f{k}(uint a, uint b) {{ return (a >> 3) * {2 * k + 3}u + (b ^ a); }}"),
    "branches": glsl(branch),
    "nested-branches": glsl(lambda k: f"if (d[y] > {k}) {{ y += d[x + {k}];", ending=lambda k: "x ^= y * 3; }"),
    "cases": glsl(lambda k: f"{'' if k else 'switch (x) {'} case {k}: y = y * {k + 2}u + d[y + {k}]; break;",
                  ending=lambda k: "" if k else "}"),
    "loops": glsl(loop),
    "counted-loops": glsl(lambda k: f"for (uint j = 0; j < 3; ++j) x = x * {2 * k + 3}u + (y >> j); y ^= x;"),
    "arrays": glsl(lambda k: f"uint a{k}[4] = uint[](x, y, {k}, i); a{k}[y & 3] = x; x += a{k}[x & 3];"),
    "live-values": glsl(lambda k: f"x = x * 3u + (x >> 5); uint v{k} = x;", ending=lambda k: f"y = y * x + v{k};"),
    "bindings": glsl(lambda k: f"x = x * 3 + b{k}[i];",
                     lambda k: f"layout(binding = {k + 3}) buffer B{k} {{ uint b{k}[]; }};"),
    "barriers": glsl(lambda k: f"d[i] = x; barrier(); x += d[y + {k}];"),
    "queries": glsl(lambda k: f"{{ rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 255, {ray(k)});"
                              "while (rayQueryProceedEXT(q)) {} x += rayQueryGetIntersectionTypeEXT(q, true); }"),
    "traces": glsl(lambda k: f"if (x > {k}) {{ traceRayEXT(scene, 0, 255, 0, 0, 0, {ray(k)}, 0); x += payload; }}",
                   stage="rgen"),
    "ray-branches": glsl(branch, stage="rgen"),
    "dxil-branches": dxil(dxil_branch),
    "opencl-branches": opencl(branch),
    "opencl-loops": opencl(loop),
}

"""What passes a limit is refused by name, and within a cap on memory."""

import os
import resource

from command import RAYLATHE, SANITIZER, CommandTest


def shader(body: str, declarations: str = "") -> str:
    return f"""#version 460
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data {{ uint d[]; }};
{declarations}
void main() {{ uint x = d[gl_GlobalInvocationID.x]; {body} d[0] = x; }}
"""


def nested_loops(depth: int) -> str:
    return "".join(f"for (uint i{k} = 0; i{k} < d[{k}]; ++i{k}) " for k in range(depth)) + "x += d[x];"


def doubled(body: str, times: int) -> str:
    """A shader that has 2 ** times copies of the body, once its calls are inlined."""
    functions = f"uint f0(uint x) {{ {body} return x; }}\n" + "".join(
        f"uint f{k + 1}(uint x) {{ return f{k}(f{k}(x)); }}\n" for k in range(times))
    return shader(f"x = f{times}(x);", functions)


def cap_memory() -> None:
    if not SANITIZER:  # which reserves terabytes of addresses
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def cap_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


class Limits(CommandTest):
    def refusal(self, source: str) -> str:
        return self.refused("compile", self.write("a.comp", source), preexec_fn=cap_memory)

    def test_a_huge_file_is_not_read(self) -> None:
        for name in ("a.spv", "a.comp"):
            os.truncate(self.folder / self.write(name, ""), 4 << 30)
            self.assertIn("larger than 64 MiB", self.refused("compile", name, preexec_fn=cap_memory))

    def test_a_launch_is_limited(self) -> None:
        message = self.refused("run", self.write("a.comp", shader("")), "--global", f"{1 << 24}x{1 << 24}x2",
                               "--shape", "d=8", "--out", "d=d.npy", preexec_fn=cap_memory)
        self.assertIn(f"at most {1 << 48} invocations", message)

    def test_loops_nest_only_so_deep(self) -> None:
        self.assertIn("loops nest more than 256 deep", self.refusal(shader(nested_loops(257))))

    def test_the_loops_of_a_callee_count_towards_the_depth(self) -> None:
        callee = f"uint f(uint x) {{ {nested_loops(200)} return x; }}"
        caller = nested_loops(57).replace("d[x]", "f(x)")
        self.assertIn("loops nest more than 256 deep", self.refusal(shader(caller, callee)))

    def test_loops_in_a_row_do_not_add_up(self) -> None:
        source = self.write("a.comp", shader("do { x = d[x]; } while (x > 9);" * 300))
        self.execute(RAYLATHE, "compile", "--stats", source, preexec_fn=cap_memory)

    def test_inlining_grows_only_so_far(self) -> None:
        self.assertIn("more than 2000000 operations", self.refusal(doubled("x = x * x + 1;", 40)))

    def test_branches_nest_only_so_deep(self) -> None:
        functions = "uint f0(uint x) { return x; }\n" + "".join(
            f"uint f{k + 1}(uint x) {{ {'if (d[x] > x++) ' * 50} x = f{k}(x); return x; }}\n" for k in range(41))
        self.assertIn("branches nest more than 2048 deep", self.refusal(shader("x = f41(x);", functions)))

    def test_branches_in_a_row_do_not_add_up(self) -> None:
        source = self.write("a.comp", doubled("if (x > 9) x = 1;", 12))
        self.execute(RAYLATHE, "compile", "--stats", source, preexec_fn=cap_memory)

    def test_each_case_counts_towards_the_limit_on_branches(self) -> None:
        cases = "".join(f"case {k}: " for k in range(257))
        self.assertIn("more than 65536 branches", self.refusal(doubled(f"switch (x) {{ {cases} x = d[x]; }}", 8)))

    def test_stops_are_limited(self) -> None:
        self.assertIn("more than 4096 traces, callables, proceeds and barriers", self.refusal(doubled("barrier();", 13)))

    def test_private_memory_is_limited(self) -> None:
        one = "uint a[1 << 28]; a[x] = 1; x = a[d[1]];"
        self.assertIn("1048576 bytes of private memory", self.refusal(shader(one)))
        two = "uint a[200000], b[200000]; a[x] = 1; b[x] = 2; x = a[d[1]] + b[d[2]];"
        self.assertIn("1048576", self.refusal(shader(two)))

    def test_the_keys_of_a_job_nest_only_so_deep(self) -> None:
        for form in ("{} = 1", "[{}]", "[[{}]]", "arg = {{{} = 1}}"):
            for dots, expected in ((400000, "more than 10000 dots"), (10000, "line 1: expected text")):
                job = self.write("job.toml", form.format("a." * dots + "a"))
                self.assertIn(expected, self.refused("run", "--job", job, preexec_fn=cap_memory))

    def test_a_nested_dtype_is_not_copied_at_every_level(self) -> None:
        ones = (1,) * 64
        dtype = f"('a', '|u1', {ones})," * 4000
        for _ in range(28):
            dtype = f"('a', [{dtype}], {ones})"
        header = f"{{'descr': [{dtype}], 'fortran_order': False, 'shape': (1,)}}".encode()
        array = self.write("a.npy", b"\x93NUMPY\2\0" + len(header).to_bytes(4, "little") + header)
        self.assertIn("promises 4000 bytes", self.refused("diff", array, array, status=2, preexec_fn=cap_time))

"""Puts one wrong value into a GPU's memory in the middle of a burn-in. It works on the stand-in and on a real GPU."""

from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import bench as tools
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import kernels, tensor_kernels

WRONG_WORD = 0x0BADF00D
STAGES = ("arithmetic", "memory pattern", "copy within the GPU", "copy to the host and back")


def inject(monkeypatch, stage):
    """Overwrite the last word of a buffer just before the test of that name reads it back."""
    require = tools.Bench.require

    def corrupt_first(bench, buffer, pattern, test):
        if test.startswith(stage):
            bench.overwrite(buffer, buffer.size // tools.WORD - 1, WRONG_WORD)
        require(bench, buffer, pattern, test)

    monkeypatch.setattr(tools.Bench, "require", corrupt_first)


def miscalculate(monkeypatch):
    """Make one value of one thread wrong in its last place, once, early in its chain of multiply-adds."""
    slip = """
        sub.u32 %tally, %i, 77; sub.u32 %lane, %left, 100; or.b32 %tally, %tally, %lane; setp.eq.u32 %wrong, %tally, 0;
        @%wrong fma.rn.f32 %x2, %x2, 0f3F800001, 0f00000000;
        sub.u32 %left, %left, 1;
    """
    monkeypatch.setattr(kernels, "PTX", kernels.PTX.replace("sub.u32 %left, %left, 1;", slip))


def miscalculate_on_tensor_cores(monkeypatch):
    """Add 1 to one sum of one thread, once, in the middle of its products. Only a real GPU runs these."""
    real = tensor_kernels.ptx

    def with_a_slip(shape):
        slip = (
            "wgmma.wait_group.sync.aligned 0;" * (shape is tensor_kernels.HOPPER)
            + """
            sub.u32 %tally, %i, 77; sub.u32 %expected, %left, 100; or.b32 %tally, %tally, %expected;
            setp.eq.u32 %wrong, %tally, 0; @%wrong add.f32 %sum3, %sum3, 0f3F800000;
            sub.u32 %left, %left, 1;
        """
        )
        return real(shape).replace("sub.u32 %left, %left, 1;", slip)

    monkeypatch.setattr(tensor_kernels, "ptx", with_a_slip)


def flip_a_bit_under_the_tensor_cores(monkeypatch):
    fill = tools.Bench.fill

    def fill_badly(bench, buffer, pattern):
        fill(bench, buffer, pattern)
        if pattern == tools.Pattern(tools.STRIDE, 0):
            bench.overwrite(buffer, 1001, 1001 * tools.STRIDE & tools.ALL_ONES ^ 4)

    monkeypatch.setattr(tools.Bench, "fill", fill_badly)
